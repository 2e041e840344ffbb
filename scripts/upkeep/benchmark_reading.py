"""Times `import` and `report` on a made-up file of a full SUPERCOP run's size, and on a tenth of it.

Exits with 1 if reading is too slow, too hungry, or worse than linear. It needs 1 GB in the temporary folder.
"""

import argparse
import gzip
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from pace25519.report.formats.layout import grid

LINES, MAX_SECONDS, MAX_MEGABYTES = 5_000_000, 30, 200
BLOCK = 2500  # lines for each primitive
WANTED_EVERY = 100  # blocks, so that ten times the input also keeps ten times as much
ONLY = ("--primitive", "ed25519")
FLAGS = "-march=native_-mtune=native_-O3_-fwrapv_-fPIC_-fPIE_-gdwarf-4_-Wall"


def _block() -> Iterator[str]:
    """One primitive's lines after their start, in about the mix of a real run."""
    rng = random.Random(0)
    for build in range(20):
        who = f"crypto_sign/NAME/variant{build} gcc_{FLAGS}"
        yield f"try {'ab' * 32}/{'cd' * 32} ok {200_000 + 999 * build} 82535698 2445406000 {who} {'+25-13' * 32}"
        yield from (f"objsize {who} {100 + file} 0 0 file{file}.o" for file in range(40))
        yield from (f"fromcompiler {who} a.c a.c:{line}:9: warning: unused variable" for line in range(20))
    yield from ("implementation crypto_sign/NAME/variant0 -", "cpucycles_implementation amd64-tsc")
    yield f"compiler gcc_{FLAGS} 12.2.0"
    while True:
        samples = "".join(f"{rng.randrange(-300, 900):+d}" for _ in range(16))
        yield f"{rng.choice(('cycles', 'open_cycles'))} {rng.randrange(100)} 36000 {samples}"


def _write(path: Path, lines: int) -> None:
    start = "20260330 big amd64 20261225 crypto_sign NAME/constbranchindex"
    block = "".join(f"{start} {rest}\n" for rest, _ in zip(_block(), range(BLOCK), strict=False))
    with gzip.open(path, "wt", compresslevel=1) if path.suffix == ".gz" else path.open("w") as file:
        for i in range(lines // BLOCK):
            file.write(block.replace("NAME", f"other{i}" if i % WANTED_EVERY else "ed25519"))


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds by the wall clock, and the peak of resident megabytes."""
    began = time.monotonic()
    command = [sys.executable, "-m", "pace25519", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return time.monotonic() - began, usage.ru_maxrss * 1024 / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gzip", action="store_true", help="compress the file")
    name = "data.gz" if parser.parse_args().gzip else "data"
    found = {}
    for lines in (LINES // 10, LINES):
        with tempfile.TemporaryDirectory() as folder:
            _write(data := Path(folder, name), lines)
            found["import", lines] = measure("import", data, *ONLY, "--out", Path(folder, "results"))
            found["report", lines] = measure("report", data, *ONLY)
    rows, missed = [], False
    for (command, lines), (seconds, megabytes) in sorted(found.items()):
        growth = seconds / found[command, LINES // 10][0]
        missed |= seconds > MAX_SECONDS or megabytes > MAX_MEGABYTES or growth > 10
        rows.append([command, str(lines), f"{seconds:.2f}", f"{megabytes:.0f}", f"{growth:.1f}"])
    print(grid(["command", "lines", "seconds", "MB", "times the small file's"], rows, range(1, 5)), end="")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
