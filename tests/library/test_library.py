"""The library's answers, from every back end and build."""

import ctypes
import random
import subprocess
from ctypes.util import find_library
from pathlib import Path

import pytest

import answers
from answers import (
    HONEST,
    LIBSODIUM,
    NOT_CANONICAL,
    OPENS,
    OPENSSL,
    RFC8032,
    ZIP215,
    require_verdicts,
    small_order_cases,
    spoiled,
)
from built import (
    BACKENDS,
    HERE,
    NAMESPACE,
    SETTINGS,
    Driver,
    default_backend,
    environment,
    installed,
    native_backends,
    shared_group_and_other_objects,
)
from pace25519 import reference
from support import ROOT, missing, worker


@pytest.fixture(params=[None, *BACKENDS])
def driver(request):
    if request.param and request.param not in native_backends():
        pytest.skip("this CPU cannot run it")
    return Driver("plain", request.param)


def test_it_picks_the_fastest_back_end_unless_the_environment_names_another_that_runs():
    running = native_backends()
    for wanted in (None, "", "amd64", *BACKENDS):
        assert Driver("plain", wanted).ask(["backend"]) == [[wanted if wanted in running else default_backend()]]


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
    request = ["verify", 4, 9, *(x for _ in range(9) for x in HONEST[0])]
    assert driver.ask(request) == [["=" + "0" * 9, "=" + "K" * 9, "=" + "0" * 9, "-1", "-1"]]


@pytest.mark.slow
def test_a_batch_of_several_chunks(driver):
    entries = random.Random(2).choices(HONEST, k=2100)
    entries[1500] = spoiled(entries[1500])
    require_verdicts(driver, [entries], RFC8032)


@pytest.mark.parametrize("broken", ["MALLOC", "GETRANDOM", "INTERRUPTS"])
def test_a_batch_is_right_without_memory_or_randomness(driver, broken):
    entries = (HONEST * 40)[:40]
    require_verdicts(driver, [entries, [*entries, spoiled(HONEST[0])]], RFC8032, ["break", broken])


@pytest.mark.parametrize("rule", [RFC8032, LIBSODIUM])
def test_a_batch_draws_fresh_randomness(driver, rule):
    *_, (draws,) = driver.ask(["verify", rule, 64, *(x for _ in range(64) for x in HONEST[0])], ["draws"])
    assert int(draws) == 2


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


@pytest.mark.parametrize("rule", [LIBSODIUM, OPENSSL])
def test_the_exact_rules_have_one_verdict_on_every_path(driver, rule):
    mixed, rng = answers.mixed_orders(), random.Random(4)
    assert 3 < sum(answers.verdict(entry, rule) == "1" for entry in mixed) < 20
    everything = mixed + small_order_cases()[::3] + OPENS
    batches = [everything, rng.sample(mixed + HONEST * 30, 100), [*HONEST * 12, mixed[4], spoiled(HONEST[0])]]
    require_verdicts(driver, batches, rule)


@pytest.mark.parametrize(("peer", "rule"), [("libsodium", LIBSODIUM), ("openssl", OPENSSL)])
def test_the_exact_rules_are_those_of_the_real_libraries(peer, rule):
    """The last test holds every back end to these same verdicts."""
    with worker(f"crypto_sign/ed25519/peer/{peer}") as theirs:
        for key, signature, message in answers.mixed_orders() + small_order_cases() + OPENS:
            status = theirs.guard("open", bytes(64 + len(message)), signature + message, key).status
            assert (status == 0) == (answers.verdict((key, signature, message), rule) == "1")


def test_any_count_at_once_gives_the_bytes_of_single_calls(driver):
    answers.require_many(driver, [*range(21), 33, 45])


def test_contexts_and_prehashing_at_the_borders_of_the_hash_blocks(driver):
    contexts = (0, 1, 29, 30, 31, 61, 62, 63, 157, 158, 190, 255, 256)
    answers.require_variants(driver, [*((3, size) for size in contexts), (0, 9), (2560, 100), (5000, 29), (4096, 61)])


def test_rfc_8032s_vectors_for_the_variants():
    seeds = (
        "0305334e381af78f141cb666f6199f57bc3495335a256a95bd2a55bf546663f6",
        "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
    )
    ctx, ph = Driver("plain").ask(
        ["variant", 0, bytes.fromhex(seeds[0]), bytes.fromhex("f726936d19c800494e3fdaff20b276a8"), b"foo"],
        ["variant", 1, bytes.fromhex(seeds[1]), b"abc", b""],
    )
    assert ctx[1] == (
        "55a4cc2f70a54e04288c5f4cd1e45a7bb520b36292911876cada7323198dd87a"
        "8b36950b95130022907a7fb7c4e9b2d5f6cca685a587b4b21f4b888e4e7edb0d"
    )
    assert ph[1] == (
        "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
        "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406"
    )


