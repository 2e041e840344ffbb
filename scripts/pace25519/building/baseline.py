"""Finds a gate's two trees: the one that the user is in, and the folder or git revision that `--baseline` names."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from . import sources


def current_tree() -> Path | None:
    """The working folder, or the nearest above it, that holds implementations."""
    for folder in (Path.cwd(), *Path.cwd().parents):
        is_peers = folder.parts[-2:] == sources.PEERS.parts[-2:]  # laid out as a tree, but lies within one
        if not is_peers and any(map(sources.directories, folder.glob("crypto_*/*/"))):
            return folder
    return None


def _unpack(revision: str, tree: Path, folder: str) -> None:
    """Through an archive, which leaves the repository as it is."""
    if not all(map(shutil.which, ("git", "tar"))):
        raise InputError(f"--baseline: {revision} is not a folder, and a revision needs git and tar")
    archive = subprocess.run(
        ["git", "archive", "--end-of-options", revision], cwd=tree, capture_output=True, check=False
    )
    if archive.returncode:
        said = archive.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"--baseline: {revision} is neither a folder nor a git revision of {tree} ({said})")
    unpacked = subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, capture_output=True, check=False)
    if unpacked.returncode:
        raise InputError(f"--baseline: cannot unpack {revision}: {unpacked.stderr.decode(errors='replace').strip()}")


@contextmanager
def tree_of(old: str, tree: Path) -> Iterator[Path]:
    if not old:
        raise InputError("--baseline is empty; give a folder or a git revision")
    if Path(old).is_dir():
        if Path(old).resolve() == tree.resolve():
            raise InputError(f"--baseline: {old} would be compared with itself; name the new tree with --tree")
        yield Path(old)
        return
    with tempfile.TemporaryDirectory(prefix="pace25519-baseline-") as folder:
        _unpack(old, tree, folder)
        yield Path(folder)
