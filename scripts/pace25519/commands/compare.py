"""`pace25519 compare`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from .. import progress, report, store
from ..errors import InputError
from ..model.interval import verdict
from ..report.analysis import changes
from ..report.formats.layout import printable
from ..report.sections import comparison
from ..runs import Run
from . import gating, options
from .report import primitives

HELP = "show two runs side by side, with what really changed"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "before", type=Path, metavar="A", help="the earlier run, or a folder with one run for each host"
    )
    parser.add_argument("after", type=Path, metavar="B", help="the later one")
    primitives(parser)
    parser.add_argument("--format", choices=("text", "markdown", "json"), default="text", help="default: %(default)s")
    parser.add_argument(
        "--fail-above",
        type=options.percent,
        metavar="PERCENT",
        help="exit with 1 for a larger slowdown, a new failure or a loss, and with 3 if too noisy to tell",
    )
    parser.add_argument("--strict", action="store_true", help="has no effect: --fail-above is always strict")
    parser.add_argument(
        "--latest", action="store_true", help="take each host's latest run; if A is B, the one before it for A"
    )


def _by_host(path: Path, args: Namespace, *, back: int = 0) -> dict[str, Run]:
    """`back` is how many runs before the latest."""
    hosts = {host: list(runs) for host, runs in groupby(store.load([path], args.primitive), lambda run: run.host)}
    for host, runs in hosts.items():
        if len(runs) > 1 and not args.latest:
            some = f"{runs[0].name}, {runs[1].name}"
            raise InputError(printable(f"{path} holds several runs of {host} ({some}): name one, or add --latest"))
    return {host: runs[-1 - back] for host, runs in hosts.items() if len(runs) > back}


def _pairs(args: Namespace) -> tuple[list[tuple[Run, Run]], list[str]]:
    """Also the hosts that only A has."""
    back = int(args.latest and args.before.resolve() == args.after.resolve())
    before, after = _by_host(args.before, args, back=back), _by_host(args.after, args)
    if not before:
        raise InputError(f"{args.before} holds no host with two runs")
    if len(before) == len(after) == 1:
        return list(zip(before.values(), after.values(), strict=True)), []
    for host in sorted(before.keys() ^ after.keys()):
        progress.warn(printable(f"{host} is on one side only, and is left out"))
    return [(run, after[host]) for host, run in before.items() if host in after], sorted(before.keys() - after.keys())


def _gate(found: Sequence[changes.Comparison], lost_hosts: Sequence[str], limit: float) -> None:
    timings = [change for each in found for change in each.timings]
    if not all(change.same_unit for change in timings):
        raise InputError("--fail-above cannot judge runs whose counters count different things")
    gone = [f"the host {host}" for host in lost_hosts]
    gone += [f"{name} on {each.after.host}" for each in found for name in (*each.only_before, *each.lost)]
    usual = [change for each in found for change in comparison.usual((*each.timings, *each.thin))]
    doubts = []
    if unknown := [c.range.high for c in usual if c.sampled_enough and verdict(c.range, limit) == "undecided"]:
        doubts.append(f"for {len(unknown)} timings, which may be up to {max(unknown):.0f}% slower")
    if thin := sum(not change.sampled_enough for change in usual):
        doubts.append(f"for {thin} timings with fewer than {changes.FEWEST_SAMPLES} samples")
    gating.decide(
        limit,
        failures=sum(len(each.new_failures) for each in found),
        gone=gone,
        slower=[change.percent for change in timings if verdict(change.range, limit) == "slower"],
        doubt=", and ".join(doubts),
    )
    if blank := [each.after.host for each in found if not each.timings]:
        raise InputError(printable(f"--fail-above: nothing was compared on {', '.join(blank)}"))


def run(args: Namespace) -> int:
    pairs, lost_hosts = _pairs(args)
    found = [changes.compare(*pair) for pair in pairs]
    if comparable := any(each.timings or each.new_failures for each in found):
        page = comparison.build(found)
        render = report.RENDERERS.get(args.format)
        sys.stdout.write(render(page) if render else report.to_json({"report": page}))
    if args.fail_above is not None:
        _gate(found, lost_hosts, args.fail_above)
    if not comparable:
        raise InputError(f"{args.before} and {args.after} have no timing in common that has enough samples")
    return 0
