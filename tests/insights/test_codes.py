import numpy as np
import pytest

from regworkbench.analysis.grouping import Grouping
from regworkbench.insights.groups.scores import group_by
from regworkbench.report.spreadsheets.row_export import RowExport
from regworkbench.tables.roles.codes import is_code
from tests.in_memory import table_from
from tests.insights.making import find, results_of, sound_model


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("where", ["07373000", "11264500", "n/a"], True),
        ("where", ["11264500"] * 700 + ["07373000"] + ["11264500"] * 700, True),
        ("Postcode", ["10115", "80331"], True),
        ("article", ["4006381333931", "5000112637922"], True),
        ("season", ["2023", "2024"], True),
        ("Year", ["2024", "9999"], True),
        ("month", ["202312", "202401"], True),
        ("store sales", ["10115", "80331"], False),
        ("sales last year", ["2010", "3400"], False),
        ("number of visits", ["1200", "0"], False),
        ("predicted number", ["2001", "2050"], False),
        ("gauge", ["0.5", "12"], False),
    ],
)
def test_what_is_a_code(name, cells, expected):
    assert is_code(table_from({name: cells}), name) is expected


def test_each_code_is_a_group_as_typed_and_in_numeric_order():
    gauges = ["999", *(f"0{7373000 + step}" for step in range(38)), "n/a"]
    results = results_of(sound_model() | {"where": gauges[::-1] * 5})
    groups = group_by(results, Grouping("where"))
    assert groups.labels == [*gauges[:-1], "(blank)"]
    assert groups.condition(1).matches(results.table).sum() == 5


def weak_spots(name, cells, is_weak):
    columns = sound_model(len(cells))
    columns["actual"] += np.where(is_weak, 5 * (columns["actual"] - columns["predicted"]), 0)
    return [each.text for each in find(results_of(columns | {name: cells})) if each.kind == "weak_spot"]


def test_a_finding_names_one_code_as_typed_and_never_a_range():
    steps = np.arange(400) % 10
    (text,) = weak_spots("where", [f"0{7373000 + step}" for step in steps], steps < 2)
    assert "“where” is 07373000:" in text or "“where” is 07373001:" in text


def test_a_finding_may_name_a_run_of_years():
    years = 2010 + np.arange(400) % 10
    (text,) = weak_spots("season", years, years >= 2017)
    assert "“season” is 2017 or more" in text


@pytest.mark.parametrize(
    ("name", "cells", "as_text"),
    [
        ("id", ["4006381333931", "12"], True),
        ("zip", ["01067", "80331"], True),
        ("year", ["2023", "2024"], False),
        ("turnover", ["4006381333931", "950000"], False),
    ],
)
def test_codes_that_a_spreadsheet_would_spoil_are_exported_as_text(name, cells, as_text):
    piece = RowExport(results_of({name: cells, "actual": [1, 2], "predicted": [2, 3]})).piece(slice(0, 2))
    assert (piece[1].numbers is None, piece[1].texts.to_pylist()) == (as_text, cells)
