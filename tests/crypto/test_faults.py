"""Faults that other implementations shipped, each as a whole kind. docs/checks.md says where the other kinds are."""

import ctypes
import re
import subprocess
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from pace25519 import reference
from pace25519.checking import calls, known_answers
from pace25519.checking.known_answers.ed25519 import batch, small_order_points
from pace25519.checking.known_answers.shared import fixed_bytes, opening, prepared
from pace25519.reference import B, L, P, add, ed252, encode, multiply, number, pack
from support import (
    IMPLEMENTATIONS,
    LADDERS,
    REFERENCES,
    SIGNERS,
    aligned,
    fixture_program,
    libraries,
    linking,
    load,
    run_cases,
    under,
    usual_compiler,
    within_valgrind,
    worker,
)

ALL_SIGNERS = pytest.mark.parametrize("name", under("crypto_sign"))
ORDERS = {"crypto_sign/ed25519": L, "crypto_sign/ed252": ed252.Q}


def honest(name):
    cases = known_answers.cases(IMPLEMENTATIONS[name].family)
    return [case for case in cases if case.function == "open" and case.label.startswith("a message")]


def in_every_way(name, cases):
    """Alone, under a prepared key, and in batches of several sizes and orders among honest signatures."""
    others, batches = honest(name) * 2, []
    for size in (2, 9, 40):
        for turn, at in enumerate(range(0, len(cases), size)):
            entries = [*others[: turn % 3 * 8], *cases[at : at + size]]
            batches.append(batch(f"a batch with {cases[at].label}", entries[:: 1 if turn % 2 else -1]))
    run_cases(name, [*cases, *prepared(cases), *batches])


@ALL_SIGNERS
def test_s_plus_any_multiple_of_the_order_is_refused(name):
    order, good = ORDERS[IMPLEMENTATIONS[name].family], honest(name)[0]
    values = range(number(good.input[32:64]) + order, 2**256, order)
    assert values[0] < 2**253  # so a test of the top three bits would let it through
    forged = (good.input[:32] + pack(s) + good.input[64:] for s in values)
    in_every_way(name, [opening(f"S + {k}L", good.key, text, None) for k, text in enumerate(forged, start=1)])


def crafted(label, a, key, r, commitment, *, valid):
    s = (r + reference.hash_to_scalar(commitment, key, b"m") * a) % L
    return opening(label, key, commitment + pack(s) + b"m", b"m" if valid else None)


@cache
def with_small_order_parts(error):
    torsion, cases = small_order_points(), []
    for a, r in product((0, 3**150), (0, 5**100)) if not error else [(3**150, 5**100)]:
        public, nonce_point = multiply(a, B), multiply(r, B)
        for i, j in product(range(8), repeat=2):
            key, commitment = encode(add(public, torsion[i])), encode(add(nonce_point, torsion[j]))
            cases.append(crafted(f"parts {i} and {j}", a, key, r + error, commitment, valid=a and r and not error))
    return cases


@pytest.mark.parametrize("error", [0, 1])
@pytest.mark.parametrize("name", SIGNERS)
def test_small_order_parts_change_no_verdict_but_a_point_that_is_nothing_else_is_refused(name, error):
    in_every_way(name, with_small_order_parts(error))


@ALL_SIGNERS
def test_an_unset_key_accepts_an_unset_signature_for_no_message(name):
    in_every_way(name, [opening(f"message {i}", bytes(32), bytes(64) + bytes([i]), None) for i in range(100)])


NOT_CANONICAL = [pack(y + sign) for y in range(P, 2**255) for sign in (0, 2**255)]
NOT_CANONICAL += [pack(1 + 2**255), pack(P - 1 + 2**255)]


@pytest.mark.parametrize("name", SIGNERS)
def test_all_forty_encodings_that_are_not_canonical_are_refused(name):
    """A lenient decoder would accept those of small order. Nobody can sign for the rest, so the decoder is asked."""
    cases = [crafted(f"A = {e.hex()}", 0, e, 1, encode(B), valid=False) for e in NOT_CANONICAL]
    cases += [crafted(f"R = {e.hex()}", 1, encode(B), 0, e, valid=False) for e in NOT_CANONICAL]
    in_every_way(name, cases)
    for encoding in NOT_CANONICAL:
        assert load(name).ge_decode_negated_vartime(aligned(bytes(256)), (ctypes.c_char_p * 1)(encoding), 1) == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", linking("open_batch.c"))
def test_no_coefficients_make_a_batch_cost_more_than_linearly(name, need, tmp_path):
    """Counted in instructions: a signature in a batch never takes half as many again as one alone."""
    need("valgrind")
    compiler = within_valgrind(usual_compiler())
    program = fixture_program(
        IMPLEMENTATIONS[name], compiler, libraries(name, compiler), "batch_cost.c", "-Wl,--wrap=randombytes"
    )
    for size in (12, 60):
        options = ["--toggle-collect=counted", "--dump-after=counted", f"--callgrind-out-file={tmp_path}/{size}"]
        subprocess.run(["valgrind", "-q", "--tool=callgrind", *options, program, str(size)], check=True, timeout=300)
        dumps = [(tmp_path / f"{size}.{k}").read_text() for k in range(1, 14)]
        single, *batches = (int(re.search(r"^totals: (\d+)", dump, re.MULTILINE)[1]) for dump in dumps)
        assert 0 < min(batches) <= max(batches) < 1.5 * size * single


@ALL_SIGNERS
def test_every_input_below_64_bytes_is_refused_without_reading_past_it(name):
    good = honest(name)[0]
    in_every_way(name, [opening(f"{size} bytes", good.key, good.input[:size], None) for size in range(64)])


@ALL_SIGNERS
def test_a_signature_spoiled_at_any_byte_is_left_as_it_was_when_opened_in_place(name):
    good = honest(name)[0]
    both, cases = good.key + good.input, []
    for at in range(len(both)):
        spoiled = both[:at] + bytes([both[at] ^ 1 << at % 8]) + both[at + 1 :]
        cases.append(opening(f"a flip in byte {at}", spoiled[:32], spoiled[32:], None))

    def run(process, case):
        for overlap in case.overlaps:
            calls.run_placed(process, case, overlap, (0, 0, 0))

    run_cases(name, [*cases, *prepared(cases)], run)


@pytest.mark.parametrize("name", LADDERS)
def test_bit_255_of_u_is_ignored(name):
    cases = [case for case in known_answers.cases("crypto_scalarmult/curve25519") if case.function == "mult"]
    run_cases(name, [replace(case, input=pack(number(case.input) ^ 2**255)) for case in cases])


@ALL_SIGNERS
def test_a_wrong_public_half_reveals_the_key_as_the_manual_warns(name):
    family, seed, message = IMPLEMENTATIONS[name].family, fixed_bytes("victim", 32), b"m"
    system, order = REFERENCES[family], ORDERS[family]
    keys = system.public_key(seed), system.public_key(bytes(32))
    with worker(name) as process:
        signed = [process.guard("sign", bytes(65), message, seed + key).memory for key in keys]
    r = signed[0][:32]
    c = [system.hash_to_scalar(*((r, key) if system is reference else (key, r)), message) for key in keys]
    secret = (number(signed[0][32:64]) - number(signed[1][32:64])) * pow(c[0] - c[1], -1, order) % order
    assert system.encode(system.multiply(secret, B if system is reference else ed252.BASE)) == keys[0]
