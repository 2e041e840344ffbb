"""The functions whose loops and tables no formula can name."""

from ..formulas import extensible
from . import words
from .allocation import Value
from .field import Element, N, RegisterField

ENTRIES, ENTRY_VECTORS = 16, 6


def fe_square_times(f: RegisterField[N]) -> None:
    f.square(*f.struct(0, "r"), *f.struct(1, "a", loose=True))
    f.code.repeat("mov x1, x0")


def fe_square_two_times(f: RegisterField[N]) -> None:
    for r in f.struct(0, "r[0] r[1]"):
        f.square(r, r)
    f.code.repeat()


def fe_to_words(f: RegisterField[N]) -> None:
    f.code.note("w = a, less p if that is not negative")
    f.code.store((0, 0), "x", words.canonical(f.code, f.to_words(f.struct(1, "a")[0].number)), last=True)


def _scan(f: RegisterField[N], comb: int, teeth: Value) -> words.Words:
    """The entry's twelve words. Teeth 16 to 31 are entries 0 to 15, and teeth 15 down to 0 are their negatives."""
    code = f.code
    with code.flags():
        past_half = code.op("subs w{}, w{}, #16", teeth)
        index = code.op("csinv w{}, w{}, w{}, cs", past_half, past_half)
    to_go, minus_one = code.op("dup v{}.2d, x{}", index), code.op("movi v{}.2d, #0xffffffffffffffff")
    kept = code.load((comb, 0), "q", ENTRY_VECTORS)
    for entry in range(1, ENTRIES):
        to_go = code.op("add v{}.2d, v{}.2d, v{}.2d", to_go, minus_one)
        mask = code.op("cmeq v{}.2d, v{}.2d, #0", to_go)
        loaded = code.load((comb, 16 * ENTRY_VECTORS * entry), "q", ENTRY_VECTORS)
        kept = [
            code.op("bit v{}.16b, v{}.16b, v{}.16b", new, mask, updates=old)
            for old, new in zip(kept, loaded, strict=True)
        ]
    return [code.op(f"umov x{{}}, v{{}}.d[{lane}]", vector) for vector in kept for lane in (0, 1)]


def _set_signed(f: RegisterField[N], r: list[Element[N]], entry: words.Words, teeth: Value) -> None:
    code, (alpha, beta, gamma) = f.code, (entry[at : at + 4] for at in (0, 4, 8))
    p = words.prime(code)
    with code.flags():
        negated = words.chain(code, "sub", p, gamma)
        code.compare("cmp w{}, #16", teeth)
        signed = words.select(code, "cs", entry, [*beta, *alpha, *negated])
    for i, element in enumerate(r):
        f.set_words(element, "that of the entry, or of its negative", signed[4 * i : 4 * i + 4])


def ge_comb_lookup(f: RegisterField[N]) -> None:
    teeth = f.code.arguments[2]
    _set_signed(f, f.struct(0, "r.alpha r.beta r.gamma"), _scan(f, 1, teeth), teeth)


def ge_comb_step(f: RegisterField[N]) -> None:
    """(p, q, comb). The scan for the next addition runs on the vector units, beside this one's first products."""
    with f.code.stream("lanes"):
        (teeth,) = f.code.load((1, 3 * f.BYTES), "x", 1)
        entry = _scan(f, 2, teeth)
    extensible.ge_extensible_add(f)
    with f.code.stream("entry"):
        _set_signed(f, f.struct(1, "q.alpha q.beta q.gamma"), entry, teeth)
