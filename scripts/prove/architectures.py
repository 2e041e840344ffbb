"""All that the prover needs to know about an architecture, by its name in the manifest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from .aarch64 import disassembly, emulated, machine, mutations
from .algebra.facts import Facts
from .amd64 import disassembly as amd64_disassembly
from .amd64 import machine as amd64_machine
from .amd64 import mutations as amd64_mutations
from .amd64 import native
from .instructions import Instruction
from .routine import Routine
from .symbolic.machine import Machine
from .tools import tool_for
from .trials import Runner


@dataclass(frozen=True)
class Architecture:
    compiler: str  # the default
    objdump: tuple[str, ...]
    decode: Callable[[int, str], Instruction]
    machine: Callable[[Routine, Facts], Machine]
    # For the mutants, which check the prover against a real or emulated CPU.
    wrong_carries: Callable[[Instruction], Iterable[Instruction]]
    register_classes: Sequence[set[str]]
    runnable: Callable[[Sequence[Routine]], list[Runner]]


ARCHITECTURES = {
    "amd64": Architecture(
        tool_for("x86_64", "gcc"),
        (tool_for("x86_64", "objdump"), "-M", "intel"),
        amd64_disassembly.decode,
        amd64_machine.Machine,
        amd64_mutations.wrong_carries,
        amd64_mutations.REGISTER_CLASSES,
        native.runnable,
    ),
    "aarch64": Architecture(
        tool_for("aarch64", "gcc"),
        (tool_for("aarch64", "objdump"),),
        disassembly.decode,
        machine.Machine,
        mutations.wrong_carries,
        mutations.REGISTER_CLASSES,
        emulated.runnable,
    ),
}
