import numpy as np
import pytest

from regworkbench.tables import guess_columns, table_from

RANDOM = np.random.default_rng(5)
TRUTH = RANDOM.normal(100, 20, 60)
GOOD, FAIR = TRUTH + RANDOM.normal(0, 3, 60), TRUTH + RANDOM.normal(0, 8, 60)
OTHER = RANDOM.normal(5000, 900, 60)


def guessed(columns):
    guess = guess_columns(table_from(columns))
    return guess.actual, guess.predicted


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ("y_true", "y_pred"), ("y", "yhat"), ("y", "ŷ"), ("Demand", "Forecast_Demand"),
        ("salePrice", "predictedPrice"), ("obs", "sim"), ("target", "XGBoost"), ("sales", "Prophet"),
        ("actual", "Kestrel"), ("Ist", "Prognose"), ("Réalisé", "Prévision"), ("Real", "Pronóstico"),
        ("Факт", "Прогноз"), ("売上実績", "売上予測"), ("实际值", "预测值"),
        ("actual loss", "predicted loss"), ("actual days", "predicted days"), ("pKa (exp)", "pKa (calc)"),
        ("Sale Price", "Assessed Value"), ("Istabsatz", "Absatzprognose"), ("Y", "Ŷ"), ("Qobs", "Qsim"),
        ("Actual", "Lag 1 Forecast"), ("Actual", "Budget"),
        ("max_temp", "predicted_max_temp"), ("error_rate", "forecast_error_rate"),
    ],
)  # fmt: skip
def test_pairs_among_other_columns(actual, predicted):
    columns = {"n": np.arange(60), predicted: GOOD, "floor area": OTHER, actual: TRUTH}
    assert guessed(columns) == (actual, (predicted,))


def test_every_model_best_first_and_no_errors_or_bounds():
    columns = {
        "prediction_id": np.arange(60) + 70,
        "forecast_year": np.full(60, 2020),
        "actual": TRUTH,
        "pred_a": FAIR,
        "pred_b": GOOD,
        "pred_b_lower": GOOD - 2,
        "prediction_error": TRUTH - GOOD,
        "actual - predicted": TRUTH - GOOD,
    }
    assert guessed(columns) == ("actual", ("pred_b", "pred_a"))


def test_a_named_pair_is_taken_however_poor_the_prediction():
    assert guessed({"actual": TRUTH, "predicted": OTHER}) == ("actual", ("predicted",))


def test_a_prediction_of_something_else_is_left_out():
    columns = {"actual price": TRUTH, "predicted price": GOOD, "volume": FAIR, "predicted volume": FAIR + 1}
    assert guessed(columns) == ("actual price", ("predicted price",))


@pytest.mark.parametrize(
    "columns",
    [
        {"a": TRUTH, "b": GOOD},
        {"actual": TRUTH, "floor area": OTHER},
        {"predicted": GOOD, "floor area": OTHER},
        {"predicted": GOOD, "this": TRUTH, "that": FAIR},
        {
            "actual price": TRUTH,
            "predicted price": GOOD,
            "actual volume": OTHER,
            "predicted volume": OTHER + 1,
        },
    ],
)
def test_nothing_is_guessed_when_unsure(columns):
    guess = guess_columns(table_from(columns))
    assert (guess.predicted, guess.candidates) == ((), tuple(columns))


def test_describing_columns():
    columns = {
        "Order no": np.arange(60) + 500,
        "when": np.datetime64("2023-01-01") + np.arange(60),
        "model": ["Golf", "Polo"] * 30,
        "region": ["N", "S", "W"] * 20,
        "actual": TRUTH,
        "predicted": GOOD,
    }
    guess = guess_columns(table_from(columns))
    assert (guess.id_column, guess.date_column, guess.group_column) == ("Order no", "when", "region")
    assert (guess.model_column, guess.candidates) == (None, ("actual", "predicted"))
    assert guess_columns(table_from(columns | {"actual": np.repeat(TRUTH[:30], 2)})).model_column == "model"


def test_minutes_are_not_a_lower_bound():
    columns = {
        "Actual time (min)": [10.5, 20, 31],
        "Forecast (min)": [11.5, 19, 30],
        "Forecast max": [15.5, 25, 40],
    }
    guess = guess_columns(table_from(columns))
    assert (guess.actual, guess.predicted) == ("Actual time (min)", ("Forecast (min)",))


@pytest.mark.parametrize(
    ("actual", "others"),
    [
        ("Actual", {"Obs": np.arange(1, 61)}),
        ("Yield", {"Experiment": np.arange(1, 61)}),
        ("Sales", {"Budget": FAIR}),
        ("Actual", {"Actual YTD": TRUTH.cumsum(), "Forecast YTD": GOOD.cumsum()}),
        ("Actual", {"forecast_p10": GOOD - 9, "forecast_p90": GOOD + 9}),
        ("Expected", {}),
    ],
)
def test_counters_plans_running_sums_and_quantiles_are_not_scored(actual, others):
    assert guessed({**others, actual: TRUTH, "Forecast": GOOD}) == (actual, ("Forecast",))
