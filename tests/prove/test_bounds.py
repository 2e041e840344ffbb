"""The checking build, and the C back ends at the edges of their bounds."""

import platform
import shutil

import pytest

from generate import stand_in
from pace25519.atomic import write_files
from pace25519.building import sources
from pace25519.errors import InputError
from prove import routines, specifications, trials
from prove.amd64 import native
from prove.checking import tree
from prove.errors import ProofError
from support import AARCH64, DECLARED, NATIVE_CC, ROOT, copy_sources, load, missing, runnable, tool

# One directory for each file.
C_BACK_ENDS = {d.sources[part]: name for name, d in DECLARED.items() for part in tree.C_BACK_ENDS if part in d.sources}


def run_check(source, name, folder, *, with_stand_in=False):
    """What `pace25519 check` says about the checking build of a directory. The tree has only what that needs."""
    for needed in {name, "crypto_hashblocks/sha512/ref", "crypto_hash/sha512/blocks"}:
        write_files(folder / "few" / needed, sources.Implementation(needed, source).files())
        for checksum in (source / needed).parent.glob("checksum*"):
            shutil.copy(checksum, (folder / "few" / needed).parent)
    tree.write(folder / "few", folder / "checking", with_stand_in=with_stand_in)
    flags = "-mno-avx512f " * with_stand_in + "-O2 -Wall"
    return tool("check", "--tree", folder / "checking", "--impl", name, "--cc", f"{NATIVE_CC} {flags}")


def check(source, name, folder):
    done = run_check(source, name, folder)
    if "1 skipped" in done.stdout:
        pytest.skip(done.stdout)
    return done


def edited(folder, file, old, new):
    copy_sources(folder)
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new, 1))
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, d in DECLARED.items() if tree.has_checks(d) and name not in AARCH64])
def test_every_call_meets_its_bounds(name, tmp_path):
    done = check(ROOT, name, tmp_path)
    assert "1 ok, 0 failed" in done.stdout, done.stdout
    assert "warning" not in done.stderr


STOOD_IN_FOR = [name for name, d in DECLARED.items() if d.backend in stand_in.REPLACEMENTS]


def check_stand_in(source, name, folder):
    """As `check`, with AVX-512 turned off, and never skipped."""
    done = run_check(source, name, folder, with_stand_in=True)
    if "1 skipped" in done.stdout:
        missing(done.stdout)
    return done


@pytest.mark.slow
@pytest.mark.parametrize("name", STOOD_IN_FOR)
def test_without_avx512_the_stand_in_gives_the_checksums_and_answers_the_vectors(name, tmp_path):
    done = check_stand_in(ROOT, name, tmp_path)
    assert "1 ok, 0 failed" in done.stdout, done.stdout
    assert "warning" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file", "old", "new", "cause"),
    [
        ("crypto_sign/ed25519/amd64-ifma", "ifma/ge_lanes_backend.h", "low + 2", "low + 3", "a call returns failure"),
        ("crypto_hashblocks/sha512/amd64-avx512", "sha512_avx512/sha512_blocks.S", "{%k3}", "", "wrong checksum"),
    ],
)
def test_the_stand_in_shows_a_fault(name, file, old, new, cause, tmp_path):
    source = edited(tmp_path / "source", f"src/backend/amd64/{file}", old, new)
    done = check_stand_in(source, name, tmp_path / "checking")
    assert (done.returncode, "1 failed" in done.stdout) == (1, True)
    assert cause in done.stdout


def test_every_directory_runs_here_or_on_the_stand_in():
    """Other tests skip what this CPU lacks. In CI, each directory must still run somewhere: QEMU has aarch64."""
    if (
        unchecked := DECLARED.keys() - runnable(DECLARED) - {*STOOD_IN_FOR, *AARCH64}
        if platform.machine() == "x86_64"
        else ()
    ):
        missing(f"nothing here can run {', '.join(sorted(unchecked))}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        (
            "crypto_dh/curve252/ref",
            "src/backend/portable/ge_extensible.c",
            "fe_add(&p->t2, &a, &b)",
            "fe_add_lazy(&p->t2, &a, &b)",
            "fe_sub_lazy: cannot take an element that is loose",
        ),
        (
            "crypto_dh/curve252/amd64",
            "src/group/p252/ladder_encoded.c",
            "fe_square(&u, tau);",
            "fe_square(&u, tau); fe_add(&u, &u, &fe_zero);",
            "ladder_step: cannot take an element that is reduced",
        ),
        (
            "crypto_sign/ed25519/amd64-51-30k",
            "src/group/serial/ge_base_mult.c",
            "ge_to_projective(r, &sum);",
            "ge_to_projective(r, &sum); fe_mul(&r->x, &sum.e, &sum.f);",
            "fe_mul: cannot take an element that is loose",
        ),
        (
            "crypto_scalarmult/curve25519/amd64-avx2",
            "src/backend/amd64/avx2/ge4.c",
            "fe4_carry(&g);",
            "",
            "fe4_mul: cannot take an element that is of magnitude 3",
        ),
        (
            "crypto_scalarmult/curve25519/amd64-avx2",
            "src/backend/amd64/avx2/ladder_backend.h",
            "fe4_mul(&next, &last,",
            "fe4_mul(&next, &next,",
            "fe4_mul: its output may not be another argument",
        ),
        (
            "crypto_scalarmult/curve25519/ref",
            "src/backend/portable/radix25/fe_arith.c",
            "column[1] += column[0] >> 26;\n  column[0] &= full_limb(0);",
            "",
            "an element exceeds the bound that it carries: reduced",
        ),
    ],
)
def test_a_broken_bound_stops_the_checking_build(tmp_path, name, file, old, new, message):
    done = check(edited(tmp_path / "source", file, old, new), name, tmp_path / "checking")
    assert done.returncode == 1
    assert message in done.stdout


def test_a_field_that_has_no_stated_bounds_is_refused(tmp_path):
    edited(tmp_path / "source", "implementations.toml", 'field = "radix25"', 'field = "new"')
    with pytest.raises(ProofError, match="has no field 'new'"):
        tree.write(tmp_path / "source", tmp_path / "checking")
    with pytest.raises(InputError, match="in the way"):
        tree.write(ROOT, tmp_path)


@pytest.mark.parametrize("source", C_BACK_ENDS)
def test_a_back_end_in_c_meets_its_contracts_on_extreme_limbs(source):
    name = C_BACK_ENDS[source]
    functions = routines.DEFINITION.findall((ROOT / source).read_text())
    assert functions
    for function in functions:
        for trial in trials.trials(specifications.contracts(DECLARED[name].field, function), 400):
            assert trial.accepts(native.call(getattr(load(name), function), trial.arguments)), function
