"""Writes outcomes and timings as the lines of SUPERCOP's `data` file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..building.operations import CLOCK, CODE_SIZE, OPERATIONS, TABLE_SIZE, TRY
from ..running.outcome import Outcome
from ..running.stopwatch import Timings
from ..stats import stabilized_quartiles

# The SUPERCOP release whose line format this is.
VERSION = "20260330"


def _offsets(centre: int, samples: Sequence[int]) -> str:
    return "".join(f"{sample - centre:+d}" for sample in samples)


def _centre_and_offsets(samples: Sequence[int]) -> tuple[int, str]:
    centre = round(stabilized_quartiles(samples).q2)
    return centre, _offsets(centre, samples)


@dataclass(frozen=True)
class DataWriter:
    host: str
    date: str
    counter: str
    counts_per_second: int

    def _records(self, outcome: Outcome, timings: Timings | None) -> Iterator[tuple[object, ...]]:
        implementation, compiler = outcome.implementation, outcome.compiler
        who = (implementation.name, compiler.name)
        for warning in outcome.library.warnings:
            yield "fromcompiler", *who, warning.partition(":")[0].replace(" ", "_") or "-", warning
        if outcome.status == "failed":
            yield "tryfails", *who, outcome.cause
        yield from (("finding", *who, finding) for finding in outcome.findings)
        if outcome.timecop:
            # After a pass SUPERCOP gives its number of loops and the exit status.
            yield f"timecop_{outcome.timecop.result}", *who, outcome.timecop.cause or "1 0"
        if timings is None or outcome.status != "ok":
            return

        operation, sizes = OPERATIONS[implementation.operation], implementation.sizes()
        centre, offsets = _centre_and_offsets(timings.samples[TRY])
        verdict = (outcome.checksums, "ok") if outcome.checksums else ("-", "unknown")
        yield "try", *verdict, centre, outcome.checksum_count, self.counts_per_second, *who, offsets
        yield "implementation", implementation.name, outcome.version or "-"
        yield from ((name, sizes[macro]) for macro, name in operation.size_names.items() if macro in sizes)
        yield "cpucycles_persecond", self.counts_per_second
        yield "cpucycles_implementation", self.counter
        yield "compiler", compiler.name, compiler.version
        if not outcome.library.link_flags:  # else most of it is in another library
            yield CODE_SIZE.metric, "-", outcome.library.code_size
            yield TABLE_SIZE.metric, "-", outcome.library.table_size
        rates = (job for rate in operation.rates for job in (rate.alone, rate.loaded, rate.slowest))
        for job in (*operation.jobs, *rates, CLOCK):
            if job in timings.samples:
                yield job.metric, "-" if job.length is None else job.length, *_centre_and_offsets(timings.samples[job])
        for job, turns in timings.quiet.items():
            centre, length = turns[0][0], "-" if job.length is None or job == TRY else job.length
            yield "quiet", job.metric, length, centre, *(_offsets(centre, turn) for turn in turns)

    def lines(self, outcome: Outcome, timings: Timings | None) -> Iterator[str]:
        i = outcome.implementation
        start = (VERSION, self.host, outcome.compiler.abi, self.date, i.operation, f"{i.primitive}/{i.security}")
        for record in self._records(outcome, timings):
            yield " ".join(" ".join(map(str, (*start, *record))).split()) + "\n"
