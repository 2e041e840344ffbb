"""`bench --baseline`: its verdicts on made-up turns, and the whole command where no timing decides."""

import shutil
import subprocess
from pathlib import Path

import pytest

from made_up import command
from pace25519.building.build import Library
from pace25519.building.compilers import describe
from pace25519.building.operations import MULT, OPERATIONS
from pace25519.building.sources import Implementation
from pace25519.commands import gating
from pace25519.errors import CheckError, InputError, NoiseError
from pace25519.measuring import gate
from pace25519.running.outcome import Outcome
from pace25519.running.stopwatch import Timings
from support import CC, altered, make_tree, tool
from traces import SIEVE, turns

BLOCKS = "crypto_hashblocks/sha512"


def verdict(slowdown, busy, seed, *, probed=True, count=60):
    old, new = turns(50_000, count, busy=busy, seed=seed), turns(50_000 * slowdown, count, busy=busy, seed=-seed)
    return gate.judge(old, new, SIEVE, 3, probed=probed)[1]


@pytest.mark.parametrize(
    ("slowdown", "expected"), [(1.05, "slower"), (1, "within the limit"), (0.5, "within the limit")]
)
def test_five_percent_is_told_from_none_on_a_core_that_is_mostly_shared(slowdown, expected):
    assert {verdict(slowdown, 0.6, seed) for seed in range(1, 11)} == {expected}


def test_a_core_that_is_never_ours_can_show_a_large_slowdown_but_never_that_there_is_none():
    assert {verdict(1, 1, seed) for seed in range(1, 11)} == {"undecided"}
    assert verdict(1.6, 1, 1) == "slower"
    assert verdict(1.6, 0, 1, count=5) == "undecided"


def test_without_probes_paired_turns_decide_both_ways():
    old = [[sample._replace(clock=0, load=0) for sample in turn] for turn in turns(50_000, 30)]
    for factor, expected in ((1, "within the limit"), (1.05, "slower")):
        new = [[sample._replace(taken=factor * sample.taken) for sample in turn] for turn in old]
        assert gate.judge(old, new, SIEVE, 3, probed=False)[1] == expected


def outcome(tree, name="a", status="ok", family="crypto_scalarmult/curve25519", exports=()):
    implementation, library = Implementation(f"{family}/{name}", Path(tree)), Library(exports=frozenset(exports))
    return Outcome(
        implementation, describe(CC), status, "it broke" * (status != "ok"), library, program=Path(tree, name)
    )


def result(old, new, cycles=50_000, busy=0):
    timings = {o.program: Timings() for o in (*old, *new)}
    for side, cost in ((old, 50_000), (new, cycles)):
        for each in side:
            for job in filter(gate.is_headline, OPERATIONS[each.implementation.operation].jobs):
                timings[each.program].turns[job] = turns(cost if job == MULT else 50_000, 20, busy=busy, seed=cost)
    return gate.Gate(old, new, 3, probed=True).conclude(timings, SIEVE)


SIGNER = {"family": "crypto_sign/ed25519"}
BROKEN, SKIPPED = ({"name": "b", "status": status} for status in ("failed", "skipped"))


@pytest.mark.parametrize(
    ("old", "new", "options", "error", "words"),
    [
        ([{}], [{}], {}, None, "0 slower, 0 undecided, 2 within the limit"),
        ([{}], [{}], {"cycles": 53_000}, CheckError, "multiply a point slower +6.0%"),
        ([{}], [{}], {"busy": 1}, NoiseError, "2 undecided"),
        ([{}], [{"status": "failed"}], {}, CheckError, "NEWLY FAILS crypto_scalarmult/curve25519/a: it broke"),
        ([{}], [{}, {"name": "b", "status": "failed"}], {}, CheckError, "NEWLY FAILS"),
        ([{}, BROKEN], [{}, BROKEN], {}, None, "Not compared: crypto_scalarmult/curve25519/b: it fails here: it broke"),
        ([{}, BROKEN], [{}, {"name": "b"}], {}, None, "/b: it fails in the baseline: it broke"),
        ([{}, SKIPPED], [{}, SKIPPED], {}, None, "/b: it is skipped here: it broke"),
        ([{}, SKIPPED], [{}, {"name": "b"}], {}, None, "/b: it is skipped in the baseline: it broke"),
        ([{}, {"name": "b"}], [{}], {}, CheckError, "GONE crypto_scalarmult/curve25519/b"),
        ([{}, {"name": "b"}], [{}, {"name": "b", "status": "skipped"}], {}, CheckError, "GONE"),
        ([{**SIGNER, "exports": ["open_batch"]}], [SIGNER], {}, CheckError, "GONE crypto_sign/ed25519/a's open_batch"),
        ([], [{}], {}, InputError, "/a: the baseline does not have it"),
    ],
)
def test_exit_statuses(old, new, options, error, words):
    found = result([outcome("old", **each) for each in old], [outcome("new", **each) for each in new], **options)
    assert words in " ".join(gating.describe(found, "old", 3).split())
    if error is None:
        gating.enforce(found, 3)
    else:
        with pytest.raises(error):
            gating.enforce(found, 3)


