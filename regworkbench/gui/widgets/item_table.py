"""A table of any length that asks for only the cells in view."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import (
    QEvent,
    QRect,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QFontMetrics,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from regworkbench.arrays import Integers
from regworkbench.drawing.colours import blend
from regworkbench.gui.widgets.item_header import FlatHeader, draw_cell, part_in_view
from regworkbench.gui.widgets.item_model import PAGE_LINES, Field, ItemModel
from regworkbench.gui.widgets.text import styled

_Align = Qt.AlignmentFlag
_COPY = QKeySequence.StandardKey.Copy
_COLUMNS_MEASURED = 16
_MOST_LETTERS = 40
_CODE = re.compile(r"(?=.*\d)\S{8,40}")
"""One long word with a digit in it, such as a barcode or an order number."""
_MOST_PIXELS = 2**31 - 2**20
"""Qt hangs on a taller table."""


def _look(field: Field) -> tuple[str, int]:
    return field.title, field.letters


def _right_of(edge: int, left: int, width: int) -> tuple[int, int]:
    """Where that part of a column begins, and how wide it is."""
    return max(left, edge), max(min(width, left + width - edge), 0)


class ItemTable(QTableView):
    """Items are numbers, such as rows or groups. Qt's selection is off, as it freezes on millions of rows."""

    chosen = Signal(object)
    """An item, clicked or entered."""
    sort_requested = Signal(int, bool)
    """A column, and whether to sort it falling."""

    def __init__(self, name: str, empty: str = "", keeps_first_column: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.empty_text = empty
        self.is_marked: Callable[[int], bool] = lambda _: False
        self.is_faded: Callable[[int], bool] = lambda _: False
        self.is_bold: Callable[[int], bool] = lambda _: False
        self.copy: Callable[[], object] | None = None
        """Takes over the keys for copying while the table has the focus."""
        lines = self.verticalHeader()
        lines.hide()
        lines.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        lines.setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._model = ItemModel(self)
        self._header = FlatHeader(self._model)
        self._header.keeps_first_column = keeps_first_column
        self.setHorizontalHeader(self._header)
        self.setModel(self._model)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(1)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setFixedHeight(lines.defaultSectionSize() + 2)
        header.sortIndicatorChanged.connect(self._request_sort)
        self.clicked.connect(lambda index: self.chosen.emit(int(self.items[index.row()])))

    @property
    def items(self) -> Integers | range:
        return self._model.items

    @property
    def current_item(self) -> int | None:
        return int(self.items[line]) if 0 <= (line := self.currentIndex().row()) < len(self.items) else None

    @property
    def fields(self) -> Sequence[Field]:
        return self._model.fields

    def text(self, line: int, column: int) -> str:
        return self._model.text(line, column)

    def make_sortable(self) -> None:
        """Emit `sort_requested` on a click on a header, or on the S key in a column."""
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.forget_sort()

    def forget_sort(self) -> None:
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def show_sort(self, column: int, falling: bool) -> None:
        """Move the arrow, without asking for a sort."""
        with QSignalBlocker(self._header):
            self._header.setSortIndicator(
                column, Qt.SortOrder.DescendingOrder if falling else Qt.SortOrder.AscendingOrder
            )

    def show_items(
        self,
        fields: Sequence[Field],
        items: Integers | range,
        is_faded: Callable[[int], bool] = lambda _: False,
    ) -> None:
        """Nothing of the earlier items is kept, so that showing none frees the table behind them."""
        model, self.is_faded = self._model, is_faded
        items = items[: _MOST_PIXELS // self.verticalHeader().defaultSectionSize()]
        same_fields = [*map(_look, fields)] == [*map(_look, model.fields)]
        if same_fields and len(items) == len(model.items):
            model.fields, model.items, model.pages = fields, items, {}
            self._widen_to_fit()
            self.viewport().update()
            return
        had_items = len(model.items) > 0
        current, top = self.currentIndex(), self.verticalScrollBar().value()
        line, column = min(current.row(), len(items) - 1), current.column()
        model.beginResetModel()
        model.fields, model.items, model.pages = fields, items, {}
        model.endResetModel()
        # A figure at the far edge would stand apart from its neighbours.
        self._header.setStretchLastSection(bool(fields) and not fields[-1].is_figure)
        above = self.fontMetrics().height() * any(each.above for each in fields)
        self._header.setFixedHeight(self.verticalHeader().defaultSectionSize() + 2 + above)
        if same_fields and had_items:
            self.selectionModel().setCurrentIndex(
                model.index(line, column), self.selectionModel().SelectionFlag.NoUpdate
            )
            self.verticalScrollBar().setValue(top)
            self._widen_to_fit()
        else:
            self._size_columns()

    def _size_columns(self) -> None:
        """Set every column's width. If the table is a little too wide, its widest column of text shrinks."""
        font, fields = self.fontMetrics(), self._model.fields
        digit = font.horizontalAdvance("0")
        widths = [
            max(
                int(0.95 * digit * each.letters),
                *map(font.horizontalAdvance, (f"▾ {each.header[:40]}", each.above)),
            )
            + 16
            if each.header
            else 1
            for each in fields
        ]
        for place, field in enumerate(fields[:_COLUMNS_MEASURED]):  # a figure that is cut off misleads
            texts = (
                self.text(line, place)
                for line in range(min(len(self.items), 2 * PAGE_LINES) * field.is_figure)
            )
            widths[place] = max([widths[place], *(font.horizontalAdvance(text[:24]) + 18 for text in texts)])
        if len(self.items) and self.is_bold(int(self.items[0])):
            bold = QFontMetrics(styled(self.font(), bold=True))
            widths = [
                max(width, bold.horizontalAdvance(self.text(0, place)) + 18)
                for place, width in enumerate(widths)
            ]
        excess = sum(widths) - self.viewport().width()
        wordy = [place for place, each in enumerate(fields) if not (each.is_figure or each.is_whole)]
        if wordy and 0 < excess < widths[widest := max(wordy, key=widths.__getitem__)] - 12 * digit:
            widths[widest] -= excess
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
        self._widen_to_fit()

    def _widen_to_fit(self) -> None:
        """Make room for every figure and code in view, since one that is cut off misleads."""
        font, (lines, columns) = self.fontMetrics(), self._cells_in_view()
        for column in columns:
            field, texts = self._model.fields[column], [self.text(line, column) for line in lines]
            if (
                field.is_figure or field.is_whole
            ):  # every click comes this way, so only the longest are measured
                codes = [text[:_MOST_LETTERS] for text in sorted(texts, key=len)[-2:]]
            else:
                codes = [*filter(_CODE.fullmatch, texts)]
            needed = max((font.horizontalAdvance(code) + 18 for code in codes), default=0)
            if needed > self.columnWidth(column):
                self.setColumnWidth(column, needed)

    def _cells_in_view(self) -> tuple[range, range]:
        """The lines and the columns that can be seen."""
        area, lines, columns = self.viewport().rect(), len(self.items), len(self._model.fields)
        top, left = self.rowAt(0), self.columnAt(0)
        if not (lines and columns) or area.isEmpty() or top < 0 or left < 0:
            return range(0), range(0)
        return (
            range(top, self.rowAt(area.bottom()) % lines + 1),
            range(left, self.columnAt(area.right()) % columns + 1),
        )

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self.viewport().update()
            self._header.viewport().update()
        self._widen_to_fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._size_columns()
        else:
            self._widen_to_fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint all cells in one go, where Qt would call back into Python seven times for each."""
        area, palette, fields = self.viewport().rect(), self.palette(), self._model.fields
        with QPainter(self.viewport()) as painter:
            if not (len(self.items) and fields):
                painter.setPen(palette.placeholderText().color())
                painter.drawText(area, _Align.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text)
                return
            lines, columns = self._cells_in_view()
            spans = {each: (self.columnViewportPosition(each), self.columnWidth(each)) for each in columns}
            # A figure that slides past the edge, or under the first column, must not lose digits unseen.
            spans = {
                each: (left, part_in_view(left, width, area.width())) for each, (left, width) in spans.items()
            }
            if edge := self._header.kept_width:
                spans = {each: _right_of(edge, *span) for each, span in spans.items()} | {0: (0, edge)}
            for line in lines:
                self._paint_line(painter, line, spans)
            if self.hasFocus():
                painter.setPen(palette.highlight().color())
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -1, -1))

    def _paint_line(self, painter: QPainter, line: int, spans: dict[int, tuple[int, int]]) -> None:
        item, palette, model = int(self.items[line]), self.palette(), self._model
        top, height = self.rowViewportPosition(line), self.verticalHeader().defaultSectionSize()
        ground = (palette.alternateBase() if line % 2 else palette.base()).color()
        if self.is_marked(item):
            ground = blend(ground, palette.highlight().color(), 0.3)
        painter.fillRect(0, top, self.viewport().width(), height, ground)
        painter.setPen((palette.placeholderText() if self.is_faded(item) else palette.text()).color())
        if is_bold := self.is_bold(item):
            painter.setFont(styled(self.font(), bold=True))
        for column, (left, width) in spans.items():
            draw_cell(
                painter, QRect(left, top, width, height), model.text(line, column), model.fields[column]
            )
        if is_bold:
            painter.setFont(self.font())

    def event(self, event: QEvent) -> bool:
        is_asking = event.type() == QEvent.Type.ShortcutOverride
        if is_asking and isinstance(event, QKeyEvent) and self.copy and event.matches(_COPY):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header, column = self.horizontalHeader(), self.currentIndex().column()
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.current_item is not None
        ):
            self.chosen.emit(self.current_item)
        elif self.copy and event.matches(_COPY):
            self.copy()
        elif event.key() == Qt.Key.Key_S and header.sectionsClickable() and column >= 0:
            rises = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (
                column,
                Qt.SortOrder.AscendingOrder,
            )
            header.setSortIndicator(
                column, Qt.SortOrder.DescendingOrder if rises else Qt.SortOrder.AscendingOrder
            )
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Off: it would read every row."""

    def _request_sort(self, column: int, order: Qt.SortOrder) -> None:
        if column >= 0:
            self.sort_requested.emit(column, order == Qt.SortOrder.DescendingOrder)
