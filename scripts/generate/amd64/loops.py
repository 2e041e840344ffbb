"""Repeated squarings, whose loops and registers no formula can name."""

from ..formulas import lanes
from ..formulas.vector_field import VectorField
from .adx import Adx
from .function import Function
from .vector_code import VectorCode, VectorUnit
from .word_field import WordField


def fe_square_times(f: WordField) -> None:
    f.code.label("1")
    f.square(*f.struct(0, "r"), *f.struct(1, "a"))
    f.code.again_on_result()


def fe_square_two_times(f: WordField) -> None:
    """(r[2], n). Each squaring waits for the last, so the CPU works on the other element meanwhile."""
    f.code.label("1")
    for r in f.struct(0, "r[0] r[1]"):
        f.square(r, r)
    f.code.count_down()


def square_times_with_one_more(field: type[VectorField], unit: VectorUnit, code: Function) -> None:
    """(wide *r, fe *single, n). The single element is squared on the integer units, which vectors leave idle."""
    words = Adx(code)
    (single,) = words.struct(1, "single")
    lanes.square_times(field(VectorCode(code, unit, beside_loop=lambda: words.square(single, single))))
