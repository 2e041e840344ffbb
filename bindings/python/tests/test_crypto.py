"""Run against the installed package. cryptography is the reference, since its names and bytes are promised."""

import array
import copy
import hashlib
import pickle
import sys
import threading

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519, x25519

from pace25519_crypto import (
    Ed25519PrivateKey,
    Ed25519PublicKey,
    InvalidSignature,
    Rule,
    Verifier,
    X25519PrivateKey,
    X25519PublicKey,
    exchange_many,
    public_key_many,
    sign_many,
    verify_batch,
)

SEED = bytes(range(32))
KEY, SECRET = Ed25519PrivateKey.from_private_bytes(SEED), X25519PrivateKey.from_private_bytes(SEED)
PUBLIC, SIGNATURE, POINT = KEY.public_key(), KEY.sign(b"data"), SECRET.public_key()


def is_valid(verify, *arguments, **options):
    try:
        return verify(*arguments, **options) is None
    except InvalidSignature:
        return False


def test_a_program_for_cryptography_gives_the_same_bytes():
    def program(signing, verifying, own, other):
        key, secret = signing.from_private_bytes(SEED), own.from_private_bytes(SEED)
        public = verifying.from_public_bytes(key.public_key().public_bytes_raw())
        assert public.verify(signature=key.sign(data=b""), data=b"") is None
        assert public == key.public_key() != signing.generate().public_key()
        shared = secret.exchange(peer_public_key=other.from_public_bytes(b"a" * 32))
        return key.sign(b"x"), copy.deepcopy(key).private_bytes_raw(), secret.public_key().public_bytes_raw(), shared

    theirs = ed25519.Ed25519PrivateKey, ed25519.Ed25519PublicKey, x25519.X25519PrivateKey, x25519.X25519PublicKey
    assert program(Ed25519PrivateKey, Ed25519PublicKey, X25519PrivateKey, X25519PublicKey) == program(*theirs)


@pytest.mark.parametrize("kind", [bytearray, memoryview, lambda data: array.array("I", data)])
def test_any_bytes_like_object_will_do(kind):
    assert Ed25519PrivateKey.from_private_bytes(kind(SEED)).sign(kind(b"data")) == SIGNATURE
    key = Ed25519PublicKey.from_public_bytes(kind(PUBLIC.public_bytes_raw()))
    assert is_valid(key.verify, kind(SIGNATURE), kind(b"data"))
    assert is_valid(verify_batch, [(key, kind(SIGNATURE), kind(b"data"))])


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (TypeError, lambda: KEY.sign("text")),
        (TypeError, lambda: KEY.sign(5)),
        (TypeError, lambda: KEY.sign(b"", context="text")),
        (TypeError, lambda: PUBLIC.verify("a" * 64, b"")),
        (TypeError, lambda: Verifier(PUBLIC).verify(SIGNATURE, "data")),
        (TypeError, lambda: sign_many([(KEY, b""), (KEY, "text")])),
        (TypeError, lambda: sign_many([(SECRET, b"")])),
        (TypeError, lambda: SECRET.exchange(PUBLIC)),
        (TypeError, lambda: Ed25519PrivateKey.from_private_bytes("a" * 32)),
        (TypeError, lambda: X25519PrivateKey.from_private_bytes(None)),
        (TypeError, lambda: X25519PublicKey.from_public_bytes(32)),
        (TypeError, lambda: pickle.dumps(KEY)),
        (ValueError, lambda: Ed25519PrivateKey.from_private_bytes(bytes(64))),
        (ValueError, lambda: X25519PublicKey.from_public_bytes(bytes(31))),
        (ValueError, lambda: KEY.sign(b"", context=b"")),
        (ValueError, lambda: KEY.sign(b"", context=bytes(256))),
        (ValueError, lambda: KEY.sign_prehashed(bytes(63))),
        (ValueError, lambda: PUBLIC.verify(SIGNATURE, b"data", rule=4)),
        (ValueError, lambda: Verifier(Ed25519PublicKey.from_public_bytes(bytes(32)))),
        (ValueError, lambda: SECRET.exchange(X25519PublicKey.from_public_bytes(bytes(32)))),
        (InvalidSignature, lambda: PUBLIC.verify(SIGNATURE + b"!", b"data")),
        (InvalidSignature, lambda: Verifier(PUBLIC).verify(SIGNATURE[:63], b"data")),
        (InvalidSignature, lambda: PUBLIC.verify(SIGNATURE, b"data\0")),
    ],
)
def test_refusals(error, call):
    with pytest.raises(error):
        call()


