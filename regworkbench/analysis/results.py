"""Evaluate an analysis on a table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regworkbench import words
from regworkbench.analysis.basis import Basis, basis_key, make_basis
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.corrections import Correction
from regworkbench.analysis.exclusions import BLOCK_ROWS, NO_ROWS
from regworkbench.analysis.scoring.by_model import ByModel
from regworkbench.analysis.scoring.score import Score
from regworkbench.analysis.scoring.tally import Tally, tally_of
from regworkbench.analysis.scoring.timeline import Timeline
from regworkbench.analysis.totals.roll_up import RollUp
from regworkbench.analysis.totals.totals_table import TotalsLayout, layout_key
from regworkbench.arrays import Floats, Integers, Mask, Rows
from regworkbench.errors import UserError
from regworkbench.progress import Progress, no_progress, part_of
from regworkbench.tables import Table

_PARSING_COST = 30
"""Reading a cell's text for the first time costs as much as visiting this many numbers."""


class RowStatus(IntEnum):
    """Every row is exactly one of these. Skipped outranks filtered, which outranks excluded."""

    USED = 0
    EXCLUDED = 1
    SKIPPED = 2
    FILTERED = 3


class RowCounts(NamedTuple):
    total: int
    used: int
    excluded: int
    skipped: int
    filtered: int

    def __str__(self) -> str:
        parts = [f"{words.count(getattr(self, name))} {name}" for name in ("used", "excluded", "skipped")]
        if self.filtered:
            parts.append(f"{words.count(self.filtered)} filtered out")
        return f"{words.counted(self.total, 'row')}: {', '.join(parts)}"


@dataclass(frozen=True, eq=False)
class Results:
    table: Table
    analysis: Analysis
    tally: Tally
    tally_unexcluded: Tally
    """With nothing excluded."""
    tally_before: Tally
    """With nothing excluded and nothing corrected."""
    totals: "Totals | None" = None
    """Where the analysis adds the rows up."""
    added_up_from: "Results | None" = None
    """In the results of such totals, whose table has a row for each: the results of the rows."""

    def scored(self) -> "Results":
        """What the metrics and plots are about: the results of the totals if there are any, or else these."""
        return replace(self.totals.results, added_up_from=self) if self.totals else self

    @property
    def source(self) -> "Results":
        """The results of the user's own table, which is what is saved, filtered and accounted for."""
        return self.added_up_from or self

    @property
    def roll_up(self) -> RollUp | None:
        totals = self.source.totals
        return totals.layout.roll_up if totals else None

    @property
    def row_word(self) -> str:
        """What a row of `table` is to the user."""
        return "total" if self.added_up_from else "row"

    @property
    def basis(self) -> Basis:
        return self.tally.basis

    @cached_property
    def counts(self) -> RowCounts:
        total, basis, used = self.table.row_count, self.basis, self.tally.used_count
        return RowCounts(
            total,
            used,
            excluded=basis.eligible_count - used,
            skipped=total - basis.usable_count,
            filtered=basis.usable_count - basis.eligible_count,
        )

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.table, self.analysis.structure, self.basis)

    @cached_property
    def scores(self) -> Sequence[Score]:
        """One for each of the analysis's models."""
        tally, timeline, models = self.tally, self.timeline, self.analysis.models
        return ByModel(len(models), lambda index: tally.score(index, models[index].predictors, timeline))

    @property
    def score(self) -> Score:
        return self.scores[self.analysis.shown]

    @cached_property
    def unexcluded(self) -> "Results":
        """The same analysis with nothing excluded. It has the same basis, and so the corrected values."""
        tally = self.tally_unexcluded
        return Results(self.table, self.analysis.restoring_all(), tally, tally, self.tally_before)

    @cached_property
    def before(self) -> "Results":
        """The same analysis with nothing excluded and nothing corrected, which may have another basis."""
        tally = self.tally_before
        return Results(self.table, _uncorrected(self.analysis).restoring_all(), tally, tally, tally)

    @cached_property
    def values(self) -> dict[str, Floats]:
        """The actual and each model's predictions as they are scored, by column. These can be corrected."""
        analysis, basis = self.analysis, self.basis
        return dict(
            zip((analysis.actual, *analysis.predicted), (basis.actual, *basis.predicted), strict=True)
        )

    @cached_property
    def corrections(self) -> tuple[Correction, ...]:
        """Those of the analysis that are in a column which is scored."""
        return tuple(each for each in self.analysis.corrections if each.column in self.values)

    @property
    def edits(self) -> str:
        """Such as "corrections and exclusions": the edits that set these results apart from `before`."""
        kinds = {"corrections": self.source.corrections, "exclusions": self.source.counts.excluded}
        return words.listed([kind for kind, is_made in kinds.items() if is_made])

    @property
    def now_and_before(self) -> list[Score]:
        """The shown model's score and, while anything is excluded or corrected, its score before that."""
        return [self.score, self.before.score] if self.edits else [self.score]

    @property
    def predicted(self) -> Floats:
        """The shown model's predictions, for every row of the table."""
        return self.basis.predicted[self.analysis.shown]

    def errors(self, rows: Rows | Mask | slice) -> Floats:
        """The shown model's actual − predicted."""
        return self.basis.errors(self.analysis.shown, rows)

    def used(self) -> Mask:
        return self.tally.used()

    def statuses(self, rows: Rows) -> Integers:
        """A `RowStatus` for each row."""
        return np.select(
            [~self.basis.usable[rows], ~self.basis.eligible[rows], self.analysis.exclusions.holds(rows)],
            [RowStatus.SKIPPED, RowStatus.FILTERED, RowStatus.EXCLUDED],
            RowStatus.USED,
        )


