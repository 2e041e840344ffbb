"""What `make install` leaves, and how programs link to it."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from built import NAMESPACE, installed, make, native_backends, shared_group_and_other_objects
from pace25519 import __version__, reference
from support import ROOT, missing

HEADER = ROOT / "src/library/pace25519.h"
FUNCTIONS = set(re.findall(r"\b(pace25519_\w+)\(", HEADER.read_text()))
# All that the build may call, beside the compiler.
TOOLS = ("make", "cc", "as", "ld", "ar", "cmp", "cut", "install", "ln", "mkdir", "printf", "rm", "sh", "sed", "cat")


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def test_a_packager_needs_no_python_and_gets_these_files_under_destdir(tmp_path):
    installed("plain")
    tools, stage = tmp_path / "bin", tmp_path / "stage here"
    tools.mkdir()
    for tool in TOOLS:
        (tools / tool).symlink_to(shutil.which(tool))
    place = [f"DESTDIR={stage}", "PREFIX=/opt/my prefix"]
    make("plain", "install", *place, env={"PATH": str(tools)})

    prefix = stage / "opt/my prefix"
    assert {str(path.relative_to(prefix)) for path in stage.rglob("*") if not path.is_dir()} == {
        *("include/pace25519.h", "lib/pkgconfig/pace25519.pc"),
        *(f"lib/cmake/pace25519/pace25519-config{end}.cmake" for end in ("", "-version")),
        *(f"lib/libpace25519.{end}" for end in ("a", "so", "so.0", f"so.{__version__}")),
    }
    make("plain", "uninstall", *place)
    assert all(path.is_dir() for path in stage.rglob("*"))


@pytest.mark.parametrize(
    "setting", ["plain", *(pytest.param(s, marks=pytest.mark.slow) for s in ("clang", "packaged"))]
)
def test_only_the_headers_names_are_exported_and_the_hardening_is_kept(setting, tmp_path):
    lib = installed(setting) / "lib"
    for option, file in (("-g", "libpace25519.a"), ("-D", "libpace25519.so")):
        names = set(re.findall(r"^\w+ \w (\S+)$", output("nm", option, "--defined-only", lib / file), re.MULTILINE))
        # An archive's members must see each other's names, which are hidden from any library that it becomes part of.
        assert {name for name in names if option == "-D" or not name.startswith("pace25519_internal_")} == FUNCTIONS
        if "amd64-64-24k" in native_backends():
            assert "IBT, SHSTK" in output("readelf", "-n", lib / file)

    output("strip", "-o", tmp_path / "stripped", lib / "libpace25519.so")
    assert (tmp_path / "stripped").stat().st_size < 1024 * 1024
    assert hardening(tmp_path / "stripped") == {"DT_SONAME": "libpace25519.so.0"}


def test_a_static_program_that_only_verifies_links_no_other_job(tmp_path):
    prefix, program = installed("plain"), tmp_path / "program"
    source = "#include <pace25519.h>\nint main(void) { uint8_t z[64] = {0}; return !pace25519_verify(z, z, z, 0, 0); }"
    output(
        "cc", "-xc", "-", "-xnone", f"-I{prefix}/include", prefix / "lib/libpace25519.a", "-o", program, input=source
    )
    output(program)
    names = output("nm", program)
    assert "straus" in names
    assert not re.findall(
        r"\w*(?:sign|ladder|base_mult|with_secrets|batch|base_table|base_combs)\w*", names.replace("signed", "")
    )


def test_the_headers_version_is_the_projects():
    macros = dict(re.findall(r"#define PACE25519_VERSION(\w*) (\S+)", HEADER.read_text()))
    assert f'\nversion = "{__version__}"\n' in (ROOT / "bindings/rust/Cargo.toml").read_text()
    assert macros[""] == f'"{__version__}"' == '"{_MAJOR}.{_MINOR}.{_PATCH}"'.format(**macros)


def hardening(path):
    """Requires a stack that cannot be executed, full RELRO and no text relocation. Returns the soname, if any."""
    with path.open("rb") as file:
        elf = ELFFile(file)
        segments = {segment["p_type"]: segment for segment in elf.iter_segments()}
        tags = {tag["d_tag"]: tag for tag in segments["PT_DYNAMIC"].iter_tags()}
        assert not segments["PT_GNU_STACK"]["p_flags"] & 1
        assert "PT_GNU_RELRO" in segments
        assert tags["DT_FLAGS"]["d_val"] & 12 == 8  # BIND_NOW, and not TEXTREL
        return {name: tag.soname for name, tag in tags.items() if name == "DT_SONAME"}


@pytest.mark.parametrize("compiler", ["cc -std=c99 -xc", "c++ -std=c++98 -xc++"])
def test_the_header_stands_alone_and_links(compiler, tmp_path, need):
    need(compiler.split()[0])
    prefix, source = installed("plain"), "#include <pace25519.h>\nint main(void) { return !pace25519_backend(); }\n"
    flags = ["-pedantic", "-Wall", "-Wextra", "-Werror", f"-I{prefix}/include", "-o", tmp_path / "program"]
    output(*compiler.split(), "-", *flags, "-xnone", prefix / "lib/libpace25519.a", input=source)
    output(tmp_path / "program")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_ignoring_a_verdict_or_a_failure_draws_a_warning(compiler, need):
    need(compiler)
    arguments = {
        "verify": 5,
        "verify_batch": 4,
        "verifier_new": 2,
        "verifier_verify": 4,
        "x25519": 3,
        "random_secret": 1,
        "verify_ctx": 7,
        "verify_ph": 6,
        "verify_end": 1,
        "x25519_many": 4,
        "x25519_public_from_ed25519": 2,
    }
    calls = "".join(f"  pace25519_{name}({', '.join('0' * count)});\n" for name, count in arguments.items())
    source = f'#include "{HEADER}"\nvoid careless(void) {{\n{calls}}}\n'
    said = output(compiler, "-xc", "-c", "-o", os.devnull, "-", input=source, stderr=subprocess.STDOUT)
    assert said.count("[-Wunused-result]") == len(arguments)


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_the_example_signs_and_verifies_a_file(linking, tmp_path, need):
    need("pkg-config")
    lib = installed("plain") / "lib"
    found = {**os.environ, "PKG_CONFIG_PATH": str(lib / "pkgconfig"), "LD_LIBRARY_PATH": str(lib)}
    flags = shlex.split(
        output("pkg-config", "--cflags", "--libs", *["--static"] * (linking == "static"), "pace25519", env=found)
    )
    flags = ["-Wl,-Bstatic", *flags, "-Wl,-Bdynamic"] if linking == "static" else flags
    example = tmp_path / "sign_file"
    output(
        "cc",
        "-std=c99",
        "-Wall",
        "-Werror",
        ROOT / "examples/sign_file.c",
        *flags,
        "-Wl,-z,relro,-z,now",
        "-o",
        example,
    )
    hardening(example)
    assert ("libpace25519.so.0" in output("readelf", "-d", example)) == (linking == "shared")

    def status(*arguments):
        return subprocess.run([example, *arguments], cwd=tmp_path, env=found, check=False).returncode

    message = bytes(range(256)) * 100
    (tmp_path / "file").write_bytes(message)
    assert [status("keygen", "seed", "key"), status("sign", "seed", "file", "signature")] == [0, 0]
    assert (tmp_path / "signature").read_bytes() + message == reference.sign((tmp_path / "seed").read_bytes(), message)
    assert [status("verify", "key", name, "signature") for name in ("file", "seed", "absent")] == [0, 1, 2]
    (tmp_path / "empty").touch()
    assert [status("sign", "seed", "empty", "of-empty"), status("verify", "key", "empty", "of-empty")] == [0, 0]
    assert [status("sign", "seed", name, "other") for name in ("/proc/version", ".")] == [2, 2]
    assert status("keygen", "seed", "other") == 2  # it never overwrites
    assert [status("sign", name, "file", "other") for name in ("file", "signature", os.devnull)] == [2, 2, 2]


CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.13)
project(user C)
find_package(pace25519 {version} REQUIRED)
add_executable(example "{source}")
target_link_libraries(example pace25519::pace25519)
"""


