"""Each assembly function keeps what the System V convention lets its caller rely on, at every call the vectors make."""

import ctypes
import platform
import subprocess

import pytest

from pace25519.building import sources
from pace25519.building.build import WORKER
from pace25519.building.contract import COMMON_NAMESPACE
from pace25519.building.operations import BATCHES
from pace25519.checking import calls, check, known_answers
from pace25519.running.worker import Worker
from support import (
    C_FIXTURES,
    IMPLEMENTATIONS,
    aligned,
    altered,
    builder,
    libraries,
    linking,
    make_tree,
    runnable,
    usual_compiler,
)

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")

# Linked, in some directories, where no entry point calls them.
DIRECT = {f"{COMMON_NAMESPACE}_{name}" for name in ("fe_sub", "ge_add_niels", "ge_double")}
KEPT = ("r15", "r14", "r13", "r12", "rbp", "rbx", "modes")  # the bits of watched_calls.h


def assembly_functions(implementation, library):
    """Each one's source file, by its symbol."""
    found = {}
    for path in library.objects:
        if (source := implementation.path / f"{path.stem}.S").exists():
            symbols = map(str.split, subprocess.check_output(["nm", "-P", path], text=True).splitlines())
            found |= {words[0]: source.resolve() for words in symbols if words[1] == "T"}
    return found


def watch(implementation, found, folder, monkeypatch):
    """What each assembly function spoiled, or None if it was never called, by its source file and symbol."""
    compiler, functions = usual_compiler(), assembly_functions(implementation, found[0])
    wrappers, log = folder / "wrappers.S", folder / "log"
    wrappers.write_text((C_FIXTURES / "watched_calls.h").read_text() + "".join(f"WATCH {f}\n" for f in functions))
    log.write_text("")
    monkeypatch.setenv("WATCH_LOG", str(log))

    inputs = builder().harness(compiler, [*WORKER, wrappers, C_FIXTURES / "watched_calls.c"])
    inputs += [*builder().glue(implementation, compiler, found[0]), *(f"-Wl,--wrap={f}" for f in functions)]
    with Worker([builder().link(compiler, inputs, found)]) as worker:
        for case in check.offered(known_answers.cases(implementation.family), found[0].exports):
            calls.run_guarded(worker, case)
        if "open_batch" in found[0].exports:  # small and large batches have routines of their own
            worker.time(BATCHES[4])
            worker.time(BATCHES[256])
    for function in functions.keys() & DIRECT:
        watched = builder().harness(compiler, [wrappers, C_FIXTURES / "watched_calls.c", "streams.c"])
        flags = ["-shared", "-Wl,-Bsymbolic", *(f"-Wl,--wrap={f}" for f in functions)]
        shared = ctypes.CDLL(str(builder().link(compiler, [*watched, *flags], found)))
        shared[f"__wrap_{function}"](*(aligned(bytes(256)) for _ in range(3)))
    spoiled = {}
    for symbol, bits in map(str.split, log.read_text().splitlines()):
        spoiled.setdefault(symbol, set()).update(name for bit, name in enumerate(KEPT) if int(bits) >> bit & 1)
    return {(source, symbol): spoiled.get(symbol) for symbol, source in functions.items()}


def test_every_assembly_function_is_called_and_spoils_nothing(tmp_path, monkeypatch):
    names, everything, called = runnable(linking("*.S")), set(), set()
    for name in names:
        results = watch(IMPLEMENTATIONS[name], libraries(name, usual_compiler()), tmp_path, monkeypatch)
        assert {function: spoiled for function, spoiled in results.items() if spoiled} == {}
        everything |= results.keys()
        called |= {function for function, spoiled in results.items() if spoiled is not None}
    assert everything - called == set()
    assert called


@pytest.mark.parametrize(
    ("instruction", "spoiled"),
    [("mov $1, %ebx", "rbx"), ("xchg %r13, %r14", "r13 r14"), ("std", "modes"), ("fldz", "modes")],
)
def test_a_spoiled_register_is_seen(tmp_path, monkeypatch, instruction, spoiled):
    files = altered("src/hash/hashblocks.c", "  return ", "  void careless(void);\n  careless();\n  return ")
    files = {name: f"#define careless CRYPTO_NAMESPACE(careless)\n{text}" for name, text in files.items()}
    files["asm.h"] = (C_FIXTURES.parents[1] / "src/common/asm.h").read_text()
    name = "CRYPTO_NAMESPACE(careless)"
    files["careless.S"] = f'#include "asm.h"\nFUNCTION({name})\n{instruction}\nret\nEND({name})\n'
    (mutant,) = sources.find(make_tree(tmp_path / "tree", "crypto_hashblocks/sha512", {"mutant": files}))
    results = watch(mutant, [builder().library(mutant, usual_compiler())], tmp_path, monkeypatch)
    assert list(results.values()) == [set(spoiled.split())]
