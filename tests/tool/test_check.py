"""Every way for an implementation to go wrong is named, and none stops the others."""

import csv
import io
import os
import platform
import shutil

import pytest

import support
from pace25519.building import compilers, sources
from support import ROOT, altered, builder, make_tree, rows, tool

CC = ("--cc", "cc -O1 -Wall")
GOOD = (ROOT / "src/hash/hash_blocks.c").read_text()
EQUAL_COEFFICIENTS = ("randombytes(x, size);", "while (size--) x[size] = 1;")


def hash_with(statement):
    header = "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    return {"hash_blocks.c": header + GOOD.replace("return 0;", f"{statement}\n  return 0;")}


# name -> changed files, result, cause
FAULTS = {
    "good": ({}, "ok", ""),
    "chatty": (hash_with('puts("hello"); fflush(stdout);'), "ok", ""),
    "warning": (hash_with("int unused;"), "ok", ""),
    "syntax": (hash_with("}{"), "failed", "does not build: hash_blocks.c:"),
    "error": ({"extra.c": "#error broken\n"}, "failed", "#error broken"),
    "undefined": (hash_with("void absent(void); absent();"), "failed", "undefined reference to `absent'"),
    "crash": (hash_with("raise(SIGSEGV);"), "failed", "crashes: Segmentation fault"),
    "exit": (hash_with("exit(0);"), "failed", "exits with status 0"),
    "hang": (hash_with("for (volatile int spin = 1; spin;) {}"), "failed", "hangs"),
    "wrong": (hash_with("h[0] ^= 1;"), "failed", "is not the published checksumsmall"),
    "wronglong": (hash_with("h[0] ^= mlen > 3000;"), "failed", "is not the published checksumbig"),
    "status": (hash_with("return -1;"), "failed", "returns failure"),
    "overrun": (hash_with("if (mlen == 1000) h[64] = 0;"), "failed", "writes outside its output"),
    "overlap": (hash_with("h[0] ^= h == m;"), "failed", "written over the input"),
    "unaligned": (hash_with("h[0] ^= (size_t)m % 64 == 1;"), "failed", "gives the wrong output"),
    "overread": (hash_with("if (h != m) (void)*(volatile const char *)(m + mlen);"), "failed", "a guard page after"),
    "underread": (hash_with("(void)*(volatile const char *)(h - 1);"), "failed", "a guard page before"),
    "computed": (
        {"x.c": "#define NAME(x) #x\n#include NAME(y.h)\n", "y.h": "#error found\n"},
        "failed",
        "#error found",
    ),
    "spelled": ({"x.c": "int crypto_hash_sha512_spelled_constbranchindex_x = 1;\n"}, "ok", ""),
    "stray": ({"extra.c": "int stray = 1;\n"}, "failed", "exports stray outside its namespace"),
    "clash": ({"sha512.S": ""}, "failed", "two sources for sha512.o"),
    "reserved": ({"try.c": ""}, "failed", "SUPERCOP overwrites"),
    "hidden": ({"x.h": '#if 0\n#include "crypto_core_x.h"\n#endif\n'}, "failed", "includes crypto_core_x.h"),
    "dangling": ({}, "failed", "gone.h is a dangling link"),
    "elsewhere": ({"architectures": "vax\n"}, "skipped", "needs vax"),
    "picky": ({"extra.c": '#error "needs a quantum computer"\n'}, "skipped", "needs a quantum computer"),
}


def hash_tree(folder, implementations, subroutines=None):
    make_tree(folder, "crypto_hashblocks/sha512", subroutines or {"ref": {}})
    return make_tree(folder, "crypto_hash/sha512", implementations)


def test_check_names_each_fault(tmp_path):
    tree = hash_tree(tmp_path, {name: files for name, (files, _, _) in FAULTS.items()})
    (tree / "crypto_hash/sha512/dangling/gone.h").symlink_to("nowhere")
    done = tool("check", "--tree", tree, *CC, "--timeout", 3)
    assert done.returncode == 1
    for name, (_, result, cause) in FAULTS.items():
        assert rows(done)[name].split()[1] == result
        assert cause in rows(done)[name]
    assert "unused" in done.stderr

    listed = rows(tool("list", "--tree", tree, *CC))
    assert listed["good"].endswith("ready")
    for name in ("elsewhere", "picky", "dangling", "error"):
        assert FAULTS[name][2] in listed[name]


