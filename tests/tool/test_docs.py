"""The manual's links, paths and options exist."""

import io
import re
import runpy
import subprocess
from contextlib import redirect_stdout
from functools import cache
from unittest import mock

import pytest
from markdown_it import MarkdownIt

from made_up import DETAILS, block, start_of
from pace25519 import cli, reference, store
from support import ROOT

PAGES = [ROOT / name for name in ("README.md", "SECURITY.md", "CHANGELOG.md", "results/README.md")]
PAGES += sorted(ROOT.glob("docs/*.md"))
PATH = re.compile(r"(?<![\w./-])(?:src|scripts|tests|docs|examples|bindings|\.ci)/[\w./-]*")
FILE = re.compile(r"[\w-]+\.(?:py|c|h|S|toml|mk)")
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# The tool's commands, and the project's other programs.
COMMAND = re.compile(rf"(?:pace25519 )?({'|'.join(cli.COMMANDS)}) ")
PROGRAM = re.compile(r"python -m ([\w.]+)")


def tokens(page):
    for token in MarkdownIt().enable("table").parse(page.read_text("utf-8")):
        yield from (token, *(token.children or ()))


def code(page):
    """Each span of code, and each line of a block."""
    found = (token for token in tokens(page) if token.type in ("code_inline", "code_block", "fence"))
    return [line for token in found for line in token.content.splitlines()]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for target in filter(None, (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        if "://" not in target and (not file.exists() or (anchor and anchor not in anchors(file))):
            yield target


@cache
def file_names():
    patterns = ("*", "src/**/*", "scripts/**/*", "tests/**/*", "bindings/*/*", "crypto_*/*/*/*")
    return {path.name for pattern in patterns for path in ROOT.glob(pattern)}


def missing_paths(page):
    for text in code(page):
        yield from (path for path in PATH.findall(text) if not (ROOT / path).exists())
        if FILE.fullmatch(text) and text not in file_names():
            yield text


@cache
def options_of(module, *command):
    with mock.patch("sys.argv", [module, *command, "--help"]), redirect_stdout(io.StringIO()) as text:
        with pytest.raises(SystemExit, match="0"):
            runpy.run_module(module, run_name="__main__")
        return set(OPTION.findall(text.getvalue()))


def unknown_options(page):
    """An option must be that of the command before it. One that stands alone must be some command's."""
    programs = [(name,) for name in PROGRAM.findall(" ".join(code(page)))]
    for text in code(page):
        if found := PROGRAM.search(text):
            owners = [(found[1],), *(("pace25519", name) for name in COMMAND.findall(text))]
        elif found := COMMAND.search(text) if "pace25519 " in text else COMMAND.match(text):
            owners = [("pace25519", found[1])]
        elif text.startswith("--") or "BENCH=" in text:
            owners = [*(("pace25519", name) for name in cli.COMMANDS), *programs]
        else:
            continue
        yield from (option for option in OPTION.findall(text) if not any(option in options_of(*o) for o in owners))


def faults(page):
    return [*broken_links(page), *missing_paths(page), *unknown_options(page)]


def test_what_the_manual_names_exists():
    assert {page.name: found for page in PAGES if (found := faults(page))} == {}


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"^\| \[docs/(.*?)\]", PAGES[0].read_text("utf-8"), re.MULTILINE))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_python_example_prints_each_ladders_cycles(tmp_path, monkeypatch, capsys):
    lines = block("ref", "cycles - 800 +0+0", "base_cycles - 9", start=start_of("crypto_scalarmult/curve25519"))
    store.save(tmp_path / "results", DETAILS, lines)
    monkeypatch.chdir(tmp_path)
    (example,) = (token.content for token in tokens(ROOT / "docs/python.md") if token.info == "python")
    exec(example, {})
    assert capsys.readouterr().out == "box crypto_scalarmult/curve25519/ref 1000\n"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[a](gone.md)", "gone.md"),
        ("# Top\n[a](#top) [b](#bottom)", "#bottom"),
        ("`src/field/fe.h`, `src/field/gone/`", "src/field/gone/"),
        ("| A |\n|---|\n| `fe.h`, `gone.h` |", "gone.h"),
        ("    pace25519 list --impl ref --peers", "--peers"),
    ],
)
def test_a_fault_is_seen(tmp_path, text, fault):
    (tmp_path / "page.md").write_text(text)
    assert faults(tmp_path / "page.md") == [fault]


@pytest.mark.parametrize("example", ["bindings/python/example.py", "bindings/rust/examples/sign.rs"])
def test_the_bindings_examples_are_those_that_ci_runs(example):
    assert (ROOT / example).read_text() in (ROOT / "docs/bindings.md").read_text()


def test_the_recipes_for_key_files_give_a_seed_and_its_public_key(tmp_path, need):
    need("openssl", "ssh-keygen")
    recipes = [token.content for token in tokens(ROOT / "docs/library.md") if token.info == "sh"]
    makers = ("openssl genpkey -algorithm ed25519 -out key.pem", "ssh-keygen -q -t ed25519 -N '' -f id_ed25519")
    for maker, recipe in zip(makers, recipes, strict=True):
        subprocess.run(["sh", "-ec", f"{maker}\n{recipe}"], cwd=tmp_path, check=True)
        assert reference.public_key((tmp_path / "seed").read_bytes()) == (tmp_path / "public").read_bytes()
