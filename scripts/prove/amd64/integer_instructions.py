"""The meaning of the integer instructions."""

import operator
from collections.abc import Callable, Collection, Sequence
from functools import partial

from ..algebra import bitwise
from ..algebra.polynomial import ONE, ZERO, Poly
from ..errors import ProofError
from ..instructions import Instruction, Memory, Operand
from ..symbolic.state import RESULT
from .registers import WIDE
from .state import State

# Each condition, and its opposite.
CONDITIONS = {"b": "ae", "s": "ns", "e": "ne", "le": "g"}
READERS = {"CF": ("adc", "sbb", "adcx", "cmovb", "cmovae"), "OF": ("adox",)}
WRITERS = ("add", "sub", "adc", "sbb", "cmp", "neg", "and", "or", "xor", "test", "mul", "imul", "shl", "shr", "btr")


def carries_wanted(instructions: Sequence[Instruction]) -> list[frozenset[str]]:
    """Which carries are read after each instruction. Only a hint: a carry that is not worked out is undefined."""
    wanted: list[frozenset[str]] = [frozenset()]
    for instruction in reversed(instructions[1:]):
        read = frozenset(flag for flag, readers in READERS.items() if instruction.mnemonic in readers)
        wanted.append(read if instruction.mnemonic in WRITERS else read | wanted[-1])
    return wanted[::-1]


def _overflow(a: Poly, sign: int, b: Poly, carry: Poly, bits: int) -> Poly | None:
    """Whether a + sign (b + carry) overflows as a signed number. It is worked out for constants only."""
    if a.constant is None or b.constant is None or carry.constant is None:
        return None
    half = 2 ** (bits - 1)
    x, y = ((value + half) % (2 * half) - half for value in (a.constant, b.constant))
    return ZERO if -half <= x + sign * (y + carry.constant) < half else ONE


