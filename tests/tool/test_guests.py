"""Other authors' code in the race, on stand-ins that do what SUPERCOP's entries do."""

import csv
import shutil

import pytest

from made_up import command, words
from pace25519.atomic import write_files
from pace25519.building import guests, sources
from pace25519.errors import InputError
from support import CC, IMPLEMENTATIONS, ROOT, altered, make_tree, rows, tool

X25519, OURS = "crypto_scalarmult/curve25519", list(IMPLEMENTATIONS.values())
LADDER = f"{X25519}/ref/scalarmult.c"
# SUPERCOP's form: an inline function that reads a variable from another file.
CRYPTOINT = {
    "cryptoint/crypto_int32.h": b"#define crypto_int32 int\nextern volatile int zero;\n"
    b"static inline int crypto_int32_hidden(int x) { return x + zero; }\n",
    "cryptoint/int32_optblocker.c": b"volatile int zero;\n",
    "include/crypto_asm_hidden.h": b"",
    "do-part": b"",
    "OPERATIONS": b"",
}


def ladder_with(statement, header=""):
    """Our ladder under another name, behind a crypto_scalarmult that first runs the statement."""
    inner = altered(LADDER, "int crypto_scalarmult(", "int CRYPTO_NAMESPACE(inner)(")
    return inner | {
        "outer.c": f"""{header}
#include "crypto_scalarmult.h"
int CRYPTO_NAMESPACE(inner)(unsigned char *, const unsigned char *, const unsigned char *);
int crypto_scalarmult(unsigned char *q, const unsigned char *n, const unsigned char *p) {{
  {statement}
  return CRYPTO_NAMESPACE(inner)(q, n, p);
}}
"""
    }


# name -> changed files, result, and its cause or finding
ENTRIES = {
    "types": (ladder_with("crypto_uint64 x = 0; (void)x;", '#include "crypto_uint64.h"'), "ok", ""),
    "functions": (
        ladder_with("p += crypto_int32_hidden(0);", '#include "crypto_int32.h"\n#include "crypto_asm_hidden.h"'),
        "ok",
        "",
    ),
    "overread": (ladder_with("(void)*(volatile const char *)(p + 32);"), "ok", "mult touches memory after a buffer"),
    "bit255": (ladder_with("if (p[31] >> 7) return q[0] = 0;"), "ok", "RFC 7748's test 2, with bit 255 set"),
    "deep/stray": ({"extra.c": "int stray = 1;\n"}, "ok", "exports stray outside its namespace"),
    "wrong": (ladder_with("p = n;"), "failed", "wrong checksum"),
    "library": ({"extra.c": "#include <absent/library.h>\n"}, "skipped", "needs absent/library.h"),
    "subroutine": ({"extra.c": '#include "crypto_core_x.h"\n'}, "skipped", "needs crypto_core_x.h"),
    "cpp": ({"extra.cpp": ""}, "skipped", "needs a compiler for C++"),
}


@pytest.fixture(scope="module")
def supercop(tmp_path_factory):
    tree = make_tree(tmp_path_factory.mktemp("supercop"), X25519, {name: entry[0] for name, entry in ENTRIES.items()})
    for checksum in (tree / X25519).glob("checksum*"):
        checksum.unlink()
    write_files(tree, CRYPTOINT | {"crypto_sign/other/ref/api.h": b""})
    return tree


@pytest.mark.slow
def test_an_entry_is_held_to_the_checksums_and_the_rest_are_findings(supercop):
    done = tool("check", "--with", supercop, "--impl", "with", "--cc", CC)
    assert done.returncode == 1
    assert "Left out 1 other primitives" in done.stderr
    for name, (_, result, cause) in ENTRIES.items():
        row, *found = (line for line in done.stdout.splitlines() if f"{X25519}/with/{name}" in line)
        assert row.split()[1] == result
        assert cause in "".join(found if result == "ok" else [row])
        assert bool(found) == (result == "ok" and cause != "")


@pytest.mark.parametrize(("recipe", "result"), [("$(CC) -c one.S && ar rc $@ one.o", "ok"), ("false", "skipped")])
def test_the_trees_s2n_bignum_is_built_for_an_entry_that_needs_it(recipe, result, tmp_path):
    entry = ladder_with("p += s2n_zero;", '#include "s2n-bignum.h"')
    tree = make_tree(tmp_path, X25519, {"s2n": entry})
    library = {"Makefile": f"libs2nbignum.a:\n\t{recipe}\n", "one.S": ".data\n.globl s2n_zero\ns2n_zero: .long 0\n"}
    files = {
        f"s2n-bignum/{folder}/{name}": text.encode() for folder in ("x86", "arm") for name, text in library.items()
    }
    write_files(tree, CRYPTOINT | files | {"include/s2n-bignum.h": b"extern int s2n_zero;\n"})
    row = rows(tool("check", "--with", tree, "--impl", "with", "--cc", CC))["s2n"]
    assert row.split()[1] == result
    assert ("needs the tree's s2n-bignum" in row) == (result == "skipped")
    assert not list(tree.rglob("*.a"))


