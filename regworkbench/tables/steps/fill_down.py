"""A label that is written once, given to the rows below it."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from regworkbench.arrays import Mask
from regworkbench.progress import Progress
from regworkbench.tables import arrow
from regworkbench.tables.steps.rows import quoted_list
from regworkbench.tables.table import Reader, Step, Table


@dataclass(frozen=True)
class FillDown(Step):
    """As in an outline, a new label in one column ends those in the columns to its right."""

    type: str = field(default="fill down", kw_only=True)
    columns: tuple[str, ...]

    def describe(self) -> str:
        return f"Fill down the labels in {quoted_list(self.columns)}"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        columns, rows = dict(table.columns), np.arange(table.row_count)
        starts = _closing_part(table, [*map(table.column, self.columns)])
        for name in map(table.column, self.columns):
            is_filled = ~arrow.is_blank(table.cells(name))
            sources = np.maximum.accumulate(np.where(starts | is_filled, rows, 0))
            codes = table.categories(name)[0][sources]
            starts[1:] |= codes[1:] != codes[:-1]
            columns[name] = columns[name].take(sources)
        note = f"A label written once in {quoted_list(self.columns)} belongs to the rows below it."
        return self, replace(table, columns=columns, notes=(*table.notes, note))


def _closing_part(table: Table, names: list[str]) -> Mask:
    """Unlabelled last rows, such as totals, if they are the only such that follow an empty row."""
    rows = np.arange(table.row_count)
    is_labelled = np.any([~arrow.is_blank(table.cells(name)) for name in names], axis=0)
    after_gaps = np.flatnonzero(np.diff(table.row_numbers(rows)) > 1) + 1
    unlabelled = after_gaps[~is_labelled[after_gaps]]
    is_closing = len(unlabelled) == 1 and not is_labelled[unlabelled[0] :].any()
    return np.asarray(rows >= (unlabelled[0] if is_closing else len(rows)))
