"""A figure in a pyqtgraph view, which supplies the axes, panning and zooming."""

from html import escape

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetricsF, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsView

from regworkbench.drawing.axes import ticks_for, widest
from regworkbench.drawing.canvas import Canvas
from regworkbench.drawing.colours import Colours
from regworkbench.figures.figure import Figure
from regworkbench.figures.ticks import Axis, Tick
from regworkbench.figures.view import CellGrid, View
from regworkbench.gui.plot.sprites import stamp_markers
from regworkbench.gui.widgets.text import styled

_LIMIT = 1e301


class _AxisItem(pg.AxisItem):
    """Takes its ticks from the figure's `Axis`, as the PDF does."""

    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)  # or 0.5 would read "500"
        self.setStyle(
            autoExpandTextSpace=False, textFillLimits=[(0, 9)], hideOverlappingLabels=9, tickTextOffset=4
        )
        self.described = Axis()
        self._known: tuple[object, list[Tick]] = None, []

    def ticks(self, low: float, high: float) -> list[Tick]:
        upright = self.orientation == "left"
        length = self.geometry().height() if upright else self.geometry().width()
        request = self.described, low, high, round(length), self.font()
        if request != self._known[0]:
            self._known = (
                request,
                ticks_for(self.described, low, high, length, QFontMetricsF(self.font()), upright),
            )
        return self._known[1]

    def tickValues(self, low: float, high: float, length: float) -> list[tuple[float, list[float]]]:
        return [(1, [tick.value for tick in self.ticks(low, high)])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [dict(self._known[1]).get(value, "") for value in values]


class PlotView(pg.PlotWidget):
    grid_changed = Signal()

    def __init__(self) -> None:
        self._ready = False
        across, up = _AxisItem("bottom"), _AxisItem("left")
        super().__init__(axisItems={"bottom": across, "left": up}, enableMenu=False)
        self._across, self._up, self.box = across, up, self.getViewBox()
        self.figure: Figure | None = None
        self.is_pending = self._is_tabbed_to = False
        self.rings: list[tuple[float, float]] = []
        """Where the hovered row is."""
        self.outline = QPolygonF()
        """The box or lasso being drawn, in pixels."""
        self.in_line_with: list[PlotView] = [self]
        """The plots, this one among them, that start at the same distance from the left."""
        self._label_room = 0.0
        self.hideButtons()
        self.getPlotItem().layout.setContentsMargins(2, 6, 14, 2)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.box.disableAutoRange()
        self.box.sigRangeChanged.connect(self._moved)
        self.box.sigResized.connect(self._moved)
        self._ready = True
        self._restyle()

    @property
    def area(self) -> QRectF:
        return QRectF(self.box.mapRectToScene(self.box.rect()))

    @property
    def view(self) -> View:
        (left, right), (bottom, top) = self.box.viewRange()
        return View(float(left), float(right), float(bottom), float(top))

    @property
    def grid(self) -> CellGrid:
        area = self.area
        return CellGrid.over(
            self.view, area.width(), area.height(), 2 if self.devicePixelRatioF() < 1.5 else 1.5
        )

    def data_at(self, position: QPointF) -> tuple[float, float]:
        area, view = self.area, self.view
        return (
            view.left + (position.x() - area.left()) / area.width() * view.width,
            view.bottom + (area.bottom() - position.y()) / area.height() * view.height,
        )

    def position_of(self, x: float, y: float) -> QPointF:
        canvas = Canvas(QPainter(), self.area, self.view, self._colours)
        return QPointF(float(canvas.across(x)), float(canvas.down(y)))

    def frame(self, view: View, y_axis: Axis) -> None:
        """Show `view`. The limits stop zooming before the numbers run out of digits."""
        self._up.described = y_axis
        self._label_room = 0
        finest = [max(abs(low), abs(high), 1e-280) * 1e-14 for low, high in (view[:2], view[2:])]
        self.box.setLimits(
            xMin=-_LIMIT, xMax=_LIMIT, yMin=-_LIMIT, yMax=_LIMIT, minXRange=finest[0], minYRange=finest[1]
        )
        self.box.setRange(xRange=view[:2], yRange=view[2:], padding=0)
        self._moved()

    def show_figure(self, figure: Figure | None) -> None:
        self.figure, self.is_pending = figure, False
        if figure and (figure.x_axis, figure.y_axis) != (self._across.described, self._up.described):
            self._across.described, self._up.described = figure.x_axis, figure.y_axis
            self._relabel()
        self.getPlotItem().setOpacity(figure is not None)
        self.redraw()

    def redraw(self) -> None:
        self.viewport().update(self.area.toAlignedRect())

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.fillRect(exposed, self._colours.shade(0))
        if not (figure := self.figure):
            return
        area, view = self.area, self.view
        canvas = Canvas(painter, area, view, self._colours, stamp_markers)
        painter.save()
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        painter.setFont(self._font)
        y_ticks = [] if figure.y_axis.names else self._up.ticks(view.bottom, view.top)
        canvas.draw_grid(self._across.ticks(view.left, view.right), y_ticks)
        canvas.draw(figure.layers)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.is_pending:
            veil = self._colours.shade(0)
            veil.setAlphaF(0.65)
            painter.fillRect(area, veil)
        painter.setPen(QPen(self._colours.shade(1), 1.5))
        for x, y in self.rings:
            painter.drawEllipse(QPointF(float(canvas.across(x)), float(canvas.down(y))), 8, 8)
        if self.hasFocus() and self._is_tabbed_to:
            painter.setPen(QPen(self.palette().highlight().color(), 3))
            painter.drawRect(area)
        if not self.outline.isEmpty():
            tint = self._colours.of_role("selected")
            painter.setPen(QPen(tint, 1.5))
            tint.setAlphaF(0.15)
            painter.setBrush(tint)
            painter.drawPolygon(self.outline, Qt.FillRule.WindingFill)
        painter.restore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._is_tabbed_to = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        self.redraw()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._ready and event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._restyle()

    def _restyle(self) -> None:
        self._colours, self._font = Colours.of(self.palette()), styled(self.font(), 0.92)
        for item in (self._across, self._up):
            item.setFont(self._font)
            item.label.setFont(self._font)
            item.setTickFont(self._font)
            item.setPen(self._colours.shade(0.35))
            item.setTextPen(self._colours.quiet_text)
        self._across.setHeight(2 * QFontMetricsF(self._font).height() + 10)
        self._relabel()

    def _relabel(self) -> None:
        font, area = QFontMetricsF(self._font), self.area
        for item, room in ((self._across, area.width()), (self._up, area.height() + font.height())):
            title = item.described.title
            if font.horizontalAdvance(title) > room:  # the unit goes before any of the name does
                title = font.elidedText(title.partition(" (")[0], Qt.TextElideMode.ElideRight, room)
            if escape(title) != item.labelText:
                item.setLabel(escape(title))
            item.resizeEvent()  # centres the title anew, and drops the cached ticks
            item.update()

    def _moved(self) -> None:
        view, font = self.view, QFontMetricsF(self._font)
        labels = widest(self._up.ticks(view.bottom, view.top), font)
        needed = labels + 10 + (0 if self._up.described.names else font.height() + 4)
        self._label_room = max(needed, self._label_room)  # only grows, so that a zoom does not shake the plot
        room = max(each._label_room for each in self.in_line_with)
        for each in self.in_line_with:
            if each._up.fixedWidth != room:
                each._up.setWidth(room)
                each.getPlotItem().layout.activate()
        self._relabel()
        self.viewport().update()
        self.grid_changed.emit()
