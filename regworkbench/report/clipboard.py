"""The metrics as a table that pastes into Excel and Word."""

import re
from html import escape

from regworkbench import words
from regworkbench.analysis.effects import filter_text
from regworkbench.analysis.metrics import METRICS
from regworkbench.analysis.results import Results
from regworkbench.report.as_csv import FORMULA_START
from regworkbench.report.blocks import Cell, Number, metric_cell


def metrics_to_paste(results: Results) -> tuple[str, str]:
    """As tab-separated text, and as HTML. The row counts and the filter always go along."""
    analysis, score = results.analysis, results.score
    scores = [score, results.before.score] if results.counts.excluded else [score]
    rows: list[list[Cell]] = [
        ["Metric", analysis.model.column, *["Before exclusions"] * (len(scores) - 1), "Unit"]
    ]
    for metric in METRICS:
        cells = (metric_cell(metric, each) for each in scores)
        figures = [
            Number(cell.value, metric.figure(cell.value)) if isinstance(cell, Number) else cell
            for cell in cells
        ]
        rows.append([metric.title(score), *figures, metric.unit(analysis.unit)])
    rows += [[text] for text in (str(results.counts), filter_text(analysis)) if text]
    text = "".join("\t".join(map(_as_text, row)) + "\n" for row in rows)
    body = "".join(f"<tr>{''.join(map(_as_html, row))}</tr>" for row in rows)
    return text, f'<meta charset="utf-8"><table border="1" style="border-collapse: collapse">{body}</table>'


def _as_text(cell: Cell) -> str:
    if isinstance(cell, Number):
        return words.typed(cell.value)
    return re.sub(FORMULA_START + '|^"', r"'\g<0>", " ".join(cell.split()))


def _as_html(cell: Cell) -> str:
    if isinstance(cell, Number):
        return f'<td align="right">{cell.text}</td>'
    # Excel takes a cell in this format as text; other spreadsheets need the word joiner.
    guard = "&#8288;" if re.match(FORMULA_START, cell) else ""
    return f"""<td style='mso-number-format:"\\@"'>{guard}{escape(cell)}</td>"""
