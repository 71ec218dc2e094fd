import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regworkbench import words
from regworkbench.analysis.filters import Values
from regworkbench.analysis.results import evaluate
from regworkbench.analysis.wording.naming import row_names
from regworkbench.report.export import ROWS_CSV
from regworkbench.report.spreadsheets import row_export
from regworkbench.report.spreadsheets.csv_text import csv_lines
from regworkbench.report.spreadsheets.row_export import Cells
from regworkbench.tables import Structure
from tests.making import scored


def lines(numbers=None, texts=None):
    cells = Cells(numbers and np.array(numbers, float), texts and pa.array(["sliced off", *texts])[1:])
    return bytes(csv_lines([cells])).decode()


@pytest.mark.parametrize("number", [0.0, -0.0, -7.0, 1e10 - 1, 1e10, -1e10, 1e300, 0.5, -1e-9, np.nan])
def test_a_number_is_written_alike_among_whole_numbers_and_fractions(number):
    assert lines([number, 1]).split("\n")[0] == lines([number, 1.5]).split("\n")[0]


def test_decimal_commas_leave_text_alone():
    words.use_style(words.NumberStyle(",", "."))
    assert lines([-1.5, np.nan, np.nan, 2], ["-1.5", "n.a.", "", "2"]) == '"-1,5"\n"n.a."\n\n"2"\n'


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.text(" \t\r\n\f=+-@＝＋－＠ａé0a", max_size=3), min_size=1, max_size=5))
def test_just_the_texts_that_would_run_get_an_apostrophe(texts):
    guarded = ("'" * bool(re.match(r"\s*[-=+@＝＋－＠]|[\t\r]", text)) + text for text in texts)
    assert lines(None, texts) == "".join(f'"{text}"\n' if text else "\n" for text in guarded)


@pytest.mark.parametrize("digits", ["007", "1234567890123456"])
def test_digits_that_excel_would_spoil_stay_text_among_amounts(digits):
    results = scored({"cost": ["0.5", digits], "actual": [1, 2], "predicted": [2, 3]})
    _, cost, *_ = row_export.RowExport(results).piece(slice(0, 2))
    assert np.array_equal(cost.numbers, [0.5, np.nan], equal_nan=True)


def test_rows_written_in_many_parts_keep_their_order_and_reasons(written, monkeypatch):
    monkeypatch.setattr(row_export, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(row_export, "_FEWEST_ROWS", 7)
    actual = ["" if row == 30 else row for row in range(100)]
    columns = {"site": ["A"] * 99 + ["B"], "actual": actual, "predicted": [1] * 100}
    results = scored(columns, filters=(Values("site", ("A",)),))
    analysis = results.analysis.excluding([13, 14], "Typo").excluding([50], "Closed")
    text = written(evaluate(results.table, analysis), ROWS_CSV).read_text("utf-8-sig")
    rows = [line.split(",") for line in text.replace('"', "").splitlines()[1:]]
    assert [row[0] for row in rows] == [*map(str, range(2, 102))]
    assert {place: row[-1] for place, row in enumerate(rows) if row[-1]} == {
        13: "Typo",
        14: "Typo",
        30: "actual: missing",
        50: "Closed",
        99: "Only rows where site is A.",
    }


def test_a_rows_name_leaves_out_empty_keys_and_says_what_a_bare_number_is():
    columns = {"sku": ["A", "", ""], "week": ["7", "W8", ""], "lag": ["2", "", ""]}
    structure = Structure(("sku",), period="week", horizon="lag")
    results = scored({**columns, "actual": [1, 2, 3], "predicted": [2, 3, 4]}, structure=structure)
    assert row_names(results, np.arange(3)) == ["A · week 7 · lag 2", "W8", ""]
    assert row_names(results, np.arange(1), 5) == ["A · week… · lag 2"]
