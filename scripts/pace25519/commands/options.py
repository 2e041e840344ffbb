"""Options that several commands share."""

import math
import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from .. import progress
from ..building import baseline, guests, sources
from ..building.sources import Implementation
from ..checking import constant_time
from ..errors import InputError
from ..running.worker import DEFAULT_TIMEOUT

GLOB_HELP = "only the implementations that match, such as ref or 'ed25519/amd64-*'; may be repeated"


def _seconds(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", text):
        raise ArgumentTypeError("give a whole number of seconds, from 1 to 999999")
    return int(text)


def _amount(text: str, unit: str, advice: str) -> float:
    try:
        value = float(text.removesuffix(unit))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ArgumentTypeError(advice)
    return value


def percent(text: str) -> float:
    return _amount(text, "%", "give a percentage of 0 or more, such as 5")


def duration(text: str) -> float:
    return _amount(text, "s", "give a number of seconds, 0 or more")


class _Trees(Action):
    """The last is `tree`, and the others are kept."""

    def __call__(self, _parser: ArgumentParser, args: Namespace, value: object, _option: str | None = None) -> None:
        args.tree, args.trees = value, [*args.trees, value]


def tree(parser: ArgumentParser) -> None:
    parser.set_defaults(trees=[])
    parser.add_argument(
        "--tree",
        type=Path,
        action=_Trees,
        metavar="DIR",
        help="take the implementations from this folder (default: the checkout that you are in, else the tool's own)",
    )


def settle_tree(args: Namespace, *, gate: bool = False) -> Path:
    """An installed tool carries sources of its own, which would pass whatever the user has changed in theirs.

    A gate takes any tree that the user is in. Other commands take only a checkout: they also run in SUPERCOP's tree.
    """
    if args.tree is None:
        here = baseline.current_tree()
        if gate and here is None:
            raise InputError(f"--baseline: {Path.cwd()} is in no tree of implementations; go to one, or give --tree")
        args.tree = here if here and (gate or (here / "implementations.toml").exists()) else sources.own_tree()
        if args.tree != sources.own_tree():
            progress.say(f"Using the implementations in {args.tree}")
    return Path(args.tree)


def compilers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cc",
        action="append",
        default=[],
        metavar="'COMMAND'",
        help="a compiler with all its flags; may be repeated (default: gcc and clang, as SUPERCOP runs them)",
    )


def builds(parser: ArgumentParser) -> None:
    """Which implementations, from where, and with which compilers."""
    parser.add_argument("--impl", action="append", default=[], metavar="GLOB", help=GLOB_HELP)
    compilers(parser)
    tree(parser)
    parser.add_argument(
        "--with",
        dest="guests",
        action="append",
        default=[],
        metavar="PATH",
        help="add an implementation, a primitive's folder or a SUPERCOP tree; crypto_sign/ed25519=DIR states the "
        "primitive; may be repeated",
    )
    parser.add_argument(
        "--supercop", type=Path, metavar="TREE", help="for --with: take headers from this SUPERCOP tree"
    )


def implementations(
    args: Namespace, former: Sequence[Implementation] = ()
) -> tuple[list[Implementation], list[Implementation]]:
    """Those that the options of `builds` ask for, and those that may serve as subroutines.

    It is no error for a pattern to match only among the `former`.
    """
    available, added = sources.find(settle_tree(args)), list(args.guests)
    for earlier in dict.fromkeys(tree for tree in args.trees if tree != args.tree):
        progress.warn(f"only the last --tree is the tree; {earlier} is added as by --with")
        added.append(str(earlier))
    if args.supercop and not added:
        progress.warn("--supercop has no effect without --with")
    groups = guests.find(added, available, args.supercop)
    chosen = guests.select([*available, *former], groups, args.impl)
    return [each for each in chosen if each.is_guest or each in available], available


def checks(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--quick", action="store_true", help="only the first compiler at -O3, and in bench fewer samples"
    )
    parser.add_argument(
        "--constant-time",
        action="store_true",
        help="also follow the secrets, with Valgrind or else the tracer, and look for divisions",
    )
    parser.add_argument("--tracer", action="store_true", help="--constant-time with the tracer for every build")
    parser.add_argument(
        "--timeout",
        type=_seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="a step that takes longer counts as a hang (default: %(default)s)",
    )


def settle_constant_time(args: Namespace) -> None:
    """--tracer implies --constant-time, and needs no Valgrind."""
    if args.tracer:
        args.constant_time = True
    elif args.constant_time:
        constant_time.require_valgrind()


def core(parser: ArgumentParser) -> None:
    parser.add_argument("--core", type=int, metavar="N", help="the core to pin (default: the last of the biggest kind)")
