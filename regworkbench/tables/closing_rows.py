"""What stands below the data: footnotes and totals."""

import re
from collections.abc import Sequence

import numpy as np

from regworkbench.arrays import Rows
from regworkbench.tables import arrow
from regworkbench.tables.cells import VALUES, Cell, cell_type
from regworkbench.tables.layout import Layout
from regworkbench.tables.subtotals import (
    is_mean,
    labelled_rows,
    leading_sums_among,
    says_only,
    says_total,
    sums_among,
    unlabelled_subtotals,
)
from regworkbench.tables.table import Table
from regworkbench.tables.vocabulary import MAYBE_TOTAL, STATISTIC, STATISTIC_PART, SUBTOTAL, TOTAL

TAIL_ROWS = 30
_REMARK = re.compile(r"^\W|[:：]|(?:\S+\s+){3}")
_SMALL_TABLE_CELLS = 200_000
"""Up to this size every label is looked at. Larger tables are searched only if they end in a total."""
_LABEL_COLUMNS = 10
_ROWS_AFTER_TOTAL = 5


def count_footnotes(tail: list[list[str]], numbers: Sequence[int], layout: Layout) -> int:
    """How many of the last rows, which have these row numbers, are remarks."""
    if not layout.valued:
        return 0
    start = len(tail)
    while start > 1 and _has_words_only(tail[start - 1], layout):
        start -= 1
    for at in range(1, len(tail)):
        after_gap = numbers[at] > numbers[at - 1] + 1
        if at >= start and (after_gap or _is_remark(tail[at], layout)):
            return len(tail) - at
    return 0


def _is_remark(row: list[str], layout: Layout) -> bool:
    filled = {column: text.strip() for column, text in enumerate(row) if text.strip()}
    first = min(filled)
    return (len(filled) == 1 and first in layout.valued) or bool(_REMARK.search(filled[first]))


def _has_words_only(row: list[str], layout: Layout) -> bool:
    types = [cell_type(text) for text in row]
    first = next((held for held in types if held is not Cell.BLANK), None)
    others = (types[column] for column in layout.valued if column < len(types))
    return first is Cell.WORDS and all(held in (Cell.BLANK, Cell.WORDS) for held in others)


def find_totals(table: Table, tail: list[list[str]]) -> Rows:
    """The closing totals among the table's last rows, and the subtotals that go with them."""
    first = table.row_count - len(tail)
    rows = {first + at: dict(zip(table.names, texts, strict=True)) for at, texts in enumerate(tail)}
    # Remarks with figures in them may follow the totals, after an empty row.
    gaps = np.flatnonzero(np.diff(table.row_numbers(list(rows))) > 1)
    ends = [table.row_count - 1, *(first + gaps[::-1]).tolist()]
    closing = next(filter(None, (_closing_at(table, rows, end) for end in ends)), {})
    end = min(closing, default=table.row_count)
    found = set(closing)
    for name in set(closing.values()):
        if ((labelled := labelled_rows(table, name)) < end).any():
            found.update(sums_among(table, labelled))
    if table.row_count * len(table.names) <= _SMALL_TABLE_CELLS:
        for name in table.names[:_LABEL_COLUMNS]:
            if name == table.names[0] or table.kind(name) != "number":
                found.update(_totals_anywhere(table, name, end))
        found.update(unlabelled_subtotals(table, end, found) if closing else ())
    return np.array(sorted(found - set(table.malformed)), np.int64)


def _totals_anywhere(table: Table, name: str, end: int) -> list[int]:
    """With no closing total to go by, a labelled row must add up in two columns."""
    labelled = labelled_rows(table, name)
    sums = sums_among(table, labelled, least_columns=2)
    leading = leading_sums_among(table, np.setdiff1d(labelled, sums), end)
    # Among many rows of a category called Average, one may add up by chance.
    if 2 * len(labelled) > table.row_count or 2 * len(sums + leading) < len(labelled):
        return []
    return [*sums, *leading, *_worked_out_below(table, name, sums)]


def _worked_out_below(table: Table, name: str, sums: list[int]) -> range:
    """The few rows, such as "Share of plan", that follow the only row labelled just Total."""
    labels = table.texts(name, sums)
    if not sums or labels.count(labels[-1]) > 1 or not says_only(TOTAL, labels[-1]):
        return range(0)
    rows = range(sums[-1] + 1, table.row_count)
    if len(rows) > min(_ROWS_AFTER_TOTAL, sums[-1] / 3) or SUBTOTAL.found_in(labels[-1]):
        return range(0)
    return rows if all(cell_type(text) is Cell.WORDS for text in table.texts(name, rows)) else range(0)


def _closing_at(table: Table, rows: dict[int, dict[str, str]], end: int) -> dict[int, str]:
    """The totals and statistics that run up to row `end`, each with the column of its label."""
    totals: dict[int, str] = {}
    statistics: dict[int, str] = {}
    for row in range(end, max(0, min(rows) - 1), -1):
        types = {name: cell_type(text) for name, text in rows[row].items()}
        labels = [name for name, held in types.items() if held is Cell.WORDS]
        if name := next(
            (name for name in labels if _is_total(table, row, name, rows[row], len(labels))), None
        ):
            totals[row] = name
        elif len(labels) == 1 and _names_a_statistic(table, labels[0], rows[row][labels[0]]):
            statistics[row] = labels[0]
        elif sum(held in VALUES for held in types.values()) >= 2:
            break
    if not totals:
        return statistics if statistics and _stand_apart(table, sorted(statistics)) else {}
    first = min(totals)
    if min(statistics, default=first) < first and _adds_up(table, first, totals[first]):
        # The total counts them, so Max is a person and Media a department.
        statistics = {row: name for row, name in statistics.items() if row > first}
    return totals | statistics


def _names_a_statistic(table: Table, name: str, label: str) -> bool:
    return (
        says_only(STATISTIC, label)
        and _count_in_sample(table, name, label) < 2
        and not says_only(STATISTIC_PART, label)
    )


def _stand_apart(table: Table, statistics: list[int]) -> bool:
    """One "Max" may be a person. Several such rows are not, nor one after an empty row or an average."""
    first = statistics[0]
    steps = np.diff(table.row_numbers(range(max(0, first - 2), first + 1)))
    return 1 < len(statistics) < first or bool(steps[-1] > steps[0]) or is_mean(table, first)


def _count_in_sample(table: Table, name: str, label: str) -> int:
    return sum(text.strip() == label.strip() for text in table.sample(name).text().to_pylist())


def _adds_up(table: Table, row: int, name: str) -> bool:
    return row in sums_among(table, labelled_rows(table, name))


def _is_total(table: Table, row: int, name: str, cells: dict[str, str], label_count: int) -> bool:
    label = cells[name].strip()
    if not says_total(label):
        return False
    alike = _count_in_sample(table, name, label)
    if alike > 1 and 2 * alike > len(table.sample(name).values):
        return False
    is_plain = says_only(TOTAL, label) or (says_only(MAYBE_TOTAL, label) and label_count == 1 >= alike)
    if (is_plain and alike < 3) or table.kind(name) != "text":
        return True
    # "Total Wine" may be a customer, and a frequent "Total" a category.
    return _lacks_details(table, cells) or _adds_up(table, row, name)


def _lacks_details(table: Table, cells: dict[str, str]) -> bool:
    """Whether the row has no date or name where every other row has one."""
    blank = (name for name, text in cells.items() if not text.strip() and table.kind(name) != "number")
    samples = (table.sample(name).text() for name in blank)
    return any(arrow.is_blank(sample).sum() <= 1 for sample in samples)
