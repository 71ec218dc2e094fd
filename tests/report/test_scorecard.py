import csv
import json
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

from regworkbench.analysis.choices import Model
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.lens import Lens
from regworkbench.errors import UserError
from regworkbench.insights.groups.choices import parts_offered
from regworkbench.insights.groups.scorecard import scorecard
from regworkbench.progress import no_progress
from regworkbench.report.as_json import json_report
from regworkbench.report.document import Report
from regworkbench.report.export import EXCEL, METRICS_CSV, PDF, export
from regworkbench.report.plain import terminal_report
from regworkbench.report.scorecard_copy import scorecard_to_paste
from regworkbench.tables import Structure
from tests.making import pdf_texts, scored, write_csv

SHOPS = {  # The errors are 10, 10 and 10, and then 2 and 4.
    "actual": [100, 200, 400, 4, 8],
    "predicted": [110, 190, 410, 6, 4],
    "other": [100, 200, 401, 1, 8],
    "shop": ["=big"] * 3 + ["007"] * 2,
    "month": ["2025-01-01", "2025-02-01", "2025-04-01", "2025-01-01", "2025-02-01"],
}
BOTH = (Model("predicted"), Model("other"))


@pytest.mark.parametrize(
    ("judge", "losses"),
    [
        (None, (30, 6)),
        ("wape", (30, 6)),
        ("rmse", (300, 20)),
        ("mape", (0.1 + 0.05 + 0.025, 1)),
        ("smape", (10 / 210 + 10 / 390 + 10 / 810, 2 / 10 + 4 / 12)),
        ("mase", (10 / 150, 3 / 4)),
    ],
)
def test_shares_are_of_the_judging_metrics_loss_and_rank_the_groups(judge, losses):
    results = scored(SHOPS, lens=Lens(judge), structure=Structure(("shop",), "month"))
    card = scorecard(results, Grouping("shop"))
    shares = card.figures([each for each in card.measures() if each.kind == "share"], card.lines())[:, 0]
    assert shares == pytest.approx([100, *(100 * loss / sum(losses) for loss in sorted(losses)[::-1])])
    assert card.listed()[0] == np.argmax(losses)


def test_a_small_share_does_not_read_as_none():
    columns = {"actual": [0, 0], "predicted": [99_975, 25], "shop": ["a", "b"]}
    assert " 0.025% " in terminal_report(scored(columns, group_column="shop"), None)


def test_weights_count_as_repeated_rows_do():
    weights = [2, 0, 1, 3, 1]
    repeated = {name: np.repeat(values, weights) for name, values in SHOPS.items()}
    cards = [
        scorecard(results, Grouping("shop"))
        for results in (scored(SHOPS | {"w": weights}, weight_column="w"), scored(repeated))
    ]
    weighted, plain = (card.figures(card.measures()[1:], card.lines()) for card in cards)
    assert weighted == pytest.approx(plain)


def test_json_has_every_model_and_metric_and_needs_no_heavy_library(tmp_path):
    path = write_csv(tmp_path / "shops.csv", SHOPS)
    options = (
        "--actual actual --predicted predicted --predicted other --metric kge --json --group month:quarter"
    )
    script = (
        "import sys; from regworkbench.cli import main; main(sys.argv[1:]);"
        "assert not {'PySide6', 'scipy', 'pandas'} & {*sys.modules}"
    )
    command = [sys.executable, "-c", script, "report", path, *options.split()]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    first, second = report["groups"]
    assert (first["name"], first["rows"], first["actual_total"], second["name"]) == (
        "2025-Q1",
        4,
        312,
        "2025-Q2",
    )
    other = first["models"][1]
    assert (other["name"], other["total"], other["share_of_error"]) == ("other", 309, 75)
    assert [*other["metrics"]] == [*report["models"][1]["metrics"]]
    assert (other["metrics"]["mae"], second["models"][1]["metrics"]["r2"]) == (0.75, None)


