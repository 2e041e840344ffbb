"""Reads the kernel's and the CPU's boost switches for one core, and says how to turn boost off."""

import os
from collections.abc import Mapping
from pathlib import Path

from ...model.boost import Signal, Verdict
from ...model.machine import Machine
from ...running import machine as here
from ...running.machine import CPU_FOLDER, read_setting

# vendor -> name, register, the bit that turns boost off
MSR_SWITCHES = {
    "GenuineIntel": ("MSR 0x1A0 bit 38", 0x1A0, 38),
    "AuthenticAMD": ("HWCR bit 25", 0xC0010015, 25),
}
FIRMWARE_NAMES = {"GenuineIntel": "Turbo Boost", "AuthenticAMD": "Core Performance Boost"}


def read_msr(core: int, register: int) -> int | None:
    """Needs root and the msr module."""
    try:
        with (here.ROOT / f"dev/cpu/{core}/msr").open("rb", buffering=0) as device:
            data = os.pread(device.fileno(), 8, register)
    except OSError:
        return None
    return int.from_bytes(data, "little") if len(data) == 8 else None


def _policy(cpus: Path, core: int) -> str:
    """A policy that covers several cores is named after the first."""
    for policy in sorted(cpus.glob("cpufreq/policy*")):
        if str(core) in (read_setting(policy / "related_cpus") or "").split():
            return policy.name
    return f"policy{core}"


def _files(core: int) -> dict[str, int]:
    """Each switch under /sys/devices/system/cpu, with the value that means off."""
    policy = _policy(here.ROOT / CPU_FOLDER, core)
    return {"intel_pstate/no_turbo": 1, "cpufreq/boost": 0, f"cpufreq/{policy}/boost": 0, f"cpu{core}/cpufreq/cpb": 0}


def _says(value: int | None, off: int) -> Verdict:
    return "unknown" if value is None else "off" if value == off else "on"


def read_signals(core: int, machine: Machine, capabilities: Mapping[str, int]) -> tuple[Signal, ...]:
    signals = []
    for name, off in _files(core).items():
        value = {"0": 0, "1": 1}.get(read_setting(here.ROOT / CPU_FOLDER / name) or "")
        signals.append(Signal(name, value, _says(value, off)))
    if machine.vendor in MSR_SWITCHES:
        name, register, bit = MSR_SWITCHES[machine.vendor]
        content = read_msr(core, register)
        value = None if content is None else content >> bit & 1
        # A hypervisor makes the register up, and a CPU without boost leaves the bit clear.
        meaningless = machine.virtual or (value == 0 and not any(capabilities.values()))
        signals.append(Signal(name, value, "unknown" if meaningless else _says(value, 1)))
    return (*signals, *(Signal(f"{name} (capability)", value, "unknown") for name, value in capabilities.items()))


def how_to_turn_off(signals: tuple[Signal, ...], core: int, machine: Machine) -> str:
    files = _files(core)
    for signal in signals:
        if signal.says == "on" and signal.name in files:
            return f"To turn boost off: echo {files[signal.name]} | sudo tee /{CPU_FOLDER}/{signal.name}"
    if machine.virtual:
        return "To turn boost off: only this virtual machine's host can. Ask its operator, or use bare metal."
    name = FIRMWARE_NAMES.get(machine.vendor, "frequency boost")
    return f"To turn boost off: the kernel has no switch left for it, so disable {name} in the firmware setup."
