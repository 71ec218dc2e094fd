import csv
import json
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

from regworkbench.analysis import results as evaluating
from regworkbench.analysis.choices import Model
from regworkbench.analysis.corrections import Correction
from regworkbench.analysis.filters import NumberRange
from regworkbench.analysis.metrics import MAE
from regworkbench.analysis.results import evaluate
from regworkbench.analysis.skipped import find_skipped
from regworkbench.analysis.wording.audit import changes
from regworkbench.analysis.wording.row_text import describe_row
from regworkbench.cli import main
from regworkbench.figures.over_time import RowsOverTime
from regworkbench.figures.scatter import Residuals
from regworkbench.figures.view import CellGrid
from regworkbench.insights.time.axis import TimeAxis
from regworkbench.report.as_json import json_report
from regworkbench.report.clipboard import metrics_to_paste, rows_to_paste
from regworkbench.report.document import Report
from regworkbench.report.export import EXCEL, METRICS_CSV, PDF, ROWS_CSV, export
from regworkbench.report.plain import terminal_report
from regworkbench.tables import Structure
from tests.making import every_metric, pdf_texts, scored

TYPED = {
    "sku": [*"AABBCC"],
    "lag": [1, 2, 1, 2, 1, 2],
    "actual": ["4", "5", "6", "7", "85", "1O5"],
    "predicted": [5.0, 5, 5, 7, 8, 104],
}
FIXES = (Correction(4, "actual", 9.0, "Slipped point"), Correction(5, "actual", 105.0))


@pytest.fixture
def results():
    return scored(TYPED, [0], corrections=FIXES, structure=Structure(("sku",), horizon="lag"))


def lines_of(results, path, kind):
    export(Report(results), path, kind)
    return [*csv.DictReader(path.read_text("utf-8-sig").splitlines())]


def test_the_figures_before_are_those_of_the_file_as_it_is(results):
    assert every_metric(results)[1] == every_metric(scored(TYPED, structure=results.analysis.structure))[0]
    assert [MAE.of(each.score) for each in (results, results.unexcluded)] == pytest.approx([3 / 5, 4 / 6])


def test_a_click_reads_no_column_again_and_a_correction_reads_them_once(results, monkeypatch):
    calls, make = [], evaluating.make_basis
    monkeypatch.setattr(evaluating, "make_basis", lambda *given: calls.append(given) or make(*given))
    clicked = evaluate(results.table, results.analysis.toggling(1), results)
    assert (len(calls), clicked.before.score) == (0, results.before.score)
    analysis = clicked.analysis.correcting(Correction(2, "predicted", 6.0))
    corrected = evaluate(results.table, analysis, clicked)
    assert len(calls) == 1
    assert every_metric(corrected) == every_metric(evaluate(results.table, analysis))


def test_there_are_no_figures_before_if_only_corrected_rows_are_usable():
    table = scored(TYPED).table
    results = scored(table, corrections=FIXES, filters=(NumberRange("predicted", 100, 200),))
    model = json.loads(json_report(results, None))["models"][0]
    assert (model["metrics"]["mae"], model["before_exclusions"]["mae"]) == (1, None)


def test_a_correction_in_a_column_that_is_not_scored_is_listed_as_not_counting():
    results = scored(TYPED, models=(Model("lag"),), corrections=(Correction(0, "predicted", 4.0),))
    assert "does not count: the column is not scored" in terminal_report(results, None)
    assert (results.edits, changes(results)[0].was) == ("", 5)


def test_a_row_is_not_skipped_for_a_cell_that_was_corrected():
    results = scored({"actual": ["1", "2", "x"], "predicted": ["1", "2", ""]})
    results = evaluate(results.table, results.analysis.correcting(Correction(2, "actual", 3.0)))
    assert find_skipped(results).by_reason()[0][0].startswith("predicted")


def test_json(results):
    first, second = json.loads(json_report(results, None))["corrections"]
    assert first == {
        "row": 6,
        "column": "actual",
        "was": 85,
        "now": 9,
        "reason": "Slipped point",
        "counts": True,
    }
    assert second["was"] == "1O5"


