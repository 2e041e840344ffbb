"""The two twisted Edwards curves -x^2 + y^2 = 1 + d x^2 y^2, in affine coordinates, from the papers' definitions."""

from dataclasses import dataclass

P = 2**255 - 19
A24 = 121665  # (A - 2) / 4, for the A of Curve25519

Point = tuple[int, int]


def words(value: int, count: int = 4) -> list[str]:
    return [f"{(value >> 64 * i) % 2**64:#018x}" for i in range(count)]


@dataclass(frozen=True)
class Curve:
    p: int
    d: int
    order: int
    base: Point
    scale: int = 1  # memory holds each element times this

    def add(self, p: Point, q: Point) -> Point:
        (x1, y1), (x2, y2) = p, q
        t = self.d * x1 * x2 * y1 * y2
        x, y = (x1 * y2 + x2 * y1) * pow(1 + t, -1, self.p), (y1 * y2 + x1 * x2) * pow(1 - t, -1, self.p)
        return x % self.p, y % self.p

    def doubled(self, p: Point, times: int) -> Point:
        for _ in range(times):
            p = self.add(p, p)
        return p

    def progression(self, first: Point, step: Point, count: int) -> list[Point]:
        points = [first]
        while len(points) < count:
            points.append(self.add(points[-1], step))
        return points

    def odd_multiples(self, p: Point, count: int) -> list[Point]:
        return self.progression(p, self.add(p, p), count)

    def stored(self, value: int) -> str:
        return ", ".join(words(value * self.scale % self.p))

    def constants(self, values: dict[str, int]) -> str:
        lines = (f"static const fe {name} =\n  FE({self.stored(value)});\n" for name, value in values.items())
        return '#include "fe.h"\n\n' + "".join(lines)


SQRT_MINUS_1 = pow(2, (P - 1) // 4, P)


def roots(square: int) -> list[int]:
    """Both square roots modulo P, or none."""
    candidates = (pow(square, (P + 3) // 8, P) * pow(SQRT_MINUS_1, k, P) % P for k in range(4))
    return [x for x in candidates if (x * x - square) % P == 0]


def _ed25519() -> Curve:
    d, y = -121665 * pow(121666, -1, P) % P, 4 * pow(5, -1, P) % P
    x = next(x for x in roots((y * y - 1) * pow(d * y * y + 1, -1, P)) if x % 2 == 0)
    return Curve(P, d, 2**252 + 27742317777372353535851937790883648493, (x, y))


P252 = 2**252 - 2**232 - 1
A252_NUMERATOR = 1107  # (A - 2) / 4 = 1107 / 2^64
A252 = (4 * A252_NUMERATOR * pow(2, -64, P252) + 2) % P252


def root252(value: int) -> int:
    """The square root that is itself a square."""
    return pow(value, (P252 + 1) // 4, P252)


def _ed252() -> Curve:
    p, tau = P252, 4
    d = -(A252 - 2) * pow(A252 + 2, -1, p) % p
    x = tau * root252((-A252 - 2) * pow(tau**4 + A252 * tau**2 + 1, -1, p)) % p
    y = (1 - tau**2) * pow(1 + tau**2, -1, p) % p
    return Curve(p, d, (p - 48305947151610022181991269137732172107) // 4, (x, y), 2**256)


ED25519, ED252 = _ed25519(), _ed252()
