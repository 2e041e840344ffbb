"""Registers, flags and memory during a symbolic run.

Each is made of cells of 64 bits, and a cell's polynomial is its content modulo 2^64. A cell that was never written is
undefined, and reading it is a failure.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import ClassVar

from ..algebra import solver
from ..algebra.facts import Facts
from ..algebra.polynomial import ZERO, Poly, atom, lift
from ..errors import ProofError
from ..instructions import Memory
from ..routine import Routine

# (register, lane), (flag, 0), or (the atom of a block of memory, offset)
Location = tuple[str | int, int | Poly]

# SF and ZF are kept as the result that they describe, moved to the top of a word.
FLAGS = ("CF", "OF", "SF and ZF")
RESULT = (FLAGS[-1], 0)


@dataclass(frozen=True)
class Block:
    """Memory that starts at alignment * (some atom)."""

    title: str
    alignment: int
    writable: frozenset[int] = frozenset()


class State:
    """An architecture gives its calling convention here."""

    ARGUMENTS: ClassVar[tuple[str, ...]]
    PRESERVED: ClassVar[tuple[str, ...]]  # of a vector register, the lowest cell
    STACK_POINTER: ClassVar[str]
    PUSHED_BY_CALL: ClassVar[int] = 0  # in bytes

    def __init__(self, routine: Routine, facts: Facts) -> None:
        self.routine, self.facts = routine, facts
        self.cells: dict[Location, Poly] = {}
        self.blocks: dict[int, Block] = {}
        self.stack, self.stack_top = -1, 0
        # Arguments that may be the same memory: once one is written, no other may be read.
        self.overlapping: set[int] = set()
        self._overwritten: set[int] = set()
        # Since `watch`: the cells that were read before they were written, and those written.
        self.needed: set[Location] = set()
        self._written: set[Location] = set()
        self.top_word_bounds: list[int] = []  # those of the multiples of p, largest first
        self._unsigned: dict[Poly, Poly] = {}

    def stack_alignment(self) -> int:
        """The caller aligns it to 16 bytes. Code that aligns it further is run for each place within that."""
        return 16

    def watch(self) -> None:
        self.needed, self._written = set(), set()

    def get(self, location: Location) -> Poly:
        if location not in self.cells:
            raise ProofError(f"reads {self.describe(location)}, which is undefined")
        if location not in self._written:
            self.needed.add(location)
        return self.cells[location]

    def put(self, location: Location, value: Poly | None) -> None:
        self._written.add(location)
        if value is None:
            self.cells.pop(location, None)
        else:
            self.cells[location] = value

    def describe(self, location: Location) -> str:
        name, offset = location
        if isinstance(name, str):
            return name
        return f"{f'byte {offset}' if isinstance(offset, int) else 'a varying place'} of {self.blocks[name].title}"

    def set_flags(self, carry: Poly | None = None, overflow: Poly | None = None, result: Poly | None = None) -> None:
        """One that is not given becomes undefined."""
        for flag, value in zip(FLAGS, (carry, overflow, result), strict=True):
            self.put((flag, 0), value)

    def unsigned(self, word: Poly) -> Poly:
        """The integer in [0, 2^64) that a cell holds. Here a carry that was dropped is shown to be zero, if it is."""
        facts = self.facts
        if facts.within(word, 0, 2**64 - 1):
            return word
        if word not in self._unsigned:
            if word.constant is not None or facts.flag_in(word) is not None:  # a mask
                self._unsigned[word] = facts.split(word, 64)[1]
            elif solver.always_within(facts, word, 0, 2**64 - 1):
                self._unsigned[word] = facts.name(word)
            else:
                self._unsigned[word] = self._bounded(facts.split(word, 64)[1])
        return self._unsigned[word]

    def _bounded(self, word: Poly) -> Poly:
        """An element's top word loses its range when a borrow wraps it and adding p wraps it back. This finds one."""
        holding = takewhile(lambda most: solver.always_within(self.facts, word, 0, most), self.top_word_bounds)
        least = min(holding, default=None)
        return word if least is None else self.facts.name(word, least)

    def address(self, operand: Memory) -> Poly:
        if operand.base is None:
            return lift(operand.offset)
        index = self.get((operand.index, 0)) * operand.scale if operand.index else ZERO
        return self.get((operand.base, 0)) + index + operand.offset

    def _locate(self, address: Poly, alignment: int) -> tuple[int, int | Poly]:
        """The block and the offset."""
        for base in address.atoms & self.blocks.keys():
            if self.facts.split(address, alignment.bit_length() - 1)[1] != ZERO and alignment > 1:
                raise ProofError(f"needs an address that is aligned to {alignment} bytes")
            offset = address - atom(base) * self.blocks[base].alignment
            if base == self.stack:
                depth = (address - self.get((self.STACK_POINTER, 0))).constant
                if depth is None or depth < 0:
                    raise ProofError(f"uses the stack below {self.STACK_POINTER}")
            return base, offset if offset.constant is None else offset.constant
        raise ProofError("uses an address that is in no argument and not on the stack")

    def load(self, operand: Memory, alignment: int = 1) -> list[Poly]:
        """The cells of an operand. A load of four bytes gets the cell that they begin."""
        address, steps = self.address(operand), range(0, operand.size, 8)
        if (fixed := address.constant) is not None:
            whole = self.routine.constants.read(fixed, operand.size, alignment)
            return [lift(whole >> 8 * step & 2**64 - 1) for step in steps]
        base, offset = self._locate(address, alignment)
        if base in self.overlapping and self._overwritten - {base}:
            raise ProofError("reads an input after writing an output that may be the same memory")
        return [self.get((base, offset + step)) for step in steps]

    def store(self, operand: Memory, words: Sequence[Poly | None], alignment: int = 1) -> None:
        base, offset = self._locate(self.address(operand), alignment)
        if not isinstance(offset, int) or offset % 8 or operand.size != 8 * len(words):
            raise ProofError("stores something other than whole words at a fixed place")
        if base in self.overlapping:
            self._overwritten.add(base)
        for at, word in zip(range(offset, offset + operand.size, 8), words, strict=True):
            if not (at < self.stack_top if base == self.stack else at in self.blocks[base].writable):
                raise ProofError(f"writes {self.describe((base, at))}, which is not an output")
            self.put((base, at), word)

    def _forget_below(self, stack_pointer: Poly) -> None:
        """A signal handler may overwrite it."""
        lowest = (stack_pointer - atom(self.stack) * self.blocks[self.stack].alignment).constant
        if lowest is None:
            raise ProofError(f"moves {self.STACK_POINTER} by an unknown amount")
        for base, offset in list(self.cells):
            if base == self.stack and isinstance(offset, int) and offset < lowest:
                del self.cells[base, offset]
