"""One leaf function. Its instructions are collected as a graph, then ordered for a core and given registers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import zip_longest

from .. import schedule
from .allocation import PRESERVED, Allocator, Instruction, V, Value, X
from .cores import Core

Place = tuple[int, int]  # an argument, and an offset from where it points


@dataclass
class _Group:
    """Instructions that stay together, because they pass the flags along."""

    stream: str
    after: list[int] = field(default_factory=list)  # groups that it must follow, beyond those that make its sources
    code: list[Instruction] = field(default_factory=list)


class Function:
    def __init__(self, name: str, argument_count: int, core: Core) -> None:
        self.name, self._core = name, core
        self.arguments = [Value(X) for _ in range(argument_count)]
        self._groups: list[_Group] = []
        self._stream, self._joining = "", False
        self._loads: defaultdict[int, list[int]] = defaultdict(list)  # the groups, by their word's offset
        self._constants: dict[tuple[int, str], Value] = {}
        self._notes: list[str] = []
        self._loop: list[str] = []
        self._data: list[str] = []

    def _add(self, instruction: Instruction) -> _Group:
        if not self._joining:
            self._groups.append(_Group(self._stream))
        self._groups[-1].code.append(instruction)
        return self._groups[-1]

    def op(self, template: str, *sources: Value, updates: Value | None = None) -> Value:
        result = Value(X if template.partition(" ")[2][0] in "xw" else V)
        self._add(Instruction(template, (result,), sources, updates))
        return result

    def compare(self, template: str, *sources: Value) -> None:
        self._add(Instruction(template, (), sources))

    @contextmanager
    def flags(self) -> Iterator[None]:
        """Nothing comes between the instructions of this block."""
        self._groups.append(_Group(self._stream))
        self._joining = True
        yield
        self._joining = False

    @contextmanager
    def stream(self, name: str) -> Iterator[None]:
        """Instructions keep roughly to their order within a stream, and different streams run side by side."""
        outer, self._stream = self._stream, name
        yield
        self._stream = outer

    def note(self, text: str) -> None:
        """A line of the comment above the function, whose steps are interleaved below."""
        self._notes.append(text)

    def constant(self, number: int, bank: str = X) -> Value:
        if (number, bank) not in self._constants:
            if bank == V:
                value = self.op("dup v{}.2d, x{}", self.constant(number))
            elif "0" not in f"{number:b}".strip("0") or number >= 2**64 - 2**16:  # one instruction can spell it
                value = self.op(f"mov x{{}}, #{number:#x}")
            else:
                value = self.op(f"mov x{{}}, #{number & 0xFFFF:#x}")
                for shift in (at for at in (16, 32, 48) if number >> at & 0xFFFF):
                    value = self.op(f"movk x{{}}, #{number >> shift & 0xFFFF:#x}, lsl #{shift}", updates=value)
            self._constants[number, bank] = value
        return self._constants[number, bank]

    def table(self, words: Sequence[int]) -> Value:
        """The address of the function's one table."""
        label = f".L{self.name}_table"
        rows = (", ".join(map(hex, words[i : i + 4])) for i in range(0, len(words), 4))
        self._data = [".section .rodata", ".p2align 4", f"{label}:", *(f"\t.quad {row}" for row in rows)]
        return self.op(f"add x{{}}, x{{}}, :lo12:{label}", self.op(f"adrp x{{}}, {label}"))

    def load_from(self, base: Value, offset: int, kind: str, count: int) -> list[Value]:
        """Consecutive registers of kind x, d or q."""
        size, values = 16 if kind == "q" else 8, [Value(X if kind == "x" else V) for _ in range(count)]
        for i in range(0, count, 2):
            for pair in [values[i : i + 2]] if offset + size * i < 64 * size else [[v] for v in values[i : i + 2]]:
                at = offset + size * values.index(pair[0])
                registers = f"{kind}{{}}, " * len(pair)
                self._add(Instruction(f"ld{'rp'[len(pair) - 1]} {registers}[x{{}}, #{at}]", tuple(pair), (base,)))
                for word in range(at, at + size * len(pair), 8):
                    self._loads[word].append(len(self._groups) - 1)
        return values

    def load(self, place: Place, kind: str, count: int) -> list[Value]:
        return self.load_from(self.arguments[place[0]], place[1], kind, count)

    def store(self, place: Place, kind: str, values: Sequence[Value], *, last: bool = False) -> None:
        """It follows each earlier load at its offset, in any argument. If `last`, it follows every earlier load."""
        size = 16 if kind == "q" else 8
        for i in range(0, len(values), 2):
            pair, at = values[i : i + 2], place[1] + size * i
            template = f"st{'rp'[len(pair) - 1]} {f'{kind}{{}}, ' * len(pair)}[x{{}}, #{at}]"
            with self.stream(f"store {place}"):
                group = self._add(Instruction(template, (), (*pair, self.arguments[place[0]])))
            words = list(self._loads) if last else range(at, at + size * len(pair), 8)
            group.after = [load for word in words for load in self._loads[word]]

    def repeat(self, *between: str, count: str = "w") -> None:
        """Runs the whole function as often as its last argument, which is public, says."""
        register = f"{count}{len(self.arguments) - 1}"
        self._loop = [*between, f"subs {register}, {register}, #1", "b.ne 1b"]

    def _ordered(self) -> list[Instruction]:
        makers = {value: i for i, group in enumerate(self._groups) for x in group.code for value in x.results}
        steps = []
        for i, group in enumerate(self._groups):
            needs = {makers.get(value, i) for x in group.code for value in x.reads} - {i}
            latency, pipes = self._core.time(group.code[0].template)
            steps.append(schedule.Step((*needs, *group.after), latency * len(group.code), pipes, group.stream))
        return [x for i in schedule.order(steps, self._core.per_cycle, self._core.window) for x in self._groups[i].code]

    def text(self) -> str:
        allocator = Allocator({value: number for number, value in enumerate(self.arguments)})
        body = allocator.lines(self._ordered())
        entry, leave, at = [], [], 0
        for bank, kind in ((X, "x"), (V, "d")):
            used = [f"{kind}{n}" for n in PRESERVED[bank] if (bank, n) in allocator.touched]
            for pair in ([r for r in both if r] for both in zip_longest(used[::2], used[1::2])):
                operands = f"{'rp'[len(pair) - 1]} {', '.join(pair)}, [sp, #{at}]"
                entry += [f"st{operands}" + "".join(f"; .cfi_rel_offset {r}, {at + 8 * i}" for i, r in enumerate(pair))]
                leave += [f"ld{operands}" + "".join(f"; .cfi_restore {r}" for r in pair)]
                at += 16
        if frame := max(at, allocator.stack_bytes):
            entry.insert(0, f"sub sp, sp, #{frame}; .cfi_adjust_cfa_offset {frame}")
            leave.append(f"add sp, sp, #{frame}; .cfi_adjust_cfa_offset -{frame}")

        symbol = f"CRYPTO_NAMESPACE({self.name})"
        lines = ["/* " + "\n   ".join(self._notes) + " */", f"FUNCTION({symbol})", *(f"\t{line}" for line in entry)]
        lines += ["1:"] * bool(self._loop) + [f"\t{line}" for line in (*body, *self._loop, *leave, "ret")]
        return "\n".join([*lines, f"END({symbol})", *self._data]) + "\n"
