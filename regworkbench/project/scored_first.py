"""Which columns of a long file to read first, so that its metrics need not wait for the others."""

from collections.abc import Sequence

from regworkbench.tables import Table, guess_columns
from regworkbench.tables.names import find_column
from regworkbench.tables.roles.period_order import period_columns
from regworkbench.tables.roles.splits import split_column
from regworkbench.tables.steps.suggest import has_own_layout
from regworkbench.tables.values.decimal_mark import sample_numbers
from regworkbench.tables.values.vocabulary import MODEL


def columns_to_score(
    first_rows: Table, named: Sequence[str] = (), are_all_named: bool = False
) -> Sequence[str]:
    """Those that the metrics will need, as far as a table of the file's first rows shows.

    The user has `named` some of the actual and the models. Unless they `are_all_named`, others are guessed.
    """
    names = first_rows.names
    if has_own_layout(first_rows):
        return names
    scored = [name for each in named if (name := find_column(names, each))]
    if not are_all_named:
        guess = guess_columns(first_rows)
        # The first rows of a long table may all be of one model or measure.
        names_models = any(MODEL.found_in(name) and first_rows.kind(name) == "text" for name in names)
        if names_models or not (guess.actual and guess.predicted):
            return names
        scored += [guess.actual, *guess.predicted]
        scored += [name for target in guess.targets for name in (target.actual, *target.predicted)]
    # Zeros may stand for periods not yet reached, which only the dates can show.
    has_zeros = any((sample_numbers(first_rows, name) == 0).any() for name in scored)
    return [
        *scored,
        *(period_columns(first_rows) if has_zeros else ()),
        *filter(None, [split_column(first_rows)]),
    ]
