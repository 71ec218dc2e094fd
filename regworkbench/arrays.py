"""The kinds of numpy array that pass between packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Dates = NDArray[np.datetime64]

Rows = Integers
"""Positions in a table, counted from 0. Users see `Table.row_numbers` instead."""


def running_count(mask: Mask) -> Integers:
    """Casts first: a `cumsum` that has to cast is several times slower, and holds up the window."""
    return mask.astype(np.int32).cumsum(dtype=np.int32)


def among(rows: Rows, in_order: Rows) -> Mask:
    """Like `np.isin`, without its cost of sorting what is sorted already."""
    return np.asarray(in_order.searchsorted(rows, "right") > in_order.searchsorted(rows))
