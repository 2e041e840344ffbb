"""open_batch against crypto_sign_open, and multi-scalar multiplication against the reference."""

import ctypes
import random
from ctypes import addressof, byref, c_ulonglong, c_void_p, create_string_buffer

import pytest

from pace25519 import reference
from pace25519.checking import known_answers
from pace25519.reference import B, L, P, pack
from support import DECLARED, LEVELS, aligned, linking, load, radix_of, stack_depth

pytestmark = pytest.mark.parametrize("name", linking("open_batch.c"))

OPENS = [case for case in known_answers.cases("crypto_sign/ed25519") if case.function == "open"]
VALID = [(case.key, case.input) for case in OPENS if case.output is not None]
DOUBTFUL = [(case.key, case.input) for case in OPENS]


def chunk_size(name):
    return DECLARED[name].numbers["BATCH_CHUNK"]


def fresh(library, rng, count):
    """Valid signatures under distinct keys, of mixed lengths."""
    entries = []
    for _ in range(count):
        message, pk, sk = rng.randbytes(rng.choice((0, 1, 59, 200, 3000))), *map(create_string_buffer, (32, 64))
        sm = create_string_buffer(len(message) + 64)
        library.keypair(pk, sk)
        library.main(sm, byref(c_ulonglong()), message, c_ulonglong(len(message)), sk)
        entries.append((pk.raw, sm.raw))
    return entries


class Batch:
    """Buffers for the entries. `over` says which of its own inputs each output replaces; `guard` places them."""

    def __init__(self, entries, over=None, guard=None):
        n = len(entries)
        self.sm = [create_string_buffer(signed, len(signed) + 1) for _, signed in entries]
        self.pk = [create_string_buffer(key, len(signed) + 32) for key, signed in entries]
        self.m = {"sm": self.sm, "pk": self.pk}.get(over) or [create_string_buffer(b"?" * len(s)) for _, s in entries]
        if guard:
            self.sm, self.pk = [guard(signed) for _, signed in entries], [guard(key) for key, _ in entries]
            self.m = [guard(bytes(len(signed[64:]))) for _, signed in entries]
        self.mlen, self.smlen = (c_ulonglong * n)(), (c_ulonglong * n)(*(len(signed) for _, signed in entries))
        m, sm, pk = ((c_void_p * n)(*map(addressof, buffers)) for buffers in (self.m, self.sm, self.pk))
        self.arguments = (m, self.mlen, sm, self.smlen, pk)

    def together(self, library):
        return library.open_batch(*self.arguments, c_ulonglong(len(self.m))), self.memory()

    def separately(self, library):
        status = 0
        for i, (m, sm, pk) in enumerate(zip(self.m, self.sm, self.pk, strict=True)):
            status |= library.open(m, byref(self.mlen, 8 * i), sm, c_ulonglong(self.smlen[i]), pk)
        return status, self.memory()

    def memory(self):
        return list(self.mlen), [buffer.raw for buffer in (*self.m, *self.sm, *self.pk)]


def agreed_status(name, entries, over=None):
    together = Batch(entries, over).together(load(name))
    assert together == Batch(entries, over).separately(load(name))
    return together[0]


@pytest.mark.slow
def test_every_small_size_and_those_around_the_chunk_borders(name):
    rng, chunk = random.Random(1), chunk_size(name)
    pool = fresh(load(name), rng, 2 * chunk + 1)
    for size in (*range(18), 63, 64, 65, chunk, chunk + 1, 2 * chunk - 1, 2 * chunk + 1):
        entries = rng.sample(pool, size)
        assert agreed_status(name, entries) == 0
        for place in {0, size - 1} if size else ():
            spoiled = [*entries[:place], (entries[place][0], entries[place][1] + b"!"), *entries[place + 1 :]]
            assert agreed_status(name, spoiled) == -1


@pytest.mark.slow
@pytest.mark.parametrize("over", [None, *(pytest.param(over, marks=pytest.mark.slow) for over in ("sm", "pk"))])
def test_every_doubtful_signature_ends_as_it_does_alone(name, over):
    rng = random.Random(2)
    for entry in DOUBTFUL:
        for others in (0, 2, 40):
            entries = [entry, *rng.choices(VALID, k=others)]
            agreed_status(name, rng.sample(entries, len(entries)), over)
    assert agreed_status(name, DOUBTFUL * 3, over) == -1


def spoil(entries, places):
    return [(key, signed + b"!" * (i in places)) for i, (key, signed) in enumerate(entries)]


def refused(name, entries):
    lengths = Batch(entries).together(load(name))[1][0]
    return {i for i, length in enumerate(lengths) if length == 2**64 - 1}


@pytest.mark.parametrize("size", [16, 33, pytest.param(70, marks=pytest.mark.slow)])
def test_a_lone_forgery_is_found_at_every_place_among_points_with_small_order_parts(name, size):
    for place in range(size):
        entries = random.Random(place).choices(VALID, k=size)
        entries[place] = VALID[place % len(VALID)]
        assert refused(name, spoil(entries, {place})) == {place}


def test_several_forgeries_are_all_found(name):
    rng = random.Random(4)
    entries = fresh(load(name), rng, 140)
    chosen = [
        {0, 1},
        {69, 70},
        {3, 5},
        {3, 20},
        {20, 30},
        {3, 20, 30},
        {2, 139},
        set(range(2, 140)),
        set(range(1, 140, 2)),
    ]
    for places in (*chosen, *(set(rng.sample(range(140), count)) for count in (3, 5, 9))):
        assert refused(name, spoil(entries, places)) == places


