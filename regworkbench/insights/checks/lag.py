"""The check that each prediction stands beside its own actual value, and not a neighbour's."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from regworkbench.analysis.metrics import MAE
from regworkbench.analysis.scoring.score import Selection
from regworkbench.analysis.scoring.timeline import NO_POINT, ItemHistories
from regworkbench.arrays import Floats
from regworkbench.insights.checks.evidence import Evidence, Found, Observation
from regworkbench.insights.stats.passes import RowValues, score_of
from regworkbench.insights.stats.robust import rank_correlation, winsorized
from regworkbench.insights.stats.series import neighbouring_row
from regworkbench.insights.stats.study import Study
from regworkbench.tables.values.vocabulary import Meaning

_NAIVE = Meaning("naive* naiv naif persistence last previous prev prior lagged yesterday* rw walk")
_ALPHA = 0.01
_GAIN = 0.8
_FEWEST_ROWS = 8
_UNUSUAL = 0.05
_LEAST_CORRELATION = 0.3
_CLEAR_T = 3.5
"""Above the usual bar, as a random walk seems by chance to revert to its mean (Dickey and Fuller)."""

Shift = Callable[[int], RowValues]
"""Gives the actual values that lie so many rows or periods away."""


def lag(study: Study, _found: Found) -> Observation | None:
    results, series = study.results, study.series
    if _NAIVE.found_in(results.analysis.model.column):
        return None
    by_row = partial(neighbouring_row, results)
    # Totals have no rows in the file, and rows that are sorted by value resemble their neighbours anyway.
    row_steps = () if results.roll_up or study.periods.order == "none" else (-1, 1)
    for step in row_steps:
        if series and _fits_other_items(study, series.history, step):
            return _off_by_a_row(study, step)
    if series and not series.history.mixes_items:
        if _is_late(study, series.shifted, -1):
            return _off_by_a_period(study, series.shifted(-1), "previous")
        if _fits_better(study, series.shifted(1)(study.sample.rows), study.sample.actual):
            return _off_by_a_period(study, series.shifted(1), "next")
    # A file may run forwards or backwards in time, so either neighbour may be the last known value.
    return next((_off_by_a_row(study, step) for step in row_steps if _is_late(study, by_row, step)), None)


def _sizes_about_median(errors: Floats) -> Floats:
    """Leaves out any bias, which on a trend would also make a neighbour fit better."""
    sizes: Floats = np.abs(errors - np.median(errors))
    return sizes


def _fits_better(study: Study, these: Floats, those: Floats) -> bool:
    """Whether the sample's predictions are clearly closer to `these` values than to `those`."""
    sample, known = study.sample, ~np.isnan(these) & ~np.isnan(those)
    if np.count_nonzero(known) < _FEWEST_ROWS:
        return False
    near, far = (winsorized(_sizes_about_median((each - sample.predicted)[known])) for each in (these, those))
    if not near.sum() < _GAIN * far.sum():
        return False
    return bool((far - near).sum() > study.uncertainty_of_sum(sample.rows[known], far - near).margin(_ALPHA))


def _is_late(study: Study, shift: Shift, step: int) -> bool:
    """Whether the predictions follow the value one `step` away in a way that no good forecast does.

    A good forecast follows the last value too, but nothing known at the time foretells its errors (Mincer
    and Zarnowitz). One made further ahead, whose errors do persist, fits an older value as well, and foresees
    the last change no better than the coming one.
    """
    sample = study.sample
    last = shift(step)(sample.rows)
    if not _fits_better(study, last, sample.actual):
        return False
    older = shift(2 * step)(sample.rows)
    known = ~np.isnan(last - older)
    if (count := np.count_nonzero(known)) < _FEWEST_ROWS:
        return False
    bar = max(_LEAST_CORRELATION, _CLEAR_T / math.sqrt(_CLEAR_T**2 + count - 2))

    def correlation(these: Floats, those: Floats) -> float:
        return rank_correlation(these[known], those[known])

    move, last_change = sample.predicted - older, last - older
    is_behind = correlation(move, last_change) > max(bar, 2 * correlation(move, sample.actual - last))
    clues = sample.predicted, last_change, last - sample.predicted
    is_foretold = any(abs(correlation(sample.errors, clue)) > bar for clue in clues)
    return is_foretold and (is_behind or _fits_better(study, last, older))


def _fits_other_items(study: Study, history: ItemHistories, step: int) -> bool:
    """Whether, where one item's rows meet the next's, predictions fit the other item, as no forecast would.

    A slip in a table sorted by item may show nowhere else. The rows within items say what a usual miss is.
    """
    from scipy.special import bdtrc

    sample = study.sample
    other = neighbouring_row(study.results, step)(sample.rows)
    known = ~np.isnan(other)
    own, beside = (history.points[sample.rows[known] + each] for each in (0, step))
    crosses = (history.items[own] != history.items[beside]) & (own != NO_POINT) & (beside != NO_POINT)
    if not crosses.any():
        return False
    near, far = (_relative_miss(each[known], sample.predicted[known]) for each in (other, sample.actual))
    if crosses.mean() < 0.5:
        usual = np.quantile(far[~crosses], 1 - _UNUSUAL)
        fits_only_other, chance = (far > usual) & (near <= usual), _UNUSUAL
    else:
        fits_only_other, chance = near < far, 0.5
    p_value = bdtrc(fits_only_other[crosses].sum() - 1, crosses.sum(), chance)
    return bool(p_value < _ALPHA and near[crosses].sum() < _GAIN**2 * far[crosses].sum())


def _relative_miss(actual: Floats, predicted: Floats) -> Floats:
    return _sizes_about_median(np.nan_to_num((actual - predicted) / (np.abs(actual) + np.abs(predicted))))


def _figures(study: Study, neighbour: RowValues) -> str:
    """The average error against `neighbour` and against the row's own value; empty unless it is lower."""
    results = study.results

    def own_actual(rows: Selection) -> Floats:
        return np.where(np.isnan(neighbour(rows)), np.nan, results.basis.actual[rows])

    other, own = (MAE.or_nan(score_of(results, study.tick, actual=each)) for each in (neighbour, own_actual))
    if not other < 0.99 * own:
        return ""
    return f"off by {study.size(other)} on average instead of {study.size(own)}"


def _off_by_a_row(study: Study, step: int) -> Observation | None:
    if not (figures := _figures(study, neighbouring_row(study.results, step))):
        return None
    side, way = ("previous", "low") if step < 0 else ("next", "high")
    return Observation(
        f"Predictions fit the {side} row better than their own: {figures}. "
        f"Check whether they were pasted one row too {way}.",
        Evidence("time", study.results.analysis.date_column),
    )


def _off_by_a_period(study: Study, neighbour: RowValues, side: str) -> Observation | None:
    if not (figures := _figures(study, neighbour)):
        return None
    column = study.results.analysis.date_column
    fault = "late, or only repeat the last value" if side == "previous" else "early"
    return Observation(
        f"Predictions fit the {side} {'date' if column else 'period'} better than their own: {figures}. "
        f"Check whether they are one period {fault}.",
        Evidence("time", column),
    )
