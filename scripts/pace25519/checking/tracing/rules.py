"""What must be public for an instruction to take constant time, and which rule moves its secrets."""

import re
from collections.abc import Callable, Iterator

import iced_x86
from iced_x86 import FlowControl, OpKind, Register

from .. import divisions
from ..disassembly import names
from . import arithmetic, floating, lanes, moves
from .findings import LeakError, UnmodelledError
from .operands import Effect, Operands, refuse, union
from .process import SLOTS

_FEATURES = names(iced_x86.CpuidFeature)
# Extensions that compute from what iced lists as read to what it lists as written, with no other state.
_MODELLED = re.compile(
    r"intel\d+|x64|cmov|cx8|cmpxchg16b|cpuid|multibytenop|pause|cet_ibt|clfsh|prefetchw|fpu\d*|mmx|s?sse\w*|avx\w*"
    r"|bmi[12]|adx|lzcnt|popcnt|movbe|fma|f16c|v?aes|v?pclmulqdq|gfni|sha(512)?|sm[34]"
)
# Their exceptions, which have state without a shadow, or operands that iced does not list exactly.
_UNMODELLED = re.compile(
    r"(push|pop)f[dq]?|enter|iret[dq]?|retf|loopn?e?|(lod|sca|in|out)s[bwdq]|cmps[bwq]|v?maskmov(q|dqu)|v?p4\w+|v4f\w+"
    r"|fn?stenv|fldenv|f(inc|dec)stp|fptan|fsincos|fxtract|v(gather|scatter)pf\w+"
    r"|s[gil]dt|str|smsw"  # under UMIP the kernel emulates these, and writes fewer bytes than the CPU would
)
# System calls that copy no memory within the program: number -> how many arguments.
_SYSTEM_CALLS = {1: 3, 9: 6, 11: 2, 12: 1, 20: 3, 231: 1, 318: 3}  # write mmap munmap brk writev exit_group getrandom
_ARGUMENTS = (Register.RDI, Register.RSI, Register.RDX, Register.R10, Register.R8, Register.R9)


def _system_call(op: Operands) -> Effect:
    op.require_stop()
    taints = op.shadow.registers

    def effect() -> None:
        count = _SYSTEM_CALLS.get(op.process.registers[SLOTS[Register.RAX]])
        if count is None:
            raise UnmodelledError
        if any(taints[register] for register in (Register.RAX, *_ARGUMENTS[:count])):
            raise LeakError("a system call")
        taints[Register.RCX], taints[Register.R11] = 0, 255 if op.shadow.flags else 0

    return effect


def _table(*rows: tuple[str, Callable[[Operands], Effect | None]]) -> Callable[[Operands], Effect | None]:
    """The first rule whose pattern matches the mnemonic, and that does not decline."""
    compiled = [(re.compile(pattern), rule) for pattern, rule in rows]
    return lambda op: next(filter(None, (rule(op) for pattern, rule in compiled if pattern.fullmatch(op.name))), None)


_WHOLE_MOVES = r"v?mov(dq[au]\d*|[au]p[sd]|nt(dqa?|p[sd]))"
# For these, the general rule would be wrong.
_special = _table(
    (r"push|pop|call|leave", moves.stack),
    (r"v?stmxcsr|fn?st[cs]w", floating.store_word),
    (r"v?ldmxcsr|fldcw", floating.load_word),
    (r"fn?save", floating.save),
    (r"frstor", floating.restore),
    (r"fxch", moves.exchange),
    (r"f\w+", floating.x87),
    (r"vzeroupper", moves.clear_upper),
    (r"insertq", arithmetic.bit_field),
    (r"syscall", _system_call),
)
# For these, it would be safe but would call too much secret. They know neither masks nor broadcast operands.
_sharper = _table(
    (rf"mov|movzx|movnti|v?lddqu|{_WHOLE_MOVES}", moves.copy),
    (r"v?mov[dq]|kmov[bwdq]", moves.copy_low),
    (r"xchg", moves.exchange),
    (r"v?mov([lh]p[sd]|lhps|hlps)", moves.half),
    (r"v?movs[sd]", moves.scalar),
    (r"v?pinsr[bwdq]|vinsert[if]\w+", moves.insert),
    (r"v?pextr[bwdq]|vextract[if]\w+", moves.extract),
    (r"vpbroadcast[bwdq]", moves.broadcast),
    (r"v?punpck\w+", moves.unpack),
    (r"v?pshufd", moves.shuffle_words),
    (r"xor|sub|sbb|v?p(xor[dq]?|sub[bwdq]|cmp(eq|gt)[bwdq])|v?xorp[sd]|kxn?or[bwdq]", arithmetic.cancelling),
    (r"and|x?or|not|test|andn|cmov\w+|v?p(andn?|x?or)[dq]?|v?(andn?|x?or)p[sd]", arithmetic.bytewise),
    (r"add|sub|inc|dec|neg|lea|imul", arithmetic.carrying),
    (r"v?p(add|sub|cmpeq|cmpgt)[bwdq]|v?pmuludq|vpmadd52[lh]uq", arithmetic.elementwise),
    (r"vpternlog[dq]", arithmetic.ternary_logic),
)


