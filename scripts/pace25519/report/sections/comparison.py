"""A comparison of two runs, as a page of the report's model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...model.interval import SMALLEST_PERCENT
from ...runs import Run
from ..analysis import headlines, trust, units
from ..analysis.changes import FEWEST_SAMPLES, Change, Comparison, Side
from ..analysis.figures import TRY
from ..analysis.naming import label
from ..model import Block, Cell, Column, Mark, Page, Paragraph, Report, Section, Table, number, numeric
from . import builds
from .cells import bracketed
from .conditions import cpu
from .document import LEGEND, QUIET_LEGEND

NUMBERS = numeric("A", "B", "change", "interval")
COLUMNS = (Column("implementation"), Column("job"), *NUMBERS, Column("verdict"), Column("compiler"))
RULE = (
    "The interval has the least and the most that a change can be, given the noise in both figures. A change is real "
    f"when either side is slower than the other by more than {SMALLEST_PERCENT}% over all of that interval."
)


def _job(change: Change) -> str:
    m = change.after.figure.measurement
    return m.metric + f" {m.length}" * (m.length is not None)


def _who(change: Change) -> tuple[Cell, Cell]:
    sides = (change.before, change.after)
    compilers = dict.fromkeys(side.sheet.names.compiler(side.figure.build.compiler) for side in sides)
    build = change.after.figure.build
    return Cell(label(build, change.after.sheet.names.path(build))), Cell(", then ".join(compilers))


def _among_quiet(change: Change) -> bool:
    return change.before.sheet.clock.leads_quiet and change.after.sheet.clock.leads_quiet


def _value(side: Side, change: Change) -> Cell:
    if _among_quiet(change) and not side.quiet:
        return bracketed(number(side.interval.value))
    return number(side.interval.value, wide=not side.quiet and side.figure.quartiles.wide)


def _row(change: Change, job: str) -> tuple[Cell, ...]:
    mark: Mark = "too close to call" if not change.real else "slower" if change.percent > 0 else "faster"
    implementation, compiler = _who(change)
    return (
        *(implementation, Cell(job)),
        *(_value(side, change) for side in (change.before, change.after)),
        Cell(f"{change.percent:+.1f}%", round(change.percent, 4)),
        Cell(f"{change.range.low:+.1f} to {change.range.high:+.1f}"),
        *(Cell("", mark=mark), compiler),
    )


def _table(title: str, changes: Sequence[Change], rows: Sequence[tuple[Cell, ...]]) -> Table:
    first, second = changes[0].before.sheet.clock, changes[0].after.sheet.clock
    both = first.cycles_per_count and second.cycles_per_count
    unit = " and ".join(dict.fromkeys(clock.best_unit if both else clock.counted_unit for clock in (first, second)))
    unit = units.QUIET if _among_quiet(changes[0]) else unit
    trusts = (
        trust.of_timings(first, (change.before.figure for change in changes)).note("A"),
        trust.of_timings(second, (change.after.figure for change in changes)).note("B"),
    )
    return Table(f"{title}, in {unit}", COLUMNS, tuple(rows), trusts)


def _real_rows(changes: Sequence[Change]) -> Iterator[tuple[Cell, ...]]:
    """One row for a job that changed at many message lengths: the largest change."""
    groups = defaultdict(list)
    for change in sorted(changes, key=lambda change: -abs(change.percent)):
        m = change.after.figure.measurement
        groups[m.build, m.metric, change.percent > 0].append(change)
    for largest, *others in sorted(groups.values(), key=lambda group: -group[0].percent):
        yield _row(largest, _job(largest) + f" (and {len(others)} more lengths)" * bool(others))


def _headline_changes(changes: Sequence[Change]) -> list[Change]:
    """For each implementation and usual job, the build that was fastest in A. Without those, its try figure."""
    jobs: dict[str, list[tuple[str, int | None]]] = {}
    best: defaultdict[tuple[str, str], dict[int, Change]] = defaultdict(dict)
    for change in sorted(changes, key=lambda change: change.before.interval.value):
        m, build = change.before.figure.measurement, change.before.figure.build
        if build.operation not in jobs:
            usual = (TRY, *headlines.jobs(change.before.sheet, build.operation))
            jobs[build.operation] = [(job.metric, job.length) for job in usual]
        if (job := (m.metric, m.length)) in jobs[build.operation]:
            best[build.implementation, build.security].setdefault(jobs[build.operation].index(job), change)
    return [found[i] for _, found in sorted(best.items()) for i in sorted(found) if i or len(found) == 1]


def _sizes(changes: Sequence[Change]) -> Iterator[Table]:
    """They are exact, so they need neither an interval nor a verdict."""
    if rows := tuple(_row(change, _job(change)) for change in changes if change.real):
        places = [i for i, column in enumerate(COLUMNS) if column.name not in ("interval", "verdict")]
        yield Table("Changed sizes, in bytes", COLUMNS, rows).only(places)


def _describe(side: str, run: Run) -> Paragraph:
    details = run.details
    return Paragraph(f"{side}: {run.host} {run.name}; {cpu(run)}; {details.tool}; boost {details.boost.boost}")


def _warnings(found: Comparison) -> Iterator[str]:
    if len({(run.host, run.details.machine.cpu) for run in (found.before, found.after)}) > 1:
        yield "the runs are from different machines, so a change may be the machine's."
    clocks = {side.sheet.clock.counter: side.sheet.clock for c in found.timings for side in (c.before, c.after)}
    if not all(change.same_unit for change in found.timings):
        yield f"the counters ({', '.join(clocks)}) count different things, such as raw ticks and core cycles."
    elif any(not (c.after.quiet or (c.before.figure.cycles and c.after.figure.cycles)) for c in found.timings):
        yield "these are raw ticks, so a change in the core's frequency looks like a change in the code."


def usual(changes: Sequence[Change]) -> Sequence[Change]:
    """Every build's usual jobs, which are those that the gate judges. Without any, all the timings."""

    def job(change: Change) -> tuple[object, ...]:
        m = change.before.figure.measurement
        return m.build.implementation, m.build.security, m.metric, m.length

    jobs = set(map(job, _headline_changes(changes)))
    return [change for change in changes if job(change) in jobs] or changes


