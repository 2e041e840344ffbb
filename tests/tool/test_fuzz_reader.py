"""Hypothesis on the data reader: a few seeded examples here, and new ones for FUZZ_SECONDS each in `make fuzz`."""

import contextlib
import gzip
import io
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from made_up import LINES, block, said, tried
from pace25519 import report, store
from pace25519.errors import InputError
from support import FUZZ_SECONDS

# The samples of one line, by its length
MEASUREMENTS = st.dictionaries(
    st.integers(0, 10**5), st.lists(st.integers(1, 10**12), min_size=1, max_size=8), min_size=1, max_size=6
)
PACKINGS = st.sampled_from([bytes, gzip.compress, lambda text: text.replace(b"\n", b" \r\n")])
SAMPLE = "".join(
    LINES
    + block("a", "open_cycles 59 7 6 7 8", "open_batch64_cycles 59 640 +0+1", "code_size - 5 +0", "outputbytes 64")
    + tried("a", 5)
    + tried("b", 5, verdict="fails")
    + said("objsize", "a", "1 2 3 a.o")
    + said("timecop_fail", "a", "error 99")
    + ["+ model name : Made Up\n", "+ cpu MHz : 1000\n"]
).encode()
# Where, how many bytes go, and what comes instead
EDITS = st.tuples(
    st.integers(0, len(SAMPLE)),
    st.integers(0, 20),
    st.binary(max_size=6) | st.text("0123456789+-/. \n", max_size=24).map(str.encode),
)


def explore(check, *strategies):
    examples = 0

    @settings(max_examples=100, derandomize=not FUZZ_SECONDS)
    @given(st.tuples(*strategies))
    def one_round(arguments):
        nonlocal examples
        examples += 1
        check(*arguments)

    end = time.monotonic() + FUZZ_SECONDS
    one_round()
    while time.monotonic() < end:
        one_round()
    return examples


@pytest.fixture
def load(tmp_path):
    """The runs in a file with this content; none if it is refused with a message."""

    def read(content):
        (tmp_path / "data").write_bytes(content)
        with contextlib.suppress(InputError), contextlib.redirect_stderr(io.StringIO()):
            return store.load([tmp_path / "data"])
        return []

    return read


def written(measurements, *, offsets):
    def fields(samples):
        return "".join(f"{sample - samples[0]:+d}" for sample in samples) if offsets else " ".join(map(str, samples))

    lines = (f"cycles {length} {samples[0]} {fields(samples)}" for length, samples in measurements.items())
    return [line.encode() for line in block("a", *lines)]


def samples_in(runs):
    return {m.length: list(m.samples) for run in runs for m in run.data.measurements}


def test_samples_come_back_exactly_whatever_lies_between_the_lines(load):
    def check(measurements, offsets, junk, pack):
        lines = written(measurements, offsets=offsets)
        lines.insert(-1, b"?" + junk + b"\n")
        assert samples_in(load(pack(b"".join(lines)))) == measurements

    junk = st.text(max_size=40).map(str.encode)
    print(f"\nreader, exact: {explore(check, MEASUREMENTS, st.booleans(), junk, PACKINGS)} inputs")


def test_a_file_cut_anywhere_gives_only_whole_measurements(load):
    def check(measurements, offsets, cut, pack):
        content = pack(b"".join(written(measurements, offsets=offsets)))
        found = list(samples_in(load(content[:-cut])).items())
        # A plain file's last line may look whole. test_reader.py has the ways to tell.
        assert all(
            measurements[length] == samples for length, samples in found[: -1 if content.startswith(b"2026") else None]
        )

    print(f"\nreader, cut: {explore(check, MEASUREMENTS, st.booleans(), st.integers(1, 200), PACKINGS)} inputs")


def test_damaged_bytes_give_a_message_or_a_report_and_never_a_traceback(load):
    def damage(content, edits):
        for at, gone, new in edits:
            content = content[: at % len(content)] + new + content[at % len(content) + gone :]
        return content

    def check(before, pack, after, kind):
        if runs := load(damage(pack(damage(SAMPLE, before)), after)):
            assert report.render(kind, runs).encode()

    kinds = st.sampled_from([kind for kind in report.FORMATS if kind != "html"])  # its plots take seconds
    count = explore(check, st.lists(EDITS, max_size=8), PACKINGS, st.lists(EDITS, max_size=1), kinds)
    print(f"\nreader, damaged: {count} inputs")
