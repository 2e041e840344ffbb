"""Runs x87 code on symbolic values. Addresses and branches can depend on nothing but pointers and a public count."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..algebra.floating import Arithmetic, Value, constant, from_double
from ..errors import ProofError
from ..instructions import Instruction, Memory, Operand
from ..routine import Routine

STACK, DATA = "the stack", "the constants"
SCRATCH = ("rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11")


class Pointer(NamedTuple):
    region: str
    offset: int = 0


class Secret(NamedTuple):
    """A 32-bit argument, whose every value has a run of its own."""

    value: int


@dataclass(frozen=True)
class Count:
    """The public number of rounds that are left."""


Word = Pointer | Secret | Count


class Machine:
    def __init__(
        self, routine: Routine, arithmetic: Arithmetic, arguments: Sequence[Word], writable: Collection[Pointer]
    ) -> None:
        self.routine, self.arithmetic, self.writable = routine, arithmetic, writable
        self.registers: dict[str, Word] = dict(
            zip(("rsp", "rdi", "rsi", "rdx"), (Pointer(STACK), *arguments), strict=False)
        )
        self.memory: dict[Pointer, Value | Secret] = {}
        self.stack: list[Value] = []  # st(0) first

    def run(self, start: int) -> tuple[int, int] | None:
        """From an address to the return, or to `dec ecx; jne`: then the addresses of the jump's two ways."""
        code = [each for each in self.routine.instructions if each.address >= start]
        if not code or code[0].address != start:
            raise ProofError("jumps to no instruction of its own")
        for i, instruction in enumerate(code):
            try:
                match [(each.mnemonic, *each.operands) for each in code[i : i + 3]]:
                    case [("ret",), *_] if not self.stack and self.registers["rsp"] == Pointer(STACK):
                        return None
                    case [("ret",), *_]:
                        raise ProofError("leaves a stack unbalanced")
                    case [("dec", "ecx"), ("jne", int(target)), _] if isinstance(self.registers.get("rcx"), Count):
                        return target, code[i + 2].address
                (self._floating if instruction.mnemonic.startswith("f") else self._integer)(instruction)
            except ProofError as error:
                raise ProofError(f"{instruction.address:#x}, `{instruction}`: {error}") from None
        raise ProofError("runs past its end")

    def _address(self, operand: Memory) -> Pointer:
        base = self.registers.get(operand.base) if operand.base else Pointer(DATA)
        if operand.index or not isinstance(base, Pointer):
            raise ProofError("the address is not a pointer plus a constant")
        return Pointer(base.region, base.offset + operand.offset)

    def _read(self, operand: Operand) -> Value:
        if not isinstance(operand, Memory):
            return self.stack[self._index(operand)]
        at = self._address(operand)
        value = from_double(self.routine.constants.read(at.offset, 8)) if at.region == DATA else self.memory.get(at)
        if operand.size != 8 or not isinstance(value, Value):
            raise ProofError("reads what is not a known double")
        return value

    def _write(self, operand: Memory, value: Value | Secret) -> None:
        at, top = self._address(operand), self._address(Memory(0, "rsp", 0))
        if at not in self.writable and not (at.region == STACK and top.offset <= at.offset < 0 and at.offset % 8 == 0):
            raise ProofError("writes outside its output and its frame")
        self.memory[at] = value

    def _index(self, operand: Operand) -> int:
        register = re.fullmatch(r"st(?:\((\d)\))?", str(operand))
        if register is None or (index := int(register[1] or 0)) >= len(self.stack):
            raise ProofError("uses an empty register")
        return index

    def _push(self, value: Value) -> None:
        if len(self.stack) == 8:
            raise ProofError("overflows the register stack")
        self.stack.insert(0, value)

    def _integer(self, instruction: Instruction) -> None:
        match instruction.mnemonic, *instruction.operands:
            case "lea", str(target), Memory() as source if target in SCRATCH:
                self.registers[target] = self._address(source)
            case "mov", str(target), str(source) if target in SCRATCH and source in self.registers:
                self.registers[target] = self.registers[source]
            case "mov", Memory(size=4) as slot, "esi" if isinstance(secret := self.registers.get("rsi"), Secret):
                self._write(slot, secret)
            case ("add" | "sub") as mnemonic, "rsp", int(size):
                self.registers["rsp"] = self._address(Memory(0, "rsp", size if mnemonic == "add" else -size))
                # A signal may overwrite what is no longer in the frame.
                self.memory = {at: value for at, value in self.memory.items() if at.region != STACK}
            case ("endbr64",):
                pass
            case _:
                raise ProofError("unknown instruction")

    def _floating(self, instruction: Instruction) -> None:
        operation = re.fullmatch(r"f(add|mul|sub|subr)(p?)", instruction.mnemonic)
        match instruction.mnemonic, *instruction.operands:
            case "fld", source:
                self._push(self._read(source))
            case "fild", Memory(size=4) as slot if isinstance(secret := self.memory.get(self._address(slot)), Secret):
                self._push(constant(secret.value))
            case "fstp", Memory(size=8) as slot:
                self._write(slot, self.arithmetic.stored(self.stack.pop(self._index("st"))))
            case "fxch", other:
                i = self._index(other)
                self.stack[0], self.stack[i] = self.stack[i], self.stack[0]
            case _, Memory() as source if operation and not operation[2]:
                self._operate(operation[1], "st", source)
            case _, str(target), str(source) if operation:
                self._operate(operation[1], target, source)
                if operation[2]:
                    del self.stack[0]
            case _:
                raise ProofError("unknown instruction")

    def _operate(self, kind: str, target: str, source: Operand) -> None:
        a, b = self._read(target), self._read(source)
        operate = self.arithmetic.mul if kind == "mul" else self.arithmetic.add
        self.stack[self._index(target)] = operate(-a if kind == "subr" else a, -b if kind == "sub" else b)
