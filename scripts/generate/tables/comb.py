"""The tables of src/group/comb for either curve, each entry straight from its definition, and the 252-bit constants."""

from functools import reduce

from ..curves import A252, ED252, Curve, Point, root252

COMBS = TEETH = 5
WINDOW, WIDE_WINDOW = 7, 8


def _entries(curve: Curve, points: list[Point]) -> str:
    half = pow(2, -1, curve.p)
    coordinates = (((y - x) * half, (y + x) * half, curve.d * x * y) for x, y in points)
    rows = ("},\n      {".join(map(curve.stored, entry)) for entry in coordinates)
    return "  {\n" + "".join(f"    {{{{{{{row}}}}}}},\n" for row in rows) + "  },\n"


def base_combs(curve: Curve) -> str:
    steps = -(-curve.order.bit_length() // TEETH)
    text, point = '#include "ge_combs.h"\n\nconst ge_combs ge_base_combs = {{\n', curve.base
    for comb in range(COMBS):
        spacing = steps // COMBS + (comb < steps % COMBS)
        *teeth, top, point = (curve.doubled(point, spacing * i) for i in range(TEETH + 1))
        signed = ([(x if e >> i & 1 else -x, y) for i, (x, y) in enumerate(teeth)] for e in range(2 ** (TEETH - 1)))
        text += _entries(curve, [reduce(curve.add, terms, top) for terms in signed])
    return text + "}};\n"


def odd_entries(curve: Curve) -> str:
    count = 2 ** (WINDOW - 2)
    return (
        f'#include "ge_extensible.h"\n\n#define BASE_ODD_MULTIPLES_WINDOW {WINDOW}\n\n'
        f"/* base_odd_multiples[0][i] = (2i + 1) B */\nstatic const ge_entry base_odd_multiples[1][{count}] = {{\n"
        f"{_entries(curve, curve.odd_multiples(curve.base, count))}}};\n"
    )


def wide_odd_entries(curve: Curve) -> str:
    """For half-size scalars, in a directory with no limit on its size."""
    count = 2 ** (WIDE_WINDOW - 2)
    parts = (_entries(curve, curve.odd_multiples(curve.doubled(curve.base, bits), count)) for bits in (0, 128))
    return (
        f'#include "ge_extensible.h"\n\n#define BASE_ODD_MULTIPLES_WINDOW {WIDE_WINDOW}\n\n'
        "/* base_odd_multiples[part][i] = (2i + 1) * 2^(128 part) * B */\n"
        f"static const ge_entry CRYPTO_ALIGN(32) base_odd_multiples[2][{count}] = {{\n{''.join(parts)}}};\n"
    )


def constants_252() -> str:
    return ED252.constants(
        {
            "curve_a": A252,
            "curve_a24": (A252 - 2) * pow(4, -1, ED252.p),
            "curve_root": root252(-A252 - 2),
            "curve_2d": 2 * ED252.d,
        }
    )
