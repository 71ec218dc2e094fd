"""The answer in a sentence or two, by the metric that the user judges by."""

import math

from regworkbench import words
from regworkbench.analysis.metrics import BIAS_PERCENT, MAE, Metric, judging_metric
from regworkbench.analysis.residuals.error_scale import suits_percent
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Undefined
from regworkbench.tables.values.vocabulary import Meaning

_SENTENCES = {
    "mae": "{subject} are off by {value} on average{weighting}.",
    "rmse": "{subject} are off by {value} (RMSE, which stresses large errors){weighting}.",
    "mape": "{subject} are off by {value} of the actual value on average{weighting}.",
    "wape": "{subject} are off by {value} of the actual total{weighting}.",
    "smape": "{subject} are off by {value} on average (sMAPE){weighting}.",
    "mase": "{subject} are off by {value} times as much as repeating the last actual would be{weighting}.",
}
_SIGNS_OF_NO_AMOUNT = ("%", "‰", "°", "℃", "℉")
_NO_AMOUNT = Meaning(
    "temp temperat* tmax tmin tavg tmean celsius fahrenheit degc degf dewpoint температур*"
    " 温度 気温 气温 기온 percent* pct prozent* pourcent* porcent* probability"
    " ph db dba dbm log ln logit latitude longitude"
)
"""Scales with an arbitrary zero, and values that are shares already."""
_ROUNDING = 1e-9
_LEAST_LEAN = 0.001


def headline(results: Results) -> str:
    """How large the errors are. It reads every row if the judging metric does."""
    metric = judging_metric(results.analysis.lens)
    if metric is not MAE and isinstance(metric.of(results.score), Undefined):
        return f"{metric.label} is not defined here. {_by(MAE, results)}"
    return _by(metric, results)


def are_amounts(results: Results) -> bool:
    """Whether the actual values are amounts of one sign, so that a percentage of them means something."""
    analysis, sums = results.analysis, results.score.sums
    names = f"{analysis.actual} {analysis.unit}"
    if any(sign in names for sign in _SIGNS_OF_NO_AMOUNT) or _NO_AMOUNT.found_in(names):
        return False
    mean = sums.actual_mean
    is_yes_or_no = math.isclose(sums.actual_spread / sums.weight, mean * (1 - mean), rel_tol=_ROUNDING)
    return bool(mean) and suits_percent(results) and not is_yes_or_no


def _by(metric: Metric, results: Results) -> str:
    value, analysis, sums = metric.of(results.score), results.analysis, results.score.sums
    if isinstance(value, Undefined):
        return f"The average error is not defined. {value.reason}"
    if not sums.largest_error:
        return (
            "Every total is exactly right." if results.added_up_from else "Every prediction is exactly right."
        )
    is_in_units = metric.unit_rule == "same"
    unit = words.unit_of_errors(analysis.unit) if is_in_units else metric.unit("")
    size = _SENTENCES[metric.key].format(
        subject="Totals" if results.added_up_from else "Predictions",
        value=words.with_unit(metric.in_a_sentence(value) if is_in_units else words.number(value, 3), unit),
        weighting=f", weighted by {analysis.weight_column}" if analysis.weight_column else "",
    )
    if not are_amounts(results):
        return size
    addition = _share(value / (sums.absolute_actual / sums.weight)) if is_in_units else _lean(results)
    return f"{size} {addition}".rstrip()


def _share(share: float) -> str:
    return f"That is {words.percent(share)} of the average actual." if math.isfinite(100 * share) else ""


def _lean(results: Results) -> str:
    share = BIAS_PERCENT.or_nan(results.score) / 100
    if share >= _LEAST_LEAN:
        return f"Overall they run {words.percent(share)} high."
    return f"Overall they run {words.percent(-share)} low." if share <= -_LEAST_LEAN else ""
