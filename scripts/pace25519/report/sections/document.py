"""Puts runs together as a report: a summary and an overview, then a page for each machine."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...names import slug
from ...runs import Run
from ...stats import WIDE_SPREAD
from ..analysis import figures, headlines, processors, trust
from ..analysis.figures import Sheet
from ..analysis.identity import Identities
from ..analysis.naming import Names, needs_nesting
from ..analysis.selection import EVERYTHING, Selection
from ..model import DASH, Block, Cell, Column, Page, Paragraph, Report, Section, Table
from . import builds, conditions, details, overview, rankings, summary
from .cells import setting
from .machines import Machine
from .placing import Ids, placed

TITLE, OVERVIEW = "pace25519 benchmark report", "index"
QUIET_LEGEND = (
    "Quiet cycles are the median of the samples during which probes showed a steady clock and no other thread on the "
    "core, with a 95% interval. A figure in brackets has too few such samples: it is q2 of all, and may be too high."
)
LEGEND = (
    "q1, q2 and q3 are SUPERCOP's stabilized quartiles of all samples. A ratio is over the fastest of the same run.",
    f"? marks a wide spread: q3 - q1 above {WIDE_SPREAD:.0%} of q2. On quiet cycles it marks a figure that "
    "did not settle.",
    "T: marks code that does not claim constant time. SUPERCOP did not record that claim before 20200906.",
    "Entries that share a rank (=) are too close to call against the first of them: to stand apart, their intervals or "
    f"quartiles must be over {figures.MARGIN:.0%} apart. For SUPERCOP's runs the usual disturbance is added to that.",
    "Ticks pass at a fixed rate, whatever the core's frequency. Estimated cycles are ticks times the measured clock.",
    QUIET_LEGEND,
    "Trust is high if every figure is quiet and has settled, and low if most are not quiet. In a run without probes it "
    "is high for counted core cycles, medium for estimates or with some doubtful figures, and low for raw ticks or "
    "with mostly doubtful ones. A figure is doubtful if its spread is wide or it has one sample.",
    DASH,
    "Research primitives, ed252 and curve252, are not for deployment.",
    "Where a name begins with pace25519/, the same name without that is another author's code.",
    "Turbo Boost stands for any frequency boost, such as AMD's Core Performance Boost.",
    "The CSV has every measurement, at every length.",
)


def _superseded(runs: Sequence[Run]) -> list[bool]:
    """Whether a later run on the same machine timed every build that each one did. Runs come oldest first."""
    machines = [(run.host, run.details.machine.cpu) for run in runs]
    timed = [set(map(Identities(run).build, {m.build for m in run.data.measurements})) for run in runs]
    return [
        any(machines[i] == machines[j] and timed[i] <= timed[j] for j in range(i + 1, len(runs)))
        for i in range(len(runs))
    ]


def _run_rows(run: Run, sheets: Sequence[Sheet], page: str, *, superseded: bool) -> Iterator[tuple[Cell, ...]]:
    start = (Cell(run.host, page=page), Cell(conditions.cpu(run)), Cell(run.name, detail="superseded" * superseded))
    clocks: list[tuple[str, str]] = [(sheet.clock.counter, trust.of_timings(sheet.clock, ()).level) for sheet in sheets]
    for counter, level in clocks or [("none", "none")]:
        yield *start, *map(Cell, (run.details.tool, counter, run.details.boost.boost, level))


@dataclass(frozen=True)
class _Entry:
    run: Run
    names: Names
    sheets: Sequence[Sheet]
    page: str
    superseded: bool


def _entries(runs: Sequence[Run]) -> Iterator[_Entry]:
    """By host, and then newest first, with the superseded ones last."""
    ids, nested = Ids(), needs_nesting(runs)
    for run, old in sorted(zip(runs[::-1], _superseded(runs)[::-1], strict=True), key=lambda e: (e[0].host, e[1])):
        page = ids.new(f"run-{slug(run.host)}-{slug(run.name.lower())}") if old else f"machine-{slug(run.host)}"
        names = Names(run, nested)
        yield _Entry(run, names, figures.sheets(run, names), page, old)


def _machines(entries: Sequence[_Entry]) -> list[Machine]:
    current = [entry for entry in entries if not entry.superseded]
    runs_of = Counter(entry.run.host for entry in current)

    def label(entry: _Entry, sheet: Sheet) -> str:
        run = entry.run
        parts = (run.host, run.name * (runs_of[run.host] > 1), sheet.clock.counter * (len(entry.sheets) > 1))
        return " ".join(filter(None, parts))

    return [Machine(label(entry, sheet), entry.page, sheet) for entry in current for sheet in entry.sheets]


def _scope(selection: Selection) -> str:
    return "Only a selection of the implementations that ran is shown." * bool(selection.implementations)


def _placed_overview(sections: Sequence[Section], entries: Sequence[_Entry], selection: Selection, ids: Ids) -> Page:
    settings = " ".join(dict.fromkeys(setting(machine.sheet) for machine in _machines(entries)))
    return Page(OVERVIEW, "Overview", tuple(placed(sections, OVERVIEW, "", ids, settings, _scope(selection))))


def _summary(entries: Sequence[_Entry], selection: Selection) -> Section:
    untimed = [
        Paragraph(f"{entry.run.host}: no build was timed in the run {entry.run.name}.", "warning")
        for entry in entries
        if not entry.sheets and not entry.superseded
    ]
    rest = " The CSV also has the metrics that no table shows." * bool(selection.metrics)
    only = Paragraph(f"Only {selection} is shown. Winners, ratios and leads hold within that.{rest}")
    narrowed = selection.narrows_runs
    return summary.section(_machines(entries), untimed + [only] * narrowed, narrowed=narrowed)


def _listing(entries: Sequence[_Entry]) -> Section:
    columns = tuple(map(Column, ("machine", "CPU", "run", "measured by", "counter", "boost", "trust at best")))
    rows = tuple(row for e in entries for row in _run_rows(e.run, e.sheets, e.page, superseded=e.superseded))
    note = Paragraph("The overview leaves out a superseded run: a later one on its machine timed all its builds again.")
    notes = (note,) * any(entry.superseded for entry in entries)
    return Section("Machines", (Table("Machines and their runs", columns, rows, notes, id="machines"),))


def _of_run(entry: _Entry, selection: Selection) -> list[Section]:
    run, sheets = entry.run, entry.sheets
    operations = headlines.in_order(name for sheet in sheets for name in sheet.operations)
    nothing = Paragraph("No compiler warning, test failure or checksum failure was recorded.")
    found: dict[str, Sequence[Block]] = {
        f"Run {run.name}": list(conditions.of_run(run, sheets)),
        **{headlines.title(name): [b for sheet in sheets for b in rankings.blocks(sheet, name)] for name in operations},
        "Batch verification": [block for sheet in sheets for block in details.batches(sheet)],
        "Cold caches, and many at once": [block for sheet in sheets for block in details.other_forms(sheet)],
        "Throughput": [block for sheet in sheets for block in details.throughput(sheet)],
        # With some metrics left out, the sizes would look as if they had never been recorded.
        "Sizes and constant time": [b for sheet in sheets if not selection.metrics for b in builds.sizes(sheet)],
        "Warnings and failures": builds.messages(run, entry.names) or [nothing],
        "Compilers": [builds.compilers(sheet) for sheet in sheets[:1]],
    }
    return [Section(title, tuple(blocks)) for title, blocks in found.items() if blocks]


def summary_of(runs: Sequence[Run], selection: Selection = EVERYTHING) -> Report:
    """The first section of `build`, alone."""
    entries = list(_entries(runs))
    return Report(TITLE, (_placed_overview([_summary(entries, selection)], entries, selection, Ids()),), ())


def build(runs: Sequence[Run], selection: Selection = EVERYTHING) -> Report:
    """The runs come by host, and then oldest first. `selection` is what they have been narrowed to."""
    entries, ids = list(_entries(runs)), Ids()
    opening = (_summary(entries, selection), _listing(entries), *overview.sections(_machines(entries)))
    pages = {OVERVIEW: _placed_overview(opening, entries, selection, ids)}
    for entry in entries:
        run, name, old = entry.run, entry.page, entry.superseded
        cpu = processors.microarchitecture(run)
        title = f"{run.host}, earlier run {run.name}" if old else run.host + f" ({cpu})" * bool(cpu)
        page = pages.get(name) or Page(name, title, (), not old)
        where = "".join(map(setting, entry.sheets[:1]))
        added = placed(_of_run(entry, selection), name, run.host, ids, where, _scope(selection), plots=not old)
        pages[name] = replace(page, sections=(*page.sections, *added))
    return Report(TITLE, tuple(pages.values()), LEGEND)
