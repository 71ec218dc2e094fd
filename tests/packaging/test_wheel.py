"""The wheel holds the whole program, and works away from the checkout."""

import os
import subprocess
import sys
import sysconfig
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]

# -S skips the editable install's import hook, which would supply whatever the wheel lacks.
START = """
import sys
from importlib.metadata import entry_points
from pathlib import Path

(command,) = entry_points(group="console_scripts", name="regworkbench")
main = command.load()
assert Path(sys.modules[command.module].__file__).is_relative_to(sys.argv.pop(1))
sys.exit(main())
"""


@pytest.fixture(scope="module")
def wheel():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "packaging")
        return import_module("installers.wheel")


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    wheel.install_wheel(folder)
    return folder


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts and not path.name.startswith(".")}


def test_the_wheel_holds_every_module_and_data_file(wheel, installed):
    sources = {
        Path(*package.split(".")[1:], path)
        for package, folder in wheel.PACKAGE_FOLDERS.items()
        for path in files_in(ROOT / folder)
    }
    assert files_in(installed / "regworkbench") == sources


def test_the_self_test_passes_from_the_wheel(installed, tmp_path):
    folders = [installed, sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, folders)),
        # Offscreen, Windows has no fonts for the PDF.
        "QT_QPA_PLATFORM": "windows" if sys.platform == "win32" else "offscreen",
    }
    command = [sys.executable, "-S", "-c", START, installed, "--self-test"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "The self-test passed." in done.stdout
