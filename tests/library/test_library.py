"""The library's answers, from every back end and build."""

import random
import subprocess
from pathlib import Path

import pytest

import answers
from answers import HONEST, NOT_CANONICAL, OPENS, RFC8032, ZIP215, require_verdicts, small_order_cases, spoiled
from built import BACKENDS, HERE, SETTINGS, Driver, environment, folder_of, installed, native_backends
from generate import library, manifest
from pace25519 import reference
from support import DECLARED, ROOT, worker

NAMESPACE = "-DCRYPTO_NAMESPACE(name)=shared_##name"


@pytest.fixture(params=BACKENDS)
def driver(request):
    if request.param not in native_backends():
        pytest.skip("this CPU cannot run it")
    return Driver("plain", request.param)


def test_it_picks_the_fastest_back_end_unless_the_environment_names_another_that_runs():
    running = native_backends()
    for wanted in (None, "", "amd64", *BACKENDS):
        assert Driver("plain", wanted).ask(["backend"]) == [[wanted if wanted in running else running[0]]]


def test_the_vectors(driver):
    answers.require_everything(driver)


def test_zip_215s_cases_have_one_verdict_alone_prepared_and_in_any_batch(driver):
    cases, rng = small_order_cases(), random.Random(1)
    assert [sum(answers.verdict(case, rule) == "1" for case in cases) for rule in (RFC8032, ZIP215)] == [0, 196]
    mixed = cases + OPENS + [(key, *HONEST[0][1:]) for key in NOT_CANONICAL]
    batches = [cases, *(rng.sample(mixed, size) for size in (2, 7, 9, 20, 70))]
    for rule in (RFC8032, ZIP215):
        require_verdicts(driver, batches, rule)


def test_by_default_an_unset_key_accepts_an_unset_signature_for_no_message(driver):
    request = ["verify", RFC8032, 100, *(x for i in range(100) for x in (bytes(32), bytes(64), bytes([i])))]
    assert driver.ask(request) == [["=" + "0" * 100, "=" + "K" * 100, "=" + "0" * 100, "-1", "-1"]]


def test_a_signer_that_is_wiped_in_whole_or_in_part_or_never_made_signs_nothing(driver):
    ranges = [(0, 128, 0), (0, 128, 255), (0, 64, 0), *((at, at + 8, 0) for at in range(0, 128, 8))]
    good, *refused = driver.ask(*(["spoiled", bytes(range(32)), *each] for each in [(0, 0, 0), *ranges]))
    assert good[0] == "0"
    assert refused == [["-1", "00" * 64]] * len(ranges)


def test_wiping_zeroes_exactly_the_bytes():
    sizes = (0, 1, 1, 33, 33, 5000)  # the guard page changes sides with each request
    assert Driver("plain").ask(*(["wipe", b"\xff" * size] for size in sizes)) == [["=" + "00" * n] for n in sizes]


def test_no_call_is_a_cancellation_point(driver):
    assert driver.ask(["cancel", *next(entry for entry in HONEST if entry[2])]) == [["2", "1"]]


def test_an_unknown_rule_refuses_everything(driver):
    request = ["verify", 2, 9, *(x for _ in range(9) for x in HONEST[0])]
    assert driver.ask(request) == [["=" + "0" * 9, "=" + "K" * 9, "=" + "0" * 9, "-1", "-1"]]


@pytest.mark.slow
def test_a_batch_of_several_chunks(driver):
    entries = random.Random(2).choices(HONEST, k=2100)
    entries[1500] = spoiled(entries[1500])
    require_verdicts(driver, [entries], RFC8032)


@pytest.mark.parametrize("broken", ["MALLOC", "GETRANDOM", "INTERRUPTS"])
def test_a_batch_is_right_without_memory_or_randomness(driver, broken):
    entries = (HONEST * 20)[:20]
    require_verdicts(driver, [entries, [*entries, spoiled(HONEST[0])]], RFC8032, ["break", broken])


def test_only_a_back_end_with_batches_draws_randomness_for_one(driver):
    *_, (draws,) = driver.ask(["verify", RFC8032, 9, *(x for _ in range(9) for x in HONEST[0])], ["draws"])
    assert int(draws) == 2 * ("batch.c" in DECLARED[BACKENDS[driver.backend]].sources)


def test_a_random_secret_is_whole_or_an_error():
    requests = [["random"], ["random"], ["break", "INTERRUPTS"], ["random"], ["break", "GETRANDOM"], ["random"]]
    first, second, _, interrupted, _, failed = Driver("plain").ask(*requests)
    assert first[:2] == second[:2] == interrupted[:2] == ["0", "0"]
    assert first[2] != second[2]
    assert "01" * 5 not in interrupted[2]
    assert failed == ["-1", "1", "00" * 32]


