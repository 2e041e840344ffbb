"""Filters, LaTeX fragments and PDF plots."""

import csv
import io
import re
import subprocess
from dataclasses import replace

import pytest

from made_up import DETAILS, LINES, block, command, start_of
from pace25519 import __version__, store
from support import ROOT

FRAGMENT = ("--format", "latex", "--fragment")
ARTICLE = r"\documentclass[twocolumn]{article}\usepackage{graphicx}\begin{document}Text.\input{part}\end{document}"


@pytest.fixture
def results(tmp_path):
    lines = LINES + block("peer/openssl", "cycles 59 3000 +0+0", "open_cycles 59 6000 +0+0")
    lines += block("fast", "cycles - 800 +0+0", start=start_of("crypto_scalarmult/curve25519"))
    for host in ("box", "other"):
        store.save(tmp_path / "results", replace(DETAILS, host=host), [x.replace(" box ", f" {host} ") for x in lines])
    return tmp_path / "results"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--host box --impl slow", {"box slow 2000"}),
        ("--impl pace25519/slow", {"box slow 2000", "other slow 2000"}),
        ("--host oth* --impl peer --metric verify", {"other openssl 6000"}),
        ("--host box --impl fast --metric sign --metric keypair_cycles", {"box fast 1000", "box fast 900"}),
        ("--host box --metric mult", {"box fast 800"}),
    ],
)
def test_filters_keep_what_they_name(results, capsys, options, expected):
    found = csv.DictReader(io.StringIO(command(capsys, "report", results, "--format", "csv", *options.split()).out))
    assert {f"{row['host']} {row['implementation'].split('/')[-1]} {row['q2']}" for row in found} == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--host box --host bx", "--host 'bx' matches nothing in these runs, which have 'box', 'other'"),
        ("--impl quick", "--impl 'quick' matches nothing"),
        ("--metric sing", "--metric 'sing' matches nothing"),
        ("--impl slow --metric verify", "no figure matches all of"),
        ("--fragment", "--fragment goes with --format latex"),
    ],
)
def test_a_filter_that_matches_nothing_is_refused(results, capsys, options, cause):
    done = command(capsys, "report", results, *options.split())
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_a_metric_keeps_its_table_without_the_others(tmp_path, capsys):
    run = store.save(tmp_path, DETAILS, block("a", "cycles 59 1000 +0+0", "open_cold_cycles 59 8000 +0+0"))
    assert " & 10000 & " in command(capsys, "report", run, "--metric", "*cold*", *FRAGMENT).out


def test_a_filtered_summary_says_that_its_winner_is_that_of_the_selection(results, capsys):
    assert "Only --impl slow is shown" in command(capsys, "report", results, "--summary", "--impl", "slow").out


@pytest.mark.parametrize("options", [["--summary"], ["--host", "box", "--metric", "sign"]])
def test_a_fragment_has_bare_tables_with_captions_labels_and_plain_numbers(results, capsys, options):
    text = command(capsys, "report", results, *FRAGMENT, *options).out
    labels = re.findall(r"\\label\{(tab:[\w.-]+)\}", text)
    assert len(set(labels)) == text.count(r"\caption[") == text.count(r"\begin{table") > 0
    assert not re.search(r"\\(documentclass|usepackage|section|toprule)", text)
    for piece in text.split(r"\begin{table")[1:]:  # each explains the marks that it prints, and no others
        assert ("? marks" in piece) == ("$^?$" in piece)


def test_a_fragment_states_its_setting_and_speaks_of_no_command(results, capsys):
    text = command(capsys, "report", results, *FRAGMENT, "--summary").out
    rivals = text[text.rindex(r"\begin{table", 0, text.index("tab:summary-box-rivals")) :].partition(r"\end{table")[0]
    for needed in ("Made Up", "gcc", "q1 to q3", "than OpenSSL"):
        assert needed in rivals
    assert not re.search("bench|--", text)


def test_plots_come_as_pdf_with_fonts_that_publishers_take(results, tmp_path, capsys):
    command(capsys, "report", results, *FRAGMENT, "--summary", "--plots", "--out", tmp_path / "part.tex")
    assert "{plots/machines.pdf}" in (tmp_path / "part.tex").read_text()
    plot = (tmp_path / "plots/machines.pdf").read_bytes()
    assert plot.startswith(b"%PDF")
    assert b"/Type3" not in plot


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--summary --plots", "--metric verify --metric batch", "--impl ed25519", ""])
def test_a_fragment_fits_a_two_column_article(need, tmp_path, capsys, options):
    need("pdflatex")
    done = command(capsys, "report", ROOT / "results", *FRAGMENT, *options.split(), "--out", tmp_path / "part.tex")
    assert done.status == 0
    (tmp_path / "paper.tex").write_text(ARTICLE)
    latex = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(latex, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert "Output written on paper.pdf" in log, log[-2000:]
    assert not re.findall("Overfull.*|Float too large.*|.*multiply defined", log)


def test_the_citation_names_this_release():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text()
