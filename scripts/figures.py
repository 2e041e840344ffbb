"""Rewrites the measured tables of the manual from stored runs, or with --check lists the pages that are stale.

A table stands between `<!-- figures: NAME -->` and `<!-- end of figures -->`, and BLOCKS gives each NAME its runs.
"""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from pace25519 import atomic, progress
from pace25519.building import operations as jobs
from pace25519.building.operations import Job
from pace25519.data import store
from pace25519.errors import InputError
from pace25519.report.analysis import headlines, processors, quoted, standings
from pace25519.report.analysis.figures import Figure, Sheet, sheets
from pace25519.report.analysis.identity import OUR_LIBRARY, OURS
from pace25519.report.analysis.naming import RESEARCH, builds_of
from pace25519.report.analysis.quoted import CURVE25519, ED25519
from pace25519.report.analysis.standings import Event

# Folders under results/.
IFMA_RUN = "icelakevm/20261229T102235Z"  # the README's tables and the records, on a CPU with IFMA
AVX2_RUN = "zen3vm/20261229T061140Z"  # and on one without
CLAIMS_RUN = "zen3vm/20261229T061140Z"  # the papers' claims
# Runs that were chosen by their figures, which every table from them must say.
PICKED: set[str] = set()

ROOT = Path(__file__).resolve().parents[1]
PAGES = ("README.md", "docs/records.md", "docs/figures.md")
BLOCK = re.compile(r"(<!-- figures: (\S+) -->\n)(?:(?!<!-- figures:).)*?(<!-- end of figures -->)", re.DOTALL)
WIDTH = 120
ED252, CURVE252 = RESEARCH

KEYPAIR, SIGN, VERIFY, BATCH, PREPARED, BASE, MULT = standings.USUAL
LARGE_BATCH = Event("batch 1024", ED25519, jobs.BATCHES[1024])
HASH = Event("SHA-512, 4096 bytes", "crypto_hash/sha512", Job("hash", "cycles", 4096))
HEADLINE_EVENTS = (KEYPAIR, SIGN, VERIFY, BATCH, MULT)
RECORD_EVENTS = (KEYPAIR, SIGN, VERIFY, BATCH, LARGE_BATCH, PREPARED, BASE, MULT, HASH)


@dataclass(frozen=True)
class Floors:
    """What our algorithms would take on one microarchitecture if only its busiest unit mattered."""

    basis: str
    steps: Mapping[str, tuple[str, str, float | None]]  # symbol -> meaning, count, cycles; None: the count is a sum
    work: Mapping[str, Mapping[Event, str]]  # directory -> each job as a sum of steps

    def cycles(self, work: str) -> float:
        total = 0.0
        for term in work.split(" + "):
            times, _, symbol = term.rpartition(" ")
            _, count, cycles = self.steps[symbol]
            total += float(times or 1) * (self.cycles(count) if cycles is None else cycles)
        return total


INVERSION = ("An inversion", "600 division steps, each 3 dependent operations", 600 * 3)
# By the report's name for the microarchitecture.
FLOORS = {
    "Ice Lake": Floors(
        "In a cycle, Ice Lake starts two `vpmadd52` of any width, or three vector operations of at most 256 bits,"
        " or two of 512.",
        {
            "M": ("Four or eight field multiplications", "51 `vpmadd52`", 51 / 2),
            "S": ("Four or eight squarings", "31 `vpmadd52`", 31 / 2),
            "R": ("Up to eight square roots", "251 S + 11 M", None),
            "L": ("A ladder step", "133 `vpmadd52`", 133 / 2),
            "I": INVERSION,
            "H": ("A block of SHA-512", "82 steps of 11 operations", round(82 * 11 / 3)),
            "V": ("Eight blocks in the lanes", "80 rounds of 17 operations, 64 words of 11", (80 * 17 + 64 * 11) / 2),
        },
        {
            "amd64-ifma": {
                KEYPAIR: "58 M + 7 S + I + H",
                SIGN: "58 M + 7 S + I + 4 H",
                VERIFY: "R + 128 S + 310 M + 2 H",
                BATCH: "0.25 R + 121 M + 0.25 V",
                LARGE_BATCH: "0.25 R + 50 M + 0.25 V",
                PREPARED: "100 M + 7 S + I + 2 H",
                BASE: "58 M + 7 S + I",
                MULT: "255 L + I",
            },
            "blocks": {HASH: "33 H"},
        },
    ),
    "Zen 3": Floors(
        "In a cycle, Zen 3 starts two `vpmuludq`, or at most four other operations.",
        {
            "M": ("Four field multiplications", "83 `vpmuludq`", 83 / 2),
            "S": ("Four squarings", "61 `vpmuludq`", 61 / 2),
            "R": ("Up to five square roots", "251 S + 11 M", None),
            "L": ("A ladder step", "217 `vpmuludq`", 217 / 2),
            "I": INVERSION,
            "H": ("A block of SHA-512", "80 rounds of 22 operations", 80 * 22 / 4),
            "V": ("Four blocks in the lanes", "80 rounds of 35 operations, 64 words of 21", (80 * 35 + 64 * 21) / 4),
        },
        {
            "amd64-avx2": {
                KEYPAIR: "95 M + 3 S + I + H",
                SIGN: "95 M + 3 S + I + 4 H",
                VERIFY: "R + 128 S + 322 M + 2 H",
                BATCH: "0.4 R + 194 M + 0.5 V",
                LARGE_BATCH: "0.4 R + 99 M + 0.5 V",
                PREPARED: "173 M + 3 S + I + 2 H",
                BASE: "95 M + 3 S + I",
                MULT: "255 L + I",
            },
            "blocks": {HASH: "33 H"},
        },
    ),
}


