"""Four full words, modulo 2p = 2^256 - 38, for cores that start a 64-bit multiplication every cycle or faster.

A product is reduced to little more than 255 bits, so a sum or difference with it wraps around at most once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from . import words
from .allocation import Value
from .field import RegisterField
from .function import Place
from .words import Words


@dataclass(frozen=True)
class Number:
    words: Callable[[], Words]
    reduced: bool  # below 2^255 + 2^250; otherwise any four words


def _number(result: Words, *, reduced: bool) -> Number:
    return Number(lambda: result, reduced)


class Wide(RegisterField[Number]):
    BYTES = 32

    def _in_memory(self, place: Place, *, loose: bool) -> Number:
        return Number(cache(lambda: self.code.load(place, "x", 4)), not loose)

    def _storable(self, a: Number, *, loose: bool) -> Words:
        if loose or a.reduced:
            return a.words()
        *low, top = a.words()
        return words.add(self.code, *self._split_top(low, top, None))

    def to_words(self, a: Number) -> Words:
        return a.words()

    def _from_words(self, words: Words) -> Number:
        return _number(words, reduced=True)

    def _wrapping(self, kind: str, a: Number, b: Number, *, once: bool) -> Number:
        """A carry is worth 38. If it carries again, so little is left that the low word can take the second 38."""
        code, x, y = self.code, a.words(), b.words()
        correction, thirty_eight = f"csel x{{}}, x{{}}, xzr, {'cs' if kind == 'add' else 'cc'}", code.constant(38)
        with code.flags():
            r = words.chain(code, kind, x, y, flags=True)
            r = words.chain(code, kind, r, [code.op(correction, thirty_eight)], flags=not once)
            if not once:
                r[:1] = words.chain(code, kind, r[:1], [code.op(correction, thirty_eight)])
        return _number(r, reduced=False)

    def _add(self, a: Number, b: Number) -> Number:
        return self._wrapping("add", a, b, once=a.reduced or b.reduced)

    def _sub(self, a: Number, b: Number) -> Number:
        return self._wrapping("sub", a, b, once=b.reduced)

    def _select(self, a: Number, b: Number, argument: int) -> Number:
        x, y = a.words(), b.words()
        with self.code.flags():
            self.code.compare("cmp w{}, #0", self.code.arguments[argument])
            return _number(words.select(self.code, "ne", y, x), reduced=a.reduced and b.reduced)

    def _times(self, x: Value, y: Value) -> Words:
        return [self.code.op(f"{half} x{{}}, x{{}}, x{{}}", x, y) for half in ("mul", "umulh")]

    def _row(self, x: Value, y: Words) -> Words:
        """x y, in one more word."""
        low, high = zip(*(self._times(x, word) for word in y), strict=True)
        return [low[0], *words.add(self.code, high, low[1:])]

    def _split_top(self, low: Words, fourth: Value, fifth: Value | None) -> tuple[Words, Words]:
        """Two numbers whose sum is congruent: the low 255 bits, and 19 times the rest, which must be small."""
        code = self.code
        above = code.op("extr x{}, x{}, x{}, #63", fifth, fourth) if fifth else code.op("lsr x{}, x{}, #63", fourth)
        folded = code.op("mul x{}, x{}, x{}", above, code.constant(19))
        return [*low, code.op("and x{}, x{}, #0x7fffffffffffffff", fourth)], [folded]

    def _scaled_sum(self, a: Words, factor: int, b: Words) -> Number:
        """a + factor b. The top words go first: what the others carry into them then needs no second fold."""
        code, constant = self.code, self.code.constant(factor)
        low, high = zip(*(self._times(word, constant) for word in b[:3]), strict=True)
        r, folded = self._split_top(a[:3], *words.add(code, self._times(b[3], constant), a[3:]))
        return _number(words.add(code, words.add(code, r, low), [*folded, *high]), reduced=True)

    def _mul_small_add(self, factor: int, a: Number, b: Number) -> Number:
        return self._scaled_sum(b.words(), factor, a.words())

    def _square(self, x: Words) -> Words:
        """The six cross products fill words 1 to 6. Three of them do not overlap, and nor do two others."""
        code, times = self.code, self._times
        cross = [*times(x[0], x[1]), *times(x[0], x[3]), *times(x[2], x[3])]
        cross[1:] = words.add(code, cross[1:], [*times(x[0], x[2]), *times(x[1], x[3])])
        cross[2:] = words.add(code, cross[2:], times(x[1], x[2]))
        doubled = words.add(code, [*cross, None], cross)
        lowest, *squares = (half for word in x for half in times(word, word))
        return [lowest, *words.add(code, squares, doubled)]

    def _product(self, name: str, a: Number, b: Number) -> Number:  # noqa: ARG002
        if a is b:
            t = self._square(a.words())
        else:
            x, y = a.words(), b.words()
            t = self._row(x[0], y)
            for i in range(1, 4):
                t[i:] = words.add(self.code, self._row(x[i], y), t[i:])
        return self._scaled_sum(t[:4], 38, t[4:])
