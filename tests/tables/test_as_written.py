"""What is data and what is not, at any size, and the guesses that say so."""

import numpy as np
import pytest

from regworkbench.tables import ReadOptions, read_table
from regworkbench.tables.numbering import sample_rows

HEADER = "shop,actual,predicted\n"
ROWS = "Ash,10.5,11\nElm,20.5,19\nOak,30.5,33\n"
NAMES = ("shop", "actual", "predicted")
BOTH_MODES = pytest.mark.parametrize("only", [None, ["predicted"]])


@pytest.mark.parametrize(("delimiter", "inner"), [",;", ",|", ", ", ",\t", ";,", "\t,", "\t;"])
@pytest.mark.parametrize("length", [2, 6, 700])
def test_lists_in_cells_do_not_decide_the_delimiter(read, delimiter, inner, length):
    rows = [NAMES, *((inner.join(["12.25"] * length), f"{row}", "7") for row in range(4))]
    table = read("".join(delimiter.join(row) + "\n" for row in rows))
    assert (table.names, table.numbers("actual").tolist()) == (NAMES, [0, 1, 2, 3])


@pytest.mark.parametrize("name", ["well_0000{}", "Old Well {}"])
def test_names_that_fill_their_column(read, name):
    rows = "".join(f"{name.format(row)} deep    {row}.5       7.25\n" for row in range(4))
    table = read(f"Levels\n\nName       Group   Measured  Modelled\n{rows}")
    assert table.texts("Name", [3]) + table.texts("Group", [3]) == [name.format(3), "deep"]
    assert table.numbers("Measured").tolist() == [0.5, 1.5, 2.5, 3.5]


@pytest.mark.parametrize("header", [HEADER, "site,level,gauge\n", ",actual,predicted\n"])
@pytest.mark.parametrize("before", [0, 1, 4, 200])
@pytest.mark.parametrize(
    "cells",
    [
        "not measured,not predicted",
        "(pending),(pending)",
        "(late),(lost)",
        "tbc,tbd",
        "n/a,n/a",
        "flooded,broken",
    ],
)
def test_a_row_of_words_under_the_header_is_data(read, header, before, cells):
    table = read(f"{header}{ROWS * before}north,{cells}\n{ROWS * 3}")
    assert table.names[1:] == tuple(header.strip().split(",")[1:])
    assert (table.row_count, table.guesses) == (3 * before + 10, ())
    assert np.isnan(table.numbers(table.names[1])).sum() == 1


@pytest.mark.parametrize("period", [2, 3, 4, 9, 16, 27])
@pytest.mark.parametrize("count", [100, 1300, 20_000])
def test_the_sample_falls_in_step_with_no_period(period, count):
    share = np.mean(sample_rows(count, 3) % period == 0)
    assert abs(share - 1 / period) < 0.15


def test_a_longer_table_samples_no_new_rows_at_its_start():
    for short, long in [(100, 151), (151, 700), (700, 701), (5000, 10**7)]:
        rows = sample_rows(long, 3)
        assert set(rows[rows < short]) <= set(sample_rows(short, 3))


@pytest.mark.parametrize("word", ["pending", "wird gezählt"])
@pytest.mark.parametrize("in_words", [1, 2, 3])
def test_numbers_among_a_repeated_word_are_a_number_column(read, word, in_words):
    rows = "".join(f"{word if row % 4 < in_words else row},{row + 1}\n" for row in range(2000))
    table = read(f"actual,predicted\n{rows}")
    assert (table.kind("actual"), table.row_count) == ("number", 2000)


def test_labels_with_a_few_numbers_stay_text(read):
    rows = "".join(f"{size},1.5,2\n" for size in ["S", "M", "L", "10", "12"] * 9)
    assert read(HEADER + rows).kind("shop") == "text"


