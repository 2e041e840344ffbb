"""A stand-in for the IFMA routines.

The same formulas that become assembly become lists of steps here, which interpreter.h runs.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ..formulas.vector import Operation, Place, Vector, constant
from ..formulas.vector_field import Limbs, Step
from ..manifest import NEEDS
from ..outputs import IFMA_ROUTINES, IfmaRoutine

HERE = Path(__file__).resolve().parent


def _picks(v: Vector) -> Iterable[int]:
    """For a fixed shuffle: each lane's number among those of its first and last source, or the next for zero."""
    count = len(v.lanes)
    if v.operation is Operation.ODD_LANES:
        return ((i | 1) + count * (i % 2) for i in v.lanes)
    return (2 * count if source is None else source for source in v.pattern)


class _Program:
    """A VectorWriter. Each step's result is known by the step's number."""

    def __init__(self, lanes: int) -> None:
        self.lanes, self.repeats = lanes, False
        self.steps: list[str] = []
        self._numbers: dict[Vector, int] = {}
        self._stores: list[str] = []

    def _step(self, operation: str, sources: Iterable[Vector] = (), numbers: Iterable[int] = ()) -> str:
        listed = (", ".join(map(hex, items)) or "0" for items in (map(self._number, sources), numbers))
        return "{{{}, {{{}}}, {{{}}}}}".format(operation, *listed)

    def _at(self, operation: str, place: Place, sources: Iterable[Vector] = ()) -> str:
        return self._step(operation, sources, (place.argument, place.offset, place.per_pass))

    def _step_for(self, v: Vector) -> str:
        match v.operation:
            case None:
                return self._at("LOAD", v.home) if v.home else self._step("CONSTANT", (), v.constant or ())
            case Operation.BROADCAST_32 if place := v.sources[0].home:
                return self._at("BROADCAST_32", place)
            case Operation.PERMUTE | Operation.ODD_LANES:
                return self._step("SHUFFLE", (v.sources[0], constant(_picks(v)), v.sources[-1]))
        return self._step(v.operation.name, v.sources, [v.bits])

    def _number(self, vector: Vector) -> int:
        if vector not in self._numbers:
            self.steps.append(self._step_for(vector))
            self._numbers[vector] = len(self.steps) - 1
        return self._numbers[vector]

    def comment(self, text: str) -> None:
        pass

    def compute(self, vectors: Iterable[Vector]) -> None:
        for vector in vectors:
            self._number(vector)

    def store(self, vector: Vector, place: Place) -> None:
        self._stores.append(self._at("STORE", place, [vector]))

    def finish(self) -> None:
        """The stores come last, since a result may replace an input."""
        self.steps += self._stores

    def repeat(self, places: Sequence[Place], before: Limbs, step: Step) -> None:
        self.repeats = True
        for vector, place in zip(before, places, strict=True):
            vector.home = place
        for vector, place in zip(step(before), places, strict=True):
            self.store(vector, place)
        self.finish()


def _function(name: str, routine: IfmaRoutine) -> str:
    program = _Program(routine.unit.lanes)
    routine.write(program)
    pointers = [f"a{i}" for i in range(routine.argument_count - program.repeats)]
    parameters = [f"void *{pointer}" for pointer in pointers] + ["unsigned passes"] * program.repeats
    return (
        f"\nvoid CRYPTO_NAMESPACE({name})({', '.join(parameters)}) {{\n  static const step steps[] = {{\n"
        + "".join(f"    {step},\n" for step in program.steps)
        + f"  }};\n  run(steps, {len(program.steps)}, {program.lanes}, (void *[]){{{', '.join(pointers)}}},"
        f" {'passes' if program.repeats else 1});\n}}\n"
    )


def replace_vector_code(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of a directory, with none that needs AVX-512."""
    result = dict(files) | {header.name: header.read_bytes() for header in HERE.glob("*.h")}
    result[NEEDS] = b'#ifndef __ADX__\n#error "needs ADX"\n#endif\n'
    for name, routines in IFMA_ROUTINES.items():
        if original := result.pop(name, b""):
            # What stands before the first include stays: the checking build renames the symbols there.
            text = '#include "interpreter.h"\n' + "".join(_function(*routine) for routine in routines.items())
            result[f"{Path(name).stem}.c"] = original.partition(b"#include")[0] + text.encode()
    return result
