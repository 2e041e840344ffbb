"""The AVX-512 instruction for each vector operation, and about how long it takes.

None uses a mask register, so none can skip a load or a store for a secret reason.
"""

from ..formulas.vector import Operation, Vector
from . import avx2
from .vector_code import Instruction, Timing, VectorUnit

MNEMONICS = {
    Operation.AND: "vpandq",
    Operation.XOR: "vpxorq",
}
OVERWRITING = {
    Operation.ADD_LOW_52: "vpmadd52luq",
    Operation.ADD_HIGH_52: "vpmadd52huq",
    Operation.PICK: "vpermt2q",
}
THIRD_WHERE_SECOND = 0xB8  # vpternlogq's truth table for "the third where the second is set, and else the first"

# Zen 4's latencies and units. Intel's are close.
TIMES = {
    "vpmadd52luq": (4, "multiply"),
    "vpmadd52huq": (4, "multiply"),
    "vpermd": (4, "other"),
    "vpermq": (4, "other"),
    "vpermt2q": (4, "other"),
}


def select(operation: Operation, v: Vector) -> Instruction:
    match operation:
        case Operation.SHIFT_RIGHT_SIGNED:
            return Instruction("vpsraq", v.sources, v.bits, reads_memory=False)
        case Operation.REPLACE:
            mask, old, new = v.sources
            return Instruction("vpternlogq", (old, mask, new), THIRD_WHERE_SECOND, overwrites=True)
        case _ if operation in OVERWRITING:
            return Instruction(OVERWRITING[operation], v.sources, overwrites=True)
        case _ if operation in MNEMONICS:
            return Instruction(MNEMONICS[operation], v.sources)
    return avx2.select(operation, v)


def _unit(width: int, window: int) -> VectorUnit:
    per_cycle = dict.fromkeys(("multiply", "other"), 64 // width)
    return VectorUnit(width, 32, "vmovdqa64", select, Timing(TIMES, (1, "other"), per_cycle, window))


# A chain is quickest in 256 bits, since Zen 4 runs 512 as two halves.
AVX512_256, AVX512_512 = _unit(32, window=30), _unit(64, window=40)
