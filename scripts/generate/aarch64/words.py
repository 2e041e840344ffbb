"""Numbers of several 64-bit words, least significant first. None stands for a word of zero."""

from collections.abc import Sequence
from itertools import zip_longest

from ..curves import P
from .allocation import Value
from .function import Function

Words = list[Value]


def chain(
    code: Function, kind: str, a: Sequence[Value | None], b: Sequence[Value | None], *, flags: bool = False
) -> Words:
    """a + b or a - b, inside `code.flags()`. The last word sets the flags only on request."""
    pairs, result = list(zip_longest(a, b)), []
    for i, pair in enumerate(pairs):
        mnemonic = ({"add": "adc", "sub": "sbc"}[kind] if i else kind) + "s" * (flags or i < len(pairs) - 1)
        operands = ", ".join("x{}" if word else "xzr" for word in pair)
        result.append(code.op(f"{mnemonic} x{{}}, {operands}", *filter(None, pair)))
    return result


def add(code: Function, a: Sequence[Value | None], b: Sequence[Value | None]) -> Words:
    """For a sum that fits in as many words as the longer has."""
    with code.flags():
        return chain(code, "add", a, b)


def select(code: Function, condition: str, chosen: Words, otherwise: Words) -> Words:
    return [code.op(f"csel x{{}}, x{{}}, x{{}}, {condition}", *pair) for pair in zip(chosen, otherwise, strict=True)]


def prime(code: Function) -> Words:
    return [code.constant(P >> 64 * i & 2**64 - 1) for i in range(4)]


def canonical(code: Function, a: Words) -> Words:
    """For a below 2p."""
    p = prime(code)
    with code.flags():
        return select(code, "cs", chain(code, "sub", a, p, flags=True), a)
