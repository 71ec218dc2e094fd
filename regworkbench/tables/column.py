"""One column's cells, with what is known about how to read them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from regworkbench.arrays import Floats, Integers, Rows, first_seen_codes, gathered
from regworkbench.tables import arrow
from regworkbench.tables.addresses import Addresses
from regworkbench.tables.arrow import Array, Bytes
from regworkbench.tables.lazy_array import LazyArray

EXACT_WHOLE_NUMBERS = 2.0**53
DURATION_UNIT = "h"
"""Of the durations in every file, so that two files can be joined."""
HOURS_A_DAY = 24
_ZONED_SECONDS = 2**33
"""About 270 years from 1970. A placeholder beyond that, such as 31 December 9999, takes the offset there."""

Role = Literal["actual", "predicted"]


@dataclass(frozen=True)
class Dialect:
    decimal: str | None = None
    day_first: bool | None = None
    delimiter: str | None = None
    file: int = 0
    """Tells the files of a joined table apart, as one says nothing about the other's spelling."""
    in_utc: bool = False
    """A time with a zone belongs to its day and hour in UTC, and not to those that are written."""


@dataclass(frozen=True, eq=False)
class Faults:
    """Rows that are unusable whatever their cell holds, such as those with a repeated key."""

    codes: Bytes
    reasons: tuple[str, ...]
    """By code. The first is empty."""


@dataclass(frozen=True, eq=False)
class Column:
    cells: LazyArray
    """Text, or the numbers or dates of a file that has types. It may be given as a chunked array."""
    dialect: Dialect = Dialect()
    stored: Array | None = None
    """Beside a workbook's text: the value of each cell that holds a true number, else null."""
    faults: Faults | None = None
    unit: str = ""
    """From a row of units under the header."""
    position: int | None = None
    """From 0, among its file's columns, for as long as each cell is in the row whose number it has."""
    addresses: Addresses | None = None
    """Where each cell came from, once a step has moved it."""
    role: Role | None = None
    """Where a step made it as that, whatever its name and values suggest."""

    def __post_init__(self) -> None:
        if isinstance(self.cells, pa.ChunkedArray):
            object.__setattr__(self, "cells", LazyArray(self.cells))

    @property
    def row_count(self) -> int:
        return len(self.cells)

    @property
    def values(self) -> Array:
        """The cells as a chunked array. Those that a step has moved are copied when first asked for."""
        return self.cells.array

    @property
    def is_text(self) -> bool:
        return bool(self.cells.type == pa.string())

    @property
    def is_numeric(self) -> bool:
        return bool(pa.types.is_floating(self.cells.type) or pa.types.is_integer(self.cells.type))

    def text(self) -> Array:
        """Every cell as chunked text, with no nulls."""
        values = self.values
        if self.dialect.in_utc and pa.types.is_timestamp(values.type):
            values = values.cast(pa.timestamp(values.type.unit))
        return arrow.without_nulls(as_text(values))

    def typed_text(self) -> Array:
        """The cells that were typed as text, and null for the others."""
        if not self.is_text:
            return pa.chunked_array([pa.nulls(self.row_count, pa.string())])
        if self.stored is None:
            return self.values
        return pc.if_else(self.stored.is_null(), self.values, pa.nulls(1, pa.string())[0])

    def stored_numbers(self) -> Floats | None:
        """The values that need no reading, and NaN for other cells."""
        stored = self.values if self.is_numeric else self.stored
        if stored is None:
            return None
        values = arrow.to_numpy(stored, np.float64, np.nan)
        infinite = np.isinf(values)
        return np.where(infinite, np.nan, values) if infinite.any() else values

    def stored_with_signs(self) -> Array:
        """The texts of those stored numbers that their format gives a percent sign or a currency."""
        if self.stored is None:
            return self.cells.source.slice(0, 0)
        texts = self.values.filter(self.stored.is_valid())
        return texts.filter(pc.match_substring_regex(texts, r"\D$"))

    def plain_among_durations(self) -> Floats:
        """The number that each cell shows where a workbook has it among durations, and NaN elsewhere.

        Such a cell keeps its text, while its stored value counts it as days, as a spreadsheet does.
        """
        if self.stored is None or self.unit != DURATION_UNIT:
            return np.full(self.row_count, np.nan)
        days = arrow.to_numpy(self.stored, np.float64, np.nan) / HOURS_A_DAY
        texts = self.text()
        is_number = pc.match_substring_regex(texts, r"^-?\d+(\.\d+)?(e[+-]?\d+)?$")
        shown = arrow.to_numpy(pc.if_else(is_number, texts, pa.nulls(1, pa.string())[0]), np.float64, np.nan)
        return np.where(np.isclose(shown, days, atol=0) & (days != 0), shown, np.nan)

    def take(self, rows: Rows) -> "Column":
        """Those rows, with an empty cell for each -1. It keeps `rows`, which must not change afterwards."""
        faults = self.faults and Faults(gathered(self.faults.codes, rows, 0), self.faults.reasons)
        stored = None if self.stored is None else arrow.take(self.stored, rows)
        return replace(
            self,
            cells=self.cells.take(rows),
            stored=stored,
            faults=faults,
            addresses=self.addresses and self.addresses.take(rows),
        )

    def without_repeats(self) -> tuple["Column", Callable[[NDArray[Any]], NDArray[Any]]]:
        """The column with each cell once, where a step has repeated them, as it does labels and periods.

        And a function from an array with a value for each of those cells to one with a value for each row.
        """
        if self.cells.rows is None or self.row_count <= len(self.cells.source):
            return self, lambda values: values
        places, firsts = first_seen_codes(self.cells.rows)
        return self.take(firsts), lambda values: gathered(values, places, 0)

    def categories(self) -> tuple[Integers, Array]:
        """As `arrow.tidy_categories` gives them for its text."""
        column, spread = self.without_repeats()
        codes, labels = arrow.tidy_categories(column.text())
        return spread(codes), labels

    def with_faults(self, codes: Integers, reasons: tuple[str, ...]) -> "Column":
        """With these faults in the rows that have none yet."""
        if not codes.any():
            return self
        if self.faults is not None:
            known = self.faults
            codes = np.where((known.codes > 0) | (codes == 0), known.codes, codes + len(known.reasons) - 1)
            reasons = known.reasons + reasons[1:]
        return replace(self, faults=Faults(codes.astype(np.uint8, copy=False), reasons))