class IntegerInstructions:
    def __init__(self, state: State) -> None:
        self.state, self.facts = state, state.facts
        self.wanted: Collection[str] = ()
        self.meanings: dict[str, Callable[..., None]] = {
            "nop": lambda: None,
            "endbr64": lambda: None,
            "prefetcht0": lambda _: None,
            "mov": self._move,
            "movabs": self._move,
            "lea": lambda target, source: state.write(target, state.address(source)),
            "push": self._push,
            "pop": self._pop,
            "leave": self._leave,
            "rep stosq": self._fill,
            "add": partial(self._add, 1, False),
            "adc": partial(self._add, 1, True),
            "sub": partial(self._add, -1, False),
            "sbb": partial(self._add, -1, True),
            "cmp": lambda a, b: self._arithmetic(state.read(a), -1, state.read(b), ZERO, state.bits(a), None),
            "neg": lambda a: self._arithmetic(ZERO, -1, state.read(a), ZERO, state.bits(a), a),
            "dec": self._decrement,
            "mul": self._mul,
            "imul": self._imul,
            "and": partial(self._logic, operator.and_, True),
            "test": partial(self._logic, operator.and_, False),
            "or": partial(self._logic, operator.or_, True),
            "xor": partial(self._logic, operator.xor, True),
            "not": lambda a: state.write(a, -1 - state.read(a)),
            "shl": self._shl,
            "shr": self._shr,
            "btr": self._btr,
            **{f"cmov{name}": partial(self._cmov, name, True) for name in CONDITIONS},
            **{f"cmov{opposite}": partial(self._cmov, name, False) for name, opposite in CONDITIONS.items()},
        }
        if "bmi2" in state.routine.features:
            self.meanings["mulx"] = self._mulx
        if "adx" in state.routine.features:
            self.meanings |= {"adcx": partial(self._add_on_chain, "CF"), "adox": partial(self._add_on_chain, "OF")}

    def _unsigned(self, operand: Operand) -> Poly:
        return self.state.unsigned(self.state.read(operand))

    def _move(self, target: Operand, source: Operand) -> None:
        self.state.write(target, self.state.read(source))

    def _push(self, source: Operand) -> None:
        """Compilers push any register just to align the stack. If it is undefined, so is the new slot."""
        undefined = source in WIDE and (source, 0) not in self.state.cells
        word = None if undefined else self.state.read(source)
        self.state.write("rsp", self.state.read("rsp") - 8)
        self.state.store(Memory(8, "rsp", 0), [word])

    def _pop(self, target: Operand) -> None:
        word = self.state.read(Memory(8, "rsp", 0))
        self.state.write("rsp", self.state.read("rsp") + 8)
        self.state.write(target, word)

    def _leave(self) -> None:
        self._move("rsp", "rbp")
        self._pop("rbp")

    def _fill(self) -> None:
        """The convention keeps the direction flag clear."""
        state = self.state
        count, word = state.read("rcx").constant, state.read("rax")
        if count is None or not 0 <= count <= 2**12:
            raise ProofError("needs a small, known count")
        state.store(Memory(8 * count, "rdi", 0), [word] * count)
        state.write("rdi", state.read("rdi") + 8 * count)
        state.write("rcx", ZERO)

    def _sum(self, a: Poly, sign: int, b: Poly, carry: Poly, bits: int, flag: str) -> tuple[Poly | None, Poly]:
        """The carry or borrow, if it is wanted, and a + sign (b + carry)."""
        if flag not in self.wanted:
            return None, self.facts.settled(a + (b + carry) * sign)
        quotient, remainder = self.facts.split(self.state.unsigned(a) + (self.state.unsigned(b) + carry) * sign, bits)
        return quotient * sign, self.facts.settled(remainder)

    def _arithmetic(self, a: Poly, sign: int, b: Poly, carry: Poly, bits: int, target: Operand | None) -> None:
        carry_out, result = self._sum(a, sign, b, carry, bits, "CF")
        self.state.set_flags(carry_out, _overflow(a, sign, b, carry, bits), result * 2 ** (64 - bits))
        if target is not None:
            self.state.write(target, result)

    def _add(self, sign: int, with_carry: bool, target: Operand, source: Operand) -> None:
        state = self.state
        carry = state.get(("CF", 0)) if with_carry else ZERO
        a, b = (ZERO, ZERO) if sign < 0 and target == source else (state.read(target), state.read(source))
        self._arithmetic(a, sign, b, carry, state.bits(target), target)

    def _add_on_chain(self, flag: str, target: Operand, source: Operand) -> None:
        state = self.state
        a, b = state.read(target), state.read(source)
        carry, result = self._sum(a, 1, b, state.get((flag, 0)), state.bits(target), flag)
        state.put((flag, 0), carry)
        state.write(target, result)

    def _decrement(self, target: Operand) -> None:
        result = self.state.read(target) - 1
        self.state.put(("OF", 0), None)
        self.state.put(RESULT, result * 2 ** (64 - self.state.bits(target)))
        self.state.write(target, result)

    def _product(self, register: str, source: Operand) -> tuple[Poly, Poly]:
        if self.state.bits(source) != 64:
            raise ProofError("is not a multiplication of 64 bits")
        return self.facts.split(self._unsigned(register) * self._unsigned(source), 64)

    def _mul(self, source: Operand) -> None:
        high, low = self._product("rax", source)
        self.state.write("rax", low)
        self.state.write("rdx", high)
        self.state.set_flags()

    def _mulx(self, high_target: Operand, low_target: Operand, source: Operand) -> None:
        high, low = self._product("rdx", source)
        self.state.write(low_target, low)
        self.state.write(high_target, high)

    def _imul(self, target: Operand, first: Operand, second: Operand | None = None) -> None:
        product = self._unsigned(first) * self._unsigned(target if second is None else second)
        self.state.write(target, product)
        self.state.set_flags()

    def _logic(self, function: Callable[[int, int], int], keep: bool, target: Operand, source: Operand) -> None:
        state, width = self.state, self.state.vectors.width
        if function is operator.xor and target == source:
            result = ZERO
        elif target == source:
            result = state.read(target)
        elif function is operator.and_ and source == 2**64 - width:
            # It aligns a pointer, which need not be made unsigned.
            result = self.facts.split(state.read(target), width.bit_length() - 1)[0] * width
        else:
            result = bitwise.apply(self.facts, function, self._unsigned(target), self._unsigned(source))
        state.set_flags(ZERO, ZERO, result * 2 ** (64 - state.bits(target)))
        if keep:
            state.write(target, result)

    def _count(self, target: Operand, count: Operand, least: int = 1) -> int:
        if not isinstance(count, int) or not least <= count < self.state.bits(target):
            raise ProofError("needs a constant count within the operand's width")
        return count

    def _shl(self, target: Operand, count: Operand) -> None:
        self.state.write(target, self.facts.split(self._unsigned(target) * 2 ** self._count(target, count), 64)[1])
        self.state.set_flags()

    def _shr(self, target: Operand, count: Operand) -> None:
        self.state.write(target, self.facts.split(self._unsigned(target), self._count(target, count))[0])
        self.state.set_flags()

    def _btr(self, target: Operand, position: Operand) -> None:
        word, at = self._unsigned(target), self._count(target, position, 0)
        above, below = self.facts.split(word, at)
        rest, bit = self.facts.split(above, 1)
        self.state.write(target, rest * 2 ** (at + 1) + below)
        self.state.set_flags(bit)

    def holds(self, condition: str) -> bool:
        state, facts = self.state, self.facts
        if condition == "b":
            return facts.decide(state.get(("CF", 0))) == 1
        if condition == "le":
            return self.holds("e") or self.holds("s") != facts.decide(state.get(("OF", 0)))
        result = facts.split(state.get(RESULT), 64)[1]
        if condition == "s":
            return facts.decide(facts.split(result, 63)[0]) == 1
        if result.constant is None and not facts.within(result, 1, 2**64 - 1):
            raise ProofError("tests whether an unknown word is zero")
        return result == ZERO

    def _cmov(self, condition: str, wanted: bool, target: Operand, source: Operand) -> None:
        kept, moved = self.state.read(target), self.state.read(source)
        self.state.write(target, moved if self.holds(condition) == wanted else kept)
