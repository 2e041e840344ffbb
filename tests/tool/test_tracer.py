"""The tracer on running programs: it refuses each kind of leak by name, and passes its harmless twin."""

import platform
import re
import subprocess
import sys

import archspec.cpu
import pytest

from pace25519.building import compilers
from pace25519.building.build import SUPPORT
from pace25519.checking import constant_time
from pace25519.checking.constant_time import SecretCall
from pace25519.checking.tracing.follow import follow
from pace25519.running.outcome import Verdict
from support import CC, IMPLEMENTATIONS, TIMEOUT, builder, libraries

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the tracer is for x86-64")

BRANCH, ADDRESS, MASK = (f"fail {what} depends" for what in ("a branch", "an address", "the mask of a memory operand"))
TEST_RAX = "test rax, rax; jz 1f; 1:"
SECRET_K1 = "vmovdqu64 zmm0, [rsi]; vptestmq k1, zmm0, zmm0"
SECRET_INDEX = "vmovdqu ymm1, [rsi]; vpsrlq ymm1, ymm1, 63"
# Indices 0 and 1 in the first two lanes, and 2 in the last, whose register is in another part of the XSAVE area.
INDICES = "mov qword ptr [rdi + 136], 1; mov qword ptr [rdi + 184], 2; kxnorw k1, k1, k1"
SECRET_WORD_2 = "mov rax, [rsi]; mov [rdi + 16], rax"

