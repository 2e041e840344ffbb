"""The boost verdict and the counter, in words."""

from collections.abc import Iterator, Sequence

from ...model.boost import Boost, typical_ratios
from ..analysis import units
from ..model import Paragraph

# A stored run may have the first wording. Its figure is a median, so single readings lie above it.
MEDIAN_WORDING = ("the core ran at up to ", "the core's median clock reached ")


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


def paragraphs(counters: Sequence[str], boost: Boost) -> Iterator[Paragraph]:
    yield Paragraph(f"Boost: {boost.boost} ({boost.reason.replace(*MEDIAN_WORDING)})")
    for counter in counters:
        if doubt := units.doubt(counter):
            yield Paragraph(f"WARNING: {doubt} {_correction(boost)}", "warning")
        else:
            yield Paragraph(f"Counter: {counter}, which counts core cycles at any frequency.")
    yield from (Paragraph(line, "advice") for line in boost.advice)
