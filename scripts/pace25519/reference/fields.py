"""Finite fields of odd order. An element is an integer in [0, q), whose digits in base p are its coefficients."""

from collections.abc import Sequence


def is_prime(n: int) -> bool:
    """Miller and Rabin's test with fixed bases: a check on honest parameters, not on an adversary's."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)
    if n <= bases[-1]:
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(pow(a, odd, n) == 1 or any(pow(a, odd << i, n) == n - 1 for i in range(twos)) for a in bases)


class Field:
    """The integers modulo a prime."""

    def __init__(self, p: int) -> None:
        if p == 2 or not is_prime(p):
            raise ValueError(f"{p} is not an odd prime; for a prime power, use ExtensionField")
        self.p = self.q = p

    def add(self, a: int, b: int) -> int:
        return (a + b) % self.p

    def mul(self, a: int, b: int) -> int:
        return a * b % self.p

    def power(self, a: int, n: int) -> int:
        return pow(a, n, self.p)

    def inverse(self, a: int) -> int:
        return pow(a, -1, self.p)

    def negate(self, a: int) -> int:
        return self.mul(a, self.p - 1)

    def sub(self, a: int, b: int) -> int:
        return (a - b) % self.p

    def is_square(self, a: int) -> bool:
        return a == 0 or self.power(a, (self.q - 1) // 2) == 1

    def square_root(self, a: int, non_square: int) -> int | None:
        """Halves the exponents of a^i * non_square^j = 1 until i is odd; the root can then be read off."""
        if not self.is_square(a):
            return None
        i, j = (self.q - 1) // 2, 0
        while i % 2 == 0:
            i, j = i // 2, j // 2
            if self.mul(self.power(a, i), self.power(non_square, j)) != 1:
                j += (self.q - 1) // 2
        return self.mul(self.power(a, (i + 1) // 2), self.power(non_square, j // 2))


class ExtensionField(Field):
    """Polynomials modulo p and modulo x^k + lower[k - 1] x^(k - 1) + ... + lower[0]."""

    def __init__(self, p: int, lower: Sequence[int]) -> None:
        super().__init__(p)
        self._lower, k = lower, len(lower)
        self.q = p**k
        # Rabin's test: x^q = x, and x^(p^j) - x is a unit for every proper divisor j of k.
        others = (self.sub(self.power(p, p**j), p) for j in range(1, k) if k % j == 0)
        if k < 2 or self.power(p, self.q) != p or any(self.power(a, self.q - 1) != 1 for a in others):
            raise ValueError("the modulus is not an irreducible polynomial of degree 2 or more")

    def _digits(self, a: int) -> list[int]:
        return [a // self.p**i % self.p for i in range(len(self._lower))]

    def _number(self, digits: Sequence[int]) -> int:
        return sum(digit % self.p * self.p**i for i, digit in enumerate(digits))

    def add(self, a: int, b: int) -> int:
        return self._number([x + y for x, y in zip(self._digits(a), self._digits(b), strict=True)])

    def sub(self, a: int, b: int) -> int:
        return self.add(a, self.negate(b))

    def mul(self, a: int, b: int) -> int:
        total, ys = [0] * len(self._lower), self._digits(b)
        for digit in reversed(self._digits(a)):
            top, shifted = total[-1], [0, *total[:-1]]
            total = [s - top * m + digit * y for s, m, y in zip(shifted, self._lower, ys, strict=True)]
        return self._number(total)

    def power(self, a: int, n: int) -> int:
        result = 1
        for bit in f"{n:b}":
            result = self.mul(self.mul(result, result), a if bit == "1" else 1)
        return result

    def inverse(self, a: int) -> int:
        return self.power(a, self.q - 2)
