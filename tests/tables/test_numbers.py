from math import nan

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from regworkbench.tables import Ambiguous, Table
from regworkbench.tables.values.numbers import scan
from tests.in_memory import table_from


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("12", 12), (" 12.5 ", 12.5), ("+.5", 0.5), ("5.", 5), ("1.5E-09", 1.5e-9), ("1,5e3", 1500),
        ("007", 7), ("12,5", 12.5), ("0,123", 0.123), ("1234,567", 1234.567), ("1,234.5", 1234.5),
        ("1.234,5", 1234.5), ("1,234,567", 1234567), ("1.234.567", 1234567), ("1 234,5", 1234.5),
        ("1\u202f234.567", 1234.567), ("1’234.5", 1234.5), ("12,34,567", 1234567),
        ("1,23,456.75", 123456.75), ("$5", 5), ("-$5.25", -5.25), ("$-5.25", -5.25),
        ("($1,234.50)", -1234.5), ("$ (7.50)", -7.5), ("12,50 €", 12.5), ("EUR 12.5", 12.5),
        ("R$ 1.234,56", 1234.56), ("Rs.500", 500), ("120,-", 120), ("12.5%", 12.5), ("12,5 %", 12.5),
        ("(12.5%)", -12.5), ("(12.5)", -12.5), ("−3.5", -3.5), ("12.5-", -12.5), ("[3.14]", 3.14),
        ("[[-3.141]]", -3.141), ("tensor(3.14)", 3.14), ("tensor([2.])", 2),
        ("tensor(1.5e-03, device='cuda:0')", 0.0015), ("np.float64(2.5)", 2.5), ("１２．５", 12.5),
        ('="12.5"', 12.5), (" $ -   ", 0), (" -   € ", 0),
    ],
)  # fmt: skip
def test_spellings(text, value):
    assert table_from({"x": [text]}).numbers("x")[0] == value


@pytest.mark.parametrize(
    "text",
    [
        "<5", "> 5", "~5", "2024-01-31", "31.01.2024", "1/2", "10:30", "5-7", "12k", "1.2M", "about 5",
        "5 kg", "1,2,3", "12 5", "1,23,4", "1.234.56", "1,234 567.5", "[1, 2]", "[1,5]", "--5", "(-5)",
        "(5", "5²", "½", "0x10", "1_000", "TRUE", "$", "e5", "1e", "$5%", "A12", "5,", "1e999", "inf",
        "nan", "0,123,456",
    ],
)  # fmt: skip
def test_what_is_not_a_number(text):
    assert_array_equal(table_from({"x": ["1.5", text]}).numbers("x"), [1.5, nan])


def test_reasons():
    table = table_from({"x": ["1", "", "N/A", "#DIV/0!", "-inf", "<5", "2"]})
    reasons = ["", "missing", "missing", "a spreadsheet error", "infinite", "not a number", ""]
    assert table.why_unusable("x", range(7)) == reasons
    codes, texts = table.problems("x")
    assert [texts[code] for code in codes] == reasons


def test_a_late_row_settles_the_mark(read):
    rows = "".join(f"{row}\t1,{row % 900 + 100}\n" for row in range(5000))
    assert read(f"id\tx\n{rows}5000\t2,5\n").numbers("x")[1] == 1.101
    assert read(f"id\tx\n{rows}5000\t1,200,000\n").numbers("x")[1] == 1101


def test_one_slip_does_not_multiply_a_column_by_a_thousand(read):
    rows = "".join(f"{row},1.{row % 900 + 100}\n" for row in range(5000))
    with pytest.raises(Ambiguous):
        read(f'id,x\n{rows}5000,"2,5"\n').numbers("x")


def test_a_quoted_list_says_nothing_about_the_mark(read):
    table = read('items,actual,predicted\n"1,3",2.075,2.114\n"2,4",3.501,3.499\n')
    assert (table.numbers("actual").tolist(), table.decimal_guess("actual")) == ([2.075, 3.501], None)


def test_a_mark_taken_from_elsewhere_is_a_guess_that_can_be_reversed(read):
    table = read("x;y\n1.234;2,5\n5.678;3\n")
    guess = table.decimal_guess("x")
    assert "1.234 is read as the whole number 1234" in guess.text
    other = table.with_option(guess.setting, guess.value)
    assert (other.numbers("x")[0], other.numbers("y")[0], other.decimal_guess("x")) == (1.234, 2.5, None)


@pytest.mark.parametrize(("other", "value"), [("2,5", 1.234), ("2.5", 1234)])
def test_other_columns_settle_the_mark(read, other, value):
    assert read(f"x;y\n1,234;{other}\n5,678;3\n").numbers("x")[0] == value