@pytest.mark.slow
def test_outside_a_tree_it_gets_plain_types_and_is_told_what_to_pass(supercop, tmp_path):
    chosen = ["--impl", "with", "--cc", CC]
    for name in ("types", "functions"):
        chosen.append(f"--with={X25519}={shutil.copytree(supercop / X25519 / name, tmp_path / name)}")
    alone, helped = rows(tool("check", *chosen)), rows(tool("check", *chosen, "--supercop", supercop))
    assert alone["types"].split()[1] == helped["types"].split()[1] == helped["functions"].split()[1] == "ok"
    assert "pass --supercop TREE" in alone["functions"]


@pytest.mark.slow
def test_it_is_timed_in_the_same_run_with_its_findings_beside_it(supercop, tmp_path):
    chosen = ["--impl", "curve25519/ref", "--with", supercop / X25519 / "overread", "--cc", CC]
    done = tool("bench", "--quick", "--budget", 0, *chosen, "--out", tmp_path)
    assert done.returncode == 0
    assert "finding crypto_scalarmult/curve25519/overread: mult touches memory after a buffer" in words(done.stdout)
    assert "another author; 1 finding" in done.stdout
    table = csv.DictReader(tool("report", tmp_path, "--format", "csv").stdout.splitlines())
    assert {row["implementation"] for row in table} == {f"{X25519}/ref", f"{X25519}/with/overread"}


def test_a_signer_may_use_its_output_as_scratch_and_have_another_rule(tmp_path):
    scratch = altered("src/protocol/open.c", "int crypto_sign_open(", "int CRYPTO_NAMESPACE(inner)(")
    scratch["outer.c"] = """#include <string.h>
#include "crypto_sign.h"
typedef unsigned char byte;
typedef unsigned long long length;
int CRYPTO_NAMESPACE(inner)(byte *, length *, const byte *, length, const byte *);
int crypto_sign_open(byte *m, length *mlen, const byte *sm, length smlen, const byte *pk) {
  const int status = CRYPTO_NAMESPACE(inner)(m, mlen, sm, smlen, pk);
  memset(m + (status ? 0 : *mlen), 0, status ? smlen : 64);
  return status;
}
"""
    strict = altered("crypto_sign/ed25519/ref/equation.h", "if (!exact) return ge_has_small_order(error);", "")
    tree = make_tree(tmp_path, "crypto_sign/ed25519", {"scratch": scratch, "strict": strict})
    done = tool("check", "--with", tree / "crypto_sign/ed25519", "--impl", "with", "--cc", CC)
    assert done.returncode == 0
    assert "with/strict: another verification rule: open refuses what ours accepts (an order-8" in done.stdout
    assert "finding in crypto_sign/ed25519/with/scratch" not in done.stdout


def names(*texts, globs=()):
    return [i.name for i in guests.select(OURS, guests.find(list(map(str, texts)), OURS, None), globs)]


def test_every_way_to_name_a_directory(supercop, tmp_path, monkeypatch):
    folder, expected = supercop / X25519 / "types", [f"{X25519}/ref", f"{X25519}/with/types"]
    (tmp_path / "link").symlink_to(folder)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HOME", str(folder.parent))
    for text in (folder, f"{folder}/", ".", "../types", tmp_path / "link", f"{X25519}=.", f"{X25519}=~/types"):
        assert names(text, folder, globs=["curve25519/ref"]) == expected
    assert names(supercop, globs=["curve25519/ref", "types"]) == expected
    assert len(names(supercop / "crypto_scalarmult", globs=["curve25519/ref"])) == 1 + len(ENTRIES)
    assert names(supercop, globs=["curve25519/deep"]) == [f"{X25519}/with/deep/stray"]


def test_namesakes_and_odd_names_all_come(tmp_path):
    for place in ("a/my code", "b/my code"):
        write_files(tmp_path / place, {"api.h": b""})
    found = names(*(f"{X25519}={tmp_path}/{side}/my code" for side in "ab"), globs=["with"])
    assert found == [f"{X25519}/with/my-code", f"{X25519}/with/my-code-2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("absent", "does not exist"),
        ("", "is not a folder"),
        ("ed25519=.", "as in crypto_sign/ed25519=DIR"),
        (".", "does not name a primitive"),
        (f"{X25519}=.", "needs an api.h"),
    ],
)
def test_a_path_that_cannot_be_used_says_why(tmp_path, monkeypatch, text, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=cause):
        names(text)


def test_api_h_as_people_write_it(tmp_path):
    api = (
        "\ufeff/* #define CRYPTO_OLD 1 */\r\n# define CRYPTO_BYTES (32U) // out\r\n#define CRYPTO_SCALARBYTES (2 * 16)"
    )
    write_files(tmp_path / "mine", {"api.h": api.encode()})
    found = sources.Implementation("mine", tmp_path)
    assert (found.definitions(), found.sizes()) == ({"BYTES": "(32U)", "SCALARBYTES": "(2 * 16)"}, {"BYTES": 32})


def test_a_repeated_tree_is_added(tmp_path, capsys):
    other = make_tree(tmp_path, "crypto_hashblocks/sha512", {"mine": {}})
    done = command(capsys, "list", "--tree", other, "--tree", ROOT, "--impl", "crypto_hashblocks", "--cc", CC)
    assert {"crypto_hashblocks/sha512/with/mine", "crypto_hashblocks/sha512/ref"} <= {*done.out.split()}
    assert "is added as by --with" in done.err