def test_prehashing_and_conversions_agree_with_libsodium(driver):
    sodium, rng = ctypes.CDLL(find_library("sodium") or missing("needs libsodium")), random.Random(5)
    public, secret, out, state = map(ctypes.create_string_buffer, (32, 64, 64, 512))
    keys = [entry[0] for entry in answers.mixed_orders()[::8] + small_order_cases()[::14] + HONEST]
    for key in [*keys, *NOT_CANONICAL[::5], *(rng.randbytes(32) for _ in range(100))]:
        seed, message = rng.randbytes(32), rng.randbytes(rng.randrange(400))
        converted, signed = driver.ask(["convert", seed, key], ["variant", 1, seed, message, b""])
        sodium.crypto_sign_seed_keypair(public, secret, seed)
        sodium.crypto_sign_ed25519_sk_to_curve25519(out, secret)
        assert converted[1] == out.raw[:32].hex()
        status = sodium.crypto_sign_ed25519_pk_to_curve25519(out, key)
        assert converted[::2] == [str(status), "00" * 32 if status else out.raw[:32].hex()]
        sodium.crypto_sign_init(state)
        sodium.crypto_sign_update(state, message, ctypes.c_ulonglong(len(message)))
        sodium.crypto_sign_final_create(state, out, None, secret)
        assert signed[1] == out.raw.hex()


def test_a_stream_that_was_not_begun_for_its_purpose_never_gives_valid():
    assert Driver("plain").ask(["misuse"]) == [["0", *["-1"] * 5]]


def test_it_works_where_the_time_stamp_counter_is_forbidden():
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs x86-64")
    requests = [["sign", bytes(32), b""], ["x25519", bytes(32), reference.pack(9)]] * 4
    assert Driver("plain").ask(["no_counter"], *requests) == [["0"], *Driver("plain").ask(*requests)]


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["clang", "packaged", "unoptimised", "sanitized", "musl"])
def test_other_builds(setting, need):
    need(SETTINGS[setting][0])
    for backend in native_backends():
        assert Driver(setting, backend).ask(["backend"]) == [[backend]]
        answers.require_everything(Driver(setting, backend))


