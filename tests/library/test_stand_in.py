"""The library's IFMA units on the stand-in, so that a CPU without IFMA runs their C and their formulas."""

import re
import shutil
import subprocess

import pytest

import answers
from built import HERE, Driver, installed, native_backends
from generate import library, manifest, stand_in
from pace25519.atomic import write_files
from pace25519.building.build import HARNESS
from support import ROOT


@pytest.mark.slow
def test_every_answer(tmp_path):
    if "amd64-avx2" not in native_backends():
        pytest.skip("the stand-in needs AVX2 and ADX")
    shared, *backends = library.groups(ROOT, manifest.read(ROOT))
    (ifma,) = (group for group in backends if group.name == "ifma")
    files = stand_in.REPLACEMENTS["ifma"](
        {path.rpartition("/")[2]: (ROOT / path).read_bytes() for path in ifma.sources}
    )
    write_files(tmp_path, files | {"config.h": b""})
    flags = [flag for flag in ifma.flags if not flag.startswith(("-I", "-include", "-mavx512"))]
    flags += ["-I.", f"-I{ROOT}/src/library", "-DCRYPTO_NAMESPACE(name)=pace25519_internal_ifma_##name"]
    subprocess.run(["cc", "-O1", "-w", "-c", *flags, *sorted(tmp_path.glob("*.c"))], cwd=tmp_path, check=True)

    # The plan for IFMA on any kind of CPU needs nothing here, and those before it can never be chosen.
    (tmp_path / "own").mkdir()
    shutil.copy(ROOT / "src/library/dispatch.c", tmp_path / "own")
    plans = re.sub("CPU_INTEL|CPU_ICE_LAKE", "128", (ROOT / "src/library/plans.h").read_text())
    (tmp_path / "own/plans.h").write_text(re.sub(r'("amd64-ifma", \{)\w+, \w+', r"\g<1>0, 0", plans))
    command = ["cc", "-O1", *shared.flags, f"-I{HARNESS}", "-DSTACK=(1 << 22)", "-pthread", "-o", tmp_path / "driver"]
    command += ["-DCRYPTO_NAMESPACE(name)=pace25519_internal_shared_##name", "-Wl,--wrap=malloc,--wrap=syscall"]
    # These objects have no marks for the warm-up, so it gets empty ones.
    tables = "".join(path.read_text() for path in (ROOT / "src/library/tables").iterdir())
    marked = set(re.findall(r"BOTH_EXTENTS\((\w+_ifma_\w+)", tables))
    ends = ("code_start", "code_end", "constants_start", "constants_end")
    command += (f"-Wl,--defsym={name}_{end}=main" for name in marked for end in ends)
    inputs = [tmp_path / "own/dispatch.c", HERE / "driver.c", HARNESS / "guard.c", *tmp_path.glob("*.o")]
    subprocess.run([*command, *inputs, installed("plain") / "lib/libpace25519.a"], cwd=ROOT, check=True)

    driver = Driver("plain")
    driver.command = [tmp_path / "driver"]
    assert driver.ask(["backend"]) == [["amd64-ifma"]]
    answers.require_everything(driver)
    answers.require_many(driver, [3, 4, 5, 6, 8, 16, 23])