# name -> instructions, and the start of the verdict. RSI points to secrets and RDI to public zeros.
PLAIN = {
    "clean": ("mov rax, [rsi]; imul rax, rax; cmp rax, 5; cmovb rax, rdi; mov [rdi], rax", "pass"),
    "branch": (f"mov rax, [rsi]; {TEST_RAX}", BRANCH),
    "overwritten": (f"mov rax, [rsi]; xor eax, eax; {TEST_RAX}", "pass"),
    "other_byte": ("mov rax, [rsi]; mov al, 1; test al, al; jz 1f; 1:", "pass"),
    "spilled": (
        f"push [rsi]; pop rcx; movq xmm3, rcx; movups [rdi + 59], xmm3; mov rax, [rdi + 64]; {TEST_RAX}",
        BRANCH,
    ),
    "new_zero": ("cmp byte ptr [rsi], 9; inc rdi; jz 1f; 1:", "pass"),
    "selected": (f"xor eax, eax; cmp byte ptr [rsi], 9; cmovb rax, rdi; {TEST_RAX}", BRANCH),
    "target": ("movzx eax, byte ptr [rsi]; shr eax, 7; lea rcx, [rip + 1f]; add rcx, rax; jmp rcx; 1: nop", BRANCH),
    "load": ("movzx eax, byte ptr [rsi]; mov al, [rdi + rax]; mov [rdi], al", ADDRESS),
    "store": ("movzx eax, byte ptr [rsi]; mov byte ptr [rdi + rax], 1", ADDRESS),
    "copied": (f"mov ecx, 40; rep movsb; mov rax, [rdi - 8]; {TEST_RAX}", BRANCH),
    "late": ("mov ecx, 300; 2: cmp ecx, 7; jne 3f; cmp byte ptr [rsi], 0; jz 3f; 3: dec ecx; jnz 2b", BRANCH),
    "never": (
        "mov ecx, -9; 2: cmp ecx, 7; jle 3f; cmp byte ptr [rsi], 0; jz 3f; 3: inc ecx; cmp ecx, 8; jl 2b",
        "pass",
    ),
    "reloaded": (
        "mov rdx, rdi; mov ecx, 9; 2: mov rax, [rdx]; mov [rdi], rdi; mov rdx, [rdi]; dec ecx; jnz 2b",
        "pass",
    ),
    "x87": ("fild dword ptr [rsi]; fld1; fxch; fistp qword ptr [rdi]; fstp st; mov rax, [rdi];" + TEST_RAX, BRANCH),
    "x87_other": ("fild dword ptr [rsi]; fld1; fistp qword ptr [rdi]; fstp st; mov rax, [rdi];" + TEST_RAX, "pass"),
}
# Valgrind does not judge these, or misses the leak.
STRICTER = {
    "old_carry": ("cmp byte ptr [rsi], 9; inc rdi; jc 1f; 1:", BRANCH),
    "prefetch": ("movzx eax, byte ptr [rsi]; prefetcht0 [rdi + rax]", ADDRESS),
    "count": ("movzx ecx, byte ptr [rsi]; rep stosb", BRANCH),
    "division": ("mov eax, [rsi]; xor edx, edx; mov ecx, 7; div ecx", "fail a division depends"),
    "public_division": ("mov eax, [rdi]; xor edx, edx; mov ecx, 7; div ecx", "pass"),
    "root": ("sqrtsd xmm0, [rsi]", "fail a division depends"),
    "x87_saved": (
        f"fild dword ptr [rsi]; fnsave [rdi]; frstor [rdi]; fistp qword ptr [rdi]; mov rax, [rdi]; {TEST_RAX}",
        BRANCH,
    ),
    "mxcsr": ("stmxcsr [rdi]; mov dword ptr [rdi + 4], 0x1fbf; ldmxcsr [rdi + 4]; lfence; ldmxcsr [rdi]", "pass"),
    "unmodelled": ("fxsave [rsp - 1032]", "error the tracer cannot model `fxsave"),
    "system_call": ("mov eax, 39; syscall", "error the tracer cannot model `syscall`"),
    "breakpoint": ("xor eax, eax; int3", "error the tracer cannot model `int"),
    "crash": ("xor eax, eax; mov [rax], eax", "error the traced program gets a signal: Segmentation fault"),
    "early_exit": ("xor edi, edi; mov eax, 231; syscall", "error the trace did not see the secrets"),
}
AVX2 = {
    "vector_mask": ("vmovdqu ymm1, [rsi]; vpmaskmovq ymm0, ymm1, [rdi]", MASK),
    "vector_gather": (
        f"{SECRET_INDEX}; vpcmpeqd ymm2, ymm2, ymm2; vpgatherqq ymm0, [rdi + ymm1 * 8], ymm2",
        "fail the index of a gather",
    ),
    "vector_gathered": (
        f"{SECRET_WORD_2}; mov qword ptr [rdi + 152], 2; vmovdqu ymm1, [rdi + 128]; vpcmpeqd ymm2, ymm2, ymm2;"
        f"vpgatherqq ymm0, [rdi + ymm1 * 8], ymm2; vmovdqu [rdi], ymm0; mov rax, [rdi + 24]; {TEST_RAX}",
        BRANCH,
    ),
}
AVX512 = {
    "blend": (f"{SECRET_K1}; vmovdqu64 zmm17, [rdi]; vpblendmq zmm2{{k1}}, zmm17, zmm0; vmovdqu64 [rdi], zmm2", "pass"),
    "mask_branch": (f"{SECRET_K1}; kortestw k1, k1; jz 1f; 1:", BRANCH),
    "mask_address": (f"{SECRET_K1}; kmovw eax, k1; mov al, [rdi + rax]", ADDRESS),
    "merged": (
        f"{SECRET_K1}; vpxord zmm20, zmm20, zmm20; vpbroadcastq zmm20{{k1}}, rdi; vmovq rax, xmm20; {TEST_RAX}",
        BRANCH,
    ),
    "masked_load": (f"{SECRET_K1}; vmovdqu64 zmm1{{k1}}{{z}}, [rdi]", MASK),
    "masked_store": (f"{SECRET_K1}; vmovdqu64 [rdi]{{k1}}, zmm1", MASK),
    "masked_operand": (f"{SECRET_K1}; vpaddq zmm1{{k1}}, zmm0, [rdi]", MASK),
    "compressed": (f"{SECRET_K1}; vpcompressq [rdi]{{k1}}, zmm0", MASK),
    "gather": (
        f"{SECRET_INDEX}; kxnorw k1, k1, k1; vpgatherqq zmm0{{k1}}, [rdi + zmm1 * 8]",
        "fail the index of a gather",
    ),
    "scatter": (
        f"{SECRET_INDEX}; kxnorw k1, k1, k1; vpscatterqq [rdi + zmm1 * 8]{{k1}}, zmm0",
        "fail the index of a scatter",
    ),
    "gather_mask": (f"{SECRET_K1}; vpxor xmm1, xmm1, xmm1; vpgatherqq zmm2{{k1}}, [rdi + zmm1 * 8]", MASK),
}
for lane, verdict in ((2, "pass"), (3, BRANCH)):
    AVX512[f"stored_lane_{lane}"] = (
        f"vmovdqu64 zmm0, [rsi]; mov eax, 8; kmovw k5, eax; vmovdqu64 [rdi]{{k5}}, zmm0;"
        f"mov rax, [rdi + 8 * {lane}]; {TEST_RAX}",
        verdict,
    )
