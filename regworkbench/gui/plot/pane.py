"""Keeps one chart on screen in step with the session, doing the slow parts in the background."""

import threading
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from regworkbench.analysis.exclusions import Exclusions
from regworkbench.analysis.results import Results
from regworkbench.drawing.colours import Colours
from regworkbench.drawing.heading import draw_heading, heading_lines
from regworkbench.errors import UserError
from regworkbench.figures.chart import Chart, ChartRecipe
from regworkbench.figures.figure import Figure
from regworkbench.figures.points import PointChart
from regworkbench.figures.summary import SummaryChart
from regworkbench.figures.view import View
from regworkbench.gui.callbacks import do_nothing
from regworkbench.gui.core.context import Context
from regworkbench.gui.core.jobs import is_quick, scan_cost, sort_cost
from regworkbench.gui.core.panel import Panel
from regworkbench.gui.plot.fit_offer import FitOffer
from regworkbench.gui.plot.menu import PlotMenu
from regworkbench.gui.plot.picking import Picking
from regworkbench.gui.plot.view import PlotView
from regworkbench.gui.widgets.buttons import icon_button
from regworkbench.gui.widgets.layouts import column, row
from regworkbench.progress import Progress

_ONE_INDEX_AT_A_TIME = threading.Lock()
"""Leaves a processor for the plots that are still being drawn."""


def _wording(figure: Figure) -> tuple[object, ...]:
    return figure.title, figure.legend_title, figure.legend


