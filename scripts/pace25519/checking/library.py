"""The constant-time check of libpace25519, built as `make install` builds it."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from ..building import contract, own_library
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
    SecretCall("sign_ctx", "_sign_ctx", "iks", (59,)),
    SecretCall("prehash_and_sign", "_sign_ph", "iks", (200,)),
    SecretCall("sign_many", "_sign_many", "iks", (100,)),
    SecretCall("convert", "_x25519_secret_from_seed", "k"),
    SecretCall("base", "_x25519_public", "k"),
    SecretCall("base_many", "_x25519_public_many", "k"),
    SecretCall("mult", "_x25519", "iks"),
    SecretCall("mult_many", "_x25519_many", "iks"),
)
# Those that a plan can give to another back end when they come alone. That file takes this variable as a pause.
LONE_CALLS = tuple(call for call in CALLS if call.function in ("derive", "sign", "base", "mult"))
PAUSES = "PAUSE_BEFORE_EACH_CALL"


def is_named(glob: str) -> bool:
    return glob.startswith("lib") and fnmatchcase(NAME, glob)


def dividing(build: Path) -> Iterator[tuple[str, str]]:
    """In the code for every CPU."""
    public = [f"pace25519{suffix}" for suffix in (*(call.suffix for call in CALLS), "_prehash_end", "_wipe")]
    return divisions.reachable(sorted(build.glob("*/*.o")), public)


def distinct(compilers: Sequence[Compiler]) -> list[Compiler]:
    """One for each different build of the library."""
    return list({tuple(own_library.settings(compiler)): compiler for compiler in reversed(compilers)}.values())[::-1]


def check(builder: Builder, tree: Path, compiler: Compiler, timeout: int, *, tracer: bool = False) -> Verdict:
    """Follows what the library chooses on this CPU, in a row and alone, and searches all its code for divisions."""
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
    follow = partial(
        constant_time.follow, prefix="pace25519_internal", compiler=compiler, timeout=timeout, tracer=tracer
    )
    verdict = follow(program, CALLS, dispatches=True)
    return (
        follow(program, LONE_CALLS, dispatches=True, variables={PAUSES: "1"}) if verdict.result == "pass" else verdict
    )
