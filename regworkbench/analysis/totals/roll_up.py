"""Which total each row goes into, when the rows are added up before they are scored."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regworkbench.analysis.basis import Basis
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.exclusions import NO_ROWS, Exclusions, blocks
from regworkbench.analysis.grouping import Grouping, part_numbers
from regworkbench.analysis.scoring.score import positions
from regworkbench.arrays import Integers, Mask, Rows
from regworkbench.tables import Table
from regworkbench.tables.ranks import ranks, sorted_by_code
from regworkbench.tables.steps.keys import key_codes, possible_keys

NO_TOTAL = -1


@dataclass(frozen=True, eq=False)
class RollUp:
    """The exclusions play no part in it, so a total keeps its place whatever is clicked."""

    keys: tuple[Grouping, ...]
    totals: Integers
    """For each row of the table, its total, or `NO_TOTAL`. Totals are in the order of their keys."""
    members: Rows
    """The rows that have a total, one total after another."""
    sizes: Integers
    """How many rows each total has."""

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached_property
    def firsts(self) -> Rows:
        """The first row of each total."""
        return self.members[self._starts].astype(np.intp)

    @cached_property
    def _starts(self) -> Integers:
        return np.asarray(self.sizes.cumsum() - self.sizes)

    def rows_in(self, totals: Rows) -> Rows:
        """The rows of these totals, in order."""
        if len(totals) == 1:
            start = self._starts[totals[0]]
            return self.members[start : start + self.sizes[totals[0]]].astype(np.intp)
        is_wanted = np.zeros(self.count + 1, bool)
        is_wanted[totals] = True
        return np.flatnonzero(is_wanted[self.totals])

    def split(self, exclusions: Exclusions) -> tuple[Exclusions, Rows]:
        """The totals with every row excluded, each with its first row's reason; and the rows left over."""
        rows = exclusions.rows
        totals = self.totals[rows]
        counts = np.bincount(totals - NO_TOTAL, minlength=self.count + 1)[1:]
        whole, is_partial = np.flatnonzero(counts == self.sizes), (counts > 0) & (counts < self.sizes)
        left_over = rows[np.append(is_partial, False)[totals]] if is_partial.any() else NO_ROWS
        reasons = exclusions.reasons_of(self.firsts[whole])
        return Exclusions().adding(whole, reasons), left_over


def keys_of(analysis: Analysis) -> tuple[Grouping, ...]:
    """What the user adds up by, and the horizon and the split.

    A total across horizons would count each actual value several times.
    """
    named = {key.column for key in analysis.add_up_by}
    apart = (name for name in (analysis.structure.horizon, analysis.structure.split) if name)
    return (*analysis.add_up_by, *(Grouping(name) for name in apart if name not in named))


def columns_to_add_up_by(table: Table, analysis: Analysis) -> list[str]:
    """Those that hold labels, apart from the date and from those that always keep totals apart."""
    structure = analysis.structure
    taken = (*analysis.number_columns, structure.date, structure.period, structure.horizon, structure.split)
    return [name for name in dict.fromkeys([*structure.items, *possible_keys(table)]) if name not in taken]


def can_be_added_up(analysis: Analysis) -> bool:
    """Whether the analysis knows of anything that several rows share."""
    structure = analysis.structure
    return bool(structure.date or structure.period or analysis.group_column or len(structure.items) > 1)


def roll_up(table: Table, keys: tuple[Grouping, ...], included: Mask) -> RollUp:
    """The totals of the `included` rows. Rows with a blank key make a total of their own."""
    rows = slice(None) if included.all() else np.flatnonzero(included)
    totals = codes = ranks(*(_key_values(table, key)[rows] for key in keys))
    if not isinstance(rows, slice):
        totals = np.full(table.row_count, NO_TOTAL, np.int32)
        totals[rows] = codes
    parts = (
        (positions(block) if isinstance(rows, slice) else rows[block], codes[block])
        for block in blocks(len(codes))
    )
    return RollUp(keys, totals, *sorted_by_code(parts, len(codes), table.row_count, int(codes.max()) + 1))


def is_cut_by_filter(found: RollUp, basis: Basis) -> bool:
    """Whether some total has rows on both sides of the filter."""
    inside = np.bincount(found.totals[basis.eligible], minlength=found.count)
    return bool(((inside > 0) & (inside < found.sizes)).any())


def _key_values(table: Table, key: Grouping) -> Integers:
    """Equal where the rows belong together. Dates rise with time, and other values as they first appear."""
    if key.part:
        dates, numbers = table.dates(key.column), np.empty(table.row_count, np.int32)
        for block in blocks(table.row_count):
            numbers[block] = part_numbers(dates[block], key.part)
        numbers[np.isnat(dates)] = numbers.max() + 1
        return numbers
    if table.kind(key.column) == "date":
        instants = table.instants(key.column)
        if not np.isnat(instants).any():
            return instants.view(np.int64)
    if table.kind(key.column) == "text":
        return table.categories(key.column)[0]
    return key_codes((table, [key.column]))[0]
