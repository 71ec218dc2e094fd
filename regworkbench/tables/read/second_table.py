"""Noticing, while a file is read, where another table starts below the first."""

from collections.abc import Container
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pyarrow.compute as pc

from regworkbench.arrays import Mask, Rows, among, distinct
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array, Bytes
from regworkbench.tables.layout.header import Layout
from regworkbench.tables.layout.period_rows import ROWS_UNDER_PERIODS, period_columns
from regworkbench.tables.layout.row import Row, tidy_name, typed_row
from regworkbench.tables.layout.sections import (
    LONGEST_SUMMARY,
    TITLE_ROWS,
    are_far_larger,
    goes_on,
    interrupts,
    starts_period_table,
)
from regworkbench.tables.read.grid import Block
from regworkbench.tables.values.cells import VALUES, Cell, cell_type, is_name
from regworkbench.tables.values.vocabulary import Meaning, words_of

_SUMMARY = Meaning(
    "summary summaries totals overview statistics averages recap zusammenfassung übersicht summen résumé"
    " récapitulatif synthèse totaux resumen totales resumo riepilogo samenvatting totalen podsumowanie"
    " сводка итоги 集計 汇总 요약"
)
_MAY_BE_PERIOD = r"^\s*(?:\d\d?\.)?(?:19|20)\d\d(?:\.?\d\d){0,2}\s*$|\d[-/]\d|\.\d+\.|\pL.*\d\d|\d\d.*Q\d"


class SecondTable:
    """Finds another table's header.

    It looks closely only at rows of words, and at those near an empty row.
    """

    def __init__(self, layout: Layout, head: list[list[str]]) -> None:
        self._layout, self._head = layout, head
        self._valued = sorted(column for column in layout.valued if column < layout.width)
        self._gaps: list[Rows] = []
        self._gap_count, self._last_gap = 0, 0
        self._previous: Block | None = None
        self._judged: set[str] = set()
        """Words that were data once are data wherever they come again."""

    def note_gaps(self, rows: Rows) -> None:
        """Takes note that these data rows each follow an empty row."""
        if len(rows := distinct(rows[rows > self._last_gap])):
            # In a double-spaced file, an empty row does not end a table.
            self._gaps.append(rows[rows > 2 * (self._gap_count + np.arange(len(rows))) + 1])
            self._gap_count, self._last_gap = self._gap_count + len(rows), int(rows[-1])

    def header_in(
        self, block: Block, start: int, following: Block | None, malformed: Container[int]
    ) -> int | None:
        """The place of another table's header in a block that begins at data row `start`."""
        if len(self._valued) < 2:
            return None
        self._gaps = [gaps for gaps in self._gaps if len(gaps) and gaps[-1] + TITLE_ROWS >= start]
        gaps = np.concatenate([np.zeros(0, np.int64), *self._gaps]) - start
        near_gaps = distinct(gaps[:, None] + np.arange(TITLE_ROWS + 1))
        near_gaps = near_gaps[(near_gaps >= max(0, 1 - start)) & (near_gaps < len(block.cells))]
        new, repeated = self._rows_of_words(block, near_gaps)
        places = (
            self._other_names_in(block, new, start, near_gaps, following, malformed),
            self._summary_in(block, repeated, gaps, start, following),
            self._periods_in(block, near_gaps, gaps, start, following),
        )
        self._previous = block
        return min((place for place in places if place is not None), default=None)

    def _other_names_in(
        self,
        block: Block,
        places: list[int],
        start: int,
        near_gaps: Rows,
        following: Block | None,
        malformed: Container[int],
    ) -> int | None:
        """The first of these rows of words that names other columns."""
        header = self._layout.header
        for place in places:
            row, above = _row(block, place), self._first_rows[: start + place]
            if not start + place or not self._has_other_names(row):
                continue
            below = _rows_below(block, place, following, 1)
            if place in near_gaps and not (below and goes_on(header, above, row, below[0])):
                return place
            is_wider = start + place in malformed and start + place + 1 in malformed
            if below and (is_wider or interrupts(header, above, row, below[0])):
                return place
        return None

    def _summary_in(
        self, block: Block, places: Rows, gaps: Rows, start: int, following: Block | None
    ) -> int | None:
        """The first of these repeats of the header that heads a summary, and no further part of the table."""
        if not len(places):
            return None
        titled = places[~np.isin(places, gaps)]
        titles = arrow.rows_of(block.rows(titled[titled > 0] - 1))
        if 0 in titled and self._previous:
            titles.insert(0, _row(self._previous, len(self._previous.cells) - 1).texts)
        for place, names, title in zip(titled, arrow.rows_of(block.rows(titled)), titles, strict=True):
            has_other_labels = list(map(words_of, names)) != list(map(words_of, self._layout.header))
            if sum(map(bool, title)) == 1 and (has_other_labels or _SUMMARY.found_in(" ".join(title))):
                return int(place)
        last = int(places[-1])
        below = _rows_below(block, last, following, LONGEST_SUMMARY + 1)
        is_short = len(below) <= min(LONGEST_SUMMARY, (start + last) / 2)
        return last if is_short and are_far_larger(below, self._first_rows[: start + last]) else None

    def _periods_in(
        self, block: Block, places: Rows, gaps: Rows, start: int, following: Block | None
    ) -> int | None:
        """The first of these rows that is a header of dates or years."""
        if not len(places) or len(self._number_columns) < 2:
            return None
        cells = block.rows(places)
        texts = (arrow.without_nulls(arrow.whole(cells.column(at))) for at in self._number_columns)
        counts = np.sum([arrow.matches(each, _MAY_BE_PERIOD) for each in texts], axis=0)
        for place in places[counts >= 2].tolist():
            row = _row(block, place)
            # The same dates again, with no title, head a further part. Years would be scored as figures.
            is_repeat = place in gaps and tuple(map(tidy_name, row.texts)) == self._layout.header
            if not period_columns(row) or (is_repeat and not row.columns_of(Cell.NUMBER)):
                continue
            below = _rows_below(block, place, following, ROWS_UNDER_PERIODS)
            if starts_period_table(self._first_rows[: start + place], row, below):
                return int(place)
        return None

    @cached_property
    def _number_columns(self) -> list[int]:
        rows = self._first_rows[:LONGEST_SUMMARY]
        return [at for at in self._valued if 2 * sum(row.among([at], Cell.DATE) for row in rows) < len(rows)]

    @cached_property
    def _first_rows(self) -> list[Row]:
        rows = (typed_row(0, texts) for texts in self._head[self._layout.first_row - 1 :])
        return [row for row in rows if row.types]

    def _rows_of_words(self, block: Block, near_gaps: Rows) -> tuple[list[int], Rows]:
        """The places of words that were not met before, and of the header's own near an empty row."""
        if not len(places := self._without_values(block.cells)):
            return [], places
        cells = block.rows(places)
        columns = (arrow.without_nulls(cells.column(at)) for at in self._valued)
        codes, texts = arrow.encoded(pc.binary_join_element_wise(*columns, arrow.strings(["\t"])[0]))
        texts = texts.to_pylist()
        firsts = places[np.unique(codes, return_index=True)[1]].tolist()
        new = {text: at for text, at in zip(texts, firsts, strict=True) if text not in self._judged}
        self._judged.update(new)
        own = words_of("\t".join(self._layout.header[at] for at in self._valued))
        is_repeat = np.array([bool(own) and words_of(text) == own for text in texts])[codes]
        return list(new.values()), places[is_repeat & among(places, near_gaps)]

    def _without_values(self, cells: Any) -> Rows:
        """The rows with no number or date in any column of values."""
        rows = None
        for rows_among, at in product((_not_plain_figures, _not_values), self._valued):
            texts = cells.column(at)
            found = rows_among(arrow.whole(texts if rows is None else texts.take(arrow.from_numpy(rows))))
            if not len(rows := found if rows is None else rows[found]):
                break
        return np.arange(len(cells)) if rows is None else rows

    def _has_other_names(self, row: Row) -> bool:
        """Whether the row has names in the columns of values, and not the table's own."""
        names = {at: words_of(row.texts[at]) for at in self._valued if is_name(row.texts[at])}
        return (
            len(set(names.values())) >= 2
            and not row.among(self._valued, *VALUES)
            and not row.holds_placeholders(self._valued)
            and any(name != words_of(self._layout.header[at]) for at, name in names.items())
        )


