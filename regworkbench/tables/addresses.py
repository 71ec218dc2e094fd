"""Where each cell of a rearranged column stands in its file, such as Review!F12."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regworkbench.arrays import Integers, Rows, slices
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array
from regworkbench.tables.numbering import Numbering

_COLUMN_SHIFT, _SHEET_SHIFT = 32, 48
_MADE_UP = -1


@dataclass(frozen=True, eq=False)
class Addresses:
    """The source cell of each row of a column, worked out only for the rows that are asked for."""

    sheets: tuple[str, ...]
    """The names of the sheets or files."""
    count: int
    look_up: Callable[[Rows], Integers]
    """For each row, an integer that holds the sheet's index, the column and the row, or `_MADE_UP`."""
    position: int = 0
    """The column, where `look_up` leaves it out so that all columns of a sheet can share one."""

    @staticmethod
    def of(sheets: tuple[str, ...], codes: Array) -> "Addresses":
        """The addresses whose `codes` these are, as a project stores them."""
        return Addresses(sheets, len(codes), arrow.to_numpy(codes, np.int64, _MADE_UP).__getitem__)

    @staticmethod
    def down(sheet: str, position: int, numbering: Numbering) -> "Addresses":
        """The cells of one column, whose position counts from 0."""
        return Addresses((sheet,), numbering.count, numbering.numbers, position)

    def _codes_of(self, rows: Rows) -> Integers:
        return self.look_up(rows) | self.position << _COLUMN_SHIFT

    @property
    def codes(self) -> Array:
        """Every row's sheet, column and row as one integer, in a chunked array. Null for a made-up cell."""
        parts = (self._codes_of(np.arange(piece.start, piece.stop)) for piece in slices(self.count))
        return pa.chunked_array([arrow.from_numpy(part, part != _MADE_UP) for part in parts], pa.int64())

    @property
    def is_valid(self) -> bool:
        codes = self._codes_of(np.arange(self.count))
        return bool(codes.min() >= _MADE_UP and codes.max() >> _SHEET_SHIFT < len(self.sheets))

    def take(self, rows: Rows) -> "Addresses":
        """Those rows, with a made-up cell for each −1."""

        def look_up(wanted: Rows) -> Integers:
            found = rows[wanted]
            return np.where(found < 0, _MADE_UP, self.look_up(np.maximum(found, 0)))

        return Addresses(self.sheets, len(rows), look_up, self.position)

    def text(self) -> Array:
        """Each as a spreadsheet writes it, in one Arrow array, with null for a made-up cell."""
        codes = self._codes_of(np.arange(self.count))
        places, columns = arrow.encoded(arrow.from_numpy(np.maximum(codes, 0) >> _COLUMN_SHIFT))
        starts = arrow.strings([*map(self._column_text, columns.to_pylist())]).take(arrow.from_numpy(places))
        rows = arrow.from_numpy(codes & 0xFFFFFFFF, codes != _MADE_UP).cast(pa.string())
        return pc.binary_join_element_wise(starts, rows, arrow.strings([""])[0])

    def texts(self) -> list[str]:
        """Like `text`, but empty for a made-up cell."""
        return [text or "" for text in self.text().to_pylist()]

    def _column_text(self, code: int) -> str:
        return f"{self.sheets[code >> _SHEET_SHIFT - _COLUMN_SHIFT]}!{column_letters(code & 0xFFFF)}"


@cache
def column_letters(position: int) -> str:
    """A for position 0, and AA for 26."""
    earlier, last = divmod(position, 26)
    return (column_letters(earlier - 1) if earlier else "") + chr(ord("A") + last)


def stacked_addresses(parts: Sequence[Addresses | None], lengths: Sequence[int]) -> Addresses | None:
    """The parts one below another. A missing part stands for that many made-up cells."""
    stack = _Stack(zip(parts, lengths, strict=True))
    return Addresses(stack.sheets, sum(lengths), stack) if stack.sheets else None


class _Stack:
    """The `look_up` of parts that stand one below another, each given with its length."""

    def __init__(self, parts: Iterable[tuple[Addresses | None, int]]) -> None:
        self._parts: list[Addresses | None] = []
        self._lengths: list[int] = []
        for part, length in parts:
            # Files are added one at a time. Nested, each look-up would pass through a stack for every file.
            inner = part.look_up if part and isinstance(part.look_up, _Stack) else None
            self._parts += inner._parts if inner else [part]
            self._lengths += inner._lengths if inner else [length]
        self.sheets = tuple(dict.fromkeys(sheet for part in self._parts if part for sheet in part.sheets))
        self._starts = np.cumsum([0, *self._lengths])
        self._positions = np.array([part.position if part else 0 for part in self._parts], np.int64)
        # Thousands of periods are thousands of parts, but they need only one look-up.
        first_alike: dict[object, int] = {}
        kinds = (part and (part.sheets, part.look_up) for part in self._parts)
        self._first_alike = np.array([first_alike.setdefault(kind, at) for at, kind in enumerate(kinds)])

    def __call__(self, rows: Rows) -> Integers:
        codes, owners = np.full(len(rows), _MADE_UP), self._starts.searchsorted(rows, "right") - 1
        for first, own in arrow.rows_by_code(self._first_alike[owners]):
            if part := self._parts[first]:
                found = part.look_up(rows[own] - self._starts[owners[own]])
                found = found | self._positions[owners[own]] << _COLUMN_SHIFT
                places = np.array([*map(self.sheets.index, part.sheets)])[found >> _SHEET_SHIFT]
                moved = found & (1 << _SHEET_SHIFT) - 1 | places << _SHEET_SHIFT
                codes[own] = np.where(found == _MADE_UP, _MADE_UP, moved)
        return codes
