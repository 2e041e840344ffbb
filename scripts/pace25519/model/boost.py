"""What is known about boost. These fields are the JSON of `boost --json` and of a stored run."""

from dataclasses import dataclass
from statistics import median
from typing import Literal

Verdict = Literal["off", "on", "unknown"]
TOLERANCE = 0.02


@dataclass(frozen=True)
class Signal:
    name: str
    value: int | None  # None: missing or unreadable
    says: Verdict


@dataclass(frozen=True)
class Reading:
    """One measurement of the core's clock."""

    phase: str  # before, during or after a run
    method: str  # chain, perf or aperf
    ratio: float  # core cycles per tick; for aperf, per cycle at the nominal frequency
    confirmed: bool = True  # False for an addition chain that the multiplication chain contradicts


@dataclass(frozen=True)
class Boost:
    boost: Verdict
    reason: str
    cycles_per_tick: float | None
    advice: tuple[str, ...]
    signals: tuple[Signal, ...]
    readings: tuple[Reading, ...]


def typical_ratios(readings: tuple[Reading, ...]) -> dict[tuple[str, str], float]:
    """The median confirmed ratio for each method and phase."""
    groups: dict[tuple[str, str], list[float]] = {}
    for reading in readings:
        if reading.confirmed:
            groups.setdefault((reading.method, reading.phase), []).append(reading.ratio)
    return {key: median(ratios) for key, ratios in groups.items()}


def cycles_per_tick(readings: tuple[Reading, ...]) -> float | None:
    """The median confirmed chain, from during the run if there are any."""
    chains = [reading for reading in readings if reading.method == "chain" and reading.confirmed]
    chosen = [reading for reading in chains if reading.phase == "during"] or chains
    return median(reading.ratio for reading in chosen) if chosen else None


def decide(signals: tuple[Signal, ...], readings: tuple[Reading, ...], *, nominal_ticks: bool) -> tuple[Verdict, str]:
    """The verdict and its reason. A missing signal never counts as off, and a measurement outranks a switch.

    Ticks say nothing about boost unless they run at the nominal frequency.
    """
    ratios = [ratio for (method, _), ratio in typical_ratios(readings).items() if nominal_ticks or method == "aperf"]
    off = [f"{signal.name} is {signal.value}" for signal in signals if signal.says == "off"]
    on = [f"{signal.name} is {signal.value}" for signal in signals if signal.says == "on"]

    if ratios and max(ratios) > 1 + TOLERANCE:
        despite = f", although {off[0]}" if off else ""
        return "on", f"the core's median clock reached {max(ratios):.2f} times its nominal frequency{despite}"
    if off:  # any one switch is enough to hold boost back
        return "off", off[0]
    if on:
        return "on", on[0]
    if ratios and min(ratios) >= 1 - TOLERANCE:
        return "off", "no switch is visible, but the busy core was measured at its nominal frequency"
    if ratios:
        return "unknown", f"no switch is visible, and the core ran at only {min(ratios):.2f} of its nominal frequency"
    return "unknown", "no switch is visible, and the core's clock could not be compared with its nominal frequency"
