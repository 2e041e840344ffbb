"""CSV: one row per measurement, or the report's tables one after another."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from ...runs import Run
from ..analysis.measurements import COLUMNS, Value, measurements
from ..model import MISSING, Cell, Report, Table
from .layout import printable
from .text_format import plain


def _inert(value: Value) -> Value:
    """Keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)


def write(out: TextIO, rows: Iterable[Iterable[Value]]) -> None:
    csv.writer(out, lineterminator="\n").writerows(map(_inert, row) for row in rows)


def _text(rows: Iterable[Iterable[Value]]) -> str:
    write(out := io.StringIO(), rows)
    return out.getvalue()


def measurement_rows(runs: Sequence[Run]) -> Iterator[Sequence[Value]]:
    yield COLUMNS
    yield from measurements(runs)


def render(runs: Sequence[Run]) -> str:
    return _text(measurement_rows(runs))


def _split(cell: Cell) -> tuple[Value, str]:
    """A bare number, and in words all that other formats put beside it. Any other cell is one text."""
    if cell.value is None:
        return None if cell.text == MISSING.text else plain(cell), ""
    text = cell.text.strip("()")
    bare = re.fullmatch("[0-9.]+", text)
    said = " ".join(filter(None, (text * (not bare), cell.detail)))
    remarks = (said, "doubtful" * cell.wide, "not quiet" * cell.disturbed, cell.mark)
    return text if bare else cell.value, "; ".join(filter(None, remarks))


def _table_rows(page: str, table: Table) -> Iterator[Sequence[Value]]:
    yield page, table.title
    yield from ([note.text] for note in table.notes if note.role != "key")
    heads = [" ".join(filter(None, (column.name, column.detail))) for column in table.columns]
    rows = [list(map(_split, row)) for row in table.rows]
    remarked = [i for i in range(len(heads)) if any(row[i][1] for row in rows)]
    yield *heads, *(f"note on {heads[i]}" for i in remarked)
    yield from ((*(value for value, _ in row), *(row[i][1] for i in remarked)) for row in rows)
    yield ()


def table_rows(report: Report) -> Iterator[Sequence[Value]]:
    tables = ((page.title, block) for page in report.pages for block in page.blocks if isinstance(block, Table))
    return (row for page, table in tables for row in _table_rows(page, table))


def render_tables(report: Report) -> str:
    return _text(table_rows(report))
