"""What only `bench` measures: every build at every job, batches, lone calls, many jobs at once, and rates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...building.operations import (
    AT_ONCE,
    BASE,
    BATCHES,
    COLD_OPEN,
    COLD_SIGN,
    INVALID,
    MULT,
    OPEN,
    PREPARE,
    RATES,
    SIGN,
    Job,
)
from ...runs import Build, Details
from ..analysis import batching, trust
from ..analysis.figures import MARGIN, TRY, Sheet, fastest_of_each
from ..model import Block, Cell, Column, Paragraph, Table, number, numeric
from . import absent, charts
from .cells import COMPILER, COMPILERS, compiler, figure_cell, heading

SIGNATURES = "crypto_sign"
MANY = f"{AT_ONCE[SIGN].items} at once"
# By operation, the columns of the table of other forms: each job's name, and what sets it apart from the usual call.
FORMS = {
    SIGNATURES: {
        SIGN: ("sign", ""),
        COLD_SIGN: ("sign", "cold"),
        AT_ONCE[SIGN]: ("sign", MANY),
        OPEN: ("verify", ""),
        COLD_OPEN: ("verify", "cold"),
        PREPARE: ("prepare", "a key"),
    },
    "crypto_scalarmult": {
        BASE: ("public key", ""),
        AT_ONCE[BASE]: ("public key", MANY),
        MULT: ("shared secret", ""),
        AT_ONCE[MULT]: ("shared secret", MANY),
    },
}
PAYS = Paragraph(f"From the size marked 'pays' on, a batch is at least {MARGIN:.0%} cheaper than plain verification.")


def _notes(sheet: Sheet, builds: Sequence[Build], jobs: Sequence[Job]) -> tuple[Paragraph, ...]:
    figures = (figure for build in builds for job in jobs if (figure := sheet.get(build, job)))
    return trust.of_timings(sheet.clock, figures).note(), *absent.notes(sheet, [builds[0].family])


def _grid(sheet: Sheet, title: str, builds: Sequence[Build], jobs: Mapping[Job, Column], name: str) -> Table:
    """A row for each build, and a column for each job that any of them has."""
    timed = [job for job in jobs if any(sheet.get(build, job) for build in builds)]
    rows = tuple(
        (
            Cell(sheet.names.implementation(build)),
            *(figure_cell(job, sheet.get(build, job)) for job in timed),
            compiler(sheet, build),
        )
        for build in builds
    )
    columns, family = (Column("implementation"), *(jobs[job] for job in timed), COMPILER), builds[0].family
    return Table(f"{heading(family)}{title}", columns, rows, _notes(sheet, builds, timed), id=f"{family}-{name}")


def every_build(sheet: Sheet, family: str, jobs: Sequence[Job]) -> Iterator[Table]:
    """Only where some implementation was timed in several builds. SUPERCOP's try figure gives the order."""
    figures = [figure for job in jobs for figure in sheet.all(family, job)]
    places = {figure.build: i for i, figure in enumerate(sheet.all(family, TRY))}
    builds = sorted(dict.fromkeys(f.build for f in figures), key=lambda build: places.get(build, len(places)))
    if len(builds) > len(fastest_of_each(figures)):
        columns = {job: Column(job.title or "", True, "per byte" * job.per_byte) for job in jobs}
        yield replace(_grid(sheet, f", every build: {sheet.unit}", builds, columns, "builds"), folded=True)


def other_forms(sheet: Sheet) -> Iterator[Table]:
    """For each implementation, the build that is fastest at the first job that it has."""
    for operation, forms in FORMS.items():
        columns = {job: Column(name, True, form) for job, (name, form) in forms.items()}
        for family in sheet.operations.get(operation, ()):
            best: dict[str, Build] = {}
            for build in (figure.build for job in forms for figure in sheet.best(family, job)):
                if any(sheet.get(build, job) for job in forms if columns[job].detail):
                    best.setdefault(sheet.names.implementation(build), build)
            if best:
                title = f": {sheet.unit} for each {'59-byte message' if SIGN in forms else 'job'}, cold or in bulk"
                yield _grid(sheet, title, list(best.values()), columns, "forms")


def _batch_row(sheet: Sheet, label: str, job: Job, paying: Mapping[Build, Job | None]) -> Iterator[Cell]:
    yield Cell(label)
    for build, first in paying.items():
        yield replace(figure_cell(job, sheet.get(build, job)), mark="pays" if job == first else "")


def batches(sheet: Sheet) -> Iterator[Block]:
    for family in sheet.operations.get(SIGNATURES, ()):
        if not (leaders := batching.leaders(sheet, family)):
            continue
        builds, names = [figure.build for figure in leaders], sheet.names
        paying = {build: BATCHES.get(batching.pays_from(sheet, build) or 0) for build in builds}
        jobs = {"plain verification": OPEN} | {str(size): job for size, job in BATCHES.items()} | INVALID
        timed = {label: job for label, job in jobs.items() if any(sheet.get(build, job) for build in builds)}
        columns = (Column(names.implementation(b), True, names.compiler(b.compiler), link=COMPILERS) for b in builds)
        yield Table(
            f"{family}: {sheet.unit} per signature to verify a batch of 59-byte messages",
            (Column("batch size"), *columns),
            tuple(tuple(_batch_row(sheet, label, job, paying)) for label, job in timed.items()),
            (*_notes(sheet, builds, list(timed.values())), PAYS),
            id=f"{family}-by-batch",
        )
        yield from charts.batches(sheet, family, leaders)


def throughput(sheet: Sheet) -> Iterator[Table]:
    cores = sheet.run.details.loaded_cores if isinstance(sheet.run.details, Details) else 0
    for family in sheet.operations.get(SIGNATURES, ()) if cores else ():
        rows, used = [], []
        for rate in RATES:
            for loaded in reversed(sheet.best(family, rate.loaded)):  # a higher rate is faster
                alone, slowest = sheet.get(loaded.build, rate.alone), sheet.get(loaded.build, rate.slowest)
                if alone and slowest and (one := alone.quartiles.q2) > 0 and (each := loaded.quartiles.q2) > 0:
                    used += [alone, loaded]
                    who = Cell(sheet.names.implementation(loaded.build)), Cell(rate.title)
                    rates = number(one, wide=alone.quartiles.wide), number(each, wide=loaded.quartiles.wide)
                    totals = number(each / one, 2), number(cores * each)
                    latencies = number(1e3 * rate.job.items / each, 3), number(slowest.quartiles.q2 / 1e6, 3)
                    rows.append((*who, *rates, *totals, *latencies, compiler(sheet, loaded.build)))
        if rows:
            numbers = numeric("one core alone", "each, all busy", "ratio", "all cores", "mean ms", "worst ms")
            yield Table(
                f"{family}: signatures per second with 1 and with {cores} cores busy, and the latency with {cores}",
                (Column("implementation"), Column("job"), *numbers, COMPILER),
                tuple(rows),
                (trust.of_rates(sheet.clock, used).note(), *absent.notes(sheet, [family])),
                id=f"{family}-throughput",
            )
