"""`check --vectors`: files as people save them, wrong vectors, and damaged files."""

import json

import pytest

from pace25519.checking import known_answers, vector_files
from pace25519.checking.known_answers.ed25519 import RFC_8032
from pace25519.errors import InputError
from support import tool

LINES = "".join(f"{seed}{key}:{key}:{message}:{signature}{message}:\n" for seed, key, message, signature in RFC_8032)
EDGES = [
    {"key": case.key.hex(), "sig": case.input[:64].hex(), "msg": case.input[64:].decode(), "flags": flags}
    for label, flags in (("an order-8 part in R", None), ("A with y = p", ["low_order_component_A", "non_canonical_A"]))
    for case in known_answers.cases("crypto_sign/ed25519")
    if (case.label, case.function) == (label, "open")
]


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        (case.function, case.input, case.key, case.output) for case in vector_files.read(folder)[vector_files.FAMILY]
    ]


def check(folder, *options):
    return tool("check", "--quick", "--vectors", folder, *(options or ("--impl", "ed25519/ref")))


def test_both_formats_pass_and_the_files_are_named(tmp_path):
    for name, text in (("sign.input", LINES), ("edges.json", json.dumps(EDGES)), ("SOURCES.md", "prose")):
        (tmp_path / name).write_text(text)
    done = check(tmp_path)
    assert done.returncode == 0
    for words in ("sign.input: 2 vectors, of which 0", "edges.json: 2 vectors, of which 1", "Left out"):
        assert words in done.stderr
    functions = {case.function for case in vector_files.read(tmp_path)[vector_files.FAMILY]}
    assert functions == {"sign", "open", "open_prepared", "open_batch"}
    assert "no implementation is chosen" in check(tmp_path, "--impl", "crypto_hash").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", LINES.replace("92a009a9", "92a009a8"), "sign gives the wrong output for {}/a.txt line 2"),
        ("a.json", json.dumps(EDGES).replace("non_canonical_A", "other"), "open returns -1 for {}/a.json entry 1"),
    ],
    ids=["signature", "verdict"],
)
def test_a_disagreement_names_its_vector(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    done = check(tmp_path)
    assert done.returncode == 1
    assert cause.format(tmp_path) in done.stdout


@pytest.mark.parametrize(
    "content",
    [
        LINES.replace("\n", "\r\n"),
        LINES.replace(":\n", "\n").strip(),
        LINES.upper().replace(":", " : "),
        f"# a comment\n\n{LINES}\n  \n",
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
    ],
    ids=["crlf", "bare", "spaced", "comment", "bom", "utf-16"],
)
def test_other_spellings_read_the_same(tmp_path, content):
    assert read(tmp_path, "a.TXT", content) == read(tmp_path, "a.TXT", LINES)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", LINES[:-30], "line 2: the signed message"),
        ("a.txt", LINES.replace(":72:", ":73:"), "line 2: the secret key must end"),
        ("a.txt", LINES.replace("9d61", "9g61"), "line 1: the secret key is not an even number of hex digits"),
        ("a.txt", LINES[64:], "the secret key has 32 bytes, not 64"),
        ("a.txt", "Read me\n", "line 1: expected"),
        ("a.txt", b"\x1f\x8b\x08", "not UTF-8"),
        ("a.txt", "", "holds no vector"),
        ("a.json", "[]", "holds no vector"),
        ("a.json", '{"testGroups": []}', "not a JSON list"),
        ("a.json", json.dumps(EDGES)[:-5], "not a JSON list"),
        ("a.json", '[{"key": "00", "sig": "", "msg": ""}]', "entry 0: the key has 1 bytes"),
        ("a.csv", LINES, "holds no file whose name ends in"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, name, content)


def test_a_missing_folder_is_bad_usage(tmp_path):
    done = check(tmp_path / "absent")
    assert (done.returncode, done.stdout) == (2, "")
    assert "does not exist" in done.stderr
