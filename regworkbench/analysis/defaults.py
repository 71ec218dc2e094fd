"""The analysis that a table opens with."""

from collections.abc import Sequence
from dataclasses import replace

from regworkbench.analysis.choices import Analysis, Model
from regworkbench.tables import Ambiguous, Table, guess_columns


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
        if date_column:
            table.dates(date_column)
    except Ambiguous:
        return None
    return date_column
