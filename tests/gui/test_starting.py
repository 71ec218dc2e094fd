import gc
import subprocess
import sys
import threading
import weakref

from regworkbench.gui.core.jobs import STARTING
from regworkbench.gui.examples import DELIVERIES, SALARIES
from regworkbench.gui.tabs.over_time import ByTime


def test_a_file_named_at_the_start_fills_every_panel(user):
    user.window.begin(DELIVERIES.path)
    user.settle()
    assert user.workspace.columns.actual.count() > 2
    assert user.overview.residuals.view.figure
    assert user.go_to(ByTime).values.view.figure
    assert gc.isenabled()


def test_outcomes_wait_until_the_window_has_started(user):
    jobs, go_on, is_done, order = user.window.jobs, threading.Event(), threading.Event(), []
    jobs.run(STARTING, lambda _: go_on.wait(), lambda _: order.append("started"))
    jobs.run("open", lambda _: is_done.set(), lambda _: order.append("opened"))
    is_done.wait()
    user.wait_until(lambda: "open" not in jobs._workers)
    go_on.set()
    user.settle()
    assert order == ["started", "opened"]


def test_a_table_is_freed_once_another_is_shown(deliveries):
    deliveries.wait_for_findings()
    table = weakref.ref(deliveries.session.table)
    deliveries.open(SALARIES.path)
    deliveries.wait_for_findings()
    assert table() is None


def test_the_first_plots_wait_for_no_other_page_or_check():
    script = (
        "import sys, regworkbench.gui.bench, regworkbench.gui.workspace; "
        "later = 'gui.tabs.compare', 'gui.dialogs.arrange', 'insights.digest', 'drawing.picture'; "
        "print([name for name in later if f'regworkbench.{name}' in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
