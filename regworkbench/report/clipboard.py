"""Metrics and rows as tables that paste into Excel and Word."""

import math
import re
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np

from regworkbench import words
from regworkbench.analysis.metrics import reported_metrics
from regworkbench.analysis.results import Results
from regworkbench.analysis.wording.audit import changes, changes_by_row, corrected_count, totals_count
from regworkbench.analysis.wording.effects import filter_text
from regworkbench.analysis.wording.naming import SOURCE_HEADER, has_source_cells, source_cells
from regworkbench.analysis.wording.row_text import row_title
from regworkbench.arrays import Rows
from regworkbench.errors import UserError
from regworkbench.report.elements import Cell, Number, count_cell, metric_cell, number_cell
from regworkbench.report.spreadsheets.csv_text import FORMULA_START
from regworkbench.tables import Ambiguous
from regworkbench.tables.roles.codes import is_code

_MOST_CELLS = 2_000_000


def metrics_to_paste(results: Results) -> tuple[str, str]:
    """As tab-separated text, and as HTML. The row counts, the corrections and the filter always go along."""
    analysis, score, source = results.analysis, results.score, results.source
    scores = results.now_and_before
    rows: list[list[Cell]] = [
        ["Metric", analysis.model.column, *[f"Before {results.edits}"] * (len(scores) - 1), "Unit"]
    ]
    for metric in reported_metrics(results.analysis.lens):
        cells = (metric_cell(metric, metric.of(each)) for each in scores)
        figures = [
            Number(cell.value, metric.figure(cell.value)) if isinstance(cell, Number) else cell
            for cell in cells
        ]
        rows.append([metric.title(score), *figures, metric.unit(analysis.unit)])
    weighting = analysis.weight_column and f"Weighted by {analysis.weight_column}."
    remarks = (
        *(metric.sign for metric in reported_metrics(results.analysis.lens)),
        str(source.counts),
        totals_count(results),
        corrected_count(source),
        *(f"Corrected in row {row_title(source, each.row)}, {each}" for each in changes(source)),
        filter_text(source.analysis),
        weighting,
    )
    rows += [[text] for text in remarks if text]
    return table_to_paste(rows)


def table_to_paste(rows: Sequence[Sequence[Cell]]) -> tuple[str, str]:
    """These cells as tab-separated text, and as HTML."""
    text = _tab_separated(rows)
    body = "".join(f"<tr>{''.join(map(_as_html, row))}</tr>" for row in rows)
    return text, f'<meta charset="utf-8"><table border="1" style="border-collapse: collapse">{body}</table>'


def rows_to_paste(results: Results, rows: Rows) -> str:
    """These rows with their errors, as tab-separated text. Numbers get the locale's decimal mark."""
    table = results.table
    if len(rows) * len(table.names) > _MOST_CELLS:
        raise UserError("That is too much to copy. Export the rows as a CSV file instead.")
    columns: list[Sequence[Cell]] = [
        [*map(count_cell, table.row_numbers(rows).tolist())],
        *(_column_cells(results, name, rows) for name in table.names),
        [*map(number_cell, results.errors(rows).tolist())],
    ]
    header, corrected = [results.row_word.capitalize(), *table.names, "Error"], changes_by_row(results)
    if has_source_cells(results):
        header.append(SOURCE_HEADER)
        columns.append(source_cells(results, rows))
    if np.isin(rows, [*corrected]).any():
        header.append("Correction")
        columns.append([corrected.get(row, "") for row in rows.tolist()])
    return _tab_separated([header, *zip(*columns, strict=True)])


def _column_cells(results: Results, name: str, rows: Rows) -> Sequence[Cell]:
    """The column's cells in these rows, with the corrections that count."""
    corrected = {each.row: number_cell(each.value) for each in results.corrections if each.column == name}
    return [*map(corrected.get, rows.tolist(), _cells_as_read(results, name, rows))]


def _cells_as_read(results: Results, name: str, rows: Rows) -> Sequence[Cell]:
    """Numbers as they were read; codes and everything else as typed."""
    table, analysis = results.table, results.analysis
    texts, is_scored = table.texts(name, rows), name in analysis.scored_columns
    if not is_scored and (
        table.kind(name) != "number" or name in analysis.structure.items or is_code(table, name)
    ):
        return texts
    try:
        numbers = table.numbers(name)[rows].tolist()
    except Ambiguous:
        return texts
    return [  # bare digits have no mark to change, and may be a code
        text if math.isnan(number) or text.strip().isdecimal() else Number(number, text)
        for number, text in zip(numbers, texts, strict=True)
    ]


def _tab_separated(rows: Iterable[Sequence[Cell]]) -> str:
    return "".join("\t".join(map(_as_text, row)) + "\n" for row in rows)


def _as_text(cell: Cell) -> str:
    if isinstance(cell, Number):
        return words.typed(cell.value)
    if re.fullmatch(r"-[\d.,]+%?", cell):  # a negative number, as typed
        return cell
    return re.sub(FORMULA_START.expression + '|^"', r"'\g<0>", " ".join(cell.split()))


def _as_html(cell: Cell) -> str:
    if isinstance(cell, Number):
        return f'<td align="right">{cell.text}</td>'
    # Excel takes a cell in this format as text; other spreadsheets need the word joiner.
    guard = "&#8288;" if re.match(FORMULA_START.expression, cell) else ""
    return f"""<td style='mso-number-format:"\\@"'>{guard}{escape(cell)}</td>"""
