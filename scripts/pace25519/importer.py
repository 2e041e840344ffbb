"""Stores SUPERCOP's data files as runs, in constant memory."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from . import atomic, store
from .data import inputs
from .data.folders import DATA_NAMES, DETAILS
from .data.reader import Part
from .names import slug
from .runs import Details, Imported

MAX_PENDING = 4 << 20  # bytes of lines that wait to be written


@dataclass(frozen=True)
class Stored:
    folder: Path
    details: Details | Imported
    counters: frozenset[str]
    new: bool


class _Spool:
    """A folder for each run, which takes its lines as they are read. No file stays open: there may be thousands."""

    def __init__(self, parent: Path) -> None:
        self._parent = parent
        self._folders: dict[Part, Path] = {}
        self._pending: defaultdict[Part, bytearray] = defaultdict(bytearray)
        self._size = 0

    def write(self, part: Part, content: bytes) -> None:
        self._pending[part] += content
        self._size += len(content)
        if self._size > MAX_PENDING:
            self._flush()

    def _flush(self) -> None:
        for part, content in self._pending.items():
            folder = self._folders.setdefault(part, self._parent / str(len(self._folders)))
            folder.mkdir(exist_ok=True)
            with (folder / DATA_NAMES[0]).open("ab") as file:  # gzip members in a row read as one
                file.write(gzip.compress(content, 5, mtime=0))
        self._pending.clear()
        self._size = 0

    def finish(self, part: Part) -> Path:
        self._flush()
        return self._folders[part]


def _place(folder: Path, results: Path, part: Part, details: Details | Imported) -> tuple[Path, bool]:
    if isinstance(details, Imported):  # its name is a hash of its lines
        final = results / slug(details.host) / part.name
        return final, store.place(folder, final)
    for final in store.places(results, details):
        if (new := store.place(folder, final)) or store.read_details(final / DETAILS) == details:
            break
    return final, new


def import_runs(paths: Sequence[Path], results: Path, primitives: Sequence[str]) -> list[Stored]:
    """Every file is read before any run is stored, so bad input stores nothing."""
    files = inputs.find(paths)
    store.check_writable(results)
    with atomic.staging(results) as staging:
        spool, ready, counts = _Spool(staging), [], Counter[str]()
        for file in files:
            for part in file.read(primitives, spool.write):
                folder, details = spool.finish(part), store.identify(file, part)[1]
                if isinstance(details, Imported) and not file.details:
                    stored_before = len(list((results / slug(details.host)).glob(f"*/{DETAILS}")))
                    details = replace(details, serial=stored_before + counts[details.host])
                    counts[details.host] += 1
                store.write_details(folder, details)
                ready.append((folder, part, details))
        if not ready:
            raise inputs.nothing_in(paths, primitives)
        stored = []
        for folder, part, details in ready:
            final, new = _place(folder, results, part, details)
            stored.append(Stored(final, details, frozenset(part.records.counters().values()), new))
        return stored
