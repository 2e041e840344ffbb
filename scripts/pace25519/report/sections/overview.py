"""The matrices of CPU against implementation. A ratio never crosses from one run to another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...building.operations import Job
from ..analysis import headlines, processors
from ..analysis.figures import Figure
from ..analysis.naming import family_order, label
from ..analysis.standings import only_tried
from ..model import MISSING, Cell, Paragraph, Section, Table, by_machine, number
from . import absent, rankings
from .cells import figure_cell, heading, name_of
from .machines import Machine, trust_notes


def _matrix(subject: str, job: Job, found: Sequence[tuple[Machine, Sequence[Figure]]]) -> Table:
    """Its rows are a primitive's implementations, or an operation's primitives."""
    cells: defaultdict[str, dict[int, Cell]] = defaultdict(dict)
    ratios, whose, notes = defaultdict(list), defaultdict(set), list[Paragraph]()
    for i, (machine, figures) in enumerate(found):
        sheet, unit = machine.sheet, machine.sheet.unit.replace("estimated", "est.")
        for entry in sheet.rank(figures):
            build, count = entry.figure.build, figure_cell(job, entry.figure)
            name = sheet.names.implementation(build) if "/" in subject else label(build, build.primitive)
            whose[name].add(sheet.names.whose(build))
            cell = replace(count, detail=f"{unit}, alone in its run")  # a ratio of 1.00 would look like a win
            if len(figures) > 1:
                ratios[name].append(entry.ratio or 0)
                ratio = number(entry.ratio, 2, wide=count.wide)
                cell = replace(ratio, detail=f"{count.text} {unit}", mark=entry.mark if entry.rank == 1 else "")
            cells[name].setdefault(i, cell)
        notes += absent.notes(sheet, (figure.build.family for figure in figures), machine.label)
    machines = [machine for machine, _ in found]
    names = sorted(cells, key=lambda name: (min(ratios[name], default=1), max(ratios[name], default=1), name))
    return Table(
        f"{heading(subject)}: {headlines.describe(job, 'time')}, over the fastest of the same run",
        *by_machine(
            "implementation" if "/" in subject else "primitive",
            [Cell(name, detail="; ".join(sorted(whose[name]))) for name in names],
            [Cell(m.label, detail=processors.name(m.sheet.run), page=m.page) for m in machines],
            [[cells[name].get(i, MISSING) for name in names] for i in range(len(machines))],
        ),
        (*trust_notes(found), *notes),
        id=name_of(subject, job),
    )


def _tables(machines: Sequence[Machine], operation: str) -> Iterator[Table]:
    families = sorted({family for m in machines for family in m.sheet.operations.get(operation, ())}, key=family_order)

    def entrants(family: str, job: Job) -> list[tuple[Machine, Sequence[Figure]]]:
        return [(m, figures) for m in machines if (figures := m.sheet.best(family, job))]

    for job in dict.fromkeys(job for m in machines for job in headlines.jobs(m.sheet, operation)):
        field = {family: found for family in families if (found := entrants(family, job))}
        for family, found in field.items():
            if len(field) == 1 or any(rankings.is_contest(figures) for _, figures in found):
                yield _matrix(family, job, found)
        if len(field) > 1:
            yield _matrix(operation, job, [(m, w) for m in machines if (w := rankings.winners(m.sheet, job, families))])
    for family in (family for family in families if any(only_tried(m.sheet, family) for m in machines)):
        table = _matrix(family, headlines.trial(operation), entrants(family, headlines.trial(operation)))
        yield replace(table, notes=(*table.notes, rankings.TRY_NOTE))


def sections(machines: Sequence[Machine]) -> list[Section]:
    operations = headlines.in_order(name for machine in machines for name in machine.sheet.operations)
    return [Section(headlines.title(name), tables) for name in operations if (tables := tuple(_tables(machines, name)))]
