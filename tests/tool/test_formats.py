"""Every format carries the same tables, and keeps the input's text as text."""

import csv
import gzip
import io
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from made_up import DETAILS, LINES, bench_run, block, command, said, start_of, tried, words, write
from pace25519 import atomic, report, store
from pace25519.report.formats import drawing, markup, paging
from pace25519.report.formats.text_format import plain
from pace25519.report.model import Plot, Table
from pace25519.report.sections import document
from support import ROOT, snapshot, tool

HOST = "../../<script>alert(1)</script>"
NAME = "=1+1|*a*_b_[c](//d)$\\x$\\input{e}%#&^^5c~`\"'<img/src=x>\N{SNOWMAN}\x1b[2J"
SAYING = "</pre></details><b id=injected>x</b> \\end{document} ![a](//b) www.example.org"
START = start_of("crypto_sign/ed25519", HOST)
HOSTILE = [
    *block(NAME, "cycles 59 5 +0+1", "cycles 99 7", compiler=NAME, start=START),
    *block("_b", "cycles 59 9", "cycles 99 11", compiler="@x", start=START),
    *tried("loser", 5, compiler="-2+3", start=START),
    *(line for text in (SAYING, "[1]", "* x") for line in said("tryfails", "c", text, start=START)),
    f"+ model name : {SAYING}\n",
]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.tables, self._cell = set(), [], "", [], None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs
        if tag == "tbody":
            self.tables.append([])
        self._cell = len(self.text) if tag in ("td", "th") else self._cell
        self._in_body = tag == "tbody" or (tag != "thead" and getattr(self, "_in_body", False))

    def handle_endtag(self, tag):
        if tag in ("td", "th") and self._in_body:
            self.tables[-1].append(words(self.text[self._cell :]))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("input")
    store.save(folder, DETAILS, LINES + block("fast", "cycles 100 1600"))
    return write(folder / "hostile/data", HOSTILE).parents[1]


@pytest.fixture(scope="module")
def runs(data):
    return store.load([data])


@pytest.fixture(scope="module")
def site(runs):
    return report.site(runs)


def squeezed(text):
    return "".join(c for c in text if c not in " ()")


def test_every_format_has_every_cell(runs, site):
    model = document.build(runs)
    tables = [b for page in model.pages for s in page.sections for b in s.blocks if isinstance(b, Table)]
    expected = [[sorted(squeezed(plain(c).replace("\x1b", "\ufffd"))) for row in t.rows for c in row] for t in tables]
    html = [table for page in model.pages for table in Page(site[f"{page.id}.html"].decode()).tables]
    for found in (html, Page(MARKDOWN.render(site["report.md"].decode())).tables):
        assert [[sorted(squeezed(cell)) for cell in table] for table in found] == expected

    content = json.loads(site["report.json"])
    blocks = [b for page in content["report"]["pages"] for s in page["sections"] for b in s["blocks"]]
    texts = [[cell["text"] for row in b["rows"] for cell in row] for b in blocks if b["type"] == "table"]
    assert texts == [[cell.text for row in table.rows for cell in row] for table in tables]
    flat = list(csv.DictReader(io.StringIO(site["measurements.csv"].decode())))
    assert [row["q2"] for row in content["measurements"]] == [float(row["q2"]) for row in flat]

    assert site["report.tex"].count(b"\\toprule") == len(tables)
    assert b"slow & 1800 & 2000? & 2200 & 2500 & 2.00" in site["report.tex"]
    assert b"slow,1800,2000,2200,2500,2.00" in site["tables.csv"]


def test_text_from_the_input_stays_text(runs, site):
    html = "".join(content.decode() for name, content in site.items() if name.endswith(".html"))
    for page in (Page(html), Page(MARKDOWN.render(site["report.md"].decode()))):
        assert "script" not in page.tags
        assert not {("id", "injected"), ("src", "x"), ("src", "//b"), ("href", "//d")} & set(page.attributes)
        assert all(text in page.text for text in (HOST, NAME[:-4], SAYING))
    for name in ("measurements.csv", "tables.csv"):
        fields = [field for row in csv.reader(io.StringIO(site[name].decode())) for field in row]
        assert {"'@x", "'-2+3"} <= set(fields)
        assert not any(field.startswith(("=", "+", "-", "@")) for field in fields)
    assert "\x1b" not in report.render("text", runs)
    labels = [e.text for name in site if name.endswith(".svg") for e in ElementTree.fromstring(site[name]).iter()]
    assert "_b" in labels
    assert any(label and label.startswith(NAME[:30]) for label in labels)


