"""Robust rules that suggest outliers. They only suggest: excluding is left to the user."""

from dataclasses import dataclass

import numpy as np

from regworkbench import words
from regworkbench.analysis.exclusions import blocks
from regworkbench.analysis.residuals.error_scale import percentage_errors
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.medians import median
from regworkbench.analysis.scoring.score import positions
from regworkbench.arrays import Floats, Mask, Rows

# What turns each measure of spread into a standard deviation, for normal errors.
_MAD_TO_SIGMA, _MEAN_DEVIATION_TO_SIGMA, _SIGMA_TO_QUARTILE_RANGE = 1.4826, 1.2533, 1.349


@dataclass(frozen=True)
class Rule:
    label: str
    default_threshold: float
    description: str
    """Follows the threshold."""

    def reason(self, threshold: float, in_percent: bool = False) -> str:
        if in_percent:
            return f"Percentage error over {words.number(threshold)} {self.description}"
        return f"Over {words.number(threshold)} {self.description}"


MEDIAN_RULE = Rule("Distance from the median (MAD)", 3.5, "typical deviations from the median")
QUARTILE_RULE = Rule("Quartile fences (box plot)", 1.5, "box widths outside the quartiles")
RULES = (MEDIAN_RULE, QUARTILE_RULE)


@np.errstate(all="ignore")
def suggest_outliers(results: Results, rule: Rule, threshold: float, in_percent: bool = False) -> Rows:
    """The rows in use whose errors the rule finds unusual. In percent, it passes over actuals of zero."""
    errors, rounding = np.empty((2, results.counts.used))
    is_judged, count = np.zeros(results.table.row_count, bool), 0
    for block in range(results.basis.block_count):
        rows = positions(results.basis.kept_in(block, results.tally.exclusions))
        if in_percent:
            found = percentage_errors(results, rows)
            rows, found = rows[~np.isnan(found)], found[~np.isnan(found)]
            sizes = 200 + np.abs(found).clip(max=1e300)
        else:
            actual, predicted = results.basis.actual[rows], results.predicted[rows]
            found, sizes = actual - predicted, np.abs(actual) + np.abs(predicted)
        places = slice(count, count := count + len(rows))
        # 0.3 − 0.2 and 0.2 − 0.1 are the same error, though their last bits differ.
        errors[places], rounding[places], is_judged[rows] = found, 1e-13 * sizes, True
    if count:
        is_judged[is_judged.copy()] = _are_outliers(errors[:count], rounding[:count], rule, threshold)
    return np.flatnonzero(is_judged)


def _are_outliers(errors: Floats, rounding: Floats, rule: Rule, threshold: float) -> Mask:
    scratch, deviations = np.empty(len(errors)), rounding  # arrays are used again, as fresh memory is slow
    centre, usual_rounding = _median(errors, scratch), _median(rounding, scratch)
    for block in blocks(len(errors)):
        distances = np.abs(errors[block] - centre)
        deviations[block] = np.where(distances <= rounding[block] + usual_rounding, 0, distances)
    if rule is MEDIAN_RULE:
        return deviations > threshold * _sigma(deviations, scratch)
    signed = np.copysign(deviations, np.subtract(errors, centre, out=scratch), out=scratch)
    signed.sort()  # numpy's own quantile is slower, and many times so where most values are equal
    places = (divmod(quarters * (len(signed) - 1), 4) for quarters in (1, 3))
    low, high = (np.quantile(signed[place : place + 2], rest / 4) for place, rest in places)
    reach = threshold * (high - low or _SIGMA_TO_QUARTILE_RANGE * _sigma(deviations, scratch))
    outside: Mask = (errors < centre + low - reach) | (errors > centre + high + reach)
    return outside & (deviations > 0)


def _median(values: Floats, scratch: Floats) -> float:
    scratch[:] = values
    return median(scratch)


def _sigma(deviations: Floats, scratch: Floats) -> float:
    if mad := _median(deviations, scratch):
        return _MAD_TO_SIGMA * mad
    # Most errors are identical. If differing is common, those rows set the scale; if rare, they stand out.
    differing = deviations[deviations > 0]
    if len(differing) >= max(5, len(deviations) / 20):
        return _MAD_TO_SIGMA * median(differing)
    return _MEAN_DEVIATION_TO_SIGMA * float(deviations.mean())
