"""On Linux, say what is missing before Qt aborts over it."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from regworkbench.errors import UserError

_NO_WINDOW = "To get the metrics without a window, run: regworkbench report FILE"


def missing_library(error: Exception) -> UserError:
    library = str(error).partition(":")[0]
    return UserError(
        f"The system library {library} is missing. Install it; on Debian and Ubuntu: "
        "sudo apt install libegl1 libgl1 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 libxcb-cursor0 "
        "libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
    )


def check_display() -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if (
        sys.platform != "linux"
        or platform not in ("", "xcb")
        or (not platform and "WAYLAND_DISPLAY" in os.environ)
    ):
        return
    if not os.environ.get("DISPLAY"):
        raise UserError(f"There is no display to show the window on. Start it from a desktop. {_NO_WINDOW}")
    qt = find_spec("PySide6")
    assert qt and qt.origin
    try:
        ctypes.CDLL(str(Path(qt.origin).parent / "Qt/plugins/platforms/libqxcb.so"))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        raise missing_library(error) from error
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # Left open: a bare X server resets itself when its last client leaves, and Qt would find it gone.
    if xcb.xcb_connection_has_error(connection):
        raise UserError(
            f"The display {os.environ['DISPLAY']} does not answer. Start it from a desktop. {_NO_WINDOW}"
        )