@given(st.text("a1 \\`*_[]()<>&|~$#!:/.-+=;", min_size=1).map(str.strip).filter(lambda text: text not in "-+"))
def test_markdown_gives_back_any_text(text):
    page = Page(MARKDOWN.render(markup.markdown(text)))
    assert (page.tags, page.text) == ({"p"}, f"{text}\n")


def test_the_site_is_whole_and_needs_nothing_else(site):
    assert not any("/" in name or name.startswith(".") for name in site)
    for name in (name for name in site if name.endswith(".html")):
        attributes = Page(site[name].decode()).attributes
        targets = {value for key, value in attributes if key in ("href", "src")}
        assert targets <= {*site, "data:,", *(f"#{value}" for key, value in attributes if key == "id")}


def test_every_table_and_plot_has_a_link_that_other_runs_do_not_change(runs, site):
    def ids(chosen):
        (page,) = (page for page in document.build(chosen).pages if page.id == "machine-box")
        return [block.id for block in page.blocks if isinstance(block, Table | Plot)]

    assert ids(runs) == ids([run for run in runs if run.host == "box"])
    assert {"table-box-sign-ed25519-cycles-59", "box-sign-ed25519-cycles-by-length"} <= set(ids(runs))
    attributes = Page(site["machine-box.html"].decode()).attributes
    assert all(attributes.count(("id", name)) == 1 and ("href", f"#{name}") in attributes for name in ids(runs))


def test_a_large_site_is_cut_into_parts_that_hold_every_row(monkeypatch):
    runs = [bench_run([line for n in range(40) for line in block(f"v{n}", f"keypair_cycles - {1000 + n}")])]
    monkeypatch.setattr(drawing, "draw", lambda _, kinds: dict.fromkeys(kinds, b""))

    def shown(files):
        pages = [Page(content.decode()) for name, content in files.items() if re.match(r"machine-.*\.html", name)]
        return len(pages), [cell for page in pages for table in page.tables for cell in table]

    whole = report.site(runs)
    monkeypatch.setattr(paging, "MAX_WEIGHT", 15_000)
    monkeypatch.setattr(report, "LARGE", 10)
    cut = report.site(runs)
    assert shown(cut)[0] > 3
    assert shown(cut)[1] == shown(whole)[1]
    assert gzip.decompress(cut["measurements.csv.gz"]) == whole["measurements.csv"]
    assert b"Too large to offer here: report.md, report.tex, report.json" in cut["index.html"]


