"""One flat row for each measurement, as the CSV and the JSON give them."""

from collections.abc import Iterator, Sequence

from ...runs import Run
from . import trust
from .absence import absentees
from .figures import figure_of
from .units import clock_of

# Columns may be added at the end, and never removed, renamed or moved.
COLUMNS = (
    *("host", "operation", "primitive", "implementation", "compiler", "metric", "bytes", "q1", "q2", "q3", "samples"),
    *("counter", "boost", "cycles_per_count", "q2_cycles", "security", "abi", "run", "cpu", "unit", "wide", "trust"),
    *("quiet_cycles", "quiet_samples", "quiet_low", "quiet_high", "settled", "did_not_run"),
)
Value = str | float | None


def _rounded(value: float | None, places: int = 2) -> float | None:
    """A whole number prints without a point."""
    if value is None:
        return None
    return round(value) if round(value, places) == round(value) else round(value, places)


def measurements(runs: Sequence[Run]) -> Iterator[tuple[Value, ...]]:
    """The values under COLUMNS."""
    for run in runs:
        details = run.details
        absent = {family: " ".join(a.build.short_name for a in found) for family, found in absentees(run).items()}
        for m in run.data.measurements:
            figure, build, clock = figure_of(run, m), m.build, clock_of(run, m.counter)
            cycles, low, high = (
                (figure.quiet.cycles, figure.quiet.low, figure.quiet.high) if figure.quiet else [None] * 3
            )
            yield (
                *(run.host, build.operation, build.primitive, build.implementation, build.compiler, m.metric, m.length),
                *map(_rounded, figure.quartiles),
                *(len(m.samples), m.counter, details.boost.boost),
                *(_rounded(figure.cycles_per_count, 4), _rounded(figure.cycles)),
                *(build.security, build.abi, run.name, details.machine.cpu),
                clock.counted_unit if m.is_timing else None,
                int(figure.quartiles.wide),
                trust.of_timings(clock, [figure]).level if m.is_timing else None,
                *(_rounded(cycles), sum(map(len, m.quiet)), _rounded(low), _rounded(high), int(figure.settled)),
                absent.get(build.family),
            )
