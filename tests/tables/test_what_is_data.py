"""Rows that look like data and are not, and rows that are data and do not look it."""

import pyarrow as pa
import pytest

from regworkbench.tables import ReadOptions, read_table
from regworkbench.tables.layout.total_labels import columns_with_labels
from regworkbench.tables.read import reading

FIGURES = [(212, 230), (187, 171), (305, 290), (264, 281), (198, 204), (251, 238)]
MONTHS = [f"2023-{month:02}" for month in range(1, 7)]
CODES = [f"B{at}" for at in range(1, 7)]
NAMES = ["Ash", "Elm", "Oak", "Fir", "Yew", "Box"]
BOTH_MODES = pytest.mark.parametrize("only", [None, ["actual", "predicted"]])
HEADER = "key,actual,predicted\n"


def rows(labels=CODES):
    return "".join(f"{label},{a},{p}\n" for label, (a, p) in zip(labels, FIGURES, strict=True))


def data_count(table):
    return table.row_count - len(table.total_rows)


@BOTH_MODES
@pytest.mark.parametrize("repeats", [1, 22, 23, 90])
@pytest.mark.parametrize(
    "below",
    [
        "zone,2019,2020\nWest,250,240\n",
        "Earlier years\ndepot,2019,2020\nWest,14,16\nEast,9,11\n",
        ",Jan-22,Feb-22\nWest,250,240\n",
        "item,202112,202201\nWest,250,240\n",
        "By depot\ndepot,actual,predicted\nWest,236,235\n",
        f"Summary\n{HEADER}West,236,235\n",
        f"{HEADER}West,1700,1690\nEast,1400,1420\n",
    ],
)
def test_a_table_below_is_left_out(write, small_blocks, only, repeats, below):
    table = read_table(write(f"{HEADER}{rows() * repeats}\n{below}"), only=only)
    assert table.row_count == 6 * repeats
    assert [(guess.setting, guess.is_minor) for guess in table.guesses] == [("all_rows", False)]


@pytest.mark.parametrize(
    "between", [f"\nSouth\n{HEADER}", "\nSouth,actual,predicted\n", "\nB7,2019,2020\n", "\nMoved,Dry,Bkw\n"]
)
def test_the_table_goes_on(read, between):
    table = read(HEADER + rows() + between + rows([f"B{at}" for at in range(8, 14)]))
    assert (table.numbers("actual")[-1], table.guesses) == (251, ())


@pytest.mark.parametrize("labels", [MONTHS, CODES])
def test_a_remark_within_a_series_is_one_row(read, labels):
    later = labels[0].replace("1", "9")
    table = read(f"{HEADER}{rows(labels)}Weir rebuilt,Dry,Bkw\n{later},4000,3900\n")
    assert (table.row_count, table.guesses) == (8, ())


@pytest.mark.parametrize(
    ("labels", "last", "is_total"),
    [
        (CODES, "To date,1417,1414", True),
        (MONTHS, "H1,1417,1414", True),
        (NAMES, "YTD,1417,1414", True),
        (["Jan", "Feb", "Mar", "Apr", "May", "Jun"], "Year,1417,1414", True),
        (NAMES, "Bay,1417,1414", False),
        (CODES, "To date,1417,1400", False),
        (CODES, "Average,240,240", True),
        (CODES, "Average,230,240", False),
        (NAMES, "Total Tools & Hire,3000,2900", False),
        (NAMES, "Total Hardness,30000,29000", False),
        (NAMES, "Total shops,1500,1490", True),
    ],
)
def test_the_last_row(read, labels, last, is_total):
    assert read(f"{HEADER}{rows(labels)}{last}\n").total_rows.tolist() == [6] * is_total


def test_a_sum_without_a_date_is_a_total(read):
    text = "day," + HEADER + rows([f"{month},{name}" for month, name in zip(MONTHS, NAMES, strict=True)])
    assert read(f"{text},Firm,1417,1414\n").total_rows.tolist() == [6]


@pytest.mark.parametrize(
    "ending", ["\nMean,236.2,235.7\nSpread,118,119\nSkew,0.4,0.1\n", "Min,187,171\nMax,305,290\nIQR,59,58\n"]
)
def test_other_statistics_go_with_known_ones(read, ending):
    assert data_count(read(HEADER + rows() + ending)) == 6


