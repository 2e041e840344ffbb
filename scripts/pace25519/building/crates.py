"""Builds the peers that come as Rust crates, each into a static library."""

import os
import shutil
import tempfile
from pathlib import Path

import msgspec

from .. import progress
from ..atomic import write_files
from ..errors import CheckError, UnavailableError
from . import compilers
from .cache import Cache, digest
from .compilers import Compiler
from .sources import PEERS
from .tools import run_tool

HEADER = "crate.h"
PACKAGE = PEERS / "crates"
ARCHIVE, VERSION = "libpeer.a", "version.c"
BUILD_SECONDS = 1800  # AWS-LC has some hundreds of files


class _Package(msgspec.Struct):
    name: str
    version: str
    features: dict[str, list[str]]


class _Metadata(msgspec.Struct):
    packages: list[_Package]


def _run(folder: Path, flags: str, *arguments: str) -> str:
    """A crate that cannot be fetched or built is nobody's wrong answer, so the peer is skipped."""
    command = ["env", f"RUSTFLAGS={flags}", f"CARGO_TARGET_DIR={folder}/target", *arguments]
    try:
        return run_tool(command, folder, BUILD_SECONDS).stdout
    except CheckError as error:
        raise UnavailableError(f"needs cargo to fetch and build its crate, which {error}") from None


def _versions(metadata: str, peer: str) -> str:
    """As C. A binding's version is not its library's, so it keeps its name."""
    packages = {package.name: package for package in msgspec.json.decode(metadata, type=_Metadata).packages}
    crates = [packages[name.removeprefix("dep:")] for name in packages["peer"].features[peer]]
    words = [f"{crate.name}-" * crate.name.endswith("-sys") + crate.version for crate in crates]
    return f'const char crate_ed25519_version[] = "{words[0]}", crate_x25519_version[] = "{words[-1]}";\n'


def build(cache: Cache, compiler: Compiler, peer: str) -> tuple[str, ...]:
    """What to link."""
    if shutil.which("cargo") is None:
        raise UnavailableError("needs cargo: install Rust")
    if compiler.abi != compilers.describe("cc").abi:
        raise UnavailableError(f"needs a compiler for this machine, as cargo is, and not for {compiler.abi}")
    paths = [PACKAGE / "Cargo.toml", *PACKAGE.glob("src/*.rs")]
    files = {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in paths}
    # A rival gets the best code for this CPU. dalek uses AVX-512 only then.
    flags = os.environ.get("RUSTFLAGS", "-C target-cpu=native")
    toolchain = _run(PACKAGE, flags, "cargo", "--version"), _run(PACKAGE, flags, "rustc", "--print=cfg", *flags.split())

    def make(folder: Path) -> None:
        progress.say(f"Building peer/{peer} with cargo. That is done once, and can take minutes")
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            work = Path(scratch)
            write_files(work, files)
            _run(work, flags, "cargo", "--quiet", "build", "--release", "--features", peer)
            metadata = _run(work, flags, "cargo", "--quiet", "metadata", "--format-version=1", "--features", peer)
            (work / "target/release" / ARCHIVE).rename(folder / ARCHIVE)
            (folder / VERSION).write_text(_versions(metadata, peer))

    for_c = [os.environ.get(name) for name in ("CC", "CFLAGS")]  # AWS-LC's build reads them
    folder = cache.folder((peer, flags, toolchain, for_c, digest(files)), make)
    return str(folder / VERSION), str(folder / ARCHIVE), "-pthread", "-ldl", "-lm"
