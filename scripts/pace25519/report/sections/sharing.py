"""What the probes saw: how often the core was ours alone, whose clock was lower, and what never settled."""

from collections import defaultdict
from collections.abc import Iterator

from ..analysis import clocks, standings, trust
from ..analysis.figures import Sheet
from ..model import Block, Cell, Column, Paragraph, Table
from .cells import some

NAMED = 5


def paragraphs(sheet: Sheet) -> Iterator[Paragraph]:
    quiet = sheet.clock.quiet
    if quiet is None:
        return
    extra = f"Unsettled figures had {quiet.spent:g} s of a budget of {quiet.budget:g} s."
    if quiet.floor is None:
        yield Paragraph(f"WARNING: the core was never seen to be ours alone, so no figure is quiet. {extra}", "warning")
    else:
        evidence = f"this run and {quiet.earlier_runs} earlier" if quiet.earlier_runs else "this run alone"
        floor = f"the wide probe's floor is {quiet.floor:.2f} cycles, from {evidence}"
        yield Paragraph(f"The core was ours alone for {quiet.share:.0%} of the run ({floor}). {extra}")
    slowed = defaultdict(list)
    for build, ratio in clocks.lowered(sheet).items():
        slowed[sheet.names.path(build), f"{ratio:.2f}"].append(sheet.names.compiler(build.compiler))
    for (name, ratio_text), compilers in slowed.items():
        yield Paragraph(
            f"WARNING: {name} [{', '.join(compilers)}] ran at {ratio_text} of the clock that scalar code had. Its "
            "cycles take that much longer.",
            "warning",
        )


def unsettled(sheet: Sheet) -> Iterator[Block]:
    if not sheet.clock.leads_quiet:
        return
    found: defaultdict[str, defaultdict[str, list[int | None]]] = defaultdict(lambda: defaultdict(list))
    figures = (f for family in standings.families(sheet) for f in sheet.timings(family) if not f.settled)
    for figure in sorted(figures, key=lambda figure: not figure.is_headline):
        m = figure.measurement
        found[sheet.names.path(m.build)][m.metric.removesuffix("_cycles")].append(m.length)

    def job(metric: str, lengths: list[int | None]) -> str:
        return f"{metric} at {len(set(lengths))} lengths" if len(set(lengths)) > 1 else metric

    rows = tuple(
        (Cell(name), Cell(str(sum(map(len, jobs.values())))), Cell(some((job(*each) for each in jobs.items()), NAMED)))
        for name, jobs in found.items()
    )
    if not rows:
        yield Paragraph("Every figure settled.")
        return
    columns = (Column("implementation"), Column("figures", numeric=True), Column("metrics, in any of its builds"))
    note = Paragraph(
        "Headline jobs are named first, and the CSV's column `settled` has all. A larger --budget settles more.",
        "hint",
    )
    yield Table(
        "Figures that never settled", columns, rows, (trust.of_facts(sheet.clock),), (note,), True, id="unsettled"
    )
