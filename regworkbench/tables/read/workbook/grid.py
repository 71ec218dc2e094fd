"""A sheet of a workbook, or cells copied from Excel, as a `Grid`."""

import datetime
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import python_calamine as calamine

from regworkbench import words
from regworkbench.arrays import Integers, distinct
from regworkbench.errors import UserError
from regworkbench.progress import Progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.arrow import Array
from regworkbench.tables.column import DURATION_UNIT, as_text
from regworkbench.tables.guess import Guess
from regworkbench.tables.layout.header import Layout, Overflow, find_layout
from regworkbench.tables.names import find_column
from regworkbench.tables.options import ReadOptions
from regworkbench.tables.read.grid import Block, first_rows
from regworkbench.tables.read.workbook import durations
from regworkbench.tables.read.workbook.merged_labels import header_with_merges, labelled_rows
from regworkbench.tables.read.workbook.number_formats import FormattedRows, formatted_texts, only_currency
from regworkbench.tables.read.workbook.sheet import Book, Sheet
from regworkbench.tables.read.workbook.uncalculated import RECALCULATE, refuse_uncalculated
from regworkbench.tables.values.units import unit_in_header
from regworkbench.tables.values.vocabulary import names_a_role

_BLOCK_CELLS, _FEWEST_BLOCK_ROWS = 30_000, 200
_NUMBERS = (float, int)
_LONGEST_GAP_IN_HEAD = 1000
_LAST_SECOND = datetime.datetime.max.replace(microsecond=0)


class _Holds(IntEnum):
    NOTHING = 0
    ANYTHING = 1
    A_TABLE = 2
    PREDICTIONS = 3


@dataclass(frozen=True)
class _Candidate:
    sheet: Sheet
    head: list[list[str]]
    durations: durations.Durations

    @staticmethod
    def of(sheet: Sheet, header_row: int | None) -> "_Candidate":
        count = len(first_rows(([_text(cell) for cell in row] for row in _start(sheet)), header_row))
        values = list(islice(sheet.rows(), count))
        found = durations.Durations(values)
        columns = [
            found.converted(position, cells, set(map(type, cells)))
            for position, cells in enumerate(zip(*values, strict=True))
        ]
        return _Candidate(sheet, [list(map(_text, row)) for row in zip(*columns, strict=True)], found)

    def holds(self) -> _Holds:
        if not any(map(any, self.head)):
            return _Holds.NOTHING
        layout = find_layout(self.head, None, Overflow.COLUMNS)
        valued = layout.valued | {column - self.sheet.left for column in self.sheet.markup.uncalculated}
        if len(valued) < 2:
            return _Holds.ANYTHING
        names = (name for position, name in enumerate(layout.header) if position in valued)
        return _Holds.PREDICTIONS if any(map(names_a_role, names)) else _Holds.A_TABLE


