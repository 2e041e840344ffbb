"""Half-size scalars, above all where the short pair is unbalanced."""

import random

import pytest
from hypothesis import given, settings

from pace25519 import reference
from pace25519.checking.known_answers.ed25519 import small_order_points
from pace25519.reference import B, L, P, number
from support import awkward_words, linking, load, radix_of, scalar_memory

pytestmark = pytest.mark.parametrize("name", linking("sc_split.c"))

NEAR_POWERS = [(2**k + d) % L for k in range(253) for d in (-1, 0, 1)]
NEAR_FRACTIONS = [(L * n // m + d) % L for m in range(1, 20) for n in range(m) for d in (-1, 0, 1, 2**64, 2**127)]
# Quotients that are huge, or that the top words cannot settle, at every stage of Euclid's algorithm.
LOPSIDED = [(2**i + 1) * pow(2**j - 1, -1, L) % L for i in range(0, 252, 9) for j in range(1, 252, 9)]
AWKWARD = [0, 1, L - 1, *NEAR_POWERS, *(-h % L for h in NEAR_POWERS), *NEAR_FRACTIONS, *LOPSIDED]


def check_split(name, h):
    for with_cofactor, modulus in enumerate((L, 8 * L)):
        rho, tau = scalar_memory(0), scalar_memory(0)
        negative = load(name).sc_split_vartime(rho, tau, scalar_memory(h), with_cofactor)
        rho, tau = number(bytes(rho)), number(bytes(tau))
        assert (rho <= h and tau % 2 and tau < 2**128) if with_cofactor else (rho < 2**127 and 0 < tau < 2**127)
        assert (-rho if negative else rho) % modulus == tau * h % modulus


def test_awkward_and_random_challenges(name):
    rng = random.Random(0)
    for h in (*AWKWARD, *(rng.randrange(L) for _ in range(10000))):
        check_split(name, h)


@settings(max_examples=300)
@given(h=awkward_words(4))
def test_challenges_with_awkward_words(name, h):
    check_split(name, h % L)


def test_the_verdict_for_chosen_challenges(name):
    """A hash never gives these h, so the equation is called directly."""
    library, radix, torsion = load(name), radix_of(name), small_order_points()
    a, r = 3**150, 5**100
    points = (reference.add(reference.multiply(k, B), torsion[t]) for k, t in ((-a, 1), (-r, 3)))
    minus_ar = radix.memory(*(radix.limbs(c) for x, y in points for c in (x, y, 1, x * y % P)))
    for h in AWKWARD:
        for error in (0, 1):
            s = scalar_memory((r + h * a + error) % L)
            assert library.verify_equation_vartime(s, scalar_memory(h), minus_ar, 0) == (error == 0)
