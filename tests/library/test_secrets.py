"""Constant time, wiping and the stack's guard, in the library as it is built and for each back end."""

import subprocess

import pytest

from built import BACKENDS, HASHES, HERE, SETTINGS, installed, native_backends
from pace25519.building import compilers
from pace25519.building import objects as object_files
from pace25519.building.build import SUPPORT
from pace25519.checking import constant_time, divisions
from pace25519.checking.constant_time import SecretCall, Verdict
from support import C_FIXTURES, DECLARED, ROOT, TIMEOUT, builder, runnable

CALLS = (
    SecretCall("derive", "signer_from_seed", "k"),
    SecretCall("sign", "sign", "ik", (0, 59, 90, 1000)),
    SecretCall("base", "x25519_public", "k"),
    SecretCall("mult", "x25519", "ik"),
)
# What the header promises, less the fixture's own frames.
STACK = 60 * 1024
BUILDS = pytest.mark.parametrize(
    "setting", ["plain", *(pytest.param(s, marks=pytest.mark.slow) for s in ("clang", "packaged"))]
)


@pytest.fixture(params=BACKENDS)
def backend(request, monkeypatch):
    if request.param not in native_backends():
        pytest.skip("this CPU cannot run it")
    monkeypatch.setenv("PACE25519_BACKEND", request.param)
    return request.param


def program(setting, main, need, tmp_path):
    need(SETTINGS[setting][0])
    compiler = compilers.describe(f"cc -fPIE -I{ROOT}/src/library")
    objects = builder().harness(compiler, [main, HERE / "operation_glue.c", *SUPPORT])
    flags = ["-Wl,-z,now", *["-Wl,--wrap=randombytes"] * (main == "secrets.c"), "-o", tmp_path / "program"]
    subprocess.run(["cc", *objects, installed(setting) / "lib/libpace25519.a", *flags], check=True)
    return tmp_path / "program"


@BUILDS
def test_no_branch_or_address_depends_on_a_secret(setting, backend, need, tmp_path):
    """Valgrind shows the program a CPU of its own, so code that the library chooses only on the real one is traced."""
    need("valgrind")
    path = program(setting, "secrets.c", need, tmp_path)
    verdict = constant_time._under_valgrind(path, CALLS, "pace25519", TIMEOUT)
    unseen = verdict in (None, Verdict("error", "another back end is running"))
    assert unseen or verdict == Verdict("pass")
    if unseen or runnable([name for name in HASHES[backend] if "avx512f" in DECLARED[name].features]):
        assert constant_time.trace(path, CALLS, 5 * TIMEOUT) == Verdict("pass")


@BUILDS
def test_only_verification_divides(setting, need):
    """The dispatcher's table leads to every function, so the code before it and behind it are searched apart."""
    need(SETTINGS[setting][0])
    build = installed(setting).parent / "build"
    shared = sorted(build.glob("shared/**/*.o"))
    public = [f"pace25519_{name}" for name in ("signer_from_seed", "sign", "x25519_public", "x25519")]
    assert list(divisions.reachable(shared, [*public, "pace25519_internal_hashblocks"])) == []

    objects = sorted(set(build.glob("*/**/*.o")) - set(shared))
    exported = {name for path in objects for name in object_files.read(path).defined}
    ends = ("_sign_public_key", "_sign_detached", "_x25519", "_x25519_base", "_hashblocks")
    entries = [name for name in exported if name.endswith(ends)]
    assert len(entries) > 4 * len(native_backends())
    assert list(divisions.reachable(objects, entries)) == []


@BUILDS
@pytest.mark.usefixtures("backend")
def test_no_secret_stays_on_the_stack(setting, need, tmp_path):
    path = program(setting, C_FIXTURES / "residue.c", need, tmp_path)
    for call in CALLS:
        for length in call.lengths:
            assert int(subprocess.check_output([path, call.function, str(length)])) == 0, (call.function, length)


@BUILDS
@pytest.mark.usefixtures("backend")
def test_too_little_stack_faults_at_the_guard(setting, need, tmp_path):
    calls = [*((call.function, "1") for call in CALLS), ("prepared", "1"), ("batch", "1"), ("batch", "40")]
    path = program(setting, C_FIXTURES / "stack_guard.c", need, tmp_path)
    lines = subprocess.check_output([path, *(word for call in calls for word in call)], text=True).splitlines()
    for call, line in zip(calls, lines, strict=True):
        needed, changed = map(int, line.split())
        assert (needed < STACK, changed) == (True, 0), call
