"""Reads implementations.toml: what each implementation directory is, and which files of src/ it is made of."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal, TypeVar

import msgspec

ROOT = Path(__file__).resolve().parents[2]
NAME = "implementations.toml"
CONFIG, NEEDS = "config.h", "needs.h"
# Headers that are written from the manifest, and those that SUPERCOP supplies.
WRITTEN = CONFIG, NEEDS, "plans.h"
SUPPLIED = re.compile(r"(crypto_\w+|randombytes)\.h")

T = TypeVar("T")


class ManifestError(Exception):
    """The message names the entry at fault."""


class _Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Feature(_Entry, frozen=True):
    text: str
    macro: str
    flag: str = ""  # empty for what no flag can give a target
    bit: int | None = None  # in EBX of CPUID leaf 7, or in AT_HWCAP
    xcr0: int = 0  # the kinds of register that the operating system must save for it


class Backend(_Entry, frozen=True):
    folders: tuple[str, ...]
    architecture: str = ""  # SUPERCOP's name; empty for portable code
    features: tuple[str, ...] = ()
    field: str = ""


class Primitive(_Entry, frozen=True):
    api: dict[str, int]
    folders: tuple[str, ...] = ()


class Declaration(_Entry, frozen=True):
    parts: tuple[str, ...]
    backend: str = ""
    folders: tuple[str, ...] = ()
    numbers: dict[str, int] = {}
    library: str = ""  # from outside the project


class LibraryBackend(_Entry, frozen=True):
    like: str  # the directory that gives its back end, folders and numbers
    units: dict[str, tuple[str, ...]] = {}  # each job's parts
    common: tuple[str, ...] = ()
    same_parts: str = ""  # a back end that gives those two
    borrows: str = ""
    folders: tuple[str, ...] = ()  # in place of the directory's own
    numbers: dict[str, int] = {}
    flags: tuple[str, ...] = ()


class Plan(_Entry, frozen=True):
    name: str
    backend: str
    units: dict[str, str]  # by job: the back ends that differ from the plan's
    lone: dict[str, str] = {}
    kind: Literal["any", "intel", "ice_lake", "zen1", "slow_multiplier"] = "any"


class WarmUp(_Entry, frozen=True):
    architecture: str
    flags: tuple[str, ...]
    jobs: dict[str, tuple[str, ...]]  # the files that a single call runs through, on any back end


class Library(_Entry, frozen=True):
    shared: tuple[str, ...]
    folders: tuple[str, ...]  # where its files look before the common ones
    default_flags: dict[str, tuple[str, ...]]  # by the macro that a compiler must define to get them
    flags: tuple[str, ...]
    jobs: dict[str, tuple[str, ...]]
    warm_up: WarmUp
    backends: dict[str, LibraryBackend]
    plans: tuple[Plan, ...]


class Manifest(_Entry, frozen=True):
    implementors: tuple[str, ...]
    folders: tuple[str, ...]
    architectures: dict[str, tuple[str, ...]]
    features: dict[str, Feature]
    numbers: dict[str, str]
    parts: dict[str, tuple[str, ...]]
    backends: dict[str, Backend]
    primitives: dict[str, Primitive]
    directories: dict[str, Declaration]
    library: Library


@dataclass(frozen=True)
class Directory:
    """A declaration with its references followed."""

    name: str  # crypto_sign/ed25519/ref
    backend: str
    architecture: str
    features: Mapping[str, Feature]
    field: str
    library: str
    api: Mapping[str, int]
    numbers: Mapping[str, int]
    folders: tuple[str, ...]  # under src/, in the order of search
    sources: Mapping[str, str]  # each linked file's path from the top of the tree, by its name

    @property
    def flags(self) -> list[str]:
        """With these, any compiler for its architecture can build it, whatever the CPU."""
        return [feature.flag for feature in self.features.values() if feature.flag]


def look_up(table: Mapping[str, T], key: str, kind: str) -> T:
    if key not in table:
        raise ManifestError(f"there is no {kind} {key!r}")
    return table[key]


def includes(file: Path) -> list[str]:
    """The project's headers that a file names."""
    return re.findall(r'^#include "([^"]+)"', file.read_text("utf-8"), re.MULTILINE)


def files_of(manifest: Manifest, parts: Iterable[str], within: tuple[str, ...] = ()) -> Iterator[str]:
    for part in parts:
        if part in within:
            raise ManifestError(f"the list of parts {part!r} holds itself")
        if "." in part:
            yield part
        else:
            yield from files_of(manifest, look_up(manifest.parts, part, "list of parts"), (*within, part))


def locate(root: Path, folders: Sequence[str], names: Iterable[str]) -> dict[str, str]:
    """These files and every header that they lead to, each from the first folder that has it."""
    found: dict[str, str] = {}
    unread = list(names)
    while unread:
        name = unread.pop()
        if name in found or name in WRITTEN or SUPPLIED.fullmatch(name):
            continue
        path = next((path for folder in folders if (root / (path := f"src/{folder}/{name}")).is_file()), None)
        if path is None:
            raise ManifestError(f"{name} is in none of its folders: {', '.join(folders)}")
        found[name] = path
        unread += includes(root / path)
    return dict(sorted(found.items()))


def directory(root: Path, manifest: Manifest, name: str, entry: Declaration) -> Directory:
    primitive = look_up(manifest.primitives, str(PurePosixPath(name).parent), "primitive")
    backend = look_up(manifest.backends, entry.backend, "back end") if entry.backend else Backend(())
    for number in entry.numbers:
        look_up(manifest.numbers, number, "number")
    folders = backend.folders + entry.folders + primitive.folders + manifest.folders
    return Directory(
        name=name,
        backend=entry.backend,
        architecture=backend.architecture,
        features={feature: look_up(manifest.features, feature, "feature") for feature in backend.features},
        field=backend.field,
        library=entry.library,
        api=primitive.api,
        numbers=entry.numbers,
        folders=folders,
        sources=locate(root, folders, files_of(manifest, entry.parts)),
    )


def read(root: Path = ROOT) -> Manifest:
    try:
        manifest = msgspec.toml.decode((root / NAME).read_text("utf-8-sig"), type=Manifest)
    except (OSError, ValueError, msgspec.MsgspecError) as error:
        raise ManifestError(f"{root / NAME}: {error}") from None
    backends = manifest.library.backends
    for name, entry in backends.items():
        if entry.same_parts:
            model = look_up(backends, entry.same_parts, "back end")
            backends[name] = msgspec.structs.replace(entry, common=model.common, units=model.units)
    return manifest


def resolve(root: Path, manifest: Manifest) -> dict[str, Directory]:
    found = {}
    for name, entry in sorted(manifest.directories.items()):
        try:
            found[name] = directory(root, manifest, name, entry)
        except ManifestError as error:
            raise ManifestError(f"{NAME}: {name}: {error}") from None
    return found


@cache
def directories(root: Path = ROOT) -> Mapping[str, Directory]:
    """Every directory that the tree declares, by name."""
    return resolve(root, read(root))
