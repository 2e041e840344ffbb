"""SUPERCOP's operations: their C functions, the size of their checksums, and what is timed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

OUT, IN, LENGTH = "unsigned char *", "const unsigned char *", "unsigned long long"
SIGNING = f"{OUT}, {LENGTH} *, {IN}, {LENGTH}, {IN}"
HASHING = f"{OUT}, {IN}, {LENGTH}"
KEYED_SIZES = {"BYTES": "outputbytes", "PUBLICKEYBYTES": "publickeybytes", "SECRETKEYBYTES": "secretkeybytes"}


@dataclass(frozen=True)
class Job:
    """One thing to time."""

    function: str  # its name in the harness
    metric: str  # its name in SUPERCOP's data
    length: int | None = None
    title: str | None = None  # only a headline job has one, and gets a table of all builds
    per_byte: bool = False
    needs: str | None = None  # a function, under CRYPTO_NAMESPACE, that not every implementation has
    cold: bool = False  # with code and tables in no cache
    costly: bool = False  # timed only in each implementation's fastest build
    items: int = 1  # signatures, or other jobs, in each call
    turns: float = 1  # per round
    warm_up: int = 2  # calls per turn that are not kept
    calls: int = 6  # calls per turn that are


@dataclass(frozen=True)
class Rate:
    """A job whose rate by the wall clock is measured too, and the three metrics that come of it."""

    title: str
    name: str
    job: Job

    def _as(self, suffix: str) -> Job:
        return replace(self.job, metric=f"{self.name}_{suffix}")

    @property
    def alone(self) -> Job:
        return self._as("alone_persecond")

    @property
    def loaded(self) -> Job:
        return self._as("loaded_persecond")

    @property
    def slowest(self) -> Job:
        return self._as("slowest_nanoseconds")


@dataclass(frozen=True)
class Operation:
    parameters: Mapping[str, str]  # by the suffix of each function's name
    size_names: Mapping[str, str]  # a number in api.h -> its name in SUPERCOP's data
    checksum_rounds: tuple[int, int]  # small, big
    jobs: tuple[Job, ...]
    rates: tuple[Rate, ...] = ()


def _message_lengths() -> list[int]:
    lengths = [0]
    while (following := lengths[-1] + 1 + lengths[-1] // 4) <= 100_000:
        lengths.append(following)
    return lengths


def _headline(job: Job, title: str) -> Job:
    return replace(job, title=title, turns=12)


def _sweep(headline: Job) -> list[Job]:
    return [
        headline
        if n == headline.length
        else Job(headline.function, headline.metric, n, turns=1 / 2, warm_up=1, calls=4)
        for n in _message_lengths()
    ]


def _hashing(function: str, lengths: list[int], headlines: tuple[int, ...]) -> list[Job]:
    jobs = (Job(function, "cycles", n, per_byte=True) for n in lengths)
    return [_headline(job, f"hash {job.length} bytes") if job.length in headlines else job for job in jobs]


def _batch(size: int, function: str = "batch") -> Job:
    """A large batch is its own warm-up, and each call averages over many signatures, so it gets few calls."""
    job = Job(function, f"open_{function}{size}_cycles", 59, needs="open_batch", items=size, costly=size > 64)
    return job if size < 16 else replace(job, warm_up=0, calls=1, turns=max(1 / 2, min(3, 192 / size)))


def _at_once(single: Job, count: int = 16) -> Job:
    name = f"{single.function}_at_once"
    return Job(name, f"{name}{count}_cycles", single.length, needs=name, items=count, turns=3, warm_up=1, calls=2)


KEYPAIR = _headline(Job("keypair", "keypair_cycles"), "generate a key pair")
SIGN = _headline(Job("sign", "cycles", 59), "sign 59 bytes")
OPEN = _headline(Job("open", "open_cycles", 59), "verify 59 bytes")
BASE = _headline(Job("base", "base_cycles"), "multiply the base point")
MULT = _headline(Job("mult", "cycles"), "multiply a point")
AGREE = _headline(Job("agree", "cycles"), "compute a shared secret")
PREPARED = _headline(
    Job("prepared", "open_prepared_cycles", 59, needs="open_prepared"), "verify 59 bytes with a prepared key"
)
PREPARE = Job("prepare_key", "prepare_key_cycles", needs="prepare_key")
COLD_SIGN = Job("sign", "cold_cycles", 59, cold=True, warm_up=1, calls=4)
COLD_OPEN = replace(COLD_SIGN, function="open", metric="open_cold_cycles")
# Read from the object files, and stored like any other measurement.
CODE_SIZE, TABLE_SIZE = Job("", "code_size"), Job("", "table_size")
# The core's frequency around a build's headline calls, once for each turn.
CLOCK = Job("", "clock_persecond")
BATCHES = {size: _batch(size) for size in (1, 2, 3, *(2**k for k in range(2, 13)))}
INVALID = {
    f"{size} invalid, {how}": replace(_batch(size, function), turns=1, costly=True)
    for size in (8, 64)
    for how, function in (("as a batch", "invalid_batch"), ("one by one", "invalid_singly"))
} | {"64, one invalid": replace(_batch(64, "one_bad_batch"), costly=True)}
# By the single job.
AT_ONCE = {single: _at_once(single) for single in (SIGN, BASE, MULT)}
RATES = (Rate("sign", "sign", SIGN), Rate("verify", "open", OPEN), Rate("batch of 64", "open_batch64", BATCHES[64]))

# The figure by which SUPERCOP picks an implementation.
TRY = Job("try", "try", 1536)

OPERATIONS = {
    "crypto_sign": Operation(
        {"": SIGNING, "_open": SIGNING, "_keypair": f"{OUT}, {OUT}"},
        KEYED_SIZES,
        (8, 64),
        (
            KEYPAIR,
            *_sweep(SIGN),
            *_sweep(OPEN),
            PREPARED,
            PREPARE,
            COLD_SIGN,
            COLD_OPEN,
            *BATCHES.values(),
            *INVALID.values(),
            AT_ONCE[SIGN],
        ),
        RATES,
    ),
    "crypto_scalarmult": Operation(
        {"": f"{OUT}, {IN}, {IN}", "_base": f"{OUT}, {IN}"},
        {"BYTES": "outputbytes", "SCALARBYTES": "scalarbytes"},
        (64, 512),
        (BASE, MULT, AT_ONCE[BASE], AT_ONCE[MULT]),
    ),
    "crypto_dh": Operation(
        {"": f"{OUT}, {IN}, {IN}", "_keypair": f"{OUT}, {OUT}"},
        KEYED_SIZES,
        (64, 512),
        (KEYPAIR, AGREE),
    ),
    "crypto_hash": Operation(
        {"": HASHING},
        {"BYTES": "outputbytes"},
        (64, 512),
        # The signature lengths, and those of the eBASH tables.
        tuple(_hashing("hash", sorted({*_message_lengths(), 8, 64, 576, 1536, 4096}), (64, 4096))),
    ),
    "crypto_hashblocks": Operation(
        {"": HASHING},
        {"STATEBYTES": "statebytes"},
        (4096, 32768),
        tuple(_hashing("blocks", [128, 1536, 4096], (4096,))),
    ),
}


def is_headline(job: Job) -> bool:
    """Whether summaries show it, so that it is settled first and a gate judges it."""
    return job.title is not None or job == BATCHES[64]
