"""Where the frozen program starts."""

import ctypes
import os
import sys

from regworkbench.cli import main

if sys.platform == "linux":
    # PyInstaller points these at our own Qt, which would break the viewer that opens a report.
    for variable in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
        os.environ.pop(variable, None)
    if users_own := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = users_own
    # PyInstaller's subclass rewords a failure, and so loses the name of the library that is missing.
    ctypes.CDLL = ctypes.CDLL.__base__

sys.exit(main())