def test_bench_times_only_what_passed_and_outlives_a_crash_in_the_race(tmp_path):
    chosen = {name: FAULTS[name][0] for name in ("good", "warning", "wrong", "crash", "picky")}
    tree = hash_tree(tmp_path / "tree", chosen | {"late": hash_with("if (mlen > 50000) abort();")})
    done = tool(
        "bench", "--quick", "--budget=0", "--tree", tree, "--impl", "crypto_hash", *CC, "--out", tmp_path / "results"
    )
    assert done.returncode == 1
    for line in ("FAILED crypto_hash/sha512/wrong: wrong checksum", "late: while being timed, crashes: Aborted"):
        assert line in done.stdout
    assert "skipped crypto_hash/sha512/picky: needs a quantum computer" in done.stdout

    table = csv.DictReader(io.StringIO(tool("report", tmp_path / "results", "--format", "csv").stdout))
    assert {row["implementation"] for row in table} == {"crypto_hash/sha512/good", "crypto_hash/sha512/warning"}


def test_a_broken_subroutine_is_passed_over_or_named(tmp_path):
    broken = {"broken": {"extra.c": "syntax error"}}
    done = tool("check", "--tree", hash_tree(tmp_path / "a", {"good": {}}, broken | {"ref": {}}), "--impl", "good", *CC)
    assert [rows(done)[name].split()[1] for name in ("good", "broken")] == ["ok", "failed"]
    done = tool("check", "--tree", hash_tree(tmp_path / "b", {"good": {}}, broken), *CC)
    assert "depends on crypto_hashblocks/sha512" in rows(done)["good"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("equation.h", "if (!exact) return ge_has_small_order(error);", "", "an order-8 part"),
        ("verify_rule.h", "{{0, 0}, 0, 0}", "{{0, 0}, 1, 0}", "A = 0 times a point of order 8"),
        ("signed_message.h", "key, rule, 1) &", "key, rule, 1) |", "A = 0 times a point of order 8"),
        ("verify_rule.c", "(s[31] & 127)", "s[31]", "times a point of order 8"),
        ("ge_encoding.c", "return y_is_below_p_vartime(s);", "return y_is_below_p_vartime(s) | 1;", "y = p"),
        ("sc_arith.c", "return sub_words(difference, r->word, sc_order.word);", "return s[31] < 32;", "S + L"),
        ("open_batch.c", *EQUAL_COEFFICIENTS, "two errors that cancel"),
    ],
)
def test_the_vectors_catch_what_the_checksums_miss(tmp_path, file, old, new, cause):
    make_tree(tmp_path, "crypto_hashblocks/sha512", {"ref": {}})
    make_tree(tmp_path, "crypto_sign/ed25519", {"mutant": altered(f"crypto_sign/ed25519/ref/{file}", old, new)})
    assert cause in rows(tool("check", "--tree", tmp_path, *CC))["mutant"]


def test_builds_are_cached_until_a_source_changes(tmp_path):
    log, wrapper = tmp_path / "log", tmp_path / "logging-cc"
    wrapper.write_text(f'#!/bin/sh\necho "$*" >>{log}\nexec cc "$@"\n')
    wrapper.chmod(0o755)
    tree = make_tree(tmp_path / "tree", "crypto_hashblocks/sha512", {"ref": {}})

    def compilations():
        log.write_text("")
        assert tool("check", "--tree", tree, "--cc", f"{wrapper} -O2").returncode == 0
        return log.read_text().count(" -c ")

    assert compilations() > 1
    assert compilations() == 0
    with (tree / "crypto_hashblocks/sha512/ref/sha512_round_constants.h").open("a") as file:
        file.write("/* changed */\n")
    assert compilations() == 1  # only the file that includes it


def test_without_openssl_its_row_says_what_to_install(tmp_path):
    """A copy of the system's headers, by links, with OpenSSL's left out."""
    (tmp_path / "include").mkdir()
    for entry in os.scandir("/usr/include"):
        if entry.name != "openssl":
            (tmp_path / "include" / entry.name).symlink_to(entry.path)
    for name in ("lib", "lib64", "usr/lib"):
        (tmp_path / "root" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "root" / name).symlink_to(f"/{name}")
    (tmp_path / "root/usr/include").symlink_to(tmp_path / "include")
    compiler = f"cc -O2 --sysroot={tmp_path}/root"
    done = tool(
        "bench", "--quick", "--budget=0", "--impl", "crypto_hash", "--cc", compiler, "--out", tmp_path / "results"
    )
    assert done.returncode == 0
    assert "skipped crypto_hash/sha512/openssl: needs OpenSSL's headers: install libssl-dev" in done.stdout
    assert "\nblocks " in done.stdout


