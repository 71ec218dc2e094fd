"""Which columns hold the actuals and the predictions, judged by headers and a sample of values.

Headers propose and values decide: a column named like an error is a model if it tracks the actuals, and
one named like a prediction is none if it holds another's errors. Where neither is clear nothing is guessed.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from regworkbench.arrays import Floats
from regworkbench.tables.roles import likeness
from regworkbench.tables.roles.bounds import Bounds, end_named
from regworkbench.tables.roles.codes import seems_a_code
from regworkbench.tables.roles.identifiers import (
    date_column,
    group_column,
    horizon_columns,
    id_column,
    is_index,
    model_column,
)
from regworkbench.tables.roles.likeness import CLOSE, SAME_SCALE
from regworkbench.tables.roles.targets import columns_by_target
from regworkbench.tables.table import Table
from regworkbench.tables.values import vocabulary as says
from regworkbench.tables.values.decimal_mark import sample_numbers
from regworkbench.tables.values.missing_codes import is_missing_code
from regworkbench.tables.values.vocabulary import subject_of, words_of

_OTHER_SCALE = "“{name}” is not scored, because its values are on a different scale from “{actual}”."
_STRANGERS_TRIED = 100
"""Of the columns not named as predictions, so many are checked for following the actual values."""
_OTHER_SUBJECT = "“{name}” is not scored, because it seems to predict something other than “{actual}”."
_NOT_TRACKING = (
    "“{name}” is not scored, because its name suggests an error or a count, "
    "and its values do not follow “{actual}”."
)
_NOT_NAMED = (
    "“{name}” is not scored, because it is not named like a prediction, though it follows “{actual}”."
)


@dataclass(frozen=True)
class Target:
    """A column of actuals and its models. The fields are as in `ColumnRoles`."""

    actual: str
    predicted: tuple[str, ...]
    bounds: tuple[tuple[str, str, str], ...] = ()
    passed_over: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class ColumnRoles:
    actual: str | None
    predicted: tuple[str, ...]
    """Best first; empty when unsure."""
    candidates: tuple[str, ...]
    id_column: str | None = None
    date_column: str | None = None
    group_column: str | None = None
    model_column: str | None = None
    bounds: tuple[tuple[str, str, str], ...] = ()
    """A model, and the columns of its lower and upper bound."""
    passed_over: tuple[tuple[str, str], ...] = ()
    """Columns that might be taken for models and were not, each with a whole sentence that says why."""
    targets: tuple[Target, ...] = ()
    """Empty unless the table predicts several things. The fields above are then about the first."""


def guess_columns(table: Table) -> ColumnRoles:
    return table.cached("guess", lambda: _guess(table))


def measures(table: Table) -> list[str]:
    """The number columns that are neither labels nor, by their names, errors, bounds or horizons."""
    numbers = (name for name in table.names if table.kind(name) == "number" and not is_index(table, name))
    others = (
        name for name in numbers if name not in horizon_columns(table) and not seems_a_code(table, name)
    )
    return [name for name in others if not says.DERIVED.found_in(name)]


def named_actual(table: Table) -> str | None:
    """The actual column, also in a table that has no predictions."""
    named = [
        name for name in measures(table) if says.ACTUAL.found_in(name) and not says.PREDICTED.found_in(name)
    ]
    return guess_columns(table).actual or (named[0] if len(named) == 1 else None)


def named_predictions(table: Table) -> list[str]:
    """The prediction columns, also in a table that has no actuals."""
    meanings = (says.PREDICTED, says.MAYBE_PREDICTED, says.MODEL_NAME)
    named = [name for name in measures(table) if any(each.found_in(name) for each in meanings)]
    return [*guess_columns(table).predicted] or [name for name in named if name != named_actual(table)]


def _measured(values: Floats) -> Floats:
    """Without codes such as −9999, which say nothing about a column's scale."""
    return np.where(is_missing_code(values), np.nan, values)


