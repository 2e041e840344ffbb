"""A stand-in for assembly that uses AVX-512VL: each instruction in turn is rewritten in AVX2.

The 32 registers and the masks live in memory, a mask as a vector of whole lanes. So it is slow and not for threads.
"""

import re
from collections.abc import Iterator, Mapping

from ..manifest import NEEDS

REGISTER = re.compile(r"%([xy]mm|k)(\d+)(?:\{(%k\d)\})?")
SAME_IN_AVX2 = {"vmovdqa64": "vmovdqa", "vpxorq": "vpxor", "kmovw": "vmovdqa", "korw": "vpor"}
DATA = """
.lcomm .Lregisters, 40 * 32
.section .rodata
.Llane_bits: .quad 1, 2, 4, 8
.Lword_bits: .quad 64, 64, 64, 64
"""


def _home(register: str) -> str:
    return f".Lregisters+{32 * (32 + int(register[2:]) if register[1] == 'k' else int(register[4:]))}(%rip)"


def _in_avx2(mnemonic: str, operands: list[str]) -> Iterator[str]:
    """The operands are in the first four registers."""
    *sources, target = operands
    s, t = f"{target[:4]}4", f"{target[:4]}5"
    match mnemonic, sources:
        case "vprorq", [count, words]:
            yield from (f"vpsrlq {count}, {words}, {s}", f"vpsllq $64-{count[1:]}, {words}, {t}")
            yield f"vpor {s}, {t}, {target}"
        case "vprorvq", [counts, words]:
            yield from (f"vmovdqu .Lword_bits(%rip), {t}", f"vpsubq {counts}, {t}, {t}")
            yield from (f"vpsrlvq {counts}, {words}, {s}", f"vpsllvq {t}, {words}, {t}", f"vpor {s}, {t}, {target}")
        case "vpternlogq", [table, z, y]:
            yield f"vpxor {s}, {s}, {s}"
            for row in (row for row in range(8) if int(table[1:]) >> row & 1):
                yield f"vpcmpeqq {t}, {t}, {t}"
                yield from (f"vpand{'' if row >> i & 1 else 'n'} {t}, {x}, {t}" for i, x in enumerate((z, y, target)))
                yield f"vpor {t}, {s}, {s}"
            yield f"vmovdqa {s}, {target}"
        case "kmovw", [bits] if "mm" not in bits:
            yield from (f"vmovd {bits}, %xmm4", f"vpbroadcastq %xmm4, {s}", f"vpand .Llane_bits(%rip), {s}, {s}")
            yield f"vpcmpeqq .Llane_bits(%rip), {s}, {target}"
        case _:
            yield f"{SAME_IN_AVX2.get(mnemonic, mnemonic)} {', '.join(operands)}"


def _rewritten(line: str) -> Iterator[str]:
    mnemonic, _, rest = line.strip().partition(" ")
    operands = rest.split(", ")
    registers = {i: found for i, operand in enumerate(operands) if (found := REGISTER.fullmatch(operand))}
    if not registers:
        yield line
        return
    for i, found in registers.items():
        yield f"vmovdqu {_home(f'%{found[1]}{found[2]}')}, %ymm{i}"
        operands[i] = f"%{'xmm' if found[1] == 'xmm' else 'ymm'}{i}"
    yield from _in_avx2(mnemonic, operands)
    if target := registers.get(len(operands) - 1):
        home, result = _home(f"%{target[1]}{target[2]}"), operands[-1]
        if mask := target[3]:
            s, t = f"{result[:4]}4", f"{result[:4]}5"
            yield from (f"vmovdqu {_home(mask)}, {s}", f"vmovdqu {home}, {t}")
            yield f"vblendvpd {s}, {result}, {t}, {result}"
        yield f"vmovdqu %ymm{result[4:]}, {home}"


def replace_vector_code(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of a directory, with none that needs AVX-512."""
    result = dict(files) | {NEEDS: b'#ifndef __AVX2__\n#error "needs AVX2"\n#endif\n'}
    for name in (name for name in files if name.endswith(".S")):
        lines = (new for line in files[name].decode().splitlines() for new in _rewritten(line))
        result[name] = ("\n".join(lines) + DATA).encode()
    return result
