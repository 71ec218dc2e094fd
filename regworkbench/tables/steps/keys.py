"""Telling which rows have the same key, which is one column or several, in one table or across two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regworkbench.arrays import PIECE_ROWS, Dates, Integers, Mask, Rows, gathered
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array
from regworkbench.tables.column import EXACT_WHOLE_NUMBERS
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.origin import Kind
from regworkbench.tables.parallel import Item, Result, in_parallel
from regworkbench.tables.ranks import paired
from regworkbench.tables.roles.codes import is_code
from regworkbench.tables.roles.identifiers import is_index
from regworkbench.tables.table import Table
from regworkbench.tables.values.vocabulary import names_a_role

NO_KEY = -1
_CODES_A_ROW = 2
"""Codes index arrays, so they are renumbered where they would spread further than this."""
_DAY = np.timedelta64(1, "D")


def key_codes(*sides: tuple[Table, Sequence[str]]) -> list[Integers]:
    """For each table and its key columns, a code from 0 for each row, equal where the keys are.

    Dates and numbers are compared by value, so 1.0 is 1 and 31/01/2024 is 2024-01-31. A row with a
    blank in its key gets `NO_KEY`, as does a total, a comment or a malformed row.
    """
    tables = [table for table, _ in sides]
    ends = np.cumsum([table.row_count for table in tables])

    def column_codes(names: Sequence[str]) -> Integers:
        columns, shared = _compared([*zip(tables, names, strict=True)])
        if len(columns) == 1:
            return columns[0].codes
        found = np.empty(ends[-1], np.int32)
        for each, codes, own in zip(columns, shared, np.split(found, ends[:-1]), strict=True):
            gathered(codes, each.codes, NO_KEY, out=own)
        return found

    parts = _for_each(column_codes, [*zip(*(names for _, names in sides), strict=True)], tables[0])
    return np.split(combined(parts), ends[:-1])


def key_counts(ours: tuple[Table, str], theirs: tuple[Table, str]) -> list[int]:
    """How many different keys each of two columns has at most, when compared with the other."""
    return [len(each.values) + len(each.texts) for each in _compared([ours, theirs])[0]]


def overlap(ours: tuple[Table, str], theirs: tuple[Table, str]) -> float:
    """Of the different keys in the column that has fewer, the share that the other has too."""
    left, right = (codes[each.in_use()] for each, codes in zip(*_compared([ours, theirs]), strict=True))
    shared = distinct_count(left[is_among(left, right)])
    return shared / max(1, min(distinct_count(left), distinct_count(right)))


def combined(parts: Sequence[Integers]) -> Integers:
    """One code for each different combination of the parts' codes; `NO_KEY` where any part has it."""
    codes = parts[0]
    for part in parts[1:]:
        pairs = pair_codes(codes, part)
        if pairs.max() > _CODES_A_ROW * len(pairs):
            pairs = np.where(pairs == NO_KEY, NO_KEY, arrow.encoded(arrow.from_numpy(pairs))[0])
        codes = pairs
    return codes


def pair_codes(first: Integers, second: Integers, count: int | None = None) -> Integers:
    """As `paired`, with `NO_KEY` where either has it."""
    pairs = paired(first, second, count)
    for codes in (first, second):
        if codes.min() == NO_KEY:
            pairs[codes == NO_KEY] = NO_KEY
    return pairs


def occurrences(codes: Integers, among: Integers | None = None) -> Integers:
    """For each of `codes`, how often it occurs in `among`, or else in `codes`. 0 for `NO_KEY`."""
    among = codes if among is None else among
    counts = np.bincount(among[among != NO_KEY], minlength=int(max(codes.max(), among.max())) + 2)
    return gathered(counts, codes, 0)


def is_among(codes: Integers, others: Integers) -> Mask:
    """Which of `codes` occur in `others`. `NO_KEY` does not."""
    return gathered(_occurring(others, int(codes.max(initial=0))), codes, False)


def single_codes(codes: Integers, apart: Sequence[Integers] = ()) -> Integers:
    """`codes`, with `NO_KEY` for those that occur several times with the same codes in `apart`."""
    whole = combined([codes, *apart])
    if has_repeats(whole):
        return np.where(occurrences(whole) == 1, codes, NO_KEY)
    return np.where(whole == NO_KEY, NO_KEY, codes) if apart else codes


def has_repeats(codes: Integers) -> bool:
    return distinct_count(codes) < int(np.count_nonzero(codes != NO_KEY))


def distinct_count(codes: Integers) -> int:
    return int(np.count_nonzero(_occurring(codes)))


def _occurring(codes: Integers, highest: int = 0) -> Mask:
    """For each code up to the highest of `codes` and `highest`, whether it is among `codes`."""
    found = np.zeros(int(codes.max(initial=highest)) + 2, bool)
    found[codes] = True
    return found[:NO_KEY]


def possible_keys(table: Table) -> list[str]:
    """The columns that could name a row: all but those of measurements."""
    return [name for name in table.names[:100] if table.kind(name) != "number" or _holds_labels(table, name)]


def _holds_labels(table: Table, name: str) -> bool:
    """Whole numbers in the first column, under a header such as Material, are mostly item codes."""
    if is_index(table, name) or is_code(table, name):
        return True
    is_plain = name == table.names[0] and len(table.names) > 2 and not names_a_role(name)
    return is_plain and all(text.strip().isdigit() for text in table.sample_texts(name) if text)


