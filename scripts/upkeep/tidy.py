"""Runs clang-tidy on every C file, with the headers and macros that it is really compiled with."""

import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generate import library, manifest
from pace25519.atomic import write_files
from pace25519.building import contract, sources
from pace25519.building.build import HARNESS
from pace25519.building.cache import Cache, digest
from pace25519.running import machine

ROOT = sources.own_tree()
LIBRARY_CALLS = "library_calls.c"
TARGETS = (["-march=icelake-client"], ["--target=aarch64-linux-gnu", "-march=armv8.2-a+sha3"])
NOT_IN_DEBIAN = ("/lib25519", "/s2n-bignum", "/s2n-bignum-alt")


def _suits(tool: str, implementation: sources.Implementation) -> bool:
    """Whether that file of the harness or the tests can be compiled beside the implementation."""
    if tool == LIBRARY_CALLS or "aarch64" in implementation.name:
        return False
    if tool.startswith("crypto_"):
        return tool == f"{implementation.operation}.c"
    return not tool.startswith("sign_") or (implementation.operation == "crypto_sign" and not implementation.is_peer)


def _command(file: Path, flags: list[str]) -> list[str]:
    return ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(file), "--", "-Wall", "-Wextra", *flags]


def _library_commands() -> dict[str, list[str]]:
    """The files that only the library has, each in the first group that has it, and the programs that use it."""
    users = [*(ROOT / "examples").glob("*.c"), *(ROOT / "tests/library/c").glob("*.c"), HARNESS / LIBRARY_CALLS]
    users.append(ROOT / "scripts/prove/aarch64/caller.c")
    users += (ROOT / "bindings").glob("*/*.c")
    linked = {source for directory in manifest.directories(ROOT).values() for source in directory.sources.values()}
    flags: dict[Path, list[str]] = {}
    python = sysconfig.get_path("include")
    for group in library.groups(ROOT, manifest.read(ROOT)):
        own = [flag.replace("-I", f"-I{ROOT}/", 1) for flag in group.flags] + ["-DCRYPTO_NAMESPACE(name)=unit_##name"]
        flags = flags or {file: [f"-I{HARNESS}", "-isystem", python, *own] for file in users}  # in the shared group
        for source in group.sources:
            if source.endswith(".c") and source not in linked:
                flags.setdefault(ROOT / source, own)
    headers = [path for folder in (ROOT / "src", ROOT / "bindings/openssl", HARNESS) for path in folder.rglob("*.h")]
    read = digest({str(path): path.read_bytes() for path in headers})
    return {repr((file.read_bytes(), own, read)): _command(file, own) for file, own in flags.items()}


def _commands(scratch: Path) -> dict[str, list[str]]:
    """Enough to reach every C file and every header, each by a digest of all that it reads."""
    commands = {}
    seen: set[tuple[str, str]] = set()
    tools = {file.name: file for folder in (HARNESS, ROOT / "tests/c") for file in folder.glob("*.[ch]")}
    tool_texts = {name: file.read_bytes() for name, file in tools.items()}
    peers = [peer for peer in sources.find(sources.PEERS) if not peer.name.endswith(NOT_IN_DEBIAN)]
    for implementation in sources.find(ROOT) + peers:
        own, folder = implementation.files(), scratch / implementation.name
        headers = contract.headers(implementation, contract.COMMON_NAMESPACE)
        generated = {name: text.encode() for name, text in headers.items()}
        write_files(folder, generated)
        flags = [*contract.macros(contract.COMMON_NAMESPACE), *TARGETS["aarch64" in implementation.name]]
        flags += [f"-I{place}" for place in (folder, HARNESS, implementation.path)]

        files = {implementation.path / name for name in own if name.endswith(".c")}
        files |= {file for name, file in tools.items() if name.endswith(".c") and _suits(name, implementation)}
        for file in sorted(files):
            read = digest(contract.reachable(file.name, own | generated | tool_texts))
            if not seen.issuperset(read):
                seen.update(read)
                commands[repr(read)] = _command(file, flags)
    return commands


def _passes(cache: Cache, inputs: object, command: list[str]) -> bool:
    """A clean result is remembered until one of its inputs changes."""

    def run(_folder: Path) -> None:
        subprocess.run(command, capture_output=True, text=True, check=True)

    try:
        cache.folder(inputs, run)
    except subprocess.CalledProcessError as error:
        print(error.stdout, error.stderr, file=sys.stderr)
        return False
    return True


def main() -> int:
    cache, version = Cache(), subprocess.check_output(["clang-tidy", "--version"])
    setting = (version, (ROOT / ".clang-tidy").read_bytes(), Path(__file__).read_bytes())
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(machine.allowed_cores())) as pool:
        commands = _commands(Path(scratch)) | _library_commands()
        results = list(pool.map(lambda key: _passes(cache, (setting, key), commands[key]), commands))
    print(f"clang-tidy: {results.count(True)} of {len(results)} compilations are clean")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
