"""Instructions as objdump decodes them, in Intel's order: the destination comes first."""

import re

from ..errors import ProofError
from ..instructions import SIZES, Instruction, Memory, Operand
from .registers import KNOWN, WIDE

_BASE = "|".join(WIDE)
MEMORY = re.compile(
    rf"(?:(?P<size>{'|'.join(SIZES)}) PTR )?"
    rf"\[(?:rip|(?P<base>{_BASE})(?:\+(?P<index>{_BASE})\*(?P<scale>[1248]))?)(?P<offset>[+-]0x[0-9a-f]+)?\]"
)
# What assemblers pad with, in each of its lengths. The operand is never used.
PADDING = re.compile(r"(data16 )*(cs )?nop( [A-Z]+ PTR \[[\w+*]+\])?|xchg ax,ax")
FILL = "rep stos QWORD PTR es:[rdi],rax"


def _operand(text: str, note: str) -> Operand:
    """The note is objdump's, and gives the address of an operand that is relative to rip."""
    if re.fullmatch(r"0x[0-9a-f]+|\d", text):
        return int(text, 16)
    if target := re.fullmatch(r"([0-9a-f]+) <[^<>]*>", text):
        return int(target[1], 16)
    if text in KNOWN:
        return text
    if memory := MEMORY.fullmatch(text):
        size, offset = SIZES.get(memory["size"], 0), int(memory["offset"] or "0", 16)
        if memory["base"]:
            return Memory(size, memory["base"], offset, memory["index"], int(memory["scale"] or 1))
        if address := re.fullmatch(r"(?:0x)?([0-9a-f]+)( <[^<>]*>)?", note):
            return Memory(size, None, int(address[1], 16))
    raise ProofError(f"has an operand that the prover does not understand: {text!r}")


def decode(address: int, line: str) -> Instruction:
    """Every part of the line is accounted for, or this raises."""
    code, _, note = " ".join(line.split()).partition(" # ")
    if PADDING.fullmatch(code):
        return Instruction(address, "nop", ())
    if code == FILL:
        return Instruction(address, "rep stosq", ())
    mnemonic, _, operands = code.partition(" ")
    try:
        return Instruction(address, mnemonic, tuple(_operand(text, note) for text in operands.split(",") if operands))
    except ProofError as error:
        raise ProofError(f"`{code}` {error}") from None