@pytest.mark.slow
def test_the_same_input_gives_the_same_bytes(data, site, tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.size: 30\n")
    moved = shutil.copytree(data, tmp_path / "moved")
    paths = sorted(moved.iterdir(), reverse=True)
    tool("report", *paths, "--format", "html", "--out", "a/b/site", cwd=tmp_path, env={**os.environ, "TZ": "UTC-9"})
    assert snapshot(tmp_path / "a/b/site") == {**site, atomic.LIST: "".join(f"{n}\n" for n in sorted(site)).encode()}
    assert [path.name for path in (tmp_path / "a").iterdir()] == ["b"]


def test_the_ids_in_a_plot_do_not_depend_on_the_last_bits_of_its_layout(data, monkeypatch):
    def clips():
        plots = report.illustrated("markdown", store.load([data]))[1].values()
        return [re.findall(rb'(?:clipPath id="|url\(#)(\w+)', plot) for plot in plots]

    before = clips()
    assert {len(set(names)) for names in before} == {1}  # one clip path, and every use names it
    monkeypatch.setattr(drawing, "WIDTH", drawing.WIDTH * (1 + 2**-50))
    assert clips() == before


def test_a_new_site_replaces_the_last_and_nothing_else(tmp_path, capsys):
    def publish(host):
        data = write(tmp_path / "data", block("a", "cycles 59 1", start=start_of("crypto_sign/ed25519", host)))
        return command(capsys, "report", data, "--format", "html", "--out", tmp_path / "site")

    mine, outside = write(tmp_path / "site/index.html", ["mine"]), write(tmp_path / "outside", ["mine"])
    assert "index.html is not from an earlier report" in publish("one").err
    mine.rename(mine.with_name("notes.html"))
    publish("one")
    with (tmp_path / "site" / atomic.LIST).open("a") as listing:
        listing.write("../outside\n")
    assert publish("two").status == 0
    assert sorted(path.name for path in (tmp_path / "site").glob("*.html")) == [
        "index.html",
        "machine-two.html",
        "notes.html",
    ]
    assert outside.exists()


def test_reports_inside_the_results_do_not_disturb_the_next(tmp_path, capsys):
    store.save(tmp_path, DETAILS, LINES)
    before = command(capsys, "report", tmp_path)
    command(capsys, "report", tmp_path, "--format", "html", "--out", tmp_path / "site")
    command(capsys, "report", tmp_path, "--format", "markdown", "--plots", "--out", tmp_path / "README.md")
    assert command(capsys, "report", tmp_path) == before
    *_, image = (
        value for key, value in Page(MARKDOWN.render((tmp_path / "README.md").read_text())).attributes if key == "src"
    )
    assert (tmp_path / image).read_bytes() == (tmp_path / "site" / os.path.basename(image)).read_bytes()


@pytest.mark.parametrize("kind", report.FORMATS)
def test_out_gets_what_standard_output_would(tmp_path, kind, capsys):
    run, out = store.save(tmp_path / "results", DETAILS, LINES[4:]), tmp_path / f"new/report.{kind}"
    assert command(capsys, "report", run, "--format", kind, "--out", out) == (0, "", "")
    assert out.read_text() == command(capsys, "report", run, "--format", kind).out


def test_html_as_one_file_carries_its_plots():
    targets = [
        value for key, value in Page(report.render("html", [bench_run(LINES)])).attributes if key in ("src", "href")
    ]
    assert any(target.startswith("data:image/svg+xml") for target in targets)
    assert all(target.startswith(("#", "data:")) for target in targets)


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--plots"], "--plots goes with"), (["--out", "."], "is a folder"), (["--out", "data"], "would overwrite")],
)
def test_a_wrong_destination_is_refused(tmp_path, options, cause, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = command(capsys, "report", write(tmp_path / "data", LINES), *options)
    assert done.status == 2
    assert cause in done.err


@pytest.fixture(scope="module")
def all_runs(data):
    """The made-up runs, and the real ones of the repository."""
    return store.load([data, ROOT / "results"])


@pytest.mark.slow
def test_the_latex_compiles(all_runs, need, tmp_path):
    need("pdflatex")
    (tmp_path / "report.tex").write_text(report.render("latex", all_runs))
    command_ = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=batchmode", "report.tex"]
    status = subprocess.run(command_, cwd=tmp_path, capture_output=True, check=False).returncode
    log = (tmp_path / "report.log").read_text("latin-1")
    assert status == 0, log[-2000:]
    assert "Output written on report.pdf" in log


@pytest.mark.slow
def test_the_committed_summary_is_that_of_the_committed_runs(need):
    need("git")
    listed = subprocess.run(
        ["git", "ls-files", "results/*/run.json"], cwd=ROOT, capture_output=True, text=True, check=False
    )
    if listed.returncode:
        pytest.skip("needs a git checkout")
    runs = store.load([ROOT / path for path in listed.stdout.split()])
    text, plots = report.illustrated("markdown", runs, report.View(summary=True))
    assert (ROOT / "results/README.md").read_text("utf-8") == text, "run `make results`"
    assert {path.name for path in (ROOT / "results" / report.PLOT_FOLDER).glob("*.svg")} == plots.keys()