for index in (1, 21):
    for lane, verdict in ((6, "pass"), (7, BRANCH)):
        AVX512[f"gathered_by_{index}_lane_{lane}"] = (
            f"{SECRET_WORD_2}; {INDICES}; vmovdqu64 zmm{index}, [rdi + 128];"
            f"vpgatherqq zmm0{{k1}}, [rdi + zmm{index} * 8];"
            f"vmovdqu64 [rdi], zmm0; mov rax, [rdi + 8 * {lane}]; {TEST_RAX}",
            verdict,
        )
CASES = PLAIN | STRICTER | AVX2 | AVX512

# Each is a function of harness/operation.h, which ends by copying 16 secret bytes to its output.
FUNCTION = """
.type case_{name}, @function
case_{name}:
  mov r8, [rdi]; mov rsi, [rdi + 8]; mov r9, rsi; mov rdi, [rdi + 16]
  {instructions}
  movups xmm0, [r9]; movups [r8], xmm0; xor eax, eax; ret
.size case_{name}, . - case_{name}
.pushsection .rodata; 9: .asciz "{name}"; .popsection
.pushsection .data; .quad 9b, nothing, case_{name}; .popsection
"""


def require(feature):
    if feature not in archspec.cpu.host():
        pytest.skip(f"this CPU lacks {feature}")


def linked(compiler, objects, found=()):
    common = builder().harness(compiler, ["secrets.c", *SUPPORT])
    return builder().link(compiler, [*common, *objects, "-Wl,--wrap=randombytes"], found)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = tmp_path_factory.mktemp("tracer") / "cases.S"
    start = ".intel_syntax noprefix\n.data; .balign 8; .globl functions; functions:\n.text; nothing: ret\n"
    functions = "".join(FUNCTION.format(name=name, instructions=case[0]) for name, case in CASES.items())
    source.write_text(f'{start}{functions}.data; .quad 0\n.section .note.GNU-stack, "", @progbits\n')
    compiler = compilers.describe(f"{CC} -gdwarf-4")
    return linked(compiler, builder().harness(compiler, [source]))


@pytest.mark.parametrize("name", CASES)
def test_each_leak_is_named_and_nothing_else_is_refused(program, name):
    if name in AVX2 | AVX512:
        require("avx2" if name in AVX2 else "avx512f")
    result, cause = follow([str(program), "--traced", name, "0", "i"], 1)
    assert f"{result} {cause}".startswith(CASES[name][1])
    if result == "fail" or "cannot model" in cause:
        assert re.search(rf" in case_{name} \(cases.S:\d+\)$", cause)


@pytest.mark.slow
@pytest.mark.parametrize("name", PLAIN)
def test_valgrind_agrees(program, name, need):
    need("valgrind")
    done = subprocess.run([*constant_time.VALGRIND, program, name, "0", "i"], capture_output=True, check=False)
    assert done.returncode == (0 if PLAIN[name][1] == "pass" else constant_time.REPORTED)


def test_a_trace_without_secrets_is_no_pass(program):
    verdict = constant_time.trace(program, [SecretCall("clean", "", "")], TIMEOUT)
    assert verdict == Verdict("error", "the secrets were lost on the way to the output")
    assert follow([sys.executable, "-c", ""], 0)[0] == "error"


def test_a_missing_program_and_a_timeout_are_errors(program):
    calls = [SecretCall("clean", "", "i")]
    assert "cannot be traced: No such file" in constant_time.trace(program.with_name("none"), calls, TIMEOUT).cause
    assert constant_time.trace(program, calls, 0) == Verdict("error", "no answer under the tracer within 0 s")


def test_a_system_that_refuses_ptrace_is_named(tmp_path):
    refusal, compiler = tmp_path / "refusal.c", compilers.describe(CC)
    refusal.write_text(
        '#include "operation.h"\nlong ptrace(void) { return -1; }\nstatic void nothing(arguments *a) {}\n'
        'const function functions[] = {{"any", nothing, 0}, {0}};\n'
    )
    verdict = constant_time.trace(
        linked(compiler, builder().harness(compiler, [refusal])), [SecretCall("any", "", "i")], TIMEOUT
    )
    assert verdict == Verdict("error", "this system or a debugger refuses ptrace")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("crypto_scalarmult/curve25519/amd64-avx2", "gcc -Os"),  # prone to fold a selection into a masked load
        ("crypto_sign/ed25519/amd64-avx2", "clang -O2"),
    ],
)
def test_builds_with_avx512_pass(name, command, need):
    require("avx512vl")
    need(command.split()[0])
    compiler = compilers.describe(f"{command} -march=skylake-avx512 {compilers.COMMON}")
    verdict = constant_time.check(
        builder(), IMPLEMENTATIONS[name], compiler, libraries(name, compiler), TIMEOUT, tracer=True
    )
    assert verdict == Verdict("pass")