def test_a_revision_or_a_folder_is_the_baseline(tmp_path, need):
    need("git")
    tree = make_tree(tmp_path / "tree", BLOCKS, {"ref": {}, "other": {}})
    for step in ("init -q", "add .", "-c user.name=t -c user.email=t -c commit.gpgsign=false commit -qm first"):
        subprocess.run(["git", *step.split()], cwd=tree, check=True)

    def bench(baseline, *more):
        options = ["--quick", "--summary", "--budget=0", "--cc", CC, "--out", tmp_path / "results", "--fail-above", "3"]
        return tool("bench", "--tree", tree, "--baseline", baseline, *options, *more)

    same = bench("HEAD")
    assert (same.returncode, same.stdout.count("the same program")) == (0, 2)
    old = shutil.copytree(tree, tmp_path / "old")
    shutil.rmtree(tree / BLOCKS / "other")
    with (tree / BLOCKS / "ref/hashblocks.c").open("a") as file:
        file.write("/* another program */\n")
    changed, gone = bench(old), bench("HEAD", "--impl=other")
    assert (changed.returncode, gone.returncode) == (1, 1)
    assert f"GONE {BLOCKS}/other" in changed.stdout
    assert "hash 4096 bytes" in changed.stdout.partition("verdict")[2]
    assert "gone since the baseline" in gone.stderr


@pytest.mark.slow
def test_a_baseline_with_an_older_rule_is_timed_and_excuses_only_its_own_wrong_answer(tmp_path):
    def tree(name, wrong):
        """SUPERCOP's checksums do not see these faults, but the known answers do."""
        files = altered("src/hash/hash_blocks.c", "return 0;", f"h[0] ^= h == m && mlen == {wrong};\n  return 0;")
        make_tree(tmp_path / name, BLOCKS, {"ref": {}})
        return make_tree(tmp_path / name, "crypto_hash/sha512", {"a": files if wrong else {}, "b": {}})

    def bench(new):
        options = ["--quick", "--summary", "--budget=0", "--cc", CC, "--out", tmp_path / "results"]
        return tool("bench", "--impl=crypto_hash/sha512", "--baseline", old, "--tree", new, *options).stdout

    old = tree("old", 1000)
    assert "Not compared" not in (mended := bench(tree("mended", None)))
    assert "crypto_hash/sha512/a" in mended.partition("verdict")[2]
    assert "NEWLY FAILS" not in bench(tree("same", 1000))
    assert "NEWLY FAILS crypto_hash/sha512/a" in bench(tree("other", 256))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--fail-above", "3"], "goes with --baseline"),
        (["--baseline", "no-such-revision"], "neither a folder nor a git revision"),
        (["--baseline=--output=x"], "neither a folder nor a git revision"),
        (["--baseline", ""], "is empty"),
        (["--baseline", ".."], "holds no implementation"),
        (["--baseline", "."], "would be compared with itself"),
    ],
)
def test_bad_usage(tmp_path, monkeypatch, capsys, arguments, words):
    monkeypatch.chdir(make_tree(tmp_path / "tree", BLOCKS, {"ref": {}}))
    done = command(capsys, "bench", *arguments)
    assert (done.status, words in done.err) == (2, True)


def test_a_gate_measures_the_tree_that_the_user_is_in_or_refuses(tmp_path, monkeypatch, capsys):
    """The tool's own sources are sound, and would pass."""
    old = make_tree(tmp_path / "old", BLOCKS, {"ref": {}})
    new = make_tree(tmp_path / "new", BLOCKS, {"ref": {"hashblocks.c": "#error only in the user's tree"}})
    arguments = ["bench", "--quick", "--cc", CC, "--impl", f"{BLOCKS}/ref", "--baseline", old, "--fail-above", "3"]
    monkeypatch.chdir(new / BLOCKS / "ref")
    done = command(capsys, *arguments, "--budget=0", "--out", tmp_path / "results")
    assert (done.status, f"NEWLY FAILS {BLOCKS}/ref" in done.out) == (1, True)
    monkeypatch.chdir(tmp_path)
    done = command(capsys, *arguments)
    assert (done.status, "is in no tree of implementations" in done.err) == (2, True)


def test_other_commands_take_the_checkout_that_the_user_is_in_but_no_other_tree(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(make_tree(tmp_path / "tree", BLOCKS, {"mine": {}}))
    assert f"{BLOCKS}/mine" not in command(capsys, "list", "--cc", CC, "--impl", BLOCKS).out
    Path("implementations.toml").touch()
    assert f"{BLOCKS}/mine" in command(capsys, "list", "--cc", CC, "--impl", BLOCKS).out
    command(capsys, "export", tmp_path / "exported")
    assert [path.parent.name for path in (tmp_path / "exported").rglob("api.h")] == ["mine"]
