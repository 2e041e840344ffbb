"""Whose code a build is, and one name for it whichever tool measured it.

`bench` stores this package's directories under their bare names, and anyone else's under with/. SUPERCOP has it the
other way round: its own are bare, ours are under pace25519/, and some bare names occur on both sides. The identity of
an implementation is its name in SUPERCOP.
"""

from dataclasses import replace
from typing import Literal

from ...building.markers import NEST
from ...building.operations import CODE_SIZE
from ...runs import Build, Run

Owner = Literal["ours", "library", "other"]
OURS, PEER, GUEST = f"{NEST}/", "peer/", "with/"
# `bench` links it as it does an outside library.
OUR_LIBRARY = "libpace25519"
# Directories of ours that only call an outside library.
WRAPPERS = (f"crypto_hash/sha512/{OURS}openssl",)


class Identities:
    def __init__(self, run: Run) -> None:
        # Data lines from `bench` may have lost their run.json. SUPERCOP never writes a code size.
        self.by_bench = run.interleaved or any(m.metric == CODE_SIZE.metric for m in run.data.measurements)

    def name(self, build: Build) -> str:
        """Below the primitive, such as pace25519/ref, ref10 or peer/openssl."""
        return self._of(build.short_name)

    def of_path(self, path: str) -> str:
        """The same for operation/primitive/name."""
        return self._of(path.split("/", 2)[-1])

    def _of(self, name: str) -> str:
        if self.by_bench and name == PEER + OUR_LIBRARY:
            return OURS + OUR_LIBRARY
        if not self.by_bench or name.startswith((OURS, PEER, GUEST + OURS)):  # the last is a copy beside the original
            return name
        return name.removeprefix(GUEST) if name.startswith(GUEST) else OURS + name

    def build(self, build: Build) -> Build:
        """Equal for the same build in two runs, and never for namesakes."""
        return replace(build, implementation=f"{build.family}/{self.name(build)}")

    def owner(self, build: Build) -> Owner:
        name = self.name(build)
        if (self.by_bench and name.startswith(PEER)) or f"{build.family}/{name}" in WRAPPERS:
            return "library"
        return "ours" if name.startswith(OURS) else "other"
