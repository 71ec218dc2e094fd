"""The totals of a roll-up as a table of their own, with the analysis that scores it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regworkbench import words
from regworkbench.analysis.basis import Basis
from regworkbench.analysis.choices import Analysis, Model, Override
from regworkbench.analysis.exclusions import Exclusions, blocks
from regworkbench.analysis.filters import Condition
from regworkbench.analysis.grouping import (
    REPEATING_PARTS,
    Grouping,
    part_label,
    part_numbers,
    period_starts,
)
from regworkbench.analysis.totals.roll_up import NO_TOTAL, RollUp, is_cut_by_filter, keys_of, roll_up
from regworkbench.arrays import Floats, Rows
from regworkbench.errors import UserError
from regworkbench.tables import Structure, Table, arrow
from regworkbench.tables.column import Column
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.roles.spacing import DAYS_IN, Spacing, distinct_dates

_COLUMNS_TRIED = 30
_AS_THEY_ARE: frozenset[Override] = frozenset(
    {"keep_codes", "keep_zeros", "keep_fractions", "mix_currencies"}
)
"""The rows have been through these guesses, and a sum that comes to 9999 is no code."""


@dataclass(frozen=True, eq=False)
class TotalsLayout:
    """All of the table of totals but its sums."""

    roll_up: RollUp
    labels: Table
    """The keys, and every other column whose value the rows of each total share."""
    structure: Structure
    source_order: tuple[str, ...]
    """The columns of the user's table. Their order says which forecast came before which."""
    filters: tuple[Condition, ...]
    """Where totals outside the filter are kept too, as the history of those inside."""

    @classmethod
    def of(cls, table: Table, analysis: Analysis, basis: Basis) -> Self:
        """Raises `UserError` where the rows cannot be added up by these keys."""
        keys = keys_of(analysis)
        if scored := [key.column for key in keys if key.column in analysis.scored_columns]:
            raise UserError(f"“{scored[0]}” is being scored, so the rows cannot be added up by it.")
        found = roll_up(table, keys, basis.usable)
        if not (analysis.filters and is_cut_by_filter(found, basis)):
            layout = cls(found, *_labels(table, analysis, found), table.names, analysis.filters)
            if layout._filters_agree(basis):
                return layout
        found = roll_up(table, keys, basis.eligible)
        return cls(found, *_labels(table, analysis, found), table.names, ())

    @cached_property
    def caution(self) -> str:
        """That two labels which make different totals look like spellings of one; empty if none do."""
        for key in self.roll_up.keys:
            if key.column in self.labels.names and self.labels.kind(key.column) == "text":
                labels = self.labels.categories(key.column)[1]
                plain = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(labels.array, "NFKC")), ".")
                codes = arrow.encoded(plain)[0]
                if len(twins := np.flatnonzero(np.bincount(codes) > 1)):
                    one, other, *_ = (labels[each] for each in np.flatnonzero(codes == twins[0]).tolist())
                    return (
                        f"{words.quoted(one)} and {words.quoted(other)} make separate totals, "
                        "as they are typed differently."
                    )
        return ""

    def _filters_agree(self, basis: Basis) -> bool:
        """Whether the filter lets through just the totals of the rows that it lets through."""
        if any(each.column not in self.labels.names for each in self.filters):
            return False
        inside = np.ones(self.roll_up.count, bool)
        for each in self.filters:
            inside &= each.matches(self.labels)
        return np.array_equal(inside, basis.eligible[self.roll_up.firsts])

    @np.errstate(all="ignore")
    def table(self, analysis: Analysis, basis: Basis, left_out: Rows) -> Table:
        """With the sums of the usable rows of `basis`, apart from `left_out`. A weight is the rows' mean."""
        is_counted = (self.roll_up.totals != NO_TOTAL) & basis.usable
        is_counted[left_out] = False
        count, is_whole = self.roll_up.count, is_counted.all()

        def added(values: Floats) -> Floats:
            sums = np.zeros(count)
            for block in blocks(len(values)):
                rows = block if is_whole else np.flatnonzero(is_counted[block]) + block.start
                np.add.at(sums, self.roll_up.totals[rows].astype(np.intp), values[rows])
            return np.where(sizes > 0, sums, np.nan)

        missing = self.roll_up.totals[~is_counted]
        sizes = self.roll_up.sizes - np.bincount(missing[missing != NO_TOTAL], minlength=count)
        scored = zip((analysis.actual, *analysis.predicted), (basis.actual, *basis.predicted), strict=True)
        numbers = {name: added(values) for name, values in scored}
        if analysis.weight_column and basis.weights is not None:
            numbers.setdefault(analysis.weight_column, added(basis.weights) / sizes.clip(min=1))
        columns = {name: _column(numbers[name]) for name in self.source_order if name in numbers}
        columns[_unused("Rows added up", [*self.labels.names, *columns])] = _column(sizes.astype(float))
        return replace(self.labels, columns={**self.labels.columns, **columns})

    def analysis(self, of_rows: Analysis, exclusions: Exclusions) -> Analysis:
        """The same choices for the totals. Bounds do not add up, and so are left behind."""
        grouping = of_rows.grouping
        is_kept = grouping and grouping.column in (*self.labels.names, *of_rows.scored_columns)
        return replace(
            of_rows,
            models=tuple(Model(model.column, model.predictors) for model in of_rows.models),
            structure=self.structure,
            add_up_by=(),
            filters=self.filters,
            overrides=_AS_THEY_ARE,
            passed_over=(),
            missing_codes=(),
            corrections=(),
            exclusions=exclusions,
        ).grouped_by(grouping if is_kept else None)