class SheetGrid:
    settings: tuple[str, ...] = ("sheet", "header_row", "decimal", "day_first")

    def __init__(self, book: Book, data: bytes, asked: ReadOptions, progress: Progress) -> None:
        self.sha256 = hashlib.sha256(data).hexdigest()
        self.share_read = 1.0
        self.sheets, self.visible_sheets = book.names, book.visible
        self._stored: dict[int, list[Array]] = {}
        self._with_stated_unit: set[int] = set()
        """The columns whose header or row of units gives a unit, which says more than a format's sign."""
        names = book.visible or book.names if asked.sheet is None else [self._named(asked.sheet)]
        chosen, guesses = _best_sheet(book, names, asked.header_row, progress)
        self.guesses = guesses + _stray_guesses(chosen.sheet.markup.strays)
        self._sheet, self.head, self._durations = chosen.sheet, chosen.head, chosen.durations
        self.first_column = self._sheet.left
        self.options = ReadOptions(sheet=self._sheet.name)

    def _named(self, wanted: str) -> str:
        if name := find_column(self.sheets, wanted):
            return name
        listed = words.listed([words.quoted(name) for name in self.sheets])
        raise UserError(f"The workbook has no sheet {words.quoted(wanted)}. It has {listed}.")

    def layout(self, header_row: int | None) -> Layout:
        if not any(map(any, self.head)):
            name = self._sheet.name
            if self._sheet.markup.uncalculated:
                raise UserError(
                    f"The formulas on the sheet “{name}” have never been calculated. {RECALCULATE}"
                )
            raise UserError(f"The sheet “{name}” is empty.")
        layout = find_layout(self.head, header_row, Overflow.COLUMNS)
        header = header_with_merges(self._sheet, layout, self.head)
        return replace(layout, header=header)

    def blocks(self, layout: Layout) -> Iterator[Block]:
        rows, done = labelled_rows(self._sheet, layout), 0
        empty = [""] * layout.width
        stated = enumerate(zip(layout.header, layout.units, strict=True))
        self._with_stated_unit = {at for at, (name, unit) in stated if unit or unit_in_header(name)}
        while batch := list(islice(rows, max(_FEWEST_BLOCK_ROWS, _BLOCK_CELLS // layout.width))):
            is_empty = all(row == empty for row in batch)
            columns = _empty(len(batch), layout.width) if is_empty else self._columns(batch, done + 1)
            for position, (texts, numbers) in enumerate(columns):
                limits.check_cells(texts)
                self._stored.setdefault(position, []).append(numbers)
            done += len(batch)
            self.share_read = done / self._sheet.height
            yield Block(arrow.table_of([texts for texts, _ in columns]))
        refuse_uncalculated(self._sheet, layout, self._rows_with_numbers)

    def _columns(self, rows: list[list[Any]], first_number: int) -> list[tuple[Array, Array]]:
        """The texts and the stored numbers of each column of these rows."""
        columns = []
        for position, cells in enumerate(zip(*rows, strict=True)):
            types = set(map(type, cells))
            converted = self._durations.converted(position, cells, types)
            texts, numbers = _split(converted, types if converted is cells else set(map(type, converted)))
            if converted is not cells and not types.isdisjoint(_NUMBERS):
                # A plain number among durations keeps its text, by which it can be told from them.
                texts = pc.coalesce(as_text(_split(cells, types)[1]), texts)
            columns.append((formatted_texts(texts, numbers, self._formats(position), first_number), numbers))
        return columns

    def _formats(self, position: int) -> FormattedRows:
        return self._sheet.markup.formats.get(self._sheet.left + position, {})

    def _rows_with_numbers(self) -> Integers:
        held = [arrow.to_numpy(pa.chunked_array(parts).is_valid(), bool) for parts in self._stored.values()]
        return np.flatnonzero(np.any(held, axis=0)) + 1

    def unit(self, position: int) -> str:
        if position in self._durations.positions:
            return DURATION_UNIT
        return "" if position in self._with_stated_unit else only_currency(self._formats(position))

    def hidden_numbers(self) -> Integers:
        return distinct(np.array(self._sheet.markup.hidden_numbers, np.int64))

    def stored(self, position: int) -> Array | None:
        numbers = pa.chunked_array(self._stored[position])
        return numbers if numbers.null_count < len(numbers) else None


def _best_sheet(
    book: Book, names: Sequence[str], header_row: int | None, progress: Progress
) -> tuple[_Candidate, tuple[Guess, ...]]:
    """The first with predictions, else the first with two columns of values, else with anything."""
    if not names:
        raise UserError("The workbook has no sheet with cells.")
    progress(0)
    best = _Candidate.of(book.sheet(names[0]), header_row)
    if len(names) == 1:
        return best, ()
    holds = {names[0]: best.holds()}
    for name in names[1:]:
        progress(0)
        try:
            candidate = _Candidate.of(book.sheet(name, start_only=True), header_row)
            holds[name] = candidate.holds()
        except UserError:
            if holds[best.sheet.name] is not _Holds.PREDICTIONS:
                raise
            continue  # A sheet that is not needed may be unreadable.
        best = candidate if holds[name] > holds[best.sheet.name] else best
        if list(holds.values()).count(_Holds.PREDICTIONS) > 1:
            break
    name = best.sheet.name
    best = best if best.sheet.is_whole else _Candidate.of(book.sheet(name), header_row)
    others = [other for other in holds if other != name and holds[other] >= _Holds.A_TABLE]
    if not others:
        return best, ()
    other = max(others, key=holds.__getitem__)
    is_minor = holds[other] is not _Holds.PREDICTIONS
    read, unread = words.quoted(name), words.quoted(other)
    text = (
        f"The sheet {read} was read. The sheet {unread} also holds a table."
        if is_minor
        else f"The sheet {read} was read. The sheet {unread} also holds actual values or predictions."
    )
    return best, (Guess(text, f"Read the sheet {unread}", "sheet", other, is_minor),)


def _start(sheet: Sheet) -> Iterator[list[Any]]:
    """The rows up to the first long gap under a few filled ones."""
    filled = gap = 0
    for row in sheet.rows():
        is_empty = row.count("") == len(row)
        filled, gap = filled + (not is_empty), gap + 1 if is_empty else 0
        if filled > 2 and gap > _LONGEST_GAP_IN_HEAD:
            return
        yield row


def _stray_guesses(strays: Sequence[str]) -> tuple[Guess, ...]:
    addresses = words.shortened(", ".join(strays), 60)
    text = f"Left out: {words.counted(len(strays), 'stray cell')} far from the table ({addresses})."
    return (Guess(text, "Read all rows as data", "all_rows", is_minor=True),) if strays else ()


def _empty(count: int, width: int) -> list[tuple[Array, Array]]:
    """Columns of empty cells, as `_split` would give them."""
    return [(arrow.from_bytes(np.zeros(count + 1, np.int32), b""), pa.nulls(count, pa.float64()))] * width


def _split(cells: Sequence[Any], types: set[type]) -> tuple[Array, Array]:
    """A column whose cells have these types as text, and the cells that hold true numbers."""
    if types.isdisjoint(_NUMBERS):
        texts = cells if types == {str} else list(map(_text, cells))
        return arrow.strings(texts), pa.nulls(len(cells), pa.float64())
    if types.issubset(_NUMBERS):
        numbers = arrow.from_numpy(np.array(cells, float))
        return as_text(numbers), numbers
    is_number = [type(cell) in _NUMBERS for cell in cells]
    values = np.array([cell if held else 0 for cell, held in zip(cells, is_number, strict=True)], float)
    others = ["" if held else _text(cell) for cell, held in zip(cells, is_number, strict=True)]
    numbers = arrow.from_numpy(values, np.array(is_number))
    return pc.coalesce(as_text(numbers), arrow.strings(others)), numbers


def _text(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime):
        return (min(cell, _LAST_SECOND) + datetime.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
