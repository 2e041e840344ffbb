"""Quiet cycles: the median of the samples for which the core was ours alone, and how well that is known."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from .interval import Interval

# One turn can share a disturbance that the probes do not feel, so a figure needs several.
FEWEST_TURNS = 3
# The turns, and the interval's reach to either side, at which a figure has settled: a headline's, and any other.
SETTLED = {True: (10, 0.01), False: (FEWEST_TURNS, 0.05)}
Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Quiet:
    cycles: float
    low: float
    high: float
    turns: int

    @property
    def interval(self) -> Interval:
        return Interval(self.low, self.cycles, self.high)

    def is_settled(self, *, headline: bool) -> bool:
        turns, reach = SETTLED[headline]
        return self.turns >= turns and self.high - self.low <= 2 * reach * self.cycles


def median_interval(values: Sequence[float], independent: int, z: float = Z_95) -> Interval:
    """The median, with a range by order statistics, as if only that many of the values were independent."""
    ordered = sorted(values)
    outside = max(0, math.floor((0.5 - z / 2 / math.sqrt(independent)) * len(ordered)))
    return Interval(ordered[outside], median(ordered), ordered[-1 - outside])


def summarise(turns: Sequence[Sequence[int]]) -> Quiet | None:
    """The samples of one turn are neighbours in time, so only the turns count as independent."""
    if len(turns) < FEWEST_TURNS:
        return None
    low, middle, high = median_interval([sample for turn in turns for sample in turn], len(turns))
    return Quiet(middle, low, high, len(turns))


@dataclass(frozen=True)
class Quietness:
    """In run.json: what the probes saw of a whole run."""

    share: float  # of the regular rounds' samples, those that were quiet
    floor: float | None  # cycles for five instructions; None if the core was never seen alone
    earlier_runs: int  # on this kind of CPU, whose floors were known
    figures: int  # that have quiet cycles
    ticks_per_second: float
    budget: float  # seconds allowed for unsettled figures
    spent: float