def _blocks(found: Comparison) -> Iterator[Block]:
    yield from (_describe("A", found.before), _describe("B", found.after))
    yield from (Paragraph(f"WARNING: {text}", "warning") for text in _warnings(found))
    real, headline = [change for change in found.timings if change.real], _headline_changes(found.timings)
    if found.timings:
        slower = sum(change.percent > 0 for change in real)
        counts = f"{slower} slower, {len(real) - slower} faster" if real else "No real change"
        most = max(0, *(change.range.high for change in usual(found.timings)))
        bound = f"Among these, allowing for the noise, no usual job is more than {most:.1f}% slower."
        yield Paragraph(f"{counts} among {len(found.timings)} timings. {bound}")
    if found.thin:
        yield Paragraph(f"Left out, for having fewer than {FEWEST_SAMPLES} samples: {len(found.thin)} timings.")
    for side, names in (("A", (*found.only_before, *found.lost)), ("B", found.only_after)):
        if names:
            yield Paragraph(f"Timed only in {side}: {', '.join(names)}")
    yield from builds.messages_of(found.after, found.new_failures)
    if real:
        yield _table("Real changes", real, list(_real_rows(real)))
    yield from _sizes(found.sizes)
    if headline:
        yield _table("Side by side", headline, [_row(change, _job(change)) for change in headline])


def build(comparisons: Sequence[Comparison]) -> Report:
    sections = tuple(Section(f"Changes on {found.after.host}", tuple(_blocks(found))) for found in comparisons)
    return Report(
        "pace25519 comparison", (Page("changes", "From A to B", sections),), (RULE, *LEGEND[1:3], QUIET_LEGEND)
    )
