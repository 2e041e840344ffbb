"""Cuts an object's machine code at its labels, and says what each piece holds and refers to.

iced-x86 decodes x86, whose prefixes make a listing's text unreliable. objdump lists the other architectures.
"""

import platform
import re
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import ModuleType

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import Section, Symbol

from ..building.tools import run_tool

X86_BITS = {"EM_386": 32, "EM_X86_64": 64}
RELOCATION = re.compile(r"\s*[0-9a-f]+:?\s+R_\w+\s+([\w.$]+)")
PADDING = ("nop", "int3")
# After these, the next instruction does not run. On Arm and RISC-V too.
LEAVES = ("ret", "jmp", "ud2", "hlt", "b", "br", "bx", "j", "jr")


@dataclass
class Piece:
    section: str
    label: str
    address: int
    mnemonics: set[str] = field(default_factory=set)
    targets: set[str] = field(default_factory=set)  # the names of symbols and sections
    runs_on: bool = True  # whether the next piece may follow without a jump

    def add(self, mnemonic: str) -> None:
        self.mnemonics.add(mnemonic)
        if mnemonic not in PADDING:
            self.runs_on = mnemonic not in LEAVES


@cache
def names(enumeration: ModuleType) -> dict[int, str]:
    """Those of one of iced's enumerations."""
    return {value: name.lower() for name, value in vars(enumeration).items() if name.isupper()}


def relocations(elf: ELFFile) -> Iterator[tuple[int, Section, RelocationSection]]:
    """Each table for a section that is loaded, after that section's number and the section."""
    for table in elf.iter_sections():
        if isinstance(table, RelocationSection):
            target = elf.get_section(table["sh_info"])
            if target["sh_flags"] & SH_FLAGS.SHF_ALLOC:
                yield table["sh_info"], target, table


def _decoded(section: Section, bits: int, labels: dict[int, str], relocated: dict[int, str]) -> list[Piece]:
    import iced_x86

    code, mnemonics, starts = section.data(), names(iced_x86.Mnemonic), sorted(labels)
    pieces = [Piece(section.name, labels[start], start) for start in starts]
    ends = [*starts[1:], len(code)]
    for address, name in relocated.items():
        pieces[bisect_right(starts, address) - 1].targets.add(name)

    # Data among the code can put the decoder out of step, so it begins again wherever a jump lands.
    unread, seen = deque(starts), set()
    while unread:
        address = unread.popleft()
        number = bisect_right(starts, address) - 1
        piece = pieces[number]
        for instruction in iced_x86.Decoder(bits, code[address : ends[number] + 15], ip=address):
            if instruction.ip >= ends[number] or instruction.ip in seen:
                break
            seen.add(instruction.ip)
            piece.add(mnemonics[instruction.mnemonic])
            piece.runs_on |= address not in labels  # in doubt
            jumps = instruction.op0_kind in (iced_x86.OpKind.NEAR_BRANCH32, iced_x86.OpKind.NEAR_BRANCH64)
            if not jumps and not instruction.is_ip_rel_memory_operand:
                continue
            target = instruction.near_branch_target if jumps else instruction.ip_rel_memory_address
            # Until it is relocated, a target reads as the next instruction, which may be another function's.
            if target < len(code) and relocated.keys().isdisjoint(range(instruction.ip, instruction.next_ip)):
                piece.targets.add(pieces[bisect_right(starts, target) - 1].label)
                if jumps and target not in seen:
                    unread.append(target)
    return pieces


def _listed(path: Path, machine: str) -> list[Piece]:
    is_cross = machine == "EM_AARCH64" and platform.machine() != "aarch64"
    listing = run_tool(
        ["aarch64-linux-gnu-objdump" if is_cross else "objdump", "-drw", "--no-show-raw-insn", path], path.parent
    ).stdout
    section, pieces = "", []
    for line in listing.splitlines():
        if found := re.fullmatch(r"Disassembly of section (.+):", line):
            section = found[1]
        elif found := re.fullmatch(r"([0-9a-f]+) <(.+)>:", line):
            pieces.append(Piece(section, found[2], int(found[1], 16)))
        elif found := re.match(r"\s*[0-9a-f]+:\t(\S+)", line):
            pieces[-1].add(found[1])
            pieces[-1].targets.update(RELOCATION.findall(line) or re.findall(r"<([\w.$]+)[+>]", line))
    return pieces


def pieces(path: Path, elf: ELFFile, symbols: Sequence[Symbol], symbol_names: Sequence[str]) -> list[Piece]:
    """In the order of their addresses, section by section."""
    if (bits := X86_BITS.get(elf["e_machine"])) is None:
        return _listed(path, elf["e_machine"])
    tables = {number: table for number, _, table in relocations(elf)}
    found = []
    for number, section in enumerate(elf.iter_sections()):
        if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR and section["sh_size"]:
            labels = {s["st_value"]: s.name for s in symbols if s["st_shndx"] == number and s.name}
            entries = tables[number].iter_relocations() if number in tables else ()
            relocated = {entry["r_offset"]: symbol_names[entry["r_info_sym"]] for entry in entries}
            found += _decoded(section, bits, {0: section.name, **labels}, relocated)
    return found
