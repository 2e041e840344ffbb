"""Runs harness/probe.c before, during and after a run, and gathers the evidence."""

import errno
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import msgspec

from ...errors import InputError
from ...model.boost import TOLERANCE, Boost, Reading, cycles_per_tick, decide
from ...model.counters import HARDWARE_COUNTER, NOMINAL_TICKS
from ...running import machine
from . import switches

MPERF, APERF = 0xE7, 0xE8
WARM_UP_MILLISECONDS = 200  # time for a governor to raise the frequency
SECONDS_BETWEEN_PROBES = 0.25
QUICKEST_MULTIPLICATION = 3  # cycles, on any x86-64 CPU


@dataclass(frozen=True)
class Probe:
    """The probe's output."""

    ticks_name: str
    ticks_per_second: float
    cycles_errno: int
    capabilities: dict[str, int]
    chain_length: int
    chains: list[tuple[int, int]]  # ticks for the additions, and for the multiplications
    busy_cycles: int
    busy_ticks: int

    def readings(self, phase: str) -> list[Reading]:
        found = []
        for add, multiply in self.chains:
            if add:
                # If an addition took one cycle, a multiplication took a whole number of additions.
                latency = multiply / add
                confirmed = latency > 1.5 and abs(latency / round(latency) - 1) < TOLERANCE
                found.append(Reading(phase, "chain", round(self.chain_length / add, 4), confirmed))
        if self.busy_cycles and self.busy_ticks:
            found.append(Reading(phase, "perf", round(self.busy_cycles / self.busy_ticks, 4)))
        return found


class Monitor:
    """Takes the `before` readings when it is made, and learns from them which counter works on the core."""

    def __init__(self, program: Path, core: int) -> None:
        self._program, self._core = program, core
        self.machine = machine.describe(core)
        self._readings: list[Reading] = []
        self._chains: list[tuple[int, int]] = []
        self._due, self._pause = 0.0, 0.01
        self._first = self.observe("before")

    @property
    def counter(self) -> str:
        return self._first.ticks_name if self._first.cycles_errno else HARDWARE_COUNTER

    @property
    def counts_per_second(self) -> int:
        first = self._first
        return round(first.ticks_per_second * (1 if first.cycles_errno else first.busy_cycles / first.busy_ticks))

    @property
    def ticks_per_second(self) -> float:
        return self._first.ticks_per_second

    @property
    def has_probes(self) -> bool:
        """Whether harness/quiet.c has any for this CPU."""
        return self._first.ticks_name in NOMINAL_TICKS

    @property
    def multiplication_cycles(self) -> int:
        """Each pair of chains gives its own ratio, since a burst of boost may speed up one chain and no other.

        A busy sibling thread slows the additions more, so it can only lower the ratio.
        """
        return max(QUICKEST_MULTIPLICATION, round(median(multiply / max(1, add) for add, multiply in self._chains)))

    def _clocks(self) -> list[int | None]:
        return [switches.read_msr(self._core, register) for register in (APERF, MPERF)]

    def observe(self, phase: str, warm_up: int = WARM_UP_MILLISECONDS, count: int = 25) -> Probe:
        with machine.pinned(self._core):
            before = self._clocks()
            try:
                done = subprocess.run([self._program, str(warm_up), str(count)], capture_output=True, check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise InputError(f"this machine cannot run what the compiler builds: {error}") from None
            actual, nominal = (b - a if a and b else 0 for a, b in zip(before, self._clocks(), strict=True))
        probe = msgspec.json.decode(done.stdout, type=Probe)
        self._readings += probe.readings(phase)
        self._chains += probe.chains
        if actual > 0 and nominal > 0:
            self._readings.append(Reading(phase, "aperf", round(actual / nominal, 4)))
        return probe

    def observe_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self.observe("during", warm_up=0, count=1)
            self._pause = min(SECONDS_BETWEEN_PROBES, 1.15 * self._pause)  # so that a short run has enough readings too
            self._due = time.monotonic() + self._pause

    def conclude(self) -> Boost:
        readings = tuple(self._readings)
        signals = switches.read_signals(self._core, self.machine, self._first.capabilities)
        found, reason = decide(signals, readings, nominal_ticks=self._first.ticks_name in NOMINAL_TICKS)
        advice = []
        if found != "off":
            advice.append(switches.how_to_turn_off(signals, self._core, self.machine))
        if self._first.cycles_errno == errno.EACCES:
            advice.append("To count core cycles, if the CPU offers them: sudo sysctl kernel.perf_event_paranoid=2")
        return Boost(found, reason, cycles_per_tick(readings), tuple(advice), signals, readings)
