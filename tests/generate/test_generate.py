import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from generate.amd64.avx2 import AVX2
from generate.amd64.avx512 import AVX512_512
from generate.amd64.function import Function
from generate.amd64.radix51 import Radix51
from generate.amd64.vector_code import VectorCode
from generate.formulas import lanes, radix51
from generate.formulas.bounds import BoundError
from generate.formulas.radix25 import Radix25
from generate.outputs import BANNER
from support import ROOT


def generate(*arguments):
    command = [sys.executable, "-m", "generate", *arguments]
    return subprocess.run(command, cwd=ROOT / "scripts", capture_output=True, text=True, check=False)


@pytest.mark.slow
def test_the_staleness_check_finds_edits_and_orphans_and_generating_mends_them(tmp_path):
    src = shutil.copytree(ROOT / "src", tmp_path / "src")
    assert generate("--check", "--src", src).returncode == 0
    edited = src / "backend/amd64/radix64/fe_arith.S"
    edited.write_text(edited.read_text().replace("adc", "add", 1))
    (src / "group/old.h").write_text(BANNER)

    done = generate("--check", "--src", src)
    assert done.returncode == 1
    assert "fe_arith.S" in done.stderr
    assert "old.h" in done.stderr
    generate("--src", src)
    assert generate("--check", "--src", src).returncode == 0


def test_a_product_of_limbs_that_are_too_large_is_refused():
    field = Radix51(Function("too_large", 2))
    (r,), (a,) = field.struct(0, "r"), field.struct(1, "a", loose=True)
    field.mul(r, a, a)
    a.bound *= 2
    with pytest.raises(BoundError):
        field.mul(r, a, a)


def test_lanes_that_could_overflow_are_refused():
    f = Radix25(VectorCode(Function("too_large", 2), AVX2))
    f.carry(f.mul("fits", f.load_packed(0, 4), f.load_packed(1, 2)))
    for magnitudes in ((1, 3), (40, 2)):
        with pytest.raises(BoundError):
            f.carry(f.mul("does not", *(f.load_packed(i, magnitude) for i, magnitude in enumerate(magnitudes))))


def test_a_factor_above_52_bits_is_refused():
    f = radix51.Radix51(VectorCode(Function("too_large", 2), AVX512_512))
    a = f.load_packed(0)
    f.combination(a[:1], [a])
    with pytest.raises(BoundError, match="52 bits"):
        f.combination([a[0] + a[0]], [a])


@pytest.mark.parametrize(("width", "count", "prefix"), [(16, 8, "xmm"), (32, 16, "ymm"), (64, 32, "zmm")])
def test_vector_width_and_register_count_are_parameters(width, count, prefix):
    code = Function("mul", 3)
    lanes.mul(Radix25(VectorCode(code, replace(AVX2, width=width, register_count=count))))
    text = code.text()
    assert set(re.findall(r"%([xyz]mm\d+)", text)) == {f"{prefix}{i}" for i in range(count)}
    assert re.findall(r"(\d+)\(%rdi\)", text) == [str(width * i) for i in range(5)]
    assert 2 ** int(re.search(r"p2align (\d)", text)[1]) >= width


@pytest.mark.parametrize("folder", ["generate/formulas", "generate/tables", "prove/algebra", "prove/specifications"])
def test_formulas_and_algebra_import_nothing_of_a_cpu(folder):
    imports = [line for file in (ROOT / "scripts" / folder).glob("*.py") for line in file.read_text().splitlines()]
    imports = [line for line in imports if line.startswith(("from ", "import "))]
    assert imports
    assert [line for line in imports if "amd64" in line] == []
