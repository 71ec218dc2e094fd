"""The course over time, in a report."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from regworkbench.analysis.metrics import Metric, pinned_metrics
from regworkbench.analysis.results import Results
from regworkbench.figures.chart import Chart, ChartRecipe
from regworkbench.figures.figure import titled
from regworkbench.figures.over_time import RowsOverTime, is_one_series
from regworkbench.figures.periods import amounts_chart, metric_chart
from regworkbench.figures.scatter import ErrorsAgainst
from regworkbench.insights.time.change import latest_change
from regworkbench.insights.time.periods import (
    PeriodScores,
    adds_up,
    bias_metric,
    tracked_metric,
)
from regworkbench.report.as_json.periods import period_fields
from regworkbench.report.elements import (
    Cell,
    Charts,
    Element,
    Listing,
    Text,
    count_cell,
    metric_cell,
    number_cell,
)


def over_time(periods: PeriodScores | None, with_table: bool = False) -> Iterator[Element]:
    """The sentence on the latest change and the charts; for a spreadsheet, a table of every period too."""
    if not periods:
        return
    yield Text("Over time", "heading")
    yield Text(latest_change(periods, tracked_metric(periods.results)).text)
    yield from (Charts([recipe], 180) for recipe in time_charts(periods))
    if with_table:
        yield period_listing(periods)


@dataclass(frozen=True)
class _TimeChart:
    """A recipe that equals any other for the same chart, so that a report draws it once."""

    periods: PeriodScores
    place: int
    recipe: ChartRecipe = field(compare=False)

    def __call__(self, results: Results) -> Chart:
        return self.recipe(results)


def time_charts(periods: PeriodScores) -> list[ChartRecipe]:
    """With several periods, the amounts come first and the tracked metric second."""
    results, axis = periods.results, periods.axis
    charts: list[ChartRecipe] = []
    if is_series := is_one_series(results, axis, axis.present):
        charts.append(partial(RowsOverTime, axis=axis))
    elif len(periods) > 1:
        charts.append(lambda _: amounts_chart(periods, not adds_up(results)))
    if len(periods) > 1:
        metrics = tracked_metric(results), bias_metric(results)
        charts += [partial(_metric_chart, periods, each) for each in metrics]
    if periods.spans_time and (is_series or len(periods) == 1):
        charts.append(partial(ErrorsAgainst, column=axis.column))
    return [_TimeChart(periods, place, recipe) for place, recipe in enumerate(charts)]


def change_over_time(results: Results) -> Iterator[Element]:
    """Just the sentence, where there are two periods to compare or a target to meet."""
    if found := period_fields(results):
        yield Text("Over time", "heading")
        yield Text(found["text"])


def _metric_chart(periods: PeriodScores, metric: Metric, _results: Results) -> Chart:
    return metric_chart(periods, metric)


def period_listing(periods: PeriodScores) -> Listing:
    """A line for each model and period, which is the shape that a PivotTable wants."""
    results, analysis = periods.results, periods.results.analysis
    metrics = [
        *dict.fromkeys([tracked_metric(results), bias_metric(results), *pinned_metrics(analysis.lens)])
    ]
    averaged, is_incomplete = not adds_up(results), periods.incomplete()
    rows: list[list[Cell]] = []
    for model, name in enumerate(analysis.predicted):
        amounts, values = periods.amounts(averaged, model), [periods.values(each, model) for each in metrics]
        for period in range(len(periods)):
            figures = (float(each[period]) for each in values)
            rows.append(
                [
                    periods.label(period) + (" (incomplete)" if is_incomplete[period] else ""),
                    name,
                    count_cell(periods.groups.rows[period]),
                    *(number_cell(each[period]) for each in amounts),
                    *map(_figure_cell, metrics, figures),
                ]
            )
    kind = periods.amount_word(averaged)
    header = [
        periods.word.capitalize() if periods.part else periods.word,
        "Model",
        f"{results.row_word.capitalize()}s",
        f"Actual, {kind}",
        f"Latest forecast, {kind}" if analysis.structure.horizon else f"Predicted, {kind}",
        *(titled(metric.label, metric.unit(analysis.unit)) for metric in metrics),
    ]
    return Listing(header, rows, range(2, len(header)))


def _figure_cell(metric: Metric, value: float) -> Cell:
    return metric_cell(metric, value if np.isfinite(value) else None)
