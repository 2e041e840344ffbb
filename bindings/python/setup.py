"""Builds libpace25519 with its own makefile, and links it into the extension."""

import os
import re
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

TREE = Path("tree")  # which links to the project's src/
LIBRARY = TREE / "src/library"


class WithLibrary(build_ext):
    def build_extension(self, ext: Extension) -> None:
        # make cannot take a path with spaces, and the checkout's own may have some.
        build = Path(self.build_temp, "library")
        inside = os.path.relpath(build, TREE)
        command = ["make", "-s", f"-j{os.cpu_count()}", "-f", "src/library/library.mk", f"BUILD={inside}", "SHARED=no"]
        subprocess.run([*command, "library"], cwd=TREE, check=True)
        ext.extra_objects = [str(build / "libpace25519.a")]
        self.force = True  # setuptools would not notice a new library
        super().build_extension(ext)


setup(
    version=re.findall(r"VERSION := (.*)", (LIBRARY / "units.mk").read_text("utf-8"))[0],
    ext_modules=[
        Extension(
            "pace25519_crypto._native",
            ["native.c"],
            include_dirs=[str(LIBRARY)],
            extra_link_args=["-Wl,--exclude-libs,ALL,-z,relro,-z,now"],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": WithLibrary},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
