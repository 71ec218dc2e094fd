"""Finding what separates the cells of a text file."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import compress, islice, pairwise
from typing import NamedTuple

from regworkbench.errors import UserError
from regworkbench.tables.guess import Guess
from regworkbench.tables.options import ALIGNED
from regworkbench.tables.values.cells import VALUES, cell_type

DELIMITERS = ("\t", ";", ",", "|")
SEP_LINE = re.compile(rb'"?sep=([!-~\t])"?[;,\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
"""Tells Excel the delimiter. Excel does not show it as a row."""

_NAMES = {"tab": "\t", "\\t": "\t", "space": ALIGNED, "comma": ",", "semicolon": ";", "bar": "|"}
_PLURALS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", ALIGNED: "spaces"}
_OPTION_VALUES = {sign: name for name, sign in reversed(_NAMES.items())}
_QUOTED_CELL = r'(?<![^\t;,|\r\n]) *+"(?:[^"]++|"")*+" *+(?![^\t;,|\r\n])'
_RECORD = re.compile(rf"(?:{_QUOTED_CELL}|[^\t;,|\r\n]++|[\t;,|])++")
_CELLS_AT_EACH_END = 50


class _Fit(NamedTuple):
    """How well a delimiter splits the rows. A matching header outranks any amount of numbers."""

    has_header: bool
    value_length: int


def checked_delimiter(delimiter: str) -> str:
    delimiter = _NAMES.get(delimiter.lower(), delimiter)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n\0':
        raise UserError(
            f"“{delimiter}” cannot separate cells. Give one character, such as a comma or a semicolon."
        )
    return delimiter


def first_records(text: str, count: int) -> list[str]:
    """The first rows that are not empty. A line break inside a quoted cell does not end a row."""
    return [found[0] for found in islice(_RECORD.finditer(text), count) if found[0].strip()]


def find_delimiter(records: list[str]) -> tuple[str, tuple[Guess, ...]]:
    """The delimiter, and a guess if another fits nearly as well.

    It is the one that gives the rows a header of their own width, and then the one that turns most
    of the text into numbers and dates. Counting delimiters, as sniffers do, is misled by decimal
    commas, so they decide only where no split gives a number.
    """
    chosen = records if len(records) <= 60 else records[:30] + records[-30:]
    lines = [re.sub(_QUOTED_CELL, _without_delimiters, record) for record in chosen]
    text = "\n".join(lines)
    splits = {sign: [line.split(sign) for line in lines] for sign in DELIMITERS if sign in text}
    signs = list(splits)
    # Split at its decimal commas, a row such as "a;1,5;2" shows no number, and yet it is no header.
    holds_values = [any(map(_row_value_length, rows)) for rows in zip(*splits.values(), strict=True)]
    data_lines = {*compress(range(len(lines)), holds_values)}
    fits = {sign: fit for sign, rows in splits.items() if (fit := _fit(rows, data_lines)).value_length}
    if not fits or (max(fits, key=fits.__getitem__) == "," and _has_commas_only_in_numbers(lines)):
        by_spaces = _fit([line.split() for line in lines])
        fits |= {ALIGNED: by_spaces} if by_spaces.value_length else {}
    if not fits:
        return (_sniffed(text) if len(signs) > 1 else None) or next(iter(signs), ","), ()
    best, *others = sorted(fits, key=fits.__getitem__, reverse=True)
    close = fits[best]._replace(value_length=fits[best].value_length * 2 // 3)
    return best, tuple(_guess(best, other) for other in others[:1] if fits[other] > close)


def _guess(chosen: str, other: str) -> Guess:
    return Guess(
        f"The cells were split at {_PLURALS[chosen]}. Splitting at {_PLURALS[other]} fits nearly as well.",
        f"Split at {_PLURALS[other]}",
        "delimiter",
        _OPTION_VALUES[other],
        is_minor=True,
    )


def value_length(cells: Iterable[str]) -> int:
    """How many characters stand in cells that are numbers or dates."""
    return sum(len(cell.strip()) for cell in cells if cell_type(cell) in VALUES)


def _without_delimiters(quoted: re.Match[str]) -> str:
    """A stand-in for a quoted cell, which is a number if the cell holds a value."""
    length = value_length([quoted[0].strip()[1:-1]])
    return "1" * length if length else "text"


def _row_value_length(row: list[str]) -> int:
    ends = row[:_CELLS_AT_EACH_END] + row[_CELLS_AT_EACH_END:][-_CELLS_AT_EACH_END:]
    return value_length(ends) if len(row) > 1 else 0


def _fit(rows: list[list[str]], data_lines: Collection[int] = ()) -> _Fit:
    """`data_lines` are the positions of the rows that cannot be the header."""
    lengths = [*map(_row_value_length, rows)]
    widths = Counter(len(row) for row, length in zip(rows, lengths, strict=True) if length)
    if not widths or 4 * widths.total() < len(rows):
        return _Fit(False, 0)
    width = widths.most_common(1)[0][0]
    has_header = any(
        not lengths[at] and lengths[at + 1] and len(below) == width and _is_as_wide(row, below)
        for at, (row, below) in enumerate(pairwise(rows))
        if at not in data_lines
    )
    return _Fit(has_header, sum(lengths))


def _is_as_wide(header: list[str], row: list[str]) -> bool:
    """Empty cells at the end of either make no difference."""
    return len(header) > 1 and not any(header[len(row) :] + row[len(header) :])


def _has_commas_only_in_numbers(lines: list[str]) -> bool:
    return 2 * sum(bool(re.search(r"\D,|,\D", line)) for line in lines) < len(lines)


def _sniffed(text: str) -> str | None:
    import clevercsv

    try:
        dialect = clevercsv.Sniffer().sniff(text[:10_000], delimiters=list(DELIMITERS))
    except clevercsv.Error:
        return None
    return str(dialect.delimiter) if dialect else None
