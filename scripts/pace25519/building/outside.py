"""Finds the files outside a build's folder that decide what it makes, so that the cache can watch them."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from .compilers import Compiler
from .tools import run_tool

LISTING = ("-MD", "-MF", "read.d")  # makes the preprocessor list the files that it reads
# What that list leaves out: the assembler's own inclusions, and headers that are only asked after.
UNLISTED = re.compile(rb'(?:__has_include(?:_next)?\s*\(|\.include|\.incbin)\s*\\?[<"]([^<>"\\\n\0]+)')


@cache
def _header_folders(compiler: Compiler) -> list[str]:
    """Also those that do not exist yet."""
    with tempfile.TemporaryDirectory() as scratch:
        said = run_tool([*compiler.command, "-E", "-v", "-x", "c", os.devnull], Path(scratch)).stderr
    before, _, searched = said.partition("End of search list")[0].partition("search starts here:")
    folders = re.findall(r'nonexistent directory "(/.*)"', before) + re.findall(r"^ (/.*)", searched, re.MULTILINE)
    return [os.path.join(folder, "") for folder in folders]


def _listed(rule: Path) -> list[str]:
    """The absolute paths in a rule for make. The others are the build's own files."""
    words = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(rule.read_bytes()))
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words if word[0] == "/" and word[-1] != ":"]


@cache
def _unlisted(text: bytes) -> frozenset[str]:
    return frozenset(map(os.fsdecode, UNLISTED.findall(text)))


@cache
def _places(compiler: Compiler, read: frozenset[str], asked: frozenset[str]) -> frozenset[str]:
    """Each name in each folder of the search, since a new file in one would hide that in another."""
    folders = _header_folders(compiler)
    names = {path.removeprefix(folder) for path in read for folder in folders if path.startswith(folder)}
    found: set[str] = set()
    new = read | {os.path.join(folder, name) for folder in folders for name in names | asked}
    while new:
        found |= new
        texts = (Path(path).read_bytes() for path in new if os.path.isfile(path) and os.access(path, os.R_OK))
        new = frozenset(os.path.join(f, name) for text in texts for name in _unlisted(text) for f in folders) - found
    return frozenset(found)


def of_compilation(compiler: Compiler, rules: Iterable[Path], files: Mapping[str, bytes]) -> set[str]:
    """From the preprocessor's lists and the build's own files. The compiler counts too: it may be a script."""
    read = frozenset(path for rule in rules for path in _listed(rule))
    asked = frozenset(name for text in files.values() for name in _unlisted(text))
    named = (word.removeprefix("@") for word in compiler.command)
    return {*_places(compiler, read, asked), *filter(os.path.isabs, named)}
