"""What a mutant may change in an instruction of x86-64."""

from collections.abc import Iterator
from dataclasses import replace

from ..instructions import Instruction
from .registers import KNOWN, NARROW, VECTOR_BYTES, WIDE

WRONG_CARRY = {"adc": "add", "sbb": "sub", "adcx": "adox", "adox": "adcx"}
OTHER_HALF = {"vpmadd52luq": "vpmadd52huq", "vpmadd52huq": "vpmadd52luq"}
REGISTER_CLASSES = (
    set(WIDE) - {"rsp"},
    set(NARROW),
    *({name for name in KNOWN if name[:3] == kind} for kind in VECTOR_BYTES),
)


def wrong_carries(instruction: Instruction) -> Iterator[Instruction]:
    """Ignores a carry, takes it from the wrong chain or half, or leaves out the addition that passes it on."""
    if instruction.mnemonic in WRONG_CARRY:
        yield replace(instruction, mnemonic=WRONG_CARRY[instruction.mnemonic])
    if instruction.mnemonic in (*WRONG_CARRY, "add", "sub"):
        yield replace(instruction, mnemonic="nop", operands=())
    if instruction.mnemonic in OTHER_HALF:
        yield replace(instruction, mnemonic=OTHER_HALF[instruction.mnemonic])
    if instruction.mnemonic == "vpaddq":
        yield replace(instruction, mnemonic="vmovaps", operands=instruction.operands[:2])
