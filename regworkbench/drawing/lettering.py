"""Text inside a plot: each piece keeps clear of the others and, where it can, of the points."""

import math
from collections.abc import Callable, Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from regworkbench.drawing.colours import Colours
from regworkbench.drawing.text import width_of, wrapped, write
from regworkbench.figures.figure import Corner

_MARGIN = 6
_STOPS_ALONG_A_LINE = 8
_POINT_RADIUS = 7
_LABEL_DISTANCES = (11, 24, 40, 60, 85, 115, 150)
_DIRECTIONS = [(math.cos(turn * math.tau / 12), -math.sin(turn * math.tau / 12)) for turn in range(12)]


class Lettering:
    def __init__(
        self, painter: QPainter, rect: QRectF, colours: Colours, points_under: Callable[[QRectF], int]
    ) -> None:
        self._painter, self._colours, self._points_under = painter, colours, points_under
        self._plot, self._room = rect, rect.adjusted(_MARGIN, 2, -_MARGIN, -2)
        self._font = QFontMetricsF(painter.font())
        self._taken: list[QRectF] = []
        self._leaders: list[QLineF] = []

    def in_corner(self, text: str, corner: Corner) -> None:
        lines, size = self._measured(text)
        side, end = corner.split()
        anchor, room = float(end == "right"), self._room
        box = QRectF(QPointF(room.left() + anchor * (room.width() - size.width()), room.top()), size)
        if side == "bottom":
            box.moveBottom(room.bottom())
        box = self._stepped(box, 1 if side == "top" else -1)
        if not self._points_under(box):  # then all that the wash can fade is a line
            self._wash(box)
        self._write(lines, box, self._colours.shade(0.6), anchor)

    def above(self, text: str, point: QPointF) -> None:
        lines, size = self._measured(text)
        box = QRectF(point - QPointF(size.width() / 2, size.height() + 3), size)
        box, step = self._moved_inside(box), self._font.height() / 2
        higher = [box.translated(0, -steps * step) for steps in range(int(self._room.height() / step))]
        box = self._emptiest([*filter(self._is_free, higher)] or [self._stepped(box, 1)])
        self._write(lines, box, self._colours.quiet_text, 0.5)

    def along(self, text: str, y: float, corner: Corner) -> None:
        """Beside a line across the plot at `y`, as near to the corner as the points allow."""
        if not self._plot.top() <= y <= self._plot.bottom():
            return
        lines, size = self._measured(text)
        side, end = corner.split()
        slack = self._room.width() - size.width()
        lefts = [
            self._room.left() + slack * stop / _STOPS_ALONG_A_LINE for stop in range(_STOPS_ALONG_A_LINE + 1)
        ]
        tops = [y - 2 - size.height(), y + 2]
        boxes = [
            self._moved_inside(QRectF(QPointF(left, top), size))
            for top in (tops if side == "top" else tops[::-1])
            for left in (lefts if end == "left" else lefts[::-1])
        ]
        # The other side of the line is only for want of room, since the next line may be there.
        own_side = [*filter(self._is_free, boxes[: len(lefts)])]
        box = self._emptiest(own_side or [*filter(self._is_free, boxes)] or boxes)
        self._wash(box)
        self._write(lines, box, self._colours.shade(0.85))

    def keep_clear_of(self, points: Iterable[QPointF]) -> None:
        reach = QPointF(_POINT_RADIUS, _POINT_RADIUS)
        self._taken += [QRectF(point - reach, point + reach) for point in points]

    def near(self, text: str, point: QPointF) -> bool:
        """Beside the point, and joined to it by a line. False if it is out of view, or there is no room."""
        if not self._plot.contains(point):
            return False
        lines, size = self._measured(text)
        choices = []
        for distance in _LABEL_DISTANCES:
            for across, down in _DIRECTIONS:
                direction, box = QPointF(across, down), QRectF(QPointF(), size)
                leader = QLineF(point + direction * (_POINT_RADIUS + 0.1), point + direction * distance)
                # The box touches the leader with the side or corner that faces the point.
                offset = QPointF(round(across * 1.4) * size.width(), round(down * 1.4) * size.height())
                box.moveCenter(leader.p2() + offset / 2)
                if self._is_free(box) and not any(_crosses(each, box) for each in self._leaders):
                    crossings = sum(
                        _crosses(leader, each) for each in self._taken if not each.contains(point)
                    )
                    cost = 20 * crossings + min(self._points_under(box), 8) + distance / 20
                    choices.append((cost, box, leader))
        if not choices:
            return False
        _, box, leader = min(choices, key=lambda choice: choice[0])
        self._leaders.append(leader)
        self._painter.setPen(QPen(self._colours.shade(0.7), 0.8))
        self._painter.drawLine(leader)
        self._wash(box)
        self._write(lines, box, self._colours.shade(1))
        return True

    def _measured(self, text: str) -> tuple[list[str], QSizeF]:
        lines = [line for part in text.split("\n") for line in wrapped(part, self._font, self._room.width())]
        return lines, QSizeF(width_of(lines, self._font), len(lines) * self._font.height())

    def _is_free(self, box: QRectF) -> bool:
        padded = box.adjusted(-3, 0.1, 3, -0.1)
        return self._plot.contains(padded) and not any(map(padded.intersects, self._taken))

    def _emptiest(self, boxes: list[QRectF]) -> QRectF:
        counts = []
        for box in boxes:
            if not (count := self._points_under(box)):
                return box
            counts.append(count)
        return boxes[counts.index(min(counts))]

    def _moved_inside(self, box: QRectF) -> QRectF:
        room = self._room
        left = max(min(box.left(), room.right() - box.width()), room.left())
        return QRectF(
            QPointF(left, max(min(box.top(), room.bottom() - box.height()), room.top())), box.size()
        )

    def _stepped(self, box: QRectF, direction: int) -> QRectF:
        """The nearest free place a few lines on, or failing that a few lines back."""
        steps = (0, 1, 2, 3, 4, -1, -2, -3, -4)
        boxes = (box.translated(0, direction * step * self._font.height()) for step in steps)
        return next(filter(self._is_free, boxes), box)

    def _wash(self, box: QRectF) -> None:
        wash = self._colours.shade(0)
        wash.setAlphaF(0.65)  # so that the text can be read over points, without hiding them
        self._painter.fillRect(box, wash)

    def _write(self, lines: list[str], box: QRectF, ink: QColor, anchor: float = 0) -> None:
        self._taken.append(box)
        self._painter.setPen(ink)
        write(self._painter, lines, box.left() + anchor * box.width(), box.top(), anchor)


def _crosses(line: QLineF, box: QRectF) -> bool:
    diagonals = QLineF(box.topLeft(), box.bottomRight()), QLineF(box.topRight(), box.bottomLeft())
    return any(line.intersects(each)[0] == QLineF.IntersectionType.BoundedIntersection for each in diagonals)
