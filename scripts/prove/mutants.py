"""Shows that the prover can fail: changes one thing in a routine, and sets the prover's verdict beside the CPU's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from random import Random

from pace25519.errors import UnavailableError

from . import proof, trials
from .architectures import ARCHITECTURES, Architecture
from .contracts import Contract
from .errors import ProofError
from .instructions import Instruction, Memory, Operand
from .routine import Routine
from .symbolic.machine import Place

KINDS = ("carry", "constant", "register")
TRIALS = 128
BATCH = 200


class Verdict(Enum):
    CAUGHT = "caught, and wrong on the CPU"
    CAUGHT_BY_PROOF = "caught by the proof alone"
    EQUIVALENT = "proved correct, and right on the CPU"
    MISSED = "PROVED, BUT WRONG ON THE CPU"


@dataclass(frozen=True)
class Mutation:
    kind: str
    title: str
    index: int  # of the instruction, or with no replacement, of the byte of data whose low bit flips
    replacement: Instruction | None = None

    def apply(self, routine: Routine) -> Routine:
        if self.replacement is None:
            data = bytearray(routine.constants.data)
            data[self.index] ^= 1
            return replace(routine, constants=replace(routine.constants, data=bytes(data)))
        code = list(routine.instructions)
        code[self.index] = self.replacement
        return replace(routine, instructions=tuple(code))


def _with(instruction: Instruction, position: int, operand: Operand) -> Instruction:
    operands = list(instruction.operands)
    operands[position] = operand
    return replace(instruction, operands=tuple(operands))


def _constants(instruction: Instruction) -> Iterator[Instruction]:
    """Flips an immediate's low bit, or takes the next word of memory."""
    for position, operand in enumerate(instruction.operands):
        if isinstance(operand, int) and not instruction.is_jump:
            yield _with(instruction, position, operand ^ 1)
        elif isinstance(operand, Memory) and operand.size > 1:  # neither lea nor a prefetch
            yield _with(instruction, position, replace(operand, offset=operand.offset + operand.size))


def _registers(instruction: Instruction, used: set[Operand], random: Random, on: Architecture) -> Iterator[Instruction]:
    """Puts another register that the routine uses in place of one operand."""
    choices = [
        (position, other)
        for position, operand in enumerate(instruction.operands)
        for alike in on.register_classes
        if operand in alike
        for other in sorted(alike & used - {operand})
    ]
    if choices:
        yield _with(instruction, *random.choice(choices))


def mutations(routine: Routine, seed: int = 0) -> list[Mutation]:
    random, found, on = Random(seed), [], ARCHITECTURES[routine.architecture]
    used = {operand for instruction in routine.instructions for operand in instruction.operands}
    for index, old in enumerate(routine.instructions):
        place = Place(old, routine.instructions[0].address)
        changes = on.wrong_carries(old), _constants(old), _registers(old, used, random, on)
        for kind, changed in zip(KINDS, changes, strict=True):
            found += [Mutation(kind, f"{place} becomes `{new}`", index, new) for new in changed]
    constants = [operand for operand in used if isinstance(operand, Memory) and operand.base is None]
    words = sorted({at - routine.constants.address for c in constants for at in range(c.offset, c.offset + c.size, 8)})
    return found + [Mutation("constant", f"the low bit of data byte {at} flips", at) for at in words]


def sample(found: Sequence[Mutation], count: int, seed: int = 0) -> list[Mutation]:
    """Up to that many of each kind."""
    by_kind = ([mutation for mutation in found if mutation.kind == kind] for kind in KINDS)
    return [mutation for alike in by_kind for mutation in Random(seed).sample(alike, min(count, len(alike)))]


def _proved(routine: Routine, contracts: Sequence[Contract]) -> bool:
    try:
        proof.prove(routine, contracts)
    except ProofError:
        return False
    return True


def confirmed(routine: Routine, calls: Sequence[trials.Trial]) -> trials.Runner:
    """A routine that ought to pass, once it has."""
    (runner,) = ARCHITECTURES[routine.architecture].runnable([routine])
    if not trials.are_met(calls, runner):
        raise ProofError(f"{routine} breaks its contract when it runs")
    return runner


def judge(
    routine: Routine, contracts: Sequence[Contract], chosen: Sequence[Mutation]
) -> Iterator[tuple[Mutation, Verdict]]:
    """For a routine that has been proved. Otherwise every mutant would count as caught."""
    calls = trials.trials(contracts, TRIALS)
    on = ARCHITECTURES[routine.architecture]
    confirmed(routine, calls)
    for start in range(0, len(chosen), BATCH):
        batch = chosen[start : start + BATCH]
        mutants = [mutation.apply(routine) for mutation in batch]
        for mutation, mutant, function in zip(batch, mutants, on.runnable(mutants), strict=True):
            try:
                works = trials.are_met(calls, function)
            except UnavailableError:  # the original ran, so this one has jumped astray
                works = False
            if _proved(mutant, contracts):
                yield mutation, Verdict.EQUIVALENT if works else Verdict.MISSED
            else:
                yield mutation, Verdict.CAUGHT_BY_PROOF if works else Verdict.CAUGHT
