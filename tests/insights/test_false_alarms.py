"""The checks for mistakes in a file, each beside what merely resembles that mistake."""

import numpy as np
import pytest

from regworkbench import words
from regworkbench.tables import Structure
from tests.insights import families
from tests.insights.making import days, find, results_of, sound_model

ACTUAL, PREDICTED = sound_model().values()
LINE = np.arange(200)
WALK = 300 + np.random.default_rng(3).normal(0, 4, 202).cumsum()


def findings(actual, predicted, name="predicted", dated=False, **columns):
    columns |= {"actual": actual, name: predicted} | ({"day": days(len(actual))} if dated else {})
    results = results_of(columns, models=[name], date_column="day" if "day" in columns else None)
    return {finding.kind: finding for finding in find(results)}


@pytest.mark.parametrize(
    "predicted",
    [PREDICTED[::-1] * 20, PREDICTED[::-1] * 1000, PREDICTED * 0.5, PREDICTED * 0.55, 350 + PREDICTED / 4],
    ids=["unrelated", "unrelated and large", "half", "as if Celsius", "shrunk"],
)
def test_a_poor_model_is_in_no_other_unit(predicted):
    found = findings(ACTUAL, predicted)
    assert "scale" not in found
    assert found["bias"].warning


def test_celsius_is_told_from_fahrenheit():
    celsius = (PREDICTED - 400) / 7
    assert "by 1.8 and with 32 added" in findings(1.8 * (ACTUAL - 400) / 7 + 32, celsius)["scale"].text


@pytest.mark.parametrize(("factor", "remedy"), [(0.001, "multiply them by 1,000"), (1, None)])
def test_a_flat_forecast_of_sparse_demand_shows_its_unit_by_its_average(factor, remedy):
    found = findings(np.random.default_rng(0).poisson(0.3, 200), np.full(200, 0.3 * factor))
    assert [remedy in each.text for each in found.values() if each.warning] == ([True] if remedy else [])


@pytest.mark.parametrize("order", ["item", "day", "latest first", "chance"])
@pytest.mark.parametrize(("shift", "way"), [(1, "too low"), (-1, "too high"), (0, None)])
def test_a_panel_pasted_one_row_off_is_found_in_any_order(order, shift, way):
    random, (item, day) = np.random.default_rng(5), families.crossed(10, 20)
    level = random.lognormal(5, 1, 10)[item]
    keys = {"item": item, "day": day, "latest first": 100 * item - day, "chance": random.random(200)}
    rows = np.argsort(keys[order], kind="stable")
    columns = {"sku": families.labels("K", item)[rows], "day": days(20)[day][rows]}
    found = findings((level * random.normal(1, 0.1, 200))[rows], np.roll(level[rows], shift), **columns)
    assert way in found["lag"].text if way else "lag" not in found


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("ahead", [1, 2])
def test_the_best_forecast_of_a_random_walk_is_not_late(ahead, dated):
    assert "lag" not in findings(WALK[ahead:], WALK[:-ahead], dated=dated)


@pytest.mark.parametrize("dated", [True, False])
def test_a_late_forecast_that_leans_on_the_value_before_differs_from_one_made_further_ahead(dated):
    random = np.random.default_rng(0)
    news, surprise = random.normal(size=(2, 400))
    actual = 100 + (news + surprise).cumsum()
    one_ahead = actual - surprise
    two_ahead = one_ahead - np.roll(surprise, 1)
    assert "lag" in findings(actual[1:], one_ahead[:-1], dated=dated)
    assert "lag" not in findings(actual[1:], one_ahead[1:], dated=dated)
    assert "lag" not in findings(actual[1:], two_ahead[1:], dated=dated)


def test_a_forecast_named_as_naive_is_meant_to_be_late():
    assert "lag" in findings(ACTUAL[1:], ACTUAL[:-1], dated=True)
    assert "lag" not in findings(ACTUAL[1:], ACTUAL[:-1], "Naïve forecast", dated=True)


def test_a_loss_to_the_previous_value_warns_only_where_the_horizon_is_known():
    smooth = 500 + 100 * np.sin(LINE / 20)
    columns = {
        "actual": smooth,
        "predicted": smooth + ACTUAL - PREDICTED,
        "day": days(200),
        "h": 0 * LINE + 1,
    }
    for horizon in (None, "h"):
        results = results_of(columns, date_column="day", structure=Structure(date="day", horizon=horizon))
        (finding,) = find(results)
        verb = "are" if horizon else "may be"
        assert finding.text.startswith(f"The predictions {verb} worse than repeating the previous value")
        assert (finding.warning, "assumes" in finding.text) == (bool(horizon), not horizon)


def test_a_tie_with_the_average_warns_unless_the_values_are_sparse():
    for actual, warning in ((ACTUAL, True), (np.where(LINE % 3, 0, ACTUAL), False)):
        tie = findings(actual, np.full(200, actual.mean()))["baseline"]
        assert ("no better than always guessing" in tie.text, tie.warning) == (True, warning)
    assert "worse than always guessing" in findings(ACTUAL, ACTUAL[::-1])["baseline"].text


def test_later_figures_leave_out_an_outlier_that_is_reported():
    found = findings(np.where(LINE == 7, 50_000, ACTUAL), PREDICTED + 20)
    lean = np.delete(PREDICTED + 20 - ACTUAL, 7).mean()
    assert found["dominant_rows"].evidence.rows.tolist() == [7]
    assert f"{words.number(lean, 3)} too high" in found["bias"].text
    assert found["bias"].text.endswith("(Without the row above.)")


def test_warnings_come_before_remarks():
    smooth = 500 + 100 * np.sin(LINE / 20)
    errors = (ACTUAL - PREDICTED) * np.where(LINE % 4, 1, 6)
    found = findings(smooth, smooth + errors, dated=True, team=np.resize(["a", "b", "c", "d"], 200))
    assert [*found].index("weak_spot") < [*found].index("baseline")


def test_sparse_demand_has_no_total_copy_or_column_of_errors():
    actual = np.zeros(200)
    actual[[20, 90, 150, 170]] = 1, 4, 2, 1
    forecast = np.random.default_rng(2).uniform(0.02, 0.06, 200)
    assert {"total_row", "error_column"}.isdisjoint(findings(actual, forecast, earlier=forecast * 0.995))
    assert "copy_of_actual" not in findings(ACTUAL / 5000, 0.0 * LINE)
