"""The Field of formulas/field.py, with elements that stay in registers until the function ends."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from ..curves import A24
from .function import Function, Place
from .words import Words

N = TypeVar("N")  # a subclass's form of a number, with its bound


@dataclass
class Element(Generic[N]):
    name: str
    number: N
    place: Place | None = None
    loose: bool = False  # whether that place may hold a loose element
    changed: bool = False


class RegisterField(ABC, Generic[N]):
    BYTES: ClassVar[int]  # of an element in memory

    def __init__(self, code: Function) -> None:
        self.code = code
        self._elements: list[Element[N]] = []

    def struct(self, argument: int, names: str, *, loose: bool = False) -> list[Element[N]]:
        places = {name: (argument, self.BYTES * i) for i, name in enumerate(names.split())}
        found = [Element(name, self._in_memory(place, loose=loose), place, loose) for name, place in places.items()]
        self._elements += found
        return found

    def temporaries(self, names: str) -> list[Element[N]]:
        return [Element(name, self._in_memory((-1, 0), loose=True)) for name in names.split()]

    def _set(self, r: Element[N], formula: str, number: N) -> None:
        self.code.note(f"{r.name} = {formula}")
        r.number, r.changed = number, True

    def add(self, r: Element[N], a: Element[N], b: Element[N]) -> None:
        self._set(r, f"{a.name} + {b.name}", self._add(a.number, b.number))

    def sub(self, r: Element[N], a: Element[N], b: Element[N]) -> None:
        self._set(r, f"{a.name} - {b.name}", self._sub(a.number, b.number))

    def sub_tight(self, r: Element[N], a: Element[N], b: Element[N]) -> None:
        """Whatever grows too large is reduced where it is used."""
        self.sub(r, a, b)

    def mul(self, r: Element[N], a: Element[N], b: Element[N]) -> None:
        self._set(r, f"{a.name} * {b.name}", self._product(r.name, a.number, b.number))

    def square(self, r: Element[N], a: Element[N]) -> None:
        self._set(r, f"{a.name}^2", self._product(r.name, a.number, a.number))

    def mul_a24_add(self, r: Element[N], a: Element[N], b: Element[N]) -> None:
        self._set(r, f"{A24} * {a.name} + {b.name}", self._mul_small_add(A24, a.number, b.number))

    def select(self, r: Element[N], a: Element[N], b: Element[N], argument: int) -> None:
        self._set(r, f"w{argument} ? {b.name} : {a.name}", self._select(a.number, b.number, argument))

    def set_words(self, r: Element[N], formula: str, words: Words) -> None:
        """For a number of at most p."""
        self._set(r, formula, self._from_words(words))

    def finish(self) -> None:
        """Stores what has changed. A lone result may be the same memory as an input."""
        results = [(r.place, self._storable(r.number, loose=r.loose)) for r in self._elements if r.place and r.changed]
        for place, words in results:
            self.code.store(place, "x" if words[0].bank == "x" else "d", words, last=len(results) == 1)

    @abstractmethod
    def to_words(self, a: N) -> Words:
        """Four words that hold a reduced element, below 2p."""

    @abstractmethod
    def _from_words(self, words: Words) -> N: ...

    @abstractmethod
    def _in_memory(self, place: Place, *, loose: bool) -> N:
        """It is loaded when it is first needed."""

    @abstractmethod
    def _storable(self, a: N, *, loose: bool) -> Words: ...

    @abstractmethod
    def _add(self, a: N, b: N) -> N: ...

    @abstractmethod
    def _sub(self, a: N, b: N) -> N: ...

    @abstractmethod
    def _product(self, name: str, a: N, b: N) -> N:
        """A square if a is b."""

    @abstractmethod
    def _mul_small_add(self, factor: int, a: N, b: N) -> N: ...

    @abstractmethod
    def _select(self, a: N, b: N, argument: int) -> N: ...