@BOTH_MODES
@pytest.mark.parametrize("repeats", [2, 40, 41, 42, 150])
@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("shop,rent,staff", "Rye,12,14"),
        ("item,budget,forecast", "Rye,12,14"),
        ("town,rent,staff", "Rye,1200,14"),
        ("town,rent,staff,vans", "Rye,12,14,15"),
        ("town,2024 rent,2025 rent", "Rye,1200,1400"),
    ],
)
def test_a_second_table_is_not_data(write, small_blocks, only, repeats, gap, header, row):
    path = write(f"{HEADER}{ROWS * repeats}{gap}{header}\n" + f"{row}\n" * 30)
    table = read_table(path, only=only)
    assert (table.names, table.row_count, table.malformed) == (NAMES, 3 * repeats, {})
    assert [(guess.setting, guess.is_minor) for guess in table.guesses] == [("all_rows", False)]
    if row.count(",") == 2:
        table = read_table(path, ReadOptions(all_rows=True), only=only)
        assert (table.row_count, table.guesses) == (3 * repeats + 31, ())


def test_a_second_table_after_thousands_of_empty_rows(read):
    assert read(HEADER + f"{ROWS}\n" * 5000 + "town,rent,staff\nRye,12,14\n").row_count == 15_000


@BOTH_MODES
def test_a_repeated_header_ends_nothing(write, small_blocks, only):
    table = read_table(write((HEADER + ROWS) * 100), only=only)
    assert (table.row_count, table.guesses) == (399, ())


@BOTH_MODES
@pytest.mark.parametrize("before", [0, 4, 400])
@pytest.mark.parametrize(
    ("usual", "odd", "is_comment"),
    [
        ("2024-01-04", "#2024-01-05", True),
        ("South", "# North", True),
        ("South", "#North", True),
        ("1/4/2024", "//1/5/2024", True),
        ("1041", "#1042", False),
        ("12 Mill Rd", "#4-7 Mill Rd", False),
        ("10.41", "#10.42", True),
        ("South", "#N/A", False),
        ("South", "#1 Auto Parts", False),
        ("#1041", "#1042", False),
        ("#ff0000", "#00ff00", False),
        ("#sale", "#summer", False),
    ],
)
def test_commented_out_rows_are_marked(write, small_blocks, only, before, usual, odd, is_comment):
    row = f"{usual},10,12\n"
    table = read_table(write(f"{HEADER}{row * before}{odd},11,13\n{row * 5}"), only=only)
    assert (table.names, table.rows_marked("comment").tolist()) == (NAMES, [before] * is_comment)


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_clean_file_has_no_guesses(read, delimiter):
    text = (HEADER + ROWS + "Århus,1.5,2.5\n").replace(",", delimiter)
    assert read(text.replace(".", "," if delimiter == ";" else ".")).guesses == ()


@pytest.mark.parametrize(
    ("text", "setting", "value", "is_minor", "rows", "rows_after"),
    [
        (HEADER + ROWS + "Note: rough\n", "all_rows", True, False, 3, 4),
        (HEADER + ",kg,kg\n" + ROWS, "all_rows", True, True, 3, 4),
        (HEADER + "1,2,3\n" + ROWS, "all_rows", True, False, 3, 4),
        ("Review\n" + HEADER + ROWS, "header_row", 0, True, 3, 5),
        ("name,MAE,RMSE\nall,1.5,2.5\n\n" + HEADER + ROWS, "header_row", 1, False, 3, 1),
        (ROWS, "header_row", 1, True, 3, 2),
        ("a;b,c\n1;x,2\n3;y,4\n", "delimiter", "comma", True, 2, 2),
    ],
)
def test_a_guess_is_taken_back_by_its_setting(read, text, setting, value, is_minor, rows, rows_after):
    table = read(text)
    assert [(each.setting, each.value, each.is_minor) for each in table.guesses] == [
        (setting, value, is_minor)
    ]
    after = read(text, **{setting: value})
    assert (table.row_count, after.row_count) == (rows, rows_after)
    assert setting not in [each.setting for each in after.guesses]


@pytest.mark.parametrize("delimiter", [";", "\t", "|"])
@pytest.mark.parametrize("periods", [("2023", "2024"), ("01.01.2024", "01.02.2024")])
def test_decimal_commas_under_a_header_of_periods_do_not_split_cells(read, delimiter, periods):
    rows = [("Item", *periods), ("Bolt", "12,5", "14"), ("Nut", "20", "18,5"), ("Pin", "7,5", "9,5")]
    table = read("".join(delimiter.join(row) + "\n" for row in rows))
    assert table.names == rows[0]
    assert table.numbers(periods[1]).tolist() == [14, 18.5, 9.5]