def _guess(table: Table) -> ColumnRoles:
    numeric = [name for name in table.names if table.kind(name) == "number"]
    amounts = [name for name in numeric if not is_index(table, name)]
    candidates = amounts if len(amounts) >= 2 else numeric
    values = cache(lambda name: _measured(sample_numbers(table, name)))
    made = {name: role for name in table.names if (role := table.sample(name).role)}
    predicted = [name for name, role in made.items() if role == "predicted"]
    targets = _targets(values, amounts)
    if not set(predicted) <= {name for target in targets for name in target.predicted}:
        targets = ()
    actual: str | None
    if targets:
        actual, first = targets[0].actual, targets[0]
    else:
        reasons: dict[str, str] = {}
        if predicted:
            actual = next((name for name, role in made.items() if role == "actual"), None)
            actual = actual or _Roles(values, amounts).actual_for(predicted)
        else:
            actual, predicted, reasons = _Roles(values, amounts).choose()
        first = _target(values, amounts, actual, predicted, reasons) if actual else Target("", (*predicted,))
    scored = {name for target in (first, *targets) for name in (target.actual, *target.predicted)}
    others = [name for name in table.names if name not in scored]
    model = model_column(table, others, actual) if len(first.predicted) <= 1 else None
    others = [name for name in others if name != model]
    identifier = id_column(table, others, repeats=model is not None)
    group = group_column(table, [name for name in others if name != identifier])
    return ColumnRoles(
        actual,
        first.predicted,
        tuple(candidates),
        identifier,
        date_column(table, others),
        group,
        model,
        first.bounds,
        tuple(each for each in first.passed_over if each[0] != model),
        targets,
    )


def _targets(values: Callable[[str], Floats], amounts: list[str]) -> tuple[Target, ...]:
    """Each is judged as a table of only its own columns would be. Empty unless there are several."""
    targets, places = [], {name: place for place, name in enumerate(amounts)}
    for actual, others in columns_by_target(amounts, values).items():
        own = sorted([actual, *others], key=places.__getitem__)
        predicted, reasons = _Roles(values, own).predictions(actual)
        if predicted:
            targets.append(_target(values, own, actual, predicted, reasons))
    return tuple(targets) if len(targets) > 1 else ()


def _target(
    values: Callable[[str], Floats],
    amounts: list[str],
    actual: str,
    predicted: list[str],
    reasons: dict[str, str],
) -> Target:
    intervals = Bounds(amounts, actual, values).of(predicted)
    return Target(
        actual,
        tuple(predicted),
        tuple(
            (name, intervals[name].lower, intervals[name].upper) for name in predicted if name in intervals
        ),
        tuple((name, why.format(name=name, actual=actual)) for name, why in reasons.items()),
    )


