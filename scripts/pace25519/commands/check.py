"""`pace25519 check`."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import progress
from ..building import build, compilers, own_library
from ..building.cache import Cache
from ..building.compilers import Compiler
from ..checking import library, vector_files
from ..checking.check import Checker, Extras
from ..errors import InputError
from ..report.analysis.naming import short_compiler
from ..report.formats.layout import grid
from ..running import machine
from ..running.outcome import Outcome
from ..running.stopwatch import Stopwatch
from . import options

HELP = "build under SUPERCOP's contract; run checksums and vectors"
Row = tuple[str, str, str, str]  # the name, the status, the constant-time verdict and the cause


def configure(parser: ArgumentParser) -> None:
    options.builds(parser)
    options.checks(parser)
    parser.add_argument("--vectors", type=Path, metavar="DIR", help="also run the Ed25519 vector files in this folder")


def _result(outcome: Outcome) -> tuple[str, str, str]:
    """The status, the constant-time verdict and the cause."""
    if outcome.timecop is None:
        return outcome.status, "-", outcome.cause
    return "failed" if outcome.at_fault else outcome.status, outcome.timecop.result, outcome.timecop.cause


def _require_examined(passed: Sequence[Outcome], extras: Extras) -> None:
    """A check that could not look has not passed."""
    if not passed:
        raise InputError("nothing was checked: no chosen implementation can run here")
    if extras.constant_time and not any(outcome.timecop for outcome in passed):
        raise InputError("nothing was checked for constant time: none has both goal-constbranch and goal-constindex")
    if unused := extras.vectors.keys() - {outcome.implementation.family for outcome in passed}:
        raise InputError(f"the vectors were not run: no implementation of {', '.join(unused)} can run here")


def _directories(args: Namespace, chosen: Sequence[Compiler]) -> tuple[list[Outcome], Extras]:
    wanted, available = options.implementations(args)
    extras = Extras(args.constant_time, vector_files.read(args.vectors) if args.vectors else {}, args.tracer)
    if unused := extras.vectors.keys() - {implementation.family for implementation in wanted}:
        raise InputError(f"the vectors are for {', '.join(unused)}, of which no implementation is chosen")
    checker = Checker(build.Builder(Cache()), chosen, Stopwatch("ticks", args.timeout), machine.choose_core(), extras)
    return checker.run(wanted, available), extras


def _library(args: Namespace, tree: Path, chosen: Sequence[Compiler]) -> Iterator[tuple[Row, str]]:
    builds = library.distinct(chosen)
    with progress.track(f"Building and checking {library.NAME}", len(builds)) as advance:
        for compiler in builds:
            verdict = library.check(build.Builder(Cache()), tree, compiler, args.timeout, tracer=args.tracer)
            status = "ok" if verdict.result == "pass" else "failed"
            yield (library.NAME, status, verdict.result, verdict.cause), own_library.described(compiler)
            advance()


def _print_table(rows: Sequence[tuple[Row, str]], compiler_count: int, *, constant_time: bool) -> None:
    groups = defaultdict(list)
    for row, compiler in rows:
        groups[row].append(compiler)
    table = [["implementation", "result", "compilers", "constant time", "cause"]]
    table += [
        [name, status, f"all {len(cc)}" if len(cc) == compiler_count > 1 else ", ".join(cc), timecop, cause]
        for (name, status, timecop, cause), cc in groups.items()
    ]
    if not constant_time:
        table = [row[:3] + row[4:] for row in table]
    print(grid(table[0], table[1:]), end="")


def run(args: Namespace) -> int:
    tree, chosen = options.settle_tree(args), compilers.choose(args.cc, quick=args.quick)
    options.settle_constant_time(args)
    named, everything = any(map(library.is_named, args.impl)), not (args.impl or args.guests)
    has_library = (tree / own_library.MAKEFILE).is_file()
    if named and not (args.constant_time and has_library):
        raise InputError(f"{library.NAME} is checked with --constant-time, in a tree that has its sources")
    args.impl = [glob for glob in args.impl if not library.is_named(glob)]
    only_library = named and not (args.impl or args.guests or args.vectors)
    outcomes, extras = ([], Extras()) if only_library else _directories(args, chosen)

    rows = []
    for outcome in outcomes:
        name, compiler = outcome.implementation.name, short_compiler(outcome.compiler.name)
        rows.append(((name, *_result(outcome)), compiler))
        if outcome.library.warnings:
            progress.warn("\n".join((f"{name} with {compiler}:", *outcome.library.warnings)))
    if named or (everything and args.constant_time and has_library):
        rows += _library(args, tree, chosen)
    _print_table(rows, len(chosen), constant_time=args.constant_time)
    for name, finding in dict.fromkeys((o.implementation.name, text) for o in outcomes for text in o.findings):
        print(f"finding in {name}: {finding}")
    statuses = [status for (_, status, _, _), _ in rows]
    print(", ".join(f"{statuses.count(status)} {status}" for status in ("ok", "failed", "skipped")))
    if "failed" in statuses:
        return 1
    if not only_library:
        _require_examined([outcome for outcome in outcomes if outcome.status == "ok"], extras)
    return 0
