"""The vector back ends' tables of B, read through their lookups, against Python's integers."""

import ctypes
import struct

import pytest

from pace25519 import reference
from pace25519.reference import B, D, L, P
from support import DECLARED, aligned, linking, load

SIGNERS = [name for name in linking("base_lanes.c") if name.startswith("crypto_sign/")]
# Lanes, teeth and rows; and the 51 bits of an element that a word holds.
SHAPES = {
    "avx2": (4, 5, 13, lambda word: word % 2**32 + (word >> 32 << 26)),
    "ifma": (8, 6, 6, lambda word: word),
}


@pytest.mark.parametrize("name", SIGNERS)
def test_lookup_finds_every_entry_of_the_table(name):
    lanes, teeth, rows, digit = SHAPES[DECLARED[name].backend]
    library, entries, out = load(name), 2 ** (teeth - 1), aligned(bytes(3 * 5 * 8 * lanes))
    table = ctypes.addressof(ctypes.c_char.in_dll(library.raw, f"{library.prefix}_ge_base_table"))
    for row in range(rows):
        at = ctypes.c_void_p(table + row * entries // lanes * len(out))
        for turn in range(entries // lanes):  # in which the lanes ask for entries of different vectors
            index = [(5 * (lanes * turn + lane) + row) % entries for lane in range(lanes)]
            getattr(library, f"ge{lanes}_lookup")(out, at, aligned(struct.pack(f"<{lanes}Q", *index)))
            words = struct.unpack(f"<{3 * 5 * lanes}Q", out)
            for lane, entry in enumerate(index):
                own = words[lane::lanes]
                found = [sum(digit(own[5 * element + i]) << 51 * i for i in range(5)) for element in range(3)]
                signs = [1 if entry + entries >> k & 1 else -1 for k in range(teeth)]
                x, y = reference.multiply(sum(sign << lanes * (teeth * row + k) for k, sign in enumerate(signs)) % L, B)
                assert found == [(y - x) % P, (y + x) % P, 2 * D * x * y % P]
