import gzip
import json
import resource
from functools import partial

import pytest

from made_up import DETAILS, LINES, block, command, start_of, write
from pace25519 import importer, store
from support import snapshot, tool

LOG = ["+ model name\t: Fast CPU\n", "+ /sys/devices/system/cpu/intel_pstate/no_turbo:1\n", "+ === finishing\n"]
HASH = block("a", "cycles 8 1", start=start_of("crypto_hash/md5", "other"))


def test_each_host_becomes_a_run_that_reports_as_the_file_does(tmp_path, capsys):
    data = write(tmp_path / "data", LINES + LOG + HASH)
    done = command(capsys, "import", data, "--out", tmp_path / "results")
    assert done.status == 0
    assert "Fast CPU, boost off" in done.out
    assert "amd64-tsc, is the TSC" in done.err
    assert store.load([tmp_path / "results"]) == store.load([data])
    (run,) = (tmp_path / "results/box").iterdir()
    assert gzip.decompress((run / "data.gz").read_bytes()).decode() == "".join(LINES + LOG[:2])
    stored = json.loads((run / "run.json").read_text())
    assert (stored["format"], stored["origin"], stored["tool"]) == (1, "supercop", "SUPERCOP 20260330")


def test_importing_twice_changes_nothing(tmp_path, capsys):
    results = tmp_path / "results"
    command(capsys, "import", write(tmp_path / "data", LINES + LOG), "--out", results)
    before = snapshot(results)
    windows = write(tmp_path / "copy", [line.replace("\n", "\r\n") for line in LINES + LOG])
    for again in (tmp_path / "data", windows, results):
        assert command(capsys, "import", again, "--out", results).out.startswith("already stored")
        assert snapshot(results) == before


def test_another_run_of_the_same_day_is_kept_beside_the_first(tmp_path, capsys):
    command(capsys, "import", write(tmp_path / "a", LINES), write(tmp_path / "b", LINES[:4]), "--out", tmp_path / "r")
    assert sorted(len(run.data.measurements) for run in store.load([tmp_path / "r"])) == [1, 3]


def test_primitives_imported_one_by_one_make_one_machine(tmp_path, capsys):
    ladder = block("a", "cycles - 7", start=start_of("crypto_scalarmult/curve25519").replace("20261225", "20261226"))
    for lines in (LINES, ladder):
        command(capsys, "import", write(tmp_path / "data", lines), "--out", tmp_path / "r")
    (run,) = store.load([tmp_path / "r"])
    assert {m.build.primitive for m in run.data.measurements} == {"ed25519", "curve25519"}


@pytest.mark.parametrize("folder", ["bench", "supercop-data"])
def test_a_tree_is_read_without_a_word_about_supercops_own_files(tmp_path, capsys, folder):
    tree, mixed = tmp_path / "supercop", [*LINES[:4], *(line.replace("20261225", "20261201") for line in LINES[4:])]
    for name in ("do", "data-do", f"{folder}/box/security/crypto_sign", f"{folder}/box/amd64/try/c/data"):
        write(tree / name, ["text\n"])
    (tree / folder / "box/data.gz").write_bytes(gzip.compress("".join(mixed).encode()))
    done = command(capsys, "import", tree, "--out", tmp_path / "r")
    assert (done.status, "left out" in done.err) == (0, False)
    assert [len(run.data.measurements) for run in store.load([tmp_path / "r"])] == [3]


def test_a_run_by_bench_keeps_its_evidence(tmp_path, capsys):
    run = store.save(tmp_path / "theirs", DETAILS, LINES)
    for _ in range(2):
        command(capsys, "import", run, "--out", tmp_path / "ours")
    assert store.load([tmp_path / "ours"]) == store.load([run])


def test_only_the_wanted_primitive_is_stored(tmp_path, capsys):
    command(capsys, "import", write(tmp_path / "data", LINES + HASH), "--primitive", "md5", "--out", tmp_path / "r")
    assert [run.host for run in store.load([tmp_path / "r"])] == ["other"]


def test_more_runs_than_files_may_be_open(tmp_path):
    lines = [line.replace(" box ", f" host{n} ") for line in LINES for n in range(60)]
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (32, 32))
    assert tool("import", write(tmp_path / "data", lines), "--out", tmp_path / "r", preexec_fn=limit).returncode == 0
    assert store.load([tmp_path / "r"]) == store.load([tmp_path / "data"])


def test_a_run_that_is_written_in_pieces_is_whole(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(importer, "MAX_PENDING", 200)
    command(capsys, "import", write(tmp_path / "data", LINES[:5] + HASH + LINES[5:]), "--out", tmp_path / "r")
    assert store.load([tmp_path / "r"]) == store.load([tmp_path / "data"])


def test_one_bad_file_stores_nothing(tmp_path, capsys):
    files = write(tmp_path / "good", LINES), write(tmp_path / "bad", ["junk\n"])
    assert command(capsys, "import", *files, "--out", tmp_path / "new/results").status == 2
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("host", ["../../up", "/tmp/absolute", "..", ".hidden", "a\\b\x00c", "x" * 255])
def test_a_host_name_cannot_steer_a_run_out_of_the_folder(tmp_path, host, capsys):
    results = tmp_path / "a/b/results"
    data = write(tmp_path / "data", block("a", "cycles 59 1", start=start_of("crypto_sign/ed25519", host)))
    assert command(capsys, "import", data, "--out", results).status == 0
    assert [path.parents[2] for path in tmp_path.rglob("run.json")] == [results]
    assert store.load([results])[0].host == host