class _Roles:
    def __init__(self, values: Callable[[str], Floats], measures: list[str]) -> None:
        self._values, self._measures = values, measures
        self._fit = cache(lambda actual, name: likeness.typical_r2(values(actual), values(name)))
        self._doubted = _named_like_derived(measures)
        self._names = [name for name in measures if name not in self._doubted]

    def choose(self) -> tuple[str | None, list[str], dict[str, str]]:
        """The actual column, the models, and a sentence's template for each column that is passed over."""
        clear, actuals, likely, rest = _by_header(self._names)
        if clear and not actuals and not rest:
            # Beside a prediction, with nothing else to go by, "expected" is the right answer.
            rest = [name for name in likely if words_of(name) == ("expected",)]
        actual = self._actual(actuals, rest, clear or likely)
        return (actual, *self.predictions(actual)) if actual else (None, [], {})

    def actual_for(self, predictions: list[str]) -> str | None:
        others = [name for name in self._names if name not in predictions]
        named = [name for name in others if says.ACTUAL.found_in(name)]
        return self._actual(named, [name for name in others if name not in named], predictions)

    def _actual(self, named: list[str], rest: list[str], predictions: list[str]) -> str | None:
        if len(named) == 1:
            return named[0]
        hinted = [name for name in rest if says.MAYBE_ACTUAL.found_in(name)]
        if not predictions:
            return hinted[0] if len(hinted) == 1 and not named else None
        pool = named or [name for name in rest if not says.PLANNED.found_in(name)] or rest
        for chosen in (
            pool,
            [name for name in pool if any(subject_of(name) == subject_of(other) for other in predictions)],
            [name for name in pool if name in hinted and self._best_fit(name, predictions) > SAME_SCALE],
        ):
            # A lone unnamed column may be a feature, in a file that holds no actuals.
            if len(chosen) == 1 and (
                named or chosen is not pool or hinted or self._best_fit(chosen[0], predictions) > -1
            ):
                return chosen[0]
        if named and all(
            any(subject_of(name) == subject_of(other) for other in predictions) for name in named
        ):
            return None
        return self._clearly_closest(pool, predictions)

    def _clearly_closest(self, pool: list[str], predictions: list[str]) -> str | None:
        fits = sorted(((self._best_fit(name, predictions), name) for name in pool), reverse=True)
        if len(fits) < 2 or fits[0][0] < -1:
            return None
        (best, name), (second, _) = fits[:2]
        shares_subject = any(subject_of(name) & subject_of(other) for other in predictions)
        is_clear = second < 0 and 1 - second > 2 * (1 - best)
        return name if is_clear and (best > 0 or shares_subject) else None

    def predictions(self, actual: str) -> tuple[list[str], dict[str, str]]:
        """The models of this column, and a sentence's template for each column that is passed over."""
        truth, bounds = self._values(actual), Bounds(self._measures, actual, self._values)
        others = [name for name in self._measures if name != actual and name not in bounds.paired]
        doubted = [name for name in others if name in self._doubted and not _is_earlier_value(name)]
        cleared = {name for name in doubted if likeness.tracks(truth, self._values(name))}
        clear, actuals, likely, rest = _by_header(
            [name for name in others if name in cleared or name not in self._doubted]
        )
        # With "actual price" and "actual volume", "predicted volume" belongs to the second.
        foreign = {*map(subject_of, actuals + rest)} - {subject_of(actual), frozenset()}
        passed_over = {
            name: _OTHER_SUBJECT
            for name in clear
            if subject_of(name) in foreign or _are_opposite(name, actual)
        }
        clear = [name for name in clear if name not in passed_over]
        alike = [name for name in clear + likely if likeness.is_on_scale(truth, self._values(name))]
        chosen = alike or list(clear) or (list(likely) if len(likely) == 1 and not rest else [])
        if not clear and not any(subject_of(name) == subject_of(actual) != frozenset() for name in chosen):
            chosen += self._unnamed_predictions(actual, rest, chosen, bounds)

        is_derived = self._derived_from(actual, chosen, bounds)
        named = {name for name in doubted if says.PREDICTED.found_in(name) or says.MODEL_NAME.found_in(name)}
        # "weekend sales" follows "total sales" as a part of it, and nobody takes it for a model.
        strangers = [
            name for name in rest if name not in cleared and not subject_of(name) & subject_of(actual)
        ]
        reasons = {
            **{
                name: _NOT_NAMED
                for name in strangers[:_STRANGERS_TRIED]
                if CLOSE < self._fit(actual, name) < 1
            },
            **dict.fromkeys(clear + likely, _OTHER_SCALE),
            **{
                name: _NOT_TRACKING
                for name in named - cleared
                if likeness.has_same_size(truth, self._values(name))
            },
            **passed_over,
        }
        left_out = reasons.keys() - set(chosen) if chosen else set()
        first = set(clear)
        models = [name for name in chosen if not is_derived(name)] or chosen
        return (
            sorted(models, key=lambda name: (name not in first, -self._fit(actual, name))),
            {name: reasons[name] for name in others if name in left_out and not is_derived(name)},
        )

    def _derived_from(self, actual: str, models: list[str], bounds: Bounds) -> Callable[[str], bool]:
        """A test of whether a column's values show it to be a bound or an error of one of the models."""
        truth = self._values(actual)
        # Actual − error is the prediction too, so the name, or else the fit, tells which is which.
        rank = cache(lambda name: (name in self._doubted, -self._fit(actual, name)))
        ranked = sorted(models, key=rank)
        values = np.array([self._values(name) for name in ranked])

        def is_derived(name: str) -> bool:
            if bounds.is_bound(name, models):
                return True
            if name not in self._doubted and self._fit(actual, name) > CLOSE:
                return False
            return likeness.is_error(
                self._values(name), truth, values[: bisect_left(ranked, rank(name), key=rank)]
            )

        return is_derived

    def _unnamed_predictions(
        self, actual: str, rest: list[str], named: list[str], bounds: Bounds
    ) -> list[str]:
        """Columns such as "ours" and "theirs", which only their values mark as predictions."""
        truth = self._values(actual)
        unplanned = [name for name in rest if not says.PLANNED.found_in(name) and self._fit(actual, name) < 1]
        bounded = bounds.of(named + unplanned)
        sure = {
            name
            for name in unplanned
            if self._fit(actual, name) > CLOSE
            or (name in bounded and likeness.has_same_size(truth, self._values(name)))
        }
        if not sure and not named:
            planned = [name for name in rest if says.PLANNED.found_in(name)] or rest
            return planned if len(planned) == 1 and self._fit(actual, planned[0]) > -1 else []
        # Beside other models, a weak one shows itself by following the actuals or by a related name.
        family = {word for name in (*named, *sure) for word in words_of(name) if word.isalpha()}
        family -= set(words_of(actual))
        return [
            name
            for name in unplanned
            if name in sure
            or likeness.tracks(truth, self._values(name))
            or (family.intersection(words_of(name)[:1]) and likeness.has_same_size(truth, self._values(name)))
        ]

    def _best_fit(self, actual: str, predictions: list[str]) -> float:
        return max(self._fit(actual, name) for name in predictions[:10])


