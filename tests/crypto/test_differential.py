"""All implementations against each other, the Python reference and other libraries, on awkward inputs."""

import contextlib
import hashlib
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pace25519 import reference
from pace25519.checking import known_answers
from pace25519.checking.calls import Case, run_guarded
from pace25519.checking.known_answers.ed25519 import batch, small_order_points
from pace25519.checking.known_answers.shared import opening, prepared, signing
from pace25519.reference import NEUTRAL, B, L, P, add, ed252, encode, multiply, number, pack
from support import LADDERS, REFERENCES, SIGNERS, awkward, libraries, run_cases, runnable, under, usual_compiler, worker


def in_radix(widths):
    shifts = [sum(widths[:i]) for i in range(len(widths))]
    limbs = awkward([2**width for width in widths], widths)
    return limbs.map(lambda found: sum(limb << shift for limb, shift in zip(found, shifts, strict=True)))


# Awkward in some back end's limbs, or next to a multiple of a modulus.
NUMBERS = st.one_of(
    *map(in_radix, ([64] * 4, [32] * 8, [51] * 5 + [1], [26, 25] * 5 + [1])),
    st.builds(
        lambda m, k, d: (k * m + d) % 2**256,
        st.sampled_from([P, L, ed252.P, ed252.Q]),
        st.integers(0, 8),
        st.integers(-40, 40),
    ),
)
STRINGS = NUMBERS.map(pack)
MESSAGES = st.binary(max_size=300)


@pytest.fixture(scope="module")
def process():
    """One worker for each implementation or peer, for the whole module."""
    with contextlib.ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(worker(name)))


def everyone_answers(process, family, *cases):
    for name in runnable(under(family)):
        for case in cases:
            if case.needs in (None, *libraries(name, usual_compiler())[0].exports):
                run_guarded(process(name), replace(case, label=f"{case.label} in {name}"))


def everyone_opens(process, family, key, signed):
    """Alone, under a prepared key and in a batch. Returns the reference's verdict."""
    case = opening("the signature", key, signed, REFERENCES[family].open_signed(key, signed))
    everyone_answers(process, family, case, *prepared([case]), batch("nine of it", [case] * 9))
    return case.output is not None


def peer_opens(process, peer, key, signed):
    return process(f"crypto_sign/ed25519/peer/{peer}").guard("open", bytes(len(signed)), signed, key).status == 0


@settings(max_examples=300)
@given(scalar=STRINGS, point=STRINGS)
def test_x25519(process, scalar, point):
    mult = Case("the point", "mult", reference.x25519(scalar, point), point, scalar)
    base = Case("the base point", "base", reference.x25519(scalar, pack(9)), key=scalar)
    everyone_answers(process, "crypto_scalarmult/curve25519", mult, base)

    openssl = process("crypto_scalarmult/curve25519/peer/openssl")
    run_guarded(openssl, base)
    if mult.output == bytes(32):  # RFC 7748 lets it refuse
        assert openssl.guard("mult", bytes(32), point, scalar).status == -1
    else:
        run_guarded(openssl, mult)


@settings(max_examples=100)
@given(secret=STRINGS, key=STRINGS | NUMBERS.map(lambda n: pack(n % ed252.P)))
def test_key_agreement_in_the_252_bit_system(process, secret, key):
    everyone_answers(
        process, "crypto_dh/curve252", Case("the key", "agree", ed252.shared_secret(secret, key), key, secret)
    )


@pytest.mark.parametrize("family", REFERENCES)
@settings(max_examples=30)
@given(seed=STRINGS, message=MESSAGES)
def test_signing(process, family, seed, message):
    system = REFERENCES[family]
    cases = list(signing("the message", seed, system.public_key(seed), system.sign(seed, message)))
    everyone_answers(process, family, *cases, *prepared(cases))
    if system is reference:
        for case in cases:
            run_guarded(process(f"{family}/peer/openssl"), case)


@pytest.mark.parametrize("name", under("crypto_sign", "crypto_dh"))
def test_key_generation(process, name):
    for _ in range(3):
        memory = process(name).call("keypair", 0, (0, 32, 32), bytes(96)).memory
        key, seed = memory[:32], memory[32:64]
        if name.startswith("crypto_dh"):
            assert (key, memory[64:]) == (ed252.agreement_key(seed), bytes(32))
        else:
            assert key == memory[64:] == REFERENCES[name.rpartition("/")[0]].public_key(seed)


def decode_leniently(encoding):
    """Takes y modulo p, and lets x = 0 have a sign."""
    point = reference.decode(pack(number(encoding) % 2**255 % P))
    return reference.negate(point) if point and encoding[31] >> 7 else point


