"""Joins what SUPERCOP measured on one machine at several times, since each `./do-part` writes a file of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ..runs import Data, Imported, Run, supercop_releases
from .log import names_cpu

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Piece:
    """A run by SUPERCOP, or some of its primitives."""

    name: str
    data: Data
    details: Imported
    cpuid: str


def _agree(first: Piece, second: Piece) -> bool:
    """Whether nothing shows another machine, or another setting of its boost."""

    def facts(piece: Piece) -> tuple[object, ...]:
        host, machine, verdict = piece.details.host, piece.details.machine, piece.details.boost.boost
        return host, piece.cpuid, names_cpu(machine) and machine.cpu, verdict != "unknown" and verdict

    return all(a == b for a, b in zip(facts(first), facts(second), strict=True) if a and b)


def _by_machine(pieces: Iterable[Piece]) -> list[list[Piece]]:
    machines: list[list[Piece]] = []
    for piece in pieces:
        if same := next((found for found in machines if all(_agree(piece, other) for other in found)), None):
            same.append(piece)
        else:
            machines.append([piece])
    return machines


def _families(data: Data) -> set[str]:
    return {build.family for build in {m.build for m in data.measurements} | {o.build for o in data.outputs}}


def _only(data: Data, families: set[str]) -> Data:
    return replace(
        data,
        measurements=tuple(m for m in data.measurements if m.build.family in families),
        outputs=tuple(o for o in data.outputs if o.build.family in families),
        unverified=frozenset(build for build in data.unverified if build.family in families),
        object_sizes={build: size for build, size in data.object_sizes.items() if build.family in families},
        sizes={family: sizes for family, sizes in data.sizes.items() if family in families},
    )


def _by_age(newest_first: Iterable[Piece]) -> list[list[Piece]]:
    """The latest measuring of each primitive, then the one before it, and so on. Each list has its oldest first."""
    ages: defaultdict[int, list[Piece]] = defaultdict(list)
    later: Counter[str] = Counter()
    for piece in newest_first:
        families = _families(piece.data)
        found = {later[family] for family in families} or {0}
        for age in found:
            share = {family for family in families if later[family] == age}
            ages[age].insert(0, replace(piece, data=_only(piece.data, share)) if len(found) > 1 else piece)
        later.update(families)
    return [ages[age] for age in sorted(ages)]


def _merged(mappings: Iterable[Mapping[_Key, _Value]]) -> dict[_Key, _Value]:
    return {key: value for mapping in mappings for key, value in mapping.items()}


def _data(parts: Sequence[Data]) -> Data:
    compilers: defaultdict[str, dict[str, None]] = defaultdict(dict)  # one may have been upgraded in between
    for data in parts:
        for name, version in data.compiler_versions.items():
            compilers[name][version] = None
    return Data(
        tuple(m for data in parts for m in data.measurements),
        tuple(output for data in parts for output in data.outputs),
        frozenset(build for data in parts for build in data.unverified),
        _merged(data.object_sizes for data in parts),
        _merged(data.sizes for data in parts),
        {name: " and ".join(versions) for name, versions in compilers.items()},
        _merged(data.implementation_versions for data in parts),
    )


def _details(parts: Sequence[Imported]) -> Imported:
    known = [each.boost for each in parts if each.boost.boost != "unknown"]
    boost = known[-1] if known else max((each.boost for each in parts), key=lambda boost: len(boost.signals))
    if 0 < len(known) < len(parts):  # a warning for some figures must stand, but "off" would vouch for all
        verdict = boost.boost if boost.boost == "on" else "unknown"
        boost = replace(boost, boost=verdict, reason=f"{boost.reason}; but that log covers only some of the primitives")
    tool = supercop_releases(word for each in parts for word in each.tool.split() if word.isdigit())
    return replace(parts[-1], tool=tool, boost=boost, cut_off=any(each.cut_off for each in parts))


def join(pieces: Sequence[Piece]) -> list[Run]:
    """Takes and gives the oldest first. No figure is lost, and none is pooled with another."""
    runs = []
    for found in _by_machine(reversed(pieces)):
        machines = (piece.details.machine for piece in found)
        machine = max(machines, key=lambda each: (names_cpu(each), each.cpu.startswith("cpuid ")))
        for parts in _by_age(found):
            name, data, details = parts[-1].name, parts[-1].data, parts[-1].details
            if len(parts) > 1:
                name += f"+{len(parts) - 1}"
                data, details = _data([part.data for part in parts]), _details([part.details for part in parts])
            runs.append(Run(name, data, replace(details, machine=machine)))
    return runs[::-1]
