"""SUPERCOP's data files, however they were saved."""

import bz2
import gzip
import io
import lzma
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from made_up import LINES, REAL_DATA, START, USUAL, block, command, rows, said, start_of, tried, write
from pace25519 import report, store
from pace25519.data import reader
from pace25519.data.lines import MAX_LINE, Lines
from pace25519.data.unpacking import CHUNK
from pace25519.errors import InputError

TEXT = "".join(LINES).encode()
OTHER = "".join(LINES).replace(" box ", " other ").encode()
OLD = "20110629 box amd64 20110701 crypto_sign ed25519"


@pytest.fixture
def load(tmp_path):
    def read(content, *primitives):
        (tmp_path / "file").write_bytes(content if isinstance(content, bytes) else "".join(content).encode())
        return store.load([tmp_path / "file"], primitives)

    return read


@pytest.mark.parametrize("chunk", [7, CHUNK])
@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + TEXT.replace(b"\n", b" \r\n\r\n"),
        TEXT.replace(b"\n", b"\r"),
        TEXT.decode().encode("utf-16"),
        TEXT.replace(b"\n", b"\x00\n\x00\xef\xbb\xbf") + b"\x1a",
        gzip.compress(TEXT + b"+ a log line\n"),
        gzip.compress(TEXT[:100]) + gzip.compress(TEXT[100:]) + bytes(20),
        lzma.compress(TEXT[:100]) + lzma.compress(TEXT[100:]),
        bz2.compress(TEXT[:100]) + bz2.compress(TEXT[100:]),
    ],
    ids=["windows", "mac", "utf-16", "stray", "gzip", "members", "xz", "bzip2"],
)
def test_a_file_reads_the_same_however_it_was_saved(load, content, chunk, capsys, monkeypatch):
    expected = load(TEXT)
    monkeypatch.setattr("pace25519.data.unpacking.CHUNK", chunk)
    assert load(content) == expected
    assert capsys.readouterr().err == ""


def test_hosts_in_one_file_stay_apart_even_line_by_line(load):
    mixed = b"".join(a + b for a, b in zip(OTHER.splitlines(True), TEXT.splitlines(True), strict=True))
    assert load(mixed) == load(TEXT + OTHER) == load(TEXT) + load(OTHER)


def test_repeats_are_pooled_and_nothing_else_is(load):
    lines = block("a", "cycles 59 10 +0", "cycles 59 30 +0+0+0")
    lines += block("a", "cycles 59 1", compiler="clang") + block("a", "cycles 59 1", counter="amd64-pmc")
    for old, new in (("constbranchindex", "timingleaks"), ("amd64", "x86"), ("box", "other")):
        lines += block("a", "cycles 59 1", start=START.replace(old, new))
    assert [row["samples"] for row in rows(load(lines))] == ["4", *["1"] * 5]


def test_the_format_of_2011(load):
    lines = [f"{OLD} try 1a2b ok 5000 9 2400000000 crypto_sign/ed25519/ref gcc_-O2\n"]
    lines += block("a", "cycles 59 20 10 20 30 40 ", "bytes 59 123 123 123 ", counter="amd64cpuinfo", start=OLD)
    assert [(r["metric"], r["q2"], r["samples"], r["security"], r["counter"]) for r in rows(load(lines))] == [
        ("try", "5000", "1", "", "amd64cpuinfo"),
        ("cycles", "25", "4", "", "amd64cpuinfo"),
        ("bytes", "123", "2", "", "amd64cpuinfo"),
    ]


def test_a_try_line_that_is_broken_in_two_is_mended(load, capsys):
    broken = [f"{OLD} try\n", "\t    badc0de fails 5000 9 2400000000 crypto_sign/ed25519/ref gcc_-O2\n"]
    (run,) = load(broken)
    assert [(f.build.short_name, f.lines) for f in run.data.failures] == [("ref", ("wrong checksum badc0de",))]
    assert len(load(broken + block("a", "cycles 8 1", start=start_of("crypto_hash/md5")), "md5")) == 1
    assert capsys.readouterr().err == ""
    assert load([broken[0], *LINES]) == load(LINES)
    assert "file:1: skipped" in capsys.readouterr().err


