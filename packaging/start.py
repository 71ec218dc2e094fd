"""Make the project's environment from the lock file, then run something in it.

python packaging/start.py [FILE]          open the window (any regworkbench arguments work)
python packaging/start.py test [ARGS]     run the tests
python packaging/start.py lint            run ruff, mypy and import-linter
python packaging/start.py benchmark       time the program beside its peers
python packaging/start.py installer       build this system's installers
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036 - whatever Python the user has runs this file
    sys.exit("regworkbench needs Python 3.11 or newer.")

import tomllib

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PROJECT = ROOT / "pyproject.toml"
LOCK = ROOT / "requirements.lock"
DEBIAN_PACKAGES = ROOT / "packaging" / "debian-packages.txt"

# Each task is also the name of the dependency group that it needs.
TASKS = {
    "test": [["pytest"]],
    "lint": [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]],
    "benchmark": [["python", "-m", "tests.benchmarks"]],
    "installer": [["python", "packaging/build.py"]],
}


def run(command: list[str], folder: Path | None = None) -> None:
    if status := subprocess.call(command, cwd=folder):
        sys.exit(status)


def install_system_libraries() -> None:
    """On Debian and Ubuntu, install what Qt needs and a fresh machine lacks."""
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return
    wanted = DEBIAN_PACKAGES.read_text("utf-8").split()
    if importlib.util.find_spec("ensurepip") is None:
        wanted.append(f"python3.{sys.version_info.minor}-venv")
    listing = subprocess.check_output(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"], text=True
    )
    # Provides counts because Ubuntu 24.04 renamed libraries, as in libglib2.0-0t64.
    present = {
        word.strip(",")
        for line in listing.splitlines()
        if line.startswith("installed")
        for word in line.split()
    }
    if missing := [name for name in wanted if name not in present]:
        print("Installing system libraries:", *missing, file=sys.stderr)
        apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        run([*apt, "update", "-qq"])
        run([*apt, "install", "-qq", "--yes", "--no-install-recommends", *missing])


def install_python_packages(group: str | None) -> None:
    """Install the program and one dependency group, unless that is done for this lock file."""
    stamp = ENVIRONMENT / f"installed-{group or 'program'}"
    state = hashlib.sha256(LOCK.read_bytes() + PROJECT.read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text("utf-8") == state:
        return
    print("Installing Python packages. The first time takes a minute or two.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        run([sys.executable, "-m", "venv", str(ENVIRONMENT)])
    extras = tomllib.loads(PROJECT.read_text("utf-8"))["dependency-groups"][group] if group else []
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet"]
    run([*pip, "--constraint", LOCK.name, "--editable", ".", *extras], ROOT)
    stamp.write_text(state, "utf-8")


def main(arguments: list[str]) -> None:
    task = arguments[0] if arguments and arguments[0] in TASKS else None
    install_system_libraries()
    install_python_packages(task)
    if task is None:
        run([str(PROGRAMS / "regworkbench"), *arguments])
        return
    for program, *options in TASKS[task]:
        run([str(PROGRAMS / program), *options, *arguments[1:]], ROOT)


if __name__ == "__main__":
    main(sys.argv[1:])
