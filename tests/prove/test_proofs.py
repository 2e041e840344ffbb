"""The proofs of the assembly, and evidence that the prover can be believed."""

import operator
import platform
import re
import shutil
import subprocess
import sys
from bisect import bisect_left
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generate import library, manifest
from pace25519.errors import UnavailableError
from prove import mutants, proof, routines, specifications, trials, verdicts
from prove.algebra import bitwise, solver
from prove.algebra.facts import Facts, paths
from prove.algebra.polynomial import lift
from prove.amd64 import native
from prove.errors import ProofError
from prove.fields import FE4, FE8, FIELDS
from prove.instructions import Memory
from prove.mutants import Verdict
from prove.specifications import serial, vector
from support import DECLARED, ROOT

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an assembler for x86-64")

DIRECTORIES = [*DECLARED.values(), *(group.directory for group in library.backends(ROOT, manifest.read()).values())]
SOURCES = sorted(
    {path for d in DIRECTORIES for name, path in d.sources.items() if name.endswith(".S") or name in routines.COMPILED}
)
INTEGER = {source for d in DIRECTORIES if d.field not in ("", "x87") for source in d.sources.values()}
WITH_CONTRACTS = [source for source in SOURCES if source in INTEGER]
RADIX64, RADIX51, AVX2, IFMA = (f"crypto_scalarmult/curve25519/amd64-{name}" for name in ("64", "51", "avx2", "ifma"))
WIDE, NEON = (f"crypto_scalarmult/curve25519/aarch64-{name}" for name in ("wide", "neon"))
MUTANTS_OF_EACH_KIND = 4
MOST_CASES = 8


@pytest.fixture(scope="module", autouse=True)
def _tools(need):
    need("cc", "objdump", "aarch64-linux-gnu-gcc", "qemu-aarch64")


@cache
def found():
    return routines.find(ROOT)


def routine(name):
    (only,) = (r for r in found() if str(r).endswith(name))
    return only


def with_contracts(source):
    return [(r, specifications.contracts(r.field, r.name)) for r in found() if r.source == source]


