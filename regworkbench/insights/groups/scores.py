"""A score for each group of rows."""

import math
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from regworkbench import words
from regworkbench.analysis.exclusions import BLOCK_ROWS, blocks
from regworkbench.analysis.filters import BLANK, Condition
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.metrics import MAE, MASE, R2, RMSE, Metric
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.scaled_error import ItemErrors, item_errors_by_group, mase_by_group
from regworkbench.analysis.scoring.score import Chunk, Score, Selection, positions, selection
from regworkbench.analysis.scoring.sums import Runs, Sums, merge_runs, sum_runs
from regworkbench.analysis.scoring.tally import chunk_of
from regworkbench.arrays import Floats, Integers, Rows
from regworkbench.cache import Cache
from regworkbench.insights.groups.partitions import (
    MOST_GROUPS,
    is_by_distance,
    partition,
    too_many_groups,
)
from regworkbench.insights.stats.passes import used_rows
from regworkbench.progress import Progress, no_progress, part_of
from regworkbench.tables.ranks import sorted_by_code
from regworkbench.tables.values.vocabulary import FOLD, NOT_A_FOLD

_MOST_FOLDS = 200
_MOST_GROUPS_KEPT = 10_000
_NESTED_PERIODS = (("month", "quarter"), ("month", "year"), ("quarter", "year"))
_GROUPS_PER_REPORT = 256
"""Of progress, which is also the chance to cancel."""


class _AddedUp(NamedTuple):
    """For each group: a row of `Sums` fields, and the totals, which are exact for whole numbers."""

    sums: Floats
    actual: Floats
    predicted: Floats


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups that have a used row. Categories come in the order of the file."""

    results: Results
    grouping: Grouping
    """With the part of the calendar that was chosen where none was asked for."""
    labels: Sequence[str]
    ordered: bool
    """Whether the order means something, as with bands and months."""
    condition: Callable[[int], Condition | None]
    """The filter that matches the group at this index, or None where no filter can express it."""
    members: Rows
    """The used rows, one group after another."""
    ends: Integers
    """Where each group ends in `members`."""
    rows: Integers
    """How many each group has."""
    _cache: Cache = field(default_factory=Cache, init=False)

    @property
    def column(self) -> str:
        return self.grouping.column

    @property
    def title(self) -> str:
        """What the groups are, such as "town", "time (hour)" or "horizon"."""
        return "horizon" if is_by_distance(self.results, self.grouping) else str(self.grouping)

    def rows_of(self, group: int) -> Rows:
        """The used rows of the group at this index, in the order of the file."""
        return self.members[self.ends[group] - self.rows[group] : self.ends[group]].astype(np.intp)

    def scores(self, groups: Iterable[int], model: int | None = None) -> Iterator[Score]:
        """The score of each group at these indexes, for the model at that index or else the shown one."""
        analysis = self.results.analysis
        model = analysis.shown if model is None else model
        sums, predictors = self.sums(model), analysis.models[model].predictors
        timeline, chunks = self.results.timeline, partial(self._chunks, model)
        for group in groups:
            yield Score(Sums._make(sums[group].tolist()), predictors, partial(chunks, group), timeline)

    def values(self, metric: Metric, model: int | None = None, progress: Progress = no_progress) -> Floats:
        """Each group's metric, for the model at this index or else the shown one; NaN where not defined."""
        model = self.results.analysis.shown if model is None else model
        every = range(len(self.rows))
        return self._cache.get((metric.key, model), partial(self.tabulate, [metric], every, model, progress))[
            :, 0
        ]

    def tabulate(
        self, metrics: Sequence[Metric], groups: Sequence[int], model: int, progress: Progress
    ) -> Floats:
        """A row for each group at these indexes, and a column for each metric; NaN where not defined."""
        values, others = np.empty((len(groups), len(metrics))), [each for each in metrics if each is not MASE]
        is_mase = np.array([each is MASE for each in metrics])
        self.sums(model, part_of(progress, 0, 0.3))
        if is_mase.any():
            values[:, is_mase] = self._mase(model, part_of(progress, 0.3, 0.3))[groups, None]
        lines = []
        for done, score in enumerate(self.scores(groups if others else (), model)):
            if not done % _GROUPS_PER_REPORT or score.rows > BLOCK_ROWS:
                progress(0.3 + 0.7 * done / len(groups))
                time.sleep(0)  # tiny sorts let go of the GIL too briefly for the window ever to get it
            lines += [metric.or_nan(score) for metric in others]
        values[:, ~is_mase] = np.reshape(lines, (len(groups), len(others)))
        return values

    def item_errors(self, model: int, progress: Progress) -> ItemErrors:
        """Of each item in each group, for the model at this index."""
        parts = (
            (chunk_of(self.results.basis, model, rows), owners.repeat(runs.sizes))
            for rows, runs, owners in self._blocks(progress)
        )
        return item_errors_by_group(self.results.timeline.history, parts, len(self.rows), len(self.members))

    def _mase(self, model: int, progress: Progress) -> Floats:
        """Of all groups in one pass, which is many times faster than a score for each."""

        def compute() -> Floats:
            found = mase_by_group(self.results.timeline, self.item_errors(model, progress), len(self.rows))
            return np.where(np.isfinite(found), found, np.nan)

        return self._cache.get(("all mase", model), compute)

    def fold_summary(self) -> str:
        """The mean and spread of the main metrics if the groups are folds of a cross-validation, or ""."""
        if not _are_folds(self.column, self.labels):
            return ""
        folds, unit = np.array([label != BLANK for label in self.labels]), self.results.analysis.unit
        texts = (_mean_and_spread(metric, self.values(metric)[folds], unit) for metric in (MAE, RMSE, R2))
        if not (parts := [*filter(None, texts)]):
            return ""
        return (
            f"Across the {words.count(int(folds.sum()))} folds, {words.listed(parts)} "
            "(the mean ± the standard deviation from fold to fold)."
        )

    def sums(self, model: int, progress: Progress = no_progress) -> Floats:
        """A row of `Sums` fields for each group, for the model at this index."""
        return self._added_up(model, progress).sums

    def totals(self, model: int | None, progress: Progress = no_progress) -> Floats:
        """Each group's weighted sum of the predictions of the model at this index, or of the actuals."""
        if model is None:
            return self._added_up(self.results.analysis.shown, progress).actual
        return self._added_up(model, progress).predicted

    def extremes(self, values: Integers) -> tuple[Integers, Integers]:
        """Each group's least and greatest of `values`, which has one for every row of the table."""
        least = values[self.members[self.ends - 1]]
        greatest = least.copy()
        for rows, runs, owners in self._blocks(no_progress):
            own = values[rows]
            np.minimum.at(least, owners, np.minimum.reduceat(own, runs.starts))
            np.maximum.at(greatest, owners, np.maximum.reduceat(own, runs.starts))
        return least, greatest

    def _added_up(self, model: int, progress: Progress) -> _AddedUp:
        # Of a great many groups, the models that are not shown take turns in one place.
        is_kept = model == self.results.analysis.shown or len(self.rows) <= _MOST_GROUPS_KEPT
        return self._cache.get(model if is_kept else "sums", partial(self._add_up, model, progress), model)

    @np.errstate(all="ignore")
    def _add_up(self, model: int, progress: Progress) -> _AddedUp:
        parts = []
        for rows, runs, owners in self._blocks(progress):
            chunk = chunk_of(self.results.basis, model, rows)
            sums = sum_runs(chunk.actual, chunk.predicted, chunk.weights, runs)
            totals = (runs.sum(chunk.weighted(each)) for each in (chunk.actual, chunk.predicted))
            parts.append((owners, sums, *totals))
        owners, sums, actual, predicted = map(np.concatenate, zip(*parts, strict=True))
        runs = Runs(owners.searchsorted(np.arange(len(self.rows))), len(owners))
        return _AddedUp(merge_runs(sums, runs), runs.sum(actual), runs.sum(predicted))

    def _blocks(self, progress: Progress) -> Iterator[tuple[Selection, Runs, Integers]]:
        """The members a block at a time: their rows, where each group begins, and which groups these are."""
        members, starts = self.members, self.ends - self.rows
        for block in blocks(len(members)):
            progress(block.start / len(members))
            first, after = self.ends.searchsorted(block.start, "right"), starts.searchsorted(block.stop)
            runs = Runs(np.maximum(starts[first:after] - block.start, 0), block.stop - block.start)
            yield selection(members[block]), runs, np.arange(first, after)

    def _chunks(self, model: int, group: int) -> Iterator[Chunk]:
        end = int(self.ends[group])
        for start in range(end - int(self.rows[group]), end, BLOCK_ROWS):
            rows = selection(self.members[start : min(start + BLOCK_ROWS, end)])
            yield chunk_of(self.results.basis, model, rows)


