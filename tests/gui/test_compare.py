import numpy as np
import pytest

from regworkbench.gui.tabs.compare import Compare
from tests.gui.user import cells
from tests.making import noisy, write_csv


@pytest.fixture
def page(user, tmp_path):
    """The statistical forecast is always off by 5. The planner's is off by 1, but for one miss by 90."""
    months = np.arange("2023-01", "2025-01", dtype="datetime64[M]").astype("datetime64[D]")
    actual = np.r_[100 + 10 * np.arange(24), 700 - 10 * np.arange(24)]
    planner = actual + np.where(np.arange(48) == 3, 90, 1)
    columns = {"SKU": np.repeat([*"AB"], 24), "Month": np.tile(months, 2), "Actual": actual}
    forecasts = {"Statistical forecast": actual - 5, "Planner forecast": planner}
    user.open(write_csv(tmp_path / "plan.csv", columns | forecasts))
    page = user.go_to(Compare)
    user.wait_for_findings()
    return page


def look_through(user, **lens):
    user.session.edit("lens", lambda analysis: analysis.with_lens(**lens))


def test_the_judging_metric_leads_and_sorts_the_leaderboard(user, page):
    assert cells(page.table, 0)[0].endswith("Statistical forecast")
    user.click_header(page.table, 0)
    look_through(user, judge_by="smape", pinned=("mase",))
    user.wait_for_findings()
    headers = [field.header for field in page.table.fields]
    assert headers[1:4] == ["sMAPE", "MASE", "RMSE"]
    assert cells(page.table, 0)[0] == "Planner forecast"
    assert cells(page.table, 2)[1:3] == ["0.500", "1.000"]


def test_figures_that_need_every_row_look_pending_and_keep_their_lines(user, page):
    look_through(user, judge_by="mase")
    user.wait_for_findings()
    names = cells(page.table, 0)
    user.session.edit("exclusion", lambda analysis: analysis.excluding([3]))
    page.refresh(user.results)
    assert cells(page.table, 0) == names
    assert {*cells(page.table, 1), *cells(page.value_added.table, 1)} == {"…"}
    assert float(page.table.text(0, 2)) == 1
    user.wait_for_findings()
    assert float(page.table.text(0, 1)) == 0.1


def test_value_added_has_a_line_for_each_forecast(user, page):
    table = page.value_added.table
    assert page.value_added.isVisible()
    assert [table.text(0, place) for place in range(4)] == [
        "Statistical forecast",
        "+5.00 (+50%)",
        "+115.00 (+96%)",
        "",
    ]
    assert table.text(1, 3) == "-8.03 (-161%)"


def test_an_undated_file_shows_no_value_added(user, tmp_path):
    user.open(write_csv(tmp_path / "plain.csv", noisy(30)))
    page = user.go_to(Compare)
    user.wait_for_findings()
    assert not page.value_added.isVisible()
