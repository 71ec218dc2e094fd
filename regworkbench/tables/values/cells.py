"""What one cell holds, and what a sample of cells makes a column."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from regworkbench.tables.origin import Kind
from regworkbench.tables.values.date_spellings import DOTTED_MONTH, is_date
from regworkbench.tables.values.notation import notation_like, notations_among
from regworkbench.tables.values.vocabulary import CALENDAR, DATE, names_a_role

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
_FEWEST_TELLING_MONTHS = 3
_PLACEHOLDER = re.compile(
    r"\b(?:not|no(?= (?!of\b)\w)|tb[acd]|to (?:be|come|follow)|pending|awaiting|awaited|unknown|unavailable"
    r"|missing|withheld|suppressed|closed|cancell?ed|offline|failed|later|soon|n/a|nicht|keine?|ausstehend"
    r"|offen|folgt|unbekannt|en attente|à venir|inconnue?|non|pendiente|pendente|sin|não|niet|geen|нет)\b",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(f"{MISSING}|{INFINITE}|{SPREADSHEET_ERROR}", re.IGNORECASE)


def cell_type(text: str) -> Cell:
    return Cell.NUMBER if notation_like(text).form else _other_type(text.strip()[:100])


def cell_types(texts: Sequence[str]) -> list[Cell]:
    """`cell_type` of each, several times sooner where all are numbers."""
    if all(each.form for each in notations_among(texts)):
        return [Cell.NUMBER] * len(texts)
    return [*map(cell_type, texts)]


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


def is_placeholder(text: str) -> bool:
    """Whether these words say that a value is lacking, such as "tbc" or "not measured"."""
    return bool(_PLACEHOLDER.search(text)) or cell_type(text.strip("()[] ")) is Cell.MISSING


def kind_of(texts: Sequence[str], header: str = "") -> Kind | None:
    """None when no cell holds anything. A few words repeated among varied values are placeholders."""
    numbers, dates, words = [], [], []
    for text, held in zip(texts, cell_types(texts), strict=True):
        if held is Cell.NUMBER:
            numbers.append(text)
        elif held is Cell.DATE:
            dates.append(text)
        elif held is Cell.WORDS:
            words.append(text)
    if not (numbers or dates):
        return "text" if words else None
    if _are_months(numbers, header):
        numbers, dates = [], dates + numbers
    distinct = set(words)
    if len({*numbers, *dates}) > 3 * len(distinct) or all(map(is_placeholder, distinct)):
        words = []
    if len(numbers) >= len(dates) + len(words):
        return "number"
    return "date" if len(dates) >= len(words) else "text"


def _are_months(numbers: list[str], header: str) -> bool:
    """Whether all are written like 1.2025, and the header, a leading zero or their variety shows months."""
    months = set()
    for text in numbers:
        if not (found := re.match(DOTTED_MONTH, text.strip())):
            return False
        months.add(found["month"])
    if CALENDAR.found_in(header) or DATE.found_in(header) or any(each[0] == "0" for each in months):
        return True
    return len(months) >= _FEWEST_TELLING_MONTHS and not names_a_role(header)
