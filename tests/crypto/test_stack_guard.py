"""With too little stack a call faults at the guard page, and never steps over it."""

import pytest

import safety
from pace25519.building import compilers, sources
from support import (
    DECLARED,
    IMPLEMENTATIONS,
    altered,
    builder,
    fixture_program,
    libraries,
    make_tree,
    runnable,
    shared_build,
    usual_compiler,
)

MUSL_STACK = 128 * 1024


def tried(implementation, compiler, found):
    """For each call: the least stack that it needs, and how many bytes below the guard it changed."""
    program = fixture_program(implementation, compiler, found, "stack_guard.c")
    return safety.answers([program], safety.every_call(implementation, found[0]))


@pytest.mark.parametrize(
    ("program", "level"),
    [
        pytest.param(program, level, marks=() if (program, level) == ("gcc", "-O3") else pytest.mark.slow)
        for level in (*compilers.LEVELS, "-O0")
        for program in ("gcc", "clang")
    ],
)
def test_no_call_writes_below_the_guard_and_a_batch_of_64_fits_a_musl_thread(program, level, need):
    need(program)
    (compiler,) = compilers.native(program, [level])
    for name in runnable(name for name, declared in DECLARED.items() if not declared.library):
        used = shared_build(name, compiler)
        for (function, items), (needed, changed) in tried(IMPLEMENTATIONS[name], used, libraries(name, used)).items():
            assert changed == 0, (name, function, items)
            assert needed < (MUSL_STACK - 8192 if items <= 64 else 2**20), (name, function, items)


@pytest.mark.slow
def test_a_missing_probe_is_seen(tmp_path):
    files = altered("src/common/stack.h", "not_inlined(NULL, bytes)", "not_inlined(NULL, bytes * 0)")
    (mutant,) = sources.find(make_tree(tmp_path, "crypto_sign/ed25519", {"mutant": files}))
    compiler = compilers.describe("cc -O0 -fno-stack-clash-protection")
    found = [builder().library(mutant, compiler), *libraries("crypto_sign/ed25519/ref", usual_compiler())[1:]]
    assert tried(mutant, compiler, found)["batch", 16][1] > 0