@pytest.mark.parametrize(
    "bad",
    [
        f"{START} cycles 59 1 +x",
        f"{START} cycles 59",
        f"{START} cycles 59 1\N{ARABIC-INDIC DIGIT ONE}",
        f"{START} cycles 59 9{'9' * 400}",
        f"{START} try aa ok many 1 1 a b",
        f"{START} objsize a b 1 2",
        f"{START} tryfails a",
        f"{START} 12 34",
        f"{START}",
        f"{start_of('crypto_hash/md5')} cycles 59 1",
        "junk",
    ],
)
def test_a_malformed_line_is_skipped_with_its_place(load, bad, capsys):
    assert load([*LINES[:4], f"{bad}\n", *LINES[4:]]) == load(LINES)
    assert "file:5: skipped a line" in capsys.readouterr().err


@pytest.mark.parametrize("lost", [4, 6])
def test_a_lost_name_does_not_give_figures_to_the_build_before(load, lost):
    lines = [*LINES[:lost], "junk\n", *LINES[lost + 1 :]]
    assert [(row["implementation"], row["samples"]) for row in rows(load(lines))] == [("crypto_sign/ed25519/slow", "4")]


MEASURED = block("a", *(f"{metric} 59 1000 -20-10-10+0+0+10+10+200" for metric in ("cycles", "open_cycles")))


def test_a_whole_last_line_needs_no_line_end(load, capsys):
    for lines in (MEASURED, [*MEASURED, "+ model name : Fast CPU\n"]):
        assert load("".join(lines).rstrip()) == load(lines)
    assert capsys.readouterr().err == ""


def test_a_last_line_that_lost_samples_is_left_out(load, capsys):
    assert rows(load("".join(MEASURED)[:-15])) == rows(load(MEASURED[:-1]))
    assert "the file is cut off" in capsys.readouterr().err


def test_a_last_line_that_may_be_whole_is_taken_with_a_warning(load, capsys):
    assert load(TEXT[:-1]) == load(TEXT)
    assert "the last line has no line end" in capsys.readouterr().err


def test_a_run_of_several_days_is_one_run_with_its_log(load):
    later = block("a", "cycles 8 1", start=start_of("crypto_verify/8").replace("20261225", "20261228"))
    log = ["+ model name\t: Fast CPU\n", "+ /sys/devices/system/cpu/intel_pstate/no_turbo:1\n"]
    for wanted in ((), ("ed25519",)):
        (run,) = load([*LINES, *later, *log], *wanted)
        assert (run.details.machine.cpu, run.details.boost.boost) == ("Fast CPU", "off")


@pytest.mark.parametrize("pack", [lambda data: gzip.compress(data, 0)[:-8], lambda data: lzma.compress(data)[:-8]])
def test_a_cut_off_file_gives_what_is_whole_and_says_so(load, pack, capsys):
    runs = load(pack(TEXT[:-2]))  # the last figure has lost a digit
    assert f"file:{len(LINES)}: the file is cut off" in capsys.readouterr().err
    assert rows(runs) == rows(load(LINES[:-1]))
    assert "was cut off" in report.render("text", runs)


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress])
def test_compressed_data_that_is_damaged_or_joined_to_text_is_refused(load, pack):
    packed = pack(TEXT)
    for content in (packed[:-7] + bytes([packed[-7] ^ 1]) + packed[-6:], packed + OTHER):
        with pytest.raises(InputError, match="file is damaged, or joined to another kind of file"):
            load(content)


@pytest.mark.parametrize(
    "content", [OTHER + gzip.compress(TEXT), gzip.compress(gzip.compress(TEXT))], ids=["cat", "twice"]
)
def test_gzip_within_a_file_is_refused(load, content):
    with pytest.raises(InputError, match="file has gzip data within it"):
        load(content)


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:xz", "zip"])
def test_tar_and_zip_are_refused_by_name(tmp_path, mode):
    data, archive = write(tmp_path / "data", LINES), tmp_path / "archive"
    with zipfile.ZipFile(archive, "w") if mode == "zip" else tarfile.open(archive, mode) as packed:
        (packed.write if mode == "zip" else packed.add)(data)
    with pytest.raises(InputError, match=f"archive is a {'zip' if mode == 'zip' else 'tar'} archive; unpack it"):
        store.load([archive])


