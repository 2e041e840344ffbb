"""Who is missing from a run: a lead is only as good as the field."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from ...building.contract import OTHER_ARCHITECTURE
from ...runs import Build, Details, Run

UNAVAILABLE, UNBUILT = "unavailable on that machine", "did not build"
FAILED, WRONG = "failed to build or to pass its checks", "wrong checksum"


@dataclass(frozen=True)
class Absentee:
    """An implementation that was entered in a run, and of which no build was timed."""

    build: Build
    reason: str
    cause: str = ""  # what it needs, if it was unavailable


def skipped(run: Run) -> Iterator[Absentee]:
    for note in run.details.skipped if isinstance(run.details, Details) else ():
        operation, _, rest = note.implementation.partition("/")
        build = Build("", operation, rest.partition("/")[0], "", note.implementation, note.compiler)
        yield Absentee(build, UNAVAILABLE, note.text)


def _entered(run: Run) -> Iterator[Absentee]:
    """Every trace of a build but its timings, the most telling first."""
    data = run.data
    yield from (Absentee(each.build, WRONG if each.kind == "checksum" else FAILED) for each in data.failures)
    # Our own code for another architecture is no gap in the field. Another author's was asked for.
    yield from (
        each for each in skipped(run) if OTHER_ARCHITECTURE not in each.cause or "/with/" in each.build.implementation
    )
    yield from (Absentee(build, UNBUILT) for build in (*(each.build for each in data.outputs), *data.object_sizes))


def absentees(run: Run) -> dict[str, list[Absentee]]:
    """By family."""
    seen = {m.build.implementation for m in run.data.measurements}
    found = defaultdict(list)
    for each in _entered(run):
        if each.build.implementation not in seen:
            seen.add(each.build.implementation)
            found[each.build.family].append(each)
    return {family: sorted(found[family], key=lambda each: each.build.implementation) for family in sorted(found)}
