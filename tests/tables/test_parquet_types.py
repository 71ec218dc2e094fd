import datetime
import io
from dataclasses import replace
from decimal import Decimal
from math import nan

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from numpy.testing import assert_array_equal

from regworkbench.tables import read_table
from regworkbench.tables.storage import describe, read_stored, write_parquet


@pytest.fixture
def parquet(tmp_path):
    def parquet(columns, **options):
        pyarrow.parquet.write_table(pa.table(columns), tmp_path / "data.parquet", **options)
        return read_table(tmp_path / "data.parquet")

    return parquet


def test_durations_are_hours_whatever_their_unit(parquet):
    table = parquet(
        {
            "a": pa.array([5400 * 10**9, None], pa.duration("ns")),
            "b": pa.array([5400, -900], pa.duration("s")),
            "predicted": pa.array([datetime.time(1, 30), None], pa.time32("ms")),
            "opens": [datetime.time(9), None],
        }
    )
    assert_array_equal(
        [table.numbers(name) for name in table.names[:3]], [[1.5, nan], [1.5, -0.25], [1.5, nan]]
    )
    assert [table.unit(name) for name in table.names] == ["h", "h", "h", ""]


@pytest.mark.parametrize(
    "frequency", ["Y", "Y-JUN", "Q", "Q-MAR", "M", "2M", "W", "W-WED", "D", "h", "15min"]
)
def test_a_period_is_its_start(parquet, frequency):
    periods = pd.PeriodIndex(["2024-03-06 10:15", "1961-11-30 00:00", None], freq=frequency)
    table = parquet(pd.DataFrame({"when": periods}))
    assert table.kind("when") == "date"
    assert_array_equal(table.dates("when"), periods.start_time.to_numpy())


def test_periods_of_an_older_pandas(parquet):
    metadata = {"ARROW:extension:name": "pandas.period", "ARROW:extension:metadata": '{"freq": "A-DEC"}'}
    schema = pa.schema([pa.field("year", pa.int64(), metadata=metadata)])
    assert parquet(pa.table({"year": [54]}, schema)).texts("year", [0]) == ["2024-01-01"]


def test_int96_dates_of_any_year(parquet):
    days = [datetime.datetime(1500, 1, 2), datetime.datetime(2024, 5, 6, 7), datetime.datetime(9999, 12, 31)]
    table = parquet({"when": days}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert table.dates("when").tolist() == days


@pytest.mark.parametrize("kind", [pa.decimal128(19, 0), pa.decimal128(38, 10)])
def test_long_decimals_keep_every_digit(parquet, kind):
    ids = ["9234567890123456781", "9234567890123456782", "7"]
    table = parquet({"id": pa.array(map(Decimal, ids), kind), "amount": pa.array([1, 2, 3], kind)})
    assert table.texts("id", range(3)) == ids
    assert table.columns["amount"].is_numeric


@pytest.mark.parametrize("zone", ["Europe/Berlin", "+01:00"])
def test_a_timestamp_belongs_to_the_day_of_its_zone(parquet, zone):
    instant = datetime.datetime(2025, 1, 31, 23, tzinfo=datetime.UTC)
    table = parquet({"when": pa.array([instant, None], pa.timestamp("ms", zone))})
    file = io.BytesIO()
    write_parquet(table, file)
    for each in (table, read_stored(describe(table), file)):
        assert each.texts("when", [0, 1]) == ["2025-02-01", ""]
        assert each.dates("when")[0] == np.datetime64("2025-02-01")
        assert each.instants("when")[0] == np.datetime64("2025-01-31T23:00")
    column = table.columns["when"]
    in_utc = replace(column, dialect=replace(column.dialect, in_utc=True))
    assert in_utc.text().to_pylist() == ["2025-01-31 23:00:00", ""]


def test_a_zone_that_nobody_knows_is_read_as_utc(parquet):
    instant = datetime.datetime(2025, 1, 31, 23, tzinfo=datetime.UTC)
    when = pa.array([instant], pa.timestamp("ms", "UTC")).cast(pa.timestamp("ms", "Mars/Olympus"))
    assert parquet({"when": when}).texts("when", [0]) == ["2025-01-31 23:00:00"]


def test_the_last_day_of_9999_may_have_a_zone(parquet):
    instants = [datetime.datetime(year, 12, 31, 23, tzinfo=datetime.UTC) for year in (2025, 9999)]
    table = parquet({"until": pa.array(instants, pa.timestamp("us", "Europe/Berlin"))})
    assert table.dates("until").astype("datetime64[D]").astype(str).tolist() == ["2026-01-01", "10000-01-01"]
