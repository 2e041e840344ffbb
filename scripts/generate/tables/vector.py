"""Ed25519's constants and multiples of B for a vector back end, as packed elements side by side."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..curves import ED25519, P, Point
from ..formulas.vector_field import VectorField
from .curve import B, D, odd_multiples


def _addend(p: Point) -> tuple[int, int, int]:
    x, y = p
    return y - x, y + x, 2 * D * x * y


@dataclass(frozen=True)
class VectorTables:
    field: type[VectorField]
    c_type: str  # of a packed element; its header has the same name
    lanes: int
    window: int  # the teeth of a comb of ge_fixed.h
    wide: int = 0  # how many combs have one more

    @property
    def entries(self) -> int:
        """In each row of the base table."""
        return 1 << self.window - 1

    def _packed(self, values: Iterable[int]) -> str:
        lanes = (self.field.packed_words(value % P) for value in values)
        vectors = (", ".join(f"{word:#017x}" for word in vector) for vector in zip(*lanes, strict=True))
        return "    {{" + ",\n      ".join(f"{{{vector}}}" for vector in vectors) + "}},\n"

    def constants(self) -> str:
        value = self._packed([2 * D] * self.lanes).removesuffix(",\n")
        return f'#include "{self.c_type}.h"\n\nstatic const {self.c_type} curve_2d_lanes =\n{value};\n'

    def odd_addends(self) -> str:
        """One point across each vector, as quad.h has it."""

        def rows(points: list[Point]) -> str:
            return "".join(self._packed((*_addend(p), 2)) for p in points)

        return odd_multiples("quad.h", "quad_addend", rows)

    def _comb(self, first: Point, count: int) -> list[Point]:
        """Entry e takes the top tooth, and tooth k with the sign that bit k of e gives."""
        *teeth, top = (ED25519.doubled(first, self.lanes * k) for k in range(count))
        entries = [top]
        for x, y in teeth:
            entries = [ED25519.add(entry, (sign * x % P, y)) for sign in (-1, 1) for entry in entries]
        return entries

    def base_table(self) -> str:
        """One point in each lane, as ge_fixed.h has it."""
        combs = (ED25519.order.bit_length() - self.lanes * self.wide) // (self.lanes * self.window) + 1
        point, points = B, []
        for teeth in (self.window + (comb < self.wide) for comb in range(combs)):
            points += self._comb(point, teeth)
            point = ED25519.doubled(point, self.lanes * teeth)
        rows = combs + self.wide
        text = '#include "ge_fixed.h"\n\n'
        text += f"const ge_lanes_niels CRYPTO_ALIGN(64) ge_base_table[{rows}][{self.entries // self.lanes}] = {{\n"
        for row in range(rows):
            text += f" {{ /* row {row} */\n"
            for at in range(row * self.entries, (row + 1) * self.entries, self.lanes):
                addends = map(_addend, points[at : at + self.lanes])
                text += "  {\n" + "".join(map(self._packed, zip(*addends, strict=True))) + "  },\n"
            text += " },\n"
        return text + "};\n"