@np.errstate(all="ignore")
def group_by(results: Results, grouping: Grouping, progress: Progress = no_progress) -> Groups:
    """The used rows, grouped and scored for the shown model. Refuses too many groups."""
    parts = partition(results, grouping, part_of(progress, 0, 0.2))
    coded = ((positions(rows), parts.codes(rows)) for rows in used_rows(results, part_of(progress, 0.2, 0.5)))
    members, counts = sorted_by_code(coded, results.counts.used, results.table.row_count, parts.count)
    if np.count_nonzero(counts) > MOST_GROUPS:
        raise too_many_groups(grouping.column)
    codes = np.flatnonzero(counts).tolist()
    labels = [parts.label(code) for code in codes]
    can_filter = _can_filter(results, Grouping(grouping.column, parts.part))
    groups = Groups(
        results,
        Grouping(grouping.column, parts.part),
        labels,
        parts.ordered,
        lambda index: parts.condition(codes[index]) if can_filter else None,
        members,
        np.cumsum(counts[codes]),
        counts[codes],
    )
    groups.sums(results.analysis.shown, part_of(progress, 0.5, 1))
    return groups


def _can_filter(results: Results, grouping: Grouping) -> bool:
    """A filter acts on the source rows, so for totals it must be on a key and cut none of them."""
    if not (results.added_up_from and results.roll_up):
        return True
    return any(
        key.column == grouping.column
        and (key.part in (None, "day", grouping.part) or (key.part, grouping.part) in _NESTED_PERIODS)
        for key in results.roll_up.keys
    )


def _are_folds(column: str, labels: Sequence[str]) -> bool:
    folds = [label for label in labels[: _MOST_FOLDS + 1] if label != BLANK]
    return 1 < len(folds) <= _MOST_FOLDS and (
        (FOLD.found_in(column) and not NOT_A_FOLD.found_in(column))
        or all(re.match(r"fold[\W_]*\d", label, re.IGNORECASE) for label in folds)
    )


@np.errstate(all="ignore")
def _mean_and_spread(metric: Metric, values: Floats, unit: str) -> str:
    mean, deviation = float(values.mean()), float(values.std(ddof=1))
    if not math.isfinite(mean + deviation):
        return ""
    return f"{metric.label} is {metric.in_a_sentence(mean)} ± {words.amount(deviation, metric.unit(unit), 3)}"
