"""Writes the C that checks each call to a back end, from the same contracts that the proofs use."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..contracts import Argument, Contract, Count, Form, Pointer, Slot
from ..fields import VECTOR_FIELDS, Field


@dataclass(frozen=True)
class CType:
    """A bounds_type of bounds.h."""

    name: str
    levels: Mapping[Form, str]  # with their names, tightest first
    size: int = 0  # in bytes, without the level, or 0 if it carries none
    alignment: int = 1
    lanes: int = 1

    @property
    def checked_size(self) -> int:
        return -(-(self.size + 4) // self.alignment) * self.alignment

    def level(self, form: Form) -> int:
        return 1 + list(self.levels).index(form)


def _braces(items: Iterable[object]) -> str:
    return f"{{{', '.join(map(str, items))}}}"


def _level(form: Form, name: str) -> str:
    most = [limb.below - 1 for limb in form.limbs]
    limit = [((form.below or 1) - 1 >> limb.shift) % limb.below for limb in form.limbs]
    return _braces([f'"{name}"', _braces(map(hex, most)), int(form.below is not None), _braces(map(hex, limit))])


def _symbol(c_type: CType) -> str:
    return f"CRYPTO_NAMESPACE({c_type.name})"


def _definition(c_type: CType) -> str:
    limbs = next(iter(c_type.levels)).limbs
    shape = [c_type.size, c_type.lanes, len(limbs), limbs[0].size, _braces(limb.offset for limb in limbs)]
    levels = ",\n  ".join(_level(form, name) for form, name in c_type.levels.items())
    return (
        f"static const bounds_level {c_type.name}_levels[] = {{\n  {levels}}};\n"
        f"{'' if c_type.size else 'static '}const bounds_type {_symbol(c_type)} = "
        f"{_braces([*shape, len(c_type.levels), f'{c_type.name}_levels'])};\n"
    )


def _parameter(argument: Argument) -> str:
    if isinstance(argument, Pointer):
        return "void *"
    return "size_t " if isinstance(argument, Count) and argument.bits == 64 else "unsigned "


class Wrappers:
    def __init__(self, field: Field) -> None:
        self._named = {"canonical": field.canonical, "product": field.product, "reduced": field.reduced}
        self._named["loose"] = field.loose
        # Where two are the same bound, it is called reduced.
        levels = {form: "reduced" if form == field.reduced else name for name, form in self._named.items()}
        self.types = {"fe": CType("bounds_fe", levels, field.reduced.stride, field.reduced.limbs[0].size)}
        for v in VECTOR_FIELDS:
            magnitudes = {v.packed(n): f"of magnitude {n}" for n in range(1, v.greatest_magnitude + 1)}
            if v.c_type:
                self.types[v.c_type] = CType(f"bounds_{v.c_type}", magnitudes, v.packed_bytes, v.vector_bytes, v.lanes)
        self._plain: dict[Form, CType] = {}

    def _use(self, slot: Slot, argument: int, *, is_output: bool) -> str:
        """A bounds_use."""
        at = min(slot.cells)
        form = replace(slot.form, limbs=tuple(replace(limb, offset=limb.offset - at) for limb in slot.form.limbs))
        if form.c_type:
            c_type = self.types[form.c_type]
            places = at // c_type.size * c_type.checked_size, at // c_type.size * c_type.size
        else:
            c_type = self._plain.setdefault(form, CType(f"plain_{len(self._plain)}", {form: "reduced"}))
            places = at, at
        return _braces([f"&{_symbol(c_type)}", c_type.level(form), int(is_output), argument, *places])

    def _cases(self, contracts: Sequence[Contract]) -> Iterator[str]:
        """Many contracts differ only in their values, which play no part here."""
        shapes = (
            tuple(
                (slot.form, i, is_output)
                for i, pointer in contract.pointers.items()
                for is_output, slots in ((False, pointer.reads), (True, pointer.writes))
                for slot in slots
            )
            for contract in contracts
        )
        for shape in dict.fromkeys(shapes):
            uses = dict.fromkeys(self._use(Slot(form, None), i, is_output=is_output) for form, i, is_output in shape)
            yield _braces([*uses, "{0}"])

    def _plain_word(self, pointer: Pointer, argument: int, at: int) -> str:
        """Copies one that follows the elements."""
        c_type = self.types[str(pointer.reads[0].form.c_type)]
        given_at = -(-(at // c_type.size * c_type.checked_size) // 8) * 8
        return f"memcpy(copy{argument} + {at}, given[{argument}] + {given_at}, 8);"

    def _wrapper(self, name: str, contracts: Sequence[Contract]) -> str:
        first, cases = contracts[0], list(dict.fromkeys(self._cases(contracts)))
        numbers = range(len(first.arguments))
        copied = {  # the bytes of each argument that needs a bare copy
            i: max(at for cells in (pointer.words, *(slot.cells for slot in slots)) for at in cells) + 8
            for i, pointer in first.pointers.items()
            if (slots := pointer.reads + pointer.writes) and slots[0].form.c_type
        }
        given = [f"a{i}" if i in first.pointers else "0" for i in numbers]
        parameters = ", ".join(f"{_parameter(argument)}a{i}" for i, argument in enumerate(first.arguments))
        alignment = max(pointer.alignment for pointer in first.pointers.values())
        body = [
            *(f"static const bounds_use case{i}[] = {case};" for i, case in enumerate(cases)),
            f"static const bounds_use *const cases[] = {_braces([*(f'case{i}' for i in range(len(cases))), 0])};",
            f'static const bounds_contract contract = {{"{name}", {int(first.may_overlap)}, cases}};',
            *(f"unsigned char copy{i}[{size}] CRYPTO_ALIGN({alignment});" for i, size in copied.items()),
            f"unsigned char *const given[] = {_braces(given)};",
            f"unsigned char *const bare[] = {_braces(f'copy{i}' if i in copied else given[i] for i in numbers)};",
            *(self._plain_word(first.pointers[i], i, at) for i in copied for at in first.pointers[i].words),
            "const bounds_use *uses = bounds_enter(&contract, given, bare);",
            f"CRYPTO_NAMESPACE(bare_{name})({', '.join(f'copy{i}' if i in copied else f'a{i}' for i in numbers)});",
            "bounds_leave(&contract, uses, given, bare);",
        ]
        head = f"void CRYPTO_NAMESPACE(bare_{name})({parameters});\nvoid CRYPTO_NAMESPACE({name})({parameters}) {{"
        return "\n  ".join([head, *body]) + "\n}\n"

    def source(self, functions: Mapping[str, Sequence[Contract]]) -> str:
        """bounds_calls.c"""
        wrappers = [self._wrapper(name, contracts) for name, contracts in functions.items()]
        types = map(_definition, [*self.types.values(), *self._plain.values()])
        levels = (
            f"const int FE_{name.upper()} = {self.types['fe'].level(self._named[name])};"
            for name in ("reduced", "loose")
        )
        return "\n".join(['#include <string.h>\n\n#include "bounds.h"\n', *levels, *types, *wrappers])
