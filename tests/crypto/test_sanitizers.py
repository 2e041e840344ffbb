"""The checksums, the vectors and large batches under ASan and UBSan. They see the C, and not the assembly."""

import pytest

from pace25519.building import sources
from pace25519.building.operations import BATCHES
from pace25519.errors import CheckError
from sanitized import sanitizing_compiler
from support import IMPLEMENTATIONS, STOPWATCH, altered, builder, libraries, make_tree, verify

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", IMPLEMENTATIONS)
def test_nothing_is_reported(name, need):
    implementation, compiler = IMPLEMENTATIONS[name], sanitizing_compiler(need)
    found = libraries(name, compiler)
    program = builder().worker(implementation, compiler, found)
    assert verify(implementation, [program], found[0].exports)
    if "open_batch" in found[0].exports:
        with STOPWATCH.worker([program]) as worker:
            for size in (16, 64, 256, 1024, 2048):  # each width of bucket, and more than one chunk
                assert worker.time(BATCHES[size])


@pytest.mark.parametrize(
    ("statement", "report"),
    [
        ("volatile char bytes[4], *volatile p = bytes; p[4] = 0;", "stack-buffer-overflow"),
        ("volatile int n = 0x7fffffff; n = n + 1;", "signed integer overflow"),
    ],
)
def test_a_fault_is_reported(tmp_path, need, statement, report):
    files = altered("src/hash/hashblocks.c", "  return ", f"  {statement}\n  return ")
    (mutant,) = sources.find(make_tree(tmp_path, "crypto_hashblocks/sha512", {"mutant": files}))
    compiler = sanitizing_compiler(need)
    with pytest.raises(CheckError, match=report):
        verify(mutant, [builder().worker(mutant, compiler, [builder().library(mutant, compiler)])])
