"""`regworkbench --self-test`: does this installation do the whole job?"""

import os
import sys
import tempfile
import traceback
import zipfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from PySide6.QtWidgets import QMessageBox

from regworkbench import words
from regworkbench.analysis.filters import Latest
from regworkbench.analysis.grouping import Grouping
from regworkbench.gui.app import application
from regworkbench.gui.dialogs.guide import Guide, read_pictures
from regworkbench.gui.driver import Driver
from regworkbench.gui.examples import DELIVERIES, DEMAND, SALARIES
from regworkbench.gui.tabs.side_by_side import Sets, Targets
from regworkbench.gui.window import Window
from regworkbench.project.archive import save_project
from regworkbench.report.export import EXCEL, FORMATS, PDF


def run_self_test() -> int:
    faults: list[BaseException] = []
    sys.excepthook = lambda _kind, error, _trace: faults.append(error)
    with tempfile.TemporaryDirectory(suffix=" 実績", ignore_cleanup_errors=True) as folder:
        os.environ["REGWORKBENCH_HOME"] = folder  # the user's own settings and recovery files stay untouched
        application()
        driver = Driver(Window())
        driver.window.show()
        try:
            for name, check in _CHECKS.items():
                check(driver, Path(folder))
                _expect("messages", _dismissed_messages(driver), [])
                if faults:
                    break
                print(f"ok: {name}")
        except Exception as error:
            faults.append(error)
        driver.window.jobs.close()
        driver.window.bench.close()
    for fault in faults:
        traceback.print_exception(fault)
    print("The self-test failed." if faults else "The self-test passed.")
    return 1 if faults else 0


def _expect(what: str, found: object, right: object) -> None:
    if found != right:
        raise AssertionError(f"{what}: found {found!r}, expected {right!r}")


def _expect_mse(driver: Driver, right: float) -> None:
    _expect("MSE", driver.text("metric_mse").partition(" ")[0], words.number(right))


def _dismissed_messages(driver: Driver) -> list[str]:
    boxes = driver.window.findChildren(QMessageBox)
    texts = [box.text() for box in boxes]
    for box in boxes:
        box.reject()
    driver.settle()
    return texts


def _read_each_format(driver: Driver, _folder: Path) -> None:
    samples = sorted(Path(str(files("regworkbench.resources") / "formats")).iterdir())
    _expect("sample files", len(samples), 8)
    for sample in samples:
        driver.open(sample)
        _expect("open file", driver.results.table.source.name, sample.name)
        _expect_mse(driver, 20.15)


def _show_each_page(driver: Driver, _folder: Path) -> None:
    driver.open(DELIVERIES.path)
    driver.wait_for_findings()
    _expect("findings", type(driver.window.bench.session.digest).__name__, "Digest")
    tabs = driver.window.bench.workspace.tabs
    for index in range(tabs.count()):
        # The example has one target and no training rows.
        is_wanted = tabs.tabText(index) not in (Targets.title, Sets.title)
        _expect(f"{tabs.tabText(index)} is offered", tabs.isTabVisible(index), is_wanted)
        if is_wanted:
            tabs.setCurrentIndex(index)
            driver.settle()
    guide = Guide(driver.window, read_pictures(1))
    _expect("the guide has pictures", "\ufffc" in guide.page.document().toRawText(), True)
    guide.reject()


def _write_each_report(driver: Driver, folder: Path) -> None:
    for kind in FORMATS:
        path = folder / f"{kind.file_name}{kind.suffix}"
        driver.window.bench.sharing.export_to(kind, path)
        driver.settle()
        _expect("message", _dismissed_messages(driver), [f"Saved {path.name} in {folder}"])
        if kind is EXCEL:
            with zipfile.ZipFile(path) as book:
                sheets = [name for name in book.namelist() if name.startswith("xl/worksheets/s")]
                content = book.read(f"xl/worksheets/sheet{len(sheets)}.xml")
        else:
            content = path.read_bytes()
        marker = b"/FontFile" if kind is PDF else b"rmse" if kind.file_name == "metrics" else b"D-12000"
        _expect(f"{path.name} is complete", marker in content, True)


def _click_a_point(driver: Driver, _folder: Path) -> None:
    driver.open(SALARIES.path)
    _expect_mse(driver, 20.15)
    driver.click(4)
    _expect_mse(driver, 0.1875)
    _expect("row counts", driver.text("row_counts"), "5 rows: 4 used, 1 excluded, 0 skipped")


def _reopen_a_project(driver: Driver, folder: Path) -> None:
    document, path = driver.window.bench.document, folder / "my work.regwb"
    assert document.work
    save_project(document.work, path)
    document.adopt(None)
    driver.open(path)
    _expect("project", document.project, path)
    _expect_mse(driver, 0.1875)


def _rearrange_and_add_up(driver: Driver, _folder: Path) -> None:
    session = driver.window.bench.session
    driver.open(DEMAND.path)
    session.add_up_by((Grouping("Family"), Grouping("Date", "quarter")))
    latest = Latest("Date", "year", driver.results.analysis.actual)
    session.edit("filter", lambda analysis: analysis.with_filter(latest))
    driver.settle()
    _expect("row counts", driver.results.source.counts.used, 48 * 12)
    _expect("totals", driver.text("total_counts"), "Added up into 16 totals: 16 used, 0 excluded")
    driver.window.bench.document.adopt(None)


_CHECKS: dict[str, Callable[[Driver, Path], None]] = {
    "read each input format": _read_each_format,
    "show each page and the guide": _show_each_page,
    "write each report": _write_each_report,
    "rearrange and add up": _rearrange_and_add_up,
    "click a point": _click_a_point,
    "reopen a project": _reopen_a_project,
}
