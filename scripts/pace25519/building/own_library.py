"""Builds libpace25519 as `make install` does, so that `bench --peers` times what users link."""

import shutil
from pathlib import Path

from ..atomic import write_files
from ..errors import UnavailableError
from . import outside
from .cache import Cache, digest
from .compilers import Compiler
from .sources import own_tree
from .tools import run_tool

HEADER = "pace25519.h"
ARCHIVE = "build/libpace25519.a"
TARGET_FLAGS = ("-m32", "-m64", "--target=", "--sysroot=")  # the only ones that it takes over from a compiler command


def build(cache: Cache, compiler: Compiler) -> Path:
    """The static library."""
    if shutil.which("make") is None:
        raise UnavailableError("needs make: install it")
    tree = own_tree()
    paths = [*(tree / "src").rglob("*"), *tree.glob("crypto_*/*/*/*.h")]
    files = {path.relative_to(tree).as_posix(): path.read_bytes() for path in paths if path.is_file()}
    flags = " ".join(word for word in compiler.command if word.startswith(TARGET_FLAGS))
    settings = [f"CC={compiler.command[0]}", f"CFLAGS={flags}", "CPPFLAGS=", "BUILD=build"]

    def make(folder: Path) -> set[str]:
        write_files(folder, files)
        run_tool(["make", "-s", "-j2", "-f", "src/library/library.mk", *settings, ARCHIVE], folder)
        return outside.of_compilation(compiler, folder.rglob("*.d"), files)

    return cache.folder((settings, compiler.identity, digest(files)), make) / ARCHIVE
