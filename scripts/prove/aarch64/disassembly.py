"""Instructions as objdump decodes them. A shift or a condition is an operand, and so is a shift's count."""

import re

from ..errors import ProofError
from ..instructions import Instruction, Memory, Operand

NUMBER = r"(?:0x[0-9a-f]+|\d+)"
WORD = re.compile(r"[xwdq]\d+|[xw]zr|sp|v\d+\.(?:2[ds]|16b|d\[[01]\])|lsl|cs|cc|ne")
MEMORY = re.compile(rf"(.*), \[(x\d+|sp)(?:, #({NUMBER}))?\]")


def _operand(text: str) -> Operand:
    if number := re.fullmatch(rf"#({NUMBER})", text):
        return int(number[1], 0)
    if WORD.fullmatch(text):
        return text
    raise ProofError(f"has an operand that the prover does not understand: {text!r}")


def decode(address: int, line: str) -> Instruction:
    """Every part of the line is accounted for, or this raises."""
    code = " ".join(line.partition("//")[0].split())
    mnemonic, _, rest = code.partition(" ")
    if jump := re.fullmatch(r"b\.ne ([0-9a-f]+) <[^<>]*>", code):
        return Instruction(address, mnemonic, (int(jump[1], 16),))
    if code == "bti c":
        return Instruction(address, "nop", ())
    memory = MEMORY.fullmatch(rest)
    try:
        operands = [_operand(text) for text in re.split(r", |(?<=lsl) ", memory[1] if memory else rest) if text]
    except ProofError as error:
        raise ProofError(f"`{code}` {error}") from None
    if memory:
        size = sum(16 if str(register).startswith("q") else 8 for register in operands)
        operands.append(Memory(size, memory[2], int(memory[3] or "0", 0)))
    return Instruction(address, mnemonic, tuple(operands))


def spell(instruction: Instruction) -> str:
    """For an assembler. Not for a jump."""

    def text(operand: Operand) -> str:
        if isinstance(operand, Memory):
            return f"[{operand.base}, #{operand.offset}]"
        return operand if isinstance(operand, str) else f"#{operand:#x}"

    return f"{instruction.mnemonic} {', '.join(map(text, instruction.operands))}".replace("lsl, ", "lsl ")
