"""Copy the app out of its disk image, as a user would, and try it."""

import tempfile
from pathlib import Path

from installers.checking import expect_command_line, expect_licences, expect_self_test
from installers.commands import run
from installers.macos import IMAGE
from installers.project import NAME


def check() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        volume, app = folder / "volume", folder / "my programs" / f"{NAME}.app"
        volume.mkdir()
        run("hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", volume, IMAGE)
        try:
            run("ditto", volume / app.name, app)
        finally:
            run("hdiutil", "detach", "-force", volume)
        run("codesign", "--verify", "--deep", "--strict", app)
        expect_licences(app / "Contents/Resources")
        program = app / "Contents/MacOS" / NAME
        expect_self_test("from the disk image", program)
        expect_command_line(folder, program)
