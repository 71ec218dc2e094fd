"""The error distribution: of one model as bars, and of several as a range for each."""

from dataclasses import replace

import numpy as np

from regworkbench import words
from regworkbench.analysis.exclusions import BLOCK_ROWS, NO_ROWS
from regworkbench.analysis.metrics import RMSE, judging_metric
from regworkbench.analysis.residuals.error_scale import is_in_percent, scaled_errors
from regworkbench.analysis.results import Results
from regworkbench.arrays import Floats, Integers, Rows
from regworkbench.figures.bins import Bins, typical_errors
from regworkbench.figures.chart import Chart
from regworkbench.figures.counter import Counter
from regworkbench.figures.figure import (
    Annotation,
    Bars,
    Curve,
    Figure,
    Key,
    Layer,
    Line,
    Markers,
    Role,
)
from regworkbench.figures.scales import ZERO_ACTUAL, error_axis, not_shown
from regworkbench.figures.ticks import Axis
from regworkbench.figures.view import CellGrid, View, padded
from regworkbench.progress import Progress, no_progress

_ERROR_TITLE = "Error: actual − predicted"
_ZERO = Line("reference", 0, 0, None)
_MOST_RANGES = 8
_RANGE_KEYS = (
    Key("Median", "second"),
    Key("Middle half of the errors", "main"),
    Key("9 in 10 errors", "reference", as_line=True),
)


def _count_axis(results: Results) -> Axis:
    return Axis(f"{results.row_word.capitalize()}s", whole=True)


class Histogram(Chart):
    def __init__(self, results: Results) -> None:
        super().__init__(results)
        self.y_axis = _count_axis(results)
        basis, model = results.basis, results.analysis.shown
        self.bins = bins = Bins.around(typical_errors(results, model), results.counts.used)
        self._unit = error_axis(results).suffix
        self._all = bins.tally(results)
        self._counter = Counter(
            lambda rows: bins.place(scaled_errors(results, rows)), bins.count + 3, basis.eligible
        )
        # Overflow bars stand apart, and are wide enough to hit.
        apart, edges = max(bins.step, (bins.end - bins.start) / 14), bins.edges
        self._left = np.array([bins.start - 1.8 * apart, *edges[:-1], bins.end + 0.8 * apart])
        self._right = np.array([bins.start - 0.8 * apart, *edges[1:], bins.end + 1.8 * apart])
        left, right = self._left[0 if self._all[0] else 1], self._right[-1 if self._all[-1] else -2]
        self.view = View(
            left - apart / 2, right + apart / 2, 0, 1.1 * max(self._all.max(), 1, 1.5 * self._tails)
        )

    @property
    def _tails(self) -> int:
        return int(max(self._all[0], self._all[-1]))

    def figure(
        self, results: Results, grid: CellGrid, selection: Rows = NO_ROWS, progress: Progress = no_progress
    ) -> Figure:
        kept, floor = self._kept(results), np.zeros_like(self._all)
        layers: list[Layer] = [
            self._bars("excluded", kept, self._all),
            self._bars("main", floor, kept),
            self._bars("selected", floor, self._counter.selected(selection)[:-1]),
            _ZERO,
            *not_shown(results, results.counts.used - int(kept.sum()), ZERO_ACTUAL, "top left"),
        ]
        for bar in (0, self.bins.count + 1):
            if self._all[bar]:
                rows = (
                    words.counted(kept[bar], results.row_word)
                    if kept[bar]
                    else f"{words.count(self._all[bar])} excluded"
                )
                middle = (self._left[bar] + self._right[bar]) / 2
                nearby = (
                    np.abs(self._left - middle) < self.view.width / 3
                )  # the label must clear these bars too
                layers.append(
                    Annotation(f"{rows}\n{self._range_text(bar)}", middle, float(self._all[nearby].max()))
                )
        x_axis = replace(error_axis(results, _ERROR_TITLE), limits=(self.bins.start, self.bins.end))
        return Figure("Error distribution", x_axis, self.y_axis, tuple(layers))

    def rows_to_read(self, results: Results, grid: CellGrid, selection: Rows) -> int:
        return self._counter.rows_to_read(results.analysis.exclusions, selection)

    def bars_between(self, low: float, high: float) -> Integers:
        return np.flatnonzero((self._right > low) & (self._left <= high) & (self._all > 0))

    def bar_text(self, results: Results, bar: int) -> str:
        return (
            f"{words.counted(self._kept(results)[bar], results.row_word)} with an error "
            f"{self._range_text(bar)}"
        )

    def rows_in(self, results: Results, bars: Integers) -> Rows:
        wanted, eligible = np.isin(np.arange(len(self._all) + 1), bars), results.basis.eligible
        found = []
        for start in range(0, len(eligible), BLOCK_ROWS):
            rows = np.flatnonzero(eligible[start : start + BLOCK_ROWS]) + start
            found.append(rows[wanted[self.bins.place(scaled_errors(results, rows))]])
        return np.concatenate(found)

    def _kept(self, results: Results) -> Integers:
        return self._all - self._counter.excluded(results.analysis.exclusions)[:-1]

    def _bars(self, role: Role, bottom: Integers, top: Integers) -> Bars:
        shown = top > bottom
        return Bars(
            role, self._left[shown], self._right[shown], bottom[shown].astype(float), top[shown].astype(float)
        )

    def _range_text(self, bar: int) -> str:
        low, high = (
            words.amount(self.bins.start + self.bins.step * edge, self._unit, 6) for edge in (bar - 1, bar)
        )
        return (
            f"below {high}"
            if bar == 0
            else f"from {low} up"
            if bar > self.bins.count
            else f"from {low} to {high}"
        )


