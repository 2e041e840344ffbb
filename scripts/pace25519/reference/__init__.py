"""Ed25519 and X25519 as their specifications state them. Slow and not constant-time: an oracle, not a library."""

import hashlib

from .eddsa import Bits as Bits
from .eddsa import EdDSA as EdDSA
from .eddsa import Encoding as Encoding
from .edwards import NEUTRAL as NEUTRAL
from .edwards import Point as Point
from .fields import ExtensionField as ExtensionField
from .fields import Field as Field
from .montgomery import ladder

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
B = Point(15112221349535400772501151409588531511454012693041857206046113283949847762202, 4 * pow(5, -1, P) % P)


def _sha512(string: Bits) -> Bits:
    if string.length % 8:
        raise ValueError("this SHA-512 takes whole bytes")
    return Bits.of(hashlib.sha512(bytes(string)).digest())


ED25519 = EdDSA(256, _sha512, Field(P), Encoding(), D, L, B)
add, negate, multiply = ED25519.add, ED25519.negate, ED25519.multiply


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def pack(value: int) -> bytes:
    return value.to_bytes(32, "little")


def encode(p: Point) -> bytes:
    return bytes(ED25519.encode(p))


def decode(data: bytes) -> Point | None:
    return ED25519.decode(Bits.of(data))


def clamp(data: bytes) -> int:
    return ED25519.clamp(number(data))


def hash_to_scalar(*parts: bytes) -> int:
    return _sha512(Bits.of(b"".join(parts))).value % L


def public_key(seed: bytes) -> bytes:
    return bytes(ED25519.public_key(Bits.of(seed)))


def sign(seed: bytes, message: bytes) -> bytes:
    """The signed message: R, S, then the message."""
    return bytes(ED25519.sign(Bits.of(seed), Bits.of(message))) + message


def _has_small_order(encoding: bytes) -> bool:
    point = decode(encoding)
    return point is not None and multiply(8, point) == NEUTRAL


def open_signed(key: bytes, signed: bytes) -> bytes | None:
    """The message, if the signature before it is valid by the paper's rule, and neither A nor R has small order."""
    valid = ED25519.verify(Bits.of(key), Bits.of(signed[64:]), Bits.of(signed[:64]))
    return signed[64:] if valid and not _has_small_order(key) and not _has_small_order(signed[:32]) else None


def x25519(scalar: bytes, point: bytes) -> bytes:
    """The u of nP, on the curve or its twist, with 0 for the point at infinity."""
    (u, z), _ = ladder(P, 486662, clamp(scalar), number(point) % 2**255)
    return pack(u * pow(z, P - 2, P) % P)
