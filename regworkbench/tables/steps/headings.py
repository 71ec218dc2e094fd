"""Headings that stand in rows of their own, such as Actual above one block and Forecast above the next."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pyarrow as pa

from regworkbench import words
from regworkbench.arrays import Integers, Mask, Rows
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array
from regworkbench.tables.column import Column
from regworkbench.tables.layout.period_rows import period_columns
from regworkbench.tables.layout.row import tidy_name, typed_row
from regworkbench.tables.layout.total_labels import says_only, says_total
from regworkbench.tables.names import unique_names
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.steps.measure_labels import is_actual, is_forecast
from regworkbench.tables.steps.period_headers import period_headers
from regworkbench.tables.steps.rows import quoted_list, rearranged, stacked, with_addresses
from regworkbench.tables.table import Reader, Step, Table
from regworkbench.tables.values.vocabulary import TOTAL

HEADING_HEADER = "Heading"


@dataclass(frozen=True)
class Headings(Step):
    """A heading is a label that occurs once, in a row that has no figures or repeats the header."""

    type: str = field(default="headings", kw_only=True)
    column: str

    def describe(self) -> str:
        return f"Make a column of the headings in “{self.column}”"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        name = table.column(self.column)
        periods = [*period_headers(table.names)]
        figures = periods or [each for each in table.names if each != name and table.kind(each) == "number"]
        if not figures:
            raise UserError("The table has no figures for headings to stand above.")
        is_header = _all(table, figures, _is_header)
        is_empty = _all(table, figures, lambda _, cells: arrow.is_blank(cells))
        codes, labels = table.categories(name)
        is_heading = (np.bincount(codes) == 1)[codes] & (is_empty | is_header)
        tidy = {row: tidy_name(labels[int(codes[row])]) for row in np.flatnonzero(is_heading).tolist()}
        is_heading[is_heading] = [label not in ("", name) for label in tidy.values()]
        below = np.flatnonzero(~is_header[1:] & is_heading[:-1] & ~is_heading[1:]) + 1
        other_headers = _other_headers(table, periods, below.tolist())
        is_header[[*other_headers]] = True
        rows = np.flatnonzero(~is_heading & ~is_header)
        if not is_heading.any() or not len(rows):
            raise UserError(f"“{name}” has no heading, which is a label in a row without figures.")

        # Headings with no figures between them, such as a title and its unit, make one.
        above: dict[int, list[str]] = {0: []}
        for row in np.flatnonzero(is_heading[: rows[-1]]).tolist():
            above.setdefault(int(rows.searchsorted(row)), []).append(tidy[row])
        headings = [" ".join(texts) for texts in above.values()]
        is_in_corner = (is_heading & is_header).any()
        headings[0] = headings[0] or (name if is_in_corner else _title(table, headings) or name)
        blocks = np.searchsorted([*above], np.arange(len(rows)), "right") - 1

        source = with_addresses(table, figures)
        columns = {each: column.take(rows) for each, column in source.items()}
        if other_headers:
            columns |= _aligned({each: source[each] for each in periods}, rows, is_header, other_headers)
        made = unique_names([*table.names, HEADING_HEADER])[-1]
        count = words.counted(table.row_count - len(rows), "row")
        unmatched = [
            *dict.fromkeys(
                text for texts in other_headers.values() for text in texts if text and text not in periods
            )
        ]
        result = rearranged(
            table,
            rows,
            {made: Column(pa.chunked_array([arrow.strings(headings)])).take(blocks), **columns},
            Numbering.of(table.row_numbers(rows)),
            f"Each heading now labels the rows below it. Headings and repeated headers took up {count}.",
            f"Set aside, as the first block lacks them: {quoted_list(unmatched)}." if unmatched else "",
        )
        totals = np.union1d(result.total_rows, _rows_of_totals(result, figures[0], headings, blocks))
        return self, replace(result, marked={**result.marked, "total": totals})


def _title(table: Table, headings: list[str]) -> str:
    """The first block's heading: the nearest label above the header that is of the others' kind."""

    def is_measure(label: str) -> bool:
        return is_actual(label) or is_forecast(label)

    are_measures = any(map(is_measure, headings))
    return next((title for title in reversed(table.titles) if is_measure(title) == are_measures), "")


def _rows_of_totals(table: Table, name: str, headings: list[str], blocks: Integers) -> Rows:
    """Those under a heading such as "All products", if they add up the other blocks."""
    if not (named := [block for block, heading in enumerate(headings) if says_total(heading)]):
        return np.zeros(0, np.int64)
    sums = np.bincount(blocks, np.nan_to_num(table.numbers(name)))
    totals = [
        block
        for block in named
        if says_only(TOTAL, headings[block]) or np.isclose(2 * sums[block], sums.sum(), rtol=0.01)
    ]
    return np.flatnonzero(np.isin(blocks, totals))


def _all(table: Table, names: list[str], test: Callable[[str, Array], Mask]) -> Mask:
    """The rows that pass `test` in all these columns. It is given a column's name and some of its cells."""
    rows, holds = np.arange(table.row_count), np.zeros(table.row_count, bool)
    for name in names:
        if not len(rows := rows[test(name, table.columns[name].take(rows).text())]):
            break
    holds[rows] = True
    return holds


def _is_header(name: str, cells: Array) -> Mask:
    codes, labels = arrow.tidy_categories(cells)
    return np.array([_as_header(label) == name for label in labels.to_pylist()])[codes]


def _as_header(text: str) -> str:
    return tidy_name(text).removesuffix(" 00:00:00")


def _other_headers(table: Table, periods: list[str], rows: list[int]) -> dict[int, list[str]]:
    """Those of `rows` that name other periods than the header does, each with its cells under `periods`."""

    def are_periods(texts: list[str]) -> bool:
        worded = (text for text in texts if any(map(str.isalpha, text)))
        return len(period_headers(worded)) > 1 or bool(period_columns(typed_row(0, ["", *texts])))

    # Forecasts may well count up, so only a row that does not say what it holds can be a header.
    labels = table.texts(table.names[0], rows)
    rows = [row for row, label in zip(rows, labels, strict=True) if _as_header(label) in ("", table.names[0])]
    cells = zip(*(map(_as_header, table.texts(name, rows)) for name in periods), strict=True)
    return {row: [*texts] for row, texts in zip(rows, cells, strict=False) if are_periods([*texts])}


def _aligned(
    periods: dict[str, Column], rows: Rows, is_header: Mask, other_headers: dict[int, list[str]]
) -> dict[str, Column]:
    """Each period's cells in `rows`, from whichever column the header above them gives to that period."""
    headers = np.flatnonzero(is_header)
    names = [[*periods], *(other_headers.get(row, [*periods]) for row in headers.tolist())]
    cells, under, aligned = stacked([*periods.values()]), headers.searchsorted(rows), {}
    for period in periods:
        places = np.array([each.index(period) if period in each else -1 for each in names])[under]
        aligned[period] = cells.take(np.where(places < 0, -1, places * len(is_header) + rows))
    return aligned
