"""A call on any arguments that a contract allows."""

from ..algebra.polynomial import ZERO, Poly
from ..contracts import Contract, Form, Integer, Pointer
from ..elements import Inputs
from ..errors import ProofError
from .state import Block, Location, State


class Call:
    def __init__(self, state: State, contract: Contract) -> None:
        self.state, self.contract = state, contract
        self.facts = facts = state.facts
        self.bases: dict[int, int] = {}  # argument -> the atom of its block
        self.inputs = Inputs(facts)
        self.count = facts.unknown(1, contract.count.most) if contract.count else ZERO
        self._set_up_stack()
        for i, argument in enumerate(contract.arguments):
            if isinstance(argument, Pointer):
                word = self._set_up_memory(i, argument)
            elif isinstance(argument, Integer):
                word = ZERO + argument.value if argument.bits == 64 else self._low_half(argument.value % 2**32)
            else:
                word = self.count if argument.bits == 64 else self._low_half(self.count)
            self.state.put((state.ARGUMENTS[i], 0), word)
        if contract.may_overlap:
            self.state.overlapping = set(self.bases.values())
        self.entry = dict(self.state.cells)

    def _low_half(self, value: Poly | int) -> Poly:
        return self.facts.unknown(0, 2**32 - 1) * 2**32 + value

    def _block(self, block: Block) -> tuple[int, Poly]:
        start = self.facts.unknown(1, 2**63 // block.alignment)
        (base,) = start.atoms
        self.state.blocks[base] = block
        return base, start * block.alignment

    def _set_up_stack(self) -> None:
        state = self.state
        alignment = state.stack_alignment()
        state.stack, start = self._block(Block("the stack", alignment))
        state.stack_top = state.PUSHED_BY_CALL + sum(
            self.facts.choose() << bit for bit in range(4, alignment.bit_length() - 1)
        )
        for register in state.PRESERVED:
            is_stack = register == state.STACK_POINTER
            state.put((register, 0), start + state.stack_top if is_stack else self.facts.unknown())

    def _set_up_memory(self, i: int, pointer: Pointer) -> Poly:
        writable = frozenset().union(*(slot.cells for slot in pointer.writes))
        self.bases[i], start = self._block(Block(f"argument {i + 1}", pointer.alignment, writable))
        cells: dict[int | Poly, Poly] = {}
        for slot in pointer.reads:
            if slot.form.below:
                p = slot.form.modulus
                self.state.top_word_bounds = [k * p >> 192 for k in range(2**256 // p, 0, -1)]
            for limb, value in zip(slot.form.limbs, self.inputs.assume(slot), strict=True):
                at = limb.offset - limb.offset % 8
                cells[at] = cells.get(at, ZERO) + value * 256 ** (limb.offset % 8)
        for at, word in pointer.words.items():
            cells[at] = self.facts.unknown() if word is None else ZERO + word
        if pointer.entry:
            cells[pointer.entry[0] + 4 * (self.count - 1)] = self._low_half(pointer.entry[1])
        for offset, content in cells.items():
            self.state.put((self.bases[i], offset), content)
        return start

    def output(self, i: int, form: Form) -> list[Poly]:
        """The limbs that argument i holds now."""
        limbs = []
        for limb in form.limbs:
            word = self.state.unsigned(self.state.get((self.bases[i], limb.offset - limb.offset % 8)))
            limbs.append(word if limb.size == 8 else self.facts.split(word, 32)[0 if limb.offset % 8 else 1])
        return limbs

    def check_return(self) -> None:
        for register in self.state.PRESERVED:
            location: Location = (register, 0)
            if self.state.get(location) != self.entry[location]:
                raise ProofError(f"does not restore {register}")
