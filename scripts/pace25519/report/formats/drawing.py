"""Draws plots as SVG and PDF. Shape and dashes tell series apart, so colour is never needed."""

import io
import re
import warnings
from collections.abc import Sequence
from itertools import cycle
from textwrap import fill

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from ..model import Plot, Point
from .layout import printable

# From Okabe and Ito's palette for colour-blind readers, without its yellow, which vanishes on paper.
INK, PAPER, FAINT, RULE = "#1b1f23", "#ffffff", "#444444", "#dddddd"
COLOURS = ("#0072B2", "#D55E00", "#009E73", INK, "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = "osD^vP<X>*hp"
DASHES = ("-", "--", "-.", ":")
HATCHES = ("", "///", "...", "xxx", "\\\\\\", "+++")
WIDTH, LABEL_WIDTH = 6.4, 48  # inches; characters
NARROW = 4.6  # beside the summary, or in one column of a paper
# The colours that an SVG changes when its reader prefers dark, to those of the site.
DARK = {PAPER: "#15181c", INK: "#e4e7ea", FAINT: "#a5adb6", RULE: "#394049", "#0072b2": "#3d9fdc"}
METADATA: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "pdf": dict.fromkeys(("CreationDate", "Creator", "Producer")),
}
STYLE = {
    "svg.hashsalt": "pace25519",  # or the ids are random
    "svg.fonttype": "none",  # text stays text
    "text.parse_math": False,
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK),
    "grid.color": RULE,
    "legend.frameon": False,
}


def _clip(text: str, width: int = LABEL_WIDTH) -> str:
    return printable(text if len(text) <= width else f"{text[: width - 3]}...")


def _short(value: float, _position: int = 0) -> str:
    scale, suffix = next(((s, x) for s, x in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if abs(value) >= s), (1, ""))
    return f"{value / scale:g}{suffix}"


def _count(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.2f}"


def _legend_columns(plot: Plot) -> int:
    return 1 if max(len(series.label) for series in plot.series) > (24 if plot.shape == "groups" else 40) else 2


def _labelled(point: Point) -> str:
    return f"({_count(point.y)})" if point.disturbed else _count(point.y)


def _groups(figure: Figure, axes: Axes, plot: Plot) -> None:
    """A bar for each series in each group, and a diamond for its baseline."""
    step = 0.84 / len(plot.series)
    handles = []
    for i, (series, colour, hatch) in enumerate(zip(plot.series, cycle(COLOURS), cycle(HATCHES))):
        shift = (i + 0.5) * step - 0.42
        rows, values = [p.x + shift for p in series.points], [p.y for p in series.points]
        handles.append(axes.barh(rows, values, step, color=colour, hatch=hatch, edgecolor=PAPER, linewidth=0.6)[0])
        rivals = {p.x: p.y for p in series.baseline}
        for p in series.points:
            place = (max(p.y, rivals.get(p.x, 0)), p.x + shift)
            text = _labelled(p) + "".join(
                f" vs {_labelled(r)}, {_clip(r.label, 24)}" for r in series.baseline if r.x == p.x
            )
            axes.annotate(text, place, (7, 0), textcoords="offset points", va="center", fontsize=7.5)
        axes.plot(list(rivals.values()), [x + shift for x in rivals], "D", ms=5, mfc=PAPER, mec=INK, mew=1.2)
    axes.set_yticks(
        range(len(plot.groups)), [fill(_clip(name), 15, break_long_words=False) for name in plot.groups], size=9
    )
    axes.set_ylim(len(plot.groups) - 0.5, -0.5)
    top = max(1e-9, *(p.y for series in plot.series for p in (*series.points, *series.baseline)))
    axes.set_xlim(0, top * (3 if any(series.baseline for series in plot.series) else 1.3))
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(_short))
    axes.set_xlabel(plot.y_label)
    labels = [_clip(series.label) for series in plot.series]
    figure.legend(handles, labels, loc="outside lower center", ncols=_legend_columns(plot), fontsize=9)


def _xy(points: Sequence[Point]) -> tuple[list[float], list[float]]:
    return [point.x for point in points], [point.y for point in points]


