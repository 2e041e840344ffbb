"""Names the function, and the line if known, of an address in a running process."""

from pathlib import Path

from elftools.elf.elffile import ELFFile

from ...building.tools import run_tool


def _in_file(path: Path, offset: int) -> str:
    with path.open("rb") as file:
        segments = list(ELFFile(file).iter_segments("PT_LOAD"))
    home = next(s for s in segments if 0 <= offset - s["p_offset"] < s["p_filesz"])
    address = offset - home["p_offset"] + home["p_vaddr"]
    lines = run_tool(["addr2line", "-fise", path, hex(address)], path.parent).stdout.splitlines()
    # Inlined functions come innermost first. An intrinsic would not tell the reader where to look.
    frames = list(zip(lines[::2], lines[1::2], strict=True))
    function, place = next((frame for frame in frames if "intrin.h:" not in frame[1]), frames[-1])
    if function == "??":
        return f"{path.name} at {address:#x}"
    line = place.partition(" (discriminator")[0]
    return function if line.endswith((":?", ":0")) else f"{function} ({line})"


def locate(pid: int, address: int) -> str:
    for mapping in Path(f"/proc/{pid}/maps").read_text("utf-8", "surrogateescape").splitlines():
        span, _, offset, _, _, *name = mapping.split(maxsplit=5)
        start, end = (int(bound, 16) for bound in span.split("-"))
        if start <= address < end and name and Path(name[0]).is_file():
            return _in_file(Path(name[0]), address - start + int(offset, 16))
    return f"code at {address:#x}"
