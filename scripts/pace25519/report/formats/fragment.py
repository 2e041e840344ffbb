"""Makes tables fit a paper's two columns. A float can neither break across pages nor scroll."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from ..model import Block, Paragraph, Plot, Report, Table, key

# In characters of \footnotesize, in LaTeX's article class: one column, both, and a cell before it wraps.
COLUMN, PAGE, CELL = 48, 108, 28
TIGHT, GAP = 18, 2  # cells wrap earlier if that keeps a table in one piece
MAX_LINES = 44
# LaTeX holds 52 floats back at most, and prints none without a page break.
FLOATS_PER_FLUSH = 24
BOLD = Paragraph("Bold marks the fastest, or those too close to call.")


@dataclass(frozen=True)
class Float:
    table: Table
    wraps: tuple[int, ...]  # for each column, the characters at which it wraps, or 0
    wide: bool  # across both columns
    type: str = "table"


def _lengths(table: Table) -> list[int]:
    return [
        max(len(column.name), len(column.detail), *(max(len(row[i].text), len(row[i].detail)) for row in table.rows))
        for i, column in enumerate(table.columns)
    ]


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * len(widths)


def _widths(table: Table) -> list[int]:
    usual = [min(length, CELL) for length in _lengths(table)]
    words = (max(len(word) for row in table.rows for word in row[i].text.split(" ")) for i in range(len(usual)))
    tight = [min(width, max(TIGHT, word)) for width, word in zip(usual, words, strict=True)]
    return tight if _span(tight) <= PAGE < _span(usual) else usual


def _narrow(table: Table) -> Iterator[Table]:
    """Each piece repeats the first column."""
    widths, places = _widths(table), [0]
    for i in range(1, len(widths)):
        if _span([widths[place] for place in (*places, i)]) > PAGE:
            yield table.only(places)
            places = [0]
        places.append(i)
    yield table.only(places)


def _short(table: Table) -> Iterator[Table]:
    start, lines, widths = 0, 0, [max(1, width) for width in _widths(table)]
    for end, row in enumerate(table.rows):
        height = max(ceil(len(c.text) / w) + ceil(len(c.detail) / w) for c, w in zip(row, widths, strict=True))
        if lines and lines + height > MAX_LINES:
            yield replace(table, rows=table.rows[start:end])
            start, lines = end, 0
        lines += height
    yield replace(table, rows=table.rows[start:])


def _captioned(piece: Table) -> Table:
    """A paper has no legend and no command line. Each piece explains the marks that it prints, and no others."""
    bold = any(cell.mark in ("best", "fastest") for row in piece.rows for cell in row)
    notes = (note for note in piece.notes if note.role not in ("advice", "hint", "key"))
    return replace(piece, notes=(*notes, *key(piece.rows), *[BOLD] * bold))


def _floats(table: Table) -> Iterator[Float]:
    for number, piece in enumerate((piece for narrow in _narrow(table) for piece in _short(narrow)), 1):
        widths = _widths(piece)
        absent = tuple(note for note in piece.notes if note.role == "absent")
        title, name = f"{table.title}, continued", f"{table.id}.part{number}"
        further = replace(piece, title=title, id=name, trust=(), notes=absent, setting="")
        wraps = tuple(width * (length > width) for length, width in zip(_lengths(piece), widths, strict=True))
        yield Float(_captioned(further if number > 1 else piece), wraps, _span(widths) > COLUMN)


def _has_figures(block: Block) -> bool:
    return isinstance(block, Table) and not block.folded and any(c.value is not None for r in block.rows for c in r)


def floats(report: Report, *, plots: bool) -> list[Float | Plot]:
    """The tables that have figures and are not detail, and the plots if they are wanted."""
    found: list[Float | Plot] = []
    for block in (block for page in report.pages for block in page.blocks):
        if isinstance(block, Table) and _has_figures(block):
            found += _floats(block)
        elif isinstance(block, Plot) and plots:
            found.append(block)
    return found
