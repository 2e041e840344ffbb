"""A run, as reading hands it to statistics and rendering."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from .model.boost import Boost
from .model.machine import Machine
from .model.quiet import Quietness

FORMAT = 1
# The metric that holds the figure of a `try` line.
TRY_METRIC = "try"


@dataclass(frozen=True, order=True)
class Build:
    """Who was measured. Samples are pooled only when all of this, and the counter, is the same."""

    abi: str
    operation: str
    primitive: str
    security: str  # empty before SUPERCOP 20200906
    implementation: str
    compiler: str

    @property
    def family(self) -> str:
        return f"{self.operation}/{self.primitive}"

    @property
    def short_name(self) -> str:
        return self.implementation.removeprefix(f"{self.family}/")


@dataclass(frozen=True, slots=True)
class Measurement:
    build: Build
    counter: str
    metric: str
    length: int | None
    samples: Sequence[int]
    quiet: Sequence[Sequence[int]] = ()  # the quiet ones in core cycles, by turn

    @property
    def is_timing(self) -> bool:
        """Whether the samples are in the counter's unit."""
        return self.metric.endswith("cycles") or self.metric == TRY_METRIC


@dataclass(frozen=True)
class Output:
    """What one step printed for one build."""

    build: Build
    kind: str  # the type of its lines, such as fromcompiler or timecop_pass; `checksum` for a `try` that fails
    lines: tuple[str, ...]  # the first distinct ones
    omitted: int


@dataclass(frozen=True)
class Data:
    """One run's data lines."""

    measurements: tuple[Measurement, ...]
    outputs: tuple[Output, ...]
    unverified: frozenset[Build]  # tried with no published checksum to compare
    object_sizes: Mapping[Build, tuple[int, int]]  # the sums of `size`'s text and data columns
    sizes: Mapping[str, Mapping[str, int]]  # operation/primitive -> publickeybytes and the like
    compiler_versions: Mapping[str, str]
    implementation_versions: Mapping[str, str] = field(default_factory=dict)  # for a peer, its library's

    @property
    def failures(self) -> tuple[Output, ...]:
        return tuple(output for output in self.outputs if output.kind in ("tryfails", "checksum"))

    @property
    def unbuilt(self) -> tuple[Output, ...]:
        """The compiler's output for each build that never came to be tried."""
        tried = {m.build for m in self.measurements} | {o.build for o in self.outputs if o.kind != "fromcompiler"}
        return tuple(output for output in self.outputs if output.build not in tried)


@dataclass(frozen=True)
class Note:
    """Why a build has no figures, or which build was chosen."""

    implementation: str
    compiler: str
    text: str


@dataclass(frozen=True)
class Details:
    """run.json of a run by `bench`: what SUPERCOP's data lines cannot hold."""

    format: int
    host: str
    started: str
    tool: str
    commit: str | None
    quick: bool
    machine: Machine
    core: int
    loaded_cores: int
    counter: str
    boost: Boost
    subroutines: tuple[Note, ...]
    skipped: tuple[Note, ...]
    quiet: Quietness | None = None  # None without probes
    cpu_quota: float | None = None  # in cores, if a cgroup allows less than the cores that it shows


@dataclass(frozen=True)
class Imported:
    """run.json of a run by SUPERCOP: what its lines and its log say."""

    format: int
    origin: str
    host: str
    started: str  # only a day: that of its newest line
    tool: str
    machine: Machine
    boost: Boost
    cut_off: bool
    serial: int = field(default=0, compare=False)  # counts a host's imports, which orders those of one day


def supercop_releases(versions: Iterable[str]) -> str:
    """The `tool` of an imported run."""
    return f"SUPERCOP {' and '.join(sorted(set(versions)))}"


@dataclass(frozen=True)
class Run:
    name: str
    data: Data
    details: Details | Imported

    @property
    def host(self) -> str:
        return self.details.host

    @property
    def interleaved(self) -> bool:
        """`bench` times its builds in turns. SUPERCOP times one after the other."""
        return isinstance(self.details, Details)
