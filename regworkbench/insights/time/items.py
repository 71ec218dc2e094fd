"""The items that recur over time, each of which has a series of its own."""

from dataclasses import dataclass

import numpy as np

from regworkbench.analysis.filters import BLANK
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.timeline import may_recur
from regworkbench.analysis.totals.roll_up import roll_up
from regworkbench.arrays import Integers, Mask
from regworkbench.insights.time.axis import TimeAxis, distances_ahead

_MOST_ITEMS = 500_000


@dataclass(frozen=True, eq=False)
class Items:
    numbers: dict[str, int]
    """By name, such as "Leeds · A-17", in the order of the file."""
    of_rows: Integers

    def rows_of(self, name: str) -> Mask:
        is_its: Mask = self.of_rows == self.numbers[name]
        return is_its


def recurring_items(results: Results, axis: TimeAxis) -> Items | None:
    """Of the rows on the axis. None unless there are several items, with two rows each on average."""
    columns, table = results.analysis.structure.items, results.table

    def find() -> Items | None:
        if not may_recur(table, columns, axis.present):
            return None
        found = roll_up(table, tuple(map(Grouping, columns)), axis.present)
        if not 1 < found.count <= min(_MOST_ITEMS, found.sizes.sum() / 2):
            return None
        cells = zip(*(table.texts(column, found.firsts) for column in columns), strict=True)
        names = (" · ".join(cell.strip() or BLANK for cell in each) for each in cells)
        return Items({name: number for number, name in enumerate(names)}, found.totals)

    return results.basis.cache.get("items", find, depends_on=(columns, axis))


def latest_forecasts(results: Results, axis: TimeAxis, among: Mask) -> Mask:
    """Of the rows `among`, those with the last forecast that was made for their item and date."""
    structure = results.analysis.structure
    if not (horizon := structure.horizon):
        return among
    keys = tuple(map(Grouping, (*structure.items, axis.column)))
    outcomes = results.basis.cache.get(
        "outcomes", lambda: roll_up(results.table, keys, axis.present), depends_on=(keys, axis)
    )
    rows = np.flatnonzero(among)
    owners, distances = outcomes.totals[rows], distances_ahead(results.table, horizon)[rows]
    nearest = np.full(outcomes.count, np.inf)
    np.minimum.at(nearest, owners, distances)
    is_latest = np.zeros(len(among), bool)
    is_latest[rows[distances == nearest[owners]]] = True
    return is_latest
