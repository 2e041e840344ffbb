"""What the library takes from the manifest: its build in units.mk, its plans in plans.h, and each job's table."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from pathlib import Path
from textwrap import fill

import msgspec

from pace25519 import __version__

from . import manifest as manifests
from .manifest import NAME, Directory, Feature, LibraryBackend, Manifest, ManifestError, Plan, files_of, locate, look_up
from .outputs import BANNER

PREFIX = "pace25519_internal"
# A function that other files can call, in C or in assembly.
EXPORTED = re.compile(r"^(?:(?:void|int|unsigned|uint64_t) |FUNCTION\(CRYPTO_NAMESPACE\()(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Group:
    """Files that are compiled with one set of flags, under one namespace: the shared ones, or a back end's."""

    name: str
    sources: tuple[str, ...]  # from the top of the tree, headers included
    flags: tuple[str, ...]
    macros: tuple[str, ...] = ()  # it is built only if the compiler defines them
    features: tuple[Feature, ...] = ()  # and runs only if the CPU has these
    directory: Directory | None = None  # what a directory with its files would be


def _symbol(backend: str, name: str) -> str:
    return f"{PREFIX}_{backend.replace('-', '_')}_{name}"


def _as_directory(root: Path, manifest: Manifest, entry: LibraryBackend, parts: Iterable[str]) -> Directory:
    like = look_up(manifest.directories, entry.like, "directory")
    folders = (*(entry.folders or like.folders), "library", *manifest.library.folders)
    changes = {"parts": tuple(parts), "folders": folders, "numbers": like.numbers | entry.numbers}
    return manifests.directory(root, manifest, entry.like, msgspec.structs.replace(like, **changes))


def _borrowed(root: Path, manifest: Manifest, name: str, lender: str) -> Iterator[str]:
    """Flags that send its calls of the lender's common functions there."""
    entry = look_up(manifest.library.backends, lender, "back end")
    sources = _as_directory(root, manifest, entry, entry.common).sources
    for file in files_of(manifest, entry.common):
        for function in EXPORTED.findall((root / sources[file]).read_text("utf-8")):
            yield f"-D{_symbol(name, function)}={_symbol(lender, function)}"


def _warms_up(manifest: Manifest, directory: Directory) -> bool:
    return directory.architecture == manifest.library.warm_up.architecture


def _group(root: Path, manifest: Manifest, name: str, entry: LibraryBackend) -> Group:
    jobs = ((*look_up(manifest.library.jobs, job, "job"), *parts) for job, parts in entry.units.items())
    found = _as_directory(root, manifest, entry, [*entry.common, *(part for parts in jobs for part in parts)])
    flags = [*found.flags, *entry.flags, *(f"-Isrc/{folder}" for folder in found.folders)]
    flags += (f"-D{number}={value}" for number, value in found.numbers.items())
    flags += _borrowed(root, manifest, name, entry.borrows) if entry.borrows else ()
    flags += manifest.library.warm_up.flags if _warms_up(manifest, found) else ()
    features = found.features.values()
    return Group(
        name.replace("-", "_"),
        tuple(found.sources.values()),
        tuple(flags),
        (*manifest.architectures.get(found.architecture, ()), *(f.macro for f in features if not f.flag)),
        tuple(feature for feature in features if feature.flag),
        found,
    )


def backends(root: Path, manifest: Manifest) -> dict[str, Group]:
    found = {}
    for name, entry in manifest.library.backends.items():
        try:
            found[name] = _group(root, manifest, name, entry)
        except ManifestError as error:
            raise ManifestError(f"{NAME}: the library's {name}: {error}") from None
    return found


def groups(root: Path, manifest: Manifest) -> list[Group]:
    """The shared files come first."""
    folders = ("library", *manifest.library.folders, *manifest.folders)
    tables = (f"src/library/tables/{job}_units.c" for job in manifest.library.jobs)
    sources = (*locate(root, folders, manifest.library.shared).values(), *tables)
    shared = Group("shared", sources, tuple(f"-Isrc/{folder}" for folder in folders))
    return [shared, *backends(root, manifest).values()]


def _assignment(name: str, words: Iterable[str]) -> str:
    text = fill(" ".join([name, ":=", *words]), 116, subsequent_indent="  ", break_on_hyphens=False)
    return text.replace("\n", " \\\n") + "\n"


def makefile(manifest: Manifest, found: Sequence[Group]) -> str:
    """Only plain assignments, since the Rust crate's build reads it too."""
    text = f"#{BANNER[2:-4]}\nVERSION := {__version__}\n" + _assignment("GROUPS", (group.name for group in found))
    text += "".join(_assignment(f"DEFAULT_{macro}", flags) for macro, flags in manifest.library.default_flags.items())
    text += _assignment("FIXED_FLAGS", manifest.library.flags)
    for group in found:
        compiled = (source for source in group.sources if not source.endswith(".h"))
        text += "\n" + _assignment(f"{group.name}_NEEDS", group.macros)
        text += _assignment(f"{group.name}_FLAGS", group.flags) + _assignment(f"{group.name}_SOURCES", compiled)
    return text


