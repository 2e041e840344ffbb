"""Five limbs of 51 bits, for vector units that multiply 52 bits by 52 (src/backend/amd64/ifma/fe51.h).

One instruction adds the low or the high 52 bits of a product. The high half has twice the weight of the next column.
The spare bit lets all limbs carry at once, but it cannot hold the sum of two elements. So points stay uncarried, and a
multiplication carries whichever factor needs it.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..curves import P
from .bounds import BoundError
from .vector import Vector, constant, total
from .vector_field import Limbs, VectorField, each

LOOSE_BITS = 61
# A column, two limbs, and how often their product counts there.
Product = tuple[int, Vector, Vector, int]
# Two limbs and whether it is their product's high half, by how often that counts in a column: 1, 2 or 4 times.
Halves = dict[int, list[tuple[Vector, Vector, bool]]]


class Radix51(VectorField):
    WIDTHS = (51,) * 5
    PACKED_VECTORS = 5
    FACTOR_MAGNITUDES = (1, 1)
    ADDEND_MAGNITUDE = 1

    @classmethod
    def largest(cls, limb: int, magnitude: int = 1) -> int:
        """A reduced limb is at most that of 2p, so that 2p - a is reduced too."""
        return magnitude * 2 * cls.split(P)[limb]

    @classmethod
    def packed_words(cls, value: int) -> list[int]:
        return cls.split(value)

    def pack(self, a: Limbs) -> list[Vector]:
        return a

    def load_packed(self, argument: int, magnitude: int = 1, index: int = 0) -> Limbs:
        places = self.element(argument, len(self.WIDTHS), index)
        return [self.memory(place, self.largest(i, magnitude)) for i, place in enumerate(places)]

    def load_coordinate(self, argument: int, index: int = 0) -> Limbs:
        places = self.element(argument, len(self.WIDTHS), index)
        return [self.memory(place, 2**LOOSE_BITS - 1) for place in places]

    def store_coordinate(self, columns: Limbs, argument: int, index: int = 0) -> None:
        if not all(column.within(LOOSE_BITS) for column in columns):
            raise BoundError("a coordinate that is stored may not be loose")
        self.put(columns, argument, index)

    def _all(self, value: int) -> Vector:
        return constant([value] * self.lanes)

    def factor(self, a: Limbs) -> Limbs:
        return a if all(limb.within(52) for limb in a) else self.carry(a)

    def _column(self, halves: Halves, above: Vector | None = None) -> Vector:
        """The sum of the half products, and of 19 times the column that is five above.

        That column is free as the start of a sum: it goes in 17 + 2 times, so that the doubled sum, which has further
        to go, starts first. A square in more than four lanes saves an instruction with 1 + 2 + 4 * 4. That column's
        products and this one's are about as many for every column, so none is late.
        """
        starts: dict[int, Vector] = {}
        if above and 4 in halves and self.lanes > 4:
            starts = {1: above, 2: above, 4: above << 2}
        elif above:
            starts = {1: above + (above << 4), 2: above}
        column, times = None, max(halves | starts)
        while times:
            start, doubled = starts.get(times), column and column + column
            # Horner's rule takes the fewest instructions, and separate sums the least time. One point across four
            # lanes waits for each product, and more lanes have other work to do meanwhile.
            if doubled and not start and self.lanes > 4:
                start, doubled = doubled, None
            for a, b, high in halves.get(times, ()):
                start = (start or self._all(0)).add_half_product(a, b, high=high)
            column, times = total([*filter(None, (start, doubled))]), times // 2
        assert column
        return column

    def _sum(self, products: Iterable[Product]) -> Limbs:
        halves: defaultdict[int, Halves] = defaultdict(dict)
        for k, a, b, times in products:
            halves[k].setdefault(times, []).append((a, b, False))
            halves[k + 1].setdefault(2 * times, []).append((a, b, True))
        above = {k - 5: self._column(own) for k, own in sorted(halves.items(), reverse=True) if k >= 5}
        self.writer.compute(above.values())
        columns = [self._column(halves[k], above.get(k)) for k in range(5)]
        self.writer.compute(reversed(columns))
        return columns

    def mul(self, title: str, a: Limbs, b: Limbs) -> Limbs:
        self.writer.comment(title)
        a, b = self.factor(a), self.factor(b)
        pairs = sorted(itertools.product(range(5), repeat=2), key=min, reverse=True)  # limb 0 is ready last
        return self._sum((i + j, a[i], b[j], 1) for i, j in pairs)

    def square(self, title: str, a: Limbs) -> Limbs:
        self.writer.comment(title)
        a = self.factor(a)
        pairs = sorted(itertools.combinations_with_replacement(range(5), 2), reverse=True)
        return self._sum((i + j, a[i], a[j], 1 if i == j else 2) for i, j in pairs)

    def combination(self, limbs: Limbs, elements: Sequence[Limbs]) -> Limbs:
        pairs = zip(limbs, elements, strict=True)
        return self._sum((k, limb, other, 1) for limb, element in pairs for k, other in enumerate(element))

    def carry(self, columns: Limbs) -> Limbs:
        """Each limb passes its excess to the next at the same time, so no carry waits for another."""
        low, excess = [c.low(51, range(self.lanes)) for c in columns], [c >> 51 for c in columns]
        limbs = [low[0].add_half_product(excess[4], self._all(19), high=False)]
        limbs += each(Vector.__add__, low[1:], excess[:4])
        self.writer.compute(limbs)
        return limbs

    def only(self, columns: Limbs, lanes: Sequence[int]) -> Limbs:
        return each(lambda column: column.only(lanes), columns)
