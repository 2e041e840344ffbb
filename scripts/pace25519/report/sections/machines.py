"""The runs that stand side by side in the summary and the overview."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..analysis import processors, trust, units
from ..analysis.figures import Figure, Sheet
from ..model import Paragraph

HYBRID = "the CPU has several kinds of core, and SUPERCOP does not record which kind took a figure"
MIXED_UNITS = Paragraph(
    "WARNING: some of these figures are raw ticks, which cannot be ranked against core cycles or against another "
    "machine's ticks. Compare the ratios, not the counts.",
    "warning",
)


@dataclass(frozen=True)
class Machine:
    label: str
    page: str
    sheet: Sheet

    @property
    def place(self) -> str:
        return f"{self.label} ({processors.name(self.sheet.run)})"


def trust_notes(found: Sequence[tuple[Machine, Iterable[Figure]]]) -> list[Paragraph]:
    """For a table of several machines: the trust in each one's figures, and a warning if their units differ."""
    labels = defaultdict(list)
    for machine, figures in found:
        labels[trust.of_timings(machine.sheet.clock, figures)].append(machine.label)
    notes = [each.note(", ".join(who)) for each, who in labels.items()]
    return [*notes, MIXED_UNITS] if len(found) > 1 and any(m.sheet.unit == units.TICKS for m, _ in found) else notes