@pytest.mark.slow
def test_memory_sanitizer_reports_nothing(need):
    need("clang", "setarch")
    driver = Driver("memory")
    driver.command[:0] = ["setarch", "-R"]  # or random addresses can clash with the sanitizer's fixed ones
    assert driver.ask(["backend"], ["random"])[0] == ["compact"]
    answers.require_everything(driver)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "emulator", "chosen"),
    [
        ("plain", "qemu-x86_64 -cpu qemu64", "amd64-64-24k"),
        ("plain", "qemu-x86_64 -cpu Westmere", "amd64-64-24k"),
        ("plain", "qemu-x86_64 -cpu Haswell", "amd64-64-24k"),  # AVX2, but no ADX
        ("plain", "qemu-x86_64 -cpu Broadwell", "amd64-avx2"),
        ("plain", "qemu-x86_64 -cpu EPYC", "amd64-adx"),  # Zen 1
        ("plain", "qemu-x86_64 -cpu EPYC-Rome", "amd64-avx2"),
        ("plain", "qemu-x86_64 -cpu Broadwell,-xsave", "amd64-adx"),  # as if the system did not save vectors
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


@pytest.mark.slow
def test_the_kind_of_cpu_follows_its_maker_and_model(tmp_path, need):
    need("qemu-x86_64")
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs a build for x86-64")
    source = '#include "cpu.h"\nint main(void) { return (int)cpu_detect().kind; }'
    command = ["cc", "-Isrc/library", "-Isrc/common", "-xc", "-", "-o", tmp_path / "kind"]
    subprocess.run(command, input=source, text=True, cwd=ROOT, check=True)
    kinds = {"Broadwell": 1, "Broadwell,model=106": 3, "Broadwell,model=207": 1, "EPYC": 4, "EPYC,model=106": 0}
    for cpu, kind in kinds.items():
        assert subprocess.run(["qemu-x86_64", "-cpu", cpu, tmp_path / "kind"], check=False).returncode == kind, cpu


def test_the_choice_follows_each_bit_that_the_cpu_reports(tmp_path):
    if "amd64-64-24k" not in native_backends():
        pytest.skip("needs a build for x86-64")
    shared, objects = shared_group_and_other_objects()
    sources = [HERE / "choice.c", *(s for s in shared.sources if s.endswith(".c") and not s.endswith("/dispatch.c"))]
    subprocess.run(
        ["cc", *shared.flags, NAMESPACE, *sources, *objects, "-o", tmp_path / "choice"], cwd=ROOT, check=True
    )

    def answer(*cpu):
        return subprocess.check_output([tmp_path / "choice", *map(str, cpu)], text=True, env=environment(None)).split()

    def choice(*cpu):
        return " ".join(answer(*cpu, 0)[:-1])

    everything, avx512dq, ifma, avx512vl, adx = 2**32 - 1, 2**17, 2**21, 2**31, 2**19
    other, intel, ice_lake, zen1 = 0, 1, 3, 4
    # The name; the hash; signing and the ladder, each in a row and alone.
    assert choice(everything, 0xE7, ice_lake) == "amd64-ifma avx512 ifma adx ifma adx"
    assert choice(everything, 0xE7, intel) == "amd64-ifma avx512 ifma ifma ifma ifma"
    assert choice(everything, 0xE7, other) == "amd64-ifma avx2 ifma ifma ifma ifma"
    assert choice(everything - avx512dq, 0xE7, ice_lake) == "amd64-avx2 avx512 avx2 adx adx adx"
    assert choice(everything - ifma, 0xE7, intel) == "amd64-avx2 avx512 avx2 adx adx adx"
    assert choice(everything - avx512vl, 0xE7, intel) == "amd64-avx2 avx2 avx2 adx adx adx"
    assert choice(everything, 0x07, other) == "amd64-avx2 avx2 avx2 avx2 avx2 avx2"  # the system saves no AVX-512
    assert choice(everything, 0x07, zen1) == "amd64-adx avx2 adx adx adx adx"
    assert choice(everything - adx, 0x07, intel) == "amd64-64-24k avx2 other other other other"
    here = set(Path("/proc/cpuinfo").read_text().split())
    assert (answer()[1] == "avx512") == (here >= {"GenuineIntel", "avx512vl", "adx"})
    # The traits are 1 for AVX, 2 for AVX-512 and 4 for MXCSR, which only Intel's need, unless they say otherwise.
    cpus = [(0xE7, ice_lake, 0), (0xE7, 1, 1), (0xE7, 0, 0), (0x07, 0, 0), (0, 1, 0)]
    assert [answer(everything, *cpu)[-1] for cpu in cpus] == ["7", "3", "3", "1", "4"]


def paces(tmp_path, calls, flag):
    """For each call, given as its job and its time, whether pace.h gives it that flag."""
    sources = [HERE / "pace.c", ROOT / "src/library/pace.c"]
    subprocess.run(["cc", f"-I{ROOT}/src/library", *sources, "-o", tmp_path / "pace"], check=True)
    words = (str(number) for job, time in calls for number in (job, 1000 + time))
    return "".join("01"[bool(int(n) & flag)] for n in subprocess.check_output([tmp_path / "pace", *words], text=True))


@pytest.mark.parametrize(
    ("times", "lone"),
    [
        ([0] * 6, "111000"),
        ([0, 0, 4, 8, 8, 12, 12, 16], "1" * 8),  # every 2.5 ms, by a clock with steps of 4
        ([*[0] * 14, 10, 10, 30], "111" + "0" * 13 + "1"),  # a step of 10 ms does not end a run of calls
        ([0] + [2**32 - 1001] * 4 + [2**32 - 1000] * 2, "1111000"),  # the count of milliseconds wraps around
    ],
)
def test_a_call_is_lone_unless_three_came_just_before(tmp_path, times, lone):
    assert paces(tmp_path, [(0, time) for time in times], 1) == lone


def test_a_job_is_warmed_up_once_for_each_step_of_the_clock(tmp_path):
    assert paces(tmp_path, [(0, 0), (0, 0), (3, 0), (0, 0), (3, 0), (0, 4), (0, 4), (3, 4)], 2) == "10100101"


@pytest.mark.slow
@pytest.mark.skipif("amd64-adx" not in BACKENDS, reason="needs x86-64")
def test_the_warm_up_reads_what_a_call_runs_and_little_else(tmp_path):
    """On the best back end of each sort, since stepping is slow."""
    shared, _ = shared_group_and_other_objects()
    inputs = [HERE / "warmed.c", installed("plain") / "lib/libpace25519.a"]
    subprocess.run(["cc", "-O1", *shared.flags, NAMESPACE, *inputs, "-o", tmp_path / "warmed"], cwd=ROOT, check=True)
    native = native_backends()
    for backend in {native[0], next(name for name in native if name in ("amd64-adx", "amd64-64-24k"))}:
        lines = subprocess.check_output([tmp_path / "warmed"], text=True, env=environment(backend)).splitlines()
        counts = {job: [*map(int, numbers)] for job, *numbers in map(str.split, lines)}
        assert list(counts) == ["signing", "base", "ladder", "verify", "verifiers"]
        for job, (run, run_and_read, read) in counts.items():
            assert run_and_read > 0.8 * run, (backend, job)
            assert run_and_read > 0.6 * read, (backend, job)


@pytest.mark.slow
def test_threads_race_on_the_first_call_under_thread_sanitizer(tmp_path, need):
    """Only the files that all back ends share have any state, so only they are compiled again."""
    need("clang", "setarch")
    shared, objects = shared_group_and_other_objects()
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
    expected = [f"{default_backend()} {result.hex()}" for result in results * 4 + results[:1]]
    for _ in range(10):
        # Without -R, random addresses can clash with the sanitizer's fixed ones.
        lines = subprocess.check_output(["setarch", "-R", tmp_path / "race"], text=True, env=environment(None))
        assert lines.splitlines() == expected
