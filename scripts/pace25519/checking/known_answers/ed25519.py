"""Ed25519: values from RFC 8032, and edge cases answered by the Python reference."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from ... import reference
from ...errors import CheckError
from ...reference import NEUTRAL, B, L, P, Point, add, encode, multiply, pack
from ...running.worker import Worker
from ..calls import FILLER, REFUSED, Case
from .shared import MESSAGE_SIZES, fixed_bytes, opening, prepared, signing

# RFC 8032, section 7.1, tests 1 and 2: seed, public key, message, signature.
RFC_8032 = [
    (
        "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
        "",
        "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
        "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    ),
    (
        "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
        "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
        "72",
        "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
        "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
    ),
]


@cache
def small_order_points() -> list[Point]:
    """k times a point of order 8, for k from 0 to 7."""
    points = (reference.decode(pack(y)) for y in range(2, 100))
    generator = next(t for t in (multiply(L, p) for p in points if p) if multiply(4, t) != NEUTRAL)
    return [multiply(k, generator) for k in range(8)]


def _doubtful_signatures() -> Iterator[tuple[str, bytes, bytes]]:
    a, r, message = reference.number(fixed_bytes("a", 31)), reference.number(fixed_bytes("r", 31)), b"one rule"
    public, commitment, torsion = multiply(a, B), multiply(r, B), small_order_points()

    def signature(secret: int, key: bytes, nonce: int, encoded: bytes) -> tuple[bytes, bytes]:
        return key, encoded + pack((nonce + reference.hash_to_scalar(encoded, key, message) * secret) % L) + message

    for k in (1, 2, 4):
        order = 8 // k
        yield f"an order-{order} part in A", *signature(a, encode(add(public, torsion[k])), r, encode(commitment))
        yield f"an order-{order} part in R", *signature(a, encode(public), r, encode(add(commitment, torsion[k])))
    # The equation holds for each of these.
    for k in range(8):
        yield f"A = {k} times a point of order 8", *signature(0, encode(torsion[k]), r, encode(commitment))
        yield f"R = {k} times a point of order 8", *signature(a, encode(public), 0, encode(torsion[k]))
    yield "a key and a signature of zeros", bytes(32), bytes(64) + message
    # Each would be valid if it were decoded leniently.
    for label, y in (("y = p", P), ("y = p + 1", P + 1), ("x = -0", 2**255 + 1), ("x = -0, y = -1", 2**255 + P - 1)):
        yield f"A with {label}", *signature(0, pack(y), r, encode(commitment))
        yield f"R with {label}", *signature(a, encode(public), 0, pack(y))
    yield "A off the curve", *signature(0, pack(2), r, encode(commitment))
    yield "R off the curve", *signature(a, encode(public), 0, pack(2))
    yield "the wrong sign of R", *signature(a, encode(public), r, encode(reference.negate(commitment)))
    for label, s in (("S = 0", 0), ("S = L - 1", L - 1), ("S = L", L)):  # only such a key leaves S to be chosen
        yield f"{label} under the neutral key", encode(NEUTRAL), encode(multiply(s, B)) + pack(s)

    key, good = signature(a, encode(public), r, encode(commitment))
    yield "S + L", key, good[:32] + pack(reference.number(good[32:64]) + L) + message
    yield "a changed message", key, good + b"!"
    for size in (0, 63):
        yield f"an input of {size} bytes", key, good[:size]


def _single_signatures() -> Iterator[Case]:
    for i, row in enumerate(RFC_8032, start=1):
        seed, key, message, signature = map(bytes.fromhex, row)
        yield from signing(f"RFC 8032's test {i}", seed, key, signature + message)
    for size in MESSAGE_SIZES:
        seed = fixed_bytes(("seed", size), 32)
        signed = reference.sign(seed, fixed_bytes(size, size))
        yield from signing(f"a message of {size} bytes", seed, reference.public_key(seed), signed)
    for label, key, signed in _doubtful_signatures():
        yield opening(label, key, signed, reference.open_signed(key, signed))


def batch(label: str, entries: list[Case]) -> Case:
    """The entries as the records of harness/sign_batch.c."""

    def record(text: bytes | None) -> bytes:
        return ((REFUSED if text is None else len(text)).to_bytes(8, "little") + (text or b"")).ljust(512, FILLER)

    output, signed = (
        b"".join(map(record, texts)) for texts in ([e.output for e in entries], [e.input for e in entries])
    )
    status = -any(entry.output is None for entry in entries)
    keys = b"".join(entry.key for entry in entries)
    return Case(label, "open_batch", output, signed, keys, overlaps=(), status=status, needs="open_batch")


def _cancelling(entry: Case, step: int) -> Case:
    s = (reference.number(entry.input[32:64]) + step) % L
    return replace(entry, input=entry.input[:32] + pack(s) + entry.input[64:], output=None)


def cases() -> Iterator[Case]:
    singles = list(_single_signatures())
    yield from singles
    opens = [case for case in singles if case.function == "open"]
    yield from prepared(opens)
    valid = [case for case in opens if case.output is not None]
    yield batch("no signatures", [])
    yield batch("one signature", valid[:1])
    yield batch("valid signatures", valid)
    yield batch("valid and invalid signatures", opens)
    yield batch("two errors that cancel in a plain sum", [*valid, _cancelling(valid[0], 1), _cancelling(valid[1], -1)])


def interoperate(worker: Worker) -> None:
    """All that can be asked of a signer that adds randomness: it and the reference accept each other's signatures."""
    seed, key, message, signature = map(bytes.fromhex, RFC_8032[1])

    def call(function: str, text: bytes, secret_or_public: bytes) -> bytes | None:
        reply = worker.call(function, len(text), (0, 128, 256), bytes(128) + text.ljust(128) + secret_or_public)
        return None if reply.status else reply.memory[: reply.out_length]

    if reference.open_signed(key, call("sign", message, seed + key) or b"") != message:
        raise CheckError("makes a signature that the reference refuses")
    if (call("open", signature + message, key), call("open", signature + b"!", key)) != (message, None):
        raise CheckError("gives the wrong verdict on RFC 8032's test 2")
