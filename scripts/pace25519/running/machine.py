"""Describes this machine, and chooses and pins a core."""

import os
import platform
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from ..errors import InputError
from ..model.machine import Machine

ROOT = Path("/")
CPU_FOLDER = "sys/devices/system/cpu"


def read_setting(path: Path) -> str | None:
    """A /proc or /sys file's content, or None if it is missing or will not be read."""
    try:
        return path.read_text("utf-8", "replace").strip()
    except OSError:
        return None


def describe(core: int) -> Machine:
    """The CPU is that of the core, since a machine may have several kinds."""
    blocks = (read_setting(ROOT / "proc/cpuinfo") or "").split("\n\n")
    blocks.sort(key=lambda block: not re.search(rf"^processor\s*:\s*{core}\s*$", block, re.MULTILINE))
    lines = (line.partition(":") for block in blocks for line in block.splitlines())
    info = {key.strip(): value.strip() for key, _, value in reversed(list(lines))}
    parts = ("cpu family", "model", "stepping", "CPU implementer", "CPU part")
    return Machine(
        cpu=info.get("model name") or info.get("cpu") or platform.machine(),
        vendor=info.get("vendor_id", ""),
        signature=", ".join(f"{part} {info[part]}" for part in parts if part in info),
        virtual="hypervisor" in info.get("flags", "").split(),
        cores=os.cpu_count() or 1,
        kernel=f"{platform.system()} {'.'.join(re.findall(r'[0-9]+', platform.release())[:2])}",
    )


def cpu_quota() -> float | None:
    """The cores' worth of time that this process's cgroups allow it, if they set a limit."""
    limits = []
    for entry in (read_setting(ROOT / "proc/self/cgroup") or "").splitlines():
        _, controllers, name = entry.split(":", 2)
        if controllers and "cpu" not in controllers.split(","):
            continue
        # A container may show its own group at the top, under a name that still has the host's folders.
        group = PurePath(name.lstrip("/"))
        for folder in (ROOT / "sys/fs/cgroup" / controllers / each for each in (group, *group.parents)):
            names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            text = " ".join(read_setting(folder / name) or "" for name in names)
            if found := re.fullmatch(r"([0-9]+) ([1-9][0-9]*)", text):
                limits.append(int(found[1]) / int(found[2]))
    return min(limits, default=None)


def host_name() -> str:
    """SUPERCOP's short form: lowercase letters and digits."""
    return re.sub(r"[^a-z0-9]", "", socket.gethostname().partition(".")[0].lower()) or "unnamed"


def allowed_cores() -> set[int]:
    if not hasattr(os, "sched_getaffinity"):
        raise InputError("building and measuring need Linux; `report` and `export` work here")
    return os.sched_getaffinity(0)


def choose_core(wanted: int | None = None) -> int:
    """The wanted core, or the last of the biggest kind: core 0 takes the most interrupts."""
    allowed = allowed_cores()
    if wanted is not None and wanted not in allowed:
        raise InputError(f"core {wanted} is not available; choose from {', '.join(map(str, sorted(allowed)))}")

    def size(core: int) -> list[int]:
        folder = ROOT / CPU_FOLDER / f"cpu{core}"
        values = (read_setting(folder / name) or "" for name in ("cpu_capacity", "cpufreq/cpuinfo_max_freq"))
        return [*(int(value) if value.isdecimal() else 0 for value in values), core]

    return max(allowed, key=size) if wanted is None else wanted


@contextmanager
def pinned(core: int) -> Iterator[None]:
    """Pins this thread and the processes that it starts. They take turns, so the core never idles."""
    before = allowed_cores()
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)