def test_rows_after_the_mean_of_a_group_are_data(read):
    group = rows() + "\nMean,236.2,235.7\n"
    assert data_count(read(HEADER + group * 2 + "B7,220,210\n")) == 13


@BOTH_MODES
@pytest.mark.parametrize("before", [0, 300])
@pytest.mark.parametrize(
    ("lines", "actuals"),
    [('",7,8\n",9,10\n', [7, 9]), ('"Big Ash,7,8\nElm,5,6\nPipe 6",9,10\n', [7, 5, 9])],
)
def test_rows_swallowed_by_stray_quotes_are_a_guess(write, small_blocks, only, before, lines, actuals):
    path = write(HEADER + rows() * (before + 1) + lines + "Fir,1,2,3\n" + rows())
    table, start = read_table(path, only=only), 6 * before + 6
    (guess,) = table.guesses
    assert guess.text.startswith(f"In row {start + 2}, quotation marks enclose") and not guess.is_minor
    assert table.row_count == start + 8
    table = read_table(path, ReadOptions(**{guess.setting: guess.value}), only=only)
    assert table.numbers("actual")[start:-7].tolist() == actuals
    assert (table.malformed_rows.tolist(), table.guesses) == ([start + len(actuals)], ())


@pytest.mark.parametrize("note", ["Raised to\n2,500,000", "Mill Rd, Leeds\nYorkshire, UK"])
@pytest.mark.parametrize("all_rows", [None, True])
def test_a_note_of_two_lines_swallows_nothing(read, note, all_rows):
    table = read(f'actual,predicted,note\n1,2,a\n3,4,"{note}"\n5,6,b\n', all_rows=all_rows)
    assert (table.row_count, table.guesses) == (3, ())


@BOTH_MODES
@pytest.mark.parametrize("place", [0, 3, 900])
def test_a_total_that_adds_up_only_in_other_columns(write, small_blocks, monkeypatch, only, place):
    lines = ["Ash,10.5,11,3,40\n"] * 2000
    lines.insert(place, f"Total,10.5,11,{3 * (place or 2000)},{40 * (place or 2000)}\n")
    passes, opened = [], reading.opened
    monkeypatch.setattr(reading, "opened", lambda source: passes.append(source) or opened(source))
    table = read_table(write("key,actual,predicted,units,cost\n" + "".join(lines)), only=only)
    assert (table.total_rows.tolist(), len(passes)) == ([place], 2 if only else 1)


@pytest.mark.parametrize(
    ("word", "is_label"), [("Total", True), ("合計", True), ("**", True), ("Totally", False)]
)
def test_a_column_tells_whether_it_has_a_label(word, is_label):
    columns = [[["Dallas"]], [["12", "Ash"], ["7", word, None]], [["3"]], [["Sum"]]]
    assert columns_with_labels([*map(pa.chunked_array, columns)]) == ({1, 3} if is_label else {3})


def test_totals_by_measure_are_found_in_the_middle_of_a_table_with_few_amounts(write):
    pairs = [("Ash", 10, 14), ("Elm", 23, 31), ("Oak", 7, 5), ("Total", 40, 50), ("Fig", 9, 4), ("Yew", 3, 8)]
    lines = [f"{key},Actual,{a},{b}\n{key},Forecast,{3 * b},{2 * a}\n" for key, a, b in pairs]
    assert read_table(write("item,measure,Jan,Feb\n" + "".join(lines))).total_rows.tolist() == [6, 7]


@pytest.mark.parametrize(
    "label",
    [
        "North total",
        "Grand total for May",
        "i alt",
        "Gross profit before tax",
        "AB合計 x",
        "Total général",
        "Sud total général",
        "Sud somme générale",
        "**",
    ],
)
def test_a_label_is_found_among_many_remarks(label):
    remarks = [f"Sent to all the shops of route {number}" for number in range(200)]
    columns = [[remarks], [[*remarks, label]]]
    assert columns_with_labels([*map(pa.chunked_array, columns)]) == {1}
