# PyInstaller's recipe for all three systems. installers/freeze.py prepares its inputs and runs it.

import sys

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.append(SPECPATH)

from installers import contents, licences, macos, windows
from installers.icons import icon_file
from installers.project import LICENCES, NAME, PACKAGING, SYSTEM, VERSION

analysis = Analysis(
    [str(PACKAGING / "launcher.py")],
    hiddenimports=collect_submodules(NAME, on_error="raise"),
    datas=collect_data_files(NAME),
    excludes=contents.unused_modules(),
)
binaries = contents.needed(analysis.binaries)
notices = licences.write([source for _, source, kind in binaries if kind == "BINARY"])
datas = [*contents.needed(analysis.datas), (LICENCES, str(notices), "DATA")]
modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, name=name, exclude_binaries=True, upx=False, **options)


if SYSTEM == "windows":
    look = {"icon": str(icon_file(".ico")), "version": windows.version_resource()}
    programs = [program(NAME, console=False, **look), program(windows.CONSOLE_NAME, console=True, **look)]
elif SYSTEM == "macos":
    signing = {"codesign_identity": macos.SIGNING_IDENTITY, "entitlements_file": str(macos.ENTITLEMENTS)}
    programs = [program(NAME, console=False, **signing)]
else:
    programs = [program(NAME)]

folder = COLLECT(*programs, binaries, datas, name=NAME, upx=False)

if SYSTEM == "macos":
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(icon_file(".icns")),
        bundle_identifier=macos.IDENTIFIER,
        version=VERSION,
        info_plist=macos.INFO,
    )
