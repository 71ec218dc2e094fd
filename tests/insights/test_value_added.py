import json

import numpy as np
import pandas as pd
import pytest

from regworkbench.analysis.filters import NumberRange
from regworkbench.analysis.lens import Lens
from regworkbench.analysis.metrics import MAE, METRICS
from regworkbench.insights.compare.value_added import Gain, ValueAdded
from regworkbench.insights.digest import digest
from regworkbench.insights.stats.study import Study
from regworkbench.progress import no_progress
from regworkbench.report.as_json import json_report
from regworkbench.report.elements import Listing
from regworkbench.report.sections.models import comparison
from regworkbench.tables import Structure
from tests.insights.making import compare, results_of

DATED = Structure(date="date")


def counting(dates, **more):
    """Each actual value is its place among the dates."""
    actual = np.arange(len(dates), dtype=float)
    return {"date": [*map(str, dates)], "actual": actual, "predicted": actual + 0.5} | more


def naive(columns, structure=DATED, **choices):
    """What each baseline predicts for every row, with None for no value."""
    study = Study(results_of(columns, structure=structure, **choices), no_progress)
    rows = np.arange(study.results.table.row_count)
    return {
        key: [None if np.isnan(value) else value for value in each.predict(rows)]
        for key, each in study.naive_forecasts.items()
    }


def months(count):
    return pd.date_range("2022-01-01", periods=count, freq="MS")


@pytest.mark.parametrize(
    ("spacing", "season"),
    [
        *[("MS", 12), ("ME", 12), ("BMS", 12), ("QE", 4), ("W-SUN", 52), ("2W-MON", 26), ("4W-FRI", 13)],
        *[("D", 7), ("B", 5), ("h", 24), ("30min", 48)],
    ],
)
def test_the_season_follows_from_the_spacing_and_a_gap_gives_no_value(spacing, season):
    columns = counting(pd.date_range("2023-01-01", periods=season + 9, freq=spacing))
    found = naive({name: np.delete(values, 2) for name, values in columns.items()})
    assert found["seasonal"] == [None] * (season - 1) + [0, 1, None, 3, 4, 5, 6, 7, 8]
    assert found["previous"][:4] == [None, 0, 1, 3]


def test_years_and_irregular_dates_have_no_season():
    irregular = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.resize([3, 11, 17], 90).cumsum(), "D")
    for dates in (pd.date_range("1990", periods=30, freq="YS"), irregular):
        assert [*naive(counting(dates))] == ["previous"]


def test_an_item_never_borrows_from_another():
    columns = counting([*months(13), *months(15)[12:]], sku=["A"] * 13 + ["B"] * 3)
    found = naive(columns, Structure(("sku",), "date"))
    assert (found["previous"][12:], found["seasonal"][12:]) == ([11, None, 13, 14], [0, None, None, None])


def test_history_outside_the_filter_or_before_the_forecasts_gives_the_baselines():
    columns = counting(months(14), line=np.arange(14))
    columns["predicted"][:6] = np.nan
    found = compare(results_of(columns, structure=DATED, filters=(NumberRange("line", 13, 13),))).baselines
    assert [(each.score.rows, MAE.of(each.score)) for each in found.values()] == [(1, 0), (1, 1), (1, 12)]


def test_an_excluded_row_is_a_gap_in_the_history():
    found = naive(counting(months(16)), excluded=[0, 2, 3])
    assert found["previous"][:6] == [None, None, 1, 1, 1, 4]
    assert found["seasonal"][12:] == [None, 1, None, None]


def test_a_horizon_allows_only_what_was_known():
    columns = {name: np.tile(values, 3) for name, values in counting(months(26)).items()}
    columns["lag"] = np.repeat([1, 3, 13], 26)
    # Another horizon still gives the value of an excluded row.
    found = naive(columns, Structure(date="date", horizon="lag"), excluded=[24])
    assert (found["previous"][25::26], found["seasonal"][25::26]) == ([24, 22, 12], [13, 13, 1])


def test_a_forecast_made_within_a_month_does_not_know_that_month():
    made = ["2021-12-01", "2022-01-01", "2022-02-15", "2022-04-01", "2022-02-01", ""]
    found = naive(counting(months(6), made=made), Structure(date="date", horizon="made"))
    assert found["previous"] == [None, 0, 0, 2, 1, None]


def test_numbered_periods_have_a_previous_value():
    columns = {"week": [3, 1, 2], "actual": [30, 10, 20], "predicted": [1, 1, 1]}
    assert naive(columns, Structure(period="week")) == {"previous": [20, None, 10]}


@pytest.fixture
def chain():
    """The planner is off by 2 and the consensus by 3. The first year's statistical forecast is far off."""
    actual = np.arange(16.0) * 5
    statistical = actual + np.where(np.arange(16) < 12, 8, 4)
    columns = {"date": [*map(str, months(16))], "actual": actual, "statistical": statistical}
    return lambda lens: results_of(
        columns | {"planner": actual - 2, "consensus": actual + 3},
        models=["consensus", "statistical", "planner"],
        structure=DATED,
        lens=lens,
    )


def test_each_gain_is_on_the_same_rows_and_follows_the_order_of_the_columns(chain):
    results = chain(Lens("mae"))
    found = json.loads(json_report(results, digest(results)))["comparison"]
    statistical, planner, consensus = found["value_added"]
    assert statistical["seasonal"] == {
        "reference": "The same month a year earlier", "rows": 4, "value": 4, "reference_value": 60,
        "gain": 56, "gain_percent": pytest.approx(100 * 56 / 60),
    }  # fmt: skip
    assert "forecast_before" not in statistical
    assert (planner["forecast_before"]["gain"], planner["previous"]["gain"]) == (5, 3)
    assert (consensus["forecast_before"]["reference"], consensus["forecast_before"]["gain"]) == (
        "planner",
        -1,
    )
    assert {key: each["rows"] for key, each in found["baselines"].items()} == {
        "average": 16, "previous": 15, "seasonal": 4,
    }  # fmt: skip
    assert "The same month a year earlier" not in found["ranking"]


def test_undated_models_have_no_value_added():
    columns = {"actual": [1, 2, 3], "a": [1, 2, 4], "b": [2, 2, 2]}
    assert compare(results_of(columns, models="ab")).value_added is None


def test_the_report_gives_every_pinned_metric(chain):
    results = chain(Lens("wape", tuple(metric.key for metric in METRICS[5:])))
    board, added = (each for each in comparison(results, digest(results)) if isinstance(each, Listing))
    headers = board.header[1:]
    assert headers[0] == "WAPE"
    assert sorted(headers) == sorted([*(metric.label for metric in METRICS[1:]), "Predictors"])
    assert added.rows[2][3].text == "-2.67 points (-50%)"


def test_every_gain_has_the_same_decimals():
    gains = {"a": Gain("a", 9, 5, 10), "b": Gain("b", 9, 5, 120.25), "c": Gain("c", 9, 13.034, 5)}
    added = ValueAdded(MAE, {}, {"model": gains}, "")
    assert [*map(added.text, gains.values())] == ["+5.00 (+50%)", "+115.25 (+96%)", "-8.03 (-161%)"]
