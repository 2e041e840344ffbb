"""Understands each type of data line, and gathers one run's lines into its Data."""

import re
import sys
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import median_high
from typing import NamedTuple

from ..runs import TRY_METRIC, Build, Data, Measurement, Output
from ..stats import stabilized_quartiles

MAX_OUTPUT_LINES, MAX_OUTPUT_WIDTH, MAX_NAME = 40, 400, 1000
UNKNOWN_COUNTER = "unknown"
# A measurement belongs to the latest of each of these lines.
CONTEXT = IMPLEMENTATION, COMPILER, COUNTER = "implementation", "compiler", "cpucycles_implementation"
OUTPUTS = ("fromcompiler", "tryfails", "timecop_pass", "timecop_fail", "timecop_error", "finding")
# SUPERCOP writes these while it tries a primitive's builds, which is before it measures the winner.
TRYING = ("try", "tryfails", "objsize", "namespace", "fromcompiler")
# Its lines have at least this many samples, and the same number from one line to the next.
USUAL_SAMPLES = 8
METRIC_ENDINGS = ("cycles", "bytes", "randomcalls", "_persecond", "_nanoseconds", "_size")

NUMBER = r"-?[0-9]{1,18}"
OFFSETS = r"(?:[+-][0-9]{1,18})+"
# Offsets from the centre are one word (since 20260214). Before that the samples are a word each.
MEASUREMENT = re.compile(rf"(-|[0-9]{{1,18}})\s+({NUMBER})(?:\s+({OFFSETS})|((?:\s+{NUMBER})*))")
TRY = re.compile(rf"(\S+)\s+(ok|unknown|fails)\s+({NUMBER})\s+{NUMBER}\s+{NUMBER}\s+(\S+)\s+(\S+)(?:\s+({OFFSETS}))?")
OBJECT = re.compile(r"(\S+)\s+(\S+)\s+([0-9]{1,18})\s+([0-9]{1,18})\s+[0-9]+\s+(\S.*)")
SIZE = re.compile(r"[0-9]{1,18}")
QUIET = re.compile(rf"(\w+)\s+(-|[0-9]{{1,18}})\s+({NUMBER})((?:\s+{OFFSETS})+)")


class Subject(NamedTuple):
    """The part of a line's start that varies within a run."""

    abi: str
    operation: str
    primitive: str
    security: str

    def build(self, implementation: str, compiler: str) -> Build:
        if len(implementation) > MAX_NAME or len(compiler) > MAX_NAME:
            raise ValueError(f"a name in it is longer than {MAX_NAME} characters")
        return Build(*self, implementation, compiler)


@dataclass
class _Context:
    names: dict[str, str] = field(default_factory=dict)
    renewed: set[str] = field(default_factory=set)  # since the last measurement
    losses: int = 0  # lines that had been skipped by then
    build: Build | None = None


def _samples(centre: str, offsets: str | None, words: str = "") -> list[int]:
    if offsets:
        middle = int(centre)
        return [middle + int(offset) for offset in offsets.replace("+", " ").replace("-", " -").split()]
    return [int(word) for word in words.split() or [centre]]


def _written(kind: str, rest: str) -> tuple[int, list[int]]:
    """The centre and samples of a `try` line or a measurement. Any other line has no samples."""
    if kind == "try" and (match := TRY.fullmatch(rest)):
        return int(match[3]), _samples(match[3], match[6])
    if kind.endswith(METRIC_ENDINGS) and (match := MEASUREMENT.fullmatch(rest)):
        return int(match[2]), _samples(match[2], match[3], match[4] or "")
    return 0, []


