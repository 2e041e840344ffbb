"""Cells and words that several sections share."""

from collections.abc import Iterable
from dataclasses import replace

from ...building.operations import Job
from ...runs import Build
from ..analysis import headlines, processors
from ..analysis.figures import Figure, Sheet
from ..analysis.naming import COMMON_NAMES, RESEARCH, compiler_versions
from ..model import MISSING, Cell, Column, number

COMPILERS = "compilers"  # the id of a run's table of flags
COMPILER, WHOSE = Column("compiler"), Column("whose code")


def heading(subject: str) -> str:
    """A subject is a primitive's family, or a whole operation."""
    if subject in COMMON_NAMES and COMMON_NAMES[subject].lower() not in subject:
        return f"{subject} ({COMMON_NAMES[subject]})"
    if "/" not in subject:
        return f"{subject}, the best of each primitive"
    return f"{subject} (research)" if subject in RESEARCH else subject


def subjects(families: Iterable[str]) -> str:
    return " and ".join(dict.fromkeys(COMMON_NAMES.get(family) or heading(family) for family in families))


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


def figure_cell(job: Job, figure: Figure | None) -> Cell:
    if figure is None:
        return MISSING
    cell = number(headlines.value(job, figure), headlines.places(job), wide=figure.doubtful)
    return bracketed(cell) if figure.disturbed else cell
