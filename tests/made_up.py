"""Runs with made-up figures, for the tests of reading, storing and reporting."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

from pace25519 import cli, report, store
from pace25519.model.boost import Boost, Reading
from pace25519.model.machine import Machine
from pace25519.report.formats.text_format import plain
from pace25519.report.model import Table
from pace25519.report.sections import document
from pace25519.runs import Details

START = "20260330 box amd64 20261225 crypto_sign ed25519/constbranchindex"
USUAL = "gcc_-march=native_-mtune=native_-O3_-fwrapv_-fPIC_-fPIE_-gdwarf-4_-Wall"
# Real SUPERCOP output, which is not part of the repository.
REAL_DATA = Path(__file__).resolve().parents[2] / "shared/supercop-data"


def start_of(family, host="box", security="constbranchindex"):
    return f"20260330 {host} amd64 20261225 {family.replace('/', ' ')}/{security}"


def _implementation(name, start):
    operation, primitive = start.split()[4:6]
    return f"{operation}/{primitive.partition('/')[0]}/{name}"


def block(name, *measurements, compiler=USUAL, counter="amd64-tsc", start=START):
    context = [
        f"implementation {_implementation(name, start)} -",
        f"cpucycles_implementation {counter}",
        f"compiler {compiler} 12",
    ]
    return [f"{start} {rest}\n" for rest in (*context, *measurements)]


def quiet_line(job, cycles):
    """Twelve turns of three samples: a figure that has settled."""
    return f"quiet {job} {cycles}{' -10+0+10' * 12}"


def said(kind, name, text, compiler=USUAL, start=START):
    return [f"{start} {kind} {_implementation(name, start)} {compiler} {text}\n"]


def tried(name, figure, offsets="+0+0", verdict="ok", compiler=USUAL, start=START):
    return [f"{start} try aa/bb {verdict} {figure} 5 2000000000 {_implementation(name, start)} {compiler} {offsets}\n"]


LINES = [*block("slow", "cycles 59 2000 -400+0+0+400"), *block("fast", "cycles 59 1000 +0+0", "keypair_cycles - 900")]
BOOST = Boost("on", "it is made up", 1.25, ("To turn boost off: ask.",), (), (Reading("during", "chain", 1.25),))
MACHINE = Machine("Made Up", "GenuineIntel", "", virtual=False, cores=2, kernel="Linux 6.1")
DETAILS = Details(1, "box", "2026-12-25T01:02:03Z", "pace25519", None, False, MACHINE, 1, 2, "amd64-tsc", BOOST, (), ())


def bench_run(lines, details=DETAILS):
    return store.as_run(details, lines)


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(lines).encode())
    return path


def rows(runs):
    return list(csv.DictReader(io.StringIO(report.render("csv", runs))))


def words(text):
    return " ".join(text.split())


def tables(runs, page=-1):
    sections = document.build(runs).pages[page].sections
    return [block for section in sections for block in section.blocks if isinstance(block, Table)]


def table(runs, title, page=-1):
    (found,) = (each for each in tables(runs, page) if title in each.title)
    return found


def cells(found, *columns):
    """The named columns' text, row by row."""
    places = [[column.name for column in found.columns].index(name) for name in columns]
    return [tuple(plain(row[i]) for i in places) for row in found.rows]


class Done(NamedTuple):
    status: int
    out: str
    err: str


def command(capsys, *arguments):
    """The command line, without the cost of a process."""
    capsys.readouterr()
    return Done(cli.main(list(map(str, arguments))), *capsys.readouterr())
