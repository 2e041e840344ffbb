"""Cells and notes that several sections share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...building.operations import Job
from ...runs import Build
from ..analysis import gaps, headlines, processors, trust
from ..analysis.figures import Figure, Sheet
from ..analysis.naming import COMMON_NAMES, RESEARCH, compiler_versions
from ..model import Cell, Column, Paragraph, Table, missing, number
from . import absent

RESEARCH_NOTE = Paragraph("ed252 and curve252 are research, not for deployment.", "warning")
Q2_NOTE = Paragraph("The CSV has the three quartiles behind each figure.", "hint")
COMPILERS = "compilers"  # the id of a run's table of flags
COMPILER, WHOSE = Column("compiler"), Column("whose code")


def research_notes(families: Sequence[str]) -> tuple[Paragraph, ...]:
    return (RESEARCH_NOTE,) * any(family in RESEARCH for family in families)


def heading(subject: str) -> str:
    """A subject is a primitive's family, or a whole operation."""
    if subject in COMMON_NAMES and COMMON_NAMES[subject].lower() not in subject:
        return f"{subject} ({COMMON_NAMES[subject]})"
    return subject if "/" in subject else f"{subject}, the best of each primitive"


def subjects(families: Iterable[str]) -> str:
    names = (COMMON_NAMES.get(family) or family + " (research)" * (family in RESEARCH) for family in families)
    return " and ".join(dict.fromkeys(names))


def setting(sheet: Sheet) -> str:
    run = sheet.run
    cpu = ", ".join(dict.fromkeys((processors.name(run), run.details.machine.cpu)))
    parts = {
        f"CPU of {run.host}": cpu + ", in a virtual machine" * run.details.machine.virtual,
        "Compilers": ", ".join(compiler_versions(run)) or "not recorded",
        "Libraries": ", ".join(sheet.names.libraries()),
    }
    return " ".join(f"{name}: {text}." for name, text in parts.items() if text)


def name_of(subject: str, job: Job) -> str:
    """The stem of the ids of a job's table and plot."""
    return f"{subject}-{job.metric}" + f"-{job.length}" * (job.length is not None)


def some(names: Iterable[str], limit: int = 3) -> str:
    found = list(dict.fromkeys(names))
    return ", ".join(found[:limit]) + f" and {len(found) - limit} more" * (len(found) > limit)


def compiler(sheet: Sheet, build: Build) -> Cell:
    return Cell(sheet.names.compiler(build.compiler), link=COMPILERS)


def bracketed(cell: Cell) -> Cell:
    """A disturbed figure among quiet ones."""
    return replace(cell, text=f"({cell.text})")


def figure_cell(job: Job, figure: Figure) -> Cell:
    cell = number(headlines.value(job, figure), headlines.places(job), wide=figure.doubtful)
    return bracketed(cell) if figure.disturbed else cell


class Cells:
    """Makes a table's cells, and remembers the figures in them for its trust."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.figures: list[Figure] = []

    def cycles(self, build: Build | None, job: Job) -> Cell:
        if build is None:
            return missing(gaps.ABSENT)
        figure = self._sheet.get(build, job)
        if figure is None:
            return missing(gaps.why(self._sheet, build.family, self._sheet.names.identities.name(build), job))
        self.figures.append(figure)
        return figure_cell(job, figure)

    def table(
        self, title: str, columns: Sequence[Column], rows: Sequence[tuple[Cell, ...]], *notes: Paragraph, name: str = ""
    ) -> Iterator[Table]:
        if self.figures:
            families = [figure.build.family for figure in self.figures]
            notes += absent.notes(self._sheet, families) + research_notes(families)
            trusts = (trust.of_timings(self._sheet.clock, self.figures),)
            yield Table(title, tuple(columns), tuple(rows), trusts, notes, id=name)


def build_columns(sheet: Sheet, builds: Iterable[Build]) -> Iterator[Column]:
    """For a table with a build in each column."""
    names = sheet.names
    return (Column(names.implementation(b), True, names.compiler(b.compiler), link=COMPILERS) for b in builds)
