import numpy as np
import pandas as pd
import pytest

from regworkbench.analysis.choices import Model
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.metrics import MASE, METRICS, R2, WAPE
from regworkbench.analysis.results import evaluate
from regworkbench.errors import UserError
from regworkbench.insights.groups.scores import group_by
from regworkbench.tables import Structure
from tests.insights.making import days, results_of, sound_model
from tests.making import scored


def grouped(values, column="by", **choices):
    return group_by(results_of(sound_model(len(values)) | {column: values}, **choices), Grouping(column))


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("column", ["town", "size", "rooms", "day", "store id"])
def test_each_group_has_the_figures_that_filtering_to_it_gives(column, weight):
    random, rows = np.random.default_rng(0), 20_000
    columns = {name: values + 1e9 for name, values in sound_model(rows).items()} | {
        "town": random.choice(["Pune", "Oslo", ""], rows),
        "size": np.where(random.random(rows) < 0.1, np.nan, random.normal(0, 1, rows).round(1)),
        "rooms": random.choice([1, 2.5, 7], rows),
        "day": np.append(days(100), np.datetime64("NaT", "s"))[random.integers(101, size=rows)],
        "store id": random.integers(1000, 1030, rows),
        "weight": random.integers(-1, 4, rows),
    }
    columns["other"] = columns["predicted"] + random.normal(0, 5, rows)
    models = (Model("predicted"), Model("other", 3))
    results = scored(columns, [3, 17_000], models=models, weight_column=weight)
    assert_like_filters(group_by(results, Grouping(column)))


def assert_like_filters(groups):
    results, indexes = groups.results, range(len(groups.labels))
    assert groups.rows.sum() == results.counts.used
    filtered = [
        evaluate(results.table, results.analysis.with_filter(groups.condition(each))) for each in indexes
    ]
    for model in range(len(results.scores)):
        for score, alone in zip(groups.scores(indexes, model), filtered, strict=True):
            for metric in METRICS:
                expected = metric.of(alone.scores[model])
                assert metric.of(score) == (
                    pytest.approx(expected, rel=1e-9) if isinstance(expected, float) else expected
                )
                assert metric.title(score) == metric.title(alone.scores[model])
    for metric in METRICS:
        expected = [metric.or_nan(alone.score) for alone in filtered]
        assert groups.values(metric) == pytest.approx(expected, rel=1e-9, nan_ok=True)


