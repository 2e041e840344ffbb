"""Calls with known answers, by primitive."""

from collections.abc import Callable, Iterator
from functools import cache

from ..calls import Case
from . import curve252, curve25519, ed252, ed25519, sha512

FAMILIES: dict[str, Callable[[], Iterator[Case]]] = {
    "crypto_sign/ed25519": ed25519.cases,
    "crypto_sign/ed252": ed252.cases,
    "crypto_scalarmult/curve25519": curve25519.cases,
    "crypto_dh/curve252": curve252.cases,
    "crypto_hash/sha512": sha512.hash_cases,
    "crypto_hashblocks/sha512": sha512.block_cases,
}


@cache
def cases(family: str) -> list[Case]:
    return list(FAMILIES[family]()) if family in FAMILIES else []