def layout_key(analysis: Analysis) -> tuple[object, ...]:
    """On one basis, analyses with equal keys have the same layout."""
    return analysis.add_up_by, analysis.structure


def _labels(table: Table, analysis: Analysis, found: RollUp) -> tuple[Table, Structure]:
    columns: dict[str, Column] = {}
    for key in found.keys:
        is_plain = key.part not in REPEATING_PARTS and key.column not in columns
        columns[key.column if is_plain else _unused(str(key), table.names)] = _key_column(table, key, found)
    names, before = dict(zip(columns, found.keys, strict=True)), analysis.structure
    dates = [name for name, key in names.items() if name != before.horizon and _is_time(table, key)]
    date = before.date if before.date in dates else next(iter(dates), None)
    period = before.period if before.period in names and not date else None
    items = (name for name in names if name not in (date, period, before.horizon, before.split))
    structure = Structure(tuple(items), date, period, before.horizon, before.split)
    if date and before.horizon and (ahead := _periods_ahead(table, before.horizon, names[date], found)):
        name = _unused(f"{before.horizon} in {names[date].part}s", table.names)
        columns[name], structure = ahead, replace(structure, horizon=name)

    for name in dict.fromkeys([*analysis.columns, *table.names[:_COLUMNS_TRIED]]):
        if name not in (*columns, *analysis.number_columns) and _is_shared(table, name, found):
            columns[name] = _moved(table.columns[name].take(found.firsts))
    labels = Table(
        table.source,
        columns,
        Numbering.counting_from(1, found.count),
        table.options,
        table.asked,
        steps=table.steps,
    )
    return labels, structure


def _is_time(table: Table, key: Grouping) -> bool:
    return key.part not in REPEATING_PARTS and table.kind(key.column) == "date"


def _key_column(table: Table, key: Grouping, found: RollUp) -> Column:
    """Dates are stored as dates: a part of the column may not show which is the day and which the month."""
    if table.kind(key.column) != "date":
        return _moved(table.columns[key.column].take(found.firsts))
    dates = table.dates(key.column)[found.firsts]
    is_dated = ~np.isnat(dates)
    if key.part in (None, "day", "week"):
        starts = period_starts(part_numbers(dates, key.part), key.part) if key.part else dates
        moments = arrow.from_numpy(starts.view(np.int64), is_dated).cast(pa.timestamp("s"))
        return Column(pa.chunked_array([moments]))
    assert key.part
    numbers, places = np.unique(part_numbers(dates, key.part), return_inverse=True)
    texts = arrow.strings([*(part_label(number, key.part) for number in numbers.tolist()), ""])
    return Column(arrow.take(pa.chunked_array([texts]), np.where(is_dated, places, len(numbers))))


def _periods_ahead(table: Table, horizon: str, key: Grouping, found: RollUp) -> Column | None:
    """A horizon that counts the rows' periods, as one that counts the longer periods of the totals.

    Rounded up, it leads to the last total that was complete when the forecast of the first row was made.
    """
    if key.part not in DAYS_IN or table.kind(horizon) != "number":
        return None
    dates = distinct_dates(table, key.column)
    rows_in_one = round(DAYS_IN[key.part] / Spacing.of(dates).days) if len(dates) > 1 else 1
    if rows_in_one <= 1:
        return None
    ahead = 1 + (np.abs(table.numbers(horizon)[found.firsts]) - 1) / rows_in_one
    return _column(ahead.round(len(str(rows_in_one)) + 1))


def _is_shared(table: Table, name: str, found: RollUp) -> bool:
    """Whether all the rows of each total have the same cell. A few rows tell for most columns."""
    rows = table.sampled_rows[found.totals[table.sampled_rows] != NO_TOTAL]
    if table.texts(name, rows) != table.texts(name, found.firsts[found.totals[rows]]):
        return False
    codes = table.categories(name)[0]
    of_totals, totals = codes[found.firsts], found.totals
    return all(
        ((codes[block] == of_totals.take(totals[block])) | (totals[block] == NO_TOTAL)).all()
        for block in blocks(len(codes))
    )


def _moved(column: Column) -> Column:
    return replace(column, position=None, addresses=None, faults=None, role=None)


def _column(values: Floats) -> Column:
    return Column(pa.chunked_array([arrow.from_numpy(values, ~np.isnan(values))]))


def _unused(name: str, taken: list[str] | tuple[str, ...]) -> str:
    return _unused(f"{name} (regworkbench)", taken) if name in taken else name