def _rounded(cycles: float) -> str:
    return f"{round(cycles, -2):,.0f}"


def _title(event: Event) -> str:
    return event.label[0].upper() + event.label[1:]


def _table(header: Sequence[str], aligns: str, rows: Iterable[Sequence[str]], *sentences: str) -> str:
    """`aligns` has an l or an r for each column. The sentences go below the table."""
    lines = [f"| {' | '.join(row)} |".replace("|  ", "| ") for row in (header, *rows)]
    lines.insert(1, f"|{'|'.join('--:' if align == 'r' else '---' for align in aligns)}|")
    note = fill(" ".join(filter(None, sentences)), WIDTH, break_on_hyphens=False, break_long_words=False)
    return "\n".join(lines) + f"\n\n{note}" * bool(note)


@dataclass(frozen=True)
class Contest:
    ours: Figure  # the fastest directory, which the library is not
    peer: Figure | None
    peer_job: Job
    ratio: str


class Source:
    """One stored run, as one table reads it. It remembers the marks that the table must explain."""

    def __init__(self, name: str, sheet: Sheet) -> None:
        self.name, self.sheet, self.cpu = name, sheet, processors.name(sheet.run)
        self._marks: dict[str, None] = {}

    def is_library(self, figure: Figure) -> bool:
        return self.sheet.names.identities.name(figure.build) == OURS + OUR_LIBRARY

    def is_ours(self, figure: Figure) -> bool:
        return self.sheet.names.identities.owner(figure.build) == "ours"

    def directory(self, figure: Figure) -> str:
        return self.sheet.names.identities.name(figure.build).removeprefix(OURS)

    def who(self, figure: Figure) -> str:
        return f"`{self.directory(figure)}`" if self.is_ours(figure) else self.sheet.names.library(figure.build)

    def find(self, family: str, job: Job, who: str) -> Figure | None:
        return next((figure for figure in self.sheet.all(family, job) if self.who(figure) == who), None)

    def require(self, family: str, job: Job, directory: str) -> Figure:
        if figure := self.find(family, job, f"`{directory}`"):
            return figure
        raise InputError(f"{self.name} has no {job.metric} of {family}/{directory}")

    def contest(self, event: Event) -> Contest | None:
        found = standings.standing(self.sheet, event)
        ranked = (entry.figure for entry in found.ranked) if found else ()
        ours = next((figure for figure in ranked if self.is_ours(figure) and not self.is_library(figure)), None)
        if found is None or ours is None:
            return None
        peer, job = found.outside, found.outside_job
        ratio = f"{headlines.value(event.job, ours) / headlines.value(job, peer):.2f}" if peer else ""
        return Contest(ours, peer, job, f"({ratio})" if peer and (ours.disturbed or peer.disturbed) else ratio)

    def contests(self, events: Iterable[Event]) -> dict[Event, Contest]:
        found = {event: contest for event in events if (contest := self.contest(event))}
        if not found:
            raise InputError(f"{self.name} has none of our directories")
        if any(contest.peer and contest.peer_job != event.job for event, contest in found.items()):
            self._marks["Where no peer has a job, its plain verification stands in."] = None
        return found

    def cell(self, job: Job, figure: Figure | None) -> str:
        if figure is None:
            return ""
        text = _rounded(headlines.value(job, figure))
        if figure.disturbed:
            self._marks["A figure in brackets is not quiet, and may be too high."] = None
            return f"({text})"
        if figure.doubtful:
            self._marks[f"`?` marks {'a figure that did not settle' if figure.quiet else 'a wide spread'}."] = None
        return text + "?" * figure.doubtful

    def caption(self, start: str = "In") -> str:
        origin = f"{start} {self.sheet.unit} on {self.cpu}, from `results/{self.name}`."
        caveats = ["has no quiet cycles"] * (not self.sheet.clock.leads_quiet)
        caveats += ["was picked as the quietest of several"] * (self.name in PICKED)
        return " ".join((origin, *[f"That run {', and '.join(caveats)}."] * bool(caveats), *self._marks))


