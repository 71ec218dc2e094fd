"""Finding the rows of a text file that were commented out with # or //."""

import re

import numpy as np
import pyarrow.compute as pc

from regworkbench.arrays import Rows
from regworkbench.tables import arrow
from regworkbench.tables.table import Table
from regworkbench.tables.values.cells import SPREADSHEET_ERROR, Cell, cell_type
from regworkbench.tables.values.vocabulary import (
    ACTUAL,
    CALENDAR,
    DATE,
    IDENTIFIER,
    MAYBE_ACTUAL,
    MAYBE_PREDICTED,
    PREDICTED,
)

_SIGNS = ("#", "//")
_TWO_SLASHES = int.from_bytes(b"//")
_ERROR = re.compile(SPREADSHEET_ERROR, re.IGNORECASE)


def has_comment_sign(data: bytes) -> bool:
    """Whether a line starts with # or //. Searching for one byte first spares most files the rest."""
    signs = [b"#"] * (b"#" in data) + [b"//"] * (b"/" in data and _has_two_slashes(data))
    line_ends = [end for end in (b"\n", b"\r") if signs and end in data]
    return any(data.startswith(sign) or any(end + sign in data for end in line_ends) for sign in signs)


def _has_two_slashes(data: bytes) -> bool:
    """Many times quicker than `in` where every row has a date with slashes."""
    pairs = (np.frombuffer(data, np.uint16, (len(data) - start) // 2, start) for start in (0, 1))
    return any((each == _TWO_SLASHES).any() for each in pairs)


def commented_rows(table: Table) -> Rows:
    """The rows whose first cell starts with a comment sign that is not part of the column's values."""
    name = table.names[0]
    sample = [text.strip() for text in table.sample_texts(name) if text.strip()]
    sample = [text for text in sample if not _ERROR.fullmatch(text)]
    plain = [text for text in sample if not text.startswith(_SIGNS)]
    signs = [sign for sign in _SIGNS if not _belongs_to_values(sign, sample, len(plain))]
    if not signs or not plain:
        return np.zeros(0, np.int64)
    cells = table.cells(name)
    starts = [arrow.to_numpy(pc.starts_with(cells, sign), bool) for sign in signs]
    rows = np.flatnonzero(np.logical_or.reduce(starts))
    texts = arrow.take(cells, rows)
    is_data = arrow.matches(texts, rf"(?i)^{SPREADSHEET_ERROR}\s*$")
    if not _holds_amounts_or_periods(table, name, plain):
        is_data = is_data | arrow.matches(texts, r"^#\d")  # As in order #1003, or #3-20 Elm St.
    return rows[~is_data]


def _holds_amounts_or_periods(table: Table, name: str, texts: list[str]) -> bool:
    """Whether a # before a digit cannot mean "number" in this column, given some of its other cells."""
    if table.kind(name) != "number":
        return table.kind(name) == "date"
    meanings = (ACTUAL, MAYBE_ACTUAL, PREDICTED, MAYBE_PREDICTED, CALENDAR, DATE)
    is_named = any(meaning.found_in(name) for meaning in meanings) and not IDENTIFIER.found_in(name)
    return is_named or 2 * sum(map(str.isdecimal, texts)) < len(texts)


def _belongs_to_values(sign: str, sample: list[str], plain_count: int) -> bool:
    """Whether most cells start with the sign, as colours and hashtags do. Before dates, nearly all must."""
    rests = [text.removeprefix(sign) for text in sample if text.startswith(sign)]
    codes = sum(rest[:1].isalnum() and cell_type(rest) is not Cell.DATE for rest in rests)
    return codes > plain_count or len(rests) > 4 * plain_count
