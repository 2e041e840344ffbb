"""`python -m prove`. Exit status: 0 if everything holds, 1 if something does not, 2 for bad usage or input."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from pace25519.building import sources
from pace25519.errors import InputError, UnavailableError

from . import mutants, routines, specifications, verdicts
from .checking import tree as checking_tree
from .errors import ProofError
from .mutants import Verdict
from .routine import Routine


def _count(text: str) -> int:
    if not re.fullmatch(r"all|[1-9][0-9]*", text):
        raise argparse.ArgumentTypeError("give a number from 1 up, or `all`")
    return sys.maxsize if text == "all" else int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m prove", description="Proves the assembly from its object code.")
    add = parser.add_argument
    add("--only", action="append", metavar="GLOB", help="only routines whose FILE:NAME contains this; may be repeated")
    add("--tree", type=Path, default=sources.own_tree(), metavar="DIR", help="take the implementations from here")
    add("--cc", metavar="'COMMAND'", help="make the objects with this compiler, and prove only its architecture's")
    add("--mutants", type=_count, metavar="N|all", help="then try N mutants of each kind in each routine")
    add("--seed", type=int, default=0, metavar="N", help="chooses the mutants (default: %(default)s)")
    add("--checking-build", type=Path, metavar="DEST", help="instead, write a tree whose C asserts every bound")
    add("--stand-in", action="store_true", help="in that tree, replace the AVX-512 routines by slow stand-ins")
    return parser


def _select(found: Sequence[Routine], globs: Sequence[str]) -> list[Routine]:
    for glob in globs:
        if not any(fnmatchcase(str(routine), f"*{glob}*") for routine in found):
            raise InputError(f"no assembly routine matches {glob!r}")
    return [routine for routine in found if any(fnmatchcase(str(routine), f"*{glob}*") for glob in globs)]


def _prove(chosen: Sequence[Routine]) -> bool:
    statuses: Counter[str] = Counter()
    for routine in chosen:
        status, reason = verdicts.verdict(routine)
        statuses[status] += 1
        print(f"{status:10}  {routine}  {reason}".rstrip(), flush=True)
    print(", ".join(f"{count} {status}" for status, count in statuses.items()))
    return not statuses[verdicts.FAILED]


def _mutate(chosen: Sequence[Routine], count: int, seed: int) -> bool:
    """Lists each mutant that the CPU does not simply confirm as caught."""
    totals: Counter[tuple[Verdict, str]] = Counter()
    for routine in filter(verdicts.has_contracts, chosen):
        sample = mutants.sample(mutants.mutations(routine, seed), count, seed)
        contracts = specifications.contracts(routine.field, routine.name)
        for mutation, verdict in mutants.judge(routine, contracts, sample):
            totals[verdict, mutation.kind] += 1
            if verdict is not Verdict.CAUGHT:
                print(f"{routine}: {mutation.title}: {verdict.value}", flush=True)
    print(f"{'mutants':40}", *(f"{kind:>9}" for kind in mutants.KINDS))
    for verdict in Verdict:
        print(f"{verdict.value:40}", *(f"{totals[verdict, kind]:9}" for kind in mutants.KINDS))
    return not any(verdict is Verdict.MISSED for verdict, _ in totals)


def main() -> int:
    args = _parser().parse_args()
    if args.stand_in and not args.checking_build:
        _parser().error("--stand-in needs --checking-build")
    try:
        if args.checking_build:
            count = checking_tree.write(args.tree, args.checking_build, with_stand_in=args.stand_in)
            print(f"{count} directories assert their bounds; run `pace25519 check --tree {args.checking_build}`")
            return 0
        chosen = _select(routines.find(args.tree, args.cc), args.only or ["*"])
        return int(not (_prove(chosen) and (not args.mutants or _mutate(chosen, args.mutants, args.seed))))
    except (InputError, UnavailableError, ProofError) as error:
        print(f"prove: {error}", file=sys.stderr)
        return 1 if isinstance(error, ProofError) else 2


if __name__ == "__main__":
    sys.exit(main())
