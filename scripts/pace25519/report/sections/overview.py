"""The matrices of CPU against implementation. A ratio never crosses from one run to another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...building.operations import Job
from ...runs import Build
from ..analysis import gaps, headlines, processors, trust
from ..analysis.figures import Figure, Sheet, speed
from ..analysis.identity import OURS
from ..analysis.naming import family_order, label
from ..analysis.standings import only_tried
from ..model import Cell, Column, Paragraph, Section, Table, Trust, missing, number
from . import absent, rankings
from .cells import WHOSE, figure_cell, heading, name_of, research_notes
from .machines import MAX_ACROSS, MIXED_UNITS, Machine, mixes_units

RESEARCH_TITLE = "Research primitives"
WINNER_ONLY = Paragraph("SUPERCOP takes this figure of its winner only. The try table ranks the others.")
SAME_NAMES = Paragraph("This package's code is pace25519/NAME. The same NAME without that is another author's code.")


def _row_name(sheet: Sheet, build: Build, *, primitives: bool) -> str:
    return label(build, build.primitive) if primitives else sheet.names.implementation(build)


def _cells(sheet: Sheet, job: Job, figures: Sequence[Figure], *, primitives: bool) -> dict[str, Cell]:
    cells: dict[str, Cell] = {}
    unit = sheet.unit.replace("estimated", "est.")
    for entry in sheet.rank(figures):
        count = figure_cell(job, entry.figure)
        if len(figures) == 1:  # a ratio of 1.00 would look like a win
            cell = replace(count, detail=f"{unit}, alone in its run")
        else:
            ratio = number(entry.ratio, 2, wide=count.wide)
            cell = replace(ratio, detail=f"{count.text} {unit}", mark=entry.mark if entry.rank == 1 else "")
        cells.setdefault(_row_name(sheet, entry.figure.build, primitives=primitives), cell)
    return cells


def _trusts(found: Sequence[tuple[Machine, Sequence[Figure]]]) -> tuple[Trust, ...]:
    labels = defaultdict(list)
    for machine, figures in found:
        labels[trust.of_timings(machine.sheet.clock, figures)].append(machine.label)
    return tuple(replace(each, who=", ".join(who)) for each, who in labels.items())


def _matrix(subject: str, job: Job, found: Sequence[tuple[Machine, Sequence[Figure]]], *notes: Paragraph) -> Table:
    primitives = "/" not in subject
    machines = [machine for machine, _ in found]
    cells = [_cells(machine.sheet, job, figures, primitives=primitives) for machine, figures in found]
    ratios: defaultdict[str, list[float]] = defaultdict(list)
    examples, whose = {}, defaultdict(set)
    for (machine, figures), column in zip(found, cells, strict=True):
        for figure in figures:
            name = _row_name(machine.sheet, figure.build, primitives=primitives)
            ratios[name] += [column[name].value or 0] * (len(figures) > 1)
            examples[name] = figure.build.family, machine.sheet.names.identities.name(figure.build)
            whose[name].add(machine.sheet.names.whose(figure.build))
    names = sorted(ratios, key=lambda name: (min(ratios[name], default=1), max(ratios[name], default=1), name))

    def gap(machine: Machine, name: str) -> Cell:
        return missing("not in that run" if primitives else gaps.why(machine.sheet, *examples[name], job))

    cpus = [Cell(m.label, detail=processors.name(m.sheet.run), page=m.page) for m in machines]
    body = [[column.get(name) or gap(m, name) for m, column in zip(machines, cells, strict=True)] for name in names]
    owners = ["; ".join(sorted(whose[name])) for name in names]
    if len(machines) > max(MAX_ACROSS, len(names)):
        columns = (Column("machine"), *(Column(name, detail=owner) for name, owner in zip(names, owners, strict=True)))
        rows = tuple(zip(cpus, *body, strict=True))
    else:
        corner = Column("primitive" if primitives else "implementation")
        columns = (corner, *(Column(cell.text, detail=cell.detail, page=cell.page) for cell in cpus), WHOSE)
        rows = tuple((Cell(name), *row, Cell(owner)) for name, row, owner in zip(names, body, owners, strict=True))

    identities = {identity for _, identity in examples.values()}
    firsts = [(m, min(figures, key=speed).build) for m, figures in found if len(figures) > 1]
    if bases := [f"{_row_name(m.sheet, build, primitives=primitives)} on {m.label}" for m, build in firsts]:
        notes += (Paragraph(f"The ratios of this table are to {', '.join(bases)}.", "answer"),)
    for machine, figures in found:
        notes += absent.notes(machine.sheet, (figure.build.family for figure in figures), machine.label)
    notes += (MIXED_UNITS,) * mixes_units(machines)
    notes += (SAME_NAMES,) * (not primitives and any(OURS + identity in identities for identity in identities))
    notes += research_notes([family for family, _ in examples.values()])
    title = f"{heading(subject)}: {headlines.describe(job, 'time')}, over the fastest of the same run"
    return Table(title, columns, rows, _trusts(found), notes, id=name_of(subject, job))


def _tables(machines: Sequence[Machine], operation: str, *, research: bool) -> Iterator[Table]:
    families = sorted({family for m in machines for family in m.sheet.operations.get(operation, ())}, key=family_order)
    shown, _ = rankings.split(families, research=research)

    def entrants(family: str, job: Job) -> list[tuple[Machine, Sequence[Figure]]]:
        return [(m, figures) for m in machines if (figures := m.sheet.best(family, job))]

    for job in dict.fromkeys(job for m in machines if shown for job in headlines.jobs(m.sheet, operation)):
        own, field = rankings.split([family for family in families if entrants(family, job)], research=research)
        for family in own:
            found = entrants(family, job)
            if len(field) == 1 or any(rankings.is_contest(figures) for _, figures in found):
                partial = any(only_tried(m.sheet, family) for m, _ in found)
                yield _matrix(family, job, found, *[WINNER_ONLY] * partial)
        if len(field) > 1:
            winners = [(m, figures) for m in machines if (figures := rankings.winners(m.sheet, operation, job, field))]
            yield _matrix(operation, job, winners)
    for family in shown:
        if any(only_tried(m.sheet, family) for m in machines):
            job = headlines.trial(operation)
            yield _matrix(family, job, entrants(family, job), rankings.TRY_NOTE)


def sections(machines: Sequence[Machine]) -> list[Section]:
    operations = headlines.in_order(name for machine in machines for name in machine.sheet.operations)
    found = [Section(headlines.title(name), tuple(_tables(machines, name, research=False))) for name in operations]
    research = tuple(table for name in operations for table in _tables(machines, name, research=True))
    return [section for section in (*found, Section(RESEARCH_TITLE, research)) if section.blocks]
