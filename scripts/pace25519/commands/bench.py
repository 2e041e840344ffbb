"""`pace25519 bench`."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from .. import bench, progress, report, store
from ..building import baseline, build, compilers, sources
from ..building.cache import Cache
from ..building.sources import Implementation
from ..errors import CheckError, InputError
from ..running import machine
from . import gating, options

HELP = "check, measure, store a run and print its tables"


def _host(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9]{1,63}", text):
        raise ArgumentTypeError("a host name is up to 63 lowercase letters and digits, as in SUPERCOP")
    return text


def configure(parser: ArgumentParser) -> None:
    options.builds(parser)
    options.checks(parser)
    options.core(parser)
    parser.add_argument(
        "--peers", action="store_true", help="also time libpace25519, and the other libraries that are installed"
    )
    parser.add_argument(
        "--levels",
        type=int,
        choices=range(1, len(compilers.LEVELS) + 1),
        metavar="N",
        help=f"without --cc, only the first N of {', '.join(compilers.LEVELS)} (default: all)",
    )
    parser.add_argument("--out", type=Path, default=Path("results"), metavar="DIR", help="default: %(default)s")
    parser.add_argument(
        "--host", type=_host, default=machine.host_name(), metavar="NAME", help="default: this host's name"
    )
    parser.add_argument("--summary", action="store_true", help="print only the summary, not every table")
    parser.add_argument("--require-no-boost", action="store_true", help="refuse to run unless the boost verdict is off")
    parser.add_argument(
        "--budget",
        type=options.duration,
        metavar="SECONDS",
        help=f"extra time for unsettled figures (default: {bench.BUDGET}; quick: {bench.QUICK_BUDGET}; "
        f"with a baseline: {bench.GATE_BUDGET})",
    )
    parser.add_argument("--baseline", metavar="OLD", help="also time this folder or git revision, and show the changes")
    parser.add_argument(
        "--fail-above",
        type=options.percent,
        metavar="PERCENT",
        help="with --baseline: exit with 1 for a larger slowdown, a new failure or a loss, and 3 if too noisy to tell",
    )


def _measure(args: Namespace, former: Sequence[Implementation]) -> bench.Result:
    wanted, available = options.implementations(args, former)
    former_wanted = [each for each in former if not args.impl or any(map(each.matches, args.impl))]
    if not wanted:
        raise CheckError(f"gone since the baseline: {', '.join(each.name for each in former_wanted)}")
    chosen = compilers.choose(args.cc, quick=args.quick, levels=compilers.LEVELS[: args.levels])
    if args.peers:
        families = {implementation.family for implementation in wanted}
        wanted += [peer for peer in sources.find(sources.PEERS) if peer.family in families]
    options.settle_constant_time(args)
    store.check_writable(args.out)
    settings = bench.Options(
        args.host,
        machine.choose_core(args.core),
        args.timeout,
        args.quick,
        args.require_no_boost,
        args.constant_time,
        args.tracer,
        args.budget,
    )
    old = bench.Baseline(former_wanted, former, gating.limit(args.fail_above)) if former else None
    return bench.measure(wanted, available, chosen, build.Builder(Cache()), settings, old)


def run(args: Namespace) -> int:
    if args.baseline is not None:
        with baseline.tree_of(args.baseline, options.settle_tree(args, gate=True)) as tree:
            result = _measure(args, sources.find(tree))
    elif args.fail_above is not None:
        raise InputError("--fail-above goes with --baseline; `compare` judges two stored runs")
    else:
        result = _measure(args, ())

    details, lines = result.details, result.lines
    run = store.as_run(details, lines)
    try:
        progress.say(f"Stored {store.save(args.out, details, lines)}")
    except OSError as error:
        raise InputError(f"the run was not stored under {args.out}: {error.strerror}") from None
    finally:
        print(report.of_bench(run, summary_only=args.summary), end="")  # the figures outlive a full disk
        if result.gate:
            print(gating.describe(result.gate, args.baseline, gating.limit(args.fail_above)), end="")
    if args.require_no_boost and details.boost.boost != "off":
        raise CheckError(f"--require-no-boost: the verdict became {details.boost.boost} during the run")
    if result.gate and args.fail_above is not None:
        gating.enforce(result.gate, args.fail_above)
        return 0
    return int(not result.passed)
