"""Child processes that may run another author's code, so none is trusted to end, to answer or to stop printing."""

import os
import re
import select
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

MIB = 1 << 20
CHATTER_MIB = 16  # what an implementation may print during one step


def last_words(printed: bytes | bytearray | str) -> str:
    """The line that best says why a program ended: a sanitizer's report, or else the last. Short, and safe to show."""
    tail = printed[-(1 << 16) :]
    text = tail if isinstance(tail, str) else tail.decode("utf-8", "replace")
    report = re.search(r"^.*(?:ERROR: \w+Sanitizer|runtime error: ).*", text, re.MULTILINE)
    line = report[0] if report else text.rstrip().rpartition("\n")[2]
    return "".join(c if c.isprintable() else " " for c in line[:200]).strip()


class FloodError(Exception):
    """The process has printed more than its limit."""


class _Crew:
    """The children of one pool's threads."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.children: set[Child] = set()
        self.dismissed = False


_thread = threading.local()


class Child:
    """A process with pipes, in a group of its own so that what it starts ends with it."""

    def __init__(self, command: Sequence[str | Path], folder: Path | None = None, **variables: str) -> None:
        self.output, self.errors = bytearray(), bytearray()
        self._crew: _Crew = getattr(_thread, "crew", None) or _Crew()
        # Unlike clang and Valgrind, Python passes over a TMPDIR that cannot be used.
        environment = {**os.environ, "TMPDIR": tempfile.gettempdir(), **variables}
        pipe = subprocess.PIPE
        with self._crew.lock:
            if self._crew.dismissed:
                raise CancelledError
            self._process = subprocess.Popen(
                command, 0, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=environment, start_new_session=True
            )
            self._crew.children.add(self)
        stdin, stdout, stderr = self._process.stdin, self._process.stdout, self._process.stderr
        assert stdin and stdout and stderr  # noqa: PT018
        self._input, self._open = stdin, {stdout.fileno(): self.output, stderr.fileno(): self.errors}
        self._unsent = b""
        os.set_blocking(stdin.fileno(), False)

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        with self._crew.lock:
            self._crew.children.discard(self)
        self.kill()
        self._process.__exit__(None, None, None)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def send(self, data: bytes = b"") -> None:
        """What the pipe does not take at once follows during `read`."""
        self._unsent += data
        try:
            self._unsent = self._unsent[self._input.write(self._unsent) or 0 :]
        except BrokenPipeError:  # reading finds out why
            self._unsent = b""

    def read(self, seconds: float, limit: int, enough: Callable[[], bool] = lambda: False) -> int | None:
        """Adds to `output` and `errors` until there is enough, or else until the end, whose status it returns.

        Raises TimeoutExpired, or FloodError after `limit` more bytes.
        """
        deadline = time.monotonic() + seconds
        while self._open and not enough():
            poll, left = select.poll(), deadline - time.monotonic()
            for descriptor in self._open:
                poll.register(descriptor, select.POLLIN)
            if self._unsent:
                poll.register(self._input, select.POLLOUT)
            # It looks once more after the deadline, since the tool itself may have been suspended.
            for descriptor, _ in poll.poll(1000 * min(max(left, 0), 3600)):
                if descriptor not in self._open:
                    self.send()
                elif data := os.read(descriptor, 1 << 16):
                    self._open[descriptor] += data
                    limit -= len(data)
                else:
                    del self._open[descriptor]
            if limit < 0:
                raise FloodError
            if left < 0 and self._open and not enough():
                raise subprocess.TimeoutExpired(self._process.args, seconds)
        return None if enough() else self._process.wait(max(deadline - time.monotonic(), 1))

    def finish(self, seconds: float, limit: int) -> subprocess.CompletedProcess[str]:
        """Gives it no input, and reads to the end."""
        self._input.close()
        self.read(seconds, limit)
        said = (text.decode("utf-8", "replace") for text in (self.output, self.errors))
        return subprocess.CompletedProcess(self._process.args, self._process.returncode, *said)


@contextmanager
def pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """Leaving it, as on Ctrl-C or SIGTERM, ends the children of its threads instead of waiting for them."""
    crew = _Crew()
    executor = ThreadPoolExecutor(threads, initializer=lambda: setattr(_thread, "crew", crew))
    try:
        yield executor
    finally:
        with crew.lock:
            crew.dismissed = True
            for child in crew.children:
                child.kill()
        executor.shutdown(cancel_futures=True)
