"""How far a table's figures can be trusted, from the probes, or else the counter, the boost and the spreads."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ..model import Paragraph
from . import units
from .figures import Figure
from .units import Clock

Level = Literal["high", "medium", "low"]
Doubt = tuple[Level, str]  # the level to which it lowers the trust, and why


class Trust(NamedTuple):
    counter: str
    boost: str
    doubts: tuple[Doubt, ...]

    @property
    def level(self) -> Level:
        return max((level for level, _ in self.doubts), key=["high", "medium", "low"].index, default="high")

    def note(self, who: str = "") -> Paragraph:
        """`who` names the run, for a table of several."""
        reasons = f": {'; '.join(reason for _, reason in self.doubts)}" if self.doubts else ""
        text = f"Turbo Boost {self.boost}, counter {self.counter}, timing trust {self.level}{reasons}."
        return Paragraph(f"{who}: {text}" if who else text, self.level)


def _some(what: str, marked: Sequence[bool], worst: Level = "low") -> Iterator[Doubt]:
    """The trust is at its `worst` if that holds for most figures."""
    if count := sum(marked):
        yield worst if 2 * count > len(marked) else "medium", f"{count} of {len(marked)} figures {what}"


def _of_spreads(figures: Sequence[Figure]) -> Iterator[Doubt]:
    yield from _some("had a wide spread", [figure.quartiles.wide for figure in figures])
    yield from _some("had one sample", [len(figure.measurement.samples) == 1 for figure in figures])


def _of_timings(clock: Clock, figures: Sequence[Figure]) -> Iterator[Doubt]:
    # With probes it does not matter which counter there is, nor how wide the disturbed samples spread.
    if clock.leads_quiet:
        yield from _some("had no quiet cycles", [figure.disturbed for figure in figures])
        yield from _some("did not settle", [not (figure.disturbed or figure.settled) for figure in figures], "medium")
    elif clock.quiet:
        yield "low", "no figure had the core to itself, so all may be too high"
    else:
        if clock.best_unit == units.ESTIMATED:
            yield "medium", "core cycles are estimated from ticks and the measured clock"
        elif clock.best_unit == units.TICKS and units.is_tsc(clock.counter) and clock.boost.boost == "off":
            yield "medium", "ticks are core cycles only while the core keeps its nominal frequency"
        elif clock.best_unit == units.TICKS:
            yield "low", "raw ticks may be far from core cycles"
        yield from _of_spreads(figures)


def of_timings(clock: Clock, figures: Iterable[Figure]) -> Trust:
    return Trust(clock.counter, clock.boost.boost, tuple(_of_timings(clock, list(figures))))


def of_rates(clock: Clock, figures: Sequence[Figure]) -> Trust:
    unsteady: list[Doubt] = [] if clock.boost.boost == "off" else [("medium", "rates follow the core's frequency")]
    return Trust("wall clock", clock.boost.boost, (*unsteady, *_of_spreads(figures)))
