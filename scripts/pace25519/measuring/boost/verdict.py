"""What follows from the evidence: the clock's correction, and how to turn boost off."""

from collections.abc import Mapping
from statistics import median

from ...model.boost import Reading, Signal
from ...model.machine import Machine
from ...running.machine import CPU_FOLDER

FIRMWARE_NAMES = {"GenuineIntel": "Turbo Boost", "AuthenticAMD": "Core Performance Boost"}


def cycles_per_tick(readings: tuple[Reading, ...]) -> float | None:
    """The median confirmed chain, from during the run if there are any."""
    chains = [reading for reading in readings if reading.method == "chain" and reading.confirmed]
    chosen = [reading for reading in chains if reading.phase == "during"] or chains
    return median(reading.ratio for reading in chosen) if chosen else None


def how_to_turn_off(signals: tuple[Signal, ...], files: Mapping[str, int], machine: Machine) -> str:
    for signal in signals:
        if signal.says == "on" and signal.name in files:
            return f"To turn boost off: echo {files[signal.name]} | sudo tee /{CPU_FOLDER}/{signal.name}"
    if machine.virtual:
        return "To turn boost off: only this virtual machine's host can. Ask its operator, or use bare metal."
    name = FIRMWARE_NAMES.get(machine.vendor, "frequency boost")
    return f"To turn boost off: the kernel has no switch left for it, so disable {name} in the firmware setup."
