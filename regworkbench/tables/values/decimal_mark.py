"""Choosing a column's decimal mark: by its own rows, then the file's other columns, then custom."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from regworkbench import words
from regworkbench.arrays import Floats, Mask
from regworkbench.progress import Progress
from regworkbench.tables.guess import Guess
from regworkbench.tables.options import ALIGNED, Ambiguous, Reading
from regworkbench.tables.values.column_scan import scan_column
from regworkbench.tables.values.column_set import ColumnSet
from regworkbench.tables.values.notation import CURRENCY, Form
from regworkbench.tables.values.numbers import Scan, scan
from regworkbench.tables.values.units import unit_in_cells
from regworkbench.tables.values.vocabulary import CALENDAR, CODE, DATE, IDENTIFIER, names_a_role

# Such files are written by programs, or in places where the point marks decimals.
_POINT_DELIMITERS = (",", ALIGNED)
_POINT_CURRENCIES = ("$", "US$", "£", "¥", "₹", "Rs", "Rs.", "円", "元", "₩", "원")
_SWISS_CURRENCIES = ("CHF", "Fr", "Fr.")
_LABELS = (CALENDAR, CODE, DATE, IDENTIFIER)
_DOTTED_LABEL = re.compile(r"\d+\.|\d\d?\.(?:19|20)\d\d|(?:10|172|192)(?:\.\d+){3}")
"""A rank such as 3., a month or a network address."""
_MARK_NAMES = {".": "point", ",": "comma"}
_OUTVOTES = 4
"""One mark settles a column that shows both when it is this many times as common."""


class Numbers(NamedTuple):
    values: Floats
    mark: str | None
    """The decimal mark under which they were read. None where the column holds stored numbers only."""
    units: frozenset[str]
    """As in `Scan`."""
    guess: Guess | None = None
    """Where cells such as 1.234 could be read in two ways, and the column said little or nothing."""


def read_numbers(columns: ColumnSet, name: str, progress: Progress) -> Numbers:
    """The cells of a column that were typed as text. Raises `Ambiguous` where nothing shows the mark."""
    column = columns.columns[name]
    asked = column.dialect.decimal
    is_as_written = column.dialect.delimiter in _POINT_DELIMITERS and _likely_mark(columns, name) == "."
    if asked == "." or (not asked and (is_as_written or _sampled_mark(columns, name) == ".")):
        found = scan_column(column, progress, expect_points=True)
        if asked or not (found.count(Form.COMMA) or found.count(Form.COMMA_OR_THOUSANDS)):
            return Numbers(found.settle("."), ".", found.units)
    found = scan_column(column, progress)
    mark, evidence = (asked, "") if asked else _choose(columns, name, found)
    guess = _guess(columns, name, found, mark, evidence) if evidence else None
    return Numbers(found.settle(mark), mark, found.units, guess)


def mark_in_samples(columns: ColumnSet) -> str | None:
    """The mark asked for, or else the one that the first columns show, if they agree."""
    return columns.asked.decimal or _agreed(_sampled_mark(columns, name) for name in columns.names[:20])


def _agreed(marks: Iterable[str | None]) -> str | None:
    shown = set(marks) - {None}
    return shown.pop() if len(shown) == 1 else None


def shown_mark(found: Scan) -> str | None:
    points, commas = found.count(Form.POINT), found.count(Form.COMMA)
    if points and points >= _OUTVOTES * commas:
        return "."
    return "," if commas and commas >= _OUTVOTES * points else None


def _sampled_mark(columns: ColumnSet, name: str) -> str | None:
    sample = columns.sample(name)
    return sample.dialect.decimal or columns.cached(
        ("sampled mark", name), lambda: shown_mark(scan(sample.typed_text())) if sample.is_text else None
    )


def witnesses(columns: ColumnSet, name: str) -> list[str]:
    """The other columns that can show which decimal mark this one has."""
    return [other for other in _amount_columns(columns, columns.sample(name).dialect.file) if other != name]


def _amount_columns(columns: ColumnSet, file: int) -> list[str]:
    """A file's number columns, without those where a point is no decimal mark, as in 03.2024."""
    return columns.cached(
        ("amount columns", file),
        lambda: [name for name in columns.typed_columns(file, "number") if not _holds_labels(columns, name)],
    )


def _holds_labels(columns: ColumnSet, name: str) -> bool:
    if names_a_role(name):
        return False
    texts = [text.strip() for text in columns.sample_texts(name)[:8] if text.strip()]
    return any(each.found_in(name) for each in _LABELS) or (
        bool(texts) and all(map(_DOTTED_LABEL.fullmatch, texts))
    )