@pytest.mark.parametrize("peer", ["openssl", "libsodium"])
def test_signatures_and_shared_secrets_are_those_of_other_libraries(driver, peer):
    rng = random.Random(3)
    inputs = [(rng.randbytes(32), rng.randbytes(32), rng.randbytes(7 * i)) for i in range(40)]
    signed = driver.ask(*(["sign", seed, message] for seed, _, message in inputs))
    agreed = driver.ask(*(["x25519", secret, point] for secret, point, _ in inputs))
    with (
        worker(f"crypto_sign/ed25519/peer/{peer}") as signer,
        worker(f"crypto_scalarmult/curve25519/peer/{peer}") as ladder,
    ):
        for (secret, point, message), (key, signature, _), (public, _, shared, _) in zip(
            inputs, signed, agreed, strict=True
        ):
            theirs = signer.guard("sign", bytes(64 + len(message)), message, secret + bytes.fromhex(key)).memory
            assert theirs == bytes.fromhex(signature) + message
            assert ladder.guard("base", bytes(32), b"", secret).memory.hex() == public
            assert ladder.guard("mult", bytes(32), point, secret).memory.hex() == shared


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["clang", "packaged", "unoptimised", "sanitized", "musl"])
def test_other_builds(setting, need):
    need(SETTINGS[setting][0])
    for backend in native_backends():
        assert Driver(setting, backend).ask(["backend"]) == [[backend]]
        answers.require_everything(Driver(setting, backend))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "emulator", "chosen"),
    [
        ("plain", "qemu-x86_64 -cpu qemu64", "amd64-64-24k"),
        ("plain", "qemu-x86_64 -cpu Westmere", "amd64-64-24k"),
        ("plain", "qemu-x86_64 -cpu Haswell", "amd64-64-24k"),  # AVX2, but no ADX
        ("plain", "qemu-x86_64 -cpu Broadwell", "amd64-avx2"),
        ("plain", "qemu-x86_64 -cpu Broadwell,-xsave", "amd64-64-24k"),  # as if the system did not save vectors
        ("aarch64", "qemu-aarch64", "compact"),
        ("big-endian", "qemu-s390x", "compact"),
        ("32-bit Arm", "qemu-arm", "ref"),
    ],
)
def test_other_cpus(setting, emulator, chosen, need):
    need(SETTINGS[setting][0], emulator.split()[0])
    if setting == "plain" and "amd64-64-24k" not in native_backends():
        pytest.skip("needs a build for x86-64")
    for wanted in (None, next(iter(BACKENDS))):
        assert Driver(setting, wanted, emulator).ask(["backend"]) == [[chosen]]
    answers.require_everything(Driver(setting, None, emulator))


def shared_unit_and_other_objects():
    installed("plain")
    shared = library.units(ROOT, manifest.read(ROOT))[0]
    return shared, [
        o for o in (folder_of("plain") / "build").glob("*/**/*.o") if f"/build/{shared.name}/" not in str(o)
    ]


def test_the_choice_follows_each_bit_that_the_cpu_reports(tmp_path):
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs a build for x86-64")
    shared, objects = shared_unit_and_other_objects()
    sources = [HERE / "choice.c", *(s for s in shared.sources if s.endswith(".c") and not s.endswith("/dispatch.c"))]
    subprocess.run(
        ["cc", *shared.flags, NAMESPACE, *sources, *objects, "-o", tmp_path / "choice"], cwd=ROOT, check=True
    )

    def answer(*cpu):
        return subprocess.check_output([tmp_path / "choice", *map(str, cpu)], text=True, env=environment(None)).split()

    def choice(*cpu):
        return answer(*cpu, 0)[:2]

    everything, avx512dq, ifma, avx512vl = 2**32 - 1, 2**17, 2**21, 2**31
    assert choice(everything - avx512dq, 0xE7, 1)[0] == "amd64-avx2"
    assert choice(everything, 0xE7, 1) == ["amd64-ifma", "avx512"]
    assert choice(everything, 0xE7, 0) == ["amd64-ifma", "avx2"]
    assert choice(everything - ifma, 0xE7, 1) == ["amd64-avx2", "avx512"]
    assert choice(everything - avx512vl, 0xE7, 1) == ["amd64-avx2", "avx2"]
    assert choice(everything, 0x07, 1) == ["amd64-avx2", "avx2"]  # the system does not save AVX-512's registers
    here = set(Path("/proc/cpuinfo").read_text().split())
    assert (answer()[1] == "avx512") == (here >= {"GenuineIntel", "avx512vl", "adx"})
    # The traits are 1 for AVX, 2 for AVX-512 and 4 for MXCSR, which only Intel's need, unless they say otherwise.
    cpus = [(0xE7, 1, 0), (0xE7, 1, 1), (0xE7, 0, 0), (0x07, 0, 0), (0, 1, 0)]
    assert [answer(everything, *cpu)[2] for cpu in cpus] == ["7", "3", "3", "1", "4"]


@pytest.mark.slow
def test_threads_race_on_the_first_call_under_thread_sanitizer(tmp_path, need):
    """Only the files that all back ends share have any state, so only they are compiled again."""
    need("clang", "setarch")
    shared, objects = shared_unit_and_other_objects()
    sources = [HERE / "first_call.c", *(source for source in shared.sources if source.endswith(".c"))]
    command = [
        "clang",
        "-O1",
        "-fsanitize=thread",
        *shared.flags,
        NAMESPACE,
        *sources,
        *objects,
        "-o",
        tmp_path / "race",
    ]
    subprocess.run(command, cwd=ROOT, check=True)
    results = [reference.public_key(bytes(32)), reference.x25519(bytes(32), reference.pack(9)), reference.pack(1)]
    expected = [f"{native_backends()[0]} {result.hex()}" for result in results * 4 + results[:1]]
    for _ in range(10):
        # Without -R, random addresses can clash with the sanitizer's fixed ones.
        lines = subprocess.check_output(["setarch", "-R", tmp_path / "race"], text=True, env=environment(None))
        assert lines.splitlines() == expected
