"""Collecting a grid's blocks into columns, without the empty rows and the footnotes."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from regworkbench import words
from regworkbench.arrays import Integers, Rows, among
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.column import Column, Dialect
from regworkbench.tables.guess import Guess
from regworkbench.tables.layout.footnotes import count_footnotes
from regworkbench.tables.layout.header import Layout
from regworkbench.tables.layout.totals import TAIL_ROWS
from regworkbench.tables.numbering import Numbering, sample_rows
from regworkbench.tables.read.grid import Block, Grid
from regworkbench.tables.read.second_table import SecondTable

_BLOCKS_A_MEMORY_CHECK = 8


class Gathered:
    """The data rows of a grid. Of columns that are not `kept`, only a sample and the last rows stay."""

    def __init__(
        self, grid: Grid, layout: Layout, kept: Collection[int] | None, all_rows: bool | None
    ) -> None:
        self._grid, self._layout, self._all_rows = grid, layout, all_rows
        self._kept = None if kept is None else sorted(kept)
        self._parts: list[Any] = []
        self._samples: list[Any] = []
        self._sampled: list[Rows] = []
        self._blank_numbers: list[Integers] = [np.zeros(0, np.int64)]
        self._last_blocks: list[Block] = []
        self._tail: list[list[str]] = []
        self._rows_seen = self._data_rows_seen = self._bytes_kept = 0
        self._second_table = SecondTable(layout, grid.head)
        self._waiting: Block | None = None
        """A block is kept once the next has come, as the row under a header may be in that one."""
        self._left_out: list[str] = []
        """The first row below the table, once another table was met."""
        self._left_out_count = 0
        self.row_count = 0
        self.malformed: dict[int, str] = {}
        self.unused = {position for position, name in enumerate(layout.header) if not name}
        """Columns with neither a name nor a filled cell."""
        self.labelled: set[int] = set()
        """Columns, kept or not, in which a cell says Total, Net or the like."""
        self._swallowing_numbers: list[int] = []
        self.guesses = layout.guesses

    def read(self, blocks: Iterable[Block], progress: Progress) -> "Gathered":
        for count, block in enumerate(blocks):
            if len((block := self._data_rows(block)).cells):
                self._keep_waiting(block)
            share = self._grid.share_read
            limits.check_shape(self._rows_seen, 0)
            if count % _BLOCKS_A_MEMORY_CHECK == 0:
                still_to_keep = self._bytes_kept / share - self._bytes_kept
                limits.check_memory(still_to_keep + self._data_rows_seen / share * limits.WORKING_BYTES_A_ROW)
            progress(share)
        self._keep_waiting(None)
        self._drop_footnotes()
        if self._swallowing_numbers:
            self.guesses += (_swallowing_guess(self._swallowing_numbers),)
        if not self.row_count:
            raise UserError("The file has a header but no rows of data under it.")
        return self

    def _data_rows(self, block: Block) -> Block:
        """The block without its empty rows and those above the data."""
        start = self._data_rows_seen
        first_number, count = self._rows_seen + 1, len(block.cells)
        self._rows_seen += count
        self._swallowing_numbers += [first_number + place for place in block.swallowing]
        above = min(count, max(0, self._layout.first_row - first_number))
        blank = arrow.blank_rows((block.cells.column(at) for at in range(self._layout.width)), count)
        blank = blank[(blank >= above) & ~among(blank, np.array(sorted(block.malformed), np.int64))]
        self._blank_numbers.append(first_number + blank)
        for place, text in block.malformed.items():
            if place >= above:
                self.malformed[start + place - above - int(blank.searchsorted(place))] = text
        self._second_table.note_gaps(start + blank - above - np.arange(len(blank)))
        self._data_rows_seen += count - above - len(blank)
        if not (above or len(blank)):
            return block
        cells = block.cells.slice(above)
        if len(blank):
            cells = cells.take(arrow.from_numpy(np.delete(np.arange(count - above), blank - above)))
        return Block(cells)

    def _keep_waiting(self, following: Block | None) -> None:
        block, self._waiting = self._waiting, following
        if block:
            self._keep(block if self._all_rows else self._before_second_table(block))

    def _before_second_table(self, block: Block) -> Block:
        """The block's rows above any other table's header. Those from there on are counted as left out."""
        end = (
            0
            if self._left_out
            else self._second_table.header_in(block, self.row_count, self._waiting, self.malformed)
        )
        if end is None:
            return block
        self._left_out = self._left_out or arrow.rows_of(block.rows(np.array([end])))[0]
        self._left_out_count += len(block.cells) - end
        return Block(block.rows(np.arange(end)) if end else block.cells.slice(0, 0))

    def _keep(self, block: Block) -> None:
        cells = block.cells
        if not len(cells):
            return
        self.unused = {at for at in self.unused if arrow.is_blank(cells.column(at)).all()}
        start, self.row_count = self.row_count, self.row_count + len(cells)
        self._last_blocks = [block] if len(cells) >= TAIL_ROWS else [*self._last_blocks[-TAIL_ROWS:], block]
        self.labelled |= block.labelled
        if self._kept is not None:
            rows = sample_rows(self.row_count, self._layout.width)
            if len(rows := rows[rows >= start]):
                self._sampled.append(rows)
                self._samples.append(block.rows(rows - start))
            cells = cells.select([str(at) for at in self._kept])
        self._parts.append(cells)
        self._bytes_kept += cells.get_total_buffer_size()

    def _last_rows(self) -> list[list[str]]:
        ends = (block.rows(np.arange(len(block.cells))[-TAIL_ROWS:]) for block in self._last_blocks)
        return [row for end in ends for row in arrow.rows_of(end)][-TAIL_ROWS:]

    def _drop_footnotes(self) -> None:
        tail = self._last_rows()
        # One more number, for the header of any second table.
        rows = np.arange(self.row_count - len(tail), self.row_count + 1)
        numbers = self._numbering(self.row_count + 1).numbers(rows).tolist()
        end = len(tail) - (0 if self._all_rows else count_footnotes(tail, numbers, self._layout))
        self._tail = tail[:end]
        if count := len(tail) - end + self._left_out_count:
            text = words.quoted(" ".join([*tail, self._left_out][end]).strip())
            sentence = (
                f"Left out: {words.counted(count, 'row')} below the table, "
                f"from row {numbers[end]} on ({text})."
            )
            self.guesses += (Guess(sentence, "Read all rows as data", "all_rows"),)
            self.row_count -= len(tail) - end
            self.malformed = {row: text for row, text in self.malformed.items() if row < self.row_count}

    def numbering(self) -> Numbering:
        return self._numbering(self.row_count)

    def _numbering(self, count: int) -> Numbering:
        return Numbering.skipping(self._layout.first_row, count, np.concatenate(self._blank_numbers))

    def hidden_rows(self) -> Rows:
        rows = self.numbering().rows(self._grid.hidden_numbers())
        return rows[rows >= 0]

    def tail(self) -> list[list[str]]:
        return [[cell for at, cell in enumerate(row) if at not in self.unused] for row in self._tail]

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
        found = np.flatnonzero(among(np.concatenate(self._sampled), wanted))
        if len(found) < len(wanted):
            return None
        cells = pa.concat_tables(self._samples).take(arrow.from_numpy(found))
        return self._columns_of(cells, range(self._layout.width), dialect)

    def _columns_of(self, cells: Any, positions: Iterable[int], dialect: Dialect) -> dict[int, Column]:
        pairs = zip(positions, cells.columns, strict=True)
        return {
            at: Column(
                values,
                dialect,
                unit=self._grid.unit(at) or self._layout.units[at],
                position=self._grid.first_column + at,
            )
            for at, values in pairs
        }


def _swallowing_guess(numbers: list[int]) -> Guess:
    text = (
        f"In row {numbers[0]}, quotation marks enclose lines that look like rows. They were read as one cell."
        if len(numbers) == 1
        else f"In {words.counted(len(numbers), 'row')}, from row {numbers[0]} on, quotation marks enclose "
        "lines that look like rows. They were read as one cell each time."
    )
    return Guess(text, "Read all rows as data", "all_rows")
