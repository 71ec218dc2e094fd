"""What the checks of all three systems share."""

import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from installers.project import LICENCES, VERSION

_MOST_SECONDS = 300


def expect(claim: str, holds: object, found: object = "") -> None:
    if not holds:
        raise SystemExit(f"FAILED: {claim}\n{found}")
    print(f"ok: {claim}", flush=True)


def expect_equal(claim: str, found: object, right: object) -> None:
    expect(claim, found == right, f"Found {found!r}, expected {right!r}")


def expect_says(claim: str, words: str, *command: str | Path, status: int = 0, **options: Any) -> None:
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", timeout=_MOST_SECONDS, **options
    )
    said = done.stdout + done.stderr
    expect(claim, done.returncode == status and words in said, f"Status {done.returncode}\n{said}")


def expect_self_test(where: str, *program: str | Path) -> None:
    expect_says(f"the self-test passes {where}", "The self-test passed.", *program, "--self-test")


def expect_command_line(folder: Path, *program: str | Path, **options: Any) -> None:
    """The self-test runs in a window and reads only UTF-8, so it leaves these parts of the program out."""
    rows = "".join(
        f"Société générale de crédit à Genève et à Besançon;{actual},5;{actual + 2},5\n"
        for actual in range(9)
    )
    (folder / "sales.csv").write_text(f"région;actual;predicted\n{rows}", "cp1252")
    report = ["report", "sales.csv", "--json", "--group", "région", "--output", "sales.pdf"]
    expect_says("the command line reads Windows-1252", '"mse": 4.0', *program, *report, cwd=folder, **options)
    expect("it writes a PDF with text", b"/FontFile" in (folder / "sales.pdf").read_bytes())


def expect_upgrade(
    download: Path, install: Callable[[Path], object], folder: Path, *program: str | Path
) -> None:
    """Installs `download` over each other release beside it, and opens a project which that one saved."""
    others = sorted(set(download.parent.glob(download.name.replace(VERSION, "*"))) - {download})
    if not others:
        print(f"not tried: an upgrade, as {download.parent} holds no earlier download")
    for earlier in others:
        install(earlier)
        (table := folder / "pay.csv").write_text(
            "actual,predicted\n4,4.5\n5,5\n6,5.5\n7,7.5\n18,8\n", "utf-8"
        )
        saving = ["report", table.name, "--exclude", "6", "--reason", "typo", "--output", "pay.regwb"]
        expect_says(f"{earlier.name} saves a project", "4 used", *program, *saving, cwd=folder)
        table.unlink()
        install(download)
        expect_says("the upgrade takes its place", VERSION, *program, "--version")
        for part in ('"mse": 0.1875', '"mse": 20.15', '"reason": "typo"'):
            expect_says(
                f"its project has {part}", part, *program, "report", "pay.regwb", "--json", cwd=folder
            )
        expect_self_test(f"over {earlier.name}", *program)


def expect_licences(folder: Path) -> None:
    text = (folder / LICENCES).read_text("utf-8")
    expect("Qt's licence is included", "GNU LESSER GENERAL PUBLIC LICENSE" in text.partition("\nPython 3")[0])
