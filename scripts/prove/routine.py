"""A function's object code, as the proofs take it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import elf
from .elf import Constants
from .errors import ProofError
from .instructions import Instruction
from .tools import run_tool

NAMESPACE = "proved"
NO_CONSTANTS = Constants()


@dataclass(frozen=True)
class Routine:
    """One global function of one file."""

    source: str  # with links followed, from the top of the tree: src/backend/amd64/adx/fe_arith.S
    name: str  # without the namespace
    field: str  # from the manifest: such as radix51, or "" for none
    features: frozenset[str]  # from the manifest: what the CPU is sure to have
    instructions: tuple[Instruction, ...] = ()
    constants: Constants = NO_CONSTANTS
    neighbours: tuple[Instruction, ...] = ()  # for a compiled one, the rest of the code that it was linked with
    fault: str = ""  # why there are no instructions
    architecture: str = "amd64"

    def __str__(self) -> str:
        return f"{self.source}:{self.name}"

    @property
    def code(self) -> list[Instruction]:
        """All that it can reach, in order."""
        return sorted(self.instructions + self.neighbours, key=lambda instruction: instruction.address)


def listing(objdump: Sequence[str], linked: Path) -> dict[int, str]:
    """Each instruction's line, by its address."""
    text = run_tool(*objdump, "-d", "-z", "-w", "--no-show-raw-insn", linked)
    return {int(address, 16): line for address, line in re.findall(r"^ *([0-9a-f]+):\t(.*)$", text, re.MULTILINE)}


def read(
    blank: Routine,
    symbols: list[str],
    linked: Path,
    objdump: Sequence[str],
    decode: Callable[[int, str], Instruction],
    *,
    with_neighbours: bool,
) -> Iterator[Routine]:
    """These functions of a linked file, in order. The blank gives what they have in common."""
    lines, constants = listing(objdump, linked), elf.constants(linked)
    spans = elf.code_symbols(linked, only_global=False)  # the linker makes hidden symbols local
    for symbol in sorted(symbols, key=lambda symbol: spans[symbol].start):
        named = replace(blank, name=symbol.removeprefix(f"{NAMESPACE}_"), constants=constants)
        span = spans[symbol]
        try:
            if span.start not in lines:
                raise ProofError("does not start at an instruction")
            decoded = [decode(at, text) for at, text in lines.items() if with_neighbours or at in span]
        except ProofError as error:
            yield replace(named, fault=str(error))
        else:
            own, others = (tuple(x for x in decoded if (x.address in span) == inside) for inside in (True, False))
            yield replace(named, instructions=own, neighbours=others)
