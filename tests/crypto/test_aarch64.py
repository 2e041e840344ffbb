"""The aarch64 directories under QEMU, built as SUPERCOP builds them, with BTI and pointer authentication."""

import shutil
import subprocess

import pytest

import safety
from pace25519.atomic import write_files
from pace25519.building import compilers, sources
from pace25519.checking import divisions
from pace25519.checking.constant_time import SECRET_CALLS
from prove.checking import tree
from support import (
    AARCH64,
    CURVES,
    DECLARED,
    IMPLEMENTATIONS,
    ROOT,
    altered,
    builder,
    fixture_program,
    libraries,
    verify,
)

pytestmark = pytest.mark.slow

EMULATOR = ("qemu-aarch64", "-cpu", "max,pauth-impdef=on")  # the architected cipher for pointers is slow
FLAGS = f"-march=armv8.2-a+sha3 -mbranch-protection=standard {compilers.COMMON}"
GCC, CLANG = "aarch64-linux-gnu-gcc", "clang --target=aarch64-linux-gnu -Wno-unused-command-line-argument"
BUILDS = pytest.mark.parametrize("command", [f"{GCC} -O3", f"{GCC} -Os", f"{CLANG} -O2"], ids=["gcc", "small", "clang"])
LADDER = "crypto_scalarmult/curve25519/aarch64-neon"


@pytest.fixture(autouse=True)
def _tools(need):
    need(GCC, "clang", EMULATOR[0])


def compiler_for(command):
    return compilers.describe(f"{command} {FLAGS} -static")


def verified(implementation, compiler, found):
    program = builder().worker(implementation, compiler, found)
    return verify(implementation, [*EMULATOR, program], found[0].exports)


def varying(implementation, compiler, found):
    program = fixture_program(implementation, compiler, found, "same_path.c", "-Wl,--wrap=randombytes")
    return safety.varying_paths(EMULATOR, program, safety.each_length(SECRET_CALLS[implementation.operation]))


@BUILDS
@pytest.mark.parametrize("name", AARCH64)
def test_it_is_right_marked_constant_time_and_wiped(name, command, tmp_path):
    implementation, compiler = IMPLEMENTATIONS[name], compiler_for(command)
    found = libraries(name, compiler)
    assert found[0].warnings == ()
    assert verified(implementation, compiler, found)

    subprocess.run([GCC, "-r", "-nostdlib", "-o", tmp_path / "whole.o", *found[0].objects], check=True)
    assert "BTI, PAC" in subprocess.check_output(["readelf", "-n", tmp_path / "whole.o"], text=True)

    entries = [found[0].prefix + call.suffix for call in SECRET_CALLS[implementation.operation]]
    assert list(divisions.reachable(found[0].objects, entries)) == []
    assert varying(implementation, compiler, found) == {}
    if name in CURVES:
        assert safety.faults_of_wiping(implementation, compiler, found, EMULATOR) == {}


@pytest.mark.parametrize("name", [name for name in AARCH64 if name in CURVES])
def test_every_call_meets_its_bounds(name, tmp_path):
    write_files(tmp_path / name, tree.checking_files(ROOT, DECLARED[name]))
    for checksum in IMPLEMENTATIONS[name].path.parent.glob("checksum*"):
        shutil.copy(checksum, (tmp_path / name).parent)
    implementation, compiler = sources.Implementation(name, tmp_path), compiler_for(f"{GCC} -O2")
    assert verified(
        implementation, compiler, [builder().library(implementation, compiler), *libraries(name, compiler)[1:]]
    )


def mutant(folder, changes):
    (folder / LADDER).mkdir(parents=True)
    for file, content in (IMPLEMENTATIONS[LADDER].files() | {k: v.encode() for k, v in changes.items()}).items():
        (folder / LADDER / file).write_bytes(content)
    implementation, compiler = sources.Implementation(LADDER, folder), compiler_for(f"{GCC} -O3")
    return implementation, compiler, [builder().library(implementation, compiler)]


@pytest.mark.parametrize(
    ("leak", "kind"),
    [
        ("volatile int sink = 0; if (scalar[1] & 1) sink++;", "branches"),
        ("volatile char table[256]; table[scalar[1]] = 0;", "addresses"),
        ("volatile int sink = 0; if (!(scalar[1] | scalar[2] | scalar[3] | scalar[4])) sink++;", "branches"),
    ],
)
def test_a_planted_leak_is_caught(leak, kind, tmp_path):
    changes = altered("src/protocol/x25519.c", "  clamp(scalar);", f"  clamp(scalar); {leak}")
    assert kind in varying(*mutant(tmp_path, changes))["mult", 0]


def test_a_planted_division_is_caught(tmp_path):
    leak = "  clamp(scalar); volatile int sink = 1000 / (scalar[1] | 1);"
    _, _, (library,) = mutant(tmp_path, altered("src/protocol/x25519.c", "  clamp(scalar);", leak))
    assert [instruction[1:] for _, instruction in divisions.reachable(library.objects, [library.prefix])] == ["div"]


@pytest.mark.parametrize(
    ("file", "old", "new", "place"),
    [
        ("secret_guard.c", "  wipe(depth);", "  (void)wipe;", "stack"),
        ("cpu_state_aarch64.h", 'CPU_LOW "," CPU_HIGH', "CPU_LOW", "registers"),
    ],
)
def test_planted_residue_is_caught(file, old, new, place, tmp_path):
    built = mutant(tmp_path, altered(f"src/common/{file}", old, new))
    assert place in safety.faults_of_wiping(*built, EMULATOR)["mult", 0]
