"""Build the wheel and unpack it, which is all that installing a pure Python wheel takes."""

import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from installers.commands import output_of
from installers.project import ROOT, SETTINGS

PACKAGE_FOLDERS: dict[str, str] = SETTINGS["tool"]["setuptools"]["package-dir"]

_BUILD = "from setuptools import build_meta; build_meta.build_wheel('.')"


def install_wheel(target: Path) -> None:
    # In the checkout itself, what an earlier build left behind would leak into the wheel.
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(temporary)
        for name in ("pyproject.toml", SETTINGS["project"]["readme"]):
            shutil.copy(ROOT / name, copy)
        for folder in PACKAGE_FOLDERS.values():
            shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
        output_of(sys.executable, "-c", _BUILD, cwd=copy)
        (wheel,) = copy.glob("*.whl")
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(target)
