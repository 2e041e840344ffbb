"""What the assembly's objects tell the linker, and the flags under which they build."""

import platform
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from pace25519.building import contract
from support import AARCH64, DECLARED, ROOT, as_declared, linking

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an assembler for x86-64")

# One directory for each file.
ASSEMBLY = {
    source: d
    for d in DECLARED.values()
    for name, source in d.sources.items()
    if name.endswith(".S") and d.architecture == "amd64"
}
ENDBR64 = bytes.fromhex("f30f1efa")
IBT, SHADOW_STACK = 1, 2


@pytest.fixture(params=["gcc", "clang"])
def program(request, need):
    need(request.param)
    return request.param


def assembled(program, source, output, *flags):
    directory = ASSEMBLY[source]
    flags = [*flags, *directory.flags, *contract.macros("any"), f"-I{ROOT / directory.name}"]
    subprocess.run([program, *flags, "-c", "-o", output, ROOT / source], check=True)
    return output


def marks(path):
    """The bits of the object's GNU_PROPERTY_X86_FEATURE_1_AND."""
    with path.open("rb") as file:
        notes = [note for section in ELFFile(file).iter_sections("SHT_NOTE") for note in section.iter_notes()]
    properties = [each for note in notes if note.n_type == "NT_GNU_PROPERTY_TYPE_0" for each in note.n_desc]
    return sum(each.pr_data for each in properties if each.pr_type == "GNU_PROPERTY_X86_FEATURE_1_AND")


def functions(path):
    """The visibility and the code of each global symbol."""
    with path.open("rb") as file:
        elf = ELFFile(file)
        symbols = [s for s in elf.get_section_by_name(".symtab").iter_symbols() if s["st_info"]["bind"] != "STB_LOCAL"]
        text = elf.get_section_by_name(".text").data()
    assert symbols
    return [(s["st_other"]["visibility"], text[s["st_value"] :][: s["st_size"]]) for s in symbols]


@pytest.mark.slow
def test_every_file_is_marked_and_hidden_in_intel_syntax_with_no_warning(program, tmp_path):
    for source in ASSEMBLY:
        path = assembled(program, source, tmp_path / "a.o", "-fcf-protection=full", "-masm=intel", "-Wall", "-Werror")
        assert marks(path) == IBT | SHADOW_STACK, source
        assert {(visibility, code[:4]) for visibility, code in functions(path)} == {("STV_HIDDEN", ENDBR64)}, source


@pytest.mark.parametrize(("protection", "bits"), [("none", 0), ("branch", IBT), ("return", SHADOW_STACK)])
def test_an_object_claims_only_what_the_compiler_asks_for(program, protection, bits, tmp_path):
    path = assembled(program, "src/backend/amd64/radix64/fe_arith.S", tmp_path / "a.o", f"-fcf-protection={protection}")
    assert marks(path) == bits
    assert {code.startswith(ENDBR64) for _, code in functions(path)} == {bool(bits & IBT)}


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in linking("*.S") if name not in AARCH64])
def test_a_whole_directory_keeps_the_marks(name, tmp_path):
    """It is linked without the C library's start files, which on some systems lack the marks."""
    subprocess.run(["cc", "-r", "-nostdlib", "-o", tmp_path / "whole.o", *as_declared(name)], check=True)
    assert marks(tmp_path / "whole.o") == IBT | SHADOW_STACK


@pytest.mark.parametrize(
    ("command", "source", "needs"),
    [("cc", "aarch64/wide", "little-endian aarch64"), ("aarch64-linux-gnu-gcc", "amd64/radix64", "x86-64")],
)
def test_assembly_for_another_architecture_says_what_it_needs(command, source, needs, need):
    """Not every build reads the file `architectures`."""
    need(command)
    line = [command, "-E", "-Isrc/common", f"src/backend/{source}/fe_arith.S"]
    assert (
        f'#error "needs {needs}"' in subprocess.run(line, cwd=ROOT, capture_output=True, text=True, check=False).stderr
    )
