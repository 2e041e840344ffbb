"""SHA-512's compression function, with the message schedule of two blocks at once. Subclasses supply the rounds.

The schedule runs inside the first block's rounds, and leaves a term for each round of both blocks on the stack. A
vector holds two consecutive words of the first block in its low half, and the same two of the second above.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from .function import RAX, Address, Function, Operand, interleave

Instruction = tuple[Operand, ...]
BLOCK, PAIRS = 128, 40  # a block's bytes, and the pairs of words in its schedule
PAIR_BYTES = 32  # a vector
SIXTEEN_ROUNDS = 8 * PAIR_BYTES  # their part of the schedule, and of the constants
WORDS = [f"%ymm{i}" for i in range(8)]  # the last 16 words
INPUT, SIGMA, PART = "%ymm8", "%ymm9", "%ymm10"


def byte_shuffle(source: Callable[[int], int]) -> tuple[int, ...]:
    """A vpshufb index, given where each byte of a word comes from."""
    return tuple(int.from_bytes(bytes(source(i) + half for i in range(8)), "little") for half in (0, 8)) * 2


class Sha512(ABC):
    def __init__(self, code: Function) -> None:
        self.code = code

    @abstractmethod
    def constants(self) -> list[int]:
        """The 80 words that `term` takes."""

    @abstractmethod
    def term(self, constants: str, words: str) -> Iterator[Instruction]:
        """PART = what the rounds read of W + K."""

    @abstractmethod
    def small_sigma(self, words: str, rotations: tuple[int, int], shift: int) -> Iterator[Instruction]:
        """SIGMA = the xor of two rotations and a shift. May change PART."""

    @abstractmethod
    def load_state(self, state: Address) -> None:
        """Also whatever else is set up once."""

    @abstractmethod
    def start_block(self) -> None: ...

    @abstractmethod
    def two_rounds(self, pair: int, terms: Address) -> Iterator[Instruction]:
        """That pair of sixteen rounds. May change rax and rdx."""

    @abstractmethod
    def end_block(self, state: Address) -> None:
        """Adds the state from before the block, and stores the sum."""

    def _emit(self, *streams: list[Instruction]) -> None:
        for mnemonic, *operands in interleave(*streams):
            self.code.emit(str(mnemonic), *operands)

    def _store_terms(self, constants: Address, words: str, terms: Address) -> Iterator[Instruction]:
        yield from self.term(str(constants), words)
        yield "vmovdqa", PART, str(terms)

    def _schedule(self, pair: int, constants: Address, terms: Address) -> Iterator[Instruction]:
        """Replaces W[t - 16] and W[t - 15] by W[t] and W[t + 1]."""
        w = WORDS[pair:] + WORDS[:pair]
        yield "vpalignr", 8, w[0], w[1], INPUT
        yield from self.small_sigma(INPUT, (1, 8), 7)
        yield "vpaddq", SIGMA, w[0], w[0]
        yield "vpalignr", 8, w[4], w[5], INPUT
        yield "vpaddq", INPUT, w[0], w[0]
        yield from self.small_sigma(w[7], (19, 61), 6)
        yield "vpaddq", SIGMA, w[0], w[0]
        yield from self._store_terms(constants, w[0], terms)

    def _sixteen(self, cursor: Address, constants: Address | None) -> None:
        """Sixteen rounds, and with constants the schedule for the sixteen after them."""
        for pair in range(8):
            self.code.comment(f"rounds {2 * pair} and {2 * pair + 1} of 16")
            here = cursor + PAIR_BYTES * pair
            schedule = self._schedule(pair, constants + PAIR_BYTES * pair, here + SIXTEEN_ROUNDS) if constants else ()
            self._emit(list(self.two_rounds(pair, here)), list(schedule))

    def sha512_blocks(self) -> None:
        """(uint64_t state[8], const unsigned char *m, size_t blocks), for blocks >= 1."""
        code = self.code
        cursor, constants, scratch = code.arguments
        state_at, message_at, blocks_at, end_at = (str(code.reserve(8)) for _ in range(4))
        schedule = code.reserve(PAIR_BYTES * (PAIRS + 1))  # one more, to align it
        words = self.constants()
        table = code.constant(tuple(word for i in range(PAIRS) for word in words[2 * i : 2 * i + 2] * 2))

        def start_block(half: int, pairs_before_end: int) -> None:
            code.emit("lea", str(schedule + (PAIR_BYTES - 1)), cursor)
            code.emit("and", -PAIR_BYTES, cursor)
            if half:
                code.emit("add", 16, cursor)
            code.emit("lea", str(Address(cursor, PAIR_BYTES * pairs_before_end)), RAX)
            code.emit("mov", RAX, end_at)
            self.start_block()

        def loop(label: str, *, scheduling: bool) -> None:
            # Placed by measurement: at some offsets within a cache line, the two loops are slower on Zen 3.
            code.emit(".p2align 6; nop; .p2align 5" if scheduling else ".p2align 6")
            code.label(label)
            self._sixteen(Address(cursor), Address(constants, SIXTEEN_ROUNDS) if scheduling else None)
            code.each("add", [SIXTEEN_ROUNDS] * (1 + scheduling), [cursor, constants][: 1 + scheduling])
            code.emit("cmp", end_at, cursor)
            code.emit("jne", f"{label}b")

        code.each("mov", code.arguments, [state_at, message_at, blocks_at])
        code.emit("mov", cursor, RAX)
        self.load_state(Address(RAX))

        code.label("1")
        code.comment("load two blocks, or a last one twice")
        start_block(0, PAIRS - 8)
        code.emit("mov", message_at, RAX)
        code.emit("lea", str(Address(RAX, BLOCK)), scratch)
        code.emit("cmpq", 1, blocks_at)
        code.emit("cmove", RAX, scratch)
        code.emit("addq", 2 * BLOCK, message_at)
        code.emit("lea", table, constants)
        for pair, w in enumerate(WORDS):
            code.emit("vmovdqu", str(Address(RAX, 16 * pair)), w.replace("y", "x"))
            code.emit("vinserti128", 1, str(Address(scratch, 16 * pair)), w, w)
            code.emit("vpshufb", code.constant(byte_shuffle(lambda i: 7 - i)), w, w)
            offset = PAIR_BYTES * pair
            self._emit(list(self._store_terms(Address(constants, offset), w, Address(cursor, offset))))
        loop("2", scheduling=True)

        code.comment("the first block's last 16 rounds, or all of the second's")
        code.emit("addq", SIXTEEN_ROUNDS, end_at)
        loop("3", scheduling=False)

        code.comment("add the state in; a cursor in the low halves means that the second block is next")
        code.emit("mov", state_at, RAX)
        self.end_block(Address(RAX))
        code.emit("decq", blocks_at)
        code.emit("jz", "4f")
        code.emit("test", 16, cursor)
        code.emit("jnz", "1b")
        start_block(1, PAIRS)
        code.emit("jmp", "3b")
        code.label("4")
