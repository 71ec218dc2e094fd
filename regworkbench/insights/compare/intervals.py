"""95% intervals for MAE, RMSE and R²: where each would fall with much more data like this."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from regworkbench import words
from regworkbench.analysis.metrics import MAE, R2, RMSE, Metric
from regworkbench.analysis.scoring.score import OUT_OF_RANGE, Undefined
from regworkbench.arrays import Floats
from regworkbench.insights.stats.study import Study
from regworkbench.insights.stats.uncertainty import Uncertainty

_MISSES_BELOW, _MISSES_ABOVE = 0.032, 0.025
"""Before the allowance, which brings their sum to about 5%."""
_FEWEST_PERIODS = 8
# A sample usually lacks the rare large errors that raise the long-run mean, so the upper end gets an
# allowance. These sizes are set by tests/insights/simulate.py.
_ABSOLUTE_ALLOWANCE, _SQUARED_ALLOWANCE = 9, 28
_SPREAD_ALLOWANCE = 4
_LOWER_END_PULL = 0.3


class Interval(NamedTuple):
    low: float
    high: float


def interval_text(metric: Metric, interval: Interval) -> str:
    return f"{metric.in_a_sentence(interval.low)} to {metric.in_a_sentence(interval.high)}"


def missing_intervals(found: dict[str, Interval | Undefined]) -> list[str]:
    """Why some metrics have no interval, in a sentence for each reason."""
    by_reason: dict[str, list[str]] = {}
    for metric in (MAE, RMSE, R2):
        if isinstance(interval := found.get(metric.key), Undefined):
            by_reason.setdefault(interval.reason, []).append(metric.label)
    return [f"No 95% interval for {words.listed(labels, 'or')}. {why}" for why, labels in by_reason.items()]


def interval_note(study: Study, found: dict[str, Interval | Undefined]) -> str:
    """What the intervals speak for, and what they leave out. Empty if there are none."""
    if not any(isinstance(each, Interval) for each in found.values()):
        return ""
    note, excluded = f"The intervals speak for {study.scope}.", study.results.source.counts.excluded
    if not excluded:
        return note
    return (
        f"{note} They leave out the {words.counted(excluded, 'excluded row')}, and any such misses to come."
    )


@np.errstate(all="ignore")
def intervals_of(study: Study) -> dict[str, Interval | Undefined]:
    """The shown model's 95% interval for each metric that can have one, by key, or why it has none."""
    return {metric.key: _interval(study, metric, fewest, method) for metric, fewest, method in _METHODS}


def _interval(
    study: Study, metric: Metric, fewest: int, method: Callable[[Study, float], Interval]
) -> Interval | Undefined:
    value = metric.of(study.results.score)
    if isinstance(value, Undefined):
        return value
    if study.results.counts.used < fewest:
        return Undefined(f"There are too few rows for a reliable range: it takes {words.count(fewest)}.")
    if study.effective_sample_size < fewest:
        return Undefined("There are too few rows for a reliable range, as a few carry most of the weight.")
    if not study.results.score.sums.absolute_error:
        return Interval(value, value)
    if len(study.losses(study.model).weight) < _FEWEST_PERIODS:
        units = "different items" if study.periods.order == "items" else "rows with different dates"
        return Undefined(f"There are too few {units} for a reliable range.")
    interval = method(study, value)
    return interval if all(map(math.isfinite, interval)) else OUT_OF_RANGE


def _mae(study: Study, value: float) -> Interval:
    losses = study.losses(study.model)
    spread = _of_ratio(study, losses.absolute, losses.weight)
    down, up = _reach(spread)
    return Interval(value / down, value * (up + _allowance(study, spread, _ABSOLUTE_ALLOWANCE)))


def _rmse(study: Study, value: float) -> Interval:
    losses = study.losses(study.model)
    spread = _of_ratio(study, losses.squared, losses.weight)
    down, up = _reach(spread)
    down **= 1 - _LOWER_END_PULL * _clipped_skew(spread)
    up += _allowance(study, spread, _SQUARED_ALLOWANCE)
    return Interval(value / math.sqrt(down), value * math.sqrt(up))


def _r2(study: Study, value: float) -> Interval:
    losses = study.losses(study.model)
    # The spread of the actual values makes about half of this series, and need not persist as errors do.
    spread = _of_ratio(study, losses.squared, study.losses(study.average).squared, persisting=0.5)
    down, up = _reach(spread)
    if study.periods.order == "items":  # A few may lack the extreme item that widens the actuals' spread.
        down += _SPREAD_ALLOWANCE * spread.standard_error * min(max(-spread.skew, 0), 0.5)
    up += _allowance(study, _of_ratio(study, losses.squared, losses.weight), _SQUARED_ALLOWANCE)
    return Interval(min(1 - (1 - value) * up, value), max(1 - (1 - value) / down, value))


_METHODS = ((MAE, 20, _mae), (RMSE, 50, _rmse), (R2, 50, _r2))
"""With the fewest rows at which each holds its coverage."""


def _of_ratio(study: Study, above: Floats, below: Floats, persisting: float = 1) -> Uncertainty:
    """The uncertainty of log(Σ `above` / Σ `below`). `persisting` scales the autocorrelation assumed."""
    autocorrelation = study.size_autocorrelation(study.model)
    return study.periods.uncertainty(
        above / above.sum() - below / below.sum(),
        study.losses(study.model).weight,
        autocorrelation and autocorrelation * persisting,
    )


def _reach(spread: Uncertainty) -> tuple[float, float]:
    """The factors by which the long-run error could be smaller, and larger."""
    down, up = np.exp([spread.margin(2 * _MISSES_BELOW), spread.margin(2 * _MISSES_ABOVE)]).tolist()
    return down, up


def _clipped_skew(spread: Uncertainty) -> float:
    return min(max(spread.skew, 0), 0.5)


def _allowance(study: Study, spread: Uncertainty, size: float) -> float:
    """What to add to the upper factor for large errors not yet seen. It grows with the tails."""
    sums = study.results.score.sums
    # MSE ÷ MAE², which is 1.57 for normal errors.
    unevenness = (sums.squared_error / sums.absolute_error) * (sums.weight / sums.absolute_error)
    fading = math.pow(200 / max(study.effective_sample_size, 50), 0.12)
    return size * fading * spread.standard_error * _clipped_skew(spread) * min(max(unevenness - 1.2, 0), 0.4)
