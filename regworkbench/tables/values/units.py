"""Finding a column's unit in its cells or its header."""

import re
from collections import Counter
from collections.abc import Iterable

from regworkbench.tables.values.notation import CURRENCY, notation_like
from regworkbench.tables.values.vocabulary import words_of

_MEASURE = (
    r"[kMGT]?Wh?|[kmµμnp]?[gmlLs]|d[lL]|m?I?U|mEq|mmHg|cfs|cm|t|lbs?|oz|ft|mi|ha|°[CF]?|K|[hkM]?Pa|m?bar|psi|[kM]?J|k?cal|k?V|m?A|k?Hz|dB"
    r"|[mµμn]?mol|pp[mb]|mph|h|min|(?i:secs?|seconds|minutes|hours|hrs|days?|weeks|months?|years?|yr|units?|pcs"
    r"|pieces|count|tonnes|tons|litres|liters|metres|meters|inches|miles|points|percent|dollars|pounds|rupees"
    r"|people|persons|stück|stk|sq ?ft)"
)
_SCALE = r"(?i:k|m|mn|bn|mio\.?|tsd\.?|'?000s?|thousands?|millions?|billions?|lakhs?|crores?)"
_ONE = rf"(?:(?:{_SCALE} ?)?(?:{CURRENCY})(?: ?{_SCALE})?|[%‰]|(?:{_MEASURE})[²³23]?|{_SCALE})"
_UNIT = re.compile(rf"(?:{_ONE}(?:\Z| ?(?:/|per) ?(?!\Z))){{1,2}}")
"""Such as kg or €/MWh. Spelling `_ONE` out twice would add 4 ms to every start."""
_IN_HEADER = re.compile(
    r"[(\[](?:in )?([^()\[\]]+)[)\]]|\bin (\S+)$|(?:^|[ _])([$€£¥₹%]|[A-Z]{3}|[kMG]Wh?|kg)$"
)
_CURRENCY_AS_A_WORD = re.compile(rf"(?:(?<![^\W\d_])|(?<=\b[kmMT]))(?:{CURRENCY})(?![^\W\d_]{{2}})")
_MAJOR_CURRENCIES = frozenset({"usd", "eur", "gbp", "chf", "jpy", "cny", "inr"})
"""Codes that mean a currency even in lower case, anywhere in a header."""

SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}
_TIME_WORDS = {
    "seconds": "seconds secs sec sekunden secondes segundos",
    "minutes": "minutes mins minuten minutos minuti",
    "hours": "hours hrs stunden heures horas",
    "days": "days tage jours dias",
}
_TIME_UNITS = {word: unit for unit, spellings in _TIME_WORDS.items() for word in spellings.split()}
_TIME_SYMBOLS = {"s": "seconds", "min": "minutes", "h": "hours", "d": "days"}
"""These mean a unit only in brackets or in a row of units: "forecast min" is a minimum."""
_SIGNS = str.maketrans("", "", "-–—:=_ ")


def unit_in_cells(texts: Iterable[str]) -> str:
    units = Counter(found.unit for found in map(notation_like, texts) if found.form)
    named = set(units) - {""}
    return named.pop() if len(named) == 1 and 2 * units[""] <= units.total() else ""


def unit_in_header(name: str) -> str:
    """Such as € in "Price (€)". Brackets also hold remarks, so only known units count."""
    texts = ((found[1] or found[2] or found[3]).strip() for found in _IN_HEADER.finditer(name))
    return next((text for text in texts if _UNIT.fullmatch(text)), "")


def currency_in(text: str) -> str:
    """The currency in a unit or a number format, such as € in €/MWh, or ""."""
    found = _CURRENCY_AS_A_WORD.search(text)
    return found[0] if found else ""


def column_currency(name: str, unit: str) -> str:
    """The currency that a column's `unit` or else its header names, or ""."""
    codes = _MAJOR_CURRENCIES.intersection(words_of(name))
    return currency_in(unit or unit_in_header(name)) or (min(codes).upper() if len(codes) == 1 else "")


def time_unit(name: str, unit: str) -> str:
    """The key of `SECONDS_IN` that a column's `unit` or else its header names, or ""."""
    if unit := (unit or unit_in_header(name)).lower():
        return _TIME_SYMBOLS.get(unit) or _TIME_UNITS.get(unit, "")
    *_, before, last = "", "", *words_of(name)
    return "" if before.isdigit() else _TIME_UNITS.get(last, "")  # "forecast 7 days" is a horizon.


def unit_in_row(text: str) -> str | None:
    """The unit in a cell under the header: empty for a rule such as ---, None for anything else."""
    text = text.strip()
    if not text.translate(_SIGNS):
        return ""
    if text[0] + text[-1] in ("()", "[]") and not notation_like(text).form:
        return text[1:-1].strip()
    return text if _UNIT.fullmatch(text) else None
