"""A plot's menu: the rows under the mouse, and the plot as a picture."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QMenu

from regworkbench.analysis.wording.row_text import toggle_text
from regworkbench.figures.chart import Chart
from regworkbench.figures.points import Pick, PointChart
from regworkbench.gui.core.context import Context
from regworkbench.gui.dialogs.correctable import add_corrections
from regworkbench.gui.plot.view import PlotView
from regworkbench.gui.widgets.text import literal

if TYPE_CHECKING:
    from regworkbench.drawing.picture import Plot

_MOST_ROWS_LISTED = 15


class PlotMenu(QMenu):
    def __init__(
        self,
        view: PlotView,
        context: Context,
        chart: Callable[[], Chart | None],
        pick: Callable[[QPointF], Pick | None],
        fit: Callable[[], None],
    ) -> None:
        """`chart` returns the chart that `view` shows at the time, and `pick` the rows at a position."""
        super().__init__(view)
        self._view, self._context, self._chart, self._pick, self._fit = view, context, chart, pick, fit
        self.extras: list[QAction] = []
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._requested)

    def _requested(self, position: QPoint) -> None:
        self.show_at(self._view.mapToGlobal(position), self._pick(QPointF(position)))

    def show_at(self, place: QPoint, pick: Pick | None = None) -> None:
        session = self._context.session
        if not (results := session.results):
            return
        self.clear()
        for row in pick.overlapping[:_MOST_ROWS_LISTED].tolist() if pick else []:
            action = self.addAction(literal(toggle_text(results, row)), partial(session.toggle, row))
            action.hovered.connect(partial(session.hover, row))
        if pick and len(pick.overlapping) > _MOST_ROWS_LISTED:
            self.addAction("Zoom in to tell the other rows here apart").setEnabled(False)
        if pick and not results.roll_up:
            add_corrections(self, self._view, session, pick.row, None)
        self.addSeparator()
        self.addAction("Fit", self._fit)
        self.addActions(self.extras)
        if isinstance(chart := self._chart(), PointChart):
            names = ("log_axes", "colour") if len(chart.clouds) == 1 else ("log_axes",)
            self.addActions(
                [action for name in names if (action := self._context.commands[name]).isEnabled()]
            )
        self.addSeparator()
        self.addAction("Copy as picture", self._copy)
        self.addAction("Export figure…", self._export)
        self.popup(place)

    def _plot(self) -> "Plot | None":
        from regworkbench.drawing.picture import Plot

        chart, results = self._chart(), self._context.session.results
        return Plot(chart, results, self._view.view) if chart and results and chart.serves(results) else None

    def _copy(self) -> None:
        from regworkbench.drawing.picture import as_image

        def put(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._context.say("Copied the figure")

        if plot := self._plot():
            self._context.jobs.run((self, "copy"), lambda _: as_image(plot)[0], put, label="Drawing")

    def _export(self) -> None:
        from regworkbench.gui.dialogs.figure import FigureDialog

        if plot := self._plot():
            FigureDialog(self._view.window(), self._context, plot, self._view.accessibleName()).open()
