"""The points of a plot, and quick answers to which of them lie where."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from regworkbench.analysis.exclusions import NO_ROWS
from regworkbench.arrays import Floats, Integers, Mask, Rows
from regworkbench.figures.pieces import SHARED_ROWS, chosen, pieces_of, shared_out
from regworkbench.figures.view import CellGrid, View, enclosing, padded
from regworkbench.progress import Progress
from regworkbench.tables import check_memory

Locate = Callable[[Rows | slice], tuple[Floats, Floats]]
"""From rows to their x and y."""
_Span = Callable[[], tuple[Rows | slice, Floats, Floats]]

_MOST_UNINDEXED = 1 << 16
_CHUNK = 1 << 10
_CHUNKS_SEARCHED = 32
_INDEX_BYTES_A_ROW = 20
_SORTED_TOGETHER = 1 << 20


@dataclass(frozen=True, eq=False)
class _Index:
    """The points in an order that keeps neighbours together, with a box around each chunk of them."""

    rows: Rows
    x: Floats
    y: Floats
    boxes: tuple[Floats, Floats, Floats, Floats]

    def chunks_touching(self, view: View) -> Mask:
        left, right, bottom, top = self.boxes
        return (right >= view.left) & (left <= view.right) & (top >= view.bottom) & (bottom <= view.top)

    def lies_within(self, view: View) -> bool:
        left, right, bottom, top = self.boxes
        return bool(
            ((left > view.left) & (right < view.right) & (bottom > view.bottom) & (top < view.top)).all()
        )


class Cloud:
    """The rows as points, to count and select by position. Its index changes only how long that takes."""

    def __init__(self, locate: Locate, present: Mask) -> None:
        self.locate = locate
        self.present = present
        self._index: _Index | None = None

    @property
    def needs_index(self) -> bool:
        return self._index is None and len(self.present) > _MOST_UNINDEXED

    def extent(self, rows: Mask) -> View:
        """The smallest view that holds those of `rows` that are present."""

        def extents(pieces: Sequence[slice]) -> list[View]:
            points = (self.locate(chosen(piece, rows, self.present)) for piece in pieces)
            return [View(x.min(), x.max(), y.min(), y.max()) for x, y in points if len(x)]

        return enclosing(chain.from_iterable(shared_out(extents, pieces_of(rows))))

    def counts(
        self, grid: CellGrid, progress: Progress, group_of_row: Integers | None = None, groups: int = 1
    ) -> Integers:
        """For each group, the number of points in each cell of the view.

        Those in its ring are not reliable.
        """
        spans = self._spans(_grown(grid))
        all_inside = self._index is not None and self._index.lies_within(grid.view)

        def count_share(share: Sequence[_Span]) -> Integers:
            counts = np.zeros(groups * grid.size, np.int32)
            for done, span in enumerate(share):
                progress(done / len(share))
                rows, x, y = span()
                cells = grid.cells(x, y, all_inside)
                if group_of_row is not None:
                    cells += group_of_row[rows].astype(np.int32) * grid.size
                np.add.at(
                    counts, cells.astype(np.intp), np.int32(1)
                )  # its own cast would hold the interpreter
            return counts

        first, *others = shared_out(count_share, spans)
        return sum(others, first).reshape(groups, *grid.shape)

    def rows_within(self, view: View, test: Callable[[Floats, Floats], Mask] | None = None) -> Rows:
        """The rows inside `view` that also pass `test`, in order."""
        found = [NO_ROWS]
        for span in self._spans(view):
            rows, x, y = span()
            inside = np.flatnonzero(
                (x >= view.left) & (x <= view.right) & (y >= view.bottom) & (y <= view.top)
            )
            inside = inside if test is None else inside[test(x[inside], y[inside])]
            found.append(inside + rows.start if isinstance(rows, slice) else rows[inside])
        return np.sort(np.concatenate(found))

    @np.errstate(over="ignore", invalid="ignore")
    def rows_near(self, around: View) -> Rows:
        """The rows inside a small view. In a crowd, only those nearest its middle."""
        if (index := self._index) is None:
            return self.rows_within(around)
        x, y = around.left + around.width / 2, around.bottom + around.height / 2

        def nearest(xs: Floats, ys: Floats, count: int) -> Integers:
            gaps = np.square((xs - x) / around.width) + np.square((ys - y) / around.height)
            found = np.flatnonzero(gaps <= 0.25)
            return found if len(found) <= count else found[np.argpartition(gaps[found], count)[:count]]

        left, right, bottom, top = index.boxes
        chunks = nearest(np.clip(x, left, right), np.clip(y, bottom, top), _CHUNKS_SEARCHED)
        places = (chunks[:, None] * _CHUNK + np.arange(_CHUNK)).ravel()
        places = places[places < len(index.rows)]
        return np.sort(index.rows[places[nearest(index.x[places], index.y[places], _CHUNK)]])

    def build_index(self, progress: Progress) -> None:
        total = int(np.count_nonzero(self.present))
        check_memory(total * _INDEX_BYTES_A_ROW)
        rows, x, y = np.empty(total, np.int32), np.empty(total), np.empty(total)
        filled = 0
        for start in range(0, len(self.present), _SORTED_TOGETHER):
            progress(start / len(self.present))
            part = np.flatnonzero(self.present[start : start + _SORTED_TOGETHER]) + start
            part_x, part_y = self.locate(part)
            order, into = _neighbours_together(part_x, part_y), slice(filled, filled + len(part))
            rows[into], x[into], y[into] = part[order], part_x[order], part_y[order]
            filled += len(part)
        starts = np.arange(0, total, _CHUNK)
        left, right, bottom, top = (
            extreme.reduceat(values, starts) for values in (x, y) for extreme in (np.minimum, np.maximum)
        )
        self._index = _Index(rows, x, y, (left, right, bottom, top))

    def _spans(self, view: View) -> list[_Span]:
        """Pieces that together hold every point in `view`. Calling one gives its rows, x and y."""
        index = self._index

        def unsorted(piece: slice) -> tuple[Rows | slice, Floats, Floats]:
            rows = chosen(piece, self.present)
            return rows, *self.locate(rows)

        if index is None:
            return [partial(unsorted, piece) for piece in pieces_of(self.present)]

        def indexed(span: slice) -> tuple[Rows | slice, Floats, Floats]:
            return index.rows[span], index.x[span], index.y[span]

        return [partial(indexed, span) for span in _runs(index.chunks_touching(view))]


def with_a_place(locate: Locate, rows: Mask) -> Mask:
    """Those of `rows` for which neither x nor y is NaN."""
    placed = rows.copy()
    for piece in pieces_of(rows):
        x, y = locate(piece)
        placed[piece] &= ~(np.isnan(x) | np.isnan(y))
    return placed


def _grown(grid: CellGrid) -> View:
    """The view, a cell wider all round: rounding can put a point just outside it into an edge cell."""
    view = grid.view
    across, up = view.width / grid.columns, view.height / grid.rows
    return View(view.left - across, view.right + across, view.bottom - up, view.top + up)


def _runs(chunks: Mask) -> Iterator[slice]:
    edges = np.flatnonzero(np.diff(chunks, prepend=False, append=False)) * _CHUNK
    for start, stop in edges.reshape(-1, 2).tolist():
        for first in range(start, stop, SHARED_ROWS):
            yield slice(first, min(first + SHARED_ROWS, stop))


def _neighbours_together(x: Floats, y: Floats) -> Integers:
    """An order that runs through upright strips, which span the bulk of the points and not the wild ones."""
    if not len(x):
        return np.empty(0, np.int64)
    every = max(1, len(x) // 4096)
    (left, right), (bottom, top) = (np.quantile(v[::every], [0.002, 0.998], method="nearest") for v in (x, y))
    (bottom, top), (left, right) = padded(bottom, top, 0), padded(left, right, 0)
    strips = CellGrid(View(bottom, top, left, right), 1022, 46, 1)
    return np.argsort(strips.cells(y, x).astype(np.uint16), kind="stable")