def _marks(axes: Axes, plot: Plot) -> list[Line2D]:
    lines = []
    for i, (series, colour, marker, dashes) in enumerate(
        zip(plot.series, cycle(COLOURS), cycle(MARKERS), cycle(DASHES))
    ):
        x, y, low, high = ([getattr(p, name) for p in series.points] for name in ("x", "y", "low", "high"))
        step = max(1, len(x) // 8)
        lines += axes.plot(x, y, color=colour, linestyle=dashes, marker=marker, ms=5, markevery=(i % step, step))
        axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
        axes.plot(*_xy(series.baseline), color=colour, linewidth=0.7)
        if series.turn:
            axes.plot(*_xy([series.turn]), "o", ms=13, mfc="none", mec=colour, mew=1.5)
        if disturbed := [point for point in series.points if point.disturbed]:
            axes.plot(*_xy(disturbed), "x", ms=7, mec=INK, mew=0.8)
    return lines


def _curves(figure: Figure, axes: Axes, plot: Plot) -> None:
    lines = _marks(axes, plot)
    points = [point for series in plot.series for point in series.points]
    axes.set_xscale("log", base=4)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:.10g}"))
    lowest, highest = min(point.low for point in points), max(point.high for point in points)
    if lowest > 0 and highest > 4 * lowest:
        axes.set_yscale("log")
        steps = (1, 2, 3, 5, 7) if highest < 20 * lowest else (1, 2, 5) if highest < 1000 * lowest else (1,)
        axes.yaxis.set_major_locator(LogLocator(subs=steps))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter(FuncFormatter(_short))
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
    axes.grid()
    labels = [_clip(series.label, LABEL_WIDTH + 6) for series in plot.series]
    figure.legend(lines, labels, loc="outside lower center", ncols=_legend_columns(plot), fontsize=9, handlelength=3)


def _number_clips(drawn: bytes) -> bytes:
    """Matplotlib names a clip path by a hash of its unrounded corners, whose last bits vary between machines."""
    for number, name in enumerate(re.findall(rb'<clipPath id="(\w+)"', drawn)):
        drawn = drawn.replace(name, b"clip%d" % number)
    return drawn


def _with_dark_mode(drawn: bytes) -> bytes:
    """Matplotlib writes each colour into a style attribute, which only an important rule overrides."""
    rules = "".join(
        f'[style*="{part}: {light}"]{{{part}:{dark}!important}}'
        for light, dark in DARK.items()
        for part in ("fill", "stroke")
    )
    return drawn.replace(b"</style>", f"@media screen and (prefers-color-scheme:dark){{{rules}}}</style>".encode(), 1)


def inches(plot: Plot) -> tuple[float, float]:
    count = len(plot.series)
    legend = 0.2 * -(-count // _legend_columns(plot))
    if plot.shape == "groups":
        return NARROW, 1.2 + len(plot.groups) * max(0.4, 0.12 + 0.17 * count) + legend
    return WIDTH, 3.9 + legend


def _figure(plot: Plot) -> Figure:
    width, height = inches(plot)
    figure = Figure((width, height), layout="constrained")
    (_groups if plot.shape == "groups" else _curves)(figure, figure.add_subplot(), plot)
    figure.suptitle(f"{_clip(plot.title, 76)}\n", fontsize=10.5, fontweight="bold", x=0.01, ha="left")
    figure.text(0.01, 1 - 0.33 / height, _clip(plot.source, 96), fontsize=8.5, color=FAINT, va="center")
    return figure


def draw(plot: Plot, kinds: Sequence[str]) -> dict[str, bytes]:
    """As svg, pdf or both. The same plot gives the same bytes, whatever the user's Matplotlib settings."""
    files = {}
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # in an SVG, the viewer's fonts draw the text
        figure = _figure(plot)
        for kind in kinds:
            figure.savefig(out := io.BytesIO(), format=kind, metadata=METADATA[kind])
            files[kind] = _with_dark_mode(_number_clips(out.getvalue())) if kind == "svg" else out.getvalue()
            figure.set_layout_engine("none")  # laying out is half the work, and one layout serves both
    return files
