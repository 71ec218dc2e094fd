"""Collecting a grid's blocks into columns, without the empty rows and the footnotes."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from regworkbench import words
from regworkbench.arrays import Integers, Rows
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.closing_rows import TAIL_ROWS, count_footnotes
from regworkbench.tables.column import Column, Dialect
from regworkbench.tables.grid import Block, Grid
from regworkbench.tables.layout import Layout
from regworkbench.tables.numbering import Numbering, sample_rows

_BLOCKS_A_MEMORY_CHECK = 8


class Gathered:
    """The data rows of a grid. Of columns that are not `kept`, only a sample and the last rows stay."""

    def __init__(self, grid: Grid, layout: Layout, kept: Collection[int] | None) -> None:
        self._grid, self._layout = grid, layout
        self._kept = None if kept is None else sorted(kept)
        self._parts: list[Any] = []
        self._samples: list[Any] = []
        self._sampled: list[Rows] = []
        self._blank_numbers: list[Integers] = [np.zeros(0, np.int64)]
        self._tail = arrow.text_table([], layout.width)
        self._rows_seen = self._bytes_kept = 0
        self.row_count = 0
        self.malformed: dict[int, str] = {}
        self.unused = {position for position, name in enumerate(layout.header) if not name}
        """Columns with neither a name nor a filled cell."""
        self.notes = layout.notes

    def read(self, blocks: Iterable[Block], progress: Progress) -> "Gathered":
        for count, block in enumerate(blocks):
            self._add(block)
            share = self._grid.share_read
            limits.check_shape(self._rows_seen, 0)
            if count % _BLOCKS_A_MEMORY_CHECK == 0:
                still_to_keep = self._bytes_kept / share - self._bytes_kept
                limits.check_memory(still_to_keep + self.row_count / share * limits.WORKING_BYTES_A_ROW)
            progress(share)
        self._drop_footnotes()
        if not self.row_count:
            raise UserError("The file has a header but no rows of data under it.")
        return self

    def _add(self, block: Block) -> None:
        first_number, count = self._rows_seen + 1, len(block.cells)
        self._rows_seen += count
        above = min(count, max(0, self._layout.first_row - first_number))
        blank = arrow.blank_rows((block.cells.column(at) for at in range(self._layout.width)), count)
        blank = blank[(blank >= above) & ~np.isin(blank, list(block.malformed))]
        self._blank_numbers.append(first_number + blank)
        for place, text in block.malformed.items():
            if place >= above:
                self.malformed[self.row_count + place - above - int(blank.searchsorted(place))] = text
        cells = block.cells.slice(above)
        if len(blank):
            cells = cells.take(arrow.from_numpy(np.delete(np.arange(count - above), blank - above)))
        self._keep(cells)

    def _keep(self, cells: Any) -> None:
        start, self.row_count = self.row_count, self.row_count + len(cells)
        self.unused = {at for at in self.unused if arrow.is_blank(cells.column(at)).all()}
        tail = cells if len(cells) >= TAIL_ROWS else pa.concat_tables([self._tail, cells])
        self._tail = tail.slice(max(0, len(tail) - TAIL_ROWS))
        if self._kept is not None:
            rows = sample_rows(self.row_count, self._layout.width)
            self._sampled.append(rows := rows[rows >= start])
            if len(rows):
                self._samples.append(cells.take(arrow.from_numpy(rows - start)))
            cells = cells.select(self._kept)
        self._parts.append(cells)
        self._bytes_kept += cells.get_total_buffer_size()

    def _drop_footnotes(self) -> None:
        tail = arrow.rows_of(self._tail)
        numbers = self.numbering().numbers(np.arange(self.row_count - len(tail), self.row_count)).tolist()
        if count := count_footnotes(tail, numbers, self._layout):
            text = words.shortened(" ".join(tail[-count]), 60)
            self.notes += (
                f"Left out: {words.counted(count, 'line')} of text from row {numbers[-count]} on (“{text}”).",
            )
            self.row_count -= count
            self._tail = self._tail.slice(0, len(tail) - count)
            self.malformed = {row: text for row, text in self.malformed.items() if row < self.row_count}

    def numbering(self) -> Numbering:
        return Numbering.skipping(self._layout.first_row, self.row_count, np.concatenate(self._blank_numbers))

    def tail(self) -> list[list[str]]:
        return arrow.rows_of(
            self._tail.select([at for at in range(self._layout.width) if at not in self.unused])
        )

    def columns(self, dialect: Dialect) -> dict[int, Column]:
        """The kept columns, by position."""
        cells = pa.concat_tables(self._parts).slice(0, self.row_count)
        positions = range(self._layout.width) if self._kept is None else self._kept
        columns = self._columns_of(cells, positions, dialect)
        stored = {at: values for at in columns if (values := self._grid.stored(at)) is not None}
        if stored:
            rows = self.numbering().numbers(np.arange(self.row_count)) - 1
            columns |= {
                at: replace(columns[at], stored=arrow.take(values, rows)) for at, values in stored.items()
            }
        return columns

    def samples(self, dialect: Dialect) -> dict[int, Column] | None:
        """The sample that the whole table would have, unless footnotes happened to change its rows."""
        wanted = sample_rows(self.row_count, self._layout.width - len(self.unused))
        found = np.flatnonzero(np.isin(np.concatenate(self._sampled), wanted))
        if len(found) < len(wanted):
            return None
        cells = pa.concat_tables(self._samples).take(arrow.from_numpy(found))
        return self._columns_of(cells, range(self._layout.width), dialect)

    def _columns_of(self, cells: Any, positions: Iterable[int], dialect: Dialect) -> dict[int, Column]:
        pairs = zip(positions, cells.columns, strict=True)
        return {at: Column(values, dialect, unit=self._layout.units[at]) for at, values in pairs}
