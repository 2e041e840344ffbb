"""Which bytes are secret. A taint is an integer whose bit i is set if byte i of a value is secret."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from iced_x86 import Register, Register_, RegisterExt

from .findings import UnmodelledError

LINE = 64  # memory's taints are kept for this many bytes together
_WHOLE_LINE = (1 << LINE) - 1
_HIGH_BYTES = (Register.AH, Register.BH, Register.CH, Register.DH)


def ones(count: int) -> int:
    return (1 << count) - 1


@dataclass(frozen=True)
class Place:
    """A register or a memory operand. `write` ignores bits beyond the size."""

    size: int
    read: Callable[[], int]
    write: Callable[[int], None]


def constant(size: int) -> Place:
    """An operand that is always public."""
    return Place(size, lambda: 0, lambda _: None)


class Shadow:
    def __init__(self) -> None:
        self.registers = [0] * 256  # by iced's number for the full register; the x87 stack starts at ST0
        self.flags = 0  # as iced's RflagsBits
        self._lines: dict[int, int] = {}
        self.register = cache(self._register)  # thousands of instructions name the same few

    def load(self, address: int, size: int) -> int:
        line, offset = divmod(address, LINE)
        taint = self._lines.get(line, 0) >> offset
        for position in range(LINE - offset, size, LINE):
            line += 1
            taint |= self._lines.get(line, 0) << position
        return taint & ones(size)

    def store(self, address: int, size: int, taint: int) -> None:
        line, offset = divmod(address, LINE)
        covered, taint = ones(size) << offset, taint << offset
        while covered:
            self._lines[line] = (self._lines.get(line, 0) & ~covered | taint & covered) & _WHOLE_LINE
            line, covered, taint = line + 1, covered >> LINE, taint >> LINE

    def memory(self, address: Callable[[], int], size: int) -> Place:
        """Most of a trace's time goes here, so an operand within one line takes a short cut."""
        lines, whole, last = self._lines, ones(size), LINE - size

        def read() -> int:
            at = address()
            offset = at % LINE
            return lines.get(at // LINE, 0) >> offset & whole if offset <= last else self.load(at, size)

        def write(taint: int) -> None:
            at = address()
            line, offset = at // LINE, at % LINE
            if offset <= last:
                lines[line] = lines.get(line, 0) & ~(whole << offset) | (taint & whole) << offset
            else:
                self.store(at, size, taint)

        return Place(size, read, write)

    def _register(self, register: Register_, *, legacy: bool = True) -> Place:
        """A write clears the rest of the register, except for 8 and 16 bits and for SSE's legacy encodings."""
        kinds = RegisterExt.is_gpr, RegisterExt.is_vector_register, RegisterExt.is_k, RegisterExt.is_st
        if not (RegisterExt.is_mm(register) or any(is_kind(register) for is_kind in kinds)):
            raise UnmodelledError
        taints, full, size = self.registers, RegisterExt.full_register(register), RegisterExt.size(register)
        whole, offset = ones(size), int(register in _HIGH_BYTES)
        kept = ~(whole << offset)

        def replace(taint: int) -> None:
            taints[full] = taint & whole

        def merge(taint: int) -> None:
            taints[full] = taints[full] & kept | (taint & whole) << offset

        merges = size < 4 or (legacy and RegisterExt.is_xmm(register))
        return Place(size, lambda: taints[full] >> offset & whole, merge if merges else replace)
