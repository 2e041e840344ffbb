"""What a mutant may change in an instruction of aarch64."""

from collections.abc import Iterator
from dataclasses import replace

from ..instructions import Instruction

WRONG = {"adcs": "adds", "adc": "add", "sbcs": "subs", "sbc": "sub", "umulh": "mul", "umlal": "umull", "usra": "ushr"}
REGISTER_CLASSES = [
    {form.format(i) for i in range(32)} for form in ("x{}", "w{}", "d{}", "v{}.2d", "v{}.2s", "v{}.16b")
]


def wrong_carries(instruction: Instruction) -> Iterator[Instruction]:
    """Ignores a carry, takes the wrong half of a product, or forgets what was to be added."""
    if instruction.mnemonic in WRONG:
        yield replace(instruction, mnemonic=WRONG[instruction.mnemonic])
    if instruction.mnemonic == "umaddl":
        yield replace(instruction, mnemonic="umull", operands=instruction.operands[:3])
