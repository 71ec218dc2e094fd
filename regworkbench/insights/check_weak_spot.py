"""The check for a group or range, in any column, where the errors are clearly larger."""

import math

import numpy as np

from regworkbench import words
from regworkbench.analysis.filters import Condition, NumberRange, Values
from regworkbench.arrays import Floats, Mask
from regworkbench.insights.check_patterns import grows
from regworkbench.insights.evidence import Evidence, Found, Observation
from regworkbench.insights.sample import Sample, rank_correlation, tamed
from regworkbench.insights.spots import Spot, worst_spot
from regworkbench.insights.study import Study, average_error, quoted
from regworkbench.tables import Ambiguous

_CHANCE = 0.03
"""For the whole search."""
_LEAST_RATIO = 1.5
_SPOTS_EXAMINED = 25


def weak_spot(study: Study, _found: Found) -> Observation | None:
    sample, analysis = study.sample, study.results.analysis
    if not sample.errors.any():
        return None
    # Picking rows by their actual value picks their errors too, and proves nothing.
    passed_over = {analysis.actual, *analysis.predicted, analysis.lower_column, analysis.upper_column}
    spots = []
    for column in study.results.table.names:
        study.tick()
        if column not in passed_over and (spot := worst_spot(sample, column)):
            spots.append(spot)
    # The allowance is for the number of columns, and then for the candidates within each.
    for spot in sorted(spots, key=lambda each: math.log(each.tries) - each.strength)[:_SPOTS_EXAMINED]:
        study.tick()
        inside, chance = spot.inside(), _CHANCE / len(spots) / spot.tries
        if (
            _chance_of(sample, inside, 1) > chance
            or _chance_of(sample, inside, _inflation(study, inside)) > chance
        ):
            continue
        if not (_gives_away_errors(sample, spot.column) or _only_larger_values(study, inside)) and (
            seen := _confirmed(study, spot)
        ):
            return seen
    return None


def _chance_of(sample: Sample, inside: Mask, inflation: float) -> float:
    """That as many rows drawn at random hold so much of the exponential scores: a beta tail."""
    from scipy.special import betainc

    count, share = np.count_nonzero(inside), sample.sizes[inside].sum() / len(sample)
    return float(betainc((len(sample) - count) / inflation, count / inflation, max(1 - share, 0)))


def _inflation(study: Study, inside: Mask) -> float:
    """By how much rows that are close in time, and alike, overstate the evidence."""
    sample, periods = study.sample, study.periods
    sizes = sample.sizes - np.where(inside, sample.sizes[inside].mean(), sample.sizes[~inside].mean())
    parts = sizes * (inside - inside.mean())
    squares = float(parts @ parts)
    if not squares or periods.order == "none":
        return 1
    return max(study.uncertainty_of_sum(sample.rows, parts).standard_error ** 2 / squares, 1)


def _gives_away_errors(sample: Sample, column: str) -> bool:
    """Whether the column was worked out from the errors or the actual values."""
    values = sample.numbers(column)
    if values is None or len(np.unique(values[:200])) < 8:
        return False
    filled = ~np.isnan(values)
    values, errors, actual = values[filled], sample.errors[filled], sample.actual[filled]
    relative = np.nan_to_num(errors / actual)
    pairs: list[tuple[Floats, Floats, float]] = [
        (values, errors, 0.9),
        (values, relative, 0.9),
        (np.abs(values), np.abs(errors), 0.95),
        (np.abs(values), np.abs(relative), 0.95),
        (values, actual, 0.9999),
    ]
    same_side = (np.sign(values) * np.sign(errors)).mean()
    if abs(same_side) > 0.95 and abs(np.sign(errors).mean()) < 0.8:
        return True
    return any(abs(rank_correlation(first, second)) > limit for first, second, limit in pairs)


def _only_larger_values(study: Study, inside: Mask) -> bool:
    """Whether these rows just have larger values, in a model whose errors grow with the value anyway."""
    sizes, values = np.abs(study.sample.errors), np.abs(study.sample.predicted)
    errors_ratio, values_ratio = (
        tamed(each[inside]).mean() / tamed(each[~inside]).mean() for each in (sizes, values)
    )
    return bool(errors_ratio < _LEAST_RATIO * values_ratio and grows(study, ~inside))


def _confirmed(study: Study, spot: Spot) -> Observation | None:
    """The spot's figures over all rows, if they bear it out."""
    results, condition = study.results, spot.condition()
    try:
        matches = condition.matches(results.table)
    except Ambiguous:
        return None
    inside = study.score_where(matches)
    here, elsewhere = average_error(inside), average_error(study.score_where(~matches))
    if not here >= _LEAST_RATIO * elsewhere or not here:
        return None
    times = f"{words.number(here / elsewhere, 2)} times as large" if here < 1000 * elsewhere else "far larger"
    is_range = isinstance(condition, NumberRange) and condition.low != condition.high
    return Observation(
        f"Errors are {times} where {_described(condition)}: {study.size(here)} on average in those "
        f"{words.counted(inside.rows, 'row')}, against {study.size(elsewhere)} in the rest.",
        Evidence(
            "against" if is_range else "groups",
            spot.column,
            np.flatnonzero(matches & results.used()),
            condition,
        ),
    )


def _described(condition: Condition) -> str:
    match condition:
        case Values(_, (value,)):
            text = f" is {quoted(value) if value else 'blank'}"
        case NumberRange(_, low, None) if low is not None:
            text = f" is {words.number(low, 12)} or more"
        case _:
            text = str(condition).removeprefix(condition.column)
    return quoted(condition.column) + text
