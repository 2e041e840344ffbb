"""What a block gets once its place in the report is known: an id that stays the same, and its links."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from ...names import slug
from ..model import Block, Cell, Column, Paragraph, Plot, Section, Table

Linked = TypeVar("Linked", Cell, Column)


def _name(text: str) -> str:
    return slug(re.sub("[/ ]", "-", text.removeprefix("crypto_")))


def file_name(host: str, plot: Plot | Table) -> str:
    return f"{slug(host)}-" * bool(host) + _name(plot.id)


class Ids:
    """Hands out each name once."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def new(self, name: str) -> str:
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}.{self._uses[name]}"


def placed(
    sections: Iterable[Section], page: str, host: str, ids: Ids, setting: str, scope: str, *, plots: bool = True
) -> Iterator[Section]:
    """The sections of one run, or of the overview. Their links name tables among them, by their own ids.

    `setting` is for the tables that state none, and `scope` says if a filter left implementations out.
    """
    sections = list(sections)
    tables = [block for section in sections for block in section.blocks if isinstance(block, Table)]
    given = {id(table): ids.new(f"table-{file_name(host, table)}") for table in tables}
    targets = {table.id: given[id(table)] for table in tables}

    def linked(each: Linked) -> Linked:
        return replace(each, link=targets.get(each.link, "")) if each.link else each

    def place(block: Block) -> Block:
        if isinstance(block, Plot):
            return replace(block, id=ids.new(file_name(host, block)), caption=f"{block.caption} {scope}".rstrip())
        if not isinstance(block, Table):
            return block
        rows = tuple(tuple(map(linked, row)) for row in block.rows)
        notes = block.notes + (Paragraph(scope),) * bool(scope)
        columns, where = tuple(map(linked, block.columns)), block.setting or setting
        return replace(block, id=given[id(block)], columns=columns, rows=rows, notes=notes, setting=where)

    for section in sections:
        name = section.id or f"{page}--{slug('-'.join(re.findall('[a-z0-9_]+', section.title.lower())))}"
        blocks = tuple(place(block) for block in section.blocks if plots or not isinstance(block, Plot))
        yield Section(section.title, blocks, ids.new(name))
