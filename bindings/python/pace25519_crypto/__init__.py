"""Ed25519 and X25519 from libpace25519, under the names that the cryptography package uses.

Data may be any bytes-like object. Text raises TypeError, and a key of the wrong length raises ValueError. Keys may be
shared between threads, and other threads run during every operation on the curve.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import IntEnum
from typing import TYPE_CHECKING, Self, TypeVar

from . import _native
from ._native import backend

if TYPE_CHECKING:
    from typing_extensions import Buffer

__all__ = [
    "Ed25519PrivateKey",
    "Ed25519PublicKey",
    "InvalidSignature",
    "Rule",
    "Verifier",
    "X25519PrivateKey",
    "X25519PublicKey",
    "backend",
    "exchange_many",
    "public_key_many",
    "sign_many",
    "verify_batch",
]

T = TypeVar("T")


class InvalidSignature(Exception):  # noqa: N818 (it is cryptography's name)
    """The signature is not valid for this key and data."""


class Rule(IntEnum):
    """Which crafted signatures are valid; pace25519.h defines each. OPENSSL gives the verdicts of cryptography."""

    RFC8032 = 0
    ZIP215 = 1
    LIBSODIUM = 2
    OPENSSL = 3


def _of_kind(kind: type[T], key: T) -> T:
    """The two curves' keys have the same length, so only their types tell them apart."""
    if not isinstance(key, kind):
        raise TypeError(f"expected an {kind.__name__}, not {type(key).__name__}")
    return key


class _PublicKey:
    __slots__ = ("_bytes",)

    def __init__(self, data: Buffer) -> None:
        self._bytes = _native.public_bytes(data)

    @classmethod
    def from_public_bytes(cls, data: Buffer) -> Self:
        return cls(data)

    def public_bytes_raw(self) -> bytes:
        return self._bytes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._bytes == other._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._bytes.hex()}>"


class _PrivateKey:
    """The secret stays outside Python's memory, and is wiped when the key is freed."""

    __slots__ = ("_secret",)

    def __init__(self, secret: _native.Secret) -> None:
        self._secret = secret

    @classmethod
    def generate(cls) -> Self:
        return cls(_native.new_secret())

    @classmethod
    def from_private_bytes(cls, data: Buffer) -> Self:
        return cls(_native.new_secret(data))

    def private_bytes_raw(self) -> bytes:
        """A copy, which Python never wipes."""
        return _native.secret_bytes(self._secret)

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Ed25519PublicKey(_PublicKey):
    __slots__ = ()

    def verify(
        self, signature: Buffer, data: Buffer, *, context: Buffer | None = None, rule: Rule = Rule.RFC8032
    ) -> None:
        """Raises InvalidSignature unless it is valid. With a context of 1 to 255 bytes, this is Ed25519ctx."""
        if context is None:
            valid = _native.verify(signature, self._bytes, data, rule)
        else:
            valid = _native.verify(signature, self._bytes, data, rule, context)
        if not valid:
            raise InvalidSignature

    def verify_prehashed(
        self, signature: Buffer, digest: Buffer, *, context: Buffer = b"", rule: Rule = Rule.RFC8032
    ) -> None:
        """Ed25519ph, given the SHA-512 of the data."""
        if not _native.verify(signature, self._bytes, digest, rule, context, True):
            raise InvalidSignature


class Ed25519PrivateKey(_PrivateKey):
    __slots__ = ("_public",)

    def __init__(self, secret: _native.Secret) -> None:
        self._secret, self._public = secret, _native.make_signer(secret)

    def public_key(self) -> Ed25519PublicKey:
        return Ed25519PublicKey(self._public)

    def sign(self, data: Buffer, *, context: Buffer | None = None) -> bytes:
        """With a context of 1 to 255 bytes, this is Ed25519ctx."""
        return _native.sign(self._secret, data) if context is None else _native.sign(self._secret, data, context)

    def sign_prehashed(self, digest: Buffer, *, context: Buffer = b"") -> bytes:
        """Ed25519ph, given the SHA-512 of the data."""
        return _native.sign(self._secret, digest, context, True)


class Verifier:
    """A public key with a table of its multiples. It verifies several times as fast, and pays after a few uses."""

    __slots__ = ("_table",)

    def __init__(self, key: Ed25519PublicKey, *, rule: Rule = Rule.RFC8032) -> None:
        """Raises ValueError for a key under which the rule refuses every signature."""
        self._table = _native.new_verifier(_of_kind(Ed25519PublicKey, key)._bytes, rule)

    def verify(self, signature: Buffer, data: Buffer) -> None:
        if not _native.verifier_verify(self._table, signature, data):
            raise InvalidSignature


def verify_batch(entries: Iterable[tuple[Ed25519PublicKey, Buffer, Buffer]], *, rule: Rule = Rule.RFC8032) -> None:
    """Verifies each (key, signature, data). The InvalidSignature has one argument: the list of the invalid places."""
    plain = [(_of_kind(Ed25519PublicKey, key)._bytes, signature, data) for key, signature, data in entries]
    verdicts = _native.verify_batch(plain, rule)
    if not all(verdicts):
        raise InvalidSignature([place for place, valid in enumerate(verdicts) if not valid])


def sign_many(requests: Iterable[tuple[Ed25519PrivateKey, Buffer]]) -> list[bytes]:
    """The signature of each (key, data)."""
    return _native.sign_many([(_of_kind(Ed25519PrivateKey, key)._secret, data) for key, data in requests])


class X25519PublicKey(_PublicKey):
    __slots__ = ()


class X25519PrivateKey(_PrivateKey):
    __slots__ = ()

    def public_key(self) -> X25519PublicKey:
        return X25519PublicKey(_native.x25519_public(self._secret))

    def exchange(self, peer_public_key: X25519PublicKey) -> bytes:
        """Raises ValueError for a public key of small order. Hash the result before you use it as a key."""
        shared = _native.x25519(self._secret, _of_kind(X25519PublicKey, peer_public_key)._bytes)
        if shared is None:
            raise ValueError("the public key has small order")
        return shared


def public_key_many(keys: Iterable[X25519PrivateKey]) -> list[X25519PublicKey]:
    found = _native.x25519_public_many([(_of_kind(X25519PrivateKey, key)._secret,) for key in keys])
    return [X25519PublicKey(each) for each in found]


def exchange_many(pairs: Iterable[tuple[X25519PrivateKey, X25519PublicKey]]) -> list[bytes | None]:
    """The shared secret of each pair, or None where the public key has small order."""
    return _native.x25519_many(
        [(_of_kind(X25519PrivateKey, own)._secret, _of_kind(X25519PublicKey, peer)._bytes) for own, peer in pairs]
    )
