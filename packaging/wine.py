"""Do the Windows work on Debian or Ubuntu, under Wine. The first run sets Wine up.

python packaging/wine.py build          build the Windows installer into dist/
python packaging/wine.py check          install, self-test, upgrade and uninstall it
python packaging/wine.py test [ARGS]    run the tests on Windows Python
"""

import sys

from installers import windows, wine_prefix
from installers.project import PACKAGING


def build() -> None:
    _call_under_wine("freeze", "freeze")
    windows.pack()  # outside Wine, because NSIS for Windows is a 32-bit program


def check() -> None:
    windows.pack_older_release()
    _call_under_wine("windows_check", "check_installer")


def test() -> None:
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-warn-script-location"]
    wine_prefix.run_python("-m", "pip", "install", "-qq", *offline, "--editable", ".")
    wine_prefix.run_python("-m", "pytest", *sys.argv[2:])


def _call_under_wine(module: str, function: str) -> None:
    wine_prefix.run_python(
        "-c", f"from installers.{module} import {function}; {function}()", folder=PACKAGING
    )


if __name__ == "__main__":
    task = {"build": build, "check": check, "test": test}.get(sys.argv[1] if sys.argv[1:] else "")
    if task is None:
        sys.exit(__doc__)
    wine_prefix.prepare()
    task()