def headline(source: Source) -> str:
    """A row for each directory and each peer that is the fastest of its kind at some job, and one for the library."""
    contests = source.contests(HEADLINE_EVENTS)
    library = (f for event in contests for f in source.sheet.all(event.family, event.job) if source.is_library(f))
    leaders = [*(c.ours for c in contests.values()), *library, *(c.peer for c in contests.values() if c.peer)]
    rows = [
        [who, *(source.cell(event.job, source.find(event.family, event.job, who)) for event in contests)]
        for who in dict.fromkeys(map(source.who, leaders))
    ]
    rows.append(["Fastest directory over best peer", *(contest.ratio for contest in contests.values())])
    header = ["Implementation", *map(_title, contests)]
    return _table(header, "l" + "r" * len(contests), rows, source.caption("For each 59-byte message, in"))


def _floor(source: Source, event: Event, ours: Figure) -> tuple[str, str]:
    floors, directory = FLOORS.get(source.cpu), source.directory(ours)
    if floors and (work := floors.work.get(directory, {}).get(event)):
        return work, _rounded(floors.cycles(work))
    progress.warn(f"FLOORS has nothing for {event.label} by {directory} on {source.cpu}")
    return "not counted", ""


def records(source: Source) -> str:
    rows = []
    for event, contest in source.contests(RECORD_EVENTS).items():
        ours, peer = contest.ours, contest.peer
        row = [_title(event), *_floor(source, event, ours), source.cell(event.job, ours), source.who(ours)]
        rows.append([*row, source.cell(contest.peer_job, peer), source.who(peer) if peer else "", contest.ratio])
    header = ["Job", "Work", "Floor", "Ours", "Directory", "Best peer", "Which", "Ratio"]
    return _table(header, "llrrlrlr", rows, source.caption())


def floor_steps(source: Source) -> str:
    if (floors := FLOORS.get(source.cpu)) is None:
        return f"No floors are counted for {source.cpu}."
    rows = [
        (symbol, meaning, count, f"{floors.cycles(symbol):,g}") for symbol, (meaning, count, _) in floors.steps.items()
    ]
    return _table(("Symbol", "Operation", "Count", "Cycles"), "lllr", rows, floors.basis)


def cold(source: Source) -> str:
    signers = source.sheet.best(ED25519, jobs.COLD_SIGN)
    peers = [figure for figure in signers if not source.is_ours(figure)]
    rows = []
    for signer in (figure for figure in signers if figure not in peers[1:]):
        sizes = (source.sheet.get(signer.build, job) for job in (jobs.TABLE_SIZE, jobs.CODE_SIZE))
        who = source.who(signer)
        timings = (source.cell(job, source.find(ED25519, job, who)) for job in (jobs.COLD_SIGN, jobs.COLD_OPEN))
        rows.append([who, *(f"{size.quartiles.q2:,.0f}" if size else "" for size in sizes), *timings])
    header = ("Implementation", "Table bytes", "Code bytes", "Sign, cold", "Verify, cold")
    return _table(header, "lrrrr", rows, source.caption(), "Sizes are those of the build that signs fastest when cold.")


def _quoted(design: str, cpu: str, job: str) -> int:
    return next(q.cycles[job] for q in quoted.QUOTES if q.design == design and cpu in q.label and job in q.cycles)


def hamburg(source: Source) -> str:
    def time(family: str, job: Job, directory: str = "amd64") -> float:
        figure = source.require(family, job, directory)
        source.cell(job, figure)  # for its marks
        return headlines.value(job, figure)

    def claim(job: str) -> float:
        return _quoted(quoted.COMPACT, "Sandy Bridge", job) / _quoted(quoted.HIGH_SPEED, "Sandy Bridge", job)

    signer, ladder = (quoted.PAPER_DIRECTORIES["radix 2^64"][family] for family in (ED25519, CURVE25519))
    ratios = {
        "Signing": (claim("sign"), time(ED252, jobs.SIGN) / time(ED25519, jobs.SIGN, signer)),
        "Verifying": (claim("verify"), time(ED252, jobs.OPEN) / time(ED25519, jobs.OPEN, signer)),
        "Key agreement": (claim("shared secret"), time(CURVE252, jobs.AGREE) / time(CURVE25519, jobs.MULT, ladder)),
        "Verifying with a prepared key, over its own plain verification": (
            0.40,
            time(ED252, jobs.PREPARED) / time(ED252, jobs.OPEN),
        ),
    }
    builds = [figure.build for figure in source.sheet.all(ED252, jobs.CODE_SIZE) if source.directory(figure) == "amd64"]
    sizes = ([source.sheet.get(build, job) for job in (jobs.CODE_SIZE, jobs.TABLE_SIZE)] for build in builds)
    largest = max(sum(size.quartiles.q2 for size in pair if size) for pair in sizes)
    return _table(
        ("Time for", "Quoted", "Measured"),
        "lrr",
        ([name, *(f"{ratio:.2f}" for ratio in pair)] for name, pair in ratios.items()),
        source.caption("Ratios of"),
        f"The largest build of `ed252/amd64` has {largest:,.0f} bytes of code and tables, without SHA-512.",
    )


