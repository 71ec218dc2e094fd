"""Columns of digits that name things, such as gauges, postcodes and years, and are shown as typed."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from regworkbench.arrays import Integers
from regworkbench.tables import arrow
from regworkbench.tables.column import Column
from regworkbench.tables.table import Table
from regworkbench.tables.values import vocabulary as says
from regworkbench.tables.values.cells import Cell, cell_type
from regworkbench.tables.values.vocabulary import words_of

_WHOLE = re.compile(r"\s*(\d+)(?:\.0)?\s*")
_LONG_CODE = 12
"""From this many digits on, a spreadsheet shows a number with an exponent."""


def is_code(table: Table, name: str) -> bool:
    """Whether a number column holds labels, going by its header, leading zeros, length or years."""
    return table.cached(("code", name), lambda: _is_code(table, name, lambda: table.columns[name]))


def seems_a_code(table: Table, name: str) -> bool:
    """Like `is_code`, going by the sample alone, for a column that may never be read."""
    return table.cached(("seems a code", name), lambda: _is_code(table, name, lambda: table.sample(name)))


def is_period(table: Table, name: str) -> bool:
    """Whether the column holds years, months or the like: the codes whose ranges have a meaning."""
    return _names_a_time(name) or _are_years(name, _sampled_digits(table, name))


def sorted_codes(table: Table, name: str) -> tuple[Integers, arrow.Labels]:
    """Like `Table.categories`, with the labels in numeric order and the blank one last."""

    def sort() -> tuple[Integers, arrow.Labels]:
        codes, labels = table.categories(name)
        lengths = arrow.to_numpy(pc.utf8_length(labels.array), np.int32)
        padded = pc.utf8_lpad(labels.array, min(int(lengths.max(initial=0)), 40), "0")
        order = arrow.to_numpy(pc.sort_indices(padded), np.int64)
        order = order[np.argsort(lengths[order] == 0, kind="stable")]
        places = np.empty(len(order), codes.dtype)
        places[order] = np.arange(len(order))
        return places[codes], arrow.Labels(labels.array.take(arrow.from_numpy(order)))

    return table.cached(("sorted codes", name), sort)


def _is_code(table: Table, name: str, cells: Callable[[], Column]) -> bool:
    if table.kind(name) != "number" or not (digits := _sampled_digits(table, name)):
        return False
    words = [word for word in words_of(name) if not word.isdigit()]
    if says.names_a_role(name):
        # "forecast_year" and "prediction_id" are labels, but "predicted number" is a prediction.
        is_evident = words[-1] == "id" or (_names_a_time(name) and _are_years(name, digits))
    else:
        # The last word says what a column holds: "store" is a code, and "store sales" is not.
        is_named = bool(words) and (says.NAMES_A_CODE.means(words[-1]) or says.CODE_OF.means(words[0]))
        is_evident = is_named or _are_years(name, digits) or min(map(len, digits)) >= _LONG_CODE
    return is_evident or _has_leading_zeros(cells())


def _names_a_time(name: str) -> bool:
    return says.CALENDAR.found_in(name) or says.DATE.found_in(name)


def _sampled_digits(table: Table, name: str) -> list[str]:
    """The digits of the sampled numbers, or none if one has a sign, a separator, decimals or a unit."""
    digits = []
    for text in table.sample_texts(name):
        if whole := _WHOLE.fullmatch(text):
            digits.append(whole[1])
        elif cell_type(text) is Cell.NUMBER:
            return []
    return digits


def _are_years(name: str, digits: list[str]) -> bool:
    """Under a header about time, also with a month or day attached, as in 202403."""
    if words_of(name) and all(map(says.YEAR.means, words_of(name))):
        return True
    first, lengths = ("1700", (4, 6, 8)) if _names_a_time(name) else ("1900", (4,))
    return bool(digits) and all(len(each) in lengths and first <= each[:4] <= "2100" for each in digits)


def _has_leading_zeros(column: Column) -> bool:
    if not column.is_text:
        return False
    cells = column.text()
    return bool(arrow.matches(cells.filter(pc.starts_with(cells, "0")), r"^0\d+\s*$").any())
