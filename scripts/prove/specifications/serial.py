"""The contracts of fe.h, ge.h, ge_extensible.h, ge_combs.h and ladder.h."""

import operator
from collections.abc import Callable, Iterator

from ..algebra.polynomial import Poly
from ..contracts import MOST_UNSIGNED, Cases, Contract, Count, Form, Integer, Pointer, Slot, case_of, variables
from ..fields import MONTGOMERY_A, Field
from . import formulas


def _binary(operation: Callable[[Poly, Poly], Poly], given: Form, result: Form, case: str = "") -> Contract:
    a, b = variables(2)
    r = Pointer(writes=result.slots(operation(a, b)))
    return case_of(r, Pointer(given.slots(a)), Pointer(given.slots(b)), case=case, may_overlap=True)


def fe_add(f: Field) -> Cases:
    yield _binary(operator.add, f.reduced, f.reduced)


def fe_sub(f: Field) -> Cases:
    yield _binary(operator.sub, f.reduced, f.reduced)


def _products(f: Field) -> Iterator[tuple[Form, Form, str]]:
    yield f.reduced, f.product, ""
    if f.loose_factors:
        yield f.loose, f.reduced, "loose factors"


def fe_mul(f: Field) -> Cases:
    return (_binary(operator.mul, *bounds) for bounds in _products(f))


def fe_square_times(f: Field) -> Cases:
    (a,), count = variables(1), Count(MOST_UNSIGNED, 32, resumes={1: 0})
    for given, result, case in _products(f):
        yield case_of(Pointer(writes=result.slots(a * a)), Pointer(given.slots(a)), count, case=case, may_overlap=True)


def fe_square_two_times(f: Field) -> Cases:
    a, b = variables(2)
    yield case_of(Pointer(f.reduced.slots(a, b), f.reduced.slots(a * a, b * b)), Count(MOST_UNSIGNED, 32))


def fe_to_words(f: Field) -> Cases:
    (a,) = variables(1)
    yield case_of(Pointer(writes=f.words.slots(a)), Pointer(f.reduced.slots(a)), may_overlap=True)


def ge_double(f: Field) -> Cases:
    p = variables(3)
    yield case_of(Pointer(writes=f.loose.slots(*formulas.doubled(*p))), Pointer(f.reduced.slots(*p)))


def ge_add_cached(f: Field) -> Cases:
    x, y, z, t, plus, minus, t2d, qz = variables(8)
    r = f.loose.slots(*formulas.added(x, y, t, plus, minus, t2d, 2 * z * qz))
    yield case_of(
        Pointer(writes=r), Pointer(f.reduced.slots(x, y, z, t)), Pointer(f.reduced.slots(plus, minus, t2d, qz))
    )


def ge_add_niels(f: Field) -> Cases:
    x, y, z, t, plus, minus, t2d = variables(7)
    r = f.loose.slots(*formulas.added(x, y, t, plus, minus, t2d, 2 * z))
    yield case_of(Pointer(writes=r), Pointer(f.reduced.slots(x, y, z, t)), Pointer(f.loose.slots(plus, minus, t2d)))


def _from_completed(f: Field, coordinates: int) -> Cases:
    p = variables(4)
    yield case_of(Pointer(writes=f.reduced.slots(*formulas.extended(*p)[:coordinates])), Pointer(f.loose.slots(*p)))


def ge_to_projective(f: Field) -> Cases:
    return _from_completed(f, 3)


def ge_to_extended(f: Field) -> Cases:
    return _from_completed(f, 4)


def ge_lookup(f: Field) -> Cases:
    entries = variables(3 * 8)
    row = Pointer(f.canonical.slots(*entries))
    for digit in range(-8, 9):
        plus, minus, t2d = entries[3 * abs(digit) - 3 : 3 * abs(digit)] if digit else (1, 1, 0)
        r = f.loose.slots(*((minus, plus, -t2d) if digit < 0 else (plus, minus, t2d)))
        yield case_of(Pointer(writes=r), row, Integer(digit), case=f"digit {digit}")


def _extensible(f: Field, x: Poly, y: Poly, z: Poly, t1: Poly, t2: Poly) -> tuple[Slot, ...]:
    return f.reduced.slots(x, y, z) + f.loose.slots(t1, t2, offset=3 * f.reduced.stride)


def _extensible_from(f: Field, completed: formulas.Four) -> tuple[Slot, ...]:
    x, y, z, _ = formulas.extended(*completed)
    return _extensible(f, x, y, z, completed[0], completed[3])


def ge_extensible_double(f: Field) -> Cases:
    p = variables(3)
    yield case_of(Pointer(f.reduced.slots(*p), _extensible_from(f, formulas.doubled(*p))))


def _addition(f: Field) -> tuple[Pointer, tuple[Slot, ...]]:
    """The point, and what is added to it."""
    x, y, z, t1, t2, alpha, beta, gamma = variables(8)
    after = _extensible_from(f, formulas.added(x, y, t1 * t2, beta, alpha, gamma, z))
    return Pointer(_extensible(f, x, y, z, t1, t2), after), f.reduced.slots(alpha, beta, gamma)


def ge_extensible_add(f: Field) -> Cases:
    point, addend = _addition(f)
    yield case_of(point, Pointer(addend))


def _comb_entries(f: Field) -> Iterator[tuple[int, Pointer, tuple[Slot, ...]]]:
    """Each value of the teeth, with the comb and the point that they choose from it."""
    entries = variables(8 + 3 * 16)[8:]
    comb = Pointer(f.words.slots(*entries))
    for teeth in range(32):
        index = teeth - 16 if teeth >= 16 else 15 - teeth
        alpha, beta, gamma = entries[3 * index : 3 * index + 3]
        yield teeth, comb, f.reduced.slots(*((alpha, beta, gamma) if teeth >= 16 else (beta, alpha, -gamma)))


def ge_comb_lookup(f: Field) -> Cases:
    for teeth, comb, r in _comb_entries(f):
        yield case_of(Pointer(writes=r), comb, Integer(teeth), case=f"teeth {teeth}")


def ge_comb_step(f: Field) -> Cases:
    point, addend = _addition(f)
    for teeth, comb, r in _comb_entries(f):
        yield case_of(point, Pointer(addend, r, words={3 * f.reduced.stride: teeth}), comb, case=f"teeth {teeth}")


def ladder_step(f: Field) -> Cases:
    form, (x1, x2, z2, x3, z3) = f.product, variables(5)
    for swap in (0, 1):
        points = formulas.ladder(MONTGOMERY_A[form.modulus], x1, (x2, z2, x3, z3), swap)
        after = form.slots(*points, offset=form.stride)
        yield case_of(Pointer(form.slots(x1, x2, z2, x3, z3), after), Integer(swap), case=f"swap {swap}")


def ladder_double(f: Field) -> Cases:
    form, (x, z) = f.product, variables(2)
    doubled = formulas.ladder(MONTGOMERY_A[form.modulus], x, (x, z, x, z), 0)[:2]
    yield case_of(Pointer(form.slots(x, z, offset=form.stride), form.slots(*doubled, offset=form.stride)))
