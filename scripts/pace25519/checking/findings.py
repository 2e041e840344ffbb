"""What our stricter checks find in code that SUPERCOP passes. A finding is shown, and never stops a timing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..building.build import EXTRAS, Library
from ..building.operations import Job
from ..errors import CheckError
from ..running.worker import Worker
from . import calls
from .calls import Case

Start = Callable[[], Worker]
# a fault's words in `calls` -> what it means for the function's user
MEANINGS = {
    "open returns 0": "another verification rule: open accepts what ours refuses",
    "open returns -1": "another verification rule: open refuses what ours accepts",
    "open_batch returns 0": "open_batch accepts a batch that our rule refuses",
    "open_batch returns -1": "open_batch refuses a batch that our rule accepts",
    "mult gives the wrong output": "mult differs from RFC 7748",
}


def _on_supercops_terms(case: Case) -> Case:
    """There, `open` may spoil as many bytes as the signed message has. Of a batch, that leaves only the status."""
    if case.function == "open_batch":
        case = replace(case, output=b"")
    return replace(case, scratch=len(case.input)) if case.function.startswith("open") else case


def _faults(start: Start, cases: Iterable[Case]) -> Iterator[tuple[str, str]]:
    """Each case that goes wrong: how, and its label."""
    untried = iter(cases)
    while True:
        with start() as worker:  # a new one after each fault, which may have killed the last
            try:
                for case in untried:
                    calls.verify(worker, _on_supercops_terms(case))
                return
            except CheckError as error:
                yield str(error).replace(f" for {case.label}", ""), case.label
                if "hangs: " in str(error):
                    yield "the remaining vectors were not tried", "each could take as long"
                    return


def of_vectors(start: Start, cases: Iterable[Case]) -> list[str]:
    labels = defaultdict(list)
    for fault, label in _faults(start, cases):
        overrun = re.sub(
            r"crashes.* with a guard page (after|before) each buffer", r"touches memory \1 a buffer", fault
        )
        labels[MEANINGS.get(fault, overrun)].append(label)
    return [
        f"{fault} ({'; '.join(found[:2])}" + f"; {len(found) - 2} more" * (len(found) > 2) + ")"
        for fault, found in labels.items()
    ]


def of_symbols(library: Library) -> list[str]:
    strays = library.strays
    return [
        f"exports {name}" + f" and {len(strays) - 1} more" * (len(strays) > 1) + " outside its namespace"
        for name in strays[:1]
    ]


def of_extensions(start: Start, jobs: Iterable[Job]) -> dict[str, str]:
    """Those that cannot be timed, with the finding. SUPERCOP never calls them, so they may mean something else."""
    found = {}
    for job in jobs:
        if job.needs in EXTRAS and job.needs not in found and job.items <= 64:
            try:
                with start() as worker:
                    worker.time(job)
            except CheckError as error:
                found[job.needs] = f"{job.needs} is not timed: {error}"
    return found
