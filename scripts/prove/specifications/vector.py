"""The contracts of a vector field, of quad.h and ge_lanes.h, and of the ladder across lanes.

Each takes the vector field, and then the field of single elements that its back end has.
"""

import ctypes
from collections.abc import Sequence

from ..algebra.polynomial import Poly
from ..contracts import MOST_UNSIGNED, Cases, Count, Form, Integer, Pointer, Slot, case_of, variables
from ..fields import MONTGOMERY_A, P25519, Field, VectorField
from . import formulas

D25519 = -121665 * pow(121666, -1, P25519)
LADDER_STEPS = 255
Elements = Sequence[Sequence[Poly | int | None]]


def _vectors(v: VectorField, reads: tuple[Slot, ...] = (), writes: tuple[Slot, ...] = ()) -> Pointer:
    return Pointer(reads, writes, alignment=v.vector_bytes)


def _across(v: VectorField, elements: Elements, form: Form | None = None) -> tuple[Slot, ...]:
    """Consecutive packed vectors of elements, reduced unless a form is given, from those that each lane holds."""
    vectors = enumerate(zip(*elements, strict=True))
    return sum(((form or v.packed()).slots(*lanes, offset=v.packed_bytes * i) for i, lanes in vectors), ())


def _points(v: VectorField, points: Elements) -> tuple[Slot, ...]:
    return _across(v, points, v.coordinate(v.packed()))


def _quad(v: VectorField, *coordinates: Poly) -> tuple[Slot, ...]:
    return v.coordinate(v.wide).slots(*coordinates)


def _in_each_lane(v: VectorField, count: int) -> list[list[Poly]]:
    return [variables(v.lanes * count)[lane :: v.lanes] for lane in range(v.lanes)]


def _point(completed: formulas.Four) -> formulas.Four:
    """(x, y, t, z), the order of a quad and of a ge_lanes."""
    x, y, z, t = formulas.extended(*completed)
    return x, y, t, z


def mul(v: VectorField, _: Field) -> Cases:
    a, b = zip(*_in_each_lane(v, 2), strict=True)
    r = v.packed().slots(*(x * y for x, y in zip(a, b, strict=True)))
    first, second = (v.packed(magnitude) for magnitude in v.factor_magnitudes)
    yield case_of(_vectors(v, writes=r), _vectors(v, first.slots(*a)), _vectors(v, second.slots(*b)))


def from_elements(v: VectorField, f: Field) -> Cases:
    a = variables(v.lanes)
    yield case_of(_vectors(v, writes=v.wide.slots(*a)), Pointer(f.reduced.slots(*a)))


def to_elements(v: VectorField, f: Field) -> Cases:
    a = variables(v.lanes)
    yield case_of(Pointer(writes=f.reduced.slots(*a)), _vectors(v, v.wide.slots(*a)))


def square_times(v: VectorField, lanes: int, _: Field) -> Cases:
    """In so many lanes of consecutive vectors."""
    a = variables(lanes)

    def slots(values: list[Poly]) -> tuple[Slot, ...]:
        vectors = enumerate(values[at : at + v.lanes] for at in range(0, lanes, v.lanes))
        return sum((v.wide.slots(*vector, offset=v.wide_bytes * i) for i, vector in vectors), ())

    yield case_of(_vectors(v, slots(a), slots([x * x for x in a])), Count(MOST_UNSIGNED, 32))


def square_times_with_one_more(v: VectorField, f: Field) -> Cases:
    *lanes, single = variables(v.lanes + 1)
    r = _vectors(v, v.wide.slots(*lanes), v.wide.slots(*(a * a for a in lanes)))
    yield case_of(r, Pointer(f.reduced.slots(single), f.reduced.slots(single * single)), Count(MOST_UNSIGNED, 32))


def quad_double(v: VectorField, _: Field) -> Cases:
    x, y, t, z = variables(4)
    yield case_of(_vectors(v, _quad(v, x, y, t, z), _quad(v, *_point(formulas.doubled(x, y, z)))))


def quad_add(v: VectorField, _: Field) -> Cases:
    x, y, t, z, minus, plus, t2d, twice_z = variables(8)
    total = _point(formulas.added(x, y, t, plus, minus, t2d, z * twice_z))
    p = _vectors(v, _quad(v, x, y, t, z), _quad(v, *total))
    yield case_of(p, _vectors(v, v.packed(v.addend_magnitude).slots(minus, plus, t2d, twice_z)))


def quad_to_addend(v: VectorField, _: Field) -> Cases:
    x, y, t, z = variables(4)
    r = v.packed().slots(y - x, y + x, 2 * D25519 * t, 2 * z)
    yield case_of(_vectors(v, writes=r), _vectors(v, _quad(v, x, y, t, z)))


