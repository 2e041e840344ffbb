"""Runs a routine's instructions on a symbolic state. It follows a branch only if the way is the same for all inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import ClassVar

from ..errors import ProofError
from ..instructions import Instruction, Operand
from .state import State

MOST_STEPS = 20_000
# Each mnemonic and number of operands that its meaning was seen to take. Asking is slow.
_FORMS: set[tuple[type, str, int]] = set()


@dataclass(frozen=True)
class Place:
    instruction: Instruction
    start: int

    def __str__(self) -> str:
        return f"`{self.instruction}` at {self.instruction.address - self.start:+#x}"


class Machine:
    """An architecture supplies the meanings."""

    JUMP_IF_NOT_ZERO: ClassVar[str]

    def __init__(self, state: State) -> None:
        if not state.routine.instructions:
            raise ProofError("has a symbol with no size")
        self.state, self._code = state, state.routine.code
        self._start = state.routine.instructions[0].address
        self._meanings: dict[str, Callable[..., None]] = {}  # by mnemonic
        self._indices = {instruction.address: index for index, instruction in enumerate(self._code)}
        self._next: int | None = self._indices[self._start]  # None once the routine has returned

    def loop(self) -> tuple[int, int]:
        """Where the loop starts, and where its jump is."""
        for jump, instruction in enumerate(self._code):
            for start in range(jump) if instruction.mnemonic == self.JUMP_IF_NOT_ZERO else ():
                if instruction.operands == (self._code[start].address,):
                    return start, jump
        raise ProofError("has no loop")

    def leave_loop(self) -> None:
        self._next = self.loop()[1] + 1

    def _jump(self, target: Operand) -> None:
        if not isinstance(target, int) or target not in self._indices:
            raise ProofError("leaves the routine")
        self._next = self._indices[target]

    def _before(self, index: int) -> None:
        """Runs before each instruction."""

    def _meaning(self, instruction: Instruction) -> Callable[..., None]:
        form = type(self), instruction.mnemonic, len(instruction.operands)
        try:
            meaning = self._meanings[instruction.mnemonic]
            if form not in _FORMS:
                signature(meaning).bind(*instruction.operands)
        except (KeyError, TypeError):
            raise ProofError("is an instruction that the prover does not know, for this back end's features") from None
        _FORMS.add(form)
        return meaning

    def run(self, stop: int | None = None) -> None:
        """Up to the instruction with this index, or until the routine returns."""
        for _ in range(MOST_STEPS):
            if self._next == stop:
                return
            if self._next is None or self._next >= len(self._code):
                raise ProofError("returns before its loop, or runs off its end")
            index, instruction = self._next, self._code[self._next]
            self._next += 1
            self.state.facts.place = place = Place(instruction, self._start)
            self._before(index)
            try:
                self._meaning(instruction)(*instruction.operands)
            except ProofError as error:
                raise ProofError(f"{place} {error}") from None
        raise ProofError(f"does not end within {MOST_STEPS} instructions")
