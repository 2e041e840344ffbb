"""Runs from several machines, and the package that carries the tool to them."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from made_up import DETAILS, LINES, cells, table
from pace25519 import store
from support import CC, ROOT


def test_runs_merge_by_copying_folders(tmp_path):
    for host in ("one", "two"):
        store.save(tmp_path / host, replace(DETAILS, host=host), [line.replace(" box ", f" {host} ") for line in LINES])
        shutil.copytree(tmp_path / host, tmp_path / "all", dirs_exist_ok=True)
    runs = store.load([tmp_path / "all", tmp_path / "one"])
    assert cells(table(runs, "Machines", 0), "machine") == [("one",), ("two",)]


@pytest.mark.slow
def test_the_documented_recipe_for_gnu_parallel(need, tmp_path):
    need("parallel")
    (recipe,) = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/publishing.md").read_text(), re.DOTALL)
    (tmp_path / "hosts").write_text(":\n")
    # The real tool, held to a short run.
    shorter = f"[ $1 = bench ] && set -- \"$@\" --quick --budget=0 --impl=sha512/ref --cc '{CC}' --host local"
    (tmp_path / "pace25519").write_text(f'#!/bin/sh\n{shorter}\nexec {sys.executable} -m pace25519 "$@"\n')
    (tmp_path / "pace25519").chmod(0o755)
    env = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    subprocess.run(["sh", "-ec", recipe], cwd=tmp_path, env=env, stdin=subprocess.DEVNULL, check=True)
    assert [run.host for run in store.load([tmp_path / "results"])] == ["local"]
    assert "to hash 4096 bytes" in (tmp_path / "site/machine-local.html").read_text()


def test_the_wheel_carries_every_operation():
    included = re.findall(r'^(crypto_\w+) = "pace25519/tree/\1"$', (ROOT / "pyproject.toml").read_text(), re.MULTILINE)
    assert set(included) == {path.name for path in ROOT.glob("crypto_*")}
