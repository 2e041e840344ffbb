import contextlib
import errno
import itertools
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from made_up import command
from pace25519.atomic import staging, write_files
from pace25519.building import export, markers, sources
from support import CC, IMPLEMENTATIONS, ROOT, make_tree, snapshot, tool

THEIRS = {
    "do-part": "",
    "OPERATIONS": "crypto_sign\n",
    "crypto_sign/try.c": "theirs",
    "crypto_sign/ed25519/designers": "theirs",
    "crypto_sign/ed25519/ref/api.h": "theirs",
    "crypto_sign/ed25519/ref/old.c": "theirs",
    "crypto_sign/ed25519/ref10/api.h": "theirs",
}


@pytest.fixture
def supercop(tmp_path):
    """The shape of a SUPERCOP tree."""
    for name, text in THEIRS.items():
        (tmp_path / "supercop" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "supercop" / name).write_text(text)
    return tmp_path / "supercop"


def names(tree):
    return {i.name for i in sources.find(tree)}


def succeed(*arguments):
    done = tool("export", *arguments)
    assert done.returncode == 0, done.stderr


def test_a_folder_gets_real_files_that_build(tmp_path):
    succeed(tmp_path / "out")
    assert names(tmp_path / "out") == set(IMPLEMENTATIONS)
    assert not any(path.is_symlink() for path in (tmp_path / "out").rglob("*"))
    assert tool("check", "--tree", tmp_path / "out", "--cc", CC, "--impl", "ed25519/ref").returncode == 0


def test_an_archive_holds_the_same_files_every_time(tmp_path):
    for name in ("out", "a.tar.gz", "b.tar.gz"):
        succeed(tmp_path / name)
    assert (tmp_path / "a.tar.gz").read_bytes() == (tmp_path / "b.tar.gz").read_bytes()
    with tarfile.open(tmp_path / "a.tar.gz") as archive:
        assert all(member.isfile() for member in archive)
        content = {member.name: archive.extractfile(member).read() for member in archive}
    assert content == {name: data for name, data in snapshot(tmp_path / "out").items() if data is not False}


def test_in_supercop_ours_are_nested_and_theirs_untouched(supercop):
    before = snapshot(supercop)
    succeed(supercop)
    assert before.items() <= snapshot(supercop).items()
    assert {"crypto_sign/ed25519/pace25519/ref", "crypto_sign/ed25519/ref"} <= names(supercop)
    assert not (supercop / "crypto_sign/ed25519/checksumbig").exists()
    assert (supercop / "crypto_hash/sha512/checksumbig").exists()  # a primitive that this tree lacked


def test_replace_keeps_what_it_displaces_and_a_later_export_puts_it_back(supercop):
    succeed(supercop)
    nested = snapshot(supercop)
    for _ in range(2):
        succeed(supercop, "--replace")
        assert names(supercop) == {*IMPLEMENTATIONS, "crypto_sign/ed25519/ref10"}
        assert not (supercop / "crypto_sign/ed25519/ref/old.c").exists()
        assert (supercop / "pace25519-displaced/crypto_sign/ed25519/ref/old.c").read_text() == "theirs"
        assert (supercop / "crypto_sign/ed25519/designers").read_text() == "theirs"
    succeed(supercop)
    assert snapshot(supercop) == nested


@pytest.mark.parametrize("where", ["supercop", "folder"])
def test_a_second_export_leaves_no_stale_file(supercop, tmp_path, where):
    destination, family = supercop if where == "supercop" else tmp_path / "out", "crypto_sign/ed25519"
    succeed(destination, "--only", "ed25519/ref")
    clean = snapshot(destination)
    older = make_tree(tmp_path / "older", family, {"ref": {"stale.c": ""}, "dropped": {}})
    succeed(destination, "--tree", make_tree(older, "crypto_hashblocks/sha512", {"ref": {}}))
    assert list(destination.rglob("stale.c"))
    succeed(destination, "--only", "ed25519/ref")
    assert snapshot(destination) == clean


