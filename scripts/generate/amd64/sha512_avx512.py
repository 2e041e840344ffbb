"""SHA-512's rounds in AVX-512VL, with the two halves of a round in the two lanes of a vector.

Write a[t] and e[t] for those two words before round t. The other six are their earlier values, and

    e[t+1] = Sigma1(e[t]) +  Ch(e[t], e[t-1], e[t-2]) + a[t-3] + (e[t-3] + W[t] + K[t])
    a[t+1] = Sigma0(a[t]) + Maj(a[t], a[t-1], a[t-2]) + e[t+1] - a[t-3]

With a two rounds behind, in V[t] = (e[t], a[t-2]), the third term of both is V[t-1] with its lanes swapped, and the
fourth comes from V[t-3]. So one step of 11 operations does a round. A block takes 82 steps: the first two change only
e's lane, and the last two only a's.
"""

from collections.abc import Callable, Iterator

from ..tables.sha512 import round_constant_words
from .function import RDX, Address, Function, low32
from .sha512 import INPUT, PART, SIGMA, Instruction, Sha512

STATE = [f"%xmm{i}" for i in range(11, 15)]  # V[t] to V[t-3]
LAYOUT = ("ec", "fd", "ga", "hb")  # what those hold between blocks
REST = "%xmm15"
TERM, CHOICE, *ROTATED = (f"%xmm{i}" for i in range(16, 21))
COUNTS = [f"%xmm{i}" for i in range(21, 24)]
BEFORE = [f"%xmm{i}" for i in range(24, 28)]  # the state before this block
E_LANE, A_LANE, OPENING = "%k1", "%k2", "%k3"  # OPENING is e's lane until a block's first two steps are done
SIGMA_1, SIGMA_0 = (14, 18, 41), (28, 34, 39)


def _table(function: Callable[[int, int, int], int]) -> int:
    """For vpternlogq, whose operands are written last first."""
    return function(0xF0, 0xCC, 0xAA) & 0xFF


XOR = _table(lambda x, y, z: x ^ y ^ z)
CH = _table(lambda x, y, z: x & y | ~x & z)


def _only(register: str, mask: str) -> str:
    return f"{register}{{{mask}}}" if mask else register


class Sha512Avx512(Sha512):
    def __init__(self, code: Function) -> None:
        super().__init__(code)
        self.v = STATE

    def constants(self) -> list[int]:
        return [-word % 2**64 for word in round_constant_words()]

    def term(self, constants: str, words: str) -> Iterator[Instruction]:
        """It is negated, so that a step can subtract the fourth term in both lanes."""
        yield "vmovdqa", constants, PART
        yield "vpsubq", words, PART, PART

    def small_sigma(self, words: str, rotations: tuple[int, int], shift: int) -> Iterator[Instruction]:
        yield "vpsrlq", shift, words, SIGMA
        yield "vprorq", rotations[0], words, PART
        yield "vprorq", rotations[1], words, INPUT
        yield "vpternlogq", XOR, INPUT, PART, SIGMA

    @staticmethod
    def _places(state: Address) -> Iterator[tuple[str, str, str]]:
        for register, letters in zip(STATE, LAYOUT, strict=True):
            low, high = (str(state + 8 * "abcdefgh".index(letter)) for letter in letters)
            yield register, low, high

    def load_state(self, state: Address) -> None:
        for register, low, high in self._places(state):
            self.code.emit("vmovq", low, register)
            self.code.emit("vpinsrq", 1, high, register, register)
        for register, counts in zip(COUNTS, zip(SIGMA_1, SIGMA_0, strict=True), strict=True):
            self.code.emit("vmovdqa64", self.code.constant(counts * 2), register)  # twice, to keep later ones aligned
        for bits, mask in ((1, E_LANE), (2, A_LANE)):
            self.code.emit("mov", bits, low32(RDX))
            self.code.emit("kmovw", low32(RDX), mask)

    def start_block(self) -> None:
        self.code.each("vmovdqa64", STATE, BEFORE)
        self.code.emit("kmovw", E_LANE, OPENING)

    def _step(self, term: Address | None, mask: str) -> Iterator[Instruction]:
        """V[t+1] replaces V[t-3], in the lanes of the mask."""
        v = self.v
        for counts, rotated in zip(COUNTS, ROTATED, strict=True):
            yield "vprorvq", counts, v[0], rotated
        yield "vmovdqa64", v[0], CHOICE
        yield "vpxorq", v[2], v[0], _only(CHOICE, A_LANE)  # Maj(x, y, z) = Ch(x ^ z, y, z)
        if term:
            yield "vmovq", str(term), TERM
            yield "vpsubq", v[3], TERM, _only(v[3], E_LANE)
        yield "vpalignr", 8, v[1], v[1], REST
        yield "vpternlogq", CH, v[2], v[1], CHOICE
        yield "vpsubq", v[3], REST, REST
        yield "vpternlogq", XOR, *ROTATED
        yield "vpaddq", CHOICE, REST, REST
        yield "vpaddq", ROTATED[-1], REST, _only(v[3], mask)
        self.v = [v[3], *v[:3]]

    def two_rounds(self, pair: int, terms: Address) -> Iterator[Instruction]:
        for term in (terms, terms + 8):
            yield from self._step(term, "" if pair else OPENING)
        if not pair:
            yield "korw", E_LANE, A_LANE, OPENING

    def end_block(self, state: Address) -> None:
        self._emit([*self._step(None, A_LANE), *self._step(None, A_LANE)])
        self.v = STATE
        for (register, low, high), before in zip(self._places(state), BEFORE, strict=True):
            self.code.emit("vpaddq", before, register, register)
            self.code.emit("vmovq", register, low)
            self.code.emit("vpextrq", 1, register, high)
