"""Tells from the probes around a timed call, and never from its time, whether the core was ours alone.

harness/quiet.c has the two probes. One gives the core's clock. The other, the wide one, slows when a sibling thread
runs. Its time over the clock probe's is a sample's load, and the load of a core that is ours alone is the floor.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

MULTIPLICATIONS, GROUPS = 2000, 4000  # in the clock probe, and in the wide one
CLOCK_TOLERANCE, LOAD_TOLERANCE, MAX_LOST = 0.01, 0.03, 0.01
# In cycles for a group. Alone, a core that starts four instructions a cycle takes 1.3 and a wider one less. With a busy
# sibling the widest today takes 1.67. So a higher floor is a neighbour that never rested.
HIGHEST_FLOOR = 1.45
# Each addition waits for that of the group before, so no core takes less than a cycle. A load below that comes from a
# clock probe that was held up, which would make the sample's cycles too few.
LOWEST_FLOOR = 0.95
FLOOR_SAMPLES = 40
# Of a turn's samples. Among disturbed ones, a quiet one is often a call at whose ends the sibling merely paused.
QUIET_SHARE = 3 / 4


class Sample(NamedTuple):
    taken: int  # the counter's advance during the call
    clock: float = 0  # the clock probe's ticks; 0 if there are no probes, they disagree, or the call was preempted
    load: float = 0


def assess(count: int, clocks: Sequence[int], wides: Sequence[int], lost: float = 0) -> Sample:
    """From the probes before, inside and after a call, and the share of its time that went to something else."""
    clock = median(clocks)
    if not clock or lost > MAX_LOST or fmean(abs(each - clock) for each in clocks) > clock * CLOCK_TOLERANCE / 2:
        return Sample(count)
    return Sample(count, clock, max(wides[0], wides[-1], fmean(wides)) / clock)


def highest_floor(multiplication_cycles: int) -> float:
    return HIGHEST_FLOOR * GROUPS / (MULTIPLICATIONS * multiplication_cycles)


def find_floor(samples: Iterable[Sample], multiplication_cycles: int) -> float | None:
    """On a core that is ours alone the load repeats closely, so the floor is the lowest sharp peak.

    The low end of a core that was always shared is a slope, and gives none.
    """
    loads, ceiling = sorted(sample.load for sample in samples if sample.clock), highest_floor(multiplication_cycles)

    def within(low: float, high: float) -> list[float]:
        return loads[bisect_left(loads, low) : bisect_right(loads, high)]

    start = ceiling * LOWEST_FLOOR / HIGHEST_FLOOR
    while start < ceiling:
        peak = len(within(start, 1.02 * start))
        if peak >= max(FLOOR_SAMPLES, len(loads) / 500, len(within(1.04 * start, 1.10 * start))):
            floor = median(within(start, 1.04 * start))
            return floor if floor < ceiling else None
        start *= 1.0025
    return None


@dataclass(frozen=True)
class Sieve:
    floor: float | None
    multiplication_cycles: int
    counts_cycles: bool  # else ticks, which each sample's own clock converts

    @property
    def cycles_per_group(self) -> float | None:
        return self.floor and self.floor * MULTIPLICATIONS * self.multiplication_cycles / GROUPS

    @property
    def awaited(self) -> int:
        """The load to wait for, in thousandths."""
        return round(
            1000 * (self.floor * (1 + LOAD_TOLERANCE) if self.floor else highest_floor(self.multiplication_cycles))
        )

    def cycles_per_tick(self, sample: Sample) -> float:
        return MULTIPLICATIONS * self.multiplication_cycles / sample.clock

    def is_quiet(self, sample: Sample) -> bool:
        return self.floor is not None and abs(sample.load / self.floor - 1) <= LOAD_TOLERANCE

    def cycles(self, sample: Sample) -> int:
        return sample.taken if self.counts_cycles else round(sample.taken * self.cycles_per_tick(sample))

    def quiet(self, turns: Iterable[Sequence[Sample]]) -> list[list[int]]:
        """The core cycles of the quiet samples, for each turn that is mostly made of them."""
        sifted = (([self.cycles(sample) for sample in turn if self.is_quiet(sample)], len(turn)) for turn in turns)
        return [kept for kept, count in sifted if kept and len(kept) >= QUIET_SHARE * count]
