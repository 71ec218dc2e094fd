"""A large file shows its scored columns first, and ends up as it would have if read whole."""

import threading

import numpy as np
import pytest

from regworkbench.gui.core.session import READING_REST
from regworkbench.progress import no_progress
from regworkbench.project import loading
from regworkbench.tables import ReadOptions
from regworkbench.tables.on_demand import OnDemand
from tests.making import noisy, write_csv


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_LARGE_FILE_BYTES", 0)
    monkeypatch.setattr("regworkbench.tables.read.text.grid._CHUNK_BYTES_A_COLUMN", 1)
    rows = np.arange(600)
    columns = {
        "SKU": [f"K{row % 20}" for row in rows],
        "region": [("North", "South")[row % 2] for row in rows],
        "date": np.datetime64("2026-01-01") + rows // 20,
        **noisy(600),
    }
    return write_csv(tmp_path / "sales.csv", columns)


@pytest.fixture
def go_on(user, path, monkeypatch):
    """Opens the file, and gives a function that lets the other columns be read."""
    allowed, read_rest = threading.Event(), OnDemand.read_rest

    def when_allowed(*arguments):
        assert threading.current_thread() is not threading.main_thread(), "the window would freeze"
        allowed.wait()
        read_rest(*arguments)

    def go_on():
        allowed.set()
        user.settle()

    monkeypatch.setattr(OnDemand, "read_rest", when_allowed)
    user.window.open_file(path)
    user.wait_until(lambda: user.window.bench.session.results and user.overview.residuals.view.figure)
    yield go_on
    allowed.set()


def test_the_plots_come_first_and_the_analysis_is_completed_unasked(user, path, go_on):
    assert READING_REST in user.window.jobs.running
    assert user.results.analysis.date_column is None
    metrics = user.text("metric_rmse")
    go_on()
    user.wait_for_findings()
    whole = loading.load(path, ReadOptions(), no_progress)
    assert user.results.analysis == whole.results.analysis
    assert (user.results.analysis.date_column, user.results.analysis.group_column) == ("date", "region")
    assert user.results.table.source == whole.table.source
    assert user.text("metric_rmse") == metrics
    assert not user.window.isWindowModified()
    assert user.session.history.undo_label is None


def test_a_click_in_the_meantime_counts_and_can_be_undone(user, go_on):
    user.session.toggle(5)
    assert user.results.counts.excluded == 1
    go_on()
    assert (user.results.counts.excluded, user.results.analysis.date_column) == (1, "date")
    assert user.window.isWindowModified()
    user.command("undo")
    assert (user.results.counts.excluded, user.results.analysis.date_column) == (0, "date")
    assert not user.window.isWindowModified()


def test_columns_of_two_versions_of_a_file_are_never_mixed(user, path, go_on):
    path.write_text(path.read_text().replace("North", "Northeast"))
    go_on()
    assert "sales.csv changed while it was being read" in user.dialog.text()
    assert user.session.table is None
    user.answer("OK")
