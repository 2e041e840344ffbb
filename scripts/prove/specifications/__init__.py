"""What the C headers promise, by the name of the routine."""

from collections.abc import Callable
from functools import cache, partial
from inspect import getmembers, isfunction

from ..contracts import Cases, Contract
from ..errors import ProofError
from ..fields import FE4, FE8, FIELDS, QUAD51, Field
from . import serial, vector

# Each public function of serial.py specifies the routine of its name, in every field.
SPECIFICATIONS: dict[str, Callable[[Field], Cases]] = {
    name: function
    for name, function in getmembers(serial, isfunction)
    if function.__module__ == serial.__name__ and not name.startswith("_")
}
# A vector back end has names of its own.
SPECIFICATIONS |= {
    "fe4_mul": partial(vector.mul, FE4),
    "fe4_from_elements": partial(vector.from_elements, FE4),
    "fe4_to_elements": partial(vector.to_elements, FE4),
    "fe5_square_times": partial(vector.square_times_with_one_more, FE4),
    "quad_double": partial(vector.quad_double, FE4),
    "quad_add": partial(vector.quad_add, FE4),
    "quad_to_addend": partial(vector.quad_to_addend, FE4),
    "ge4_add_niels": partial(vector.lanes_add_niels, FE4),
    "ge4_from_niels": partial(vector.lanes_from_niels, FE4),
    "ge4_add_addend": partial(vector.lanes_add_addend, FE4),
    "ge4_to_addend": partial(vector.lanes_to_addend, FE4),
    "ge4_lookup": partial(vector.lanes_lookup, FE4, 16),
    "ladder4_step": partial(vector.lanes_ladder_step, FE4),
    "ladder8_step": partial(vector.lanes_ladder_step, FE8),
    "ladder_steps": partial(vector.ladder_steps, FE4),
    "fe8_mul": partial(vector.mul, FE8),
    "fe8_square_times": partial(vector.square_times, FE8, 8),
    "fe8_square_two_times": partial(vector.square_times, FE8, 16),
    "quad51_mul": partial(vector.mul, QUAD51),
    "quad51_square_times": partial(vector.square_times, QUAD51, 4),
    "quad51_double": partial(vector.quad_double, QUAD51),
    "quad51_add": partial(vector.quad_add, QUAD51),
    "quad51_to_addend": partial(vector.quad_to_addend, QUAD51),
    "ge8_add_niels": partial(vector.lanes_add_niels, FE8),
    "ge8_from_niels": partial(vector.lanes_from_niels, FE8),
    "ge8_add_addend": partial(vector.lanes_add_addend, FE8),
    "ge8_to_addend": partial(vector.lanes_to_addend, FE8),
    "ge8_lookup": partial(vector.lanes_lookup, FE8, 32),
    "ladder51_steps": partial(vector.ladder_steps, QUAD51),
}


def field(name: str) -> Field:
    if name not in FIELDS:
        raise ProofError(f"has no specification: scripts/prove/fields.py has no field {name!r}")
    return FIELDS[name]


@cache
def contracts(field_name: str, name: str) -> list[Contract]:
    if name not in SPECIFICATIONS:
        raise ProofError("has no specification in scripts/prove/specifications/")
    return list(SPECIFICATIONS[name](field(field_name)))
