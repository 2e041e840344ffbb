"""Turns a file into lines of text, in constant memory."""

import codecs
import io
from collections.abc import Iterator
from operator import itemgetter
from typing import BinaryIO

import webencodings

from ..errors import InputError
from . import unpacking

MAX_LINE = 1 << 20
# Stands for bytes that cannot be decoded, until they are counted. No decoder gives this lone surrogate for real text.
_UNDECODED, _MARKING = "\udcff", "pace25519.mark"
codecs.register_error(_MARKING, lambda error: (_UNDECODED, getattr(error, "end", 0)))


class Lines:
    """The numbered lines of a file, except the empty ones.

    Afterwards `cut_at` is the number of the line in which compressed data stopped. `unended` is a last line that has
    no line end, which is not among the others, since it may be incomplete. `undecoded_at` is the number of the first
    line with bytes that are not text. `undecoded` counts those places, which read as U+FFFD.
    """

    def __init__(self, file: BinaryIO, source: str) -> None:
        self._file, self.source = file, source
        self._stopped_short = False
        self.cut_at: int | None = None
        self.unended: tuple[int, str] | None = None
        self.undecoded, self.undecoded_at = 0, 0

    def _chunks(self) -> Iterator[bytes]:
        try:
            yield from unpacking.chunks(self._file, self.source)
        except EOFError:
            self._stopped_short = True

    def _text(self) -> Iterator[str]:
        """UTF-8, unless a byte-order mark says UTF-16."""
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        pieces, _ = webencodings.iter_decode(self._chunks(), "utf-8", _MARKING)
        yield from (line_ends.decode(str(piece)) for piece in pieces)
        yield line_ends.decode("", final=True)

    def _count_undecoded(self, text: str, number: int) -> str:
        if (first := text.find(_UNDECODED)) >= 0:
            self.undecoded += text.count(_UNDECODED)
            self.undecoded_at = self.undecoded_at or number + text.count("\n", 0, first)
        return text.replace(_UNDECODED, "\N{REPLACEMENT CHARACTER}")

    def __iter__(self) -> Iterator[tuple[int, str]]:
        number, unfinished = 1, ""
        for text in self._text():
            lines = (unfinished + self._count_undecoded(text, number)).split("\n")
            if len(lines[0].encode()) > MAX_LINE:  # a chunk is smaller, so only a line that spans several can be
                raise InputError(f"{self.source}:{number}: the line is longer than 1 MiB, so this is not SUPERCOP data")
            unfinished = lines.pop()
            yield from filter(itemgetter(1), enumerate(lines, number))
            number += len(lines)
        if self._stopped_short:
            self.cut_at = number
        elif any(c.isalnum() for c in unfinished):
            self.unended = number, unfinished
