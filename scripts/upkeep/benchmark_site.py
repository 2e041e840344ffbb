"""Makes the site of a made-up file with the size and the mix of a whole SUPERCOP run.

Exits with 1 if that takes too much memory, or if the site or one of its pages is too large.
"""

import argparse
import gzip
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pace25519.report.formats.layout import grid

from .benchmark_reading import FLAGS, measure

PRIMITIVES = 1500
LIMITS = {"memory": 500, "site": 100, "largest page": 2}  # in megabytes
# One round of these gives each operation about its share of SUPERCOP's primitives.
OPERATIONS = ("aead", "sign", "aead", "kem", "hash", "aead", "sign", "stream", "kem", "dh")
METRICS = {"aead": ("encrypt", "decrypt"), "kem": ("enc", "dec"), "sign": ("", "open")}
COMPILERS = [f"{cc}_{FLAGS.replace('-O3', level)}" for cc in ("gcc", "clang") for level in ("-O", "-O2", "-O3", "-Os")]
IMPLEMENTATIONS, OBJECTS, LENGTHS, LOOPS, SAMPLES = 3, 8, 48, 3, 32


def _primitive(operation: str, rng: random.Random) -> Iterator[str]:
    """1100 lines after their start. As in a real run, each timing comes with lines on sizes and on randomness."""

    def samples() -> str:
        return "".join(f"{rng.randrange(-300, 900):+d}" for _ in range(SAMPLES))

    path = f"crypto_{operation}/NAME/variant"
    for who in (f"{path}{number} {compiler}" for number in range(IMPLEMENTATIONS) for compiler in COMPILERS):
        yield f"try {'ab' * 32}/{'cd' * 32} ok {rng.randrange(200_000, 900_000)} 82535698 2445406000 {who} {samples()}"
        yield from (f"objsize {who} {100 + file} 0 0 file{file}.o" for file in range(OBJECTS))
        yield f"timecop_pass {who} 1 0"
    yield from (f"fromcompiler {path}1 {cc} a.c a.c:1:9: warning: unused variable" for cc in COMPILERS[:5])
    yield from (f"implementation {path}0 -", "cpucycles_implementation amd64-tsc", f"compiler {COMPILERS[0]} 12.2.0")
    for length in [*range(20, 20 + LENGTHS)] * LOOPS:
        for name in METRICS.get(operation, ("", "other")):
            yield f"{name}_cycles {length} {36000 + length} {samples()}".lstrip("_")
            yield from (f"{name}_{kind} {length} 0".lstrip("_") for kind in ("randomcalls", "randombytes"))


def _write(path: Path, primitives: int) -> int:
    """The count of lines."""
    rng, lines = random.Random(0), 0
    start = "20260330 big amd64 20261225 crypto_{} NAME/constbranchindex "
    blocks = {name: "".join(f"{start.format(name)}{rest}\n" for rest in _primitive(name, rng)) for name in OPERATIONS}
    with gzip.open(path, "wt", compresslevel=1) as file:
        for number in range(primitives):
            block = blocks[OPERATIONS[number % len(OPERATIONS)]]
            file.write(block.replace("NAME", f"primitive{number}"))
            lines += block.count("\n")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--primitives", type=int, default=PRIMITIVES, help="default: %(default)s")
    primitives = parser.parse_args().primitives
    with tempfile.TemporaryDirectory() as folder:
        data, site = Path(folder, "data.gz"), Path(folder, "site")
        lines = _write(data, primitives)
        seconds, memory = measure("report", data, "--format", "html", "--out", site)
        sizes = {path: path.stat().st_size / 1e6 for path in site.iterdir()}
    pages = [size for path, size in sizes.items() if path.suffix == ".html"]
    found = dict(zip(LIMITS, (memory, sum(sizes.values()), max(pages)), strict=True))
    print(f"{primitives} primitives, {lines} lines: {len(pages)} pages in {seconds:.0f} seconds")
    print(
        grid(["", "MB", "limit"], [[name, f"{mb:.1f}", str(LIMITS[name])] for name, mb in found.items()], (1, 2)),
        end="",
    )
    return int(any(found[name] > limit for name, limit in LIMITS.items()))


if __name__ == "__main__":
    sys.exit(main())
