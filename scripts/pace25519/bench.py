"""One run: check, then measure what passed, with the boost probes around and between the timings."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from . import __version__
from .building import contract
from .building.build import Builder
from .building.compilers import Compiler
from .building.operations import OPERATIONS, TRY, Job, Rate
from .building.sources import Implementation
from .checking.check import Checker, Extras
from .errors import CheckError, InputError
from .measuring import gate, throughput
from .measuring.boost.monitor import Monitor
from .measuring.floors import Floors
from .measuring.settling import Settler
from .measuring.writer import DataWriter
from .running import machine
from .running.outcome import Outcome, by_speed
from .running.stopwatch import Stopwatch, Timings
from .runs import FORMAT, Details, Note

ROUNDS, QUICK_ROUNDS = 5, 2
# Seconds for unsettled figures. A gate stops as soon as it has decided, so it may have longer.
BUDGET, QUICK_BUDGET, GATE_BUDGET = 20, 10, 120


@dataclass(frozen=True)
class Options:
    host: str
    core: int
    timeout: int
    quick: bool = False
    require_no_boost: bool = False
    constant_time: bool = False
    tracer: bool = False
    budget: float | None = None


@dataclass(frozen=True)
class Baseline:
    wanted: Sequence[Implementation]
    available: Sequence[Implementation]
    limit: float  # in percent


@dataclass(frozen=True)
class Result:
    details: Details
    lines: list[str]
    passed: bool  # every build, every check
    gate: gate.Result | None


def _commit(tree: Path) -> str | None:
    if not (tree / ".git").exists():
        return None
    try:
        command = ["git", "describe", "--always", "--abbrev=40", "--dirty", "--exclude=*"]
        return subprocess.run(command, cwd=tree, capture_output=True, text=True, check=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None


def _note(outcome: Outcome, text: str) -> Note:
    return Note(outcome.implementation.name, outcome.compiler.name, text)


def _fastest_builds(passed: Sequence[Outcome], timings: Mapping[Path, Timings]) -> dict[Implementation, Outcome]:
    best: dict[Implementation, Outcome] = {}
    for outcome in by_speed(passed, timings):
        best.setdefault(outcome.implementation, outcome)
    return best


def _jobs(passed: Sequence[Outcome], stopwatch: Stopwatch, rounds: int) -> dict[Path, list[Job]]:
    """What to time in each build. A heat decides which builds get the costly jobs."""
    jobs = {o.program: [TRY, *filter(o.offers, OPERATIONS[o.implementation.operation].jobs)] for o in passed}
    entrants = [o for o in passed if any(job.costly for job in jobs[o.program])]
    if len({o.implementation for o in entrants}) < len(entrants):
        heat = stopwatch.race({o.program: (TRY,) for o in entrants}, 2 * rounds, "Choosing builds for large batches")
        winners = _fastest_builds(entrants, heat).values()
        for outcome in (o for o in entrants if o not in winners):
            jobs[outcome.program] = [job for job in jobs[outcome.program] if not job.costly]
    return jobs


def _rates(passed: Sequence[Outcome], timings: Mapping[Path, Timings]) -> dict[Path, list[Rate]]:
    """The rates to measure, for the fastest build of each implementation."""
    best = _fastest_builds(passed, timings)
    return {o.program: [r for r in OPERATIONS[i.operation].rates if o.offers(r.job)] for i, o in best.items()}


def _lines(
    outcomes: Sequence[Outcome], timings: Mapping[Path, Timings], writer: DataWriter, monitor: Monitor
) -> list[str]:
    lines: list[str] = []
    for outcome in outcomes:
        timed, count = timings.get(outcome.program), outcome.checksum_count
        written = replace(outcome, checksum_count=round(count * monitor.counts_per_second / monitor.ticks_per_second))
        if timed and timed.failure:
            written = replace(written, status="failed", cause=timed.failure)
        lines += writer.lines(written, timed)
    return lines


def _budget(options: Options, baseline: Baseline | None) -> float:
    usual = GATE_BUDGET if baseline else QUICK_BUDGET if options.quick else BUDGET
    return usual if options.budget is None else options.budget


def measure(
    wanted: Sequence[Implementation],
    available: Sequence[Implementation],
    compilers: Sequence[Compiler],
    builder: Builder,
    options: Options,
    baseline: Baseline | None = None,
) -> Result:
    started = datetime.now(timezone.utc)
    monitor = Monitor(builder.probe(compilers[0]), options.core)
    if options.require_no_boost and (boost := monitor.conclude()).boost != "off":
        raise CheckError(" ".join((f"--require-no-boost: boost is {boost.boost}: {boost.reason}.", *boost.advice)))

    stopwatch = Stopwatch(monitor.counter, options.timeout)
    extras = (Extras(options.constant_time, tracer=options.tracer, baseline=old) for old in (False, True))
    checker, older = (Checker(builder, compilers, stopwatch, options.core, each) for each in extras)
    outcomes, judge = checker.run(wanted, available), None
    if baseline:
        old = older.run(baseline.wanted, baseline.available, like=checker)
        judge = gate.Gate(old, outcomes, baseline.limit, probed=monitor.has_probes)
    if all(outcome.status == "skipped" for outcome in outcomes):
        if baseline and any(outcome.status == "ok" for outcome in old):
            raise CheckError(f"gone since the baseline: {outcomes[0].implementation.name} now {outcomes[0].cause}")
        raise InputError(f"nothing to measure here: {outcomes[0].implementation.name} {outcomes[0].cause}")

    passed = [outcome for outcome in outcomes if outcome.status == "ok"]
    rounds = QUICK_ROUNDS if options.quick else ROUNDS
    monitor.observe("before")  # also brings the core back up to speed after the builds
    with machine.pinned(options.core):
        jobs = _jobs(passed, stopwatch, rounds) | (judge.jobs() if judge else {})
        timings = stopwatch.race(jobs, rounds, f"Measuring {len(jobs)} builds", monitor.observe_if_due)
        rates = _rates(passed, timings)
        settler = Settler(timings, monitor, Floors(builder.cache.root, monitor.machine))
        settler.spend(_budget(options, baseline), stopwatch, judge)
    monitor.observe("after")
    throughput.measure(
        {p: r for p, r in rates.items() if not timings[p].failure}, timings, stopwatch, options.core, rounds
    )

    quota = machine.cpu_quota()
    details = Details(
        format=FORMAT,
        host=options.host,
        started=f"{started:%Y-%m-%dT%H:%M:%SZ}",
        tool=f"pace25519 {__version__}",
        commit=_commit(available[0].tree),
        quick=options.quick,
        machine=monitor.machine,
        core=options.core,
        loaded_cores=len(throughput.busy_cores(options.core)),
        counter=monitor.counter,
        boost=monitor.conclude(),
        subroutines=tuple(_note(o, contract.SUBROUTINES[header]) for header, o in checker.subroutines.items()),
        skipped=tuple(_note(o, o.cause) for o in outcomes if o.status == "skipped"),
        quiet=settler.conclude([outcome.program for outcome in passed]),
        cpu_quota=quota if quota and quota < len(machine.allowed_cores()) else None,
    )
    writer = DataWriter(options.host, f"{started:%Y%m%d}", monitor.counter, monitor.counts_per_second)
    sound = not any(o.at_fault for o in outcomes) and not any(timings[o.program].failure for o in passed)
    return Result(
        details,
        _lines(outcomes, timings, writer, monitor),
        sound,
        judge.conclude(timings, settler.sieve) if judge else None,
    )
