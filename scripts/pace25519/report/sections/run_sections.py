"""All that the report says about one run."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ...runs import Details, Run
from ..analysis import headlines, processors
from ..analysis.figures import Sheet
from ..analysis.naming import Names, short_compiler
from ..model import Block, Paragraph, Section
from . import batch_sizes, boost_notes, builds, details, papers, rankings, sharing
from .machines import HYBRID
from .overview import RESEARCH_TITLE


def cpu(run: Run) -> str:
    machine = run.details.machine
    parts = (processors.microarchitecture(run), machine.cpu, machine.signature, "virtual machine" * machine.virtual)
    return ", ".join(filter(None, parts))


def _origin(run: Run) -> Iterator[Block]:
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


def _sections(
    run: Run, sheets: Sequence[Sheet], names: Names | None, *, whole: bool
) -> Iterator[tuple[str, list[Block]]]:
    verdict = boost_notes.paragraphs([sheet.clock.counter for sheet in sheets], run.details.boost)
    probed = [paragraph for sheet in sheets for paragraph in sharing.paragraphs(sheet)]
    empty = [] if sheets else [Paragraph("No build was timed in this run.", "warning")]
    yield f"Run {run.name}", [Paragraph(f"{run.host}: {cpu(run)}"), *_origin(run), *verdict, *probed, *empty]
    operations = headlines.in_order(name for sheet in sheets for name in sheet.operations)

    def ranked(operation: str, *, research: bool = False) -> list[Block]:
        having = (sheet for sheet in sheets if operation in sheet.operations)
        return [block for sheet in having for block in rankings.blocks(sheet, operation, research=research)]

    def made(make: Callable[[Sheet], Iterable[Block]]) -> list[Block]:
        return [block for sheet in sheets for block in make(sheet)]

    yield from ((headlines.title(operation), ranked(operation)) for operation in operations)
    yield "Batch verification", made(batch_sizes.batches)
    yield RESEARCH_TITLE, [block for operation in operations for block in ranked(operation, research=True)]
    yield "Many at once", made(details.at_once)
    yield "Cold caches and throughput", made(details.details)
    if whole:
        yield "Beside the paper", made(papers.beside_the_paper)
        yield "Sizes and constant time", made(builds.sizes)
    nothing = Paragraph("No compiler warning, test failure or checksum failure was recorded.")
    yield "Warnings and failures", [*builds.messages(run, names)] or [nothing]
    yield "Compilers", [*map(builds.compilers, sheets[:1])]


def sections(run: Run, sheets: Sequence[Sheet], names: Names | None = None, *, whole: bool = True) -> list[Section]:
    """Unless the run is `whole`, some metrics were left out, and so are the tables that need them all."""
    return [Section(title, tuple(blocks)) for title, blocks in _sections(run, sheets, names, whole=whole) if blocks]