def test_a_header_found_through_the_environment_is_not_remembered_without_it(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/optional.h").write_text("")
    extra = '#if !__has_include(<optional.h>)\n#error "needs optional.h"\n#endif\n'
    tree = make_tree(tmp_path / "tree", "crypto_hashblocks/sha512", {"ref": {"extra.c": extra}})
    assert "1 ok" in tool("check", "--tree", tree, *CC, env={**os.environ, "CPATH": str(tmp_path / "include")}).stdout
    assert "1 skipped" in tool("check", "--tree", tree, *CC).stdout


def test_a_check_that_examined_nothing_is_an_error(tmp_path, need):
    need("valgrind")
    tree = make_tree(tmp_path, "crypto_hashblocks/sha512", {"ref": {}, "elsewhere": FAULTS["elsewhere"][0]})
    (tree / "crypto_hashblocks/sha512/ref/goal-constindex").unlink()
    for arguments, cause in (
        (["--impl=elsewhere"], "nothing was checked:"),
        (["--constant-time"], "for constant time"),
    ):
        done = tool("check", "--tree", tree, *CC, *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc -flto", "gcc -flto -ffat-lto-objects", "clang -flto", "clang -flto=thin"])
def test_link_time_optimisation_changes_no_verdict(tmp_path, compiler, need):
    need(compiler.split()[0], "valgrind")
    signers = {
        "good": {},
        "forgiving": altered("src/protocol/open_batch.c", *EQUAL_COEFFICIENTS),
    }
    hashes = {"divides": hash_with("volatile int q = 255 / (h[0] | 1); (void)q;"), "stray": FAULTS["stray"][0]}
    tree = hash_tree(tmp_path / "tree", hashes)
    make_tree(tree, "crypto_sign/ed25519", signers)
    options = ["--tree", tree, "--cc", f"{compiler} -O2"]
    found = rows(tool("check", *options, "--constant-time"))
    assert found["good"].split()[1] == "ok"
    assert found["good"].endswith("pass")
    for name, cause in (("forgiving", "two errors that cancel"), ("stray", "exports stray"), ("divides", "a division")):
        assert cause in found[name]

    built = builder().library(sources.select(sources.find(tree), ["good"])[0], compilers.describe(f"{compiler} -O2"))
    assert "open_batch" in built.exports
    assert min(built.code_size, built.table_size) > 5000


DAMAGE = {
    "cut": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "deleted": lambda path: path.unlink(),
    "not executable": lambda path: path.chmod(0o644),
    "a file for the folder": lambda path: (shutil.rmtree(path.parent), path.parent.touch()),
}


def test_a_damaged_cache_is_built_again(tmp_path):
    private = {**os.environ, "XDG_CACHE_HOME": str(tmp_path)}

    def check():
        return tool("check", "--impl", "crypto_hashblocks/sha512/ref", "--cc", "cc", env=private)

    assert "damaged" not in check().stderr
    names = ("hashblocks.o", "counter.o", "program", "guard.o")
    for name, damage in zip(names, DAMAGE.values(), strict=True):
        damage(*tmp_path.rglob(name))
    next(tmp_path.rglob("evict.o")).with_name(".contents").write_bytes(b"\xff")
    done = check()
    assert (done.returncode, "is damaged" in done.stderr) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc -masm=intel", "clang -masm=intel", "musl-gcc"])
def test_everything_builds_and_is_timed_under_strict_flags_intel_syntax_and_musl(tmp_path, compiler, need):
    need(compiler.split()[0])
    if platform.machine() != "x86_64":
        pytest.skip("needs x86-64")
    options = ["--cc", f"{compiler} {support.STRICT}"]
    done = tool("check", *options)
    assert (done.returncode, "warning" in done.stderr) == (0, False)
    assert tool("bench", "--quick", "--budget=0", "--impl=sha512/ref", *options, "--out", tmp_path).returncode == 0
