"""Run other programs, and fetch the missing ones."""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any


def run(*command: str | Path, **options: Any) -> str:
    done = subprocess.run(command, encoding="utf-8", errors="replace", **options)
    if done.returncode:
        # The message leaves out the arguments, which may hold a signing password.
        raise SystemExit(f"{done.stdout or ''}{Path(command[0]).name} failed with status {done.returncode}.")
    return done.stdout or ""


def output_of(*command: str | Path, **options: Any) -> str:
    return run(*command, stdout=subprocess.PIPE, **options)


def require(packages_by_program: dict[str, str]) -> None:
    """Install the Debian package of each program that is missing."""
    if missing := [package for program, package in packages_by_program.items() if not shutil.which(program)]:
        apt_install(*missing)


def apt_install(*packages: str) -> None:
    if not shutil.which("apt-get"):
        raise SystemExit(f"Install these first: {', '.join(packages)}")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid():
        apt.insert(0, "sudo")
    run(*apt, "update")
    run(*apt, "install", "--yes", "--no-install-recommends", *packages)
