"""Copies implementations out as real files: into a SUPERCOP tree, a folder of their own, or a .tar.gz."""

import gzip
import io
import os
import shutil
import tarfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import atomic
from ..errors import CheckError, InputError
from . import markers
from .markers import MARKER, NEST
from .sources import Implementation, is_supercop

# SUPERCOP searches only the folders named in its OPERATIONS file.
DISPLACED = "pace25519-displaced"
ARCHIVES = (".tar.gz", ".tgz")
LICENCE = "LICENSE"
# A submission must leave the checksums and descriptions of these alone.
IN_SUPERCOP = ("crypto_sign/ed25519", "crypto_scalarmult/curve25519", "crypto_hash/sha512", "crypto_hashblocks/sha512")

Files = dict[str, bytes]


@dataclass(frozen=True)
class Summary:
    written: list[str]
    removed: list[str]
    displaced: list[str]
    restored: list[str]
    kept: Mapping[str, str] = field(default_factory=dict)  # what holds a user's work, and how that shows


def _files(implementation: Implementation) -> Files:
    try:
        return {name: content for name, content in implementation.files().items() if name != MARKER}
    except CheckError as error:
        raise CheckError(f"{implementation.name}: {error}") from None


def _metadata(implementations: Sequence[Implementation]) -> dict[str, Files]:
    folders = {i.family: i.tree / i.family for i in implementations}
    return {
        family: {p.name: p.read_bytes() for p in sorted(folder.iterdir()) if p.is_file() and p.name != MARKER}
        for family, folder in folders.items()
    }


def _nested(implementation: Implementation) -> str:
    return implementation.name.replace(implementation.family, f"{implementation.family}/{NEST}", 1)


