"""Runs the compiler and binutils."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

from pace25519.errors import InputError

from .errors import ProofError


def tool_for(machine: str, name: str) -> str:
    """The native tool, or else Debian's name for the one that works on that machine's code."""
    if machine == platform.machine():
        return "cc" if name == "gcc" else name
    return f"{machine}-linux-gnu-{name}"


def run_tool(*command: str | Path) -> str:
    """Its output. A tool that is missing is the user's to mend; one that fails has found fault with the code."""
    if shutil.which(command[0]) is None:
        raise InputError(f"{command[0]} is not installed, or not on PATH")
    environment = {**os.environ, "LC_ALL": "C"}
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False, env=environment)
    if done.returncode:
        lines = done.stderr.splitlines() or [f"exit status {done.returncode}"]
        cause = next((line for line in lines if "error" in line.lower() or "undefined" in line), lines[0])
        raise ProofError(f"{Path(command[0]).name} failed: {cause.strip()}")
    return done.stdout
