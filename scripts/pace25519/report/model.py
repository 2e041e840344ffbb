"""A report as every format receives it. All text is plain: escaping is each format's job."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

# `best` is the fastest or too close to call against it. Formats show it by bold type, if at all.
Mark = Literal["", "fastest", "too close to call", "slower", "faster", "pays", "best"]
# With more machines than this, they go down the page instead of across it.
MAX_ACROSS = 6


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    value: float | None = None  # the number that the text rounds
    detail: str = ""
    wide: bool = False
    mark: Mark = ""
    page: str = ""  # the id of a page that says more
    link: str = ""  # the id of a table that does
    prose: bool = False  # the detail continues the text

    @property
    def disturbed(self) -> bool:
        """Whether it is a figure in brackets."""
        return self.value is not None and self.text.startswith("(")


@dataclass(frozen=True)
class Column:
    name: str
    numeric: bool = False
    detail: str = ""
    page: str = ""
    link: str = ""  # the id of a table that explains the detail
    for_paper: bool = False  # only a LaTeX fragment, CSV and JSON have it


@dataclass(frozen=True)
class Paragraph:
    text: str
    # A paper leaves out advice and hints, which speak of the tool. `absent` names contestants that a table lacks.
    # `high`, `medium` and `low` give a table's level of trust.
    role: Literal["note", "warning", "advice", "hint", "answer", "absent", "key", "high", "medium", "low"] = "note"
    type: Literal["paragraph"] = "paragraph"

    @property
    def leads(self) -> bool:
        """Whether it stands above its table."""
        return self.role in ("answer", "high", "medium", "low")


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]
    notes: tuple[Paragraph, ...] = ()
    folded: bool = False  # detail, which a format may hide until it is asked for
    type: Literal["table"] = "table"
    id: str = ""  # its anchor
    setting: str = ""  # the CPU, compilers and libraries, for a caption that stands without its page

    def only(self, places: Sequence[int]) -> "Table":
        """With just these columns."""
        rows = tuple(tuple(row[i] for i in places) for row in self.rows)
        return replace(self, columns=tuple(self.columns[i] for i in places), rows=rows)

    @property
    def for_reading(self) -> "Table":
        places = [i for i, column in enumerate(self.columns) if not column.for_paper]
        return self if len(places) == len(self.columns) else self.only(places)


@dataclass(frozen=True)
class Message:
    """What a step printed for an implementation, under each of the compilers."""

    label: str
    implementation: str
    compilers: tuple[str, ...]
    summary: str
    lines: tuple[str, ...] = ()
    failure: bool = False
    type: Literal["message"] = "message"

    @property
    def text(self) -> str:
        return f"{self.label} {self.implementation}: {self.summary} [{', '.join(self.compilers)}]"


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    low: float
    high: float
    disturbed: bool = False  # among quiet figures, this one is not
    label: str = ""  # whose it is, where its series does not say


@dataclass(frozen=True)
class Series:
    label: str
    points: tuple[Point, ...]
    baseline: tuple[Point, ...] = ()  # what it is held against
    turn: Point | None = None  # where it begins to beat that


@dataclass(frozen=True)
class Plot:
    id: str  # its anchor, and its file name without .svg or .pdf
    shape: Literal["curves", "groups"]
    title: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    caption: str
    source: str  # drawn in the picture, which may be shown without its page
    type: Literal["plot"] = "plot"
    groups: tuple[str, ...] = ()  # for that shape, the name of each x


Block = Paragraph | Table | Message | Plot


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]
    id: str = ""  # its anchor


@dataclass(frozen=True)
class Page:
    id: str  # its file name, without .html
    title: str
    sections: tuple[Section, ...]
    listed: bool = True  # in the site's menu

    @property
    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)


@dataclass(frozen=True)
class Report:
    title: str
    pages: tuple[Page, ...]
    legend: tuple[str, ...]

    @property
    def plots(self) -> list[Plot]:
        return [block for page in self.pages for block in page.blocks if isinstance(block, Plot)]


MISSING = Cell("-")
DASH = "A dash: the code has no such function, or the run has no such figure for it."
SUMMARY = "summary"  # the id of the section that opens a report


def number(value: float | None, places: int = 0, *, wide: bool = False) -> Cell:
    return MISSING if value is None else Cell(f"{value:.{places}f}", round(value, 4), wide=wide)


def key(rows: Iterable[Iterable[Cell]]) -> tuple[Paragraph, ...]:
    """Explains the marks that these cells have, for a table without a legend."""
    cells = [cell for row in rows for cell in row]
    marks = {
        "? marks a figure that did not settle or has a wide spread.": any(cell.wide for cell in cells),
        "A figure in brackets is not quiet, and may be too high.": any(cell.disturbed for cell in cells),
        "Ranks with = are too close to call.": any(cell.value and cell.text.endswith("=") for cell in cells),
        DASH: MISSING in cells,
        "T: marks code that does not claim constant time.": any(cell.text.startswith("T:") for cell in cells),
    }
    text = " ".join(sentence for sentence, used in marks.items() if used)
    return (Paragraph(text, "key"),) * bool(text)


def numeric(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name, numeric=True) for name in names)


def by_machine(
    corner: str, names: Sequence[Cell], machines: Sequence[Cell], body: Sequence[Sequence[Cell]]
) -> tuple[tuple[Column, ...], tuple[tuple[Cell, ...], ...]]:
    """The columns and rows of a table whose `body` has, for each machine, a cell for each of the names."""
    down, along = machines, names
    if len(machines) > max(MAX_ACROSS, len(names)):
        corner = "machine"
    else:
        down, along, body = names, machines, list(zip(*body, strict=True))
    columns = (Column(corner), *(Column(each.text, detail=each.detail, page=each.page) for each in along))
    return columns, tuple((first, *row) for first, row in zip(down, body, strict=True))
