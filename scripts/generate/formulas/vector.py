"""Expressions on vectors with any number of 64-bit lanes. Each expression knows the range of each lane."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from .bounds import BoundError

Range = tuple[int, int]  # both ends included
ONES = 2**64 - 1


class Operation(Enum):
    """The methods of Vector say what each does."""

    ADD = auto()
    SUB = auto()
    MUL_32 = auto()
    ADD_LOW_52 = auto()
    ADD_HIGH_52 = auto()
    AND = auto()
    XOR = auto()
    SHIFT_RIGHT = auto()
    SHIFT_RIGHT_SIGNED = auto()
    SHIFT_LEFT = auto()
    PERMUTE = auto()
    PERMUTE_BY = auto()
    PICK = auto()
    ODD_LANES = auto()
    REPLACE = auto()
    BROADCAST_32 = auto()


@dataclass(frozen=True)
class Place:
    """Memory behind a pointer argument. In a loop, it is `per_pass` bytes further for each pass that is left."""

    argument: int
    offset: int
    per_pass: int = 0


@dataclass(eq=False)
class Vector:
    """The result of an operation. With none, it is a constant, the content of memory, or a loop's input."""

    ranges: tuple[Range, ...]
    operation: Operation | None = None
    sources: tuple["Vector", ...] = ()
    bits: int = 0  # of a shift
    pattern: tuple[int | None, ...] = ()  # of a permutation
    home: Place | None = None
    constant: tuple[int, ...] | None = None
    # The register is short of the value by this much in each lane. To negate, we flip the bits and add the 1 later.
    owed: tuple[int, ...] = ()
    # Only the low 32 bits of each lane mean anything, which is all that MUL_32 reads.
    dirty: bool = False

    def __post_init__(self) -> None:
        self.owed = self.owed or (0,) * len(self.ranges)

    @property
    def lanes(self) -> range:
        return range(len(self.ranges))

    def within(self, bits: int) -> bool:
        return not any(self.owed) and all(low >= 0 and high < 2**bits for low, high in self.ranges)

    def checked(self, bits: int, *, clean: bool = True) -> "Vector":
        if not self.within(bits) or (clean and self.dirty):
            raise BoundError(f"a lane of {self.operation or self.home} may not fit in {bits} bits: {self.ranges}")
        return self

    def __add__(self, other: "Vector") -> "Vector":
        ranges = tuple((a + c, b + d) for (a, b), (c, d) in zip(self.ranges, other.ranges, strict=True))
        owed = tuple(a + b for a, b in zip(self.owed, other.owed, strict=True))
        return Vector(ranges, Operation.ADD, (self, other), owed=owed, dirty=self.dirty or other.dirty)

    def __sub__(self, other: "Vector") -> "Vector":
        ranges = tuple((a - d, b - c) for (a, b), (c, d) in zip(self.ranges, other.ranges, strict=True))
        owed = tuple(a - b for a, b in zip(self.owed, other.owed, strict=True))
        return Vector(ranges, Operation.SUB, (self, other), owed=owed, dirty=self.dirty or other.dirty)

    def __mul__(self, factor: "Vector | int") -> "Vector":
        """Of the low 32 bits of each lane."""
        other = constant([factor for _ in self.lanes]) if isinstance(factor, int) else factor
        pairs = zip(self.checked(32, clean=False).ranges, other.checked(32, clean=False).ranges, strict=True)
        return Vector(tuple((a * c, b * d) for (a, b), (c, d) in pairs), Operation.MUL_32, (self, other))

    def add_half_product(self, a: "Vector", b: "Vector", *, high: bool) -> "Vector":
        """Adds the low or the high 52 bits of a b. The instruction would ignore a factor's bits from 52 up."""
        products = (x[1] * y[1] for x, y in zip(a.checked(52).ranges, b.checked(52).ranges, strict=True))
        halves = (product >> 52 if high else min(product, 2**52 - 1) for product in products)
        ranges = tuple((low, top + half) for (low, top), half in zip(self.checked(64).ranges, halves, strict=True))
        return Vector(ranges, Operation.ADD_HIGH_52 if high else Operation.ADD_LOW_52, (self, a, b))

    def __rshift__(self, bits: int) -> "Vector":
        ranges = tuple((a >> bits, b >> bits) for a, b in self.checked(64).ranges)
        return Vector(ranges, Operation.SHIFT_RIGHT, (self,), bits)

    def __lshift__(self, bits: int) -> "Vector":
        ranges = tuple((a << bits, b << bits) for a, b in self.checked(64).ranges)
        return Vector(ranges, Operation.SHIFT_LEFT, (self,), bits)

    def __xor__(self, other: "Vector") -> "Vector":
        return Vector(((0, ONES),) * len(self.ranges), Operation.XOR, (self, other))

    def low(self, bits: int, lanes: Collection[int]) -> "Vector":
        """The low bits of these lanes, and zero in the others."""
        masks = [(2**bits - 1) * (i in lanes) for i in self.lanes]
        ranges = tuple((0, min(high, mask)) for (_, high), mask in zip(self.checked(64).ranges, masks, strict=True))
        return Vector(ranges, Operation.AND, (self, constant(masks)))

    def negate(self, lanes: Collection[int]) -> "Vector":
        ranges = tuple((-b, -a) if i in lanes else (a, b) for i, (a, b) in enumerate(self.ranges))
        owed = tuple(1 - o if i in lanes else o for i, o in enumerate(self.owed))
        mask = constant([ONES * (i in lanes) for i in self.lanes])
        return Vector(ranges, Operation.XOR, (self, mask), owed=owed, dirty=self.dirty)

    def only(self, lanes: Collection[int]) -> "Vector":
        """Zero in the other lanes."""
        ranges = tuple(bounds if i in lanes else (0, 0) for i, bounds in enumerate(self.checked(64).ranges))
        return Vector(ranges, Operation.AND, (self, constant([ONES * (i in lanes) for i in self.lanes])))

    def permute(self, *pattern: int | None) -> "Vector":
        """Lane i of the result is lane pattern[i], or zero for None."""
        ranges = tuple((0, 0) if i is None else self.ranges[i] for i in pattern)
        owed = tuple(0 if i is None else self.owed[i] for i in pattern)
        return Vector(ranges, Operation.PERMUTE, (self,), pattern=pattern, owed=owed, dirty=self.dirty)

    def odd_lanes_with(self, other: "Vector") -> "Vector":
        """Each odd lane of this vector, followed by the same lane of the other."""
        ranges = tuple(v.checked(64).ranges[i] for i in self.lanes[1::2] for v in (self, other))
        return Vector(ranges, Operation.ODD_LANES, (self, other))

    def word_numbers(self) -> "Vector":
        """An index for permute_by: a small number i becomes 2i and 2i + 1, the 32-bit words of lane i."""
        return (self << 1) ^ (self << 33) ^ constant(2**32 for _ in self.lanes)

    def has_bit(self, bit: int) -> "Vector":
        """A mask for replaced_where."""
        return Vector(((0, ONES),) * len(self.ranges), Operation.SHIFT_RIGHT_SIGNED, (self << 63 - bit,), 63)

    def pick(self, first: "Vector", second: "Vector") -> "Vector":
        """Each lane's low bits name a lane of the two, which may be a secret. It is no memory access."""
        return Vector((span(first.ranges + second.ranges),) * len(self.ranges), Operation.PICK, (first, self, second))

    def replaced_where(self, mask: "Vector", other: "Vector") -> "Vector":
        ranges = tuple(map(span, zip(self.ranges, other.ranges, strict=True)))
        return Vector(ranges, Operation.REPLACE, (mask, self, other))

    def permute_by(self, index: "Vector") -> "Vector":
        """A secret permutation of the 32-bit words that moves whole lanes. It is no memory access."""
        return Vector((span(self.checked(64).ranges),) * len(self.ranges), Operation.PERMUTE_BY, (index, self))


def span(ranges: Iterable[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return min(lows), max(highs)


@cache
def _constant(words: tuple[int, ...]) -> Vector:
    return Vector(tuple((w, w) for w in words), constant=words)


def constant(words: Iterable[int]) -> Vector:
    """Equal constants are one object, so that they share a register."""
    return _constant(tuple(words))


def broadcast_32(place: Place, lanes: int) -> Vector:
    """The 32-bit word there, in both halves of every lane."""
    return Vector(((0, ONES),) * lanes, Operation.BROADCAST_32, (Vector((), home=place),))


def total(vectors: Sequence[Vector]) -> Vector:
    return sum(vectors[1:], vectors[0])
