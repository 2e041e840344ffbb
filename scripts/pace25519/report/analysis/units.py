"""What a run's counts are worth in core cycles."""

from dataclasses import dataclass

from ...model.boost import Boost
from ...model.counters import TICK_COUNTERS, counts_core_cycles
from ...model.quiet import Quietness
from ...runs import Details, Run

CYCLES, ESTIMATED, TICKS = "cycles", "estimated cycles", "ticks"
QUIET = "quiet cycles"

# SUPERCOP's names for counters that `bench` does not use, from its older releases too.
_CORE_COUNTERS = (
    *("perfevent", "armv8", "cortex", "arm32-cortex", "arm32-1176", "mips64-cc", "sparc64-rdtick"),
    *("riscv32-rdcycle", "riscv32-perfrdcycle", "riscv64-rdcycle", "riscv64-perfrdcycle"),
)
_TSC_NAMES = ("tsc", "amd64cpu", "x86cpu", "x86estimate")
_CLOCK_NAMES = ("vct", "monotonic", "gettimeofday", "mach", "mftb", "rdtime", "stckf", "powerpc")


def is_core(counter: str) -> bool:
    return counts_core_cycles(counter) or counter in _CORE_COUNTERS


def is_tsc(counter: str) -> bool:
    return any(name in counter for name in _TSC_NAMES)


def doubt(counter: str) -> str | None:
    """Why the counts are not core cycles, if they are not."""
    if is_core(counter):
        return None
    if is_tsc(counter):
        return f"the counter, {counter}, is the TSC: it counts ticks, not core cycles."
    if counter in TICK_COUNTERS or any(name in counter for name in _CLOCK_NAMES):
        return f"the counter, {counter}, counts ticks, not core cycles."
    return f"the counter, {counter}, is not known to count core cycles."


@dataclass(frozen=True)
class Clock:
    counter: str
    boost: Boost
    quiet: Quietness | None = None  # None: the run has no probes

    @property
    def leads_quiet(self) -> bool:
        """Whether tables lead with quiet cycles."""
        return bool(self.quiet and self.quiet.figures)

    @property
    def cycles_per_count(self) -> float | None:
        return 1.0 if is_core(self.counter) else self.boost.cycles_per_tick or None

    @property
    def counted_unit(self) -> str:
        return CYCLES if is_core(self.counter) else TICKS

    @property
    def best_unit(self) -> str:
        return self.counted_unit if is_core(self.counter) or not self.cycles_per_count else ESTIMATED


def clock_of(run: Run, counter: str) -> Clock:
    return Clock(counter, run.details.boost, run.details.quiet if isinstance(run.details, Details) else None)
