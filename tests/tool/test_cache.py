"""The build cache never answers for code that has changed, even outside the tree."""

import os
import subprocess

import pytest

from pace25519.building import compilers
from pace25519.building.build import Builder
from pace25519.building.cache import Cache
from pace25519.errors import CheckError, InputError
from support import CC, altered, make_tree, rows, tool


@pytest.fixture
def near(tmp_path):
    """Searched before `far`. Its name has all that make's rules escape."""
    return tmp_path / "né ar#$"


@pytest.fixture
def new_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return Cache


@pytest.fixture
def far(tmp_path):
    (tmp_path / "far").mkdir()
    return tmp_path / "far"


@pytest.fixture(params=["gcc", pytest.param("clang", marks=pytest.mark.slow)])
def status(request, tmp_path, near, far, need, new_cache):
    """Builds a program as a new run of the tool would, and gives its exit status."""
    need(request.param)
    compiler = compilers.describe(f"{request.param} '-I{near}' -isystem {far}")

    def run(text, *flags):
        builder = Builder(new_cache())
        (tmp_path / "main.c").write_text(text)
        program = builder.link(compiler, [*builder.harness(compiler, [tmp_path / "main.c"]), *flags])
        return subprocess.run([program], check=False).returncode

    return run


def put(path, text):
    """Neither the size nor the date tells the versions apart."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    os.utime(path, (0, 0))


def test_a_header_that_changes_comes_or_goes(status, near, far):
    text = "#include <outer.h>\nint main(void) { return VALUE; }\n"
    put(far / "outer.h", "#include <inner.h>\n#if __has_include(<extra.h>)\n#undef VALUE\n#define VALUE 9\n#endif\n")
    for folder, value in ((far, 1), (far, 2), (near, 3), (near, 4)):
        put(folder / "inner.h", f"#define VALUE {value}\n")
        assert status(text) == value
    (near / "inner.h").unlink()
    assert status(text) == 2
    put(far / "extra.h", "")
    assert status(text) == 9
    (far / "outer.h").unlink()
    with pytest.raises(CheckError, match=r"outer\.h"):
        status(text)


def test_a_file_that_the_assembler_includes(status, far):
    text = f'__asm__(".data; value: .incbin \\"{far}/byte\\"; .text");\n'
    text += 'extern char value __attribute__((visibility("hidden")));\nint main(void) { return value; }\n'
    for letter in "ab":
        put(far / "byte", letter)
        assert status(text) == ord(letter)


def test_an_archive_that_changes_or_is_hidden(status, near, far):
    for folder, value in ((far, 1), (far, 2), (near, 3)):
        put(folder / "value.c", f"int value(void) {{ return {value}; }}\n")
        subprocess.run("cc -c value.c && ar rcs libvalue.a value.o", shell=True, cwd=folder, check=True)
        assert (
            status("int value(void);\nint main(void) { return value(); }\n", f"-L{near}", f"-L{far}", "-lvalue")
            == value
        )


def test_a_file_that_changes_during_a_build_is_not_remembered(tmp_path, new_cache):
    def make(folder):
        (folder / "copy").write_text(source.read_text())
        while source.stat().st_ctime <= (folder / "copy").stat().st_ctime + 0.02:
            source.write_text("new")
        return [str(source)]

    source = tmp_path / "source"
    source.write_text("old")
    copies = [(new_cache().folder("inputs", make) / "copy").read_text() for _ in range(2)]
    assert copies == ["old", "new"]


@pytest.mark.slow
def test_check_fails_once_a_header_on_cpath_makes_the_code_wrong(tmp_path, far):
    changed = altered("src/hash/hash_blocks.c", "return 0;", "\n#include <last_step.h>\n  return 0;")
    make_tree(tmp_path / "tree", "crypto_hashblocks/sha512", {"ref": {}})
    tree = make_tree(tmp_path / "tree", "crypto_hash/sha512", {"user": changed})
    for step, result in (("h[0] ^= 0;", "ok"), ("h[0] ^= 1;", "failed")):
        put(far / "last_step.h", step)
        done = tool("check", "--tree", tree, "--cc", "cc", env={**os.environ, "CPATH": str(far)})
        assert rows(done)["user"].split()[1] == result


def test_a_cache_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    done = tool("check", "--impl", "sha512/ref", "--cc", CC, env={**os.environ, "XDG_CACHE_HOME": f"{tmp_path}/file"})
    assert (done.returncode, done.stdout) == (2, "")
    assert f"the build cache {tmp_path}/file/pace25519 cannot be used: Not a directory" in done.stderr


def test_a_cache_whose_programs_may_not_run_is_named(tmp_path, new_cache):
    """A mount with noexec needs root, so here the compiler takes the permission away."""
    (tmp_path / "cc").write_text('#!/bin/sh\ncc "$@" && if [ -f program ]; then chmod -x program; fi\n')
    (tmp_path / "cc").chmod(0o755)
    with pytest.raises(InputError, match=f"{tmp_path}/cache/pace25519 is in a place where no program may run"):
        Builder(new_cache()).probe(compilers.describe(f"{tmp_path}/cc"))
