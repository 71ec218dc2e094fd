"""Excel's own charts of the scorecards.

A series takes its name from a cell, and a title holds only our words, since a user's text that looks like
a reference would be followed.
"""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from regworkbench.report.elements import Number
from regworkbench.report.excel.sheets import Row

_COLOURS = ("#1F6FB5", "#D9720B", "#0B8F6B", "#A8509B", "#56B4E9", "#882255")
_INK = "#222222"
MOST_SERIES = len(_COLOURS)
_WIDTH, _HEIGHT, _ROW_HEIGHT = 900, 380, 20
_MOST_LABELS = 8
"""Along a line, beyond which they would slant and take the room of the plot."""


class Series(NamedTuple):
    """Lines and columns count from 0. The first column holds the categories."""

    column: int
    lines: range
    name_at: tuple[int, int] | None = None
    """The cell with its name, if that is not the column's header."""
    role: Literal["model", "actual", "target"] = "model"


class SheetChart(NamedTuple):
    kind: Literal["bar", "column", "line"]
    title: str
    sheet: str
    cells: Sequence[Row]
    """The sheet's lines, as far as they are charted."""
    series: Sequence[Series]


def write_charts(book: Any, charts: Sequence[SheetChart]) -> None:
    sheet, line, tops = book.add_worksheet("Charts"), 1, []
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 2)
    sheet.fit_to_pages(1, 0)
    for each in charts:
        chart = book.add_chart({"type": each.kind})
        for place, series in enumerate(each.series):
            chart.add_series(_source(each, series) | _look(each, series, place))
        _set_axes(chart, each)
        chart.set_title({"name": each.title, "name_font": {"size": 13}})
        chart.set_legend({"position": "bottom"})
        height = max(_HEIGHT, 120 + _ROW_HEIGHT * len(each.series[0].lines) * (each.kind == "bar"))
        chart.set_size({"width": _WIDTH, "height": height})
        sheet.insert_chart(line, 1, chart, {"description": each.title})
        tops.append(line - 1)
        line += height // _ROW_HEIGHT + 2
    sheet.set_h_pagebreaks(tops[2::2])


def _source(chart: SheetChart, series: Series) -> dict[str, object]:
    """Its cells, with a copy of what they hold for previews, which draw a chart without reading cells."""
    column, lines, (name_line, name_column) = (
        series.column,
        series.lines,
        series.name_at or (0, series.column),
    )
    return {
        "name": [chart.sheet, name_line, name_column],
        "name_data": _labels([chart.cells[name_line][name_column]]),
        "categories": [chart.sheet, lines[0], 0, lines[-1], 0],
        "categories_data": _labels([chart.cells[line][0] for line in lines]),
        "values": [chart.sheet, lines[0], column, lines[-1], column],
        "values_data": _values(chart, series),
    }


def _labels(cells: Row) -> list[str]:
    """XlsxWriter copies labels such as 007 or INF as numbers, unless one of them has a space."""
    first, *rest = map(str, cells)
    return [f"{first} ", *rest]


def _values(chart: SheetChart, series: Series) -> list[float | None]:
    cells = (chart.cells[line][series.column] for line in series.lines)
    values = (cell.value if isinstance(cell, Number) else cell for cell in cells)
    return [None if isinstance(value, str) or not math.isfinite(value) else value for value in values]


def _look(chart: SheetChart, series: Series, place: int) -> dict[str, object]:
    colour = _COLOURS[place] if series.role == "model" else _INK
    if chart.kind != "line":
        return {"fill": {"color": colour}, "gap": 50}
    pattern = {"width": 1.25, "dash_type": "dash"} if series.role == "target" else {"width": 2}
    return {"line": {"color": colour, **pattern}}


def _set_axes(drawn: Any, chart: SheetChart) -> None:
    shown = np.array([value or 0 for series in chart.series for value in _values(chart, series)])
    values: dict[str, object] = {
        "major_gridlines": {"visible": True, "line": {"color": "#DDE1E6"}},
        "num_format": "#,##0" if np.abs(shown).max() >= 1000 else "General",
    }
    names: dict[str, object] = {"label_position": "low", "text_axis": True}
    if chart.kind == "line":
        step = math.ceil(len(chart.series[0].lines) / _MOST_LABELS)
        names |= {"interval_unit": step, "interval_tick": step}
    elif shown.min() >= 0:
        values["min"] = 0  # Excel would start bars of about one length part of the way up
    if chart.kind == "bar":
        drawn.set_y_axis(names | {"reverse": True, "crossing": "max"})
        drawn.set_x_axis(values)
    else:
        drawn.set_x_axis(names)
        drawn.set_y_axis(values)
