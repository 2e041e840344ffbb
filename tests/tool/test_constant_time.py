"""The constant-time check bites: each leaky fixture is refused, by name. test_compilers.py runs it on the real code."""

import gzip
import os
import platform
import re
import shutil

import pytest

from pace25519.building.operations import OPERATIONS
from pace25519.checking import constant_time
from pace25519.checking.call_graph import Graph
from pace25519.checking.constant_time import SECRET_CALLS
from support import IMPLEMENTATIONS, altered, libraries, make_tree, rows, tool, usual_compiler

CC = ("--cc", "cc -O1 -gdwarf-4")
X86_64 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the tracer and AVX-512 are for x86-64")
PRELUDE = """
#include <valgrind/memcheck.h>
#include "crypto_declassify.h"
#include "crypto_hash.h"
static volatile unsigned sink, table[256];
unsigned CRYPTO_NAMESPACE(quotient)(unsigned x);
extern unsigned (*const CRYPTO_NAMESPACE(pointers)[])(unsigned);
"""
DIVIDING = """
static __attribute__((noinline)) unsigned divide(unsigned x) { return 1000 / (x | 1); }
unsigned CRYPTO_NAMESPACE(quotient)(unsigned x) { return divide(x) + 1; }
unsigned (*const CRYPTO_NAMESPACE(pointers)[])(unsigned) = {divide};
"""


def hash_with(statement):
    """Every fixture also has a division, which only some of them reach."""
    changed = altered("src/hash/hash_blocks.c", "return 0;", f"{statement}\n  return 0;")
    return {"hash_blocks.c": PRELUDE + changed["hash_blocks.c"], "dividing.c": DIVIDING}


# name -> statement, verdict, cause
FIXTURES = {
    "clean": ("", "pass", ""),
    "length": ("if (mlen == 112) sink++;", "pass", ""),
    "branch": ("if (mlen && m[0] & 1) sink++;", "fail", "a branch depends on a secret in"),
    "rare": ("if (mlen > 500 && h[9] == 1 && h[7] == 2) sink++;", "fail", "(hash_blocks.c:"),
    "index": ("sink = table[h[0]];", "fail", "an address depends on a secret"),
    "declassified": ("crypto_declassify(h, 64); if (h[0]) sink++;", "fail", "a branch depends"),
    "status": ("sink = h[0]; return (int)(sink ^ h[0]);", "fail", "the_return_value"),
    "laundered": ("(void)VALGRIND_MAKE_MEM_DEFINED(h, 64);", "error", "the secrets were lost"),
    "division": ("sink = CRYPTO_NAMESPACE(quotient)(h[0]);", "fail", "div) is reachable in divide"),
    "pointer": ("sink = CRYPTO_NAMESPACE(pointers)[0](h[0]);", "fail", "div) is reachable in divide"),
    "unexecuted": ("if (mlen == 1 << 30) sink = h[0] / sink;", "fail", "a division"),
    "wide": ("sink = ((unsigned __int128)h[0] << 64) / (h[1] | 1);", "fail", "__udivti3"),
    "floating": ("sink = (unsigned)(1e3 / (h[0] + 1.0));", "fail", "a division"),
}


def hash_tree(folder, names):
    make_tree(folder, "crypto_hashblocks/sha512", {"ref": {}})
    return make_tree(folder, "crypto_hash/sha512", {name: hash_with(FIXTURES[name][0]) for name in names})


@pytest.fixture(autouse=True)
def _valgrind(need):
    need("valgrind")


def test_each_kind_of_leak_is_named_whatever_the_users_valgrind_options(tmp_path):
    environment = {**os.environ, "VALGRIND_OPTS": "--undef-value-errors=no"}
    done = tool("check", "--constant-time", "--tree", hash_tree(tmp_path, FIXTURES), *CC, env=environment)
    assert done.returncode == 1
    for name, (_, verdict, cause) in FIXTURES.items():
        row = rows(done)[name]
        assert row.split()[1] == ("ok" if verdict == "pass" else "failed"), row
        assert verdict in row.split(), row
        assert cause in row


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "file", "anchor", "secrets"),
    [
        ("crypto_sign/ed25519", "sign_attached.c", "  memcpy(pk, sk + 32, 32);", ["sk[0]"]),
        ("crypto_sign/ed25519", "sign_attached.c", "  signing_key key;", ["sk[31]", "call->length && m[0]"]),
        ("crypto_scalarmult/curve25519", "x25519.c", "  clamp(scalar);", ["scalar[1]", "call->in[0]"]),
    ],
)
def test_randomness_keys_messages_and_points_are_all_secret(tmp_path, family, file, anchor, secrets):
    leaks = (f"{anchor} volatile int sink = 0; if ({secret}) sink++;" for secret in secrets)
    mutants = {f"leak{i}": altered(f"{family}/ref/{file}", anchor, leak) for i, leak in enumerate(leaks)}
    make_tree(tmp_path, "crypto_hashblocks/sha512", {"ref": {}})
    done = tool("check", "--constant-time", "--tree", make_tree(tmp_path, family, mutants), *CC)
    for name in mutants:
        assert "a branch depends on a secret" in rows(done)[name]


