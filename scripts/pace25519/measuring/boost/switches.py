"""Reads the kernel's and the CPU's boost switches for one core."""

import os
from collections.abc import Mapping
from pathlib import Path

from ...model.boost import Signal, Verdict
from ...model.machine import Machine
from ...running.machine import CPU_FOLDER, read_setting

# vendor -> name, register, the bit that turns boost off
MSR_SWITCHES = {
    "GenuineIntel": ("MSR 0x1A0 bit 38", 0x1A0, 38),
    "AuthenticAMD": ("HWCR bit 25", 0xC0010015, 25),
}


def read_msr(root: Path, core: int, register: int) -> int | None:
    """Needs root and the msr module."""
    try:
        with (root / f"dev/cpu/{core}/msr").open("rb", buffering=0) as device:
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


def files(root: Path, core: int) -> dict[str, int]:
    """Each switch under /sys/devices/system/cpu, with the value that means off."""
    policy = _policy(root / CPU_FOLDER, core)
    return {"intel_pstate/no_turbo": 1, "cpufreq/boost": 0, f"cpufreq/{policy}/boost": 0, f"cpu{core}/cpufreq/cpb": 0}


def _says(value: int | None, off: int) -> Verdict:
    return "unknown" if value is None else "off" if value == off else "on"


def read_signals(root: Path, core: int, machine: Machine, capabilities: Mapping[str, int]) -> tuple[Signal, ...]:
    signals = []
    for name, off in files(root, core).items():
        value = {"0": 0, "1": 1}.get(read_setting(root / CPU_FOLDER / name) or "")
        signals.append(Signal(name, value, _says(value, off)))
    if machine.vendor in MSR_SWITCHES:
        name, register, bit = MSR_SWITCHES[machine.vendor]
        content = read_msr(root, core, register)
        value = None if content is None else content >> bit & 1
        # A hypervisor makes the register up, and a CPU without boost leaves the bit clear.
        meaningless = machine.virtual or (value == 0 and not any(capabilities.values()))
        signals.append(Signal(name, value, "unknown" if meaningless else _says(value, 1)))
    return (*signals, *(Signal(f"{name} (capability)", value, "unknown") for name, value in capabilities.items()))
