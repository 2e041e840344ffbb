"""The checks of safe defaults that the directories and the library share. Each runs a program of tests/c."""

import re
import subprocess
from functools import cache
from itertools import chain

from elftools.elf.elffile import ELFFile
from iced_x86 import CpuidFeature, Decoder, Mnemonic

from pace25519.building import compilers
from pace25519.checking.constant_time import SECRET_CALLS
from pace25519.checking.disassembly import names
from support import C_FIXTURES, builder, fixture_program

COPIED_WHOLE = 2560  # the longest message that signing copies once, as docs/supercop.md says
PIECE = 2048
STEADY_MXCSR, CALLERS_MXCSR = 0x1FBF, 0xFF81  # the latter rounds to zero, flushes to zero and has a flag set
# The CPU, and whether the multiplications of any of its kind depend on MXCSR.
EMULATED_MAKERS = [("qemu-x86_64 -cpu Broadwell", True), ("qemu-x86_64 -cpu EPYC", False)]
# operation or extension -> the harness's calls, each with its number of items
CALLS = {
    "crypto_sign": [("keypair", 1), ("sign", 1), ("open", 1)],
    "crypto_scalarmult": [("base", 1), ("mult", 1)],
    "crypto_dh": [("keypair", 1), ("agree", 1)],
    "crypto_hash": [("hash", 1)],
    "crypto_hashblocks": [("blocks", 1)],
    "open_prepared": [("prepare_key", 1), ("prepared", 1)],
    "open_batch": [("batch", 1), ("batch", 16), ("invalid_batch", 16), ("batch", 64), ("batch", 65), ("batch", 257)],
}


def answers(command, requests):
    """The numbers that the program prints for each request."""
    text = subprocess.check_output([*command, *map(str, chain(*requests))], text=True)
    return {request: tuple(map(int, line.split())) for request, line in zip(requests, text.splitlines(), strict=True)}


def every_call(implementation, library):
    return [call for key in (implementation.operation, *library.exports) for call in CALLS.get(key, ())]


def each_length(calls):
    return [(call.function, length) for call in calls for length in call.lengths]


def left_behind(command, requests):
    """residue.c: for each call that leaves any secret, whether in "registers" and whether on the "stack"."""
    return {
        request: {place for place, count in zip(("registers", "stack"), counts, strict=True) if count}
        for request, counts in answers(command, requests).items()
        if any(counts)
    }


@cache
def path_plugin():
    major = int(re.findall(r"version (\d+)", subprocess.check_output(["qemu-aarch64", "--version"], text=True))[0])
    flags = ["-shared", f"-DVERSION={1 if major < 9 else 2}", C_FIXTURES / "path_plugin.c"]
    return builder().link(compilers.describe("cc -O2 -fPIC"), flags)


def varying_paths(emulator, program, requests, turns=8):
    """same_path.c under QEMU: for each call, whether its "branches" or its "addresses" differ between secrets."""
    command = [*emulator, "-plugin", path_plugin(), program, str(turns), *map(str, chain(*requests))]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()[1::2]
    assert len(lines) == turns * len(requests)
    found = {}
    for i, request in enumerate(requests):
        *hashes, accesses = zip(*map(str.split, lines[turns * i :][:turns]), strict=True)
        assert int(accesses[0]) > 10
        found[request] = {
            kind for kind, seen in zip(("branches", "addresses"), hashes, strict=True) if len(set(seen)) > 1
        }
    return {request: kinds for request, kinds in found.items() if kinds}


def too_deep(command, requests):
    """work_depth.c: each call whose work takes more stack than it declares, with both figures."""
    found = answers(command, requests)
    assert all(taken for taken, _ in found.values())
    return {request: (taken, declared) for request, (taken, declared) in found.items() if taken > declared}


def depth_flags(guard):
    return f"-Wl,-z,now,--wrap={guard},--defsym=__wrap_{guard}=measure"


def faults_of_wiping(implementation, compiler, found, emulator=()):
    """Of a directory. A signal's frame lies below the work's, so the work must also keep to what it declares."""
    requests = each_length(SECRET_CALLS[implementation.operation])
    flags = depth_flags(f"{found[0].prefix}_with_secrets")
    deep = too_deep([*emulator, fixture_program(implementation, compiler, found, "work_depth.c", flags)], requests)
    return deep | left_behind([*emulator, fixture_program(implementation, compiler, found, "residue.c")], requests)


CHANGING_FLAGS = ("-pthread", "-Wl,--wrap=memcpy")


def require_one_reading_or_refusal(program):
    """changing.c, with the byte at each end of the message, of a piece and of a fingerprint's block."""
    short = [(1, 0), (59, 58), (COPIED_WHOLE, COPIED_WHOLE - 1)]
    long = [(COPIED_WHOLE + 1, place) for place in (0, 255, 256, PIECE - 1, PIECE, COPIED_WHOLE)] + [(3 * PIECE, 4100)]
    for request, (old, new, refused, other) in answers([program], short + long).items():
        assert (old > 0, new > 0, refused > 0, other) == (True, True, request in long, 0), request
    ((_, _, refused, other),) = answers([program, "--thread"], [(65536, 40000)]).values()
    assert (refused > 0, other) == (True, 0)


def require_mxcsr(command, functions, *, needed):
    """cpu_state.c"""
    during = STEADY_MXCSR if needed else CALLERS_MXCSR
    for request, found in answers([*command, str(CALLERS_MXCSR)], [(function, 1) for function in functions]).items():
        assert found[:3] == (during, during, CALLERS_MXCSR), request


def leaving_upper_halves(program, requests):
    """cpu_state.c"""
    return [request for request, found in answers([program, str(CALLERS_MXCSR)], requests).items() if found[3]]


FEATURES = names(CpuidFeature)
# Every x86-64 runs these. Those without CET take its marks as nops.
BASELINE = {"X64", "CMOV", "CPUID", "SSE", "SSE2", "MULTIBYTENOP", "CET_IBT", "FPU", "FPU287", "FPU387"}
BASELINE |= {"INTEL8086", "INTEL186", "INTEL286", "INTEL386", "INTEL486"}
# A flag's extension in iced-x86's words, with those that every CPU with it has too.
GRANTS = {
    "-mavx2": {"AVX2", "AVX", "SSE3", "SSSE3", "SSE4_1", "SSE4_2", "POPCNT"},
    "-mavx512ifma": {"AVX512_IFMA"},
    "-mbmi": {"BMI1"},
}


def undeclared(objects, flags):
    """By function, the extensions that its instructions need beyond those that the flags name."""
    allowed = BASELINE.union(*(GRANTS.get(flag, {flag[2:].upper()}) for flag in flags))
    found, seen = {}, 0
    for path in objects:
        with path.open("rb") as file:
            elf = ELFFile(file)
            for symbol in elf.get_section_by_name(".symtab").iter_symbols():
                if symbol["st_info"]["type"] != "STT_FUNC" or symbol["st_shndx"] == "SHN_UNDEF":
                    continue
                code = elf.get_section(symbol["st_shndx"]).data()[symbol["st_value"] :][: symbol["st_size"]]
                # Compilers write bsf with tzcnt's prefix, which older CPUs ignore.
                needed = {f for i in Decoder(64, code) if i.mnemonic != Mnemonic.TZCNT for f in i.cpuid_features()}
                seen += len(code)
                if beyond := {FEATURES[feature].upper() for feature in needed} - allowed:
                    found[symbol.name] = beyond
    assert seen
    return found
