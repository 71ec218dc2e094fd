"""Tables on as many sheets as they need, and the one way in which a cell is written."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from regworkbench.analysis.column_format import decimals_for
from regworkbench.analysis.wording.effects import SHARE_HEADER
from regworkbench.arrays import Floats
from regworkbench.report.elements import Number

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
_CELL_LETTERS = 32_767
_CUT = "… [cut at Excel’s limit]"
Row = Sequence[str | float | Number]
HEADER_LOOK = {"bold": True, "bg_color": "#EEF1F4", "bottom": 1}


def write_sheets(
    book: Any,
    name: str,
    header: Row,
    rows: Iterable[Row],
    frozen_columns: int = 0,
    formats: Sequence[str] = (),
) -> None:
    """Rows that do not fit on one sheet go on "Rows 2", and columns on "Rows, part 2", and so on."""

    def start(title: str) -> list[Any]:
        return [
            _start_sheet(
                book, f"{title}, part {number}" if number > 1 else title, part, frozen_columns, looks
            )
            for number, (part, looks) in enumerate(
                zip_longest(_sheet_wide_parts(header), _sheet_wide_parts(formats), fillvalue=()), 1
            )
        ]

    sheets = start(name)
    for place, row in enumerate(rows):
        full_sheets, line = divmod(place, SHEET_ROWS - 1)
        if full_sheets and not line:
            sheets = start(f"{name} {full_sheets + 1}")
        for sheet, part in zip(sheets, _sheet_wide_parts(row), strict=True):
            write_row(sheet, line + 1, part)


def _sheet_wide_parts(row: Row) -> list[Row]:
    """Each part begins with the first cell, which says what row it is."""
    if len(row) <= SHEET_COLUMNS:
        return [row]
    step = SHEET_COLUMNS - 1
    return [[row[0], *row[start : start + step]] for start in range(1, len(row), step)]


def _start_sheet(book: Any, title: str, header: Row, frozen_columns: int, formats: Row) -> Any:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, frozen_columns)
    for column, text in enumerate(header):
        pattern = formats[column] if formats else "0.0%" if text is SHARE_HEADER else None
        look = book.add_format({"num_format": pattern}) if pattern else None
        least = 30 if column < frozen_columns else 14
        sheet.set_column(column, column, min(max(len(str(text)) + 3, least), 40), look)
    write_row(sheet, 0, header, book.add_format(HEADER_LOOK))
    return sheet


def write_row(sheet: Any, line: int, row: Row, look: Any = None, first_column: int = 0) -> None:
    for column, cell in enumerate(row, first_column):
        if isinstance(cell, Number):
            cell = cell.value if math.isfinite(cell.value) else cell.text
        if not isinstance(cell, str):
            sheet.write_number(line, column, cell, look)
        elif cell:
            text = cell if len(cell) <= _CELL_LETTERS else cell[: _CELL_LETTERS - len(_CUT)] + _CUT
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes it for its own markup
                sheet.write_rich_string(line, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(line, column, text, look)


def number_format(values: Floats) -> str:
    """One count of decimals for a column, which gives its middle value four digits."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes) or not 1e-5 <= (middle := float(np.quantile(sizes, 0.5, method="lower"))) < 1e15:
        return "0.000E+00" if len(sizes) else "General"
    decimals = decimals_for(middle, 4) if (sizes % 1).any() else 0
    return f"#,##0.{'0' * decimals}" if decimals else "#,##0"
