"""Numbers that stand for no value: codes such as −9999, and zeros for periods not yet reached."""

from collections.abc import Iterator, Mapping

import numpy as np

from regworkbench import words
from regworkbench.analysis.cleaning.suspects import Suspects, numbers_of
from regworkbench.arrays import Floats, Integers, Mask, Rows
from regworkbench.tables import Table, guess_columns, period_order
from regworkbench.tables.roles.period_order import last_period
from regworkbench.tables.roles.structure import guess_structure
from regworkbench.tables.steps.keys import key_codes
from regworkbench.tables.values.missing_codes import is_missing_code

_FAR = 2
"""A code lies beyond the other values by more than this many times their range, and their size."""
_FEWEST_VALUES = 3

_RECENT_PERIODS, _FEWEST_PERIODS, _FEWEST_UNDATED_ZEROS = 24, 4, 3
_NEAR_ZERO = 0.2
"""As a share of the recent periods' median."""


def missing_codes(table: Table, columns: Mapping[str, Floats], ignored: Rows) -> Iterator[Suspects]:
    """For each column, the cells that hold a conventional code far outside its other values.

    `ignored` rows, such as totals, say nothing about a column's range.
    """
    for name, values in columns.items():
        if len(ignored):
            values = values.copy()
            values[ignored] = np.nan
        others = [other for key, other in columns.items() if key != name]
        if len(rows := _coded_rows(values, others)):
            codes = words.listed([words.number(code, 15) for code in np.unique(values[rows]).tolist()], "or")
            evidence = (
                f"In {'row' if len(rows) == 1 else 'rows'} {numbers_of(table, rows)}, “{name}” is {codes}: "
                "a usual code for no value, and far outside the rest of the column."
            )
            yield Suspects(rows, f"{name}: a code for no value", evidence, "keep_codes", name)


@np.errstate(all="ignore")
def _coded_rows(values: Floats, others: list[Floats]) -> Rows:
    # A value far outside its column is its lowest or its highest, so most columns need no closer look.
    if not is_missing_code(np.array([np.fmin.reduce(values), np.fmax.reduce(values)])).any():
        return np.zeros(0, np.int64)
    is_code = is_missing_code(values)
    rows, rest = np.flatnonzero(is_code), values[~is_code & ~np.isnan(values)]
    if len(rest) < _FEWEST_VALUES:
        return rows[:0]
    codes, low, high = values[rows], rest.min(), rest.max()
    nearest = np.clip(codes, low, high)
    is_far = np.abs(codes - nearest) > _FAR * np.maximum(high - low, np.abs(nearest))
    # Floods may dwarf a code, but flows and sales hardly go below zero.
    is_far |= (codes <= -999) & (low > codes / 10)
    for other in others:
        # A true 9999 has a prediction near it.
        partners = other[rows]
        is_far &= is_missing_code(partners) | ~(np.abs(partners - codes) < np.abs(nearest - codes) / 2)
    return np.asarray(rows[is_far])


def closing_zeros(table: Table, name: str, actual: Floats, predicted: Floats) -> Iterator[Suspects]:
    """The rows of the last periods, if all their actuals are 0 in a series that is never near zero.

    `actual` is NaN in rows that are skipped already. Rows of one period count together, so that
    the items of a panel may each have zeros of their own.
    """
    if actual.all() or actual[last_period(table, ~np.isnan(actual))].any():
        return
    known = np.flatnonzero(~np.isnan(actual))
    dated = period_order(table)
    periods: Integers = np.arange(len(known)) if dated is None else dated[known]
    known, periods = known[periods >= 0], periods[periods >= 0]
    filled = np.flatnonzero(np.bincount(periods))
    sizes = np.bincount(periods, np.abs(actual[known]))[filled].astype(float)
    reached = np.trim_zeros(sizes, "b")
    closing = len(sizes) - len(reached)
    if len(reached) < _FEWEST_PERIODS or not closing or not reached.all():
        return
    if dated is None and (closing < _FEWEST_UNDATED_ZEROS or _is_a_list_of_items(table, reached)):
        return
    is_closing = periods >= filled[len(reached)]
    rows = known[is_closing]
    recent = reached[-_RECENT_PERIODS:]
    floor = _NEAR_ZERO * float(np.median(recent))
    expected = predicted[rows]
    # Where the forecast itself falls to nothing, the zeros were foreseen.
    if recent.min() > floor and np.nansum(np.abs(expected)) > floor * closing * np.isfinite(expected).mean():
        rows = known[is_closing | _reported_late(table, name, actual[known], known, periods)]
        evidence = (
            f"“{name}” ends in 0, in {'row' if len(rows) == 1 else 'rows'} {numbers_of(table, rows)}, "
            "and is never near zero before: these look like periods not yet reached."
        )
        yield Suspects(rows, f"{name}: 0 for a period not yet reached", evidence, "keep_zeros", name)


def _is_a_list_of_items(table: Table, sizes: Floats) -> bool:
    """Whether undated rows have names, or are sorted by size. Either way their order is not that of time."""
    return any(table.kind(name) == "text" for name in table.names) or bool((np.diff(sizes) <= 0).all())


def _reported_late(table: Table, name: str, actual: Floats, rows: Rows, periods: Integers) -> Mask:
    """Among these `rows`, the zeros with which an item's own series ends, if it has no other."""
    if not (columns := guess_structure(table, (name, *guess_columns(table).predicted)).items):
        return np.zeros(len(rows), bool)
    items = key_codes((table, columns))[0][rows] + 1
    last_reported = np.full(int(items.max()) + 1, -1)
    np.maximum.at(last_reported, items[actual != 0], periods[actual != 0])
    is_after = periods > last_reported[items]
    has_own_zeros = np.bincount(items, (actual == 0) & ~is_after) > 0
    is_steady = ~has_own_zeros & (np.bincount(items, ~is_after) >= _FEWEST_PERIODS)
    return np.asarray(is_after & is_steady[items])
