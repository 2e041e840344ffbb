"""Makes tables fit a paper's two columns. A float can neither break across pages nor scroll."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from textwrap import wrap

from ..model import Block, Cell, Paragraph, Plot, Report, Table, key

# In characters of \footnotesize, in LaTeX's article class: one column, both, and a cell before it wraps.
COLUMN, PAGE, CELL = 48, 108, 28
TIGHT, GAP = 18, 2  # cells wrap earlier if that keeps a table in one piece
# In points: the page's height less a float's spacing, a line of a table, and a line of its caption.
HEIGHT, ROW_LINE, CAPTION_LINE = 520, 9.5, 12
CAPTION_COLUMN, CAPTION_PAGE = 44, 96  # in characters of the caption's larger type
FEWEST_ROWS = 4  # under a caption that fills the page by itself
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


def _captioned(piece: Table) -> Table:
    """A paper has no legend and no command line. Each piece explains the marks that it prints, and no others."""
    bold = any(cell.mark in ("best", "fastest") for row in piece.rows for cell in row)
    notes = (note for note in piece.notes if note.role not in ("advice", "hint", "key"))
    return replace(piece, notes=(*notes, *key(piece.rows), *[BOLD] * bold))


def _float(piece: Table, number: int) -> Float:
    if number > 1:
        absent = tuple(note for note in piece.notes if note.role == "absent")
        title, name = f"{piece.title}, continued", f"{piece.id}.part{number}"
        piece = replace(piece, title=title, id=name, notes=absent, setting="")
    widths = _widths(piece)
    wraps = tuple(width * (length > width) for length, width in zip(_lengths(piece), widths, strict=True))
    return Float(_captioned(piece), wraps, _span(widths) > COLUMN)


def _height(placed: Float) -> float:
    """Of the caption, the heading and the rows."""
    table, widths = placed.table, [max(1, width) for width in _widths(placed.table)]
    caption = " ".join([table.title, *(n.text for n in table.notes), table.setting])
    heading = tuple(Cell(column.name, detail=column.detail) for column in table.columns)
    lines = sum(
        max(len(wrap(c.text, w)) + len(wrap(c.detail, w)) for c, w in zip(row, widths, strict=True))
        for row in (heading, *table.rows)
    )
    return ROW_LINE * lines + CAPTION_LINE * len(wrap(caption, CAPTION_PAGE if placed.wide else CAPTION_COLUMN))


def _floats(table: Table) -> Iterator[Float]:
    """Each takes as many rows as fit beside its caption."""
    numbers = count(1)
    for narrow in _narrow(table):
        rows = narrow.rows
        while rows:
            number, most = next(numbers), min(len(rows), int(HEIGHT / ROW_LINE))
            for taken in range(most, 0, -1):
                placed = _float(replace(narrow, rows=rows[:taken]), number)
                if _height(placed) <= HEIGHT or taken <= FEWEST_ROWS:
                    break
            yield placed
            rows = rows[taken:]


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
