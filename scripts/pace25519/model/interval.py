"""The one rule by which rankings, `compare` and the gate call something slower.

It is no significance test. Neighbouring samples share their disturbances, so such a test would find a difference
between any two large sets of timings.
"""

from typing import Literal, NamedTuple

Verdict = Literal["slower", "within the limit", "undecided"]
# Where code lies in memory is worth this much, so no smaller slowdown is called real, whatever the limit.
SMALLEST_PERCENT = 1


class Interval(NamedTuple):
    """A figure, and the range in which its true value lies."""

    low: float
    value: float
    high: float

    def scaled(self, factor: float) -> "Interval":
        return Interval(*(factor * end for end in self))


def in_percent(ratio: Interval) -> Interval:
    return Interval(*(100 * (end - 1) for end in ratio))


def change(old: Interval, new: Interval) -> Interval:
    """In percent of the old figure, from the least to the most that the two ranges allow."""
    pairs = (new.low, old.high), (new.value, old.value), (new.high, old.low)
    return in_percent(Interval(*(a / b if b > 0 else float("inf") if a > 0 else 1 for a, b in pairs)))


def verdict(percent: Interval, limit: float = 0) -> Verdict:
    if percent.low > max(limit, SMALLEST_PERCENT):
        return "slower"
    return "within the limit" if percent.high <= limit else "undecided"
