"""Try the Linux downloads in a minimal system, which has only what the .deb's Depends bring."""

import os
import platform
import shutil
import tempfile
from pathlib import Path

from installers.checking import (
    expect,
    expect_command_line,
    expect_licences,
    expect_says,
    expect_self_test,
    expect_upgrade,
)
from installers.commands import output_of, require, run
from installers.linux import ARCHIVE, DEB, HOME
from installers.project import NAME

# No X server is installed inside, since its libraries would hide a missing dependency. Programs reach this
# one through its abstract socket, which chroot does not hide, so they need no cookie file either.
_DISPLAY = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24 -ac"]
_OFFSCREEN = "QT_QPA_PLATFORM=offscreen"
_PORTABLE = "opt/my programs 実績"


def check() -> None:
    if os.geteuid():
        raise SystemExit("Run this with sudo, which debootstrap and chroot need.")
    require({"debootstrap": "debootstrap", "xvfb-run": "xvfb", "xauth": "xauth"})
    require({"desktop-file-validate": "desktop-file-utils"})
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        _make_minimal_system(root)
        _check_missing_library(root)
        _check_deb(root)
        _check_archive(root)


def _inside(root: Path, *command: str, display: bool = False) -> list[str]:
    """The command may start with NAME=VALUE settings. It starts in /tmp."""
    unset = [
        f"--unset={name}" for name in ("WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "LD_LIBRARY_PATH", "TMPDIR")
    ]
    start = _DISPLAY if display else ["env", "--unset=DISPLAY"]
    settings = ["LC_ALL=C.UTF-8", "HOME=/root", "PATH=/usr/sbin:/usr/bin:/sbin:/bin"]
    # A /proc that only this command sees, so that nothing is left mounted.
    enter = ["unshare", f"--mount-proc={root / 'proc'}", "chroot", str(root)]
    return [*start, *enter, "env", "--chdir=/tmp", *unset, *settings, *command]


def _apt(root: Path, *arguments: str) -> None:
    quiet = ["-qq", "--yes", "--option=Dpkg::Use-Pty=0"]
    output_of(*_inside(root, "DEBIAN_FRONTEND=noninteractive", "apt-get", *quiet, *arguments))


def _make_minimal_system(root: Path) -> None:
    root.chmod(0o755)
    release = platform.freedesktop_os_release()
    components = "main,universe" if release["ID"] == "ubuntu" else "main"
    output_of(
        "debootstrap", "--variant=minbase", f"--components={components}", release["VERSION_CODENAME"], root
    )
    (root / _PORTABLE).mkdir()
    run("tar", "--extract", "--file", ARCHIVE, "--directory", root / _PORTABLE)


def _check_missing_library(root: Path) -> None:
    command = _inside(root, f"/{_PORTABLE}/{NAME}/{NAME}", display=True)
    expect_says("a missing library is named", "The system library lib", *command, status=2)


def _check_deb(root: Path) -> None:
    def install(deb: Path) -> None:
        shutil.copy(deb, root / "tmp")
        _apt(root, "install", "--no-install-recommends", "--allow-downgrades", f"./{deb.name}")

    _apt(root, "update")
    install(DEB)
    _check_libraries(root)
    expect_licences(root / HOME)
    run("desktop-file-validate", root / f"usr/share/applications/{NAME}.desktop")
    expect("projects have a file type", "*.regwb" in (root / "usr/share/mime/globs2").read_text("utf-8"))
    expect_self_test("offscreen", *_inside(root, _OFFSCREEN, NAME))
    expect_self_test("on X11", *_inside(root, "QT_QPA_PLATFORM=xcb", NAME, display=True))
    expect_command_line(root / "tmp", *_inside(root, NAME))
    expect_says("a missing display is explained", "There is no display", *_inside(root, NAME), status=2)
    expect_upgrade(DEB, install, root / "tmp", *_inside(root, _OFFSCREEN, NAME))
    _apt(root, "purge", NAME)
    left = list((root / "usr").rglob(f"*{NAME}*"))
    expect("removing the package leaves nothing", not left, left)


def _check_libraries(root: Path) -> None:
    """The self-test never loads some of them, such as those for Wayland and printing."""
    folder = root / HOME / "_internal"
    libraries = [f"/{path.relative_to(root)}" for path in folder.rglob("*.so*") if not path.is_symlink()]
    lines = output_of(*_inside(root, f"LD_LIBRARY_PATH=/{HOME}/_internal", "ldd", *libraries)).splitlines()
    missing = {line.strip() for line in lines if "not found" in line}
    expect("Depends covers every library", libraries and not missing, missing)


def _check_archive(root: Path) -> None:
    expect_licences(root / _PORTABLE / NAME)
    expect_self_test("from the tar.xz", *_inside(root, f"/{_PORTABLE}/{NAME}/{NAME}", display=True))
