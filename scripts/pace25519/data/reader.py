"""Splits the lines of a SUPERCOP `data` file into runs.

Dates and releases do not tell runs apart: a `./do` takes days, and `data-do` keeps old lines. A host's run ends with
its log. In files that were joined, it also ends where a primitive that it has measured is tried again on another day.
"""

import fnmatch
import hashlib
import re
from collections.abc import Callable, Sequence

from .. import progress
from ..errors import InputError
from ..runs import FORMAT, Imported, supercop_releases
from .lines import Lines
from .log import Log
from .records import IMPLEMENTATION, TRYING, Records, Subject

MAX_WARNINGS, MAX_SKIPPED_IN_A_ROW = 10, 100_000
WORD = r"[ \t]+(\S{1,255})"
START = re.compile(rf"([0-9]{{8}}){WORD}{WORD}[ \t]+([0-9]{{8}}){WORD}{WORD}[ \t]")
# Spaces, control codes, byte-order marks and bytes that are not text, where they touch no field.
STRAY = "".join(map(chr, range(33))) + "\x7f\xa0\u200b\ufeff\ufffd"
NO_START = "\n"  # no line begins with it

Copy = Callable[["Part", bytes], object]


class NoDataError(InputError):
    """An empty or foreign file."""


class Part:
    """One run's share of a file."""

    def __init__(self, host: str, copy: Copy | None) -> None:
        self.host, self.date = host, ""  # the date is that of its newest line
        self.versions: set[str] = set()
        self.measured_on: dict[Subject, str] = {}
        self.records, self.log = Records(keep=copy is None), Log()
        self.cut_off = False
        self.only_host = True  # whether its file has no other host
        self._copy, self._digest = copy, hashlib.sha256()

    def accept(self, line: str) -> None:
        content = f"{line}\n".encode()
        self._digest.update(content)
        if self._copy:
            self._copy(self, content)

    @property
    def name(self) -> str:
        """The same for the same lines, however they were packed and wherever they were found."""
        return f"{self.date}-{self._digest.hexdigest()[:10]}"

    def details(self) -> Imported:
        day = f"{self.date[:4]}-{self.date[4:6]}-{self.date[6:]}"
        machine, boost = self.log.machine(self.records.cpuid), self.log.boost()
        tool = supercop_releases(self.versions)
        return Imported(FORMAT, "supercop", self.host, day, tool, machine, boost, self.cut_off)