def test_a_full_disk_changes_nothing(supercop, monkeypatch):
    succeed(supercop)
    before, write, room = snapshot(supercop), Path.write_bytes, iter(range(50))

    def write_until_full(path, data):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "full")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(OSError, match="full"):
        export.export(list(IMPLEMENTATIONS.values()), supercop, replace=True)
    assert snapshot(supercop) == before


def test_what_is_not_ours_is_never_overwritten(supercop, tmp_path):
    for name in ("crypto_sign/ed25519/pace25519/ref/mine.c", "pace25519-displaced/crypto_sign/ed25519/ref/mine.c"):
        (supercop / name).parent.mkdir(parents=True)
        (supercop / name).write_text("mine")
    before = snapshot(tmp_path)
    for arguments, words in (
        ([supercop], "was not written by an export"),
        ([supercop, "--replace"], "already exists"),
        ([tmp_path], "is not a SUPERCOP tree"),
        ([supercop / "OPERATIONS"], "is a file"),
        ([ROOT], "is where the sources are"),
    ):
        done = tool("export", *arguments)
        assert done.returncode == 2
        assert words in done.stderr
    assert snapshot(tmp_path) == before


def test_a_dangling_link_stops_the_export(tmp_path):
    tree = make_tree(tmp_path / "tree", "crypto_hashblocks/sha512", {"ref": {}})
    (tree / "crypto_hashblocks/sha512/ref/gone.h").symlink_to("nowhere")
    done = tool("export", tmp_path / "out", "--tree", tree)
    assert (done.returncode, (tmp_path / "out").exists()) == (1, False)
    assert "dangling" in done.stderr


OURS = "crypto_sign/ed25519/pace25519"
# what a user does -> the directory that must then stay, and the words that say why
WORK = {
    "copy": (lambda ours: shutil.copytree(ours / "ref", ours.parent / "mytweak"), "../mytweak", "is a copy of"),
    "add": (lambda ours: (ours / "ref/notes.txt").write_text("mine"), "ref", "notes.txt was added"),
    "hide": (lambda ours: (ours / "ref/.git").mkdir(), "ref", ".git was added"),
    "edit": (lambda ours: (ours / "ref/sign.c").write_text("mine"), "ref", "sign.c was edited"),
    "remove": (lambda ours: (ours / "ref/goal-constindex").unlink(), "ref", "goal-constindex was removed"),
    "link": (lambda ours: (ours / "ref/mine.h").symlink_to("nowhere"), "ref", "mine.h was added"),
    "marker": (
        lambda ours: (ours / "ref/.pace25519").write_bytes(b"\xff"),
        "ref",
        "does not list what an export wrote",
    ),
}


@pytest.mark.parametrize("work", WORK)
@pytest.mark.parametrize("only", ["ed25519/ref", "ed25519/compact"])
def test_a_users_work_is_kept_and_named(supercop, capsys, work, only):
    change, place, words = WORK[work]
    command(capsys, "export", supercop, "--only", "ed25519/ref")
    change(supercop / OURS)
    folder = (supercop / OURS / place).resolve()
    before = snapshot(folder)
    done = command(capsys, "export", supercop, "--only", only)
    assert (done.status, snapshot(folder)) == (0, before)
    assert f"kept {folder.relative_to(supercop)}\n" in done.out
    assert words in done.err


def test_beside_a_primitive_only_our_unchanged_files_go(supercop, capsys):
    command(capsys, "export", supercop, "--only", "crypto_hash", "--only", "crypto_dh")
    mine = [supercop / "crypto_hash/sha512/notes", supercop / "crypto_dh/curve252/description"]
    for file in mine:
        file.write_text("mine")
    assert "description was edited" in command(capsys, "export", supercop, "--only", "ed25519/ref").err
    assert [file.read_text() for file in mine] == ["mine"] * 2
    assert os.listdir(mine[0].parent) == ["notes"]


