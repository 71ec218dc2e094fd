"""A Windows with Python in it, made from Wine and conda-forge, and kept between runs."""

import os
import re
import shutil
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from installers.commands import output_of, require, run
from installers.project import ROOT, SETTINGS, emptied

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "regworkbench-wine"
_PREFIX, _PYTHON, _TOOLS = _CACHE / "prefix", _CACHE / "python", _CACHE / "tools"
_SYSTEM32 = _PREFIX / "drive_c/windows/system32"
_LOCK = ROOT / "requirements.lock"
_PYTHON_VERSION = "3.11"  # 3.12 asks WMI for the Windows version, which Wine 8 cannot answer
_ICU_VERSION = 78
_MINGW = "x86_64-w64-mingw32"

# Windows Python needs a pipe for its output, and Wine's server must stop before its display does.
_WINE = 'set -o pipefail; wine "$@" </dev/null 2>&1 | cat; status=$?; wineserver --wait; exit $status'


def run_python(*arguments: str, folder: Path = ROOT) -> None:
    _wine(_PYTHON / "python.exe", *arguments, folder=folder)


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def prepare() -> None:
    require(
        {
            "wine": "wine",
            "wineserver": "wine64",
            "xvfb-run": "xvfb",
            "xauth": "xauth",
            f"{_MINGW}-ld": "binutils-mingw-w64-x86-64",
        }
    )
    wanted = [*SETTINGS["project"]["dependencies"], "pip"]
    wanted += [name for group in ("test", "installer") for name in SETTINGS["dependency-groups"][group]]
    _once("windows", f"{_PYTHON_VERSION} {_ICU_VERSION}", _make_windows)
    _once("packages", _LOCK.read_text("utf-8") + repr(wanted), lambda: _install_packages(wanted))


def _once(name: str, inputs: str, step: Callable[[], None]) -> None:
    stamp, state = _CACHE / f"{name}.done", sha256(inputs.encode()).hexdigest()
    if not stamp.exists() or stamp.read_text("utf-8") != state:
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(state, "utf-8")


def _wine(*command: str | Path, folder: Path = ROOT) -> None:
    environment = os.environ | {
        "LC_ALL": "C.UTF-8",  # Wine spells file names in the locale's encoding
        "WINEPREFIX": str(_PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=;ucrtbase=n,b;mscms=n,b",
        "WINEPATH": windows_path(_PYTHON / "Library/bin"),
        "PYTHONIOENCODING": "utf-8",
    }
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24"]
    run(*display, "bash", "-c", _WINE, "wine", *command, env=environment, cwd=folder)


def _from_conda_forge(folder: Path, package: str, *options: str) -> None:
    channel = ["--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--quiet", "--yes", "--prefix", folder, *channel, *options, package)


def _make_windows() -> None:
    if not shutil.which("micromamba"):
        raise SystemExit("Install micromamba first. It fetches Python for Windows.")
    emptied(_CACHE)
    _from_conda_forge(_TOOLS, "uv")
    _from_conda_forge(_PYTHON, f"python={_PYTHON_VERSION}", "--platform", "win-64")
    shutil.rmtree(_PYTHON / "lib", ignore_errors=True)  # to Wine, this would be the same folder as Lib
    _wine("winecfg", "-v", "win10")
    # Otherwise a crash waits for someone to close the debugger's window.
    debugger = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug"
    _wine("reg", "add", debugger, "/v", "Debugger", "/d", "", "/f")
    _add_what_wine_lacks()


def _add_what_wine_lacks() -> None:
    """Parts of Windows 10 that numpy, Qt and Rust extensions call. They never enter a download."""
    shutil.copy(_PYTHON / "ucrtbase.dll", _SYSTEM32)
    _from_conda_forge(_CACHE / "icu", f"icu={_ICU_VERSION}", "--platform", "win-64")
    for part in ("uc", "dt"):
        shutil.copy(_CACHE / f"icu/Library/bin/icu{part}{_ICU_VERSION}.dll", _SYSTEM32)
    icu = f"icuuc{_ICU_VERSION}"
    exports = output_of(f"{_MINGW}-objdump", "--private-headers", _SYSTEM32 / f"{icu}.dll")
    converters = set(re.findall(rf"\b(ucnv_\w+)_{_ICU_VERSION}$", exports, re.MULTILINE))
    _link_library("icuuc", {name: f"{icu}.{name}_{_ICU_VERSION}" for name in converters})
    _link_library("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    profiles = ["OpenColorProfileW", "CloseColorProfile", "WcsCreateIccProfile", "GetColorProfileFromHandle"]
    _link_library("mscms", dict.fromkeys(profiles, "decline"))


def _link_library(name: str, exports: dict[str, str]) -> None:
    """Each export leads to another library's function, or to `decline`, which returns FALSE."""
    folder = emptied(_CACHE / "link")
    (folder / "code.s").write_text(".globl decline\ndecline:\n  xorl %eax, %eax\n  ret\n", "ascii")
    lines = [f"{export} = {target}\n" for export, target in exports.items()]
    (folder / "exports.def").write_text("".join(["EXPORTS\n", *lines]), "ascii")
    run(f"{_MINGW}-as", "code.s", "-o", "code.o", cwd=folder)
    library = _SYSTEM32 / f"{name}.dll"
    run(f"{_MINGW}-ld", "--shared", "--entry=0", "code.o", "exports.def", "-o", library, cwd=folder)


def _install_packages(wanted: list[str]) -> None:
    target = ["--target", emptied(_PYTHON / "Lib/site-packages"), "--link-mode=copy"]
    windows = ["--python-platform=windows", f"--python-version={_PYTHON_VERSION}", "--only-binary=:all:"]
    run(_TOOLS / "bin/uv", "pip", "install", "--quiet", *target, *windows, "--constraint", _LOCK, *wanted)
