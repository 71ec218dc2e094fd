import numpy as np
import pytest

from regworkbench.figures.ticks import Axis


@pytest.mark.parametrize(
    ("low", "high"),
    [(0, 1), (1234567, 1234569), (1e9, 1e9 + 1), (-3e-9, 4e-9), (1e15, 1e15 + 900), (-1e300, 1e300)],
)
def test_labels_say_the_value_differ_and_fit(low, high):
    ticks = Axis().ticks(low, high, 80, upright=False)
    assert len({tick.label for tick in ticks}) == len(ticks) >= 2
    assert sum(len(tick.label) for tick in ticks) < 80
    for value, label in ticks:
        assert abs(float(label.replace(",", "")) - value) < (high - low) * 1e-3


@pytest.mark.parametrize(
    ("first", "last", "labels"),
    [
        ("1961-06-01", "2024-01-01", ["1970", "1980", "1990", "2000", "2010", "2020"]),
        ("2024-01-15", "2024-05-02", ["2024-02", "2024-03", "2024-04", "2024-05"]),
        ("2024-01-01T01", "2024-01-01T20", ["2024-01-01 06:00", "2024-01-01 12:00", "2024-01-01 18:00"]),
    ],
)
def test_dates(first, last, labels):
    low, high = np.array([first, last], "datetime64[s]").astype(float)
    assert [tick.label for tick in Axis(dates=True).ticks(low, high, 70, upright=False)] == labels


def test_counts_have_whole_ticks():
    assert [tick.label for tick in Axis(whole=True).ticks(0, 2.2, 80, upright=True)] == ["0", "1", "2"]
