"""CSV and its relatives as a `Grid`."""

import io
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np

from regworkbench.arrays import Integers
from regworkbench.errors import UserError
from regworkbench.tables.guess import Guess
from regworkbench.tables.layout.header import Layout, Overflow, find_layout
from regworkbench.tables.options import ALIGNED, ReadOptions
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.read.grid import Block, first_rows
from regworkbench.tables.read.text.aligned import find_alignment
from regworkbench.tables.read.text.block_parser import BlockParser, python_rows
from regworkbench.tables.read.text.comments import has_comment_sign
from regworkbench.tables.read.text.delimiter import SEP_LINE, checked_delimiter, find_delimiter, first_records
from regworkbench.tables.read.text.quoting import row_blocks
from regworkbench.tables.read.text.stream import CHUNK_BYTES, TextStream

_HEAD_LINES = 300
_CHUNK_BYTES_A_COLUMN = 8 << 10
"""Arrow's overhead is per column and block, so wide files get larger blocks."""
_LONG_COLUMN_CHUNKS = 128
_OTHER_FORMATS = {
    r"<(?:!doctype|html|table|\?xml|meta|head|body)\b": "a web page or XML",
    r"%PDF-": "a PDF document",
    r"\{\\rtf": "a formatted document",
    r'\[?\s*\{\s*"': "JSON",
}


class TextGrid:
    sheets: tuple[str, ...] = ()
    visible_sheets: tuple[str, ...] = ()
    first_column = 0
    settings: tuple[str, ...] = ("encoding", "delimiter", "header_row", "decimal", "day_first")

    def __init__(self, stream: TextStream, asked: ReadOptions) -> None:
        self.has_comment_signs = False
        """Whether a line of the blocks read so far starts like a comment."""
        self._stream, self._all_rows = stream, bool(asked.all_rows)
        chunks = iter(stream)
        start = next(chunks, b"")
        sep_line = SEP_LINE.match(start)
        start = start[sep_line.end() :] if sep_line else start
        lines = _first_lines(start)
        records = first_records(start[: CHUNK_BYTES // 4].decode(errors="replace"), _HEAD_LINES)
        _refuse_other_formats("".join(lines[:5]))
        told = asked.delimiter or (sep_line[1].decode() if sep_line else None)
        self._delimiter, self._guesses = (checked_delimiter(told), ()) if told else find_delimiter(records)
        self._alignment = find_alignment(lines) if self._delimiter == ALIGNED else None
        blocks = row_blocks(chain([start], chunks), None if self._alignment else self._delimiter.encode())
        # The file's last line comes as a block of its own when no line end follows it.
        first = next(blocks, b"") + (b"".join(blocks) if len(start) < CHUNK_BYTES // 8 else b"")
        self._blocks = chain([first], blocks)
        self._quotes_first_cells = 2 * sum(row.startswith('"') for row in records[1:]) > len(records) - 1
        self.head = first_rows(self._rows_of(first), asked.header_row)

    def _rows_of(self, data: bytes) -> Iterator[list[str]]:
        if self._alignment:
            return (self._alignment.split_header(line.decode(errors="replace")) for line in data.splitlines())
        return python_rows(
            io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace", newline=""), self._delimiter
        )

    @property
    def guesses(self) -> tuple[Guess, ...]:
        return self._stream.guesses + self._guesses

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
        layout = find_layout(self.head, header_row, overflow)
        if self._alignment and layout.width > self._alignment.width:
            raise UserError(
                f"The header in row {layout.header_row} has more words than the rows have cells, so it is "
                "not clear which name belongs to which column. Put two spaces between the names, or save "
                "the file as CSV."
            )
        return layout

    def blocks(self, layout: Layout) -> Iterator[Block]:
        self._stream.chunk_bytes = min(
            max(CHUNK_BYTES, layout.width * _CHUNK_BYTES_A_COLUMN), 8 * CHUNK_BYTES
        )
        parser = BlockParser(layout, self._delimiter, self._alignment, self._all_rows)

        def parse(data: bytes) -> Block:
            if not self.has_comment_signs and has_comment_sign(data):
                self.has_comment_signs = True
            return parser.parse(data)

        def searched(data: bytes) -> Block:
            block = parse(data)
            _ = block.labelled  # Found here, so that every core shares the work.
            return block

        # The first block comes alone, as a preview needs no more.
        yield parse(next(self._blocks))
        yield from in_parallel(searched, self._blocks)

    def has_long_columns(self, layout: Layout) -> bool:
        """Whether the columns are so long that it pays to find out which of them are needed."""
        return self._stream.size > _LONG_COLUMN_CHUNKS * layout.width * _CHUNK_BYTES_A_COLUMN

    def unit(self, position: int) -> str:
        return ""

    def hidden_numbers(self) -> Integers:
        return np.zeros(0, np.int64)

    def stored(self, position: int) -> None:
        return None


def _first_lines(data: bytes) -> list[str]:
    lines = data[: CHUNK_BYTES // 4].splitlines()[:_HEAD_LINES]
    return [line.decode(errors="replace") for line in lines]


def _refuse_other_formats(start: str) -> None:
    for pattern, name in _OTHER_FORMATS.items():
        if re.match(rf"\s*{pattern}", start, re.IGNORECASE):
            raise UserError(
                f"The file is {name}, not a table. Open it in a spreadsheet and save it as CSV or .xlsx."
            )
