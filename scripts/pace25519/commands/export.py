"""`pace25519 export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .. import progress
from ..building import export, sources
from ..errors import InputError
from . import options

HELP = "copy the implementations out as real files"


def configure(parser: ArgumentParser) -> None:
    options.tree(parser)
    parser.add_argument("destination", type=Path, metavar="DEST", help="a SUPERCOP tree, an empty folder or a .tar.gz")
    parser.add_argument("--only", action="append", default=[], metavar="GLOB", help=options.GLOB_HELP)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--replace", action="store_true", help="in SUPERCOP, take the plain names and set its own directories aside"
    )
    kind.add_argument("--submission", action="store_true", help="make DEST the .tar.gz that eBATS asks for")


def run(args: Namespace) -> int:
    if len(set(args.trees)) > 1:
        raise InputError("export takes one --tree")
    implementations = sources.select(sources.find(options.settle_tree(args)), args.only)
    if args.submission:
        summary = export.submit(implementations, args.destination)
    else:
        summary = export.export(implementations, args.destination, replace=args.replace)
    for name in summary.displaced:
        print(f"moved {name} to {export.DISPLACED}/{name}")
    for verb, names in (("removed", summary.removed), ("restored", summary.restored), ("wrote", summary.written)):
        for name in names:
            print(verb, name)
    for name, why in summary.kept.items():
        print("kept", name)
        progress.warn(f"kept {name} as it is: {why}. An export replaces only what is unchanged, or moved away")
    return 0
