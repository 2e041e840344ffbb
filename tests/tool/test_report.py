"""What the tables say. test_formats.py has how they are written."""

import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from made_up import (
    BOOST,
    DETAILS,
    LINES,
    USUAL,
    bench_run,
    block,
    cells,
    rows,
    said,
    start_of,
    table,
    tables,
    tried,
    words,
    write,
)
from pace25519 import report, store
from pace25519.report.sections import document
from pace25519.stats import stabilized_quartiles

SIGN = "to sign 59 bytes"
CLANG = USUAL.replace("gcc", "clang")


@pytest.fixture
def supercop(tmp_path):
    return lambda lines: store.load([write(tmp_path / "data", lines)])


def text(runs):
    return words(report.render("text", runs))


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        ([7], (7, 7, 7)),
        ([20, 10], (10, 15, 20)),
        ([1, 2, 3, 4, 5, 6, 7, 10**6], (2.5, 4.5, 6.5)),
        ([0, 6, 12], (1, 6, 11)),  # eight of each; the ranges are [3, 9), [9, 15) and [15, 21)
    ],
)
def test_stabilized_quartiles(samples, expected):
    assert stabilized_quartiles(samples) == expected


@given(st.lists(st.integers(-5, 10**9), min_size=1))
def test_stabilized_quartiles_follow_supercops_definition(samples):
    n, repeated = len(samples), sorted(samples * 8)
    assert stabilized_quartiles(samples) == tuple(sum(repeated[k * n : (k + 2) * n]) / (2 * n) for k in (1, 3, 5))


def test_ticks_get_a_warning_above_the_table_and_an_estimate_beside_the_count():
    found = text([bench_run(LINES)])
    assert found.index("Boost: on") < found.index("WARNING") < found.index("To turn boost off") < found.index("q1")
    assert (
        "ticks to sign 59 bytes Turbo Boost on, counter amd64-tsc, timing trust medium: core cycles are estimated "
        "from ticks and the measured clock; 1 of 2 figures had a wide spread. "
        "implementation q1 q2 q3 est. cycles ratio rank compiler whose code to fast "
        "fast 1000 1000 1000 1250 1.00 1 fastest gcc -O3 pace25519 "
        "slow 1800 2000? 2200 2500 2.00 2 gcc -O3 pace25519"
    ) in found


def test_without_a_measured_clock_there_is_no_estimate(supercop):
    unmeasured = bench_run(LINES, replace(DETAILS, boost=replace(BOOST, cycles_per_tick=None)))
    for runs in ([unmeasured], supercop(LINES)):
        assert "no correction" in text(runs)
        assert "est. cycles" not in text(runs)
        assert rows(runs)[0]["q2_cycles"] == ""


@pytest.mark.parametrize(
    ("counter", "samples", "log", "warned", "level"),
    [
        ("amd64-perfpmc", "+0+0", "", False, "high"),
        ("armv8", "+0+0", "", False, "high"),
        ("amd64-perfpmc", "-200+200", "", False, "low"),
        ("amd64-perfpmc", "", "", False, "low"),
        ("amd64cpuinfo", "+0+0", "", True, "low"),
        ("amd64-tsc", "+0+0", "/sys/devices/system/cpu/intel_pstate/no_turbo:1", True, "medium"),
        ("novel", "+0+0", "", True, "low"),
    ],
)
def test_trust_follows_the_counter_the_verdict_and_the_spread(supercop, counter, samples, log, warned, level):
    runs = supercop([*block("a", f"cycles 59 1000 {samples}", counter=counter), f"+ {log}\n"])
    assert f"counter {counter}, timing trust {level}" in table(runs, SIGN).notes[0].text
    assert rows(runs)[0]["trust"] == level
    assert ("WARNING" in text(runs)) == warned
    assert rows(runs)[0]["q2_cycles"] == ("" if warned else "1000")


