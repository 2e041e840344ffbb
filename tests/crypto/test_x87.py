"""The floating-point directory on the CPU: awkward limbs, the caller's modes, and the status word."""

import ctypes
import struct
from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from pace25519 import reference
from pace25519.building import compilers
from pace25519.checking import known_answers
from pace25519.checking.known_answers.curve25519 import RFC_7748
from pace25519.reference import P, number, pack
from prove.amd64.x87 import WEIGHTS
from prove.specifications import formulas
from support import C_FIXTURES, CC, builder, libraries, load, usual_compiler

NAME = "crypto_scalarmult/curve25519/amd64-x87"
LIMBS = [(1 << WEIGHTS[i], 1 << WEIGHTS[i + 1] - WEIGHTS[i]) for i in range(10)]  # the weight, and the most of it
DENORMAL, INEXACT, FLAGS = 0x02, 0x20, 0x7F


class State(NamedTuple):
    """By default, that of a new process."""

    control: int = 0x37F
    status: int = 0
    tags: int = 0xFFFF  # all empty
    registers: bytes = bytes(80)
    mxcsr: int = 0x1F80


LAYOUT = struct.Struct("<H2xH2xH18x80sI")


@cache
def caller():
    load(NAME)  # skips the test on another architecture
    compiler = compilers.describe(CC)
    objects = builder().harness(compiler, [C_FIXTURES / "x87_caller.c"])
    return ctypes.CDLL(str(builder().link(compiler, [*objects, "-shared"]))).call_from


def call_from(state, function, a, b=None, c=None):
    before, after = (ctypes.create_string_buffer(LAYOUT.pack(*state)) for _ in range(2))
    caller()(before, after, function, a, b, c)
    return State(*LAYOUT.unpack_from(before)), State(*LAYOUT.unpack_from(after))


def flags_of(function, *arguments):
    after = call_from(State(), function, *arguments)[1]
    assert after.tags == State().tags
    return after.status & FLAGS


def memory(*elements):
    return (ctypes.c_double * (10 * len(elements)))(*(limb for element in elements for limb in element))


def read(doubles):
    """The values, once their limbs are seen to be reduced."""
    elements = [doubles[i : i + 10] for i in range(0, len(doubles), 10)]
    for element in elements:
        assert all(
            x % weight == 0 and abs(x) <= most * weight for x, (weight, most) in zip(element, LIMBS, strict=True)
        )
    return [sum(map(int, element)) % P for element in elements]


def awkward_element(rng):
    """Largest limbs of one sign make the largest columns; odd ones need every bit; halves make ties."""
    signs = rng.choice([(1,), (-1,), (1, -1)])

    def sizes(most):
        return most, most - 1, most // 2, most // 2 + 1, most - 19, 0, 1, rng.randrange(most)

    kinds = rng.choice([[0], [1], [0, 1], range(8), range(8), [5, 5, 5, 6, 2]])
    return [float(rng.choice(signs) * sizes(most)[rng.choice(kinds)] * weight) for weight, most in LIMBS]