@pytest.mark.parametrize(("shared", "libdir"), [("yes", "lib"), ("no", "lib/x//y/")])
def test_cmake_and_pkg_config_follow_a_tree_that_was_moved(shared, libdir, tmp_path, need):
    need("cmake", "pkg-config")
    old, new = tmp_path / "old", tmp_path / "new place"
    make("plain", "install", f"PREFIX={old}", f"LIBDIR={old}/{libdir}", f"SHARED={shared}")
    lib = old.rename(new) / libdir
    assert bool(list(lib.glob("*.so*"))) == (shared == "yes")

    source, found = ROOT / "examples/sign_file.c", {**os.environ, "PKG_CONFIG_PATH": str(lib / "pkgconfig")}
    flags = shlex.split(output("pkg-config", "--cflags", "--libs", "pace25519", env=found))
    output("cc", source, *flags, "-o", tmp_path / "program")

    def configure(version):
        (tmp_path / "CMakeLists.txt").write_text(CMAKE_PROJECT.format(version=version, source=source))
        command = ["cmake", "-B", "build", f"-Dpace25519_DIR={lib}/cmake/pace25519"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).returncode

    assert [configure("0.99"), configure("0.2")] == [1, 0]
    output("cmake", "--build", "build", cwd=tmp_path)
    output("build/example", "keygen", "seed", "key", cwd=tmp_path)
    assert ("libpace25519.so.0" in output("readelf", "-d", tmp_path / "build/example")) == (shared == "yes")


