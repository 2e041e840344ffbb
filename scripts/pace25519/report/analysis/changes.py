"""Which differences between two runs are more than a repeat of one binary would show."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ...building.operations import CODE_SIZE, TABLE_SIZE
from ...model import interval
from ...model.interval import Interval
from ...model.quiet import Quiet
from ...runs import TRY_METRIC, Build, Measurement, Output, Run
from .figures import ENOUGH_SAMPLES, MARGIN, Figure, Sheet, sheets
from .naming import Names, needs_nesting

# Inputs and the counter's steps give an undisturbed machine this much spread.
NATURAL_DISTURBANCE = 0.04
# On a machine that is never quiet even the quickest sample is slow. In repeated runs that was by up to 40%, and by
# less than twice the disturbance beyond the natural one.
HIDDEN_PER_SEEN, MAX_HIDDEN = 2, 0.6
# `bench` times its longest calls only a few times, and the scheduler can hold up each of them without limit.
FEWEST_SAMPLES = 8
# Beyond its interval, a quiet figure moves by up to this much from one run to the next.
QUIET_DRIFT = 0.01
SIZES = (CODE_SIZE.metric, TABLE_SIZE.metric)
FAILURES = ("tryfails", "checksum", "timecop_fail")


@dataclass(frozen=True)
class Side:
    """A figure, and the range in which its undisturbed value lies."""

    sheet: Sheet
    figure: Figure
    interval: Interval
    quiet: bool = False


@dataclass(frozen=True)
class Change:
    before: Side
    after: Side

    @property
    def range(self) -> Interval:
        return interval.change(self.before.interval, self.after.interval)

    @property
    def percent(self) -> float:
        return self.range.value

    @property
    def real(self) -> bool:
        """Whether either side is slower than the other."""
        back = interval.change(self.after.interval, self.before.interval)
        return "slower" in (interval.verdict(self.range), interval.verdict(back))

    @property
    def sampled_enough(self) -> bool:
        return all(
            side.quiet or not side.sheet.run.interleaved or len(side.figure.measurement.samples) >= FEWEST_SAMPLES
            for side in (self.before, self.after)
        )

    @property
    def same_unit(self) -> bool:
        first, second = self.before.sheet.clock, self.after.sheet.clock
        return (
            self.after.quiet
            or first.counter == second.counter
            or bool(first.cycles_per_count and second.cycles_per_count)
        )


@dataclass(frozen=True)
class Comparison:
    before: Run
    after: Run
    timings: tuple[Change, ...]
    thin: tuple[Change, ...]  # timings with too few samples to be judged
    sizes: tuple[Change, ...]
    new_failures: tuple[Output, ...]
    only_before: tuple[str, ...]
    only_after: tuple[str, ...]
    lost: tuple[str, ...]  # jobs and builds timed only before, of an implementation that is still there


def _timing(sheet: Sheet, figure: Figure, *, in_cycles: bool) -> Side:
    """Interference only adds time, so the truth is at most q2."""
    samples, noise = figure.measurement.samples, sheet.noise(figure.build.family)
    seen = max(0, max(figure.disturbance, noise.typical) - NATURAL_DISTURBANCE)
    hidden = min(HIDDEN_PER_SEEN * seen, MAX_HIDDEN)
    if len(samples) < ENOUGH_SAMPLES:
        hidden += noise.worst
    scale = (figure.cycles_per_count or 1) if in_cycles else 1
    value, quickest = scale * figure.quartiles.q2, scale * max(1, min(samples))
    return Side(sheet, figure, Interval(quickest / (1 + hidden), value, value * (1 + MARGIN)))


def _quiet(sheet: Sheet, figure: Figure, quiet: Quiet) -> Side:
    drift = QUIET_DRIFT if figure.settled else MARGIN
    return Side(sheet, figure, Interval(quiet.low / (1 + drift), quiet.cycles, quiet.high * (1 + drift)), quiet=True)


def _change(before: tuple[Sheet, Figure], after: tuple[Sheet, Figure]) -> Change:
    if before[1].measurement.metric in SIZES:
        return Change(*(Side(sheet, f, Interval(*[f.quartiles.q2] * 3)) for sheet, f in (before, after)))
    if before[1].quiet and after[1].quiet and min(before[1].quiet.low, after[1].quiet.low) > 0:
        return Change(_quiet(*before, before[1].quiet), _quiet(*after, after[1].quiet))
    in_cycles = all(sheet.clock.cycles_per_count for sheet, _ in (before, after))
    return Change(*(_timing(*side, in_cycles=in_cycles) for side in (before, after)))


_Figures = dict[tuple[str, str, str, int | None], dict[str, tuple[Sheet, Figure]]]


def _figures(run: Run, names: Names) -> _Figures:
    """By implementation, security level and job, and then by compiler."""
    found: _Figures = {}
    for sheet in sheets(run, names):
        for m in (m for families in sheet.operations.values() for f in families for m in sheet.measurements(f)):
            if (m.is_timing or m.metric in SIZES) and (figure := sheet.figure(m)).quartiles.q2 > 0:
                key = (f"{m.build.abi} {names.path(m.build)}", m.build.security, m.metric, m.length)
                found.setdefault(key, {})[m.build.compiler] = sheet, figure
    return found


def _changes(before: _Figures, after: _Figures) -> Iterator[Change]:
    """Build against build. With no compiler in common, an implementation's best against its best."""
    for key, old in before.items():
        new = after.get(key, {})
        if common := [compiler for compiler in old if compiler in new]:
            yield from (_change(old[compiler], new[compiler]) for compiler in common)
        elif new:
            yield _change(*(min(side.values(), key=lambda each: each[1].shown.q2) for side in (old, new)))


