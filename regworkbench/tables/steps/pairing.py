"""Which rows of a long table belong together in one row of the wide one."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regworkbench import words
from regworkbench.arrays import (
    Floats,
    Integers,
    Mask,
    Rows,
    first_rows_of,
    first_seen_codes,
    gathered,
    running_count,
)
from regworkbench.errors import UserError
from regworkbench.tables import arrow
from regworkbench.tables.roles.identifiers import MOST_MODELS
from regworkbench.tables.steps.keys import NO_KEY, combined, distinct_count, key_codes, pair_codes
from regworkbench.tables.steps.measure_labels import is_actual, is_forecast
from regworkbench.tables.table import Table

_KEYS_TRIED = 10
_SAME_ACTUAL = 1e-9
"""The relative difference that printing the same number twice can cause."""
_GOOD_ENOUGH = 0.7
_RECURS = 0.9
"""A key that pairs anything leaves fewer wide rows than this share of the long ones."""


class Pairing:
    """Which wide row each long row goes to. A row that cannot be paired gets a wide row to itself."""

    def __init__(self, keys: Integers, models: Integers) -> None:
        self.is_paired: Mask = (keys != NO_KEY) & (models != NO_KEY)
        if not self.is_paired.all():
            # Past the keys, each row that is not paired gets a number of its own.
            keys = np.where(self.is_paired, keys, running_count(~self.is_paired) + int(keys.max()))
        self.places, self.first_rows = first_seen_codes(keys)
        self._models = models

    def first_among(self, wanted: Mask) -> Rows:
        """For each wide row its first long row that is `wanted`, or else its first of all."""
        if wanted.all():
            return self.first_rows
        found = first_rows_of(np.where(wanted, self.places, NO_KEY), len(self.first_rows))
        return np.where(found < 0, self.first_rows, found)

    def spread(self, values: NDArray[Any], rows: Rows) -> NDArray[Any]:
        """For each long row, the value of the one that `rows` names for its wide row."""
        return gathered(gathered(values, rows, 0), self.places, 0)

    def conflicts(self, actuals: Floats) -> tuple[Rows, Mask]:
        """For each wide row, a long row that has its actual, and whether others disagree."""
        rows = self.first_among(~np.isnan(actuals))
        firsts = self.spread(actuals, rows)
        unlike = np.flatnonzero(actuals != firsts)
        with np.errstate(over="ignore"):
            differs = np.abs(actuals[unlike] - firsts[unlike]) > _SAME_ACTUAL * np.abs(actuals[unlike])
        return rows, np.bincount(self.places[unlike[differs]], minlength=len(rows)) > 0

    def cells(self) -> tuple[Rows, Mask]:
        """By model and then wide row: the first long row or −1, and whether there are several."""
        shape = int(self._models.max()) + 1, len(self.first_rows)
        cells = pair_codes(self._models, self.places, shape[1])
        rows, is_repeated = first_rows_of(cells, shape[0] * shape[1]), np.zeros(shape[0] * shape[1], bool)
        if np.count_nonzero(rows >= 0) < np.count_nonzero(is_further := cells != NO_KEY):
            is_further[rows[rows >= 0]] = False
            is_repeated[cells[is_further]] = True
        return rows.reshape(shape), is_repeated.reshape(shape)


def named_codes(table: Table, name: str) -> tuple[Integers, list[str]]:
    """A code for each row, and the label of each code."""
    return table.cached(("named codes", name), lambda: _named_codes(table, name))


def _named_codes(table: Table, name: str) -> tuple[Integers, list[str]]:
    codes, labels = table.categories(name)
    counts = np.bincount(codes)
    spelling = _one_spelling(labels, counts) if len(labels) <= MOST_MODELS else np.arange(len(labels))
    is_used = counts > np.bincount(codes[table.rows_without_key], minlength=len(labels))
    used = np.unique(spelling[is_used & ~arrow.is_blank(labels.array)])
    if not 1 <= len(used) <= MOST_MODELS:
        raise UserError(
            f"“{name}” has {words.counted(len(used), 'different value')}, so it does not seem to name models."
        )
    places = np.full(len(labels), NO_KEY, np.int32)
    places[used] = np.arange(len(used))
    codes = gathered(places[spelling], codes, NO_KEY)
    codes[table.rows_without_key] = NO_KEY
    return codes, [" ".join(labels[code].split()) for code in used.tolist()]


def _one_spelling(labels: Sequence[str], counts: Integers) -> Integers:
    """For each label's code, that of its commonest spelling, where ACTUAL and Actual. name one measure."""
    plain = [
        label.casefold().rstrip(".") if is_actual(label) or is_forecast(label) else label for label in labels
    ]
    commonest = {plain[code]: code for code in np.argsort(counts, kind="stable").tolist()}
    return np.array([commonest[each] for each in plain])


def pivot_keys(table: Table, names: str, among: list[str], actuals: Floats | None = None) -> tuple[str, ...]:
    """The key `among` some columns that pairs the rows of the different `names`. Empty if none pairs well.

    It is one column, or several together such as shop and date.
    """
    models, _ = named_codes(table, names)
    named = int(np.count_nonzero(models != NO_KEY))

    def codes(key: tuple[str, ...]) -> Integers:
        return key_codes((table, key))[0]

    @cache
    def cells(key: tuple[str, ...]) -> int:
        return distinct_count(combined([codes(key), models]))

    def quality(key: tuple[str, ...]) -> float:
        """1 if keys recur across models, once in each, and always with the same actual."""
        if (share := cells(key) / named) <= _GOOD_ENOUGH:
            return 0
        keys = codes(key)
        if distinct_count(keys) + np.count_nonzero(keys == NO_KEY) >= _RECURS * len(keys):
            return 0
        return share * (
            1 if actuals is None else 1 - float(Pairing(keys, models).conflicts(actuals)[1].mean())
        )

    tried: dict[tuple[str, ...], float] = {}
    shared: tuple[str, ...] = ()
    for name in among[:_KEYS_TRIED]:
        if tried.setdefault((name,), quality((name,))) == 1:
            return (name,)
        if 1 < distinct_count(codes((name,))) < _RECURS * cells((name,)):
            shared += (name,)
    if len(shared) > 1:
        # A column that adds nothing, such as a product's family beside its code, is no part of the key.
        for name in shared[::-1]:
            others = tuple(other for other in shared if other != name)
            if others and cells(others) >= cells(shared):
                shared = others
        tried[shared] = quality(shared)
    best = max(tried, key=tried.__getitem__, default=())
    return best if tried.get(best, 0) > _GOOD_ENOUGH else ()


def keys_by_order(models: Integers, actuals: Floats | None) -> Integers:
    """Each row's place among its model's rows, which is a key only if the actuals then agree."""
    positions = np.empty(len(models), np.int32)
    for _, rows in arrow.rows_by_code(models - NO_KEY):
        positions[rows] = np.arange(len(rows))
    if actuals is None or Pairing(positions, models).conflicts(actuals)[1].any():
        raise UserError("No column tells which rows belong together. Choose the ID or date column that does.")
    return positions
