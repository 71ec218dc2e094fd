import numpy as np
import pytest

from regworkbench.analysis.exclusions import Exclusions
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.totals.roll_up import NO_TOTAL, roll_up
from regworkbench.tables.ranks import ranks
from regworkbench.tables.roles.recurrence import names_each_row
from tests.in_memory import table_from

ROWS = 70_000


@pytest.mark.parametrize("in_order", [False, True])
@pytest.mark.parametrize(("low", "high"), [(0, 5), (-90, 90), (7, 10**5), (-(2**62), 2**62)])
def test_ranks_are_those_of_sorting_the_keys(low, high, in_order):
    first, second = np.random.default_rng(0).integers(low, high, (2, ROWS))
    first = np.sort(first) if in_order else first
    assert np.array_equal(ranks(first), np.unique(first, return_inverse=True)[1])
    pairs = np.unique(np.column_stack([first, second]), axis=0, return_inverse=True)[1]
    assert np.array_equal(ranks(first, second), pairs.ravel())


def test_each_total_knows_its_rows_and_undated_rows_come_last():
    random = np.random.default_rng(0)
    dates = np.datetime64("1969-11-20") + random.integers(90, size=ROWS)
    dates[::100], included = np.datetime64("NaT"), random.random(ROWS) < 0.9
    found = roll_up(table_from({"date": dates}), (Grouping("date", "month"),), included)
    months = dates.astype("datetime64[M]").astype(str)
    for total, month in enumerate(["1969-11", "1969-12", "1970-01", "1970-02", "NaT"]):
        rows = np.flatnonzero(included & (months == month))
        assert np.array_equal(found.rows_in(np.array([total])), rows)
        assert (found.firsts[total], found.sizes[total]) == (rows[0], len(rows))
    assert np.array_equal(found.totals == NO_TOTAL, ~included)


def test_exclusions_all_over_a_long_table_keep_their_reasons():
    first, second = np.random.default_rng(0).integers(3_000_000, size=(2, 500))
    exclusions = Exclusions().adding(first, "a").adding([*second, *first[:50]], "b").adding(first[40:60])
    expected = dict.fromkeys(first.tolist(), "a") | dict.fromkeys([*second, *first[:50]], "b")
    assert [*zip(exclusions.rows, exclusions.reasons, strict=True)] == sorted(expected.items())
    assert all(exclusions.reason(row) == reason for row, reason in expected.items())
    assert exclusions.reasons_of(first).tolist() == [expected[row] for row in first]


def test_a_draw_tells_order_numbers_from_items_among_the_rows_that_count():
    names = np.arange(400_000)
    names[-80_000:] = names[:80_000]
    table, is_first = table_from({"name": names}), names == np.arange(len(names))
    assert not names_each_row(table, "name", np.ones(len(names), bool))
    assert names_each_row(table, "name", is_first)
