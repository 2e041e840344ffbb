"""What is read of a folder, and that the rest is named."""

import bz2
import gzip
import lzma
import os
import tarfile

import pytest

from made_up import DETAILS, LINES, command, write
from pace25519 import store
from pace25519.errors import InputError

TEXT = "".join(LINES).encode()


def test_data_is_found_under_any_name(tmp_path, capsys):
    packs = {"beta.gz": gzip.compress, "data.txt": bytes, "data (1).gz": gzip.compress, "x": lzma.compress}
    for n, (name, pack) in enumerate(packs.items()):
        (tmp_path / name).write_bytes(pack(b"\r\n" + TEXT.replace(b" box ", b" host%d " % n)))
    assert [run.host for run in store.load([tmp_path])] == ["host0", "host1", "host2", "host3"]
    assert capsys.readouterr().err == ""


def test_whatever_is_left_out_is_named_once(tmp_path, capsys):
    folder = tmp_path / "in"
    data = write(folder / "data", LINES)
    other = [line.replace(" box ", " other ") for line in LINES]
    write(folder / "sub/notes.txt", ["A line looks like this:\n", *other])
    for name in (".old/data", ".hidden.data", "work/data"):
        write(folder / name, other)
    with tarfile.open(folder / "runs.tgz", "w:gz") as archive:
        archive.add(data)
    os.mkfifo(folder / "pipe")
    (folder / "gone").symlink_to("nowhere")
    done = command(capsys, "report", folder, "--format", "csv", "--out", tmp_path / "out.csv")
    assert done.status == 0
    assert "other" not in (tmp_path / "out.csv").read_text()
    names = ("sub/notes.txt", ".old", ".hidden.data", "work", "runs.tgz", "pipe", "gone")
    assert [name for name in names if done.err.count(repr(name)) != 1] == []
    assert "'runs.tgz' (it is a tar archive" in done.err


def test_a_folder_that_cannot_be_read_is_named(tmp_path, capsys, monkeypatch):
    write(tmp_path / "data", LINES)
    (tmp_path / "locked").mkdir()
    scan = os.scandir

    def refusing(path):  # root could read any real folder
        if os.fspath(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scan(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert "'locked' (cannot be read: Permission denied)" in command(capsys, "report", tmp_path).err


def test_a_run_keeps_its_details_when_it_is_packed_again_and_is_read_once(tmp_path, capsys):
    run = store.save(tmp_path, DETAILS, LINES)
    expected = store.load([tmp_path])
    (run / "data.bz2").write_bytes(bz2.compress(TEXT))
    assert store.load([tmp_path]) == expected
    assert "data.bz2' (the run's data.gz is read instead)" in capsys.readouterr().err
    (run / "data.gz").unlink()
    assert store.load([tmp_path]) == expected


def test_folders_may_nest_a_hundred_deep(tmp_path):
    data = write(tmp_path.joinpath(*"d" * 100, "data"), LINES)
    assert len(store.load([tmp_path])) == 1
    data.with_name("deeper").mkdir()
    with pytest.raises(InputError, match="nested more than 100 deep"):
        store.load([tmp_path])
