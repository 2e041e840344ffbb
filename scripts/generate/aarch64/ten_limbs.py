"""Products of ten limbs of 26 and 25 bits, once for both multipliers: one product on the integer side, or two in NEON.

In memory and between products, limbs 2k and 2k + 1 share a 64-bit word.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from .allocation import V, Value
from .function import Function
from .words import Words

WIDTHS = (26, 25) * 5
# Two chains of carries run side by side. They leave a little over in limbs 1 and 5.
CARRIES = (0, 4, 1, 5, 2, 6, 3, 7, 4, 8, 9, 0)

Limbs = Callable[[int, int], Value]  # limb i times a small number, in 32 bits
Term = tuple[int, int, int, int]  # i, its factor, j, its factor


def terms(*, square: bool) -> Iterator[Term]:
    """Row by row, so that 19 times a limb is first needed just after the limb itself was last needed."""
    for i in range(10):
        for j in range(i * square, 10):
            twos = (2 if i % 2 and j % 2 else 1) * (2 if square and i != j else 1)
            of_j = 2 if square and j % 2 and twos > 1 and (i + j >= 10 or twos == 4) else 1
            yield i, twos // of_j, j, of_j * (19 if i + j >= 10 else 1)


class Multiplier(ABC):
    def __init__(self, code: Function) -> None:
        self.code = code

    def limbs(self, elements: Sequence[Words]) -> Limbs:
        @cache
        def limb(i: int, factor: int) -> Value:
            if factor == 1:
                return self._unpack([element[i // 2] for element in elements], i % 2)
            return self._scale(limb(i, 1), factor)

        return limb

    def product(self, a: Limbs, b: Limbs) -> Words:
        columns: dict[int, Value] = {}
        for i, of_i, j, of_j in terms(square=a is b):
            columns[(i + j) % 10] = self.multiply_add(a(i, of_i), b(j, of_j), columns.get((i + j) % 10))
        return self.carried([columns[k] for k in range(10)])

    def carried(self, h: Words) -> Words:
        """Reduced and packed."""
        for i in CARRIES:
            if i < 9:
                h[i + 1] = self._add_shifted(h[i + 1], h[i], -WIDTHS[i])
            else:
                excess = self._shift_right(h[9], WIDTHS[9])
                for shift in (0, 1, 4):  # 19 times
                    h[0] = self._add_shifted(h[0], excess, shift)
            h[i] = self._low(h[i], WIDTHS[i])
        return list(map(self.pack, h[0::2], h[1::2]))

    @abstractmethod
    def multiply_add(self, a: Value, b: Value, total: Value | None) -> Value: ...

    @abstractmethod
    def pack(self, even: Value, odd: Value) -> Value: ...

    @abstractmethod
    def _unpack(self, words: Words, half: int) -> Value: ...

    @abstractmethod
    def _scale(self, limb: Value, factor: int) -> Value: ...

    @abstractmethod
    def _shift_right(self, a: Value, bits: int) -> Value: ...

    @abstractmethod
    def _add_shifted(self, a: Value, b: Value, left: int) -> Value: ...

    @abstractmethod
    def _low(self, a: Value, bits: int) -> Value: ...


class Integers(Multiplier):
    def multiply_add(self, a: Value, b: Value, total: Value | None) -> Value:
        if total is None:
            return self.code.op("umull x{}, w{}, w{}", a, b)
        return self.code.op("umaddl x{}, w{}, w{}, x{}", a, b, total)

    def pack(self, even: Value, odd: Value) -> Value:
        return self.code.op("orr x{}, x{}, x{}, lsl #32", even, odd)

    def columns(self, words: Words) -> Words:
        """Each limb alone in a register."""
        return [self.code.op(each, word) for word in words for each in ("mov w{}, w{}", "lsr x{}, x{}, #32")]

    def _unpack(self, words: Words, half: int) -> Value:
        """A multiplication ignores the upper half."""
        return self._shift_right(words[0], 32) if half else words[0]

    def _scale(self, limb: Value, factor: int) -> Value:
        if factor == 2:
            return self.code.op("lsl w{}, w{}, #1", limb)
        return self.code.op("mul w{}, w{}, w{}", limb, self.code.constant(factor))

    def _shift_right(self, a: Value, bits: int) -> Value:
        return self.code.op(f"lsr x{{}}, x{{}}, #{bits}", a)

    def _add_shifted(self, a: Value, b: Value, left: int) -> Value:
        """An addition that shifts to the right would take the multiplier's pipe."""
        if left < 0:
            b, left = self._shift_right(b, -left), 0
        return self.code.op("add x{}, x{}, x{}" + f", lsl #{left}" * bool(left), a, b)

    def _low(self, a: Value, bits: int) -> Value:
        return self.code.op(f"and x{{}}, x{{}}, #{2**bits - 1:#x}", a)


class Lanes(Multiplier):
    def multiply_add(self, a: Value, b: Value, total: Value | None) -> Value:
        return self.code.op(f"{'umlal' if total else 'umull'} v{{}}.2d, v{{}}.2s, v{{}}.2s", a, b, updates=total)

    def pack(self, even: Value, odd: Value) -> Value:
        return self.code.op("sli v{}.2d, v{}.2d, #32", odd, updates=even)

    def _unpack(self, words: Words, half: int) -> Value:
        return self.code.op(f"zip{1 + half} v{{}}.2s, v{{}}.2s, v{{}}.2s", *words)

    def _scale(self, limb: Value, factor: int) -> Value:
        if factor == 2:
            return self.code.op("add v{}.2s, v{}.2s, v{}.2s", limb, limb)
        return self.code.op("mul v{}.2s, v{}.2s, v{}.2s", limb, self.code.constant(factor * (2**32 + 1), V))

    def _shift_right(self, a: Value, bits: int) -> Value:
        return self.code.op(f"ushr v{{}}.2d, v{{}}.2d, #{bits}", a)

    def _add_shifted(self, a: Value, b: Value, left: int) -> Value:
        if left < 0:
            return self.code.op(f"usra v{{}}.2d, v{{}}.2d, #{-left}", b, updates=a)
        shifted = self.code.op(f"shl v{{}}.2d, v{{}}.2d, #{left}", b) if left else b
        return self.code.op("add v{}.2d, v{}.2d, v{}.2d", a, shifted)

    def _low(self, a: Value, bits: int) -> Value:
        return self.code.op("and v{}.16b, v{}.16b, v{}.16b", a, self.code.constant(2**bits - 1, V))
