"""The tracer's rules for single instructions: against this CPU, and on decoded bytes for those that it may lack."""

import contextlib
import ctypes
import itertools
import mmap
import platform
import random
import subprocess
from pathlib import Path
from types import SimpleNamespace

import iced_x86
import pytest
from iced_x86 import Decoder, FlowControl, Register, RegisterExt, RflagsBits

from pace25519.checking import divisions
from pace25519.checking.disassembly import names
from pace25519.checking.tracing import rules
from pace25519.checking.tracing.findings import LeakError, UnmodelledError
from pace25519.checking.tracing.forecast import Forecast
from pace25519.checking.tracing.operands import Operands
from pace25519.checking.tracing.process import SLOTS
from pace25519.checking.tracing.shadow import Shadow, ones

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the tracer is for x86-64")

# A machine's state is 64 bytes for each of these. RSI points to it, so [rsi] is "memory".
PARTS = ["memory", "flags", "rax", "rcx", "rdx", "rbx", "zmm0", "zmm1", "zmm2", "zmm3", "k0", "k1", "k2", "k3"]
REGISTERS = {part: getattr(Register, part.upper()) for part in PARTS[2:]}
FLAGS = {RflagsBits.CF: 0, RflagsBits.PF: 2, RflagsBits.AF: 4, RflagsBits.ZF: 6, RflagsBits.SF: 7, RflagsBits.OF: 11}
FEATURES = names(iced_x86.CpuidFeature)


def assemble(folder, text):
    (folder / "code.s").write_text(f".intel_syntax noprefix\n{text}\n")
    subprocess.run("as -o code.o code.s && objcopy -O binary -j .text code.o code", shell=True, cwd=folder, check=True)
    return (folder / "code").read_bytes()


class Model:
    """What the rules make of one instruction."""

    def __init__(self, code):
        self.shadow, self.state = Shadow(), bytes(64 * len(PARTS))
        process = SimpleNamespace(registers=[0] * (max(SLOTS.values()) + 1), wide_register=self._value)
        self.op = Operands(Decoder(64, code).decode(), self.shadow, Forecast(process.registers), process)
        self.effects = rules.effects(self.op)

    def _value(self, register):
        at = 64 * (2 + list(REGISTERS.values()).index(RegisterExt.full_register(register)))
        return self.state[at : at + RegisterExt.size(register)]

    def run(self, secret):
        """From the secret bytes of each part before, to those after."""
        self.shadow.store(0, 64, secret.get("memory", 0))
        self.shadow.flags = secret.get("flags", 0)
        for part, register in REGISTERS.items():
            self.shadow.registers[register] = secret.get(part, 0) & ones(RegisterExt.size(register))
        for effect in self.effects:
            effect()
        after = {part: self.shadow.registers[register] for part, register in REGISTERS.items()}
        return {"memory": self.shadow.load(0, 64), "flags": self.shadow.flags, **after}


