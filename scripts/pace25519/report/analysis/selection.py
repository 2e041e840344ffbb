"""Narrows runs to some hosts, implementations and metrics."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from ...building.operations import BASE, KEYPAIR, MULT, OPEN, PREPARED, SIGN
from ...building.sources import Implementation
from ...errors import InputError
from ...runs import Details, Run
from .absence import skipped
from .identity import Identities
from .naming import builds_of

# Plain words for metrics, as patterns of operation/metric.
WORDS = {
    "keypair": (f"*/{KEYPAIR.metric}",),
    "sign": (f"crypto_sign/{SIGN.metric}",),
    "verify": (f"crypto_sign/{OPEN.metric}",),
    "batch": ("crypto_sign/open_*batch*_cycles", "crypto_sign/open_invalid_*", f"crypto_sign/{OPEN.metric}"),
    "prepared": (f"crypto_sign/{PREPARED.metric}",),
    "base": (f"crypto_scalarmult/{BASE.metric}",),
    "mult": (f"crypto_scalarmult/{MULT.metric}",),
}
MAX_LISTED = 30


def _is_host(glob: str, host: str) -> bool:
    return glob == host or fnmatchcase(host, glob)


def _is_implementation(glob: str, paths: Iterable[str]) -> bool:
    return any(Implementation(path, Path()).matches(glob) for path in paths)


def _is_metric(glob: str, name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in WORDS.get(glob, (f"*/{glob}",)))


def _paths(identities: Identities, path: str) -> tuple[str, str]:
    """As stored, and as SUPERCOP has it."""
    return path, "/".join((*path.split("/")[:2], identities.of_path(path)))


def _require(option: str, globs: Sequence[str], matches: Callable[[str], bool], known: Iterable[str]) -> None:
    for glob in globs:
        if not matches(glob):
            names = sorted(set(known))
            listed = ", ".join(map(repr, names[:MAX_LISTED])) + ", ..." * (len(names) > MAX_LISTED)
            raise InputError(f"{option} {glob!r} matches nothing in these runs, which have {listed or 'none'}")


@dataclass(frozen=True)
class Selection:
    """Patterns. With none of a kind, everything of that kind is selected."""

    hosts: Sequence[str] = ()
    implementations: Sequence[str] = ()
    metrics: Sequence[str] = ()

    @property
    def narrows_runs(self) -> bool:
        return bool(self.implementations or self.metrics)

    def __str__(self) -> str:
        kinds = {"--host": self.hosts, "--impl": self.implementations, "--metric": self.metrics}
        return " ".join(f"{option} {glob}" for option, globs in kinds.items() for glob in globs)

    def _check(self, runs: Sequence[Run]) -> None:
        paths, metrics = set(), set()
        for run in runs:
            identities, data = Identities(run), run.data
            stored = {build.implementation for build in (*builds_of(run), *(s.build for s in skipped(run)))}
            paths |= {_paths(identities, path) for path in stored}
            metrics |= {(m.build.operation, m.metric) for m in data.measurements}
        _require(
            "--impl",
            self.implementations,
            lambda glob: any(_is_implementation(glob, each) for each in paths),
            (stored.split("/", 2)[-1] for stored, _ in paths),
        )
        _require(
            "--metric",
            self.metrics,
            lambda glob: any(_is_metric(glob, "/".join(each)) for each in metrics),
            (metric for _, metric in metrics),
        )

    def _narrow(self, run: Run) -> Run:
        identities, globs = Identities(run), self.implementations

        @cache
        def has_path(path: str) -> bool:
            return not globs or any(_is_implementation(glob, _paths(identities, path)) for glob in globs)

        @cache
        def has_metric(operation: str, metric: str) -> bool:
            return not self.metrics or any(_is_metric(glob, f"{operation}/{metric}") for glob in self.metrics)

        data, details = run.data, run.details
        kept = [m for m in data.measurements if has_path(m.build.implementation)]
        measurements = tuple(m for m in kept if has_metric(m.build.operation, m.metric))
        # Without its figures, an implementation would look as if it had not run.
        emptied = {m.build.implementation for m in kept} - {m.build.implementation for m in measurements}
        unmeasured = {m.build for m in kept} - {m.build for m in measurements}

        def stays(path: str) -> bool:
            return has_path(path) and path not in emptied

        outputs = tuple(o for o in data.outputs if stays(o.build.implementation) and o.build not in unmeasured)
        sizes = {build: size for build, size in data.object_sizes.items() if stays(build.implementation)}
        if isinstance(details, Details):
            details = replace(details, skipped=tuple(note for note in details.skipped if stays(note.implementation)))
        data = replace(data, measurements=measurements, outputs=outputs, object_sizes=sizes)
        return replace(run, data=data, details=details)

    def apply(self, runs: Sequence[Run]) -> list[Run]:
        """A pattern that matches nothing is an error."""
        hosts = {run.host for run in runs}
        _require("--host", self.hosts, lambda glob: any(_is_host(glob, host) for host in hosts), hosts)
        runs = [run for run in runs if not self.hosts or any(_is_host(glob, run.host) for glob in self.hosts)]
        if not self.narrows_runs:
            return runs
        self._check(runs)
        if narrowed := [run for run in map(self._narrow, runs) if run.data.measurements or run.data.outputs]:
            return narrowed
        raise InputError(f"no figure matches all of {self}")


EVERYTHING = Selection()
