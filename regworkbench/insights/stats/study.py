"""The work that the comparison, the intervals and the findings share, each piece done once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from regworkbench import words
from regworkbench.analysis.metrics import MAE, RMSE, Metric, judging_metric
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Score, Selection
from regworkbench.analysis.scoring.sums import merge, sum_rows
from regworkbench.arrays import Floats, Mask, Rows
from regworkbench.insights.stats.earlier import earlier_points, running_means
from regworkbench.insights.stats.passes import RowValues, score_of, used_chunks, used_rows
from regworkbench.insights.stats.periods import Losses, Periods, losses_of, periods_of
from regworkbench.insights.stats.row_losses import Ratio, ratio_by_period
from regworkbench.insights.stats.sample import Sample, sample_of
from regworkbench.insights.stats.series import ActualSeries, actual_series
from regworkbench.insights.stats.uncertainty import Uncertainty
from regworkbench.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Contender:
    """A model or a baseline."""

    name: str
    phrase: str
    """How a sentence refers to it."""
    subject: str
    """The same, at the start of a sentence."""
    score: Score
    predict: RowValues
    note: str = ""
    """What a baseline predicts."""
    having: str = ""
    """Such as "with an earlier value": what sets its rows apart, if they are not all that are used."""
    assumption: str = ""
    """A sentence, where a baseline is fair only for a horizon that the table does not give."""


def verdict_metric(results: Results) -> Metric:
    """The metric by which models are ranked and tested."""
    return judging_metric(results.analysis.lens, until_chosen=RMSE)


class Study:
    """The samples, periods and baselines of one set of results, each computed when first needed.

    Nothing that it holds refers back to it, so its arrays are freed as soon as it is done with.
    """

    def __init__(self, results: Results, progress: Progress) -> None:
        self.results = results
        self.metric = verdict_metric(results)
        self._progress, self._share = progress, 0.0
        self._ratios: dict[tuple[str, Contender], Ratio] = {}
        self._losses: dict[Contender, Losses] = {}
        self._narrowed: dict[tuple[Contender, Contender], Contender] = {}

    def reach(self, share: float) -> None:
        """Reports that this share of the work is done."""
        self._share = max(self._share, share)
        self._progress(self._share)

    def tick(self, _share: float = 0) -> None:
        """Reports no further progress, which gives the user a chance to cancel."""
        self._progress(self._share)

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.results)

    @cached_property
    def periods(self) -> Periods:
        return periods_of(self.results, self.tick)

    def across_dates(self) -> "Study | None":
        """Where the items are the units and also have dates, this study with the dates as its units."""
        if self.periods.dates is None:
            return None
        other = Study(self.results, self.tick)
        other.periods = self.periods.dates
        return other

    @property
    def scope(self) -> str:
        """What the verdict and the intervals speak for, such as "the same items in new periods"."""
        periods = self.periods
        if periods.order == "items":
            columns = words.listed([words.quoted(column) for column in periods.item_columns])
            return f"new items like these, counting each {columns} once"
        if periods.order == "dates":
            return "the same items in new periods" if periods.item_columns else "new periods like these"
        return f"new {self.results.row_word}s like these"

    @cached_property
    def series(self) -> ActualSeries | None:
        return actual_series(self.results)

    @cached_property
    def effective_sample_size(self) -> float:
        """Kish's effective sample size: how many equally weighted rows would tell as much."""
        results, weights, total = self.results, self.results.basis.weights, self.results.score.sums.weight
        if weights is None:
            return results.counts.used
        squares = sum(float(np.square(weights[rows] / total).sum()) for rows in used_rows(results, self.tick))
        return round(1 / squares, 6) if squares > 0 else 0

    @cached_property
    def models(self) -> tuple[Contender, ...]:
        results = self.results
        return tuple(
            Contender(name, words.quoted(name), words.quoted(name), score, values.__getitem__)
            for name, values, score in zip(
                results.analysis.predicted, results.basis.predicted, results.scores, strict=True
            )
        )

    @property
    def model(self) -> Contender:
        return self.models[self.results.analysis.shown]

    @cached_property
    def average(self) -> Contender:
        """The baseline that predicts the mean actual value for every row."""
        mean, weight = self.results.score.sums.actual_mean, self.results.score.sums.weight
        constant = np.broadcast_to(mean, self.results.table.row_count)
        score = score_of(self.results, self.tick, constant.__getitem__)
        # Its bias and R² are zero by definition, where rounding would leave 2E-17.
        exact = score.sums._replace(error=0.0, squared_error=score.sums.actual_spread)
        return Contender(
            "Always the average",
            "always guessing the average",
            "Always guessing the average",
            replace(score, sums=exact),
            constant.__getitem__,
            f"Predicts {self.amount(mean)} for every row." if weight and math.isfinite(mean) else "",
        )

    @cached_property
    def naive_forecasts(self) -> dict[str, Contender]:
        """The baselines "previous" and "seasonal", which repeat an item's own values, where they apply."""
        if (series := self.series) is None:
            return {}
        earlier, history = earlier_points(self.results.timeline, self.tick), series.history
        value = "average actual value" if history.averaged_share else "actual value"

        def repeating(what: str, when: str, having: str, predict: RowValues) -> Contender:
            names = f"The {what}", f"repeating the {what}", f"Repeating the {what}"
            return self._from_history(names, f"the {value} of the {when}", having, predict)

        when = "previous date" if self.results.analysis.date_column else "previous period"
        predict = series.at_or_before(earlier.previous)
        found = {"previous": repeating("previous value", when, "with an earlier value", predict)}
        if earlier.seasonal is not None and not history.mixes_items:
            when = f"same {earlier.season_earlier}"
            found["seasonal"] = repeating(
                when, when, f"with a value for the {when}", series.at(earlier.seasonal)
            )
            if not earlier.follows_horizon:
                assumption = "This assumes that no forecast was made more than a season ahead."
                found["seasonal"] = replace(found["seasonal"], assumption=assumption)
        return {key: each for key, each in found.items() if each.score.sums.weight}

    @cached_property
    def fair_average(self) -> Contender:
        """In a panel, or with a horizon, the mean of the item's values that were known. Else `average`."""
        if (series := self.series) is None or series.history.mixes_items:
            return self.average
        earlier, is_panel = earlier_points(self.results.timeline, self.tick), series.history.item_count > 1
        if not (is_panel or earlier.follows_horizon):
            return self.average
        means, points = running_means(series.history, series.values), earlier.previous
        what = "each item’s average so far" if is_panel else "the average so far"
        own = self._from_history(
            (what.capitalize(), f"guessing {what}", f"Guessing {what}"),
            "the average of the earlier actual values",
            "with an earlier value",
            lambda rows: means[points[rows]],
        )
        return own if self._predicts_most(own) else self.average

    def _from_history(
        self, names: tuple[str, str, str], predicts: str, having: str, predict: RowValues
    ) -> Contender:
        timeline, score = self.results.timeline, score_of(self.results, self.tick, predict)
        columns = words.listed([words.quoted(column) for column in timeline.history.item_columns])
        item = f" for the same {columns}" if columns else ""
        follows_horizon = earlier_points(timeline, self.tick).follows_horizon
        known = ", as far as it was known when the forecast was made" if follows_horizon else ""
        note = (
            f"Predicts {predicts}{item}{known}. "
            f"Scored on the {words.counted(score.rows, self.results.row_word)} with such a value."
        )
        assumption = "" if follows_horizon else "This assumes that each forecast was made one period ahead."
        return Contender(*names, score, predict, note, having, assumption)

    def _predicts_most(self, baseline: Contender) -> bool:
        return bool(baseline.score.sums.weight) and 2 * baseline.score.rows >= self.results.counts.used

    @property
    def ranked_baselines(self) -> list[Contender]:
        """Those that predict most rows. The figures of the others could not stand beside the models'."""
        return [self.fair_average, *filter(self._predicts_most, self.naive_forecasts.values())]

    def on_rows_of(self, baseline: Contender, models: Sequence[Contender]) -> list[Contender]:
        """Each of `models` on just the rows that `baseline` predicts, from one pass over those rows."""
        if baseline.score.rows == self.results.counts.used:
            return [*models]
        sums: dict[Contender, list[Floats]] = {
            model: [] for model in models if (baseline, model) not in self._narrowed
        }
        for chunk in baseline.score.chunks() if sums else ():
            self.tick()
            for model, blocks in sums.items():
                blocks.append(sum_rows(chunk.actual, model.predict(chunk.rows), chunk.weights))
        for model, blocks in sums.items():
            predict = partial(_where_known, baseline.predict, model.predict)
            chunks = partial(used_chunks, self.results, no_progress, predict)
            score = replace(model.score, sums=merge(np.array(blocks)), chunks=chunks)
            self._narrowed[baseline, model] = replace(
                model, score=score, predict=predict, having=baseline.having
            )
        return [self._narrowed[baseline, model] for model in models]

    def losses(self, contender: Contender) -> Losses:
        if contender not in self._losses:
            self._losses[contender] = losses_of(self.results, self.periods, contender.predict, self.tick)
        return self._losses[contender]

    def ratio(self, metric: Metric, contender: Contender) -> Ratio:
        """The sums behind a judging metric, by period."""
        if metric in (RMSE, MAE):
            losses = self.losses(contender)
            return Ratio(losses.squared if metric is RMSE else losses.absolute, losses.weight)
        if (key := (metric.key, contender)) not in self._ratios:
            self._ratios[key] = ratio_by_period(metric, contender.score, self.periods, self.tick)
        return self._ratios[key]

    def size_autocorrelation(self, *contenders: Contender) -> float | None:
        """The least autocorrelation to assume for the sizes of their errors; None if independent."""
        autocorrelation = self.periods.autocorrelation(
            *(centred(each.error, each.weight) for each in map(self.losses, contenders))
        )
        return None if autocorrelation is None else autocorrelation**2

    def uncertainty_of_sum(self, rows: Rows, values: Floats) -> Uncertainty:
        """The uncertainty of the sum of `values`, which has one value for each of `rows`."""
        totals = self.periods.totals(rows, values - values.mean())
        sizes = self.periods.totals(rows, np.ones(len(values)))
        return self.periods.uncertainty(
            totals, sizes, None if self.periods.autocorrelation(totals) is None else 0
        )

    def score_where(self, where: Mask) -> Score:
        """The shown model's score on the used rows that are in `where`."""
        return score_of(self.results, self.tick, where=where)

    def figure(self, metric: Metric, score: Score) -> str:
        """The metric's value with the user's unit, to as many digits as the metrics panel shows."""
        if metric.unit_rule != "same":
            return metric.text(metric.of(score), "")
        return words.with_unit(metric.in_a_sentence(metric.of(score)), self.results.analysis.unit)

    def amount(self, value: float) -> str:
        return words.amount(value, self.results.analysis.unit)

    def size(self, value: float) -> str:
        """An error or another difference between values, in the user's unit."""
        unit = self.results.analysis.unit
        return words.amount(value, words.unit_of_errors(unit), 3)

    def gap(self, value: float) -> str:
        """A difference between two values of the judging metric."""
        if self.metric.unit_rule == "same":
            return self.size(value)
        return words.number(value, 3) + (" points" if self.metric.unit_rule == "percent" else "")


def _where_known(baseline: RowValues, predict: RowValues, rows: Selection) -> Floats:
    return np.where(np.isnan(baseline(rows)), np.nan, predict(rows))


def centred(sums: Floats, weights: Floats) -> Floats:
    """Each period's sum, less the part of the total that its weight would give it."""
    result: Floats = sums - weights / weights.sum() * sums.sum()
    return result
