"""Who wins each of the usual jobs in one run, and by how much ours leads its fastest rival."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...building.operations import BASE, BATCHES, COLD_OPEN, COLD_SIGN, KEYPAIR, MULT, OPEN, PREPARED, SIGN, Job
from . import headlines
from .figures import TRY, Figure, Ranked, Sheet
from .naming import COMMON_NAMES, CURVE25519, ED25519, LIBRARIES, family_order

# The peers that are the fastest public code at some job on some CPU. A ratio taken without one may flatter us.
FAST_PEERS = {
    ED25519: ("awslc", "crrl", "dalek", "lib25519", "tape"),
    CURVE25519: ("awslc", "lib25519", "s2n-bignum"),
}
COLD = {SIGN: ("signing", COLD_SIGN), OPEN: ("verifying", COLD_OPEN)}


@dataclass(frozen=True)
class Event:
    """A job of one primitive."""

    label: str  # where the primitive is known
    family: str
    job: Job
    words: str = ""  # what follows the primitive's name, if not the label
    detail: str = ""  # the size of the job
    minor: bool = False  # the plot leaves it out

    @property
    def name(self) -> str:
        primitive = COMMON_NAMES.get(self.family) or f"{self.family.partition('/')[2]}:"
        return f"{primitive} {self.words or self.label}"


MESSAGE = f"{SIGN.length} bytes"
USUAL = (
    Event("key pair", ED25519, KEYPAIR),
    Event("sign", ED25519, SIGN, detail=MESSAGE),
    Event("verify", ED25519, OPEN, detail=MESSAGE),
    Event("batch 64", ED25519, BATCHES[64], "verify in a batch of 64", "per signature"),
    Event("prepared", ED25519, PREPARED, "verify with a prepared key", MESSAGE, minor=True),
    Event("X25519 base", CURVE25519, BASE, "public key", minor=True),
    Event("X25519", CURVE25519, MULT, "shared secret"),
)
# The one figure that SUPERCOP takes of the losers too.
TRIALS = {
    ED25519: Event("sign + verify", ED25519, headlines.trial("crypto_sign"), detail="1536 bytes"),
    CURVE25519: Event(
        "X25519 exchange", CURVE25519, headlines.trial("crypto_scalarmult"), "exchange", "2 keys + 2 secrets"
    ),
}


@dataclass(frozen=True)
class Standing:
    event: Event
    ranked: tuple[Ranked, ...]  # each implementation's fastest build
    outside: Figure | None  # the best of a library or of another author
    outside_job: Job  # plain verification, where that beats every rival's batches or prepared keys
    ours: Figure | None  # the best of this package

    @property
    def winners(self) -> list[Figure]:
        return [entry.figure for entry in self.ranked if entry.rank == 1]

    @property
    def lead(self) -> float | None:
        """The rival's time over ours. Below 1, we are behind."""
        if self.outside is None or self.ours is None or min(self.ours.shown.q2, self.outside.shown.q2) <= 0:
            return None
        return headlines.value(self.outside_job, self.outside) / headlines.value(self.event.job, self.ours)

    @property
    def stands_in(self) -> bool:
        return self.outside_job != self.event.job

    @property
    def is_rough(self) -> bool:
        return any(figure.doubtful or figure.disturbed for figure in (self.ours, self.outside) if figure)

    def is_clear(self, sheet: Sheet) -> bool:
        """Whether ours and the rival stand apart, by the rule of every ranking."""
        if self.ours is None or self.outside is None:
            return False
        scale = self.event.job.items / self.outside_job.items
        if (self.lead or 0) > 1:
            return sheet.apart(self.outside, self.ours, 1 / scale)
        return sheet.apart(self.ours, self.outside, scale)


def standing(sheet: Sheet, event: Event) -> Standing | None:
    def first(job: Job, *, ours: bool) -> Figure | None:
        owner = sheet.names.identities.owner
        return next((f for f in sheet.all(event.family, job) if (owner(f.build) == "ours") == ours), None)

    figures, job = sheet.best(event.family, event.job), event.job
    if not figures:
        return None
    rivals = [(found, way) for way in (job, *[OPEN] * bool(job.needs)) if (found := first(way, ours=False))]
    outside, outside_job = min(rivals, key=lambda each: headlines.value(each[1], each[0]), default=(None, job))
    return Standing(event, tuple(sheet.rank(figures)), outside, outside_job, first(job, ours=True))


def when_cold(sheet: Sheet, warm: Standing) -> Standing | None:
    """The same implementation of ours in a lone call, against the rival that is then the fastest."""
    if warm.ours is None or warm.event.job not in COLD:
        return None
    label, job = COLD[warm.event.job]
    found, name = standing(sheet, Event(label, warm.event.family, job)), warm.ours.build.implementation
    ours = next((f for f in sheet.all(warm.event.family, job) if f.build.implementation == name), None)
    return replace(found, ours=ours) if found else None


def unraced(sheet: Sheet, board: Sequence[Standing]) -> list[str]:
    """The fast peers that were never entered against the ratios of a run by `bench`."""
    families = {found.event.family for found in board if found.lead and sheet.names.identities.by_bench}
    builds = {m.build for family in families for m in sheet.measurements(family)}
    builds |= {each.build for family in families for each in sheet.absentees.get(family, ())}
    # By the first word, since SUPERCOP's s2n is s2n-bignum.
    entered = {build.short_name.rpartition("/")[2].partition("-")[0] for build in builds}
    peers = {peer for family in families for peer in FAST_PEERS.get(family, ())}
    return [LIBRARIES.get(peer, peer) for peer in sorted(peers) if peer.partition("-")[0] not in entered]


def untimed_rivals(sheet: Sheet, board: Sequence[Standing]) -> list[str]:
    """Those that SUPERCOP only tried, where a separate job has a ratio."""
    names, found = sheet.names, set()
    for family in {each.event.family for each in board if each.lead and each.event.job.metric != TRY.metric}:
        measured = {m.build.implementation for m in sheet.measurements(family) if m.metric != TRY.metric}
        tried = (figure.build for figure in sheet.all(family, TRY) if figure.build.implementation not in measured)
        found |= {names.directory(build) for build in tried if names.identities.owner(build) != "ours"}
    return sorted(found)


def only_tried(sheet: Sheet, family: str) -> bool:
    """Whether some build has no figure but that of its `try` line."""
    measured = {m.build for m in sheet.measurements(family) if m.metric != TRY.metric}
    return any(figure.build not in measured for figure in sheet.all(family, TRY))


def families(sheet: Sheet) -> list[str]:
    """In the order of the report, but with the research primitives last."""
    found = [family for operation in headlines.in_order(sheet.operations) for family in sheet.operations[operation]]
    return sorted(found, key=lambda family: family_order(family)[0])


def _events(sheet: Sheet, family: str) -> Iterator[Event]:
    operation = family.partition("/")[0]
    yield from [event for event in USUAL if event.family == family] or (
        Event(job.title or "", family, job, detail="per byte" * job.per_byte)
        for job in headlines.jobs(sheet, operation, [family])
    )
    if only_tried(sheet, family):
        yield TRIALS.get(family) or Event("SUPERCOP's selection test", family, headlines.trial(operation))


def of_family(sheet: Sheet, family: str) -> list[Standing]:
    return [found for event in _events(sheet, family) if (found := standing(sheet, event))]
