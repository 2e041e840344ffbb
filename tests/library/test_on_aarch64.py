"""The library's aarch64 plans, under QEMU."""

import subprocess

import pytest

import answers
import safety
from built import HERE, SETTINGS, Driver, environment, installed, program
from pace25519.building import compilers
from pace25519.building.build import SUPPORT
from pace25519.checking.library import CALLS, dividing
from support import C_FIXTURES, ROOT, builder

pytestmark = pytest.mark.slow

NEWEST = "max,pauth-impdef=on"  # with SHA-512, DIT and BTI


@pytest.fixture(autouse=True)
def _tools(need):
    need(SETTINGS["aarch64"][0], "qemu-aarch64")


def driver(cpu, backend=None, setting="aarch64"):
    return Driver(setting, backend, f"qemu-aarch64 -cpu {cpu}")


@pytest.mark.parametrize(
    ("cpu", "wanted", "chosen"),
    [
        *((cpu, None, "aarch64-neon") for cpu in ("cortex-a53", "cortex-a72", "cortex-a76", "neoverse-n1")),
        ("a64fx", None, "aarch64-wide"),  # an unknown core, without SHA-512
        (NEWEST, None, "aarch64-wide"),
        (NEWEST, "aarch64-neon", "aarch64-neon"),
        ("neoverse-n1", "aarch64-wide", "aarch64-wide"),
        ("neoverse-n1", "compact", "compact"),
        ("neoverse-n1", "amd64-adx", "aarch64-neon"),
    ],
)
def test_the_choice_follows_the_core(cpu, wanted, chosen):
    assert driver(cpu, wanted).ask(["backend"]) == [[chosen]]
    answers.require_signatures(driver(cpu, wanted))


@pytest.mark.parametrize("cpu", ["neoverse-n1", NEWEST])
def test_every_answer(cpu):
    answers.require_everything(driver(cpu))


def test_a_cross_build_by_clang_and_lld(need):
    need("clang", "ld.lld")
    lib = installed("aarch64 clang") / "lib"
    assert "BTI, PAC" in subprocess.check_output(["readelf", "-n", lib / "libpace25519.so"], text=True)
    answers.require_everything(driver("neoverse-n1", setting="aarch64 clang"))


@pytest.mark.parametrize("cpu", ["neoverse-n1", NEWEST])
def test_it_is_constant_time_and_leaves_no_secret(cpu, monkeypatch):
    monkeypatch.delenv("PACE25519_BACKEND", raising=False)
    compiler = compilers.describe(f"{SETTINGS['aarch64'][0]} -static -I{ROOT}/src/library")
    emulator, requests = ["qemu-aarch64", "-cpu", cpu], safety.each_length(CALLS)

    def linked(fixture, *flags):
        objects = builder().harness(compiler, [C_FIXTURES / fixture, "library_calls.c", *SUPPORT])
        return builder().link(compiler, [*objects, installed("aarch64") / "lib/libpace25519.a", *flags])

    assert list(dividing(installed("aarch64").parent / "build")) == []
    assert safety.varying_paths(emulator, linked("same_path.c"), requests, turns=6) == {}
    assert safety.left_behind([*emulator, linked("residue.c")], requests) == {}
    flags = safety.depth_flags("pace25519_internal_shared_with_secrets")
    assert safety.too_deep([*emulator, linked("work_depth.c", flags)], requests) == {}


def test_dit_is_set_around_secrets_alone():
    command = ["qemu-aarch64", "-cpu", NEWEST, program("aarch64", HERE / "dit.c", "-static", "-Wl,--wrap=getauxval")]
    assert subprocess.check_output(command, text=True, env=environment(None)) == "0 1 0"
