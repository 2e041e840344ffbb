"""What only `bench` measures, for each one's fastest build: many at once, cold caches and rates."""

from collections.abc import Collection, Iterator

from ...building.operations import AT_ONCE, COLD_OPEN, COLD_SIGN, OPEN, PREPARE, RATES, SIGN, Job
from ...runs import Build, Details
from ..analysis import trust
from ..analysis.figures import Sheet
from ..analysis.standings import USUAL
from ..model import Block, Cell, Column, Table, number, numeric
from . import absent
from .batch_sizes import SIGNATURES
from .cells import COMPILER, Q2_NOTE, Cells, compiler, research_notes


def _builds(sheet: Sheet, family: str, jobs: Collection[Job]) -> list[Build]:
    """Each implementation's fastest signer that has one of the jobs. --metric may have left signing out."""
    fastest = next(filter(None, (sheet.best(family, job) for job in (SIGN, *jobs))), [])
    return [figure.build for figure in fastest if any(sheet.get(figure.build, job) for job in jobs)]


def _caches(sheet: Sheet) -> Iterator[Table]:
    jobs = {"sign": SIGN, "sign, cold": COLD_SIGN, "verify": OPEN, "verify, cold": COLD_OPEN, "prepare key": PREPARE}
    cells = Cells(sheet)
    rows = [
        (
            Cell(sheet.names.implementation(build, primitive=True)),
            *(cells.cycles(build, job) for job in jobs.values()),
            compiler(sheet, build),
        )
        for family in sheet.operations.get(SIGNATURES, ())
        for build in _builds(sheet, family, (COLD_SIGN, COLD_OPEN, PREPARE))
    ]
    title = f"{SIGNATURES}: {sheet.unit} for 59 bytes with code and tables in the caches, and cold"
    return cells.table(title, (Column("implementation"), *numeric(*jobs), COMPILER), rows, Q2_NOTE, name="caches")


def at_once(sheet: Sheet) -> Iterator[Block]:
    cells = Cells(sheet)
    rows = [
        (
            Cell(event.name),
            Cell(sheet.names.implementation(figure.build)),
            *(cells.cycles(figure.build, job) for job in (AT_ONCE[event.job], event.job)),
        )
        for event in USUAL
        if event.job in AT_ONCE
        for figure in sheet.best(event.family, AT_ONCE[event.job])
    ]
    count = AT_ONCE[SIGN].items
    columns = (Column("job"), Column("implementation"), *numeric(f"{count} at once", "one by one"))
    return cells.table(f"{sheet.unit} for each of many jobs in one call", columns, rows, Q2_NOTE, name="at-once")


def _throughput(sheet: Sheet, family: str, cores: int) -> Iterator[Table]:
    rows, used = [], []
    for rate in RATES:
        for loaded in reversed(sheet.best(family, rate.loaded)):  # a higher rate is faster
            alone, slowest = sheet.get(loaded.build, rate.alone), sheet.get(loaded.build, rate.slowest)
            if alone and slowest and (one := alone.quartiles.q2) > 0 and (each := loaded.quartiles.q2) > 0:
                used += [alone, loaded]
                rates = (number(one, wide=alone.quartiles.wide), number(each, wide=loaded.quartiles.wide))
                latencies = (number(1e3 * rate.job.items / each, 3), number(slowest.quartiles.q2 / 1e6, 3))
                who = (Cell(sheet.names.implementation(loaded.build)), Cell(rate.title))
                rows.append(
                    (
                        *who,
                        *rates,
                        number(each / one, 2),
                        number(cores * each),
                        *latencies,
                        compiler(sheet, loaded.build),
                    )
                )
    if rows:
        numbers = numeric("one core alone", "each, all busy", "ratio", "all cores", "mean ms", "worst ms")
        yield Table(
            f"{family}: signatures per second with 1 and with {cores} cores busy, and a call's latency with {cores}",
            (Column("implementation"), Column("job"), *numbers, COMPILER),
            tuple(rows),
            (trust.of_rates(sheet.clock, used),),
            absent.notes(sheet, [family]) + research_notes([family]),
            id=f"{family}-throughput",
        )


def details(sheet: Sheet) -> Iterator[Block]:
    families = sheet.operations.get(SIGNATURES, ())
    yield from _caches(sheet)
    if isinstance(sheet.run.details, Details):
        for family in families:
            yield from _throughput(sheet, family, sheet.run.details.loaded_cores)
