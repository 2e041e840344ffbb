"""The field in ten floating-point limbs, and the ladder step. docs/paper.md has the bounds, which the prover checks.

Limb i is a multiple of 2^ceil(25.5 i) and an element is the plain sum of its limbs, so nothing is ever shifted.
"""

import struct
from collections.abc import Callable, Sequence
from functools import reduce

from .. import curves
from .function import RAX, RDX, Address, Function, low32
from .x87_code import Cell, Op, Operand, Product, Stack

LIMBS, HALF = 10, 5
WEIGHTS = [(51 * i + 1) // 2 for i in range(LIMBS + 1)]  # as exponents

# A sum with 3 * 2^(62 + w) has no room in 64 bits for anything below 2^w.
ROUNDERS = [3 * 2.0 ** (62 + w) for w in WEIGHTS[1:]]
WRAP = 19 * 2.0**-255  # 1 modulo p
A24 = float(curves.A24)
CONSTANTS = [*ROUNDERS, WRAP, A24]

Element = Sequence[Cell]
Column = Callable[[int], Operand]  # computes the terms of one weight, when the carry comes to need them


class X87:
    """Collects operations in the order of the formulas. A result goes to new temporaries, or to r if that is given."""

    def __init__(self, code: Function) -> None:
        self.code = code
        self._ops: list[Op] = []
        self._arguments: list[Element] = []
        self._note = ""

    def struct(self, argument: int, count: int = 1) -> list[Element]:
        """Consecutive elements behind a pointer argument."""
        base = self.code.arguments[argument]
        self._arguments += ([Cell(Address(base, 8 * (LIMBS * k + i))) for i in range(LIMBS)] for k in range(count))
        return self._arguments[-count:]

    def write(self, *spare: str) -> None:
        """Emits all that was collected. rax, rdx and the spare registers become pointers."""
        words = struct.unpack(f"<{len(CONSTANTS)}Q", struct.pack(f"<{len(CONSTANTS)}d", *CONSTANTS))
        self.code.emit("lea", self.code.constant(words), RAX)
        Stack(self.code, self._ops, [RDX, *spare]).write()

    def begin(self, formula: str) -> "X87":
        self._note = f"{formula} starts"
        return self

    def _op(self, kind: str, *inputs: Operand | float) -> Op:
        operands = [Cell(Address(RAX, 8 * CONSTANTS.index(x))) if isinstance(x, float) else x for x in inputs]
        self._ops.append(Op(kind, operands, note=self._note))
        self._note = ""
        return self._ops[-1]

    def _store(self, op: Op, r: Element | None = None, i: int = 0) -> Cell:
        """As limb i. Any argument may be the same as r, so the store waits for all that have read a limb i."""
        op.target = Cell(r[i].address if r else None, op)
        if r:
            same = {argument[i] for argument in self._arguments}
            op.after = [other for other in self._ops if other is not op and same.intersection(other.cells)]
        return op.target

    def _sum(self, terms: Sequence[Operand]) -> Operand:
        first = self._op("load", terms[0]) if isinstance(terms[0], Product) else terms[0]
        return reduce(lambda total, term: self._op("add", total, term), terms[1:], first)

    def _split(self, x: Operand, i: int) -> tuple[Op, Op]:
        """What stays in limb i, and the carry: x rounded to a multiple of the next weight."""
        high = self._op("sub", self._op("add", x, ROUNDERS[i]), ROUNDERS[i])
        return self._op("sub", x, high), high

    def _carry_fully(self, column: Column, r: Element | None) -> Element:
        """Twelve carries in two chains, from limbs 0 and 5, each of which runs on into the other's first two limbs."""
        limbs: dict[int, Cell] = {}
        carries: dict[int, Op] = {}
        for step in range(HALF):
            for i in (step, HALF + step):
                total = self._op("add", column(i), carries[i - 1]) if step else column(i)
                low, carries[i] = self._split(total, i)
                limbs[i] = self._store(low)
        # Only now, with every column done, may r change.
        for i in (0, HALF):
            incoming = carries[i - 1] if i else self._op("mul", carries[LIMBS - 1], WRAP)
            low, high = self._split(self._op("add", incoming, limbs[i]), i)
            limbs[i] = self._store(low, r, i)
            limbs[i + 1] = self._store(self._op("add", high, limbs[i + 1]), r, i + 1)
        return [self._store(self._op("load", limbs[i]), r, i) if r and i % HALF > 1 else limbs[i] for i in range(LIMBS)]

    def _carry_once(self, column: Column, r: Element | None = None) -> Element:
        """Ten carries that do not wait for each other, for columns that are only a little too large."""
        low, high = self._split(column(0), 0)
        first, rest = self._store(low), []
        for i in range(1, LIMBS):
            incoming, (low, high) = high, self._split(column(i), i)
            rest.append(self._store(self._op("add", low, incoming), r, i))
        return [self._store(self._op("add", self._op("mul", high, WRAP), first), r, 0), *rest]

    def uncarried(self, kind: str, a: Element, b: Element) -> Element:
        return [self._store(self._op(kind, x, y)) for x, y in zip(a, b, strict=True)]

    def carried(self, kind: str, a: Element, b: Element, r: Element) -> Element:
        return self._carry_once(lambda i: self._op(kind, a[i], b[i]), r)

    def select(self, a: Element, b: Element, bit: Cell) -> Element:
        """a + bit (b - a)"""
        steps = ((x, self._op("mul", self._op("sub", y, x), bit)) for x, y in zip(a, b, strict=True))
        return [self._store(self._op("add", x, step)) for x, step in steps]

    def mul(self, a: Element, b: Element, r: Element | None = None) -> Element:
        def column(k: int) -> Operand:
            above = [Product(a[i], b[k + LIMBS - i]) for i in range(k + 1, LIMBS)]
            wrapped = [self._op("mul", self._sum(above), WRAP)] if above else []
            return self._sum([*wrapped, *(Product(a[i], b[k - i]) for i in range(k + 1))])

        return self._carry_fully(column, r)

    def square(self, a: Element, r: Element | None = None) -> Element:
        """Every product that wraps has a factor in the upper half, so five multiplications by WRAP serve them all."""
        wrapped = {j: self._store(self._op("mul", a[j], WRAP)) for j in range(HALF, LIMBS)}

        def column(k: int) -> Operand:
            pairs = [(i, j) for i in range(LIMBS) if i <= (j := (k - i) % LIMBS)]
            terms = [(i == j, Product(a[i], a[j] if i + j == k else wrapped[j])) for i, j in pairs]
            half = self._sum([term for diagonal, term in terms if not diagonal])
            return self._sum([self._op("add", half, half), *(term for diagonal, term in terms if diagonal)])

        return self._carry_fully(column, r)

    def mul_a24_add(self, a: Element, b: Element) -> Element:
        return self._carry_once(lambda i: self._op("add", self._op("mul", a[i], A24), b[i]))


def x87_enter(f: X87) -> None:
    f.code.comment("saves everything, then resets: 64-bit mantissas, round to nearest, no traps, an empty stack")
    f.code.emit("fnsave", "(%rdi)")


def x87_leave(f: X87) -> None:
    f.code.comment("the caller's modes, flags and all eight registers: no secret stays in one")
    f.code.emit("frstor", "(%rdi)")


def fe_sub(f: X87) -> None:
    f.carried("sub", *f.struct(1), *f.struct(2), *f.struct(0))
    f.write()


def fe_mul(f: X87) -> None:
    f.mul(*f.struct(1), *f.struct(2), *f.struct(0))
    f.write()


def fe_square_times(f: X87) -> None:
    f.code.label("1")
    f.square(*f.struct(1), *f.struct(0))
    f.write()
    f.code.again_on_result()


def ladder_step(f: X87) -> None:
    """Each result is first used well after it is made, so that other work covers the latency of its last carries."""
    x1, x2, z2, x3, z3 = f.struct(0, 5)
    swap = Cell(f.code.reserve(8))
    f.code.comment("swap, as 0.0 or 1.0")
    f.code.emit("mov", low32(f.code.arguments[1]), str(swap.address))
    f.code.emit("fildl", str(swap.address))
    f.code.emit("fstpl", str(swap.address))

    a = f.begin("A = x2 + z2").uncarried("add", x2, z2)
    b = f.begin("B = x2 - z2").uncarried("sub", x2, z2)
    c = f.begin("C = x3 + z3").uncarried("add", x3, z3)
    d = f.begin("D = x3 - z3").uncarried("sub", x3, z3)
    s = f.begin("S = A + swap (C - A)").select(a, c, swap)
    t = f.begin("T = B + swap (D - B)").select(b, d, swap)
    da = f.begin("DA = D * A").mul(d, a)
    aa = f.begin("AA = S^2").square(s)
    cb = f.begin("CB = C * B").mul(c, b)
    bb = f.begin("BB = T^2").square(t)
    minus = f.begin("M = DA - CB").uncarried("sub", da, cb)
    plus = f.begin("P = DA + CB").uncarried("add", da, cb)
    mm = f.begin("MM = M^2").square(minus)
    e = f.begin("E = AA - BB").uncarried("sub", aa, bb)
    f.begin("x2 = AA * BB").mul(aa, bb, x2)
    g = f.begin("G = 121665 E + AA").mul_a24_add(e, aa)
    f.begin("z3 = MM * x1").mul(mm, x1, z3)
    f.begin("x3 = P^2").square(plus, x3)
    f.begin("z2 = G * E").mul(g, e, z2)
    f.write("%rcx", "%rsi", "%r8")
