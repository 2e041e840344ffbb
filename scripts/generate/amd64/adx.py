"""Radix 2^64 with mulx, which leaves the flags alone, and adcx and adox, which keep two carry chains apart.

A product is reduced to little more than 255 bits. That costs no more than reducing it to 256, and a sum or difference
with it then wraps around at most once. Bounds are on whole values.
"""

from .function import RAX, RDX, Operand, low32
from .radix64 import WORD, Radix64
from .word_field import Element, Value

PRODUCT = 2**255 + 2**30


class Adx(Radix64):
    REDUCED = 2**255 + 2**250
    LOOSE = WORD**4
    BOUNDED = "{}"

    def _carry(self, value: Value) -> Value:
        r = value.registers
        self.code.emit("btr", 63, r[3])
        self.code.emit("sbb", low32(RAX), low32(RAX))
        self.code.emit("and", 19, low32(RAX))
        self.code.chain("add", "adc", [RAX, 0, 0, 0], r)
        return Value(r, 2**255 + 19)

    def _wrap_once(self, r: list[str], plain: str, with_carry: str) -> Value:
        self._thirty_eight_if_carry()
        self.code.chain(plain, with_carry, [RAX, 0, 0, 0], r)
        return Value(r, self.LOOSE)

    def _add(self, a: Element, b: Element) -> Value:
        if min(a.bound, b.bound) > self.REDUCED:
            return super()._add(a, b)
        r = self.load(a)
        self.code.chain("add", "adc", self.limbs(b), r)
        # If a sum of two products wraps around, so little is left that its low word can take the 38.
        return self._wrap_low(r, "add") if max(a.bound, b.bound) <= PRODUCT else self._wrap_once(r, "add", "adc")

    def _sub(self, a: Element, b: Element) -> Value:
        if b.bound > self.REDUCED:
            return super()._sub(a, b)
        r = self.load(a)
        self.code.chain("sub", "sbb", self.limbs(b), r)
        return self._wrap_once(r, "sub", "sbb")

    def _first_row(self, x: str, y: list[str]) -> list[str]:
        """The five words of x y."""
        code = self.code
        code.emit("mov", x, RDX)
        t = [code.take(), code.take()]
        code.emit("mulx", y[0], *t)
        for i, word in enumerate(y[1:]):
            t.append(code.take())
            code.emit("mulx", word, RAX, t[-1])
            code.emit("adc" if i else "add", RAX, t[-2])
        code.emit("adc", 0, t[-1])
        return t

    def _add_row(self, r: list[str], x: Operand, y: list[str]) -> list[str]:
        """Low halves go on the carry flag's chain, and high halves on the overflow flag's."""
        code = self.code
        high = y[0] if y[0].startswith("%") else code.take()  # it uses up a y that is in registers
        zero = code.take()
        code.emit("mov", x, low32(RDX) if isinstance(x, int) else RDX)
        code.emit("xor", low32(zero), low32(zero))
        for i, word in enumerate(y):
            code.emit("mulx", word, RAX, high)
            code.emit("adcx", RAX, r[i])
            code.emit("adox", *((high, r[i + 1]) if i < 3 else (zero, high)))
        code.emit("adc", 0, high)
        code.release(zero)
        return [*r, high]

    def _fold_top(self, t: list[str]) -> Value:
        """Five words to four, for a top word below 2^20. All from bit 255 up returns to the bottom, times 19."""
        *r, top = t
        self.code.emit("btr", 63, r[3])
        self.code.emit("adc", top, top)
        self.code.emit("imul", 19, top, top)
        self.code.chain("add", "adc", [top, 0, 0, 0], r)
        self.code.release(top)
        return Value(r, PRODUCT)

    def _fold(self, t: list[str]) -> Value:
        r = self._add_row(t[:4], 38, t[4:])
        self.code.release(*t[5:])
        return self._fold_top(r)

    def _square(self, a: Element) -> Value:
        code, x = self.code, self.limbs(a)
        cross, spare = [code.take() for _ in range(6)], code.take()

        def times(factor: Operand, *products: tuple[str, str, str]) -> None:
            code.emit("mov", factor, RDX)
            for product in products:
                code.emit("mulx", *product)

        # The six cross products fill words 1 to 6. Three do not overlap, and two carry chains add the others.
        times(x[0], (x[1], cross[0], cross[1]), (x[3], cross[2], cross[3]), (x[2], RAX, spare))
        code.chain("add", "adc", [RAX, spare], cross[1:3])
        times(x[3], (x[1], RAX, spare), (x[2], cross[4], cross[5]))
        code.chain("adc", "adc", [RAX, 0], [cross[3], spare])
        times(x[1], (x[2], RAX, RDX))
        code.chain("add", "adc", [RAX, RDX, spare, 0], cross[2:])
        # One chain doubles them while the other adds the four squares.
        t = [code.take(), *cross, code.take()]
        code.emit("xor", low32(spare), low32(spare))
        for i in range(4):
            times(x[i], (RDX, RAX if i else t[0], t[7] if i == 3 else RDX))
            for word, half in ((2 * i, RAX), (2 * i + 1, RDX)):
                if 0 < word < 7:
                    code.emit("adcx", t[word], t[word])
                    code.emit("adox", half, t[word])
        code.emit("adcx", spare, t[7])
        code.emit("adox", spare, t[7])
        code.release(spare)
        return self._fold(t)


class LadderAdx(Adx):
    """A ladder's state holds only products."""

    REDUCED = PRODUCT
