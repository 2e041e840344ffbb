"""implementations.toml, the directories that are written from it, and the layers of src/."""

import subprocess
import sys

import pytest

from generate import library, manifest
from support import DECLARED, ROOT, copy_sources

REF = "crypto_scalarmult/curve25519/ref"
# layer -> the other layers that it may include
BELOW = {
    "common": set(),
    "scalar": {"common"},
    "hash": {"common"},
    "field": {"common"},
    "group": {"common", "scalar", "field"},
    "protocol": {"common", "scalar", "hash", "field", "group"},
    "backend": {"common", "scalar", "hash", "field", "group"},
}
# The fixed names under which shared code includes whichever back end it is built with.
HOOKS = {
    *("backend.h", "fe_limbs.h", "fe_lazy.h", "divstep.h", "ladder_clamped.h"),
    *("quad_backend.h", "ge_lanes_backend.h", "ladder_backend.h", "base_odd_addends.h", "fe_lanes_backend.h"),
}


def generate(tree, *arguments):
    command = [sys.executable, "-m", "generate", "--tree", tree, *arguments]
    done = subprocess.run(command, cwd=ROOT / "scripts", capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.slow
def test_stale_files_are_named_and_mended_and_nobodys_work_is_removed(tmp_path):
    folder = copy_sources(tmp_path) / REF
    (folder / "fe.h").unlink()
    (folder / "old.h").symlink_to("nowhere.h")
    (folder / "architectures").write_text("amd64\n")
    (folder / "mine.c").write_text("int mine;\n")
    (folder.parent / "mytweak").mkdir()

    done = generate(tmp_path, "--check")
    named = {line.split()[0].rpartition("/")[2] for line in done.stderr.splitlines()}
    assert (done.returncode, named) == (1, {"fe.h", "old.h", "architectures", "mine.c", "mytweak"})
    assert generate(tmp_path).stderr.count("is not declared") == 2
    assert {path.name for path in folder.iterdir()} == {"mine.c", *(path.name for path in (ROOT / REF).iterdir())}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('backend = "x87"', 'backend = "x88"', "amd64-x87: there is no back end 'x88'"),
        ('backend = "x87"', 'back_end = "x87"', "unknown field `back_end`"),
        ('"fe_words.c"', '"fe_word.c"', "fe_word.c is in none of its folders"),
        ('fermat = ["', 'fermat = ["fermat", "', "'fermat' holds itself"),
        ('features = ["int128"]', 'features = ["neon"]', "there is no feature 'neon'"),
        ("{ WINDOW_A =", "{ WINDOW =", "there is no number 'WINDOW'"),
        ("[parts]", "[parts", "line"),
    ],
)
def test_a_mistake_in_the_manifest_is_named(tmp_path, old, new, message):
    (tmp_path / "src").symlink_to(ROOT / "src")
    (tmp_path / manifest.NAME).write_text((ROOT / manifest.NAME).read_text().replace(old, new, 1))
    with pytest.raises(manifest.ManifestError, match=message):
        manifest.directories(tmp_path)


def test_a_plan_with_a_unit_that_does_not_exist_is_refused(tmp_path):
    text = (ROOT / manifest.NAME).read_text().replace('ladder = "adx"', 'ladder = "sha512-avx2"')
    (tmp_path / manifest.NAME).write_text(text)
    with pytest.raises(manifest.ManifestError, match="amd64-ifma: there is no unit of sha512-avx2 for 'ladder'"):
        library.generate(ROOT, manifest.read(tmp_path))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("jobs.base =", "jobs.bass =", "no job 'bass'"),
        ('jobs.hash = ["hashblocks.c"', 'jobs.hash = ["hashblock.c"', "no back end has hashblock.c"),
    ],
)
def test_a_mistyped_name_in_the_warm_up_is_refused(tmp_path, old, new, message):
    (tmp_path / manifest.NAME).write_text((ROOT / manifest.NAME).read_text().replace(old, new))
    with pytest.raises(manifest.ManifestError, match=message):
        library.generate(ROOT, manifest.read(tmp_path))


def test_every_source_file_is_used():
    used = {source for directory in DECLARED.values() for source in directory.sources.values()}
    used |= {source for group in library.groups(ROOT, manifest.read()) for source in group.sources}
    present = {file.relative_to(ROOT) for file in (ROOT / "src").rglob("*") if file.is_file()}
    assert {str(file) for file in present if file.parts[1] in BELOW} <= used


@pytest.mark.parametrize("name", DECLARED)
def test_includes_point_down_the_layers(name):
    sources = DECLARED[name].sources
    for source in sources.values():
        layer = source.split("/")[1]
        for header in set(manifest.includes(ROOT / source)) & sources.keys() - HOOKS:
            assert sources[header].split("/")[1] in {layer, *BELOW[layer]}, f"{source} includes {header}"
