"""Builds libgelatin with the project's Makefile, and puts it inside the package."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

PROJECT = Path(__file__).resolve().parents[2]
BUILD = os.environ.get("GELATIN_BUILD", "build")


class BuildLibrary(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return os.path.join(*fullname.split(".")) + ".so.1"

    def build_extension(self, ext: Extension) -> None:
        subprocess.run(["make", "-s", f"-j{os.cpu_count() or 1}", f"BUILD={BUILD}", "lib"], cwd=PROJECT, check=True)
        target = Path(self.get_ext_fullpath(ext.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PROJECT / BUILD / "libgelatin.so", target)


# setuptools would otherwise leave its working files among the source.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        version=(PROJECT / "src/include/gelatin/base.h").read_text("utf-8").split('GEL_VERSION "')[1].split('"')[0],
        ext_modules=[Extension("gelatin.libgelatin", sources=[])],
        cmdclass={"build_ext": BuildLibrary},
        options={"build": {"build_base": scratch}, "egg_info": {"egg_base": scratch}},
    )
