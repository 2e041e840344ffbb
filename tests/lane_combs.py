"""Drives a vector back end's lookup over its table of B, beside Python's integers."""

import ctypes
import struct

from pace25519 import reference
from pace25519.reference import B, D, L, P
from support import aligned


def _entry(lanes, teeth, row, entry):
    signs = [1 if entry + 2 ** (teeth - 1) >> k & 1 else -1 for k in range(teeth)]
    x, y = reference.multiply(sum(sign << lanes * (teeth * row + k) for k, sign in enumerate(signs)) % L, B)
    return (y - x) % P, (y + x) % P, 2 * D * x * y % P


def lookups(library, *, lanes, teeth, rows):
    """For every entry in every lane: the memory that the lookup wrote, and the lanes of its three elements."""
    entries, out = 2 ** (teeth - 1), aligned(bytes(3 * 5 * 8 * lanes))
    table = ctypes.addressof(ctypes.c_char.in_dll(library.raw, f"{library.prefix}_ge_base_table"))
    for row in range(rows):
        at = ctypes.c_void_p(table + row * entries // lanes * len(out))
        comb = [_entry(lanes, teeth, row, entry) for entry in range(entries)]
        for first in range(entries):
            index = [(first + 5 * lane) % entries for lane in range(lanes)]
            getattr(library, f"ge{lanes}_lookup")(out, at, aligned(struct.pack(f"<{lanes}Q", *index)))
            yield out, [[comb[entry][i] for entry in index] for i in range(3)]