def test_the_csv_columns():
    assert report.render("csv", [bench_run(LINES)]).splitlines()[::3] == [
        "host,operation,primitive,implementation,compiler,metric,bytes,q1,q2,q3,samples,"
        "counter,boost,cycles_per_count,q2_cycles,security,abi,run,cpu,unit,wide,trust,"
        "quiet_cycles,quiet_samples,quiet_low,quiet_high,settled,did_not_run",
        f"box,crypto_sign,ed25519,crypto_sign/ed25519/fast,{USUAL},keypair_cycles,,900,900,900,1,"
        "amd64-tsc,on,1.25,1125,constbranchindex,amd64,20261225T010203Z,Made Up,ticks,0,low,,0,,,0,",
    ]


@pytest.mark.parametrize(
    ("second", "ranks"),
    [
        ("1015 +0+0", ["1= too close to call"] * 2),
        ("1200 -250+0+0-250+90", ["1= too close to call"] * 2),
        ("1040 -5+5", ["1 fastest", "2"]),
    ],
)
def test_what_cannot_be_separated_has_no_winner(second, ranks):
    runs = [bench_run(block("a", "cycles 59 1000 -5+5") + block("b", f"cycles 59 {second}"))]
    assert [rank for (rank,) in cells(table(runs, SIGN), "rank")] == ranks
    assert ("fastest" in str(cells(table(runs, SIGN, 0), "box"))) == ("2" in ranks)


def test_builds_that_were_not_timed_in_turns_need_a_wider_gap(supercop):
    lines = block("a", "cycles 59 1000 +0+0", *(f"cycles {n} 1000 -100+0+0" for n in range(9)))
    lines += block("b", "cycles 59 1060 +0+0")
    assert cells(table([bench_run(lines)], SIGN), "rank")[0] == ("1 fastest",)
    assert cells(table(supercop(lines), SIGN), "rank")[0] == ("1= too close to call",)


def test_each_implementation_shows_its_best_build_and_one_table_has_every_build_at_every_job():
    lines = block("a", "cycles 59 300", "open_cycles 59 8") + block("a", "cycles 59 100", compiler=CLANG)
    lines += block("b", "cycles 59 200", start=start_of("crypto_sign/ed25519", security="timingleaks"))
    runs = [bench_run(lines)]
    assert cells(table(runs, SIGN), "implementation", "compiler") == [("a", "clang -O3"), ("T:b", "gcc -O3")]
    assert cells(table(runs, "every build"), "implementation", "sign 59 bytes", "verify 59 bytes", "compiler") == [
        ("a", "125", "-", "clang -O3"),
        ("T:b", "250", "-", "gcc -O3"),
        ("a", "375", "10", "gcc -O3"),
    ]


def test_compilers_whose_short_names_clash_are_shown_whole():
    lines = block("a", "cycles 59 1") + block("b", "cycles 59 9", compiler=USUAL.removesuffix("_-Wall"))
    assert [name[-5:] for (name,) in cells(table([bench_run(lines)], SIGN), "compiler")] == ["-Wall", "arf-4"]


def test_supercops_losers_are_ranked_by_their_try_figure(supercop):
    runs = supercop(tried("b", 900) + tried("a", 300) + tried("c", 1, verdict="fails") + block("a", "cycles 59 70"))
    found = table(runs, "(try)")
    assert cells(found, "implementation", "q2", "ratio") == [("a", "300", "1.00"), ("b", "900", "3.00")]
    assert "ranked here by their try figure" in found.notes[-1].text
    assert cells(table(runs, "(try)", 0), "implementation", "box")[1] == ("b (SUPERCOP entry)", "3.00 (900 ticks)")
    assert "(try)" not in text(supercop(tried("a", 300) + block("a", "cycles 59 70")))


