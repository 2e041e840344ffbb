"""`pace25519 import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import importer, progress
from ..report.analysis import units
from ..report.formats.layout import printable
from . import report

HELP = "store SUPERCOP data files as runs"


def configure(parser: ArgumentParser) -> None:
    report.inputs(parser)
    parser.add_argument("--out", type=Path, default=Path("results"), metavar="DIR", help="default: %(default)s")


def run(args: Namespace) -> int:
    for stored in importer.import_runs(args.paths, args.out, args.primitive):
        machine, boost = stored.details.machine, stored.details.boost
        verb = "stored" if stored.new else "already stored"
        print(printable(f"{verb} {stored.folder}: {machine.cpu}, boost {boost.boost} ({boost.reason})"))
        for counter in sorted(stored.counters):
            if doubt := units.doubt(counter):
                progress.warn(printable(f"{stored.folder}: {doubt}"))
    return 0
