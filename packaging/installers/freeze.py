"""Turn the wheel into a program that needs no Python."""

import os
import re
import sys
from ctypes.util import find_library

from installers.commands import apt_install, require, run
from installers.icons import write_icons
from installers.project import NAME, PACKAGING, SYSTEM, emptied, frozen_folder, work_folder
from installers.wheel import install_wheel


def freeze() -> None:
    if SYSTEM == "linux":
        _require_linux_tools()
    work = emptied(work_folder())
    install_wheel(work / "wheel")
    write_icons()
    folders = ["--workpath", work / "analysis", "--distpath", frozen_folder().parent]
    command = [sys.executable, "-m", "PyInstaller", "--log-level=WARN", *folders, PACKAGING / f"{NAME}.spec"]
    # PYTHONPATH puts the wheel ahead of the environment's editable install.
    run(*command, cwd=work, env=os.environ | {"PYTHONPATH": str(work / "wheel")})
    _refuse_lost_imports((work / "analysis" / NAME / f"warn-{NAME}.txt").read_text("utf-8"))


def _require_linux_tools() -> None:
    require({"objdump": "binutils"})
    # Debian's own Python leaves its shared library, which PyInstaller needs, to another package.
    python = f"python3.{sys.version_info.minor}"
    if sys.base_prefix == "/usr" and not find_library(python):
        apt_install(f"lib{python}")


def _refuse_lost_imports(warnings: str) -> None:
    """An import inside a function would otherwise fail only when a user reaches it."""
    if lost := re.findall(rf"^excluded module named (\S+) - .*\b{NAME}\.", warnings, re.MULTILINE):
        raise SystemExit(f"The program imports {', '.join(lost)}, which installers/contents.py leaves out.")
