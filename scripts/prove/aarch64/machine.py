"""The meaning of aarch64's instructions, from Arm's architecture manual. Of the flags, only C and Z are modelled."""

import operator
from collections.abc import Callable
from functools import partial

from ..algebra import bitwise
from ..algebra.bitwise import ONES
from ..algebra.facts import Facts
from ..algebra.polynomial import ONE, ZERO, Poly, lift
from ..errors import ProofError
from ..instructions import Memory, Operand
from ..routine import Routine
from ..symbolic import machine
from ..symbolic.state import RESULT
from .state import State

CARRY = ("CF", 0)  # after a subtraction, it is set if there was no borrow


def _is_vector(operand: Operand) -> bool:
    return str(operand).startswith("v")


def _immediate(operand: Operand, below: int = 64) -> int:
    if not isinstance(operand, int) or not 0 <= operand < below:
        raise ProofError(f"needs an immediate below {below}")
    return operand


class Machine(machine.Machine):
    JUMP_IF_NOT_ZERO = "b.ne"

    def __init__(self, routine: Routine, facts: Facts) -> None:
        state = State(routine, facts)
        self._state, self._facts = state, facts
        super().__init__(state)
        lanewise = self._lanewise
        self._meanings = {
            "nop": lambda: None,
            "ret": self._return,
            "b.ne": lambda target: self._jump(target) if self._condition("ne") == ONE else None,
            **dict.fromkeys(("ldr", "ldp"), self._load),
            **dict.fromkeys(("str", "stp"), self._store),
            **dict.fromkeys(("mov", "fmov"), lambda target, source: state.write(target, state.read(source))),
            "movk": self._movk,
            "add": partial(self._plain_sum, 1),
            "sub": partial(self._plain_sum, -1),
            **{name: partial(self._sum, 1, "c" in name, name.endswith("s")) for name in ("adds", "adc", "adcs")},
            **{name: partial(self._sum, -1, "c" in name, name.endswith("s")) for name in ("subs", "sbc", "sbcs")},
            "cmp": lambda a, b: self._sum(-1, False, True, "wzr" if state.bits(a) == 32 else "xzr", a, b),
            "mul": self._mul,
            "umulh": lambda target, a, b: state.write(target, self._product(a, b)[0]),
            "umull": partial(self._long_product, False),
            "umlal": partial(self._long_product, True),
            "umaddl": lambda target, a, b, c: state.write(
                target, self._unsigned(a) * self._unsigned(b) + state.read(c)
            ),
            "and": partial(self._logic, operator.and_),
            "orr": partial(self._logic, operator.or_),
            "lsl": lambda target, a, count: state.write(target, self._left(state.read(a), count)),
            "lsr": lambda target, a, count: state.write(target, self._right(state.read(a), count)),
            "extr": self._extr,
            "csel": lambda target, a, b, condition: self._select(target, state.read(a), state.read(b), condition),
            "cinv": lambda target, a, condition: self._select(target, -1 - state.read(a), state.read(a), condition),
            "movi": lambda target, value: lanewise(lambda: lift(_immediate(value, 2**64)), target),
            "dup": lambda target, source: lanewise(lambda: state.read(source), target),
            "shl": lambda target, a, count: lanewise(lambda x: self._left(x, count), target, a),
            "ushr": lambda target, a, count: lanewise(lambda x: self._right(x, count), target, a),
            "usra": lambda target, a, count: lanewise(lambda x, y: x + self._right(y, count), target, target, a),
            "sli": lambda target, a, count: lanewise(partial(self._insert, count), target, target, a),
            "zip1": partial(self._zip, 0),
            "zip2": partial(self._zip, 1),
            "cmeq": lambda target, a, zero: lanewise(partial(self._is_zero, zero), target, a),
            "bit": lambda target, a, mask: lanewise(self._take_where, target, target, a, mask),
        }

    def _return(self) -> None:
        self._next = None

    def _unsigned(self, operand: Operand) -> Poly:
        return self._state.unsigned(self._state.read(operand))

    def _memory(self, operand: Operand) -> Memory:
        if not isinstance(operand, Memory):
            raise ProofError("needs an address")
        return operand

    def _load(self, *operands: Operand) -> None:
        *targets, source = operands
        words = self._state.load(self._memory(source))
        if len(set(targets)) < len(targets):
            raise ProofError("loads one register twice")
        for target in targets:
            size = self._state.size(target)
            self._state.write_cells(target, words[:size])
            words = words[size:]

    def _store(self, *operands: Operand) -> None:
        *sources, target = operands
        self._state.store(self._memory(target), [word for source in sources for word in self._state.read_cells(source)])

    def _movk(self, target: Operand, value: Operand, _lsl: Operand, count: Operand) -> None:
        old, shift = self._state.read(target).constant, _immediate(count)
        if old is None:
            raise ProofError("changes a word that is not a constant")
        self._state.write(target, lift(old & ONES & ~(0xFFFF << shift) | _immediate(value, 2**16) << shift))

    def _left(self, word: Poly, count: Operand) -> Poly:
        return self._facts.split(self._state.unsigned(word) * 2 ** _immediate(count), 64)[1]

    def _right(self, word: Poly, count: Operand) -> Poly:
        return self._facts.split(self._state.unsigned(word), _immediate(count))[0]

    def _extr(self, target: Operand, high: Operand, low: Operand, count: Operand) -> None:
        if self._state.bits(target) != 64:
            raise ProofError("is not on 64 bits")
        read = self._state.read
        self._state.write(target, self._right(read(low), count) + self._left(read(high), 64 - _immediate(count)))

    def _shifted(self, operand: Operand, shift: tuple[Operand, ...]) -> Poly:
        if shift and (len(shift) != 2 or shift[0] != "lsl"):
            raise ProofError("has a shift that the prover does not know")
        return self._left(self._state.read(operand), shift[1]) if shift else self._state.read(operand)

    def _lanewise(self, function: Callable[..., Poly], target: Operand, *sources: Operand, bits: int = 64) -> None:
        state = self._state
        if any(state.lane_bits(vector) != bits for vector in (target, *sources)):
            raise ProofError(f"needs lanes of {bits} bits")
        lanes = [state.read_lanes(source) for source in sources]
        state.write_lanes(target, [function(*(vector[i] for vector in lanes)) for i in range(2)])

    def _plain_sum(self, sign: int, target: Operand, a: Operand, b: Operand, *shift: Operand) -> None:
        state, settled = self._state, self._facts.settled
        if _is_vector(target):
            self._lanewise(lambda x, y: settled(x + y * sign), target, a, b, bits=state.lane_bits(target))
        else:
            state.write(target, settled(state.read(a) + self._shifted(b, shift) * sign))

    def _sum(self, sign: int, with_carry: bool, sets_flags: bool, target: Operand, a: Operand, b: Operand) -> None:
        state, facts, bits = self._state, self._facts, self._state.bits(target)
        carry = ZERO if not with_carry else state.get(CARRY) if sign > 0 else 1 - state.get(CARRY)
        if sets_flags:
            quotient, result = facts.split(self._unsigned(a) + (self._unsigned(b) + carry) * sign, bits)
            result = facts.settled(result)
            state.set_flags(quotient if sign > 0 else quotient + 1, None, result * 2 ** (64 - bits))
        else:
            result = facts.settled(state.read(a) + (state.read(b) + carry) * sign)
        state.write(target, result)

    def _product(self, a: Operand, b: Operand) -> tuple[Poly, Poly]:
        return self._facts.split(self._unsigned(a) * self._unsigned(b), 64)

    def _mul(self, target: Operand, a: Operand, b: Operand) -> None:
        if _is_vector(target):
            self._lanewise(operator.mul, target, a, b, bits=32)
        else:
            self._state.write(target, self._product(a, b)[1])

    def _long_product(self, adds: bool, target: Operand, a: Operand, b: Operand) -> None:
        state = self._state
        if not _is_vector(target):
            state.write(target, self._product(a, b)[1])
            return
        if [state.lane_bits(vector) for vector in (target, a, b)] != [64, 32, 32]:
            raise ProofError("does not widen lanes of 32 bits")
        totals = state.read_lanes(target) if adds else [ZERO, ZERO]
        lanes = zip(totals, state.read_lanes(a), state.read_lanes(b), strict=True)
        state.write_lanes(target, [total + x * y for total, x, y in lanes])

    def _logic(
        self, function: Callable[[int, int], int], target: Operand, a: Operand, b: Operand, *shift: Operand
    ) -> None:
        def apply(x: Poly, y: Poly) -> Poly:
            return bitwise.apply(self._facts, function, self._state.unsigned(x), self._state.unsigned(y))

        if _is_vector(target):
            self._lanewise(apply, target, a, b)
        else:
            self._state.write(target, apply(self._state.read(a), self._shifted(b, shift)))

    def _condition(self, name: Operand) -> Poly:
        """1 where it holds, and else 0."""
        if name in ("cs", "cc"):
            return self._state.get(CARRY) if name == "cs" else 1 - self._state.get(CARRY)
        result = self._facts.split(self._state.get(RESULT), 64)[1]
        if name != "ne" or result.constant is None:
            raise ProofError("tests whether an unknown word is zero")
        return ZERO if result == ZERO else ONE

    def _select(self, target: Operand, chosen: Poly, otherwise: Poly, condition: Operand) -> None:
        """Between constants it is arithmetic. Any other choice makes two cases."""
        holds = self._condition(condition)
        if chosen.constant is None or otherwise.constant is None:
            holds = lift(self._facts.decide(holds))
        self._state.write(target, otherwise + (chosen - otherwise) * holds)

    def _insert(self, count: Operand, old: Poly, new: Poly) -> Poly:
        return self._facts.split(old, _immediate(count))[1] + self._left(new, count)

    def _zip(self, half: int, target: Operand, a: Operand, b: Operand) -> None:
        self._state.write_lanes(target, [self._state.read_lanes(source)[half] for source in (a, b)])

    def _is_zero(self, zero: Operand, word: Poly) -> Poly:
        known = word.constant is not None and zero == 0
        return lift(ONES * (word % 2**64 == ZERO)) if known else self._facts.unknown()

    def _take_where(self, old: Poly, new: Poly, mask: Poly) -> Poly:
        return old if mask == ZERO else new if mask == lift(ONES) else self._facts.unknown()
