"""The columns that the tables of data rows share."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from regworkbench import words
from regworkbench.analysis.column_format import ColumnFormat
from regworkbench.analysis.residuals.error_scale import is_in_percent, percentage_errors
from regworkbench.analysis.results import Results
from regworkbench.analysis.wording import effects
from regworkbench.analysis.wording.audit import changes, value_text
from regworkbench.analysis.wording.naming import SOURCE_HEADER, has_source_cells, sole_sheet, source_cells
from regworkbench.arrays import Floats, Integers, Rows
from regworkbench.errors import UserError
from regworkbench.gui.widgets.item_model import Field
from regworkbench.tables import Table

_TEXT_LETTERS = 11
_DIGITS = 6
_MARK = re.compile(r"(?<=\d)[.,](?=\d)")


def row_field(table: Table, header: str = "Row") -> Field:
    digits = len(str(table.row_count + 1))
    return Field(
        header,
        lambda rows: [*map(str, table.row_numbers(rows).tolist())],
        max(digits, len(header)),
        is_figure=True,
    )


def text_field(table: Table, column: str, is_figure: bool = False) -> Field:
    return Field(column, lambda rows: table.texts(column, rows), _TEXT_LETTERS, is_figure)


def number_field(header: str, values: Callable[[Rows], Floats], table: Table | None = None) -> Field:
    """Its decimals suit a sample of `table`, or without one, the lines that are asked for together."""

    style = ColumnFormat.of(values(table.sampled_rows), _DIGITS) if table else None

    def texts(rows: Rows) -> list[str]:
        found = values(rows)
        return [*map((style or ColumnFormat.of(found, _DIGITS)).text, found.tolist())]

    return Field(header, texts, 7, is_figure=True)


def name_fields(results: Results) -> list[Field]:
    """The row's number, and each of its keys."""
    table = results.table

    def key_field(key: str) -> Field:
        # Only as wide as it needs, since several keys share the room with the figures.
        longest = table.cached(("longest", key), lambda: max(map(len, table.texts(key, table.sampled_rows))))
        return replace(text_field(table, key), letters=min(longest + 1, _TEXT_LETTERS))

    return [row_field(table, results.row_word.capitalize()), *map(key_field, results.analysis.structure.keys)]


def source_fields(results: Results) -> list[Field]:
    """The row's source cells, or no field for a table that was not rearranged."""
    obvious = f"{sheet}!" if (sheet := sole_sheet(results)) else ""  # the room goes to what differs

    def texts(rows: Rows) -> list[str]:
        return [cells.replace(obvious, "") for cells in source_cells(results, rows)]

    return [Field(SOURCE_HEADER, texts, 12, is_whole=True)] if has_source_cells(results) else []


def through(rows: Rows, fields: Sequence[Field]) -> list[Field]:
    """`fields`, which take rows, for a table whose items are places in `rows`."""

    def texts(field: Field, items: Integers) -> Sequence[str]:
        return field.texts(rows[items])

    return [replace(field, texts=partial(texts, field)) for field in fields]


def typed_field(results: Results, column: str) -> Field:
    """A column of the table, with its numbers in the locale's marks. A corrected cell shows both values."""
    table = results.table
    field = text_field(table, column, table.kind(column) == "number")
    if column not in results.values:
        is_quantity = field.is_figure and column not in results.analysis.structure.keys
        return replace(field, texts=partial(_in_local_marks, results, column)) if is_quantity else field

    def plain(rows: Rows) -> list[str]:
        """A skipped row keeps what was typed, which shows why it was skipped."""
        numbers = number_field(column, lambda rows: results.values[column][rows], table).texts(rows)
        cells = zip(field.texts(rows), numbers, results.basis.usable[rows], strict=True)
        return [number if is_usable and typed else typed for typed, number, is_usable in cells]

    def texts(rows: Rows) -> list[str]:
        shown = set(rows.tolist())
        wanted = [each for each in results.corrections if each.column == column and each.row in shown]
        corrected = {
            each.row: f"{value_text(each.now)} (was {value_text(each.was)})"
            for each in changes(results, wanted)
        }
        return [*map(corrected.get, rows.tolist(), plain(rows))]

    has_corrections = any(each.column == column for each in results.corrections)
    return replace(field, texts=texts, letters=20 if has_corrections else field.letters, column=column)


def _in_local_marks(results: Results, column: str, rows: Rows) -> list[str]:
    """The cells as typed, but for the marks of a file that was written in another locale."""
    table, style = results.table, words.current_style()
    texts = table.texts(column, rows)
    with suppress(UserError):  # a column that can be read two ways stays as typed
        # Asking a column for its mark reads all of it, so the actual values speak for the file first.
        if (table.decimal_mark(results.analysis.actual) or ".") != style.decimal and any(
            map(_MARK.search, texts)
        ):
            mark = table.decimal_mark(column) or "."
            return [
                _MARK.sub(lambda found: style.decimal if found[0] == mark else style.group, text)
                for text in texts
            ]
    return texts


def error_field(results: Results) -> Field:
    """The shown model's error, on the lens's scale."""
    if not is_in_percent(results):
        return number_field("Error", results.errors, results.table)
    return _percent_field("Error (%)", partial(percentage_errors, results))


def _percent_field(header: str, values: Callable[[Rows], Floats]) -> Field:
    def text(value: float) -> str:
        return f"{ColumnFormat(1).text(round(value, 1))}%" if math.isfinite(value) else ""

    return Field(header, lambda rows: [*map(text, values(rows).tolist())], 7, is_figure=True)


def value_fields(results: Results, shares_of: Results) -> list[Field]:
    """Row, keys, actual, predicted, error, and the row's share of the squared error in `shares_of`."""
    analysis = results.analysis

    def value(header: str, column: str) -> Field:
        return replace(
            number_field(header, lambda rows: results.values[column][rows], results.table), column=column
        )

    return [
        *name_fields(results),
        value("Actual", analysis.actual),
        value("Predicted", analysis.model.column),
        error_field(results),
        _percent_field(effects.SHARE_HEADER, lambda rows: 100 * effects.error_shares(shares_of, rows)),
    ]
