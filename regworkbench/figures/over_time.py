"""Each row's actual and predicted value along the time axis."""

import numpy as np

from regworkbench import words
from regworkbench.analysis.exclusions import NO_ROWS
from regworkbench.analysis.results import Results
from regworkbench.arrays import Floats, Mask, Rows, distinct
from regworkbench.figures.averages import Averages
from regworkbench.figures.figure import Curve, Figure, Key, Role
from regworkbench.figures.points import PointChart
from regworkbench.figures.scales import on_axis, value_axis
from regworkbench.figures.ticks import Axis
from regworkbench.insights.time.axis import TimeAxis
from regworkbench.insights.time.items import latest_forecasts

_MOST_JOINED = 1000
_LEGEND = Key("Actual", "main"), Key("Predicted", "second")


def x_axis_of(axis: TimeAxis) -> Axis:
    return Axis(axis.column, dates=not axis.names, names=axis.names)


def broken_line(
    role: Role, x: Floats, y: Floats, joins: Mask, thin: bool = False, in_front: bool = False
) -> list[Curve]:
    """A curve for each unbroken stretch. `joins` says which points are joined to the next; NaN never is."""
    joins = joins & np.isfinite(y[1:]) & np.isfinite(y[:-1])
    edges = np.flatnonzero(np.diff(joins, prepend=False, append=False)).reshape(-1, 2).tolist()
    return [Curve(role, x[first : last + 1], y[first : last + 1], thin, in_front) for first, last in edges]


def is_one_series(results: Results, axis: TimeAxis, rows: Mask) -> bool:
    """Whether no two of these rows share a moment."""
    few = np.flatnonzero(rows)[: 100 * _MOST_JOINED]
    return len(distinct(_instants(results, axis, few))) == len(few)


def _instants(results: Results, axis: TimeAxis, rows: Rows) -> Floats:
    """Unlike the moments, these tell apart the hour that clocks show twice when summer time ends."""
    instants = axis.moments if axis.names else results.table.instants(axis.column).view(np.int64)
    return instants[rows].astype(float)


def _without_gap(x: Floats, longest_step: float = np.inf) -> Mask:
    steps = np.diff(x)
    usual = min(np.quantile(steps, 0.5, method="lower"), longest_step) if len(steps) else 0
    joins: Mask = steps <= 1.5 * usual
    return joins


class RowsOverTime(PointChart):
    """Of all rows, or of one item's name and rows. A line joins the points where it can be followed."""

    def __init__(self, results: Results, axis: TimeAxis, item: tuple[str, Mask] | None = None) -> None:
        self._axis, self._item = axis, item[0] if item else None
        x, present = axis.positions(), axis.present & item[1] if item else axis.present
        self._joined, self._averages = NO_ROWS, None
        latest = latest_forecasts(results, axis, present)
        if np.count_nonzero(latest) <= _MOST_JOINED and is_one_series(results, axis, latest):
            rows = np.flatnonzero(latest)
            self._joined = rows[np.argsort(_instants(results, axis, rows))]
        else:
            self._averages = Averages(results, x, present)
        actual, predicted = results.basis.actual, results.predicted
        y_axis = self.y_axis = value_axis(results, "Value")
        super().__init__(
            results,
            lambda rows: (x[rows], on_axis(y_axis, actual[rows])),
            lambda rows: (x[rows], on_axis(y_axis, predicted[rows])),
            present=present,
            has_log_axis=y_axis.log,
        )

    def columns_drawn(self, results: Results) -> list[tuple[str, ...]]:
        return [(results.analysis.actual,), (results.analysis.model.column,)]

    def describe(self, results: Results) -> Figure:
        if self._averages:
            x, *averages = self._averages.lines(results)
            actual, predicted = (on_axis(self.y_axis, each) for each in averages)
            title, joins = "Actual and predicted, with their averages", _without_gap(x)
        else:
            rows = self._joined
            (x, actual), (_, predicted) = (cloud.locate(rows) for cloud in self.clouds)
            is_used = ~results.analysis.exclusions.holds(rows)
            joins = _without_gap(_instants(results, self._axis, rows), self._axis.step)
            title, joins = "Actual and predicted", joins & is_used[1:] & is_used[:-1]
        is_crowded = self._averages is not None
        lines = [
            curve
            for key, y in zip(_LEGEND, (actual, predicted), strict=True)
            for curve in broken_line(key.role, x, y, joins, thin=len(x) > 120, in_front=is_crowded)
        ]
        if self._item:
            title = f"{words.shortened(self._item, 40)}: {title}"
        return Figure(title, x_axis_of(self._axis), self.y_axis, tuple(lines), _LEGEND)
