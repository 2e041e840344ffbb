"""Runs on disk: results/HOST/NAME/ holds data.gz and run.json."""

import errno
import gzip
import io
import itertools
import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import webencodings

from . import atomic, progress
from .data import inputs, joining, reader
from .data.folders import DATA_NAMES, DETAILS, MAX_NESTING
from .data.inputs import DataFile
from .data.lines import Lines
from .data.reader import Part
from .errors import InputError
from .names import slug
from .runs import FORMAT, Details, Imported, Run

MAX_DETAILS = 16 << 20
ORIGINS: dict[str, type[Details | Imported]] = {"bench": Details, "supercop": Imported}


@dataclass(frozen=True)
class _Kind:
    format: int
    origin: str = "bench"


def run_name(details: Details) -> str:
    return re.sub(r"[^0-9TZ]", "", details.started)[:16] or "undated"


def check_writable(results: Path) -> None:
    """Fails before the measuring rather than after it."""
    existing = next(path for path in (results, *results.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"cannot store a run under {results}: {existing} is not a writable folder")


def write_details(folder: Path, details: Details | Imported) -> None:
    (folder / DETAILS).write_bytes(msgspec.json.format(msgspec.json.encode(details), indent=1) + b"\n")


def place(folder: Path, final: Path) -> bool:
    """Moves a finished run into place by one rename, unless a run is already there."""
    for path in (*folder.iterdir(), folder):
        atomic.sync(path)
    final.parent.mkdir(exist_ok=True)
    try:
        folder.rename(final)
    except OSError as error:
        if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
            raise
        return False
    atomic.sync(final.parent)
    return True


def places(results: Path, details: Details) -> Iterator[Path]:
    """Where a run by `bench` may go: two can start in one second."""
    first = results / slug(details.host) / run_name(details)
    yield first
    yield from (first.with_name(f"{first.name}-{attempt}") for attempt in itertools.count(2))


def save(results: Path, details: Details, lines: Sequence[str]) -> Path:
    """The run appears complete, and never in the place of another."""
    with atomic.staging(results) as folder:
        (folder / DATA_NAMES[0]).write_bytes(gzip.compress("".join(lines).encode(), mtime=0))
        write_details(folder, details)
        return next(final for final in places(results, details) if place(folder, final))


def _nesting(text: str) -> float:
    try:
        level, depth = [msgspec.json.decode(text)], 0
    except RecursionError:
        return math.inf
    while level := [each for each in level if isinstance(each, dict | list)]:
        level, depth = [x for each in level for x in (each.values() if isinstance(each, dict) else each)], depth + 1
    return depth


def read_details(path: Path) -> Details | Imported:
    with path.open("rb") as file:
        content = file.read(MAX_DETAILS + 1)
    if len(content) > MAX_DETAILS:
        raise InputError(f"{path} is larger than {MAX_DETAILS >> 20} MiB, so it does not describe a run")
    try:
        text, _ = webencodings.decode(content, "utf-8", "strict")
        if _nesting(text) > MAX_NESTING:
            raise InputError(f"{path} is nested more than {MAX_NESTING} deep, so it does not describe a run")
        kind = msgspec.json.decode(text, type=_Kind)
        if kind.format > FORMAT or kind.origin not in ORIGINS:
            raise InputError(
                f"{path} has format {kind.format} from {kind.origin!r}, and this release reads up to {FORMAT} from "
                f"{' and '.join(ORIGINS)}: upgrade pace25519"
            )
        return msgspec.json.decode(text, type=ORIGINS[kind.origin])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"{path} is damaged: {error}") from None


def identify(file: DataFile, part: Part) -> tuple[str, Details | Imported]:
    """The name and details of a run in a file: those stored beside it, or else what its own lines say.

    A host that was changed in run.json renames the run, if the file leaves no doubt which run is meant.
    """
    if file.details:
        details = read_details(file.details)
        if part.only_host or details.host == part.host:
            return file.path.resolve().parent.name, details
        progress.warn(
            f"{file.details} is about the host {details.host!r}, and is not used for the lines of {part.host!r}"
        )
    return part.name, part.details()


def as_run(details: Details, lines: Sequence[str]) -> Run:
    """A run that `bench` has just made, as it will read once it is stored."""
    (part,) = reader.read(Lines(io.BytesIO("".join(lines).encode()), "this run"))
    return Run(run_name(details), part.records.data(), details)


def is_stored(path: Path) -> bool:
    return path.name in (*DATA_NAMES, DETAILS) and path.exists()


def _age(details: Details | Imported) -> tuple[str, str, int]:
    return details.host, details.started, details.serial if isinstance(details, Imported) else 0


def load(paths: Sequence[Path], primitives: Sequence[str] = ()) -> list[Run]:
    """Every run at or below the paths, once, by host and then oldest first. SUPERCOP's are joined by machine."""
    found: list[tuple[Run, str]] = []
    for file in inputs.find(paths):
        for part in file.read(primitives):
            name, details = identify(file, part)
            if (each := (Run(name, part.records.data(), details), part.records.cpuid)) not in found:
                found.append(each)
    if not found:
        raise inputs.nothing_in(paths, primitives)
    found.sort(key=lambda each: _age(each[0].details))
    pieces = [joining.Piece(r.name, r.data, r.details, cpuid) for r, cpuid in found if isinstance(r.details, Imported)]
    runs = [run for run, _ in found if run.interleaved] + joining.join(pieces)
    return sorted(runs, key=lambda run: _age(run.details))
