"""What the library's build and its dispatch take from the manifest: src/library/units.mk and choices.h."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path
from textwrap import fill

from pace25519 import __version__

from .manifest import NAME, Directory, Feature, Manifest, ManifestError, files_of, locate, look_up, resolve
from .outputs import BANNER

PREFIX = "pace25519_internal"


@dataclass(frozen=True)
class Unit:
    """Files that are compiled with one set of flags, under one namespace."""

    name: str
    sources: tuple[str, ...]  # from the top of the tree, headers included
    flags: tuple[str, ...]
    macros: tuple[str, ...] = ()  # it is built only if the compiler defines them
    features: tuple[Feature, ...] = ()  # and runs only if the CPU has these


@dataclass(frozen=True)
class Choice:
    name: str
    curve: Unit
    hash: Unit
    intel_only: bool


def _unit(root: Path, manifest: Manifest, directory: Directory, parts: Iterable[str], more: Sequence[str] = ()) -> Unit:
    folders = (*directory.folders, *more, "library")
    left_out = set(files_of(manifest, manifest.library.without))
    own = [name for name in directory.sources if not name.endswith(".h") and name not in left_out]
    sources = locate(root, folders, [*own, *files_of(manifest, parts)])
    features = directory.features.values()
    return Unit(
        directory.backend.replace("-", "_"),
        tuple(sources.values()),
        (*directory.flags, *(f"-Isrc/{folder}" for folder in folders), f"-I{directory.name}"),
        (*manifest.architectures.get(directory.architecture, ()), *(f.macro for f in features if not f.flag)),
        tuple(feature for feature in features if feature.flag),
    )


def choices(root: Path, manifest: Manifest) -> list[Choice]:
    """Fastest first."""
    directories, found = resolve(root, manifest), []
    for entry in manifest.library.backends:
        try:
            signing = look_up(directories, entry.directory, "directory")
            curve = _unit(root, manifest, signing, manifest.library.parts + entry.parts, entry.folders)
            hashes = {name: _unit(root, manifest, look_up(directories, name, "directory"), ()) for name in entry.hashes}
        except ManifestError as error:
            raise ManifestError(f"{NAME}: the library's {entry.directory}: {error}") from None
        backend = entry.directory.rpartition("/")[2]
        found += [Choice(backend, curve, unit, name in manifest.library.intel_only) for name, unit in hashes.items()]
    if unused := set(manifest.library.intel_only).difference(*(entry.hashes for entry in manifest.library.backends)):
        raise ManifestError(f"{NAME}: intel_only names {min(unused)}, which is none of the library's hashes")
    return found


def units(root: Path, manifest: Manifest) -> list[Unit]:
    folders = ("library", *manifest.library.folders, *manifest.folders)
    sources = locate(root, folders, manifest.library.shared)
    shared = Unit("shared", tuple(sources.values()), tuple(f"-Isrc/{folder}" for folder in folders))
    return [shared, *dict.fromkeys(unit for choice in choices(root, manifest) for unit in (choice.curve, choice.hash))]


def _assignment(name: str, words: Iterable[str]) -> str:
    text = fill(" ".join([name, ":=", *words]), 116, subsequent_indent="  ", break_on_hyphens=False)
    return text.replace("\n", " \\\n") + "\n"


def makefile(root: Path, manifest: Manifest) -> str:
    found = units(root, manifest)
    text = f"#{BANNER[2:-4]}\nVERSION := {__version__}\n" + _assignment("UNITS", (unit.name for unit in found))
    for unit in found:
        compiled = (source.removeprefix("src/") for source in unit.sources if not source.endswith(".h"))
        text += "\n" + _assignment(f"{unit.name}_NEEDS", unit.macros) + _assignment(f"{unit.name}_FLAGS", unit.flags)
        text += _assignment(f"{unit.name}_SOURCES", compiled)
    return text


def _where(macros: Iterable[str], line: str) -> str:
    condition = " && ".join(f"defined({macro})" for macro in dict.fromkeys(macros))
    return f"#if {condition}\n{line}\n#endif\n" if condition else f"{line}\n"


def dispatch_list(root: Path, manifest: Manifest) -> str:
    found, rows = choices(root, manifest), ""
    curves, hashes = dict.fromkeys(c.curve.name for c in found), dict.fromkeys(c.hash.name for c in found)
    text = BANNER + "".join(f"extern const backend_functions {PREFIX}_{name}_functions;\n" for name in curves)
    text += "".join(f"hashblocks_function {PREFIX}_{name}_hashblocks;\n" for name in hashes)
    for choice in found:
        features = dict.fromkeys(choice.curve.features + choice.hash.features)
        if unknown := [feature.text for feature in features if feature.cpuid is None]:
            raise ManifestError(f"{NAME}: the library cannot detect {unknown[0]} without its cpuid bit")
        instructions = sum(1 << feature.cpuid for feature in features if feature.cpuid is not None)
        registers = reduce(or_, (feature.xcr0 for feature in features), 0)
        needs = [feature.text for feature in features] + ["Intel"] * choice.intel_only
        rows += _where(
            choice.curve.macros + choice.hash.macros,
            f'  {{"{choice.name}", {{{instructions:#x}, {registers:#x}, {choice.intel_only:d}, 0}},'
            f" /* {', '.join(needs) or 'always'} */\n"
            f"   &{PREFIX}_{choice.curve.name}_functions, {PREFIX}_{choice.hash.name}_hashblocks}},",
        )
    return f"{text}\nstatic const choice choices[] = {{\n{rows}}};\n"


def generate(root: Path, manifest: Manifest) -> dict[str, str]:
    """By path from the top of the tree."""
    return {"src/library/units.mk": makefile(root, manifest), "src/library/choices.h": dispatch_list(root, manifest)}
