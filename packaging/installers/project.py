"""What every download needs to know about the project, and where a build puts things."""

import platform
import runpy
import shutil
import tomllib
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent.parent
ROOT = PACKAGING.parent
DIST = ROOT / "dist"
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))

NAME: str = SETTINGS["project"]["name"]
SUMMARY: str = SETTINGS["project"]["description"].rstrip(".")
VERSION: str = runpy.run_path(str(ROOT / NAME / "__init__.py"))["__version__"]
SYSTEM = {"Darwin": "macos", "Windows": "windows"}.get(platform.system(), "linux")
LICENCES = "THIRD-PARTY-LICENCES.txt"

_MOST_MEGABYTES = 120


def work_folder(system: str = SYSTEM) -> Path:
    return ROOT / "build" / "installers" / system


def frozen_folder(system: str = SYSTEM) -> Path:
    return work_folder(system) / "frozen" / (f"{NAME}.app" if system == "macos" else NAME)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def report_size(download: Path) -> None:
    megabytes = download.stat().st_size / 1e6
    if megabytes > _MOST_MEGABYTES:
        raise SystemExit(f"{download} is {megabytes:.1f} MB, and the limit is {_MOST_MEGABYTES} MB.")
    print(f"{download}: {megabytes:.1f} MB")
