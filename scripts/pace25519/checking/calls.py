"""Runs one call with a known answer, in every buffer layout that SUPERCOP allows, and against guard pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..errors import CheckError
from ..running.worker import Reply, Worker

REFUSED = 2**64 - 1
MARGIN = 64
FILLER = b"\xa5"  # in all memory that the call has no business with
Overlap = Literal["input", "key"]


@dataclass(frozen=True)
class Case:
    label: str
    function: str
    output: bytes | None  # None: the call must fail and write nothing
    input: bytes = b""
    key: bytes = b""
    start: bytes = b""  # what the output buffer holds at first
    reports_length: bool = False
    overlaps: tuple[Overlap, ...] = ("input", "key")  # the buffers that the output may replace
    status: int = 0  # when there is an output
    needs: str | None = None  # a function that not every implementation has
    scratch: int = 0  # bytes of the output buffer that may hold anything afterwards, apart from the output


def _fault(case: Case, reply: Reply, out: int, expected: bytes | bytearray) -> str | None:
    output = case.output or b""
    if reply.status != (-1 if case.output is None else case.status):
        return f"returns {reply.status}"
    if (
        case.reports_length
        and not (case.scratch and case.output is None)
        and reply.out_length != (REFUSED if case.output is None else len(output))
    ):
        return f"reports length {reply.out_length}"
    if reply.memory[out : out + len(output)] != output:
        return "gives the wrong output"
    free = out + max(len(output), case.scratch)
    untouched = reply.memory[:out] == expected[:out] and reply.memory[free:] == expected[free:]
    return None if untouched else "writes outside its output"


def run_placed(worker: Worker, case: Case, overlap: Overlap | None, misalignments: Sequence[int]) -> None:
    """With the output, the input and the key each that many bytes past a multiple of 64."""
    output = case.output or b""
    room = (max(len(output), len(case.input), len(case.key)) + MARGIN + 63) // 64 * 64
    at = {name: MARGIN + i * (room + 64) + misalignments[i] for i, name in enumerate(("output", "input", "key"))}
    out = at[overlap or "output"]

    memory = bytearray(FILLER * (MARGIN + 3 * (room + 64)))
    for offset, content in ((out, case.start), (at["input"], case.input), (at["key"], case.key)):
        memory[offset : offset + len(content)] = content
    reply = worker.call(case.function, len(case.input), (out, at["input"], at["key"]), bytes(memory))
    memory[out : out + len(output)] = output
    if fault := _fault(case, reply, out, memory):
        place = f", written over the {overlap}" if overlap else ""
        raise CheckError(f"{case.function} {fault} for {case.label}{place}")


def run_guarded(worker: Worker, case: Case, *, after: bool = True) -> None:
    """With buffers of just the size that the call needs, each against an inaccessible page."""
    output = case.output or b""
    try:
        reply = worker.guard(
            case.function, case.start.ljust(max(len(output), case.scratch), FILLER), case.input, case.key, after=after
        )
    except CheckError as error:
        side = "after" if after else "before"
        raise CheckError(f"{case.function} {error} for {case.label}, with a guard page {side} each buffer") from None
    if fault := _fault(case, reply, 0, output):
        raise CheckError(f"{case.function} {fault} for {case.label}")


def verify(worker: Worker, case: Case) -> None:
    for misalignment, overlap in enumerate((None, None, *case.overlaps)):
        run_placed(worker, case, overlap, [misalignment] * 3)
    for after in (True, False):
        run_guarded(worker, case, after=after)
