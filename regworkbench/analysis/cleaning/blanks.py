"""Blank cells that stand for zero, and the user's own codes for no value."""

from collections.abc import Iterator, Mapping

import numpy as np

from regworkbench import words
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.cleaning.suspects import Suspects
from regworkbench.arrays import Floats
from regworkbench.tables import Guess, Table

_MANY_BLANKS, _FEWEST_BLANKS = 0.15, 3


def with_blanks_as_zero(
    table: Table, analysis: Analysis, columns: Mapping[str, Floats]
) -> tuple[dict[str, Floats], list[Guess]]:
    """The columns with 0 in each blank cell if the user says so, and otherwise a guess if it seems meant."""
    if "blanks_as_zero" in analysis.overrides:
        blanks = {name: table.is_blank(name) for name in columns}
        cells = words.counted(sum(int(each.sum()) for each in blanks.values()), "blank cell")
        guess = Guess(
            f"Scored as 0: {cells} among the actuals and predictions.", "Skip blanks", "blanks_as_zero", False
        )
        return {name: np.where(blanks[name], 0, values) for name, values in columns.items()}, [guess]
    name = analysis.actual
    if not (count := _blanks_among_counts(table, name, columns[name])):
        return dict(columns), []
    text = (
        f"“{name}” holds counts, with {words.counted(count, 'blank')} and no zeros, so a blank may mean 0. "
        "Those rows are skipped."
    )
    return dict(columns), [Guess(text, "Score blanks as 0", "blanks_as_zero")]


def _blanks_among_counts(table: Table, name: str, values: Floats) -> int:
    """How many blanks a column of whole numbers above zero has, if they are many. Otherwise 0."""
    least = max(_FEWEST_BLANKS, _MANY_BLANKS * len(values))
    if not np.isnan(values.max()) or np.count_nonzero(is_missing := np.isnan(values)) < least:
        return 0
    known = values[~is_missing]
    # Where the smallest count is far from zero, a blank is a value that nobody knows yet.
    if not ((known == np.rint(known)).all() and 0 < known.min() <= max(2, 0.1 * float(np.median(known)))):
        return 0
    count = int(np.count_nonzero(table.is_blank(name)))
    return count if count >= least else 0


def own_codes(analysis: Analysis, columns: Mapping[str, Floats]) -> Iterator[Suspects]:
    """For each column, the cells that hold one of the user's codes for no value."""
    for name, values in columns.items() if analysis.missing_codes else ():
        if len(rows := np.flatnonzero(np.isin(values, analysis.missing_codes))):
            codes = words.listed([words.number(code, 15) for code in np.unique(values[rows]).tolist()], "or")
            evidence = (
                f"“{name}” is {codes} in {words.counted(len(rows), 'row')}, "
                "which you have said means no value."
            )
            yield Suspects(rows, f"{name}: your code for no value", evidence, None, name)
