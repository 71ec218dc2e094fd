"""The analysis that a table opens with."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from regworkbench.analysis.choices import Analysis, Model
from regworkbench.analysis.results import Results, evaluate
from regworkbench.errors import UserError
from regworkbench.tables import Ambiguous, Table, Widened, guess_columns, widen


def first_analysis(table: Table, actual: str, predicted: Sequence[str], with_extras: bool = True) -> Analysis:
    """These columns and their unit; as extras, the ID, group and date columns that the table suggests."""
    analysis = Analysis(actual, tuple(Model(column) for column in predicted), unit=table.unit(actual))
    if not with_extras:
        return analysis
    guess = guess_columns(table)

    def unless_scored(column: str | None) -> str | None:
        return column if column not in (actual, *predicted) else None

    return replace(
        analysis,
        id_column=unless_scored(guess.id_column),
        group_column=unless_scored(guess.group_column),
        date_column=_unless_ambiguous(table, unless_scored(guess.date_column)),
    )


def _unless_ambiguous(table: Table, date_column: str | None) -> str | None:
    """The question of day or month first can wait until the user asks for these dates."""
    try:
        if date_column and not _starts_with_years(table, date_column):  # reading them would hold up the plots
            table.dates(date_column)
    except Ambiguous:
        return None
    return date_column


def _starts_with_years(table: Table, column: str) -> bool:
    return all(text[:4].isdecimal() for text in table.sample(column).text().to_pylist() if text)


def widened_if_long(table: Table) -> Table:
    """A list that clearly holds several models gets a column for each, since pooling them would mislead."""
    guess = guess_columns(table)
    if guess.model_column and guess.actual and guess.predicted:
        with suppress(UserError):  # it then stays as it is
            return widen(table, guess.model_column, None, guess.actual, guess.predicted[0])
    return table


def with_best_shown(results: Results) -> Results:
    """For a long table, whose models stand in no order that the user chose."""
    if not isinstance(results.table.recipe, Widened):
        return results
    errors = [score.sums.squared_error for score in results.scores]
    return evaluate(results.table, replace(results.analysis, shown=errors.index(min(errors))), results)
