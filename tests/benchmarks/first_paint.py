"""Starts the program as its command does, and prints "ready" once the window, or its plots, are painted."""

import sys

from PySide6.QtCore import QTimer

from regworkbench.cli import main
from regworkbench.gui.window import Window

painted = []


def announce_when_painted(window, _event):
    def has_plots():
        overview = window.bench.workspace.overview
        return all(pane.view.figure for pane in (overview.residuals, overview.distribution, overview.fit))

    def check():
        if window.pages.currentIndex() and has_plots():
            window.repaint()
            print("ready", flush=True)
        else:
            QTimer.singleShot(5, check)

    if not painted:
        painted.append(window)
        QTimer.singleShot(0, check if sys.argv[1:] else lambda: print("ready", flush=True))


Window.paintEvent = announce_when_painted
main()