def test_any_primitive_stands_beside_ed25519_and_any_operation_gets_a_table(supercop):
    rsa = block("openssl", "publickeybytes 384", "cycles 59 7000", "bytes 59 400", start=start_of("crypto_sign/rsa"))
    kem = block("ref", "enc_cycles - 5", start=start_of("crypto_kem/kyber"))
    new = block("ref", "fold_cycles 8 5", "fold_cycles 1500 6", start=start_of("crypto_novel/x"))
    runs = supercop(block("a", "cycles 59 70") + rsa + kem + new)
    assert cells(table(runs, SIGN), "implementation", "ratio") == [("ed25519/a", "1.00"), ("rsa/openssl", "100.00")]
    assert cells(table(runs, SIGN, 0), "primitive") == [("ed25519 (SUPERCOP entry)",), ("rsa (SUPERCOP entry)",)]
    assert cells(table(runs, "crypto_sign: sizes"), "public key", "signature of 59 bytes")[1] == ("384", "341")
    assert cells(table(runs, "encapsulate"), "q2") == [("5",)]
    assert cells(table(runs, "run fold at length 1500"), "q2") == [("6",)]


def test_sha512_is_shown_per_byte():
    start = start_of("crypto_hash/sha512")
    lines = block("blocks", "cycles 64 480", start=start) + block("openssl", "cycles 64 640", start=start)
    assert cells(table([bench_run(lines)], "hash 64 bytes"), "q2") == [("7.50",), ("10.00",)]


def test_code_size_and_timecop(supercop):
    lines = tried("a", 1) + tried("a", 2, compiler=CLANG) + tried("b", 3, verdict="unknown") + tried("c", 4)
    lines += [
        x for size in ("900 90 9 try", "10 1 0 x.o", "20 2 0 y.o", "20 2 0 y.o") for x in said("objsize", "a", size)
    ]
    lines += said("timecop_pass", "a", "1 0") + said("timecop_fail", "a", "error 99", CLANG)
    lines += said("timecop_error", "c", "error 132")
    assert cells(table(supercop(lines), "TIMECOP"), "text bytes", "data bytes", "TIMECOP", "checksum") == [
        ("30", "3", "FAIL (clang -O3); pass (1 of 2 builds)", "ok"),
        ("-", "-", "not run", "unknown"),
        ("-", "-", "error (gcc -O3)", "ok"),
    ]


def test_warnings_and_failures_are_told_apart_even_without_any_timing(supercop):
    lines = [
        x for cc in (USUAL, CLANG) for x in said("tryfails", "a", "error 111", cc) + said("tryfails", "a", "why", cc)
    ]
    lines += said("fromcompiler", "b", "b.c b.c:1: warning: odd") + tried("b", 1, verdict="fails")
    lines += said("fromcompiler", "c", "c.c In file c.c") + said("fromcompiler", "c", "c.c c.c:1: error: no")
    assert (
        "FAILED checksum crypto_sign/ed25519/b: wrong checksum aa/bb [gcc -O3] "
        "FAILED crypto_sign/ed25519/a: error 111; why [gcc -O3, clang -O3] "
        "not built crypto_sign/ed25519/c: c.c:1: error: no [gcc -O3] "
        "warning crypto_sign/ed25519/b: b.c:1: warning: odd [gcc -O3]"
    ) in text(supercop(lines))


def _machine(host, counter, a, b):
    start = start_of("crypto_sign/ed25519", host)
    return [x for name, n in (("a", a), ("b", b)) for x in block(name, f"cycles 59 {n}", counter=counter, start=start)]


@pytest.mark.parametrize("counter", ["amd64-perfpmc", "amd64-tsc"])
def test_the_overview_marks_each_machines_winner_and_warns_of_ticks(supercop, counter):
    found = table(supercop(_machine("one", "amd64-perfpmc", 100, 150) + _machine("two", counter, 80, 40)), SIGN, 0)
    unit = "ticks" if counter == "amd64-tsc" else "cycles"
    assert cells(found, "implementation", "one", "two") == [
        ("b (SUPERCOP entry)", "1.50 (150 cycles)", f"1.00 (40 {unit}) fastest"),
        ("a (SUPERCOP entry)", "1.00 (100 cycles) fastest", f"2.00 (80 {unit})"),
    ]
    assert any("WARNING: some of these figures are raw ticks" in note.text for note in found.notes) == (unit == "ticks")


