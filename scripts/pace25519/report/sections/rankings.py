"""eBATS's three-quartile tables for one operation of one run, with their plots."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...building.operations import Job
from ..analysis import headlines, trust, units
from ..analysis.figures import TRY, Figure, Ranked, Sheet, speed
from ..analysis.naming import RESEARCH
from ..analysis.standings import only_tried
from ..model import Block, Cell, Column, Paragraph, Table, missing, number, numeric
from . import absent, charts
from .cells import COMPILER, WHOSE, compiler, figure_cell, heading, name_of, research_notes

TRY_NOTE = Paragraph(
    "SUPERCOP measures the separate operations for its winner only, so the builds are ranked here by their try "
    "figure, by which it chose. It times one build after another, and a passing disturbance can change the order."
)
ONE_SAMPLE = missing("one sample has no quartiles")
QUARTILES, QUIET_COLUMNS = numeric("q1", "q2", "q3"), numeric("quiet", "interval", "quiet samples")


def _table(sheet: Sheet, subject: str, job: Job, figures: Sequence[Figure], *, every_build: bool = False) -> Table:
    families = sorted({figure.build.family for figure in figures})
    quiet = sheet.clock.leads_quiet
    estimated = sheet.clock.best_unit == units.ESTIMATED and not quiet

    def count(value: float | None, *, wide: bool = False) -> Cell:
        return number(value and value / headlines.divisor(job), headlines.places(job), wide=wide)

    def leading(figure: Figure) -> tuple[Cell, ...]:
        interval = f"{count(figure.quiet.low).text} to {count(figure.quiet.high).text}" if figure.quiet else ""
        samples = sum(map(len, figure.measurement.quiet))
        return (
            figure_cell(job, figure),
            Cell(interval) if interval else missing("too few quiet samples"),
            Cell(f"{samples} of {len(figure.measurement.samples)}", samples),
        )

    def row(entry: Ranked) -> tuple[Cell, ...]:
        figure, (q1, q2, q3) = entry.figure, entry.figure.quartiles
        spread = len(figure.measurement.samples) > 1
        return (
            Cell(sheet.names.implementation(figure.build, primitive="/" not in subject)),
            *(leading(figure) if quiet else ()),
            count(q1) if spread else ONE_SAMPLE,
            count(q2, wide=figure.quartiles.wide),
            count(q3) if spread else ONE_SAMPLE,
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
        f"{heading(subject)}{', every build' * every_build}: {headlines.describe(job, unit)}",
        (Column("implementation"), *first, *numbers, Column("rank"), COMPILER, WHOSE),
        tuple(map(row, ranked)),
        (trust.of_timings(sheet.clock, figures),),
        absent.notes(sheet, families) + research_notes(families) + (TRY_NOTE,) * (job.metric == TRY.metric),
        folded=every_build and job.metric != TRY.metric,
        id=name_of(subject, job) + "-builds" * every_build,
    )


def winners(sheet: Sheet, operation: str, job: Job, families: Sequence[str] | None = None) -> list[Figure]:
    """As in eBATS: for each primitive its fastest build, and its fastest that claims constant time."""
    best: dict[tuple[str, str], Figure] = {}
    for family in sheet.operations.get(operation, ()) if families is None else families:
        for figure in sheet.all(family, job):
            best.setdefault((family, figure.build.security), figure)
    return sorted(best.values(), key=speed)


def is_contest(figures: Sequence[Figure]) -> bool:
    """Whether there is more to see than SUPERCOP's one winner for each security level."""
    return any(count > 1 for count in Counter((f.build.security, f.build.abi) for f in figures).values())


def split(families: Sequence[str], *, research: bool) -> tuple[list[str], list[str]]:
    """The primitives of a section, and those that it compares them with. Research has a section after the others."""
    own = [family for family in families if (family in RESEARCH) == research]
    return own, list(families) if research and own else own


def _job_blocks(sheet: Sheet, operation: str, job: Job, *, research: bool, curves: bool) -> Iterator[Block]:
    own, field = split([family for family in sheet.operations[operation] if sheet.all(family, job)], research=research)
    for family in own:
        figures, best = sheet.all(family, job), sheet.best(family, job)
        if len(field) == 1 or is_contest(figures):
            yield _table(sheet, family, job, best)
            if len(figures) > len(best):
                yield _table(sheet, family, job, figures, every_build=True)
    if len(field) > 1:
        yield _table(sheet, operation, job, winners(sheet, operation, job, field))
    if own and curves:
        everyone = sorted((figure for family in own for figure in sheet.best(family, job)), key=speed)
        yield from charts.lengths(sheet, own[0] if len(own) == 1 else operation, job, everyone)


def blocks(sheet: Sheet, operation: str, *, research: bool = False) -> Iterator[Block]:
    families, _ = split(sheet.operations[operation], research=research)
    if not families:
        return
    jobs, trial = headlines.jobs(sheet, operation), headlines.trial(operation)
    last_of_metric = {job.metric: job for job in jobs}
    for job in jobs:
        yield from _job_blocks(sheet, operation, job, research=research, curves=job is last_of_metric[job.metric])
    for family in families:
        if only_tried(sheet, family):
            yield _table(sheet, family, trial, sheet.all(family, TRY), every_build=True)
