"""Cuts a page that is too large for a browser into parts. Only a whole SUPERCOP run needs it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ..model import Block, Cell, Message, Page, Section, Table

# Estimated bytes of HTML. The estimate is generous, and the limit leaves room for escapes.
MAX_WEIGHT = 1_500_000
PER_CELL, PER_BLOCK = 80, 1500


def _row_weight(row: tuple[Cell, ...]) -> int:
    return sum(PER_CELL + len(cell.text) + len(cell.detail) + 2 * len(cell.link) for cell in row)


def _pieces(block: Block) -> Iterator[tuple[Block, int]]:
    """The block with its weight, or a long table in pieces."""
    if not isinstance(block, Table):
        yield block, PER_BLOCK + (len(block.text) + sum(map(len, block.lines)) if isinstance(block, Message) else 0)
        return
    start, weight, piece = 0, PER_BLOCK, block
    for end, row in enumerate(block.rows):
        if weight + _row_weight(row) > MAX_WEIGHT and end > start:
            yield replace(piece, rows=block.rows[start:end]), weight
            start, weight = end, PER_BLOCK
            piece = replace(block, title=f"{block.title}, from row {end + 1}", id=f"{block.id}.row{end + 1}")
        weight += _row_weight(row)
    yield replace(piece, rows=block.rows[start:]), weight


def _numbered(page: Page) -> Iterator[tuple[int, Section, Block]]:
    part, filled = 1, 0
    for section in page.sections:
        for piece, weight in (each for block in section.blocks for each in _pieces(block)):
            if filled and filled + weight > MAX_WEIGHT:
                part, filled = part + 1, 0
            filled += weight
            yield part, section, piece


def parts(page: Page) -> list[Page]:
    """The first keeps the page's id. A section that is cut keeps its id on each of its parts."""
    found = []
    for number, entries in groupby(_numbered(page), key=lambda entry: entry[0]):
        groups = (list(group) for _, group in groupby(entries, key=lambda entry: entry[1].id))
        sections = tuple(replace(group[0][1], blocks=tuple(block for _, _, block in group)) for group in groups)
        found.append(replace(page, id=page.id + f".part{number}" * (number > 1), sections=sections))
    return found
