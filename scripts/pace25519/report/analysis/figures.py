"""The statistics of a run: each measurement's figures, how disturbed they were, and their order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from ...building.operations import OPERATIONS, Job, is_headline
from ...model import interval
from ...model.interval import Interval
from ...model.quiet import Quiet, summarise
from ...runs import TRY_METRIC, Build, Measurement, Run
from ...stats import Quartiles, stabilized_quartiles
from ..model import Mark
from .absence import Absentee, absentees
from .naming import Names, family_order
from .units import QUIET, clock_of

# Two builds of the same code differ by about this much, through where it lies in memory.
MARGIN = 0.02
# A busy sibling thread can halve a core's speed. A spread beyond that is the algorithm's own.
MAX_DISTURBANCE = 1.0
# With fewer samples, one burst of interference can cover them all and leave no spread to show for it.
ENOUGH_SAMPLES = 30
TRY = Job("", TRY_METRIC)
HEADLINES = {(name, j.metric, j.length) for name, each in OPERATIONS.items() for j in each.jobs if is_headline(j)}


@dataclass(frozen=True, slots=True)
class Figure:
    measurement: Measurement
    quartiles: Quartiles  # in the counter's or the metric's own unit
    cycles_per_count: float | None  # 1 for a cycle counter; None without evidence, or if this is no timing
    quiet: Quiet | None = None
    among_quiet: bool = False  # its run's tables lead with quiet cycles

    @property
    def build(self) -> Build:
        return self.measurement.build

    @property
    def cycles(self) -> float | None:
        return None if self.cycles_per_count is None else self.quartiles.q2 * self.cycles_per_count

    @property
    def best_quartiles(self) -> Quartiles:
        """In core cycles if they can be had."""
        return Quartiles(*(q * (self.cycles_per_count or 1) for q in self.quartiles))

    @property
    def shown(self) -> Quartiles:
        """What tables lead with and rank by: quiet cycles between the ends of their interval, or else quartiles."""
        quiet = self.quiet if self.among_quiet else None
        return Quartiles(quiet.low, quiet.cycles, quiet.high) if quiet else self.best_quartiles

    @property
    def disturbed(self) -> bool:
        """Whether it stands among quiet figures and is none."""
        return self.among_quiet and self.quiet is None

    @property
    def is_headline(self) -> bool:
        return (self.build.operation, self.measurement.metric, self.measurement.length) in HEADLINES

    @property
    def settled(self) -> bool:
        return bool(self.quiet and self.quiet.is_settled(headline=self.is_headline))

    @property
    def doubtful(self) -> bool:
        """Whether a table puts a ? after what it shows."""
        unsettled = self.among_quiet and self.is_headline and not self.settled
        return not self.disturbed and (self.shown.wide or unsettled)

    @property
    def disturbance(self) -> float:
        """How far q3 is above the quickest sample. Interference only adds time, so this measures it."""
        quickest = min(self.measurement.samples)
        return min(self.quartiles.q3 / quickest - 1, MAX_DISTURBANCE) if quickest > 0 else MAX_DISTURBANCE


@dataclass(frozen=True)
class Noise:
    """The disturbance of many figures."""

    typical: float
    worst: float


@dataclass(frozen=True)
class Ranked:
    figure: Figure
    rank: int
    shared: bool
    ratio: float | None
    mark: Mark


def figure_of(run: Run, m: Measurement) -> Figure:
    clock, quartiles = clock_of(run, m.counter), stabilized_quartiles(m.samples)
    if not m.is_timing:
        return Figure(m, quartiles, None)
    return Figure(m, quartiles, clock.cycles_per_count, summarise(m.quiet), clock.leads_quiet)


def speed(figure: Figure) -> tuple[float, Build]:
    return figure.shown.q2, figure.build


def fastest_of_each(figures: Iterable[Figure]) -> list[Figure]:
    """Each implementation's best build, fastest first."""
    best: dict[tuple[str, str, str], Figure] = {}
    for figure in sorted(figures, key=speed):
        best.setdefault((figure.build.implementation, figure.build.security, figure.build.abi), figure)
    return list(best.values())


