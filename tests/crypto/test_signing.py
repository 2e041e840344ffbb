"""Signing gives no signature that could reveal the key: under a wiped key, or of a message that changes."""

import ctypes
import random
import subprocess

import pytest

import safety
from pace25519.building import sources
from pace25519.checking import known_answers
from pace25519.checking.known_answers.shared import fixed_bytes, signing
from safety import COPIED_WHOLE, PIECE
from support import (
    IMPLEMENTATIONS,
    REFERENCES,
    ROOT,
    altered,
    builder,
    fixture_program,
    libraries,
    make_tree,
    run_cases,
    under,
    usual_compiler,
    worker,
)

SIGNERS = pytest.mark.parametrize("name", under("crypto_sign"))
REF = "crypto_sign/ed25519/ref"
PRIME, LIMB, WORDS = 2**116 - 3, 2**58, 32


def changing(implementation, found):
    return fixture_program(implementation, usual_compiler(), found, "changing.c", *safety.CHANGING_FLAGS)


@SIGNERS
def test_a_changing_message_is_signed_as_one_reading_or_refused(name):
    safety.require_one_reading_or_refusal(changing(IMPLEMENTATIONS[name], libraries(name, usual_compiler())))


def test_an_unchecked_second_reading_is_seen(tmp_path):
    files = altered("src/protocol/sign.c", "usable & reader_was_steady(&reader)", "usable")
    (mutant,) = sources.find(make_tree(tmp_path, "crypto_sign/ed25519", {"mutant": files}))
    program = changing(mutant, [builder().library(mutant, usual_compiler()), *libraries(REF, usual_compiler())[1:]])
    for options in ([], ["--thread"]):
        ((_, _, refused, other),) = safety.answers([program, *options], [(3 * PIECE, 4100)]).values()
        assert (refused, other > 0) == (0, True)


@SIGNERS
def test_lengths_around_the_copy_and_its_pieces(name):
    reference, seed = REFERENCES[IMPLEMENTATIONS[name].family], fixed_bytes("seed", 32)
    key = reference.public_key(seed)
    lengths = [edge + step for edge in (COPIED_WHOLE, 2 * PIECE - 64, 2 * PIECE) for step in (-1, 0, 1)]
    signed = (reference.sign(seed, fixed_bytes(length, length)) for length in lengths)
    run_cases(name, [case for text in signed for case in signing(f"{len(text) - 64} bytes", seed, key, text)])


@SIGNERS
def test_a_wiped_key_signs_nothing(name):
    good = next(case for case in known_answers.cases(IMPLEMENTATIONS[name].family) if case.function == "sign")
    with worker(name) as process:
        for key in (bytes(64), good.key[:32] + bytes(32)):
            reply = process.guard("sign", b"\xa5" * 69, b"hello", key)
            assert (reply.status, reply.memory[:64]) == (-1, bytes(64))


@pytest.mark.parametrize("flags", [[], ["-U__SIZEOF_INT128__"]], ids=["128-bit", "halves"])
def test_the_fingerprint_is_its_polynomial_and_keeps_its_bounds(flags, tmp_path):
    source = ROOT / "src/hash/fingerprint.c"
    flags = [*flags, "-DCRYPTO_NAMESPACE(name)=name", f"-I{ROOT}/src/common", "-o", tmp_path / "fingerprint.so"]
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", *flags, source], check=True)
    library, rng = ctypes.CDLL(str(tmp_path / "fingerprint.so")), random.Random(0)

    def awkward(size):
        return rng.choice([b"\xff" * size, rng.randbytes(size), bytes(rng.choices(b"\0\xff", k=size))])

    for _ in range(300):
        secret, message = awkward(16), awkward(8 * WORDS * 3)
        key, found = (ctypes.c_uint64 * (2 * WORDS))(), (ctypes.c_uint64 * 2)()
        library.fingerprint_key_set(key, secret)
        library.fingerprint_add(found, key, message, ctypes.c_size_t(3))

        k, expected = sum(int.from_bytes(secret[8 * i :][:8], "little") % LIMB * LIMB**i for i in range(2)), 0
        for at, word in enumerate(memoryview(message).cast("Q")):
            expected *= pow(k, WORDS, PRIME) if at % WORDS == 0 else 1
            expected += word * pow(k, at % WORDS + 1, PRIME)
        assert (found[0] + LIMB * found[1] - expected) % PRIME == 0
        assert (found[0] < LIMB + 16, found[1] < LIMB) == (True, True)
    assert all(pow(base, PRIME - 1, PRIME) == 1 for base in (2, 3, 5, 7))
