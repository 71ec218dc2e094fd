from dataclasses import replace

import pytest

from regworkbench.analysis.choices import Analysis, Model
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.lens import JUDGING_KEYS, Lens
from regworkbench.analysis.results import evaluate
from regworkbench.analysis.wording.headline import headline
from tests.in_memory import table_from
from tests.making import scored

DEMAND = {"actual": [10.0, 30, 20, 40], "predicted": [15.0, 24, 20, 39]}
LOW = "Overall they run 2% low."
SENTENCES = {
    "mae": "3 kg on average. That is 12% of the average actual.",
    "rmse": "3.937 kg (RMSE, which stresses large errors). That is 16% of the average actual.",
    "mape": f"18.1% of the actual value on average. {LOW}",
    "wape": f"12% of the actual total. {LOW}",
    "smape": f"16.2% on average (sMAPE). {LOW}",
    "mase": f"0.18 times as much as repeating the last actual would be. {LOW}",
}


@pytest.mark.parametrize("key", JUDGING_KEYS)
def test_each_judging_metric_has_its_sentence(key):
    assert headline(scored(DEMAND, unit="kg", lens=Lens(key))) == f"Predictions are off by {SENTENCES[key]}"


@pytest.mark.parametrize(
    ("name", "unit", "actual", "has_percentage"),
    [
        ("sales", "", [0, 30, 20], True),
        ("costs", "€", [-10, -30, -20], True),
        ("profit", "", [-10, 30, 20], False),
        ("sales", "", [0, 0, 0], False),
        ("churned", "", [0, 1, 1], False),
        ("reading", "°C", [10, 30, 20], False),
        ("air_temperature", "", [10, 30, 20], False),
        ("share", "%", [10, 30, 20], False),
        ("Margin %", "", [10, 30, 20], False),
        ("logPrice", "", [10, 30, 20], False),
    ],
)
def test_only_amounts_of_one_sign_get_a_percentage(name, unit, actual, has_percentage):
    table = table_from({name: [*map(float, actual)], "p": [each + 0.5 for each in actual]})
    assert ("%" in headline(evaluate(table, Analysis(name, (Model("p"),), unit=unit)))) == has_percentage


def test_an_undefined_judging_metric_says_so_and_gives_the_mae():
    results = scored({"actual": [0.0, 0], "predicted": [1.0, 3]}, lens=Lens("wape"))
    assert headline(results) == "WAPE is not defined here. Predictions are off by 2 on average."


def test_totals_are_called_totals():
    rows = scored(DEMAND | {"family": ["a", "a", "b", "b"]}, lens=Lens("wape"))
    totals = evaluate(rows.table, replace(rows.analysis, add_up_by=(Grouping("family"),))).scored()
    assert headline(totals) == f"Totals are off by 2% of the actual total. {LOW}"


def test_billions_are_named():
    results = scored({"actual": [-5e9, 9e9], "predicted": [-9.479e9, 4.521e9]})
    assert headline(results).startswith("Predictions are off by 4.479 billion on average.")
