"""What is known about the integers in one run: a range for each atom, and the equations that define some of them.

A word is a polynomial in atoms. Every carry, high half, shift and mask is a split, x = 2^k quotient + remainder.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..errors import ProofError
from .polynomial import ZERO, Monomial, Poly, atom, lift

Range = tuple[int, int]  # both ends included
MOST_CHOICES = 6


@dataclass(frozen=True)
class Split:
    """value = 2^bits quotient + remainder, by their atoms. With no quotient, the remainder just names the value."""

    value: Poly
    bits: int
    quotient: int | None
    remainder: int

    def solved(self) -> Poly:
        """What the remainder equals."""
        return self.value if self.quotient is None else self.value - atom(self.quotient) * (1 << self.bits)


class Facts:
    def __init__(self, choices: Sequence[int] = ()) -> None:
        self.ranges: list[Range] = []
        self.origins: list[object] = []  # for messages: `place` when each atom was made
        self.place: object = "the input"
        self.splits: dict[int, Split] = {}  # by either atom
        self.assumed: list[tuple[Poly, Range]] = []
        self.decided: dict[int, int] = {}  # atom -> its value on this path
        self.choices = list(choices)
        self._chosen = 0
        self._known: dict[tuple[Poly, int], tuple[Poly, Poly]] = {}

    def _new(self, low: int, high: int) -> int:
        self.ranges.append((low, high))
        self.origins.append(self.place)
        return len(self.ranges) - 1

    def unknown(self, low: int = 0, high: int = 2**64 - 1) -> Poly:
        """Any integer in the range."""
        return atom(self._new(low, high))

    def monomial_range(self, monomial: Monomial) -> Range:
        low = high = 1
        for number in monomial:
            a, b = self.ranges[number]
            if a >= 0 and low >= 0:
                low, high = low * a, high * b
            else:
                corners = low * a, low * b, high * a, high * b
                low, high = min(corners), max(corners)
        return low, high

    def bounds(self, x: Poly) -> Range:
        """By interval arithmetic, term by term."""
        low = high = 0
        for monomial, c in x.terms.items():
            a, b = self.monomial_range(monomial)
            low, high = (low + c * a, high + c * b) if c > 0 else (low + c * b, high + c * a)
        return low, high

    def within(self, x: Poly, low: int, high: int) -> bool:
        a, b = self.bounds(x)
        return low <= a and b <= high

    def flag_in(self, *words: Poly) -> int | None:
        """The one atom that the words depend on, if it has just two values."""
        atoms = (number for word in words for monomial in word.terms for number in monomial)
        if (number := next(atoms, None)) is None or any(other != number for other in atoms):
            return None
        low, high = self.ranges[number]
        return number if high == low + 1 else None

    def tabulate(self, function: Callable[..., int], *words: Poly) -> Poly | None:
        """The function's value, exactly, if the words are constants or depend on one flag."""
        if all(word.constant is not None for word in words):
            return lift(function(*(word.constant for word in words)))
        if (flag := self.flag_in(*words)) is None:
            return None
        low, high = self.ranges[flag]
        first, second = (function(*(word.evaluate({flag: value}) for word in words)) for value in (low, high))
        return (atom(flag) - low) * (second - first) + first

    def _halves(self, x: Poly) -> tuple[Poly, Poly] | None:
        """x // 2^32 and x % 2^32, if x is visibly two limbs that share a word."""
        upper = Poly({m: c for m, c in x.terms.items() if m and c % 2**32 == 0})
        if upper == ZERO:
            return None
        upper += x.terms.get((), 0) >> 32 << 32
        return (upper.halved(32), x - upper) if self.within(x - upper, 0, 2**32 - 1) else None

    def split(self, x: Poly, bits: int) -> tuple[Poly, Poly]:
        """x // 2^bits and x % 2^bits. The same question always gets the same atoms, so they can cancel."""
        low, high = self.bounds(x)
        unit = 1 << bits
        if low >> bits == high >> bits:
            return lift(low >> bits), x - (low >> bits << bits) if low >> bits else x
        quotient = self.tabulate(lambda value: value >> bits, x)
        if quotient is not None:
            return quotient, x - quotient * unit
        if bits != 32 and (halves := self._halves(x)):
            upper, lower = halves
            if bits > 32:
                quotient, remainder = self.split(upper, bits - 32)
                return quotient, remainder * 2**32 + lower
            quotient, remainder = self.split(lower, bits)
            return upper * 2 ** (32 - bits) + quotient, remainder
        below = x % unit
        if self.within(below, 0, unit - 1):  # fields that were packed side by side
            return (x - below).halved(bits), below
        if (above := Poly({m: c for m, c in x.terms.items() if m and c % unit == 0})) != ZERO:
            quotient, remainder = self.split(x - above, bits)
            return quotient + above.halved(bits), remainder
        if twos := x.twos:
            quotient, remainder = self.split(x.halved(twos), bits - twos)
            return quotient, remainder * (1 << twos)
        if (x, bits) not in self._known:
            q, r = self._new(low >> bits, high >> bits), self._new(0, unit - 1)
            self.splits[q] = self.splits[r] = Split(x, bits, q, r)
            self._known[x, bits] = atom(q), atom(r)
        return self._known[x, bits]

    def name(self, x: Poly, most: int = 2**64 - 1) -> Poly:
        """One atom for an x that is known to lie in [0, most]."""
        if (x, 0) not in self._known:
            low, high = self.bounds(x)
            number = self._new(max(low, 0), min(high, most))
            self.splits[number] = Split(x, 0, None, number)
            self._known[x, 0] = ZERO, atom(number)
        return self._known[x, 0][1]

    def settled(self, x: Poly) -> Poly:
        """The same value. A difference that is a word gets a name, or its products would seem to go negative."""
        if any(c < 0 for m, c in x.terms.items() if m) and x.degree == 1 and self.flag_in(x) is None:
            if halves := self._halves(x):
                return self.settled(halves[0]) * 2**32 + self.settled(halves[1])
            if self.within(x, 0, 2**64 - 1):
                return self.name(x)
        return x

    def choose(self) -> int:
        """0 or 1. The caller of the run repeats it for each sequence of answers."""
        if self._chosen == MOST_CHOICES:
            raise ProofError(f"has more than {2**MOST_CHOICES} cases")
        if self._chosen == len(self.choices):
            self.choices.append(0)
        self._chosen += 1
        return self.choices[self._chosen - 1]

    def decide(self, bit: Poly) -> int:
        """The value of a bit on this path."""
        if bit.constant is None:
            if (flag := self.flag_in(bit)) is None:
                raise ProofError("selects by something that is not one carry or bit")
            if flag not in self.decided:
                self.decided[flag] = self.ranges[flag][0] + self.choose()
        return bit.evaluate(self.decided)


def paths() -> Iterator[Facts]:
    """Fresh facts for each sequence of choices that the runs on them turn out to make."""
    choices: list[int] = []
    while True:
        yield (facts := Facts(choices))
        choices = facts.choices
        while choices and choices[-1]:
            choices.pop()
        if not choices:
            return
        choices[-1] = 1
