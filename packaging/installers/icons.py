"""Draw icon.svg in the form that each system wants."""

import struct
from pathlib import Path

from installers.project import NAME, ROOT, SYSTEM, work_folder

SVG = ROOT / "resources" / "icon.svg"
PNG_SIZE = 256

_ICO_SIZES = (16, 20, 24, 32, 40, 48, 64, 256)
_ICNS_SIZES = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}


def icon_file(suffix: str, system: str = SYSTEM) -> Path:
    return work_folder(system) / f"{NAME}{suffix}"


def write_icons() -> None:
    icon_file(".png").write_bytes(_png(PNG_SIZE))
    icon_file(".ico").write_bytes(_ico())
    icon_file(".icns").write_bytes(_icns())


def _png(size: int) -> bytes:
    # Imported here because packing and checking run without Qt.
    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SVG)).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return buffer.data().data()


def _ico() -> bytes:
    directory, pictures = struct.pack("<3H", 0, 1, len(_ICO_SIZES)), b""
    start = len(directory) + 16 * len(_ICO_SIZES)
    for size in _ICO_SIZES:
        picture, side = _png(size), size % 256  # the format writes 256 as 0
        directory += struct.pack("<4B2H2I", side, side, 0, 0, 1, 32, len(picture), start + len(pictures))
        pictures += picture
    return directory + pictures


def _icns() -> bytes:
    def chunk(kind: bytes, content: bytes) -> bytes:
        return struct.pack(">4sI", kind, 8 + len(content)) + content

    return chunk(b"icns", b"".join(chunk(kind, _png(size)) for kind, size in _ICNS_SIZES.items()))
