"""What one cell holds, and what a sample of cells makes a column."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from regworkbench.tables.date_spellings import is_date
from regworkbench.tables.notation import notation_like
from regworkbench.tables.origin import Kind

MISSING = r"(?:|[-–—.?*_]+|n\.?/?a\.?|[+-]?nan|nat|null|none|nil|missing|<na>|\\n|n\.?/?d\.?|k\.a\.|н/д)"
INFINITE = r"[+\-−]?(?:inf|infinity|∞|\d+(?:[.,]\d*)?e\+?\d{3,})"
SPREADSHEET_ERROR = r"(?:#(?:[^\s!?]+[!?]|n/?[avbd]|н/д|#+)|err:\d+)"


class Cell(Enum):
    BLANK = auto()
    MISSING = auto()
    """A stand-in for a value, such as n/a or #DIV/0!."""
    NUMBER = auto()
    DATE = auto()
    WORDS = auto()


VALUES = (Cell.NUMBER, Cell.DATE)
_NO_VALUE = re.compile(f"{MISSING}|{INFINITE}|{SPREADSHEET_ERROR}", re.IGNORECASE)


def cell_type(text: str) -> Cell:
    return Cell.NUMBER if notation_like(text).form else _other_type(text.strip()[:100])


@lru_cache(maxsize=1 << 12)
def _other_type(text: str) -> Cell:
    if not text:
        return Cell.BLANK
    if _NO_VALUE.fullmatch(text):
        return Cell.MISSING
    return Cell.DATE if is_date(text) else Cell.WORDS


def is_name(text: str) -> bool:
    """Whether this could head a column, unlike a reading such as <LOQ."""
    return cell_type(text) is Cell.WORDS and text.lstrip()[0] not in "<>≤≥"


def kind_of(texts: Iterable[str]) -> Kind | None:
    """None when no cell holds anything."""
    counts = Counter(map(cell_type, texts))
    numbers, dates, words = counts[Cell.NUMBER], counts[Cell.DATE], counts[Cell.WORDS]
    if not numbers + dates + words:
        return None
    if numbers >= dates + words:
        return "number"
    return "date" if dates >= words else "text"
