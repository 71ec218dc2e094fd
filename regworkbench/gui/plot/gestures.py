"""Turns the mouse and keys on a plot into clicks, outlines, hovers and panning. pyqtgraph gets the wheel."""

from typing import Literal

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPolygonF, QWheelEvent

from regworkbench.gui.plot.view import PlotView

Drag = Literal["pan", "box", "lasso", "range", "nothing"]
_SLIP_PIXELS = 4
_Type = QEvent.Type
_PAN_KEYS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
_ZOOM_KEYS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}


class Gestures(QObject):
    clicked = Signal(QPointF, bool)
    """Where, and whether Shift or Ctrl was held to add to the selection."""
    outlined = Signal(QPolygonF, bool)
    hovered = Signal(object)
    """A position, or None on leaving."""

    def __init__(self, view: PlotView) -> None:
        super().__init__(view)
        self._view = view
        self.drag: Drag = "nothing"
        self._press: QPointF | None = None
        self._is_dragging = False
        self._panned_to = QPointF()
        view.viewport().installEventFilter(self)
        view.installEventFilter(self)

    @property
    def _can_move(self) -> bool:
        return self.drag in ("pan", "box", "lasso")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return event.type() == _Type.KeyPress and self._can_move and self._key(Qt.Key(event.key()))
        if isinstance(event, QWheelEvent):
            return not self._can_move
        if event.type() == _Type.ToolTip:  # the scene has no tooltip of its own, and would hide the point's
            return True
        if event.type() == _Type.Leave:
            self.hovered.emit(None)
        if not isinstance(event, QMouseEvent) or watched is self._view:
            return False
        if event.type() == _Type.MouseMove:
            return self._moved(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return event.button() == Qt.MouseButton.RightButton
        if event.type() == _Type.MouseButtonRelease:
            self._released(event)
        else:
            # The second half of a double click is no click: it would put back what the first excluded.
            is_first = event.type() == _Type.MouseButtonPress
            self._press, self._is_dragging = event.position() if is_first else None, False
            self._panned_to = event.position()
        return True  # pyqtgraph would spend a millisecond of each click on seeking items to tell

    def _moved(self, event: QMouseEvent) -> bool:
        view, position = self._view, event.position()
        if self._press is None or not event.buttons() & Qt.MouseButton.LeftButton:
            is_over = view.area.contains(position) and event.buttons() == Qt.MouseButton.NoButton
            self.hovered.emit(position if is_over else None)
            return not event.buttons() & Qt.MouseButton.MiddleButton
        if not self._is_dragging and (position - self._press).manhattanLength() <= _SLIP_PIXELS:
            return True
        self._is_dragging = True
        self.hovered.emit(None)
        if self.drag == "pan":
            (x, y), (to_x, to_y) = view.data_at(self._panned_to), view.data_at(position)
            view.box.translateBy(x=x - to_x, y=y - to_y)
            self._panned_to = position
        elif self.drag == "lasso":
            view.outline = QPolygonF([*(view.outline.toList() or [self._press]), position])
        elif self.drag in ("box", "range"):
            box = QRectF(self._press, position).normalized()
            if self.drag == "range":
                box.setTop(view.area.top())
                box.setBottom(view.area.bottom())
            view.outline = QPolygonF(box)
        view.redraw()
        return True

    def _released(self, event: QMouseEvent) -> None:
        press, outline = self._press, self._view.outline
        self._press, self._view.outline = None, QPolygonF()
        adds = bool(
            event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
        )
        if not outline.isEmpty():
            self._view.redraw()
            self.outlined.emit(outline, adds)
        elif (
            press is not None
            and not self._is_dragging
            and self._view.area.adjusted(-4, -4, 4, 4).contains(press)
        ):
            self.clicked.emit(press, adds)

    def _key(self, key: Qt.Key) -> bool:
        view, box = self._view.view, self._view.box
        if key in _PAN_KEYS:
            box.translateBy(x=_PAN_KEYS[key][0] * view.width / 10, y=_PAN_KEYS[key][1] * view.height / 10)
        elif key in _ZOOM_KEYS:
            box.scaleBy((_ZOOM_KEYS[key],) * 2)
        return key in _PAN_KEYS or key in _ZOOM_KEYS
