"""The verdict on made-up Intel, AMD and virtual machines."""

import json
import os
import re

import pytest

from pace25519.building.operations import RATES
from pace25519.measuring import throughput
from pace25519.measuring.boost import monitor, switches
from pace25519.measuring.boost.monitor import Monitor
from pace25519.running import machine
from pace25519.running.stopwatch import Stopwatch, Timings
from support import C_FIXTURES, tool

CORE = max(os.sched_getaffinity(0))
INTEL, AMD = "GenuineIntel", "AuthenticAMD"
POLICY, CPB = f"cpufreq/policy{CORE}/boost", f"cpu{CORE}/cpufreq/cpb"


@pytest.fixture(autouse=True)
def _made_up_machine(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "ROOT", tmp_path)


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)


def set_clock(root, ratio=1.0, latency=3.0, capable=1, **fields):
    """A stand-in for the probe, which reports a core at this many cycles per tick."""
    chain = [round(100000 / ratio), round(latency * 100000 / ratio)]
    output = {
        "ticks_name": "amd64-tsc",
        "ticks_per_second": 2e9,
        "cycles_errno": 2,
        "busy_cycles": 0,
        "busy_ticks": 1000,
        "capabilities": {"CPUID 6 EAX bit 1": capable},
        "chain_length": 100000,
        "chains": [chain] * 3,
        **fields,
    }
    write(root, "probe", f"#!/bin/sh\necho '{json.dumps(output)}'\n")
    (root / "probe").chmod(0o755)


def watch(root, vendor, files=None, *, virtual=False, msr=None, **clock):
    write(
        root, "proc/cpuinfo", f"vendor_id\t: {vendor}\nmodel name\t: Made Up\nflags\t: fpu {'hypervisor' * virtual}\n"
    )
    for name, value in (files or {}).items():
        write(root, f"sys/devices/system/cpu/{name}", f"{value}\n")
    if msr:
        write(root, f"dev/cpu/{CORE}/msr", "")
        with (root / f"dev/cpu/{CORE}/msr").open("r+b") as device:
            os.pwrite(device.fileno(), msr[1].to_bytes(8, "little"), msr[0])
    set_clock(root, **clock)
    return Monitor(root / "probe", CORE)


UNMEASURED = {"latency": 2.5}  # no whole number, so the addition chain is not believed


