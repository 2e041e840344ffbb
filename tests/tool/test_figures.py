"""The manual's tables follow from the stored runs."""

from dataclasses import replace

import pytest

from made_up import DETAILS, MACHINE, block, quiet_line, start_of, words
from pace25519 import store
from pace25519.model.quiet import Quietness
from upkeep import figures

RUN = "box/20261225T010203Z"
ZEN_3 = replace(MACHINE, vendor="AuthenticAMD", signature="cpu family 25, model 1, stepping 1")
QUIET = replace(DETAILS, machine=ZEN_3, quiet=Quietness(0.5, 1.0, 0, 9, 2e9, 30, 1))
SIGN, OPEN, BATCH = "cycles 59", "open_cycles 59", "open_batch64_cycles 59"


def timed(name, jobs, family="crypto_sign/ed25519"):
    """The disturbed samples are all alike, so only the quiet ones can tell the builds apart."""
    lines = (line for job, cycles in jobs.items() for line in (f"{job} 800000 +0+0", quiet_line(job, cycles)))
    return block(name, *lines, start=start_of(family))


LINES = [
    *timed("amd64-avx2", {SIGN: 20_000, OPEN: 70_000, BATCH: 64 * 30_000}),
    *timed("newer", {SIGN: 10_040, OPEN: 80_000, BATCH: 64 * 15_000}),
    *timed("ref", {SIGN: 190_000, OPEN: 700_000}),
    *timed("peer/libpace25519", {SIGN: 9_000, OPEN: 69_000, BATCH: 64 * 14_000}),
    *timed("peer/lib25519", {SIGN: 25_000, OPEN: 120_000}),
    *timed("peer/awslc", {SIGN: 30_000, OPEN: 100_000}),
    *timed("peer/openssl", {SIGN: 150_000, OPEN: 400_000}),
    *block("newer", "cycles - 32000 +0+0", start=start_of("crypto_scalarmult/curve25519")),
]


@pytest.fixture
def page(tmp_path, monkeypatch):
    def make(write, details=QUIET):
        store.save(tmp_path / "results", details, LINES)
        monkeypatch.setattr(figures, "BLOCKS", {"it": (write, [RUN])})
        monkeypatch.setattr(figures, "PAGES", ["page.md"])
        (tmp_path / "page.md").write_text("Before\n<!-- figures: it -->\nold\n<!-- end of figures -->\nAfter\n")
        return tmp_path / "page.md"

    return make


def run(path, *options):
    return figures.main(["--tree", str(path.parent), *options])


def rows(path):
    assert run(path) == 0
    lines = [line for line in path.read_text().splitlines() if line.startswith("| ")][1:]
    return {first: rest for first, *rest in ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)}


def test_the_headline_sets_the_library_against_named_rivals_and_says_who_is_missing(page):
    path = page(figures.headline)
    assert rows(path) == {
        "Ed25519 sign": ["2.78x faster than lib25519", "9,000", "25,000"],
        "Ed25519 verify": ["1.45x faster than AWS-LC", "69,000", "100,000"],
        "Ed25519 verify in a batch of 64": ["7.14x faster than AWS-LC, verifying singly", "14,000", "100,000"],
    }
    text = words(path.read_text())
    assert f"in quiet cycles on Zen 3, from `results/{RUN}`." in text
    assert "Not raced, and among the fastest public code: crrl, dalek, tape-ed25519." in text


def test_a_run_without_probes_says_so(page):
    path = page(figures.headline, DETAILS)
    assert rows(path)["Ed25519 sign"][1] == "1,000,000"
    assert "in estimated cycles on Made Up" in words(path.read_text())


def test_a_stale_page_fails_the_check_and_only_its_block_is_rewritten(page, capsys):
    path = page(figures.headline)
    before = path.read_text()
    assert (run(path, "--check"), path.read_text()) == (1, before)
    assert "page.md is stale" in capsys.readouterr().err
    assert (run(path), run(path, "--check")) == (0, 0)
    first, _, *inside, _, last = path.read_text().splitlines()
    assert (first, last, "old" in inside) == ("Before", "After", False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("figures: it", "figures: other", "named 'other'"), ("<!-- end of figures -->", "", "both markers for")],
)
def test_a_wrong_marker_is_an_error(page, capsys, old, new, message):
    path = page(figures.headline)
    path.write_text(path.read_text().replace(old, new))
    assert run(path) == 2
    assert message in capsys.readouterr().err


def test_a_run_that_is_missing_or_lacks_a_figure_is_an_error(page, capsys):
    path = page(figures.talk)
    assert run(path) == 2
    assert "has no cycles of crypto_scalarmult/curve25519/amd64-x87" in capsys.readouterr().err
    (path.parent / "results/box").rename(path.parent / "results/moved")
    assert run(path) == 2
    assert "does not exist" in capsys.readouterr().err
