import numpy as np
import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from regworkbench.drawing.picture import Plot, as_svg
from regworkbench.figures.figure import Curve, Markers
from regworkbench.gui.examples import DEMAND
from regworkbench.gui.tabs.over_time import ByTime
from tests.gui.user import LEFT, Key
from tests.making import noisy, write_csv


@pytest.fixture
def time(user):
    user.open(DEMAND.path)
    assert user.dialog is None
    return user.go_to(ByTime)


@pytest.fixture
def sheet():
    return pd.read_csv(DEMAND.path).drop(columns="Family").set_index(["Measure", "SKU"]).sort_index()


def point(pane, period):
    return pane.view.position_of(pane.chart.x[period], pane.chart.series[0].values[period]).toPoint()


def click(user, pane, period):
    QTest.mouseClick(pane.view.viewport(), LEFT, pos=point(pane, period))
    user.settle()


def test_the_example_shows_its_monthly_totals_and_errors(time, sheet):
    assert time.values.chart.series[0].values == pytest.approx(sheet.loc["Actual"].sum().to_numpy())
    assert len(time.tracked.chart.series) == 2
    for name, _, values in time.tracked.chart.series:
        assert values == pytest.approx((sheet.loc[name] - sheet.loc["Actual"]).abs().mean().to_numpy())
        assert values[12:].mean() < values[:12].mean()
    assert b"MAE by month" in as_svg(Plot(time.tracked.chart, time.session.results, time.tracked.view.view))


def test_a_click_selects_a_period_in_every_plot(user, time):
    QTest.mouseMove(time.tracked.view.viewport(), point(time.tracked, 2))
    user.wait_until(QToolTip.text)
    assert "2025-03: 48 rows" in QToolTip.text()
    click(user, time.tracked, 2)
    months = user.results.table.dates("Date")[user.session.selection].astype("M8[M]").astype(str)
    assert months.tolist() == ["2025-03"] * 48
    for pane in (time.values, time.tracked, time.bias):
        rings = [
            each for each in pane.view.figure.layers if isinstance(each, Markers) and each.role == "selected"
        ]
        assert [each.x.tolist() for each in rings] == [[pane.chart.x[2]]] * 2
    user.session.exclude(user.session.selection)
    user.settle()
    assert len(time.values.chart.x) == len(time.bias.chart.x) == 23


def test_a_box_selects_the_rows_of_the_periods_in_it(user, time):
    user.session.use_tool("box")
    x, view = time.values.chart.x, time.values.view.view
    margin = view.height / 50
    user.drag(time.values, ((x[2] + x[3]) / 2, view.bottom + margin), ((x[5] + x[6]) / 2, view.top - margin))
    months = user.results.table.dates("Date")[user.session.selection].astype("M8[M]").astype(str)
    assert sorted(months) == ["2025-04"] * 48 + ["2025-05"] * 48 + ["2025-06"] * 48


def test_one_item_is_found_by_typing_and_its_rows_can_be_excluded(user, time, sheet):
    user.type(time.item.lineEdit(), "fro-103")
    user.key(Key.Key_Return, on=time.item)
    line = next(each for each in time.values.view.figure.layers if isinstance(each, Curve))
    assert line.y.tolist() == sheet.loc["Actual", "FRO-103"].tolist()
    assert "for “FRO-103”" in time.sentence.text()
    click(user, time.tracked, 5)
    (row,) = user.excluded
    assert user.results.table.texts("SKU", np.array([row])) == ["FRO-103"]
    user.click(row, time.values)
    assert (user.excluded, time.item.value, len(time.tracked.chart.x)) == ({}, "FRO-103", 24)


def test_the_period_and_the_target_can_be_changed(user, time):
    user.pick(time.part, "quarter")
    assert time.bias.view.figure.title == "Bias by quarter"
    for typed, target in (("900", 900), ("soon", 900), ("20%", 900), ("", None), ("950", 950)):
        user.type(time.target, typed)
        time.target.setModified(True)
        user.key(Key.Key_Return, on=time.target)
        assert (user.results.analysis.lens.target, time.target.text()) == (target, str(target or ""))
    assert "in 2026-Q4, and is under the target of 950." in time.sentence.text()
    user.command("undo")
    assert "target" not in time.sentence.text()


def test_undated_rows_get_no_line_and_no_controls(user, tmp_path):
    user.open(write_csv(tmp_path / "a.csv", noisy(30)))
    time = user.go_to(ByTime)
    assert not any(
        each.isVisible() for each in (time.values, time.tracked, time.column, time.item, time.target)
    )
    user.click(7, time.errors)
    assert [*user.excluded] == [7]
