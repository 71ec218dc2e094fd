"""The sheet that is read: the report's text and tables, one below the other."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from regworkbench.report.elements import Cell, Element, Listing, Number, Text
from regworkbench.report.excel.sheets import HEADER_LOOK, SHEET_COLUMNS, number_format, write_row

_TEXT_SIZES = {"title": 16, "lead": 13, "heading": 12}
_LETTERS, _LINE_HEIGHT, _MOST_HEADER_LINES = 22, 15, 4


def write_summary(book: Any, elements: Iterable[Element]) -> None:
    sheet, line = book.add_worksheet("Summary"), 0
    sheet.hide_gridlines(2)
    sheet.set_column(0, 1, 34)
    sheet.set_column(2, SHEET_COLUMNS - 1, _LETTERS)
    look = cache(lambda **style: book.add_format(style))
    for element in elements:
        if isinstance(element, Text):
            line += element.style == "heading"
            size = _TEXT_SIZES.get(element.style)
            write_row(sheet, line, [element.text], size and look(bold=True, font_size=size))
            line += 1
        elif isinstance(element, Listing):
            if element.header:  # not every program makes room for wrapped text by itself
                header_lines = max(len(textwrap.wrap(text, _LETTERS - 2)) for text in element.header)
                sheet.set_row(line, _LINE_HEIGHT * min(header_lines, _MOST_HEADER_LINES))
            for row in filter(None, (element.header, *_with_remarks(element.rows))):
                for column, cell in enumerate(row):
                    style: dict[str, object] = {"align": "right" if column in element.figures else "left"}
                    if row is element.header:
                        style |= {**HEADER_LOOK, "text_wrap": True}
                    elif isinstance(cell, Number) and column in element.figures:
                        style["num_format"] = number_format(np.array([cell.value]))
                    write_row(sheet, line, [cell], look(**style), column)
                line += 1


def _with_remarks(rows: Iterable[Sequence[Cell]]) -> Iterator[Sequence[Cell]]:
    """Each remark goes at the end of the first row that needs it."""
    said = {""}
    for row in rows:
        remarks = {cell.remark for cell in row if isinstance(cell, Number)} - said
        said |= remarks
        yield [*row, *sorted(remarks)]