def _likely_mark(columns: ColumnSet, name: str) -> str | None:
    """The mark that the samples suggest: the column's own, the other columns', or the format's."""
    if own := _sampled_mark(columns, name):
        return own
    others = _marks_beside(columns, name, _sampled_mark)
    return _agreed(others) if others else "." if _points_are_usual(columns, name) else None


def _marks_beside(columns: ColumnSet, name: str, mark_of: Callable[[ColumnSet, str], str | None]) -> set[str]:
    """The marks that `mark_of` finds in the column's witnesses. One look serves all columns of a file."""
    dialect = columns.sample(name).dialect
    candidates = _amount_columns(columns, dialect.file)
    # Between commas, "1,3" may be a list. Only a column that is scored can show a decimal comma there.
    may_be_lists = dialect.delimiter == "," and len(candidates) > 2 and names_a_role(name)

    def find() -> dict[str, list[str]]:
        shown_by: dict[str, list[str]] = {}
        for other in candidates:
            is_trusted = not may_be_lists or names_a_role(other) or _sampled_mark(columns, other) != ","
            if is_trusted and (mark := mark_of(columns, other)):
                shown_by.setdefault(mark, []).append(other)
        return shown_by

    shown_by = columns.cached(("marks shown", mark_of, dialect.file, may_be_lists), find)
    return {mark for mark, names in shown_by.items() if names != [name]}


def _points_are_usual(columns: ColumnSet, name: str) -> bool:
    sample = columns.sample(name)
    found = scan(sample.text())
    if sample.dialect.delimiter not in _POINT_DELIMITERS or found.count(Form.COMMA_OR_THOUSANDS):
        return False
    # 1.250 € is no more likely to have three decimals than to be a European's 1250.
    is_usual_unit = unit_in_cells(sample.text().to_pylist()) in ("", "%", *_POINT_CURRENCIES)
    return is_usual_unit and not _continues_the_hundreds(found)


def _choose(columns: ColumnSet, name: str, found: Scan) -> tuple[str, str]:
    """The decimal mark and, where it is a guess, the evidence for it as a clause."""
    doubtful = int(np.count_nonzero(_doubtful(found)))
    if own := shown_mark(found):
        shown = found.count(Form.POINT if own == "." else Form.COMMA)
        grouped = found.count(Form.COMMA_OR_THOUSANDS if own == "." else Form.POINT_OR_THOUSANDS)
        if grouped <= _OUTVOTES * shown:
            return own, ""
        if own == "," and columns.sample(name).dialect.delimiter == ",":
            raise _undecided(columns, name, found)  # One slip must not multiply a whole column by 1,000.
        row, text = _example(columns, name, found.has(Form.POINT if own == "." else Form.COMMA))
        return own, f"row {columns.row_numbers([row])[0]} has {text}"
    if found.count(Form.POINT):
        raise _mixed(columns, name, found)
    if not doubtful:
        return ".", ""
    likely = _likely_mark(columns, name)
    if mark := _agreed(_marks_beside(columns, name, _sampled_mark if likely else _shown_in_full)):
        return mark, f"the file’s other columns have decimal {_MARK_NAMES[mark]}s"
    if likely:
        return ".", ""
    if mark := _by_custom(columns, name, found) or _agreed(_marks_beside(columns, name, _sampled_custom)):
        return mark, "the currency or the whole numbers beside it suggest so"
    raise _undecided(columns, name, found)


def _guess(columns: ColumnSet, name: str, found: Scan, mark: str, evidence: str) -> Guess:
    grouped = found.has(Form.COMMA_OR_THOUSANDS if mark == "." else Form.POINT_OR_THOUSANDS)
    row, text = _example(columns, name, grouped if grouped.any() else _doubtful(found))
    small, large = words.number(found.values[row], 15), f"{found.values[row] * 1000:.0f}"
    other = "," if mark == "." else "."
    if grouped.any():
        text = f"In {words.quoted(name)}, {text} is read as the whole number {large}, because {evidence}."
        return Guess(text, "Read it with decimals", "decimal", other)
    text = f"In {words.quoted(name)}, {text} is read as {small} with decimals, because {evidence}."
    return Guess(text, f"Read it as {large}", "decimal", other, is_minor=True)


