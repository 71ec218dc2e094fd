import csv
import re

import numpy as np
import openpyxl
import pytest

from regworkbench import words
from regworkbench.analysis.choices import Model
from regworkbench.analysis.metrics import MSE, reported_metrics
from regworkbench.analysis.results import evaluate
from regworkbench.errors import UserError
from regworkbench.progress import Cancelled
from regworkbench.report import sections
from regworkbench.report.clipboard import metrics_to_paste, rows_to_paste
from regworkbench.report.document import Report
from regworkbench.report.excel import sheets as excel_sheets
from regworkbench.report.export import EXCEL, FORMATS, METRICS_CSV, PDF, ROWS_CSV, export
from regworkbench.report.plain import terminal_report
from regworkbench.tables import read_table
from tests.making import AWKWARD_TEXTS, SALARIES, noisy, pdf_texts, scored

GUARDED = ["'=1+1", *AWKWARD_TEXTS[1:]]


def lines_of(path, delimiter=","):
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [*csv.DictReader(file, delimiter=delimiter)]


def test_metrics_csv_has_full_precision_and_discloses_everything(written, awkward):
    lines = lines_of(written(awkward, METRICS_CSV))

    def of_kind(kind):
        return [line for line in lines if line["kind"] == kind]

    results = awkward.results
    values = [each.of(results.score) for each in reported_metrics(results.analysis.lens)]
    assert [float(line["value"]) if line["value"] else line["note"] for line in of_kind("metric")] == [
        value if isinstance(value, float) else value.reason for value in values
    ]
    assert float(of_kind("metric")[0]["before_exclusions"]) == MSE.of(results.before.score)
    assert [line["note"] for line in of_kind("exclusion")] == GUARDED
    assert (of_kind("exclusion")[1]["row"], of_kind("exclusion")[1]["value"]) == ("7", "-1")
    assert {line["name"]: line["note"] for line in of_kind("about")}[
        "filter"
    ] == "Only rows where R&D is @in."
    assert not [cell for line in lines for cell in line.values() if cell.startswith(("=", "+", "@"))]


@pytest.mark.parametrize(
    ("style", "delimiter"), [(words.NumberStyle(), ","), (words.NumberStyle(",", "."), ";")]
)
def test_rows_csv_in_the_users_locale(written, awkward, style, delimiter):
    words.use_style(style)
    lines = lines_of(written(awkward, ROWS_CSV), delimiter)
    assert [*lines[0]] == ["row", "実績", "'=1+1", "<b>x</b>", "R&D", "residual", "status", "reason"]
    assert [*lines[1].values()] == [
        "3",
        "001",
        "2",
        f"2{style.decimal}25",
        "'@in",
        f"-0{style.decimal}25",
        "used",
        "",
    ]
    assert [line["status"] for line in lines] == ["used"] * 4 + ["excluded"] * 6 + ["skipped", "filtered"]
    assert [line["reason"] for line in lines[4:]] == [
        *GUARDED,
        "'=1+1: missing",
        "Only rows where R&D is @in.",
    ]


def sheets_of(path):
    book = openpyxl.load_workbook(path)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    return {sheet.title: [*sheet.values] for sheet in book}


def test_excel_has_real_numbers_and_text_as_typed(written, awkward):
    sheets = sheets_of(path := written(awkward, EXCEL))
    assert openpyxl.load_workbook(path)["Exclusions"]["F2"].number_format == "0.0%"
    assert [*sheets] == ["Summary", "Metrics", "Models", "Charts", "Exclusions", "Rows"]
    assert sheets["Metrics"][2][:3] == ("<b>x</b>", "MAE", 0.5625)
    assert tuple(row[-1] for row in sheets["Exclusions"][1:]) == AWKWARD_TEXTS
    assert sheets["Rows"][0][:5] == ("row", "実績", "=1+1", "<b>x</b>", "R&D")
    assert sheets["Rows"][4] == (5, "003", -4, -3, "@in", -1, "used", None)
    assert {"<i>Title</i>", "Only rows where R&D is @in.", "Findings"} <= {
        row[0] for row in sheets["Summary"]
    }


def test_rows_past_excels_limit_go_on_further_sheets(written, monkeypatch):
    monkeypatch.setattr(excel_sheets, "SHEET_ROWS", 41)
    sheets = sheets_of(written(scored(noisy(100), excluded=range(41)), EXCEL))
    assert [row[0] for name in ("Rows", "Rows 2", "Rows 3") for row in sheets[name][1:]] == [*range(2, 102)]
    assert [len(sheets[name]) for name in ("Exclusions", "Exclusions 2")] == [41, 2]


@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("after", [0, 0.5])
def test_a_cancelled_export_leaves_nothing(qapp, tmp_path, kind, after):
    def cancel(share):
        if share >= after:
            raise Cancelled

    with pytest.raises(Cancelled):
        export(Report(scored(noisy(500), excluded=[1])), tmp_path / "out", kind, cancel)
    assert [*tmp_path.iterdir()] == []


