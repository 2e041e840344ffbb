"""Proves that a routine meets a contract."""

from collections.abc import Sequence

from . import elements
from .algebra.facts import Facts, paths
from .algebra.polynomial import Poly
from .architectures import ARCHITECTURES
from .contracts import Contract, Count
from .errors import ProofError
from .routine import Routine
from .symbolic.call import Call
from .symbolic.state import RESULT, Location


def _check_outputs(call: Call) -> None:
    outputs = [(i, slot) for i, pointer in call.contract.pointers.items() for slot in pointer.writes]
    residues = call.inputs.residues(outputs[0][1].form.modulus)
    for i, slot in outputs:
        call.facts.place = "the output"
        try:
            if slot.value is not None:
                elements.demand(call.facts, residues, slot.form, call.output(i, slot.form), slot.value)
        except ProofError as error:
            raise ProofError(f"the element at byte {min(slot.cells)} of argument {i + 1}: {error}") from None


def _check_induction(call: Call, count: Count, at_jump: dict[Location, Poly]) -> None:
    """Taking the jump must be the same as a new call, on this pass's results and with the count one less.

    So the two must agree at the top of the loop, in every cell that the rest of the run reads before it writes it.
    """
    if any(not output.fits(slot) or output.value is None for slot, output in call.contract.feedback()):
        raise ProofError("the specification's outputs are not valid inputs")
    state = call.state
    machine = ARCHITECTURES[state.routine.architecture].machine(state.routine, call.facts)
    again = machine.state
    again.blocks, again.stack, again.stack_top = state.blocks, state.stack, state.stack_top
    again.cells = call.entry | {at: word for at, word in state.cells.items() if at[0] in call.bases.values()}
    for i, j in count.resumes.items():
        again.put((state.ARGUMENTS[i], 0), call.entry[state.ARGUMENTS[j], 0])
    again.put((state.ARGUMENTS[call.contract.arguments.index(count)], 0), call.count - 1)
    machine.run(machine.loop()[0])

    moved: dict[str | int, int] = {call.bases[i]: call.bases[j] for i, j in count.resumes.items()}
    for name, offset in state.needed:
        location = moved.get(name, name), offset
        if location not in at_jump or at_jump[location] != again.cells.get(location):
            raise ProofError(f"the loop's next pass does not start as its first did: see {state.describe(location)}")


def run(routine: Routine, contract: Contract, facts: Facts) -> Call:
    """One path through the routine, with one pass through its loop."""
    machine = ARCHITECTURES[routine.architecture].machine(routine, facts)
    call, at_jump = Call(machine.state, contract), {}
    if contract.count:
        start, jump = machine.loop()
        machine.run(start)
        call.state.watch()
        machine.run(jump)
        # The flags must come from count - 1, in a width that holds it.
        widths = [bits for bits in (32, 64) if contract.count.most < 2**bits]
        if call.state.get(RESULT) not in [(call.count - 1) * 2 ** (64 - bits) for bits in widths]:
            raise ProofError("the loop does not end when its count runs out")
        at_jump = dict(call.state.cells)
        machine.leave_loop()
    machine.run()
    call.check_return()
    _check_outputs(call)
    if contract.count:
        _check_induction(call, contract.count, at_jump)
    return call


def prove(routine: Routine, contracts: Sequence[Contract]) -> None:
    """Raises ProofError unless the routine meets every one."""
    for contract in contracts:
        for facts in paths():
            try:
                run(routine, contract, facts)
            except ProofError as error:
                raise ProofError(f"{contract.case}: {error}" if contract.case else error) from None
