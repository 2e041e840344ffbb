"""Holds each build against the same build of an older tree, both timed in turns in one run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Literal

from ..building.operations import OPERATIONS, Job, is_headline
from ..model import interval
from ..model.interval import Interval, Verdict
from ..model.quiet import median_interval, summarise
from ..running.outcome import Outcome
from ..running.probes import Sample, Sieve
from ..running.stopwatch import Timings

Turns = Sequence[Sequence[Sample]]
FEWEST_TURNS = 12
Z_999 = 3.29  # turns on a shared core must agree beyond doubt


@dataclass(frozen=True)
class Change:
    percent: Interval
    basis: Literal["quiet cycles", "paired turns", "the same program"]


def by_quiet_cycles(old: Turns, new: Turns, sieve: Sieve) -> Change | None:
    a, b = (summarise(sieve.quiet(turns)) for turns in (old, new))
    if not a or not b or min(a.turns, b.turns) < FEWEST_TURNS or min(a.low, b.low) <= 0:
        return None
    return Change(interval.change(a.interval, b.interval), "quiet cycles")


def by_paired_turns(old: Turns, new: Turns) -> Change | None:
    """Each turn of the one followed or preceded that of the other."""
    medians = ([median(sample.taken for sample in turn) for turn in pair] for pair in zip(old, new, strict=False))
    ratios = [after / before for before, after in medians if before > 0]
    if len(ratios) < FEWEST_TURNS:
        return None
    return Change(interval.in_percent(median_interval(ratios, len(ratios), Z_999)), "paired turns")


def judge(old: Turns, new: Turns, sieve: Sieve, limit: float, *, probed: bool) -> tuple[Change | None, Verdict]:
    """A sibling thread can hide a slowdown. So where there are probes, only quiet cycles show that there is none."""
    if quiet := by_quiet_cycles(old, new, sieve):
        return quiet, interval.verdict(quiet.percent, limit)
    paired = by_paired_turns(old, new)
    verdict = interval.verdict(paired.percent, limit) if paired else "undecided"
    return paired, "undecided" if probed and verdict != "slower" else verdict


@dataclass(frozen=True)
class Row:
    outcome: Outcome
    job: Job
    change: Change | None
    verdict: Verdict


@dataclass(frozen=True)
class Result:
    rows: Sequence[Row]
    new_failures: Sequence[str]
    gone: Sequence[str]
    not_compared: Sequence[str]  # each with its cause


def _key(outcome: Outcome) -> tuple[str, str]:
    return outcome.implementation.name, outcome.compiler.name


def judged_jobs(outcome: Outcome) -> list[Job]:
    jobs = OPERATIONS[outcome.implementation.operation].jobs
    return [job for job in jobs if is_headline(job) and outcome.offers(job)]


class Gate:
    def __init__(self, old: Sequence[Outcome], new: Sequence[Outcome], limit: float, *, probed: bool) -> None:
        ours = (o for o in new if not o.implementation.is_peer and not o.implementation.is_guest)
        self._old, self._new = {_key(o): o for o in old}, {_key(o): o for o in ours}
        self._limit, self._probed = limit, probed
        self._pairs = [
            (before, after)
            for key, after in self._new.items()
            if (before := self._old.get(key)) and before.status == after.status == "ok"
        ]
        self._partners = {after.program: before for before, after in self._pairs if before.program != after.program}
        self.baseline_programs = {o.program for o in self._partners.values()} - {o.program for o in new}

    def jobs(self) -> dict[Path, list[Job]]:
        """What to time in the baseline."""
        return {o.program: judged_jobs(o) for o in self._partners.values() if o.program in self.baseline_programs}

    def together(self, program: Path, job: Job) -> tuple[Path, ...]:
        """Who takes an extra turn with that program, so that the turns stay paired."""
        partner = self._partners.get(program)
        return (partner.program, program) if partner and job in judged_jobs(partner) else (program,)

    def _rows(self, timings: Mapping[Path, Timings], sieve: Sieve) -> Iterator[Row]:
        for before, after in self._pairs:
            old, new = timings[before.program], timings[after.program]
            for job in () if old.failure or new.failure else filter(before.offers, judged_jobs(after)):
                if old is new:
                    yield Row(after, job, Change(Interval(0, 0, 0), "the same program"), "within the limit")
                else:
                    yield Row(
                        after, job, *judge(old.turns[job], new.turns[job], sieve, self._limit, probed=self._probed)
                    )

    def undecided(self, timings: Mapping[Path, Timings], sieve: Sieve) -> Iterator[tuple[Job, tuple[Path, ...]]]:
        """A slowdown that only paired turns show is timed further too: quiet cycles may yet overrule them."""
        for row in self._rows(timings, sieve):
            if row.verdict == "undecided" or (self._probed and row.change and row.change.basis == "paired turns"):
                yield row.job, self.together(row.outcome.program, row.job)

    def conclude(self, timings: Mapping[Path, Timings], sieve: Sieve) -> Result:
        def fault(outcome: Outcome | None) -> str:
            if outcome and outcome.at_fault:
                return outcome.cause or (outcome.timecop.cause if outcome.timecop else "") or "failed"
            return (outcome and outcome.program in timings and timings[outcome.program].failure) or ""

        def newly_fails(before: Outcome | None, after: Outcome) -> bool:
            return bool(fault(after)) and not (before and (fault(before) or before.cause == fault(after)))

        rows = list(self._rows(timings, sieve))
        failures = [f"{key[0]}: {fault(o)}" for key, o in self._new.items() if newly_fails(self._old.get(key), o)]
        worked = (key for key, o in self._old.items() if o.status == "ok")
        gone = [key[0] for key in worked if key not in self._new or self._new[key].status == "skipped"]
        gone += [
            f"{after.implementation.name}'s {job.needs}"
            for before, after in self._pairs
            for job in judged_jobs(before)
            if not after.offers(job)
        ]

        def why_not(before: Outcome | None, after: Outcome) -> str:
            if before is None:
                return "the baseline does not have it"
            for outcome, where in ((after, "here"), (before, "in the baseline")):
                if outcome.status == "skipped":
                    return f"it is skipped {where}: {outcome.cause}"
                if fault(outcome):
                    return f"it fails {where}: {fault(outcome)}"
            return "the trees share no job for it"

        compared = {_key(row.outcome) for row in rows}
        partly = {name for name, _ in compared}
        alone = [
            f"{name}{f' with {compiler}' * (name in partly)}: {why_not(self._old.get((name, compiler)), after)}"
            for (name, compiler), after in self._new.items()
            if (name, compiler) not in compared and name not in gone
        ]
        return Result(rows, *(list(dict.fromkeys(texts)) for texts in (failures, gone, alone)))
