"""What each counter counts, by SUPERCOP's name for it."""

HARDWARE_COUNTER = "default-perfevent"
NOMINAL_TICKS = ("amd64-tsc",)  # counters that run at the CPU's nominal frequency
TICK_COUNTERS = (*NOMINAL_TICKS, "arm64-vct", "default-monotonic")


def counts_core_cycles(counter: str) -> bool:
    return counter == HARDWARE_COUNTER or "pmc" in counter
