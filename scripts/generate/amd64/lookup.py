"""Table scans in SSE2, which every x86-64 CPU has."""

from ..formulas import extensible
from .function import RAX, RDX, Address, low32
from .radix64 import Radix64
from .word_field import Element, Value, WordField

WANTED, INDEX, ONES, MASK, LOADED = (f"%xmm{i}" for i in range(11, 16))


def _offsets(f: WordField) -> dict[int, str]:
    """Where each vector of an entry lies, and the register that collects it."""
    entry_bytes = 3 * 8 * f.LIMBS
    # The last vector overlaps its neighbour when an entry has an odd number of limbs.
    return {min(offset, entry_bytes - 16): f"%xmm{offset // 16}" for offset in range(0, entry_bytes, 16)}


def _want(f: WordField, number: str) -> None:
    f.code.emit("movd", low32(number), WANTED)
    f.code.emit("pshufd", 0, WANTED, WANTED)


def _scan(f: WordField, row: Address, entries: int) -> None:
    """Collects the row's wanted entry, counted from 1, or zeros for number 0. It leaves the flags alone."""
    code = f.code
    code.emit("pxor", INDEX, INDEX)
    code.emit("pcmpeqd", ONES, ONES)
    for entry in range(entries):
        code.comment(f"keep this entry if number {entry + 1} is wanted")
        code.emit("psubd", ONES, INDEX)
        code.emit("movdqa", INDEX, MASK)
        code.emit("pcmpeqd", WANTED, MASK)
        for offset, total in _offsets(f).items():
            target = LOADED if entry else total
            code.emit("movdqu", str(row + entry * 3 * 8 * f.LIMBS + offset), target)
            code.emit("pand", MASK, target)
            if entry:
                code.emit("por", target, total)


def _store(f: WordField, r: Address) -> None:
    f.code.comment("store the entry")
    f.code.each("movdqu", _offsets(f).values(), [str(r + offset) for offset in _offsets(f)])


def _negate_if_negative(f: WordField, digit: str, y_plus_x: Element, y_minus_x: Element, t2d: Element) -> None:
    code = f.code
    code.comment(f"a negative digit negates {t2d.name}")
    negated = f.negated_canonical(t2d)
    code.emit("test", low32(digit), low32(digit))
    code.each("cmovns", f.limbs(t2d), negated)
    f.store(t2d, Value(negated, t2d.limit))

    code.comment("and swaps y + x with y - x")
    for plus, minus in zip(f.limbs(y_plus_x), f.limbs(y_minus_x), strict=True):
        code.each("mov", [plus, minus], [RAX, RDX])
        code.each("cmovs", [minus, plus], [RAX, RDX])
        code.each("mov", [RAX, RDX], [plus, minus])


def ge_lookup(f: WordField) -> None:
    code = f.code
    digit = code.arguments[2]
    y_plus_x, y_minus_x, t2d = f.struct(0, "r.y_plus_x r.y_minus_x r.t2d", loose=True)

    code.comment("the digit's absolute value")
    number = code.take(digit)
    code.emit("neg", low32(number))
    code.emit("cmovs", low32(digit), low32(number))
    _want(f, number)
    _scan(f, Address(code.arguments[1]), 8)
    _store(f, y_plus_x.address)

    code.comment("digit 0 gives the neutral element (1, 1, 0)")
    code.emit("cmp", 1, low32(number))
    code.emit("adcq", 0, y_plus_x.limb(0))
    code.emit("cmp", 1, low32(number))
    code.emit("adcq", 0, y_minus_x.limb(0))
    code.release(number)
    _negate_if_negative(f, digit, y_plus_x, y_minus_x, t2d)


def _want_teeth(f: WordField, teeth: str) -> None:
    """Leaves the register negative if the entry is to be negated."""
    code = f.code
    code.comment("teeth 16 to 31 are entries 1 to 16; teeth 15 down to 0 are their negatives")
    code.emit("sub", 16, low32(teeth))
    number = code.take(teeth)
    code.emit("neg", low32(number))
    code.emit("lea", f"1({teeth})", low32(RAX))
    code.emit("cmovle", low32(RAX), low32(number))
    _want(f, number)
    code.release(number)


def ge_comb_lookup(f: WordField) -> None:
    r, (_, comb, teeth) = f.struct(0, "r.alpha r.beta r.gamma"), f.code.arguments
    _want_teeth(f, teeth)
    _scan(f, Address(comb), 16)
    _store(f, r[0].address)
    _negate_if_negative(f, teeth, *r)


def ge_comb_step(f: Radix64) -> None:
    """(p, q, comb). The addition keeps the integer units busy, and the scan for the next one the vector units."""
    code = f.code
    *q, after = f.struct(1, "q.alpha q.beta q.gamma teeth")
    teeth = code.take(after.limb(0))
    _want_teeth(f, teeth)
    code.release(teeth)
    code.together(lambda: extensible.ge_extensible_add(f), lambda: _scan(f, Address(code.arguments[2]), 16))
    _store(f, q[0].address)
    teeth = code.take(after.limb(0))
    code.emit("sub", 16, low32(teeth))
    _negate_if_negative(f, teeth, *q)
