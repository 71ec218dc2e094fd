"""Which sheets and charts the workbook has."""

import io
import math
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO, Literal

import numpy as np
import xlsxwriter

from regworkbench import words
from regworkbench.analysis.metrics import reported_metrics
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Undefined
from regworkbench.figures.figure import titled
from regworkbench.insights.compare.leaderboard import leaderboard_metrics
from regworkbench.insights.digest import Digest
from regworkbench.insights.groups.scorecard import Scorecard
from regworkbench.insights.time.periods import PeriodScores, target_of, tracked_metric
from regworkbench.progress import Progress, part_of
from regworkbench.report import sections
from regworkbench.report.document import Report
from regworkbench.report.elements import Listing, Number, metric_cell, number_cell
from regworkbench.report.excel.charts import MOST_SERIES, Series, SheetChart, write_charts
from regworkbench.report.excel.sheets import SHEET_COLUMNS, SHEET_ROWS, Row, number_format, write_sheets
from regworkbench.report.excel.summary import write_summary
from regworkbench.report.sections.periods import period_listing
from regworkbench.report.spreadsheets.row_export import Cells, RowExport, row_header
from regworkbench.report.spreadsheets.scorecard_sheet import sheet_header, sheet_notes, sheet_rows

_ROWS_AT_ONCE = 2_000
_MOST_BARS = 30


def write_excel(report: Report, file: BinaryIO, progress: Progress) -> None:
    scored, results = report.results, report.results.source
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        packed = io.BytesIO()
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"title": report.title, "author": report.details.author})
        try:
            elements = report.elements(
                part_of(progress, 0, 0.1), 0, "The Exclusions sheet lists them all.", with_periods=True
            )
            write_summary(book, elements)
            write_sheets(book, "Metrics", _metric_header(scored), _metric_rows(scored))
            charts = [_write_models(book, scored, report.digest(part_of(progress, 0.1, 0.1)))]
            if card := report.scorecard(part_of(progress, 0.1, 0.1)):
                charts += _write_groups(book, card, part_of(progress, 0.1, 0.13))
            if periods := report.periods():
                charts += _write_periods(book, periods)
            write_charts(book, charts)
            if scored is not results:
                write_sheets(
                    book, "Totals", row_header(scored), _all_rows(scored, part_of(progress, 0.13, 0.15))
                )
            if results.analysis.corrections:
                corrections = sections.correction_listing(results)
                write_sheets(book, "Corrections", corrections.header, corrections.rows)
            header = sections.exclusion_listing(results, slice(0)).header
            write_sheets(book, "Exclusions", header, _exclusion_rows(results, part_of(progress, 0.15, 0.2)))
            write_sheets(book, "Rows", row_header(results), _all_rows(results, part_of(progress, 0.2, 0.9)))
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error
        finally:
            for sheet in book.worksheets():  # after a cancel or a failure, their scratch files are still open
                with suppress(OSError):
                    sheet.row_data_fh.close()
    progress(1)
    file.write(packed.getbuffer())


def _metric_header(results: Results) -> Row:
    return "Model", "Metric", "Value", f"Before {results.edits or 'exclusions'}", "Unit", "Note"


def _metric_rows(results: Results) -> Iterator[Row]:
    analysis = results.analysis
    for model, score, before in zip(analysis.models, results.scores, results.before.scores, strict=True):
        for metric in reported_metrics(results.analysis.lens):
            values = metric.of(score), metric.of(before)
            cells = ["" if isinstance(value, Undefined) else value for value in values]
            yield (
                model.column,
                metric.label,
                *cells,
                metric.unit(analysis.unit),
                metric.spreadsheet_note(score),
            )


def _write_models(book: Any, results: Results, digest: Digest) -> SheetChart:
    """The leaderboard, the best first."""
    analysis, comparison = results.analysis, digest.comparison
    metrics = [*dict.fromkeys([comparison.metric, *leaderboard_metrics(analysis.lens)])]
    header = ["Model", *(titled(metric.label, metric.unit(analysis.unit)) for metric in metrics)]
    rows = [
        [each.name, *(metric_cell(metric, each.value(metric)) for metric in metrics)]
        for each in comparison.entries
    ]
    noted = [[*row, each.note] for row, each in zip(rows, comparison.entries, strict=True)]
    _write_listing(book, "Models", Listing([*header, "Note"], noted))
    lines = range(1, min(len(rows), _MOST_BARS) + 1)
    return SheetChart(
        "bar",
        f"{comparison.metric.label} by model, the best first",
        "Models",
        [header, *rows],
        [Series(1, lines)],
    )


