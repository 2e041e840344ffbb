"""Output that cannot be written, and memory that runs out."""

import os
import subprocess
import sys

import pytest

from made_up import LINES, START, command, write
from pace25519 import report, store

# Under `ulimit -f`, Python would leave half a .pyc file behind, and fail on it later.
NO_CACHE = {"PYTHONDONTWRITEBYTECODE": "1"}


@pytest.fixture
def shell(tmp_path):
    """Runs a line of sh in which `tool` is the command, beside a data file with 2 kB of CSV."""
    write(tmp_path / "data", LINES + [f"{START} cycles {n} 5\n" for n in range(9)])

    def run(line, unbuffered=""):
        script = f'tool() {{ "$0" -m pace25519 "$@"; }}; {line}'
        options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONUNBUFFERED": unbuffered, **NO_CACHE}}
        return subprocess.run(
            ["sh", "-c", script, sys.executable], capture_output=True, text=True, check=False, **options
        )

    return run


@pytest.mark.parametrize(
    ("line", "unbuffered", "message"),
    [
        ("ulimit -f 1; tool report data --format csv > out", "", "standard output: File too large"),
        ("ulimit -f 1; tool report data --format csv > out", "1", "standard output: File too large"),
        ("tool --version > /dev/full", "1", "standard output: No space left on device"),
        ("tool report data >&-", "", "standard output is closed"),
    ],
)
def test_output_that_is_not_written_in_full_is_an_error(shell, line, unbuffered, message):
    done = shell(line, unbuffered)
    assert (done.returncode, done.stderr) == (2, f"pace25519: {message}\n")


def test_a_closed_stream_that_is_not_needed_does_no_harm(shell, tmp_path):
    done = shell("echo junk >> data; tool report data --format csv --out out >&- && tool report data --format csv 2>&-")
    assert done.returncode == 0
    assert done.stdout == (tmp_path / "out").read_text() == report.render("csv", store.load([tmp_path / "data"]))


def test_running_out_of_memory_gets_a_message(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(report, "render", lambda *_: bytes(1 << 62))
    done = command(capsys, "report", write(tmp_path / "data", LINES))
    assert (done.status, done.out) == (2, "")
    assert done.err.startswith("pace25519: out of memory")
