"""Each directory as a whole: SUPERCOP's contract, the instruction set, the stack, and linking."""

import re
import subprocess
from ctypes import c_ulonglong, create_string_buffer

import pytest

from pace25519.building import build, compilers, contract
from pace25519.errors import UnavailableError
from support import (
    CURVES,
    DECLARED,
    IMPLEMENTATIONS,
    INTEL_SYNTAX,
    LADDERS,
    LEVELS,
    STRICT,
    builder,
    libraries,
    linking,
    load,
    stack_depth,
    under,
    usual_compiler,
)

PORTABLE = [name for name, d in DECLARED.items() if not (d.architecture or d.features or d.library)]
TUNED = [name for name, d in DECLARED.items() if d.architecture == "amd64" and d.flags]


def test_the_tool_finds_the_declared_directories_and_each_claims_constant_time():
    assert {name: i.security for name, i in IMPLEMENTATIONS.items()} == dict.fromkeys(DECLARED, "constbranchindex")


@pytest.mark.parametrize("name", PORTABLE)
def test_portable_directories_are_strict_c99(name):
    strict = compilers.describe("cc -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -O2")
    assert libraries(name, strict)[0].warnings == ()
    # These ask the compiler first, and test_emulated.py builds where the answer is no.
    extended = {file for file, text in IMPLEMENTATIONS[name].files().items() if re.search(rb"__int128|__asm", text)}
    assert extended <= {"wide.h", "cpu_state_amd64.h", "cpu_state_aarch64.h"}


@pytest.mark.parametrize("name", IMPLEMENTATIONS)
def test_has_no_writable_data(name):
    for path in libraries(name, usual_compiler())[0].objects:
        sections = subprocess.run(["size", "-A", path], capture_output=True, text=True, check=True).stdout
        assert not re.findall(r"^\.t?(?:data|bss)(?!\.rel\.ro)\S* +[1-9]", sections, re.MULTILINE), path.name


@pytest.mark.parametrize("shared", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["PIE", "shared"])
@pytest.mark.parametrize("name", IMPLEMENTATIONS)
def test_links_with_no_text_relocation_or_executable_stack(name, shared):
    compiler = compilers.describe(f"gcc {INTEL_SYNTAX} {STRICT}") if shared else usual_compiler()
    kind = ["-shared"] if shared else ["-pie", "-Wl,--defsym=main=randombytes"]
    inputs = [*builder().harness(compiler, ["streams.c"]), *kind, "-Wl,-z,text,-z,defs,--fatal-warnings"]
    program = builder().link(compiler, inputs, libraries(name, compiler))
    headers = subprocess.run(["readelf", "-lW", program], capture_output=True, text=True, check=True).stdout
    assert re.search(r"GNU_STACK.* RW ", headers)


@LEVELS
@pytest.mark.parametrize("name", under("crypto_sign"))
def test_signing_stays_within_its_stack_for_any_message(name, level):
    library, size = load(name, level), 1_000_000
    budget = 32768 if DECLARED[name].backend == "ifma" else 16384
    pk, sk, length = create_string_buffer(32), create_string_buffer(64), c_ulonglong()
    m, sm = create_string_buffer(size), create_string_buffer(size + 64)
    assert 100 < stack_depth(library, library.keypair, pk, sk) <= budget
    assert 100 < stack_depth(library, library.main, sm, length, m, size, sk) <= budget
    assert 100 < stack_depth(library, library.open, m, length, sm, size + 64, pk) <= budget
    assert length.value == size
    sm[size] = 1  # now the slow path runs too
    assert 100 < stack_depth(library, library.open, m, length, sm, size + 64, pk) <= budget
    assert length.value == 2**64 - 1


@LEVELS
@pytest.mark.parametrize("name", LADDERS)
def test_the_ladder_needs_under_16_kib_of_stack(name, level):
    library, point = load(name, level), create_string_buffer(32)
    assert 100 < stack_depth(library, library.base, point, point) <= 16384
    assert 100 < stack_depth(library, library.main, point, point, point) <= 16384


@pytest.mark.parametrize("name", TUNED)
def test_on_an_older_cpu_a_tuned_directory_says_what_it_needs(name):
    libraries("crypto_sign/ed25519/amd64-64-24k", usual_compiler())  # skips on another architecture
    with pytest.raises(UnavailableError, match="needs ") as refusal:
        build.preprocess(IMPLEMENTATIONS[name], compilers.describe("cc -march=westmere -O2"))
    assert all(feature.text in str(refusal.value) for feature in DECLARED[name].features.values())
    command = ["cc", "-march=westmere", *DECLARED[name].flags, "-E", IMPLEMENTATIONS[name].path / "needs.h"]
    for lacking in ([], *([f"-mno-{flag[2:]}"] for flag in DECLARED[name].flags)):
        assert subprocess.run(command + lacking, capture_output=True, check=False).returncode == bool(lacking)


@pytest.mark.parametrize("name", IMPLEMENTATIONS)
def test_compiles_under_a_supercop_that_lacks_crypto_align(name):
    files = IMPLEMENTATIONS[name].files()
    for source in contract.compiled_files(files):
        texts = contract.reachable(source, files)
        assert "align.h" in texts or not any(b"CRYPTO_ALIGN" in text for text in texts.values()), source


@pytest.mark.parametrize("header", ["open_batch", "open_prepared"])
def test_an_extension_has_c_linkage_from_cpp(header, need):
    need("c++")
    folder = IMPLEMENTATIONS[linking(f"{header}.h")[0]].path
    command = ["c++", "-Wall", "-Werror", "-DCRYPTO_NAMESPACE(x)=ours_##x", f"-I{folder}", "-xc++", "-S", "-o-", "-"]
    assembly = subprocess.check_output(command, input=f'#include "{header}.h"\nauto used = {header};', text=True)
    assert re.search(rf"\sours_{header}\b", assembly)


@pytest.mark.slow
@pytest.mark.parametrize("program", ["gcc", "clang"])
def test_the_inline_assembly_is_the_same_in_intel_syntax(program, need, tmp_path):
    need(program)
    libraries("crypto_sign/ed25519/amd64-64-24k", usual_compiler())  # skips on another architecture
    folder = IMPLEMENTATIONS["crypto_sign/ed25519/amd64-adx"].path
    for source in ("fe_invert_divsteps.c", "secret_guard.c"):
        for syntax in ("att", "intel"):
            flags = ["-O2", "-Wall", "-Werror", f"-masm={syntax}", *contract.macros("ours"), "-o", tmp_path / syntax]
            subprocess.run([program, *flags, "-c", folder / source], check=True)
        att, intel = (subprocess.check_output(["readelf", "-x.text", tmp_path / name]) for name in ("att", "intel"))
        assert (att, b"0x00000010" in att) == (intel, True), source


@pytest.mark.parametrize("name", CURVES)
def test_tables_stay_under_192_kib(name):
    assert libraries(name, usual_compiler())[0].table_size <= 192 * 1024
