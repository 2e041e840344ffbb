"""Ten limbs of 26 and 25 bits in turn, for vector units that multiply 32 bits by 32 (src/backend/amd64/avx2/fe4.h).

The packed form has limb 2i in the low half of a lane, and limb 2i + 1 in the high half.
"""

import itertools
from collections.abc import Sequence

from .vector import Operation, Vector, total
from .vector_field import Limbs, VectorField, add, each

# Carrying starts at limb 8 and goes round, so that the slow step from limb 9 to limb 0 comes early and is hidden.
ORDER = (8, 9, 0, 1, 2, 3, 4, 5, 6, 7)


def _times_19(v: Vector) -> Vector:
    return v * 19 if v.within(32) else v + v + v + (v << 4)


class Radix25(VectorField):
    WIDTHS = (26, 25) * 5
    SLACK = 2**15  # a reduced limb is below 2^width + SLACK
    PACKED_VECTORS = 5
    FACTOR_MAGNITUDES = (4, 2)
    ADDEND_MAGNITUDE = 2

    @classmethod
    def largest(cls, limb: int, magnitude: int = 1) -> int:
        return magnitude * ((1 << cls.WIDTHS[limb]) + cls.SLACK - 1)

    @classmethod
    def packed_words(cls, value: int) -> list[int]:
        limbs = cls.split(value)
        return [even | odd << 32 for even, odd in zip(limbs[0::2], limbs[1::2], strict=True)]

    def pack(self, a: Limbs) -> list[Vector]:
        return each(lambda even, odd: even + (odd << 32), a[0::2], a[1::2])

    def load_packed(self, argument: int, magnitude: int = 1, index: int = 0) -> Limbs:
        """An even limb needs no mask, because a multiplication ignores the odd one above it."""
        limbs = []
        for i, place in enumerate(self.element(argument, self.PACKED_VECTORS, index)):
            pair = self.memory(place, self.largest(2 * i, magnitude))
            pair.dirty = True
            odd = ((0, self.largest(2 * i + 1, magnitude)),) * self.lanes
            limbs += [pair, Vector(odd, Operation.SHIFT_RIGHT, (pair,), bits=32)]
        return limbs

    def load_coordinate(self, argument: int, index: int = 0) -> Limbs:
        return self.load(argument, index * len(self.WIDTHS) * self.vector_bytes)

    def store_coordinate(self, columns: Limbs, argument: int, index: int = 0) -> None:
        self.put(self.reduced(self.carry(columns)), argument, index)

    def mul(self, title: str, a: Limbs, b: Limbs) -> Limbs:
        """The columns of a b, where b has magnitude 2 at most, so that 19 b fits in 32 bits.

        With y = 2^51, so that y^5 = 19, an element is even(y) + 2^26 odd(y). Karatsuba's method then takes three
        products of five limbs, 75 multiplications in place of 100. That pays because multipliers are scarce.
        """
        self.writer.comment(title)
        a_even, a_odd, b_even, b_odd = a[0::2], a[1::2], b[0::2], b[1::2]
        wrapped_even, wrapped_odd = (each(_times_19, half) for half in (b_even, b_odd))
        even = self._product(a_even, b_even, wrapped_even)
        odd = self._product(a_odd, b_odd, wrapped_odd)
        both = self._product(add(a_even, a_odd), add(b_even, b_odd), add(wrapped_even, wrapped_odd))
        columns = []
        for k in range(5):
            middle = both[k] - even[k] - odd[k]
            # The subtraction only cancels terms, which ranges cannot see.
            highs = (m[1] - e[1] - o[1] for m, e, o in zip(both[k].ranges, even[k].ranges, odd[k].ranges, strict=True))
            middle.ranges = tuple((0, high) for high in highs)
            shifted = odd[k - 1] if k else _times_19(odd[4])
            columns += [even[k] + (shifted + shifted), middle]
        return columns

    def _product(self, a: Limbs, b: Limbs, b_times_19: Limbs) -> Limbs:
        """Modulo y^5 - 19."""
        terms: list[Limbs] = [[] for _ in range(5)]
        for i, j in sorted(itertools.product(range(5), repeat=2), key=max):  # the last limbs are ready last
            terms[(i + j) % 5].append(a[i] * (b_times_19 if i + j >= 5 else b)[j])
        columns = [total(column) for column in terms]
        self.writer.compute(columns[k] for k in (3, 4, 0, 1, 2))  # as the carries will need them
        return columns

    def square(self, title: str, a: Limbs) -> Limbs:
        """The columns of a^2. 19 a must fit in 32 bits. Karatsuba would lengthen the wait for the result."""
        self.writer.comment(title)
        self.writer.compute(a)
        twice = [limb + limb for limb in a]
        wrapped = [limb * (38 if i % 2 else 19) for i, limb in enumerate(a)]
        terms: list[list[Vector]] = [[] for _ in range(10)]
        for j in range(10):
            for i in range(j + 1):
                factor = (1 if i == j else 2) * (2 if i % 2 and j % 2 else 1)
                if i + j >= 10:
                    product = (twice if factor > 1 + j % 2 else a)[i] * wrapped[j]
                else:
                    product = (twice if factor > 1 else a)[i] * (twice if factor > 2 else a)[j]
                terms[(i + j) % 10].append(product)
        return [total(column) for column in terms]

    def combination(self, limbs: Limbs, elements: Sequence[Limbs]) -> Limbs:
        return [total(each(Vector.__mul__, limbs, list(column))) for column in zip(*elements, strict=True)]

    def factor(self, a: Limbs) -> Limbs:
        return a

    def carry(self, columns: Limbs) -> Limbs:
        return self.only(columns, range(self.lanes))

    def only(self, columns: Limbs, lanes: Sequence[int]) -> Limbs:
        """Each carry is written right after its column, so the next column's products hide its latency."""
        limbs = list(columns)
        for i in (*ORDER, ORDER[0]):
            excess = limbs[i] >> self.WIDTHS[i]
            limbs[i] = limbs[i].low(self.WIDTHS[i], lanes)
            self.writer.compute([excess, limbs[i]])
            limbs[(i + 1) % 10] += _times_19(excess) if i == 9 else excess
        if len(lanes) < self.lanes:  # the last carry has put something back in the others
            last = (ORDER[0] + 1) % 10
            limbs[last] = limbs[last].only(lanes)
        self.writer.compute(limbs)
        return limbs
