"""Runs decoded routines, and their mutants, under QEMU or on an aarch64 CPU."""

import io
import platform
import struct
import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..errors import ProofError
from ..routine import Routine
from ..tools import run_tool, tool_for
from ..trials import Arguments, Runner
from .disassembly import spell

EMULATOR = ("qemu-aarch64",) * (platform.machine() != "aarch64")
LIMITS = 'ulimit -c 0; ulimit -t 2; exec "$@"'  # a mutant may crash, or loop for ever


def _source(routine: Routine, name: str) -> str:
    lines = (f"{x.mnemonic} {name}_{x.operands[0]}" if x.is_jump else spell(x) for x in routine.instructions)
    labelled = (f"{name}_{x.address}: {line}" for x, line in zip(routine.instructions, lines, strict=True))
    return "\n".join([f"{name}:", *labelled, ""])


def _program(routines: Sequence[Routine], folder: Path) -> None:
    names = [f"routine{i}" for i in range(len(routines))]
    table = f".data\n.globl routines\nroutines: .quad {', '.join(names)}\n"
    (folder / "routines.s").write_text("".join(map(_source, routines, names)) + table)
    sources = Path(__file__).with_name("caller.c"), folder / "routines.s"
    run_tool(tool_for("aarch64", "gcc"), "-static", "-Wl,-z,noexecstack", *sources, "-o", folder / "program")


def _run(program: bytes, index: int, calls: Sequence[Arguments]) -> list[Arguments] | None:
    def packed(x: bytes | int) -> bytes:
        return struct.pack("<2Q", 0, x) if isinstance(x, int) else struct.pack("<Q", len(x)) + x

    request = b"".join(packed(x) for arguments in calls for x in (*arguments, 0, 0)[:3])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program")
        path.write_bytes(program)
        path.chmod(0o700)
        command = ["sh", "-c", LIMITS, "sh", *EMULATOR, str(path), str(index)]
        done = subprocess.run(command, input=request, capture_output=True, check=False)
    answer = io.BytesIO(done.stdout)
    results: list[Arguments] = [[x if isinstance(x, int) else answer.read(len(x)) for x in each] for each in calls]
    return None if done.returncode else results


def runnable(routines: Sequence[Routine]) -> list[Runner]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            _program(routines, Path(folder))
        except ProofError:
            if len(routines) == 1:  # a mutant's immediate may have no encoding
                return [lambda _: None]
            return runnable(routines[: len(routines) // 2]) + runnable(routines[len(routines) // 2 :])
        program = Path(folder, "program").read_bytes()
    return [partial(_run, program, index) for index in range(len(routines))]
