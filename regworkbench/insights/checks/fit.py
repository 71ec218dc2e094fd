"""Checks on the predictions as a whole."""

from itertools import islice

import numpy as np

from regworkbench.analysis.metrics import BIAS, MAE
from regworkbench.analysis.scoring.score import Undefined
from regworkbench.insights.checks.evidence import Evidence, Found, Observation
from regworkbench.insights.checks.scale import is_sparse
from regworkbench.insights.compare.paired import against_baseline, rows_text, value_text
from regworkbench.insights.stats.contrast import over_time
from regworkbench.insights.stats.robust import rank_correlation
from regworkbench.insights.stats.sample import Sample
from regworkbench.insights.stats.study import Study, centred
from regworkbench.insights.stats.uncertainty import uncertainty

ALPHA = 0.005
"""How often one check may raise a false alarm."""
_LEAST_BIAS = 0.2
_SLIGHT_GAP, _WIDE_GAP = 0.05, 0.25
_LEAST_CORRELATION = 0.2


def bias(study: Study, _found: Found) -> Observation | None:
    score = study.results.score
    lean, usual = BIAS.of(score), MAE.or_nan(score)
    if isinstance(lean, Undefined) or not abs(lean) > _LEAST_BIAS * usual or not study.sample.errors.any():
        return None
    losses = study.losses(study.model)
    parts = centred(losses.error, losses.weight) / score.sums.weight
    if not abs(lean) > uncertainty(parts, study.periods.autocorrelation(parts)).margin(ALPHA):
        return None
    if _may_be_drift(study, lean):
        return None
    side = "high" if lean > 0 else "low"
    return Observation(
        f"Predictions run {side}: on average they are {study.size(abs(lean))} too {side}. "
        "Look for a cause that is common to all rows.",
        Evidence("distribution"),
    )


def leans_only_in(study: Study, group: Evidence) -> bool:
    """Whether the rows outside the group have too little of the overall lean to call it bias."""
    outside = study.results.used().copy()
    outside[group.rows] = False
    rest, side = study.score_where(outside), np.sign(BIAS.or_nan(study.results.score))
    return bool(side * BIAS.or_nan(rest) <= _LEAST_BIAS * MAE.or_nan(rest))


def _may_be_drift(study: Study, lean: float) -> bool:
    """Whether errors that wander slowly, under their noise, could average out to this by chance."""
    sample = study.sample
    if not study.results.analysis.date_column:
        return False
    weights, residuals = np.full(len(sample), 1 / len(sample)), sample.errors - sample.errors.mean()
    # The first is of direct neighbours, which the periods have allowed for.
    return any(
        abs(lean) <= each.margin(ALPHA) for each in islice(over_time(sample, weights, residuals), 1, None)
    )


def baseline(study: Study, _found: Found) -> Observation | None:
    """On noisy values the best model may tie with a baseline, so a tie is mostly just a remark."""
    result = against_baseline(study, study.model)
    leads = result.ahead.phrase == study.model.phrase
    model, other = (result.ahead, result.behind) if leads else (result.behind, result.ahead)
    if result.outcome == "undefined" or not (bar := study.metric.shortfall(other.score)):
        return None
    is_clear, gap = result.outcome == "clear", result.gap / bar
    if leads and (is_clear or gap > _SLIGHT_GAP):
        return None
    if not leads and gap > (_SLIGHT_GAP if is_clear else _WIDE_GAP):
        how, is_loss = "worse than", is_clear or gap >= 1
    else:
        how, is_loss = (
            "hardly better than" if leads and result.outcome != "equal" else "no better than",
            False,
        )
    is_loss = is_loss or (other is study.average and _is_unrelated(study.sample))
    where = f" on {rows_text(study, model)}" if model.score.rows < study.results.counts.used else ""
    verb = "may be" if other.assumption else "are"
    if other.assumption:
        advice = f"{other.assumption} If not, add a Horizon column to your file."
    else:
        advice = "Try that simple rule instead." if is_loss else "That simple rule may be all you need."
    return Observation(
        f"The predictions {verb} {how} {other.phrase}: their {study.metric.label} is "
        f"{value_text(study, model)} against {value_text(study, other)}{where}. {advice}",
        Evidence("compare"),
        warning=is_loss and not other.assumption,
    )


def _is_unrelated(sample: Sample) -> bool:
    """Whether the predictions tell nothing of the actual values. Of sparse values, little can be told."""
    return not is_sparse(sample) and rank_correlation(sample.actual, sample.predicted) < _LEAST_CORRELATION
