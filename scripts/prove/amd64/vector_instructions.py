"""The meaning of the SSE2, AVX2 and AVX-512 instructions, on lanes of 64 bits."""

import operator
from collections.abc import Callable, Sequence
from functools import partial

from ..algebra import bitwise, solver
from ..algebra.bitwise import ONES
from ..algebra.polynomial import ZERO, Poly, lift
from ..errors import ProofError
from ..instructions import Memory, Operand
from .registers import SSE2
from .state import State

Lanes = list[Poly]
LaneFunction = Callable[[Poly, Poly], Poly]
LOW_HALF = 2**32 - 1
AVX512 = frozenset(("avx512f", "avx512vl", "avx512bw"))


def _constants(lanes: Lanes, bits: int) -> list[int]:
    """The fields of a vector that controls a shuffle or a shift."""
    words = [lane.constant for lane in lanes]
    if None in words:
        raise ProofError("is controlled by a vector that is not known")
    return [word >> at & 2**bits - 1 for word in words if word is not None for at in range(0, 64, bits)]


def _immediate(operand: Operand) -> int:
    if not isinstance(operand, int):
        raise ProofError("needs an immediate")
    return operand


def _signed(word: int) -> int:
    return word - (word >> 63 << 64)


def _signed_right(count: int, word: int) -> int:
    return _signed(word) >> min(count, 63) & ONES


