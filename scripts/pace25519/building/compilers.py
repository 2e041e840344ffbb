"""The compiler commands to try: SUPERCOP's own list, or the user's."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ..errors import InputError

LEVELS = ("-O3", "-O2", "-Os", "-O")
COMMON = "-fwrapv -fPIC -fPIE -gdwarf-4 -Wall"
# Each compiler's spellings of "for this CPU"; the first that it accepts is used.
NATIVE = {
    "gcc": ("-march=native -mtune=native", "-mcpu=native", ""),
    "clang": ("-march=native", "-mcpu=native", ""),
}
ABIS = {"__x86_64__": "amd64", "__i386__": "x86", "__aarch64__": "aarch64", "__arm__": "armeabi"}


@dataclass(frozen=True)
class Compiler:
    name: str  # the command as one word, as in SUPERCOP's data
    command: tuple[str, ...]
    version: str
    abi: str
    identity: str  # its macros and search paths, which tell one version or one meaning of `native` from another


@cache
def describe(text: str) -> Compiler:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot parse the compiler command {text!r}: {error}") from None
    program = shutil.which(words[0]) if words else None
    if program is None:
        raise InputError(f"the compiler in {text!r} is not installed, or not on PATH")
    command = (os.path.abspath(program), *words[1:])
    done = subprocess.run(
        [*command, "-dM", "-E", "-x", "c", os.devnull], capture_output=True, text=True, errors="replace", check=False
    )
    macros = dict(line[8:].partition(" ")[::2] for line in done.stdout.splitlines() if line.startswith("#define "))
    if done.returncode or "__STDC__" not in macros:
        said = next(iter(done.stderr.splitlines()), "it does not preprocess C")
        raise InputError(f"the compiler command {text!r} does not work: {said}")
    abi = next((abi for macro, abi in ABIS.items() if macro in macros), None)
    if abi is None:
        target = subprocess.run([*command, "-dumpmachine"], capture_output=True, text=True, check=False).stdout
        abi = target.strip().partition("-")[0] or "unknown"
    version = "_".join(macros.get("__VERSION__", "-").strip('"').split())
    identity = repr((done.stdout, [os.environ.get(name) for name in ("CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH")]))
    return Compiler("_".join(" ".join(words).split()), command, version, abi, identity)


@cache
def at_level(compiler: Compiler, level: str) -> Compiler:
    """The same command with another -O, so that all levels of one compiler give the same."""
    return describe(shlex.join([*(word for word in compiler.command if not word.startswith("-O")), level]))


def native(program: str, levels: Sequence[str]) -> list[Compiler]:
    """SUPERCOP's commands for a program such as gcc or clang-19; none if it does not work."""
    for target in NATIVE.get(program.partition("-")[0], ("",)):
        try:
            return [describe(f"{program} {target} {level} {COMMON}") for level in levels]
        except InputError:
            continue
    return []


def choose(commands: Sequence[str] = (), *, quick: bool = False, levels: Sequence[str] = LEVELS) -> list[Compiler]:
    """The given commands, or else gcc and clang at these levels (only the first when quick)."""
    if commands:
        chosen = list({compiler.name: compiler for compiler in map(describe, commands)}.values())
    else:
        levels = levels[:1] if quick else levels
        found = [compiler for program in NATIVE for compiler in native(program, levels)]
        found = found or native("cc", levels)
        chosen = found[:1] if quick else found
    if not chosen:
        raise InputError("found no working C compiler: install gcc or clang, or name one with --cc")
    if len(abis := {compiler.abi for compiler in chosen}) > 1:
        raise InputError(f"the compilers target {' and '.join(sorted(abis))}; use one run for each")
    return chosen
