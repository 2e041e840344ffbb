"""Code that prints, blocks or meddles fails alone, with its cause, and no process of it outlives the tool."""

import os
import platform
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support import altered, make_tree, rows, tool

FAMILY, CC = "crypto_hashblocks/sha512", ("--cc", "cc -O1")
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("signal", "stdio", "stdlib", "string", "unistd"))
DEAF = "signal(SIGTERM, SIG_IGN); signal(SIGALRM, SIG_IGN); for (;;) pause();"


def at_start(statement):
    return {"start.c": f"{HEADERS}__attribute__((constructor)) static void start(void) {{ {statement} }}\n"}


def in_call(statement):
    changed = altered("src/hash/hashblocks.c", "  return ", f"  {statement}\n  return ")
    return {"hashblocks.c": HEADERS + changed["hashblocks.c"]}


# name -> changed files, and the cause if it fails
UNRULY = {
    "good": ({}, ""),
    "warns": (at_start('fputs("hello\\n", stderr);'), ""),
    "prints": (at_start('puts("hello"); fflush(stdout);'), "prints before main: hello"),
    "mutters": (at_start('printf("he\\033\\377llo");'), "prints before main: he \N{REPLACEMENT CHARACTER}llo"),
    "blocks": (at_start(DEAF), "hangs before main: no answer within 2 s"),
    "reads": (at_start("getchar();"), "hangs before main"),
    "aborts": (at_start("abort();"), "crashes before main: Aborted"),
    "quits": (at_start('fputs("no licence", stderr); exit(4);'), "exits with status 4 before main (no licence)"),
    "gushes": (at_start('for (;;) fprintf(stderr, "%999d\\n", 7);'), "prints more than 16 MiB before main"),
    "floods": (in_call('for (;;) puts("again");'), "prints more than 16 MiB: again"),
    "deaf": (in_call(DEAF), "hangs: no answer within 2 s"),
    "meddles": (in_call('if (write(3, "x\\n", 2)) {}'), "spoils the harness's answer: 'x'"),
    "signals": (in_call("kill(0, SIGTERM);"), "crashes: Terminated"),
    "chatters": (in_call('puts("hello"); return -1;'), "a call returns failure"),
    "unlinked": ({"x.c": "int main(void) { return 0; }\n"}, "multiple definition of `main'"),
}


def guests(folder, entries):
    return ["--with", make_tree(folder, FAMILY, entries) / FAMILY, "--impl", "with", *CC]


@pytest.mark.slow
def test_check_fails_each_alone(tmp_path):
    options = guests(tmp_path, {name: files for name, (files, _) in UNRULY.items()} | {"pipe": {}})
    os.mkfifo(tmp_path / FAMILY / "pipe/log")
    done = tool("check", *options, "--timeout", 2)
    assert done.returncode == 1
    for name, (_, cause) in {**UNRULY, "pipe": ({}, "log is not a plain file")}.items():
        assert rows(done)[name].split()[1] == ("failed" if cause else "ok")
        assert cause in rows(done)[name]


@pytest.mark.slow
def test_one_vector_that_hangs_ends_the_vectors(tmp_path):
    done = tool("check", *guests(tmp_path, {"stuck": in_call("while ((size_t)m % 64 == 1) pause();")}), "--timeout", 2)
    assert (done.returncode, "the remaining vectors were not tried" in done.stdout) == (0, True)


@pytest.mark.slow
def test_bench_times_the_others(tmp_path):
    entries = {name: UNRULY[name][0] for name in ("good", "prints", "blocks")}
    repeats = "static unsigned long long n; n = mlen == 1536 ? n + 1 : 0;"  # only timing repeats a length
    entries["late"] = in_call(repeats + 'while (n > 3) puts("again");')
    options = guests(tmp_path / "tree", entries)
    done = tool("bench", "--quick", "--budget=0", *options, "--timeout", 2, "--out", tmp_path)
    assert done.returncode == 1
    for cause in ("prints before main", "hangs before main", "while being timed, prints more than 16 MiB"):
        assert cause in " ".join(done.stdout.split())
    lines = tool("report", tmp_path, "--format", "csv").stdout.splitlines()[1:]
    assert lines
    assert all(f"{FAMILY}/with/good" in line for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize(("option", "follower"), [("--constant-time", "Valgrind"), ("--tracer", "the tracer")])
def test_a_flood_in_the_constant_time_check_alone(tmp_path, need, option, follower):
    need("valgrind")
    if option == "--tracer" and platform.machine() != "x86_64":
        pytest.skip("needs x86-64")
    flood = 'extern int __wrap_randombytes() __attribute__((weak)); while (__wrap_randombytes) dprintf(2, "%999d", 7);'
    found = rows(tool("check", option, *guests(tmp_path, {"good": {}, "floods": at_start(flood)})))
    assert found["good"].endswith("pass")
    assert found["floods"].endswith(f"prints more than 16 MiB under {follower}")


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_blocked_constructor_ends_with_the_tool(tmp_path, number):
    note = tmp_path / "pid"
    blocked = at_start(f'FILE *f = fopen(getenv("NOTE"), "w"); fprintf(f, "%d", getpid()); fclose(f); {DEAF}')
    command = [sys.executable, "-m", "pace25519", "check", "--timeout=999", *guests(tmp_path, {"blocks": blocked})]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env={**os.environ, "NOTE": str(note)})
    try:
        until(lambda: note.exists() and note.read_text())
        process.send_signal(number)
        assert process.wait(120) in (128 + number, -number)
        until(lambda: not is_running(note.read_text()))
    finally:
        process.kill()
        process.wait()
