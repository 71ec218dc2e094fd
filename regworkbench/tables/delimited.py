"""CSV and its relatives as a `Grid`."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from regworkbench.errors import UserError
from regworkbench.tables import arrow, limits
from regworkbench.tables.aligned import find_alignment
from regworkbench.tables.delimiter import SEP_LINE, checked_delimiter, find_delimiter
from regworkbench.tables.grid import Block, first_rows
from regworkbench.tables.layout import Layout, Overflow, find_layout
from regworkbench.tables.notation import notation_like
from regworkbench.tables.options import ALIGNED, ReadOptions
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.quoting import row_blocks
from regworkbench.tables.text_stream import CHUNK_BYTES, TextStream

_HEAD_LINES = 300
_CHUNK_BYTES_A_COLUMN = 8 << 10
"""Arrow's overhead is per column and block, so wide files get larger blocks."""
_OTHER_FORMATS = {
    r"<(?:!doctype|html|table|\?xml|meta|head|body)\b": "a web page or XML",
    r"%PDF-": "a PDF document",
    r"\{\\rtf": "a formatted document",
    r'\[?\s*\{\s*"': "JSON",
}


class TextGrid:
    sheets: tuple[str, ...] = ()
    settings: tuple[str, ...] = ("encoding", "delimiter", "header_row", "decimal", "day_first")

    def __init__(self, stream: TextStream, asked: ReadOptions) -> None:
        self._stream = stream
        chunks = iter(stream)
        start = next(chunks, b"")
        sep_line = SEP_LINE.match(start)
        start = start[sep_line.end() :] if sep_line else start
        lines = _first_lines(start)
        _refuse_other_formats("".join(lines[:5]))
        told = asked.delimiter or (sep_line[1].decode() if sep_line else None)
        self._delimiter = checked_delimiter(told) if told else find_delimiter(lines)
        self._alignment = find_alignment(lines) if self._delimiter == ALIGNED else None
        blocks = row_blocks(chain([start], chunks), None if self._alignment else self._delimiter.encode())
        # The file's last line comes as a block of its own when no line end follows it.
        first = next(blocks, b"") + (b"".join(blocks) if len(start) < CHUNK_BYTES // 8 else b"")
        self._blocks = chain([first], blocks)
        self._quotes_first_cells = 2 * sum(line.startswith('"') for line in lines[1:]) > len(lines) - 1
        self.head = first_rows(self._rows_of(first), asked.header_row)

    def _rows_of(self, data: bytes) -> Iterator[list[str]]:
        if self._alignment:
            return (self._alignment.split_header(line.decode(errors="replace")) for line in data.splitlines())
        return _python_rows(
            io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace", newline=""), self._delimiter
        )

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(encoding=self._stream.encoding or "utf-8", delimiter=self._delimiter)

    @property
    def share_read(self) -> float:
        return self._stream.share_read

    @property
    def sha256(self) -> str:
        return self._stream.sha256

    def layout(self, header_row: int | None) -> Layout:
        has_row_names = bool(self._alignment) or self._quotes_first_cells
        overflow = Overflow.ROW_NAMES if has_row_names else Overflow.MALFORMED
        return find_layout(self.head, header_row, overflow)

    def blocks(self, layout: Layout) -> Iterator[Block]:
        self._stream.chunk_bytes = min(
            max(CHUNK_BYTES, layout.width * _CHUNK_BYTES_A_COLUMN), 16 * CHUNK_BYTES
        )
        parse = partial(self._parse, layout=layout)
        # The first block comes alone, as a preview needs no more.
        yield parse(next(self._blocks))
        yield from in_parallel(parse, self._blocks)

    def stored(self, position: int) -> None:
        return None

    def _parse(self, data: bytes, layout: Layout) -> Block:
        data = _valid_utf8(data)
        block = self._alignment.parse(data) if self._alignment else _parse(data, self._delimiter, layout)
        half = limits.CELL_CHARACTERS // 2
        if b'"' in data or any(
            data.find(b"\n", start, start + half) < 0 for start in range(0, len(data) - half, half)
        ):
            for column in block.cells.columns:
                limits.check_cells(column)
        return _fitted(block, layout.width, self._delimiter)


def _first_lines(data: bytes) -> list[str]:
    lines = data[: CHUNK_BYTES // 4].splitlines()[:_HEAD_LINES]
    return [line.decode(errors="replace") for line in lines]


def _refuse_other_formats(start: str) -> None:
    for pattern, name in _OTHER_FORMATS.items():
        if re.match(rf"\s*{pattern}", start, re.IGNORECASE):
            raise UserError(
                f"The file is {name}, not a table. Open it in a spreadsheet and save it as CSV or .xlsx."
            )


def _valid_utf8(data: bytes) -> bytes:
    try:
        if not data.isascii():
            arrow.strings([data]).validate(full=True)
    except pa.ArrowInvalid:
        return data.decode(errors="replace").encode()
    return data


def _python_rows(lines: Any, delimiter: str) -> Iterator[list[str]]:
    """For the few rows whose width is not known beforehand."""
    try:
        for row in csv.reader(lines, delimiter=delimiter):
            limits.check_shape(0, len(row))
            yield row
    except csv.Error as error:
        raise limits.cell_too_long() from error


def _parse(data: bytes, delimiter: str, layout: Layout) -> Block:
    long_rows: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        long_rows[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(layout.fields)]
    cells = pyarrow.csv.read_csv(
        pa.py_buffer(data),
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            quote_char='"' if b'"' in data else False,
            newlines_in_values=True,
            ignore_empty_lines=False,
            pad_short_rows=True,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
    )
    return _with_long_rows(cells, long_rows, delimiter, layout) if long_rows else Block(cells)


def _with_long_rows(cells: Any, texts: dict[int, str], delimiter: str, layout: Layout) -> Block:
    """Put back, in their places, the rows that have more cells than the others."""
    rows = list(_python_rows(texts.values(), delimiter))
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
