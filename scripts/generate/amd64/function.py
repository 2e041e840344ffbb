"""Just enough of an assembler front end: one function's instructions, registers and stack frame."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Operand = str | int

RAX, RDX = "%rax", "%rdx"
# mul overwrites rax and rdx, so neither is ever allocated. A third argument arrives in rdx, and is moved to rcx.
ARGUMENTS = ("%rdi", "%rsi", "%rcx")
CALLER_SAVED = ("%r8", "%r9", "%r10", "%r11", *reversed(ARGUMENTS))
CALLEE_SAVED = ("%rbx", "%rbp", "%r12", "%r13", "%r14", "%r15")
SHORT_OFFSET = 128  # an offset takes one byte from minus this on, so a base that points this far in reaches more


@dataclass(frozen=True)
class Address:
    base: str
    offset: int = 0

    def __add__(self, offset: int) -> "Address":
        return Address(self.base, self.offset + offset)

    def __str__(self) -> str:
        return f"{self.offset}({self.base})"


def low32(register: str) -> str:
    return f"{register}d" if register[2].isdigit() else f"%e{register[2:]}"


def interleave(*streams: Sequence[T]) -> list[T]:
    """Spreads each stream evenly through the others."""
    timed = [(i / len(stream), item) for stream in streams for i, item in enumerate(stream)]
    return [item for _, item in sorted(timed, key=lambda pair: pair[0])]


def _spell(operand: Operand) -> str:
    if isinstance(operand, str):
        return operand
    return f"${operand}" if operand < 2**20 else f"${operand:#x}"


class Function:
    """A leaf function under the System V convention, in AT&T syntax (source first)."""

    def __init__(self, name: str, argument_count: int) -> None:
        self.name = name
        self.arguments = ARGUMENTS[:argument_count]
        self._pool = [r for r in CALLER_SAVED + CALLEE_SAVED if r not in self.arguments]
        self._busy: set[str] = set()
        self._touched: set[str] = set()
        self._frame = 0
        self._vector_frame, self._vector_base, self._vector_bytes = 0, "", 0
        self._constants: dict[tuple[int, ...], str] = {}
        self._alignment = 32  # of the first constant
        self._body: list[str] = []
        if argument_count == len(ARGUMENTS):
            self.emit("mov", RDX, ARGUMENTS[-1])

    def emit(self, mnemonic: str, *operands: Operand) -> None:
        self._body.append(f"\t{mnemonic} {', '.join(map(_spell, operands))}".rstrip())

    def chain(self, first: str, rest: str, sources: Iterable[Operand], targets: Iterable[str]) -> None:
        """A multi-word operation such as add, adc, adc, adc."""
        for i, (source, target) in enumerate(zip(sources, targets, strict=True)):
            self.emit(rest if i else first, source, target)

    def each(self, mnemonic: str, sources: Iterable[Operand], targets: Iterable[str]) -> None:
        self.chain(mnemonic, mnemonic, sources, targets)

    def multiply_rax(self, factor: str) -> None:
        """rdx:rax = rax * factor. AMD's Zen forwards a recent store to a plain load sooner than to mul's own."""
        if not factor.startswith("%"):
            self.emit("mov", factor, RDX)
            factor = RDX
        self.emit("mul", factor)

    def comment(self, text: str) -> None:
        self._body += ["", f"\t/* {text} */"]

    def label(self, name: str) -> None:
        self._body.append(f"{name}:")

    def take(self, value: Operand | None = None) -> str:
        """A free register, holding the value if one is given. Leaves the flags alone."""
        register = next((r for r in self._pool if r not in self._busy), None)
        if register is None:
            raise ValueError(f"{self.name} is out of registers")
        self._busy.add(register)
        self._touched.add(register)
        if value is not None:
            self.emit("mov", value, register)
        return register

    def release(self, *registers: str) -> None:
        for register in registers:
            self._busy.remove(register)

    def reserve(self, size: int) -> Address:
        """That many bytes of the stack frame."""
        self._frame += size
        return Address("%rsp", self._frame - size)

    def reserve_vector(self, width: int) -> Address:
        """A slot that is aligned to its bytes, found through a register that is kept for the purpose."""
        self._vector_base, self._vector_bytes = self._vector_base or self.take(), width
        self._vector_frame += width
        return Address(self._vector_base, self._vector_frame - width - SHORT_OFFSET)

    def count_down(self) -> None:
        """Goes back to label 1 until the last argument, which is public, reaches zero."""
        self.emit("dec", low32(self.arguments[-1]))
        self.emit("jnz", "1b")

    def again_on_result(self) -> None:
        """Ends the loop of a function (r, a, n) that starts at label 1."""
        self.comment("again on r, n times in all")
        self.emit("mov", *self.arguments[:2])
        self.count_down()

    def together(self, *writers: Callable[[], None]) -> None:
        """Interleaves the code of independent writers, which must use different registers and at most one the flags."""
        before, streams = self._body, []
        for write in writers:
            self._body = []
            write()
            streams.append(self._body)
        self._body = before + interleave(*streams)

    def constant(self, words: tuple[int, ...], alignment: int = 0) -> str:
        """64-bit words in read-only data. They follow the function's other constants with no padding."""
        self._alignment = max(self._alignment, alignment)
        return self._constants.setdefault(words, f".L{self.name}_{len(self._constants)}") + "(%rip)"

    def _data(self) -> list[str]:
        lines = [".section .rodata", f".p2align {self._alignment.bit_length() - 1}"] if self._constants else []
        for words, label in self._constants.items():
            rows = (", ".join(map(hex, words[i : i + 4])) for i in range(0, len(words), 4))
            lines.append(f"{label}: .quad " + "\n\t.quad ".join(rows))
        return lines

    def text(self) -> str:
        entry: list[str] = []
        leave: list[str] = []
        for r in (r for r in CALLEE_SAVED if r in self._touched):
            entry += [f"push {r}; .cfi_adjust_cfa_offset 8; .cfi_rel_offset {r}, 0"]
            leave += [f"pop {r}; .cfi_adjust_cfa_offset -8; .cfi_restore {r}"]
        if frame := self._frame + self._vector_frame + self._vector_bytes:
            entry += [f"sub ${frame}, %rsp; .cfi_adjust_cfa_offset {frame}"]
            leave += [f"add ${frame}, %rsp; .cfi_adjust_cfa_offset -{frame}"]
        if self._vector_frame:
            base, width = self._vector_base, self._vector_bytes
            entry += [f"lea {self._frame + SHORT_OFFSET + width - 1}(%rsp), {base}", f"and $-{width}, {base}"]
        if any("%ymm" in line or "%zmm" in line for line in self._body):
            leave += ["vzeroupper"]
        symbol = f"CRYPTO_NAMESPACE({self.name})"
        lines = [f"FUNCTION({symbol})", *(f"\t{line}" for line in entry), *self._body, ""]
        lines += [*(f"\t{line}" for line in reversed(leave)), "\tret", f"END({symbol})", *self._data()]
        return "\n".join(lines) + "\n"
