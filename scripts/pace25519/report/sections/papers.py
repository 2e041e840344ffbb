"""The Ed25519 paper's own figures, beside those of the directories that follow it."""

from collections.abc import Iterator

from ...building.operations import Job
from ..analysis import quoted
from ..analysis.figures import Sheet
from ..analysis.identity import OURS
from ..model import Block, Cell, Column, Paragraph, numeric
from .cells import Cells

FASTEST_BUILD = Paragraph("Each measured figure is that of the directory's fastest build for the job.")
RAW_TICKS = Paragraph(
    "WARNING: the quoted figures are core cycles and this machine's are raw ticks, so they do not compare.", "warning"
)


def beside_the_paper(sheet: Sheet) -> Iterator[Block]:
    """For a run by SUPERCOP the directories are the paper's own, unless ours were measured there."""
    cells, names = Cells(sheet), sheet.names
    measured = {
        names.identities.name(figure.build) for _, _, family, job in quoted.PAPER for figure in sheet.best(family, job)
    }
    ours = any(OURS + name in measured for each in quoted.PAPER_DIRECTORIES.values() for name in each.values())

    def cell(family: str, job: Job, directory: str) -> Cell:
        builds = (figure.build for figure in sheet.all(family, job))
        return cells.cycles(next((b for b in builds if names.identities.name(b) == OURS * ours + directory), None), job)

    rows = [
        (Cell(label), Cell(figure), *(cell(family, job, each[family]) for each in quoted.PAPER_DIRECTORIES.values()))
        for label, figure, family, job in quoted.PAPER
    ]
    title = f"The Ed25519 paper's cycles, quoted and not measured, beside this machine's {sheet.unit}"
    numbers = numeric("QUOTED: Westmere", *(f"here: {column}" for column in quoted.PAPER_DIRECTORIES))
    whose = Paragraph(f"The code measured here is {'that of pace25519' if ours else 'not that of pace25519'}.")
    notes = whose, FASTEST_BUILD, *[RAW_TICKS] * (sheet.clock.cycles_per_count is None)
    return cells.table(title, (Column("job"), *numbers), rows, *notes, name="paper")