@pytest.mark.parametrize(
    ("vendor", "setup", "verdict", "words"),
    [
        (INTEL, {"files": {"intel_pstate/no_turbo": 1}}, "off", "no_turbo is 1"),
        (
            INTEL,
            {"files": {"intel_pstate/no_turbo": 0}},
            "on",
            "echo 1 | sudo tee /sys/devices/system/cpu/intel_pstate/",
        ),
        (INTEL, {"files": {"intel_pstate/no_turbo": 1}, "ratio": 1.3}, "on", "although intel_pstate/no_turbo is 1"),
        (INTEL, {"files": {"intel_pstate/no_turbo": 1}, "msr": (0x1A0, 0)}, "off", "no_turbo is 1"),
        (INTEL, {"files": {"intel_pstate/no_turbo": "junk"}, **UNMEASURED}, "unknown", "Turbo Boost in the firmware"),
        (INTEL, {"msr": (0x1A0, 1 << 38), **UNMEASURED}, "off", "MSR 0x1A0 bit 38 is 1"),
        (INTEL, {"msr": (0x1A0, 2**64 - 1 - (1 << 38))}, "on", "MSR 0x1A0 bit 38 is 0"),
        (INTEL, {"msr": (0x1A0, 0), "capable": 0, **UNMEASURED}, "unknown", "no switch is visible"),
        (AMD, {"files": {"cpufreq/boost": 0}, "ratio": 0.6}, "off", "cpufreq/boost is 0"),
        (AMD, {"files": {"cpufreq/boost": 1}}, "on", "echo 0 | sudo tee /sys/devices/system/cpu/cpufreq/boost"),
        (AMD, {"files": {"cpufreq/boost": 1, POLICY: 0}}, "off", f"{POLICY} is 0"),
        (AMD, {"files": {"cpufreq/policy9999/boost": 0, POLICY: 1}}, "on", POLICY),
        (AMD, {"files": {"cpufreq/policy9999/boost": 0, "cpufreq/policy9999/related_cpus": CORE}}, "off", "policy9999"),
        (AMD, {"files": {CPB: 0}}, "off", "cpb is 0"),
        (AMD, {"files": {CPB: 1}}, "on", f"tee /sys/devices/system/cpu/{CPB}"),
        (AMD, {"msr": (0xC0010015, 1 << 25), **UNMEASURED}, "off", "HWCR bit 25 is 1"),
        (AMD, {"ratio": 1.4}, "on", "Core Performance Boost in the firmware"),
        (AMD, {"cycles_errno": 0, "busy_cycles": 1200, **UNMEASURED}, "on", "1.20 times"),
        (AMD, {"virtual": True, "capable": 0, "ratio": 1.27}, "on", "host can"),
        (AMD, {"virtual": True, "capable": 0, **UNMEASURED}, "unknown", "host can"),
        (AMD, {"virtual": True, "msr": (0xC0010015, 1 << 25), **UNMEASURED}, "unknown", "no switch is visible"),
        (AMD, {"virtual": True, "ratio": 0.8}, "unknown", "only 0.80"),
        (AMD, {"virtual": True, "ratio": 1.0}, "off", "measured at its nominal frequency"),
        ("", {"ticks_name": "arm64-vct", "ratio": 100}, "unknown", "could not be compared"),
        ("", {"ticks_name": "default-monotonic", "ratio": 1.0}, "unknown", "could not be compared"),
        ("", {"ticks_name": "arm64-vct", "ratio": 100, "files": {"cpufreq/boost": 0}}, "off", "boost is 0"),
    ],
)
def test_verdict(tmp_path, vendor, setup, verdict, words):
    watcher = watch(tmp_path, vendor, **setup)
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    boost = watcher.conclude()
    assert boost.boost == verdict
    assert words in " ".join((boost.reason, *boost.advice))
    assert bool(boost.advice) == (verdict != "off")
    assert written == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}


def test_boost_that_starts_during_the_run_is_seen_and_sets_the_correction(tmp_path):
    watcher = watch(tmp_path, AMD, virtual=True)
    assert watcher.conclude().boost == "off"
    set_clock(tmp_path, 1.25)
    watcher.observe_if_due()
    set_clock(tmp_path, 1.0)
    watcher.observe("after")
    assert (watcher.conclude().boost, watcher.conclude().cycles_per_tick) == ("on", 1.25)


def test_an_unconfirmed_chain_gives_no_correction(tmp_path):
    assert watch(tmp_path, AMD, ratio=1.3, **UNMEASURED).conclude().cycles_per_tick is None


@pytest.mark.parametrize(
    ("chains", "cycles"),
    [
        ([[66720, 237800]] + [[79270, 237800]] * 24, 3),  # one chain of additions met a burst of boost
        ([[79270, 400320]] + [[79270, 475600]] * 24, 6),  # one of multiplications did
        ([[125000, 300000]] * 25, 3),  # a sibling thread never rested
    ],
)
def test_the_cycles_of_a_multiplication_survive_disturbed_chains(tmp_path, chains, cycles):
    assert watch(tmp_path, AMD, chains=chains).multiplication_cycles == cycles


def test_aperf_over_mperf(tmp_path, monkeypatch):
    counts = {monitor.APERF: iter([5000, 6500]), monitor.MPERF: iter([7000, 8000])}
    monkeypatch.setattr(switches, "read_msr", lambda _core, r: next(counts[r]) if r in counts else None)
    assert "1.50 times" in watch(tmp_path, AMD, **UNMEASURED).conclude().reason


def test_the_default_core_is_the_last_of_the_biggest_kind(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3})
    assert machine.choose_core() == 3
    for core, capacity in enumerate((1024, 1024, 600, 600)):
        write(tmp_path, f"sys/devices/system/cpu/cpu{core}/cpu_capacity", str(capacity))
    assert machine.choose_core() == 1