@dataclass(frozen=True, eq=False)
class _KeyColumn:
    """A column's different keys, so that comparing it with another need not visit its rows."""

    codes: Integers
    """For each row, its place among `values` and then `texts`, or `NO_KEY`."""
    values: Integers
    """The dates or numbers, as 64-bit integers."""
    texts: Array
    """The keys that can be compared as text only."""

    def in_use(self) -> Rows:
        """The codes that some row has. A key that only a total or a faulty row has is not among them."""
        return np.flatnonzero(_occurring(self.codes))


def _for_each(function: Callable[[Item], Result], items: Sequence[Item], table: Table) -> list[Result]:
    """`function` of each item, on every core if `table` is long enough for that to pay."""
    return [*(in_parallel if table.row_count > PIECE_ROWS else map)(function, items)]


def _compared(sides: Sequence[tuple[Table, str]]) -> tuple[list[_KeyColumn], list[Integers]]:
    """For a column in each table: its keys, and for each of them a code that is equal where they are."""
    first, kinds = sides[0][0], {table.kind(name) for table, name in sides}
    kind: Kind = "date" if "date" in kinds else "number" if "number" in kinds else "text"
    try:
        columns = _for_each(lambda side: _key_column(*side, kind), sides, first)
    except Ambiguous:
        if len({table.source for table, _ in sides}) > 1:
            raise
        kind, columns = "text", [_key_column(*side, "text") for side in sides]  # One file spells alike.
    if len(columns) == 1:
        return columns, []
    return columns, first.cached(("shared codes", *columns), lambda: _shared_codes(columns, kind))


def _key_column(table: Table, name: str, kind: Kind) -> _KeyColumn:
    return table.cached(("keys", name, kind), lambda: _read_keys(table, name, kind))


def _read_keys(table: Table, name: str, kind: Kind) -> _KeyColumn:
    column, values = table.columns[name], np.zeros(0, np.int64)
    if kind == "text":
        codes, labels = table.categories(name)
        codes, texts = _without_blanks(codes, labels.array), labels.array
    else:
        comparable = _comparable(table, name, kind)
        codes, distinct = arrow.encoded(comparable)
        values, texts = arrow.to_numpy(distinct.drop_null(), np.int64), arrow.strings([])
        if distinct.null_count:
            rows = np.flatnonzero(arrow.to_numpy(comparable.is_null(), bool))
            text_codes, texts = column.take(rows).categories()
            text_codes = _without_blanks(text_codes, texts)
            codes = codes - (codes > codes[rows[0]])  # Closes the gap that null leaves.
            codes[rows] = np.where(text_codes == NO_KEY, NO_KEY, text_codes + len(values))
    if column.faults or len(table.rows_without_key):
        codes = np.where(column.faults.codes > 0, NO_KEY, codes) if column.faults else codes.copy()
        codes[table.rows_without_key] = NO_KEY
    codes.flags.writeable = False
    return _KeyColumn(codes, values, texts)


def _without_blanks(codes: Integers, labels: Array) -> Integers:
    blank = np.flatnonzero(arrow.to_numpy(pc.binary_length(labels), np.int32) == 0)
    return np.where(codes == int(blank[0]), NO_KEY, codes) if len(blank) else codes


def _comparable(table: Table, name: str, kind: Kind) -> Array:
    """The keys as 64-bit integers, with null where they can be compared as text only."""
    if kind == "date":
        dates = table.instants(name)
        return arrow.from_numpy(dates.view(np.int64), ~np.isnat(dates))
    numbers = table.numbers(name)
    # Whole numbers stay close together, which makes them quick to code. The bits of others lie far beyond.
    with np.errstate(invalid="ignore"):
        values = numbers.astype(np.int64)
    np.copyto(values, numbers.view(np.int64), where=values != numbers)
    return arrow.from_numpy(values, (numbers > -EXACT_WHOLE_NUMBERS) & (numbers < EXACT_WHOLE_NUMBERS))


def _shared_codes(columns: Sequence[_KeyColumn], kind: Kind) -> list[Integers]:
    values = [each.values for each in columns]
    if kind == "date" and all(_are_months(each.view("datetime64[s]")) for each in values):
        values = [each.view("datetime64[s]").astype("datetime64[M]").view(np.int64) for each in values]
    codes, distinct = arrow.encoded(arrow.from_numpy(np.concatenate(values)))
    by_value = np.split(codes, np.cumsum([*map(len, values)])[:-1])
    by_text = _text_codes([each.texts for each in columns])
    return [np.concatenate([one, two + len(distinct)]) for one, two in zip(by_value, by_text, strict=True)]


def _are_months(dates: Dates) -> bool:
    """Whether each is the first day of a month, or each is the last: two ways of naming the month."""

    def are_firsts(days: Dates) -> bool:
        return all((part == part.astype("datetime64[M]")).all() for part in (days[:100], days))

    return are_firsts(dates) or are_firsts(dates + _DAY)


def _text_codes(sides: Sequence[Array]) -> list[Integers]:
    """For each side's different texts, codes that are equal where they are.

    As in VLOOKUP, a-100 is A-100, unless a side has both and so tells them apart.
    """

    def codes_of(texts: Sequence[Array]) -> list[Integers]:
        codes, _ = arrow.encoded(pa.chunked_array(texts, pa.string()))
        return np.split(codes, np.cumsum([*map(len, texts)])[:-1])

    folded = codes_of([*map(pc.utf8_lower, sides)])
    return codes_of(sides) if any(map(has_repeats, folded)) else folded
