import os
import sys

import pytest

# Windows finds its fonts only with its own platform plugin, which needs no set-up there.
if sys.platform != "win32":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["LC_ALL"] = "C.UTF-8"

from PySide6.QtCore import QLocale

from regworkbench import words


@pytest.fixture(autouse=True)
def own_home_and_locale(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("REGWORKBENCH_HOME", str(tmp_path_factory.mktemp("home")))
    QLocale.setDefault(QLocale("en_GB"))
    words.use_style(words.NumberStyle())
