"""Talks to one build's worker process (harness/worker.c)."""

import re
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..building.operations import Job
from ..errors import CheckError, InputError
from ..processes import CHATTER_MIB, MIB, Child, FloodError, last_words
from .probes import Sample, assess

DEFAULT_TIMEOUT = 15
SPIN_INPUTS = 256
READY = b"ready\n"
FAILED = 1  # the exit status of harness/fail.h and of the sanitizers, whose words say it all
# The shapes of answers. The code under test shares the harness's memory and files, and can spoil one.
_REPLY = r"-?\d+ \d+ [0-9a-f]*"
_SAMPLES = r"(?: \d+,\d+(?:,\d+,\d+)+)+"


@dataclass(frozen=True)
class Reply:
    status: int
    out_length: int
    memory: bytes


@dataclass(frozen=True)
class Spin:
    calls: int
    nanoseconds: int
    slowest: int


class Worker:
    """Starting it, and every request, raises CheckError with the cause if the process dies, hangs or floods."""

    def __init__(self, command: Sequence[str | Path], counter: str = "ticks", timeout: int = DEFAULT_TIMEOUT) -> None:
        self._timeout, self._asked = timeout, 0
        try:
            self._child = Child([*command, counter])
        except OSError as error:  # none of the implementation's code has run
            raise InputError(f"this machine cannot start {command[0]}: {error.strerror}") from None
        try:
            if (first := self._line(" before main")) != READY:
                raise CheckError(f"prints before main: {last_words(first.removesuffix(READY))}")
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *_: object) -> None:
        self._child.__exit__()

    def _line(self, when: str = "") -> bytes:
        output, errors = self._child.output, self._child.errors
        try:
            # An answer may be as long as its request.
            status = self._child.read(self._timeout, CHATTER_MIB * MIB + self._asked, lambda: b"\n" in output)
        except subprocess.TimeoutExpired:
            raise CheckError(f"hangs{when}: no answer within {self._timeout} s") from None
        except FloodError:
            said = last_words((errors or output)[:200].partition(b"\n")[0])
            raise CheckError(f"prints more than {CHATTER_MIB} MiB{when}: {said}") from None
        if status is not None:
            said = last_words(errors)
            if status == FAILED and said:
                raise CheckError(said)
            end = f"crashes{when}: {signal.strsignal(-status)}" if status < 0 else f"exits with status {status}{when}"
            raise CheckError(end + f" ({said})" * bool(said))
        line = bytes(output[: output.index(b"\n") + 1])
        del output[: len(line)], errors[:]
        return line

    def _send(self, *words: object) -> None:
        request = " ".join(map(str, words)).encode() + b"\n"
        self._asked = len(request)
        self._child.send(request)

    def _receive(self, shape: str) -> list[str]:
        answer = self._line()[:-1].decode("utf-8", "replace")
        if not re.fullmatch(shape, answer, re.ASCII):
            raise CheckError(f"spoils the harness's answer: {answer[:40]!r}")
        return answer.split()

    def _ask(self, shape: str, *words: object) -> list[str]:
        self._send(*words)
        return self._receive(shape)

    def _reply(self, *words: object) -> Reply:
        status, out_length, *memory = self._ask(_REPLY, *words)
        if len(digits := "".join(memory)) % 2:
            raise CheckError("spoils the harness's answer: half a byte")
        return Reply(int(status), int(out_length), bytes.fromhex(digits))

    def checksum(self, rounds: int, max_length: int) -> tuple[str, int]:
        """The checksum after these further rounds, and the counter's advance during them."""
        checksum, taken = self._ask(r"[0-9a-f]{64} \d+", "checksum", rounds, max_length)
        return checksum, int(taken)

    def call(self, function: str, length: int, offsets: tuple[int, int, int], memory: bytes) -> Reply:
        """Calls with the output, input and key at these offsets into a 64-byte aligned copy of the memory."""
        return self._reply("call", function, length, *offsets, memory.hex())

    def guard(self, function: str, output: bytes, text: bytes, key: bytes, *, after: bool = True) -> Reply:
        """Calls with an inaccessible page right after each buffer, or right before. The memory is the output's."""
        return self._reply("guard", function, len(text), int(after), output.hex(), text.hex(), key.hex())

    def turn(self, job: Job, quiet: int = 0) -> list[Sample]:
        """With `quiet`, it first waits a little for a wide probe of at most that many thousandths of the clock's."""
        calls = (job.warm_up + job.calls, job.warm_up, int(job.cold), quiet)
        answer = self._ask(_SAMPLES, "time", job.function, job.length or 0, job.items, *calls)
        rows = (tuple(map(int, word.split(","))) for word in answer)
        return [assess(row[0], row[2::2], row[3::2], row[1] / 1000) for row in rows]

    def time(self, job: Job) -> list[int]:
        return [sample.taken for sample in self.turn(job)]

    def version(self) -> str:
        """That of the library behind a peer, as one word. Empty if it states none."""
        return "_".join(self._ask(".*", "version"))

    def load(self, job: Job) -> None:
        self._ask("", "load", job.function, job.length or 0, job.items, max(1, SPIN_INPUTS // job.items))

    def start_spinning(self, milliseconds: int) -> None:
        self._send("spin", milliseconds)

    def finish_spinning(self) -> Spin:
        return Spin(*map(int, self._receive(r"\d+ [1-9]\d* \d+")))
