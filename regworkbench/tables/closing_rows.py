"""What stands below the data: footnotes and totals."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from regworkbench.arrays import Floats, Rows
from regworkbench.tables import arrow
from regworkbench.tables.cells import VALUES, Cell, cell_type
from regworkbench.tables.layout import Layout
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.table import Table
from regworkbench.tables.vocabulary import STATISTIC, TOTAL, TOTAL_QUALIFIER, words_of

TAIL_ROWS = 30
_REMARK = re.compile(r"^\W|[:：]|(?:\S+\s+){3}")
_SUM_TOLERANCE = 0.002
_COLUMNS_ADDED_UP = 20


def count_footnotes(tail: list[list[str]], numbers: Sequence[int], layout: Layout) -> int:
    """How many of the last rows, which have these row numbers, are remarks and not data."""
    start = len(tail)
    while start > 1 and _has_words_only(tail[start - 1], layout):
        start -= 1
    for at in range(start, len(tail)):
        filled = {column: text.strip() for column, text in enumerate(tail[at]) if text.strip()}
        first = min(filled)
        is_alone = len(filled) == 1 and first in layout.valued
        if numbers[at] > numbers[at - 1] + 1 or is_alone or _REMARK.search(filled[first]):
            return len(tail) - at
    return 0


def _has_words_only(row: list[str], layout: Layout) -> bool:
    types = [cell_type(text) for text in row]
    first = next((held for held in types if held is not Cell.BLANK), None)
    others = (types[column] for column in layout.valued if column < len(types))
    return first is Cell.WORDS and all(held in (Cell.BLANK, Cell.WORDS) for held in others)


def find_totals(table: Table, tail: list[list[str]]) -> Rows:
    """The closing totals among the table's last rows, and the subtotals that go with them."""
    closing: dict[int, str] = {}
    has_total = False
    for row, texts in zip(range(table.row_count - 1, 0, -1), reversed(tail), strict=False):
        cells = dict(zip(table.names, texts, strict=True))
        labels = {name: text for name, text in cells.items() if cell_type(text) is Cell.WORDS}
        if name := next((name for name in labels if _is_total(table, row, name, cells)), None):
            closing[row], has_total = name, True
        elif name := next((name for name, text in labels.items() if _is_statistic(text)), None):
            closing[row] = name
        elif sum(cell_type(text) in VALUES for text in texts) >= 2:
            break
    if not has_total:
        return np.zeros(0, np.int64)
    rows = set(closing).union(*(_subtotals(table, name, min(closing)) for name in set(closing.values())))
    return np.array(sorted(rows - set(table.malformed)), np.int64)


def _is_statistic(text: str) -> bool:
    return bool(words_of(text)) and all(map(STATISTIC.means, words_of(text)))


def _says_total(text: str) -> bool:
    """Such as "Total" and "North total". The capital in TotalEnergies starts no new word here."""
    found = words_of(text.lower())
    return bool(found) and (TOTAL.means(found[0]) or TOTAL.means(found[-1]) or found[-1] == "alt")


def _says_only_total(text: str) -> bool:
    found = [word for word in words_of(text.lower()) if not TOTAL_QUALIFIER.means(word)]
    return all((TOTAL.means(word) and (word < "\u2e80" or len(word) < 4)) or word == "alt" for word in found)


def _is_total(table: Table, row: int, name: str, cells: dict[str, str]) -> bool:
    if not _says_total(cells[name]):
        return False
    sample = table.sample(name).text().to_pylist()
    alike = sum(text.strip() == cells[name].strip() for text in sample)
    if alike > 1 and 2 * alike > len(sample):
        return False
    if (_says_only_total(cells[name]) and alike < 3) or table.kind(name) != "text":
        return True
    # "Total Wine" may be a customer, and a frequent "Total" a category.
    return _lacks_details(table, cells) or _adds_up(table, row, name)


def _lacks_details(table: Table, cells: dict[str, str]) -> bool:
    """Whether the row has no date or name where every other row has one."""
    blank = (name for name, text in cells.items() if not text.strip() and table.kind(name) != "number")
    samples = (table.sample(name).text() for name in blank)
    return any(arrow.is_blank(sample).sum() <= 1 for sample in samples)


def _labelled(table: Table, name: str) -> Rows:
    codes, labels = table.categories(name)
    possible = np.flatnonzero(arrow.matches(labels.array, TOTAL.rough_pattern))
    return np.flatnonzero(np.isin(codes, [code for code in possible.tolist() if _says_total(labels[code])]))


def _adds_up(table: Table, row: int, name: str) -> bool:
    return row in _sums_among(table, _labelled(table, name))


def _subtotals(table: Table, name: str, end: int) -> list[int]:
    labelled = _labelled(table, name)
    return _sums_among(table, labelled) if (labelled < end).any() else []


def _sums_among(table: Table, labelled: Rows) -> list[int]:
    """The labelled rows that, in at least half of their number cells, hold a sum of the rows above."""
    filled, sums = np.zeros((2, len(labelled)), int)
    for name in [name for name in table.names if table.kind(name) == "number"][:_COLUMNS_ADDED_UP]:
        with suppress(Ambiguous), np.errstate(all="ignore"):
            values = table.numbers(name)
            filled += ~np.isnan(values[labelled])
            sums += list(_are_sums(values, labelled))
    rows: list[int] = labelled[(sums > 0) & (2 * sums >= filled)].tolist()
    return rows


def _are_sums(values: Floats, labelled: Rows) -> Iterator[bool]:
    """Whether each labelled row adds up the rows since the last that did, or all data rows above."""
    in_totals = at_last_total = 0.0
    for value, running in zip(
        values[labelled].tolist(), np.nancumsum(values)[labelled].tolist(), strict=True
    ):
        sums = (running - value - at_last_total, running - value - in_totals)
        yield (is_sum := any(abs(each - value) < _SUM_TOLERANCE * abs(value) for each in sums))
        if is_sum:
            in_totals, at_last_total = in_totals + value, running
