"""What counts as independent evidence, and which comparisons are fair."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.metrics import RMSE
from regworkbench.analysis.results import evaluate
from regworkbench.insights.compare.leaderboard import head_to_head
from regworkbench.insights.digest import digest
from regworkbench.insights.stats.study import Study
from regworkbench.insights.stats.uncertainty import cluster_uncertainty, uncertainty
from regworkbench.progress import no_progress
from regworkbench.tables import Structure
from tests.insights.making import compare, days, intervals, results_of, sound_model


def repeated(items, visits, seed=0):
    """Two equal models, each of which misjudges an item alike at every visit."""
    random, (item, visit) = np.random.default_rng(seed), np.divmod(np.arange(items * visits), visits)
    actual = random.normal(100, 20, items)[item] + random.normal(0, 5, len(item))
    a, b = (actual + random.normal(0, 8, items)[item] + random.normal(0, 3, len(item)) for _ in range(2))
    names = np.array([f"K{each}" for each in item])
    labels = {"unit": names, "patient": names, "visit": visit, "date": days(visits)[visit]}
    labels |= {"own date": days(900)[random.permutation(900)[item] // 2 + 20 * visit % 440]}
    return {"actual": actual, "a": a, "b": b, **labels}


def both(columns, **choices):
    return results_of(columns, models=("a", "b"), **choices)


@pytest.mark.parametrize(
    ("items", "visits", "structure", "scope"),
    [
        (30, 10, Structure(("unit",)), "new items like these, counting each “unit” once"),
        (30, 10, Structure(("visit", "unit")), "new items like these, counting each “unit” once"),
        (30, 10, Structure(("unit",), "date"), "new items like these, counting each “unit” once"),
        (30, 20, Structure(("unit",), "own date"), "new items like these, counting each “unit” once"),
        (30, 24, Structure(("patient",), "date"), "new items like these, counting each “patient” once"),
        (30, 24, Structure(("unit",), "date"), "the same items in new periods"),
        (30, 24, Structure(("unit",), period="visit"), "the same items in new periods"),
        (3, 10, Structure(("unit",), "date"), "the same items in new periods"),
        (1, 40, Structure(date="date"), "new periods like these"),
        (40, 1, Structure(("unit",)), "new rows like these"),
    ],
)
def test_the_structure_decides_what_is_spoken_for(items, visits, structure, scope):
    columns = repeated(items, visits)
    found = digest(both(columns | {"a": (columns["a"] + 9 * columns["actual"]) / 10}, structure=structure))
    assert found.comparison.verdict.endswith(f"This speaks for {scope}.")
    assert found.interval_note == f"The intervals speak for {scope}."


def test_the_standard_error_is_the_clustered_one():
    columns = repeated(25, 6)
    errors, study = (
        columns["actual"] - columns["a"],
        Study(both(columns, structure=Structure(("unit",))), no_progress),
    )
    fit = sm.OLS(errors, np.ones(150)).fit(cov_type="cluster", cov_kwds={"groups": np.arange(150) // 6})
    found = study.uncertainty_of_sum(np.arange(150), errors)
    assert (found.standard_error / 150, found.degrees_of_freedom) == (pytest.approx(fit.bse[0]), 24)


@pytest.mark.parametrize("structure", [Structure(("unit",)), Structure(("unit",), "own date")])
def test_repeats_make_no_winner(structure):
    wins = [compare(both(repeated(30, 10, seed), structure=structure)).winner for seed in range(60)]
    assert wins.count(None) >= 56


@pytest.mark.parametrize(
    "structure", [Structure(("unit",)), Structure(("unit",), "date"), Structure(("unit",), period="visit")]
)
def test_the_order_of_the_rows_changes_nothing(structure):
    columns, order = repeated(30, 14), np.random.default_rng(0).permutation(420)
    columns["date"][::11] = np.datetime64("NaT", "D")
    shuffled = {name: values[order] for name, values in columns.items()}
    first, second = (intervals(both(each, structure=structure)) for each in (columns, shuffled))
    assert np.array([*first.values()]) == pytest.approx(np.array([*second.values()]))


@pytest.mark.parametrize("key", [np.positive, np.abs])
def test_sorting_by_the_error_is_no_correlation_in_time(key):
    columns = sound_model()
    columns["predicted"] += 8
    order = np.argsort(key(columns["actual"] - columns["predicted"]))
    by_error = intervals(results_of({name: values[order] for name, values in columns.items()}))
    assert by_error["mae"] == pytest.approx(intervals(results_of(columns))["mae"], rel=0.01)


def rivals(advantage):
    random = np.random.default_rng(3)
    actual, (first, second) = random.normal(500, 60, 400), random.normal(0, 10, (2, 400))
    return {"actual": actual, "a": actual + first / advantage, "b": actual + second}


def test_excluding_one_models_misses_makes_no_winner():
    columns = rivals(1)
    results = both(columns, excluded=np.argsort(-np.abs(columns["actual"] - columns["a"]))[:40])
    found = digest(results)
    assert found.comparison.winner is None
    assert found.comparison.verdict.startswith("The win depends on your exclusions: “a” has")
    assert head_to_head(results, 1, 0) == found.comparison.verdict
    assert "leave out the 40 excluded rows" in found.interval_note
    assert compare(both(rivals(2), excluded=results.analysis.exclusions.rows)).winner == 0


def test_exclusions_within_totals_make_no_winner():
    columns = rivals(1) | {"pair": np.array([f"P{row // 2}" for row in range(400)])}
    worst = np.argsort(-np.abs(columns["actual"] - columns["a"]))[:60]
    results = both(columns, excluded=worst[np.unique(worst // 2, return_index=True)[1]])
    totals = evaluate(results.table, replace(results.analysis, add_up_by=(Grouping("pair"),))).scored()
    assert compare(totals).verdict.startswith("The win depends on your exclusions")


def test_exclusions_do_not_lift_a_model_over_the_average():
    random = np.random.default_rng(0)
    columns = {"actual": random.normal(0, 10, 400), "predicted": random.normal(0, 5, 400)}
    worst = np.argsort(-np.abs(columns["actual"] - columns["predicted"]))[:200]
    found = compare(results_of(columns, excluded=worst))
    assert (found.winner, found.verdict[:34]) == (None, "The win depends on your exclusions")


@pytest.mark.parametrize(("column", "winner"), [("actual", 0), ("a", None)])
def test_an_excluded_typing_error_stays_out_only_if_it_hits_both_models(column, winner):
    columns = rivals(1.4)
    columns[column][5] *= 100
    assert compare(both(columns)).winner != 0
    assert compare(both(columns, excluded=[5])).winner == winner


@pytest.mark.parametrize("ahead", [1, 3])
def test_a_panels_average_is_each_items_own_as_it_was_known(ahead):
    columns = repeated(5, 20) | {"ahead": np.full(100, ahead)}
    columns["actual"][:20] *= 1e12
    structure = Structure(("unit",), "date", horizon="ahead")
    frame = pd.DataFrame({"unit": columns["unit"], "actual": columns["actual"]})
    frame.loc[27, "actual"] = np.nan
    known = frame.groupby("unit").actual.transform(lambda each: each.expanding().mean().shift(ahead))
    results = both(columns, structure=structure, excluded=[27])
    average = Study(results, no_progress).fair_average
    assert average.predict(slice(None)) == pytest.approx(known.to_numpy(), nan_ok=True)
    expected = np.sqrt(np.square(frame.actual - known).mean())
    assert RMSE.of(compare(results).baselines["average"].score) == pytest.approx(expected)


def test_a_forecast_does_not_lose_to_a_baseline_that_assumes_its_horizon():
    walk = np.random.default_rng(0).normal(size=410).cumsum()
    columns = {"actual": walk[10:], "predicted": walk[:-10], "date": days(400), "ahead": np.ones(400)}
    unknown = compare(results_of(columns, structure=Structure(date="date")))
    assert unknown.verdict.startswith("There is no fair verdict without the horizon")
    assert unknown.notes[0].startswith("This assumes that each forecast was made one period ahead.")
    said = digest(results_of(columns, structure=Structure(date="date")))
    (remark,) = (each.text for each in said.findings if each.kind == "baseline")
    assert remark.startswith("The predictions may be worse than repeating the previous value")
    assert unknown.value_added.note.endswith("one period ahead.")
    known = compare(results_of(columns, structure=Structure(date="date", horizon="ahead")))
    assert known.verdict.startswith("Repeating the previous value is clearly better")
    useless = compare(results_of(columns | {"predicted": walk[10:] + 99}, structure=Structure(date="date")))
    assert useless.verdict.startswith("Always guessing the average is clearly better")


def test_one_large_item_does_not_pass_for_many():
    equal, unequal = (
        cluster_uncertainty(np.resize([1.0, -1], 10), np.r_[size, np.ones(9)]) for size in (1, 9)
    )
    assert equal.margin(0.05) == pytest.approx(uncertainty(np.resize([1.0, -1], 10), None).margin(0.05))
    assert (unequal.degrees_of_freedom, unequal.standard_error > equal.standard_error) == (3, True)


@pytest.mark.parametrize(("months", "winner"), [([3], None), (range(6), 0)])
def test_one_odd_month_makes_no_winner_however_many_items_share_it(months, winner):
    columns = repeated(200, 6)
    columns["b"] = columns["a"] + 20 * np.isin(columns["visit"], months)
    assert compare(both(columns, structure=Structure(("unit",), "date"))).winner == winner


def test_a_growing_lead_survives_one_narrowly_lost_month():
    gap = np.geomspace(0.1, 40, 24) * np.where(np.arange(24) == 8, -1, 1)
    actual = np.random.default_rng(0).normal(500, 50, 24)
    columns = {"actual": actual, "a": actual + 20, "b": actual + 20 + gap, "date": days(24)}
    assert compare(both(columns, date_column="date")).winner == 0
