"""`pace25519 report`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import atomic, report, store
from ..data.inputs import find
from ..errors import InputError
from ..report.analysis.selection import WORDS, Selection

HELP = "make tables and plots from stored runs or SUPERCOP data files"
PATH_HELP = "a run, a folder of runs, a data file, SUPERCOP's tree or its bench/HOST, or - for standard input"


def primitives(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--primitive",
        action="append",
        default=[],
        metavar="GLOB",
        help="only this primitive, such as ed25519 or 'crypto_sign/*'; may be repeated",
    )


def inputs(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH", help=PATH_HELP)
    primitives(parser)


def configure(parser: ArgumentParser) -> None:
    inputs(parser)
    parser.add_argument("--format", choices=report.FORMATS, default="text", help="default: %(default)s")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="PATH",
        help="a file; for html a folder, unless it ends in .html (default: standard output)",
    )
    parser.add_argument("--summary", action="store_true", help="only the summary: who is fastest, and by how much")
    for option, what in (
        ("--host", "machine"),
        ("--impl", "implementation, such as ref, 'ed25519/amd64-*' or peer"),
        ("--metric", f"metric of the CSV, or one of {', '.join(WORDS)}"),
    ):
        parser.add_argument(
            option, action="append", default=[], metavar="GLOB", help=f"only this {what}; may be repeated"
        )
    parser.add_argument("--fragment", action="store_true", help="for latex: bare tables for \\input, not a document")
    parser.add_argument(
        "--plots", action="store_true", help="write plots/ beside --out and show them: SVG for markdown, PDF for latex"
    )


def _check_output(args: Namespace, *, site: bool) -> None:
    out: Path | None = args.out
    if args.plots and (args.format not in ("markdown", "latex") or out is None):
        raise InputError("--plots goes with --format markdown or latex, and --out; html always has plots")
    if args.fragment and args.format != "latex":
        raise InputError("--fragment goes with --format latex")
    if out is None:
        return
    if store.is_stored(out) or out.resolve() in {file.path.resolve() for file in find(args.paths, quietly=True)}:
        raise InputError(f"{out} holds results, which the report would overwrite")
    if out.exists() and out.is_dir() != site:
        raise InputError(f"{out} is a file, and the site needs a folder" if site else f"{out} is a folder, not a file")


def run(args: Namespace) -> int:
    site = args.format == "html" and args.out is not None and args.out.suffix not in (".html", ".htm")
    _check_output(args, site=site)
    runs = store.load(args.paths, args.primitive)
    view = report.View(Selection(args.host, args.impl, args.metric), args.summary, args.fragment)
    if site:
        atomic.replace_set(args.out, report.site(runs, view))
    elif args.plots:
        text, plots = report.illustrated(args.format, runs, view)
        atomic.replace_set(args.out.parent / report.PLOT_FOLDER, plots)
        atomic.replace_file(args.out, text.encode())
    elif args.out:
        atomic.replace_file(args.out, report.render(args.format, runs, view).encode())
    else:
        sys.stdout.write(report.render(args.format, runs, view))
    return 0