def test_each_rule_reaches_the_library():
    neutral = (1).to_bytes(32, "little")
    key = Ed25519PublicKey.from_public_bytes(neutral)
    for y, expected in ((1, [False, True, False, True]), (2**255 - 18, [False, True, False, False])):
        signature = y.to_bytes(64, "little")
        assert [is_valid(key.verify, signature, b"", rule=rule) for rule in Rule] == expected
        assert [is_valid(verify_batch, [(key, signature, b"")], rule=rule) for rule in Rule] == expected
        assert is_valid(Verifier(key, rule=Rule.OPENSSL).verify, signature, b"") == expected[3]


def test_contexts_and_rfc_8032s_prehashed_vector():
    signature = KEY.sign(b"data", context=b"a")
    assert [is_valid(PUBLIC.verify, signature, b"data", context=c) for c in (b"a", b"b", None)] == [True, False, False]
    seed = bytes.fromhex("833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42")
    key, digest = Ed25519PrivateKey.from_private_bytes(seed), hashlib.sha512(b"abc").digest()
    assert key.sign_prehashed(digest).hex().startswith("98a70222f0b8121aa9d30f813d683f80")
    assert is_valid(key.public_key().verify_prehashed, key.sign_prehashed(digest), digest)


@pytest.mark.parametrize("count", [0, 1, 40])
def test_many_at_once_are_the_single_calls(count):
    requests = [(Ed25519PrivateKey.generate(), bytes(30 * i)) for i in range(count)]
    assert sign_many(iter(requests)) == [key.sign(data) for key, data in requests]
    secrets, zero = [X25519PrivateKey.generate() for _ in range(count)], X25519PublicKey.from_public_bytes(bytes(32))
    assert public_key_many(secrets) == [secret.public_key() for secret in secrets]
    pairs = [(SECRET, zero), *((secret, POINT) for secret in secrets)]
    assert exchange_many(pairs) == [None, *(secret.exchange(POINT) for secret in secrets)]


def test_a_batch_names_the_invalid_entries():
    entries = [(PUBLIC, SIGNATURE, b"data")] * 40
    entries[3], entries[30] = (PUBLIC, SIGNATURE, b""), (PUBLIC, b"short", b"data")
    with pytest.raises(InvalidSignature) as refusal:
        verify_batch(entries)
    assert refusal.value.args == ([3, 30],)


def test_no_buffer_is_kept_after_a_refusal():
    data = bytearray(4)
    for call in (lambda: KEY.sign(data, context=b""), lambda: sign_many([(KEY, data), (KEY, "text")])):
        with pytest.raises((TypeError, ValueError)):
            call()
        data.append(0)  # which raises BufferError while anything has a view of it
    assert len(data) == 6


def test_repr_shows_no_secret():
    for key in (KEY, SECRET):
        assert repr(key) == object.__repr__(key)


def test_other_threads_run_meanwhile():
    """With so long an interval, only a release of the GIL lets the other thread take it."""
    data, ran, go = bytes(2**24), [], threading.Event()
    other = threading.Thread(target=lambda: (go.wait(), ran.append(True)))
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(KEY.sign(data) and ran for _ in range(100))
    finally:
        sys.setswitchinterval(usual)
        other.join()
