"""Every implementation under every compiler and level: right, without warnings, constant-time, and wiped."""

import os
import re
from pathlib import Path

import pytest

import safety
from pace25519.building import compilers
from pace25519.checking import constant_time
from pace25519.checking.check import Checker, Extras
from pace25519.running import machine
from support import (
    CURVES,
    DECLARED,
    IMPLEMENTATIONS,
    STOPWATCH,
    builder,
    missing,
    unavailable,
    usual_compiler,
    within_valgrind,
)


def newest_clang():
    """The highest clang-N on PATH, unless plain clang is as new."""
    names = {path.name for folder in os.get_exec_path() for path in Path(folder).glob("clang-[0-9]*")}
    newest = max((int(name[6:]) for name in names if name[6:].isdecimal()), default=0)
    plain = compilers.native("clang", ["-O"])
    return f"clang-{newest}" if newest > (int(re.search(r"\d+", plain[0].version)[0]) if plain else 0) else None


def check(compiler, wanted, available, extras):
    checker = Checker(builder(), [compiler], STOPWATCH, machine.choose_core(), extras)
    return checker.run(wanted, available)


def residue(outcome):
    return safety.faults_of_wiping(outcome.implementation, outcome.compiler, [outcome.library, *outcome.subroutines])


def compiler_for(program, level, need):
    if program == "newest clang" and (program := newest_clang()) is None:
        missing("needs a clang-N that is newer than clang")
    need(program)
    return compilers.native(program, [level])[0]


HERE = ("", compilers.describe("cc").abi)
NEED_AVX512 = [i for name, i in IMPLEMENTATIONS.items() if "avx512f" in DECLARED[name].features]
OTHERS = [i for i in IMPLEMENTATIONS.values() if i not in NEED_AVX512 and DECLARED[i.name].architecture in HERE]


def require_all_sound(compiler, wanted, *, traced):
    verdict = constant_time.Verdict("pass") if traced else None
    outcomes = check(compiler, wanted, wanted, Extras(constant_time=traced))  # each list has its own subroutines
    assert [outcome.implementation for outcome in outcomes] == wanted

    ran = {o.implementation.name: o for o in outcomes if o.status != "skipped"}
    assert {name: o.cause for name, o in ran.items() if o.status != "ok"} == {}
    assert {name: o.library.warnings for name, o in ran.items() if o.library.warnings} == {}
    assert {name: o.timecop for name, o in ran.items() if o.timecop != verdict} == {}
    assert {name: left for name, o in ran.items() if name in CURVES and (left := residue(o))} == {}
    for outcome in outcomes:
        if outcome.status == "skipped":
            unavailable(outcome.implementation.name, f"{outcome.cause}; the others passed")


EVERY_BUILD = pytest.mark.parametrize(
    ("program", "level"),
    [(program, level) for level in compilers.LEVELS for program in ("gcc", "clang", "newest clang")],
)


def test_every_implementation_is_right_and_wiped_in_the_usual_build():
    require_all_sound(usual_compiler(), OTHERS, traced=False)


@pytest.mark.slow
@EVERY_BUILD
def test_every_implementation(program, level, need):
    need("valgrind")
    compiler = within_valgrind(compiler_for(program, level, need))
    require_all_sound(compiler, OTHERS, traced=True)


@pytest.mark.slow
@pytest.mark.parametrize(("program", "level"), [("clang", "-O2"), ("newest clang", "-O3")])
def test_builds_that_valgrind_cannot_run_are_right_and_wiped(program, level, need):
    """With the usual build, one by each compiler, at a level that vectorises. All twelve would take too long."""
    compiler = compiler_for(program, level, need)
    if within_valgrind(compiler) == compiler:
        pytest.skip("on this CPU it is the build that Valgrind runs")
    # Tracing them all is slow, so it is kept for the build that is keenest to turn a secret into a mask.
    require_all_sound(compiler, OTHERS, traced=(program, level) == ("newest clang", "-O3"))


@pytest.mark.slow
@EVERY_BUILD
def test_directories_that_need_avx512(program, level, need):
    need("valgrind")  # which gives way to the tracer
    require_all_sound(compiler_for(program, level, need), NEED_AVX512, traced=True)
