"""Scanning a column's text for numbers once, however many steps then move its cells."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from regworkbench.arrays import Rows, gathered, slices
from regworkbench.progress import Progress, no_progress
from regworkbench.tables.column import Column
from regworkbench.tables.lazy_array import LazyArray
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.values.numbers import Scan, scan

_ROWS_AT_ONCE = 1 << 19


def scan_column(column: Column, progress: Progress = no_progress, *, expect_points: bool = False) -> Scan:
    """Like `scan` of the cells that were typed as text.

    Where a step has only moved them, the scan of their source is used, if there is one or it is worth making.
    """
    cells, key = column.cells, ("scan", expect_points)
    read = partial(scan, progress=progress, expect_points=expect_points)
    uses_source = key in cells.readings or 2 * len(cells) >= len(cells.source)
    if column.is_text and column.stored is None and uses_source:
        found = cells.readings.get(key, lambda: read(cells.source))
        found.values.flags.writeable = False
        if cells.rows is None:
            return found
        if len(found.units) < 2:  # Otherwise only the text tells which of them these rows have.
            return _taken(found, cells.rows)
    return read(column.typed_text())


def _taken(found: Scan, rows: Rows) -> Scan:
    """The scan of those rows, with an empty cell for each −1."""
    values, forms = np.empty(len(rows)), np.zeros(len(rows), np.uint8)
    present = np.flatnonzero(found.counts).astype(np.uint8)

    def fill(part: slice) -> list[int]:
        gathered(found.values, rows[part], np.nan, out=values[part])
        if len(present):
            gathered(found.forms, rows[part], 0, out=forms[part])
        return [int(np.count_nonzero(forms[part] == form)) for form in present]

    counts = np.zeros_like(found.counts)
    counts[present] = np.sum([*in_parallel(fill, slices(len(rows), _ROWS_AT_ONCE))], axis=0)
    return Scan(values, forms, counts, found.units)


def pass_on_scans(parts: Sequence[LazyArray], whole: LazyArray) -> None:
    """Where all `parts` have been scanned, spare `whole`, which holds them in turn, another scan."""
    for key in (("scan", True), ("scan", False)):
        if all(part.rows is None and key in part.readings for part in parts):
            whole.readings.get(key, partial(_stacked, [part.readings[key] for part in parts]))


def _stacked(scans: Sequence[Scan]) -> Scan:
    return Scan(
        np.concatenate([each.values for each in scans]),
        np.concatenate([each.forms for each in scans]),
        np.sum([each.counts for each in scans], axis=0),
        frozenset().union(*(each.units for each in scans)),
    )
