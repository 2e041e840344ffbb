"""What checking found out about one build, which is all that measuring needs to know of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..building.build import Library
from ..building.compilers import Compiler
from ..building.operations import TRY, Job
from ..building.sources import Implementation
from ..stats import stabilized_quartiles
from .stopwatch import Timings


@dataclass(frozen=True)
class Verdict:
    """Of the constant-time check."""

    result: Literal["pass", "fail", "error"]  # as in SUPERCOP's timecop_pass; an error is no verdict either way
    cause: str = ""


@dataclass(frozen=True)
class Outcome:
    implementation: Implementation
    compiler: Compiler
    status: Literal["ok", "failed", "skipped"]
    cause: str = ""
    library: Library = field(default_factory=Library)
    subroutines: tuple[Library, ...] = ()
    program: Path = Path()
    checksums: str = ""  # small/big; empty if none is published, or for a peer whose signatures are randomised
    checksum_count: int = 0  # in ticks
    timecop: Verdict | None = None  # None: not asked for, or not claimed
    findings: tuple[str, ...] = ()  # only in another author's code
    version: str = ""  # of the library behind a peer

    @property
    def at_fault(self) -> bool:
        """A leak counts, and so does a constant-time check that reached no verdict."""
        return self.status == "failed" or (self.timecop is not None and self.timecop.result != "pass")

    def offers(self, job: Job) -> bool:
        if "verifies_only" in self.library.exports and job.function in ("keypair", "sign"):
            return False  # another library stands in for those, so that the checksums can be made
        return (job.needs is None or job.needs in self.library.exports) and (
            not job.cold or self.compiler.abi == "amd64"
        )


def by_speed(outcomes: Sequence[Outcome], timings: Mapping[Path, Timings]) -> list[Outcome]:
    """Those that survived a race, in the order of the figure by which SUPERCOP chooses."""
    survivors = (outcome for outcome in outcomes if timings[outcome.program].failure is None)
    return sorted(survivors, key=lambda outcome: stabilized_quartiles(timings[outcome.program].samples[TRY]).q2)