def spelled(value):
    """Limbs with this sum, of up to 2^255 in absolute value."""
    digits = [abs(value) // weight % most * weight for weight, most in LIMBS[:-1]]
    return [float(x if value >= 0 else -x) for x in (*digits, abs(value) - sum(digits))]


def test_field_arithmetic_on_awkward_limbs():
    library, rng = load(NAME), Random(1)
    for i in range(900):
        a, b = awkward_element(rng), awkward_element(rng)
        x, y = read(memory(a, b))
        for function, expected in ((library.fe_sub, x - y), (library.fe_mul, x * y)):
            buffers = [memory(spelled(0)), memory(a), memory(b)]
            assert flags_of(function, buffers[i % 3], *buffers[1:]) & ~INEXACT == 0
            assert read(buffers[i % 3]) == [expected % P]
        buffers, times = [memory(b), memory(a)], 1 + i % 3
        assert flags_of(library.fe_square_times, buffers[i % 2], buffers[1], times) & ~INEXACT == 0
        assert read(buffers[i % 2]) == [pow(x, 2**times, P)]


def test_the_ladder_step_on_awkward_limbs():
    rng = Random(2)
    for i in range(2000):
        state = memory(*(awkward_element(rng) for _ in range(5)))
        x1, *points = read(state)
        assert flags_of(load(NAME).ladder_step, state, i % 2) & ~INEXACT == 0
        assert read(state) == [x % P for x in (x1, *formulas.ladder(486662, x1, points, i % 2))]


def test_every_representative_has_one_encoding():
    rng, out = Random(3), ctypes.create_string_buffer(32)
    edges = [spelled(k * P + d) for k in (-1, 0, 1) for d in range(-60, 61) if abs(k * P + d) <= 2**255]
    # Past 2^255, either way: the top limb is full and another adds to it.
    edges += [[float(d), *[0.0] * 8, sign * 2.0**255] for d in range(-60, 61) for sign in (1, -1)]
    for element in edges + [awkward_element(rng) for _ in range(2000)]:
        load(NAME).fe_to_bytes(out, memory(element))
        assert [number(out.raw)] == read(memory(element))


def test_decoding_puts_each_bit_in_its_place_and_ignores_the_top_one():
    for value in (*(2**k for k in range(256)), 2**256 - 1):
        element = memory(spelled(0))
        load(NAME).fe_from_bytes(element, pack(value))
        assert list(element) == spelled(value % 2**255)


def test_a_whole_multiplication_raises_no_flag_but_inexact():
    library = load(NAME)
    for case in (c for c in known_answers.cases("crypto_scalarmult/curve25519") if c.function == "mult"):
        n, u = reference.clamp(case.key), spelled(number(case.input) % 2**255)
        state, flags = memory(u, spelled(1), spelled(0), u, spelled(1)), 0
        for i in reversed(range(255)):
            flags |= flags_of(library.ladder_step, state, (n ^ n >> 1) >> i & 1)
        x, z = memory(state[10:20]), memory(state[20:30])
        flags |= flags_of(library.fe_invert, z, z) | flags_of(library.fe_mul, x, x, z)
        assert read(x) == [number(case.output)]
        assert flags == INEXACT


def test_the_status_word_would_show_a_subnormal():
    tiny = memory([5e-324] * 10)
    assert flags_of(load(NAME).fe_mul, tiny, tiny, tiny) & DENORMAL


@pytest.mark.parametrize("level", ["-O", "-O3"])
def test_is_right_in_every_mode_and_leaves_the_callers_state_as_it_was(level):
    scalar, point, result = map(bytes.fromhex, RFC_7748[0])
    registers = b"".join(struct.pack("<QH", 2**63 + i, 0x3FFF) for i in range(8))
    # Flags with their trap unmasked are pending: any instruction that waits would raise them.
    settings = product(range(4), (0, 2, 3), (0x3F, 0, *(0x3F ^ 1 << i for i in range(6))), (0, 0x05, 0x3F), (0xFFFF, 0))
    for rounding, precision, masks, flags, tags in settings:
        flush_to_zero = 0x8040 * (precision == 0)
        mxcsr = flush_to_zero | rounding << 13 | masks << 7 | flags
        state = State(rounding << 10 | precision << 8 | 0x40 | masks, 3 << 11 | flags, tags, registers, mxcsr)
        out = ctypes.create_string_buffer(32)
        before, after = call_from(state, load(NAME, level).main, out, scalar, point)
        assert (before.control, before.status & 0x3F, before.mxcsr) == (state.control, flags, mxcsr)
        assert (out.raw, after) == (result, before)


def test_fits_in_the_talks_16_kilobytes():
    library = libraries(NAME, usual_compiler("-Os"))[0]
    assert library.code_size + library.table_size <= 16_000
