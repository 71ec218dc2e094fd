import numpy as np
import pandas as pd
import pytest

from regworkbench.insights.groups.horizons import periods_ahead
from regworkbench.insights.groups.spacing import spacing, suitable_parts
from regworkbench.tables import Structure
from regworkbench.tables.roles.spacing import Spacing
from regworkbench.tables.roles.structure_line import structure_line
from tests.in_memory import table_from


def every(frequency, count=60, start="2023-01-01"):
    return pd.date_range(start, periods=count, freq=frequency).to_numpy("datetime64[s]")


@pytest.mark.parametrize("with_gaps", [False, True])
@pytest.mark.parametrize(
    ("frequency", "part", "name", "season", "days"),
    [
        ("15min", "hour", None, 96, 1 / 96),
        ("h", "hour", "hour", 24, 1 / 24),
        ("7h", "hour", None, 0, 7 / 24),
        ("D", "day", "day", 7, 1),
        ("B", "day", "day", 7, 1),
        ("3D", "day", None, 0, 3),
        ("W", "week", "week", 52, 7),
        ("2W", "week", None, 52, 14),
        ("4W", "week", None, 52, 28),
        ("WOM-3FRI", "month", "month", 52, 28),
        ("MS", "month", "month", 12, 30.44),
        ("ME", "month", "month", 12, 30.44),
        ("BME", "month", "month", 12, 30.44),
        ("QE", "quarter", "quarter", 4, 91.31),
        ("YE", "year", "year", 0, 365.25),
    ],
)
def test_the_spacing_of_a_calendar_outlasts_missing_dates(frequency, part, name, season, days, with_gaps):
    dates = every(frequency)
    found = Spacing.of(np.delete(dates, [3, 9, 10, *range(20, 35), 50]) if with_gaps else dates)
    assert (found.part, found.name, found.season[0]) == (part, name, season)
    assert found.days == pytest.approx(days)


def test_february_alone_is_a_month_and_a_change_of_clocks_leaves_days():
    assert Spacing.of(every("MS", 2, "2023-02-01")).name == "month"
    midnights = pd.date_range("2023-03-25", periods=4, tz="Europe/Oslo").tz_convert(None)
    assert Spacing.of(midnights.to_numpy("datetime64[s]")).name == "day"


def test_one_stray_date_leaves_months_in_the_line_the_groups_and_the_horizon():
    dates = np.append(every("ME", 24), np.datetime64("2023-06-29", "s"))
    table = table_from({"date": dates, "made": dates - np.timedelta64(45, "D")})
    assert structure_line(table, Structure(date="date")) == "25 months"
    assert suitable_parts(table, "date") == ("month", "quarter", "year")
    assert spacing(table, "date") is None  # so adding up by month is still offered
    assert periods_ahead(table, "date", "made")[1] == "month"
