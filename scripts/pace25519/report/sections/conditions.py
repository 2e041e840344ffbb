"""The conditions of a run, in words: its machine, its boost verdict, its counter and what the probes saw."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...model.boost import Boost, typical_ratios
from ...runs import Details, Run
from ..analysis import clocks, processors, units
from ..analysis.figures import Sheet
from ..analysis.naming import short_compiler
from ..model import Paragraph
from .machines import HYBRID

# A stored run may have the first wording. Its figure is a median, so single readings lie above it.
MEDIAN_WORDING = ("the core ran at up to ", "the core's median clock reached ")


def cpu(run: Run) -> str:
    machine = run.details.machine
    parts = (processors.microarchitecture(run), machine.cpu, machine.signature, "virtual machine" * machine.virtual)
    return ", ".join(filter(None, parts))


def _origin(run: Run) -> Iterator[Paragraph]:
    about = run.details
    if not isinstance(about, Details):
        yield Paragraph(f"{about.started}, {about.tool}")
        if processors.is_hybrid(run):
            yield Paragraph(f"WARNING: {HYBRID}.", "warning")
        if about.cut_off:
            yield Paragraph("WARNING: the data file was cut off, so builds and figures may be missing.", "warning")
        return
    source = f", commit {about.commit[:12]}{'-dirty' * about.commit.endswith('dirty')}" if about.commit else ""
    yield Paragraph(f"{about.started}, core {about.core}, {about.tool}{source}{', quick run' * about.quick}")
    if about.cpu_quota:
        effect = f"throughput was measured on {about.loaded_cores}" if about.loaded_cores else "there is no throughput"
        yield Paragraph(
            f"WARNING: a cgroup allowed only {about.cpu_quota:g} cores' worth of time, so {effect}.", "warning"
        )
    for note in about.subroutines:
        yield Paragraph(f"Subroutine for all: {note.implementation}, {short_compiler(note.compiler)}")


def _correction(boost: Boost) -> str:
    if not boost.cycles_per_tick:
        return "There is no trustworthy measurement of the core's clock, so there is no correction."
    ratios = [r.ratio for r in boost.readings if r.method == "chain" and r.confirmed] or [boost.cycles_per_tick]
    phases = (
        f"{ratio:.3f} {phase}" for (method, phase), ratio in typical_ratios(boost.readings).items() if method == "chain"
    )
    return (
        f"A tick was {boost.cycles_per_tick:.3f} core cycles (medians: {', '.join(phases)}; "
        f"single readings {min(ratios):.3f} to {max(ratios):.3f}). Estimated cycles are ticks times that."
    )


def of_clock(counters: Sequence[str], boost: Boost) -> Iterator[Paragraph]:
    yield Paragraph(f"Boost: {boost.boost} ({boost.reason.replace(*MEDIAN_WORDING)})")
    for counter in counters:
        if doubt := units.doubt(counter):
            yield Paragraph(f"WARNING: {doubt} {_correction(boost)}", "warning")
        else:
            yield Paragraph(f"Counter: {counter}, which counts core cycles at any frequency.")
    yield from (Paragraph(line, "advice") for line in boost.advice)


def _probes(sheet: Sheet) -> Iterator[Paragraph]:
    """How often the core was ours alone, and whose clock was lower."""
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


def of_run(run: Run, sheets: Sequence[Sheet]) -> Iterator[Paragraph]:
    yield Paragraph(f"{run.host}: {cpu(run)}")
    yield from _origin(run)
    yield from of_clock([sheet.clock.counter for sheet in sheets], run.details.boost)
    yield from (paragraph for sheet in sheets for paragraph in _probes(sheet))
    if not sheets:
        yield Paragraph("No build was timed in this run.", "warning")