class Records:
    """With `keep` false, lines are only checked, and memory does not grow with them."""

    def __init__(self, *, keep: bool) -> None:
        self._keep = keep
        self.cpuid = ""
        self._contexts: defaultdict[Subject, _Context] = defaultdict(_Context)
        self._samples: defaultdict[tuple[Build, str, str, int | None], array[int]] = defaultdict(lambda: array("i"))
        self._quiet: defaultdict[tuple[Build, str, int | None], list[list[int]]] = defaultdict(list)
        self._outputs: defaultdict[tuple[Build, str], dict[str, None]] = defaultdict(dict)
        self._omitted: Counter[tuple[Build, str]] = Counter()
        self._objects: defaultdict[Build, dict[str, tuple[int, int]]] = defaultdict(dict)
        self._unverified: set[Build] = set()
        self._sizes: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._versions: dict[str, dict[str, str]] = {COMPILER: {}, IMPLEMENTATION: {}}
        self._latest: dict[bool, tuple[str, str]] = {}  # the last `try` line, and the last measurement

    def is_whole(self, kind: str, rest: str) -> bool | None:
        """Whether a line still has all its samples, by its own centre and the line before it. None if unsure."""
        (centre, samples), (_, usual) = _written(kind, rest), _written(*self._latest.get(kind == "try", ("", "")))
        if len(samples) > 1 and 0 <= 5 * samples[-1] < min(samples[:-1]):  # a lost digit leaves a tenth
            return False
        centred = (
            len(samples) > 1
            and min(abs(centre - f) for f in (stabilized_quartiles(samples).q2, median_high(samples))) <= 1
        )
        if len(samples) >= len(usual) > 1 and centred:
            return True
        return False if 0 < len(samples) < len(usual) >= USUAL_SAMPLES and not centred else None

    def read(self, subject: Subject, kind: str, rest: str, losses: int) -> None:
        """`losses` counts the file's skipped lines so far. Raises ValueError for a malformed line."""
        if kind.endswith("bytes") and SIZE.fullmatch(rest):
            self._sizes[f"{subject.operation}/{subject.primitive}"][kind] = int(rest)
        elif kind.endswith(METRIC_ENDINGS) and kind != "cpucycles_persecond":
            self._measurement(subject, kind, rest, losses)
            self._latest[False] = kind, rest
        elif kind in CONTEXT:
            self._context(subject, kind, rest.split())
        elif kind in OUTPUTS:
            self._output(subject, kind, rest.split(None, 2))
        elif kind == "quiet":
            self._quiet_turns(subject, rest, losses)
        elif kind == "try":
            self._try(subject, rest)
            self._latest[True] = kind, rest
        elif kind == "objsize":
            self._object(subject, rest)
        elif kind == "cpuid":
            self.cpuid = self.cpuid or rest.strip("_")[:200]

    def _context(self, subject: Subject, kind: str, words: list[str]) -> None:
        if not words or len(words[0]) > MAX_NAME:
            raise ValueError(f"its {kind} name is missing or too long")
        context = self._contexts[subject]
        context.names[kind] = words[0]
        context.renewed.add(kind)
        if kind in self._versions and words[1:] not in ([], ["-"]):
            self._versions[kind][words[0]] = " ".join(words[1:]).replace("_", " ")[:200]

    def _build(self, subject: Subject, losses: int) -> Build:
        """The one that a measurement belongs to."""
        context = self._contexts[subject]
        if context.renewed:
            if losses > context.losses:  # the lost line may have named another build
                context.names = {kind: name for kind, name in context.names.items() if kind in context.renewed}
            names, context.renewed = context.names, set()
            known = IMPLEMENTATION in names and COMPILER in names
            context.build = subject.build(names[IMPLEMENTATION], names[COMPILER]) if known else None
        context.losses = losses
        if context.build is None:
            raise ValueError("no implementation and compiler lines come before it")
        return context.build

    def _quiet_turns(self, subject: Subject, rest: str, losses: int) -> None:
        match = QUIET.fullmatch(rest)
        if match is None:
            raise ValueError("it lacks the metric, length, centre and offsets of a quiet line")
        key = self._build(subject, losses), match[1], None if match[2] == "-" else int(match[2])
        if self._keep:
            self._quiet[key] += (_samples(match[3], turn) for turn in match[4].split())

    def _measurement(self, subject: Subject, metric: str, rest: str, losses: int) -> None:
        match = MEASUREMENT.fullmatch(rest)
        if match is None:
            raise ValueError("its length or samples are not numbers")
        build = self._build(subject, losses)
        if self._keep:
            length = None if match[1] == "-" else int(match[1])
            key = (build, self._contexts[subject].names.get(COUNTER, UNKNOWN_COUNTER), sys.intern(metric), length)
            self._add(key, _samples(match[2], match[3], match[4] or ""))

    def _add(self, key: tuple[Build, str, str, int | None], samples: list[int]) -> None:
        """Samples are most of a large run's memory, so they take 32 bits until one needs more."""
        try:
            self._samples[key].fromlist(samples)
        except OverflowError:
            self._samples[key] = array("q", [*self._samples[key], *samples])

    def _try(self, subject: Subject, rest: str) -> None:
        match = TRY.fullmatch(rest)
        if match is None:
            raise ValueError("it lacks the checksum, verdict, three numbers and two names of a try line")
        checksum, verdict, centre, implementation, compiler, offsets = match.groups()
        build = subject.build(implementation, compiler)
        if verdict == "fails":
            self._note(build, "checksum", f"wrong checksum {checksum}")
        elif self._keep:
            self._add((build, "", TRY_METRIC, None), _samples(centre, offsets))
            if verdict == "unknown":
                self._unverified.add(build)

    def _object(self, subject: Subject, rest: str) -> None:
        match = OBJECT.fullmatch(rest)
        if match is None:
            raise ValueError("it lacks the two names, three sizes and file of an objsize line")
        if self._keep and match[5] != "try":  # that is the whole test program
            self._objects[subject.build(match[1], match[2])][match[5]] = int(match[3]), int(match[4])

    def _output(self, subject: Subject, kind: str, words: list[str]) -> None:
        if len(words) < 2:
            raise ValueError("it names no implementation and compiler")
        text = "".join(words[2:])
        if kind == "fromcompiler":  # the file's name comes first, and the compiler's own text repeats it
            text = text.partition(" ")[2]
        self._note(subject.build(words[0], words[1]), kind, text)

    def _note(self, build: Build, kind: str, text: str) -> None:
        if self._keep:
            lines, text = self._outputs[build, kind], text[:MAX_OUTPUT_WIDTH]
            if len(lines) < MAX_OUTPUT_LINES:
                lines[text] = None
            elif text not in lines:
                self._omitted[build, kind] += 1

    def counters(self) -> dict[tuple[str, ...], str]:
        """A `try` line names no counter: it takes that of its primitive's measurements, or else of its ABI's."""
        counters: dict[tuple[str, ...], str] = {}
        for subject, context in self._contexts.items():
            if COUNTER in context.names:
                for key in (subject[:3], subject[:1]):
                    counters.setdefault(key, context.names[COUNTER])
        return counters

    def data(self) -> Data:
        counters = self.counters()

        def counter_of(b: Build) -> str:
            return counters.get((b.abi, b.operation, b.primitive)) or counters.get((b.abi,), UNKNOWN_COUNTER)

        return Data(
            tuple(
                Measurement(
                    build,
                    counter or counter_of(build),
                    metric,
                    length,
                    samples,
                    self._quiet.get((build, metric, length), ()),
                )
                for (build, counter, metric, length), samples in self._samples.items()
            ),
            tuple(Output(*key, tuple(filter(None, lines)), self._omitted[key]) for key, lines in self._outputs.items()),
            frozenset(self._unverified),
            {
                build: (sum(text for text, _ in files.values()), sum(data for _, data in files.values()))
                for build, files in self._objects.items()
            },
            dict(self._sizes),
            self._versions[COMPILER],
            self._versions[IMPLEMENTATION],
        )
