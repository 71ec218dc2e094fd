"""Charts with a point for every row, in which rows can be picked and selected."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regworkbench import words
from regworkbench.analysis.exclusions import NO_ROWS
from regworkbench.analysis.residuals.error_scale import is_in_percent
from regworkbench.analysis.results import Results
from regworkbench.analysis.wording.audit import rows_of
from regworkbench.arrays import Floats, Mask, Rows, distinct
from regworkbench.errors import UserError
from regworkbench.figures.chart import Chart
from regworkbench.figures.cloud import Cloud, Locate, with_a_place
from regworkbench.figures.colouring import coloured_by, colouring_of
from regworkbench.figures.figure import CornerNote, Curve, Figure, Key, Layer, Level, Markers, Role
from regworkbench.figures.raster import Raster
from regworkbench.figures.scales import Unplaced
from regworkbench.figures.ticks import Axis
from regworkbench.figures.view import CellGrid, View, enclosing, padded
from regworkbench.progress import Progress, no_progress

_ROLES: tuple[Role, ...] = ("main", "second")
_EXCLUSION_KEYS = (Key("Excluded", "excluded"), Key("Excluded, beyond the edge", "beyond"))
_CORRECTED_KEY = Key("Corrected", "corrected")
_AROUND_ONE_DATE = 4 * 86_400
_FRAME_PIXELS = 14
_REACH_PIXELS = 8
_OVERLAP_PIXELS = 3
_MOST_CROSSES_SEARCHED = 20_000


class Pick(NamedTuple):
    row: int
    overlapping: Rows
    """The rows drawn on the same spot, `row` first."""


class PointChart(Chart):
    y_axis = Axis()

    def __init__(
        self, results: Results, *series: Locate, present: Mask | None = None, has_log_axis: bool = False
    ) -> None:
        """Each of `series` places the rows that are `present`, by default all that can be scored.

        In percent or on a log axis it may give NaN. Such rows are left out, and counted in a note.
        """
        super().__init__(results)
        present = results.basis.eligible if present is None else present
        self._unplaced = None
        if has_log_axis or is_in_percent(results):
            self.clouds = tuple(Cloud(locate, with_a_place(locate, present)) for locate in series)
            placed = np.logical_and.reduce([cloud.present for cloud in self.clouds])
            self._unplaced = Unplaced(present & ~placed, has_log_axis)
        else:
            self.clouds = tuple(Cloud(locate, present) for locate in series)
        self._grouping = coloured_by(results)
        self._colouring, self._remarks = None, []
        if self._grouping and len(series) == 1:  # with two series, the colours already tell those apart
            try:
                self._colouring = colouring_of(results, self._grouping)
            except UserError:  # whoever chose the column has been told why
                self._remarks = [
                    CornerNote(f"Cannot colour by {words.quoted(str(self._grouping))}", "top right")
                ]
        self._rasters: tuple[Raster, ...] = ()
        self.view = self.fitted(results)
        self._corrected = [*self._corrected_points(results)]

    def serves(self, results: Results) -> bool:
        return super().serves(results) and coloured_by(results) == self._grouping

    def columns_drawn(self, results: Results) -> list[tuple[str, ...]]:
        """For each cloud, the scored columns whose values place its points."""
        return [(results.analysis.actual, results.analysis.model.column)]

    def _corrected_points(self, results: Results) -> Iterator[Markers]:
        for cloud, columns in zip(self.clouds, self.columns_drawn(results), strict=True):
            rows = np.unique(rows_of([each for each in results.corrections if each.column in columns]))
            if len(rows := rows[cloud.present[rows]]):
                yield Markers("corrected", *cloud.locate(rows), _FRAME_PIXELS)

    @abstractmethod
    def describe(self, results: Results) -> Figure:
        """All of the figure but its points."""

    def framed(self, results: Results, extent: View) -> View:
        """The view for points that fill `extent`."""
        return View(*padded(extent.left, extent.right), *padded(extent.bottom, extent.top, 0.1))

    def fitted(self, results: Results) -> View:
        used = results.used() if results.analysis.exclusions else results.basis.eligible
        left, right, bottom, top = enclosing(cloud.extent(used) for cloud in self.clouds)
        if left == right and self.describe(results).x_axis.dates:
            left, right = left - _AROUND_ONE_DATE, right + _AROUND_ONE_DATE
        return self.framed(results, View(left, right, bottom, top))

    def figure(
        self, results: Results, grid: CellGrid, selection: Rows = NO_ROWS, progress: Progress = no_progress
    ) -> Figure:
        rasters = self._rasters
        if not rasters or rasters[0].grid != grid:
            rasters = self._rasters = tuple(
                Raster(cloud, grid, self._colouring, progress) for cloud in self.clouds
            )
        frame, exclusions = self.describe(results), results.analysis.exclusions
        points = [
            layer
            for raster, role in zip(rasters, _ROLES, strict=False)
            for layer in raster.layers(role, exclusions, selection)
        ]
        drawn = {layer.role for layer in points if isinstance(layer, Markers) and len(layer.x)}
        if self._colouring:
            legend = (*self._colouring.keys, *frame.legend)
            frame = replace(frame, legend=legend, legend_title=words.shortened(str(self._grouping), 30))
        # Only where the legend has room to spare, since a longer one would move the plot under the mouse.
        legend = frame.legend or tuple(key for key in _EXCLUSION_KEYS if key.role in drawn)
        if self._corrected:
            legend = (*legend, _CORRECTED_KEY)
        notes = self._unplaced.notes(results) if self._unplaced else []
        layers = sorted((*frame.layers, *self._remarks, *notes, *points, *self._corrected), key=_is_in_front)
        return replace(frame, layers=tuple(layers), legend=legend)

    def rows_to_read(self, results: Results, grid: CellGrid, selection: Rows) -> int:
        rasters = self._rasters
        if not rasters or rasters[0].grid != grid:
            return results.table.row_count * len(self.clouds)
        return sum(raster.counter.rows_to_read(results.analysis.exclusions, selection) for raster in rasters)

    @np.errstate(over="ignore")
    def pick(self, results: Results, grid: CellGrid, x: float, y: float) -> Pick | None:
        """The row that a click at (x, y) means."""
        across, up = grid.pixel_size
        view, exclusions = grid.view, results.analysis.exclusions
        around = View(
            x - _REACH_PIXELS * across,
            x + _REACH_PIXELS * across,
            y - _REACH_PIXELS * up,
            y + _REACH_PIXELS * up,
        )
        crosses = exclusions.rows if len(exclusions) <= _MOST_CROSSES_SEARCHED else NO_ROWS
        found = [
            np.concatenate([crosses[each.present[crosses]], each.rows_near(around)]) for each in self.clouds
        ]
        rows = np.concatenate(found)
        xs, ys = np.concatenate(
            [cloud.locate(part) for cloud, part in zip(self.clouds, found, strict=True)], 1
        )
        xs = (_drawn_at(xs, view.left, view.right, across) - x) / across
        ys = (_drawn_at(ys, view.bottom, view.top, up) - y) / up
        distances = np.hypot(xs, ys)
        if not len(rows) or distances.min() > _REACH_PIXELS:
            return None
        # A cross is drawn in front, so it wins over the points that it hides.
        head_start = 4 if any(raster.is_dense for raster in self._rasters) else 0.5
        best = int(np.argmin(distances - head_start * exclusions.holds(rows)))
        others = np.unique(rows[np.hypot(xs - xs[best], ys - ys[best]) <= _OVERLAP_PIXELS][:1000])
        return Pick(int(rows[best]), np.concatenate([[rows[best]], others[others != rows[best]]]))

    def rows_within(self, view: View, test: Callable[[Floats, Floats], Mask] | None = None) -> Rows:
        found = [cloud.rows_within(view, test) for cloud in self.clouds]
        return found[0] if len(found) == 1 else distinct(*found)


def _is_in_front(layer: Layer) -> bool:
    return isinstance(layer, Level) or (isinstance(layer, Curve) and layer.in_front)


def _drawn_at(values: Floats, low: float, high: float, pixel: float) -> Floats:
    """Excluded points beyond the view are marked just inside its edge, and are picked there."""
    return np.where(values < low, low + 5 * pixel, np.where(values > high, high - 5 * pixel, values))