class ErrorRanges(Chart):
    """The range of each model's errors, one below the other. Of many, the best and the shown one."""

    follows_exclusions = False

    def __init__(self, results: Results) -> None:
        super().__init__(results)
        analysis, metric = results.analysis, judging_metric(results.analysis.lens, until_chosen=RMSE)
        ranked = sorted(
            range(len(analysis.models)), key=lambda model: metric.shortfall(results.scores[model])
        )
        others = [model for model in ranked if model != analysis.shown][: _MOST_RANGES - 1]
        drawn = sorted([analysis.shown, *others], key=ranked.index)
        self.y_axis = Axis(names=[analysis.models[model].column for model in drawn])
        self.ranges = np.array([_quantiles(typical_errors(results, model)) for model in drawn])
        """For each model drawn, the errors at 5%, 25%, 50%, 75% and 95%."""
        across = padded(min(self.ranges.min(), 0), max(self.ranges.max(), 0))
        self.view = View(*across, 0.4 - len(drawn), 0.6)

    def figure(
        self, results: Results, grid: CellGrid, selection: Rows = NO_ROWS, progress: Progress = no_progress
    ) -> Figure:
        low, lower, median, upper, high = self.ranges.T
        y, half = -np.arange(len(low), dtype=float), min(0.3, 14 * grid.pixel_size[1])
        sums, models = results.score.sums, len(results.scores)
        unplaced = int(sums.rows - sums.percentages.rows) if is_in_percent(results) else 0
        layers: tuple[Layer, ...] = (
            _ZERO,
            *(
                Curve("reference", np.array(ends), np.full(2, at))
                for *ends, at in zip(low, high, y, strict=True)
            ),
            Bars("main", lower, upper, y - half, y + half),
            Markers("second", median, y, 8),
            *not_shown(results, unplaced, ZERO_ACTUAL, "top left"),
        )
        title = "Range of errors"
        if len(y) < models:
            title = f"Range of errors, {len(y)} of {words.counted(models, 'model')}"
        return Figure(title, error_axis(results, _ERROR_TITLE), self.y_axis, layers, _RANGE_KEYS)


def _quantiles(errors: Floats) -> Floats:
    errors = errors[~np.isnan(errors)].clip(-1e300, 1e300)
    return np.quantile(errors if len(errors) else [0.0], [0.05, 0.25, 0.5, 0.75, 0.95])
