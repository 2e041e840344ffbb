"""Ten limbs, for cores whose 64-bit multiplier is slow. NEON computes two products while the integer side computes one.

Lenngren's X25519 for aarch64 shares the work in this way. Here the formulas stay as they are, and IN_LANES says which
of their products go together. A sum is computed on the side that needs it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from ..curves import P
from ..formulas.bounds import BoundError
from ..formulas.radix25 import Radix25
from . import words
from .allocation import V, Value, X
from .field import RegisterField
from .function import Function, Place
from .ten_limbs import WIDTHS, Integers, Lanes, terms
from .words import Words

# By function: the pairs of products that NEON computes, by the names of their results.
IN_LANES = {
    "fe_square_two_times": [("r[0]", "r[1]")],
    "ge_double": [("A", "B")],
    "ge_to_projective": [("r.y", "r.x")],
    "ge_to_extended": [("r.t", "r.y"), ("r.x", "r.z")],
    "ge_add_cached": [("A", "B"), ("D", "C")],
    "ge_extensible_double": [("C", "B"), ("A", "S"), ("y", "x")],
    "ge_extensible_add": [("A", "B"), ("y", "x")],
    "ge_comb_step": [("A", "B"), ("y", "x")],
    "ladder_step": [("CB", "DA"), ("D", "x3"), ("z3", "x2")],
    "ladder_double": [("AA", "BB"), ("x2", "z2")],
}

Bounds = tuple[int, ...]  # the most that each limb can be
REDUCED: Bounds = (2**26 - 1, 2**25 + 2**18 - 1) * 5
LOOSE: Bounds = (2**32 // 19 - 1, 2**32 // 38 - 1) * 5  # any two can be multiplied
SHIFTS = (0, *accumulate(WIDTHS[:-1]))


@dataclass(frozen=True)
class Number:
    """Nothing is written until its words are asked for."""

    words: Callable[[str], Words]  # in that bank
    largest: Bounds
    bank: str = X  # where it is cheapest

    def within(self, limits: Bounds) -> bool:
        return all(most <= limit for most, limit in zip(self.largest, limits, strict=True))


def _require_room(a: Number, b: Number) -> None:
    columns = [0] * 10
    for i, of_i, j, of_j in terms(square=a is b):
        columns[(i + j) % 10] += (x := a.largest[i] * of_i) * (y := b.largest[j] * of_j)
        if max(x, y) >= 2**32 or max(columns) >= 2**64 - 2**44:
            raise BoundError("a product may overflow")


class Hybrid(RegisterField[Number]):
    BYTES = 40

    def __init__(self, code: Function) -> None:
        super().__init__(code)
        self._integers, self._lanes = Integers(code), Lanes(code)
        self._factors: dict[str, tuple[Number, Number]] = {}  # of the products in lanes
        self._products: list[Number] = []
        self._carried, self._pair = cache(self._carry), cache(self._in_lanes)

    def _integer(self, make: Callable[[], Words], largest: Bounds) -> Number:
        """One that only the integer side can compute."""

        @cache
        def in_bank(bank: str) -> Words:
            return make() if bank == X else [self.code.op("fmov d{}, x{}", word) for word in in_bank(X)]

        return Number(in_bank, largest)

    def _in_memory(self, place: Place, *, loose: bool) -> Number:
        return Number(
            cache(lambda bank: self.code.load(place, "x" if bank == X else "d", 5)), LOOSE if loose else REDUCED
        )

    def _carry(self, a: Number) -> Number:
        return self._integer(lambda: self._integers.carried(self._integers.columns(a.words(X))), REDUCED)

    def _fitted(self, a: Number, limits: Bounds) -> Number:
        return a if a.within(limits) else self._carried(a)

    def _storable(self, a: Number, *, loose: bool) -> Words:
        a = self._fitted(a, LOOSE if loose else REDUCED)
        with self.code.stream("results"):
            return a.words(a.bank)

    def finish(self) -> None:
        """The products come first, in the formula's order."""
        for product in self._products:
            product.words(product.bank)
        super().finish()

    def _each(self, mnemonic: str, a: Words, b: Words) -> Words:
        kind = "x" if a[0].bank == X else "d"
        return [
            self.code.op(f"{mnemonic} {kind}{{}}, {kind}{{}}, {kind}{{}}", *pair) for pair in zip(a, b, strict=True)
        ]

    def _sum(self, make: Callable[[str], Words], a: Number, more: Sequence[int]) -> Number:
        """Limbs that share a word are added as one, so none may reach its neighbour."""
        largest = tuple(map(sum, zip(a.largest, more, strict=True)))
        if max(largest) >= 2**32:
            raise BoundError("a sum may overflow")
        return Number(cache(make), largest, a.bank)

    def _add(self, a: Number, b: Number) -> Number:
        return self._sum(lambda bank: self._each("add", a.words(bank), b.words(bank)), a, b.largest)

    def _sub(self, a: Number, b: Number) -> Number:
        """It adds the least multiple of p that leaves no limb negative."""
        multiple = max(-(-most // limb) for most, limb in zip(b.largest, Radix25.split(P), strict=True))

        def make(bank: str) -> Words:
            bias = [self.code.constant(multiple * word, bank) for word in Radix25.packed_words(P)]
            return self._each("sub", self._each("add", a.words(bank), bias), b.words(bank))

        return self._sum(make, a, [multiple * limb for limb in Radix25.split(P)])

    def _select(self, a: Number, b: Number, argument: int) -> Number:
        def make() -> Words:
            x, y = a.words(X), b.words(X)
            with self.code.flags():
                self.code.compare("cmp w{}, #0", self.code.arguments[argument])
                return words.select(self.code, "ne", y, x)

        return self._integer(make, tuple(map(max, a.largest, b.largest)))

    def _in_lanes(self, names: tuple[str, str]) -> Words:
        (a, b), (c, d) = (self._factors[name] for name in names)
        with self.code.stream("lanes"):
            right = self._lanes.limbs([b.words(V), d.words(V)])
            return self._lanes.product(
                right if a is b and c is d else self._lanes.limbs([a.words(V), c.words(V)]), right
            )

    def _lane(self, names: tuple[str, str], lane: int) -> Number:
        @cache
        def in_bank(bank: str) -> Words:
            both = self._pair(names)
            if bank == X:
                return [self.code.op(f"umov x{{}}, v{{}}.d[{lane}]", word) for word in both]
            with self.code.stream("lanes"):
                return [self.code.op("mov d{}, v{}.d[1]", word) for word in both] if lane else both

        return Number(in_bank, REDUCED, V)

    def _on_integers(self, make: Callable[[], Words]) -> Number:
        def in_stream() -> Words:
            with self.code.stream("integers"):
                return make()

        self._products.append(self._integer(in_stream, REDUCED))
        return self._products[-1]

    def _product(self, name: str, a: Number, b: Number) -> Number:
        """Only b is multiplied by 19, so a may be larger."""
        if a is b:
            a = b = self._fitted(a, LOOSE)
        else:
            a, b = (b, a) if a.within(LOOSE) and not b.within(LOOSE) else (a, self._fitted(b, LOOSE))
        _require_room(a, b)
        for names in (names for names in IN_LANES.get(self.code.name, ()) if name in names):
            self._factors[name] = a, b
            if name == names[0]:
                self._products.append(self._lane(names, 0))
                return self._products[-1]
            return self._lane(names, 1)

        def make() -> Words:
            right = self._integers.limbs([b.words(X)])
            return self._integers.product(right if a is b else self._integers.limbs([a.words(X)]), right)

        return self._on_integers(make)

    def _mul_small_add(self, factor: int, a: Number, b: Number) -> Number:
        def make() -> Words:
            unit, constant = self._integers, self.code.constant(factor)
            limb, columns = unit.limbs([a.words(X)]), unit.columns(b.words(X))
            return unit.carried([unit.multiply_add(limb(i, 1), constant, columns[i]) for i in range(10)])

        return self._on_integers(make)

    def _from_words(self, words: Words) -> Number:
        code, limbs = self.code, []

        def take(word: Value, bits: int) -> tuple[Value, Value]:
            return code.op(f"and x{{}}, x{{}}, #{2**bits - 1:#x}", word), code.op(f"lsr x{{}}, x{{}}, #{bits}", word)

        rest = words[0]
        for shift, width in zip(SHIFTS[:-1], WIDTHS, strict=False):
            left = 64 - shift % 64
            if left > width:
                limb, rest = take(rest, width)
            elif left == width:
                limb, rest = rest, words[shift // 64 + 1]
            else:
                low, (high, rest) = rest, take(words[shift // 64 + 1], width - left)
                limb = code.op(f"orr x{{}}, x{{}}, x{{}}, lsl #{left}", low, high)
            limbs.append(limb)
        packed = list(map(self._integers.pack, limbs[0::2], [*limbs[1::2], rest]))
        return self._integer(lambda: packed, REDUCED)

    def to_words(self, a: Number) -> Words:
        """The even limbs do not overlap each other, and nor do the odd."""
        code, halves = self.code, [dict[int, Value](), dict[int, Value]()]
        for i, limb in enumerate(self._integers.columns(a.words(X))):
            half, (word, at) = halves[i % 2], divmod(SHIFTS[i], 64)
            shifted = code.op(f"lsl x{{}}, x{{}}, #{at}", limb) if at else limb
            half[word] = code.op("add x{}, x{}, x{}", half[word], shifted) if word in half else shifted
            if at + 26 > 64:
                half[word + 1] = code.op(f"lsr x{{}}, x{{}}, #{64 - at}", limb)
        return words.add(code, *(list(half.values()) for half in halves))
