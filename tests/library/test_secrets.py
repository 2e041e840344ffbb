"""Constant time, wiping and the stack's guard, in the library as it is built and for each back end."""

import re
import shutil
import subprocess

import pytest

import safety
from built import BACKENDS, SETTINGS, installed, native_backends
from generate import library, manifest
from pace25519.building import compilers
from pace25519.building.build import SUPPORT
from pace25519.checking import constant_time
from pace25519.checking.library import CALLS, LONE_CALLS, PAUSES, dividing
from pace25519.running.outcome import Verdict
from support import C_FIXTURES, ROOT, TIMEOUT, builder, tool

# What the header promises, less the fixture's own frames.
STACK = 60 * 1024
WIPED = [*safety.each_length(CALLS), ("derive_and_wipe", 0), ("copy_and_wipe", 0), ("random", 0), ("sign_many", 704)]
EVERY_CALL = [*((call.function, 1) for call in CALLS), ("single", 1), ("prepared", 1), ("batch", 1), ("batch", 40)]
EVERY_CALL += [("exact_batch", 40), ("convert_public", 1)]


def each_build(*slow):
    return pytest.mark.parametrize("setting", ["plain", *(pytest.param(s, marks=pytest.mark.slow) for s in slow)])


@pytest.fixture(params=["in a row", "alone", *BACKENDS])
def backend(request, monkeypatch):
    """The first two are the plan for this CPU."""
    monkeypatch.delenv("PACE25519_BACKEND", raising=False)
    if request.param == "alone":
        monkeypatch.setenv(PAUSES, "1")
    elif request.param in native_backends():
        monkeypatch.setenv("PACE25519_BACKEND", request.param)
    elif request.param in BACKENDS:
        pytest.skip("this CPU cannot run it")
    return request.param


def program(setting, main, need, tmp_path, *flags, linked="libpace25519.a"):
    """Linked as plain cc does it, with lazy binding."""
    need(SETTINGS[setting][0])
    compiler = compilers.describe(f"cc -fPIE -I{ROOT}/src/library")
    objects = builder().harness(compiler, [main, "library_calls.c", *SUPPORT])
    folder = installed(setting) / "lib"
    flags = [*flags, folder / linked, f"-Wl,-rpath,{folder}", "-o", tmp_path / "program"]
    subprocess.run(["cc", *objects, *flags], check=True)
    return tmp_path / "program"


@pytest.mark.slow
@each_build("clang", "packaged")
def test_no_branch_or_address_depends_on_a_secret(setting, backend, need, tmp_path):
    """Valgrind shows the program a CPU of its own, so code that the library chooses only on the real one is traced."""
    need("valgrind")
    path = program(setting, "secrets.c", need, tmp_path, "-Wl,--wrap=randombytes")
    calls = LONE_CALLS if backend == "alone" else CALLS
    verdict = constant_time._under_valgrind(path, calls, "pace25519", TIMEOUT)
    unseen = verdict in (None, Verdict("error", "another back end is running"))
    assert unseen or verdict == Verdict("pass")
    if unseen or (backend not in BACKENDS and setting == "plain"):
        assert constant_time.trace(path, calls if unseen else LONE_CALLS, 10 * TIMEOUT) == Verdict("pass")


@each_build("clang", "packaged")
def test_only_verification_divides(setting, need):
    need(SETTINGS[setting][0])
    assert list(dividing(installed(setting).parent / "build")) == []


@pytest.mark.slow
def test_the_command_checks_the_library_and_finds_a_planted_leak(need, tmp_path):
    need("valgrind")
    shutil.copytree(ROOT / "src", tmp_path / "src")
    source = tmp_path / "src/protocol/x25519.c"
    leak = "  clamp(scalar); volatile int sink = 0; if (scalar[1] & 1) sink++;"
    source.write_text(source.read_text().replace("  clamp(scalar);", leak, 1))
    done = tool("check", "--constant-time", "--impl", "libpace25519", "--tree", tmp_path, "--cc", "cc -O1")
    assert done.returncode == 1
    assert re.search(r"libpace25519 +failed +cc -O1 +fail +a branch depends on a secret", done.stdout)