class _Reader:
    def __init__(self, source: str, primitives: Sequence[str], copy: Copy | None) -> None:
        self._source, self._copy = source, copy
        self._wanted = re.compile("|".join(f"(?:.*/)?{fnmatch.translate(glob)}" for glob in primitives)).match
        self.parts: list[Part] = []
        self._open: dict[str, Part] = {}  # by host: the run that has no log yet
        self.last: Part | None = None  # a log is about the run that it follows
        self.warnings: list[str] = []
        self.skipped = self._skipped_before = 0  # in all, and before the last sound line
        self.understood = False
        # Lines come in long stretches with one start, so that is parsed once for each stretch.
        self._start, self._subject, self._version, self._date = NO_START, Subject("", "", "", ""), "", ""
        self._unwanted = NO_START
        self._broken: tuple[int, str] | None = None

    def _new_part(self, host: str) -> Part:
        self._open[host] = Part(host, self._copy)
        self.parts.append(self._open[host])
        return self._open[host]

    def _skip(self, number: int, cause: object) -> None:
        self.skipped += 1
        if self.skipped <= MAX_WARNINGS:
            self.warnings.append(f"{self._source}:{number}: skipped a line: {cause}")
        if self.skipped - self._skipped_before > MAX_SKIPPED_IN_A_ROW:
            raise InputError(
                f"{self._source}:{number}: more than {MAX_SKIPPED_IN_A_ROW} lines in a row are not SUPERCOP data"
            )

    def _begin_stretch(self, match: re.Match[str]) -> bool:
        self._version, host, abi, self._date, operation, name = match.groups()
        primitive, _, security = name.partition("/")
        self.last = self._open.get(host) or self._new_part(host)
        if self._wanted(f"{operation}/{primitive}"):
            self._start, self._unwanted = match[0], NO_START
            self._subject = Subject(abi, operation, primitive, security)
            return True
        self._start, self._unwanted, self.understood = NO_START, match[0], True
        self._skipped_before = self.skipped
        return False

    def _record(self, line: str) -> None:
        assert self.last
        kind, *more = line[len(self._start) :].split(None, 1) or [""]
        subject, rest = self._subject, "".join(more)
        if not (kind.isascii() and kind.isidentifier()):
            raise ValueError("it has no type after the primitive's name")
        if kind in TRYING and self.last.measured_on.get(subject, self._date) != self._date:
            self.last = self._new_part(self.last.host)
        part = self.last
        part.records.read(subject, kind, rest, self.skipped)
        part.accept(line)
        part.date = max(part.date, self._date)
        part.versions.add(self._version)
        if kind == IMPLEMENTATION:
            part.measured_on[subject] = self._date
        self.understood, self._skipped_before = True, self.skipped

    def _log(self, line: str) -> None:
        if self.last and self.last.log.read(line[1:].strip()):
            self.last.accept(line)
            self._open.pop(self.last.host, None)
            self._start = self._unwanted = NO_START

    def _line(self, number: int, line: str) -> None:
        if not line.startswith(self._start):
            if line.startswith("+"):  # SUPERCOP appends its log behind a plus sign
                self._log(line)
                return
            match = START.match(line)
            if match is None:
                if self._unwanted != NO_START and " fails " in line:  # the rest of an unwanted, broken try line
                    return
                raise ValueError("it is not a SUPERCOP data line")
            if not self._begin_stretch(match):
                return
        if line.endswith("try") and line[len(self._start) :].strip() == "try":
            self._broken = number, line
        else:
            self._record(line)

    def _mend(self, line: str) -> str:
        """Some releases break a failed `try` line after its type."""
        assert self._broken
        (number, first), self._broken = self._broken, None
        if line and not line.startswith("+") and not START.match(line):
            return f"{first} {line}"
        self._skip(number, "the try line has no fields")
        return line

    def _read_unended(self, number: int, line: str) -> bool:
        """Takes a last line that has no line end, unless it is seen to be incomplete."""
        whole: bool | None = True
        if not line.startswith(("+", self._unwanted)):
            kind, _, rest = " ".join(line.split()[START.groups :]).partition(" ")
            whole = self.last.records.is_whole(kind, rest) if self.last else None
        if whole is False:
            return False
        try:
            self._line(number, self._mend(line) if self._broken else line)
        except ValueError:
            return False
        if not whole:
            self.warnings.append(f"{self._source}:{number}: the last line has no line end, and was taken as complete")
        return True

    def read(self, lines: Lines) -> None:
        for number, raw in lines:
            if raw.startswith(self._unwanted) or not (line := raw.strip(STRAY)):
                continue
            if self._broken:
                line = self._mend(line)
            try:
                self._line(number, line)
            except ValueError as error:
                self._skip(number, error)
        if lines.unended and not self._read_unended(lines.unended[0], lines.unended[1].strip(STRAY)):
            lines.cut_at = lines.unended[0]
        if self._broken:
            self._mend("")


def first_line(lines: Lines) -> str:
    """The first that is not blank."""
    return next(filter(None, (line.strip(STRAY) for _, line in lines)), "") or (lines.unended or (0, ""))[1]


def read(lines: Lines, primitives: Sequence[str] = (), copy: Copy | None = None) -> list[Part]:
    """The runs that have a wanted line. A malformed line is skipped with a warning.

    With `copy`, each run's clean lines go to that function, and are not kept.
    """
    reader = _Reader(lines.source, primitives, copy)
    reader.read(lines)
    if not reader.understood:
        cause = " before it is cut off" * bool(lines.cut_at)
        cause = f" ({reader.warnings[0]})" if reader.parts and reader.warnings else cause
        cause = cause or ", and is not text in UTF-8 or marked UTF-16" * bool(lines.undecoded)
        raise NoDataError(f"{lines.source} holds no SUPERCOP data lines{cause}")
    for warning in reader.warnings:
        progress.warn(warning)
    if reader.skipped > MAX_WARNINGS:
        progress.warn(f"{lines.source}: skipped {reader.skipped - MAX_WARNINGS} more lines")
    if lines.undecoded:
        more = f", and in {lines.undecoded - 1} more places" * (lines.undecoded > 1)
        progress.warn(f"{lines.source}:{lines.undecoded_at}: bytes that are not text were read as U+FFFD here{more}")
    hosts = {part.host for part in reader.parts}
    for part in reader.parts:
        part.only_host = len(hosts) == 1
    if lines.cut_at and reader.last:
        reader.last.cut_off = True
        progress.warn(f"{lines.source}:{lines.cut_at}: the file is cut off here; the whole lines before were read")
    return [part for part in reader.parts if part.date]