def test_a_file_that_a_browser_unpacked_is_read_under_its_old_name(load, tmp_path):
    assert store.load([write(tmp_path / "data.gz", LINES)]) == load(TEXT)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress])
def test_a_billion_empty_lines_are_refused_near_their_start(pack):
    bomb = io.BytesIO(pack(b"\n" * 10**6) * 1000)
    with pytest.raises(InputError, match="in unpacks to more than 500 times its size"):
        reader.read(Lines(bomb, "in"))
    assert bomb.tell() < 100_000


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (TEXT + b"\xff\xfe\n", "file:10: bytes that are not text were read as U+FFFD here, and in 1 more"),
        (TEXT.replace(b"\n", b"\xe9\n", 1), "file:1: bytes that are not text"),
        (TEXT + b"\xe2\x82", "file:10: bytes that are not text"),
        (TEXT.decode().encode("utf-16") + b"\x00\xdc\n\x00", "file:10: bytes that are not text"),
    ],
    ids=["a line", "after a line", "at the end", "utf-16"],
)
def test_bytes_that_are_not_text_are_reported_with_their_place(load, content, place, capsys):
    assert load(content) == load(TEXT)
    assert place in capsys.readouterr().err


@pytest.mark.parametrize(
    "content", [b"", b"\n\n", b"a,b\n1,2\n", b"\x7fELF\0\0\n" * 9, gzip.compress(b"", mtime=0), b"+ log\n"]
)
@pytest.mark.parametrize("verb", ["report", "import"])
def test_an_empty_or_foreign_file_is_named(tmp_path, content, verb, capsys):
    (tmp_path / "odd.bin").write_bytes(content)
    done = command(capsys, verb, tmp_path / "odd.bin", "--out", tmp_path / "out")
    assert (done.status, done.out) == (2, "")
    assert "odd.bin holds no SUPERCOP data" in done.err
    assert not (tmp_path / "out").exists()


def test_a_line_above_the_limit_is_refused_without_reading_on(load):
    endless = io.BytesIO(TEXT + b"x" * 8 * MAX_LINE)
    with pytest.raises(InputError, match=f"in:{len(LINES) + 1}: the line is longer than 1 MiB"):
        reader.read(Lines(endless, "in"))
    assert endless.tell() < 2 * MAX_LINE
    assert load(TEXT + b"+" * MAX_LINE + b"\n") == load(TEXT)
    with pytest.raises(InputError, match="longer than 1 MiB"):
        load(gzip.compress(TEXT + b"+" * (MAX_LINE + 1) + b"\n"))


def test_only_malformed_lines_in_a_row_end_the_reading(load, monkeypatch):
    monkeypatch.setattr(reader, "MAX_SKIPPED_IN_A_ROW", 5)
    assert load(["junk\n"] * 5 + LINES + ["junk\n"] * 5) == load(LINES)
    with pytest.raises(InputError, match="file:15: more than 5 lines in a row are not SUPERCOP data"):
        load(LINES + ["junk\n"] * 99)


def test_unwanted_lines_take_no_memory(load):
    unwanted = "".join(block("a", *[f"cycles 8 1 {'+1' * 500}"] * 20_000, start=start_of("crypto_hash/md5"))).encode()
    packed = gzip.compress(unwanted + TEXT, 1)
    tracemalloc.start()
    runs, peak = load(packed, "ed25519"), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert runs == load(TEXT)
    assert peak < len(unwanted) / 5


@pytest.mark.parametrize(
    ("glob", "expected"),
    [
        ("ed25519", {"ed25519"}),
        ("ed*", {"ed25519", "ed448"}),
        ("crypto_hash/*", {"md5"}),
        ("crypto_sign/ed448", {"ed448"}),
    ],
)
def test_primitives_are_chosen_by_name_or_pattern(load, glob, expected):
    lines = LINES + [
        x for f in ("crypto_sign/ed448", "crypto_hash/md5") for x in block("a", "cycles 8 1", start=start_of(f))
    ]
    assert {row["primitive"] for row in rows(load(lines, glob))} == expected
    with pytest.raises(InputError, match=r"primitive 25519 in .*file"):
        load(lines, "25519")


