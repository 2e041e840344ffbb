"""SUPERCOP's summary of a set of timings."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

WIDE_SPREAD = 0.10


class Quartiles(NamedTuple):
    q1: float
    q2: float
    q3: float

    @property
    def wide(self) -> bool:
        return self.q3 - self.q1 > WIDE_SPREAD * self.q2


def stabilized_quartiles(samples: Sequence[int]) -> Quartiles:
    """The means of the quarters of the data around each quartile. They do not jump between two clusters."""
    n, ordered = len(samples), sorted(samples)

    def total(count: int) -> int:
        """The sum of the first values, were each sample there 8 times."""
        whole, part = divmod(count, 8)
        return 8 * sum(ordered[:whole]) + part * ordered[whole]

    bounds = [total(eighths * n) for eighths in (1, 3, 5, 7)]
    return Quartiles(*((high - low) / (2 * n) for low, high in pairwise(bounds)))
