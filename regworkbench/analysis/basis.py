"""The numbers that an analysis rests on, and which rows may be scored, before any exclusion."""

from dataclasses import dataclass

import numpy as np

from regworkbench import words
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.exclusions import BLOCK_ROWS, Exclusions
from regworkbench.arrays import Floats, Mask, Rows
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import Table


@dataclass(frozen=True, eq=False)
class Basis:
    """Every array has one entry for each row of the table."""

    actual: Floats
    predicted: tuple[Floats, ...]
    weights: Floats | None
    usable: Mask
    """Not skipped: the actual, every model and the weight are numbers."""
    eligible: Mask
    """Usable and inside the filter."""
    usable_count: int
    eligible_count: int

    @property
    def block_count(self) -> int:
        return -(-len(self.actual) // BLOCK_ROWS)

    def kept_in(self, block: int, exclusions: Exclusions) -> Rows | slice:
        """The rows used within one block; a slice, which costs no copy, when that is all of them."""
        start = block * BLOCK_ROWS
        span = slice(start, min(start + BLOCK_ROWS, len(self.actual)))
        kept = self.eligible[span].copy()
        kept[exclusions.in_block(block).rows - start] = False
        return span if kept.all() else np.flatnonzero(kept) + start

    def errors(self, model: int, rows: Rows | Mask | slice) -> Floats:
        """Actual − predicted."""
        with np.errstate(over="ignore"):
            return self.actual[rows] - self.predicted[model][rows]


def basis_key(analysis: Analysis) -> tuple[object, ...]:
    """Analyses with equal keys have the same basis."""
    return (
        analysis.actual,
        analysis.predicted,
        analysis.weight_column,
        analysis.filters,
        analysis.totals_are_data,
    )


def make_basis(table: Table, analysis: Analysis, progress: Progress) -> Basis:
    usable = np.ones(table.row_count, bool)
    for done, column in enumerate(analysis.scored_columns):
        progress(done / len(analysis.scored_columns))
        is_number = ~np.isnan(table.numbers(column))
        if not is_number.any():
            (why,) = table.why_unusable(column, np.array([0]))
            raise UserError(f"The column “{column}” holds no numbers. Its first row: {why}")
        usable &= is_number
    weights = table.numbers(analysis.weight_column) if analysis.weight_column else None
    if weights is not None:
        usable &= weights >= 0
    if not analysis.totals_are_data:
        usable[table.total_rows] = False
    if not usable.any():
        columns = words.listed([f"“{column}”" for column in analysis.scored_columns])
        raise UserError(f"No row has a usable number in each of {columns}.")

    eligible = usable
    for condition in analysis.filters:
        eligible = eligible & condition.matches(table)
    if not eligible.any():
        raise UserError(f"No usable row is left where {words.listed([*map(str, analysis.filters)])}.")
    return Basis(
        table.numbers(analysis.actual),
        tuple(table.numbers(column) for column in analysis.predicted),
        weights,
        usable,
        eligible,
        int(np.count_nonzero(usable)),
        int(np.count_nonzero(eligible)),
    )
