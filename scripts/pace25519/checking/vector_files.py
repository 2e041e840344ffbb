"""Reads a folder of Ed25519 vectors, in the formats of the authors' sign.input and of C2SP's CCTV."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import webencodings

from .. import progress
from ..errors import InputError
from .calls import Case
from .known_answers.ed25519 import batch
from .known_answers.shared import opening, prepared, signing

FAMILY = "crypto_sign/ed25519"
BATCH_SIZE, BATCH_BYTES = 64, 504  # the second is what a record of harness/sign_batch.c holds
REFUSING_FLAGS = {"non_canonical_A", "non_canonical_R", "low_order_A", "low_order_R"}


@dataclass(frozen=True)
class _EdgeCase:
    key: str
    sig: str
    msg: str  # text, not hex
    flags: list[str] | None = None


def _unhex(place: str, what: str, text: str, size: int | None = None) -> bytes:
    try:
        value = bytes.fromhex(text)
    except ValueError:
        raise InputError(f"{place}: the {what} is not an even number of hex digits") from None
    if size is not None and len(value) != size:
        raise InputError(f"{place}: the {what} has {len(value)} bytes, not {size}")
    return value


def _signatures(path: Path, text: str) -> Iterator[list[Case]]:
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        place, fields = f"{path} line {number}", line.removesuffix(":").split(":")
        if len(fields) != 4:
            raise InputError(f"{place}: expected secret key:public key:message:signed message:, in hex")
        secret, key = _unhex(place, "secret key", fields[0], 64), _unhex(place, "public key", fields[1], 32)
        message = _unhex(place, "message", fields[2])
        signed = _unhex(place, "signed message", fields[3], 64 + len(message))
        if secret[32:] != key or signed[64:] != message:
            raise InputError(f"{place}: the secret key must end in the public key, and the last field in the message")
        yield list(signing(place, secret[:32], key, signed))


def _edge_cases(path: Path, text: str) -> Iterator[list[Case]]:
    try:
        entries = msgspec.json.decode(text, type=list[_EdgeCase])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path} is not a JSON list of objects with key, sig, msg and flags: {error}") from None
    for index, entry in enumerate(entries):
        place, message = f"{path} entry {index}", entry.msg.encode()
        key, signature = _unhex(place, "key", entry.key, 32), _unhex(place, "sig", entry.sig, 64)
        yield [opening(place, key, signature + message, None if REFUSING_FLAGS & {*(entry.flags or ())} else message)]


READERS: dict[str, Callable[[Path, str], Iterator[list[Case]]]] = {
    ".txt": _signatures,
    ".input": _signatures,
    ".json": _edge_cases,
}


def _text(path: Path) -> str:
    try:
        return str(webencodings.decode(path.read_bytes(), "utf-8", "strict")[0])
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 or UTF-16 text, at byte {error.start}") from None


def _batches(cases: list[Case]) -> Iterator[Case]:
    opens = [case for case in cases if case.function == "open" and len(case.input) <= BATCH_BYTES]
    # One bad entry makes a batch fall back to single verification, so the good ones also go by themselves.
    valid = [case for case in opens if case.output is not None]
    for entries in (opens, valid if valid != opens else []):
        for at in range(0, len(entries), BATCH_SIZE):
            yield batch(f"a batch from {entries[at].label}", entries[at : at + BATCH_SIZE])


def read(folder: Path) -> dict[str, list[Case]]:
    """The cases by family: each vector alone, under a prepared key and in a batch. Says what it read and left out."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder" if folder.exists() else f"{folder} does not exist")
    cases: list[Case] = []
    for path in sorted(folder.iterdir()):
        reader = READERS.get(path.suffix.lower())
        if reader is None or path.name.startswith(".") or path.is_dir():
            progress.say(f"Left out {path}")
            continue
        vectors = list(reader(path, _text(path)))
        if not vectors:
            raise InputError(f"{path} holds no vector")
        singles = [case for vector in vectors for case in vector]
        refused = sum(case.output is None for case in singles)
        progress.say(f"Read {path}: {len(vectors)} vectors, of which {refused} must be refused")
        cases += [*singles, *prepared(singles), *_batches(singles)]
    if not cases:
        raise InputError(f"{folder} holds no file whose name ends in {' or '.join(READERS)}")
    return {FAMILY: cases}
