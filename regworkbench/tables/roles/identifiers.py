"""Guessing the columns that describe a row: its ID, date, group and model."""

import numpy as np

from regworkbench.arrays import Floats, Integers
from regworkbench.tables import arrow
from regworkbench.tables.table import Table
from regworkbench.tables.values import vocabulary as says
from regworkbench.tables.values.decimal_mark import sample_numbers
from regworkbench.tables.values.vocabulary import words_of

MOST_MODELS = 1000
_MOST_GROUPS = 50
_COLUMNS_CONSIDERED = 100


def _filled(table: Table, name: str) -> list[str]:
    return [text.strip() for text in table.sample_texts(name) if text.strip()]


def names_an_id(name: str) -> bool:
    found = [word for word in words_of(name) if not word.isdigit()]
    is_sign = name.strip() in ("#", "№", "n°", "N°", "Nº", "nº")
    return is_sign or (
        bool(found) and (says.IDENTIFIER.means(found[-1]) or found[0] == "id" or "index" in found[:1])
    )


def is_index(table: Table, name: str) -> bool:
    """Whether a number column counts or names rows, and measures nothing."""
    is_id = names_an_id(name)
    is_calendar = says.CALENDAR.found_in(name) or says.DATE.found_in(name)
    if not (is_id or is_calendar or name == table.names[0]):
        return False
    values = sample_numbers(table, name)
    values = values[~np.isnan(values)]
    if (values != np.rint(values)).any():
        return False
    if says.COUNTER.says_only(name) and len(table.names) > 2 and _counts_up(values, table.row_count):
        return True
    if says.names_a_role(name):
        # "forecast_year" and "prediction_id" are labels, but "predicted number" is a prediction.
        are_years = bool(((values > 1900) & (values < 2200)).all())
        return (is_calendar and (is_id or are_years)) or words_of(name)[-1] == "id"
    is_unnamed = name == "Column 1" and bool(table.options.header_row)
    return is_id or is_calendar or is_unnamed or _counts_up(values, table.row_count)


def _counts_up(values: Floats, row_count: int) -> bool:
    steps = np.diff(values[:12])
    return row_count >= 3 and len(steps) >= 2 and bool((steps == 1).all()) and values[0] in (0, 1)


def id_column(table: Table, names: list[str], repeats: bool) -> str | None:
    """With `repeats`, as in a long table, the ID need not be unique."""
    names = [name for name in names[:_COLUMNS_CONSIDERED] if table.kind(name) != "date"]
    named = [
        name for name in names if names_an_id(name) and (table.kind(name) == "text" or is_index(table, name))
    ]
    labels = [
        name
        for name in names
        if table.kind(name) == "text" and (says.LABEL.found_in(name) or name == table.names[0])
    ]
    for name in named + ([] if repeats else labels):
        texts = _filled(table, name)
        distinct = len(set(texts))
        if distinct > 1 and (repeats or distinct >= 0.98 * len(texts)):
            return name
    return None


def date_column(table: Table, names: list[str]) -> str | None:
    dates = [name for name in names if table.kind(name) == "date" and name not in horizon_columns(table)]
    varying = [name for name in dates if len(set(_filled(table, name))) > 1]
    return next((name for name in varying if says.DATE.says_only(name)), varying[0] if varying else None)


def horizon_columns(table: Table) -> list[str]:
    """Those that may say how far ahead each forecast was made: in periods, or as the date of making it."""
    return table.cached("horizons", lambda: [name for name in table.names if _may_be_horizon(table, name)])


def _may_be_horizon(table: Table, name: str) -> bool:
    if _is_origin(name) and table.kind(name) == "date":
        return any(not _is_origin(other) and table.kind(other) == "date" for other in table.names)
    is_named = says.HORIZON.found_in(name) or (
        says.MAYBE_HORIZON.found_in(name) and not says.names_a_role(name)
    )
    if not is_named or any(map(str.isdigit, words_of(name))) or table.kind(name) == "date":
        return False
    values = sample_numbers(table, name)
    return bool((np.isnan(values) | ((values == np.rint(values)) & (np.abs(values) < 1000))).all())


def _is_origin(name: str) -> bool:
    return says.ORIGIN.found_in(name) or says.PREDICTED.found_in(name)


def _has_few_values(table: Table, name: str) -> bool:
    texts = _filled(table, name)
    return 2 <= len(set(texts)) <= min(_MOST_GROUPS, len(texts) / 2)


def group_column(table: Table, names: list[str]) -> str | None:
    groups = [name for name in names if table.kind(name) == "text" and _has_few_values(table, name)]
    return next(
        (name for name in groups if says.GROUP.found_in(name)), groups[0] if len(groups) == 1 else None
    )


def model_columns(table: Table, names: list[str]) -> list[str]:
    """Those that, by their header and their recurring values, may name models."""
    named = (name for name in names if table.kind(name) == "text" and says.MODEL.found_in(name))
    return [
        name
        for name in named
        if 2 <= np.count_nonzero(_rows_per_label(table, name)) <= min(MOST_MODELS, table.row_count / 2)
    ]


def model_column(table: Table, names: list[str], actual: str | None) -> str | None:
    """A column headed "model" may list cars. In a long table, the same actuals recur under each model."""
    if actual is None:
        return None
    named = (
        name
        for name in names
        if says.MODEL.found_in(name)
        and (table.kind(name) == "text" or says.MODEL.says_only(name) or names_an_id(name))
    )
    return next((name for name in named if _repeats_actuals(table, name, actual)), None)


def _rows_per_label(table: Table, name: str) -> Integers:
    """By category code, counted over the whole column; 0 for the blank label."""
    codes, labels = table.categories(name)
    return np.where(arrow.is_blank(labels.array), 0, np.bincount(codes, minlength=len(labels)))


def _repeats_actuals(table: Table, name: str, actual: str) -> bool:
    """Whether the two commonest labels have the same actuals, in any order."""
    sizes = _rows_per_label(table, name)
    if np.count_nonzero(sizes > 1) < 2:
        return False
    codes, _ = table.categories(name)
    first, second = (np.flatnonzero(codes == code) for code in np.argsort(-sizes, kind="stable")[:2])
    values, distinct = arrow.encoded(table.columns[actual].take(np.concatenate([first, second])).text())
    ours, theirs = (np.bincount(part, minlength=len(distinct)) for part in np.split(values, [len(first)]))
    unmatched = np.maximum(theirs - ours, 0).sum()
    # Unrelated rows share rounded values too, with counts that differ by about their square root.
    return bool(
        np.count_nonzero(ours) > 1 and unmatched <= min(0.1 * len(second), 0.25 * np.sqrt(theirs).sum())
    )
