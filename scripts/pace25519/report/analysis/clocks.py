"""Which builds made the core run slower, as wide vectors do on some CPUs. Cycles do not show it, but time does."""

from ...building.operations import CLOCK
from ...runs import Build
from ...stats import stabilized_quartiles
from .figures import MARGIN, Sheet

FEWEST_READINGS = 8


def lowered(sheet: Sheet) -> dict[Build, float]:
    """Each one's clock over that of the scalar probe, which ran between the turns. Their quartiles must not meet."""
    quiet, readings = sheet.clock.quiet, sheet.clock.boost.readings
    ratios = [r.ratio for r in readings if r.method == "chain" and r.confirmed and r.phase == "during"]
    if quiet is None or len(ratios) < FEWEST_READINGS:
        return {}
    scalar = stabilized_quartiles([round(ratio * quiet.ticks_per_second) for ratio in ratios])
    return {
        figure.build: figure.quartiles.q2 / scalar.q2
        for families in sheet.operations.values()
        for family in families
        for figure in sheet.all(family, CLOCK)
        if len(figure.measurement.samples) >= FEWEST_READINGS and figure.quartiles.q3 * (1 + MARGIN) < scalar.q1
    }
