"""The vector functions of quad.h, ge_lanes.h and fe_lanes.h, for any radix. [X, Y, T, Z] is what four lanes hold."""

from ..curves import A24, ED25519
from .vector import Vector, constant
from .vector_field import Limbs, VectorField, add, each

# One element or point in each lane, for any number of lanes.


def mul(f: VectorField) -> None:
    a, b = (f.load_packed(1 + i, magnitude) for i, magnitude in enumerate(f.FACTOR_MAGNITUDES))
    f.store_packed(f.carry(f.mul("r = a * b", a, b)), 0)
    f.writer.finish()


def square_times(f: VectorField, count: int = 1) -> None:
    f.repeat(lambda r: f.carry(f.square("r = r^2", r)), 0, count)


def _difference(f: VectorField, a: Limbs, b: Limbs) -> Limbs:
    return f.settle(each(Vector.__sub__, a, b))


def _add(f: VectorField, *, affine: bool) -> None:
    """(p, q), with the letters of src/backend/portable/ge_formulas.c. A product is never the next one's factor."""
    x, y, t, z = (f.load_coordinate(0, i) for i in range(4))
    minus, plus, t2d, twice_z = (f.load_packed(1, f.ADDEND_MAGNITUDE, i) for i in range(4))
    a = f.mul("A = (Y - X) q.y_minus_x", _difference(f, y, x), minus)
    b = f.mul("B = (Y + X) q.y_plus_x", add(y, x), plus)
    e, h = f.carry(_difference(f, b, a)), f.carry(add(b, a))
    c = f.mul("C = T q.t2d", t, t2d)
    d = add(z, z) if affine else f.mul("D = Z q.twice_z", z, twice_z)
    f.store_coordinate(f.mul("T = E H", e, h), 0, 2)
    f_, g = f.carry(_difference(f, d, c)), f.carry(add(d, c))
    f.store_coordinate(f.mul("X = E F", e, f_), 0, 0)
    f.store_coordinate(f.mul("Y = G H", g, h), 0, 1)
    f.store_coordinate(f.mul("Z = F G", f_, g), 0, 3)
    f.writer.finish()


def add_niels(f: VectorField) -> None:
    _add(f, affine=True)


def add_addend(f: VectorField) -> None:
    _add(f, affine=False)


def from_niels(f: VectorField) -> None:
    """Adding to the neutral element gives F = G = 2, so only T needs a multiplication."""
    minus, plus = (f.load_packed(1, index=i) for i in range(2))
    e, h = _difference(f, plus, minus), add(plus, minus)
    for i, coordinate in enumerate([add(e, e), add(h, h), f.mul("T = E H", e, h), f.constants(*[4] * f.lanes)]):
        f.store_coordinate(coordinate, 0, i)
    f.writer.finish()


def to_addend(f: VectorField) -> None:
    x, y, t, z = (f.load_coordinate(1, i) for i in range(4))
    t2d = f.mul("2d T", t, f.constants(*[2 * ED25519.d] * f.lanes))
    for i, coordinate in enumerate([_difference(f, y, x), add(y, x), t2d, add(z, z)]):
        f.store_packed(f.carry(coordinate), 0, i)
    f.writer.finish()


def ladder_step(f: VectorField) -> None:
    """(s, swap), with RFC 7748's letters. A product is never the next one's factor."""
    x2, z2, x3, z3 = (f.load_coordinate(0, i) for i in range(1, 5))
    (swap,) = map(f.memory, f.places(1, 1))

    def chosen(kept: Limbs, swapped: Limbs) -> Limbs:
        return each(lambda old, new: old.replaced_where(swap, new), kept, swapped)

    a, d = f.factor(add(x2, z2)), f.factor(_difference(f, x3, z3))
    da = f.mul("DA = D A", d, a)
    b, c = f.factor(_difference(f, x2, z2)), f.factor(add(x3, z3))
    cb = f.mul("CB = B C", b, c)
    u, v = f.carry(add(da, cb)), f.carry(_difference(f, da, cb))
    aa = f.carry(f.square("AA = (A or C)^2", chosen(a, c)))
    bb = f.carry(f.square("BB = (B or D)^2", chosen(b, d)))
    vv = f.carry(f.square("VV = (DA - CB)^2", v))
    e = f.factor(_difference(f, aa, bb))
    scaled = f.carry(add(f.combination([constant([A24] * f.lanes)], [e]), aa))
    f.store_coordinate(f.square("x3 = (DA + CB)^2", u), 0, 3)
    f.store_coordinate(f.mul("z3 = x1 VV", f.load(0), vv), 0, 4)
    f.store_coordinate(f.mul("x2 = AA BB", aa, bb), 0, 1)
    f.store_coordinate(f.mul("z2 = E (AA + a24 E)", e, scaled), 0, 2)
    f.writer.finish()


