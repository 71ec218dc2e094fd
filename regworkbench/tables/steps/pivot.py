"""A long table, with a column that names the model or the measure, as one column for each name."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from regworkbench import words
from regworkbench.arrays import Mask, Rows
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.column import Column, Role
from regworkbench.tables.names import unique_names
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.roles.identifiers import model_columns
from regworkbench.tables.roles.scored import guess_columns, measures, named_predictions
from regworkbench.tables.steps.keys import distinct_count, key_codes, possible_keys
from regworkbench.tables.steps.measure_labels import implied_roles, is_actual, name_both_roles
from regworkbench.tables.steps.pairing import Pairing, keys_by_order, named_codes, pivot_keys
from regworkbench.tables.steps.rows import quoted_list, rearranged, settled, with_addresses
from regworkbench.tables.steps.unpivot import Unpivot
from regworkbench.tables.table import Reader, Step, Table


@dataclass(frozen=True)
class Pivot(Step):
    type: str = field(default="pivot", kw_only=True)
    names: str
    """The column whose cells become headers. If empty, the one that is headed Model or the like."""
    values: str
    """If empty, the column of predictions."""
    keys: tuple[str, ...] = ()
    """What tells that rows belong together. With none, they are looked for, or else rows pair by order."""
    actual: str | None = None
    """A column that should be the same in all rows of a key."""
    also: tuple[str, ...] = ()
    """Further columns of figures, such as bounds, of which each name gets its own."""
    horizon: str | None = None
    """Tells apart the forecasts of one key, all of which its one actual serves."""

    def describe(self) -> str:
        keys = quoted_list(self.keys) or "their order"
        values = quoted_list([self.values, *self.also])
        return f"Make a column of {values} for each “{self.names}”, pairing rows by {keys}"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        step = self._in(table)
        if step.horizon:
            table = with_each_horizon(table, step.names, step.horizon)
        short, keys = _without_periods(table, step)
        models, labels = named_codes(short, step.names)
        actuals = table.numbers(step.actual) if step.actual else None
        if not keys:
            free = [
                name for name in possible_keys(table) if name not in (step.names, step.values, step.actual)
            ]
            step = replace(step, keys=(keys := pivot_keys(table, step.names, free, actuals)))
        progress(0.3)
        codes = key_codes((short, keys))[0] if keys else keys_by_order(models, actuals)
        return step, _Wide(table, short, step, Pairing(codes, models), labels).table(progress)

    def _in(self, table: Table) -> Self:
        """With the columns named exactly as the table has them."""
        names = self.names or next(iter(model_columns(table, [*table.names])), "model")
        values = self.values or next(iter(named_predictions(table) or measures(table)), "predicted")
        names, values, *keys = map(table.column, (names, values, *self.keys))
        actual = [table.column(self.actual)] if self.actual else []
        if len({names, values, *keys, *actual}) < 2 + len(keys) + len(actual):
            raise UserError("The model, the key, the actual and the prediction must be different columns.")
        also = tuple(
            name for name in map(table.column, self.also) if name not in (names, values, *keys, *actual)
        )
        if actual and not also:
            also = next(((*ends,) for model, *ends in guess_columns(table).bounds if model == values), ())
        horizon = table.column(self.horizon) if self.horizon else None
        return replace(
            self,
            names=names,
            values=values,
            keys=tuple(keys),
            actual=next(iter(actual), None),
            also=also,
            horizon=horizon,
        )


def _without_periods(table: Table, step: Pivot) -> tuple[Table, tuple[str, ...]]:
    """The rows and the keys that need pairing: all, unless periods have just been turned into rows.

    Rows that pair in one period then pair in all, so the first period stands for the others.
    """
    unpivot = table.steps[-1] if table.steps else None
    if not isinstance(unpivot, Unpivot) or step.horizon or step.actual:
        return table, step.keys
    labels, (period, *figures) = table.names[: len(unpivot.labels)], table.names[len(unpivot.labels) :]
    items = tuple(name for name in step.keys if name != period)
    periods = table.columns[period].cells
    if (
        periods.rows is None
        or not items
        or period not in step.keys
        or {*figures} != {step.values, *step.also}
        or period == step.names
    ):
        return table, step.keys
    count = len(periods.source)
    if distinct_count(key_codes((_part(table, [period], np.arange(count)), [period]))[0]) < count:
        return table, step.keys
    return _part(table, labels, np.arange(0, table.row_count, count)), items


def _part(table: Table, names: Sequence[str], rows: Rows) -> Table:
    columns = {name: table.columns[name].take(rows) for name in names}
    return rearranged(table, rows, columns, Numbering.of(table.row_numbers(rows)))


def with_each_horizon(table: Table, names: str, horizon: str) -> Table:
    """The table with the actuals repeated for every horizon, if all have the same, such as none or 0.

    The column `names` says which rows are actuals.
    """
    (kinds, labels), (codes, horizon_labels) = table.categories(names), table.categories(horizon)
    is_shared = np.array([*map(is_actual, labels)])[kinds]
    stated = np.flatnonzero(~is_shared & ~arrow.is_blank(horizon_labels.array)[codes])
    examples, own = stated[np.unique(codes[stated], return_index=True)[1]], np.unique(codes[is_shared])
    if len(own) != 1 or np.isin(codes[examples], own).all():
        return table
    counts = np.where(is_shared, len(examples), 1)
    limits.check_shape(int(counts.sum()), 0)
    rows = np.repeat(np.arange(table.row_count), counts)
    horizons = rows.copy()
    horizons[is_shared[rows]] = np.tile(examples, int(is_shared.sum()))
    columns = {
        name: column.take(horizons if name == horizon else rows)
        for name, column in with_addresses(table).items()
    }
    count = words.counted(int(is_shared.sum()), "actual")
    return rearranged(table, rows, columns, None, f"Repeated for each “{horizon}”: {count}.")


@dataclass(frozen=True)
class _Wide:
    """Makes the wide table, and counts what could not be paired."""

    long: Table
    short: Table
    """The rows that `pairing` is about. Each stands for `_periods` rows of `long` in a run."""
    step: Pivot
    pairing: Pairing
    labels: list[str]

    @property
    def _periods(self) -> int:
        return self.long.row_count // self.short.row_count

    def _long_rows(self, rows: Rows) -> Rows:
        """Those for which these rows of `short` stand. −1 stays."""
        if self._periods == 1:
            return rows
        found = np.add.outer(rows * self._periods, np.arange(self._periods, dtype=rows.dtype))
        found[rows < 0] = -1
        return np.asarray(found.ravel())

    @property
    def _key(self) -> str:
        return words.listed(self.step.keys) or "position"

    @property
    def _has_models(self) -> bool:
        """Otherwise the names are those of measures, such as Actual and Forecast."""
        labels = self.labels
        return bool(self.step.actual) or not (any(map(is_actual, labels)) or name_both_roles(labels))

    def table(self, progress: Progress) -> Table:
        long, step, first_rows = self.long, self.step, self._long_rows(self.pairing.first_rows)
        limits.check_memory(24 * len(first_rows) * len(self.labels))
        source = with_addresses(long, filter(None, (step.values, step.actual, *step.also)))
        shared, conflicts, spread_out = {}, 0, (step.names, step.values, *step.also)
        for done, (name, column) in enumerate(source.items()):
            progress(0.4 + 0.3 * done / len(source))
            if name == step.actual:
                shared[name], conflicts = self._actuals(settled(long, name, column))
            elif name in step.keys:
                shared[name] = column.take(first_rows)
            elif name not in spread_out and (rows := self._constant_rows(name)) is not None:
                shared[name] = column.take(rows)
        spread, repeats = self._spread(settled(long, step.values, source[step.values]))
        headers = [*self.labels]
        if step.also and not self._has_models:
            headers = [f"{label} {step.values}" for label in headers]
        for name in step.also:
            further, _ = self._spread(settled(long, name, source[name]))
            spread += [replace(column, role=None) if self._has_models else column for column in further]
            headers += [f"{label} {name}" for label in self.labels]
        names = unique_names([*shared, *headers])
        # Rows that were made by an earlier step have no number in the file to keep.
        is_as_read = long.columns[step.values].position is not None
        lost = [name for name in long.names if name not in (*shared, *spread_out)]
        return rearranged(
            long,
            first_rows,
            dict(zip(names, [*shared.values(), *spread], strict=True)),
            Numbering.of(long.row_numbers(first_rows)) if is_as_read else None,
            self._summary() if is_as_read else "",
            f"Left out, as it differs with “{step.names}”: {quoted_list(lost)}." if lost else "",
            self._skipped(repeats, conflicts),
        )

    def _constant_rows(self, name: str) -> Rows | None:
        """For each wide row, a long one with the column's one value, blanks apart. None if it has several."""
        once, spread = self.short.columns[name].without_repeats()
        codes, distinct = arrow.encoded(once.text())
        codes, is_filled = spread(codes), spread(~arrow.is_blank(distinct)[codes])
        rows = self.pairing.first_among(is_filled)
        return (
            None if (is_filled & (codes != self.pairing.spread(codes, rows))).any() else self._long_rows(rows)
        )

    def _actuals(self, column: Column) -> tuple[Column, int]:
        """The actual of each wide row, and how many rows have several."""
        pairing, key = self.pairing, self._key
        rows, conflicting = pairing.conflicts(self.long.numbers(self.step.actual or ""))
        faults = np.where(pairing.is_paired[pairing.first_rows], conflicting, 2)
        faults[pairing.places[self.long.rows_without_key]] = 0
        reasons = (
            "",
            f"the models have different actuals for this {key}",
            f"its {key} or its model is blank",
        )
        return replace(column.take(rows), role="actual").with_faults(faults, reasons), int(conflicting.sum())

    @cached_property
    def _cells(self) -> tuple[Rows, Mask]:
        return self.pairing.cells()

    def _spread(self, values: Column) -> tuple[list[Column], int]:
        """A column for each name, and how many of their cells were given more than once."""
        rows, repeated = self._cells
        repeats = int(np.count_nonzero(repeated))
        if repeats == np.count_nonzero(rows >= 0):
            raise UserError(
                f"“{self._key}” does not tell the rows of one “{self.step.names}” apart. "
                "Choose other ID or date columns, or none."
            )
        labels = self.labels
        roles: dict[str, Role] = (
            dict.fromkeys(labels, "predicted") if self._has_models else implied_roles(labels)
        )
        reason = (
            "this model has several predictions for this {}"
            if self._has_models
            else "there are several for this {}"
        )
        reasons = ("", reason.format(self._key))
        columns = [
            values.take(self._long_rows(own)).with_faults(
                is_repeated.repeat(self._periods).view(np.uint8), reasons
            )
            for own, is_repeated in zip(rows, repeated, strict=True)
        ]
        return [
            replace(column, role=roles.get(label)) for column, label in zip(columns, labels, strict=True)
        ], repeats * self._periods

    def _summary(self) -> str:
        rows, key = words.counted(self.long.row_count, "row"), self._key
        names = words.counted(len(self.labels), "model") if self._has_models else quoted_list(self.labels)
        return (
            f"{rows} of {names} were paired by {key}. "
            f"Each {key} goes by the number of its first row in the file."
        )

    def _skipped(self, repeats: int, conflicts: int) -> str:
        unpaired = int(np.count_nonzero(~self.pairing.is_paired)) * self._periods
        unpaired -= len(self.long.rows_without_key)
        causes = (
            (
                repeats,
                "prediction" if self._has_models else "value",
                f"given more than once for one {self._key}",
            ),
            (conflicts, "row", "whose actual differs between models"),
            (unpaired, "row", f"with a blank {self._key} or {self.step.names}"),
        )
        parts = [f"{words.counted(count, noun)} {cause}" for count, noun, cause in causes if count]
        return f"Skipped: {words.listed(parts)}." if parts else ""
