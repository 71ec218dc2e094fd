"""The inside of a plot: its layers, drawn into a rectangle."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from regworkbench.arrays import Floats
from regworkbench.drawing.colours import Colours
from regworkbench.drawing.density import density_image
from regworkbench.drawing.lettering import Lettering
from regworkbench.drawing.markers import draw_markers
from regworkbench.figures.figure import (
    Annotation,
    Bars,
    CornerNote,
    Curve,
    Density,
    Layer,
    Level,
    Line,
    Markers,
    PointLabel,
    Role,
)
from regworkbench.figures.ticks import Tick
from regworkbench.figures.view import View

DrawMarkers = Callable[[QPainter, Colours, Role, float, Floats, Floats], None]
_FAR = 50
"""Positions are kept within this many plot widths, since Qt draws nothing sensible far beyond."""


def _polygon(points: Floats) -> QPolygonF:
    """Filled through its memory, as a Python object for each point would take most of the painting time."""
    polygon = QPolygonF()
    polygon.resize(len(points))
    memory: Any = VoidPtr(polygon.data(), points.nbytes, True)  # type: ignore[call-arg, arg-type]
    np.frombuffer(memory)[:] = points.ravel()
    return polygon


def _style(layer: Layer) -> object:
    """Equal only for curves that look alike."""
    return (layer.role, layer.thin, layer.in_front) if isinstance(layer, Curve) else object()


@dataclass(frozen=True)
class Canvas:
    painter: QPainter
    rect: QRectF
    view: View
    colours: Colours
    draw_markers: DrawMarkers = draw_markers

    @np.errstate(over="ignore")
    def across(self, x: ArrayLike) -> Floats:
        share = (np.asarray(x, float) - self.view.left) / self.view.width
        return np.asarray(self.rect.left() + share.clip(-_FAR, _FAR) * self.rect.width())

    @np.errstate(over="ignore")
    def down(self, y: ArrayLike) -> Floats:
        share = (np.asarray(y, float) - self.view.bottom) / self.view.height
        return np.asarray(self.rect.bottom() - share.clip(-_FAR, _FAR) * self.rect.height())

    def draw_grid(self, x_ticks: Iterable[Tick], y_ticks: Iterable[Tick]) -> None:
        rect, ink = self.rect, self.colours.shade(0.08)
        for x in self.across([tick.value for tick in x_ticks]).tolist():
            self.painter.fillRect(QRectF(round(x - 0.5), rect.top(), 1, rect.height()), ink)
        for y in self.down([tick.value for tick in y_ticks]).tolist():
            self.painter.fillRect(QRectF(rect.left(), round(y - 0.5), rect.width(), 1), ink)

    def draw(self, layers: Sequence[Layer]) -> int:
        """Draws the layers, and returns how many labels of points found no room."""
        painter = self.painter
        painter.save()
        painter.setClipRect(self.rect, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for _, (layer, *alike) in groupby(layers, _style):
            match layer:
                case Markers() if len(layer.x):
                    x, y = self.across(layer.x), self.down(layer.y)
                    self.draw_markers(painter, self.colours, layer.role, layer.size, x, y)
                case Density():
                    painter.drawImage(self._box(layer.view), density_image(layer, self.colours))
                case Bars():
                    self._bars(layer)
                case Curve():
                    self._curves([layer, *(each for each in alike if isinstance(each, Curve))])
                case Line():
                    self._line(layer)
                case Level():
                    self._level(layer)
        left_out = self._write(layers)
        painter.restore()
        return left_out

    def _box(self, view: View) -> QRectF:
        (left, right), (top, bottom) = self.across(view[:2]), self.down([view.top, view.bottom])
        return QRectF(left, top, right - left, bottom - top)

    def _bars(self, bars: Bars) -> None:
        colour = self.colours.of_bar(bars.role)
        sides = self.across(bars.left), self.across(bars.right), self.down(bars.top), self.down(bars.bottom)
        gap = 1 if (sides[1] - sides[0] > 5).all() else 0  # between thin bars it would look like stripes
        for left, right, top, bottom in zip(*(side.round().tolist() for side in sides), strict=True):
            height = max(bottom - top, 2)  # one row among millions still shows
            self.painter.fillRect(QRectF(left, bottom - height, max(right - left - gap, 1), height), colour)

    def _curves(self, curves: Sequence[Curve]) -> None:
        """Of one style. They are placed together, since a line with many gaps comes as hundreds."""
        x, y = np.concatenate([each.x for each in curves]), np.concatenate([each.y for each in curves])
        points, style = np.column_stack([self.across(x), self.down(y)]), curves[0]
        ends = accumulate((len(each.x) for each in curves), initial=0)
        lines = [_polygon(points[start:end]) for start, end in pairwise(ends) if end > start]
        margin = [QPen(self.colours.shade(0), 7)] if style.in_front and style.role == "main" else []
        for pen in (*margin, self.colours.pen(style.role, style.thin)):
            self.painter.setPen(pen)
            for line in lines:
                self.painter.drawPolyline(line)

    @np.errstate(all="ignore")
    def _line(self, line: Line) -> None:
        view = self.view
        x, y = np.array(view[:2]), np.array(view[2:])
        if line.slope is None:
            x[:] = line.x
        else:
            if line.slope:  # only the stretch inside the view, however steep or far the line is
                x = np.clip(line.x + (y - line.y) / line.slope, view.left, view.right)
            y = line.y + (x - line.x) * line.slope
        (x1, x2), (y1, y2) = self.across(x), self.down(y)
        pen: QPen = self.colours.pen(line.role)
        self.painter.setPen(pen)
        self.painter.drawLine(QLineF(x1, y1, x2, y2))

    def _level(self, level: Level) -> None:
        y = float(self.down(level.y))
        self.painter.setPen(self.colours.pen(level.role))
        self.painter.drawLine(QLineF(self.rect.left(), y, self.rect.right(), y))

    def _write(self, layers: Sequence[Layer]) -> int:
        """The text of the layers, with those first that have the least choice of place."""
        lettering = Lettering(self.painter, self.rect, self.colours, partial(self._points_under, layers))
        for note in (layer for layer in layers if isinstance(layer, CornerNote)):
            lettering.in_corner(note.text, note.corner)
        left_out = 0
        labels = [(each, self._place(each)) for each in layers if isinstance(each, PointLabel)]
        for layer in layers:
            if isinstance(layer, Annotation):
                lettering.above(layer.text, self._place(layer))
            elif isinstance(layer, Level):
                lettering.along(layer.text, float(self.down(layer.y)), layer.corner)
        lettering.keep_clear_of(place for _, place in labels)
        for label, place in labels:
            left_out += not lettering.near(label.text, place)
        return left_out

    def _place(self, layer: Annotation | PointLabel) -> QPointF:
        return QPointF(float(self.across(layer.x)), float(self.down(layer.y)))

    def _points_under(self, layers: Sequence[Layer], box: QRectF) -> int:
        """How many markers, bars and filled cells of a crowd lie in the box."""
        count = 0
        for layer in layers:
            if isinstance(layer, Markers) and len(layer.x):
                reach, middle = layer.size / 2, box.center()
                across = np.abs(self.across(layer.x) - middle.x()) < box.width() / 2 + reach
                down = np.abs(self.down(layer.y[across]) - middle.y()) < box.height() / 2 + reach
                count += int(np.count_nonzero(down))
            elif isinstance(layer, Bars):
                across = (self.across(layer.right) > box.left()) & (self.across(layer.left) < box.right())
                down = (self.down(layer.bottom) > box.top()) & (self.down(layer.top) < box.bottom())
                count += int(np.count_nonzero(across & down))
            elif isinstance(layer, Density):
                whole, (rows, columns) = self._box(layer.view), layer.counts.shape
                if not (part := box.intersected(whole).translated(-whole.topLeft())).isEmpty():
                    wide, high = columns / whole.width(), rows / whole.height()
                    cells = layer.counts[::-1][
                        int(part.top() * high) : int(part.bottom() * high),
                        int(part.left() * wide) : int(part.right() * wide),
                    ]
                    count += int(np.count_nonzero(cells))
        return count
