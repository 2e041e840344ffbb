"""The summary: who is fastest, by how much, and under what conditions."""

import re
from dataclasses import replace

import pytest

from made_up import DETAILS, LINES, bench_run, block, cells, command, said, start_of, table, tried, words, write
from pace25519 import report, store
from pace25519.report.sections import document
from pace25519.runs import Note

X25519 = start_of("crypto_scalarmult/curve25519")
OURS = block("fast", "cycles 59 1000 +0+0", "open_cycles 59 4000 +0+0", "open_batch64_cycles 59 128000 +0+0")
PEER = block("peer/openssl", "cycles 59 3000 +0+0", "open_cycles 59 6000 +0+0")
LADDERS = block("fast", "cycles - 800 +0+0", start=X25519) + block("peer/openssl", "cycles - 400 +0+0", start=X25519)
BOARD = "Ed25519 and X25519, in"


def summary(*runs):
    return report.render("text", runs, report.View(summary=True))


def flowing(*runs):
    return words(summary(*runs))


def test_each_ratio_names_its_rival_even_where_we_lose():
    run = bench_run(OURS + PEER + LADDERS)
    assert cells(table([run], "against the fastest rival", 0), "job", "pace25519 is") == [
        ("Ed25519 sign (59 bytes)", "3.00x faster than OpenSSL"),
        ("Ed25519 verify (59 bytes)", "1.50x faster than OpenSSL"),
        ("Ed25519 verify in a batch of 64 (per signature)", "3.00x faster than OpenSSL, verifying singly"),
        ("X25519 shared secret", "2.00x slower than OpenSSL"),
    ]
    assert cells(table([run], BOARD, 0), "implementation", "sign", "verify", "batch 64", "X25519") == [
        ("fast", "1250", "5000", "2500", "1000"),
        ("peer/openssl", "3750", "7500", "-", "500"),
    ]
    text = flowing(run)
    assert "Not raced, and among the fastest public code: AWS-LC, crrl, dalek, lib25519, s2n-bignum, tape" in text
    assert "A lone call meets cold caches, and can reverse the ranking" in text
    assert "Batches pay from 64 signatures on" in text


def test_without_a_rival_there_is_no_ratio():
    text = flowing(bench_run(LINES))
    assert "No rival for Ed25519 ran, so there is no ratio" in text
    assert "faster than" not in text


@pytest.mark.parametrize("kind", ["text", "markdown", "html", "latex", "csv"])
@pytest.mark.parametrize("how", ["skipped", "failed"])
def test_every_format_names_a_rival_that_did_not_run(kind, how):
    name = "crypto_scalarmult/curve25519/with/s2n"
    details = replace(DETAILS, skipped=(Note(name, "gcc", "needs s2n-bignum"),) * (how == "skipped"))
    failure = said("tryfails", "with/s2n", "does not link", start=X25519) * (how == "failed")
    text = words(report.render(kind, [bench_run(LADDERS + failure, details)], report.View(summary=True)))
    assert re.search(r"Did not run: s2n \(.*?\)\. So the fastest rival may be missing", text)
    assert "the best" not in text


def test_an_imported_summary_says_what_supercops_losers_were_timed_on(tmp_path):
    lines = tried("theirs", 300) + tried("other", 900) + block("theirs", "cycles 59 70")
    text = flowing(*store.load([write(tmp_path / "data", lines)]))
    assert "sign + verify whose code 59 bytes 1536 bytes" in text
    assert "None of pace25519's code for Ed25519 ran" in text
    assert "SUPERCOP times the separate jobs for its winner only" in text


def test_the_numbers_of_a_csv_have_no_marks():
    text = report.render("csv", [bench_run(LINES + PEER)], report.View(summary=True))
    assert "2500" in text
    assert not re.search(r"\d[?*=]", text)


def test_batches_pay_from_the_first_size_that_is_cheaper():
    sizes = {2: 8100, 4: 11700, 8: 23000, 16: 40000}
    batches = (f"open_batch{size}_cycles 59 {cycles} +0+0" for size, cycles in {**sizes, 64: 128000}.items())
    assert "Batches pay from 4 signatures on" in flowing(bench_run(block("a", "open_cycles 59 4000 +0+0", *batches)))


def test_a_tie_has_no_winner():
    assert "a tie of fast, twin" in summary(bench_run(OURS + block("twin", "cycles 59 1001 +0+0")))


@pytest.mark.parametrize(("version", "shown"), [("3.0.17", "OpenSSL 3.0.17"), ("-", "OpenSSL (version not recorded)")])
def test_each_row_says_whose_code_it_is(version, shown):
    peer = [line.replace("openssl -", f"openssl {version}") for line in PEER + LADDERS]
    run = bench_run(OURS + peer + block("with/theirs", "cycles 59 9000 +0+0"))
    assert cells(table([run], BOARD, 0), "implementation", "whose code")[:3] == [
        ("pace25519/fast", "pace25519"),
        ("peer/openssl", shown),
        ("theirs", "another author"),
    ]


def test_one_run_takes_at_most_60_lines_however_much_it_holds(tmp_path):
    lines = [line for n in range(60) for line in block(f"v{n}", f"cycles 59 {1000 + 99 * n}") + tried(f"v{n}", 900 + n)]
    lines += block("pace25519/slow", "cycles 59 99000") + said("tryfails", "broken", "error 1")
    for n in range(30):
        lines += block("a", "cycles 1536 5", start=start_of(f"crypto_hash/hash{n}"))
    lines += ["+ Model name: Big\n", "+ Model name: Little\n", "cut"]
    text = summary(*store.load([write(tmp_path / "data", lines)]))
    assert len(text.splitlines()) <= 60
    for kept in ("v0 ", "pace25519/slow ", "37 more implementations", "25 more primitives", "FAILED", "cut off"):
        assert kept in text


def test_research_comes_after_the_standard_primitives():
    research = block("a", "cycles 59 5", start=start_of("crypto_sign/ed252"))
    run = bench_run(research + OURS + LADDERS + block("a", "cycles 4096 9", start=start_of("crypto_hash/sha512")))
    text = summary(run)
    assert text.index("X25519") < text.index("sha512") < text.index("ed252 (research)")


def test_the_plot_across_machines_holds_our_best_against_the_best_outside_code():
    other = bench_run([line.replace(" box ", " other ") for line in OURS], replace(DETAILS, host="other"))
    (plot,) = document.summary_of([bench_run(OURS + PEER), other]).plots
    assert plot.groups == ("Ed25519 sign", "Ed25519 verify", "Ed25519 verify in a batch of 64")
    assert [(s.label, [p.y for p in s.points], [p.y for p in s.baseline]) for s in plot.series] == [
        ("box (Made Up)", [1250, 5000, 2500], [3750, 7500, 7500]),
        ("other (Made Up)", [1250, 5000, 2500], []),
    ]


def test_a_report_opens_with_the_summary_and_bench_ends_with_it(tmp_path, capsys):
    folder, run = store.save(tmp_path, DETAILS, OURS + PEER), bench_run(OURS + PEER)
    alone = command(capsys, "report", folder, "--summary").out
    assert "q1" not in alone
    assert command(capsys, "report", folder).out.startswith(alone)
    assert report.of_bench(run, summary_only=True) == alone
    before, ending, after = report.of_bench(run).partition(alone)
    assert ("q1" in before, ending, after) == (True, alone, "")
