"""The report as a workbook: numbers as numbers, and text always as text."""

import io
import math
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import Any, BinaryIO, Literal

import numpy as np
import xlsxwriter

from regworkbench import words
from regworkbench.analysis.column_format import decimals_for
from regworkbench.analysis.metrics import reported_metrics
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Undefined
from regworkbench.analysis.wording.effects import SHARE_HEADER
from regworkbench.arrays import Floats
from regworkbench.figures.figure import titled
from regworkbench.insights.compare.leaderboard import leaderboard_metrics
from regworkbench.insights.digest import Digest
from regworkbench.insights.groups.scorecard import Scorecard
from regworkbench.insights.time.periods import PeriodScores, reported_periods, target_of, tracked_metric
from regworkbench.progress import Progress, part_of
from regworkbench.report import sections
from regworkbench.report.document import Report
from regworkbench.report.elements import Element, Listing, Number, Text, metric_cell, number_cell
from regworkbench.report.excel_charts import MOST_SERIES, Series, SheetChart, write_charts
from regworkbench.report.row_export import Cells, RowExport, row_header
from regworkbench.report.scorecard_sheet import reported_scorecard, sheet_header, sheet_notes, sheet_rows
from regworkbench.report.sections.periods import period_listing

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
_CELL_LETTERS = 32_767
_CUT = "… [cut at Excel’s limit]"
_ROWS_AT_ONCE = 2_000
_MOST_BARS = 30
Row = Sequence[str | float | Number]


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
            _write_summary(book, elements)
            _write_sheets(book, "Metrics", _metric_header(scored), _metric_rows(scored))
            charts = [_write_models(book, scored, report.digest(part_of(progress, 0.1, 0.1)))]
            if card := reported_scorecard(scored, part_of(progress, 0.1, 0.1)):
                charts += _write_groups(book, card, part_of(progress, 0.1, 0.13))
            if periods := reported_periods(scored):
                charts += _write_periods(book, periods)
            write_charts(book, charts)
            if scored is not results:
                _write_sheets(
                    book, "Totals", row_header(scored), _all_rows(scored, part_of(progress, 0.13, 0.15))
                )
            if results.analysis.corrections:
                corrections = sections.correction_listing(results)
                _write_sheets(book, "Corrections", corrections.header, corrections.rows)
            header = sections.exclusion_listing(results, slice(0)).header
            _write_sheets(book, "Exclusions", header, _exclusion_rows(results, part_of(progress, 0.15, 0.2)))
            _write_sheets(book, "Rows", row_header(results), _all_rows(results, part_of(progress, 0.2, 0.9)))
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
        "bar", f"{comparison.metric.label} by model, the best first", "Models", [Series(1, lines)]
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

    targets = [] if target is None else [Series(len(listing.header) - 1, lines[shown])]
    amounts = [*of_models(predicted), Series(actual, lines[shown])]
    kind: Literal["line", "column"] = "line" if count > 1 else "column"
    return [
        SheetChart(kind, "Actual and predicted by period", "Periods", amounts),
        SheetChart(kind, f"{metric.label} by period", "Periods", [*of_models(error), *targets]),
    ]


def _write_listing(book: Any, name: str, listing: Listing) -> None:
    formats = [
        _number_format(np.array([cell.value for cell in column if isinstance(cell, Number)]))
        for column in zip(*listing.rows, strict=True)
    ]
    _write_sheets(book, name, listing.header, listing.rows, 1, formats)


def _number_format(values: Floats) -> str:
    """One count of decimals for a column, which gives its middle value four digits."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes) or not 1e-5 <= (middle := float(np.quantile(sizes, 0.5, method="lower"))) < 1e15:
        return "0.000E+00" if len(sizes) else "General"
    decimals = decimals_for(middle, 4) if (sizes % 1).any() else 0
    return f"#,##0.{'0' * decimals}" if decimals else "#,##0"


def _write_groups(book: Any, card: Scorecard, progress: Progress) -> list[SheetChart]:
    measures, lines = card.all_measures(), card.lines()
    figures = card.figures(measures, lines, part_of(progress, 0, 0.5))

    def rows() -> Iterator[Row]:
        for written, row in enumerate(sheet_rows(card, lines, figures)):
            progress(0.5 + 0.5 * written / len(lines))
            yield row
        for note in ("", *sheet_notes(card, measures)):
            yield [note, *[""] * len(measures)]

    formats = ["General", *map(_number_format, figures.T)]
    _write_sheets(book, "Groups", sheet_header(card, measures), rows(), 1, formats)
    shown, count = card.results.analysis.shown, len(lines) - 1
    column = 1 + [(each.metric, each.model) for each in measures].index((card.judge, shown))
    charted = count if card.keeps_order else min(count, _MOST_BARS)
    title = f"{card.judge.label} by group"
    if charted < count:
        title = f"{title}: the worst {charted} of {words.count(count)} by share of error"
    series = [Series(column, range(2, 2 + charted))]
    chart = SheetChart("column" if card.keeps_order else "bar", title, "Groups", series)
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


def _write_summary(book: Any, elements: Iterable[Element]) -> None:
    sheet, line = book.add_worksheet("Summary"), 0
    sheet.hide_gridlines(2)
    sheet.set_column(0, 1, 38)
    sheet.set_column(2, 7, 19)
    sizes = {"title": 16, "lead": 13, "heading": 12}
    looks = {style: book.add_format({"bold": True, "font_size": size}) for style, size in sizes.items()}
    header = _header_look(book)
    for element in elements:
        if isinstance(element, Text):
            line += element.style == "heading"
            _write_row(sheet, line, [element.text], looks.get(element.style))
            line += 1
        elif isinstance(element, Listing):
            for row in (element.header, *_with_remarks(element.rows)):
                _write_row(sheet, line, row, header if row is element.header else None)
                line += bool(row)


def _with_remarks(rows: Iterable[Row]) -> Iterator[Row]:
    """Each remark goes at the end of the first row that needs it."""
    said = {""}
    for row in rows:
        remarks = {cell.remark for cell in row if isinstance(cell, Number)} - said
        said |= remarks
        yield [*row, *sorted(remarks)]


def _write_sheets(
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
            _write_row(sheet, line + 1, part)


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
    _write_row(sheet, 0, header, _header_look(book))
    return sheet


def _header_look(book: Any) -> Any:
    return book.add_format({"bold": True, "bg_color": "#EEF1F4", "bottom": 1})


def _write_row(sheet: Any, line: int, row: Row, look: Any = None) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, Number):
            cell = cell.value if math.isfinite(cell.value) else cell.text
        if not isinstance(cell, str):
            sheet.write_number(line, column, cell)
        elif cell:
            text = cell if len(cell) <= _CELL_LETTERS else cell[: _CELL_LETTERS - len(_CUT)] + _CUT
            if text.startswith("<r>") and text.endswith(
                "</r>"
            ):  # xlsxwriter would take it for its own markup
                sheet.write_rich_string(line, column, text[0], text[1], text[2:])
            else:
                sheet.write_string(line, column, text, look)