class VectorInstructions:
    def __init__(self, state: State) -> None:
        self.state, self.facts = state, state.facts
        facts, self._registers = state.facts, state.vectors.names
        logic = {name: partial(bitwise.apply, facts, f) for name, f in (("and", operator.and_), ("or", operator.or_))}
        xor = partial(bitwise.apply, facts, operator.xor)
        self.meanings: dict[str, Callable[..., None]] = {
            "movdqa": partial(self._move, aligned=True, legacy=True),
            "movdqu": partial(self._move, aligned=False, legacy=True),
            "movd": self._movd,
            "pand": partial(self._legacy, logic["and"], None),
            "por": partial(self._legacy, logic["or"], None),
            "pxor": partial(self._legacy, xor, 0),
            "psubd": partial(self._legacy, partial(self._halves, operator.sub), 0),
            "pcmpeqd": partial(self._legacy, partial(self._halves, lambda a, b: -(a == b)), ONES),
            "pshufd": partial(self._pshufd, legacy=True),
        }
        avx2: dict[str, Callable[..., None]] = {
            "vmovdqa": partial(self._move, aligned=True, legacy=False),
            "vmovaps": partial(self._move, aligned=True, legacy=False),
            "vmovq": self._vmovq,
            "vzeroupper": self._vzeroupper,
            "vpaddq": partial(self._lanewise, lambda a, b: facts.settled(a + b)),
            "vpsubq": partial(self._lanewise, lambda a, b: facts.settled(a - b)),
            "vpmuludq": partial(self._lanewise, lambda a, b: facts.split(a, 32)[1] * facts.split(b, 32)[1]),
            "vpmuldq": partial(self._lanewise, lambda a, b: self._positive_half(a) * self._positive_half(b)),
            "vpand": partial(self._lanewise, logic["and"]),
            "vpxor": partial(self._lanewise, xor),
            "vpcmpgtq": partial(self._lanewise, partial(self._known, lambda a, b: ONES * (_signed(a) > _signed(b)))),
            "vpsllvq": partial(self._lanewise, lambda a, b: self._left(a, _constants([b], 64)[0])),
            "vpsllq": partial(self._shift, self._left),
            "vpsrlq": partial(self._shift, lambda a, count: facts.split(facts.split(a, 64)[1], count)[0]),
            "vpsrld": partial(self._shift, self._halves_right),
            "vpshufd": partial(self._pshufd, legacy=False),
            "vpshufb": self._vpshufb,
            "vpermd": self._vpermd,
            "vpermq": self._vpermq,
            "vperm2i128": self._vperm2i128,
            "vpblendd": self._vpblendd,
            "vblendvpd": self._vblendvpd,
            "vpunpckhqdq": self._vpunpckhqdq,
            "vpbroadcastd": partial(self._broadcast, lambda a: facts.split(a, 32)[1] * (2**32 + 1)),
            "vpbroadcastq": partial(self._broadcast, lambda a: a),
        }
        avx512: dict[str, Callable[..., None]] = {
            "vmovdqa64": avx2["vmovdqa"],
            "vpandq": avx2["vpand"],
            "vpxorq": partial(self._vpxorq, xor),
            "vpsraq": partial(self._shift, lambda a, count: self._known(partial(_signed_right, count), a)),
            "vpternlogq": self._vpternlogq,
            "vpermt2q": self._vpermt2q,
        }
        features = state.routine.features
        if "avx2" in features:
            self.meanings |= avx2
        if features >= AVX512:
            self.meanings |= avx512
        if features >= AVX512 | {"avx512ifma"}:
            self.meanings |= {"vpmadd52huq": partial(self._madd52, 0), "vpmadd52luq": partial(self._madd52, 1)}

    def _register(self, operand: Operand) -> tuple[str, int]:
        if not isinstance(operand, str) or operand not in self._registers:
            raise ProofError(f"has an operand that is no vector register of its back end: {operand}")
        return self._registers[operand]

    def _read(self, operand: Operand, *, aligned: bool = False) -> Lanes:
        if isinstance(operand, Memory):
            return self.state.load(operand, operand.size if aligned else 1)
        register, count = self._register(operand)
        return [self.state.get((register, lane)) for lane in range(count)]

    def _write(self, operand: Operand, lanes: Lanes, *, legacy: bool = False) -> None:
        """SSE2 leaves the rest of the register alone, and AVX clears it."""
        register, count = self._register(operand)
        if count != len(lanes):
            raise ProofError("has operands of different sizes")
        for lane, word in enumerate(lanes if legacy else lanes + [ZERO] * (self.state.vectors.lanes - count)):
            self.state.put((register, lane), word)

    def _move(self, target: Operand, source: Operand, *, aligned: bool, legacy: bool) -> None:
        lanes = self._read(source, aligned=aligned)
        if isinstance(target, Memory):
            self.state.store(target, lanes, target.size if aligned else 1)
        else:
            self._write(target, lanes, legacy=legacy)

    def _movd(self, target: Operand, source: Operand) -> None:
        self._write(target, [self.state.read(source), ZERO], legacy=True)

    def _vmovq(self, target: Operand, source: Operand) -> None:
        word = self._read(source)[0] if source in self._registers else self.state.read(source)
        if target in self._registers:
            self._write(target, [word, ZERO])
        else:
            self.state.write(target, word)

    def _vzeroupper(self) -> None:
        """It reaches only the registers that SSE2 has."""
        for number in range(SSE2.count):
            for lane in range(SSE2.lanes, self.state.vectors.lanes):
                self.state.put((self._register(f"xmm{number}")[0], lane), ZERO)

    def _known(self, function: Callable[..., int], *words: Poly) -> Poly:
        result = self.facts.tabulate(lambda *values: function(*(value & ONES for value in values)), *words)
        return self.facts.unknown() if result is None else result

    def _halves(self, function: Callable[[int, int], int], a: Poly, b: Poly) -> Poly:
        def both(x: int, y: int) -> int:
            return sum((function(x >> at & LOW_HALF, y >> at & LOW_HALF) & LOW_HALF) << at for at in (0, 32))

        return self._known(both, a, b)

    def _legacy(self, function: LaneFunction, with_itself: int | None, target: Operand, source: Operand) -> None:
        if target == source and with_itself is not None:
            lanes = [lift(with_itself)] * 2
        else:
            lanes = list(map(function, self._read(target), self._read(source, aligned=True)))
        self._write(target, lanes, legacy=True)

    def _lanewise(self, function: LaneFunction, target: Operand, first: Operand, second: Operand) -> None:
        self._write(target, list(map(function, self._read(first), self._read(second))))

    @staticmethod
    def _left(word: Poly, count: int) -> Poly:
        return word * 2**count if count < 64 else ZERO

    def _halves_right(self, word: Poly, count: int) -> Poly:
        lower, upper = (self.facts.split(bitwise.field(self.facts, word, at, at + 32), count)[0] for at in (0, 32))
        return upper * 2**32 + lower

    def _positive_half(self, word: Poly) -> Poly:
        half = self.facts.split(word, 32)[1]
        if not self.facts.within(half, 0, 2**31 - 1):
            raise ProofError("multiplies a number that may be negative")
        return half

    def _shift(self, function: Callable[[Poly, int], Poly], target: Operand, source: Operand, count: Operand) -> None:
        self._write(target, [function(lane, _immediate(count)) for lane in self._read(source)])

    def _gather(self, source: Lanes, picks: Sequence[int | None], bits: int) -> Lanes:
        """Field i of the result is field picks[i] of the source, or zero for None."""
        count = 64 // bits
        return [self._lane(source, picks[at : at + count], bits) for at in range(0, len(picks), count)]

    def _lane(self, source: Lanes, picks: Sequence[int | None], bits: int) -> Poly:
        count, first = len(picks), picks[0]
        if first is not None and first % count == 0 and list(picks) == list(range(first, first + count)):
            return source[first // count]
        lane = ZERO
        for i, pick in enumerate(picks):
            if pick is not None:
                start = bits * (pick % count)
                lane += bitwise.field(self.facts, source[pick // count], start, start + bits) * 2 ** (bits * i)
        return lane

    def _pshufd(self, target: Operand, source: Operand, order: Operand, *, legacy: bool) -> None:
        lanes = self._read(source, aligned=legacy)
        picks = [i & ~3 | _immediate(order) >> 2 * (i & 3) & 3 for i in range(2 * len(lanes))]
        self._write(target, self._gather(lanes, picks, 32), legacy=legacy)

    def _vpshufb(self, target: Operand, source: Operand, order: Operand) -> None:
        picks = [None if byte & 128 else i & ~15 | byte & 15 for i, byte in enumerate(_constants(self._read(order), 8))]
        self._write(target, self._gather(self._read(source), picks, 8))

    def _vpermd(self, target: Operand, order: Operand, source: Operand) -> None:
        lanes = self._read(source)

        def lane(indices: Poly) -> Poly:
            if indices.constant is None:
                return self.facts.unknown()
            return self._lane(lanes, [index % (2 * len(lanes)) for index in _constants([indices], 32)], 32)

        self._write(target, list(map(lane, self._read(order))))

    def _vpermq(self, target: Operand, source: Operand, order: Operand) -> None:
        lanes = self._read(source)
        self._write(target, [lanes[i & ~3 | _immediate(order) >> 2 * (i & 3) & 3] for i in range(len(lanes))])

    def _vperm2i128(self, target: Operand, first: Operand, second: Operand, order: Operand) -> None:
        both = self._read(first) + self._read(second)
        halves = (_immediate(order) & 15, _immediate(order) >> 4)
        self._write(target, [ZERO if half & 8 else both[2 * (half & 3) + i] for half in halves for i in (0, 1)])

    def _vpblendd(self, target: Operand, first: Operand, second: Operand, mask: Operand) -> None:
        a, b = self._read(first), self._read(second)
        picks = [i + 2 * len(a) * (_immediate(mask) >> i & 1) for i in range(2 * len(a))]
        self._write(target, self._gather(a + b, picks, 32))

    def _vblendvpd(self, target: Operand, first: Operand, second: Operand, mask: Operand) -> None:
        lanes = zip(self._read(first), self._read(second), (lane.constant for lane in self._read(mask)), strict=True)
        self._write(target, [self.facts.unknown() if m is None else (a, b)[m >> 63 & 1] for a, b, m in lanes])

    def _vpunpckhqdq(self, target: Operand, first: Operand, second: Operand) -> None:
        a, b = self._read(first), self._read(second)
        self._write(target, [source[i] for i in range(1, len(a), 2) for source in (a, b)])

    def _broadcast(self, lane: Callable[[Poly], Poly], target: Operand, source: Operand) -> None:
        self._write(target, [lane(self._read(source)[0])] * self._register(target)[1])

    def _vpxorq(self, xor: LaneFunction, target: Operand, first: Operand, second: Operand) -> None:
        if first == second:  # which need not be defined
            self._write(target, [ZERO] * self._register(first)[1])
        else:
            self._lanewise(xor, target, first, second)

    def _vpermt2q(self, target: Operand, order: Operand, second: Operand) -> None:
        both, indices = self._read(target) + self._read(second), (lane.constant for lane in self._read(order))
        self._write(target, [self.facts.unknown() if i is None else both[i % len(both)] for i in indices])

    def _vpternlogq(self, target: Operand, mask: Operand, third: Operand, table: Operand) -> None:
        """Known only where the second operand is a mask, which leaves a table that copies one of the others."""

        def lane(a: Poly, m: Poly, c: Poly) -> Poly:
            if m.constant is None or m.constant & ONES not in (0, ONES):
                return self.facts.unknown()
            rest = _immediate(table) >> 2 * (m.constant & 1) & 0x33
            return a if rest == 0x30 else c if rest == 0x22 else self.facts.unknown()

        self._write(target, list(map(lane, self._read(target), self._read(mask), self._read(third))))

    def _factor_52(self, word: Poly) -> Poly:
        """The instruction would drop the upper bits in silence. No routine means it to."""
        if not solver.always_within(self.facts, word, 0, 2**52 - 1):
            raise ProofError("multiplies a number that may exceed 52 bits")
        return word if len(word.terms) < 2 else self.facts.name(word, 2**52 - 1)

    def _madd52(self, half: int, target: Operand, first: Operand, second: Operand) -> None:
        lanes = zip(self._read(target), self._read(first), self._read(second), strict=True)
        self._write(
            target, [s + self.facts.split(self._factor_52(a) * self._factor_52(b), 52)[half] for s, a, b in lanes]
        )
