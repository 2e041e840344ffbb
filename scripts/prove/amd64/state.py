"""x86-64's registers and the System V convention."""

from ..algebra.facts import Facts
from ..algebra.polynomial import Poly, lift
from ..errors import ProofError
from ..instructions import Memory, Operand
from ..routine import Routine
from ..symbolic import state
from .registers import NARROW, VECTOR_BYTES, WIDE, vector_registers


class State(state.State):
    ARGUMENTS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")
    PRESERVED = ("rbx", "rbp", "r12", "r13", "r14", "r15", "rsp")
    STACK_POINTER, PUSHED_BY_CALL = "rsp", 8

    def __init__(self, routine: Routine, facts: Facts) -> None:
        super().__init__(routine, facts)
        self.vectors = vector_registers(routine.features)

    def stack_alignment(self) -> int:
        masks = {operand for x in self.routine.code if x.mnemonic == "and" for operand in x.operands}
        return max([16, *(width for width in VECTOR_BYTES.values() if 2**64 - width in masks)])

    @staticmethod
    def bits(operand: Operand) -> int:
        """The width of an operand of an integer instruction."""
        if operand in WIDE or operand in NARROW:
            return 64 if operand in WIDE else 32
        if isinstance(operand, Memory) and operand.size in (4, 8):
            return 8 * operand.size
        raise ProofError(f"has an operand that is neither 32 nor 64 bits wide: {operand}")

    def read(self, operand: Operand) -> Poly:
        """An operand of an integer instruction: modulo 2^64 if it has 64 bits, and exact otherwise."""
        if isinstance(operand, int):
            return lift(operand)
        bits = self.bits(operand)
        word = self.load(operand)[0] if isinstance(operand, Memory) else self.get((NARROW.get(operand, operand), 0))
        return word if bits == 64 else self.facts.split(word, 32)[1]

    def write(self, operand: Operand, word: Poly) -> None:
        bits = self.bits(operand)
        if isinstance(operand, Memory):
            self.store(operand, [word])
        else:
            self.put((NARROW.get(str(operand), operand), 0), word if bits == 64 else self.facts.split(word, 32)[1])
        if operand == "rsp":
            self._forget_below(word)
