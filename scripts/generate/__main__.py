"""Rewrites the generated files of src/ and crypto_*/, or with --check lists those that are stale."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from . import directories, library, manifest, outputs
from .directories import Link


def _content(path: Path) -> str | Link | None:
    if path.is_symlink():
        return Link(os.readlink(path))
    return path.read_text("utf-8", "replace") if path.is_file() else None


def _update(root: Path, wanted: Mapping[str, str | Link], ours: Iterable[Path], *, write: bool) -> list[str]:
    """Brings the wanted files up to date and removes the rest of ours, or only says which those are."""
    changes: dict[Path, str | Link | None] = dict.fromkeys(ours)
    changes |= {root / name: content for name, content in wanted.items()}
    changes = {path: content for path, content in sorted(changes.items()) if _content(path) != content}
    if not write:
        return [f"{path} is stale: run `make generate`" for path in changes]
    for path, content in changes.items():
        path.unlink(missing_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content.target)
        elif content is not None:
            path.write_text(content, "utf-8")
    return []


def _faults(root: Path, src: Path, *, write: bool) -> Iterator[str]:
    # src/ comes first, because the links follow from its includes.
    generated = [path for path in src.rglob("*.*") if str(_content(path)).startswith(outputs.BANNER)]
    generated = [path for path in generated if src / "library" not in path.parents]  # those follow the manifest
    yield from _update(src, outputs.generate(), generated, write=write)
    if src != root / "src":
        return

    declared = manifest.read(root)
    wanted = directories.generate(root, declared) | library.generate(root, declared)
    present = [path for name in declared.directories for path in (root / name).glob("*")]
    yield from _update(root, wanted, filter(directories.is_generated, present), write=write)
    # Somebody wrote these, so they stay.
    strays = [path for path in present if path.is_file() and not directories.is_generated(path)]
    strays += [path for path in root.glob("crypto_*/*/*") if path.is_dir()]
    for path in sorted(strays):
        if path.relative_to(root).as_posix() not in declared.directories:
            yield f"{path} is not declared in {manifest.NAME}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; exit 1 if anything is stale")
    parser.add_argument("--tree", type=Path, default=manifest.ROOT, help="the checkout (default: this one)")
    parser.add_argument("--src", type=Path, help="only this copy of src/")
    args = parser.parse_args()
    try:
        faults = list(_faults(args.tree, args.src or args.tree / "src", write=not args.check))
    except manifest.ManifestError as error:
        print(error, file=sys.stderr)
        return 2
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
