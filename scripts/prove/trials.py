"""Concrete calls within a contract, biased to awkward limbs. They check the prover, and use none of its reasoning."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from .contracts import Contract, Form, Integer, Pointer, Slot

GUARD = 64  # bytes after each argument, which no call may change
PASSES = 3  # through a loop, at most

Arguments = Sequence[bytes | int]  # memory, or a register's content
# Makes each call, and gives its arguments afterwards. None if the routine crashes or does not end.
Runner = Callable[[Sequence[Arguments]], list[Arguments] | None]


def _awkward(random: Random, below: int) -> int:
    edge = random.choice([0, below, below, 1 << below.bit_length() - 1, 2**32])
    return (edge + random.choice([-39, -38, -20, -19, -2, -1, -1, -1, 0, 0, 1, 18, 19, 37, 38])) % below


def _total(form: Form, limbs: Sequence[int]) -> int:
    return sum(value << limb.shift for limb, value in zip(form.limbs, limbs, strict=True))


def _carried(form: Form, total: int) -> list[int]:
    limbs: list[int] = []
    for limb in reversed(form.limbs):
        limbs.insert(0, total >> limb.shift)
        total %= 1 << limb.shift
    return limbs


def _limbs(random: Random, form: Form) -> list[int]:
    share = random.choice([0, 0.7, 1])
    limbs = [_awkward(random, x.below) if random.random() < share else random.randrange(x.below) for x in form.limbs]
    if random.random() < 0.4:  # a carry then runs the whole way
        full = random.random() < 0.7
        limbs[1:] = [(limb.below - 1) * full for limb in form.limbs[1:]]
        limbs[0] = _awkward(random, form.limbs[0].below)
    elif random.random() < 0.3:  # where a final reduction changes its mind
        multiple = random.randint(1, max(1, (form.below or _total(form, limbs)) // form.modulus))
        nearby = _carried(form, multiple * form.modulus + random.choice([-1, 0, 1, -(2 ** random.randrange(250))]))
        limbs = nearby if nearby[-1] < form.limbs[-1].below else limbs
    if form.below and _total(form, limbs) >= form.below:
        return _carried(form, random.choice([_total(form, limbs) % form.below, form.below - random.randint(1, 40)]))
    return limbs


def _element(form: Form, limbs: Sequence[int]) -> int:
    return _total(form, limbs) * pow(form.scale, -1, form.modulus) % form.modulus


def _variable(slot: Slot) -> int | None:
    """Its atom, if the slot's value is just one variable."""
    terms = list(slot.value.terms.items()) if slot.value else []
    return terms[0][0][0] if len(terms) == 1 and terms[0][1] == 1 and len(terms[0][0]) == 1 else None


def limbs_in(memory: bytes, form: Form) -> list[int]:
    return [int.from_bytes(memory[limb.offset : limb.offset + limb.size], "little") for limb in form.limbs]


@dataclass(frozen=True)
class Trial:
    contract: Contract
    arguments: tuple[bytes | int, ...]  # memory, or a register's content
    values: dict[int, int]  # of the variables, as the last pass starts

    def accepts(self, after: Sequence[bytes | int]) -> bool:
        """Whether this is what a correct routine may leave."""
        for i, pointer in self.contract.pointers.items():
            old, new = self.arguments[i], after[i]
            assert isinstance(old, bytes)
            assert isinstance(new, bytes)
            writable = set().union(*(slot.cells for slot in pointer.writes))
            if any(old[at : at + 8] != new[at : at + 8] for at in range(0, len(old), 8) if at not in writable):
                return False
            if not all(self._holds(slot, limbs_in(new, slot.form)) for slot in pointer.writes):
                return False
        return True

    def _holds(self, slot: Slot, limbs: list[int]) -> bool:
        form = slot.form
        return slot.value is None or (
            all(value < limb.below for limb, value in zip(form.limbs, limbs, strict=True))
            and (form.below is None or _total(form, limbs) < form.below)
            and _element(form, limbs) == slot.value.evaluate(self.values) % form.modulus
        )


def _memory(random: Random, pointer: Pointer, values: dict[int, int], passes: int) -> bytes:
    """Chooses the variables that first appear here."""
    fields = {(at, 8): random.getrandbits(64) if word is None else word for at, word in pointer.words.items()}
    if pointer.entry:
        fields |= {(pointer.entry[0] + 4 * i, 4): pointer.entry[1] for i in range(passes)}
    for slot in pointer.reads:
        form, limbs = slot.form, _limbs(random, slot.form)
        if (variable := _variable(slot)) is not None and variable not in values:
            values[variable] = _element(form, limbs)
        elif slot.value is not None:
            values |= {number: random.randrange(form.modulus) for number in slot.value.atoms - values.keys()}
            limbs = _carried(form, slot.value.evaluate(values) * form.scale % form.modulus)
        fields |= {(limb.offset, limb.size): value for limb, value in zip(form.limbs, limbs, strict=True)}
    last = max([0, *(at for at, _ in fields), *(at for slot in pointer.writes for at in slot.cells)])
    memory = bytearray(random.randbytes(last - last % 8 + 8 + GUARD))
    for (at, size), value in fields.items():
        memory[at : at + size] = value.to_bytes(size, "little")
    return bytes(memory)


def trial(random: Random, contract: Contract, passes: int = 1) -> Trial:
    values: dict[int, int] = {}
    arguments: list[bytes | int] = []
    for argument in contract.arguments:
        if isinstance(argument, Pointer):
            arguments.append(_memory(random, argument, values, passes))
        else:
            value = argument.value if isinstance(argument, Integer) else passes
            arguments.append((random.getrandbits(64) << argument.bits | value % 2**argument.bits) % 2**64)
    for _ in range(passes - 1):
        values |= {
            variable: output.value.evaluate(values) % output.form.modulus
            for slot, output in contract.feedback()
            if (variable := _variable(slot)) is not None and output.value is not None
        }
    return Trial(contract, tuple(arguments), values)


def trials(contracts: Sequence[Contract], count: int, seed: int = 0) -> list[Trial]:
    """At least that many, and at least one for each contract."""
    random = Random(seed)
    return [
        trial(random, contract, random.randint(1, PASSES) if contract.count else 1)
        for _ in range(-(-count // len(contracts)))
        for contract in contracts
    ]


def are_met(calls: Sequence[Trial], runner: Runner) -> bool:
    results = runner([each.arguments for each in calls])
    return results is not None and all(map(Trial.accepts, calls, results))
