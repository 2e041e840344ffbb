"""What a directory asks of an x86-64 CPU, and the state in which it leaves it."""

import platform
from pathlib import Path

import pytest

import safety
from pace25519.building import compilers
from pace25519.checking.constant_time import SECRET_CALLS
from support import (
    CURVES,
    DECLARED,
    IMPLEMENTATIONS,
    as_declared,
    fixture_program,
    libraries,
    runnable,
    shared_build,
    usual_compiler,
)

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
OURS = [name for name, declared in DECLARED.items() if not declared.library]


def program(name, compiler):
    return fixture_program(IMPLEMENTATIONS[name], compiler, libraries(name, compiler), "cpu_state.c")


def secret_functions(name):
    return [call.function for call in SECRET_CALLS[IMPLEMENTATIONS[name].operation]]


@pytest.mark.parametrize("name", CURVES)
def test_on_intel_secrets_are_used_under_the_steady_mxcsr(name):
    intel = "GenuineIntel" in Path("/proc/cpuinfo").read_text()
    safety.require_mxcsr([program(name, usual_compiler())], secret_functions(name), needed=intel)


@pytest.mark.slow
@pytest.mark.parametrize(("emulator", "needed"), safety.EMULATED_MAKERS)
def test_mxcsr_on_each_makers_cpu(emulator, needed, need):
    need(emulator.split()[0])
    name = "crypto_scalarmult/curve25519/ref"
    command = [*emulator.split(), program(name, compilers.describe("cc -O2"))]
    safety.require_mxcsr(command, secret_functions(name), needed=needed)


@pytest.mark.parametrize("level", [*(pytest.param(level, marks=pytest.mark.slow) for level in ("-Os", "-O")), "-O3"])
def test_no_call_leaves_the_upper_vector_halves_in_use(level, need):
    need("gcc")
    (compiler,) = compilers.native("gcc", [level])
    for name in runnable(OURS):
        used = shared_build(name, compiler)
        calls = safety.every_call(IMPLEMENTATIONS[name], libraries(name, used)[0])
        assert safety.leaving_upper_halves(program(name, used), calls) == [], name


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in OURS if DECLARED[name].architecture == "amd64"])
def test_the_objects_need_only_the_declared_features(name):
    """The one exception asks the CPU first."""
    assert safety.undeclared(as_declared(name), DECLARED[name].flags).keys() <= {"cpu_clear_registers"}


def test_an_undeclared_feature_is_seen():
    name = "crypto_hashblocks/sha512/amd64-avx512"
    flags = set(DECLARED[name].flags) - {"-mavx512vl"}
    assert {"AVX512VL"} in safety.undeclared(as_declared(name), flags).values()
