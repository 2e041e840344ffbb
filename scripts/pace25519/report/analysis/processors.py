"""The microarchitecture of a run's CPU. In a virtual machine the brand string says only "AMD EPYC" or "Xeon".

A run holds the numbers of CPUID, or Arm's part numbers. archspec lists the latter. It knows an x86 only by the features
of the machine that it runs on, which a stored run lacks, so those are listed here.
"""

import re
from collections.abc import Mapping, Sequence

from ...data.log import AND
from ...runs import Run

# family -> name -> models
INTEL: Mapping[int, Mapping[str, Sequence[int]]] = {
    6: {
        "Core 2": (0x0F, 0x16, 0x17, 0x1D),
        "Nehalem": (0x1A, 0x1E, 0x1F, 0x2E),
        "Westmere": (0x25, 0x2C, 0x2F),
        "Sandy Bridge": (0x2A, 0x2D),
        "Ivy Bridge": (0x3A, 0x3E),
        "Haswell": (0x3C, 0x3F, 0x45, 0x46),
        "Broadwell": (0x3D, 0x47, 0x4F, 0x56),
        "Skylake": (0x4E, 0x5E),
        "Kaby or Coffee Lake": (0x8E, 0x9E),
        "Comet Lake": (0xA5, 0xA6),
        "Cannon Lake": (0x66,),
        "Ice Lake": (0x6A, 0x6C, 0x7D, 0x7E),
        "Tiger Lake": (0x8C, 0x8D),
        "Rocket Lake": (0xA7,),
        "Alder Lake": (0x97, 0x9A),
        "Raptor Lake": (0xB7, 0xBA, 0xBF),
        "Meteor Lake": (0xAA, 0xAC),
        "Arrow Lake": (0xB5, 0xC5, 0xC6),
        "Lunar Lake": (0xBD,),
        "Sapphire Rapids": (0x8F,),
        "Emerald Rapids": (0xCF,),
        "Granite Rapids": (0xAD, 0xAE),
    }
}
AMD: Mapping[int, Mapping[str, Sequence[int]]] = {
    0x17: {"Zen": range(0x30), "Zen 2": range(0x30, 0xB0)},
    0x19: {
        "Zen 3": (*range(0x10), *range(0x20, 0x60)),
        "Zen 4": (*range(0x10, 0x20), *range(0x60, 0x80), *range(0xA0, 0xB0)),
    },
    0x1A: {"Zen 5": (*range(0x30), *range(0x40, 0x50), *range(0x60, 0x80))},
}
# Three generations of Xeon share one model, and differ in their first stepping.
XEON_SP, XEON_SP_STEPPINGS = (6, 0x55), {10: "Cooper Lake", 5: "Cascade Lake", 0: "Skylake-SP"}
_SPELLINGS = {"thunderx2": "ThunderX2", "a64fx": "A64FX"}


def _x86(vendor: str, family: int, model: int, stepping: int | None) -> str:
    if vendor == "GenuineIntel" and (family, model) == XEON_SP and stepping is not None:
        return next(name for first, name in XEON_SP_STEPPINGS.items() if stepping >= first)
    names = INTEL if vendor == "GenuineIntel" else AMD if vendor == "AuthenticAMD" else {}
    return next((name for name, models in names.get(family, {}).items() if model in models), "")


def _arm(implementer: int, part: int) -> str:
    from archspec.cpu import TARGETS, schema

    vendor = schema.TARGETS_JSON["conversions"]["arm_vendors"].get(f"{implementer:#04x}")
    found = (t.name for t in TARGETS.values() if (t.vendor, t.cpu_part) == (vendor, f"{part:#05x}"))
    name: str = next(found, "")
    return _SPELLINGS.get(name, name.replace("_", " ").title())


def _of_signature(vendor: str, signature: str) -> str:
    if found := re.fullmatch(r"cpu family (\d{1,4}), model (\d{1,4})(?:, stepping (\d{1,4}))?", signature):
        return _x86(vendor, int(found[1]), int(found[2]), int(found[3]) if found[3] else None)
    if found := re.search(r"CPU implementer (0x[0-9a-f]{2}), CPU part (.*)", signature):
        names = [_arm(int(found[1], 16), int(part, 16)) for part in re.findall("0x[0-9a-f]{3}", found[2])]
        return AND.join(names) if all(names) else ""
    return ""


def _of_cpuid(line: str) -> str:
    """SUPERCOP's `cpuid` line: the vendor with EAX and EDX of leaf 1, or Arm's MIDR."""
    if found := re.fullmatch(r"(\w+)-([0-9a-f]{8})-[0-9a-f]{8}", line):
        eax = int(found[2], 16)
        return _x86(found[1], (eax >> 8 & 15) + (eax >> 20 & 255), eax >> 4 & 15 | eax >> 12 & 240, eax & 15)
    if re.fullmatch(r"[0-9a-f]{8}", line):
        return _arm(int(line, 16) >> 24, int(line, 16) >> 4 & 0xFFF)
    return ""


def microarchitecture(run: Run) -> str:
    """Such as Zen 4, or nothing."""
    machine = run.details.machine
    return _of_signature(machine.vendor, machine.signature) or _of_cpuid(machine.cpu.removeprefix("cpuid "))


def is_hybrid(run: Run) -> bool:
    """Whether SUPERCOP's log shows several kinds of core."""
    machine = run.details.machine
    return not run.interleaved and AND in machine.cpu + machine.signature


def name(run: Run) -> str:
    return microarchitecture(run) or run.details.machine.cpu