def _units(manifest: Manifest, plan: Plan, job: str) -> tuple[str, str]:
    """The back ends for calls in a row, and for a lone one."""
    for named in (*plan.units, *plan.lone):
        look_up(manifest.library.jobs, named, "job")
    usual = plan.units.get(job, plan.backend)
    both = usual, plan.lone.get(job, usual)
    for name in both:
        look_up(look_up(manifest.library.backends, name, "back end").units, job, f"unit of {name} for")
    return both


def _used(manifest: Manifest, found: Mapping[str, Group], plan: Plan) -> list[Group]:
    try:
        return [found[name] for job in manifest.library.jobs for name in _units(manifest, plan, job)]
    except ManifestError as error:
        raise ManifestError(f"{NAME}: the plan {plan.name}: {error}") from None


def _where(used: Sequence[Group], line: str) -> str:
    macros = dict.fromkeys(macro for group in used for macro in group.macros)
    if any(source.endswith(".S") for group in used for source in group.sources):
        macros["ASSEMBLY_ALLOWED"] = None  # of dispatch.h
    condition = " && ".join(f"defined({macro})" for macro in macros)
    return f"#if {condition}\n{line}\n#endif\n" if condition else f"{line}\n"


def plan_list(manifest: Manifest, found: Mapping[str, Group]) -> str:
    rows = ""
    for plan in manifest.library.plans:
        used = _used(manifest, found, plan)
        features = dict.fromkeys(feature for group in used for feature in group.features)
        if unknown := [feature.text for feature in features if feature.bit is None]:
            raise ManifestError(f"{NAME}: the library cannot detect {unknown[0]} without its bit")
        instructions = sum(1 << feature.bit for feature in features if feature.bit is not None)
        registers = reduce(or_, (feature.xcr0 for feature in features), 0)
        needs = ", ".join(feature.text for feature in features) or "always"
        fields = f"{instructions:#x}, {registers:#x}, CPU_{plan.kind.upper()}, 0"
        rows += _where(used, f'  {{"{plan.name}", {{{fields}}}}}, /* {needs} */')
    return f"{BANNER}static const plan plans[] = {{\n{rows}}};\n"


def _footprint(manifest: Manifest, group: Group, entry: LibraryBackend, job: str) -> Iterator[str]:
    """The objects that a single call reads into the caches, as extent.h names them."""
    library, own = manifest.library, group.directory
    if own is None or not _warms_up(manifest, own):
        return
    borrowed = set(files_of(manifest, library.backends[entry.borrows].common if entry.borrows else ()))
    for file in files_of(manifest, library.warm_up.jobs.get(job, ())):
        if file in own.sources:
            yield _symbol(group.name, Path(file).stem)
        elif file in borrowed:
            yield _symbol(entry.borrows, Path(file).stem)


def _check_warm_up(manifest: Manifest, found: Mapping[str, Group]) -> None:
    """A back end passes over the files that it lacks, so a mistyped name would go unnoticed."""
    known = {Path(source).name for group in found.values() for source in group.sources}
    for job, parts in manifest.library.warm_up.jobs.items():
        if job not in manifest.library.jobs:
            raise ManifestError(f"{NAME}: the library's warm_up: there is no job {job!r}")
        if unknown := sorted(set(files_of(manifest, parts)) - known):
            raise ManifestError(f"{NAME}: the library's warm_up: no back end has {unknown[0]}")


def _extent_list(name: str, objects: Sequence[str]) -> str:
    text = "".join(f"DECLARE_EXTENTS({each});\n" for each in objects)
    rows = "".join(f"  BOTH_EXTENTS({each}),\n" for each in objects)
    return f"{text}static const extent {name}[] = {{\n{rows}  {{NULL, NULL}},\n}};"


def table(manifest: Manifest, found: Mapping[str, Group], job: str) -> str:
    """With a row for each of plans.h."""
    having = [name for name, entry in manifest.library.backends.items() if job in entry.units]
    text = f'{BANNER}#include "dispatch.h"\n\n'
    text += "".join(f"extern const {job}_unit {_symbol(name, f'{job}_unit')};\n" for name in having)
    lists = {}
    for name in having:
        if objects := list(_footprint(manifest, found[name], manifest.library.backends[name], job)):
            lists[name] = f"{found[name].name}_footprint"
            text += "\n" + _where([found[name]], _extent_list(lists[name], objects))
    text += f"\nconst planned {PREFIX}_{job}[] = {{\n"
    for plan in manifest.library.plans:
        both = _units(manifest, plan, job)
        units = ", ".join(f"{{&{_symbol(name, f'{job}_unit')}, {lists.get(name, 'NULL')}}}" for name in both)
        text += _where(_used(manifest, found, plan), f"  {{{units}}},")
    return text + "};\n"


def generate(root: Path, manifest: Manifest) -> dict[str, str]:
    """By path from the top of the tree."""
    found = backends(root, manifest)
    _check_warm_up(manifest, found)
    files = {"units.mk": makefile(manifest, groups(root, manifest)), "plans.h": plan_list(manifest, found)}
    files |= {f"tables/{job}_units.c": table(manifest, found, job) for job in manifest.library.jobs}
    return {f"src/library/{name}": text for name, text in files.items()}
