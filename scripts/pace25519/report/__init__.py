"""Runs become figures (analysis/), figures become one model of tables and plots (sections/), and each format renders
that model (formats/). Jinja and Matplotlib load only for the formats that need them."""

import base64
import gzip
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec

from ..errors import InputError
from ..runs import Run
from .analysis import measurements
from .analysis.selection import EVERYTHING, Selection
from .formats import csv_format, fragment, paging, text_format
from .model import SUMMARY, Page, Report
from .sections import document

FORMATS = ("text", "markdown", "html", "latex", "csv", "csv-tables", "json")
JSON_FORMAT = 1
PLOT_FOLDER = "plots"
DOWNLOADS = {"report.md": "markdown", "report.tex": "latex", "tables.csv": "csv-tables"}
# With more measurements, a site's downloads would be hundreds of megabytes. It then offers the CSVs alone, compressed.
LARGE = 100_000


@dataclass(frozen=True)
class View:
    """What a report shows of its runs."""

    selection: Selection = EVERYTHING
    summary: bool = False  # and nothing else
    fragment: bool = False  # LaTeX for \input

    def build(self, runs: Sequence[Run]) -> Report:
        return (document.summary_of if self.summary else document.build)(runs, self.selection)


WHOLE = View()


def _markup(language: str, template: str = "report", /, **values: object) -> str:
    from .formats import markup

    return markup.render(language, template, **values)


def _plots(report: Report, *kinds: str) -> dict[str, bytes]:
    from .formats import drawing

    return {f"{plot.id}.{kind}": drawn for plot in report.plots for kind, drawn in drawing.draw(plot, kinds).items()}


def _one_page(report: Report) -> str:
    images = {
        name: f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        for name, svg in _plots(report, "svg").items()
    }
    return _markup("html", report=report, pages=report.pages, parts=(), images=images, downloads=(), left_out=())


def _markdown(report: Report, plot_folder: str | None = None) -> str:
    return _markup("md", report=report, plot_folder=plot_folder)


def _latex(report: Report, plot_folder: str | None = None) -> str:
    return _markup("tex", report=report, plot_folder=plot_folder)


def _fragment(report: Report, plot_folder: str | None = None) -> str:
    floats = fragment.floats(report, plots=bool(plot_folder))
    if not floats:
        raise InputError("no table shows the selected figures; --format csv has them all")
    return _markup("tex", "fragment", floats=floats, plot_folder=plot_folder, flush=fragment.FLOATS_PER_FLUSH)


def to_json(content: Mapping[str, object]) -> str:
    return msgspec.json.format(msgspec.json.encode({"format": JSON_FORMAT, **content}), indent=1).decode() + "\n"


def _json(report: Report, runs: Sequence[Run]) -> str:
    return to_json(
        {
            "runs": [{"name": run.name, **msgspec.to_builtins(run.details)} for run in runs],
            "measurements": [
                dict(zip(measurements.COLUMNS, row, strict=True)) for row in measurements.measurements(runs)
            ],
            "report": report,
        }
    )


RENDERERS: Mapping[str, Callable[[Report], str]] = {
    "text": text_format.render,
    "markdown": _markdown,
    "html": _one_page,
    "latex": _latex,
    "csv-tables": csv_format.render_tables,
}


def _without_overview(report: Report, *, summary: bool) -> Report:
    """For one run, whose overview would only repeat its page."""
    overview, page = report.pages
    opening = tuple(section for section in overview.sections if summary and section.id == SUMMARY)
    return replace(report, pages=(replace(page, sections=opening + page.sections),))


def _model(kind: str, runs: Sequence[Run], view: View) -> Report:
    report = view.build(runs)
    if len(runs) == 1 and not view.summary and (kind == "text" or view.fragment):
        return _without_overview(report, summary=kind == "text")
    return report


def render(kind: str, runs: Sequence[Run], view: View = WHOLE) -> str:
    runs = view.selection.apply(runs)
    if kind == "csv" and not view.summary:
        return csv_format.render(runs)
    report = _model(kind, runs, view)
    if kind == "json":
        return to_json({"report": report}) if view.summary else _json(report, runs)
    return _fragment(report) if view.fragment else RENDERERS["csv-tables" if kind == "csv" else kind](report)


def of_bench(run: Run, *, summary_only: bool = False) -> str:
    """The summary comes last, where a terminal leaves it in sight."""
    summary = render("text", [run], View(summary=True))
    if summary_only:
        return summary
    return f"{RENDERERS['text'](_without_overview(document.build([run]), summary=False))}\n{summary}"


def illustrated(kind: str, runs: Sequence[Run], view: View = WHOLE) -> tuple[str, dict[str, bytes]]:
    """Markdown or LaTeX, and the files that it expects in PLOT_FOLDER."""
    report = _model(kind, view.selection.apply(runs), view)
    if kind == "markdown":
        return _markdown(report, PLOT_FOLDER), _plots(report, "svg")
    return (_fragment if view.fragment else _latex)(report, PLOT_FOLDER), _plots(report, "pdf")


def _compressed(rows: Iterable[Iterable[measurements.Value]]) -> bytes:
    """As the rows come, so that the text is never held whole."""
    out = io.BytesIO()
    with io.TextIOWrapper(gzip.GzipFile(None, "wb", 6, out, mtime=0), "utf-8", newline="") as text:
        csv_format.write(text, rows)
    return out.getvalue()


def _downloads(report: Report, runs: Sequence[Run]) -> dict[str, bytes]:
    if sum(len(run.data.measurements) for run in runs) > LARGE:
        files = {"tables.csv": csv_format.table_rows(report), "measurements.csv": csv_format.measurement_rows(runs)}
        return {f"{name}.gz": _compressed(rows) for name, rows in files.items()}
    texts = {name: RENDERERS[kind](report) for name, kind in DOWNLOADS.items()}
    texts |= {"measurements.csv": csv_format.render(runs), "report.json": _json(report, runs)}
    return {name: text.encode() for name, text in texts.items()}


def _html(report: Report, parts: Sequence[Page], images: Iterable[str], downloads: Iterable[str]) -> dict[str, bytes]:
    left_out = [name for name in (*DOWNLOADS, "report.json") if not any(each.startswith(name) for each in downloads)]
    values = {"images": {name: name for name in images}, "downloads": tuple(downloads), "left_out": left_out}
    return {
        f"{part.id}.html": _markup("html", report=report, pages=[part], parts=parts, **values).encode()
        for part in parts
    }


def site(runs: Sequence[Run], view: View = WHOLE) -> dict[str, bytes]:
    """Every file of the site, by a name that has no folder in it."""
    runs = view.selection.apply(runs)
    report = view.build(runs)
    downloads, plots = _downloads(report, runs), _plots(report, "svg", "pdf")
    files = downloads | plots
    for page in report.pages:
        files |= _html(report, paging.parts(page), plots, downloads)
    return files
