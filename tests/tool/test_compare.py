import json
import random
from dataclasses import replace

import pytest

from made_up import BOOST, DETAILS, USUAL, bench_run, block, command, quiet_line, said, start_of, tried, words, write
from pace25519 import store
from pace25519.model.quiet import Quietness
from pace25519.report.analysis import changes

CLANG = USUAL.replace("gcc", "clang")


def timings(centre, seed, *, busy=0.0, count=144, metric="cycles 59"):
    """Turns of six samples. A busy neighbour slows that share of the turns, each by its own amount."""
    rng, samples = random.Random(seed), []
    while len(samples) < count:
        slowdown = rng.uniform(1.2, 1.7) if rng.random() < busy else 1
        samples += [round(centre * slowdown * rng.gauss(1, 0.004)) for _ in range(6)]
    return f"{metric} 0 {''.join(f'{sample:+d}' for sample in samples[:count])}"


def saved(folder, *measurements, details=DETAILS, extra=(), **options):
    return store.save(folder, details, [*block("a", *measurements, **options), *extra])


@pytest.mark.parametrize(
    ("after", "limit", "status", "said_"),
    [
        (10_100, "5", 0, "No real change among 1 timings"),
        (10_100, "0", 3, "No real change among 1 timings"),
        (11_000, None, 0, "a cycles 59 12500 13750 +10.0%"),
        (11_000, None, 0, "+10.0% +7.6 to +12.4 slower"),
        (11_000, None, 0, "no usual job is more than 12.4% slower"),
        (11_000, "5", 1, "1 slower, 0 faster"),
        (11_000, "12.5", 0, "1 slower, 0 faster"),
        (8_000, "5", 0, "-20.0%"),
    ],
)
def test_real_changes_are_listed_with_their_size_and_can_gate(tmp_path, capsys, after, limit, status, said_):
    a, b = (saved(tmp_path / n, f"cycles 59 {c} {'-20+0+20' * 16}") for n, c in (("a", 10_000), ("b", after)))
    done = command(capsys, "compare", a, b, *(["--fail-above", limit] if limit else []))
    assert done.status == status
    assert said_ in words(done.out)


@pytest.mark.parametrize("busy", [0, 0.3, 0.7, 1])
def test_repeats_of_one_binary_do_not_differ_however_busy_the_machine(busy):
    def run(seed, share):
        sweep = (timings(10_000, 100 * seed + n, busy=share, count=12, metric=f"cycles {n}") for n in range(20))
        return bench_run(block("a", timings(10_000, seed, busy=share), *sweep))

    for seed in range(1, 9):
        found = changes.compare(run(0, 0), run(seed, busy))
        assert len(found.timings) == 21
        assert not any(change.real for change in found.timings)


def test_a_long_call_that_was_timed_once_is_not_judged(tmp_path, capsys):
    a, b = (saved(tmp_path / str(n), timings(9000, n), f"open_batch512_cycles 59 {n}000000") for n in (1, 5))
    done = command(capsys, "compare", a, b, "--fail-above", "50")
    assert done.status == 0
    assert "fewer than 8 samples: 1 timings" in done.out


@pytest.mark.parametrize(
    ("noisy", "cause"),
    [
        (block("a", timings(10_000, 2, busy=0.5)), "for 1 timings, which may be up to"),
        (block("a", timings(9000, 2)) + block("a", timings(10_000, 2, busy=0.5), compiler=CLANG), "may be up to"),
        (block("a", timings(9000, 2), "open_cycles 59 100 +0+0"), "for 1 timings with fewer than 8 samples"),
        (block("a", "cycles 59 100 +0+0"), "for 1 timings with fewer than 8 samples"),
    ],
    ids=["the only build", "the slower build", "one thin job", "only thin jobs"],
)
def test_a_gate_that_cannot_see_its_limit_does_not_pass(tmp_path, capsys, noisy, cause):
    run = store.save(tmp_path, DETAILS, noisy)
    done = command(capsys, "compare", run, run, "--fail-above", "5")
    assert (done.status, cause in done.err) == (3, True)


