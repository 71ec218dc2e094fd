import gc
import subprocess
import sys
import threading
import weakref

from PySide6.QtWidgets import QMessageBox

from regworkbench.errors import OUT_OF_MEMORY
from regworkbench.gui.core.jobs import STARTING
from regworkbench.gui.examples import DELIVERIES, DEMAND, SALARIES
from regworkbench.gui.tabs.over_time import ByTime
from regworkbench.gui.window import Window
from tests.making import write_csv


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


def test_no_page_keeps_a_closed_table(deliveries):
    session, tabs = deliveries.session, deliveries.workspace.tabs
    session.toggle(3)
    deliveries.overview.lists.setCurrentIndex(1)
    for index in filter(tabs.isTabVisible, range(tabs.count())):
        tabs.setCurrentIndex(index)
        deliveries.wait_for_findings()
    table = weakref.ref(session.table)
    deliveries.command("close")
    deliveries.answer("Don’t save")
    deliveries.wait_until(lambda: table() is None)


def test_a_file_opened_while_the_parts_load_wins_over_the_one_named_at_the_start(user):
    user.window.begin(DELIVERIES.path)
    user.window.open_file(SALARIES.path)
    user.settle()
    assert user.session.table.source.name == "salaries.csv"


def test_a_start_without_enough_memory_says_so(user, qtbot, monkeypatch):
    def refuse(_module):
        raise MemoryError

    monkeypatch.setattr("regworkbench.gui.window.import_module", refuse)
    shell = Window()  # the user's own has its parts already
    qtbot.addWidget(shell)
    shell.begin(None)
    user.wait_until(lambda: not shell.jobs.running)
    assert shell.findChild(QMessageBox).text() == OUT_OF_MEMORY
    assert gc.isenabled()


def test_a_large_table_is_never_described_as_the_one_before(user, tmp_path):
    rows = range(8000)
    columns = {
        "sku": [f"A{row // 20}" for row in rows],
        "date": [f"2024-01-{row % 20 + 1:02}" for row in rows],
    }
    path = write_csv(tmp_path / "large.csv", columns | {"actual": [*rows], "predicted": [5] * len(rows)})
    user.open(DEMAND.path)
    line, lines = user.workspace.columns.structure, []
    user.session.changed.connect(lambda: lines.append(line.text()))
    user.open(path)
    assert lines == [""]
    assert line.text().startswith("400 ")


def test_a_small_file_is_opened_without_the_project_format_or_random_numbers():
    script = (
        "import sys, regworkbench.gui.bench, regworkbench.gui.workspace; "
        "from regworkbench.gui.examples import DELIVERIES; "
        "from regworkbench.project.loading import ReadOptions, load, no_progress; "
        "from regworkbench.tables.roles.structure_line import structure_line; "
        "loaded = load(DELIVERIES.path, ReadOptions(), no_progress); "
        "structure_line(loaded.table, loaded.results.analysis.structure); "
        "print([name for name in ('msgspec', 'numpy.random') if name in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_the_first_plots_wait_for_no_other_page_or_check():
    script = (
        "import sys, regworkbench.gui.bench, regworkbench.gui.workspace; "
        "later = 'gui.tabs.compare', 'gui.dialogs.arrange', 'insights.digest', 'drawing.picture'; "
        "print([name for name in later if f'regworkbench.{name}' in sys.modules])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"
