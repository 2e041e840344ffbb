"""The x87 prover accepts the code, and refuses it once it is wrong."""

import platform
import shutil
import struct
from dataclasses import replace
from random import Random

import pytest

from prove import routines
from prove.algebra.floating import Arithmetic, Value, constant
from prove.amd64 import x87
from prove.errors import ProofError
from prove.instructions import Memory
from support import ROOT

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an assembler for x86-64")

NAME = "crypto_scalarmult/curve25519/amd64-x87"
ARITHMETIC = ("fe_sub", "fe_mul", "fe_square_times", "ladder_step")
WRONG = {"fadd": "fsub", "faddp": "fsubp", "fsub": "fsubr", "fsubr": "fsub", "fsubp": "fsubrp", "fmul": "fadd"}


@pytest.fixture(scope="module")
def routine(need, tmp_path_factory):
    need("cc", "objdump")
    tree = tmp_path_factory.mktemp("tree")
    shutil.copytree(ROOT / NAME, tree / NAME)
    found = {each.name: each for each in routines.find(tree, "cc -fcf-protection=none")}
    for each in found.values():
        x87.prove(each)
    return found.__getitem__


def spliced(original, i, *new):
    return replace(original, instructions=(*original.instructions[:i], *new, *original.instructions[i + 1 :]))


def with_constant(original, old, new):
    data = original.constants.data.replace(struct.pack("<d", old), struct.pack("<d", new))
    return replace(original, constants=replace(original.constants, data=data))


def mutants(original):
    """Each changes what is computed. Without an fxch, a sum may only be taken in another order."""
    for i, each in enumerate(original.instructions):
        if each.mnemonic != "fxch":
            yield i, ()
        if each.mnemonic in WRONG:
            yield i, (replace(each, mnemonic=WRONG[each.mnemonic]),)
        if each.mnemonic.startswith("f") and isinstance(cell := each.operands[0], Memory):
            yield i, (replace(each, operands=(replace(cell, offset=cell.offset + 8),)),)


@pytest.mark.parametrize("count", [4, pytest.param(100, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ARITHMETIC)
def test_mutants_are_caught(routine, name, count):
    for i, new in Random(count).sample(list(mutants(routine(name))), count):
        with pytest.raises(ProofError):
            x87.prove(spliced(routine(name), i, *new))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (3 * 2.0**88, 2.0**89, "not a carry"),  # a negative column would be rounded to another unit
        (3 * 2.0**113, 3 * 2.0**112, "limb 2 .* reduced"),  # carries a half
        (3 * 2.0**164, 3 * 2.0**166, "limb 3 .* reduced"),
        (19 * 2.0**-255, 17 * 2.0**-255, "congruent|products of elements"),
        (19 * 2.0**-255, 5e-324, "not a normal number"),
    ],
)
def test_wrong_constants_are_caught(routine, old, new, cause):
    with pytest.raises(ProofError, match=cause):
        x87.prove(with_constant(routine("fe_mul"), old, new))


def test_a_wrong_curve_is_caught(routine):
    with pytest.raises(ProofError, match="not congruent"):
        x87.prove(with_constant(routine("ladder_step"), 121665, 121666))


def test_every_integer_instruction_of_the_loop_is_needed(routine):
    original = routine("fe_square_times")
    for i in (i for i, each in enumerate(original.instructions) if not each.mnemonic.startswith("f")):
        with pytest.raises(ProofError):
            x87.prove(spliced(original, i))


def test_a_save_that_waits_and_a_routine_without_a_specification_are_refused(routine):
    enter = routine("x87_enter")
    for wrong in (spliced(enter, 0, replace(enter.instructions[0], mnemonic="fsave")), replace(enter, name="other")):
        with pytest.raises(ProofError):
            x87.prove(wrong)


def test_the_limits_of_exactness_are_sharp():
    arithmetic = Arithmetic(19)

    def up_to(magnitude, exponent=0):
        return Value(arithmetic.unknown(), exponent, -magnitude, magnitude)

    for operation, fits, too_much, cause in (
        (lambda x: arithmetic.mul(x, up_to(2**32)), up_to(2**32), up_to(2**32 + 1), "product may be rounded"),
        (lambda x: arithmetic.add(x, up_to(2**63)), up_to(2**63), up_to(2**63 + 1), "not a carry"),
        (arithmetic.stored, up_to(2**53), up_to(2**53 + 1), "store may be rounded"),
        (lambda x: arithmetic.mul(x, constant(1, -255)), up_to(1, -767), up_to(1, -768), "subnormal"),
        (lambda x: arithmetic.mul(x, constant(1, 255)), up_to(1, 767), up_to(1, 769), "overflow"),
    ):
        operation(fits)
        with pytest.raises(ProofError, match=cause):
            operation(too_much)
