"""Drives a vector back end's lookup over its table of B, beside Python's integers."""

import ctypes
import struct

from pace25519 import reference
from pace25519.reference import B, D, L, P
from support import aligned


def _comb(lanes, teeth, first):
    for entry in range(2 ** (teeth - 1), 2**teeth):
        n = sum((1 if entry >> k & 1 else -1) << lanes * (first + k) for k in range(teeth))
        x, y = reference.multiply(n % L, B)
        yield (y - x) % P, (y + x) % P, 2 * D * x * y % P


def lookups(library, *, lanes, teeth):
    """For every entry in every lane: the memory that the lookup wrote, and the lanes of its three elements."""
    points = [point for i, count in enumerate(teeth) for point in _comb(lanes, count, sum(teeth[:i]))]
    entries, out = 2 ** (min(teeth) - 1), aligned(bytes(3 * 5 * 8 * lanes))
    table = ctypes.addressof(ctypes.c_char.in_dll(library.raw, f"{library.prefix}_ge_base_table"))
    for row in range(len(points) // entries):
        at = ctypes.c_void_p(table + row * entries // lanes * len(out))
        for first in range(entries):
            index = [(first + 5 * lane) % entries for lane in range(lanes)]
            getattr(library, f"ge{lanes}_lookup")(out, at, aligned(struct.pack(f"<{lanes}Q", *index)))
            yield out, [[points[row * entries + entry][i] for entry in index] for i in range(3)]