def _require_model(op: Operands) -> None:
    instruction = op.instruction
    features = [_FEATURES[feature] for feature in instruction.cpuid_features()]
    string = instruction.is_string_instruction and not op.name.startswith(("movs", "stos"))
    # With a register for the bit's number, these reach beyond their memory operand.
    bit_string = op.name in ("bt", "btc", "btr", "bts") and op.kinds == [OpKind.MEMORY, OpKind.REGISTER]
    traps = instruction.flow_control in (FlowControl.INTERRUPT, FlowControl.EXCEPTION)
    far = instruction.is_call_far_indirect or instruction.is_jmp_far_indirect
    if string or bit_string or traps or far or instruction.is_privileged or _UNMODELLED.fullmatch(op.name):
        raise UnmodelledError
    if op.name not in ("syscall", "xgetbv") and not all(map(_MODELLED.fullmatch, features)):
        raise UnmodelledError


def _requirements(op: Operands) -> Iterator[Effect]:
    instruction, shadow = op.instruction, op.shadow
    addressing = [
        r for access in op.accesses for r in (access.base, Register.NONE if access.vsib_size else access.index)
    ]
    if op.name.startswith(("prefetch", "clflush")):  # they touch the cache, though not its contents
        addressing += [instruction.memory_base, instruction.memory_index]
    if any(addressing):
        yield refuse(op.any_of(addressing), "an address")
    if instruction.is_jcc_short_or_near:
        tested = instruction.rflags_read
        yield refuse(lambda: shadow.flags & tested, "a branch")
    elif instruction.flow_control not in (FlowControl.NEXT, FlowControl.CALL, FlowControl.UNCONDITIONAL_BRANCH):
        yield refuse(union(op.inputs()), "a branch")
    if divisions.INSTRUCTION.fullmatch(op.name):
        yield refuse(union(op.inputs()), "a division")


def _movement(op: Operands) -> Iterator[Effect]:
    instruction = op.instruction
    masked_memory = instruction.op_mask and op.accesses
    if instruction.is_string_instruction:
        yield moves.string(op)
    elif any(access.vsib_size for access in op.accesses):
        yield lanes.indexed(op)
    elif "maskmov" in op.name or (masked_memory and re.fullmatch(_WHOLE_MOVES, op.name)):
        yield lanes.masked_move(op)
    elif masked_memory and op.kinds[0] == OpKind.MEMORY:
        yield lanes.masked_store(op)
    elif instruction.op_mask or instruction.is_broadcast:
        if masked_memory:
            yield lanes.refuse_secret_mask(op)
        yield arithmetic.general(op)
    elif instruction.flow_control in (FlowControl.NEXT, FlowControl.CALL, FlowControl.INDIRECT_CALL):
        yield _special(op) or _sharper(op) or arithmetic.general(op)


def effects(op: Operands) -> list[Effect]:
    """To be applied in order each time that the instruction runs. They raise LeakError or UnmodelledError."""
    _require_model(op)
    return [*_requirements(op), *_movement(op)]
