"""An element modulo 2^255 - 19 in each lane, as a vector for each limb. A subclass chooses the radix.

A product is left as uncarried columns, so that a formula can add, subtract and shuffle before it pays for carries.
An element of magnitude n has limbs at most n times those of a reduced one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Protocol

from ..curves import P
from .bounds import BoundError
from .vector import ONES, Operation, Place, Vector, constant

Limbs = list[Vector]
Step = Callable[[Limbs], Limbs]


class VectorWriter(Protocol):
    """Writes one function for some CPU. An expression is written, with all that it needs, when first asked for."""

    @property
    def lanes(self) -> int: ...

    def comment(self, text: str) -> None: ...

    def compute(self, vectors: Iterable[Vector]) -> None: ...

    def store(self, vector: Vector, place: Place) -> None: ...

    def finish(self) -> None:
        """Ends a function that has no loop."""

    def repeat(self, places: Sequence[Place], before: Limbs, step: Step) -> None:
        """Replaces the vectors there by the step's results, as often as the function's last argument says."""


def each(function: Callable[..., Vector], *elements: Limbs) -> Limbs:
    return [function(*limbs) for limbs in zip(*elements, strict=True)]


def add(a: Limbs, b: Limbs) -> Limbs:
    return each(Vector.__add__, a, b)


class VectorField(ABC):
    """In memory an element is wide, with a vector for each limb, or packed into fewer vectors."""

    WIDTHS: ClassVar[tuple[int, ...]]  # of the limbs, in bits
    PACKED_VECTORS: ClassVar[int]
    FACTOR_MAGNITUDES: ClassVar[tuple[int, int]]  # what the multiplication that C calls accepts
    ADDEND_MAGNITUDE: ClassVar[int]  # of a point in Niels form

    def __init__(self, writer: VectorWriter) -> None:
        self.writer, self.lanes = writer, writer.lanes
        self.vector_bytes = 8 * writer.lanes

    @classmethod
    def split(cls, value: int) -> list[int]:
        return [value >> sum(cls.WIDTHS[:i]) & 2**width - 1 for i, width in enumerate(cls.WIDTHS)]

    def constants(self, *values: int) -> Limbs:
        """An element with these values in its lanes."""
        return [constant(limbs) for limbs in zip(*(self.split(value % P) for value in values), strict=True)]

    def settle(self, a: Limbs) -> Limbs:
        """Adds to each lane what it is owed, and the least multiple of p that leaves no limb negative."""
        p, settled = self.split(P), []
        multiples = [max(0, *(-(limb.ranges[lane][0] // p[i]) for i, limb in enumerate(a))) for lane in a[0].lanes]
        for limb, p_limb in zip(a, p, strict=True):
            bias = [multiple * p_limb for multiple in multiples]
            ranges = tuple((low + b, high + b) for (low, high), b in zip(limb.ranges, bias, strict=True))
            addend = constant([b + owed for b, owed in zip(bias, limb.owed, strict=True)])
            settled.append(Vector(ranges, Operation.ADD, (limb, addend), dirty=limb.dirty))
        return settled

    def places(self, argument: int, count: int, offset: int = 0) -> list[Place]:
        """Of consecutive vectors."""
        return [Place(argument, offset + self.vector_bytes * i) for i in range(count)]

    def memory(self, place: Place | None, largest: int = ONES) -> Vector:
        return Vector(((0, largest),) * self.lanes, home=place)

    def load(self, argument: int, offset: int = 0) -> Limbs:
        """A wide element, which is reduced."""
        places = self.places(argument, len(self.WIDTHS), offset)
        return [self.memory(place, self.largest(i)) for i, place in enumerate(places)]

    def reduced(self, a: Limbs) -> Limbs:
        """The same element, once it is seen to be reduced."""
        if any(high > self.largest(i) for i, limb in enumerate(a) for _, high in limb.checked(64).ranges):
            raise BoundError("an element that is stored may not be reduced")
        return a

    def element(self, argument: int, vectors: int, index: int) -> list[Place]:
        """Where element `index` lies, in an array whose elements have that many vectors."""
        return self.places(argument, vectors, index * vectors * self.vector_bytes)

    def put(self, vectors: Sequence[Vector], argument: int, index: int = 0) -> None:
        """Stores them as element `index` of an array, with no check."""
        for vector, place in zip(vectors, self.element(argument, len(vectors), index), strict=True):
            self.writer.store(vector, place)

    def store_packed(self, a: Limbs, argument: int, index: int = 0) -> None:
        self.put(self.pack(self.reduced(a)), argument, index)

    def repeat(self, step: Step, argument: int, count: int = 1) -> None:
        """Applies the step to each of `count` wide elements, as often as the function's last argument says."""
        size = len(self.WIDTHS)
        before = [self.memory(None, self.largest(i % size)) for i in range(count * size)]

        def step_each(limbs: Limbs) -> Limbs:
            return [limb for at in range(0, len(limbs), size) for limb in self.reduced(step(limbs[at : at + size]))]

        self.writer.repeat(self.places(argument, len(before)), before, step_each)

    @classmethod
    @abstractmethod
    def largest(cls, limb: int, magnitude: int = 1) -> int: ...

    @classmethod
    @abstractmethod
    def packed_words(cls, value: int) -> list[int]:
        """One lane of a packed element, for tables."""

    @abstractmethod
    def pack(self, a: Limbs) -> list[Vector]: ...

    @abstractmethod
    def load_packed(self, argument: int, magnitude: int = 1, index: int = 0) -> Limbs: ...

    @abstractmethod
    def load_coordinate(self, argument: int, index: int = 0) -> Limbs:
        """A wide element, within the bound that this radix keeps its points to."""

    @abstractmethod
    def store_coordinate(self, columns: Limbs, argument: int, index: int = 0) -> None:
        """It carries, if that bound needs it."""

    @abstractmethod
    def mul(self, title: str, a: Limbs, b: Limbs) -> Limbs:
        """The columns of a b. The title becomes a comment."""

    @abstractmethod
    def square(self, title: str, a: Limbs) -> Limbs: ...

    @abstractmethod
    def combination(self, limbs: Limbs, elements: Sequence[Limbs]) -> Limbs:
        """The columns of the sum of each single limb times its element."""

    @abstractmethod
    def factor(self, a: Limbs) -> Limbs:
        """A sum or difference of two coordinates, as `mul` and `square` can take it."""

    @abstractmethod
    def carry(self, columns: Limbs) -> Limbs:
        """Reduced limbs."""

    @abstractmethod
    def only(self, columns: Limbs, lanes: Sequence[int]) -> Limbs:
        """Zero in the other lanes. A small multiple of a reduced element can be added before `mul` takes it."""
