"""HTML, Markdown and LaTeX, from the templates. Every value that a template prints is escaped for its language."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import starmap
from typing import Any

import jinja2
from markupsafe import Markup

from ..model import Column, Page, Plot, Table
from .layout import printable
from .text_format import plain

# In characters: a cell that may wrap on a screen, a line of LaTeX's page, and a table on a screen of 360 pixels.
WRAP_ABOVE, PAGE_WIDTH, PHONE_WIDTH = 40, 150, 50
_HYPHENATED = re.compile(r"(?<![\w/&#;-])(?=[\w/]*-\w)[\w/-]{3,32}(?![\w/-])")

# An underscore within a word is plain already. The rest stops emphasis, links, autolinks, tables, maths and emoji.
_MARKDOWN = re.compile(
    r"[\\`*\[\]|~$#@]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=\S*[:/])(?!\d)|(?<=www)\.", re.IGNORECASE
)
# A lone dash is an empty cell, and stays readable.
_LIST_START = re.compile(r"^(\s*\d*)((?<!\d)[-+](?=.)|(?<=\d)[.)](?=\s|$))")
_LATEX = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]*"},  # a line break would take these as its options
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': "''",
    "\N{LEFT SINGLE QUOTATION MARK}": "'",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
}


def markdown(text: str) -> str:
    text = _MARKDOWN.sub(r"\\\g<0>", html.escape(printable(text).strip(), quote=False))
    return _LIST_START.sub(r"\1\\\2", text)


def latex(text: str) -> str:
    """ASCII only, so that any TeX engine takes it. Another character shows as its code point."""
    escaped = "".join(_LATEX.get(c) or (c if c.isascii() else f"(U+{ord(c):04X})") for c in printable(text))
    return re.sub("-(?=-)", "-{}", escaped)


def _classes(table: Table) -> list[str]:
    """For each column of an HTML table."""
    wraps = (any(len(row[i].text) > WRAP_ABOVE for row in table.rows) for i in range(len(table.columns)))
    return [" ".join(["number"] * c.numeric + ["wrap"] * w) for c, w in zip(table.columns, wraps, strict=True)]


def _crowded(table: Table) -> bool:
    """Whether it is too wide for a phone, even with its cells broken at every space."""

    def narrowest(i: int, column: Column) -> int:
        texts = [column.name, column.detail, *(f"{row[i].text} {row[i].detail}" for row in table.rows)]
        marks = (len(row[i].mark) for row in table.rows if row[i].mark != "best")
        return max(0, *marks, *map(len, " ".join(texts).split()), 1) + 1

    return sum(starmap(narrowest, enumerate(table.columns))) > PHONE_WIDTH


def _unbroken(text: str) -> Markup:
    """A browser would break a name such as amd64-64-24k at a hyphen."""
    return Markup(_HYPHENATED.sub(r'<span class="name">\g<0></span>', _html(text)))


def _homes(pages: Sequence[Page]) -> dict[str, str]:
    """The first page that each section and table is on."""
    homes: dict[str, str] = {}
    for page in reversed(pages):
        homes |= {section.id: page.id for section in page.sections}
        homes |= {block.id: page.id for block in page.blocks if isinstance(block, Table)}
    return homes


def _pixels(plot: Plot) -> tuple[int, ...]:
    """A browser that knows the sizes beforehand keeps its place at a link's target while the plots load."""
    from .drawing import inches

    return tuple(round(96 * length) for length in inches(plot))


def _label(name: str) -> Markup:
    """An id where LaTeX takes no escapes: in a label or a file's name."""
    return Markup(re.sub(r"[^\w.-]", "-", name, flags=re.ASCII))


def _latex_columns(table: Table) -> Markup:
    """The widest text columns wrap, until the table fits the page."""
    widths = [max(len(c.name), *(len(plain(row[i])) + 2 for row in table.rows)) for i, c in enumerate(table.columns)]
    limit = next((n for n in range(PAGE_WIDTH, 12, -1) if sum(min(w, n) + 2 for w in widths) <= PAGE_WIDTH), 12)
    return Markup(
        "".join(
            "r" if column.numeric else "l" if width <= limit else f"W{{{limit / PAGE_WIDTH:.2f}}}"
            for column, width in zip(table.columns, widths, strict=True)
        )
    )


def _html(text: str) -> str:
    return html.escape(printable(text))


ESCAPES: Mapping[str, Callable[[str], str]] = {"html": _html, "md": markdown, "tex": latex}
# LaTeX is full of braces and percent signs.
_TEX_SYNTAX: Mapping[str, Any] = {
    f"{kind}_{end}_string": mark
    for kind, marks in (("block", ("<%", "%>")), ("variable", ("<<", ">>")), ("comment", ("<#", "#>")))
    for end, mark in zip(("start", "end"), marks, strict=True)
}


@cache
def _environment(language: str) -> jinja2.Environment:
    # The context argument keeps Jinja from escaping the template's own text.
    @jinja2.pass_context
    def finalize(_context: object, value: object) -> Markup:
        return value if isinstance(value, Markup) else Markup(ESCAPES[language](str(value)))

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,  # so that a macro's output counts as escaped
        finalize=finalize,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **(_TEX_SYNTAX if language == "tex" else {}),
    )
    environment.filters.update(
        plain=plain,
        classes=_classes,
        unbroken=_unbroken,
        homes=_homes,
        pixels=_pixels,
        label=_label,
        latex_columns=_latex_columns,
        in_html=lambda text: Markup(_html(text)),
    )
    environment.tests.update(crowded=_crowded)
    return environment


def render(language: str, template: str = "report", **values: object) -> str:
    return _environment(language).get_template(f"{template}.{language}").render(values)
