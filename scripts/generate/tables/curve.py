"""The curve's constants and the multiples of B, from the definitions in the paper's section 2.

Elements are written as FE(four words), which each back end turns into its own limbs at compile time.
"""

from collections.abc import Callable

from ..curves import A24, ED25519, SQRT_MINUS_1, Curve, P, Point, roots, words

D, B = ED25519.d, ED25519.base
ODD_MULTIPLES_WINDOW = 8


def order(curve: Curve) -> str:
    """The numbers of sc.h and sc_arith.c."""
    reciprocal, remainder = divmod(2**512, curve.order)
    if remainder > 0.99 * curve.order:
        raise ValueError("Barrett's estimate could be two short")
    *low, top = words(reciprocal, 5)
    listed = [", \\\n  ".join(f"SC_U64({word})" for word in number) for number in (words(curve.order), low)]
    return (
        f"/* L = {curve.order} */\n#define SC_BITS {curve.order.bit_length()}\n"
        f"#define SC_ORDER \\\n  {listed[0]}\n#define SC_RECIPROCAL \\\n  {listed[1]}, {int(top, 16)}\n"
    )


def _element(value: int) -> str:
    return f"FE({ED25519.stored(value)})"


def _niels_rows(points: list[Point], indent: str) -> str:
    entries = (f",\n{indent} ".join(map(_element, (y + x, y - x, 2 * D * x * y))) for x, y in points)
    return "".join(f"{indent}{{{entry}}},\n" for entry in entries)


def constants() -> str:
    values = {"curve_d": D, "curve_2d": 2 * D, "curve_a24": A24, "curve_sqrt_minus_1": SQRT_MINUS_1}
    x, y = B
    values |= {"curve_base_x": x, "curve_base_y": y, "curve_base_xy": x * y}
    return ED25519.constants(values)


def _bytes(value: int) -> str:
    encoded = value.to_bytes(32, "little")
    return ",\n   ".join(", ".join(f"{byte:#04x}" for byte in half) for half in (encoded[:16], encoded[16:]))


def small_order() -> str:
    """A point of order 8 doubles to y = 0, so its x^2 is -y^2, and the curve's equation becomes d y^4 + 2 y^2 = 1."""
    of_order_8 = sorted(y for root in roots(1 + D) for y in roots((root - 1) * pow(D, -1, P)))
    rows = zip((1, P - 1, 0, *of_order_8), (1, 2, 4, 8, 8), strict=True)
    return (
        "/* The y of each point whose order divides 8, as it is encoded. */\n"
        "static const unsigned char small_order_y[][32] = {\n"
        + "".join(f"  /* order {order} */\n  {{{_bytes(y)}}},\n" for y, order in rows)
        + "};\n"
    )


def order_constants() -> str:
    """For ge_order.c: a point T of order 4 on the isogenous curve, whose pairing with the kernel (0, 0) is 1."""
    a = 4 * A24 + 2
    for e in (a - 2, a + 2):  # 2T = (e, 0), and the third point of order 2 has X = 2a - e
        for x in (e + root for root in roots(e * (2 * e - 2 * a))):
            for y in roots(x * (x * x - 2 * a * x + a * a - 4)):
                slope = y * pow(x - e, -1, P)  # the tangent passes through 2T
                if pow(-slope * slope * e, (P - 1) // 4, P) == 1:
                    values = {"a": a, "twice_root": 2 * roots(-a - 2)[0], "x_of_double": e}
                    values |= {"minus_slope": -slope, "minus_intercept": slope * e}
                    return ED25519.constants({f"order_{name}": value for name, value in values.items()})
    raise ValueError("no point of order 4 will do")


def radix16() -> str:
    text = '#include "ge.h"\n\n/* base_radix16[i][j] = (j + 1) * 256^i * B */\n'
    text += "static const ge_niels CRYPTO_ALIGN(64) base_radix16[32][8] = {\n"
    point = B
    for i in range(32):
        text += f"  {{ /* 256^{i} */\n{_niels_rows(ED25519.progression(point, point, 8), '    ')}  }},\n"
        point = ED25519.doubled(point, 8)
    return text + "};\n"


def odd_multiples(include: str, entry_type: str, rows: Callable[[list[Point]], str]) -> str:
    """The table of ge_straus.c, with entries in the form that `rows` writes."""
    count = 2 ** (ODD_MULTIPLES_WINDOW - 2)
    low, high = (f"  {{\n{rows(ED25519.odd_multiples(ED25519.doubled(B, bits), count))}  }},\n" for bits in (0, 128))
    return (
        f'#include "config.h"\n#include "{include}"\n\n#define BASE_ODD_MULTIPLES_WINDOW {ODD_MULTIPLES_WINDOW}\n\n'
        "/* base_odd_multiples[part][i] = (2i + 1) * 2^(128 part) * B */\n"
        f"static const {entry_type} base_odd_multiples[BASE_PARTS][{count}] = {{\n"
        f"{low}#if BASE_PARTS == 2\n{high}#endif\n}};\n"
    )


def odd_niels() -> str:
    return odd_multiples("ge.h", "ge_niels", lambda points: _niels_rows(points, "    "))