def openssl_accepts(key, signed):
    """S < L, any encoding of A, and the equation without the cofactor, compared as bytes."""
    a, s, h = decode_leniently(key), number(signed[32:64]), reference.hash_to_scalar(signed[:32], key, signed[64:])
    return a is not None and s < L and encode(add(multiply(s, B), multiply(-h, a))) == signed[:32]


def libsodium_accepts(key, signed):
    """The same, but A must be canonical, and neither A nor R may have small order."""
    points = reference.decode(key), reference.decode(signed[:32])
    return all(p is not None and multiply(8, p) != NEUTRAL for p in points) and openssl_accepts(key, signed)


RULES = {"openssl": openssl_accepts, "libsodium": libsodium_accepts}


@st.composite
def doubtful_signatures(draw):
    """The equation holds, for awkward scalars and with small-order parts. Then a field may be replaced."""
    a, r = (draw(NUMBERS | st.just(0)) % L for _ in range(2))
    parts = st.just(NEUTRAL) | st.sampled_from(small_order_points())
    key, commitment = (encode(add(multiply(k, B), draw(parts))) for k in (a, r))
    replaced, message = draw(st.sampled_from([None, None, None, "A", "R", "S"])), draw(MESSAGES)
    key, commitment = draw(STRINGS) if replaced == "A" else key, draw(STRINGS) if replaced == "R" else commitment
    s = pack((r + reference.hash_to_scalar(commitment, key, message) * a) % L)
    return key, commitment + (draw(STRINGS) if replaced == "S" else s) + message


@settings(max_examples=120)
@given(doubtful_signatures())
def test_ed25519_verdicts(process, signature):
    everyone_opens(process, "crypto_sign/ed25519", *signature)
    assert peer_opens(process, "openssl", *signature) == openssl_accepts(*signature)


@settings(max_examples=60)
@given(a=NUMBERS, r=NUMBERS, error=st.just(0) | NUMBERS, message=MESSAGES)
def test_ed252_verdicts(process, a, r, error, message):
    key, commitment = (ed252.encode(ed252.multiply(k % ed252.Q, ed252.BASE)) for k in (a, r))
    t = (r + ed252.hash_to_scalar(key, commitment, message) * a + error) % ed252.Q
    accepted = everyone_opens(process, "crypto_sign/ed252", key, commitment + pack(t) + message)
    assert accepted == (a % ed252.Q != 0 and error % ed252.Q == 0)


@pytest.mark.parametrize(("peer", "kinds"), [("openssl", {True, False}), ("libsodium", {False})])
def test_other_libraries_differ_exactly_where_their_rules_do(process, peer, kinds):
    """OpenSSL accepts some that we refuse, and refuses some that we accept; libsodium only refuses more."""
    cases = [
        case for case in known_answers.cases("crypto_sign/ed25519") if case.function == "open" and len(case.input) >= 64
    ]
    verdicts = [peer_opens(process, peer, case.key, case.input) for case in cases]
    assert verdicts == [RULES[peer](case.key, case.input) for case in cases]
    assert {
        theirs for theirs, case in zip(verdicts, cases, strict=True) if theirs != (case.output is not None)
    } == kinds


# RFC 8032, section 7.1, tests 3 and SHA(abc). `check` has the first two.
RFC_8032 = [
    (
        "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
        "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
        "af82",
        "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
        "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
    ),
    (
        "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
        "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
        hashlib.sha512(b"abc").hexdigest(),
        "dc2a4459e7369633a52b1bf277839a00201009a3efbf3ecb69bea2186c26b589"
        "09351fc9ac90b3ecfdfbc7c66431e0303dca179c138ac17ad9bef1177331a704",
    ),
]


@pytest.mark.parametrize("name", SIGNERS)
def test_rfc_8032(name):
    for row in RFC_8032:
        seed, key, message, signature = map(bytes.fromhex, row)
        run_cases(name, list(signing("RFC 8032", seed, key, signature + message)))


@pytest.mark.parametrize("name", LADDERS)
def test_rfc_7748_iterated_a_thousand_times(process, name):
    results, k, u = [], pack(9), pack(9)
    for _ in range(1000):
        k, u = process(name).guard("mult", bytes(32), u, k).memory, k
        results.append(k.hex())
    assert results[0] == "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"
    assert results[999] == "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"


def test_rfc_7748_key_agreement(process):
    alice, alice_public, bob, bob_public, shared = map(
        bytes.fromhex,
        (
            "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
            "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
            "5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb",
            "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f",
            "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
        ),
    )
    for secret, public, theirs in ((alice, alice_public, bob_public), (bob, bob_public, alice_public)):
        cases = Case("a public key", "base", public, key=secret), Case("the secret", "mult", shared, theirs, secret)
        everyone_answers(process, "crypto_scalarmult/curve25519", *cases)
