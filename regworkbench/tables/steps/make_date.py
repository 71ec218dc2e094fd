"""A date from its parts, which stand in columns of their own."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa

from regworkbench.arrays import Floats
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow
from regworkbench.tables.column import Column
from regworkbench.tables.names import unique_names
from regworkbench.tables.steps.rows import quoted_list
from regworkbench.tables.table import Reader, Step, Table
from regworkbench.tables.values.date_spellings import month_named

DATE_HEADER = "Date"


@dataclass(frozen=True)
class MakeDate(Step):
    type: str = field(default="make a date", kw_only=True)
    year: str
    month: str
    day: str | None = None
    hour: str | None = None

    @property
    def _parts(self) -> list[str]:
        return [name for name in (self.year, self.month, self.day, self.hour) if name]

    def describe(self) -> str:
        return f"Make a date from {quoted_list(self._parts)}"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        year, month = table.numbers(table.column(self.year)), _month_numbers(table, table.column(self.month))
        day = table.numbers(table.column(self.day)) if self.day else np.ones(table.row_count)
        hour = table.numbers(table.column(self.hour)) if self.hour else np.zeros(table.row_count)
        is_date = (year >= 1000) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
        is_date &= (hour >= 0) & (hour <= 24)
        offsets = np.where(is_date, [(year - 1970) * 12 + month - 1, day - 1, hour], 0).astype(np.int64)
        months = offsets[0].astype("datetime64[M]")
        days = months.astype("datetime64[D]") + offsets[1].astype("timedelta64[D]")
        is_date &= days.astype("datetime64[M]") == months
        if not is_date.any():
            raise UserError(f"No row of {quoted_list(self._parts)} makes a date.")
        moments = (days + offsets[2].astype("timedelta64[h]")).astype("datetime64[s]")
        name = unique_names([*table.names, DATE_HEADER])[-1]
        columns = {**table.columns, name: Column(pa.chunked_array([arrow.from_numpy(moments, is_date)]))}
        note = f"“{name}” is made from {quoted_list(self._parts)}."
        return self, replace(table, columns=columns, notes=(*table.notes, note))


def _month_numbers(table: Table, name: str) -> Floats:
    """From 1 to 12 for each row, whether the column has numbers or names; 0 or NaN for anything else."""
    if table.kind(name) == "number":
        return table.numbers(name)
    codes, labels = table.categories(name)
    return np.array([*map(month_in, labels)], float)[codes]


def month_in(text: str) -> int:
    """The number of the month that the text names, or 0."""
    return month_named(name) if len(name := text.strip().rstrip(".")) > 2 else 0