def lanes_add_niels(v: VectorField, _: Field) -> Cases:
    lanes = _in_each_lane(v, 7)
    sums = [_point(formulas.added(x, y, t, plus, minus, t2d, 2 * z)) for x, y, t, z, minus, plus, t2d in lanes]
    p = _vectors(v, _points(v, [lane[:4] for lane in lanes]), _points(v, sums))
    q = _vectors(v, _across(v, [lane[4:] for lane in lanes], v.packed(v.addend_magnitude)))
    yield case_of(p, q, Integer(0, 64))
    yield case_of(p, q, _vectors(v), case="with a row to fetch")


def lanes_from_niels(v: VectorField, _: Field) -> Cases:
    lanes = _in_each_lane(v, 2)
    points = [(2 * (plus - minus), 2 * (plus + minus), plus * plus - minus * minus, 4) for minus, plus in lanes]
    yield case_of(_vectors(v, writes=_points(v, points)), _vectors(v, _across(v, lanes)))


def lanes_add_addend(v: VectorField, _: Field) -> Cases:
    lanes = _in_each_lane(v, 8)
    sums = [_point(formulas.added(x, y, t, plus, minus, t2d, z * z2)) for x, y, t, z, minus, plus, t2d, z2 in lanes]
    p = _vectors(v, _points(v, [lane[:4] for lane in lanes]), _points(v, sums))
    yield case_of(p, _vectors(v, _across(v, [lane[4:] for lane in lanes], v.packed(v.addend_magnitude))))


def lanes_to_addend(v: VectorField, _: Field) -> Cases:
    lanes = _in_each_lane(v, 4)
    r = _across(v, [(y - x, y + x, 2 * D25519 * t, 2 * z) for x, y, t, z in lanes])
    yield case_of(_vectors(v, writes=r), _vectors(v, _points(v, lanes)))


def lanes_lookup(v: VectorField, entries: int, _: Field) -> Cases:
    """Each lane and index in turn, whatever the other lanes' indices are."""
    numbers, lanes = range(v.lanes), _in_each_lane(v, 3 * entries // v.lanes)
    row = _vectors(v, _across(v, lanes))
    for lane in numbers:
        for index in range(entries):
            vector, holder = divmod(index, v.lanes)
            r = _across(v, [lanes[holder][3 * vector : 3 * vector + 3] if j == lane else [None] * 3 for j in numbers])
            indices = Pointer(alignment=v.vector_bytes, words={8 * j: index if j == lane else None for j in numbers})
            yield case_of(_vectors(v, writes=r), row, indices, case=f"lane {lane}, index {index}")


def lanes_ladder_step(v: VectorField, _: Field) -> Cases:
    """Each lane with each value of its mask. A test shows that no instruction of the routine crosses the lanes."""
    lanes, form = _in_each_lane(v, 5), v.coordinate(v.wide)

    def state(points: Elements) -> tuple[Slot, ...]:
        coordinates = enumerate(zip(*points, strict=True), start=1)
        return sum((form.slots(*values, offset=v.wide_bytes * i) for i, values in coordinates), ())

    before = v.wide.slots(*(lane[0] for lane in lanes)) + state([lane[1:] for lane in lanes])
    for first in (0, 1):
        swaps = [(first + j) % 2 for j in range(v.lanes)]
        after = [
            formulas.ladder(MONTGOMERY_A[P25519], x1, (x2, z2, x3, z3), swap)
            for (x1, x2, z2, x3, z3), swap in zip(lanes, swaps, strict=True)
        ]
        mask = Pointer(alignment=v.vector_bytes, words={8 * j: swap * (2**64 - 1) for j, swap in enumerate(swaps)})
        yield case_of(_vectors(v, before, state(after)), mask, case=f"lane 0 with swap {first}")


def ladder_steps(v: VectorField, _: Field) -> Cases:
    half_limbs, wide = (len(v.shifts) + 1) // 2, ctypes.c_char * v.wide_bytes

    class LadderLanes(ctypes.Structure):
        """As in src/group/vector/ladder.c, which says what the fields hold."""

        _fields_ = (("points", wide), ("factors", wide * half_limbs), ("swap", ctypes.c_uint32 * LADDER_STEPS))

    b, a, d, c, x1_less_one = variables(5)
    half, a24 = pow(2, -1, P25519), (MONTGOMERY_A[P25519] - 2) // 4
    before = v.wide.slots(b, a, d, c)
    for i in range(half_limbs):
        factors = (k * 2 ** (*v.shifts, 255)[limb] for k in (a24, x1_less_one) for limb in (i, i + half_limbs))
        before += v.wide.slots(*factors, offset=LadderLanes.factors.offset + v.wide_bytes * i)
    points = (a - b) * half, (a + b) * half, (c - d) * half, (c + d) * half
    for swap in (0, 1):
        x2, z2, x3, z3 = formulas.ladder(MONTGOMERY_A[P25519], x1_less_one + 1, points, swap)
        after = v.wide.slots(z2 - x2, z2 + x2, z3 - x3, z3 + x3)
        state = Pointer(before, after, v.vector_bytes, entry=(LadderLanes.swap.offset, 4 * swap))
        yield case_of(state, Count(LADDER_STEPS, 64), case=f"swap {swap}")
