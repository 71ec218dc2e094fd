"""A step that spares itself work gives what the long way gives."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from regworkbench.tables import read_pasted
from regworkbench.tables.addresses import Addresses, stacked_addresses
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.steps.append import Append
from regworkbench.tables.steps.join import Join
from regworkbench.tables.steps.pivot import Pivot
from regworkbench.tables.steps.plan import plan_join
from regworkbench.tables.steps.unpivot import Unpivot
from regworkbench.tables.table import Input
from regworkbench.tables.values import column_scan
from tests.making import reader_of


def table_of(*lines):
    return read_pasted("\n".join(lines))


def contents(table):
    rows = range(table.row_count)
    cells = {
        name: (table.texts(name, rows), table.addresses(name, rows), table.why_unusable(name, rows))
        for name in table.names
    }
    return cells, table.notes, table.total_rows.tolist()


@pytest.mark.parametrize("months", ["Jan-25,Feb-25,Mar-25", "Jan-25,January 2025,Mar-25"])
def test_pairing_one_period_for_all_equals_pairing_every_row(months):
    wide = table_of(
        f"SKU,Family,Owner,Measure,{months}",
        "a,,Al,Actual,1,2,3",
        "b,y,Al,Forecast,4,,6",
        "a,x,Bo,Forecast,7,8,9",
        "c,y,Al,Actual,1,1,2",
        "c,y,Al,Actual,3,5,8",
        ",y,Al,Actual,2,7,1",
        "c,y,Al,Forecast,9,9,4",
    )
    long = Unpivot(("SKU", "Family", "Owner", "Measure")).apply(wide, reader_of())
    pivot = Pivot("Measure", "Value", ("SKU", "Date"))
    quick, slow = (pivot.apply(each, reader_of()) for each in (long, replace(long, steps=())))
    assert contents(quick) == contents(slow)
    assert quick.names == ("SKU", "Family", "Date", "Actual", "Forecast")


def test_each_measure_keeps_its_own_signs():
    wide = table_of("SKU,Measure,Jan-25,Feb-25", "a,Actual,€1,€2", "a,Share,5%,6%")
    long = Unpivot(("SKU", "Measure")).apply(wide, reader_of())
    table = Pivot("Measure", "Value", ("SKU", "Date")).apply(long, reader_of())
    assert (table.cell_units("Actual"), table.cell_units("Share")) == ({"€"}, {"%"})


def test_numbers_are_not_parsed_again_after_a_join_and_an_append(monkeypatch):
    actuals = table_of("id;actual", "a;1,5", "b;1.200", "c;3,5")
    forecasts, more = (
        table_of("id;forecast", "c;2.000", "a;0,5", "b;7,5"),
        table_of("id;actual", "d;4,5", "e;6"),
    )
    for table, name in ((actuals, "actual"), (forecasts, "forecast"), (more, "actual")):
        table.numbers(name)
    monkeypatch.setattr(column_scan, "scan", lambda *_, **__: pytest.fail("parsed again"))
    joined = Join(Input.of(forecasts), (("id", "id"),)).apply(actuals, reader_of(forecasts))
    appended = Append(Input.of(more)).apply(actuals, reader_of(more))
    assert_array_equal(joined.numbers("forecast"), [0.5, 7.5, 2000])
    assert_array_equal(appended.numbers("actual"), [1.5, 1200, 3.5, 4.5, 6])


def test_a_large_shuffled_join_pairs_every_row_and_keeps_its_cell():
    order = np.random.default_rng(0).permutation(70_000)
    actuals = table_of("id,actual", *(f"{row * 101},{row}" for row in range(70_000)))
    forecasts = table_of("id,forecast", *(f"{row * 101},{row}.5" for row in order))
    joined = plan_join(actuals, forecasts).apply(actuals, reader_of(forecasts))
    assert_array_equal(joined.numbers("forecast"), joined.numbers("actual") + 0.5)
    assert joined.addresses("forecast", order[[0, -1]]) == [
        f"{forecasts.source.name}!B{row}" for row in (2, 70_001)
    ]


def test_a_join_does_not_load_pandas(tmp_path):
    (tmp_path / "a.csv").write_text("id,actual\na,1\nb,2\nc,4\n")
    (tmp_path / "b.csv").write_text("id,forecast\nc,5\na,2\nb,2\n")
    command = [
        "-X",
        "importtime",
        "-m",
        "regworkbench",
        "report",
        tmp_path / "a.csv",
        "--join",
        tmp_path / "b.csv",
        "--json",
    ]
    imports = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True).stderr
    assert "steps.join" in imports
    assert " pandas\n" not in imports


def test_cells_keep_their_addresses_through_more_appends_than_python_has_stack():
    numbering, count = Numbering.counting_from(2, 2), sys.getrecursionlimit() + 1
    addresses = None
    for day in range(count):
        added = Addresses.down(f"{day}.csv", day % 3, numbering)
        addresses = stacked_addresses([addresses, added], [2 * day + 1, 2])
    texts = addresses.take(np.array([0, 1, 4, 2 * count])).texts()
    assert texts == ["", "0.csv!A2", "1.csv!B3", f"{count - 1}.csv!{'ABC'[(count - 1) % 3]}3"]
