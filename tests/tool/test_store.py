import errno
import gzip
import json
import os
import re
import resource
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from made_up import DETAILS, LINES, block, command
from pace25519 import cli, report, store
from pace25519.errors import InputError
from support import CC, ROOT, snapshot, tool


def nested(details, depth):
    return details.replace(b"{", b'{"later": ' + b"[" * depth + b"]" * depth + b",", 1)


def test_a_run_comes_back_whole(tmp_path):
    assert store.save(tmp_path, DETAILS, LINES) == tmp_path / "box/20261225T010203Z"
    (run,) = store.load([tmp_path])
    assert run.details == DETAILS
    assert [tuple(m.samples) for m in run.data.measurements] == [(1600, 2000, 2000, 2400), (1000, 1000), (900,)]


def test_two_runs_in_one_second_are_both_kept(tmp_path):
    store.save(tmp_path, DETAILS, LINES)
    store.save(tmp_path, DETAILS, LINES[:4])
    assert [len(run.data.measurements) for run in store.load([tmp_path])] == [3, 1]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
@pytest.mark.parametrize("survived", range(3))
def test_a_failure_at_any_write_leaves_everything_as_it_was(tmp_path, monkeypatch, error, survived):
    store.save(tmp_path, DETAILS, LINES)
    before, remaining = snapshot(tmp_path), iter(range(survived))

    def fsync(_):
        if next(remaining, None) is None:
            raise error

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(type(error)):
        store.save(tmp_path, DETAILS, LINES)
    assert snapshot(tmp_path) == before


def test_a_killed_writer_leaves_nothing_that_reads_as_a_run(tmp_path):
    store.save(tmp_path, DETAILS, LINES)
    script = (
        "import os, pathlib, sys, made_up; from pace25519 import store; os.fsync = lambda _: os.kill(os.getpid(), 9);"
        "store.save(pathlib.Path(sys.argv[1]), made_up.DETAILS, made_up.LINES)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT / "tests", check=False).returncode == -9
    assert len(store.load([tmp_path])) == 1


def test_when_storing_fails_the_tables_are_still_printed(tmp_path, monkeypatch, capsys):
    save, limits = store.save, resource.getrlimit(resource.RLIMIT_FSIZE)

    def save_on_a_small_disk(*arguments):
        assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        try:
            return save(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    monkeypatch.setattr(store, "save", save_on_a_small_disk)
    options = ["--quick", "--budget=0", "--impl", "crypto_hashblocks", "--cc", CC]
    assert cli.main(["bench", *options, "--out", str(tmp_path)]) == 2
    out, err = capsys.readouterr()
    assert "per byte" in out
    assert "was not stored" in err
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "change", "words"),
    [
        ("run.json", lambda data: data[:40], "run.json is damaged"),
        ("run.json", lambda _: b"\xff[]", "run.json is damaged"),
        ("run.json", lambda data: data.replace(b'"core": 1', b'"core": "one"'), r"\$\.core"),
        ("run.json", lambda _: json.dumps({"format": 99}).encode(), "format 99.*upgrade"),
        ("run.json", lambda data: nested(data, 100), "run.json is nested more than 100 deep"),
        ("run.json", lambda data: nested(data, 100_000), "run.json is nested more than 100 deep"),
        ("run.json", lambda data: data + b" " * store.MAX_DETAILS, "run.json is larger than 16 MiB"),
        ("data.gz", lambda data: data[:-8] + bytes(8), "data.gz is damaged"),
        ("data.gz", lambda _: b"", "data.gz holds no SUPERCOP data"),
    ],
)
def test_a_damaged_run_is_named(tmp_path, file, change, words):
    path = store.save(tmp_path, DETAILS, LINES) / file
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(InputError, match=words):
        store.load([tmp_path])


@pytest.mark.parametrize("change", [lambda data: nested(data, 99), lambda data: data.decode().encode("utf-16")])
def test_a_run_opens_with_keys_that_are_unknown_or_saved_as_utf_16(tmp_path, change):
    path = store.save(tmp_path, DETAILS, LINES) / "run.json"
    path.write_bytes(change(path.read_bytes()))
    assert store.load([tmp_path])[0].details == DETAILS


def test_editing_the_host_renames_a_run_and_keeps_its_evidence(tmp_path, capsys):
    path = store.save(tmp_path / "a", DETAILS, LINES) / "run.json"
    path.write_text(path.read_text().replace('"box"', '"laptop"'))
    assert command(capsys, "import", tmp_path / "a", "--out", tmp_path / "b").status == 0
    for folder in (tmp_path / "a", tmp_path / "b/laptop"):
        assert [run.details for run in store.load([folder])] == [replace(DETAILS, host="laptop")]


def test_details_that_do_not_cover_a_host_say_so(tmp_path, capsys):
    store.save(tmp_path, DETAILS, LINES + [line.replace(" box ", " other ") for line in LINES])
    assert [(run.host, run.details.boost.boost) for run in store.load([tmp_path])] == [
        ("box", "on"),
        ("other", "unknown"),
    ]
    assert "run.json is about the host 'box', and is not used for the lines of 'other'" in capsys.readouterr().err


def test_samples_beyond_32_bits_come_back_exactly(tmp_path):
    store.save(tmp_path, DETAILS, block("a", "cycles 59 5 +0+1", f"cycles 59 7 +0+{2**40}", "cycles 59 9"))
    assert list(store.load([tmp_path])[0].data.measurements[0].samples) == [5, 6, 7, 7 + 2**40, 9]


def test_a_report_does_not_overwrite_a_run(tmp_path):
    run = store.save(tmp_path, DETAILS, LINES)
    before = snapshot(tmp_path)
    assert tool("report", tmp_path, "--out", run / "data.gz").returncode == 2
    assert snapshot(tmp_path) == before


def test_the_runs_in_the_repository_open(capsys):
    runs = store.load([ROOT / "results"])
    assert all((ROOT / "results" / run.host / run.name / "run.json").exists() for run in runs)
    assert any(run.data.measurements for run in runs)
    assert capsys.readouterr().err == ""


def test_a_run_by_the_first_release_opens_whole():
    (folder,) = (ROOT / "tests/tool/format1").iterdir()
    (run,) = store.load([folder])
    lines = [line.split() for line in gzip.decompress((folder / "data.gz").read_bytes()).decode().splitlines()]
    written = sum(len(re.findall("[+-]", words[-1])) for words in lines if words[6] == "open_cycles")
    assert sum(len(m.samples) for m in run.data.measurements if m.metric == "open_cycles") == written > 0
    assert (run.details.tool, run.details.quiet) == ("pace25519 0.1.0", None)
    assert "faster than lib25519" in report.render("text", [run])