def _write_periods(book: Any, periods: PeriodScores) -> list[SheetChart]:
    results, listing, count = periods.results, period_listing(periods), len(periods)
    metric, models, shown = tracked_metric(results), len(results.scores), results.analysis.shown
    if (target := target_of(results, metric)) is not None:
        listing = Listing([*listing.header, "Target"], [[*row, number_cell(target)] for row in listing.rows])
    _write_listing(book, "Periods", listing)
    if len(listing.rows) >= SHEET_ROWS:
        return []
    lines = [range(1 + model * count, 1 + (model + 1) * count) for model in range(models)]
    charted = range(models) if models <= MOST_SERIES else [shown]
    actual, predicted, error = 3, 4, 5

    def of_models(column: int) -> list[Series]:
        return [Series(column, lines[model], name_at=(lines[model][0], 1)) for model in charted]

    targets = [] if target is None else [Series(len(listing.header) - 1, lines[shown], role="target")]
    amounts = [*of_models(predicted), Series(actual, lines[shown], role="actual")]
    kind: Literal["line", "column"] = "line" if count > 1 else "column"
    cells: list[Row] = [listing.header, *listing.rows]
    return [
        SheetChart(kind, "Actual and predicted by period", "Periods", cells, amounts),
        SheetChart(kind, f"{metric.label} by period", "Periods", cells, [*of_models(error), *targets]),
    ]


def _write_listing(book: Any, name: str, listing: Listing) -> None:
    formats = [
        number_format(np.array([cell.value for cell in column if isinstance(cell, Number)]))
        for column in zip(*listing.rows, strict=True)
    ]
    write_sheets(book, name, listing.header, listing.rows, 1, formats)


def _write_groups(book: Any, card: Scorecard, progress: Progress) -> list[SheetChart]:
    measures, lines = card.all_measures(), card.lines()
    figures = card.figures(measures, lines, part_of(progress, 0, 0.5))

    def rows() -> Iterator[Row]:
        for written, row in enumerate(sheet_rows(card, lines, figures)):
            progress(0.5 + 0.5 * written / len(lines))
            yield row
        for note in ("", *sheet_notes(card, measures)):
            yield [note, *[""] * len(measures)]

    formats = ["General", *map(number_format, figures.T)]
    write_sheets(book, "Groups", sheet_header(card, measures), rows(), 1, formats)
    shown, count = card.results.analysis.shown, len(lines) - 1
    column = 1 + [(each.metric, each.model) for each in measures].index((card.judge, shown))
    charted = count if card.keeps_order else min(count, _MOST_BARS)
    title = f"{card.judge.label} by group"
    if charted < count:
        title = f"{title}: the worst {charted} of {words.count(count)} by share of error"
    series = [Series(column, range(2, 2 + charted))]
    cells: list[Row] = [
        sheet_header(card, measures),
        *sheet_rows(card, lines[: 1 + charted], figures[: 1 + charted]),
    ]
    chart = SheetChart("column" if card.keeps_order else "bar", title, "Groups", cells, series)
    return [chart] if column < SHEET_COLUMNS else []


def _exclusion_rows(results: Results, progress: Progress) -> Iterator[Row]:
    total = len(results.analysis.exclusions)
    for start in range(0, total, _ROWS_AT_ONCE):
        progress(start / total)
        yield from sections.exclusion_listing(results, slice(start, start + _ROWS_AT_ONCE)).rows


def _all_rows(results: Results, progress: Progress) -> Iterator[Row]:
    source = RowExport(results)
    rows = (row for part in source.parts() for row in zip(*map(_values, source.piece(part)), strict=True))
    for written, row in enumerate(rows):
        if not written % 200:
            progress(written / results.table.row_count)
        yield row


def _values(cells: Cells) -> list[Any]:
    texts: list[Any] = [] if cells.texts is None else cells.texts.to_pylist()
    if cells.numbers is None:
        return texts
    pairs = zip(cells.numbers.tolist(), texts or [""] * len(cells.numbers), strict=True)
    return [text if math.isnan(number) else number for number, text in pairs]