def test_root_refreshes_the_loaders_cache_unless_the_install_is_staged(tmp_path):
    """With stand-ins for id and ldconfig."""
    for name, script in (("id", "echo 0"), ("ldconfig", f'echo "ldconfig $*" >>{tmp_path}/log')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    as_root = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    place = [f"PREFIX={tmp_path}/prefix", f"LDCONFIG={tmp_path}/ldconfig"]
    make("plain", "install", *place, f"DESTDIR={tmp_path}/stage", env=as_root)
    assert not (tmp_path / "log").exists()
    with (tmp_path / "said").open("w") as said:
        make("plain", "install", *place, env=as_root, stderr=said)
    assert (tmp_path / "log").read_text() == "ldconfig \nldconfig -p\n"
    assert f"add {tmp_path}/prefix/lib to /etc/ld.so.conf" in (tmp_path / "said").read_text()


def test_the_target_counts_however_it_is_given(tmp_path, need):
    need("clang")
    (tmp_path / "aarch64-linux-gnu-clang").symlink_to(shutil.which("clang"))
    target = "--target=aarch64-linux-gnu"
    ways = [f"CC=clang {target}", f"CFLAGS={target}", "CFLAGS=-target aarch64-linux-gnu", f"CPPFLAGS={target}"]
    for way in [*ways, f"CC={tmp_path}/aarch64-linux-gnu-clang"]:
        commands = output("make", "-n", "library", f"BUILD={tmp_path}", "CC=clang", way, cwd=ROOT)
        (link,) = (line for line in commands.splitlines() if " -shared " in line)
        assert ("amd64" in commands, "-fcf-protection" in commands, way.partition("=")[2] in link) == (
            False,
            False,
            True,
        )


@pytest.mark.slow
def test_it_builds_for_glibc_2_17(tmp_path):
    """The shared files alone: the others ask only for memcpy and its kin, as the link shows."""
    sysroot = os.environ.get("OLD_SYSROOT") or missing("needs OLD_SYSROOT, a system root with glibc 2.17")
    shared, others = shared_group_and_other_objects()
    flags = [f"--sysroot={sysroot}", "-Wall", "-Werror", "-fPIC", "-shared", "-nostartfiles", "-Wl,-z,defs"]
    sources = [source for source in shared.sources if source.endswith(".c")]
    output("cc", *flags, *shared.flags, NAMESPACE, *sources, *others, "-o", tmp_path / "library", cwd=ROOT)
    versions = re.findall(r"GLIBC_2\.(\d+)", output("readelf", "-V", tmp_path / "library"))
    assert max(map(int, versions)) == 17