@pytest.mark.parametrize("weight", [None, "weight"])
def test_awkward_groups_have_the_figures_and_reasons_of_their_filters(weight):
    random, many = np.random.default_rng(1), 70_000
    groups = {  # actual, weight
        "weightless": ([1, 2, 3], [0, 0, 0]),
        "one row": ([5], [2]),
        "constant": ([0.1, 0.1, 0.1, 7], [1, 2, 3, 0]),
        "zeros": ([0, 0], [1, 1]),
        "rounding": ([5.6e-17, 2, 3], [1, 1, 1]),
        "tiny": ([1e-20, 3e-20], [1, 2]),
        "sentinel": ([1e15, 1, 2], [0, 1, 1]),
        "overflow": ([1e200, 1], [1, 1]),
        "large": (random.lognormal(size=many), np.arange(many) // 30_000),
    }
    actual, weights = (np.concatenate(each).astype(float) for each in zip(*groups.values(), strict=True))
    names = np.repeat([*groups], [len(values) for values, _ in groups.values()])
    predicted = np.where(names == "tiny", 2e-20, random.uniform(1, 2, len(actual)))
    columns = {"actual": actual, "predicted": predicted, "weight": weights, "by": names}
    assert_like_filters(group_by(scored(columns, weight_column=weight), Grouping("by")))


def test_labels_suit_the_column():
    assert grouped(["b", "", "a", "b"]).labels == ["b", "(blank)", "a"]
    assert grouped([2021, 2019, None], "Year").labels == ["2019", "2021", "(blank)"]
    assert grouped(days(70)).labels == ["2021-03", "2021-04", "2021-05"]
    assert grouped(days(2)).labels == ["2021-03-01", "2021-03-02"]
    assert (grouped(days(2)).ordered, grouped(["a"]).ordered) == (True, False)


@pytest.mark.parametrize("part", ["day", "week", "month", "quarter", "year"])
def test_periods_have_the_figures_of_their_filters(part):
    results = results_of(sound_model(60) | {"day": days(420)[::7][np.arange(60) // 4 * 4]})
    assert_like_filters(group_by(results, Grouping("day", part)))


def test_hours_and_weekdays_come_in_their_own_order_and_have_no_filter():
    times = np.datetime64("2025-01-01T05", "s") + np.arange(24 * 14) * np.timedelta64(1, "h")
    results = results_of(sound_model(len(times)) | {"time": times})
    hours, weekdays = (group_by(results, Grouping("time", part)) for part in ("hour", "weekday"))
    assert hours.labels == [*map(str, range(24))]
    assert (weekdays.labels[0], weekdays.labels[-1], weekdays.condition(0)) == ("Monday", "Sunday", None)
    assert {each.weekday() for each in times[weekdays.rows_of(0)].tolist()} == {0}


@pytest.mark.parametrize(
    ("horizons", "labels"),
    [
        (["2025-01-15", "2025-02-10", "2024-04-20"], ["1 month ahead", "2 months ahead", "13 months ahead"]),
        (["M+10", "M+2", "M+1"], ["M+1", "M+2", "M+10"]),
        (["2 weeks out", "10 days out", "1 month out"], ["10 days out", "2 weeks out", "1 month out"]),
    ],
)
def test_horizons_come_in_order_of_distance(horizons, labels):
    columns = sound_model(3) | {"month": ["2025-02-01", "2025-04-01", "2025-05-01"], "made": horizons}
    results = results_of(columns, structure=Structure(date="month", horizon="made"))
    assert group_by(results, Grouping("made")).labels == labels


def test_bands_have_round_edges_that_an_outlier_does_not_move():
    groups = grouped(np.append(np.linspace(0.003, 0.997, 300), 1e15))
    assert (groups.labels[0], groups.labels[2], groups.labels[-1]) == (
        "under 0.1",
        "0.2 to under 0.3",
        "0.9 and over",
    )


def test_skewed_numbers_are_not_crowded_into_one_band():
    assert grouped(np.random.default_rng(0).lognormal(0, 3, 1000)).rows.max() < 200


def test_undefined_figures_are_nan():
    columns = {"actual": [0.1, 0.1, 0.1, 0, 0], "predicted": [1, 2, 3, 4, 5], "by": list("aaabb")}
    groups = group_by(results_of(columns), Grouping("by"))
    assert np.isnan(groups.values(R2)).all()
    assert np.isnan(groups.values(WAPE)).tolist() == [False, True]


def test_a_fold_column_gives_the_mean_and_spread():
    columns = {"actual": [0, 10] * 3, "predicted": [1, 11, 2, 12, 3, 13], "cv_fold": [0, 0, 1, 1, 2, 2]}
    summary = group_by(results_of(columns, unit="kg"), Grouping("cv_fold")).fold_summary()
    assert summary.startswith(
        "Across the 3 folds, MAE is 2 ± 1 kg, RMSE is 2 ± 1 kg and R² is 0.8133 ± 0.162"
    )
    assert grouped(["Fold1", "Fold2"] * 4, "Resample").fold_summary()
    assert (
        grouped([1, 2] * 4, "scaffold").fold_summary()
        == grouped([1, 2] * 4, "fold change").fold_summary()
        == ""
    )


@pytest.mark.parametrize("kind", [int, str])
def test_an_absurd_number_of_groups_is_refused_until_few_are_in_use(kind):
    values = np.arange(100_001).astype(kind)
    with pytest.raises(UserError, match="too many groups"):
        grouped(values, "id")
    assert grouped(values, "id", excluded=np.arange(2, 100_001)).labels == ["0", "1"]


@pytest.mark.parametrize("weight", [None, "weight"])
@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("column", ["item", "day", "town"])
def test_the_groups_mase_and_totals_across_many_blocks_agree_with_pandas(column, shuffled, weight):
    random, item = np.random.default_rng(0), np.arange(1500).repeat(100)
    frame = pd.DataFrame(
        {
            "item": np.char.add("K", item.astype(str)),
            "day": np.tile(days(100), 1500),
            "town": random.choice(["Pune", "Oslo", "Lima"], len(item)),
            "actual": np.where(item % 50, random.poisson(item + 5), 7).astype(float),
            "predicted": random.poisson(item + 5).astype(float),
            "weight": random.integers(1, 4, len(item)) if weight else 1,
        }
    )
    frame["scale"] = frame.groupby("item").actual.diff().abs().groupby(frame["item"]).transform("mean")
    frame["loss"] = (frame.actual - frame.predicted).abs() * frame.weight / frame.scale
    frame = frame.sample(frac=1, random_state=0) if shuffled else frame
    columns = {name: frame[name].to_numpy() for name in frame.columns[:6]}
    results = scored(columns, structure=Structure(("item",), "day"), weight_column=weight)
    groups = group_by(results, Grouping(column, "day" if column == "day" else None))
    key = frame[column].astype(str).rename("group")
    sums = frame[frame.scale > 0].groupby([key, "item"])[["loss", "weight"]].sum()
    expected = (sums.loss / sums.weight).groupby("group").mean().reindex(groups.labels)
    assert groups.values(MASE) == pytest.approx(expected.to_numpy(), nan_ok=True)
    for model, name in ((None, "actual"), (0, "predicted")):
        totals = (frame[name] * frame.weight).groupby(key).sum()
        assert groups.totals(model).tolist() == totals[groups.labels].tolist()
