"""Compiles implementations under SUPERCOP's contract, and links each to the harness."""

import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from ..atomic import write_files
from ..errors import CheckError, InputError
from . import contract, crates, objects, outside, own_library, s2n_bignum
from .cache import ADVICE, Cache, digest
from .compilers import Compiler, at_level
from .operations import AT_ONCE, OPERATIONS
from .sources import Implementation
from .tools import run_tool

HARNESS = Path(__file__).resolve().parents[1] / "harness"
# a function that an implementation may have -> the harness file that then applies
EXTRAS = {
    "open_batch": "sign_batch.c",
    "open_prepared": "sign_prepared.c",
    **{job.function: "at_once.c" for job in AT_ONCE.values()},
    "library_version": "peer.c",
}
SUPPORT = ("operation.c", "streams.c", "supplied.c")  # what every program that calls an operation links
WORKER = ("worker.c", "counter.c", "evict.c", "guard.c", "quiet.c", *SUPPORT)
# the start of an included header's name -> how to link its library
LIBRARIES = {
    "openssl/": ("-lcrypto",),
    "sodium/": ("-lsodium",),
    "lib25519": ("-l25519", "-Wl,--defsym=randombytes_internal_void_voidstar_longlong=randombytes"),
    "s2n-bignum": (s2n_bignum.LINK_FLAG,),
    "gmp": ("-lgmp",),
}


@dataclass(frozen=True)
class Library:
    """One implementation, compiled."""

    objects: tuple[Path, ...] = ()  # always machine code, so what is examined is what runs
    prefix: str = ""  # its namespace
    link_flags: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    exports: frozenset[str] = frozenset()  # without the namespace
    code_size: int = 0
    table_size: int = 0
    strays: tuple[str, ...] = ()  # globals outside the namespace, which only another author's code may have


def _encoded(headers: Mapping[str, str]) -> dict[str, bytes]:
    return {name: text.encode() for name, text in headers.items()}


def _contents(path: Path) -> objects.Contents:
    return msgspec.json.decode(path.with_name(".contents").read_bytes(), type=objects.Contents)


