"""eBATS's three-quartile tables for one operation of one run, with their plots."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...building.operations import Job
from ..analysis import headlines, trust, units
from ..analysis.figures import TRY, Figure, Ranked, Sheet, speed
from ..analysis.naming import RESEARCH
from ..analysis.standings import only_tried
from ..model import MISSING, Block, Cell, Column, Paragraph, Table, number, numeric
from . import absent, charts, details
from .cells import COMPILER, WHOSE, compiler, figure_cell, heading, name_of

TRY_NOTE = Paragraph(
    "SUPERCOP measures the separate operations for its winner only, so the builds are ranked here by their try "
    "figure, by which it chose. It times one build after another, and a passing disturbance can change the order."
)
QUARTILES, QUIET_COLUMNS = numeric("q1", "q2", "q3"), numeric("quiet", "interval", "quiet samples")


def _table(sheet: Sheet, subject: str, job: Job, figures: Sequence[Figure]) -> Table:
    quiet = sheet.clock.leads_quiet
    estimated = sheet.clock.best_unit == units.ESTIMATED and not quiet

    def count(value: float | None, *, wide: bool = False) -> Cell:
        return number(value and value / headlines.divisor(job), headlines.places(job), wide=wide)

    def leading(figure: Figure) -> tuple[Cell, ...]:
        interval = f"{count(figure.quiet.low).text} to {count(figure.quiet.high).text}" if figure.quiet else ""
        samples = sum(map(len, figure.measurement.quiet))
        return (
            figure_cell(job, figure),
            Cell(interval) if interval else MISSING,
            Cell(f"{samples} of {len(figure.measurement.samples)}", samples),
        )

    def row(entry: Ranked) -> tuple[Cell, ...]:
        figure, (q1, q2, q3) = entry.figure, entry.figure.quartiles
        spread = len(figure.measurement.samples) > 1
        return (
            Cell(sheet.names.implementation(figure.build, primitive="/" not in subject)),
            *(leading(figure) if quiet else ()),
            count(q1) if spread else MISSING,
            count(q2, wide=figure.quartiles.wide),
            count(q3) if spread else MISSING,
            *[count(figure.cycles)] * estimated,
            number(entry.ratio, 2),
            Cell(f"{entry.rank}{'=' * entry.shared}", entry.rank, mark=entry.mark),
            compiler(sheet, figure.build),
            Cell(sheet.names.whose(figure.build)),
        )

    ranked = sheet.rank(figures)
    ratio = Column(
        "ratio", True, f"to {sheet.names.implementation(ranked[0].figure.build, primitive='/' not in subject)}"
    )
    numbers = (*numeric("est. cycles") * estimated, ratio)
    unit, first = sheet.clock.counted_unit, QUARTILES
    if quiet:
        unit, first = units.QUIET, QUIET_COLUMNS + tuple(replace(c, detail=unit) for c in QUARTILES)
    return Table(
        f"{heading(subject)}: {headlines.describe(job, unit)}",
        (Column("implementation"), *first, *numbers, Column("rank"), COMPILER, WHOSE),
        tuple(map(row, ranked)),
        (
            trust.of_timings(sheet.clock, figures).note(),
            *absent.notes(sheet, sorted({figure.build.family for figure in figures})),
            *[TRY_NOTE] * (job.metric == TRY.metric),
        ),
        id=name_of(subject, job),
    )


def winners(sheet: Sheet, job: Job, families: Sequence[str]) -> list[Figure]:
    """As in eBATS: for each primitive its fastest build, and its fastest that claims constant time."""
    best: dict[tuple[str, str], Figure] = {}
    for figure in (figure for family in families for figure in sheet.all(family, job)):
        best.setdefault((figure.build.family, figure.build.security), figure)
    return sorted(best.values(), key=speed)


def is_contest(figures: Sequence[Figure]) -> bool:
    """Whether there is more to see than SUPERCOP's one winner for each security level."""
    return any(count > 1 for count in Counter((f.build.security, f.build.abi) for f in figures).values())


def blocks(sheet: Sheet, operation: str) -> Iterator[Block]:
    jobs = headlines.jobs(sheet, operation)
    last_of_metric = {job.metric: job for job in jobs}
    for job in jobs:
        best = {family: found for family in sheet.operations.get(operation, ()) if (found := sheet.best(family, job))}
        for family, figures in best.items():
            if len(best) == 1 or is_contest(figures):
                yield _table(sheet, family, job, figures)
        if len(best) > 1:
            yield _table(sheet, operation, job, winners(sheet, job, list(best)))
        if job is last_of_metric[job.metric]:
            # Research would crowd out the curves of the code that people use.
            drawn = [family for family in best if family not in RESEARCH] or list(best)
            everyone = sorted((figure for family in drawn for figure in best[family]), key=speed)
            yield from charts.lengths(sheet, drawn[0] if len(drawn) == 1 else operation, job, everyone)
    for family in sheet.operations.get(operation, ()):
        yield from details.every_build(sheet, family, jobs)
        if only_tried(sheet, family):
            yield _table(sheet, family, headlines.trial(operation), sheet.all(family, TRY))