def talk(source: Source) -> str:
    rows = [
        ("Quoted, on a Pentium M", f"{_quoted(quoted.FLOATING_POINT, 'Pentium M', 'shared secret'):,}"),
        ("`amd64-x87`", source.cell(jobs.MULT, source.require(CURVE25519, jobs.MULT, "amd64-x87"))),
    ]
    return _table(("X25519", "Cycles"), "lr", rows, source.caption("Ours is in"))


def _conditions(source: Source) -> dict[str, str]:
    run, names = source.sheet.run, source.sheet.names
    machine, builds = run.details.machine, sorted(builds_of(run))
    timed = {m.build for m in run.data.measurements}
    peers = (names.whose(b) for b in builds if b in timed and names.identities.owner(b) == "library")
    versions = ((name.partition("_")[0], version) for name, version in run.data.compiler_versions.items())
    compilers = (version if name in version.lower() else f"{name} {version}" for name, version in versions)
    return {
        "CPU": f"{source.cpu}: {machine.cpu}, {machine.signature}",
        "Machine": f"{machine.cores} {'virtual ' * machine.virtual}cores, boost {run.details.boost.boost}",
        "Unit": f"{source.sheet.unit.capitalize()}, by `{source.sheet.clock.counter}`",
        "Tool": run.details.tool,
        "Compilers": ", ".join(sorted(set(compilers))),
        "Peers": ", ".join(sorted(set(peers), key=str.lower)),
        "Picked": "Yes, as the quietest of several" if source.name in PICKED else "No",
    }


def runs(*sources: Source) -> str:
    columns = {f"`{source.name}`": _conditions(source) for source in sources}
    rows = ([name, *(column[name] for column in columns.values())] for name in _conditions(sources[0]))
    return _table(("Run", *columns), "l" * (1 + len(columns)), rows)


# a marker's name -> what writes the block, and from which runs
Blocks = Mapping[str, tuple[Callable[..., str], Sequence[str]]]
BLOCKS: Blocks = {
    **{
        f"{name}-{kind}": (write, [run])
        for name, write in (("headline", headline), ("records", records), ("floors", floor_steps), ("cold", cold))
        for kind, run in (("ifma", IFMA_RUN), ("avx2", AVX2_RUN))
    },
    "hamburg": (hamburg, [CLAIMS_RUN]),
    "talk": (talk, [CLAIMS_RUN]),
    "runs": (runs, [IFMA_RUN, AVX2_RUN, CLAIMS_RUN]),
}


def _sheet(folder: Path) -> Sheet:
    found = [sheet for run in store.load([folder]) for sheet in sheets(run)]
    if len(found) != 1:
        raise InputError(f"{folder} must hold one run with one counter: name it as HOST/TIME")
    return found[0]


def rewritten(root: Path, blocks: Blocks, pages: Sequence[str]) -> dict[Path, str]:
    """Each page as it should be."""
    names = dict.fromkeys(name for _, used in blocks.values() for name in used)
    loaded, unused = {name: _sheet(root / "results" / name) for name in names}, set(blocks)

    def replace(match: re.Match[str]) -> str:
        if match[2] not in blocks:
            raise InputError(f"there is no block of figures named {match[2]!r}")
        unused.discard(match[2])
        write, used = blocks[match[2]]
        return f"{match[1]}\n{write(*(Source(name, loaded[name]) for name in used))}\n\n{match[3]}"

    texts = {root / page: BLOCK.sub(replace, (root / page).read_text("utf-8")) for page in pages}
    if unused:
        raise InputError(f"no page has both markers for the figures {', '.join(sorted(unused))}")
    return texts


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m figures", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if a page is stale")
    parser.add_argument("--tree", type=Path, default=ROOT, help="the checkout (default: this one)")
    args = parser.parse_args(arguments)
    try:
        texts = rewritten(args.tree, BLOCKS, PAGES)
        stale = {path: text for path, text in texts.items() if path.read_text("utf-8") != text}
        for path, text in stale.items():
            if args.check:
                progress.say(f"{path} is stale: run `make results`")
            else:
                atomic.replace_file(path, text.encode())
    except (InputError, OSError) as error:
        progress.say(f"figures: {error}")
        return 2
    return int(args.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