def lookup(entries: int, reach: int, f: VectorField) -> None:
    """(r, row, index): each lane takes the entry that its index names. Every entry is read, whatever the indices.

    An index's low bits drive a permutation, which reads `reach` vectors: one or two. Its other bits drive blends.
    """
    (index,) = map(f.memory, f.places(2, 1))
    vectors, words = 3 * f.PACKED_VECTORS, index.word_numbers()
    masks = [index.has_bit(bit) for bit in range((reach * f.lanes).bit_length() - 1, entries.bit_length() - 1)]
    for i, place in enumerate(f.places(0, vectors)):
        row = [*map(f.memory, f.places(1, vectors * entries // f.lanes)[i::vectors])]
        kept = each(index.pick, row[0::2], row[1::2]) if reach == 2 else [v.permute_by(words) for v in row]
        for mask in masks:
            kept = [old.replaced_where(mask, new) for old, new in zip(kept[0::2], kept[1::2], strict=True)]
        f.writer.store(kept[0], place)
    f.writer.finish()


# One point across four lanes: the parallel formulas of Hisil, Wong, Carter and Dawson.


def _finish_quad(f: VectorField, columns: Limbs, e: int, f_: int, g: int, h: int) -> None:
    """Stores the point, given the lanes that hold E, F, G and H."""
    v = f.carry(f.settle(columns))
    left, right = each(lambda x: x.permute(e, g, e, f_), v), each(lambda x: x.permute(f_, h, h, g), v)
    f.store_coordinate(f.mul("[X, Y, T, Z] = [E, G, E, F] * [F, H, H, G]", left, right), 0)
    f.writer.finish()


def quad_double(f: VectorField) -> None:
    def with_sum(p: Vector) -> Vector:
        return p.permute(0, 1, 1, 3) + p.permute(None, 0, None, None)

    def combine(w: Vector) -> Vector:
        t = w.negate([1, 2]) + w.permute(2, 1, 0, 3).only([0, 2, 3])  # [H, -S, G, 2C] = [A + B, -S, A - B, 2C]
        return t + t.permute(None, 0, None, 2)  # [H, E, G, F] = [H, H - S, G, G + 2C]

    squares = f.square("[A, S, B, C] = [X, X + Y, Y, Z]^2", each(with_sum, f.load_coordinate(0)))
    _finish_quad(f, each(combine, squares), e=1, f_=3, g=2, h=0)


def _difference_and_sum(f: VectorField, p: Limbs) -> Limbs:
    """[X, Y, T, Z] to [Y - X, Y + X, T, Z]."""
    return f.settle(each(lambda x: x.negate([0]) + x.permute(1, 0, None, None), p))


def quad_add(f: VectorField) -> None:
    p, q = _difference_and_sum(f, f.load_coordinate(0)), f.load_packed(1, f.ADDEND_MAGNITUDE)
    products = f.mul("[A, B, C, D] = [Y - X, Y + X, T, Z] * q", p, q)
    # [E, H, F, G] = [B - A, A + B, D - C, C + D]
    _finish_quad(f, each(lambda w: w.negate([0, 2]) + w.permute(1, 0, 3, 2), products), e=0, f_=2, g=3, h=1)


def quad_to_addend(f: VectorField) -> None:
    title = "r = [Y - X, Y + X, T, Z] * [1, 1, 2d, 2]"
    p = _difference_and_sum(f, f.load_coordinate(1))
    f.store_packed(f.carry(f.mul(title, p, f.constants(1, 1, 2 * ED25519.d, 2))), 0)
    f.writer.finish()