def _row(block: Block, place: int) -> Row:
    return typed_row(0, arrow.rows_of(block.rows(np.array([place])))[0])


def _rows_below(block: Block, place: int, following: Block | None, count: int) -> list[Row]:
    """Up to `count` rows after `place`, from the `following` block too."""
    rows = [_row(block, at) for at in range(place + 1, min(place + 1 + count, len(block.cells)))]
    if following:
        rows += [_row(following, at) for at in range(min(count - len(rows), len(following.cells)))]
    return [row for row in rows if row.types]


def _not_plain_figures(texts: Array) -> Rows:
    """The cells that have a letter or do not end in a digit. Told by their bytes, which is quick."""
    offsets, data = arrow.to_bytes(texts)
    if not len(data):
        return np.arange(len(texts))
    is_open = ~_is_digit(data.take(offsets[1:] - 1, mode="clip")) | (offsets[1:] == offsets[:-1])
    if data.max() >= ord("A"):
        is_open[offsets.searchsorted(np.flatnonzero(data >= ord("A")).astype(np.int32), "right") - 1] = True
    return np.flatnonzero(is_open)


def _not_values(texts: Array) -> Rows:
    """The cells that hold no number or date. With every digit made a 1, few texts are left to judge."""
    offsets, data = arrow.to_bytes(texts)
    codes, shapes = arrow.encoded(
        arrow.from_bytes(offsets, np.where(_is_digit(data), np.uint8(ord("1")), data))
    )
    is_value = np.array([cell_type(shape) in VALUES for shape in shapes.to_pylist()])
    return np.flatnonzero(~is_value[codes])


def _is_digit(data: Bytes) -> Mask:
    return np.asarray(data - np.uint8(ord("0")) < 10)