CPU = "+ /sys/devices/system/cpu"


@pytest.mark.parametrize(
    ("log", "verdict"),
    [
        ([], "unknown"),
        ([f"+ === Fri === grep . /dev/null {CPU[2:]}/intel_pstate/no_turbo", "+ grep: No such file"], "unknown"),
        ([f"{CPU}/intel_pstate/no_turbo:1"], "off"),
        ([f"{CPU}/intel_pstate/no_turbo:0"], "on"),
        ([f"{CPU}/cpu0/cpufreq/cpb:0", f"{CPU}/cpu1/cpufreq/cpb:0"], "off"),
        ([f"{CPU}/cpu0/cpufreq/cpb:0", f"{CPU}/cpu1/cpufreq/cpb:1"], "on"),
    ],
)
def test_a_log_speaks_for_the_run_that_it_follows(load, log, verdict):
    text = "".join(f"{line}\n" for line in ("+ model name\t: Fast  CPU", *log)).encode()
    box, other = (run.details for run in load(TEXT + text + OTHER))
    assert (box.machine.cpu, box.boost.boost) == ("Fast CPU", verdict)
    assert (other.machine.cpu, other.boost.boost) == ("unknown CPU", "unknown")


def test_a_log_is_read_although_the_lines_before_it_are_unwanted(load):
    lines = [*LINES, *block("a", "cycles 8 1", start=start_of("crypto_hash/md5")), "+ Model name:   Neoverse-N1\n"]
    assert load(lines, "ed25519")[0].details.machine.cpu == "Neoverse-N1"


def test_a_tree_a_host_folder_a_file_and_standard_input_agree(tmp_path, capsys, monkeypatch):
    data = write(tmp_path / "supercop/bench/box/data", LINES)
    for other in ("do", "crypto_hash/md5/data", "bench/box/work/data", "bench/idle/data"):
        write(tmp_path / "supercop" / other, [])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TEXT))))
    file, *others = (command(capsys, "report", path) for path in (data, data.parent, "-", tmp_path / "supercop"))
    assert "to sign 59 bytes" in file.out
    assert [(done.status, done.out) for done in others] == [(0, file.out)] * 3
    assert [done.err.count("holds no SUPERCOP data") for done in others] == [0, 0, 1]


SAMPLE = "".join(LINES + tried("a", 5) + said("objsize", "a", "1 2 3 a.o") + said("tryfails", "b", "error 1"))
TOKENS = ["0", "-", "-7", "+0", "9" * 18, "\n", "", "try", "cycles", "compiler", "code_size", "/", USUAL]


@settings(max_examples=120)
@given(st.lists(st.tuples(st.integers(0, SAMPLE.count(" ")), st.sampled_from(TOKENS)), max_size=6))
def test_no_damage_to_the_fields_crashes_a_report(changes):
    fields = SAMPLE.split(" ")
    for place, token in changes:
        fields[place] = token + "\n" * ("\n" in fields[place])
    parts = reader.read(Lines(io.BytesIO(" ".join(fields).encode()), "in"))
    runs = [store.Run(part.name, part.records.data(), part.details()) for part in parts]
    assert report.render("json", runs).count('"origin": "supercop"') == len(runs) > 0


@pytest.mark.skipif(not REAL_DATA.exists(), reason="needs real SUPERCOP output in ../shared")
def test_real_files_read_cleanly_and_give_supercops_own_centres(capsys):
    runs = store.load([REAL_DATA])
    assert ["'SOURCES.md'" in line for line in capsys.readouterr().err.splitlines()] == [True]
    assert [run.host for run in runs] == ["c5metal", "desktop", "epyc", "graviton2"]
    lines = gzip.decompress((REAL_DATA / "20260330-amd64-full-run.data.gz").read_bytes()).decode().splitlines()
    centres = {(w[12], w[13]): int(w[9]) for w in map(str.split, lines) if w[6:7] == ["try"]}
    ours = {(r["implementation"], r["compiler"]): float(r["q2"]) for r in rows(runs[2:3]) if r["metric"] == "try"}
    assert ours == pytest.approx(centres, abs=1)
