"""Periods across the top, as one row for each period."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa

from regworkbench import words
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.column import Column
from regworkbench.tables.names import unique_names
from regworkbench.tables.steps.make_date import DATE_HEADER
from regworkbench.tables.steps.measure_labels import implied_roles
from regworkbench.tables.steps.period_headers import PeriodHeader, is_total_header, period_headers
from regworkbench.tables.steps.rows import empty_like, quoted_list, rearranged, stacked, with_addresses
from regworkbench.tables.table import Reader, Step, Table

VALUE_HEADER = "Value"
_BYTES_A_CELL = 48


@dataclass(frozen=True)
class Unpivot(Step):
    """It names the columns that stay, so that next month's file may have one more of the others."""

    type: str = field(default="unpivot", kw_only=True)
    labels: tuple[str, ...]
    """The columns that say what a row is about."""
    values: str = VALUE_HEADER
    """The name for the cells whose headers name no measure."""

    def describe(self) -> str:
        if not self.labels:
            return "Turn the columns into rows"
        return f"Turn the columns beside {quoted_list(self.labels)} into rows"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        labels = [*map(table.column, self.labels)]
        others = [name for name in table.names if name not in labels]
        headers = _headers(others)
        if not headers:
            raise UserError("No column is left to turn into rows.")
        periods = [*dict.fromkeys(each.period for each in headers.values())]
        measures = [*dict.fromkeys(each.measure for each in headers.values())]
        count = table.row_count
        limits.check_shape(count * len(periods), 0)
        limits.check_memory(count * len(periods) * (len(labels) + len(measures) + 1) * _BYTES_A_CELL)

        # Each row's periods follow one another, as they did across the page.
        down, across = (
            np.arange(size, dtype=np.min_scalar_type(-size - 1)) for size in (count, len(periods))
        )
        rows, places = (each.flatten() for each in np.broadcast_arrays(down[:, None], across))
        among_stacked = np.add.outer(down, across.astype(np.int32) * count).ravel()
        source = with_addresses(table, headers)
        cells = {(each.period, each.measure): source[name] for name, each in reversed(headers.items())}
        first = source[next(iter(headers))]
        columns = [source[name].take(rows) for name in labels]
        columns.append(Column(pa.chunked_array([arrow.strings(periods)]), first.dialect).take(places))
        roles = implied_roles(measures)
        for done, measure in enumerate(measures):
            progress(done / len(measures))
            parts = [cells.get((period, measure)) or empty_like(first, count) for period in periods]
            columns.append(replace(stacked(parts).take(among_stacked), role=roles.get(measure)))

        first_header = next(iter(headers.values()))
        period_name = DATE_HEADER if first_header.is_date else "Period" if first_header.form else "Column"
        names = unique_names([*labels, period_name, *(measure or self.values for measure in measures)])
        unused = [
            name for name in others if name not in headers or cells[headers[name][:2]] is not source[name]
        ]
        noun = "period" if first_header.form else "column"
        return self, rearranged(
            table,
            rows,
            dict(zip(names, columns, strict=True)),
            None,
            f"The {words.counted(len(periods), noun)} across the top, {periods[0]} to {periods[-1]}, "
            "are now rows."
            if len(periods) > 1
            else f"The {noun} across the top, {periods[0]}, now stands in each row.",
            f"Set aside, as totals or other columns: {quoted_list(unused)}." if unused else "",
        )


def _headers(names: list[str]) -> dict[str, PeriodHeader]:
    """The columns that become rows. Where few name periods, each header is a label as it stands."""
    parts = [name for name in names if not is_total_header(name)]
    periods = period_headers(parts)
    return periods if 2 * len(periods) >= len(parts) else {name: PeriodHeader(name, "", "") for name in parts}
