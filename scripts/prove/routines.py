"""Finds the assembly of the directories and the library, and builds each file as the manifest declares it."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from generate import library, manifest
from generate.manifest import Directory
from pace25519.building import compilers, contract, sources
from pace25519.errors import InputError

from . import elf, routine
from .architectures import ARCHITECTURES
from .errors import ProofError
from .routine import NAMESPACE, Routine
from .special import NOT_PROVED
from .tools import run_tool

# Whole point operations that are written in vector C, and the assembly that each file calls.
COMPILED = {"ge4.c": "fe4_arith.S"}
# The stack protector would bring in the C library.
FLAGS = ("-O2", "-fPIE", "-fno-stack-protector")
DEFINITION = re.compile(r"^(?:void |FUNCTION\(CRYPTO_NAMESPACE\()(\w+)", re.MULTILINE)


def declared(tree: Path) -> Mapping[str, Directory]:
    """By the tree's own manifest or, for a tree of bare directories, by this checkout's."""
    try:
        return manifest.directories(tree if (tree / manifest.NAME).exists() else manifest.ROOT)
    except manifest.ManifestError as error:
        raise InputError(str(error)) from None


def files(directory: Path) -> list[Path]:
    """Those of an implementation directory whose object code is examined, whether or not the manifest lists them."""
    return sorted(file for file in directory.iterdir() if file.suffix in (".s", ".S") or file.name in COMPILED)


def source_of(file: Path, tree: Path) -> str:
    return os.path.relpath(file.resolve(), tree.resolve())


def _objects(file: Path, directory: Directory | None, compiler: Sequence[str], scratch: Path) -> list[Path]:
    """The file's object, and then that of the assembly that it calls."""
    if directory is None:
        raise ProofError(f"its directory is not declared in {manifest.NAME}")
    if directory.architecture not in ARCHITECTURES:
        raise ProofError(f"its back end is {directory.architecture or 'portable'}, which the prover does not know")
    flags = [
        *directory.flags,
        *contract.macros(NAMESPACE),
        f"-I{file.parent}",
        f"-I{manifest.ROOT}/src/common",
        "-fno-lto",
    ]
    parts = [file, file.with_name(COMPILED[file.name])] if file.name in COMPILED else [file]
    for part in parts:
        run_tool(*compiler, *flags, "-c", "-o", scratch / f"{part.name}.o", part)
    return [scratch / f"{part.name}.o" for part in parts]


def _routines(blank: Routine, objects: Sequence[Path], compiler: Sequence[str]) -> list[Routine]:
    """The global functions of the first object. Linking resolves its references to constants and to the others."""
    symbols = list(elf.code_symbols(objects[0], only_global=True))
    if not symbols:
        raise ProofError("its object defines no global function")
    linked = objects[0].with_name("linked")
    run_tool(*compiler, "-nostdlib", "-static", "-Wl,-e,0", elf.KEEP_SECTIONS_APART, "-o", linked, *objects)
    on = ARCHITECTURES[blank.architecture]
    read = routine.read(blank, symbols, linked, on.objdump, on.decode, with_neighbours=len(objects) > 1)
    # An exempt routine must build, but may use instructions that the prover cannot read.
    return [replace(each, fault="") if each.name in NOT_PROVED else each for each in read]


def _unbuilt(blank: Routine, file: Path, error: ProofError) -> Iterator[Routine]:
    """With no object to ask, the names come from the source."""
    text = file.read_text("utf-8", "replace") if file.is_file() else ""
    for name in DEFINITION.findall(text) or ["(the whole file)"]:
        yield replace(blank, name=name, fault=str(error))


def _every_file(tree: Path) -> Iterator[tuple[Path, Directory | None]]:
    directories = declared(tree)
    for implementation in sources.find(tree):
        for file in files(implementation.path):
            yield file, directories.get(implementation.name)
    if (tree / manifest.NAME).exists():
        linked = {source for directory in directories.values() for source in directory.sources.values()}
        for group in library.backends(tree, manifest.read(tree)).values():
            own = (source for source in group.sources if source.endswith(".S") and source not in linked)
            yield from ((tree / source, group.directory) for source in own)


def _compiler(cc: str) -> tuple[list[str], str]:
    """The command, and its architecture."""
    described = compilers.describe(cc)
    if described.abi not in ARCHITECTURES:
        raise InputError(
            f"the proofs need a compiler for {' or '.join(ARCHITECTURES)}, and {cc!r} is for {described.abi}"
        )
    program, *options = described.command
    return [program, *FLAGS, *options], described.abi


def find(tree: Path, cc: str | None = None) -> list[Routine]:
    """Every routine, once, however many directories link it. One that cannot be built or read has a fault.

    With a compiler, those of the other architectures are left out.
    """
    found: dict[tuple[object, ...], list[Routine]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for file, directory in _every_file(tree):
            field, features = (directory.field, frozenset(directory.features)) if directory else ("", frozenset[str]())
            on = ARCHITECTURES.get(directory.architecture) if directory else None
            compiler, architecture = _compiler(cc or (on.compiler if on else "cc"))
            if on and on is not ARCHITECTURES[architecture]:
                continue
            blank = Routine(source_of(file, tree), "", field, features, architecture=architecture)
            try:
                objects = _objects(file, directory, compiler, Path(scratch))
                key = (blank.source, field, *(path.read_bytes() for path in objects))
                # Code that several back ends share may use only what all of them declare.
                shared = [replace(each, features=each.features & features) for each in found.get(key, [])]
                found[key] = shared or _routines(blank, objects, compiler)
            except ProofError as error:
                found.setdefault((blank.source, field), list(_unbuilt(blank, file, error)))
    return sorted((each for group in found.values() for each in group), key=lambda each: each.source)
