"""The file by which an export knows its own directories again: where it wrote each, and what it wrote there."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from .cache import digest

NEST = "pace25519"
MARKER = ".pace25519"
MARKER_TEXT = b"Written by `pace25519 export`. The next export replaces or removes it.\n"


@dataclass(frozen=True)
class _Record:
    place: str
    files: dict[str, str]  # name -> SHA-256


def marked(place: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files, after the marker that lists them."""
    own = {name: content for name, content in files.items() if name != MARKER}
    record = msgspec.json.format(msgspec.json.encode(_Record(place, dict(digest(own)))), indent=0)
    return {MARKER: MARKER_TEXT + record + b"\n", **own}


def _hashes(folder: Path, pattern: str) -> dict[str, str]:
    """A link or an empty folder is nothing that an export writes, so it matches no hash."""
    found: dict[str, str] = {}
    for path in folder.glob(pattern):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not path.is_symlink():
            found |= dict(digest({name: path.read_bytes()}))
        elif not path.is_dir() or (pattern != "*" and (path.is_symlink() or not os.listdir(path))):
            found[name] = ""
    found.pop(MARKER, None)
    return found


@dataclass(frozen=True)
class Inspection:
    files: tuple[str, ...] = ()  # those that an export wrote and nobody has changed
    objection: str = ""  # why they must stay all the same


def inspect(destination: Path, place: str, *, primitive: bool = False) -> Inspection:
    """A primitive's folder is shared with others, so there only the files that the marker lists matter."""
    folder = destination / place
    if folder.is_symlink():
        return Inspection(objection="it is a link")
    found, text = _hashes(folder, "*" if primitive else "**/*"), (folder / MARKER).read_bytes()
    try:
        record = msgspec.json.decode(text.removeprefix(MARKER_TEXT), type=_Record)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return Inspection(objection=f"its {MARKER} does not list what an export wrote")
    if record.place != place:
        return Inspection(objection=f"it is a copy of {record.place}")
    changes = [f"{name} was edited" for name, old in record.files.items() if found.get(name, old) != old]
    if not primitive:
        changes += [f"{name} was added" for name in sorted(found.keys() - record.files.keys())]
        changes += [f"{name} was removed" for name in sorted(record.files.keys() - found.keys())]
    more = f", among {len(changes)} changes" * (len(changes) > 1)
    return Inspection(objection=changes[0] + more) if changes else Inspection(tuple(found.keys() & record.files.keys()))