# instruction, the secret bytes before, and those of zmm0 after
@pytest.mark.parametrize(
    ("text", "secret", "result"),
    [
        ("vpmadd52luq zmm0, zmm1, zmm2", {"zmm0": 1, "zmm1": 1 << 8, "zmm2": 1 << 63}, ones(16) | 255 << 56),
        ("vpmadd52huq ymm0, ymm1, [rsi]", {"zmm0": ones(64) << 32, "memory": 1 << 9}, 255 << 8),
        ("vpmadd52huq zmm0, zmm1, [rsi]{1to8}", {"memory": 1}, ones(64)),
        ("vpmadd52luq zmm0{k1}, zmm1, zmm2", {"k1": 1}, ones(64)),
        ("vpmadd52luq zmm0, zmm1, zmm2", {"zmm3": 1, "memory": 1}, 0),
        ("vpermb zmm0, zmm1, zmm2", {"zmm1": 1}, ones(64)),
        ("vpermt2b zmm0, zmm1, [rsi]", {"zmm0": 1}, ones(64)),
        ("vpmultishiftqb ymm0, ymm1, ymm2", {"zmm2": 1}, ones(32)),
        ("vpshldvq zmm0, zmm1, zmm2", {"zmm0": 1}, ones(64)),
        ("vpexpandb zmm0{k1}, zmm1", {"zmm0": 1}, ones(64)),
        ("vpopcntq zmm0, zmm1", {"zmm0": 1}, 0),
        ("vpdpbusd zmm0, zmm1, zmm2", {"zmm0": 1}, ones(64)),
        ("gf2p8affineqb xmm0, xmm1, 0", {"zmm1": 1, "zmm0": 1 << 40}, ones(16) | 1 << 40),
        ("vgf2p8mulb zmm0, zmm1, [rsi]", {"memory": 1 << 63}, ones(64)),
        ("vpclmulqdq zmm0, zmm1, zmm2, 0", {"zmm2": 1}, ones(64)),
        ("vaesenc ymm0, ymm1, ymm2", {"zmm2": 1}, ones(32)),
        ("sha256rnds2 xmm0, xmm1", {"zmm1": 1}, ones(16)),
        ("insertq xmm0, xmm1, 8, 8", {"zmm0": 1}, ones(16)),
        # Stale secrets must not spread to public values.
        ("vpternlogd zmm0, zmm0, zmm0, 255", {"zmm0": ones(64)}, 0),
        ("vpxorq zmm0, zmm1, zmm1", {"zmm1": ones(64)}, 0),
        ("vpinsrq xmm0, xmm1, rax, 1", {"zmm1": ones(56) << 8}, 0),
        ("vinserti128 ymm0, ymm1, xmm2, 1", {"zmm1": ones(48) << 16, "zmm2": 1}, 1 << 16),
        ("punpcklqdq xmm0, xmm1", {"zmm0": 255 << 8, "zmm1": 255 << 8 | 1}, 1 << 8),
        ("vpbroadcastq ymm0, xmm1", {"zmm1": 255 << 8}, 0),
        ("vzeroupper", {"zmm0": ones(64)}, ones(16)),
    ],
)
def test_secrets_move_as_the_instruction_moves_data(tmp_path, text, secret, result):
    assert Model(assemble(tmp_path, text)).run(secret)["zmm0"] == result


# instruction, and the bytes that it stores when the mask has lanes 0 and 2
@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("vmovdqu32 [rsi]{k1}, ymm0", 0xF0F),
        ("vpmovqd [rsi]{k1}, ymm0", 0xF0F),
        ("vpmovusdb [rsi]{k1}, zmm0", 0b101),
        ("vcvtps2ph [rsi]{k1}, ymm0, 0", 0x33),
        ("vextracti32x4 [rsi]{k1}, zmm0, 3", 0xF0F),
        ("vmovsd [rsi]{k1}, xmm0", 0xFF),
        ("vpcompressd [rsi]{k1}, zmm0", 0xFF),
    ],
)
def test_a_masked_store_changes_only_the_bytes_that_it_writes(tmp_path, text, stored):
    model = Model(assemble(tmp_path, text))
    model.state = b"".join(bytes([0b101 * (part == "k1")]).ljust(64, b"\0") for part in PARTS)
    assert model.run({"zmm0": ones(64)})["memory"] == stored
    assert model.run({"memory": ones(64)})["memory"] == ones(64) ^ stored


@pytest.mark.parametrize(
    ("text", "part", "what"),
    [
        ("vpmadd52luq zmm0{k1}, zmm1, [rsi]", "k1", "mask"),
        ("vpcompressb [rsi]{k1}, zmm0", "k1", "mask"),
        ("vpermb zmm0, zmm1, [rsi + rax]", "rax", "address"),
        ("vpgatherdd zmm0{k1}, [rsi + zmm1]", "zmm1", "gather"),
        ("vdivpd zmm0, zmm1, zmm2", "zmm1", "division"),
        ("clflush [rax]", "rax", "address"),
        ("jrcxz .", "rcx", "branch"),
    ],
)
def test_a_leak_is_refused(tmp_path, text, part, what):
    model = Model(assemble(tmp_path, text))
    model.run({})
    with pytest.raises(LeakError, match=what):
        model.run({part: 1})