@pytest.mark.parametrize(
    ("name", "label"),
    [("a", "01.02.2024"), ("Monat", "11.2024"), ("a", "11.2024"), ("a", "3."), ("Konto", "4000.10")],
)
def test_dates_and_codes_say_nothing_about_the_mark(read, name, label):
    with pytest.raises(Ambiguous):
        read(f"{name};x\n{label};1.234\n").numbers("x")


@pytest.mark.parametrize("delimiter", ";\t|")
@pytest.mark.parametrize("other", ["2,5", "7,5 %", "1.234.567"])
def test_other_columns_show_that_points_group(read, delimiter, other):
    assert read(f"x{delimiter}y\n378.891{delimiter}{other}\n").numbers("x")[0] == 378891


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("id,x\n1,1.234\n2,5.678\n", [1.234, 5.678]),
        ('id,x\n1,"$1,234"\n2,"$5,678"\n', [1234, 5678]),
        ('id,x\n1,"1,234"\n2,870\n3,955\n', [1234, 870, 955]),
        ("id;x\n1;1.234 €\n2;378.891 €\n", [1234, 378891]),
        ("id,x\n1,1.234\n2,120\n3,250\n", [1.234, 120, 250]),
        ("host,x\n192.168.100.101,1.234\n", [1.234]),
        ("id;x\n1;1.234\n2;870\n3;955\n", [1234, 870, 955]),
    ],
)
def test_custom_settles_the_mark(read, text, values):
    assert_array_equal(read(text).numbers("x"), values)


@pytest.mark.parametrize(
    "text",
    [
        "id\tx\n1\t1.125\n2\t2\n3\t3\n4\t4.375\n",
        "id,x\n1,1.964 €\n2,7.865 €\n",
        "id;x\n1;$2,209\n",
        "id,x\n1,1.125\n2,850\n3,900\n",
        "id\tx\n1\t1.234\n2\t120\n3\t250\n",
        "id;x\n1;1.234\n2;120\n3;250\n",
        "id;x\n1;1,234\n2;120\n3;250\n",
        "id|x\n1|7.432\n",
    ],
)
def test_custom_settles_no_more_than_it_can(read, text):
    with pytest.raises(Ambiguous):
        read(text).numbers("x")


def test_a_true_ambiguity_offers_both_readings(read):
    text = "x\ty\n41,207\t3\n12,950\t4\n"
    table = read(text)
    assert table.kind("x") == "number"
    assert_array_equal(table.numbers("y"), [3, 4])
    with pytest.raises(Ambiguous, match=r"comma in 41,207 \(row 2\)") as raised:
        table.numbers("x")
    assert raised.value.option == "decimal"
    for reading, value in zip(raised.value.readings, (41.207, 41207), strict=True):
        assert f"41,207 is {value}" in reading.label
        assert read(text, decimal=reading.value).numbers("x")[0] == value


def test_mixed_marks_are_asked_about_unless_one_is_rare():
    with pytest.raises(Ambiguous, match="mixes decimal marks"):
        table_from({"x": ["1.5", "2,5"]}).numbers("x")
    assert_array_equal(table_from({"x": ["1.5"] * 4 + ["2,5"]}).numbers("x"), [1.5] * 4 + [nan])


@pytest.mark.parametrize(
    ("header", "cell", "unit"),
    [
        ("x", "12.5%", "%"), ("x", "$4", "$"), ("Price (€)", "4", "€"), ("Load [MW]", "4", "MW"),
        ("pay in lakhs", "4", "lakhs"), ("sales_EUR", "4", "EUR"), ("speed (km/h)", "4", "km/h"),
        ("Sales (actual)", "4", ""), ("note (2)", "4", ""),
    ],
)  # fmt: skip
def test_units(header, cell, unit):
    assert table_from({header: [cell]}).unit(header) == unit


@pytest.mark.parametrize("cells", [["1,250", "2,500", "870", "955"], ["01/02/2023"] * 4])
def test_work_on_doubtful_columns_grows_in_step_with_their_number(cells, monkeypatch):
    looks = []
    sample = Table.sample
    monkeypatch.setattr(Table, "sample", lambda table, name: looks.append(name) or sample(table, name))

    def looks_for(count):
        table = table_from({f"c{at}": cells for at in range(count)} | {"shown": ["13/02/2023"] * 4})
        looks.clear()
        for name in table.names:
            (table.dates if table.kind(name) == "date" else table.numbers)(name)
        return len(looks)

    assert looks_for(80) <= 4 * looks_for(20)


def test_blanks_among_plain_numbers_read_as_they_do_among_others():
    cells = pa.chunked_array([["9", "1.5", "", "2"], ["", ""], ["-3e2", None, ""]]).slice(1)
    found = scan(cells, expect_points=True)
    assert np.array_equal(
        found.values, [1.5, np.nan, 2, np.nan, np.nan, -300, np.nan, np.nan], equal_nan=True
    )
    assert found.units == {""}
    assert not scan(pa.chunked_array([["", ""]]), expect_points=True).units