def some_of(contracts):
    """A table's scan has a case for each index, and they differ little. The proof itself takes them all."""
    return contracts[:: 1 + len(contracts) // MOST_CASES]


def on_this_cpu(original):
    try:
        return mutants.confirmed(original, trials.trials(specifications.contracts(original.field, original.name), 1))
    except UnavailableError as error:
        pytest.skip(f"proved, but {error}")


def command(*arguments):
    line = [sys.executable, "-m", "prove", *map(str, arguments)]
    done = subprocess.run(line, cwd=ROOT / "scripts", capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


def edited(tree, directory, file, old, new):
    """A tree with one directory, and in it one assembly file, whose last `old` has become `new`."""
    folder = tree / directory
    folder.mkdir(parents=True)
    for header in (ROOT / directory).glob("*.h"):
        (folder / header.name).symlink_to(header.resolve())
    before, separator, after = (ROOT / directory / file).read_text().rpartition(old)
    assert separator
    (folder / file).write_text(before + new + after)
    return tree


def failures(tree):
    return {r.name: reason for r in routines.find(tree) for status, reason in [verdicts.verdict(r)] if reason}


def test_the_field_arithmetic_is_proved():
    chosen = [r for r in found() if r.source.endswith("_arith.S") and verdicts.has_contracts(r)]
    assert {"fe_add", "fe_sub", "fe_mul", "fe_square_times", "fe_to_words", "fe4_mul"} <= {r.name for r in chosen}
    assert {str(r): verdicts.verdict(r) for r in chosen} == {str(r): (verdicts.PROVED, "") for r in chosen}
    assert {str(r): r.fault for r in found() if r.fault} == {}
    assert {r.source for r in found()} == set(SOURCES)


@pytest.mark.slow
@pytest.mark.parametrize("source", [source for source in SOURCES if source not in WITH_CONTRACTS])
def test_of_the_files_without_contracts_only_the_hash_is_not_proved(source):
    statuses = {r.name: verdicts.verdict(r) for r in found() if r.source == source}
    expected = verdicts.EXEMPT if source.endswith("sha512_blocks.S") else verdicts.PROVED
    assert {status for status, _ in statuses.values()} == {expected}, statuses


def apart_from_addresses(routine):
    """Its instructions, with each jump's target by its place and each constant by its value. Landing pads go."""
    code = [x for x in routine.instructions if x.mnemonic not in ("endbr64", "nop")]
    places = [x.address for x in code]

    def operand(x, value):
        if isinstance(value, Memory) and value.base is None:
            (section,) = (s for s in routine.constants.sections if value.offset in s.addresses)
            start, end = (at - routine.constants.address for at in (value.offset, section.addresses.stop))
            return value.size, routine.constants.data[start:end], section.alignment, value.offset % section.alignment
        return bisect_left(places, value) if x.is_jump else value

    return [(x.mnemonic, [operand(x, value) for value in x.operands]) for x in code]


@pytest.mark.slow
@pytest.mark.parametrize(
    "cc", ["clang -fcf-protection=full", "clang --target=aarch64-linux-gnu -mbranch-protection=standard"]
)
def test_the_object_code_from_clang_with_landing_pads_is_the_same_or_is_proved(cc, need):
    need("clang")
    proved = {(str(r), r.field): apart_from_addresses(r) for r in found() if r.source.endswith(".S")}
    theirs = routines.find(ROOT, cc)
    assert len(theirs) > 30
    for r in theirs:
        if r.fault or apart_from_addresses(r) != proved.get((str(r), r.field)):
            assert verdicts.verdict(r)[0] != verdicts.FAILED, r


def define(facts, values):
    """Adds the values of the atoms that splits define."""
    for number, split in facts.splits.items():
        if number == split.remainder and split.value.atoms <= values.keys():
            values[number] = split.value.evaluate(values)
            if split.quotient is not None:
                values[split.quotient], values[number] = divmod(values[number], 2**split.bits)


@settings(max_examples=300)
@given(data=st.data())
def test_splits_and_masks_agree_with_integers(data):
    facts, values = Facts(), {}
    coefficients = st.sampled_from([1, -1, 2, 19, 2**13, 2**32, -(2**32), 2**32 + 1, 2**64])
    x = lift(data.draw(st.sampled_from([0, 1, -1, 2**27, 2**32 + 5, 2**59 + 2**27, 2**64])))
    for low, high in data.draw(st.lists(st.sampled_from([(0, 1), (-1, 0), (0, 2**26), (0, 2**64 - 1)]), max_size=3)):
        values[len(facts.ranges)] = data.draw(st.integers(low, high) | st.sampled_from([low, high]))
        x += facts.unknown(low, high) * data.draw(coefficients)
    bits, mask = data.draw(st.integers(1, 64)), data.draw(st.integers(0, 2**64 - 1))
    quotient, remainder = facts.split(facts.settled(x), bits)
    masked = bitwise.apply(facts, operator.and_, x, lift(mask))
    define(facts, values)
    assert (quotient.evaluate(values), remainder.evaluate(values)) == divmod(x.evaluate(values), 2**bits)
    assert masked.evaluate(values) % 2**64 == x.evaluate(values) & mask
    assert all(low <= values[number] <= high for number, (low, high) in enumerate(facts.ranges))


def predicted(call, trial):
    """The output limbs by the prover's model, or None if the trial takes another path."""
    inputs = [
        value
        for i, pointer in trial.contract.pointers.items()
        for slot in pointer.reads
        for value in trials.limbs_in(trial.arguments[i], slot.form)
    ]
    values = {min(limb.atoms): value for limb, value in zip(call.inputs.limbs, inputs, strict=True)}
    define(call.facts, values)
    if any(values[flag] != value for flag, value in call.facts.decided.items()):
        return None
    assert all(call.facts.ranges[n][0] <= value <= call.facts.ranges[n][1] for n, value in values.items())
    return [[limb.evaluate(values) for limb in call.output(i, form)] for i, form in outputs(trial.contract)]


def outputs(contract):
    return [(i, slot.form) for i, pointer in contract.pointers.items() for slot in pointer.writes if slot.value]


def require_predictions(function, contract, calls):
    tried = [trials.trial(Random(seed), contract) for seed in range(20)]
    for trial, after in zip(tried, function([trial.arguments for trial in tried]), strict=True):
        actual = [trials.limbs_in(after[i], form) for i, form in outputs(contract)]
        predictions = [p for call in calls if (p := predicted(call, trial)) is not None]
        assert predictions
        assert all(prediction == actual for prediction in predictions)


@pytest.mark.slow
@pytest.mark.parametrize("source", WITH_CONTRACTS)
def test_each_routine_is_proved_the_model_predicts_its_limbs_and_no_wrong_mutant_is_proved(source):
    """One test, so that each proof is made once. The proofs come first, since they need no particular CPU."""
    proved = []
    for original, contracts in with_contracts(source):
        assert (original.fault, verdicts.has_contracts(original)) == ("", True)
        paths_of_each = [[proof.run(original, contract, facts) for facts in paths()] for contract in contracts]
        proved.append((original, some_of(contracts), some_of(paths_of_each)))

    judged = []
    for original, contracts, paths_of_each in proved:
        function = on_this_cpu(original)
        for contract, calls in zip(contracts, paths_of_each, strict=True):
            require_predictions(function, contract, calls)
        judged += mutants.judge(original, contracts, mutants.sample(mutants.mutations(original), MUTANTS_OF_EACH_KIND))
    assert [mutation.title for mutation, verdict in judged if verdict is Verdict.MISSED] == []
    assert {mutation.kind for mutation, verdict in judged if verdict is Verdict.CAUGHT} >= {"constant", "register"}


def test_a_second_carry_that_random_inputs_never_reach_is_missed_by_them_and_not_by_the_proof():
    original = routine("radix64/fe_arith.S:fe_mul")
    contracts = specifications.contracts(original.field, original.name)
    last_add = max(i for i, x in enumerate(original.instructions) if x.mnemonic == "add")
    mutant = mutants.Mutation(
        "carry", "", last_add, replace(original.instructions[last_add], mnemonic="nop", operands=())
    ).apply(original)
    (function,), random, p = native.assemble([mutant]), Random(0), 2**255 - 19

    def is_right(a, b):
        r, _, _ = native.call(function, [x.to_bytes(32, "little") for x in (0, a, b)])
        return (int.from_bytes(r, "little") - a * b) % p == 0

    assert all(is_right(random.getrandbits(256), random.getrandbits(256)) for _ in range(1000))
    assert not all(is_right(3**160, target * pow(3**160, -1, p) % p) for target in range(38, 76))
    with pytest.raises(ProofError, match="is lost"):
        proof.prove(mutant, contracts)


@pytest.mark.parametrize(
    ("directory", "file", "old", "new", "name", "cause"),
    [
        (RADIX64, "fe_arith.S", "not %rax", "bswap %rax", "fe_to_words", "does not know"),
        (RADIX64, "fe_arith.S", "btr $63, %r11", "shl $1, %r11", "fe_to_words", "reads CF, which is undefined"),
        (RADIX64, "fe_arith.S", "sub %rax, %r8\n\tsbb", "sub %rax, %r8\n\tjc 1f; 1: sbb", "fe_to_words", "not know"),
        (RADIX64, "fe_arith.S", "btr $63, %r11\n\tsbb", "add $0, %r11\n\tsbb", "fe_to_words", "argument 1"),
        (RADIX64, "fe_arith.S", "mov %r11, 24(%rdi)", "mov %r11, 32(%rdi)", "fe_to_words", "not an output"),
        (RADIX64, "fe_arith.S", "mov 24(%rsi), %r11", "mov 32(%rsi), %r11", "fe_to_words", "byte 32 of argument 2"),
        (RADIX64, "fe_arith.S", "mov 24(%rsi), %r11", "mov %r8, (%rdi); mov 24(%rsi), %r11", "fe_to_words", "same mem"),
        (RADIX64, "fe_arith.S", "not %rax", "not %rax; mov %rax, %rbx", "fe_to_words", "does not restore rbx"),
        (RADIX64, "fe_arith.S", "not %rax", "not %rax; mov %rax, -8(%rsp)", "fe_to_words", "below rsp"),
        (
            RADIX64,
            "fe_arith.S",
            "not %rax",
            "not %rax; test %r8, %r8; jz 2f; 2:",
            "fe_to_words",
            "unknown word is zero",
        ),
        (RADIX64, "fe_arith.S", "not %rax", "push %rdx; pop %rax", "fe_to_words", "of the stack, which is undefined"),
        (RADIX64, "fe_arith.S", "not %rax", "imul %r8", "fe_to_words", "does not know"),
        (RADIX64, "fe_arith.S", "not %rax", "mulx %r8, %rcx, %rcx; not %rax", "fe_to_words", "back end's features"),
        (RADIX64, "fe_arith.S", "24(%rsi), %r11", "%fs:24(%rsi), %r11", "fe_to_words", "does not understand"),
        (RADIX64, "fe_arith.S", "\tret", "", "fe_to_words", "runs off its end"),
        (RADIX64, "fe_arith.S", "\tret", "2: jmp 2b", "fe_to_words", "does not end"),
        (RADIX64, "fe_arith.S", "mov %rdi, %rsi", "", "fe_square_times", "next pass"),
        (RADIX64, "fe_arith.S", "dec %ecx", "dec %rcx", "fe_square_times", "count runs out"),
        (RADIX64, "fe_arith.S", "fe_to_words))\n", "fe_to_words))\n.globl extra; extra: ret", "extra", "no specif"),
        (RADIX51, "ladder_step.S", "$121665", "$121666", "ladder_step", "not congruent"),
        (RADIX64, "ladder_step.S", "cmovnz", "cmovz", "ladder_step", "swap 0"),
        (RADIX51, "fe_arith.S", "mov $19, %rdx", "mov $18, %rdx", "fe_to_words", "argument 1"),
        (AVX2, "ladder_steps.S", "1916(%rdi,%rsi,4)", "1920(%rdi,%rsi,4)", "ladder_steps", "a varying place"),
        (AVX2, "ladder_steps.S", "and $-32, %r8", "", "ladder_steps", "aligned to 32"),
        (AVX2, "ladder_steps.S", "jnz 1b", "jnz 1b; vmovdqa %ymm0, %ymm1", "ladder_steps", "argument 1"),
        (IFMA, "ladder51_steps.S", "vpmadd52huq", "vpmadd52luq", "ladder51_steps", "argument 1"),
        (IFMA, "ladder51_steps.S", "0x7ffffffffffff", "0xfffffffffffff", "ladder51_steps", "may exceed 52 bits"),
        (IFMA, "quad51_formulas.S", "vpsrlq $51", "vpsrlq $52", "quad51_to_addend", "argument 1"),
        (WIDE, "fe_arith.S", "sbcs", "subs", "fe_to_words", "argument 1"),
        (WIDE, "fe_arith.S", "\tret", "mov x30, x1; ret", "fe_to_words", "does not restore x30"),
        (WIDE, "fe_arith.S", "\tret", "fmov d8, x1; ret", "fe_to_words", "does not restore v8"),
        (WIDE, "fe_arith.S", "\tret", "udiv x1, x1, x1; ret", "fe_to_words", "does not know"),
        (WIDE, "fe_arith.S", "\tret", "b.ne 2f; 2: ret", "fe_to_words", "unknown word is zero"),
        (WIDE, "fe_arith.S", "\tret", "ldr x1, [x1], #8; ret", "fe_to_words", "does not understand"),
        (WIDE, "fe_arith.S", "mov x1, x0", "", "fe_square_times", "next pass"),
        (NEON, "ladder_step.S", "usra", "ushr", "ladder_double", "argument 1"),
    ],
)
def test_a_fault_in_the_source_fails_by_name(tmp_path, directory, file, old, new, name, cause):
    failed = failures(edited(tmp_path, directory, file, old, new))
    assert list(failed) == [name]
    assert cause in failed[name]


def widened(form, factor):
    return replace(form, limbs=tuple(replace(limb, below=int(limb.below * factor)) for limb in form.limbs))


def test_bounds_are_checked_both_ways():
    original, field = routine("radix51/ge_formulas.S:ge_to_projective"), FIELDS["radix51"]
    for wrong in (replace(field, loose=widened(field.loose, 2)), replace(field, reduced=field.canonical)):
        with pytest.raises(ProofError):
            proof.prove(original, list(serial.ge_to_projective(wrong)))


def test_a_lane_that_could_overflow_fails():
    too_large = vector.mul(replace(FE4, factor_magnitudes=(4, 3)), FIELDS["radix64"])
    with pytest.raises(ProofError):
        proof.prove(routine(":fe4_mul"), list(too_large))


def test_a_factor_that_could_exceed_52_bits_fails():
    def contracts(top_limb):
        return list(vector.mul(replace(FE8, largest=(*FE8.largest[:4], top_limb)), FIELDS["radix64"]))

    proof.prove(routine(":fe8_mul"), contracts(2**52 - 1))
    with pytest.raises(ProofError, match="may exceed 52 bits"):
        proof.prove(routine(":fe8_mul"), contracts(2**52))


@pytest.mark.slow
@pytest.mark.parametrize("source", [source for source in WITH_CONTRACTS if "/ifma/" in source])
def test_a_wrong_half_of_a_product_is_refused_on_any_cpu(source):
    """Each of these changes the result, so no CPU need confirm that it does."""
    for original, contracts in with_contracts(source):
        found = [mutation for mutation in mutants.mutations(original) if "vpmadd52" in mutation.title.split()[0]]
        for mutation in mutants.sample([m for m in found if m.kind == "carry"], 2 * MUTANTS_OF_EACH_KIND):
            with pytest.raises(ProofError):
                proof.prove(mutation.apply(original), contracts)
        assert found or original.name == "ge8_lookup"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "broken"),
    [("fe4_carry(&g);", ["ge4_add_niels"]), ("fe4_carry(&e);", ["ge4_add_addend", "ge4_add_niels"])],
)
def test_a_point_addition_that_skips_a_carry_fails(tmp_path, step, broken):
    tree = edited(tmp_path, AVX2, "ge4.c", step, ";")
    shutil.copy(ROOT / AVX2 / "fe4_arith.S", tree / AVX2)
    assert sorted(failures(tree)) == broken


