"""What a report calls primitives, implementations and compilers."""

from collections import Counter
from collections.abc import Iterable

from ...building.compilers import COMMON, NATIVE
from ...runs import Build, Run
from .absence import skipped
from .identity import GUEST, OURS, Identities

ED25519, CURVE25519 = "crypto_sign/ed25519", "crypto_scalarmult/curve25519"
RESEARCH = ("crypto_sign/ed252", "crypto_dh/curve252")
# The words that readers search for.
COMMON_NAMES = {ED25519: "Ed25519", CURVE25519: "X25519"}
LIBRARIES = {"openssl": "OpenSSL", "awslc": "AWS-LC", "aws-lc": "AWS-LC", "tape": "tape-ed25519"}
_USUAL_FLAGS = {
    *COMMON.split(),
    "-Qunused-arguments",
    "-fomit-frame-pointer",
    *(f for ways in NATIVE.values() for f in " ".join(ways).split()),
}


def family_order(family: str) -> tuple[bool, str]:
    return family in RESEARCH, family


def label(build: Build, name: str, *, has_primitive: bool = True) -> str:
    """A name for the build, with its marks."""
    return (
        "T:" * (build.security == "timingleaks") + name + " (research)" * (has_primitive and build.family in RESEARCH)
    )


def whole_compiler(name: str) -> str:
    return name.replace("_-", " -")


def short_compiler(name: str) -> str:
    """`gcc -O3` for one of SUPERCOP's usual commands. Any other is shown whole."""
    words = whole_compiler(name).split()
    usual = "=native" in name and {"-fwrapv", "-fPIC"} <= set(words)
    return " ".join(word for word in words if not (usual and word in _USUAL_FLAGS))


def builds_of(run: Run) -> set[Build]:
    return {each.build for each in run.data.measurements} | {each.build for each in run.data.outputs}


def needs_nesting(runs: Iterable[Run]) -> bool:
    """Whether bare names could be another author's. Ours then carry pace25519/, as they do in SUPERCOP."""
    return any(
        not Identities(run).by_bench
        or any(build.short_name.startswith(GUEST) for build in (*builds_of(run), *(s.build for s in skipped(run))))
        for run in runs
    )


def compiler_versions(run: Run) -> list[str]:
    """Such as `gcc 12.2.0`."""
    stated = ((name.partition("_")[0], version) for name, version in run.data.compiler_versions.items())
    return sorted({version if name in version.lower() else f"{name} {version}" for name, version in stated})


class Names:
    """Short names that still tell a run's builds apart. `nested` is `needs_nesting` of all runs in the report."""

    def __init__(self, run: Run, nested: bool | None = None) -> None:
        builds = builds_of(run)
        self.compilers = sorted({build.compiler for build in builds})
        self.identities = Identities(run)
        uses = Counter(map(short_compiler, self.compilers))
        self._short = {name: short for name in self.compilers if uses[short := short_compiler(name)] == 1}
        self._several_abis = len({build.abi for build in builds}) > 1
        self._nested = needs_nesting([run]) if nested is None else nested
        self._versions = run.data.implementation_versions
        # Our OpenSSL directory states no version, but the peer in the same run does.
        stated = ((self.library(build), self._versions.get(build.implementation)) for build in sorted(builds))
        self._library_versions = {library: version for library, version in stated if version}
        self._timed = {m.build for m in run.data.measurements}
        self._findings = {output.build: len(output.lines) for output in run.data.outputs if output.kind == "finding"}

    def compiler(self, name: str) -> str:
        return self._short.get(name) or (whole_compiler if name in self.compilers else short_compiler)(name)

    def directory(self, build: Build) -> str:
        return self.identities.name(build).removeprefix("" if self._nested else OURS)

    def path(self, build: Build) -> str:
        return f"{build.family}/{self.directory(build)}"

    def implementation(self, build: Build, *, primitive: bool = False) -> str:
        name = f"{build.primitive}/" * primitive + self.directory(build)
        return label(build, name, has_primitive=primitive) + f" ({build.abi})" * self._several_abis

    def library(self, build: Build) -> str:
        """The outside library that the build calls, without its version."""
        name = build.short_name.rpartition("/")[2]
        return LIBRARIES.get(name, name)

    def libraries(self) -> list[str]:
        """The outside libraries that were timed, with their versions."""
        return sorted({self.whose(b) for b in self._timed if self.identities.owner(b) == "library"}, key=str.lower)

    def contestant(self, build: Build) -> str:
        """What a sentence calls it."""
        return self.library(build) if self.identities.owner(build) == "library" else self.implementation(build)

    def whose(self, build: Build) -> str:
        owner = self.identities.owner(build)
        if owner == "library":
            version = self._versions.get(build.implementation) or self._library_versions.get(self.library(build))
            return f"{self.library(build)} {version or '(version not recorded)'}"
        if owner == "ours":
            backend = self._versions.get(build.implementation) if self.identities.by_bench else None
            return f"pace25519, as {backend}" if backend else "pace25519"  # our library states its back end
        count = self._findings.get(build, 0)
        findings = f"; {count} finding{'s' * (count > 1)}" * bool(count)
        return f"another author{findings}" if self.identities.by_bench else "SUPERCOP entry"
