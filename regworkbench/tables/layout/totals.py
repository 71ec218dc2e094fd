"""Finding a table's total rows, at little cost to a table that has none.

`total_labels` finds the rows that are called totals, `total_arithmetic` tests whether numbers add up,
and `total_search` weighs the two.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from regworkbench.arrays import Rows, among, distinct
from regworkbench.tables.layout.row import label_shape
from regworkbench.tables.layout.total_arithmetic import NO_ROWS, is_exact_sum
from regworkbench.tables.layout.total_labels import (
    find_labels,
    says_net,
    says_only,
    says_statistic,
    says_total,
)
from regworkbench.tables.layout.total_search import Ending, TotalSearch, number_columns
from regworkbench.tables.table import Table
from regworkbench.tables.values.cells import VALUES, Cell, cell_type
from regworkbench.tables.values.vocabulary import MAYBE_TOTAL

TAIL_ROWS = 30
_MOST_OTHER_STATISTICS, _FEWEST_ADDED_ROWS = 10, 3

Cells = Mapping[str, str]


def find_totals(table: Table, tail: list[list[str]], labelled: Sequence[str]) -> Rows:
    """The rows that are totals, subtotals, net rows or closing statistics.

    `tail` holds the cells of the last rows. Only the `labelled` columns are searched for words such as Total.
    """
    first = table.row_count - len(tail)
    last_rows = {first + at: dict(zip(table.names, texts, strict=True)) for at, texts in enumerate(tail)}
    # Remarks with figures in them may follow the totals, after an empty row.
    before_gaps = (first + np.flatnonzero(np.diff(table.row_numbers(list(last_rows))) > 1)).tolist()
    ends = [table.row_count - 1, *reversed(before_gaps)]
    endings = [ending for end in ends if (ending := _ending_at(last_rows, end))]
    statistics = _closing_statistics(last_rows, before_gaps)
    endings += [statistics] if statistics else []
    with np.errstate(all="ignore"):
        labels = find_labels(table, labelled)
        found = TotalSearch(table, labels).run(endings) if endings or labels else NO_ROWS
        if statistics and np.isin(list(statistics), found).all() and _names_each_once(table, statistics):
            found = distinct(found, np.arange(max(statistics), table.row_count))
        found = distinct(found, _total_by_other_name(table, last_rows, found))
    return found[~among(found, table.malformed_rows)]


def _closing_statistics(last_rows: Mapping[int, Cells], before_gaps: list[int]) -> Ending:
    """Rows such as Mean and SD that only a few rows follow, which then are statistics too, such as "CV %".

    There must be several of them, or an empty row above them.
    """
    start = max(before_gaps, default=-1) + 1
    rows = [row for row in last_rows if row >= start][-_MOST_OTHER_STATISTICS - 1 :]
    named = [row for row in rows if any(map(_is_statistic, last_rows[row].values()))]
    ending = _ending_at(last_rows, named[-1]) if named else {}
    if not ending or (others := rows[-1] - named[-1]) >= min(ending):
        return {}
    is_set_apart = min(ending) - 1 in before_gaps
    return ending if others and (is_set_apart or len(ending) > others) else {}


def _is_statistic(text: str) -> bool:
    return cell_type(text) is Cell.WORDS and (says_statistic(text) or says_only(MAYBE_TOTAL, text))


def _names_each_once(table: Table, statistics: Ending) -> bool:
    """Whether no other row has these rows' labels, as it would if each group had its own statistics."""
    labels = (
        (row, name) for row, cells in statistics.items() for name in cells if _is_statistic(cells[name])
    )
    columns = ((row, table.categories(name)[0]) for row, name in labels)
    return all(np.count_nonzero(codes == codes[row]) == 1 for row, codes in columns)


def _total_by_other_name(table: Table, last_rows: Mapping[int, Cells], totals: Rows) -> Rows:
    """The last row of data, if it has an odd label such as YTD and is exactly the sum of the others."""
    row = max(last_rows.keys() - set(totals[-TAIL_ROWS:].tolist()), default=0)
    if row < _FEWEST_ADDED_ROWS or not _has_odd_label(table, row, last_rows[row]):
        return NO_ROWS
    is_data = np.arange(table.row_count) < row
    is_data[totals] = False
    columns = list(number_columns(table))
    is_total = is_exact_sum([each[is_data] for each in columns], np.array([each[row] for each in columns]))
    return np.array([row]) if is_total else NO_ROWS


def _has_odd_label(table: Table, row: int, cells: Cells) -> bool:
    """Whether the row's first words are unlike all others in their column, or it lacks their date."""
    name = next((name for name, text in cells.items() if cell_type(text) is Cell.WORDS), None)
    if name is None:
        return False
    if any(not text.strip() and table.kind(other) == "date" for other, text in cells.items()):
        return True
    others = table.sample_texts(name)[: int(table.sampled_rows.searchsorted(row))]
    return label_shape(cells[name]) not in map(label_shape, others)


def _ending_at(last_rows: Mapping[int, Cells], end: int) -> Ending:
    """The rows with the label of a total or a statistic, from the last row of data up to row `end`."""
    ending = {}
    for row in range(end, max(0, min(last_rows, default=end) - 1), -1):
        texts = last_rows[row].values()
        words = [text for text in texts if cell_type(text) is Cell.WORDS]
        if _has_label(words) or (len(words) == 1 and says_statistic(words[0])):
            ending[row] = last_rows[row]
        elif sum(cell_type(text) in VALUES for text in texts) >= 2:
            break
    return dict(reversed(ending.items()))


def _has_label(texts: Iterable[str]) -> bool:
    return any(says_total(text) or says_net(text) for text in texts)