@pytest.mark.parametrize(
    ("text", "lanes"),
    [
        ("vpbroadcastq zmm0{k1}, [rsi]", 8),
        ("vaddpd zmm0{k1}, zmm1, [rsi]", 8),
        ("vpbroadcastd zmm0{k1}, [rsi]", 16),
        ("vcvttps2dq zmm0{k1}, [rsi]", 16),
        ("vpunpcklwd zmm0{k1}, zmm1, [rsi]", 32),
        ("vpbroadcastb zmm0{k1}, [rsi]", 64),
    ],
)
def test_a_secret_is_refused_in_each_byte_of_a_mask_that_names_a_lane(tmp_path, text, lanes):
    model = Model(assemble(tmp_path, text))
    for byte in range(lanes // 8):
        with pytest.raises(LeakError, match="mask"):
            model.run({"k1": 1 << byte})


def test_a_stale_secret_in_the_rest_of_a_mask_is_no_leak(tmp_path):
    model = Model(assemble(tmp_path, "vpbroadcastq zmm0{k1}{z}, [rsi]"))
    assert model.run({"k1": 0b1110})["zmm0"] == ones(64)


def test_an_instruction_with_hidden_state_or_operands_has_no_rule(tmp_path):
    texts = "xsavec [rsi]; rdrand rax; rdtsc; popfq; xlatb; bt [rsi], rax; repe cmpsb; tileloadd tmm0, [rsi + rax]"
    texts += "; wrfsbase rax; mov fs, eax; xbegin .; ud2; maskmovdqu xmm0, xmm1; mov eax, [esi]; .byte 6"
    texts += "; sldt edx; str edx; smsw edx; sgdt [rsi]; sidt [rsi]"
    for text in texts.split(";"):
        with pytest.raises(UnmodelledError):
            Model(assemble(tmp_path, text))


def encodings():
    """Bytes for most instructions on the registers of PARTS, each with a memory operand and with a mask."""
    legacy = itertools.product(("", "66", "f2", "f3"), ("", "48"), ("", "0f", "0f38", "0f3a"))
    starts = ["".join(parts) for parts in legacy]
    for table, wide, prefix, second in itertools.product((1, 2, 3), (0, 128), range(4), (0x78, 0x68)):
        starts += [f"c4{0xE0 | table:x}{wide | second | length | prefix:02x}" for length in (0, 4)]
        starts += [
            f"62{0xF0 | table:x}{wide | second | 4 | prefix:02x}{last}" for last in ("08", "28", "48", "29", "c9", "58")
        ]
    # ModRM: the memory at RSI, a register, and the same register twice. For some opcodes, its middle field is a suffix.
    groups = bytes.fromhex("71 72 73 80 81 83 ba c0 c1 c7 d0 d1 d2 d3 f3 f6 f7 fe ff")
    ends = [bytes((opcode, operand)) for opcode in range(256) for operand in (0x06, 0xC2, 0xD2)]
    ends += [bytes((opcode, form | middle << 3)) for opcode in groups for form in (0x06, 0xC2) for middle in range(8)]
    return (start + end for start in map(bytes.fromhex, starts) for end in ends)


def runnable_models(rng, cpu):
    """One model of each form that has a rule, that this CPU has and that touches only PARTS."""
    seen = set()
    present = {flag.replace("_", "") for flag in cpu} | {"x64", "sse3", "lzcnt"}
    for start in encodings():
        instruction = Decoder(64, start + bytes(8)).decode()
        if instruction.is_invalid:
            continue
        registers = instruction.op0_register, instruction.op1_register, instruction.op2_register
        form = (
            instruction.code,
            registers.count(Register.NONE),
            len(set(registers)),
            instruction.op_mask,
            instruction.is_broadcast,
        )
        if form in seen or instruction.len < len(start) - 1:
            continue
        code = (start + bytes(rng.choice((0, 255, rng.randrange(256))) for _ in range(8)))[: instruction.len]
        features = [FEATURES[feature].replace("_", "") for feature in instruction.cpuid_features()]
        if not all(feature in present or feature.startswith("intel") for feature in features):
            seen.add(form)
            continue
        with contextlib.suppress(UnmodelledError):
            op = (model := Model(code)).op
            used = {RegisterExt.full_register(used.register) for used in op.information.used_registers()}
            if (
                instruction.flow_control == FlowControl.NEXT
                and used <= {*REGISTERS.values(), *[Register.RSI] * bool(op.accesses)}
                and not {Register.RSI, Register.ESI, Register.SI, Register.SIL} & set(op.registers)
                and all((a.base, a.index, a.displacement) == (Register.RSI, 0, 0) for a in op.accesses)
                # These would trap, or change the modes that the test itself runs in.
                and not (divisions.INSTRUCTION.fullmatch(op.name) or op.name.startswith(("f", "ldmx", "vldmx", "std")))
                and op.name not in ("cpuid", "lea")
            ):
                seen.add(form)
                yield model, code


class Cpu:
    """Runs one instruction from a given state."""

    def __init__(self, folder, cpu):
        wide = "avx512bw" in cpu
        self.sizes = {
            part: {"m": 64, "r": 8, "z": 64 if wide else 32, "k": 8 * wide, "f": 0}[part[0]] for part in PARTS
        }
        moves = [
            ({"r": "mov", "z": "vmovups", "k": "kmovq"}[part[0]], part if wide else part.replace("z", "y"), 64 * n)
            for n, part in enumerate(PARTS)
            if part in REGISTERS and self.sizes[part]
        ]
        loads = "".join(f"{move} {register}, [rsi + {at}];" for move, register, at in moves)
        stores = "".join(f"{move} [rsi + {at}], {register};" for move, register, at in moves)
        self._before = assemble(folder, f"push rbx; {loads} push [rsi + 64]; popfq")
        self._after = assemble(folder, f"pushfq; pop [rsi + 64]; {stores} pop rbx; vzeroupper; ret")
        self._code, self._state = (
            mmap.mmap(-1, 4096, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC),
            mmap.mmap(-1, 4096),
        )
        entry, self._address = (ctypes.addressof(ctypes.c_char.from_buffer(m)) for m in (self._code, self._state))
        self._call = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(entry)

    def run(self, code, state):
        whole = self._before + code + self._after
        self._code[: len(whole)], self._state[: len(state)] = whole, state
        self._call(None, self._address)
        return self._state[: len(state)]


def random_state(rng):
    """Often with equal or extreme bytes, at which comparisons and carries change."""
    kind = rng.choice((bytes(range(256)), bytes(256), b"\xff" * 256, b"\0\1\xff\xff" * 64))
    state = bytearray(rng.randbytes(64 * len(PARTS)).translate(kind))
    state[64:72] = sum(rng.getrandbits(1) << bit for bit in FLAGS.values()).to_bytes(8, "little")
    return state


def escapes(cpu, model, code, rng, part):
    """Changes one byte or flag of that part. Returns the parts in which a byte changed that the rules call public."""
    first = random_state(rng)
    second, at = first.copy(), 64 * PARTS.index(part)
    if part == "flags":
        secret, bit = rng.choice(list(FLAGS.items()))
        second[at + bit // 8] ^= 1 << bit % 8
    else:
        byte = rng.randrange(min(rng.choice((1, 8, 16, 64)), cpu.sizes[part]))
        secret, second[at + byte] = 1 << byte, first[at + byte] ^ rng.randrange(1, 256)
    model.state = first
    try:
        claimed = model.run({part: secret})
    except LeakError:
        return []
    a, b = cpu.run(code, first), cpu.run(code, second)
    changed = {
        name: sum(1 << i for i in range(cpu.sizes[name]) if a[64 * n + i] != b[64 * n + i])
        for n, name in enumerate(PARTS)
        if a[64 * n : 64 * n + 64] != b[64 * n : 64 * n + 64]
    }
    flipped = int.from_bytes(a[64:66], "little") ^ int.from_bytes(b[64:66], "little")
    defined = ~model.op.instruction.rflags_undefined
    changed["flags"] = sum(flag for flag, bit in FLAGS.items() if flipped >> bit & 1) & defined
    return [name for name, taint in changed.items() if taint & ~claimed[name]]


@pytest.mark.slow
def test_on_this_cpu_no_result_depends_on_a_secret_without_the_rules_saying_so(tmp_path):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if "avx2" not in flags:
        pytest.skip("this CPU lacks avx2")
    rng, cpu = random.Random(1), Cpu(tmp_path, flags)
    models = list(runnable_models(rng, flags))
    assert len(models) > 2000
    wrong = {
        f"{model.op.instruction:i}: {part} reaches {reached}"
        for model, code in models
        for part in PARTS
        if part == "flags" or cpu.sizes[part]
        for reached in escapes(cpu, model, code, rng, part)
    }
    assert sorted(wrong) == []

    model, code = next((model, code) for model, code in models if model.op.name == "vpaddq" and model.op.accesses)
    model.effects = []
    assert any(escapes(cpu, model, code, rng, "memory") for _ in range(50)), "a missing rule goes unseen"
