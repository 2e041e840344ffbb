"""Turns vector expressions into instructions: puts them in order, and gives them registers and stack slots."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from .. import schedule
from ..formulas.vector import Operation, Place, Vector
from ..formulas.vector_field import Limbs, Step
from .function import Address, Function, Operand

PREFIXES = {16: "%xmm", 32: "%ymm", 64: "%zmm"}
COMMUTATIVE = (Operation.ADD, Operation.MUL_32, Operation.AND, Operation.XOR)
NEVER = 10**9
FEW_REGISTERS = 16


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    sources: tuple[Vector, ...]  # in Intel's order
    immediate: int | None = None
    reads_memory: bool = True  # whether the last source may be in memory; no other may
    mask_last: bool = False  # whether the first source is written where an immediate would be
    overwrites: bool = False  # whether the first source is also the target


@dataclass(frozen=True)
class Timing:
    """What schedule.py needs to know. A time is a latency, and the unit that the instruction occupies."""

    times: Mapping[str, tuple[int, str]]  # by mnemonic
    usual: tuple[int, str]
    per_cycle: Mapping[str, int]  # how many instructions each unit starts
    window: int


@dataclass(frozen=True)
class VectorUnit:
    """An instruction set, at one width."""

    width: int  # in bytes
    register_count: int
    move: str  # the mnemonic of an aligned move
    select: Callable[[Operation, Vector], Instruction]
    timing: Timing | None = None  # without it, instructions stay in the formula's order

    @property
    def lanes(self) -> int:
        return self.width // 8

    @property
    def registers(self) -> list[str]:
        return [f"{PREFIXES[self.width]}{i}" for i in range(self.register_count)]


# A comment; a vector and the instruction that computes it; or a vector and the address that it is stored to.
Task = str | tuple[Vector, Instruction | str]


def _address(code: Function, place: Place) -> str:
    base = code.arguments[place.argument]
    if place.per_pass:
        return f"{place.offset}({base},{code.arguments[-1]},{place.per_pass})"
    return str(Address(base, place.offset))


def _scheduled(tasks: list[Task], timing: Timing) -> list[Task]:
    """Each comment stays just before the instruction that followed it."""
    groups: list[list[Task]] = [[]]
    steps: list[schedule.Step] = []
    made: dict[Vector, int] = {}
    for task in tasks:
        groups[-1].append(task)
        match task:
            case vector, Instruction() as instruction:
                needs = tuple(made[source] for source in instruction.sources if source in made)
                made[vector] = len(steps)
                steps.append(schedule.Step(needs, *timing.times.get(instruction.mnemonic, timing.usual)))
                groups.append([])
            case vector, _:
                steps.append(schedule.Step((made[vector],) if vector in made else ()))
                groups.append([])
    return [task for i in schedule.order(steps, timing.per_cycle, timing.window) for task in groups[i]]


class VectorCode:
    """A VectorWriter. `beside_loop` writes integer code, which is spread through each pass of the loop."""

    def __init__(self, code: Function, unit: VectorUnit, beside_loop: Callable[[], None] = lambda: None) -> None:
        self.lanes = unit.lanes
        self._code, self._unit, self._beside_loop = code, unit, beside_loop
        self._tasks: list[Task] = []
        self._known: set[Vector] = set()

    def comment(self, text: str) -> None:
        self._tasks.append(text)

    def compute(self, vectors: Iterable[Vector]) -> None:
        for vector in vectors:
            if vector.operation and vector not in self._known:
                instruction = self._unit.select(vector.operation, vector)
                self.compute(instruction.sources)
                self._known.add(vector)
                self._tasks.append((vector, instruction))

    def store(self, vector: Vector, place: Place) -> None:
        self.compute([vector])
        self._tasks.append((vector, _address(self._code, place)))

    def finish(self, entering: Sequence[Vector] = (), leaving: Sequence[Vector] = ()) -> None:
        """Emits the code. The first registers hold `entering` at its start, and `leaving` at its end."""
        self.compute(leaving)
        tasks = _scheduled(self._tasks, self._unit.timing) if self._unit.timing else self._tasks
        _Allocator(self._code, self._unit, tasks, entering, leaving).run()

    def repeat(self, places: Sequence[Place], before: Limbs, step: Step) -> None:
        """Between passes the vectors stay in registers."""
        code, registers = self._code, self._unit.registers[: len(places)]
        addresses = [_address(code, place) for place in places]
        code.each(self._unit.move, addresses, registers)
        code.label("1")
        after = step(before)
        code.together(lambda: self.finish(before, after), self._beside_loop)
        code.count_down()
        code.each(self._unit.move, registers, addresses)


class _Allocator:
    """Evicts the value whose next use is furthest away, and reads operands from memory where it can."""

    def __init__(
        self, code: Function, unit: VectorUnit, tasks: list[Task], entering: Sequence[Vector], leaving: Sequence[Vector]
    ) -> None:
        self._code, self._unit, self._tasks, self._leaving = code, unit, tasks, leaving
        self._uses: defaultdict[Vector, deque[int]] = defaultdict(deque)
        for time, task in enumerate(tasks):
            if isinstance(task, tuple):
                vector, action = task
                for source in dict.fromkeys(action.sources if isinstance(action, Instruction) else [vector]):
                    self._uses[source].append(time)
        for vector in leaving:
            self._uses[vector].append(len(tasks))
        self._register = dict(zip(entering, unit.registers, strict=False))
        self._memory: dict[Vector, str | None] = {}
        for vector in self._uses:
            if vector.constant:
                self._memory[vector] = code.constant(vector.constant, unit.width)
            elif vector.home:
                self._memory[vector] = _address(code, vector.home)
        self._slots: dict[Vector, str] = {}
        self._free_slots: list[str] = []

    def _next_use(self, vector: Vector) -> int:
        return self._uses[vector][0] if self._uses[vector] else NEVER

    def _evict(self, vector: Vector) -> str:
        if not self._memory.get(vector):
            slot = self._free_slots.pop() if self._free_slots else str(self._code.reserve_vector(self._unit.width))
            self._memory[vector] = self._slots[vector] = slot
            self._code.emit(self._unit.move, self._register[vector], slot)
        return self._register.pop(vector)

    def _free_register(self, keep: Iterable[Vector] = ()) -> str:
        busy = set(self._register.values())
        free = next((register for register in self._unit.registers if register not in busy), None)
        kept = set(keep)
        return free or self._evict(max((v for v in self._register if v not in kept), key=self._eviction_rank))

    def _final_register(self, vector: Vector, dying: Sequence[Vector]) -> str | None:
        """Where a loop's result must end up, if that is free. It saves a move."""
        final = dict(zip(self._leaving, self._unit.registers, strict=False)).get(vector)
        return None if any(held == final and v not in dying for v, held in self._register.items()) else final

    def _eviction_rank(self, vector: Vector) -> tuple[bool, int]:
        return bool(vector.constant), self._next_use(vector)

    def _load(self, vector: Vector, keep: Iterable[Vector] = ()) -> str:
        if vector not in self._register:
            register = self._free_register(keep)
            self._code.emit(self._unit.move, str(self._memory[vector]), register)
            self._register[vector] = register
        return self._register[vector]

    def _used(self, vectors: Iterable[Vector]) -> None:
        for vector in dict.fromkeys(vectors):
            self._uses[vector].popleft()
            if not self._uses[vector]:
                self._register.pop(vector, None)
                if vector in self._slots:
                    self._free_slots.append(self._slots.pop(vector))

    def _last_operand(self, last: Vector, instruction: Instruction) -> str:
        """Where there are registers to spare, what is read again soon gets one."""
        worth_loading = self._unit.register_count > FEW_REGISTERS and len(self._uses[last]) > 2
        if last in self._register or worth_loading or not instruction.reads_memory:
            return self._load(last, instruction.sources)
        return str(self._memory[last])

    def _copy_to_overwrite(self, vector: Vector, keep: Sequence[Vector]) -> str:
        if vector in self._register and len(self._uses[vector]) == 1:
            return self._register[vector]
        target = self._free_register(keep)
        if vector.constant and not any(vector.constant):
            narrow = PREFIXES[16] + target[4:]  # which clears the whole register, at no cost
            self._code.emit("vpxorq", narrow, narrow, narrow)
        else:
            self._code.emit(self._unit.move, self._register.get(vector) or str(self._memory[vector]), target)
        return target

    def _overwrite(self, vector: Vector, instruction: Instruction) -> None:
        sources = instruction.sources
        first, second, last = sources
        operands = [self._load(second, sources), self._last_operand(last, instruction)]
        target = self._copy_to_overwrite(first, sources)
        self._used(sources)
        self._register[vector] = target
        immediate = [] if instruction.immediate is None else [instruction.immediate]
        self._code.emit(instruction.mnemonic, *immediate, *reversed(operands), target)

    def _compute(self, vector: Vector, instruction: Instruction) -> None:
        sources = list(instruction.sources)
        if vector.operation in COMMUTATIVE:  # last comes the one that is best left in memory
            sources.sort(key=lambda v: (v not in self._register, bool(v.constant), -len(self._uses[v])))
        operands = [self._load(source, sources) for source in sources[:-1]]
        operands.append(self._last_operand(sources[-1], instruction))
        if vector.operation in COMMUTATIVE and operands[0] in self._unit.registers[:8] and operands[1][0] == "%":
            operands.reverse()  # one of the first eight registers in the last place makes the encoding shorter
        # A slot that this instruction reads must not be handed out by an eviction just before it.
        dying = [v for v in sources if len(self._uses[v]) == 1 and v in self._register]
        target = self._final_register(vector, dying) or (
            self._register[dying[0]] if dying else self._free_register(sources)
        )
        self._used(sources)
        self._register[vector] = target
        immediate: list[Operand] = [] if instruction.immediate is None else [instruction.immediate]
        if instruction.mask_last:
            immediate = [operands.pop(0)]
        self._code.emit(instruction.mnemonic, *immediate, *reversed(operands), target)

    def _store(self, vector: Vector, address: str) -> None:
        for old in [v for v, home in self._memory.items() if home == address and self._uses[v] and v is not vector]:
            self._load(old, [vector])  # it is about to lose its home
            self._memory[old] = None
        self._code.emit(self._unit.move, self._load(vector), address)
        if not self._memory.get(vector):
            self._memory[vector] = address
        self._used([vector])

    def _leave(self) -> None:
        for vector, register in zip(self._leaving, self._unit.registers, strict=False):
            occupant = next((v for v, held in self._register.items() if held == register), None)
            if occupant is vector:
                continue
            if occupant is not None:
                self._register[occupant] = self._free_register()
                self._code.emit(self._unit.move, register, self._register[occupant])
            self._code.emit(self._unit.move, self._register.get(vector) or str(self._memory[vector]), register)
            self._register[vector] = register

    def run(self) -> None:
        for task in self._tasks:
            match task:
                case str(text):
                    self._code.comment(text)
                case vector, Instruction() as instruction:
                    (self._overwrite if instruction.overwrites else self._compute)(vector, instruction)
                case vector, str(address):
                    self._store(vector, address)
        self._leave()
