"""Rows and columns of text as a spreadsheet would show them, before any header is known."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from regworkbench.arrays import Integers, Rows
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array
from regworkbench.tables.guess import Guess
from regworkbench.tables.layout.header import Layout
from regworkbench.tables.layout.total_labels import columns_with_labels
from regworkbench.tables.options import ReadOptions

_HEAD_ROWS, _HEAD_CELLS = 300, 20_000
_FEWEST_FILLED_ROWS = 20


@dataclass(frozen=True)
class Block:
    """Consecutive rows."""

    cells: Any
    """An Arrow table of text."""
    malformed: Mapping[int, str] = field(default_factory=dict)
    """The text of each row that does not fit, by position in the block."""
    swallowing: Sequence[int] = ()
    """The positions of the rows with a quoted cell whose lines look like rows themselves."""

    def rows(self, rows: Rows) -> Any:
        return self.cells.take(arrow.from_numpy(rows))

    @cached_property
    def labelled(self) -> set[int]:
        """The positions of the columns in which a cell says Total, Net or the like."""
        return columns_with_labels(self.cells.columns)


class Grid(Protocol):
    head: list[list[str]]
    """The first rows, from row 1 on."""
    sheets: tuple[str, ...]
    visible_sheets: tuple[str, ...]
    first_column: int
    """The position in the sheet of the first cell of each row, from 0."""
    settings: tuple[str, ...]
    """The `ReadOptions` fields that apply."""

    @property
    def guesses(self) -> tuple[Guess, ...]:
        """Complete once every block was read."""

    @property
    def options(self) -> ReadOptions:
        """What was detected so far."""

    @property
    def share_read(self) -> float: ...

    @property
    def sha256(self) -> str:
        """Complete once every block was read."""

    def layout(self, header_row: int | None) -> Layout: ...

    def blocks(self, layout: Layout) -> Iterator[Block]:
        """Every row from row 1 on, `layout.width` cells wide."""

    def stored(self, position: int) -> Array | None:
        """A column's true numbers from row 1 on, for the blocks read so far."""

    def unit(self, position: int) -> str:
        """The unit in which a column's true numbers are given, where the file's format has one."""

    def hidden_numbers(self) -> Integers:
        """The numbers of the rows that a spreadsheet would not show, in order."""


def layout_of(grid: Grid, asked: ReadOptions) -> Layout:
    layout = grid.layout(asked.header_row)
    return layout.with_all_rows() if asked.all_rows else layout


def first_rows(rows: Iterable[list[str]], header_row: int | None) -> list[list[str]]:
    """Enough rows to find the header among them."""
    head: list[list[str]] = []
    filled = cells = 0
    for row in rows:
        head.append(row)
        if len(head) > (header_row or 0) and any(row):
            filled, cells = filled + 1, cells + len(row)
        if filled >= _HEAD_ROWS or (cells >= _HEAD_CELLS and filled >= _FEWEST_FILLED_ROWS):
            break
    return head
