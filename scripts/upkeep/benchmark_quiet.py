"""Tries `bench` on the machine as it is, with a busy loop on another core.

`repeat` asks whether quiet cycles repeat from run to run. `gate` asks whether --baseline catches a planted slowdown,
and passes the same code. Each exits with 1 if it misses its requirement.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from pace25519.building import export, sources
from pace25519.report.formats.layout import grid
from pace25519.running import machine

JOBS = {
    "sign": ("ed25519", "cycles", "59"),
    "open": ("ed25519", "open_cycles", "59"),
    "mult": ("curve25519", "cycles", ""),
}
RUNS, RUNS_WITH_FIGURES, SPREAD, REFERENCE_GAP = 10, 8, 0.02, 0.05
LIMIT, PLANTED, CAUGHT, UNCHANGED_RUNS = "3", 0.05, 9, 20
# Before the ladder. Multiplications that wait for each other take three cycles each on every CPU that runs this code.
DELAY = """
int CRYPTO_NAMESPACE(undelayed)(unsigned char *, const unsigned char *, const unsigned char *);
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {
  unsigned long x = 3;
  for (long i = 0; i < STEPS; i++) __asm__ volatile("imul %0, %0" : "+r"(x));
  __asm__ volatile("lfence");
  return CRYPTO_NAMESPACE(undelayed)(q, n, p);
}
"""


@contextmanager
def _busy_neighbour() -> Iterator[None]:
    others = machine.allowed_cores() - {machine.choose_core()}
    if not others:
        sys.exit("this needs two cores")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as loop:
        try:
            os.sched_setaffinity(loop.pid, {min(others)})
            yield
        finally:
            loop.kill()


def _tool(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-m", "pace25519", *arguments], capture_output=True, text=True, check=False)


def _quiet_cycles(implementation: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        if (done := _tool("bench", "--quick", "--impl", implementation, "--out", folder)).returncode:
            sys.exit(done.stderr)
        rows = csv.DictReader(_tool("report", folder, "--format", "csv").stdout.splitlines())
    found = {(row["primitive"], row["metric"], row["bytes"]): row["quiet_cycles"] for row in rows}
    return {job: float(found[key]) for job, key in JOBS.items() if found.get(key)}


def _repeat(implementation: str, references: dict[str, float]) -> bool:
    runs = [_quiet_cycles(implementation) for _ in range(RUNS)]
    complete = sum(run.keys() == JOBS.keys() for run in runs)
    rows, met = [], complete >= RUNS_WITH_FIGURES
    for job in JOBS:
        if figures := [run[job] for run in runs if job in run]:
            middle = median(figures)
            spread, gap = max(abs(each / middle - 1) for each in figures), middle / references.get(job, middle) - 1
            met &= spread <= SPREAD and abs(gap) <= REFERENCE_GAP
            against = f"{gap:+.1%}" if job in references else "none given"
            rows.append([job, f"{middle:.0f}", f"{spread:.1%}", against, " ".join(f"{each:.0f}" for each in figures)])
    print(grid(["job", "median", "farthest", "reference", "runs"], rows, (1, 2, 3)), end="")
    print(f"{complete} of {RUNS} runs have quiet cycles for all three")
    return met


def _statuses(count: int, *arguments: str | Path) -> Counter[int]:
    found: Counter[int] = Counter()
    for _ in range(count):
        with tempfile.TemporaryDirectory() as folder:
            done = _tool("bench", "--quick", "--summary", "--fail-above", LIMIT, "--out", folder, *arguments)
        print(*(line for line in done.stdout.splitlines() if "multiply a point" in line), f"exit {done.returncode}")
        found[done.returncode] += 1
    return found


def _gate(implementation: str) -> bool:
    ladder = f"crypto_scalarmult/curve25519/{implementation}"
    cycles = _quiet_cycles(ladder).get("mult") or sys.exit("no quiet figure to size the planted slowdown by")
    with tempfile.TemporaryDirectory() as folder:
        old, same, slow = (Path(folder, name) for name in ("old", "same", "slow"))
        export.export(sources.find(sources.own_tree()), old)
        # A comment in each directory, since the gate would not time one program against itself.
        for source in shutil.copytree(old, same).glob(f"*/*/{implementation}/*.c"):
            source.write_text(f"{source.read_text()}/* a copy */\n")
        source = shutil.copytree(old, slow) / ladder / "x25519.c"
        renamed = source.read_text().replace("int crypto_scalarmult(", "int CRYPTO_NAMESPACE(undelayed)(")
        source.write_text(renamed + DELAY.replace("STEPS", str(round(PLANTED * cycles / 3))))
        planted = _statuses(RUNS, "--baseline", old, "--tree", slow, "--impl", ladder)
        unchanged = _statuses(UNCHANGED_RUNS, "--baseline", old, "--tree", same, "--impl", implementation)
    print(f"Exit statuses with {PLANTED:.0%} planted: {dict(planted)}; with the same code: {dict(unchanged)}")
    return planted[1] >= CAUGHT and not unchanged[1] and not unchanged[2]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=("repeat", "gate"))
    parser.add_argument("--impl", default="amd64-avx2", help="default: %(default)s")
    for job in JOBS:
        parser.add_argument(f"--{job}", type=float, metavar="CYCLES", help="for repeat: another harness's figure")
    args = parser.parse_args()
    references = {job: value for job in JOBS if (value := getattr(args, job))}
    with _busy_neighbour():
        return int(not (_repeat(args.impl, references) if args.trial == "repeat" else _gate(args.impl)))


if __name__ == "__main__":
    sys.exit(main())
