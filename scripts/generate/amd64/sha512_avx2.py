"""SHA-512's rounds in BMI. The schedule, in AVX2, runs on units that they leave idle."""

from collections.abc import Iterator

from ..tables.sha512 import round_constant_words
from .function import RAX, RDX, Address, Function
from .sha512 import PART, SIGMA, Instruction, Sha512, byte_shuffle

ROTATE_8 = "%ymm11"


class Sha512Avx2(Sha512):
    def __init__(self, code: Function) -> None:
        super().__init__(code)
        self.state = [code.take() for _ in range(8)]
        self.a_xor_b, self.b_xor_c = code.take(), code.take()

    def constants(self) -> list[int]:
        return round_constant_words()

    def term(self, constants: str, words: str) -> Iterator[Instruction]:
        yield "vpaddq", constants, words, PART

    def small_sigma(self, words: str, rotations: tuple[int, int], shift: int) -> Iterator[Instruction]:
        yield "vpsrlq", shift, words, SIGMA
        for n in rotations:
            parts = [("vpshufb", ROTATE_8)] if n == 8 else [("vpsrlq", n), ("vpsllq", 64 - n)]
            for part in parts:
                yield *part, words, PART
                yield "vpxor", PART, SIGMA, SIGMA

    def load_state(self, state: Address) -> None:
        self.code.each("mov", (str(state + 8 * i) for i in range(8)), self.state)
        self.code.emit("vmovdqa", self.code.constant(byte_shuffle(lambda i: (i + 1) % 8)), ROTATE_8)

    def start_block(self) -> None:
        self.code.emit("mov", self.state[1], self.b_xor_c)
        self.code.emit("xor", self.state[2], self.b_xor_c)

    def _round(self, word_plus_constant: Address) -> Iterator[Instruction]:
        a, b, _, d, e, f, g, h = self.state
        s, t = RAX, RDX
        yield "add", str(word_plus_constant), h
        yield "rorx", 14, e, s
        yield "rorx", 18, e, t
        yield "andn", g, e, self.a_xor_b
        yield "xor", t, s
        yield "rorx", 41, e, t
        yield "add", self.a_xor_b, h
        yield "mov", f, self.a_xor_b
        yield "and", e, self.a_xor_b
        yield "xor", t, s
        yield "add", self.a_xor_b, h  # the two halves of Ch(e, f, g) share no bit
        yield "mov", a, self.a_xor_b
        yield "rorx", 28, a, t
        yield "add", s, h  # T1
        yield "rorx", 34, a, s
        yield "xor", b, self.a_xor_b
        yield "add", h, d
        yield "xor", t, s
        yield "rorx", 39, a, t
        yield "and", self.a_xor_b, self.b_xor_c
        yield "xor", t, s
        yield "xor", b, self.b_xor_c  # Maj(a, b, c)
        yield "add", self.b_xor_c, h
        yield "add", s, h
        self.state = [h, *self.state[:7]]
        self.a_xor_b, self.b_xor_c = self.b_xor_c, self.a_xor_b

    def two_rounds(self, _pair: int, terms: Address) -> Iterator[Instruction]:
        yield from self._round(terms)
        yield from self._round(terms + 8)

    def end_block(self, state: Address) -> None:
        words = [str(state + 8 * i) for i in range(8)]
        self.code.each("add", words, self.state)
        self.code.each("mov", self.state, words)