def test_the_terminal_and_the_pdf(results, tmp_path, qapp):
    export(Report(results), tmp_path / "r.pdf", PDF)
    for text in (" ".join(terminal_report(results, None).split()), " ".join(pdf_texts(tmp_path / "r.pdf"))):
        assert "5 used, 1 excluded, 0 skipped. 2 values corrected." in text
        assert "6 C 1 actual 85 9 Slipped point 7 C 2 actual 1O5 105 No reason given" in text
    assert "Before corrections and exclusions" in terminal_report(results, None)


def test_spreadsheets(results, tmp_path, qapp):
    facts = lines_of(results, tmp_path / "m.csv", METRICS_CSV)
    first = next(each for each in facts if each["kind"] == "correction")
    assert [*first.values()] == ["correction", "actual", "", "9", "85", "", "6", "C · lag 1", "Slipped point"]
    assert facts[-1]["id"] == "A · lag 1"
    row = lines_of(results, tmp_path / "r.csv", ROWS_CSV)[4]
    assert (row["actual"], row["residual"], row["correction"]) == ("9", "1", "actual: 85 → 9 (Slipped point)")
    export(Report(results), tmp_path / "r.xlsx", EXCEL)
    sheet = openpyxl.load_workbook(tmp_path / "r.xlsx")["Corrections"]
    assert [cell.value for cell in sheet[2]] == [6, "C", "1", "actual", 85, 9, "Slipped point"]


def test_the_clipboard_and_the_tooltip(results):
    assert "row 6 · C · lag 1, actual: 85 → 9 (Slipped point)" in metrics_to_paste(results)[0]
    assert rows_to_paste(results, np.array([4])).endswith("\t9\t8\t1\tactual: 85 → 9 (Slipped point)\n")
    lines = describe_row(results, 4)
    assert (lines[0], lines[-1]) == ("Row 6 · C · lag 1", "Corrected actual: 85 → 9 (Slipped point)")


def test_a_plot_frames_the_points_that_a_correction_moved(results):
    def framed(chart, results):
        layers = chart.figure(results, CellGrid.over(chart.view, 400, 300, 2)).layers
        return [each.y.tolist() for each in layers if getattr(each, "role", "") == "corrected"]

    assert framed(Residuals(results), results) == [[1, 1]]
    rows = np.arange(results.table.row_count)
    axis = TimeAxis("", rows, results.basis.eligible, 1, [*map(str, rows)])
    undated = evaluate(results.table, replace(results.analysis, structure=Structure()))
    assert framed(RowsOverTime(undated, axis), undated) == [[9, 105]]
    plain = evaluate(results.table, replace(results.analysis, corrections=()))
    assert framed(Residuals(plain), plain) == []


def test_the_audit_of_a_rearranged_table_gives_source_cells(tmp_path, capsys):
    path = tmp_path / "p.csv"
    path.write_text(
        "SKU,Measure,Jan 2025,Feb 2025,Mar 2025\nA,Actual,10,12,90\nA,Forecast,11,13,10\n"
        "B,Actual,20,2I,24\nB,Forecast,21,20,22\n"
    )
    edits = ["--id", "SKU", "--date", "Date", "--exclude", "2", "--correct", "7:Forecast=23"]
    assert main(["report", str(path), *edits, "--rows-output", str(tmp_path / "rows.csv")]) == 0
    assert main(["report", str(path), *edits]) == 0
    text = capsys.readouterr().out
    for cells in ("Cells in p.csv", " C2, C3 ", " E5 ", " D4, D5 "):
        assert cells in text
    assert main(["report", str(path), *edits, "--json"]) == 0
    (excluded,) = json.loads(capsys.readouterr().out)["exclusions"]
    assert excluded["keys"] == {"SKU": "A", "Date": "Jan 2025"}
    assert excluded["source_cells"] == "p.csv!C2, p.csv!C3"
    rows = csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines())
    assert next(rows)["source cells"] == "p.csv!C2, p.csv!C3"