class Sheet:
    """The figures that one run took with one counter. Only these are ever ranked against each other."""

    def __init__(self, run: Run, counter: str, names: Names | None = None) -> None:
        self.run, self.names, self.clock = run, names or Names(run), clock_of(run, counter)
        self._families: defaultdict[str, list[Measurement]] = defaultdict(list)
        # Filled on demand: a whole SUPERCOP run has a million figures, and its tables need few of them.
        self._jobs: dict[tuple[str, str, int | None], dict[Build, Figure]] = {}
        self._noise: dict[str, Noise] = {}
        for m in run.data.measurements:
            if m.counter == counter:
                self._families[m.build.family].append(m)

    def figure(self, m: Measurement) -> Figure:
        return figure_of(self.run, m)

    @property
    def unit(self) -> str:
        """That of the figures as they are shown."""
        return QUIET if self.clock.leads_quiet else self.clock.best_unit

    @cached_property
    def operations(self) -> dict[str, list[str]]:
        """Each operation's families."""
        found = defaultdict(list)
        for family in sorted(self._families, key=family_order):
            found[self._families[family][0].build.operation].append(family)
        return dict(found)

    @cached_property
    def absentees(self) -> dict[str, list[Absentee]]:
        return absentees(self.run)

    def measurements(self, family: str) -> Sequence[Measurement]:
        return self._families.get(family, ())

    def timings(self, family: str) -> list[Figure]:
        return [self.figure(m) for m in self.measurements(family) if m.is_timing]

    def _job(self, family: str, job: Job) -> dict[Build, Figure]:
        key = (family, metric := job.metric, length := job.length)
        if key not in self._jobs:
            found = (self.figure(m) for m in self.measurements(family) if m.metric == metric and m.length == length)
            self._jobs[key] = {figure.build: figure for figure in sorted(found, key=speed)}
        return self._jobs[key]

    def all(self, family: str, job: Job) -> list[Figure]:
        return list(self._job(family, job).values())

    def best(self, family: str, job: Job) -> list[Figure]:
        return fastest_of_each(self.all(family, job))

    def get(self, build: Build, job: Job) -> Figure | None:
        return self._job(build.family, job).get(build)

    def curve(self, build: Build, metric: str) -> list[Figure]:
        found = (m for m in self.measurements(build.family) if m.metric == metric and m.build == build)
        return sorted((self.figure(m) for m in found if m.length is not None), key=lambda f: f.measurement.length or 0)

    def noise(self, family: str) -> Noise:
        """From the timings that were taken while this family's were."""
        key = "" if self.run.interleaved else family
        if key not in self._noise:
            timings = [f for each in ([key] if key else self._families) for f in self.timings(each)]
            spread = [f.disturbance for f in timings if len(f.measurement.samples) > 1] or [0.0]
            solid = [f.disturbance for f in timings if len(f.measurement.samples) >= ENOUGH_SAMPLES]
            self._noise[key] = Noise(median(solid or spread), max(spread))
        return self._noise[key]

    def apart(self, slow: Figure, fast: Figure, scale: float = 1) -> bool:
        """`scale` is the work in a call of `slow` over that in one of `fast`, such as 64 for a batch."""
        # It may only have been unlucky, so both must be taken as they were disturbed.
        slower, faster = (slow.quartiles, fast.quartiles) if slow.disturbed else (slow.shown, fast.shown)
        # Builds that were not timed in turns may each have met another state of the machine.
        drift = 0.0 if self.run.interleaved else max(self.noise(f.build.family).typical for f in (slow, fast))
        change = interval.change(Interval(*faster).scaled(scale), Interval(*slower))
        return interval.verdict(change, 100 * (MARGIN + drift)) == "slower"

    def rank(self, figures: Iterable[Figure]) -> list[Ranked]:
        """Fastest first. A figure shares the rank of the ones before it unless it is clearly slower than the first."""
        groups: list[list[Figure]] = []
        for figure in sorted(figures, key=speed):
            if not groups or self.apart(figure, groups[-1][0]):
                groups.append([])
            groups[-1].append(figure)
        ranked: list[Ranked] = []
        for group in groups:
            rank, best, shared = len(ranked) + 1, groups[0][0].shown.q2, len(group) > 1
            mark: Mark = "too close to call" if shared else "fastest" if rank == 1 and len(groups) > 1 else ""
            ranked += [Ranked(f, rank, shared, f.shown.q2 / best if best > 0 else None, mark) for f in group]
        return ranked


def sheets(run: Run, names: Names | None = None) -> list[Sheet]:
    names = names or Names(run)
    return [Sheet(run, counter, names) for counter in sorted({m.counter for m in run.data.measurements})]