def test_a_change_of_clock_is_no_change_of_code(tmp_path, capsys):
    slower_core = replace(DETAILS, boost=replace(BOOST, cycles_per_tick=1.0))
    a, b = saved(tmp_path / "a", timings(10_000, 1)), saved(tmp_path / "b", timings(12_500, 2), details=slower_core)
    assert "No real change" in command(capsys, "compare", a, b).out


def test_ticks_against_core_cycles_get_a_warning_and_no_gate(tmp_path, capsys):
    a, b = (write(tmp_path / c, block("a", timings(10_000, 1), counter=c)) for c in ("amd64-tsc", "amd64-perfpmc"))
    assert "WARNING: the counters (amd64-tsc, amd64-perfpmc)" in command(capsys, "compare", a, b).out
    assert command(capsys, "compare", a, b, "--fail-above", "5").status == 2
    assert "WARNING: these are raw ticks" in command(capsys, "compare", a, a).out
    assert "WARNING" not in command(capsys, "compare", b, b).out


@pytest.mark.parametrize("kind", ["tryfails", "timecop_fail", "fromcompiler"])
def test_a_new_failure_fails_the_gate_and_an_old_one_does_not(tmp_path, capsys, kind):
    a = saved(tmp_path / "a", timings(9000, 1), extra=block("b", "cycles 59 5"))
    b = saved(tmp_path / "b", timings(9000, 2), extra=said(kind, "b", "b.c broken"))
    done = command(capsys, "compare", a, b, "--fail-above", "50")
    assert done.status == 1
    assert "broken" in done.out
    assert "Timed only in A: crypto_sign/ed25519/b" in done.out
    assert command(capsys, "compare", b, b, "--fail-above", "50").status == 0


def test_sizes_and_other_compilers_are_compared(tmp_path, capsys):
    a = saved(tmp_path / "a", timings(9000, 1), "code_size - 1000")
    b = saved(tmp_path / "b", timings(9000, 2), "code_size - 1500", compiler=CLANG)
    done = command(capsys, "compare", a, b, "--fail-above", "10")
    assert done.status == 0
    assert "code_size 1000 1500 +50.0% gcc -O3, then clang -O3" in words(done.out)


def test_folders_are_paired_by_host(tmp_path, capsys):
    def fleet(name, **centres):
        starts = {start_of("crypto_sign/ed25519", host): centre for host, centre in centres.items()}
        return write(tmp_path / name, [x for s, c in starts.items() for x in block("a", timings(c, 1), start=s)])

    done = command(capsys, "compare", fleet("a", x=1000, y=5000, z=1), fleet("b", x=1000, y=9000), "--format", "json")
    sections = json.loads(done.out)["report"]["pages"][0]["sections"]
    assert {s["title"]: "1 slower" in str(s) for s in sections} == {"Changes on x": False, "Changes on y": True}
    assert "z is on one side only" in done.err


def test_what_cannot_be_compared_is_refused(tmp_path, capsys):
    a, b = saved(tmp_path / "both", "cycles 59 1"), saved(tmp_path / "both", "open_cycles 59 1")
    for paths, cause in (((a, b), "no timing in common"), ((a, tmp_path / "both"), "several runs of box")):
        done = command(capsys, "compare", *paths)
        assert (done.status, done.out) == (2, "")
        assert cause in done.err
    with pytest.raises(SystemExit, match="2"):
        command(capsys, "compare", a, a, "--fail-above", "nan")


def probed(folder, cycles, seed, started=DETAILS.started, extra=()):
    """A run on a busy machine. With `cycles` it has a quiet figure."""
    details = replace(DETAILS, started=started, quiet=Quietness(0.3, 1.03, 0, 1, 2e9, 10, 1))
    quiet = [quiet_line("cycles 59", cycles)] if cycles else []
    return saved(folder, timings(10_000, seed, busy=0.7), *quiet, details=details, extra=extra)


