"""Other CPUs, under qemu-user: the checksums and vectors, and the measuring harness."""

import json
import subprocess
from collections import namedtuple

import pytest

from pace25519.building import compilers
from pace25519.building.operations import BASE, BATCHES, KEYPAIR, MULT, OPEN, PREPARED, SIGN
from pace25519.checking import calls, check, known_answers
from support import DECLARED, IMPLEMENTATIONS, STOPWATCH, builder, verify, worker_program

Machine = namedtuple("Machine", "architecture features compiler emulator")
MACHINES = {
    "aarch64": Machine("aarch64", {"int128"}, "aarch64-linux-gnu-gcc -O2 -static -Wall", "qemu-aarch64"),
    "32-bit Arm": Machine("armeabi", set(), "arm-linux-gnueabihf-gcc -O2 -static -Wall", "qemu-arm"),
    "big-endian": Machine("s390x", {"int128"}, "s390x-linux-gnu-gcc -O3 -static -Wall", "qemu-s390x"),
    "Westmere": Machine(
        "amd64", {"int128"}, "x86_64-linux-gnu-gcc -O2 -static -Wall -march=westmere", "qemu-x86_64 -cpu Westmere"
    ),
}


def belongs(name, machine):
    """Whether the manifest says that it runs there. Portable code has its x86-64 tests on the real CPU."""
    declared, (architecture, features, _, _) = DECLARED[name], MACHINES[machine]
    suits = declared.architecture == ("amd64" if architecture == "amd64" else "")  # test_aarch64.py has the rest
    return suits and declared.features.keys() <= features and not declared.library


def emulated(name, machine, need):
    """The command for its worker, and its library."""
    _, _, command, emulator = MACHINES[machine]
    need(command.split()[0], emulator.split()[0])
    library = builder().library(IMPLEMENTATIONS[name], compilers.describe(command))  # raises where `libraries` skips
    return [*emulator.split(), worker_program(name, command)], library


@pytest.mark.slow
@pytest.mark.parametrize(("machine", "name"), [(m, n) for m in MACHINES for n in IMPLEMENTATIONS if belongs(n, m)])
def test_gives_the_checksums_and_answers_the_vectors(machine, name, need):
    command, library = emulated(name, machine, need)
    if DECLARED[name].backend == "x87":  # qemu does x87 in software, and would take minutes over the checksums
        with STOPWATCH.worker(command) as worker:
            for case in known_answers.cases(IMPLEMENTATIONS[name].family):
                calls.run_guarded(worker, case)
        return
    published = ((IMPLEMENTATIONS[name].path.parent / file).read_text().strip() for file in check.CHECKSUMS)
    assert verify(IMPLEMENTATIONS[name], command, library.exports) == "/".join(published)
    assert library.warnings == ()


def test_every_primitive_runs_everywhere_and_the_papers_directories_on_its_cpu():
    families = {implementation.family for implementation in IMPLEMENTATIONS.values()}
    for machine in MACHINES.keys() - {"Westmere"}:
        assert {i.family for name, i in IMPLEMENTATIONS.items() if belongs(name, machine)} == families
    assert all(belongs(name, "Westmere") for name in IMPLEMENTATIONS if "/amd64-51" in name or "/amd64-64" in name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "jobs"),
    [
        ("crypto_sign/ed25519/compact", [KEYPAIR, SIGN, OPEN, PREPARED]),
        ("crypto_sign/ed25519/aarch64-neon", [SIGN, BATCHES[4]]),
        ("crypto_scalarmult/curve25519/aarch64-wide", [BASE, MULT]),
    ],
)
def test_the_harness_measures_on_aarch64(name, jobs, need):
    with STOPWATCH.worker(emulated(name, "aarch64", need)[0]) as worker:
        for job in jobs:
            samples = worker.time(job)
            assert len(samples) == job.calls
            assert min(samples) > 0
        worker.load(jobs[0])
        worker.start_spinning(20)
        assert worker.finish_spinning().calls > 0

    probe = builder().probe(compilers.describe(MACHINES["aarch64"].compiler))
    reading = json.loads(subprocess.check_output(["qemu-aarch64", probe, "10", "2"]))
    assert (reading["ticks_name"], len(reading["chains"])) == ("arm64-vct", 2)
    assert reading["ticks_per_second"] > 0
