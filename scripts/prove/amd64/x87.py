"""What the x87 routines must do. docs/paper.md says what the proof covers."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import mul, sub

from pace25519.reference import P

from ..algebra.floating import Arithmetic, Value
from ..algebra.polynomial import ZERO, Poly
from ..errors import ProofError
from ..routine import Routine
from ..specifications import formulas
from .x87_machine import Count, Machine, Pointer, Secret, Word

# From fe_limbs.h: reduced limb i is a multiple of 2^WEIGHTS[i], and at most 2^WEIGHTS[i + 1] in absolute value.
WEIGHTS = (0, 26, 51, 77, 102, 128, 153, 179, 204, 230, 255)
LIMBS = range(10)
ELEMENT_BYTES = 8 * len(LIMBS)


def _limbs(element: Pointer) -> list[Pointer]:
    return [Pointer(element.region, element.offset + 8 * i) for i in LIMBS]


def _machine(routine: Routine, arguments: Sequence[Word], outputs: Sequence[Pointer]) -> Machine:
    return Machine(routine, Arithmetic(P), arguments, {limb for element in outputs for limb in _limbs(element)})


def _assume(machine: Machine, element: Pointer) -> Poly:
    """Puts any reduced element there, and returns its value. Limb 0 is whatever the others leave of that."""
    unknown = machine.arithmetic.unknown
    value, upper = unknown(), [unknown() for _ in LIMBS[1:]]
    lowest = unknown(value - sum((limb * (1 << w) for limb, w in zip(upper, WEIGHTS[1:], strict=False)), ZERO))
    for i, (at, limb) in enumerate(zip(_limbs(element), (lowest, *upper), strict=True)):
        magnitude = 1 << WEIGHTS[i + 1] - WEIGHTS[i]
        machine.memory[at] = Value(limb, WEIGHTS[i], -magnitude, magnitude)
    return value


def _demand(machine: Machine, element: Pointer, expected: Poly) -> None:
    total = ZERO
    for i, at in enumerate(_limbs(element)):
        limb = machine.memory.get(at)
        if (
            not isinstance(limb, Value)
            or limb.exponent < WEIGHTS[i]
            or limb.magnitude << limb.exponent > 2 ** WEIGHTS[i + 1]
        ):
            raise ProofError(f"limb {i} of a result may not be reduced")
        total += machine.arithmetic.residue(limb)
    if machine.arithmetic.expand(total) != expected % P:
        raise ProofError("a result is not congruent to its formula")


def _run_straight(machine: Machine, start: int | None = None) -> None:
    if machine.run(machine.routine.instructions[0].address if start is None else start):
        raise ProofError("has a branch that its specification does not allow")


def _binary(formula: Callable[[Poly, Poly], Poly], routine: Routine) -> None:
    for regions in ("rab", "aab", "bab", "raa", "aaa"):  # every way in which the arguments can coincide
        r, a, b = map(Pointer, regions)
        machine = _machine(routine, (r, a, b), [r])
        values = {element: _assume(machine, element) for element in {a, b}}
        _run_straight(machine)
        _demand(machine, r, formula(values[a], values[b]))


def _square_times(routine: Routine) -> None:
    """By induction: each round squares what the last one left, until one starts exactly as the last one did."""
    for regions in ("ra", "rr"):
        r, a = map(Pointer, regions)
        machine = _machine(routine, (r, a, Count()), [r])
        start, value = routine.instructions[0].address, _assume(machine, a)
        for _ in range(3):
            before = start, machine.registers.copy()
            ways = machine.run(start)
            if ways is None or machine.stack:
                raise ProofError("does not loop on its count with the register stack empty")
            _demand(machine, r, value**2)
            start, registers = ways[0], machine.registers.copy()
            _run_straight(machine, ways[1])
            _demand(machine, r, value**2)
            if (start, registers) == before:
                break
            # The count in rcx has gone down by one, so its other copies are no longer it.
            machine.registers = {k: v for k, v in registers.items() if k == "rcx" or v != Count()}
            machine.memory = {}
            value = _assume(machine, r)
        else:
            raise ProofError("its loop does not settle")


def _ladder_step(routine: Routine) -> None:
    elements = [Pointer("s", ELEMENT_BYTES * k) for k in range(5)]
    for swap in (0, 1):
        machine = _machine(routine, (elements[0], Secret(swap)), elements[1:])
        x1, x2, z2, x3, z3 = (_assume(machine, element) for element in elements)
        _run_straight(machine)
        for element, expected in zip(elements[1:], formulas.ladder(486662, x1, (x2, z2, x3, z3), swap), strict=True):
            _demand(machine, element, expected)


def _only(mnemonic: str, routine: Routine) -> None:
    code = [str(instruction) for instruction in routine.instructions if instruction.mnemonic != "endbr64"]
    if code != [f"{mnemonic} [rdi+0x0]", "ret"]:
        raise ProofError(f"is not just {mnemonic} on its argument")


SPECIFICATIONS: dict[str, Callable[[Routine], None]] = {
    "x87_enter": partial(_only, "fnsave"),
    "x87_leave": partial(_only, "frstor"),
    "fe_sub": partial(_binary, sub),
    "fe_mul": partial(_binary, mul),
    "fe_square_times": _square_times,
    "ladder_step": _ladder_step,
}


def prove(routine: Routine) -> None:
    if routine.name not in SPECIFICATIONS or not routine.instructions:
        raise ProofError("has no specification, or no size")
    SPECIFICATIONS[routine.name](routine)