def _timed(run: Run, names: Names) -> dict[tuple[str, str, str], list[Measurement]]:
    """By implementation, ABI and security level."""
    found = defaultdict(list)
    for m in run.data.measurements:
        if m.is_timing:
            found[names.path(m.build), m.build.abi, m.build.security].append(m)
    return found


def _job(m: Measurement) -> tuple[str, str, int | None]:
    return m.build.family, m.metric, m.length


def _lost(before: Run, first: Names, after: Run, second: Names) -> Iterator[str]:
    """What is no longer timed, of the implementations that both runs have."""
    now = _timed(after, second)
    remaining = {path for path, _, _ in now}
    all_jobs = {_job(m) for timed in now.values() for m in timed}
    for (path, abi, security), old in _timed(before, first).items():
        if not (new := now.get((path, abi, security))):
            yield from [f"{path} as {abi} {security}".rstrip()] * (path in remaining)
            continue
        old_compilers, new_compilers = ({m.build.compiler for m in side} for side in (old, new))
        if old_compilers & new_compilers:  # else the best was held against the best
            yield from (f"{path} with {first.compiler(name)}" for name in old_compilers - new_compilers)
        # SUPERCOP measures only its winner, so the jobs of one that is now only tried may have passed to another.
        beaten = not second.identities.by_bench and all(m.metric == TRY_METRIC for m in new)
        kept, lengths = all_jobs if beaten else set(map(_job, new)), defaultdict(list)
        for _, metric, length in dict.fromkeys(job for job in map(_job, old) if job not in kept):
            lengths[metric].append(length)
        for metric, (length, *more) in lengths.items():
            others = f" (and {len(more)} more lengths)" * bool(more)
            yield f"{path}'s {metric}{f' {length}' * (length is not None)}{others}"


def _failures(run: Run, names: Names) -> dict[tuple[Build, str], Output]:
    return {(names.identities.build(o.build), o.kind): o for o in run.data.outputs if o.kind in FAILURES}


def compare(before: Run, after: Run) -> Comparison:
    """Builds are paired by whose code they are, since `bench` and SUPERCOP give one name to different code."""
    nested = needs_nesting([before, after])
    first, second = Names(before, nested), Names(after, nested)
    changes, known = list(_changes(_figures(before, first), _figures(after, second))), _failures(before, first)
    worked = set(map(first.identities.build, {m.build for m in before.data.measurements}))
    old = {first.path(m.build) for m in before.data.measurements}
    new = {second.path(m.build) for m in after.data.measurements}
    timings = [change for change in changes if change.before.figure.measurement.is_timing]
    return Comparison(
        before,
        after,
        tuple(change for change in timings if change.sampled_enough),
        tuple(change for change in timings if not change.sampled_enough),
        tuple(change for change in changes if not change.before.figure.measurement.is_timing),
        (
            *(output for key, output in _failures(after, second).items() if key not in known),
            *(output for output in after.data.unbuilt if second.identities.build(output.build) in worked),
        ),
        tuple(sorted(old - new)),
        tuple(sorted(new - old)),
        tuple(sorted(_lost(before, first, after, second))),
    )
