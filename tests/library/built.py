"""Builds of the library, as a user makes them, and the programs that the tests link to them."""

import fcntl
import os
import re
import subprocess
from functools import cache
from pathlib import Path

from generate import library, manifest
from pace25519.building import compilers
from pace25519.building.build import HARNESS
from pace25519.running import machine
from support import DECLARED, ROOT, runnable

HERE = ROOT / "tests/library/c"
BUILDS = ROOT / ".pytest_cache/library"
LIBRARY = manifest.read(ROOT).library


def can_be_native(plan):
    return DECLARED[LIBRARY.backends[plan.backend].like].architecture in ("", compilers.describe("cc").abi)


# Each back end's signing directory, by the name that PACE25519_BACKEND takes.
BACKENDS = {plan.name: LIBRARY.backends[plan.backend].like for plan in LIBRARY.plans if can_be_native(plan)}
NAMESPACE = "-DCRYPTO_NAMESPACE(name)=pace25519_internal_shared_##name"
# name -> CC, CFLAGS
SETTINGS = {
    "plain": ("cc", "-Wall -Wextra -Werror"),
    "clang": ("clang", "-O2 -Wall -Wextra -Werror"),
    "packaged": ("gcc", "-g -O2 -flto=auto -ffat-lto-objects -fstack-protector-strong -D_FORTIFY_SOURCE=2"),
    "unoptimised": ("gcc", "-O0"),
    "small": ("gcc", "-Os"),
    "sanitized": ("clang", "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all"),
    "memory": ("clang", "-O1 -fsanitize=memory"),
    "musl": ("musl-gcc", "-O1"),
    "aarch64": ("aarch64-linux-gnu-gcc", "-O2"),
    "aarch64 clang": ("clang", "-O1"),
    "32-bit Arm": ("arm-linux-gnueabihf-gcc", "-O2"),
    "big-endian": ("s390x-linux-gnu-gcc", "-O2"),
}
# A cross build by clang names its target and its linker apart from CC.
MORE_SETTINGS = {"aarch64 clang": ("CPPFLAGS=--target=aarch64-linux-gnu", "LDFLAGS=-fuse-ld=lld")}


def folder_of(setting):
    return BUILDS / setting.replace(" ", "-")


def make(setting, *arguments, **options):
    cc, flags = SETTINGS[setting]
    command = ["make", "-s", "-j2", f"BUILD={folder_of(setting)}/build", f"CC={cc}", f"CFLAGS={flags}"]
    command += ["LDCONFIG=:", *MORE_SETTINGS.get(setting, ()), *arguments]
    folder_of(setting).mkdir(parents=True, exist_ok=True)
    with (folder_of(setting) / "lock").open("w") as lock:  # against pytest's other processes
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(command, cwd=ROOT, check=True, **options)


@cache
def installed(setting):
    """The prefix. Each process has its own, so that none reads a file that another is installing."""
    prefix = folder_of(setting) / os.environ.get("PYTEST_XDIST_WORKER", "prefix")
    make(setting, "install", f"PREFIX={prefix}")
    return prefix


@cache
def program(setting, *inputs):
    """These C files and flags, linked to the static library."""
    (cc, flags), prefix = SETTINGS[setting], installed(setting)
    path = prefix / "-".join(os.path.basename(word) for word in inputs).replace("=", "")
    flags += "".join(f" {word.partition('=')[2]}" for word in MORE_SETTINGS.get(setting, ()))
    command = [cc, "-O1", *flags.split(), "-fno-lto", f"-I{prefix}/include", f"-I{HARNESS}", "-pthread", "-o", path]
    subprocess.run([*command, *inputs, prefix / "lib/libpace25519.a"], check=True)
    return path


def shared_group_and_other_objects():
    installed("plain")
    shared = library.groups(ROOT, manifest.read(ROOT))[0]
    return shared, [path for path in folder_of("plain").glob("build/*/*.o") if path.parent.name != shared.name]


def native_backends():
    """Those that this CPU can run, fastest first, by the compiler's view of it and not the library's."""
    return [name for name, directory in BACKENDS.items() if runnable([directory])]


def environment(backend):
    rest = {name: value for name, value in os.environ.items() if name != "PACE25519_BACKEND"}
    return rest if backend is None else {**rest, "PACE25519_BACKEND": backend}


class Driver:
    """c/driver.c, which answers a list of requests."""

    def __init__(self, setting, backend=None, emulator=""):
        static = ["-static"] * bool(emulator and setting != "plain")
        flags = ["-Wl,--wrap=malloc,--wrap=syscall", *static]
        self.command = [*emulator.split(), program(setting, HERE / "driver.c", HARNESS / "guard.c", *flags)]
        self.backend = backend

    def ask(self, *requests):
        """The words of each answer."""
        lines = (" ".join(f"{len(x)} {x.hex()}" if isinstance(x, bytes) else str(x) for x in r) for r in requests)
        text = subprocess.check_output(self.command, input="\n".join(lines), text=True, env=environment(self.backend))
        return [line.split() for line in text.splitlines()]


def default_backend():
    """On Zen 1 the widest back end is not the fastest. Nor is it on the Arm cores with a slow multiplier."""
    if re.search(r"CPU part\s*: (0xd0[3-9a-e]|0x80[0-5])", Path("/proc/cpuinfo").read_text()):
        return "aarch64-neon"
    signature = re.match(r"cpu family (\d+), model (\d+)", machine.describe(0).signature)
    zen1 = signature and (signature[1] == "24" or (signature[1] == "23" and int(signature[2]) < 0x30))
    return "amd64-adx" if zen1 else next(name for name in native_backends() if name != "aarch64-neon")
