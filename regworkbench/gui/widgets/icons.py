"""Line icons, drawn in the text colour of the moment so that they suit any theme and scale."""

from functools import cache
from importlib.resources import files

from PySide6.QtCore import QByteArray, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication, QIcon, QIconEngine, QImage, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

_PATHS = {
    "open": "M2 16V4h5l2 2h7v3M2 16l3-7h14l-3 7z",
    "save": "M3 3h11l3 3v11H3zM6 3v4h7V3M6 17v-6h8v6",
    "undo": "M7 4L3 8l4 4M3 8h9a4 4 0 0 1 0 8H8",
    "redo": "M13 4l4 4-4 4M17 8H8a4 4 0 0 0 0 8h4",
    "click": "M5 3v13l3.5-3 2.5 5 2-1-2.5-5H15z",
    "box": "M3 6V4h3M9 4h2M14 4h3v2M17 9v2M17 14v2h-3M11 16H9M6 16H3v-2M3 11V9",
    "lasso": "M6 12C1 10 2 3 10 3s10 9 1 10M6 12a2 2 0 1 0 0.1 0M6 16q0 2-2 2",
    "fit": "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M8 10h4M10 8v4",
    "suggest": "M3 15h0.1M6 13h0.1M7 17h0.1M10 15h0.1M14 6h0.1M14 2a4 4 0 1 0 0.1 0",
    "export": "M10 12V2M6 6l4-4 4 4M3 11v6h14v-6",
    "swap": "M7 16V4M4 7l3-3 3 3M13 4v12M10 13l3 3 3-3",
    "more": "M4 9.5a0.6 0.6 0 1 0 0.1 0M10 9.5a0.6 0.6 0 1 0 0.1 0M16 9.5a0.6 0.6 0 1 0 0.1 0",
    "remove": "M6 6l8 8M14 6l-8 8",
    "folded": "M7 4l6 6-6 6",
    "unfolded": "M4 7l6 6 6-6",
}


class _LineIcon(QIconEngine):
    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        group = QPalette.ColorGroup.Disabled if mode == QIcon.Mode.Disabled else QPalette.ColorGroup.Active
        ink = QGuiApplication.palette().color(group, QPalette.ColorRole.ButtonText).name()
        return QPixmap.fromImage(_drawn(self._path, ink, size.width(), size.height()))

    def clone(self) -> QIconEngine:
        return _LineIcon(self._path)


@cache
def _drawn(path: str, ink: str, width: int, height: int) -> QImage:
    drawing = (
        f'<svg viewBox="0 0 20 20"><path d="{path}" fill="none" stroke="{ink}" stroke-width="1.6" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return image


@cache
def icon(name: str) -> QIcon:
    return QIcon(_LineIcon(_PATHS[name]))


def program_icon() -> QIcon:
    return QIcon(str(files("regworkbench.resources") / "icon.svg"))
