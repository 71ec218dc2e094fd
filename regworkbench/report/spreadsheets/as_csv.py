"""The CSV of the metrics, and that of every row."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from regworkbench.analysis.metrics import reported_metrics
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Value
from regworkbench.analysis.skipped import find_skipped
from regworkbench.analysis.wording.audit import changes, rows_of
from regworkbench.analysis.wording.effects import exclusion_reasons
from regworkbench.analysis.wording.naming import (
    has_source_cells,
    row_name_array,
    row_names,
    source_cell_array,
)
from regworkbench.arrays import slices
from regworkbench.insights.groups.scorecard import Scorecard
from regworkbench.insights.side_by_side import SUMMARY_METRICS, Summary, set_summaries, target_summaries
from regworkbench.progress import Progress, part_of
from regworkbench.report import sections
from regworkbench.report.document import Report
from regworkbench.report.notes import notes_on
from regworkbench.report.spreadsheets.csv_text import csv_header, csv_lines
from regworkbench.report.spreadsheets.row_export import Cells, RowExport, row_header
from regworkbench.tables import arrow
from regworkbench.tables.parallel import in_parallel

_HEADER = ("kind", "name", "model", "value", "before_exclusions", "unit", "row", "id", "note")
_EXCLUSIONS_AT_ONCE = 50_000


def write_metrics_csv(report: Report, file: BinaryIO, progress: Progress) -> None:
    """One fact to a line: the metrics, the row counts, the source, every group, correction and exclusion."""
    results = report.results.source
    analysis = results.analysis
    header = (*_HEADER, "source_cells") if has_source_cells(results) else _HEADER
    file.write(csv_header(header))
    facts = [*_facts(report), *_corrections(results)]
    file.write(csv_lines([_cells([fact.get(name) for fact in facts]) for name in header]))
    if card := report.scorecard(part_of(progress, 0, 0.1)):
        _write_groups(file, header, card, part_of(progress, 0.1, 0.5))
        progress = part_of(progress, 0.5, 1)

    parts = [*slices(len(analysis.exclusions), _EXCLUSIONS_AT_ONCE)]
    _write_in_parts(file, partial(_exclusions, results, header), parts, progress)


def write_rows_csv(report: Report, file: BinaryIO, progress: Progress) -> None:
    results = report.results.source
    file.write(csv_header(row_header(results)))
    rows = RowExport(results)
    _write_in_parts(file, rows.piece, rows.parts(), progress)


def _write_in_parts(
    file: BinaryIO, columns_of: Callable[[slice], Sequence[Cells]], parts: Sequence[slice], progress: Progress
) -> None:
    for done, lines in enumerate(in_parallel(lambda part: csv_lines(columns_of(part)), parts), 1):
        file.write(lines)
        progress(done / len(parts))


def _exclusions(results: Results, header: Sequence[str], part: slice) -> list[Cells]:
    analysis = results.analysis
    rows = analysis.exclusions.rows[part]
    errors = results.errors(rows)
    same = {"kind": "exclusion", "name": "residual", "model": analysis.model.column, "unit": analysis.unit}
    columns = {name: _repeated(same.get(name, ""), len(rows)) for name in header}
    columns["value"] = Cells(np.where(np.isfinite(errors), errors, np.nan), None)
    columns["row"] = Cells(results.table.row_numbers(rows).astype(float), None)
    columns["note"] = Cells(None, pa.array(exclusion_reasons(results, part), pa.string()))
    if analysis.structure.keys:
        columns["id"] = Cells(None, row_name_array(results, rows))
    if "source_cells" in header:
        columns["source_cells"] = Cells(None, source_cell_array(results, rows))
    return [*columns.values()]


def _write_groups(file: BinaryIO, header: Sequence[str], card: Scorecard, progress: Progress) -> None:
    """A line for each figure of each group, one measure after another."""
    analysis, measures, lines = card.results.analysis, card.all_measures(), card.listed()
    about = {"group by": card.groups.title, "share_of_error": card.share_note, "warning": card.warning}
    facts = [{"kind": "about", "name": name, "note": text} for name, text in about.items() if text]
    file.write(csv_lines([_cells([fact.get(name) for fact in facts]) for name in header]))
    names = Cells(None, arrow.strings([*map(card.name, lines.tolist())]))
    figures = card.figures(measures, lines, part_of(progress, 0, 0.7))
    for place, measure in enumerate(measures):
        progress(0.7 + 0.3 * place / len(measures))
        same = {
            "kind": "group",
            "name": measure.key,
            "model": "" if measure.model is None else analysis.predicted[measure.model],
            "unit": measure.unit(analysis.unit),
        }
        columns = {name: _repeated(same.get(name, ""), len(lines)) for name in header}
        file.write(csv_lines([*(columns | {"id": names, "value": Cells(figures[:, place], None)}).values()]))


def _facts(report: Report) -> Iterator[dict[str, Value | str]]:
    results, analysis, details = report.results, report.results.analysis, report.details
    for model, score, before in zip(analysis.models, results.scores, results.before.scores, strict=True):
        for metric in reported_metrics(results.analysis.lens):
            yield {
                "kind": "metric",
                "name": metric.key,
                "model": model.column,
                "value": metric.of(score),
                "before_exclusions": metric.of(before),
                "unit": metric.unit(analysis.unit),
                "note": metric.spreadsheet_note(score),
            }
    yield from _summaries("target", target_summaries(results))
    yield from _summaries("set", set_summaries(results))
    for name, count in results.source.counts._asdict().items():
        yield {"kind": "rows", "name": name, "value": float(count)}
    if results.added_up_from:
        for name in ("used", "excluded"):
            yield {"kind": "totals", "name": name, "value": float(getattr(results.counts, name))}
    for reason, rows in find_skipped(results.source).by_reason():
        yield {"kind": "skipped", "name": "rows", "value": float(len(rows)), "note": reason}
    about = [*details.texts.items(), *sections.provenance(results, report.made)]
    for name, text in (*about, *(("note", note) for note in notes_on(results))):
        if text:
            yield {"kind": "about", "name": name.lower(), "note": text}


def _summaries(kind: str, summaries: Sequence[Summary]) -> Iterator[dict[str, Value | str]]:
    for each in summaries:
        yield {"kind": kind, "name": "rows", "value": float(each.rows), "id": each.name, "note": each.problem}
        for model, score in each.scores.items():
            for metric in SUMMARY_METRICS:
                yield {
                    "kind": kind,
                    "name": metric.key,
                    "model": model,
                    "value": metric.of(score),
                    "unit": metric.unit(each.unit),
                    "id": each.name,
                    "note": metric.spreadsheet_note(score),
                }


def _corrections(results: Results) -> Iterator[dict[str, Value | str]]:
    corrected = changes(results)
    for each, name in zip(corrected, row_names(results, rows_of(corrected)), strict=True):
        yield {
            "kind": "correction",
            "name": each.column,
            "value": float(each.now),
            "before_exclusions": each.was,
            "unit": results.analysis.unit,
            "row": float(results.table.row_numbers([each.row])[0]),
            "id": name,
            "note": each.reason_text(),
            "source_cells": results.table.addresses(each.column, [each.row])[0],
        }


def _cells(values: Sequence[Value | str | None]) -> Cells:
    numbers = np.array([value if isinstance(value, float) else np.nan for value in values])
    return Cells(numbers, arrow.strings([value if isinstance(value, str) else "" for value in values]))


def _repeated(text: str, count: int) -> Cells:
    return Cells(None, pa.repeat(arrow.strings([text])[0], count))