@each_build("clang", "packaged", "unoptimised", "small")
@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("linked", ["libpace25519.a", "libpace25519.so"])
def test_no_secret_stays_in_a_register_or_on_the_stack(setting, linked, need, tmp_path):
    path = program(setting, C_FIXTURES / "residue.c", need, tmp_path, linked=linked)
    assert safety.left_behind([path], WIPED) == {}


@each_build("clang", "packaged", "unoptimised", "small")
@pytest.mark.usefixtures("backend")
def test_all_work_keeps_to_the_stack_that_it_declares(setting, need, tmp_path):
    flags = safety.depth_flags("pace25519_internal_shared_with_secrets")
    path = program(setting, C_FIXTURES / "work_depth.c", need, tmp_path, flags)
    assert safety.too_deep([path], WIPED) == {}


@pytest.mark.slow
def test_nor_does_a_signal_leave_one(need, tmp_path, monkeypatch):
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs x86-64")
    monkeypatch.setenv("PACE25519_BACKEND", native_backends()[0])
    path = program("plain", C_FIXTURES / "residue.c", need, tmp_path, linked="libpace25519.so")
    assert safety.left_behind([path, "--signals"], [("derive_and_wipe", 0), ("sign", 59), ("mult", 0)]) == {}


@pytest.mark.usefixtures("backend")
def test_a_changing_message_is_signed_as_one_reading_or_refused(need, tmp_path):
    path = program("plain", C_FIXTURES / "changing.c", need, tmp_path, *safety.CHANGING_FLAGS)
    safety.require_one_reading_or_refusal(path)


@pytest.mark.slow
@pytest.mark.parametrize(("emulator", "needed"), safety.EMULATED_MAKERS)
def test_mxcsr_is_set_where_it_matters_and_restored(emulator, needed, need, tmp_path, monkeypatch):
    need(emulator.split()[0])
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs x86-64")
    monkeypatch.setenv("PACE25519_BACKEND", "amd64-avx2")
    path = program("plain", C_FIXTURES / "cpu_state.c", need, tmp_path)
    safety.require_mxcsr([*emulator.split(), path], [call.function for call in LONE_CALLS], needed=needed)


@each_build("small")
@pytest.mark.usefixtures("backend")
def test_no_call_leaves_the_upper_vector_halves_in_use(setting, need, tmp_path):
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs x86-64")
    path = program(setting, C_FIXTURES / "cpu_state.c", need, tmp_path)
    assert safety.leaving_upper_halves(path, EVERY_CALL) == []


@each_build("clang", "packaged", "unoptimised", "small")
def test_each_unit_needs_only_the_features_that_dispatch_tests(setting, need):
    need(SETTINGS[setting][0])
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs x86-64")
    build = installed(setting).parent / "build"
    shared, *units = library.groups(ROOT, manifest.read(ROOT))
    for unit in (unit for unit in units if unit.directory.architecture != "aarch64"):
        flags = [feature.flag for feature in unit.features]
        found = safety.undeclared((build / unit.name).rglob("*.o"), flags)
        assert found.keys() <= {"cpu_leave_vectors"}, unit.name  # -O0 keeps its branch that is never taken
    # These stand behind a test of the CPU, which the runs under QEMU show to work.
    beyond = safety.undeclared((build / shared.name).rglob("*.o"), [])
    assert set().union(*beyond.values()) == {"AVX", "AVX512F", "XSAVE"}


@each_build("clang", "packaged", "unoptimised")
@pytest.mark.usefixtures("backend")
def test_too_little_stack_faults_at_the_guard(setting, need, tmp_path):
    path = program(setting, C_FIXTURES / "stack_guard.c", need, tmp_path, "-Wl,-z,now")
    for call, (needed, changed) in safety.answers([path], EVERY_CALL).items():
        assert (needed < STACK, changed) == (True, 0), call
