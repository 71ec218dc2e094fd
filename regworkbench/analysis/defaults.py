"""The analysis that a table opens with, in the window and on the command line alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regworkbench.analysis.choices import Analysis, Model
from regworkbench.analysis.filters import Values
from regworkbench.analysis.metrics import RMSE, judging_metric
from regworkbench.analysis.results import Results, evaluate
from regworkbench.tables import Structure, Table, guess_columns
from regworkbench.tables.roles.scored import Target
from regworkbench.tables.roles.splits import split_column, split_of
from regworkbench.tables.roles.structure import guess_structure
from regworkbench.tables.steps.pivot import Pivot

_OF_A_TARGET = ("actual", "models", "shown", "unit", "tolerance", "passed_over")


def guessed_analysis(table: Table, with_extras: bool = True) -> Analysis | None:
    """The analysis of the columns that the table suggests, or None where they are not clear."""
    roles = guess_columns(table)
    if not (roles.actual and roles.predicted):
        return None
    return target_analysis(
        table, Target(roles.actual, roles.predicted, roles.bounds, roles.passed_over), with_extras
    )


def target_analysis(table: Table, target: Target, with_extras: bool = True) -> Analysis:
    """The first analysis of a target with its own models."""
    models, passed_over = _models_of(table, target)
    return replace(first_analysis(table, target.actual, models, with_extras), passed_over=passed_over)


def _models_of(table: Table, target: Target) -> tuple[list[str], tuple[tuple[str, str], ...]]:
    """The models to score, and the columns passed over with their reasons.

    A model that shares no row with those before it is passed over, as it would leave nothing to score.
    """
    models, passed_over = [*target.predicted], [*target.passed_over]
    if len(models) == 1:
        return models, target.passed_over
    shared = ~np.isnan(table.numbers(target.actual))
    for name in target.predicted:
        if (with_it := shared & ~np.isnan(table.numbers(name))).any():
            shared = with_it
        elif len(models) > 1:
            models.remove(name)
            passed_over.append((name, f"“{name}” is not scored: it has no row in common with the others."))
    return models, tuple(passed_over)


def target_named(table: Table, actual: str | None) -> Target | None:
    """The target with this column of actuals, in a table that has several."""
    return next((each for each in guess_columns(table).targets if each.actual == actual), None)


def with_target(
    table: Table, analysis: Analysis, target: Target, earlier: Sequence[Analysis] = ()
) -> Analysis:
    """With the target's actual, models, bounds and unit. The filter, exclusions and corrections stay.

    A tolerance in the former unit goes. What the user set for the target in an `earlier` analysis comes back.
    """
    if target.actual == analysis.actual:
        return analysis
    if last := next((each for each in reversed(earlier) if each.actual == target.actual), None):
        return replace(analysis, **{name: getattr(last, name) for name in _OF_A_TARGET})
    models, passed_over = _models_of(table, target)
    tolerance = analysis.tolerance if analysis.tolerance and analysis.tolerance.in_percent else None
    chosen = replace(
        analysis,
        actual=target.actual,
        models=tuple(map(Model, models)),
        shown=0,
        unit=table.unit(target.actual),
        tolerance=tolerance,
        passed_over=passed_over,
    )
    return with_new_bounds(table, None, chosen)


def first_analysis(table: Table, actual: str, predicted: Sequence[str], with_extras: bool = True) -> Analysis:
    """These columns with their unit, on the test rows if the table has such.

    The extras change no metric: the structure, the group and the bounds that the table suggests.
    """
    analysis = Analysis(actual, tuple(Model(column) for column in predicted), unit=table.unit(actual))
    if with_extras:
        structure, group = guess_structure(table, analysis.scored_columns), guess_columns(table).group_column
        group = None if group in (*analysis.scored_columns, structure.split) else group
        analysis = with_new_bounds(table, None, replace(analysis, structure=structure, group_column=group))
    else:
        analysis = replace(analysis, structure=Structure(split=split_column(table)))
    return on_test_rows(table, analysis)


def filter_for_test_rows(table: Table, analysis: Analysis) -> Values | None:
    """The filter for the test rows, where the analysis has a split column that tells them."""
    column = analysis.structure.split
    split = split_of(table, column) if column else None
    return Values(column, split.held_out) if column and split else None


def on_test_rows(table: Table, analysis: Analysis) -> Analysis:
    """Filtered to the test rows, if there are such and any of them has an actual."""
    condition = filter_for_test_rows(table, analysis)
    if condition and (condition.matches(table) & ~np.isnan(table.numbers(analysis.actual))).any():
        return analysis.with_filter(condition)
    return analysis


def with_structure(table: Table, analysis: Analysis, structure: Structure) -> Analysis:
    """With this structure.

    Another split column brings the filter for its test rows in place of the former's.
    """
    if structure.split == analysis.structure.split:
        return replace(analysis, structure=structure)
    if (former := filter_for_test_rows(table, analysis)) and former in analysis.filters:
        analysis = analysis.without_filter(former.column)
    return on_test_rows(table, replace(analysis, structure=structure))


def with_date(table: Table, analysis: Analysis, date: str | None) -> Analysis:
    """With this date column. The items and the horizon are guessed for it, unless the user chose them."""
    dated, former = analysis.with_columns({"date_column": date}), analysis.structure
    if date in (None, former.date):
        return dated
    old, new = (guess_structure(table, analysis.scored_columns, each) for each in (former.date, date))
    items = new.items if former.items == old.items else former.items
    horizon = new.horizon if former.horizon == old.horizon else former.horizon
    return replace(dated, structure=replace(dated.structure, items=items, horizon=horizon))


def with_new_bounds(table: Table, before: Analysis | None, analysis: Analysis) -> Analysis:
    """The models that `before` lacked get the bounds that stand beside them in the table."""
    known = before.predicted if before else ()
    roles = target_named(table, analysis.actual) or guess_columns(table)
    found = {model: bounds for model, *bounds in roles.bounds if model not in known}
    models = (
        Model(model.column, model.predictors, *found[model.column]) if model.column in found else model
        for model in analysis.models
    )
    return replace(analysis, models=tuple(models))


def with_best_shown(results: Results) -> Results:
    """For a long table, whose models stand in no order that the user chose."""
    if not any(isinstance(step, Pivot) and step.actual for step in results.table.steps):
        return results
    errors = [*map(judging_metric(results.analysis.lens, RMSE).shortfall, results.scored().scores)]
    return evaluate(results.table, replace(results.analysis, shown=errors.index(min(errors))), results)
