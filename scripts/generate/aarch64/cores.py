"""The pipelines for which code is ordered, from Arm's Software Optimization Guides."""

from collections.abc import Mapping
from dataclasses import dataclass

_KINDS = {
    "multiply": ("mul x", "umulh x"),
    "short multiply": ("mul w", "umull x", "umaddl x", "fmov d", "dup v"),  # a move to a vector takes that pipe too
    "vector multiply": ("mul v", "umull v", "umlal v"),
    "shift": ("ushr v", "usra v", "shl v", "sli v", "fmov x", "umov x"),
    "load": ("ldr", "ldp"),
    "store": ("str", "stp"),
    "hash": ("sha512",),
}


@dataclass(frozen=True)
class Core:
    times: Mapping[str, tuple[int, str]]  # by kind of instruction: its latency, and the pipes that it runs on
    per_cycle: Mapping[str, int]
    window: int  # how far an instruction may run ahead of its turn

    def time(self, template: str) -> tuple[int, str]:
        usual = "integer" if template.partition(" ")[2][0] in "xw" else "vector"
        return self.times[next((kind for kind, starts in _KINDS.items() if template.startswith(starts)), usual)]


# It also stands for Cortex-A72 and A76.
NEOVERSE_N1 = Core(
    {
        "integer": (1, "I"),
        "short multiply": (2, "M"),
        "vector": (2, "V"),
        "vector multiply": (4, "V0"),
        "shift": (3, "V"),
        "load": (5, "L"),
        "store": (1, "L"),
    },
    {"I": 2, "M": 1, "V0": 1, "V": 2, "L": 2},
    window=20,
)
NEOVERSE_V2 = Core(
    {
        "integer": (1, "I"),
        "multiply": (3, "M"),
        "short multiply": (3, "M"),
        "vector": (2, "V"),
        "shift": (2, "V"),
        "hash": (2, "V"),
        "load": (4, "L"),
        "store": (1, "L"),
    },
    {"I": 4, "M": 2, "V": 4, "L": 3},
    window=24,
)
