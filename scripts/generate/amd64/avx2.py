"""The AVX2 instruction for each vector operation."""

from collections.abc import Sequence

from ..formulas.vector import ONES, Operation, Vector, constant
from .vector_code import Instruction, VectorUnit

MNEMONICS = {
    Operation.ADD: "vpaddq",
    Operation.SUB: "vpsubq",
    Operation.MUL_32: "vpmuludq",
    Operation.AND: "vpand",
    Operation.XOR: "vpxor",
    Operation.SHIFT_RIGHT: "vpsrlq",
    Operation.SHIFT_LEFT: "vpsllq",
    Operation.PERMUTE_BY: "vpermd",
    Operation.ODD_LANES: "vpunpckhqdq",
    Operation.REPLACE: "vblendvpd",
    Operation.BROADCAST_32: "vpbroadcastd",
}
# For vpshufb: the numbers of the bytes of a half's low lane and of its high lane.
LANE_BYTES = (0x0706050403020100, 0x0F0E0D0C0B0A0908)


def _permutation(v: Vector, pattern: Sequence[int | None]) -> Instruction:
    """The cheapest that can do it. Those that keep each lane in its 128-bit half are faster."""
    if all(source is None or source // 2 == i // 2 for i, source in enumerate(pattern)):
        a, b, c, d = pattern
        if a is not None and b is not None and (c, d) == (a + 2, b + 2):
            words = (2 * a, 2 * a + 1, 2 * b, 2 * b + 1)
            return Instruction("vpshufd", (v,), sum(word << 2 * i for i, word in enumerate(words)))
        return Instruction("vpshufb", (v, constant([ONES if i is None else LANE_BYTES[i % 2] for i in pattern])))
    lanes = [i for i in pattern if i is not None]
    if len(lanes) < len(pattern):
        raise ValueError("no one instruction both crosses the halves and clears a lane")
    return Instruction("vpermq", (v,), sum(source << 2 * i for i, source in enumerate(lanes)))


def select(operation: Operation, v: Vector) -> Instruction:
    match operation:
        case Operation.PERMUTE:
            return _permutation(v.sources[0], v.pattern)
        case Operation.SHIFT_LEFT | Operation.SHIFT_RIGHT:
            return Instruction(MNEMONICS[operation], v.sources, v.bits, reads_memory=False)
        case Operation.SHIFT_RIGHT_SIGNED if v.bits == 63:  # AVX2 has no such shift of 64 bits
            return Instruction("vpcmpgtq", (constant(0 for _ in v.lanes), *v.sources))
    return Instruction(MNEMONICS[operation], v.sources, mask_last=operation is Operation.REPLACE)


AVX2 = VectorUnit(width=32, register_count=16, move="vmovdqa", select=select)
