import openpyxl
import pytest

from regworkbench.analysis.choices import Model
from regworkbench.analysis.results import evaluate
from regworkbench.report.export import EXCEL
from tests.making import scored

LIKE_A_REFERENCE = "=Rows!$A$1"


@pytest.fixture
def book(written):
    """Three months of two sites. One model is 1.5 off at A and 3.5 at B, and the other twice that."""
    actual, errors = [100, 210, 130, 250, 90, 180], [1.5, 3.5] * 3
    columns = {
        "month": [f"2025-0{month}-01" for month in (1, 1, 2, 2, 3, 3)],
        "site": ["A", "B"] * 3,
        "actual": actual,
        "worse": [value + 2 * error for value, error in zip(actual, errors, strict=True)],
        LIKE_A_REFERENCE: [value + error for value, error in zip(actual, errors, strict=True)],
    }
    models = Model("worse"), Model(LIKE_A_REFERENCE)
    results = scored(columns, models=models, shown=1, group_column="site", date_column="month")
    results = evaluate(results.table, results.analysis.with_lens(judge_by="mae", target=3))
    return openpyxl.load_workbook(written(results, EXCEL))


def cells(book, reference):
    sheet, area = reference.split("!")
    found = book[sheet][area.replace("$", "")]
    return [cell for (cell,) in found] if isinstance(found, tuple) else [found]


def charted(book):
    """For each chart's title, each series' name with its value for each category."""

    def values(source):
        return [cell.value for cell in cells(book, (source.numRef or source.strRef).f)]

    return {
        chart.title.tx.rich.p[0].r[0].t: {
            cells(book, each.tx.strRef.f)[0].value: dict(zip(values(each.cat), values(each.val), strict=True))
            for each in chart.series
        }
        for chart in book["Charts"]._charts
    }


def test_the_charts_point_at_the_right_cells(book):
    charts = charted(book)
    assert [*charts["MAE by model, the best first"]["MAE"].items()][:2] == [
        (LIKE_A_REFERENCE, 2.5),
        ("worse", 5),
    ]
    assert charts["MAE by group"] == {f"MAE: {LIKE_A_REFERENCE}": {"B": 3.5, "A": 1.5}}
    by_period = {name: [*values.values()] for name, values in charts["MAE by period"].items()}
    assert by_period == {"worse": [5] * 3, LIKE_A_REFERENCE: [2.5] * 3, "Target": [3] * 3}
    *_, predicted, actual = ([*each.values()] for each in charts["Actual and predicted by period"].values())
    assert predicted[0] > actual[0]
    assert actual[0] / actual[1] == pytest.approx(310 / 380)


@pytest.mark.parametrize(("name", "mae"), [("Models", "B2"), ("Groups", "F3"), ("Periods", "F5")])
def test_a_scorecard_has_formatted_numbers_under_frozen_headers(book, name, mae):
    sheet = book[name]
    assert sheet.freeze_panes == "B2"
    assert sheet[mae].value in (2.5, 3.5)
    assert sheet[mae].number_format.startswith("#,##0.00")
    assert [cell.value for row in sheet for cell in row if cell.data_type == "f"] == []


def test_the_charts_carry_a_copy_of_their_cells(book):
    for series in (each for chart in book["Charts"]._charts for each in chart.series):
        for source in (series.tx.strRef, series.cat.strRef):
            copy = [point.v.strip() for point in source.strCache.pt]
            assert copy == [cell.value for cell in cells(book, source.f)]
        source = series.val.numRef
        copy = [float(point.v) for point in source.numCache.pt]
        assert copy == pytest.approx([cell.value for cell in cells(book, source.f)])


def test_groups_that_look_like_numbers_stay_labels_in_a_chart(written):
    columns = {"site": ["001", "002", "007"] * 2, "actual": [1, 2, 3] * 2, "predicted": [4, 4, 4] * 2}
    book = openpyxl.load_workbook(written(scored(columns, group_column="site"), EXCEL))
    (series,) = book["Charts"]._charts[1].series
    assert [point.v.strip() for point in series.cat.strRef.strCache.pt] == ["001", "002", "007"]


def test_bars_start_at_zero_and_the_target_is_no_models_colour(book):
    by_model, *_, by_period = book["Charts"]._charts
    assert by_model.y_axis.scaling.min == 0
    assert [each.spPr.ln.prstDash for each in by_period.series] == ["solid", "solid", "dash"]
    assert by_period.series[-1].spPr.ln.solidFill.srgbClr == "222222"


def test_the_summary_shows_four_digits_and_keeps_them_all(book):
    value = next(row[2] for row in book["Summary"] if row[0].value == "RMSE")
    assert (value.value, value.number_format) == (pytest.approx(7.25**0.5, 1e-14), "#,##0.000")
