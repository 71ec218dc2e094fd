"""Rows that add up other rows, wherever they stand."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

import numpy as np

from regworkbench.arrays import Floats, Mask, Rows
from regworkbench.tables import arrow
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.table import Table
from regworkbench.tables.vocabulary import MAYBE_TOTAL, TOTAL, TOTAL_QUALIFIER, Meaning, words_of

_STARS = r"^ *\*+ *$"
"""How ERP lists mark their totals."""
_ROUGHLY_TOTAL = f"{TOTAL.rough_pattern}|{MAYBE_TOTAL.rough_pattern}|i alt|{_STARS}"
_SUM_TOLERANCE = 0.002
_COLUMNS_ADDED_UP = 20
_LONGEST_GROUP = 2000


def _label_words(text: str) -> list[str]:
    """The capital in TotalEnergies starts no new word here. The Danish "i alt" is one word."""
    found = words_of(re.sub(r"\bi alt\b", "ialt", text.lower()))
    return [word for word in found if not TOTAL_QUALIFIER.means(word)]


def says_only(meaning: Meaning, text: str) -> bool:
    found = _label_words(text)
    return bool(found) and all(map(meaning.is_exactly, found))


def says_total(text: str) -> bool:
    """Such as "Total", "North total" and "All regions"."""
    found = _label_words(text)
    return any(TOTAL.means(word) or MAYBE_TOTAL.means(word) for word in found[:1] + found[-1:])


def labelled_rows(table: Table, name: str) -> Rows:
    """Every row whose cell in this column says total."""

    def among(part: tuple[slice, arrow.Array]) -> Rows:
        rows, cells = part
        possible = np.flatnonzero(arrow.matches(cells, _ROUGHLY_TOTAL))
        codes, labels = arrow.encoded(cells.take(arrow.from_numpy(possible)))
        says = [says_total(text) or bool(re.match(_STARS, text)) for text in labels.to_pylist()]
        return np.asarray(rows.start + possible[np.array(says, bool)[codes]])

    return table.cached(
        ("total labels", name),
        lambda: np.concatenate(list(in_parallel(among, arrow.pieces(table.cells(name))))),
    )


def _number_columns(table: Table) -> Iterator[Floats]:
    for name in [name for name in table.names if table.kind(name) == "number"][:_COLUMNS_ADDED_UP]:
        with suppress(Ambiguous):
            yield table.numbers(name)


def sums_among(table: Table, labelled: Rows, least_columns: int = 1) -> list[int]:
    """The labelled rows that, in at least half of their number cells, hold a sum of the rows above."""
    return _sums(_number_columns(table), labelled, least_columns)


def leading_sums_among(table: Table, labelled: Rows, end: int) -> list[int]:
    """The same for sums of the rows below, up to row `end`."""
    upside_down = (values[:end][::-1] for values in _number_columns(table))
    return [end - 1 - row for row in _sums(upside_down, end - 1 - labelled[labelled < end][::-1], 2)]


def _sums(columns: Iterator[Floats], labelled: Rows, least_columns: int) -> list[int]:
    if not len(labelled):
        return []
    filled, sums = np.zeros((2, len(labelled)), int)
    for values in columns:
        with np.errstate(all="ignore"):
            filled += ~np.isnan(values[labelled])
            sums += list(_are_sums(values, labelled))
    rows: list[int] = labelled[(sums >= least_columns) & (2 * sums >= filled)].tolist()
    return rows


def _are_sums(values: Floats, labelled: Rows) -> Iterator[bool]:
    """Whether each labelled row adds up the rows since the last that did, or all data rows above."""
    in_totals = at_last_total = 0.0
    for value, running in zip(
        values[labelled].tolist(), np.nancumsum(values)[labelled].tolist(), strict=True
    ):
        sums = (running - value - at_last_total, running - value - in_totals)
        yield (is_sum := any(abs(each - value) < _SUM_TOLERANCE * abs(value) for each in sums))
        if is_sum:
            in_totals, at_last_total = in_totals + value, running


def is_mean(table: Table, row: int) -> bool:
    """Whether the row holds the average of the rows above, in two columns or more."""
    with np.errstate(all="ignore"):
        columns = sum(
            bool(_is_sum(np.nansum(values[:row]), values[row] * np.isfinite(values[:row]).sum()))
            for values in _number_columns(table)
        )
    return columns >= 2


def unlabelled_subtotals(table: Table, total: int, known: Collection[int]) -> list[int]:
    """Those of a pivot table, which give themselves away: the rows add up to twice the closing total."""
    rows = np.setdiff1d(np.arange(total), list(known))
    with np.errstate(all="ignore"):
        doubled = [
            np.nan_to_num(values[rows])
            for values in _number_columns(table)
            if _is_sum(np.nansum(values[rows]), 2 * values[total])
        ]
        if len(doubled) < 2:
            return []
        cells = np.array(doubled)
        below, above = _group_ends(cells), _group_ends(cells[:, ::-1])
    return [int(row) for row in (rows[below] if below else rows[::-1][above])]


def _is_sum(sums: Floats | float, values: Floats | float) -> Mask:
    return np.asarray((np.abs(sums - values) <= _SUM_TOLERANCE * np.abs(values)) & np.any(values))


def _group_ends(cells: Floats) -> list[int]:
    """Where each group has its sum, if the rows are nothing but groups that each end in theirs."""
    ends, start = [], 0
    while start < cells.shape[1]:
        group = cells[:, start : start + _LONGEST_GROUP]
        closes = np.logical_and.reduce(_is_sum(group.cumsum(axis=1) - group, group))[1:]
        if not closes.any():
            return []
        ends.append(start + 1 + int(closes.argmax()))
        start = ends[-1] + 1
    return ends
