"""Builds the s2n-bignum in another author's tree, for the entries that are thin wrappers over it."""

import shutil
from pathlib import Path

from ..atomic import write_files
from ..errors import CheckError, UnavailableError
from .cache import Cache, digest
from .compilers import Compiler
from .tools import run_tool

LINK_FLAG = "-ls2nbignum"
ARCHIVE = "libs2nbignum.a"
FOLDERS = {"amd64": "x86", "aarch64": "arm"}


def build(cache: Cache, compiler: Compiler, tree: Path) -> str:
    """What to link. If the tree has no such library, that is the system's."""
    home, own = tree / "s2n-bignum", FOLDERS.get(compiler.abi)
    if own is None:
        raise UnavailableError(f"needs s2n-bignum, which has no code for {compiler.abi}")
    if not (home / own / "Makefile").is_file():
        return LINK_FLAG
    if shutil.which("make") is None:
        raise UnavailableError("needs make for the tree's s2n-bignum: install it")
    paths = [home / own / "Makefile", *(home / own).rglob("*.S"), *home.glob("include/*.h")]
    files = {path.relative_to(home).as_posix(): path.read_bytes() for path in paths}

    def make(folder: Path) -> None:
        sources = folder / "sources"
        write_files(sources, files)
        try:
            run_tool(["make", "-s", "-j2", f"CC={compiler.command[0]}", ARCHIVE], sources / own)
        except CheckError as error:
            raise UnavailableError(f"needs the tree's s2n-bignum, which {error}") from None
        (sources / own / ARCHIVE).rename(folder / ARCHIVE)
        shutil.rmtree(sources)

    # It is all assembly, so one build serves every optimisation level.
    return str(cache.folder((compiler.command[0], compiler.version, own, digest(files)), make) / ARCHIVE)
