import sys
import threading

import pytest
from PySide6.QtWidgets import QLabel

from regworkbench.errors import OUT_OF_MEMORY
from regworkbench.folders import own_folder
from regworkbench.gui.examples import DELIVERIES
from regworkbench.gui.faults import report_faults_in
from regworkbench.project import loading
from regworkbench.tables import limits
from tests.making import noisy, scored


def test_a_result_that_was_overtaken_on_its_way_is_dropped(user):
    jobs, delivered, finished = user.window.jobs, [], threading.Event()
    jobs.run("test", lambda _: finished.set() or "old", delivered.append)
    finished.wait()
    jobs.run("test", lambda _: "new", delivered.append)
    user.settle()
    assert delivered == ["new"]


def test_loading_is_off_the_ui_thread_and_can_be_cancelled(salaries, monkeypatch):
    def endless(_path, _options, progress, _only):
        while True:
            progress(0.3)

    monkeypatch.setattr(loading, "read_table", endless)
    salaries.window.open_file(DELIVERIES.path)
    salaries.wait_until(salaries.window.progress.isVisible)
    salaries.window.progress.cancel.click()
    salaries.settle()
    assert (salaries.text("metric_mse"), salaries.dialog) == ("20.15 lakhs²", None)


def test_numbers_being_recomputed_look_pending(salaries):
    go_on, value = threading.Event(), salaries.window.findChild(QLabel, "metric_mse")
    salaries.session.edit("slow", lambda analysis: go_on.wait() and analysis.toggling(4), heavy=True)
    assert value.isEnabled()  # a wait too short to notice causes no flicker
    salaries.wait_until(lambda: not value.isEnabled())
    assert salaries.overview.residuals.view.is_pending
    go_on.set()
    salaries.settle()
    assert (value.isEnabled(), salaries.overview.residuals.view.is_pending, value.text()) == (
        True,
        False,
        "0.1875 lakhs²",
    )


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_shown_and_logged(salaries, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_faults_in(salaries.window)
    salaries.session.edit("broken", lambda _: 1 / 0, heavy=True)
    assert "ZeroDivisionError" in salaries.answer("OK")
    assert "Traceback" in (own_folder() / "errors.log").read_text("utf-8")
    salaries.click(4)
    assert salaries.figures()[0] == "0.1875"


def test_short_of_memory_the_findings_and_hovering_go_but_clicks_stay(user, monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 0)
    results = scored(noisy(2_000_000))
    user.window.bench.document.adopt(loading.Loaded(results.table, results))
    user.wait_for_findings()
    user.click(0)
    user.wait_for_findings()
    assert (len(user.excluded), user.dialog) == (1, None)
    assert "not enough memory" in str(user.session.digest)
    assert user.overview.residuals.chart.clouds[0].needs_index


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on address space")
def test_a_thread_that_cannot_start_fails_its_job(user, monkeypatch):
    import resource

    import psutil

    jobs, outcomes, limit = user.window.jobs, [], resource.getrlimit(resource.RLIMIT_AS)
    with monkeypatch.context() as patch:
        patch.setattr("regworkbench.gui.core.jobs._STACK_BYTES", 1 << 30)
        resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (1 << 29), limit[1]))
        try:
            jobs.run("test", lambda _: "first", outcomes.append, failed=outcomes.append)
        finally:
            resource.setrlimit(resource.RLIMIT_AS, limit)
    user.settle()
    jobs.run("test", lambda _: "second", outcomes.append)
    user.settle()
    assert [*map(str, outcomes)] == [OUT_OF_MEMORY, "second"]
