"""The constant-time check: SUPERCOP's TIMECOP with nothing declassified, and a search for divisions.

Valgrind follows the secrets where it can run the build, since it is faster. The tracer does elsewhere, and also where
the code asks which CPU it is on.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..building.build import SUPPORT, Builder, Library
from ..building.compilers import Compiler
from ..building.sources import Implementation
from ..errors import CheckError, InputError, UnavailableError
from ..processes import CHATTER_MIB, MIB, Child, FloodError, last_words
from ..running.outcome import Verdict
from . import divisions, tracing
from .call_graph import Graph

SLOWDOWN = 10  # the allowance of Valgrind, and of the tracer, in timeouts
REPORTED = 99
NO_EXTRAS = ("--read-inline-info=no", "--vgdb=no", "--leak-check=no", "--run-libc-freeres=no")  # which take time
VALGRIND = ("valgrind", "-q", f"--error-exitcode={REPORTED}", "--max-stackframe=16777216", *NO_EXTRAS)
# The instruction, and the names in the compilers' and the C library's run time, by which code learns about the CPU.
ASKS_THE_CPU = {"cpuid", "__cpu_model", "__cpu_features2", "__x86_get_cpu_features", "__x86_get_cpuid_register_pointer"}
GUARDS_QUESTION = "cpu_traits_here"  # of cpu_state.h. Compilers may add a suffix


@dataclass(frozen=True)
class SecretCall:
    function: str  # its name in the harness
    suffix: str  # of its name in C
    buffers: str  # which are secret, as in harness/secrets.c; randomness always is
    lengths: tuple[int, ...] = (0,)


# What TIMECOP takes to be secret. The lengths take each path through SHA-512's padding, and through
# the pieces of a long message. Signing's status says whether the key is wiped, and whether the message changed.
SECRET_CALLS = {
    "crypto_sign": (SecretCall("keypair", "_keypair", ""), SecretCall("sign", "", "iks", (0, 59, 90, 2700))),
    "crypto_scalarmult": (SecretCall("base", "_base", "k"), SecretCall("mult", "", "ik")),
    "crypto_dh": (SecretCall("keypair", "_keypair", ""), SecretCall("agree", "", "k")),
    "crypto_hash": (SecretCall("hash", "", "i", (1, 112, 128, 1000)),),
    "crypto_hashblocks": (SecretCall("blocks", "", "i", (128,)), SecretCall("blocks", "", "io", (0, 256, 1000))),
}


def require_valgrind() -> None:
    if shutil.which("valgrind") is None:
        raise InputError("--constant-time needs Valgrind and its headers: install valgrind, or use --tracer")


def _judge(status: int, log: str, prefix: str) -> Verdict | None:
    """None if Valgrind met an instruction that it does not know."""
    log = re.sub(r"^==\d+== *", "", log, flags=re.MULTILINE).replace(f"{prefix}_", "")
    if leak := re.search(r"^(Conditional jump|Use of uninitialised).*\n.*?: (.*)", log, re.MULTILINE):
        kind = "a branch" if leak[1] == "Conditional jump" else "an address"
        where = re.sub(r" \(in /.*", "", leak[2])
        return Verdict("fail", f"{kind} depends on a secret in {where}")
    if status == 0:
        return Verdict("pass")
    if "SIGILL" in log:
        return None
    if "debuginfo reader" in log:
        return Verdict("error", "Valgrind cannot read the debugging information; try -gdwarf-4")
    return Verdict("error", next((line for line in log.splitlines() if line.strip()), f"exits with status {status}"))


def _requests(calls: Sequence[SecretCall]) -> list[str]:
    return [word for call in calls for n in call.lengths for word in (call.function, str(n), call.buffers)]


def _run(
    command: Sequence[str], seconds: int, follower: str, **variables: str
) -> subprocess.CompletedProcess[str] | Verdict:
    """The verdict is for a program that does not come to an end."""
    try:
        with Child(command, None, **variables) as child:
            return child.finish(seconds, CHATTER_MIB * MIB)
    except subprocess.TimeoutExpired:
        return Verdict("error", f"no answer under {follower} within {seconds} s")
    except FloodError:
        return Verdict("error", f"prints more than {CHATTER_MIB} MiB under {follower}")


def _under_valgrind(
    program: Path, calls: Sequence[SecretCall], prefix: str, seconds: int, **variables: str
) -> Verdict | None:
    # Only these options: the user's .valgrindrc or VALGRIND_OPTS could silence the reports.
    done = _run(
        [*VALGRIND, "--command-line-only=yes", str(program), *_requests(calls)], seconds, "Valgrind", **variables
    )
    return done if isinstance(done, Verdict) else _judge(done.returncode, done.stderr, prefix)


def trace(program: Path, calls: Sequence[SecretCall], seconds: int, prefix: str = "", **variables: str) -> Verdict:
    """Follows the secrets through a program built with harness/secrets.c, as it runs on this CPU.

    Only the divisions that run on a secret count here. The prefix is left out of the names of functions.
    """
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        return Verdict("error", "the tracer needs Linux on x86-64")
    requests = _requests(calls)
    command = [sys.executable, "-m", tracing.__name__, str(len(requests) // 3), str(program), "--traced", *requests]
    done = _run(command, seconds, "the tracer", PYTHONPATH=os.pathsep.join(sys.path), **variables)
    if isinstance(done, Verdict):
        return done
    result, _, cause = done.stdout.strip().partition(" ")
    if result == "pass":
        return Verdict("pass")
    if not cause or cause.startswith("exits"):  # then the last words of the program say more
        cause = last_words(done.stderr) or cause or "the tracer was killed"
    return Verdict("fail" if result == "fail" else "error", cause.replace(f"{prefix}_", "") if prefix else cause)


def of_divisions(found: Iterable[tuple[str, str]], prefix: str) -> Verdict | None:
    if division := min(found, default=None):
        function, instruction = division
        return Verdict("fail", f"a division ({instruction}) is reachable in {function.removeprefix(f'{prefix}_')}")
    return None


def _dispatches(graph: Graph, libraries: Sequence[Library], *, ours: bool) -> bool:
    """Whether the code may choose its path by the CPU. Of a library that it links, that is not known.

    Our guard asks too, but only to learn which registers to clear.
    """
    asking = (
        function
        for (_, function), targets in graph.edges.items()
        if any(home is None and name in ASKS_THE_CPU for home, name in targets)
    )
    return (
        any(library.link_flags for library in libraries)
        or any(not mnemonics.isdisjoint(ASKS_THE_CPU) for mnemonics in graph.mnemonics.values())
        or any(not (ours and function.startswith(GUARDS_QUESTION)) for function in asking)
    )


def follow(
    program: Path,
    calls: Sequence[SecretCall],
    prefix: str,
    compiler: Compiler,
    timeout: int,
    *,
    tracer: bool,
    dispatches: bool,
    variables: Mapping[str, str] = {},
) -> Verdict:
    """Valgrind shows a program a CPU of its own. So code that dispatches must also pass on the real one."""
    seconds = SLOWDOWN * timeout
    verdict = None if tracer else _under_valgrind(program, calls, prefix, seconds, **variables)
    if verdict and (verdict.result == "fail" or not dispatches):
        return verdict
    if tracer or compiler.abi == "amd64":
        return trace(program, calls, seconds, prefix, **variables)
    return verdict or Verdict("error", "Valgrind does not know an instruction; try an older -march")


def check(
    builder: Builder,
    implementation: Implementation,
    compiler: Compiler,
    libraries: Sequence[Library],
    timeout: int,
    *,
    tracer: bool = False,
) -> Verdict:
    """Examines the very objects that are timed: the implementation's library, then those of its subroutines."""
    calls, prefix = SECRET_CALLS[implementation.operation], libraries[0].prefix
    try:
        graph = Graph([path for library in libraries for path in library.objects])
        if verdict := of_divisions(divisions.in_graph(graph, (prefix + call.suffix for call in calls)), prefix):
            return verdict
        inputs = [
            *builder.harness(compiler, ["secrets.c", *SUPPORT]),
            *builder.glue(implementation, compiler, libraries[0]),
        ]
        program = builder.link(compiler, [*inputs, "-Wl,--wrap=randombytes"], libraries)
    except (CheckError, UnavailableError) as error:
        return Verdict("error", f"the check {error}")
    dispatches = _dispatches(graph, libraries, ours=not implementation.is_guest)
    return follow(program, calls, prefix, compiler, timeout, tracer=tracer, dispatches=dispatches)