class Guarded(ctypes.Structure):
    _fields_ = (("bytes", c_void_p), ("mapping", c_void_p), ("mapping_size", ctypes.c_size_t))


@pytest.mark.parametrize("after", [0, 1])
def test_every_buffer_of_every_entry_against_a_guard_page(name, after):
    library = load(name)
    library.raw.guard_allocate.restype = Guarded

    def guard(content):
        place = library.raw.guard_allocate(ctypes.c_size_t(len(content)), after).bytes
        ctypes.memmove(place, content, len(content))
        return (ctypes.c_char * len(content)).from_address(place)

    short = [(VALID[0][0], VALID[0][1][:size]) for size in range(64)]
    for entries, status in ((VALID, 0), (DOUBTFUL + short, -1)):
        together = Batch(entries, guard=guard).together(library)
        assert together == Batch(entries, guard=guard).separately(library)
        assert together[0] == status


def test_one_signature_repeated(name):
    for entry in VALID[::4]:
        assert agreed_status(name, [entry] * 100) == 0


def test_errors_that_cancel_in_a_plain_sum(name):
    key, signed = VALID[0]
    pair = [(key, signed[:32] + pack(reference.number(signed[32:64]) + step) + signed[64:]) for step in (1, -1)]
    status, (lengths, _) = Batch(pair + VALID * 3).together(load(name))
    assert (status, lengths.count(2**64 - 1)) == (-1, 2)


def test_the_equation_decides_with_fresh_coefficients_for_each_batch(name):
    """With a coefficient of zero a forgery passes, which no fallback to single verification would allow."""
    library = load(name)
    entries = [(VALID[0][0], VALID[0][1] + b"!"), *random.Random(6).choices(VALID, k=99)]
    assert Batch(entries).together(library)[0] == -1
    drawn = ctypes.c_ulonglong.in_dll(library.raw, "random_bytes_drawn")
    zeros = ctypes.c_ulonglong.in_dll(library.raw, "random_zeros_wanted")
    for _ in range(2):
        before, zeros.value = drawn.value, 16
        assert Batch(entries).together(library)[0] == 0
        assert drawn.value - before == 16 * len(entries)
    zeros.value = 16 * len(entries)
    assert Batch(entries).together(library)[0] == 0


@LEVELS
def test_the_stack_stays_within_its_budget(name, level):
    library, n = load(name, level), 2 * chunk_size(name)
    batch = Batch([*random.Random(3).choices(VALID, k=n - 1), (VALID[0][0], VALID[0][1] + b"!")])
    assert (
        16384
        < stack_depth(library, library.open_batch, *batch.arguments, n)
        <= (1024 if chunk_size(name) > 512 else 256) * 1024
    )
    assert list(batch.mlen).count(2**64 - 1) == 1


@pytest.mark.parametrize(
    "scalars",
    [
        [0],
        [L - 1],
        [0] * 9,
        [1] * 9,
        [L - 1, 1],
        [L - 1, 0, 0, 2],
        [2**252, 2**252 - 1, 2**64, 2**64 - 1],
        [L - 1] * 40,
        [L - 1 - k for k in range(40)],  # equal ranks
        [2**200 + (k * 7 % 11) for k in range(40)],
        [2**k for k in range(253)],
        [2 ** (4 * k + 1) - 1 for k in range(63)],
        [2 ** (63 * k) + 1 for k in range(5)],
        *(
            [random.Random(k).randrange(L) for k in range(count)] for count in (21, 70, 71, 91, 190, 191, 521, 901)
        ),  # each width
        [2**127 - 1, 2**127, 2**128 - 1, 2**128] * 50,  # where the passes are cut
        [2**127, 2**128 - 1] * 100,
        [2**252 - 1] * 830,
        [int("10000000" * 31, 2)] * 830,
        [L - 1, *[3] * 864],
        [random.Random(k).getrandbits(k % 253) for k in range(865)],
    ],
    ids=lambda scalars: f"{len(scalars)}-from-{scalars[0].bit_length()}-bits",
)
def test_a_sum_ends_on_unequal_zero_and_repeated_scalars(name, scalars):
    """Bos-Coster by plain subtraction would take about 2^252 steps on several of these."""
    library, radix = load(name), radix_of(name)
    point, terms = B, b""
    for scalar in scalars:
        terms += pack(scalar) + bytes(radix.memory(*map(radix.limbs, (point.x, point.y, 1, point.x * point.y % P))))
        point = reference.add(point, B)
    out = radix.blank(4)
    library.ge_multi_mult_vartime(
        out, create_string_buffer(terms), ctypes.c_size_t(len(scalars)), aligned(bytes(2**19))
    )
    e, f, g, h = radix.read(out, loose=True)
    expected = reference.multiply(sum(k * scalar for k, scalar in enumerate(scalars, start=1)) % L, B)
    assert (e * pow(g, -1, P) % P, h * pow(f, -1, P) % P) == expected


def test_messages_of_every_length_around_the_hash_blocks_share_a_batch(name):
    """Some directories hash several at once. A wrong digest would refuse a valid signature."""
    seed, rng = bytes(32), random.Random(5)
    library, sk = load(name), seed + reference.public_key(seed)
    entries = []
    for size in (*range(200), *rng.choices(range(200, 2000), k=40)):
        sm = create_string_buffer(size + 64)
        library.main(sm, byref(c_ulonglong()), rng.randbytes(size), c_ulonglong(size), sk)
        entries.append((sk[32:], sm.raw))
    for order in (entries, rng.sample(entries, len(entries)), entries[-5:]):
        assert refused(name, order) == set()
