"""Cutting a block of delimited text into cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from regworkbench.tables import arrow, limits
from regworkbench.tables.layout.header import Layout
from regworkbench.tables.read.grid import Block
from regworkbench.tables.read.text.aligned import Alignment
from regworkbench.tables.read.text.swallowed_rows import swallowed_rows, with_rows_restored
from regworkbench.tables.values.notation import notation_like

# Arrow would start a thread to watch for Ctrl+C on each of our many short calls.
pa.enable_signal_handlers(False)

_LONE_RETURN = re.compile(rb"\r(?!\n)")


class BlockParser:
    def __init__(self, layout: Layout, delimiter: str, alignment: Alignment | None, all_rows: bool) -> None:
        self._all_rows = all_rows
        self._layout, self._delimiter, self._alignment = layout, delimiter, alignment

    def parse(self, data: bytes) -> Block:
        """The rows in `data`, each as wide as the layout."""
        has_quotes = b'"' in data
        data = _valid_utf8(data)
        block = self._alignment.parse(data) if self._alignment else self._delimited(data, has_quotes)
        has_line_breaks = has_quotes and _has_line_breaks_in_cells(data, len(block.cells))
        if has_line_breaks or _has_long_line(data):
            for column in block.cells.columns:
                limits.check_cells(column)
        swallowed = swallowed_rows(block, self._layout, self._delimiter) if has_line_breaks else {}
        if swallowed and self._all_rows:
            block, swallowed = with_rows_restored(block, swallowed), {}
        return replace(_fitted(block, self._layout.width, self._delimiter), swallowing=tuple(swallowed))

    def _delimited(self, data: bytes, has_quotes: bool) -> Block:
        long_rows: dict[int, str] = {}

        def set_aside(row: Any) -> str:
            long_rows[row.number - 1] = row.text
            return "skip"

        names = [str(position) for position in range(self._layout.fields)]
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(
                delimiter=self._delimiter,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                pad_short_rows=True,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )
        return _with_long_rows(cells, long_rows, self._delimiter, self._layout) if long_rows else Block(cells)


def _has_line_breaks_in_cells(data: bytes, row_count: int) -> bool:
    """Whether a cell may span lines. Rows that end in a lone \\r could hide one, so they count as yes."""
    line_count = np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    return bool(line_count != row_count or (b"\r" in data and _LONE_RETURN.search(data)))


def _has_long_line(data: bytes) -> bool:
    half = limits.CELL_CHARACTERS // 2
    return any(data.find(b"\n", start, start + half) < 0 for start in range(0, len(data) - half, half))


def _valid_utf8(data: bytes) -> bytes:
    try:
        if not data.isascii():
            arrow.strings([data]).validate(full=True)
    except pa.ArrowInvalid:
        return data.decode(errors="replace").encode()
    return data


def python_rows(lines: Any, delimiter: str) -> Iterator[list[str]]:
    """The cells of each row, however many it has. Slow, so only for a few rows."""
    try:
        for row in csv.reader(lines, delimiter=delimiter):
            limits.check_shape(0, len(row))
            yield row
    except csv.Error as error:
        raise limits.cell_too_long() from error


def _with_long_rows(cells: Any, texts: dict[int, str], delimiter: str, layout: Layout) -> Block:
    """Put back, in their places, the rows that have more cells than the others."""
    rows = list(python_rows(texts.values(), delimiter))
    is_long = np.zeros(len(cells) + len(rows), bool)
    is_long[list(texts)] = True
    order = np.where(is_long, len(cells) + is_long.cumsum(), (~is_long).cumsum()) - 1
    cells = pa.concat_tables([cells, arrow.text_table(rows, layout.fields)]).take(arrow.from_numpy(order))
    shifted = (place for place, row in zip(texts, rows, strict=True) if _is_shifted(row, layout))
    return Block(cells, {place: texts[place] for place in shifted})


def _is_shifted(long_row: list[str], layout: Layout) -> bool:
    last = layout.width - 1
    # An empty last cell hides the overflow, but a number has then moved into its column.
    has_moved = last not in layout.valued and bool(notation_like(long_row[last]).form)
    return has_moved or any(cell.strip() for cell in long_row[layout.width :])


def _fitted(block: Block, width: int, delimiter: str) -> Block:
    """Exactly `width` columns. A row with a filled cell beyond them is malformed."""
    cells, count = block.cells, len(block.cells)
    if cells.num_columns == width:
        return block
    extra = cells.columns[width:]
    overflowing = np.setdiff1d(np.arange(count), arrow.blank_rows(extra, count), assume_unique=True)
    texts = map(delimiter.join, arrow.rows_of(cells.take(arrow.from_numpy(overflowing))))
    padding = [pa.nulls(count, pa.string())] * (width - cells.num_columns)
    malformed = {**dict(zip(overflowing.tolist(), texts, strict=True)), **block.malformed}
    return Block(arrow.table_of(cells.columns[:width] + padding), malformed)
