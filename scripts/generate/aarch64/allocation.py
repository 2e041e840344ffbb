"""Gives the values of straight-line code their registers."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

X, V = "x", "v"  # the two banks of registers
# Those that a function must preserve come last. x18 is the platform's, and x29 and x30 stay as they are for unwinders.
POOLS = {X: (*range(18), *range(19, 29)), V: (*range(8), *range(16, 32), *range(8, 16))}
PRESERVED = {X: range(19, 29), V: range(8, 16)}
SAVE_AREA, SLOT = 8 * sum(map(len, PRESERVED.values())), 16


@dataclass(eq=False)
class Value:
    """Written once, by one instruction."""

    bank: str


@dataclass(frozen=True)
class Instruction:
    """The template has a {} for the number of each result's register, and then of each source's."""

    template: str
    results: tuple[Value, ...]
    sources: tuple[Value, ...]
    updates: Value | None = None  # what the result's register must hold beforehand

    @property
    def reads(self) -> tuple[Value, ...]:
        return (*self.sources, *filter(None, [self.updates]))


class Allocator:
    """When no register is free, the value that is needed last goes to the stack, as in Belady's rule."""

    def __init__(self, arguments: Mapping[Value, int]) -> None:
        self._fixed, self._held = arguments, dict(arguments)
        self._slots: dict[Value, int] = {}
        self._uses: defaultdict[Value, deque[int]] = defaultdict(deque)
        self._lines: list[str] = []
        self.touched: set[tuple[str, int]] = set()
        self.stack_bytes = 0  # up to the end of the last slot

    def _move(self, mnemonic: str, value: Value) -> None:
        self._lines.append(
            f"{mnemonic} {'x' if value.bank == X else 'q'}{self._held[value]}, [sp, #{self._slots[value]}]"
        )

    def _spill(self, value: Value) -> None:
        if value not in self._slots:
            taken = set(self._slots.values())
            self._slots[value] = next(at for at in range(SAVE_AREA, 4096, SLOT) if at not in taken)
            self.stack_bytes = max(self.stack_bytes, self._slots[value] + SLOT)
            self._move("str", value)

    def _take(self, value: Value, keep: Sequence[Value]) -> None:
        others = {other: number for other, number in self._held.items() if other.bank == value.bank}
        number = next((n for n in POOLS[value.bank] if n not in others.values()), None)
        if number is None:
            movable = (other for other in others if other not in keep and other not in self._fixed)
            victim = max(movable, key=lambda other: self._uses[other][0])
            self._spill(victim)
            number = self._held.pop(victim)
        self._held[value] = number
        self.touched.add((value.bank, number))

    def _release(self, values: Iterable[Value]) -> None:
        for value in values:
            if not self._uses[value] and value not in self._fixed:
                self._held.pop(value, None)
                self._slots.pop(value, None)

    def _place(self, x: Instruction) -> None:
        for value in x.reads:
            if value not in self._held:
                self._take(value, x.reads)
                self._move("ldr", value)
            self._uses[value].popleft()
        sources = [self._held[value] for value in x.sources]
        if x.updates and self._uses[x.updates]:
            self._take(x.results[0], x.reads)
            self._lines.append(f"mov v{self._held[x.results[0]]}.16b, v{self._held[x.updates]}.16b")
        elif x.updates:
            self._held[x.results[0]] = self._held.pop(x.updates)
        self._release(x.reads)
        for value in x.results[bool(x.updates) :]:
            self._take(value, x.results)
        self._lines.append(x.template.format(*(self._held[value] for value in x.results), *sources))
        self._release(x.results)

    def lines(self, code: Sequence[Instruction]) -> list[str]:
        for at, x in enumerate(code):
            for value in x.reads:
                self._uses[value].append(at)
        for x in code:
            self._place(x)
        return self._lines
