"""Builds each implementation with each compiler, and checks it against checksums and vectors."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from .. import processes, progress
from ..building import contract
from ..building.build import Builder, Library
from ..building.compilers import Compiler
from ..building.operations import OPERATIONS, TRY
from ..building.sources import Implementation, own_tree
from ..errors import CheckError, UnavailableError
from ..running import machine
from ..running.outcome import Outcome, by_speed
from ..running.stopwatch import Stopwatch
from . import calls, constant_time, findings, known_answers
from .known_answers.ed25519 import interoperate

CHECKSUMS = {"checksumsmall": 128, "checksumbig": 4096}  # file -> longest message
PIECES = 8  # a checksum is asked for in pieces, so that a short timeout suits a slow machine too
SUBROUTINE_ROUNDS = 16


@dataclass(frozen=True)
class Extras:
    """The checks that are run only on request."""

    constant_time: bool = False
    vectors: Mapping[str, Sequence[calls.Case]] = field(default_factory=dict)  # by family
    tracer: bool = False  # for constant time, even where Valgrind could run the build
    # For an older tree, which may follow an older rule: a wrong answer is only noted, as the outcome's cause.
    baseline: bool = False


def offered(cases: Iterable[calls.Case], exports: Collection[str]) -> Iterator[calls.Case]:
    return (case for case in cases if case.needs is None or case.needs in exports)


def _published(implementation: Implementation, name: str) -> str | None:
    """Another author's code is held to our copy of a checksum, or else to the one beside it, if there is any."""
    family = implementation.family
    folders = [own_tree() / family, implementation.tree] if implementation.is_guest else [implementation.tree / family]
    for path in (folder / name for folder in folders):
        if path.is_file():
            return path.read_text("utf-8-sig", "replace").strip()
    if not implementation.is_guest:
        raise CheckError(f"cannot be checked without {family}/{name}")
    return None


