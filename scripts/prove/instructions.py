"""Decoded instructions of any architecture. The destination comes first, and messages use Intel's spelling."""

from dataclasses import dataclass

SIZES = {"BYTE": 1, "WORD": 2, "DWORD": 4, "QWORD": 8, "TBYTE": 10, "XMMWORD": 16, "YMMWORD": 32, "ZMMWORD": 64}


@dataclass(frozen=True)
class Memory:
    """base + scale * index + offset. With no base, the offset is an address in the object's own data."""

    size: int  # in bytes, or 0 where the instruction gives none
    base: str | None
    offset: int
    index: str | None = None
    scale: int = 1

    def __str__(self) -> str:
        size = next((f"{name} PTR " for name, size in SIZES.items() if size == self.size), "")
        index = f"+{self.index}*{self.scale}" if self.index else ""
        return f"{size}[{self.base or 'rip+data'}{index}{self.offset:+#x}]"


# A register's name, an immediate or a jump's target, or memory. objdump widens an immediate to its operand's size.
Operand = str | int | Memory


@dataclass(frozen=True)
class Instruction:
    address: int
    mnemonic: str
    operands: tuple[Operand, ...]

    @property
    def is_jump(self) -> bool:
        return self.mnemonic.startswith(("j", "call", "b."))

    def __str__(self) -> str:
        operands = (hex(operand) if isinstance(operand, int) else str(operand) for operand in self.operands)
        return f"{self.mnemonic} {', '.join(operands)}".rstrip()
