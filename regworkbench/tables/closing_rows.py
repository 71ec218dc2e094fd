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
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.table import Table
from regworkbench.tables.vocabulary import MAYBE_TOTAL, STATISTIC, TOTAL, TOTAL_QUALIFIER, Meaning, words_of

TAIL_ROWS = 30
_REMARK = re.compile(r"^\W|[:：]|(?:\S+\s+){3}")
_ROUGHLY_TOTAL = f"{TOTAL.rough_pattern}|{MAYBE_TOTAL.rough_pattern}|i alt"
_SUM_TOLERANCE = 0.002
_COLUMNS_ADDED_UP = 20


def count_footnotes(tail: list[list[str]], numbers: Sequence[int], layout: Layout) -> int:
    """How many of the last rows, which have these row numbers, are remarks or another table."""
    if not layout.valued:
        return 0
    start = len(tail)
    while start > 1 and _has_words_only(tail[start - 1], layout):
        start -= 1
    for at in range(1, len(tail)):
        after_gap = numbers[at] > numbers[at - 1] + 1
        if at >= start and (after_gap or _is_remark(tail[at], layout)):
            return len(tail) - at
        if after_gap and _is_other_header(tail[at], layout):
            return len(tail) - at
    return 0


def _is_remark(row: list[str], layout: Layout) -> bool:
    filled = {column: text.strip() for column, text in enumerate(row) if text.strip()}
    first = min(filled)
    return (len(filled) == 1 and first in layout.valued) or bool(_REMARK.search(filled[first]))


def _is_other_header(row: list[str], layout: Layout) -> bool:
    names = {text.strip() for column, text in enumerate(row) if column in layout.valued} - {""}
    return len(names) >= 2 and _has_words_only(row, layout) and not names <= set(layout.header)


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
    found = set(closing).union(*(_subtotals(table, name, min(closing)) for name in set(closing.values())))
    return np.array(sorted(found - set(table.malformed)), np.int64)


def _closing_at(table: Table, rows: dict[int, dict[str, str]], end: int) -> dict[int, str]:
    """The totals and statistics that run up to row `end`, each with the column of its label."""
    closing: dict[int, str] = {}
    has_total = False
    for row in range(end, max(0, min(rows) - 1), -1):
        types = {name: cell_type(text) for name, text in rows[row].items()}
        labels = {name: rows[row][name] for name, held in types.items() if held is Cell.WORDS}
        if name := next(
            (name for name in labels if _is_total(table, row, name, rows[row], len(labels))), None
        ):
            closing[row], has_total = name, True
        elif name := next((name for name, text in labels.items() if _says_only(STATISTIC, text)), None):
            closing[row] = name
        elif sum(held in VALUES for held in types.values()) >= 2:
            break
    return closing if has_total else {}


def _label_words(text: str) -> list[str]:
    """The capital in TotalEnergies starts no new word here. The Danish "i alt" is one word."""
    found = words_of(re.sub(r"\bi alt\b", "ialt", text.lower()))
    return [word for word in found if not TOTAL_QUALIFIER.means(word)]


def _says_only(meaning: Meaning, text: str) -> bool:
    found = _label_words(text)
    return bool(found) and all(map(meaning.is_exactly, found))


def _says_total(text: str) -> bool:
    """Such as "Total", "North total" and "All regions"."""
    found = _label_words(text)
    return any(TOTAL.means(word) or MAYBE_TOTAL.means(word) for word in found[:1] + found[-1:])


def _is_total(table: Table, row: int, name: str, cells: dict[str, str], label_count: int) -> bool:
    label = cells[name].strip()
    if not _says_total(label):
        return False
    sample = table.sample(name).text().to_pylist()
    alike = sum(text.strip() == label for text in sample)
    if alike > 1 and 2 * alike > len(sample):
        return False
    is_plain = _says_only(TOTAL, label) or (_says_only(MAYBE_TOTAL, label) and label_count == 1 >= alike)
    if (is_plain and alike < 3) or table.kind(name) != "text":
        return True
    # "Total Wine" may be a customer, and a frequent "Total" a category.
    return _lacks_details(table, cells) or _adds_up(table, row, name)


def _lacks_details(table: Table, cells: dict[str, str]) -> bool:
    """Whether the row has no date or name where every other row has one."""
    blank = (name for name, text in cells.items() if not text.strip() and table.kind(name) != "number")
    samples = (table.sample(name).text() for name in blank)
    return any(arrow.is_blank(sample).sum() <= 1 for sample in samples)


def _labelled(table: Table, name: str) -> Rows:
    """Every row whose cell in this column says total."""

    def among(part: tuple[slice, arrow.Array]) -> Rows:
        rows, cells = part
        possible = np.flatnonzero(arrow.matches(cells, _ROUGHLY_TOTAL))
        codes, labels = arrow.encoded(cells.take(arrow.from_numpy(possible)))
        return np.asarray(
            rows.start + possible[np.array(list(map(_says_total, labels.to_pylist())), bool)[codes]]
        )

    return table.cached(
        ("total labels", name),
        lambda: np.concatenate(list(in_parallel(among, arrow.pieces(table.cells(name))))),
    )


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
