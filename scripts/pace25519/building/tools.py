"""Runs a compiler or one of its tools, and turns what it says on failure into a cause."""

import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..errors import CheckError, InputError, UnavailableError
from ..processes import MIB, Child, FloodError

COMPILE_SECONDS = 300  # SUPERCOP's limit
PRINTED_MIB = 256  # room for a preprocessed or disassembled file
# Lines that say where a failure was or that there was one, and not why.
NO_REASON = re.compile(
    r"collect2: |linker command failed|final link failed|lto-wrapper|^make.*\*\*\*|\b(warning|note): |in function|:$",
    re.IGNORECASE,
)


def _reason(done: subprocess.CompletedProcess[str]) -> str:
    lines = [line for line in done.stderr.splitlines() if line.strip()]
    # Compilers quote the source on indented lines. GNU ld seldom calls its errors errors.
    telling = "\n".join(line for line in lines if not line[0].isspace() and not NO_REASON.search(line))
    for pattern in (r"undefined reference.*|multiple definition.*|.*\berror:.*", r".+"):
        if found := re.search(pattern, telling, re.IGNORECASE):
            return re.sub(r"/\S*/(?:[0-9a-f]{24}/|(?=ld\S*: ))", "", found[0])  # without the cache's and ld's folders
    if done.returncode < 0:
        return f"the compiler was ended: {signal.strsignal(-done.returncode)}"
    return lines[0] if lines else "the compiler gave no reason"


def run_tool(
    command: Sequence[str | Path], folder: Path, seconds: int = COMPILE_SECONDS
) -> subprocess.CompletedProcess[str]:
    scratch = tempfile.gettempdir()
    try:
        with Child(command, folder, LC_ALL="C") as child:
            done = child.finish(seconds, PRINTED_MIB * MIB)
    except FileNotFoundError:
        raise InputError(f"{command[0]} is not installed; it is part of binutils") from None
    except subprocess.TimeoutExpired:
        raise CheckError(f"does not build within {seconds} seconds") from None
    except FloodError:
        raise CheckError(f"does not build: {Path(command[0]).name} prints more than {PRINTED_MIB} MiB") from None
    if done.returncode == 0:
        return done
    if full := re.search("No space left on device|Disk quota exceeded|Read-only file system", done.stderr):
        raise InputError(f"cannot write while building in {folder.parent} and {scratch}: {full[0].lower()}")
    if needs := re.search(r'error: (?:#error )?"(needs [^"]+)"', done.stderr):
        raise UnavailableError(needs[1])
    if library := re.search(r"cannot find -l([\w.-]+)", done.stderr):
        raise UnavailableError(f"needs lib{library[1]}, which the linker cannot find")
    raise CheckError(f"does not build: {_reason(done)}")
