"""A report for a terminal."""

from ..model import SUMMARY, Block, Cell, Message, Paragraph, Report, Section, Table
from .layout import grid, paragraph, printable


def plain(cell: Cell) -> str:
    """A whole cell on one line."""
    detail = f"({cell.detail})" if cell.detail and not cell.prose else cell.detail
    return " ".join(filter(None, (cell.text + "?" * cell.wide, detail, cell.mark * (cell.mark != "best"))))


def _line(text: str) -> str:
    return f"{printable(text)}\n"


def _table(table: Table) -> str:
    right = [i for i, column in enumerate(table.columns) if column.numeric]
    # Digits stay in line, whatever follows them.
    tails = [[len(plain(cell)) - len(cell.text) for cell in row] for row in table.rows]
    room = [max(row[i] for row in tails) * (i in right) if tails else 0 for i in range(len(table.columns))]
    body = [
        [plain(cell) + " " * (most - tail) for cell, tail, most in zip(row, ends, room, strict=True)]
        for row, ends in zip(table.rows, tails, strict=True)
    ]
    heads = [
        [printable(text) + " " * most * (most <= len("?")) for text, most in zip(texts, room, strict=True)]
        for texts in ([c.name for c in table.columns], [c.detail for c in table.columns])
        if any(texts)
    ]
    above, below = ("".join(paragraph(n.text) for n in table.notes if n.leads == leads) for leads in (True, False))
    return f"\n{paragraph(table.title)}{above}{grid(heads[0], heads[1:] + body, right)}{below}"


def block(found: Block) -> str:
    if isinstance(found, Table):
        return _table(found.for_reading)
    if isinstance(found, Paragraph) and found.role == "advice":  # not wrapped: it may hold a command to copy
        return _line(found.text)
    return paragraph(found.text) if isinstance(found, Paragraph | Message) else ""


def _section(section: Section) -> str:
    rule = f"{'-' * len(section.title)}\n" * (section.id != SUMMARY)
    return f"{_line(section.title)}{rule}{''.join(map(block, section.blocks))}"


def render(report: Report) -> str:
    parts = []
    for page in report.pages:
        if len(report.pages) > 1:
            parts.append(f"{_line(page.title)}{'=' * len(page.title)}\n")
        parts += map(_section, page.sections)
    return "\n".join(filter(None, (*parts, "".join(map(paragraph, report.legend)))))
