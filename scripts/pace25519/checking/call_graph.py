"""What may lead to what in a set of objects. In doubt there is an edge: taking an address counts as a call."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from ..building import objects as object_files
from ..errors import CheckError
from . import disassembly

# A function or a section, with its object. Without an object: whatever defines that global.
Node = tuple[Path | None, str]


class Graph:
    def __init__(self, objects: Sequence[Path]) -> None:
        self.edges: defaultdict[Node, set[Node]] = defaultdict(set)
        self.mnemonics: defaultdict[Node, set[str]] = defaultdict(set)
        for path in objects:
            with object_files.opened(path) as elf:
                self._read(path, elf)

    def _refer(self, source: Node, targets: Iterable[str]) -> None:
        self.edges[source].update((home, name) for name in targets for home in (source[0], None))

    def _read(self, path: Path, elf: ELFFile) -> None:
        sections, symbols = list(elf.iter_sections()), object_files.symbols(elf)
        # A section's own symbol has no name. SHN_UNDEF and the like are not numbers.
        homes = [sections[s["st_shndx"]] if isinstance(s["st_shndx"], int) else None for s in symbols]
        names = [symbol.name or (home.name if home else "") for symbol, home in zip(symbols, homes, strict=True)]
        at_address, function_starts = defaultdict(set), set()
        for symbol, home, name in zip(symbols, homes, names, strict=True):
            if object_files.is_exported(symbol):
                self.edges[None, name].add((path, name))
            if home and not home["sh_flags"] & SH_FLAGS.SHF_EXECINSTR:
                self.edges[path, name].add((path, home.name))
            # A piece has only one of its names. Arm's marks for code and data, such as $x, are no names.
            elif home and symbol.name and not symbol.name.startswith("$"):
                at_address[home.name, symbol["st_value"]].add((path, name))
                if symbol["st_size"]:
                    function_starts.add((home.name, symbol["st_value"]))
        for aliases in at_address.values():
            for alias in aliases:
                self.edges[alias] |= aliases
        for _, section, table in disassembly.relocations(elf):
            if not section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR and section.name != ".eh_frame":
                self._refer((path, section.name), (names[entry["r_info_sym"]] for entry in table.iter_relocations()))

        pieces = disassembly.pieces(path, elf, symbols, names)
        for piece in pieces:
            self.edges[path, piece.section].add((path, piece.label))
            self.mnemonics[path, piece.label] |= piece.mnemonics
            self._refer((path, piece.label), piece.targets)
        for piece, following in pairwise(pieces):
            # Assembly runs on past its labels. A compiled function may end in a call that does not return.
            compiled = {(piece.section, piece.address), (following.section, following.address)} <= function_starts
            if piece.runs_on and piece.section == following.section and not compiled:
                self.edges[path, piece.label].add((path, following.label))

    def reachable(self, entries: Iterable[str]) -> set[Node]:
        """All that a call of one of these globals may come to."""
        unvisited: list[Node] = [(None, entry) for entry in entries]
        for entry in unvisited:
            if not any(self.mnemonics[node] for home in self.edges[entry] for node in (home, *self.edges[home])):
                raise CheckError(f"found no machine code for {entry[1]}")
        seen = set(unvisited)
        while unvisited:
            new = self.edges[unvisited.pop()] - seen
            seen |= new
            unvisited += new
        return seen