def _archive(directories: dict[str, Files], destination: Path) -> None:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for directory, files in sorted(directories.items()):
            for name, content in files.items():
                member = tarfile.TarInfo(f"{directory}/{name}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    atomic.replace_file(destination, gzip.compress(buffer.getvalue(), mtime=0))


def _marked(destination: Path, pattern: str) -> list[str]:
    return sorted(
        marker.parent.relative_to(destination).as_posix() for marker in destination.glob(f"{pattern}/{MARKER}")
    )


def _prune(folder: Path, stop: Path) -> None:
    while folder != stop and folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent


def _move(source: Path, target: Path, stop: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
    _prune(source.parent, stop)


def _move_all(moves: Sequence[tuple[Path, Path]], stop: Path) -> None:
    """All of them or, after a failure, none."""
    begun = []
    with atomic.uninterrupted():
        try:
            for source, target in moves:
                begun.append((source, target))
                _move(source, target, stop)
        except BaseException:
            for source, target in reversed(begun):
                if not os.path.lexists(source):
                    _move(target, source, stop)
                _prune(target.parent, stop)
            raise


@dataclass(frozen=True)
class _Plan:
    summary: Summary
    retired: list[str]  # our unchanged directories, and our unchanged files beside a primitive
    new: dict[str, Files]
    arriving: list[str]  # what of the new is moved into place: whole directories, and a primitive's files


def _plan(directories: dict[str, Files], metadata: dict[str, Files], destination: Path, *, replace: bool) -> _Plan:
    """Only what an export wrote, in that place and unchanged, is removed. All else is at most moved."""
    earlier = {place: markers.inspect(destination, place) for place in _marked(destination, "crypto_*/*/*/**")}
    primitives = {f: markers.inspect(destination, f, primitive=True) for f in _marked(destination, "crypto_*/*")}
    kept = {place: found.objection for place, found in (earlier | primitives).items() if found.objection}
    old = [place for place in earlier if place not in kept]
    new = {place: files for place, files in directories.items() if place not in kept}

    in_the_way = [place for place in new if os.path.lexists(destination / place) and place not in old]
    for place in in_the_way:
        if not replace:
            raise InputError(f"{destination / place} exists and was not written by an export: move it away")
        if (destination / DISPLACED / place).exists():
            raise InputError(f"cannot keep {destination / place}: {destination / DISPLACED / place} already exists")
    # A displaced directory returns as soon as its place is free.
    aside = sorted(p.relative_to(destination / DISPLACED).as_posix() for p in destination.glob(f"{DISPLACED}/*/*/*"))
    restored = [p for p in aside if p not in new and (p in old or not os.path.lexists(destination / p))]
    summary = Summary(list(new), [place for place in old if place not in new], in_the_way, restored, kept)

    # The marker leaves last and arrives first, so that the next export knows each file even after a kill.
    old_files = [f"{f}/{name}" for f, found in primitives.items() if f not in kept for name in (*found.files, MARKER)]
    arriving = []
    for family, files in metadata.items():
        others = {
            p.name for p in (destination / family).glob("*") if p.is_file() and f"{family}/{p.name}" not in old_files
        }
        if family not in kept and (family in primitives or not others):
            new[family] = markers.marked(family, {name: text for name, text in files.items() if name not in others})
            arriving += [f"{family}/{name}" for name in new[family]]
    return _Plan(summary, old + old_files, new, arriving + summary.written)


def _install(directories: dict[str, Files], metadata: dict[str, Files], destination: Path, *, replace: bool) -> Summary:
    with atomic.staging(destination) as stage, atomic.exclusive(destination):
        plan = _plan(directories, metadata, destination, replace=replace)
        # Everything is written before anything is moved, so a full disk changes nothing.
        for place, files in plan.new.items():
            atomic.write_files(stage / "new" / place, files)
        (stage / "held").touch()  # or the emptied staging folder would be pruned
        moves = [(destination / place, stage / "old" / place) for place in plan.retired]
        moves += [(destination / place, destination / DISPLACED / place) for place in plan.summary.displaced]
        moves += [(stage / "new" / place, destination / place) for place in plan.arriving]
        moves += [(destination / DISPLACED / place, destination / place) for place in plan.summary.restored]
        _move_all(moves, destination)
    return plan.summary


def export(implementations: Sequence[Implementation], destination: Path, *, replace: bool = False) -> Summary:
    if destination.resolve() == implementations[0].tree.resolve():
        raise InputError(f"{destination} is where the sources are; export somewhere else")
    in_supercop = is_supercop(destination)
    places = {_nested(i) if in_supercop and not replace else i.name: i for i in implementations}
    directories = {place: markers.marked(place, _files(i)) for place, i in places.items()}
    metadata = _metadata(implementations)

    if destination.name.endswith(ARCHIVES) and not destination.is_dir():
        _archive({place: markers.marked(place, files) for place, files in metadata.items()} | directories, destination)
        return Summary(list(directories), [], [], [])
    if destination.exists() and not destination.is_dir():
        raise InputError(f"{destination} is a file; give a SUPERCOP tree, an empty folder or a name ending in .tar.gz")
    if not in_supercop and any(destination.glob("[!.]*")) and not _marked(destination, "crypto_*/*/**"):
        raise InputError(f"{destination} is not a SUPERCOP tree, an earlier export or an empty folder")
    return _install(directories, metadata, destination, replace=replace)


def submit(implementations: Sequence[Implementation], destination: Path) -> Summary:
    """The archive that eBATS asks for. Unpacked over SUPERCOP it only adds files."""
    if not destination.name.endswith(ARCHIVES) or destination.is_dir():
        raise InputError(f"a submission is an archive, and {destination} is not a file name that ends in .tar.gz")
    directories = {_nested(i): _files(i) for i in implementations}
    licence = implementations[0].tree / LICENCE
    for files in directories.values():
        if LICENCE not in files and not licence.is_file():
            raise InputError(f"a submission needs a licence, and there is no {licence}")
        files[LICENCE] = files[LICENCE] if LICENCE in files else licence.read_bytes()
    metadata = {family: files for family, files in _metadata(implementations).items() if family not in IN_SUPERCOP}
    _archive(metadata | directories, destination)
    return Summary(list(directories), [], [], [])
