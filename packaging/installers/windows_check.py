"""Install, use, upgrade and uninstall the program for the current Windows user."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import pefile

from installers import windows_registry as registry
from installers.checking import (
    expect,
    expect_command_line,
    expect_equal,
    expect_licences,
    expect_self_test,
    expect_upgrade,
)
from installers.project import NAME, VERSION
from installers.windows import INSTALLER, OLDER_FILE, OLDER_INSTALLER, pack_older_release

_LISTING = rf"Software\Microsoft\Windows\CurrentVersion\Uninstall\{NAME}"
_CLASSES = r"Software\Classes"
_CSV_PROGRAMS = rf"{_CLASSES}\.csv\OpenWithProgids"
_SHORTCUT = Path(os.environ["APPDATA"], f"Microsoft/Windows/Start Menu/Programs/{NAME}.lnk")
_USUAL_FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", NAME)
_WINDOW_PROGRAM = 2  # the PE subsystem that gets no console
_SUSPENDED = 4  # holds its file like a running program, and touches nobody's settings


def check() -> None:
    pack_older_release()
    check_installer()


def check_installer() -> None:
    if registry.exists(_LISTING):
        raise SystemExit(f"Uninstall {NAME} first. The check would remove it.")
    with (
        tempfile.TemporaryDirectory(suffix=" 実績") as folder,
        registry.temporary_value(_CSV_PROGRAMS, "another.program", ""),
    ):
        try:
            _check_first_install(Path(folder))
            _check_upgrade(Path(folder, NAME).resolve())
            _check_long_path()
            expect_upgrade(INSTALLER, _install, Path(folder), _USUAL_FOLDER / f"{NAME}.com")
        finally:
            if registry.exists(_LISTING):
                _uninstall()


def _check_first_install(scratch: Path) -> None:
    before, folder = _shared_settings(), _USUAL_FOLDER
    expect_equal("it installs", _install(INSTALLER), 0)
    _check_registration(folder)
    expect_licences(folder)
    with pefile.PE(folder / f"{NAME}.exe", fast_load=True) as program:
        expect_equal("the window has no console", program.OPTIONAL_HEADER.Subsystem, _WINDOW_PROGRAM)
    # Only Windows itself is on the PATH, so that this Python's libraries cannot stand in for missing ones.
    os.environ["PATH"] = rf"{os.environ['SYSTEMROOT']}\System32;{folder}"
    status = subprocess.call(
        [folder / f"{NAME}.exe", "--self-test"], creationflags=subprocess.DETACHED_PROCESS
    )
    expect_equal("the self-test passes with no console", status, 0)
    expect_command_line(scratch, os.environ["COMSPEC"], "/c", NAME)
    _uninstall()
    expect("uninstalling removes the folder", not folder.exists(), list(folder.rglob("*")))
    _check_forgotten(before)


def _check_upgrade(folder: Path) -> None:
    before = _shared_settings()
    _install(OLDER_INSTALLER, folder)
    expect("an older release is installed", (folder / OLDER_FILE).exists())
    users_files = {folder / "my work.regwb", folder / "_internal" / "notes.txt"}
    for file in users_files:
        file.touch()
    expect_equal("it upgrades", _install(INSTALLER), 0)
    expect("the older release's files are gone", not (folder / OLDER_FILE).parent.exists())
    _check_registration(folder)
    expect_self_test("after the upgrade", folder / f"{NAME}.com")
    _check_while_running(folder)
    _uninstall()
    expect_equal("only the user's files stay", set(folder.rglob("*")), {*users_files, folder / "_internal"})
    _check_forgotten(before)


def _check_while_running(folder: Path) -> None:
    files = set(folder.rglob("*"))
    with subprocess.Popen([folder / f"{NAME}.exe"], creationflags=_SUSPENDED) as program:
        status = _install(OLDER_INSTALLER)
        program.kill()
    expect("a running program is not replaced", status and set(folder.rglob("*")) == files)


def _check_long_path() -> None:
    for length in (1000, 1020, 3000):  # either side of the 1,024 characters that NSIS can hold
        path = (r"%USERPROFILE%\tools;" * length)[:length]
        with registry.temporary_value("Environment", "Path", path):
            _install(OLDER_INSTALLER)
            installed = _user_path()
            _uninstall()
            expect_equal(f"a PATH of {length} characters is unharmed", {installed, _user_path()}, {path})


def _check_registration(folder: Path) -> None:
    program = folder / f"{NAME}.exe"
    expect_equal("it is listed under Apps", registry.values(_LISTING).get("DisplayVersion"), VERSION)
    link = _SHORTCUT.read_bytes()
    expect("the Start menu leads to it", str(program).encode("utf-16-le") in link)
    expect_equal("it is on the PATH once", _user_path().split(";").count(str(folder)), 1)
    kinds = {
        "a double click opens a project": registry.values(rf"{_CLASSES}\.regwb").get(""),
        "Open with offers it for CSV": next(
            (kind for kind in registry.values(_CSV_PROGRAMS) if NAME in kind), ""
        ),
    }
    for claim, kind in kinds.items():
        expect_equal(
            claim, registry.values(rf"{_CLASSES}\{kind}\shell\open\command"), {"": f'"{program}" "%1"'}
        )
    expect("CSV keeps its usual program", NAME not in str(registry.values(rf"{_CLASSES}\.csv")))


def _check_forgotten(settings_before: list[object]) -> None:
    keys = [_LISTING, *(rf"{_CLASSES}\{name}" for name in (".regwb", f"{NAME}.project", f"{NAME}.table"))]
    expect_equal("its registry keys are gone", list(filter(registry.exists, keys)), [])
    expect("its shortcut is gone", not _SHORTCUT.exists())
    expect_equal("the PATH and other programs' entries are as before", _shared_settings(), settings_before)


def _user_path() -> str:
    return str(registry.values("Environment").get("Path", ""))


def _shared_settings() -> list[object]:
    return [_user_path(), registry.values(_CSV_PROGRAMS), registry.values(rf"{_CLASSES}\.csv")]


def _install(installer: Path, folder: Path | None = None) -> int:
    # One string, because NSIS wants the folder without quotes.
    return subprocess.call(f'"{installer}" /S' + (f" /D={folder}" if folder else ""))


def _uninstall() -> None:
    """It hands over to a copy of itself and returns at once. The copy's last act is to delete the listing."""
    subprocess.check_call(str(registry.values(_LISTING)["QuietUninstallString"]))
    deadline = time.monotonic() + 120
    while registry.exists(_LISTING):
        if time.monotonic() > deadline:
            raise SystemExit("The uninstaller did not finish.")
        time.sleep(0.2)