@pytest.mark.parametrize(
    ("after", "status"), [(10_020, 0), (9000, 0), (10_900, 1), (10_600, 3), (10_400, 3), (None, 3)]
)
def test_quiet_cycles_show_what_the_noise_hides_and_doubt_is_admitted(tmp_path, capsys, after, status):
    pair = ["compare", probed(tmp_path / "a", 10_000, 1), probed(tmp_path / "b", after, 2), "--fail-above", "5"]
    assert [command(capsys, *pair, *more).status for more in ([], ["--strict"])] == [status, status]
    assert ("(1" in command(capsys, *pair).out.partition("Side by side")[2]) == (after is None)


STEADY, ED = timings(9000, 1), "crypto_sign/ed25519"


@pytest.mark.parametrize(
    ("more", "gone"),
    [
        (block("b", STEADY), f"{ED}/b on box"),
        (block("a", timings(9000, 1, metric="open_cycles 59")), f"{ED}/a's open_cycles 59 on box"),
        (block("a", "cycles 1 5", "cycles 2 5"), f"{ED}/a's cycles 1 (and 1 more lengths) on box"),
        (block("a", STEADY, compiler=CLANG), f"{ED}/a with clang -O3 on box"),
        (block("a", STEADY, start=start_of(ED, security="timingleaks")), f"{ED}/a as amd64 timingleaks on box"),
        (block("a", STEADY, start=start_of("crypto_sign/ed448")), "crypto_sign/ed448/a on box"),
        (block("a", STEADY, start=start_of(ED, "other")), "the host other"),
    ],
    ids=["implementation", "job", "lengths", "compiler", "security level", "primitive", "host"],
)
def test_whatever_has_gone_fails_the_gate_and_whatever_is_new_does_not(tmp_path, capsys, more, gone):
    large, small = write(tmp_path / "large", block("a", STEADY) + more), write(tmp_path / "small", block("a", STEADY))
    done = command(capsys, "compare", large, small, "--fail-above", "10")
    assert (done.status, done.err.splitlines()[-1].partition("baseline: ")[2]) == (1, gone)
    assert command(capsys, "compare", small, large, "--fail-above", "10").status == 0
    assert command(capsys, "compare", large, small).status == 0


def test_a_loss_fails_the_gate_even_if_nothing_is_left_to_compare(tmp_path, capsys):
    a, b = (write(tmp_path / name, block(name, STEADY)) for name in "ab")
    assert command(capsys, "compare", a, b, "--fail-above", "10").status == 1


def test_jobs_may_pass_to_supercops_new_winner_but_may_not_vanish(tmp_path, capsys):
    tries = tried("a", 9000, "+0" * 32) + tried("b", 9000, "+0" * 32)
    a, b = (write(tmp_path / winner, tries + block(winner, STEADY)) for winner in "ab")
    assert command(capsys, "compare", a, b, "--fail-above", "10").status == 0
    unmeasured = write(tmp_path / "none", tries + block("b"))
    assert "a's cycles 59" in command(capsys, "compare", a, unmeasured, "--fail-above", "10").err


def test_latest_takes_each_hosts_last_run(tmp_path, capsys):
    for day, cycles in ((3, 12_000), (1, 5000), (2, 10_000)):
        probed(tmp_path / "all", cycles, day, f"2026-12-0{day}T00:00:00Z")
    new = probed(tmp_path / "new", 13_200, 4)
    assert "+10.0%" in command(capsys, "compare", tmp_path / "all", new, "--latest").out
    assert "+20.0%" in command(capsys, "compare", tmp_path / "all", tmp_path / "all", "--latest").out
    assert "no host with two runs" in command(capsys, "compare", new, new, "--latest").err
