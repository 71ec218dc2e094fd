"""Finding what separates the cells of a text file."""

import csv
import re
from collections import Counter
from collections.abc import Iterable

from regworkbench.errors import UserError
from regworkbench.tables.cells import VALUES, cell_type
from regworkbench.tables.options import ALIGNED

DELIMITERS = ("\t", ";", ",", "|")
SEP_LINE = re.compile(rb'"?sep=([!-~\t])"?[;,\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
"""Tells Excel the delimiter. Excel does not show it as a row."""

_NAMES = {"tab": "\t", "\\t": "\t", "space": ALIGNED, "comma": ",", "semicolon": ";"}
_HEADER_BONUS = 3


def checked_delimiter(delimiter: str) -> str:
    delimiter = _NAMES.get(delimiter.lower(), delimiter)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
        raise UserError(
            f"“{delimiter}” cannot separate cells. Give one character, such as a comma or a semicolon."
        )
    return delimiter


def find_delimiter(head: list[str]) -> str:
    """The one that turns most of the text into numbers and dates.

    Counting delimiters, as sniffers do, is misled by decimal commas, so they decide only where no
    split gives a number.
    """
    filled = [line[:2000] for line in head if line.strip()]
    lines = filled if len(filled) <= 60 else filled[:30] + filled[-30:]
    text = "\n".join(lines)
    scores = {sign: _score([_split(line, sign) for line in lines]) for sign in DELIMITERS if sign in text}
    best = max(scores, key=scores.__getitem__, default=",")
    if not scores.get(best) or (best == "," and _has_commas_only_in_numbers(lines)):
        by_spaces = _score([line.split() for line in lines])
        if by_spaces > scores.get(best, 0):
            return ALIGNED
    return best if scores.get(best) or len(scores) < 2 else _sniffed(text) or best


def value_length(cells: Iterable[str]) -> int:
    """How many characters stand in cells that are numbers or dates."""
    return sum(len(cell.strip()) for cell in cells if cell_type(cell) in VALUES)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _score(rows: list[list[str]]) -> int:
    lengths = [value_length(row) if len(row) > 1 else 0 for row in rows]
    widths = Counter(len(row) for row, length in zip(rows, lengths, strict=True) if length)
    if 4 * widths.total() < len(rows):
        return 0
    width = widths.most_common(1)[0][0] if widths else 0
    has_header = any(len(row) == width and not length for row, length in zip(rows, lengths, strict=True))
    return sum(lengths) * (_HEADER_BONUS if has_header else 1)


def _has_commas_only_in_numbers(lines: list[str]) -> bool:
    return 2 * sum(bool(re.search(r"\D,|,\D", line)) for line in lines) < len(lines)


def _sniffed(text: str) -> str | None:
    import clevercsv

    try:
        dialect = clevercsv.Sniffer().sniff(text[:10_000], delimiters=list(DELIMITERS))
    except clevercsv.Error:
        return None
    return str(dialect.delimiter) if dialect else None
