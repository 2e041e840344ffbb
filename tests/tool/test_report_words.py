"""A report calls code, CPUs, counters and lengths what they are."""

import re
from dataclasses import replace

import pytest

from made_up import BOOST, DETAILS, LINES, bench_run, block, cells, command, rows, start_of, table, words, write
from pace25519 import report, store
from pace25519.model.boost import Reading
from pace25519.report.analysis import processors, units
from pace25519.report.sections import document

SIGN = "to sign 59 bytes"


@pytest.fixture
def supercop(tmp_path):
    return lambda lines, name="data": store.load([write(tmp_path / name, lines)])


def text(runs):
    return words(report.render("text", runs))


def test_our_code_has_one_row_and_its_namesake_another(supercop):
    start = start_of("crypto_sign/ed25519", "other")
    theirs = block("fast", "cycles 59 7000 +0+0", start=start) + block(
        "pace25519/fast", "cycles 59 1000 +0+0", start=start
    )
    runs = [bench_run(LINES), *supercop(theirs)]
    found = cells(table(runs, SIGN, 0), "implementation", "box", "other")
    assert [(name, box.split()[0], other.split()[0]) for name, box, other in found] == [
        ("pace25519/fast (pace25519)", "1.00", "1.00"),
        ("pace25519/slow (pace25519)", "2.00?", "-"),
        ("fast (SUPERCOP entry)", "-", "7.00"),
    ]
    stored = {(row["host"], row["implementation"].removeprefix("crypto_sign/ed25519/")) for row in rows(runs)}
    assert stored == {("box", "fast"), ("box", "slow"), ("other", "fast"), ("other", "pace25519/fast")}


@pytest.mark.parametrize(("name", "status"), [("pace25519/fast", 0), ("fast", 2)])
def test_compare_pairs_our_code_with_itself_and_never_with_its_namesake(tmp_path, capsys, name, status):
    timing = f"cycles 59 1000 {'+0' * 64}"
    ours, theirs = store.save(tmp_path, DETAILS, block("fast", timing)), write(tmp_path / "a", block(name, timing))
    done = command(capsys, "compare", ours, theirs)
    assert (done.status, "no timing in common" in done.err) == (status, bool(status))


def test_an_entry_that_ran_alone_has_no_ratio_to_the_fastest(supercop):
    runs = supercop(block("fast", "cycles 59 500 +0+0"), "a") + supercop(block("slow", "cycles 59 5000 +0+0"), "b")
    shown = [cell.text for row in table(runs, SIGN, 0).rows for cell in row]
    assert {"500", "5000"} <= set(shown)
    assert "1.00" not in shown


CYCLE_COUNTERS = """amd64-perfpmcff amd64-perfpmc amd64-pmcff arm32-cortex arm32-1176 arm64-perfpmc arm64-pmc mips64-cc
riscv32-perfrdcycle riscv32-rdcycle riscv64-perfrdcycle riscv64-rdcycle sparc64-rdtick default-perfevent"""
CLOCKS = """amd64-tsc amd64-tscasm arm64-vct loong64-rdtime ppc32-mftb ppc64-mftb s390x-stckf x86-tsc x86-tscasm
default-mach default-monotonic default-gettimeofday"""


def test_each_counter_of_supercop_is_known_as_cycles_or_as_ticks(supercop):
    assert [name for name in CYCLE_COUNTERS.split() if units.doubt(name)] == []
    assert [name for name in CLOCKS.split() if "ticks, not core cycles" not in units.doubt(name)] == []
    (row,) = rows(supercop(block("a", "cycles 59 9 +0+0", counter="riscv64-perfrdcycle")))
    assert (row["unit"], row["q2_cycles"], row["trust"]) == ("cycles", "9", "high")


def test_two_lengths_in_one_number_are_told_apart(supercop):
    timings = [f"encrypt_cycles {n} {n % 10**6 + n // 10**6} +0+0" for n in (64, 1536, 64_001_536, 1536_000_000)]
    runs = supercop(block("a", *timings, start=start_of("crypto_aead/toy")))
    assert cells(table(runs, "encrypt on 1536 message bytes with 0 bytes of associated data"), "q2") == [("1536",)]
    (curve,) = (plot for plot in document.build(runs).plots if plot.shape == "curves")
    assert [point.x for point in curve.series[0].points] == [64, 1536]
    assert "64001536" in {row["bytes"] for row in rows(runs)}


@pytest.mark.parametrize(
    ("log", "name"),
    [
        ("vendor_id: AuthenticAMD; cpu family: 25; model: 17; model name: AMD EPYC", "Zen 4"),
        ("vendor_id: AuthenticAMD; cpu family: 25; model: 1", "Zen 3"),
        ("vendor_id: GenuineIntel; cpu family: 6; model: 85; stepping: 7", "Cascade Lake"),
        ("vendor_id: GenuineIntel; cpu family: 6; model: 255; model name: New  One; model name: New One", "New One"),
        ("CPU implementer: 0x41; CPU part: 0xd0c; CPU part: 0xd0c", "Neoverse N1"),
        ("CPU implementer: 0x41; CPU part: 0xd08; CPU part: 0xd0c", "Cortex A72 + Neoverse N1"),
        ("CPU implementer: 0x41; CPU part: 0xd03; CPU part: 0xd08; Model name: A53; Model name: A72", "A53 + A72"),
    ],
)
def test_the_microarchitecture_is_named_and_so_is_each_kind_of_core(supercop, tmp_path, capsys, log, name):
    (run,) = supercop([*LINES, *(f"+ {line}\n" for line in log.split("; "))])
    assert processors.name(run) == name
    assert ("several kinds of core" in text([run])) == ("+" in name)
    command(capsys, "import", tmp_path / "data", "--out", tmp_path / "results")
    assert store.load([tmp_path / "results"]) == [run]


def test_the_boost_line_claims_no_maximum_below_a_reading():
    readings = tuple(Reading("during", "chain", ratio) for ratio in (1.2, 1.27, 1.345))
    boost = replace(BOOST, reason="the core ran at up to 1.27 times its nominal frequency", readings=readings)
    found = text([bench_run(LINES, replace(DETAILS, boost=boost))])
    assert re.search(r"median clock reached 1\.27 .* single readings 1\.200 to 1\.345", found)
    assert "up to" not in found


def test_batches_are_held_against_plain_verification():
    def batches(name, *each):
        timed = (
            f"open_batch{size}_cycles 59 {size * cost} +0+0" for size, cost in zip((1, 2, 4, 8), each, strict=True)
        )
        return block(name, "open_cycles 59 1000 +0+0", *timed, counter="amd64-pmc")

    # Two signatures cost less each than a batch of one, and still more than plain verification.
    runs = [bench_run(batches("late", 1200, 1100, 900, 700) + batches("never", 1200, 1100, 1000, 995))]
    found = table(runs, "to verify a batch of 59")
    assert cells(found, "batch size", "late", "never") == [
        ("plain verification", "1000", "1000"),
        ("1", "1200", "1200"),
        ("2", "1100", "1100"),
        ("4", "900 pays", "1000"),
        ("8", "700", "995"),
    ]
    assert [column.detail for column in found.columns[1:]] == ["gcc -O3"] * 2
    (plot,) = (plot for plot in document.build(runs).plots if plot.id.endswith("by-batch"))
    assert [({p.y for p in s.baseline}, s.turn and s.turn.x) for s in plot.series] == [({1000}, 4), ({1000}, None)]
