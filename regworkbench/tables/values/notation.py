"""The ways in which one number is written."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache


class Form(IntEnum):
    """What a cell shows about the decimal mark."""

    NOT_A_NUMBER = 0
    EITHER = 1
    """Such as 12, or 1 234."""
    POINT = 2
    """Such as 1.5, or 1,234,567."""
    COMMA = 3
    POINT_OR_THOUSANDS = 4
    """Such as 1.234."""
    COMMA_OR_THOUSANDS = 5


@dataclass(frozen=True)
class Notation:
    form: Form = Form.NOT_A_NUMBER
    template: bytes = b""
    """The text as a plain number without its sign, byte for byte, with 0 for each byte to leave out."""
    negative: bool = False
    unit: str = ""


CURRENCY = (
    r"(?:US|AU?|CA?|NZ|HK|MX|NT|R|S)?\$|[€£¥₹₽₩₺₪₫₴₦₱฿¢円元원]|R(?=\s)|RM|Rp|Ft|zł|Kč|lei|[Ee]uros?"
    r"|(?:Rs|kr|Kr|Fr|руб|грн|лв|р)\.?"
    r"|USD|EUR|GBP|JPY|CNY|RMB|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|UAH|TRY|TL|BRL|MXN"
    r"|ZAR|KRW|SGD|HKD|AED|SAR|ILS|IDR|THB|MYR|PHP|NGN|ARS|CLP|COP"
)
_UNIT = re.compile(rf"{CURRENCY}|[%‰]")
_AFFIX = rf"""(?:{_UNIT.pattern}|[ ()+\-'="])*+"""
_DECORATED = re.compile(
    rf"(?P<before>{_AFFIX})(?P<digits>\d(?:[ '.,]?\d)*+[.,]?|[.,]\d+)"
    rf"(?P<power>[eE][+-]?\d+)?(?P<after>{_AFFIX})"
)
_PRINTED_BY_CODE = re.compile(
    r" *(?:(?:(?:tf\.)?[tT]ensor|array|(?:np|numpy)\.\w+|Decimal)\('?|\[ *)++"
    r"(?P<before>[+-]?)(?P<digits>\d+\.?\d*|\.\d+)(?P<power>[eE][+-]?\d+)?"
    r"(?= *['\]),])[ '\]]*(?:, *\w+=.*\)|\))?[ \]]*"
)
_ACCOUNTING_ZERO = rf" *(?:({CURRENCY}) *-|- +({CURRENCY})) *"
_IS_NEGATIVE = {"#": False, "+#": False, "'#": False, "'#'": False, '="#"': False}
_IS_NEGATIVE |= {"-#": True, "#-": True, "(#)": True, "'-#": True, "'-#'": True, '="-#"': True}
_DIGITS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}([ '{group}])\d{{3}}(?:\1\d{{3}})*"
        rf"|[1-9]\d?(?:[ {group}]\d\d)+[ {group}]\d{{3}})"
        rf"(?:[{mark}]\d*)?"
    )
    for mark, group in (".,", ",.")
}
_LOOKALIKES = {
    **dict.fromkeys("−–‒‐‑－﹣", "-"),
    **dict.fromkeys("’‘ʼ´`٬", "'"),
    **dict.fromkeys("\0\u200b\u200e\u200f\u202a\u202c\u2060\ufeff", " "),
    **dict(zip("．，＋％（）￥＄٫٪", ".,+%()¥$.%", strict=True)),
}
_LONGEST = 400
_NINES = str.maketrans("012345678", "9" * 9)


def notation_like(text: str) -> Notation:
    """Whether `text` is a number, and in what unit. Quick, as texts alike but for digits share the answer."""
    return notation(text.translate(_NINES))


def notations_among(texts: Sequence[str]) -> Iterator[Notation]:
    """Like `notation_like`, once for each shape that the texts have."""
    shapes = "\n".join(texts).translate(_NINES).split("\n")
    return map(notation, set(shapes)) if len(shapes) == len(texts) else map(notation_like, texts)


@lru_cache(maxsize=1 << 14)
def notation(text: str) -> Notation:
    if len(text) > _LONGEST:
        return Notation()
    plain = "".join(map(_plain, text))
    if found := _PRINTED_BY_CODE.fullmatch(plain):
        form = Form.POINT if "." in found["digits"] else Form.EITHER
        return Notation(form, _template(text, found, "."), found["before"] == "-")
    if found := _DECORATED.fullmatch(plain):
        return _decorated(text, found)
    if "-" in (plain.strip()[:1], plain.strip()[-1:]) and (found := re.fullmatch(_ACCOUNTING_ZERO, plain)):
        return Notation(Form.EITHER, b"0".ljust(len(text.encode()), b"\0"), unit=found[1] or found[2])
    return Notation()


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return " " if character.isspace() else _LOOKALIKES.get(character, character)


def _decorated(text: str, found: re.Match[str]) -> Notation:
    digits, after = found["digits"], found["after"]
    if digits[-1] in ".," and after.startswith("-"):
        after = after.lstrip("-")  # The dash in 120,- stands for no cents.
    elif digits[-1] == ",":
        return Notation()
    around = f"{found['before']}#{after}"
    unit = _UNIT.search(around)
    negative = _IS_NEGATIVE.get(_UNIT.sub("", around, count=1).replace(" ", ""))
    form = _form(digits, has_power=bool(found["power"]))
    if negative is None or form is Form.NOT_A_NUMBER:
        return Notation()
    mark = "," if form in (Form.COMMA, Form.COMMA_OR_THOUSANDS) else "."
    return Notation(form, _template(text, found, mark), negative, unit[0] if unit else "")


def _form(digits: str, has_power: bool) -> Form:
    point, comma = (_DIGITS[mark].fullmatch(digits) for mark in ".,")
    if not (point and comma):
        return Form.POINT if point else Form.COMMA if comma else Form.NOT_A_NUMBER
    if "." in digits:
        return Form.POINT if has_power else Form.POINT_OR_THOUSANDS
    if "," in digits:
        return Form.COMMA if has_power else Form.COMMA_OR_THOUSANDS
    return Form.EITHER


def _template(text: str, found: re.Match[str], mark: str) -> bytes:
    digits = "".join("." if sign == mark else sign if sign.isdigit() else "\0" for sign in found["digits"])
    kept = ("\0" * found.start("digits") + digits + (found["power"] or "")).ljust(len(text), "\0")
    sized = (sign.ljust(len(typed.encode()), "\0") for sign, typed in zip(kept, text, strict=True))
    return "".join(sized).encode()
