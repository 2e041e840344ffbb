"""EdDSA for any seven parameters, as section 2 of "High-speed high-security signatures" defines it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from .edwards import NEUTRAL, Curve, Point
from .fields import Field, is_prime


@dataclass(frozen=True)
class Bits:
    """A bit string: b need not be a multiple of 8. Bit i of the value is bit i of the string."""

    value: int
    length: int

    def __post_init__(self) -> None:
        if not 0 <= self.value < 1 << self.length:
            raise ValueError(f"{self.value} does not fit in {self.length} bits")

    @staticmethod
    def of(data: bytes) -> "Bits":
        return Bits(int.from_bytes(data, "little"), 8 * len(data))

    def __bytes__(self) -> bytes:
        return self.value.to_bytes((self.length + 7) // 8, "little")

    def __add__(self, other: "Bits") -> "Bits":
        return Bits(self.value | other.value << self.length, self.length + other.length)

    def split(self, at: int) -> tuple["Bits", "Bits"]:
        return Bits(self.value % (1 << at), at), Bits(self.value >> at, self.length - at)


class Encoding(NamedTuple):
    """Field elements to the values of (b - 1)-bit strings, and back. The default is little-endian."""

    encode: Callable[[int], int] = int
    decode: Callable[[int], int] = int


@dataclass(frozen=True)
class EdDSA(Curve):
    """The paper's b, H, q, encoding, d, l and B. Raises ValueError, naming the condition, if one fails."""

    b: int
    hash: Callable[[Bits], Bits]
    field: Field
    encoding: Encoding
    d: int
    order: int
    base: Point

    def __post_init__(self) -> None:
        def require(condition: bool, text: str) -> None:
            if not condition:
                raise ValueError(f"EdDSA needs {text}")

        f, (encode, decode) = self.field, self.encoding
        require(self.b >= 10, "b >= 10")
        require(self.hash(Bits(0, 0)).length == 2 * self.b, "a hash with 2b bits of output")
        require(f.q % 4 == 1, "q congruent to 1 modulo 4")
        require(f.q <= 2 ** (self.b - 1), "q small enough for a (b - 1)-bit encoding")
        # Every element of a small field; both ends of a large one.
        tried = {*range(min(f.q, 1024)), *range(max(0, f.q - 1024), f.q)}
        fits = all(0 <= encode(a) < 2 ** (self.b - 1) and decode(encode(a)) == a for a in tried)
        require(fits, "an encoding into b - 1 bits that decodes back")
        require(0 <= self.d < f.q and not f.is_square(self.d), "d to be a non-square in the field")
        require(is_prime(self.order), "l to be prime")
        require(2 ** (self.b - 4) < self.order < 2 ** (self.b - 3), "l between 2^(b - 4) and 2^(b - 3)")
        require(self.contains(self.base), "B on the curve")
        require(self.base != NEUTRAL, "B other than (0, 1)")
        require(self.multiply(self.order, self.base) == NEUTRAL, "lB = 0")

    def is_negative(self, x: int) -> bool:
        """Whether x's encoding is lexicographically larger than that of -x."""
        mine, other = (f"{self.encoding.encode(a):0{self.b - 1}b}"[::-1] for a in (x, self.field.negate(x)))
        return mine > other

    def encode(self, p: Point) -> Bits:
        return Bits(self.encoding.encode(p.y), self.b - 1) + Bits(int(self.is_negative(p.x)), 1)

    def decode(self, string: Bits) -> Point | None:
        """The point that has exactly this encoding, if there is one."""
        f, y = self.field, self.encoding.decode(string.value % 2 ** (self.b - 1))
        if not 0 <= y < f.q:
            return None
        yy = f.mul(y, y)
        x = f.square_root(f.mul(f.sub(yy, 1), f.inverse(f.add(f.mul(self.d, yy), 1))), self.d)
        candidates = () if x is None else (Point(x, y), Point(f.negate(x), y))
        return next((p for p in candidates if self.encode(p) == string), None)

    def clamp(self, value: int) -> int:
        top = 1 << self.b - 2
        return top + value % top // 8 * 8

    def _expand(self, secret: Bits) -> tuple[int, Bits]:
        if secret.length != self.b:
            raise ValueError(f"a secret key has {self.b} bits, not {secret.length}")
        low, high = self.hash(secret).split(self.b)
        return self.clamp(low.value), high

    def public_key(self, secret: Bits) -> Bits:
        return self.encode(self.multiply(self._expand(secret)[0], self.base))

    def sign(self, secret: Bits, message: Bits) -> Bits:
        a, nonce_key = self._expand(secret)
        r = self.hash(nonce_key + message).value % self.order
        commitment = self.encode(self.multiply(r, self.base))
        h = self.hash(commitment + self.public_key(secret) + message).value
        return commitment + Bits((r + h * a) % self.order, self.b)

    def verify(self, key: Bits, message: Bits, signature: Bits) -> bool:
        """True exactly when A and R are canonical, S < l and 8SB = 8R + 8H(R, A, M)A."""
        if signature.length != 2 * self.b:
            return False
        commitment, s = signature.split(self.b)
        a, r = self.decode(key), self.decode(commitment)
        if a is None or r is None or s.value >= self.order:
            return False
        h = self.hash(commitment + key + message).value % self.order
        return self.multiply(8 * s.value, self.base) == self.add(self.multiply(8, r), self.multiply(8 * h, a))
