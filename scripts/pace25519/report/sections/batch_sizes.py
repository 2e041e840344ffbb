"""Batch verification against its baseline, plain verification."""

from collections.abc import Iterator
from dataclasses import replace

from ...building.operations import BATCHES, INVALID, OPEN
from ..analysis import batching
from ..analysis.figures import MARGIN, Sheet
from ..model import Block, Cell, Column, Paragraph, Table
from . import charts
from .cells import Q2_NOTE, Cells, build_columns

SIGNATURES = "crypto_sign"
BASELINE = "plain verification"
PAYS = Paragraph(
    f"'pays' marks the size from which batches are at least {MARGIN:.0%} cheaper than the same build's {BASELINE}. "
    "A disturbed figure that is not cheaper tells nothing, and is passed over."
)


def _table(sheet: Sheet, family: str) -> Iterator[Table]:
    builds, cells = [figure.build for figure in batching.leaders(sheet, family)], Cells(sheet)
    turns = {build: batching.pays_from(sheet, build) for build in builds}
    jobs = {str(size): job for size, job in BATCHES.items()} | INVALID
    rows = [(Cell(BASELINE), *(cells.cycles(build, OPEN) for build in builds))]
    for label, job in jobs.items():
        if any(sheet.get(build, job) for build in builds):
            found = (replace(cells.cycles(b, job), mark="pays" if label == str(turns[b]) else "") for b in builds)
            rows.append((Cell(label), *found))
    never = [
        sheet.names.implementation(b) for b in builds if not turns[b] and (f := sheet.get(b, OPEN)) and not f.disturbed
    ]
    notes = [Paragraph(f"No batch that was measured pays for {', '.join(never)}.")] * bool(never)
    title = f"{family}: {sheet.unit} per signature to verify a batch of 59-byte messages"
    columns = (Column("batch size"), *build_columns(sheet, builds))
    notes[:0] = [PAYS] * any(turns.values())
    return cells.table(title, columns, rows, *notes, Q2_NOTE, name=f"{family}-by-batch")


def batches(sheet: Sheet) -> Iterator[Block]:
    for family in sheet.operations.get(SIGNATURES, ()):
        yield from _table(sheet, family)
        yield from charts.batches(sheet, family, batching.leaders(sheet, family))
