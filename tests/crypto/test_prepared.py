"""Prepared keys. `check` runs every vector through them; these are the table's own promises."""

from ctypes import byref, c_ulonglong, create_string_buffer

import pytest

from support import DECLARED, IMPLEMENTATIONS, LEVELS, REFERENCES, aligned, linking, load, stack_depth

pytestmark = pytest.mark.parametrize("name", linking("open_prepared.c"))

SEED = bytes(range(32))


def key_and_signed(name):
    system = REFERENCES[IMPLEMENTATIONS[name].family]
    return system.public_key(SEED), system.sign(SEED, b"message")


def opened(name, table):
    m, length, signed = create_string_buffer(7), c_ulonglong(), key_and_signed(name)[1]
    status = load(name).open_prepared(m, byref(length), signed, c_ulonglong(len(signed)), table)
    return status, length.value, m.raw


def test_the_table_fits_its_stated_size_and_may_be_moved(name):
    size, table = DECLARED[name].numbers["PREPARED_KEY_BYTES"], aligned(b"?" * 65536)
    assert load(name).prepare_key(table, key_and_signed(name)[0]) == 0
    assert bytes(table)[size:] == b"?" * (65536 - size)
    assert opened(name, aligned(bytes(table)[:size])) == (0, 7, b"message")


@pytest.mark.parametrize("key", [b"\xff" * 32, bytes(32)], ids=["not canonical", "unset"])
def test_after_a_refused_key_the_table_refuses_everything(name, key):
    table = aligned(bytes(65536))
    assert load(name).prepare_key(table, key_and_signed(name)[0]) == 0
    assert load(name).prepare_key(table, key) == -1
    assert opened(name, table) == (-1, 2**64 - 1, bytes(7))


@LEVELS
def test_stack(name, level):
    library, table = load(name, level), aligned(bytes(65536))
    (key, signed), length = map(create_string_buffer, key_and_signed(name)), c_ulonglong()
    assert 100 < stack_depth(library, library.prepare_key, table, key) <= 32768
    assert 100 < stack_depth(library, library.open_prepared, signed, length, signed, 64 + 7, table) <= 32768
    assert length.value == 7
