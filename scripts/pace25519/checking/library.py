"""The constant-time check of libpace25519, built as `make install` builds it."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from ..building import contract, own_library
from ..building import objects as object_files
from ..building.build import SUPPORT, Builder
from ..building.compilers import Compiler
from ..errors import CheckError, UnavailableError
from ..running.outcome import Verdict
from . import constant_time, divisions
from .constant_time import SecretCall

NAME = "libpace25519"
# The functions of harness/library_calls.c.
CALLS = (
    SecretCall("derive", "_signer_from_seed", "k"),
    SecretCall("sign", "_sign", "iks", (0, 59, 90, 2700)),
    SecretCall("base", "_x25519_public", "k"),
    SecretCall("mult", "_x25519", "iks"),
)


def is_named(glob: str) -> bool:
    return glob.startswith("lib") and fnmatchcase(NAME, glob)


def dividing(build: Path) -> Iterator[tuple[str, str]]:
    """The dispatcher's table leads to every function, so the code before it and behind it are searched apart."""
    shared = sorted(build.glob("shared/**/*.o"))
    public = [f"pace25519{suffix}" for suffix in (*(call.suffix for call in CALLS), "_wipe", "_internal_hashblocks")]
    yield from divisions.reachable(shared, public)

    objects = sorted(set(build.glob("*/**/*.o")) - set(shared))
    exported = {name for path in objects for name in object_files.read(path).defined}
    ends = ("_sign_public_key", "_sign_detached", "_x25519", "_x25519_base", "_hashblocks")
    yield from divisions.reachable(objects, [name for name in exported if name.endswith(ends)])


def distinct(compilers: Sequence[Compiler]) -> list[Compiler]:
    """One for each different build of the library."""
    return list({tuple(own_library.settings(compiler)): compiler for compiler in reversed(compilers)}.values())[::-1]


def check(builder: Builder, tree: Path, compiler: Compiler, timeout: int, *, tracer: bool = False) -> Verdict:
    """Follows the code that the library chooses on this CPU, and searches all its code for divisions."""
    try:
        archive = own_library.build(builder.cache, compiler, tree)
        if verdict := constant_time.of_divisions(dividing(archive.parent), "pace25519_internal"):
            return verdict
        header = {name: text.encode() for name, text in contract.SUPPLIED_HEADERS.items()}
        header[own_library.HEADER] = (tree / "src/library" / own_library.HEADER).read_bytes()
        objects = builder.harness(compiler, ["secrets.c", "library_calls.c", *SUPPORT], header)
        program = builder.link(compiler, [*objects, archive, "-Wl,--wrap=randombytes"])
    except (CheckError, UnavailableError) as error:
        return Verdict("error", f"the check {error}")
    return constant_time.follow(program, CALLS, "pace25519_internal", compiler, timeout, tracer=tracer, dispatches=True)
