"""Every implementation at every alignment, overlap and awkward length. `check` puts each vector against guard pages."""

import ctypes
import hashlib
import mmap
import os
from functools import cache

import pytest

from pace25519 import reference
from pace25519.checking import calls, known_answers
from pace25519.checking.calls import Case
from pace25519.checking.known_answers.shared import fixed_bytes, prepared, signing
from pace25519.reference import B, L, number, pack
from support import (
    IMPLEMENTATIONS,
    REFERENCES,
    SIGNERS,
    Library,
    missing,
    run_cases,
    runnable,
    under,
    usual_compiler,
    worker,
)


@pytest.mark.parametrize("name", IMPLEMENTATIONS)
def test_each_buffer_at_each_of_64_alignments_with_each_overlap(name):
    cases = known_answers.cases(IMPLEMENTATIONS[name].family)
    # Of each function, the longest call that succeeds and the longest that fails. Batches are in test_batch.py.
    longest = {(case.function, case.output is None): case for case in sorted(cases, key=lambda case: len(case.input))}

    def run(process, case):
        for k in range(64):
            for overlap in (None, *case.overlaps):
                calls.run_placed(process, case, overlap, (k, (3 * k + 1) % 64, (5 * k + 2) % 64))

    run_cases(name, [case for case in longest.values() if case.function != "open_batch"], run)


@pytest.mark.parametrize("name", under("crypto_sign"))
def test_output_and_input_may_overlap_in_part(name):
    cases = known_answers.cases(IMPLEMENTATIONS[name].family)

    def run(process, case):
        for shift in (-200, -65, -64, -63, -32, -1, 1, 32, 63, 64, 65, 200):
            memory = bytearray(bytes(256) + case.input).ljust(1024, b"\0") + case.key
            reply = process.call(case.function, len(case.input), (256 + shift, 256, 1024), bytes(memory))
            memory[256 + shift : 256 + shift + len(case.output)] = case.output
            assert (reply.status, reply.memory) == (0, memory), (case.function, shift)

    run_cases(name, [case for case in cases if case.label == "a message of 300 bytes"], run)


def run_on_both_sides(process, case):
    calls.run_guarded(process, case, after=True)
    calls.run_guarded(process, case, after=False)


@cache
def signatures_at_the_borders(family):
    """The hashes take 32 or 64 bytes before the message, and their padding takes 17 after it."""
    system, seed = REFERENCES[family], fixed_bytes("borders", 32)
    borders = (111, 127, 239, 255)
    sizes = {border + step - prefix for border in borders for step in (0, 1, 2) for prefix in (32, 64)}
    key = system.public_key(seed)
    cases = [case for n in sizes for case in signing(f"{n} bytes", seed, key, system.sign(seed, fixed_bytes(n, n)))]
    return [*cases, *prepared(cases)]


@pytest.mark.parametrize("name", under("crypto_sign"))
def test_messages_around_the_block_borders(name):
    run_cases(name, signatures_at_the_borders(IMPLEMENTATIONS[name].family), run_on_both_sides)


@pytest.mark.parametrize("name", under("crypto_hash"))
def test_hashing_every_length_up_to_four_blocks(name):
    messages = (fixed_bytes(size, size) for size in range(514))
    run_cases(
        name, [Case(f"{len(m)} bytes", "hash", hashlib.sha512(m).digest(), m) for m in messages], run_on_both_sides
    )


@pytest.mark.parametrize("name", under("crypto_hashblocks"))
def test_compression_reads_whole_blocks_and_no_further(name):
    initial = next(case.start for case in known_answers.cases("crypto_hashblocks/sha512") if case.label == "1 blocks")
    cases = []
    for blocks in range(1, 10):
        message = fixed_bytes(blocks, 128 * blocks - 17)
        padded = message + b"\x80" + (8 * len(message)).to_bytes(16, "big")
        for extra in (0, 1, 127):
            digest = hashlib.sha512(message).digest()
            cases.append(
                Case(f"{blocks} blocks and {extra} bytes", "blocks", digest, padded + bytes(extra), start=initial)
            )
    run_cases(name, cases, run_on_both_sides)


@pytest.mark.parametrize("name", under("crypto_sign", "crypto_dh"))
def test_key_generation_stays_inside_its_buffers(name):
    sizes = IMPLEMENTATIONS[name].sizes()
    public, secret = bytes(sizes["PUBLICKEYBYTES"]), bytes(sizes["SECRETKEYBYTES"])
    with worker(name) as process:
        keys = [process.guard("keypair", public, b"", secret, after=after) for after in (True, False)]
    assert [reply.status for reply in keys] == [0, 0]
    assert len({public, *(reply.memory for reply in keys)}) == 3


HUGE = 2**32 + 200


def huge_message():
    """Pages that are never written take no memory."""
    memory = mmap.mmap(-1, HUGE, mmap.MAP_PRIVATE)
    for at in (0, 2**31, 2**32 - 4, HUGE - 8):
        memory[at : at + 8] = fixed_bytes(at, 8)
    return (ctypes.c_char * HUGE).from_buffer(memory)


def huge_digest(prefix, message):
    state = hashlib.sha512(prefix)
    state.update(message)
    return state.digest()


@pytest.mark.slow
def test_signing_and_opening_a_message_above_4_gib():
    """Every signer has the same code for lengths. So one runs, and each compression function takes one pass."""
    if os.sysconf("SC_PHYS_PAGES") * mmap.PAGESIZE < 1.5 * HUGE:
        missing("needs 6 GiB of memory")
    compressions = [name.rpartition("/")[2] for name in runnable(under("crypto_hashblocks"))]
    library, message = Library(runnable(SIGNERS)[0], usual_compiler(), compressions[0]), huge_message()
    seed, size, length = bytes(32), ctypes.c_ulonglong(HUGE), ctypes.c_ulonglong()

    key, expanded = reference.public_key(seed), hashlib.sha512(seed).digest()
    r = number(huge_digest(expanded[32:], message)) % L
    commitment = reference.encode(reference.multiply(r, B))
    challenge = huge_digest(commitment + key, message)
    s = (r + number(challenge) * reference.clamp(expanded[:32])) % L

    signed = ctypes.create_string_buffer(HUGE + 64)
    assert library.main(signed, ctypes.byref(length), message, size, seed + key) == 0
    assert (signed[:64], length.value) == (commitment + pack(s), HUGE + 64)

    signed[32:64] = key  # which makes it the challenge's input
    for compression in compressions[1:]:
        digest = ctypes.create_string_buffer(64)
        Library("crypto_hash/sha512/blocks", usual_compiler(), compression).main(digest, signed, length)
        assert digest.raw == challenge

    signed[32:64] = pack(s)
    assert library.open(signed, ctypes.byref(length), signed, ctypes.c_ulonglong(HUGE + 64), key) == 0
    assert length.value == HUGE
    assert ctypes.CDLL(None).memcmp(signed, message, ctypes.c_size_t(HUGE)) == 0
