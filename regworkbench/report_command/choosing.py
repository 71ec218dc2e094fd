"""From the options of `report` to an analysis."""

import re
from argparse import Namespace
from dataclasses import replace
from datetime import date

import numpy as np

from regworkbench import words
from regworkbench.analysis.choices import MOST_PREDICTORS, OPTIONAL_COLUMNS, Analysis, Tolerance
from regworkbench.analysis.defaults import first_analysis
from regworkbench.analysis.filters import Condition, DateRange, NumberRange, Values
from regworkbench.arrays import Rows
from regworkbench.errors import UserError
from regworkbench.project.work import Work
from regworkbench.tables import Table, Widened, guess_columns


def chosen_analysis(request: Namespace, work: Work, with_extras: bool) -> Analysis:
    """The project's choices, or else the table's defaults, with the options on top."""
    table, analysis = work.table, work.analysis
    if analysis is None:
        recipe = table.recipe
        columns = (
            (recipe.actual, recipe.models) if isinstance(recipe, Widened) else scored_columns(request, table)
        )
        analysis = first_analysis(table, *columns, with_extras)
    else:
        if request.actual:
            analysis = analysis.with_actual(table.column(request.actual))
        if request.predicted:
            analysis = analysis.with_models(_columns(table, request.predicted))
    if analysis.actual in analysis.predicted:
        raise UserError(f"“{analysis.actual}” cannot be both the actual and a predicted column.")
    named = {role: table.column(name) for role in OPTIONAL_COLUMNS if (name := getattr(request, role))}
    analysis = replace(
        analysis.with_columns(named), totals_are_data=analysis.totals_are_data or request.keep_totals
    )
    if bool(analysis.lower_column) != bool(analysis.upper_column) and named.keys() & {
        "lower_column",
        "upper_column",
    }:
        raise UserError("--lower and --upper go together.")
    if request.unit is not None:
        analysis = replace(analysis, unit=request.unit)
    if request.tolerance is not None:
        analysis = replace(analysis, tolerance=Tolerance.parse(request.tolerance))
    if request.predictors is not None:
        if not 0 <= request.predictors <= MOST_PREDICTORS:
            raise UserError(f"--predictors must be from 0 to {MOST_PREDICTORS}.")
        for column in analysis.predicted:
            analysis = analysis.with_predictors(column, request.predictors)
    for text in request.filter or []:
        analysis = analysis.with_filter(_condition(table, text))
    if request.exclude:
        analysis = analysis.excluding(_rows(table, ",".join(request.exclude)), request.reason)
    return analysis


def scored_columns(request: Namespace, table: Table) -> tuple[str, tuple[str, ...]]:
    """The actual and the predicted columns, as named or else as guessed."""
    actual = table.column(request.actual) if request.actual else None
    predicted = _columns(table, request.predicted or [])
    if actual and predicted:
        return actual, predicted
    guess = guess_columns(table)
    others = [name for name in guess.candidates if name != actual and name not in predicted]
    if (actual or predicted) and len(others) == 1:
        return actual or others[0], predicted or (others[0],)
    if (
        actual in (None, guess.actual)
        and guess.actual
        and guess.actual not in predicted
        and (predicted or guess.predicted)
    ):
        return guess.actual, predicted or guess.predicted
    if len(guess.candidates) < 2:
        found = (
            f"only one column of numbers, “{guess.candidates[0]}”"
            if guess.candidates
            else "no column of numbers"
        )
        raise UserError(f"{table.source.name} has {found}, and scoring needs two.")
    raise UserError(
        "It is not clear which columns to compare. Name them with --actual and --predicted. "
        f"The candidates are {words.listed([f'“{name}”' for name in guess.candidates])}."
    )


def _columns(table: Table, names: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(table.column, names)))


def _rows(table: Table, text: str) -> Rows:
    """A range may span blank lines, but both its ends must be data rows."""
    ends = []
    for part in filter(None, re.sub(r"\s*([,-])\s*", r"\1", text.strip()).split(",")):
        found = re.fullmatch(r"(\d{1,15})(?:-(\d{1,15}))?", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise UserError(f"--exclude takes row numbers such as 6,9,20-25, and “{part}” is not one.")
        ends += [int(found[1]), int(found[2] or found[1])]
    spans = table.rows_numbered(ends).reshape(-1, 2).tolist()
    return np.concatenate([np.arange(0), *(np.arange(first, last + 1) for first, last in spans)])


def _condition(table: Table, text: str) -> Condition:
    name, equals, wanted = text.partition("=")
    if not equals:
        raise UserError(f"--filter takes the form region=North,South or price=10..20, and “{text}” has no =.")
    column = table.column(name)
    if table.kind(column) == "text" or ".." not in wanted:
        return Values(column, tuple(value.strip() for value in wanted.split(",")))
    ends = [end.strip() for end in wanted.split("..", 1)]
    try:
        if table.kind(column) == "date":
            return DateRange(column, *(date.fromisoformat(end) if end else None for end in ends))
        return NumberRange(column, *(words.parse_number(end) if end else None for end in ends))
    except ValueError as error:
        raise UserError(f"“{wanted}” is not a range such as 10..20 or 2025-01-01..2025-03-31.") from error