def test_many_machines_go_down_the_page(supercop):
    found = table(supercop([x for i in range(7) for x in _machine(f"m{i}", "armv8", 100, 200 + i)]), SIGN, 0)
    assert cells(found, "machine", "b")[6] == ("m6 (unknown CPU)", "2.06 (206 cycles)")
    assert [note.text.partition(":")[0] for note in found.notes if note.leads] == ["m0, m1, m2, m3, m4, m5, m6"]


def test_two_counters_of_one_run_are_never_in_one_ranking(supercop):
    runs = supercop(block("a", "cycles 59 1") + block("b", "cycles 59 2", counter="amd64-perfpmc"))
    assert [cells(t, "implementation") for t in tables(runs) if SIGN in t.title] == [[("b",)], [("a",)]]


def test_only_a_run_that_times_every_build_again_supersedes_another():
    def run(day, lines):
        return bench_run(lines, replace(DETAILS, started=f"2026-12-{day}T00:00:00Z"))

    runs = [run(21, LINES), run(22, LINES), run(23, LINES[:4])]
    names = [column.name for column in table(runs, SIGN, 0).columns[1:]]
    assert names == ["box 20261223T000000Z", "box 20261222T000000Z"]
    assert [page.id for page in document.build(runs).pages] == ["index", "machine-box", "run-box-20261221t000000z"]


def test_the_tables_of_batches_cold_calls_and_throughput():
    rates = ["open_batch64_alone_persecond 59 40000", "open_batch64_loaded_persecond 59 32000"]
    others = ["open_batch64_slowest_nanoseconds 59 2500000", "fe_mul_x240_cycles - 9600", "cold_cycles 59 1600"]
    lines = block("amd64-64-24k", "cycles 59 800", "open_batch64_cycles 59 64000", *rates, *others)
    lines += block("amd64-64-24k", "cycles 59 900", "open_batch64_cycles 59 128000", compiler="slower")
    found = text([bench_run(lines)])
    assert "batch size amd64-64-24k gcc -O3 64 1250 " in found
    assert "fe_mul_x240_cycles" in report.render("csv", [bench_run(lines)])
    assert "implementation sign sign compiler cold amd64-64-24k 1000 2000 gcc -O3" in found
    assert "amd64-64-24k batch of 64 40000 32000 0.80 64000 2.000 2.500" in found
    timed = [each for each in tables([bench_run(lines)]) if "cycles" in each.title or "per second" in each.title]
    assert [each.notes[0].leads for each in timed] == [True] * 4


def test_plots_hold_the_quartiles_in_estimated_cycles():
    lines = LINES + block(
        "fast", "cycles 0 8", "cycles 100 1600", "open_batch8_cycles 59 800", "open_batch64_cycles 59 3200"
    )
    plots = {
        p.id: [(s.label, [(x.x, x.low, x.y, x.high) for x in s.points]) for s in p.series]
        for p in document.build([bench_run(lines)]).plots
    }
    assert plots == {
        "machines": [("box (Made Up)", [(0, 1125, 1125, 1125), (1, 1250, 1250, 1250), (2, 62.5, 62.5, 62.5)])],
        "box-sign-ed25519-cycles-by-length": [("fast", [(59, 1250, 1250, 1250), (100, 2000, 2000, 2000)])],
        "box-sign-ed25519-by-batch": [("fast, gcc -O3", [(8, 125, 125, 125), (64, 62.5, 62.5, 62.5)])],
    }


def test_a_text_report_loads_neither_matplotlib_nor_jinja(tmp_path):
    script = "import sys, pace25519.cli as c; c.main(sys.argv[1:]); print({'matplotlib', 'jinja2'} & {*sys.modules})"
    out = subprocess.check_output([sys.executable, "-c", script, "report", write(tmp_path / "data", LINES)], text=True)
    assert SIGN in out
    assert out.endswith("set()\n")
