"""Rules for loads and stores of chosen lanes: masked moves, gathers and scatters.

The mask and the indices must be public. Their values then say exactly which bytes move.
"""

import re
from collections.abc import Callable, Sequence

from iced_x86 import MemorySizeExt, OpKind, Register, Register_, RegisterExt

from .findings import LeakError
from .operands import Effect, Operands, refuse
from .shadow import ones

SECRET_MASK = "the mask of a memory operand"


def _refuse_secret_bits(op: Operands, mask: Register_, bits: range) -> Effect:
    """Only the bytes of the mask that can name a lane count. Compilers leave anything in the others."""
    used, register = sum({1 << bit // 8 for bit in bits}), op.register(mask)
    return refuse(lambda: register.read() & used, SECRET_MASK)


def refuse_secret_mask(op: Operands) -> Effect:
    """For arithmetic on masked memory, where the instruction's name bounds the number of lanes."""
    at_most_8_lanes, at_most_16 = (re.fullmatch(end, op.name) for end in (r".*([^d]q|pd)", r".*(dq|ps|[^w]d)"))
    return _refuse_secret_bits(op, op.instruction.op_mask, range(8 if at_most_8_lanes else 16 if at_most_16 else 64))


def _enabled(op: Operands, mask: Register_, size: int, count: int) -> list[int]:
    """The lanes whose bit is set in a mask register, or whose sign is set in a vector."""
    bits = range(count) if RegisterExt.is_k(mask) else range(8 * size - 1, 8 * size * count, 8 * size)
    _refuse_secret_bits(op, mask, bits)()
    value = op.process.wide_register(mask)
    return [lane for lane, bit in enumerate(bits) if value[bit // 8] >> bit % 8 & 1]


def _transfer(op: Operands, data: Register_, size: int, count: int, offsets: Callable[[], Sequence[int]]) -> Effect:
    """Moves between the lanes of the register `data` and memory at these offsets."""
    op.require_stop()
    instruction, shadow, vector, base = op.instruction, op.shadow, op.register(data), op.address(op.accesses[0])
    gathers, stores = op.accesses[0].vsib_size, op.kinds[0] == OpKind.MEMORY
    mask = instruction.op_mask or op.registers[2 if gathers else 1]
    merges = gathers or (instruction.op_mask and instruction.merging_masking)

    def effect() -> None:
        where, lanes = offsets(), _enabled(op, mask, size, count)
        taint = vector.read() & ones(size * count) if stores or merges else 0
        for lane in lanes:
            address, start = base() + where[lane] & ones(64), lane * size
            if stores:
                shadow.store(address, size, taint >> start)
            else:
                taint = taint & ~(ones(size) << start) | shadow.load(address, size) << start
        if not stores:
            vector.write(taint)
        if gathers:
            op.register(mask).write(0)

    return effect


def _data(op: Operands) -> tuple[Register_, int]:
    """The register that is loaded or stored, and the size of its elements."""
    register = op.registers[0] if op.registers[0] != Register.NONE else op.registers[-1]
    return register, MemorySizeExt.element_size(op.instruction.memory_size)


def masked_move(op: Operands) -> Effect:
    data, size = _data(op)
    offsets = range(0, RegisterExt.size(data), size)
    return _transfer(op, data, size, len(offsets), lambda: offsets)


def masked_store(op: Operands) -> Effect:
    """One that narrows, converts, extracts or compresses. A loop's last may reach past its array, with lanes off."""
    op.require_stop()
    kind, base, source = op.instruction.memory_size, op.address(op.accesses[0]), op[1]
    size, count = MemorySizeExt.element_size(kind), MemorySizeExt.element_count(kind)

    def effect() -> None:
        lanes = _enabled(op, op.instruction.op_mask, size, count)
        for lane in range(len(lanes)) if "compress" in op.name else lanes:
            op.shadow.store(base() + lane * size & ones(64), size, -1 if source.read() else 0)

    return effect


def indexed(op: Operands) -> Effect:
    (data, size), access = _data(op), op.accesses[0]
    width, index = access.vsib_size, op.register(access.index)
    count = min(RegisterExt.size(data) // size, index.size // width)

    def offsets() -> list[int]:
        if index.read() & ones(width * count):
            raise LeakError(f"the index of a {'gather' if 'gather' in op.name else 'scatter'}")
        value = op.process.wide_register(access.index)
        return [access.scale * int.from_bytes(value[n * width :][:width], "little", signed=True) for n in range(count)]

    return _transfer(op, data, size, count, offsets)
