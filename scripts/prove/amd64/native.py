"""Runs decoded routines, and their mutants, on this CPU."""

import ctypes
import marshal
import os
import resource
import signal
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from pace25519.errors import UnavailableError

from ..routine import Routine
from ..tools import run_tool
from ..trials import Arguments, Runner

Function = Callable[..., None]
CPU_SECONDS = 1  # a mutant may loop for ever
ALIGNMENT = 64


def _source(routine: Routine, name: str) -> str:
    lines = [".section .rodata", ".p2align 12", f".skip {routine.constants.address % 4096}", f"{name}_data:"]
    lines += [f".byte {','.join(map(str, routine.constants.data))}"] * bool(routine.constants.data)
    lines += [".text", f".globl {name}", f"{name}: jmp .L{name}_{routine.instructions[0].address}"]
    for instruction in routine.code:
        text = str(instruction).replace("rip+data", f"rip+{name}_data-{routine.constants.address}")
        if instruction.is_jump:
            text = f"{instruction.mnemonic} .L{name}_{instruction.operands[0]}"
        lines.append(f".L{name}_{instruction.address}: {text}")
    return "\n".join(lines) + "\n"


def assemble(routines: Sequence[Routine]) -> list[Function]:
    with tempfile.TemporaryDirectory() as scratch:
        source, library = Path(scratch, "routines.s"), Path(scratch, "routines.so")
        bodies = (_source(routine, f"routine{i}") for i, routine in enumerate(routines))
        source.write_text(".intel_syntax noprefix\n" + "".join(bodies))
        run_tool("cc", "-shared", "-nostdlib", "-Wl,-z,noexecstack", "-o", library, source)
        loaded = ctypes.CDLL(str(library))
    return [loaded[f"routine{i}"] for i in range(len(routines))]


def call(function: Function, arguments: Sequence[bytes | int]) -> list[bytes | int]:
    """The arguments afterwards."""
    words, spaces = [], []
    for argument in arguments:
        if isinstance(argument, int):
            words.append(argument)
        else:
            spaces.append(ctypes.create_string_buffer(len(argument) + ALIGNMENT))
            words.append(ctypes.addressof(spaces[-1]) + -ctypes.addressof(spaces[-1]) % ALIGNMENT)
            ctypes.memmove(words[-1], argument, len(argument))
    function(*map(ctypes.c_uint64, words))
    return [a if isinstance(a, int) else ctypes.string_at(at, len(a)) for a, at in zip(arguments, words, strict=True)]


def _run(function: Function, calls: Sequence[Arguments]) -> list[Arguments] | None:
    """In a process of its own, since a mutant may crash."""
    with tempfile.TemporaryFile() as results:
        child = os.fork()
        if child == 0:
            status = 1
            try:
                for number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGABRT, signal.SIGFPE):
                    signal.signal(number, signal.SIG_DFL)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
                results.write(marshal.dumps([call(function, arguments) for arguments in calls]))
                results.flush()
                status = 0
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == -signal.SIGILL:
            raise UnavailableError("this CPU lacks the routine's instructions")
        results.seek(0)
        return None if status else list(marshal.loads(results.read()))


def runnable(routines: Sequence[Routine]) -> list[Runner]:
    return [partial(_run, function) for function in assemble(routines)]