def local_times(timestamps: Array) -> Array:
    """As the clocks of their zone show them, without the zone. In UTC for a zone that is not known."""
    in_utc = timestamps.cast(pa.timestamp(timestamps.type.unit))
    if timestamps.type.tz is None:
        return in_utc
    # Arrow's own conversion needs the system's list of zones, which Windows may lack. pandas brings one.
    import pandas as pd

    seconds = arrow.to_numpy(in_utc.cast(pa.timestamp("s"), safe=False), np.int64)
    seconds = seconds.clip(-_ZONED_SECONDS, _ZONED_SECONDS)
    try:
        local = pd.DatetimeIndex(seconds.view("datetime64[s]"), tz="UTC").tz_convert(timestamps.type.tz)
    except (KeyError, ValueError):
        return in_utc
    offsets = local.tz_localize(None).asi8 - seconds
    return pc.add(in_utc, arrow.from_numpy(offsets).cast(pa.duration("s")))


def as_text(values: Array) -> Array:
    """As a spreadsheet shows values: whole numbers in full, and dates without a time of midnight."""
    if pa.types.is_timestamp(values.type):
        text = local_times(values).cast(pa.string())
        return pc.replace_substring_regex(text, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    text = values.cast(pa.string())
    if not pa.types.is_floating(values.type):
        return text
    numbers = arrow.to_numpy(values, np.float64)
    long = (np.abs(numbers) >= 1e9) & (np.abs(numbers) < EXACT_WHOLE_NUMBERS) & (numbers == np.rint(numbers))
    if not long.any():
        return text
    return pc.coalesce(
        arrow.from_numpy(np.where(long, numbers, 0).astype(np.int64), long).cast(pa.string()), text
    )