def _shown_in_full(columns: ColumnSet, name: str) -> str | None:
    return columns.cached(("mark", name), lambda: shown_mark(scan(columns.columns[name].typed_text())))


def _sampled_custom(columns: ColumnSet, name: str) -> str | None:
    return _by_custom(columns, name, scan(columns.sample(name).typed_text()))


def _doubtful(found: Scan) -> Mask:
    return found.forms >= np.uint8(Form.POINT_OR_THOUSANDS)


def _by_custom(columns: ColumnSet, name: str, found: Scan) -> str | None:
    """The mark under which $1,234, 1.234 €, or 1,234 among values such as 870 and 955, is whole."""
    points, commas = found.count(Form.POINT_OR_THOUSANDS), found.count(Form.COMMA_OR_THOUSANDS)
    if bool(points) == bool(commas):
        return None
    delimiter, unit = columns.sample(name).dialect.delimiter, columns.unit(name)
    if points:
        # Semicolons alone prove nothing here: programs and the Swiss write them beside decimal points.
        is_money = unit not in _POINT_CURRENCIES + _SWISS_CURRENCIES and re.fullmatch(CURRENCY, unit)
        return "," if delimiter == ";" and (is_money or _continues_the_hundreds(found)) else None
    is_grouped = is_among_hundreds(found) if delimiter == "," else _continues_the_hundreds(found)
    return "." if is_grouped or (unit in _POINT_CURRENCIES and delimiter != ";") else None


def is_among_hundreds(found: Scan) -> bool:
    """Whether the doubtful cells, read with decimals, would be far below the column's whole numbers."""
    bare, doubtful = _bare_and_doubtful(found)
    if not len(doubtful) or len(np.unique(bare)) < 2 or bare.max() >= 1000:
        return False
    return bool(np.median(bare) >= 20 * np.median(doubtful))


def _continues_the_hundreds(found: Scan) -> bool:
    """Whether, read as thousands, they would also go on from where the whole numbers end."""
    bare, doubtful = _bare_and_doubtful(found)
    return is_among_hundreds(found) and bool(1000 * doubtful.min() < 2 * bare.max())


def _bare_and_doubtful(found: Scan) -> tuple[Floats, Floats]:
    bare = np.abs(found.values[found.has(Form.EITHER)])
    return bare[bare > 0], np.abs(found.values[_doubtful(found)])


def _example(columns: ColumnSet, name: str, rows: Mask) -> tuple[int, str]:
    row = int(rows.argmax())
    return row, columns.texts(name, [row])[0].strip()


def _undecided(columns: ColumnSet, name: str, found: Scan) -> Ambiguous:
    row, text = _example(columns, name, _doubtful(found))
    is_comma = found.forms[row] == Form.COMMA_OR_THOUSANDS
    small = Reading("," if is_comma else ".", f"{text} is {found.values[row]:g}, with decimals")
    large = Reading("." if is_comma else ",", f"{text} is {found.values[row] * 1000:.0f}, a whole number")
    return Ambiguous(
        f"In the column {words.quoted(name)}, "
        f"nothing shows whether the {'comma' if is_comma else 'point'} in {text} "
        f"(row {columns.row_numbers([row])[0]}) is a decimal mark or separates thousands.",
        "decimal",
        (small, large),
    )


def _mixed(columns: ColumnSet, name: str, found: Scan) -> Ambiguous:
    point_row, point = _example(columns, name, found.has(Form.POINT))
    comma_row, comma = _example(columns, name, found.has(Form.COMMA))
    first, second = columns.row_numbers([point_row, comma_row])
    return Ambiguous(
        (
            f"The column {words.quoted(name)} mixes decimal marks: "
            f"row {first} has {point} and row {second} has {comma}."
        ),
        "decimal",
        (
            Reading(".", f"{point} is {found.values[point_row]:.15g}, and {comma} is skipped"),
            Reading(",", f"{comma} is {found.values[comma_row]:.15g}, and {point} is skipped"),
        ),
    )


def sample_numbers(columns: ColumnSet, name: str) -> Floats:
    """The values of a column's sample under its likeliest mark. Good enough for guessing, not for scoring."""
    sample = columns.sample(name)
    stored = sample.stored_numbers()
    if stored is not None and not sample.is_text:
        return stored
    found = scan(sample.typed_text())
    by_custom = "," if sample.dialect.delimiter == ";" else "."
    values = found.settle(sample.dialect.decimal or shown_mark(found) or columns.options.decimal or by_custom)
    return values if stored is None else np.fmax(values, stored)
