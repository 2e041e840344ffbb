"""Remembers the wide probe's floor for each kind of CPU, since one short run may never see a quiet core."""

from contextlib import suppress
from pathlib import Path

import msgspec

from .. import __version__, atomic
from ..model.machine import Machine
from ..names import slug

RUNS = 20  # so that a floor from before a change of microcode does not stand for ever


class Floors:
    def __init__(self, cache: Path, machine: Machine) -> None:
        self._path = cache / f"floors-{slug(f'{machine.vendor} {machine.signature} {machine.cpu} {__version__}')}.json"
        self._earlier: list[float] = []
        with suppress(OSError, msgspec.DecodeError, RecursionError):  # as with any cache, it is then found again
            self._earlier = [
                floor for floor in msgspec.json.decode(self._path.read_bytes(), type=list[float]) if floor > 0
            ]

    @property
    def runs(self) -> int:
        return len(self._earlier)

    def lowest(self, own: float | None) -> float | None:
        return min([*self._earlier, *([own] if own else [])], default=None)

    def remember(self, own: float | None) -> None:
        if own:
            with suppress(OSError):
                atomic.replace_file(self._path, msgspec.json.encode([*self._earlier, own][-RUNS:]))