def test_a_solver_that_gives_up_proves_nothing(monkeypatch):
    monkeypatch.setattr(solver, "EFFORT", 1)
    monkeypatch.setattr(solver, "_impossible", solver._impossible.__wrapped__)
    assert verdicts.verdict(routine("adx/fe_arith.S:fe_mul"))[0] == verdicts.FAILED


def test_the_command(tmp_path):
    tree = edited(tmp_path, RADIX64, "fe_arith.S", "sbb $0, %r11", "")
    failed, passed = command("--tree", tree), command("--tree", tree, "--only", "fe_add", "--mutants", "2")
    assert (failed.returncode, failed.stdout.splitlines()[-1]) == (1, "4 proved, 1 FAILED")
    assert passed.returncode == 0
    assert Verdict.CAUGHT.value in passed.stdout
    for arguments, cause in (
        (["--only", "nothing"], "no assembly routine"),
        (["--cc", "no-such-cc"], "not installed"),
        (["--cc", "cc -m32"], "need a compiler for amd64"),
    ):
        done = command("--tree", tree, *arguments)
        assert done.returncode == 2
        assert cause in done.stderr


@pytest.mark.parametrize("name", ["ladder4_step", "ladder8_step"])
def test_no_instruction_of_a_ladder_in_lanes_crosses_them(name):
    """So the two patterns of masks in its proof, which give each lane each value, cover all patterns."""
    within_lanes = r"v(movdqa(64)?|p(add|sub|sll|srl)q|p(and|xor)q?|pmuludq|pmadd52[lh]uq|pternlogq|blendvpd|zeroupper)"
    vector = {x.mnemonic for x in routine(name).code if x.mnemonic.startswith("v")}
    assert len(vector) > 5
    assert [mnemonic for mnemonic in vector if not re.fullmatch(within_lanes, mnemonic)] == []