class _Heading(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._figure: Figure | None = None
        self._fit()

    def show_figure(self, figure: Figure | None, may_resize: bool) -> None:
        """Show the figure's title and legend. A resize on a click would move the point under the mouse."""
        known, self._figure = self._figure, figure
        if not (known and figure) or _wording(known) != _wording(figure):
            self.update()
        if may_resize:
            self._fit()

    def _fit(self) -> None:
        lines = heading_lines(self._figure, self.font(), self.width()) if self._figure else 1
        self.setFixedHeight(lines * self.fontMetrics().height() + 1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._figure:
            with QPainter(self) as painter:
                draw_heading(painter, QRectF(self.rect()), self._figure, Colours.of(self.palette()))


class PlotPane(Panel):
    def __init__(self, context: Context, name: str, recipe: ChartRecipe | None = None) -> None:
        super().__init__(context)
        self.chart: Chart | None = None
        self._recipe, self._made_by = recipe, recipe
        self._drawn: Results | None = None
        self._is_new = self._is_adopting = self._keeps_view = False
        self.view, self._heading = PlotView(), _Heading()
        self.view.setAccessibleName(name)
        self.view.setMinimumSize(160, 110)
        self.fit_offer = FitOffer(self.view, lambda: context.commands["fit"].trigger())
        self._fitted_for: Exclusions | None = None
        self.picking = Picking(self.view, self.session, lambda: self.chart)
        self.menu = PlotMenu(self.view, context, lambda: self.chart, self.picking.pick, self.fit)
        more: QToolButton = icon_button(
            "more",
            "Fit, copy or save this plot",
            lambda: self.menu.show_at(more.mapToGlobal(more.rect().bottomLeft())),
        )
        more.setFixedSize(24, 18)
        top = self._top = row(10, self._heading, more, 4, spacing=2)
        top.setAlignment(more, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(6, top, self.view, spacing=0))
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.view.grid_changed.connect(self._draw)
        self.session.selection_changed.connect(self.request_refresh)
        self.session.kept_waiting.connect(self._veil)

    def add_to_heading(self, control: QWidget) -> None:
        """Put a small control between the legend and the menu's button."""
        self._top.insertWidget(self._top.indexOf(self._heading) + 1, control, 0, Qt.AlignmentFlag.AlignTop)
        self._top.insertSpacing(self._top.indexOf(control), 10)

    def set_recipe(self, recipe: ChartRecipe | None, keep_view: bool = False) -> None:
        """Draw the chart that `recipe` makes. With None, the plot looks pending until it gets another."""
        self._recipe, self._keeps_view = recipe, keep_view
        self.request_refresh()

    def reset(self) -> None:
        for stage in ("chart", "figure", "index", "fit"):
            self.jobs.drop((self, stage))
        self.chart = self._drawn = self._made_by = None
        self._show(None)
        self.fit_offer.hide()

    def refresh(self, results: Results) -> None:
        chart, recipe = self.chart, self._recipe
        if recipe is None:
            self._veil()
        elif chart and recipe is self._made_by and chart.serves(results):
            self.jobs.drop((self, "chart"))
            self._draw()
        else:
            same_axes = recipe is self._made_by or self._keeps_view
            holds_still = (
                isinstance(chart, PointChart | SummaryChart) and same_axes and chart.has_same_data(results)
            )
            self._make(recipe, results, holds_still)

    def fit(self) -> None:
        chart, results = self.chart, self.session.results
        if not (chart and results and self._recipe):
            return
        if not (isinstance(chart, PointChart) and chart.serves(results)):
            self._make(self._recipe, results, holds_still=False)
            return

        def frame(view: View) -> None:
            if chart is self.chart:
                self._fitted_for = results.analysis.exclusions
                self.view.frame(view, chart.y_axis)

        cost = scan_cost(results.table.row_count)
        self.jobs.run((self, "fit"), lambda _: chart.fitted(results), frame, cost=cost)

    def _make(self, recipe: ChartRecipe, results: Results, holds_still: bool) -> None:
        def adopt(chart: Chart) -> None:
            self.chart, self._made_by, self._is_new, self._is_adopting = chart, recipe, True, True
            self.picking.adapt()
            if not holds_still:
                self._fitted_for = results.analysis.exclusions
                self.view.show_figure(None)
                self.view.frame(chart.view, chart.y_axis)
            self._is_adopting = False
            self._draw()

        def failed(error: UserError) -> None:
            self.reset()
            self.context.explain(error)

        self.jobs.drop((self, "figure"))
        self._veil()
        cost = sort_cost(results.table.row_count * len(results.scores))
        follows_a_click = holds_still and recipe is self._made_by
        self.jobs.run(
            (self, "chart"),
            lambda _: recipe(results),
            adopt,
            failed=failed,
            label="Drawing",
            cost=cost,
            can_wait=follows_a_click,
        )

    def _draw(self) -> None:
        chart, results, selection = self.chart, self.session.results, self.session.selection
        if self._is_adopting or not (chart and results and chart.serves(results) and self.isVisible()):
            return
        grid = self.view.grid
        cost = scan_cost(chart.rows_to_read(results, grid, selection))
        if not is_quick(cost) and results is not self._drawn:
            self._veil()
        work = partial(chart.figure, results, grid, selection)
        self.jobs.run((self, "figure"), work, partial(self._deliver, results), cost=cost)

    def _deliver(self, results: Results, figure: Figure) -> None:
        self._drawn = results
        is_new = self._is_new
        self._show(figure)
        if self.chart and results.counts.excluded and results.analysis.exclusions is not self._fitted_for:
            self.fit_offer.consider(self.chart, results, figure)
        else:
            self.fit_offer.hide()
        if is_new and isinstance(chart := self.chart, PointChart) and chart.clouds[0].needs_index:
            # Without the memory for it, clicks still work and only hovering is off.
            work = partial(_build_indexes, chart)
            self.jobs.run((self, "index"), work, do_nothing, failed=do_nothing, can_wait=True)

    def _show(self, figure: Figure | None) -> None:
        may_resize, self._is_new = self._is_new, False
        self.view.show_figure(figure)
        self.view.is_pending = self.session.is_pending
        self._heading.show_figure(figure, may_resize)

    def _veil(self) -> None:
        self.view.is_pending = True
        self.view.redraw()


def _build_indexes(chart: PointChart, progress: Progress) -> None:
    for cloud in chart.clouds:
        if cloud.needs_index:
            with _ONE_INDEX_AT_A_TIME:
                cloud.build_index(progress)
