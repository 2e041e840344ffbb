"""The generated files of src/backend/aarch64/."""

from collections.abc import Callable

from ..formulas import extensible, serial
from . import routines, sha512
from .cores import NEOVERSE_N1, NEOVERSE_V2, Core
from .field import N, RegisterField
from .function import Function
from .hybrid import Hybrid
from .wide import Wide

START = '#define FOR_AARCH64\n#include "asm.h"\n'


def _fe_mul(f: RegisterField[N]) -> None:
    f.mul(*f.struct(0, "r"), *f.struct(1, "a", loose=True), *f.struct(2, "b", loose=True))


def _field_files(field: Callable[[Function], RegisterField[N]], core: Core) -> dict[str, str]:
    def text(*functions: tuple[Callable[[RegisterField[N]], None], int]) -> str:
        written = START
        for write, argument_count in functions:
            f = field(Function(write.__name__.lstrip("_"), argument_count, core))
            write(f)
            f.finish()
            written += "\n" + f.code.text()
        return written

    sums = (serial.fe_add, 3), (serial.fe_sub, 3)
    finishing = (serial.ge_to_projective, 2), (serial.ge_to_extended, 2)
    return {
        "fe_arith.S": text(*sums, (_fe_mul, 3), (routines.fe_square_times, 3), (routines.fe_to_words, 2)),
        "fe_pair.S": text((routines.fe_square_two_times, 2)),
        "ge_formulas.S": text((serial.ge_double, 2), *finishing, (serial.ge_add_cached, 3)),
        "ge_extensible.S": text((extensible.ge_extensible_double, 1), (extensible.ge_extensible_add, 2)),
        "ge_comb_lookup.S": text((routines.ge_comb_lookup, 3)),
        "ge_comb_step.S": text((routines.ge_comb_step, 3)),
        "ladder_step.S": text((serial.ladder_step, 2), (serial.ladder_double, 1)),
    }


def generate() -> dict[str, dict[str, str]]:
    """By folder and name."""
    sha512.sha512_blocks(hashing := Function("sha512_blocks", 3, NEOVERSE_V2))
    return {
        "wide": _field_files(Wide, NEOVERSE_V2),
        "neon": _field_files(Hybrid, NEOVERSE_N1),
        "sha512": {"sha512_blocks.S": f'{START}#include "needs.h"\n\n{hashing.text()}'},
    }
