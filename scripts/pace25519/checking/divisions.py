"""Finds division instructions in object code. Their time depends on the operands, which Valgrind does not report."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from .call_graph import Graph

# Integer, x87 and vector divisions and square roots; RISC-V's remainders; the compilers' helper routines.
INSTRUCTION = re.compile(r"(v|f|fi|i|s|u)?(div|sqrt)\w*(\.\w+)?|fprem1?|remu?w?")
HELPER = re.compile(r"__(aeabi_u?[il]div(mod)?|u?(div|mod|divmod)[sdt]i[34])|l{0,2}div|fmod[fl]?")


def in_graph(graph: Graph, entries: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each function that divides and that a call of one of these globals may reach, with its instruction."""
    for node in graph.reachable(entries):
        dividing = [*filter(INSTRUCTION.fullmatch, graph.mnemonics[node])]
        dividing += (name for _, name in graph.edges[node] if HELPER.fullmatch(name))
        if dividing:
            yield node[1], min(dividing)


def reachable(objects: Sequence[Path], entries: Iterable[str]) -> Iterator[tuple[str, str]]:
    return in_graph(Graph(objects), entries)
