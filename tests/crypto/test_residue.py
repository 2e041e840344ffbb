"""No secret stays in a register or on the stack. test_compilers.py has the builds at SUPERCOP's levels."""

import platform

import pytest

import safety
from pace25519.building import compilers, sources
from pace25519.checking.constant_time import SECRET_CALLS
from support import (
    CURVES,
    DECLARED,
    IMPLEMENTATIONS,
    altered,
    builder,
    fixture_program,
    libraries,
    make_tree,
    runnable,
    usual_compiler,
)

X86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
X25519 = "crypto_scalarmult/curve25519"
GUARD = "src/common/secret_guard.c"


def requests(name):
    return safety.each_length(SECRET_CALLS[IMPLEMENTATIONS[name].operation])


@pytest.mark.slow
@pytest.mark.parametrize(("program", "level"), [("gcc", "-O0"), ("clang", "-O0"), ("gcc", "-Og")])
def test_builds_for_debugging(program, level, need):
    need(program)
    (compiler,) = compilers.native(program, [level])
    for name in runnable(CURVES, compiler):
        implementation, found = IMPLEMENTATIONS[name], libraries(name, compiler)
        assert safety.faults_of_wiping(implementation, compiler, found) == {}, name


@pytest.mark.slow
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("target", ["aarch64-linux-gnu", "arm-linux-gnueabihf", "s390x-linux-gnu"])
def test_other_architectures(target, level, need):
    emulator = f"qemu-{target.partition('-')[0]}"
    need(f"{target}-gcc", emulator)
    compiler = compilers.describe(f"{target}-gcc {level} -static -Wall")
    for name in (name for name in CURVES if name.endswith("/ref") and "25519" in name):
        program = fixture_program(IMPLEMENTATIONS[name], compiler, libraries(name, compiler), "residue.c")
        assert safety.left_behind([emulator, program], requests(name)) == {}, name


@X86_64
@pytest.mark.slow
def test_a_signal_after_every_instruction():
    """On the vector code that this CPU likes best, which has the deepest frames and the most registers."""
    signers = runnable([f"crypto_sign/ed25519/amd64-{end}" for end in ("ifma", "avx2", "64-24k")])
    name, compiler = signers[0], usual_compiler()
    hashing = "amd64-avx2" if "avx2" in DECLARED[name].features else "ref"
    program = fixture_program(IMPLEMENTATIONS[name], compiler, libraries(name, compiler, hashing), "residue.c")
    assert safety.left_behind([program, "--signals"], [("keypair", 0), ("sign", 59)]) == {}


def mutant_program(tmp_path, files, fixture, guarded=False):
    (mutant,) = sources.find(make_tree(tmp_path, X25519, {"mutant": files}))
    library = builder().library(mutant, usual_compiler())
    flags = [safety.depth_flags(f"{library.prefix}_with_secrets")] * guarded
    return fixture_program(mutant, usual_compiler(), [library], fixture, *flags)


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("  wipe(depth);", "  (void)wipe;", "stack"),
        ("  wipe(depth);", "  wipe(512);", "stack"),
        ("  clear_registers(cpu); /* first", "  /* first", "registers"),
    ],
)
def test_a_missing_step_is_seen(tmp_path, old, new, place):
    program = mutant_program(tmp_path, altered(GUARD, old, new), "residue.c")
    assert place in safety.left_behind([program], [("mult", 0)])["mult", 0]


def test_work_that_declares_too_little_is_seen(tmp_path):
    files = altered("src/protocol/scalarmult.c", "{x25519, SECRET_STACK_BYTES", "{x25519, 512")
    program = mutant_program(tmp_path, files, "work_depth.c", guarded=True)
    assert list(safety.too_deep([program], [("base", 0), ("mult", 0)])) == [("mult", 0)]


@X86_64
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("work->stack_bytes + copied + CPU_SIGNAL_BYTES", "768 + copied"),
        ("  clear_registers(cpu);\n  stack_probe(depth);", "  stack_probe(depth + STACK_PROBE_STEP);"),
    ],
    ids=["during the work", "during the probe"],
)
def test_a_signal_frame_below_the_wipe_is_seen(tmp_path, old, new):
    """The work is cut short, so that its own frames are wiped and its steps are few."""
    files = altered(GUARD, old, new)
    files |= altered("src/protocol/x25519.c", "ladder(&product, scalar, &u);", "fe_from_bytes(&product, scalar);")
    program = mutant_program(tmp_path, files, "residue.c")
    assert safety.left_behind([program], [("mult", 0)]) == {}
    assert safety.left_behind([program, "--signals"], [("mult", 0)]) == {("mult", 0): {"stack"}}
