"""One decoded instruction, with its operands as places in the shadow."""

from collections.abc import Callable, Iterable, Sequence

import iced_x86
from iced_x86 import (
    EncodingKind,
    Instruction,
    MemorySizeExt,
    OpAccess,
    OpKind,
    Register,
    Register_,
    RegisterExt,
    UsedMemory,
)

from ..disassembly import names
from .findings import LeakError, UnmodelledError
from .forecast import Forecast
from .process import Process
from .shadow import Place, Shadow, constant

Effect = Callable[[], None]

READS = (OpAccess.READ, OpAccess.COND_READ, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
MAY_WRITE = (OpAccess.COND_WRITE, OpAccess.READ_COND_WRITE)
WRITES = (OpAccess.WRITE, OpAccess.READ_WRITE, *MAY_WRITE)


_MNEMONICS = names(iced_x86.Mnemonic)
_INFORMATION = iced_x86.InstructionInfoFactory()


def union(places: Sequence[Place]) -> Callable[[], int]:
    """Byte i is secret if it is in any of the places."""
    readers = [place.read for place in places]
    if len(readers) == 1:
        return readers[0]
    if len(readers) == 2:
        first, second = readers
        return lambda: first() | second()

    def read() -> int:
        taint = 0
        for reader in readers:
            taint |= reader()
        return taint

    return read


def refuse(secret: Callable[[], int], what: str) -> Effect:
    def effect() -> None:
        if secret():
            raise LeakError(what)

    return effect


class Operands:
    def __init__(self, instruction: Instruction, shadow: Shadow, forecast: Forecast, process: Process) -> None:
        self.instruction, self.shadow, self.process, self._forecast = instruction, shadow, process, forecast
        self.name = _MNEMONICS[instruction.mnemonic]
        self.information = _INFORMATION.info(instruction)
        self.accesses = self.information.used_memory()
        self.kinds = [instruction.op_kind(number) for number in range(instruction.op_count)]
        self.registers = [instruction.op_register(number) for number in range(instruction.op_count)]

    def require_stop(self) -> None:
        """For a rule that reads the values of registers."""
        self._forecast.require_stop()

    def register(self, register: Register_) -> Place:
        return self.shadow.register(register, legacy=self.instruction.encoding == EncodingKind.LEGACY)

    def any_of(self, registers: Iterable[Register_]) -> Callable[[], int]:
        absent = (Register.NONE, Register.RIP)
        return union([self.register(register) for register in registers if register not in absent])

    def address(self, access: UsedMemory) -> Callable[[], int]:
        """Without the index, if that is a vector."""
        index = Register.NONE if access.vsib_size else access.index
        if any(register != Register.NONE and not RegisterExt.is_gpr64(register) for register in (access.base, index)):
            raise UnmodelledError
        return self._forecast.address(access.segment, access.base, index, access.scale, access.displacement)

    def memory(self, access: UsedMemory) -> Place:
        size = MemorySizeExt.size(access.memory_size)
        if not size or access.vsib_size:
            raise UnmodelledError
        return self.shadow.memory(self.address(access), size)

    def __getitem__(self, number: int) -> Place:
        """An operand, in Intel's order. Negative numbers count from the end."""
        if self.kinds[number] == OpKind.REGISTER:
            return self.register(self.registers[number])
        if self.kinds[number] == OpKind.MEMORY:
            return self.memory(self.accesses[0])
        return constant(8)

    def immediate(self) -> int | None:
        last = len(self.kinds) - 1
        return (
            self.instruction.immediate(last)
            if OpKind.IMMEDIATE8 <= self.kinds[last] <= OpKind.IMMEDIATE32TO64
            else None
        )

    def used(self, accesses: Sequence[int]) -> list[Register_]:
        """The registers that are used in these ways, named or not."""
        found = [used.register for used in self.information.used_registers() if used.access in accesses]
        # A segment that is only read is part of an address.
        return [r for r in found if accesses != READS or not RegisterExt.is_segment_register(r)]

    def inputs(self) -> list[Place]:
        places = [self.register(register) for register in dict.fromkeys(self.used(READS))]
        return places + [self.memory(access) for access in self.accesses if access.access in READS]

    def _written(self, register: Register_) -> Place:
        """iced names the full register if a write clears its upper part. The operand says how much holds the result."""
        if register in self.used(MAY_WRITE):
            return self.register(register)
        named = [r for n, r in enumerate(self.registers) if self.information.op_access(n) in WRITES]
        return self.register(next((r for r in named if RegisterExt.full_register(r) == register), register))

    def outputs(self, accesses: Sequence[int] = WRITES) -> list[Place]:
        places = [self._written(register) for register in dict.fromkeys(self.used(accesses))]
        return places + [self.memory(access) for access in self.accesses if access.access in accesses]
