"""The runs that stand side by side in the summary and the overview."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..analysis import processors, units
from ..analysis.figures import Sheet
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


def mixed_units(machines: Sequence[Machine]) -> list[Paragraph]:
    return [MIXED_UNITS] if len(machines) > 1 and any(m.sheet.unit == units.TICKS for m in machines) else []
