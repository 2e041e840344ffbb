"""libFuzzer compares the implementations: for a few seeded runs here, and for FUZZ_SECONDS each in `make fuzz`."""

import os
import re
import subprocess

import pytest

from pace25519.atomic import write_files
from pace25519.building import sources
from pace25519.checking import known_answers
from sanitized import sanitizing_compiler
from support import C_FIXTURES, FUZZ_SECONDS, ROOT, altered, builder, libraries, make_tree, runnable, under

pytestmark = pytest.mark.slow

# name -> its C file's target, its primitive, the runs beyond the seeds in a short test
TARGETS = {
    "open": ("open", "crypto_sign/ed25519", 500),
    "open-252": ("open", "crypto_sign/ed252", 500),
    "batch": ("batch", "crypto_sign/ed25519", 60),
    "ladder": ("ladder", "crypto_scalarmult/curve25519", 1000),
    "ladder-252": ("ladder", "crypto_dh/curve252", 1000),
}
HONEST, SPOILED, REPEAT = 1, 2, 16  # the flags of fuzz_entry.h


def seeds(target, family):
    cases = known_answers.cases(family)
    if target == "ladder":
        return [c.input + c.key if c.function == "agree" else c.key + c.input for c in cases]
    opens = [case for case in cases if case.function == "open" and len(case.input) < 256]

    def entry(case, flags=0):
        return bytes([flags, len(case.input)]) + case.key + case.input + b"\x30\x01" * bool(flags & SPOILED)

    if target == "open":
        return [*map(entry, opens), entry(opens[0], HONEST), entry(opens[0], HONEST | SPOILED)]
    valid = [entry(case, 3 * REPEAT) for case in opens if case.output is not None]
    return [
        *(
            entry(opens[0], HONEST + 7 * REPEAT) + b"".join(map(entry, opens[at : at + 4]))
            for at in range(0, len(opens), 4)
        ),
        *(b"".join(valid[at : at + 4]) for at in range(0, len(valid), 4)),
    ]


def fuzz(compiler, target, contestants, corpus, *options):
    """The contestants are lists of libraries, by name. Their links in the corpus's folder name them in a report."""
    paths = [corpus.parent / f"{name.replace('/', '-')}.so" for name in contestants]
    for path, found in zip(paths, contestants.values(), strict=True):
        path.unlink(missing_ok=True)
        path.symlink_to(builder().link(compiler, ["-shared", "-Wl,-Bsymbolic"], found))
    objects = builder().harness(compiler, [C_FIXTURES / name for name in (f"fuzz_{target}.c", "fuzz.c")])
    program = builder().link(compiler, [*objects, "-fsanitize=fuzzer", "-rdynamic"])
    # A process inherits its parent's peak of resident memory, so only single allocations can be limited.
    limits = ["-timeout=60", "-rss_limit_mb=0", "-malloc_limit_mb=2048"]
    return subprocess.run(
        [program, corpus, *limits, "-print_final_stats=1", f"-artifact_prefix={corpus.parent}/", *options],
        env={**os.environ, "FUZZ_LIBRARIES": ":".join(map(str, paths))},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def sow(folder, inputs):
    write_files(folder / "corpus", {f"seed-{i}": content for i, content in enumerate(inputs)})
    return folder / "corpus"


@pytest.mark.parametrize("name", TARGETS)
def test_the_implementations_agree(name, need, tmp_path):
    (target, family, runs), compiler = TARGETS[name], sanitizing_compiler(need)
    contestants = {each: libraries(each, compiler) for each in runnable(under(family), compiler)}
    inputs = seeds(target, family)
    if FUZZ_SECONDS:
        corpus, options = sow(ROOT / ".pytest_cache/fuzz" / name, inputs), [f"-max_total_time={FUZZ_SECONDS}"]
    else:
        corpus, options = sow(tmp_path, inputs), ["-seed=1", f"-runs={len(inputs) + runs}"]
    done = fuzz(compiler, target, contestants, corpus, *options)
    assert done.returncode == 0, done.stderr[-4000:]
    summary = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", done.stderr)
    print(f"\n{name}: {summary[1]} inputs through {len(contestants)} implementations, {summary[2]} edges covered")


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "what"),
    [
        (
            "ladder",
            "x25519.c",
            "clamp(scalar);",
            "clamp(scalar); scalar[1] ^= call->in[3] == 255;",
            "the shared secret",
        ),
        ("open", "open.h", "(smlen < 64)", "(smlen < 64 || smlen % 4 == 1)", "open"),
        ("batch", "batch.c", "ge_has_small_order(sum)", "r.count > 2 || ge_has_small_order(sum)", "open_batch"),
    ],
)
def test_a_planted_fault_is_found(name, file, old, new, what, need, tmp_path):
    """The one seed does not show it, so the fuzzer has to search."""
    (target, family, _), compiler = TARGETS[name], sanitizing_compiler(need)
    good = libraries(f"{family}/ref", compiler)
    (mutant,) = sources.find(
        make_tree(tmp_path / "tree", family, {"mutant": altered(f"{family}/ref/{file}", old, new)})
    )
    contestants = {"ref": good, "mutant": [builder().library(mutant, compiler), *good[1:]]}
    corpus = sow(tmp_path, [bytes([HONEST + 3 * REPEAT, 2]) + bytes(34)])
    assert fuzz(compiler, target, contestants, corpus, "-runs=0").returncode == 0
    done = fuzz(compiler, target, contestants, corpus, "-seed=1", "-runs=20000")
    assert re.search(f"DISAGREEMENT in .*mutant.so: .*{what}", done.stderr), done.stderr[-2000:]
