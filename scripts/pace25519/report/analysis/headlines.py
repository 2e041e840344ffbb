"""Which of an operation's measurements get a table, and what they are called."""

import re
from collections.abc import Iterable

from ...building.operations import KEYPAIR, OPERATIONS, Job
from ...runs import TRY_METRIC
from . import lengths
from .figures import Figure, Sheet

# In the order of the report. Any other operation follows under SUPERCOP's name for it.
TITLES = {
    "crypto_sign": "Signatures",
    "crypto_scalarmult": "X25519 and other scalar multiplication",
    "crypto_dh": "Key agreement",
    "crypto_kem": "Key encapsulation",
    "crypto_encrypt": "Public-key encryption",
    "crypto_hash": "Hashing",
    "crypto_hashblocks": "Hash compression",
}
# For operations that `bench` does not measure.
_OTHERS = {
    "crypto_kem": (KEYPAIR, Job("", "enc_cycles", title="encapsulate"), Job("", "dec_cycles", title="decapsulate")),
    "crypto_encrypt": (
        KEYPAIR,
        Job("", "cycles", 59, "encrypt 59 bytes"),
        Job("", "open_cycles", 59, "decrypt 59 bytes"),
    ),
}
_TRIED = {
    "crypto_sign": "sign and verify 1536 bytes",
    "crypto_scalarmult": "multiply the base point twice and a point twice",
}
USUAL_LENGTH = 1536


def title(operation: str) -> str:
    return TITLES.get(operation, operation)


def in_order(operations: Iterable[str]) -> list[str]:
    found = set(operations)
    return [name for name in TITLES if name in found] + sorted(found - TITLES.keys())


def trial(operation: str) -> Job:
    """The one figure that SUPERCOP takes of every build."""
    return Job("", TRY_METRIC, title=f"{_TRIED.get(operation, 'run the selection test')} (try)")


def verb(job: Job) -> str:
    """What the job does, without its length."""
    return re.split(r" (?:at length|on)? ?\b[0-9]+\b", job.title or "")[0]


def _stand_in(operation: str, metric: str, measured: set[int | None]) -> Job:
    name = metric.removesuffix("cycles").strip("_") or "the main function"

    def distance(length: int | None) -> tuple[int, int]:
        message, _ = lengths.unpack(operation, length or 0)
        return abs(message - USUAL_LENGTH), length or 0

    length = min(measured, key=distance)
    return Job("", metric, length, f"run {name}" + ("" if length is None else f" {lengths.words(operation, length)}"))


def jobs(sheet: Sheet, operation: str, families: Iterable[str] | None = None) -> list[Job]:
    """The usual ones. Where a run lacks those, or there are none, each metric near 1536 bytes."""
    measured: dict[str, set[int | None]] = {}
    for family in sheet.operations.get(operation, ()) if families is None else families:
        for m in sheet.measurements(family):
            if m.metric.endswith("cycles"):
                measured.setdefault(m.metric, set()).add(m.length)
    known = OPERATIONS[operation].jobs if operation in OPERATIONS else _OTHERS.get(operation, ())
    usual = [job for job in known if job.title]
    found = [job for job in usual if job.length in measured.get(job.metric, ())]
    lacking = ({job.metric for job in usual} if usual else measured.keys()) - {job.metric for job in found}
    return found + [_stand_in(operation, metric, measured[metric]) for metric in sorted(lacking & measured.keys())]


def divisor(job: Job) -> int:
    return job.length if job.per_byte and job.length else job.items


def places(job: Job) -> int:
    return 2 if job.per_byte else 0


def describe(job: Job, unit: str) -> str:
    return f"{unit}{' per byte' * job.per_byte} to {job.title}"


def value(job: Job, figure: Figure) -> float:
    """As a table shows it: for each byte, signature or step."""
    return figure.shown.q2 / divisor(job)