def test_a_report_never_replaces_its_source(awkward, tmp_path):
    with pytest.raises(UserError, match="data came from"):
        export(awkward, tmp_path / "R&D.csv", METRICS_CSV)


def test_copied_metrics(awkward):
    text, _ = metrics_to_paste(scored(SALARIES, [4], unit="=1+1"))
    assert text.splitlines()[2] == "MAE\t0.375\t2.3\t'=1+1"
    assert "5 rows: 4 used, 1 excluded, 0 skipped" in text
    assert "&lt;b&gt;x&lt;/b&gt;" in metrics_to_paste(awkward.results)[1]


def test_columns_past_excels_limit_go_on_further_sheets(written, monkeypatch):
    columns = {**noisy(5), **{f"c{n}": [n] * 5 for n in range(11)}}
    whole = sheets_of(written(scored(columns), EXCEL))["Rows"]
    monkeypatch.setattr(excel_sheets, "SHEET_COLUMNS", 8)
    monkeypatch.setattr(excel_sheets, "SHEET_ROWS", 4)
    sheets = sheets_of(written(scored(columns), EXCEL))
    for name, rows in {"Rows": whole[:4], "Rows 2": whole[:1] + whole[4:]}.items():
        assert sheets[name] == [row[:8] for row in rows]
        assert sheets[f"{name}, part 2"] == [row[:1] + row[8:15] for row in rows]
        assert sheets[f"{name}, part 3"] == [row[:1] + row[15:] for row in rows]


def test_a_bare_bias_has_its_sign_explained(written):
    results = scored({"actual": [1.0, 2, 4], "predicted": [2.0, 3, 5]})
    sheets, meaning = sheets_of(written(results, EXCEL)), "above zero means predictions are too high"
    (line,) = [line for line in lines_of(written(results, METRICS_CSV)) if line["name"] == "bias"]
    assert (line["value"], meaning in line["note"]) == ("1", True)
    assert [row[2] for row in sheets["Metrics"] if meaning in str(row)] == [1]
    explained = [row for row in sheets["Summary"] if meaning in str(row)]
    assert (explained[0][0], explained[0][2], len(explained)) == ("Bias", 1, 2)  # metrics, and comparison
    assert all(meaning in text for text in metrics_to_paste(results))


def test_every_format_remarks_on_an_exclusion_that_does_not_count(written, awkward):
    table, analysis = awkward.results.table, awkward.results.analysis
    results = evaluate(table, analysis.restoring_all().excluding([10]).excluding([11], "Typo"))
    notes = [line["note"] for line in lines_of(written(results, METRICS_CSV)) if line["kind"] == "exclusion"]
    assert notes == ["(skipped in any case)", "Typo (outside the filter)"]
    listed = [row[-1] for row in sheets_of(written(results, EXCEL))["Exclusions"][1:]]
    assert listed == ["No reason given (skipped in any case)", "Typo (outside the filter)"]


@pytest.mark.parametrize("predictors", [None, 1])
def test_every_format_says_when_the_predictor_count_is_assumed(written, predictors):
    results = scored(SALARIES, models=(Model("predicted", predictors),))
    sheets = sheets_of(written(results, EXCEL))
    outputs = {
        "terminal": terminal_report(results, None),
        "pdf": " ".join(pdf_texts(written(results, PDF))),
        "csv": written(results, METRICS_CSV).read_text("utf-8"),
        "summary sheet": str(sheets["Summary"]),
        "metrics sheet": str(sheets["Metrics"]),
        "clipboard": metrics_to_paste(results)[0],
        "comparison": str([*sections.comparison(results, None)]),
    }
    saying = {name for name, text in outputs.items() if re.search("assumes 1 predictor.*lower with", text)}
    assert saying == (set() if predictors else set(outputs))


@pytest.mark.parametrize(("in_file", "in_locale"), [(".", ","), (",", "."), (".", ".")])
def test_copied_rows_have_one_decimal_mark(tmp_path, in_file, in_locale):
    lines = [
        "gauge;actual;predicted;depth;remark",
        "007;1#5;1#25;-0#75;see 1.2, 1.3",
        "008;2#5;3;n/a;fine",
    ]
    (tmp_path / "a.csv").write_text("\n".join(lines).replace("#", in_file))
    words.use_style(words.NumberStyle(in_locale, " "))
    copied = rows_to_paste(scored(read_table(tmp_path / "a.csv")), np.arange(2)).splitlines()
    assert copied[1:] == [
        "2\t007\t1#5\t1#25\t-0#75\tsee 1.2, 1.3\t0#25".replace("#", in_locale),
        "3\t008\t2#5\t3\tn/a\tfine\t-0#5".replace("#", in_locale),
    ]