def run_checksums(
    implementation: Implementation, command: Sequence[str | Path], stopwatch: Stopwatch
) -> tuple[str, int]:
    """Returns them, and the counter's advance during the big one."""
    if (
        implementation.is_peer
        and implementation.operation == "crypto_sign"
        and "DETERMINISTIC" not in implementation.sizes()
    ):
        with stopwatch.worker(command) as worker:
            interoperate(worker)
        return "", 0
    found, taken = [], 0
    for (name, longest), rounds in zip(
        CHECKSUMS.items(), OPERATIONS[implementation.operation].checksum_rounds, strict=True
    ):
        published = _published(implementation, name)
        with stopwatch.worker(command) as worker:
            pieces = [worker.checksum(rounds // PIECES, longest) for _ in range(PIECES)]
        checksum, taken = pieces[-1][0], sum(count for _, count in pieces)
        if published is not None and checksum != published:
            raise CheckError(f"wrong checksum: {checksum} is not the published {name}")
        found += [checksum] * (published is not None)
    return "/".join(found), taken


def run_vectors(
    implementation: Implementation, command: Sequence[str | Path], stopwatch: Stopwatch, exports: Collection[str]
) -> None:
    if implementation.is_peer or implementation.is_guest:
        return  # others have their own verification rules and their own terms for buffers
    with stopwatch.worker(command) as worker:
        for case in offered(known_answers.cases(implementation.family), exports):
            calls.verify(worker, case)


def _subroutines(implementation: Implementation) -> list[str]:
    try:
        return contract.subroutines(implementation.files())
    except CheckError:
        return []  # its own check will report that


class Checker:
    """As in SUPERCOP, all builds share one implementation of a subroutine: the fastest that passed."""

    def __init__(
        self, builder: Builder, compilers: Sequence[Compiler], stopwatch: Stopwatch, core: int, extras: Extras
    ) -> None:
        self._builder, self._compilers, self._racing, self._core = builder, compilers, stopwatch, core
        # Checks run on any core, and on a hybrid CPU the cycle counter may stand still on some.
        self._stopwatch = replace(stopwatch, counter="ticks")
        self._extras = extras
        self.subroutines: dict[str, Outcome] = {}  # by header

    def _libraries(self, implementation: Implementation) -> dict[str, Library]:
        libraries: dict[str, Library] = {}
        for header in _subroutines(implementation):
            chosen = self.subroutines.get(header)
            if chosen is None:
                raise CheckError(f"depends on {contract.SUBROUTINES[header]}, of which no implementation works")
            libraries[header] = self._builder.library(chosen.implementation, chosen.compiler, header)
            libraries |= self._libraries(chosen.implementation)
        return libraries

    def _as_guest(self, outcome: Outcome) -> Outcome:
        family, library = outcome.implementation.family, outcome.library
        start = partial(self._stopwatch.worker, [outcome.program])
        jobs = filter(outcome.offers, OPERATIONS[outcome.implementation.operation].jobs)
        untimed = findings.of_extensions(start, jobs)
        library = replace(library, exports=library.exports - untimed.keys())
        cases = offered([*known_answers.cases(family), *self._extras.vectors.get(family, ())], library.exports)
        found = [*findings.of_vectors(start, cases), *untimed.values(), *findings.of_symbols(library)]
        if not outcome.checksums:
            found.append("no checksum is published for this primitive, so its results are not known to be right")
        return replace(outcome, library=library, findings=tuple(found))

    def _examine(self, outcome: Outcome) -> Outcome:
        """Takes a compiled build through its checks. A fault raises CheckError."""
        implementation, compiler, library = outcome.implementation, outcome.compiler, outcome.library
        libraries = [library, *self._libraries(implementation).values()]
        program = self._builder.worker(implementation, compiler, libraries)
        checksums, count = run_checksums(implementation, [program], self._stopwatch)
        try:
            run_vectors(implementation, [program], self._stopwatch, library.exports)
        except CheckError as error:
            if not self._extras.baseline:
                raise
            outcome = replace(outcome, cause=str(error))
        outcome = replace(outcome, status="ok", subroutines=tuple(libraries[1:]), program=program)
        outcome = replace(outcome, checksums=checksums, checksum_count=count)
        if implementation.is_guest:
            outcome = self._as_guest(outcome)
        else:
            with self._stopwatch.worker([program]) as worker:
                outcome = replace(outcome, version=worker.version())
                for case in offered(self._extras.vectors.get(implementation.family, ()), library.exports):
                    calls.run_guarded(worker, case)
        if self._extras.constant_time and implementation.security == "constbranchindex" and not implementation.is_peer:
            verdict = constant_time.check(
                self._builder, implementation, compiler, libraries, self._stopwatch.timeout, tracer=self._extras.tracer
            )
            outcome = replace(outcome, timecop=verdict)
        return outcome

    def _check(self, implementation: Implementation, compiler: Compiler) -> Outcome:
        outcome = Outcome(implementation, compiler, "failed")
        try:
            with contract.explained(implementation):
                outcome = replace(outcome, library=self._builder.library(implementation, compiler))
                return self._examine(outcome)
        except UnavailableError as error:
            return replace(outcome, status="skipped", cause=str(error))
        except CheckError as error:
            return replace(outcome, cause=str(error))

    def _check_all(self, implementations: Sequence[Implementation], title: str) -> list[Outcome]:
        outcomes = []
        with processes.pool(len(machine.allowed_cores())) as pool:
            # A peer comes compiled, so one compiler is enough for it.
            futures = [
                pool.submit(self._check, i, compiler)
                for i in implementations
                for compiler in self._compilers[: 1 if i.is_peer else None]
            ]
            with progress.track(f"Building and checking {title}", len(futures)) as advance:
                for future in futures:
                    outcomes.append(future.result())
                    advance()
        return outcomes

    def _fastest(self, outcomes: Sequence[Outcome], family: str, like: Outcome | None) -> Outcome | None:
        passed = [outcome for outcome in outcomes if outcome.status == "ok"]
        for outcome in passed:
            if like and (outcome.implementation.name, outcome.compiler) == (like.implementation.name, like.compiler):
                return outcome
        with machine.pinned(self._core):
            timings = self._racing.race({o.program: (TRY,) for o in passed}, SUBROUTINE_ROUNDS, f"Choosing a {family}")
        return next(iter(by_speed(passed, timings)), None)

    def run(
        self, wanted: Sequence[Implementation], available: Sequence[Implementation], like: "Checker | None" = None
    ) -> list[Outcome]:
        """One outcome per wanted implementation and compiler, and any failure of a subroutine that they need.

        With `like`, subroutines are the namesakes of that checker's, so that two trees differ in their code alone.
        """
        stages: dict[str, list[Implementation]] = {}
        users = list(wanted)
        for header, family in reversed(contract.SUBROUTINES.items()):
            if any(header in _subroutines(user) for user in users):
                stages[header] = [i for i in available if i.family == family]
                users += stages[header]

        outcomes: list[Outcome] = []
        for header, candidates in reversed(stages.items()):
            family = contract.SUBROUTINES[header]
            checked = self._check_all(candidates, family)
            if fastest := self._fastest(checked, family, like.subroutines.get(header) if like else None):
                self.subroutines[header] = fastest
            outcomes += checked
        staged = {outcome.implementation for outcome in outcomes}
        if rest := [i for i in wanted if i not in staged]:
            outcomes += self._check_all(rest, f"{len(rest)} implementation{'s' * (len(rest) > 1)}")
        return sorted(
            (o for o in outcomes if o.implementation in wanted or o.at_fault),
            key=lambda o: o.implementation.name,
        )
