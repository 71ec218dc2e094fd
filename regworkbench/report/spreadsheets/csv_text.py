"""Cells as lines of CSV that open correctly in Excel, in the user's locale."""

import codecs
from collections.abc import Sequence
from string import whitespace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from regworkbench import words
from regworkbench.arrays import Floats
from regworkbench.report.locale import list_separator
from regworkbench.report.spreadsheets.pattern import Pattern
from regworkbench.report.spreadsheets.row_export import Cells
from regworkbench.tables import arrow

_FORMULA_SIGNS = "-=+@＝＋－＠"
FORMULA_START = Pattern(rf"^(\s*[{_FORMULA_SIGNS}]|[\t\r])", whitespace + _FORMULA_SIGNS)
_NOTHING, _APOSTROPHE = arrow.strings(["", "'"])
_WRITTEN_IN_FULL = 1e10
"""From here on, Arrow gives a number an exponent."""


def csv_header(names: Sequence[str]) -> bytes:
    """With a byte-order mark, without which Excel does not read UTF-8."""
    return codecs.BOM_UTF8 + bytes(csv_lines([Cells(None, arrow.strings([name])) for name in names]))


def csv_lines(columns: Sequence[Cells]) -> memoryview:
    table, packed = arrow.table_of([*map(_column, columns)]), pa.BufferOutputStream()
    options = pa.csv.WriteOptions(
        include_header=False, delimiter=list_separator(), batch_size=len(table) or 1
    )
    pa.csv.write_csv(table, packed, options)
    return memoryview(packed.getvalue())


def _column(cells: Cells) -> pa.Array:
    """Numbers where Arrow writes them as the locale does, and otherwise text, which it puts in quotes."""
    if cells.numbers is None:
        return _guarded(cells.texts)
    numbers, mark = _narrowed(cells.numbers), words.current_style().decimal
    has_texts = cells.texts is not None and numbers.null_count
    if mark == "." and not has_texts:
        return numbers
    offsets, data = arrow.to_bytes(numbers.cast(pa.string()))
    data = data - (data == ord(".")) * np.uint8(ord(".") - ord(mark))
    written = arrow.from_bytes(offsets, data, ~np.isnan(cells.numbers))
    return pc.coalesce(written, _guarded(cells.texts)) if has_texts else written


def _narrowed(numbers: Floats) -> pa.Array:
    """With null for NaN. Integers give the same text as small whole floats, several times as fast."""
    floats = arrow.from_numpy(numbers, ~np.isnan(numbers))
    if (np.floor(numbers) < numbers).any() or (np.abs(numbers) >= _WRITTEN_IN_FULL).any():
        return floats
    return floats if np.signbit(numbers[numbers == 0]).any() else floats.cast(pa.int64(), safe=False)


def _guarded(texts: pa.Array) -> pa.Array:
    """With null for empty text, so that it gets no quotes.

    A leading apostrophe is the one way that a CSV file has to keep text from running as a formula.
    """
    if (is_formula := FORMULA_START.matches(texts)).any():
        guards = pc.if_else(arrow.from_numpy(is_formula), _APOSTROPHE, _NOTHING)
        texts = pc.binary_join_element_wise(guards, texts, _NOTHING)
    offsets, data = arrow.to_bytes(texts)
    return arrow.from_bytes(offsets, data, offsets[1:] > offsets[:-1])