def test_spreadsheets_hold_every_group_and_the_pdf_the_worst(tmp_path, qapp):
    sizes = np.arange(1.0, 101)
    columns = {"actual": sizes, "predicted": 2 * sizes, "other": sizes + 1}
    columns["sku"] = [f"{size:04.0f}" for size in sizes]
    report = Report(scored(columns, models=BOTH, group_column="sku", lens=Lens("rmse")))
    pdf, book, facts = paths = [tmp_path / f"report{kind.suffix}" for kind in (PDF, EXCEL, METRICS_CSV)]
    for path, kind in zip(paths, (PDF, EXCEL, METRICS_CSV), strict=True):
        export(report, path, kind)
    header, *rows = openpyxl.load_workbook(book)["Groups"].values
    assert [row[0] for row in rows[:101]] == ["All rows", *columns["sku"][::-1]]
    worst = dict(zip(header, rows[1], strict=True))
    assert (worst["RMSE: predicted"], worst["WAPE: other (%)"], worst["Total: other"]) == (100, 1, 101)
    lines = [*csv.DictReader(facts.read_text("utf-8-sig").splitlines())]
    found = {
        line["id"]: float(line["value"])
        for line in lines
        if (line["kind"], line["name"], line["model"]) == ("group", "mae", "predicted")
    }
    assert found == dict(zip(columns["sku"], sizes, strict=True))
    text = " ".join(pdf_texts(pdf))
    assert "RMSE of predicted by sku: the worst 14 of 100" in text
    assert ("the worst 60 of 100 groups" in text, "0041" in text, "0040" in text) == (True, True, False)


def test_many_models_are_dealt_into_tables_that_fit():
    models = {f"model {number}": np.add(SHOPS["actual"], number) for number in range(25)}
    results = scored(SHOPS | models, models=tuple(map(Model, models)), group_column="shop")
    lines = terminal_report(results, None).partition("By shop")[2].splitlines()
    tables = [line for line in lines if line.startswith("All rows")]
    assert len(tables) > 4
    assert max(map(len, tables)) <= 120
    assert all(f"MAE: {name}" in "".join(lines) for name in models)


def test_a_copy_has_bare_numbers_and_guarded_text():
    card = scorecard(scored(SHOPS), Grouping("shop"))
    text, html = scorecard_to_paste(card, card.measures(), card.lines(), no_progress)
    header, _, big, *_ = (line.split("\t") for line in text.splitlines())
    cells = dict(zip(header, big, strict=True))
    assert (cells["shop"], cells["Total: actual"]) == ("'=big", "700")
    assert float(cells["Share of error (%)"]) == pytest.approx(250 / 3, rel=1e-14)
    assert """\\@"'>007<""" in html


def test_bands_of_the_actual_come_with_a_warning():
    for column, is_warned in (("actual", True), ("shop", False)):
        results = scored(SHOPS, group_column=column)
        for report in (terminal_report(results, None), str(json.loads(json_report(results, None))["notes"])):
            assert ("R² means little" in report) == is_warned


def test_the_parts_suit_the_spacing_of_the_dates():
    def offered(step, count):
        dates = np.datetime64("2025-01-01", step) + np.arange(count)
        columns = {
            "actual": np.arange(count),
            "predicted": np.ones(count),
            "at": dates.astype("datetime64[s]"),
        }
        return parts_offered(scorecard(scored(columns), Grouping("at")).groups)

    assert offered("M", 24) == ["month", "quarter", "year"]
    assert offered("D", 40) == ["weekday", "day", "week", "month"]
    assert offered("h", 48) == ["hour", "weekday", "day"]


def test_totals_are_filtered_only_by_their_keys_and_never_split():
    columns = SHOPS | {"size": ["large"] * 3 + ["small"] * 2}
    results = scored(columns, add_up_by=(Grouping("shop"), Grouping("month", "quarter"))).scored()
    by_shop, by_size = (scorecard(results, Grouping(name)).groups for name in ("shop", "size"))
    assert (str(by_shop.condition(0)), by_size.condition(0)) == ("shop is =big", None)
    with pytest.raises(UserError, match="cannot be grouped"):
        scorecard(results, Grouping("month", "month"))
    by_weekday = scored(SHOPS, add_up_by=(Grouping("month", "weekday"),)).scored()
    assert scorecard(by_weekday, Grouping("month", "weekday")).groups.labels == [
        "Tuesday",
        "Wednesday",
        "Saturday",
    ]
