"""x86-64's jumps, calls and returns, and the meanings of all its other instructions."""

from functools import partial

from ..algebra.facts import Facts
from ..algebra.polynomial import Poly
from ..errors import ProofError
from ..instructions import Memory, Operand
from ..routine import Routine
from ..symbolic import machine
from .integer_instructions import IntegerInstructions, carries_wanted
from .state import State
from .vector_instructions import VectorInstructions

TOP = Memory(8, "rsp", 0)


class Machine(machine.Machine):
    JUMP_IF_NOT_ZERO = "jne"

    def __init__(self, routine: Routine, facts: Facts) -> None:
        self._state = State(routine, facts)
        super().__init__(self._state)
        self._integer = IntegerInstructions(self._state)
        self._meanings = self._integer.meanings | VectorInstructions(self._state).meanings
        self._meanings |= {"call": self._call, "ret": self._return, "jmp": self._jump}
        self._meanings |= {"je": partial(self._branch, True), "jne": partial(self._branch, False)}
        self._wanted = carries_wanted(self._code)
        self._returns: dict[Poly, int | None] = {}  # by the word that each open call pushed

    def _before(self, index: int) -> None:
        self._integer.wanted = self._wanted[index]

    def _branch(self, if_zero: bool, target: Operand) -> None:
        if self._integer.holds("e") == if_zero:
            self._jump(target)

    def _call(self, target: Operand) -> None:
        state, address = self._state, self._state.facts.unknown()
        state.write("rsp", state.read("rsp") - 8)
        state.write(TOP, address)
        self._returns[address] = self._next
        self._jump(target)

    def _return(self) -> None:
        state = self._state
        if not self._returns:
            self._next = None
        elif state.read(TOP) in self._returns:
            self._next = self._returns.pop(state.read(TOP))
            state.write("rsp", state.read("rsp") + 8)
        else:
            raise ProofError("does not return to its caller")
