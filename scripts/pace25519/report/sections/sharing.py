"""What the probes saw: how often the core was ours alone, and whose clock was lower."""

from collections import defaultdict
from collections.abc import Iterator

from ..analysis import clocks
from ..analysis.figures import Sheet
from ..model import Paragraph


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
