"""Whether a column names each row, as an order number does, told without reading the whole column."""

import math

import numpy as np

from regworkbench.arrays import Mask
from regworkbench.tables import arrow
from regworkbench.tables.table import Table

_FEWEST_DRAWN = 10_000


def names_each_row(table: Table, name: str, among: Mask) -> bool:
    """Whether a draw of these rows holds no value twice. Counting ten million names takes seconds.

    If as few as a fifth of the rows were repeats, the draw would hold a dozen of them or more.
    """
    count = int(np.count_nonzero(among))
    size = min(8 * math.isqrt(count) + _FEWEST_DRAWN, count)
    places = (
        np.arange(count)
        if size == count
        else np.sort(np.random.default_rng(0).choice(count, size, replace=False))
    )
    rows = places if count == len(among) else np.flatnonzero(among)[places]
    return len(arrow.tidy_categories(table.columns[name].take(rows).text())[1]) == len(rows)
