"""The header of an `ItemTable`, and the drawing of a cell, which the header and the lines share."""

from PySide6.QtCore import (
    QRect,
    Qt,
)
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QHeaderView

from regworkbench import words
from regworkbench.figures.ticks import LONG_NAME_LETTERS
from regworkbench.gui.widgets.item_model import Field, ItemModel

_Align = Qt.AlignmentFlag
_END, _MIDDLE = Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideMiddle
_FLUSH_LEFT, _FLUSH_RIGHT = (side | _Align.AlignVCenter for side in (_Align.AlignLeft, _Align.AlignRight))
_SLIVER_PIXELS = 60


class FlatHeader(QHeaderView):
    """Flat, and lined up with the cells."""

    def __init__(self, model: ItemModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.keeps_first_column = False

    @property
    def kept_width(self) -> int:
        """Of the first column, while it stays in view over those that have scrolled under it."""
        return self.sectionSize(0) if self.keeps_first_column and self.offset() else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            beyond = self.rect().adjusted(self.length() - self.offset(), 0, 0, 0)
            if beyond.isValid():
                painter.fillRect(beyond, self.palette().base())
                painter.fillRect(beyond.adjusted(0, beyond.height() - 1, 0, 0), self.palette().mid())
            if self.kept_width:
                self.paintSection(painter, QRect(0, 0, self.kept_width, self.height()), 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() >= self.kept_width:
            super().mousePressEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        palette, field = self.palette(), self._model.fields[column]
        painter.fillRect(rect, palette.base())
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), palette.mid())
        rect = QRect(
            rect.left(), rect.top(), part_in_view(rect.left(), rect.width(), self.width()), rect.height()
        )
        is_sorted = self.isSortIndicatorShown() and self.sortIndicatorSection() == column
        arrow = ("▴ ", "▾ ")[self.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder] * is_sorted
        painter.setPen(palette.placeholderText().color())
        line = self.fontMetrics().height()
        if self.height() > 2 * line:
            draw_cell(painter, rect.adjusted(0, 0, 0, -line), field.above, field)
            rect = rect.adjusted(0, line, 0, 0)
        draw_cell(painter, rect, arrow + field.header, field)


def part_in_view(left: int, width: int, edge: int) -> int:
    """How much of a column lies before the right edge; nothing where that is too little to read."""
    return width if left + width <= edge else edge - left if edge - left >= _SLIVER_PIXELS else 0


def draw_cell(painter: QPainter, rect: QRect, text: str, field: Field) -> None:
    if text and rect.width():
        room = rect.adjusted(7, 0, -7, 0)
        cut = _END if field.is_figure or len(text) < LONG_NAME_LETTERS else _MIDDLE
        line = painter.fontMetrics().elidedText(words.shortened(text[:1000], 400), cut, room.width())
        painter.drawText(room, _FLUSH_RIGHT if field.is_figure else _FLUSH_LEFT, line)
