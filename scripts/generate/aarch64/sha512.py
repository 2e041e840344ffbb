"""SHA-512's compression function on the instructions of Armv8.2, from their definitions in Arm's architecture manual.

A vector holds two neighbouring words, the earlier in its low lane, and each step does two rounds.
"""

from ..tables.sha512 import round_constant_words
from .allocation import Value
from .function import Function

PAIRS = 40


def sha512_blocks(code: Function) -> None:
    def middle(low: Value, high: Value) -> Value:
        return code.op("ext v{}.16b, v{}.16b, v{}.16b, #8", low, high)

    def add(a: Value, b: Value) -> Value:
        return code.op("add v{}.2d, v{}.2d, v{}.2d", a, b)

    code.note("(state, m, blocks)")
    constants = code.table(round_constant_words())
    ab, cd, ef, gh = before = code.load((0, 0), "q", 4)
    w = [code.op("rev64 v{}.16b, v{}.16b", pair) for pair in code.load((1, 0), "q", 8)]
    for i in range(PAIRS):
        terms = add(w[i], *code.load_from(constants, 16 * i, "q", 1))
        # The first round uses h, which is in the high lane. The result is T1 of both rounds.
        t1 = code.op("sha512h q{}, q{}, v{}.2d", middle(ef, gh), middle(cd, ef), updates=add(middle(terms, terms), gh))
        ef, gh = add(cd, t1), ef
        ab, cd = code.op("sha512h2 q{}, q{}, v{}.2d", cd, ab, updates=t1), ab
        if len(w) < PAIRS:
            partial = code.op("sha512su0 v{}.2d, v{}.2d", w[i + 1], updates=w[i])
            w.append(code.op("sha512su1 v{}.2d, v{}.2d, v{}.2d", w[i + 7], middle(w[i + 4], w[i + 5]), updates=partial))
    code.store((0, 0), "q", list(map(add, before, (ab, cd, ef, gh))))
    code.repeat("add x1, x1, #128", count="x")