def _warnings(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(line for path in paths for line in path.with_name(".warnings").read_text("utf-8").splitlines())


def _link_flags(files: Mapping[str, bytes]) -> tuple[str, ...]:
    included = contract.includes(files)
    return tuple(
        flag for start, flags in LIBRARIES.items() if any(h.startswith(start) for h in included) for flag in flags
    )


def _describe(implementation: Implementation, finished: Sequence[Path], prefix: str) -> Library:
    found = [_contents(path) for path in finished]
    # Names with two leading underscores, or with a dot, are the compiler's own.
    names = [name for each in found for name in each.defined if not name.startswith("__") and "." not in name]
    strays = tuple(name for name in names if not name.startswith((prefix, f"_{prefix}")))
    if strays and not implementation.is_guest:
        raise CheckError(f"exports {strays[0]} outside its namespace: name it through CRYPTO_NAMESPACE")
    for suffix in OPERATIONS[implementation.operation].parameters:
        if prefix + suffix not in names:
            operation = implementation.operation
            raise CheckError(f"does not define {operation}{suffix} through {operation}.h")
    exports = frozenset(name.removeprefix(f"{prefix}_") for name in names if name not in strays)
    sizes = sum(each.code_size for each in found), sum(each.table_size for each in found)
    return Library(tuple(finished), prefix, (), (), exports, *sizes, strays)


def preprocess(implementation: Implementation, compiler: Compiler) -> None:
    """Raises what a build would raise for a missing CPU feature or header, in a fraction of the time."""
    files, prefix = contract.vet(implementation, compiler.abi), contract.namespace(implementation)
    with tempfile.TemporaryDirectory() as folder, contract.explained(implementation):
        write_files(Path(folder), contract.visible(implementation, files, prefix))
        run_tool(
            [*compiler.command, *contract.macros(prefix), "-I.", "-E", *contract.compiled_files(files)], Path(folder)
        )


class Builder:
    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self._harness = {path.name: path.read_bytes() for path in sorted(HARNESS.glob("*.[ch]"))}

    def _object(
        self, compiler: Compiler, arguments: Sequence[str | Path], files: Mapping[str, bytes], name: str
    ) -> Path:
        def make(folder: Path) -> set[str]:
            write_files(folder, files)
            said = run_tool([*compiler.command, *arguments], folder).stderr
            (folder / ".warnings").write_text(said, "utf-8")
            (folder / ".contents").write_bytes(msgspec.json.encode(objects.read(folder / name)))
            return outside.of_compilation(compiler, folder.glob(outside.LISTING[-1]), files)

        return self.cache.folder((compiler.command, arguments, compiler.identity, digest(files)), make) / name

    def _compile(self, compiler: Compiler, source: str, files: Mapping[str, bytes], prefix: str | None) -> Path:
        """One object. It sees only the files that it can include, so directories with the same parts share it."""
        listing = () if source.endswith(".s") else outside.LISTING  # a .s file is not preprocessed
        arguments = [*(contract.macros(prefix) if prefix else ()), *listing, "-I.", "-c", source]
        return self._object(compiler, arguments, contract.reachable(source, files), f"{Path(source).stem}.o")

    def _finish(self, compiler: Compiler, compiled: Sequence[Path]) -> list[Path]:
        """The objects as machine code. Those for link-time optimisation are optimised together into one."""
        waiting = {path: kind for path in compiled if (kind := _contents(path).unfinished)}
        if not waiting:
            return list(compiled)
        flags = ["-r", "-nostdlib", *["-flinker-output=nolto-rel"] * ("gcc" in waiting.values())]
        joined = self._object(compiler, [*flags, "-o", "optimised.o", *waiting], {}, "optimised.o")
        if _contents(joined).unfinished:
            raise CheckError("cannot be examined: link-time optimisation gave no machine code")
        return [joined, *(path for path in compiled if path not in waiting)]

    def _libraries_behind(
        self, implementation: Implementation, compiler: Compiler, files: Mapping[str, bytes]
    ) -> tuple[str, ...]:
        """What the linker needs for a wrapper. The libraries that the system lacks are built here."""
        flags = _link_flags(files)
        if s2n_bignum.LINK_FLAG in flags and (tree := implementation.supercop):
            built = s2n_bignum.build(self.cache, compiler, tree)
            return tuple(built if flag == s2n_bignum.LINK_FLAG else flag for flag in flags)
        if implementation.is_peer and own_library.HEADER in files:
            return *flags, str(own_library.build(self.cache, compiler))
        if implementation.is_peer and crates.HEADER in files:
            return *flags, *crates.build(self.cache, compiler, implementation.path.name)
        return flags

    def library(self, implementation: Implementation, compiler: Compiler, prefix: str | None = None) -> Library:
        """The objects, with their symbols under the prefix."""
        files = contract.vet(implementation, compiler.abi)
        prefix = prefix or contract.build_namespace(implementation, files)
        visible = contract.visible(implementation, files, prefix)
        compiled = [self._compile(compiler, name, visible, prefix) for name in contract.compiled_files(files)]
        finished = self._finish(compiler, compiled)
        borrowed = self._finish(
            compiler, [self._compile(compiler, name, visible, None) for name in contract.support_files(implementation)]
        )
        flags = self._libraries_behind(implementation, compiler, files)
        found = _describe(implementation, finished, prefix)
        warnings = _warnings(dict.fromkeys([*compiled, *finished]))
        return replace(found, objects=(*finished, *borrowed), link_flags=flags, warnings=warnings)

    def harness(
        self,
        compiler: Compiler,
        sources: Sequence[str | Path],
        beside: Mapping[str, bytes] | None = None,
        prefix: str | None = None,
    ) -> list[Path]:
        """The objects of harness files, given by name, and of other C files that use the harness, given by path."""
        paths = [source for source in sources if isinstance(source, Path)]
        others = {source.name: source.read_bytes() for source in paths}
        others |= {header.name: header.read_bytes() for source in paths for header in source.parent.glob("*.h")}
        files = {**(beside or _encoded(contract.SUPPLIED_HEADERS)), **self._harness, **others}
        # The same level for all, so that no contestant is timed by a slower loop.
        level = at_level(compiler, "-O2")
        compiled = [self._compile(level, Path(source).name, files, prefix) for source in sources]
        # One by one, so that no part of the harness is optimised into another.
        return [self._finish(level, [path])[0] for path in compiled]

    def glue(self, implementation: Implementation, compiler: Compiler, library: Library) -> list[Path]:
        """The harness's part for this operation and these extensions, which calls the library."""
        extras = dict.fromkeys(file for need, file in EXTRAS.items() if need in library.exports)
        own = [f"{implementation.operation}.c", *extras]
        beside = _encoded(contract.headers(implementation, library.prefix))
        return self.harness(compiler, own, beside, library.prefix)

    def link(self, compiler: Compiler, inputs: Sequence[str | Path], libraries: Sequence[Library] = ()) -> Path:
        command = [*compiler.command, "-o", "program", *inputs]
        command += [path for library in libraries for path in library.objects]
        command += [flag for library in libraries for flag in library.link_flags]
        # Only the linker knows which libraries it would find today.
        program = self.cache.fresh(command, lambda folder: run_tool(command, folder)) / "program"
        if not os.access(program, os.X_OK):
            raise InputError(f"the build cache {self.cache.root} is in a place where no program may run; {ADVICE}")
        return program

    def worker(self, implementation: Implementation, compiler: Compiler, libraries: Sequence[Library]) -> Path:
        """The harness linked to the implementation's library and those of its subroutines."""
        common = self.harness(compiler, WORKER)
        return self.link(compiler, [*common, *self.glue(implementation, compiler, libraries[0]), "-lrt"], libraries)

    def probe(self, compiler: Compiler) -> Path:
        try:
            return self.link(compiler, self.harness(compiler, ["probe.c", "counter.c"]))
        except CheckError as error:
            raise InputError(f"with {compiler.name}, the clock probe {error}") from None
