"""The used rows as a run of periods, each with a real score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regworkbench.analysis.grouping import DatePart, Grouping, part_label, part_numbers, period_starts
from regworkbench.analysis.metrics import BIAS, BIAS_PERCENT, MAE, WAPE, Metric, judging_metric
from regworkbench.analysis.residuals.error_scale import is_in_percent, suits_percent
from regworkbench.analysis.results import Results
from regworkbench.arrays import Floats, Integers, Mask, Rows
from regworkbench.insights.groups.scores import Groups, group_by
from regworkbench.insights.time.axis import TimeAxis, time_axis
from regworkbench.insights.time.items import latest_forecasts
from regworkbench.progress import Progress, no_progress

_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_NEIGHBOURS = 12
"""How many periods show what a whole one looks like."""


@dataclass(frozen=True, eq=False)
class PeriodScores:
    """The periods that have a used row, in order."""

    axis: TimeAxis
    part: DatePart | None
    item: str | None
    groups: Groups
    counted_once: Groups
    """The same periods with only the latest forecast of each actual value, for adding up."""
    numbers: Integers
    """They rise by 1 from each period to the next, and by more across a gap."""
    firsts: Integers
    lasts: Integers
    """The first and the last moment of each period's rows."""

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def results(self) -> Results:
        return self.groups.results

    @property
    def spans_time(self) -> bool:
        """Whether the rows are of more than one moment."""
        return bool(self.firsts[0] < self.lasts[-1])

    @property
    def word(self) -> str:
        """What one of them is, such as "month"."""
        return self.part or self.axis.column

    def label(self, period: int) -> str:
        """For a table, such as 2025-03."""
        number = int(self.numbers[period])
        return part_label(number, self.part) if self.part else self.axis.names[number]

    def name(self, period: int) -> str:
        """For a sentence, such as "March 2025" or "Week 3"."""
        number, label = int(self.numbers[period]), self.label(period)
        if self.part == "month":
            return f"{_MONTHS[number % 12]} {1970 + number // 12}"
        if self.part == "week":
            return f"the week of {period_starts(np.array([number]), 'week')[0].astype('datetime64[D]')}"
        return f"{self.axis.column} {label}" if not self.part and label.isdecimal() else label

    def values(self, metric: Metric, model: int | None = None, progress: Progress = no_progress) -> Floats:
        """For the model at this index or else the shown one; NaN where the metric is not defined."""
        return self.groups.values(metric, model, progress)

    def amount_word(self, averaged: bool) -> str:
        """What `amounts` gives, such as "total"."""
        word = "average" if averaged else "total"
        return f"weighted {word}" if self.results.analysis.weight_column else word

    @np.errstate(all="ignore")
    def amounts(self, averaged: bool, model: int | None = None) -> tuple[Floats, Floats]:
        """Each period's actual and predicted values, as weighted totals or averages."""
        sums = [score.sums for score in self.counted_once.scores(range(len(self)), model)]
        weights = np.array([each.weight for each in sums])
        factors = np.where(weights > 0, 1, np.nan) if averaged else weights
        actual, predicted = np.array([(each.actual_mean, each.predicted_mean) for each in sums]).T * factors
        return actual, predicted

    def incomplete(self) -> Mask:
        """True for the first and the last period, if it has fewer rows or days than those beside it."""
        return self._incomplete

    @cached_property
    def _incomplete(self) -> Mask:
        found = np.zeros(len(self), bool)
        if len(self) < 2:
            return found
        source = self.results.added_up_from
        if source and (axis := time_axis(source)) and axis.column == self.axis.column:
            # A total looks the same however few rows it has.
            of_rows = period_scores(source, axis, self.part)
            short = (
                {of_rows.label(int(each)) for each in of_rows.incomplete().nonzero()[0]} if of_rows else set()
            )
            found[[0, -1]] = self.label(0) in short, self.label(len(self) - 1) in short
            return found
        for end, others in ((0, slice(1, _NEIGHBOURS + 1)), (-1, slice(-_NEIGHBOURS - 1, -1))):
            found[end] = self.groups.rows[end] < 0.75 * self.groups.rows[others].min()
            if self.part:
                starts, ends = (period_starts(self.numbers + on, self.part).view(np.int64) for on in (0, 1))
                # The time at its outer end that has no rows. A late start by an hour or so does not count.
                unused = ends - self.lasts if end else self.firsts - starts + self.axis.step / 24
                found[end] |= unused[end] > max(1.25 * unused[others].max(), (ends - starts)[end] / 20)
        return found


def period_scores(
    results: Results,
    axis: TimeAxis,
    part: DatePart | None = None,
    item: tuple[str, Mask] | None = None,
    progress: Progress = no_progress,
) -> PeriodScores | None:
    """By `part` or else what suits the dates, for all items or one item's name and rows. None if no rows."""
    part, used = part or axis.default_part, results.used() & axis.present
    if item:
        used &= item[1]
    if not (count := np.count_nonzero(used)):
        return None

    def numbers_of(rows: Rows) -> Integers:
        return part_numbers(axis.moments[rows].view("datetime64[s]"), part) if part else axis.moments[rows]

    grouping = Grouping(axis.column, part)
    if part and count == results.counts.used:
        groups = group_by(results, grouping, progress)
    else:
        rows = np.flatnonzero(used)
        groups = _grouped(results, grouping, rows, numbers_of(rows))
    starts, counted_once = groups.ends - groups.rows, groups
    if results.analysis.structure.horizon:
        is_latest = latest_forecasts(results, axis, used)[groups.members]
        sizes = np.add.reduceat(is_latest, starts, dtype=np.int64)
        counted_once = replace(groups, members=groups.members[is_latest], ends=sizes.cumsum(), rows=sizes)
    firsts, lasts = groups.extremes(axis.moments)
    numbers = numbers_of(groups.members[starts])
    return PeriodScores(axis, part, item[0] if item else None, groups, counted_once, numbers, firsts, lasts)


def _grouped(results: Results, grouping: Grouping, rows: Rows, numbers: Integers) -> Groups:
    """Just these rows, with a group for each of their periods' numbers."""
    numbers = numbers - numbers.min()
    order = np.argsort(numbers.astype(np.min_scalar_type(numbers.max())), kind="stable")
    sizes = (counts := np.bincount(numbers))[counts > 0]
    labels: Sequence[str] = [""] * len(sizes)
    return Groups(results, grouping, labels, True, lambda _: None, rows[order], sizes.cumsum(), sizes)


def adds_up(results: Results) -> bool:
    """Whether the values are amounts, of which a total says more than an average."""
    unit = results.analysis.unit
    return suits_percent(results) and not unit.startswith(("%", "percentage", "°"))


def tracked_metric(results: Results) -> Metric:
    """The judging metric. Until one is chosen or given a target, it follows the switch to percent."""
    lens = results.analysis.lens
    return judging_metric(lens, WAPE if is_in_percent(results) and lens.target is None else MAE)


def bias_metric(results: Results) -> Metric:
    return BIAS_PERCENT if is_in_percent(results) else BIAS


def target_of(results: Results, metric: Metric) -> float | None:
    lens = results.analysis.lens
    return lens.target if metric is judging_metric(lens) else None


def reported_periods(results: Results) -> PeriodScores | None:
    """The default periods, where a report has something to say about them."""
    axis = time_axis(results)
    periods = period_scores(results, axis) if axis else None
    return periods if periods and (periods.spans_time or results.analysis.lens.target is not None) else None
