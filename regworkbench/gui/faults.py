"""An unexpected error gets a dialog, and goes to a log on this computer."""

import logging
import math
import sys
import time
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from regworkbench import __version__
from regworkbench.folders import own_folder
from regworkbench.gui.messages import warn

_QUIET_SECONDS = 30


def report_faults_in(window: QWidget) -> None:
    path = own_folder() / "errors.log"
    last_seen: dict[str, float] = {}

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
            log = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
            log.setFormatter(logging.Formatter(f"%(asctime)s regworkbench {__version__}"))
            log.handle(logging.makeLogRecord({"exc_info": (kind, error, trace)}))
            log.close()
        # A fault while painting comes back with every paint, and must not bury the window in dialogs.
        if time.monotonic() - last_seen.get(repr(error), -math.inf) > _QUIET_SECONDS:
            QTimer.singleShot(0, window, lambda: _show(window, error, str(path)))
        last_seen[repr(error)] = time.monotonic()

    sys.excepthook = report


def _show(window: QWidget, error: BaseException, log: str) -> None:
    warn(
        window,
        "Something went wrong inside the program. Your file is unchanged, and you can save your work.\n\n"
        f"{type(error).__name__}: {error}\n\nThe details are in {log}",
    )
