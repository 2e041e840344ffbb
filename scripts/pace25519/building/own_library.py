"""Builds libpace25519 as `make install` does, so that `bench --peers` times what users link."""

import shlex
import shutil
from pathlib import Path

from ..atomic import write_files
from ..errors import UnavailableError
from . import outside
from .cache import Cache, digest
from .compilers import COMMON, Compiler
from .sources import own_tree
from .tools import run_tool

HEADER = "pace25519.h"
ARCHIVE = "build/libpace25519.a"
MAKEFILE = "src/library/library.mk"


def _flags(compiler: Compiler) -> str:
    """Of SUPERCOP's commands it takes only the compiler. The flags of any other command become its CFLAGS."""
    flags = shlex.join(compiler.command[1:])
    return "" if flags.endswith(COMMON) else flags


def described(compiler: Compiler) -> str:
    return f"{Path(compiler.command[0]).name} {_flags(compiler)}".strip()


def settings(compiler: Compiler) -> list[str]:
    return [f"CC={compiler.command[0]}", f"CFLAGS={_flags(compiler)}", "CPPFLAGS=", "BUILD=build"]


def build(cache: Cache, compiler: Compiler, tree: Path | None = None) -> Path:
    """The static library, beside the folders of its objects."""
    if shutil.which("make") is None:
        raise UnavailableError("needs make: install it")
    tree = tree or own_tree()
    paths = (tree / "src").rglob("*")
    files = {path.relative_to(tree).as_posix(): path.read_bytes() for path in paths if path.is_file()}

    def make(folder: Path) -> set[str]:
        write_files(folder, files)
        run_tool(["make", "-s", "-j2", "-f", MAKEFILE, *settings(compiler), ARCHIVE], folder)
        return outside.of_compilation(compiler, folder.rglob("*.d"), files)

    return cache.folder((settings(compiler), compiler.identity, digest(files)), make) / ARCHIVE
