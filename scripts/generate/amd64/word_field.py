"""The Field of formulas/field.py, for limbs in 64-bit registers. A subclass gives the radix and its arithmetic."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from ..curves import A24
from ..formulas.bounds import BoundError
from .function import Address, Function, low32


@dataclass
class Element:
    """A field element in memory."""

    name: str
    address: Address
    limit: int  # what any limb stored here must stay below
    bound: int  # what the limbs stored here now are below

    def limb(self, i: int) -> str:
        return str(self.address + 8 * i)


@dataclass(frozen=True)
class Value:
    """A result in registers, every limb below the bound."""

    registers: list[str]
    bound: int


class WordField(ABC):
    """Every operation reads all of its inputs before it stores, so outputs may alias inputs."""

    LIMBS: ClassVar[int]
    REDUCED: ClassVar[int]  # limb bound of fe.h's reduced elements
    LOOSE: ClassVar[int]  # limb bound of what mul and square accept
    A24_FACTOR: ClassVar[int] = A24  # what _mul_small_add takes, to multiply by (A - 2) / 4
    BOUNDED: ClassVar[str] = "limbs of {}"  # what the bounds are on

    def __init__(self, code: Function) -> None:
        self.code = code

    def struct(self, argument: int, names: str, *, loose: bool = False) -> list[Element]:
        """Consecutive elements behind a pointer argument."""
        base, bound = self.code.arguments[argument], self.LOOSE if loose else self.REDUCED
        return [Element(name, Address(base, 8 * self.LIMBS * i), bound, bound) for i, name in enumerate(names.split())]

    def temporaries(self, names: str) -> list[Element]:
        return [Element(name, self.code.reserve(8 * self.LIMBS), self.LOOSE, self.LOOSE) for name in names.split()]

    def limbs(self, a: Element) -> list[str]:
        return [a.limb(i) for i in range(self.LIMBS)]

    def load(self, a: Element) -> list[str]:
        return [self.code.take(limb) for limb in self.limbs(a)]

    def store(self, r: Element, value: Value) -> None:
        if value.bound > r.limit:
            value = self._carry(value)
        if value.bound > r.limit:
            raise BoundError(f"{self.code.name}: {r.name} may reach {value.bound:#x}")
        self.code.each("mov", value.registers, self.limbs(r))
        self.code.release(*value.registers)
        r.bound = value.bound

    def _step(self, r: Element, formula: str, *inputs: Element) -> None:
        bounds = ", ".join(f"{a.name} < 2^{math.ceil(100 * math.log2(a.bound)) / 100:g}" for a in inputs)
        self.code.comment(f"{r.name} = {formula}    ({self.BOUNDED.format(bounds)})")

    def add(self, r: Element, a: Element, b: Element) -> None:
        self._step(r, f"{a.name} + {b.name}", a, b)
        self.store(r, self._add(a, b))

    def sub(self, r: Element, a: Element, b: Element) -> None:
        self._step(r, f"{a.name} - {b.name}", a, b)
        self.store(r, self._sub(a, b))

    def mul(self, r: Element, a: Element, b: Element) -> None:
        self._step(r, f"{a.name} * {b.name}", a, b)
        self.store(r, self._mul(a, b))

    def square(self, r: Element, a: Element) -> None:
        self._step(r, f"{a.name}^2", a)
        self.store(r, self._square(a))

    def mul_a24_add(self, r: Element, a: Element, b: Element) -> None:
        self._step(r, f"{self.A24_FACTOR} * {a.name} + {b.name}", a, b)
        self.store(r, self._mul_small_add(self.A24_FACTOR, a, b))

    def select(self, r: Element, a: Element, b: Element, argument: int) -> None:
        bit = self.code.arguments[argument]
        self._step(r, f"{low32(bit)} ? {b.name} : {a.name}", a, b)
        registers = self.load(a)
        self.code.emit("test", low32(bit), low32(bit))
        self.code.each("cmovnz", self.limbs(b), registers)  # cmov loads its source either way
        self.store(r, Value(registers, max(a.bound, b.bound)))

    @abstractmethod
    def canonical_words(self, a: Element) -> list[str]:
        """Four registers that hold the representative in [0, p) of a reduced element."""

    @abstractmethod
    def negated_canonical(self, a: Element) -> list[str]:
        """Registers that hold -a, loose, for a canonical a."""

    @abstractmethod
    def _carry(self, value: Value) -> Value: ...

    @abstractmethod
    def _add(self, a: Element, b: Element) -> Value: ...

    @abstractmethod
    def _sub(self, a: Element, b: Element) -> Value: ...

    @abstractmethod
    def _mul(self, a: Element, b: Element) -> Value: ...

    @abstractmethod
    def _square(self, a: Element) -> Value: ...

    @abstractmethod
    def _mul_small_add(self, factor: int, a: Element, b: Element) -> Value: ...


def fe_to_words(f: WordField) -> None:
    words = f.canonical_words(*f.struct(1, "a"))
    f.code.each("mov", words, [str(Address(f.code.arguments[0], 8 * i)) for i in range(4)])
