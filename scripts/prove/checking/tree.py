"""Writes the checking build as a tree of its own, for `pace25519 check --tree`."""

from pathlib import Path

from generate import manifest, stand_in
from generate.manifest import Directory
from pace25519.atomic import write_files
from pace25519.building import sources
from pace25519.errors import InputError

from .. import routines, specifications
from ..contracts import Contract
from ..errors import ProofError
from ..special import OWN_PROVERS
from .wrappers import Wrappers

HERE = Path(__file__).resolve().parent
# C that reads limbs as the assembly does, and is wrapped like it.
C_BACK_ENDS = ("fe_arith.c", "fe4_convert.c")
RUN_TIME = ("src/checking/bounds.c", "src/checking/bounds.h")
CHECK = b"""#ifndef BOUNDS_BARE
#define CHECK_BOUNDS
#endif
"""
BARE = b"""#define BOUNDS_BARE
#undef CRYPTO_NAMESPACE
#define CRYPTO_NAMESPACE(name) CRYPTO_SHARED_NAMESPACE(bare_##name)
"""


def has_checks(directory: Directory) -> bool:
    """Whether it has a field that specifications/ answers for."""
    return bool(directory.field) and directory.field not in OWN_PROVERS


def checking_files(tree: Path, directory: Directory) -> dict[str, bytes]:
    files = sources.Implementation(directory.name, tree).files()
    if not has_checks(directory):
        return files
    functions: dict[str, list[Contract]] = {}
    wrappers = Wrappers(specifications.field(directory.field))
    for name in [name for name in directory.sources if name in C_BACK_ENDS or name.endswith(".S")]:
        defined = routines.DEFINITION.findall(files[name].decode())
        functions |= {function: specifications.contracts(directory.field, function) for function in defined}
        files[name] = BARE + files[name]

    files["checked.h"] = CHECK + files["checked.h"]
    for name, c_type in wrappers.types.items():
        if f"{name}.h" in files:
            check = f'_Static_assert(sizeof({name}) == {c_type.checked_size}, "{name} must end in CHECKED(int)");'
            files[f"{name}.h"] += f"#ifdef CHECK_BOUNDS\n{check}\n#endif\n".encode()
    if "ge_lanes.h" in files and "open_prepared.c" in files:
        files["open_prepared_original.h"] = files["open_prepared.c"]
        files["open_prepared.c"] = (HERE / "roomy_key.c").read_bytes()
    files |= {Path(source).name: (manifest.ROOT / source).read_bytes() for source in RUN_TIME}
    files["bounds_calls.c"] = wrappers.source(functions).encode()
    return {name: content for name, content in files.items() if not name.startswith("goal-const")}


def write(tree: Path, destination: Path, *, with_stand_in: bool = False) -> int:
    """Returns how many directories it has checks in. With the stand-in, none of them needs AVX-512."""
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise InputError(f"{destination} is in the way: name a new or empty folder")
    present = {implementation.name for implementation in sources.find(tree)}
    directories = {name: directory for name, directory in routines.declared(tree).items() if name in present}
    if undeclared := sorted(present - directories.keys()):
        raise InputError(f"{undeclared[0]} is not declared in {manifest.NAME}")
    content: dict[str, bytes] = {}
    for directory in directories.values():
        try:
            files = checking_files(tree, directory)
        except ProofError as error:
            raise ProofError(f"{directory.name} {error}") from None
        if with_stand_in and directory.backend in stand_in.REPLACEMENTS:
            files = stand_in.REPLACEMENTS[directory.backend](files)
        content |= {f"{directory.name}/{name}": text for name, text in files.items()}
        checksums = (tree / directory.name).parent.glob("checksum*")
        content |= {file.relative_to(tree).as_posix(): file.read_bytes() for file in checksums}
    try:
        write_files(destination, content)
    except OSError as error:
        raise InputError(f"cannot write {destination}: {error.strerror}") from None
    return sum(map(has_checks, directories.values()))
