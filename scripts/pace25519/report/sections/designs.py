"""The package's three designs side by side: speed against table size, measured and as their sources give it."""

from collections.abc import Iterator

from ...building.operations import CODE_SIZE, MULT, OPEN, SIGN, TABLE_SIZE
from ...runs import Build
from ..analysis import quoted
from ..analysis.figures import Sheet
from ..analysis.identity import OURS
from ..model import Block, Cell, Column, Paragraph, Plot, Point, Series, missing, number, numeric
from . import absent, charts
from .cells import COMPILER, Cells, compiler
from .papers import quote_warnings

SIGNING, AGREEING = {"sign": SIGN, "verify": OPEN}, {"shared secret": MULT}
JOBS = SIGNING | AGREEING
FAMILIES = {
    quoted.ED25519: (quoted.HIGH_SPEED, SIGNING),
    quoted.CURVE25519: (quoted.HIGH_SPEED, AGREEING),
    "crypto_sign/ed252": (quoted.COMPACT, SIGNING),
    "crypto_dh/curve252": (quoted.COMPACT, AGREEING),
}
# Directories that follow another design than their primitive's.
DIRECTORIES = {
    f"{quoted.ED25519}/{OURS}compact": quoted.COMPACT,
    f"{quoted.CURVE25519}/{OURS}amd64-x87": quoted.FLOATING_POINT,
}
NOTE = Paragraph(
    "Measured rows are each directory's fastest build for the row's first job, and their table bytes are all of "
    "its constant data, for key generation too. "
    f"QUOTED rows are core cycles on other CPUs, and were not measured here. {quoted.SOURCES}"
)
CAPTION = (
    "Filled marks were measured here, in the builds that the table names. "
    "Hollow ones are quoted from the table's sources, for other CPUs."
)
OTHER_PRIMITIVE, NOT_QUOTED = missing("not a job of that primitive"), missing("not quoted from the source")


def _design(sheet: Sheet, build: Build) -> str:
    return DIRECTORIES.get(sheet.names.identities.build(build).implementation, FAMILIES[build.family][0])


def _size(sheet: Sheet, build: Build) -> float:
    figure = sheet.get(build, TABLE_SIZE)
    return figure.quartiles.q2 if figure else 0


def _plot(sheet: Sheet, builds: list[Build], name: str) -> Iterator[Plot]:
    series = [
        Series(sheet.names.implementation(build, primitive=True), (charts.point(_size(sheet, build), figure),))
        for build in builds
        if name in FAMILIES[build.family][1] and (figure := sheet.get(build, JOBS[name]))
    ]
    if not series:
        return
    for quote in quoted.QUOTES:
        if cycles := quote.cycles.get(name):
            series.append(
                Series(f"QUOTED: {quote.label}", (Point(quote.table_bytes, cycles, cycles, cycles),), quoted=True)
            )
    yield Plot(
        f"designs-{name.replace(' ', '-')}",
        "points",
        f"Speed against table size: {name}",
        "table bytes",
        f"{sheet.unit}; quoted: cycles",
        tuple(series),
        absent.caption(CAPTION, sheet, (family for family, (_, jobs) in FAMILIES.items() if name in jobs)),
        charts.source(sheet),
    )


def blocks(sheet: Sheet) -> Iterator[Block]:
    builds = [
        figure.build
        for family, (_, jobs) in FAMILIES.items()
        for figure in sheet.best(family, next(iter(jobs.values())))
        if sheet.get(figure.build, TABLE_SIZE) and sheet.names.identities.owner(figure.build) == "ours"
    ]
    cells, rows = Cells(sheet), []
    for design in quoted.DESIGNS:
        for build in (build for build in builds if _design(sheet, build) == design):
            code, jobs = sheet.get(build, CODE_SIZE), FAMILIES[build.family][1]
            who = (Cell(sheet.names.implementation(build, primitive=True)), Cell(design))
            sizes = (number(_size(sheet, build)), number(code.quartiles.q2 if code else None))
            figures = (cells.cycles(build, JOBS[name]) if name in jobs else OTHER_PRIMITIVE for name in JOBS)
            rows.append((*who, *sizes, *figures, compiler(sheet, build)))
        for quote in (quote for quote in quoted.QUOTES if quote.design == design):
            who = (Cell(f"QUOTED: {quote.label}"), Cell(design))
            figures = (number(quote.cycles[name]) if name in quote.cycles else OTHER_PRIMITIVE for name in JOBS)
            rows.append((*who, number(quote.table_bytes), NOT_QUOTED, *figures, NOT_QUOTED))
    sizes_of = (Column("table bytes", numeric=True), Column("code bytes", numeric=True))
    columns = (Column("implementation"), Column("design"), *sizes_of, *numeric(*JOBS), COMPILER)
    title = f"The three designs: {sheet.unit} against table size, beside the sources' quoted cycles"
    yield from cells.table(title, columns, rows, NOTE, *quote_warnings(sheet), name="designs")
    for name in JOBS:
        yield from _plot(sheet, builds, name)
