"""The oracle itself, against the RFCs' values."""

import pytest

from pace25519 import reference
from pace25519.checking import known_answers
from pace25519.checking.known_answers.curve25519 import RFC_7748
from pace25519.checking.known_answers.ed25519 import RFC_8032
from pace25519.reference import NEUTRAL, B, L, P, pack


@pytest.mark.parametrize("row", RFC_8032)
def test_rfc_8032(row):
    seed, key, message, signature = map(bytes.fromhex, row)
    assert reference.public_key(seed) == key
    assert reference.sign(seed, message) == signature + message
    assert reference.open_signed(key, signature + message) == message


@pytest.mark.parametrize("row", RFC_7748)
def test_rfc_7748(row):
    scalar, point, result = map(bytes.fromhex, row)
    assert reference.x25519(scalar, point) == result


def test_the_base_point_has_order_l_and_maps_to_nine():
    assert reference.decode(reference.encode(B)) == B
    assert B.x % 2 == 0
    assert reference.multiply(L, B) == NEUTRAL
    assert (1 + B.y) * pow(1 - B.y, -1, P) % P == 9


def test_the_ladder_agrees_with_the_edwards_curve():
    scalar = bytes(range(32))
    y = reference.multiply(reference.clamp(scalar), B).y
    assert reference.x25519(scalar, pack(9)) == pack((1 + y) * pow(1 - y, -1, P) % P)


def test_the_rule_accepts_small_order_parts_and_nothing_else_that_is_doubtful():
    doubtful = [c for c in known_answers.cases("crypto_sign/ed25519") if c.function == "open"]
    doubtful = [c for c in doubtful if not c.label.startswith(("RFC", "a message"))]
    assert len(doubtful) > 25
    for case in doubtful:
        assert (case.output is not None) == (" part in " in case.label), case.label
