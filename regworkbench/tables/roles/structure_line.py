"""A table's structure in one line, such as "500 SKUs by 24 months, 1 to 3 months ahead"."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from regworkbench import words
from regworkbench.arrays import Integers, Mask
from regworkbench.tables import arrow
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.roles.recurrence import names_each_row
from regworkbench.tables.roles.spacing import DAYS_IN, Spacing, different_dates
from regworkbench.tables.roles.structure import Structure
from regworkbench.tables.roles.subjects import names_a_case
from regworkbench.tables.table import Table
from regworkbench.tables.values import vocabulary as says
from regworkbench.tables.values.vocabulary import words_of

_NOUNS = says.Meaning(
    "item product article material part store shop customer site station gauge region patient subject"
    " sample location plant account meter sensor well depot warehouse market team category branch"
    " participant student case"
)


def structure_line(table: Table, structure: Structure) -> str:
    """Empty for a plain list, whose rows are simply its rows."""
    is_data = np.ones(table.row_count, bool)
    is_data[table.rows_without_key] = False
    time, period = _time(table, structure, is_data)
    if len(structure.items) == 1 and names_each_row(table, structure.items[0], is_data):
        structure = replace(structure, items=())
    count = _count(table, structure.items, is_data)
    recur = 0 < count < np.count_nonzero(is_data)
    items = _items(structure.items, count) if recur or len(structure.items) > 1 else ""
    if not time and structure.items and names_a_case(first := structure.items[0]):
        cases = _count(table, (first,), is_data)
        items = f"{_items((first,), cases)} with several rows" if 0 < cases < is_data.sum() else items
    parts = [" by ".join(filter(None, (items, time))), _horizon(table, structure, is_data, period)]
    return ", ".join(
        filter(None, [*parts, "in training and test sets" if structure.split else ""])
    ).removeprefix("in ")


def _count(table: Table, names: tuple[str, ...], is_data: Mask) -> int:
    """How many different combinations the columns have, apart from those with a blank."""
    combined: Integers | None = None
    for name in names:
        codes, labels = table.categories(name)
        is_data = is_data & ~arrow.is_blank(labels.array)[codes]
        combined = (
            codes
            if combined is None
            else arrow.encoded(arrow.from_numpy(combined.astype(np.int64) * len(labels) + codes))[0]
        )
    return 0 if combined is None else int(np.count_nonzero(np.bincount(combined[is_data])))


def _items(names: tuple[str, ...], count: int) -> str:
    if len(names) > 1:
        return f"{words.counted(count, 'combination')} of {words.listed(names)}"
    named = [word for word in words_of(names[0]) if word == "sku" or _NOUNS.means(word)]
    noun = {"sku": "SKU", "category": "item", "branch": "item"}.get(named[0], named[0]) if named else "item"
    return words.counted(count, noun)


def _time(table: Table, structure: Structure, is_data: Mask) -> tuple[str, str]:
    """Such as "24 months", and the name of one such period."""
    if structure.date:
        with suppress(Ambiguous):
            dates = different_dates(table.instants(structure.date)[is_data])
            period = Spacing.of(dates).name
            return words.counted(len(dates), period or "date"), period or "period"
    name = structure.date or structure.period
    count = _count(table, (name,), is_data) if name else 0
    named = [period for period in ("hour", *DAYS_IN) if name and period in words_of(name)]
    period = named[0] if named else "period"
    return words.counted(count, period) if count > 1 else "", period


def _horizon(table: Table, structure: Structure, is_data: Mask, period: str) -> str:
    if not (name := structure.horizon):
        return ""
    with suppress(Ambiguous):
        if table.kind(name) == "number" and len(
            ahead := table.numbers(name)[is_data & ~np.isnan(table.numbers(name))]
        ):
            low, high = words.number(ahead.min()), words.number(ahead.max())
            span = high if low == high else f"{low} to {high}"
            return f"{span} {period if span == '1' else period + 's'} ahead"
    count = _count(table, (name,), is_data)
    return (
        f"forecast on {words.counted(count, 'date')}"
        if table.kind(name) == "date"
        else f"at {words.counted(count, 'horizon')}"
    )