def test_a_directory_whose_marker_lists_nothing_is_kept(supercop, capsys):
    write_files(supercop / OURS / "ref", {"api.h": b"mine", markers.MARKER: markers.MARKER_TEXT})
    assert f"kept {OURS}/ref" in command(capsys, "export", supercop, "--only", "ed25519").out.splitlines()
    assert (supercop / OURS / "ref/api.h").read_text() == "mine"


SMALL = sources.select(list(IMPLEMENTATIONS.values()), ["ed25519/ref", "sha512/blocks"])


@pytest.mark.parametrize("after", [False, True])
def test_an_interrupt_at_any_move_leaves_the_old_set(supercop, monkeypatch, after):
    export.export(SMALL, supercop)
    before, move = snapshot(supercop), shutil.move
    for fatal in itertools.count():
        calls = itertools.count()

        def interrupted(source, target, calls=calls, fatal=fatal):
            now = next(calls) == fatal
            if after or not now:
                move(source, target)
            if now:
                raise KeyboardInterrupt

        monkeypatch.setattr(shutil, "move", interrupted)
        with contextlib.suppress(KeyboardInterrupt):
            export.export(SMALL, supercop, replace=True)
            break
        assert snapshot(supercop) == before
    assert fatal > 10


def test_the_export_after_a_kill_at_any_move_is_whole_and_clears_up(supercop, tmp_path):
    export.export(SMALL, supercop)
    expected = shutil.copytree(supercop, tmp_path / "expected")
    export.export(SMALL, expected, replace=True)
    killed = """
import os, shutil, sys
from pace25519 import cli
move, left = shutil.move, iter(range(int(sys.argv[1])))
shutil.move = lambda *paths: os._exit(9) if next(left, None) is None else move(*paths)
cli.main(["export", sys.argv[2], "--replace", "--only=ed25519/ref", "--only=sha512/blocks"])
"""
    for moves in (1, 4, 8, 11):
        tree = shutil.copytree(supercop, tmp_path / str(moves))
        assert subprocess.run([sys.executable, "-c", killed, str(moves), tree], check=False).returncode == 9
        assert list(tree.glob(".pace25519-*"))
        export.export(SMALL, tree, replace=True)
        assert snapshot(tree) == snapshot(expected)


def test_a_staging_folder_in_use_is_not_taken_for_abandoned(tmp_path):
    with staging(tmp_path) as first, staging(tmp_path):
        assert first.is_dir()


def test_a_submission_only_adds_files_and_each_directory_has_the_licence(supercop, tmp_path):
    succeed("--submission", tmp_path / "entry.tar.gz")
    with tarfile.open(tmp_path / "entry.tar.gz") as archive:
        content = {member.name: archive.extractfile(member).read() for member in archive}
    assert not any("/." in name for name in content)
    outside = {name.rpartition("/")[0] for name in content if name.split("/")[2] != "pace25519"}
    assert outside == {"crypto_sign/ed252", "crypto_dh/curve252"}
    assert not content.keys() & snapshot(supercop).keys()
    write_files(supercop, content)
    ours = [i for i in sources.find(supercop) if "/pace25519/" in i.name]
    assert [i.files()["LICENSE"] for i in ours] == [(ROOT / "LICENSE").read_bytes()] * len(IMPLEMENTATIONS)


def test_a_submission_needs_an_archives_name_and_a_licence(tmp_path, capsys):
    tree = make_tree(tmp_path / "tree", "crypto_hashblocks/sha512", {"ref": {}})
    for arguments, words in (
        ([tmp_path / "folder"], "ends in .tar.gz"),
        ([tmp_path / "a.tar.gz", "--tree", tree], "needs a licence"),
        ([tmp_path / "a.tar.gz", "--tree", tree, "--tree", ROOT], "takes one --tree"),
    ):
        done = command(capsys, "export", "--submission", *arguments)
        assert (done.status, words in done.err) == (2, True)
    assert os.listdir(tmp_path) == ["tree"]
