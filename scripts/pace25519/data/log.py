"""What the log at the end of a SUPERCOP data file says about the machine."""

import re

from ..model.boost import Boost, Signal, decide
from ..model.machine import Machine

# /proc/cpuinfo, lscpu, and macOS's system_profiler.
FIELDS = {
    "cpu": ("model name", "Model name", "Processor Name", "Chip", "cpu model", "cpu", "Processor", "uarch"),
    "vendor": ("vendor_id", "Vendor ID"),
    "signature": ("cpu family", "model", "stepping", "CPU implementer", "CPU part"),
    "flags": ("flags",),
    "other": ("Hypervisor vendor", "CPU(s)"),
}
FIELD = re.compile(rf"({'|'.join(re.escape(name) for names in FIELDS.values() for name in names)})\s*:\s*(\S.*)")
# These differ between the cores of a hybrid CPU. Each kind is named, with AND between them.
OF_A_CORE, MAX_KINDS, AND = ("model name", "Model name", "uarch", "CPU part"), 4, " + "
SWITCH = re.compile(r"/sys/devices/system/cpu/(intel_pstate/no_turbo|cpu\d+/cpufreq/cpb|cpufreq/boost):([01])")
UNKNOWN_CPU = "unknown CPU"


def names_cpu(machine: Machine) -> bool:
    """Whether a log gave the CPU's name."""
    return machine.cpu != UNKNOWN_CPU and not machine.cpu.startswith("cpuid ")


class Log:
    def __init__(self) -> None:
        self._fields: dict[str, list[str]] = {}
        self._signals: dict[str, Signal] = {}

    def read(self, text: str) -> bool:
        """Takes a line without its plus sign, and says whether it was new evidence."""
        if (switch := SWITCH.fullmatch(text)) and switch[1] not in self._signals:
            name, state = switch[1], int(switch[2])
            self._signals[name] = Signal(name, state, "off" if state == name.endswith("no_turbo") else "on")
            return True
        if field := FIELD.fullmatch(text):
            values, value = self._fields.setdefault(field[1], []), " ".join(field[2].split())
            if value not in values and len(values) < (MAX_KINDS if field[1] in OF_A_CORE else 1):
                values.append(value)
                return True
        return False

    def machine(self, cpuid: str) -> Machine:
        """Without a log, the `cpuid` line is all that names the CPU."""
        fields = {name: AND.join(values) for name, values in self._fields.items()}

        def first(what: str) -> str:
            return next((fields[name][:200] for name in FIELDS[what] if name in fields), "")

        cores = fields.get("CPU(s)", "")
        signature = ", ".join(f"{name} {fields[name][:32]}" for name in FIELDS["signature"] if name in fields)
        return Machine(
            cpu=first("cpu") or (f"cpuid {cpuid}" if cpuid else UNKNOWN_CPU),
            vendor=first("vendor"),
            signature=signature,
            virtual="Hypervisor vendor" in fields or "hypervisor" in fields.get("flags", "").split(),
            cores=int(cores) if re.fullmatch(r"[0-9]{1,6}", cores) else 0,
            kernel="",
        )

    def boost(self) -> Boost:
        signals = tuple(self._signals.values())
        if not signals:
            reason = "the file's log shows no boost switch" if self._fields else "the file has no log"
            return Boost("unknown", reason, None, (), (), ())
        # SUPERCOP does not pin its work, so a switch for one core counts as off only if all the others are.
        a_core_boosts = any(s.name.endswith("cpb") and s.says == "on" for s in signals)
        counted = tuple(s for s in signals if not (a_core_boosts and s.name.endswith("cpb") and s.says == "off"))
        verdict, reason = decide(counted, (), nominal_ticks=False)
        return Boost(verdict, f"in the file's log, {reason}", None, (), signals, ())