@dataclass(frozen=True, eq=False)
class Totals:
    layout: TotalsLayout
    left_out: Rows
    """The excluded rows of those totals that are still in use."""
    results: Results


def evaluate(
    table: Table, analysis: Analysis, previous: Results | None = None, progress: Progress = no_progress
) -> Results:
    """The results, reusing what they share with `previous`, which changes the time and never a digit."""
    if previous and previous.table is not table:
        previous = previous.source
    if previous and _shares_basis(previous, table, analysis):
        unexcluded, nearest, before = previous.tally_unexcluded, previous.tally, previous.tally_before
    else:
        unexcluded, before = _whole_tallies(table, analysis, previous, part_of(progress, 0, 0.9))
        nearest, progress = unexcluded, part_of(progress, 0.9, 1)
    tally = nearest.with_exclusions(analysis.exclusions) if analysis.exclusions else unexcluded
    # A total's rows lie all over the table, and only a report asks for the sums of rows that are added up.
    tally = tally if analysis.add_up_by else tally.summed(progress, analysis.shown)
    results = Results(table, analysis, tally, unexcluded, before)
    if not results.counts.used:
        raise UserError("That would exclude every row, and leave nothing to score.")
    if not analysis.add_up_by:
        return results
    earlier = previous.totals if previous and _shares_layout(previous, table, analysis) else None
    return replace(results, totals=_totals_of(results, earlier))


def _totals_of(results: Results, earlier: Totals | None) -> Totals:
    """Excluding a whole total leaves the table of totals as it is, so that the plots stay still."""
    analysis, basis = results.analysis, results.basis
    layout = earlier.layout if earlier else TotalsLayout.of(results.table, analysis, basis)
    exclusions, left_out = layout.roll_up.split(analysis.exclusions)
    of_totals = layout.analysis(analysis, exclusions)
    if earlier and np.array_equal(left_out, earlier.left_out):
        found = evaluate(earlier.results.table, of_totals, earlier.results)
    else:
        found = evaluate(layout.table(analysis, basis, left_out), of_totals)
        if len(left_out) or results.corrections:
            with suppress(UserError):  # only the corrections make any row usable
                before = layout.table(analysis, results.before.basis, NO_ROWS)
                found = replace(found, tally_before=evaluate(before, of_totals.restoring_all()).tally)
    return Totals(layout, left_out, found)


def _whole_tallies(
    table: Table, analysis: Analysis, previous: Results | None, progress: Progress
) -> tuple[Tally, Tally]:
    """With nothing excluded: the tally of the corrected values, and that of the values as they were read."""
    tally = tally_of(make_basis(table, analysis, part_of(progress, 0, 0.5)), part_of(progress, 0.5, 0.9))
    if not analysis.corrections:
        return tally, tally
    if previous and _shares_basis(previous.before, table, _uncorrected(analysis)):
        return tally, previous.tally_before
    try:
        basis = make_basis(table, _uncorrected(analysis), part_of(progress, 0.9, 0.95))
    except UserError:  # only the corrections make any row usable
        basis = replace(
            tally.basis,
            eligible=np.zeros(table.row_count, bool),
            eligible_count=0,
            actual=table.numbers(analysis.actual),
            predicted=tuple(map(table.numbers, analysis.predicted)),
        )
    return tally, tally_of(basis, part_of(progress, 0.95, 1))


def _uncorrected(analysis: Analysis) -> Analysis:
    return replace(analysis, corrections=())


def rows_to_read(previous: Results, analysis: Analysis) -> int:
    """Roughly how many numbers `evaluate` has to visit to get from `previous` to `analysis`."""
    rows, earlier = previous.table.row_count, previous.analysis
    if not _shares_basis(previous, previous.table, analysis) or analysis.date_column != earlier.date_column:
        return rows * (len(analysis.models) + _PARSING_COST)
    if (analysis.add_up_by or earlier.add_up_by) and not _shares_layout(previous, previous.table, analysis):
        return rows * _PARSING_COST
    if totals := previous.totals:
        _, left_out = totals.layout.roll_up.split(analysis.exclusions)
        changed = (
            min(totals.layout.roll_up.count, BLOCK_ROWS)
            if np.array_equal(left_out, totals.left_out)
            else rows
        )
        return len(analysis.exclusions) + changed * len(analysis.models)
    blocks = analysis.exclusions.blocks_changed_from(earlier.exclusions) if analysis.exclusions else []
    return min(rows, BLOCK_ROWS * len(blocks)) * len(analysis.models)


def _shares_basis(results: Results, table: Table, analysis: Analysis) -> bool:
    return results.table is table and basis_key(results.analysis) == basis_key(analysis)


def _shares_layout(results: Results, table: Table, analysis: Analysis) -> bool:
    return _shares_basis(results, table, analysis) and layout_key(results.analysis) == layout_key(analysis)
