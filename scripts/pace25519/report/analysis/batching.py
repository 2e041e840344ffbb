"""From which size on a batch is cheaper than verifying its signatures one by one."""

from ...building.operations import BATCHES, OPEN
from ...runs import Build
from .figures import MARGIN, Figure, Sheet
from .headlines import value

# `bench` times this size and the larger ones in each implementation's fastest build only.
CHOSEN_AT = 128


def leaders(sheet: Sheet, family: str) -> list[Figure]:
    """For each implementation, the build that has the large batches, or else is fastest at its largest."""
    sizes = sorted(BATCHES, key=lambda size: (size > CHOSEN_AT, -size))
    found: dict[str, Figure] = {}
    for figure in (figure for size in sizes for figure in sheet.best(family, BATCHES[size])):
        found.setdefault(sheet.names.implementation(figure.build), figure)
    return list(found.values())


def pays_from(sheet: Sheet, build: Build) -> int | None:
    """The size from which batches are cheaper than the build's plain verification by the margin.

    A disturbed figure can only be too high. So it counts if it is cheaper all the same, and otherwise tells nothing.
    """
    plain, first = sheet.get(build, OPEN), None
    if plain is None or plain.disturbed:
        return None
    for size, job in sorted(BATCHES.items(), reverse=True):
        if figure := sheet.get(build, job):
            if value(job, figure) <= plain.shown.q2 * (1 - MARGIN):
                first = size
            elif not figure.disturbed and (first or not figure.doubtful):  # the longest calls are often held up
                break
    return first