def test_bench_stores_the_verdicts_and_still_times_a_leaky_build(tmp_path):
    tree = hash_tree(tmp_path / "tree", ["clean", "branch", "laundered", "index"])
    (tree / "crypto_hash/sha512/index/goal-constindex").unlink()  # it claims nothing, so it is not examined
    done = tool(
        "bench", "--quick", "--budget=0", "--constant-time", "--impl", "crypto_hash", "--tree", tree, *CC, cwd=tmp_path
    )
    assert done.returncode == 1
    (data,) = tmp_path.glob("results/*/*/data.gz")
    lines = [line.split() for line in gzip.decompress(data.read_bytes()).decode().splitlines()]
    verdicts = {words[7].rpartition("/")[2]: words[6] for words in lines if words[6].startswith("timecop_")}
    assert verdicts == {"clean": "timecop_pass", "branch": "timecop_fail", "laundered": "timecop_error"}
    assert sum(words[6] == "try" for words in lines) == 4


@X86_64
def test_the_tracer_takes_over_at_an_instruction_that_valgrind_lacks(tmp_path):
    tree = make_tree(tmp_path, "crypto_hashblocks/sha512", {"ref": {}})
    statement = "if (RUNNING_ON_VALGRIND) __builtin_trap(); sink = table[h[0]];"
    make_tree(tree, "crypto_hash/sha512", {"new": hash_with(statement)})
    done = tool("check", "--constant-time", "--impl", "new", "--tree", tree, *CC)
    assert done.returncode == 1
    assert re.search(r"fail +an address depends on a secret in \w+ \(hash_blocks.c:\d+\)", rows(done)["new"])


@pytest.mark.slow
@X86_64
@pytest.mark.parametrize("prefix", ["cs", "ds", "cs; cs; cs", "rex"])
def test_a_prefix_hides_no_division(tmp_path, prefix):
    tree = make_tree(tmp_path, "crypto_hashblocks/sha512", {"ref": {}})
    statement = f'__asm__ volatile("xor %%edx, %%edx; {prefix}; div %0" : : "c"(h[0] | 1) : "eax", "edx");'
    make_tree(tree, "crypto_hash/sha512", {"new": hash_with(statement)})
    done = tool("check", "--constant-time", "--impl", "new", "--tree", tree, *CC)
    assert "a division (div) is reachable" in rows(done)["new"]


@X86_64
def test_code_that_asks_the_cpu_is_checked_on_both_paths(tmp_path):
    """Valgrind's answers differ from the real CPU's. Here a request to Valgrind stands for that difference."""
    tree = make_tree(tmp_path, "crypto_hashblocks/sha512", {"ref": {}})
    cpuid = 'unsigned a = 0; __asm__ volatile("cpuid" : "+a"(a) : : "ebx", "ecx", "edx");'
    builtin, leak = 'sink = __builtin_cpu_supports("avx2");', "sink = table[h[0]];"
    statements = {
        "real": f"{cpuid} if (!RUNNING_ON_VALGRIND) {leak}",
        "builtin": f"{builtin} if (!RUNNING_ON_VALGRIND) {leak}",
        "shown": f"{cpuid} if (RUNNING_ON_VALGRIND) {leak}",
        "neither": builtin,
    }
    make_tree(tree, "crypto_hash/sha512", {name: hash_with(text) for name, text in statements.items()})
    found = rows(tool("check", "--constant-time", "--impl", "crypto_hash", "--tree", tree, *CC))
    assert [name for name in statements if "an address depends" in found[name]] == ["real", "builtin", "shown"]
    assert "pass" in found["neither"].split()


@X86_64
@pytest.mark.slow
def test_the_tracer_names_the_same_lines_as_valgrind(tmp_path):
    tree = hash_tree(tmp_path, ["length", "branch", "index", "status"])
    traced, usual = (tool("check", option, "--tree", tree, *CC) for option in ("--tracer", "--constant-time"))
    assert traced.stdout == usual.stdout
    assert "a branch depends" in rows(traced)["branch"]


@X86_64
@pytest.mark.slow
def test_bench_stores_the_tracers_verdict_without_valgrind(tmp_path):
    (tmp_path / "valgrind").symlink_to(shutil.which("false"))
    environment = {**os.environ, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    options = ["--quick", "--budget=0", "--tracer", "--impl", "crypto_hashblocks/sha512/ref"]
    done = tool("bench", *options, *CC, cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stderr
    (data,) = tmp_path.glob("results/*/*/data.gz")
    assert b" timecop_pass " in gzip.decompress(data.read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize("command", ["check", "bench --budget=0"])
def test_the_default_compiler_gets_a_verdict_on_this_cpu(tmp_path, command):
    tree = hash_tree(tmp_path / "tree", ["clean"])
    done = tool(*command.split(), "--quick", "--constant-time", "--tree", tree, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert "-mno-" not in done.stdout + done.stderr


@pytest.mark.parametrize("command", ["check", "bench"])
def test_without_valgrind_nothing_is_built(tmp_path, command):
    compiler = shutil.which("cc")
    done = tool(command, "--constant-time", "--cc", compiler, cwd=tmp_path, env={**os.environ, "PATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (2, "")
    assert "install valgrind" in done.stderr


def test_every_operation_has_its_secrets_and_no_source_declassifies():
    assert SECRET_CALLS.keys() == OPERATIONS.keys()
    for name, implementation in IMPLEMENTATIONS.items():
        for file, text in implementation.files().items():
            assert b"declassify" not in text, (name, file)
            assert b"VALGRIND" not in text, (name, file)


def test_our_guard_alone_does_not_call_for_the_tracer():
    """It asks about the CPU, but chooses no path by that. Tracing takes four times as long as Valgrind."""
    found = libraries("crypto_scalarmult/curve25519/ref", usual_compiler())
    graph = Graph(found[0].objects)
    assert not constant_time._dispatches(graph, found, ours=True)
    assert constant_time._dispatches(graph, found, ours=False) == (usual_compiler().abi == "amd64")
