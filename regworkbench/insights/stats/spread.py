"""How the errors are spread: within a tolerance, inside the bounds, and against a normal curve."""

from collections.abc import Callable

import numpy as np

from regworkbench import words
from regworkbench.analysis.residuals.error_scale import scaled_errors
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Chunk, positions
from regworkbench.analysis.scoring.zeros import TINY
from regworkbench.arrays import Floats, Mask, Rows
from regworkbench.insights.stats.passes import used_chunks, used_rows
from regworkbench.progress import Progress, no_progress
from regworkbench.tables import order_of

# 1.1 − 1.0 is a shade over 0.1 in binary.
_ROUNDING = 4 * np.finfo(float).eps


def within_tolerance(results: Results, progress: Progress = no_progress) -> str:
    """A sentence on the share of predictions within the user's tolerance; "" if none is set."""
    tolerance, unit = results.analysis.tolerance, results.analysis.unit
    if tolerance is None:
        return ""

    def is_within(chunk: Chunk) -> Mask:
        size = np.abs(chunk.actual)
        limit = size * (tolerance.size / 100) if tolerance.in_percent else tolerance.size
        slack = _ROUNDING * np.maximum(size, np.abs(chunk.predicted)) if tolerance.size else 0
        within: Mask = np.abs(chunk.actual - chunk.predicted) <= limit + slack
        if tolerance.in_percent and results.score.sums.tiny_is_zero:  # a zero, predicted as zero
            within |= (size < TINY) & (np.abs(chunk.predicted) < TINY)
        return within

    unit = "%" if tolerance.in_percent else words.unit_of_errors(unit)
    claim = f"of predictions are within {words.amount(tolerance.size, unit, 12)} of the actual value"
    return _share_sentence(results, is_within, None, claim, progress)


def bounds_coverage(results: Results, progress: Progress = no_progress) -> str:
    """Sentences on the share of actual values within their bounds; "" if there are no bounds."""
    analysis = results.analysis
    if not (analysis.lower_column and analysis.upper_column):
        return ""
    lower, upper = results.table.numbers(analysis.lower_column), results.table.numbers(analysis.upper_column)
    bounded = ~np.isnan(lower) & ~np.isnan(upper)
    used = results.used()
    count, backwards = np.count_nonzero(bounded & used), np.count_nonzero((lower > upper) & used)
    if not count:
        return "No used row has both a lower and an upper bound."

    def is_inside(chunk: Chunk) -> Mask:
        return (lower[chunk.rows] <= chunk.actual) & (chunk.actual <= upper[chunk.rows])

    text = _share_sentence(results, is_inside, bounded, "of actual values lie within their bounds", progress)
    if missing := results.counts.used - int(count):
        text += f" This leaves out {words.counted(missing, 'row')} with a bound missing."
    if backwards:
        text += f" In {words.counted(int(backwards), 'row')} the lower bound is above the upper one."
    return text


@np.errstate(all="ignore")
def _share_sentence(
    results: Results, holds: Callable[[Chunk], Mask], where: Mask | None, claim: str, progress: Progress
) -> str:
    rows = hits = 0
    hit_weight = missed_weight = 0.0
    for chunk in used_chunks(results, progress, where=where):
        hit = holds(chunk)
        rows, hits = rows + len(hit), hits + int(np.count_nonzero(hit))
        if chunk.weights is not None:
            hit_weight += float(chunk.weights[hit].sum())
            missed_weight += float(chunk.weights[~hit].sum())
    counts = f"({words.count(hits)} of {words.counted(rows, 'row')})"
    if 0 < (weight := hit_weight + missed_weight) < np.inf:
        share = words.percent(hit_weight / weight)
        return f"Weighted by {results.analysis.weight_column}, {share} {claim} {counts}."
    return f"{words.percent(hits / rows, opens_sentence=True)} {claim} {counts}."


@np.errstate(all="ignore")
def normal_scores(results: Results, progress: Progress = no_progress) -> Floats:
    """For each used row with an error on the lens's scale, a fitted normal curve's at its rank; else NaN."""
    from scipy.special import ndtri

    largest = np.finfo(float).max
    rows, errors, count = np.empty(results.counts.used, np.int32), np.empty(results.counts.used), 0
    for some in used_rows(results):
        found = scaled_errors(results, some)
        has_one = ~np.isnan(found)
        places = slice(count, count := count + int(np.count_nonzero(has_one)))
        rows[places], errors[places] = positions(some)[has_one], found[has_one].clip(-largest, largest)
    rows, errors = rows[:count], errors[:count]
    if not len(rows):
        return np.full(results.table.row_count, np.nan)
    progress(0.1)
    order = order_of(errors)
    progress(0.6)
    rows = rows[order]
    del order
    errors.sort()
    weights = _relative_weights(results, rows)
    size = max(-errors[0], errors[-1]) or 1.0
    errors /= size  # so that squares cannot overflow
    mean = np.average(errors, weights=weights)
    errors -= mean
    deviation = np.sqrt(np.average(np.square(errors, out=errors), weights=weights))
    progress(0.8)
    shares = np.arange(0.5, len(rows)) if weights is None else np.cumsum(weights) - weights / 2
    shares /= len(rows)
    # A row of no weight at either end would otherwise fall at infinity.
    fitted = ndtri(np.clip(shares, 1e-12, 1 - 1e-12, out=shares), out=shares)
    fitted *= deviation
    fitted += mean
    fitted *= size
    scores = np.full(results.table.row_count, np.nan)
    scores[rows] = np.clip(fitted, -largest, largest, out=fitted)
    return scores


def _relative_weights(results: Results, rows: Rows) -> Floats | None:
    """The weights of `rows`, scaled to a mean of 1; None where every row counts the same."""
    if results.basis.weights is None or not results.basis.weights[rows].any():
        return None
    weights: Floats = results.basis.weights[rows] / results.basis.weights[rows].max()
    return weights / float(weights.mean())