@pytest.fixture
def fake_perf(tmp_path):
    """Runs the tool with a compiler whose programs get tests/c/fake_perf.c for a kernel."""
    wrapper = tmp_path / "fake-perf-cc"
    link = f"-Wl,--wrap=syscall {C_FIXTURES}/fake_perf.c"
    wrapper.write_text(f'#!/bin/sh\ncase "$*" in *"-o program"*) exec cc "$@" {link};; esac\nexec cc "$@"\n')
    wrapper.chmod(0o755)
    return lambda mode, *arguments: tool(*arguments, "--cc", f"{wrapper} -O2", env={**os.environ, "FAKE_PERF": mode})


def test_the_hardware_counter_is_used_where_it_works(fake_perf, tmp_path):
    done = fake_perf(
        "counting", "bench", "--quick", "--budget=0", "--impl", "crypto_hashblocks", "--out", tmp_path / "results"
    )
    assert re.search(r"cycles per byte to hash 4096 bytes\n.*counter default-perfevent", done.stdout)
    assert "ticks" not in done.stdout.partition("q1, q2 and q3 are")[0]
    assert ",4096,1000,1000,1000," in tool("report", tmp_path / "results", "--format", "csv").stdout


@pytest.mark.parametrize("mode", ["denied", "stuck"])
def test_ticks_stand_in_where_it_does_not(fake_perf, mode):
    found = json.loads(fake_perf(mode, "boost", "--json").stdout)
    assert found["counter"] in ("amd64-tsc", "arm64-vct", "default-monotonic")
    assert found["boost"] in ("off", "on", "unknown")
    assert any("perf_event_paranoid" in line for line in found["advice"]) == (mode == "denied")


@pytest.mark.slow
def test_a_counter_that_stands_still_on_other_cores_fails_no_build(fake_perf, tmp_path):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two cores")
    options = ["--quick", "--budget=0", "--impl=ed25519/compact", f"--core={CORE}", "--out", tmp_path / "results"]
    done = fake_perf(f"only on {CORE}", "bench", *options)
    assert done.returncode == 0
    assert "default-perfevent" in done.stdout
    assert "signatures per second" in done.stdout


def test_the_cpu_is_that_of_the_pinned_core(tmp_path):
    kinds = ("0xd05", "0xd05", "0xd0b")
    text = "".join(f"processor\t: {i}\nCPU implementer\t: 0x41\nCPU part\t: {part}\n\n" for i, part in enumerate(kinds))
    write(tmp_path, "proc/cpuinfo", f"{text}model name\t: A Board\n")
    found = [machine.describe(core) for core in range(3)]
    assert [(each.cpu, each.signature[-5:]) for each in found] == [("A Board", part) for part in kinds]


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 1.5),
        ("0::/a/b", {"a/cpu.max": "200000 100000", "a/b/cpu.max": "max 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, None),
        (
            "4:cpu,cpuacct:/host/x",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
            0.5,
        ),
        ("4:cpu:/\n3:memory:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
    ],
)
def test_a_cgroups_quota_is_found(tmp_path, groups, files, quota):
    write(tmp_path, "proc/self/cgroup", f"{groups}\n")
    for name, text in files.items():
        write(tmp_path, f"sys/fs/cgroup/{name}", f"{text}\n")
    assert machine.cpu_quota() == quota


@pytest.mark.parametrize(("quota", "cores"), [(None, [3, 0, 1, 2]), (4, [3, 0, 1, 2]), (2.5, [3, 0]), (1.5, [])])
def test_no_more_cores_are_loaded_than_a_quota_pays_for(monkeypatch, quota, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3})
    monkeypatch.setattr(machine, "cpu_quota", lambda: quota)
    assert throughput.busy_cores(3) == cores
    if not cores:
        timings = {"absent": Timings()}
        throughput.measure({"absent": RATES}, timings, Stopwatch("ticks", 1), 3, 1)
        assert timings == {"absent": Timings()}
