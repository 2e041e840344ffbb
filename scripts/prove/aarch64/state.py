"""aarch64's registers, and Arm's procedure call standard."""

import re

from ..algebra.polynomial import ZERO, Poly, lift
from ..errors import ProofError
from ..instructions import Operand
from ..symbolic import state


def _name(operand: Operand, pattern: str) -> re.Match[str]:
    found = re.fullmatch(pattern, operand) if isinstance(operand, str) else None
    if found is None:
        raise ProofError(f"has an operand of a kind that the prover does not know here: {operand}")
    return found


class State(state.State):
    ARGUMENTS = tuple(f"x{i}" for i in range(8))
    # x18 may be the platform's, and x30 holds the return address.
    PRESERVED = (*(f"x{i}" for i in range(18, 31)), *(f"v{i}" for i in range(8, 16)), "sp")
    STACK_POINTER = "sp"

    @staticmethod
    def bits(register: Operand) -> int:
        return 32 if _name(register, r"[xwd](?:\d+|zr)|sp")[0].startswith("w") else 64

    @staticmethod
    def lane_bits(vector: Operand) -> int:
        return 32 if _name(vector, r"v\d+\.(2s|2d|16b)")[1] == "2s" else 64

    def read(self, operand: Operand) -> Poly:
        """An integer, or one cell of a vector: modulo 2^64 if it has 64 bits, and exact otherwise."""
        if isinstance(operand, int) or operand in ("xzr", "wzr"):
            return lift(operand) if isinstance(operand, int) else ZERO
        if operand == "sp":
            return self.get(("sp", 0))
        kind, number, lane = _name(operand, r"([xwdv])(\d+)(?:\.d\[(\d)\])?").groups()
        word = self.get((f"{'x' if kind in 'xw' else 'v'}{number}", int(lane or 0)))
        return self.facts.split(word, 32)[1] if kind == "w" else word

    def write(self, register: Operand, word: Poly) -> None:
        """The rest of the register becomes zero."""
        name = str(register)
        word = self.facts.split(word, 32)[1] if self.bits(register) == 32 else word
        if name == "sp":
            if self.facts.split(word, 4)[1] != ZERO:
                raise ProofError("leaves sp unaligned")
            self.put(("sp", 0), word)
            self._forget_below(word)
        elif name.startswith("d"):
            self.write_cells(register, [word])
        elif not name.endswith("zr"):
            self.put((f"x{name[1:]}", 0), word)

    @staticmethod
    def _cells(register: Operand) -> list[state.Location]:
        kind, number, shape = _name(register, r"([xdqv])(\d+)(\.2s|\.2d|\.16b)?").groups()
        count = 2 if kind == "q" or shape in (".2d", ".16b") else 1
        return [(f"{'x' if kind == 'x' else 'v'}{number}", lane) for lane in range(count)]

    def size(self, register: Operand) -> int:
        """In cells."""
        return len(self._cells(register))

    def read_cells(self, register: Operand) -> list[Poly]:
        return [self.get(cell) for cell in self._cells(register)]

    def write_cells(self, register: Operand, words: list[Poly]) -> None:
        cells = self._cells(register)
        if len(cells) != len(words):
            raise ProofError("has operands of different sizes")
        if len(cells) == 1 and not str(register).startswith("x"):
            self.put((cells[0][0], 1), ZERO)
        for cell, word in zip(cells, words, strict=True):
            self.put(cell, word)

    def read_lanes(self, vector: Operand) -> list[Poly]:
        """Two, of 32 bits or of 64."""
        cells = self.read_cells(vector)
        return list(self.facts.split(self.unsigned(cells[0]), 32))[::-1] if self.lane_bits(vector) == 32 else cells

    def write_lanes(self, vector: Operand, lanes: list[Poly]) -> None:
        if self.lane_bits(vector) == 32:
            low, high = (self.facts.split(lane, 32)[1] for lane in lanes)
            lanes = [low + high * 2**32]
        self.write_cells(vector, lanes)
