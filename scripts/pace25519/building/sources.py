"""Finds implementations as SUPERCOP does: every directory with an api.h under operation/primitive/."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from ..errors import CheckError, InputError

# Other libraries behind SUPERCOP's interface, for `bench --peers`.
PEERS = Path(__file__).resolve().parents[1] / "peers"
# Below the primitive, before the name of each directory that `--with` adds.
GUESTS = "with"


@dataclass(frozen=True, order=True)
class Implementation:
    name: str  # such as crypto_sign/ed25519/ref
    tree: Path
    # Only another author's code has these: its directory, and the SUPERCOP tree that gives it headers, if any.
    source: Path | None = field(default=None, compare=False)
    supercop: Path | None = field(default=None, compare=False)

    @property
    def path(self) -> Path:
        return self.source or self.tree / self.name

    @property
    def is_guest(self) -> bool:
        return self.source is not None

    @property
    def name_at_home(self) -> str:
        """Its name in its own tree."""
        return self.name.replace(f"{self.family}/{GUESTS}/", f"{self.family}/", 1) if self.is_guest else self.name

    @property
    def operation(self) -> str:
        return self.name.split("/")[0]

    @property
    def primitive(self) -> str:
        return self.name.split("/")[1]

    @property
    def family(self) -> str:
        return f"{self.operation}/{self.primitive}"

    @property
    def is_peer(self) -> bool:
        return self.tree == PEERS

    @property
    def security(self) -> str:
        claims = all((self.path / goal).exists() for goal in ("goal-constbranch", "goal-constindex"))
        return "constbranchindex" if claims else "timingleaks"

    def files(self) -> dict[str, bytes]:
        """The directory's content with links followed, by relative path."""
        content = {}
        for folder, children, names in os.walk(self.path, followlinks=True):
            if self.is_guest:  # SUPERCOP copies nothing hidden, such as .git or an editor's lock
                children[:], names[:] = ([name for name in each if name[0] != "."] for each in (children, names))
            for path in (Path(folder, name) for name in names):
                name = path.relative_to(self.path).as_posix()
                if not path.exists():
                    raise CheckError(f"{name} is a dangling link, which would abort a whole SUPERCOP run")
                if not (path.is_file() and os.access(path, os.R_OK)):  # reading a pipe or a device might never end
                    raise CheckError(f"{name} is not a plain file that can be read")
                content[name] = path.read_bytes()
        return dict(sorted(content.items()))

    def definitions(self) -> dict[str, str]:
        """The macros of api.h, without their CRYPTO_ and their comments."""
        api = re.sub(r"/\*.*?\*/|//[^\n]*", " ", (self.path / "api.h").read_text("utf-8", "replace"), flags=re.DOTALL)
        return {name: text.strip() for name, text in re.findall(r"#\s*define\s+CRYPTO_(\w+)[ \t]+(.*)", api)}

    def sizes(self) -> dict[str, int]:
        """Those that are plain numbers, such as BYTES."""
        found = {name: re.fullmatch(r"\(?([0-9]{1,18})[uUlL]*\)?", text) for name, text in self.definitions().items()}
        return {name: int(number[1]) for name, number in found.items() if number}

    def matches(self, glob: str) -> bool:
        """Whether the pattern covers whole parts of the name: `ref`, `ed25519/amd64-*` and `crypto_sign` all do."""
        glob = glob.strip("/")
        return any(fnmatchcase(f"/{name}/", f"*/{glob}/*") for name in (self.name, self.name_at_home))


def own_tree() -> Path:
    """The C sources inside an installed package, or else the checkout that this file is in."""
    here = Path(__file__).resolve().parents[1]
    return here / "tree" if (here / "tree").is_dir() else here.parents[1]


def directories(primitive: Path) -> list[Path]:
    """The implementations at any depth below a primitive's folder."""
    walk = os.walk(primitive, followlinks=True)
    return sorted(Path(folder) for folder, _, names in walk if "api.h" in names and Path(folder) != primitive)


def find(tree: Path) -> list[Implementation]:
    paths = (path for primitive in tree.glob("crypto_*/*/") for path in directories(primitive))
    found = [Implementation(path.relative_to(tree).as_posix(), tree) for path in paths]
    if not found:
        raise InputError(f"{tree} holds no implementation: there is no api.h under crypto_*/PRIMITIVE/")
    if spaced := [i.name for i in found if not re.fullmatch(r"[A-Za-z0-9_./-]+", i.name)]:
        raise InputError(f"{spaced[0]!r} cannot be a SUPERCOP name: use only letters, digits, '.', '-' and '_'")
    return sorted(found)


def is_supercop(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("do-part", "OPERATIONS"))


def select(implementations: Sequence[Implementation], globs: Sequence[str]) -> list[Implementation]:
    """Those that match any pattern, or all if there is none."""
    for glob in globs:
        if not any(i.matches(glob) for i in implementations):
            raise InputError(f"no implementation matches {glob!r}; `pace25519 list` shows the names")
    return [i for i in implementations if not globs or any(map(i.matches, globs))]