def _by_header(names: list[str]) -> tuple[list[str], list[str], list[str], list[str]]:
    """Those named as predictions, as actuals, as likely predictions, and the rest."""
    clear, actuals, likely, rest = [], [], [], []
    for name in names:
        if says.PREDICTED.found_in(name) and not _leads_with_actual(name):
            clear.append(name)
        elif says.ACTUAL.found_in(name):
            actuals.append(name)
        elif says.MAYBE_PREDICTED.found_in(name) or says.MODEL_NAME.found_in(name):
            likely.append(name)
        else:
            rest.append(name)
    return clear, actuals, likely, rest


def _leads_with_actual(name: str) -> bool:
    """For a header with both roles, such as "actual (forecast period)"."""
    roles = (says.ACTUAL.means(word) for word in words_of(name) if says.names_a_role(word))
    return next(roles, False)


def _is_earlier_value(name: str) -> bool:
    """Such as "sales_lag1", which tracks the actuals and is an input to a model."""
    return says.LAGGED.found_in(name) and not says.PREDICTED.found_in(name)


def _are_opposite(name: str, other: str) -> bool:
    """Such as the forecast minimum and the actual maximum."""
    first, second = end_named(name), end_named(other)
    return bool(first and second and first.side != second.side)


def _named_like_derived(names: list[str]) -> set[str]:
    """Those named like an error, a bound or a count. Only their values can make them models."""
    with_roles = [set(words_of(name)) for name in names if says.names_a_role(name)]
    actuals = [name for name in names if says.ACTUAL.found_in(name)]
    # "actual loss" and "predicted loss" are no errors, when no other column has those roles.
    shared = set.intersection(*with_roles) if with_roles else set()
    if len(actuals) == 1:  # What it has in its name, such as the "min" of minutes, marks nothing.
        shared |= {word for word in words_of(actuals[0]) if not says.DERIVED.means(word)}
    meanings = (says.DERIVED, says.MAYBE_DERIVED, says.LOWER, says.UPPER, says.LAGGED)

    def is_doubted(name: str) -> bool:
        words = words_of(name)
        if says.ACTUAL.found_in(name) and says.PREDICTED.found_in(name) and len(words) <= 3:
            return not any(map(str.isalpha, subject_of(name) - {"vs", "minus"})) and len(words) > 1
        marks = {word for word in words if any(meaning.means(word) for meaning in meanings)}
        if says.PREDICTED.found_in(name):
            marks = {*marks, *filter(says.COUNT.means, words)} - {"lag"}
        return bool(marks - shared) if marks else len(names) > 2 and end_named(name) is not None

    return set(filter(is_doubted, names))
