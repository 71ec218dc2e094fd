import json
import os
import subprocess
import sys

import pytest

from regworkbench import __version__
from regworkbench.cli import main
from regworkbench.gui.examples import DELIVERIES, SALARIES
from regworkbench.tables.read import reading
from tests.making import pdf_texts, write_csv


@pytest.fixture
def report(capsys, qapp):
    def report(*arguments):
        status = main(["report", *map(str, arguments), "--json"])
        output = capsys.readouterr()
        return json.loads(output.out) if status == 0 else (status, output.err)

    return report


def run(*arguments, code="", **environment):
    script = (
        f"import sys; from regworkbench.cli import main; status = main(); {code or 'pass'}; sys.exit(status)"
    )
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)


def test_json(report):
    found = report(SALARIES.path, "--exclude", "6", "--reason", "typo")
    assert found["rows"] == {"total": 5, "used": 4, "excluded": 1, "skipped": 0, "filtered": 0}
    (model,) = found["models"]
    assert (model["metrics"]["mse"], model["before_exclusions"]["mse"], model["predictors"]) == (
        0.1875,
        20.15,
        1,
    )
    assert found["exclusions"] == [{"row": 6, "reason": "typo"}]
    assert report(SALARIES.path, "--predictors", 4)["models"][0]["metrics"]["adjusted_r2"] is None


def test_models_come_in_the_order_given_and_findings_on_request(report):
    found = report(DELIVERIES.path, "--predicted", 8, "--predicted", "Traffic forecast", "--findings")
    assert [model["name"] for model in found["models"]] == ["Planner estimate", "Traffic forecast"]
    assert found["comparison"]["winner"] == "Traffic forecast"
    assert "bias" in [finding["kind"] for finding in found["findings"]]


def test_filters_and_ranges(report):
    filters = ("--filter", "Region=Coast,East", "--filter", "Date=2026-01-01..2026-01-31")
    rows = report(DELIVERIES.path, *filters, "--exclude", "2-2001", "--filter", "4=..99")
    assert rows == (2, "regworkbench: That would exclude every row, and leave nothing to score.\n")
    assert 0 < report(DELIVERIES.path, *filters)["rows"]["used"] < 100
    assert report(DELIVERIES.path, "--exclude", "2, 9,20-25")["rows"]["excluded"] == 8


def test_long_tables_and_second_files(report, tmp_path):
    long = {"id": [1, 2, 1, 2], "model": [*"aabb"], "actual": [1, 2, 1, 2], "predicted": [2, 3, 4, 5]}
    found = report(write_csv(tmp_path / "long.csv", long), "--model-column", "model", "--id", "id")
    assert [(model["name"], model["metrics"]["mae"]) for model in found["models"]] == [("a", 1), ("b", 3)]
    squares = [n * n for n in range(6)]
    long = {"id": [*"uvwxyz"] * 2, "model": [*"aaaaaabbbbbb"], "actual": squares * 2, "predicted": range(12)}
    assert len(report(write_csv(tmp_path / "long.csv", long))["models"]) == 2
    actuals = write_csv(tmp_path / "a.csv", {"id": [*"xyz"], "actual": [1, 2, 3]})
    predictions = write_csv(tmp_path / "p.csv", {"id": [*"zyw"], "forecast": [5, 4, 0]})
    found = report(actuals, "--join", predictions, "--id", "id")
    assert (found["rows"]["used"], found["rows"]["skipped"], found["models"][0]["metrics"]["mae"]) == (
        2,
        2,
        2,
    )


def test_every_output_and_a_project_that_reads_back(report, tmp_path):
    paths = [tmp_path / f"my 実績{suffix}" for suffix in (".pdf", ".csv", ".xlsx", ".regwb")]
    outputs = [part for path in paths for part in ("--output", path)]
    first = report(
        SALARIES.path, "--exclude", 6, "--title", "Pay", *outputs, "--rows-output", tmp_path / "rows.csv"
    )
    assert len([*tmp_path.iterdir()]) == 5
    assert pdf_texts(paths[0])[0].startswith("Pay")
    assert report(paths[3]) == first


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", [], "empty"),
        ("actual,predicted\n", [], "no rows of data"),
        ("a,b\nx,y\nz,w\n", [], "no column of numbers"),
        ("a,b,c\n1,20,9\n7,3,100\n2,50,-4\n", [], "candidates are “a”, “b” and “c”"),
        ("actual\tpredicted\n1,234\t2,345\n3,456\t4,567\n", [], "--decimal point or --decimal comma"),
        ("actual,predicted\n1,2\n3,4\n", ["--actual", "gone"], "no column “gone”"),
        ("actual,predicted\n1,2\n3,4\n", ["--actual", "1", "--predicted", "1"], "cannot be both"),
        ("actual,predicted\n1,2\n3,4\n", ["--exclude", "1"], "Row 1 is not a data row"),
        ("actual,predicted\n1,2\n3,4\n", ["--exclude", "2-99999999999"], "not a data row"),
        ("actual,predicted\n1,2\n3,4\n", ["--exclude", "3-2"], "row numbers such as"),
        ("actual,predicted\n1,2\n3,4\n", ["--predictors", "-1"], "--predictors"),
        ("actual,predicted\n1,2\n3,4\n", ["--output", "a.doc"], "must end in"),
        ("actual,predicted\n1,2\n3,4\n", ["--encoding", "none"], "encoding"),
        ("actual,predicted\n1,2\n3,4\n", ["--tolerance", "much"], "tolerance"),
    ],
)
def test_bad_input_names_its_cause(report, tmp_path, content, options, cause):
    (tmp_path / "in.csv").write_text(content)
    status, message = report(tmp_path / "in.csv", *options)
    assert status == 2
    assert cause in message


def test_text_output_and_a_pdf_need_no_display(tmp_path):
    done = run("report", SALARIES.path, "--output", tmp_path / "a.pdf", QT_QPA_PLATFORM="", DISPLAY="")
    assert (done.returncode, done.stdout.splitlines()[0]) == (
        0,
        "Predictions are off by 2.3 lakhs on average. That is 29% of the average actual.",
    )
    assert "20.15" in pdf_texts(tmp_path / "a.pdf")[0]


def test_json_loads_none_of_the_slow_libraries():
    done = run(
        "report", DELIVERIES.path, "--json", code="print({'pandas', 'PySide6', 'scipy'} & set(sys.modules))"
    )
    assert done.stdout.endswith("set()\n")


def test_version():
    assert run("--version").stdout == f"regworkbench {__version__}\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_missing_display_gets_advice(monkeypatch):
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    done = run(QT_QPA_PLATFORM="", DISPLAY="")
    assert done.returncode == 2
    assert "no display" in done.stderr


def test_the_whole_job_opens_no_socket():
    """The self-test reads every format, shows every page and writes every report."""
    watch = (
        "import sys; seen = []; "
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and seen.append(event)); "
        "from regworkbench.cli import main; status = main(['--self-test']); "
        "print(status, sorted({*seen} - {'socket.gethostname'}), 'PySide6.QtNetwork' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", watch], capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines()[-1] == "0 [] False", done.stderr


@pytest.mark.parametrize(
    "options", [[], ["--filter", "city=York"], ["--group", "city"], ["--weight", "units"]]
)
def test_a_long_file_is_read_once(report, tmp_path, monkeypatch, options):
    monkeypatch.setattr("regworkbench.tables.read.text.grid._CHUNK_BYTES_A_COLUMN", 1)
    rows = range(300)
    columns = {
        "order": [f"A{row}" for row in rows],
        "day": [f"2026-03-{1 + row % 28:02}" for row in rows],
        "city": ["York", "Leeds", "Bath"] * 100,
        "units": [1 + row % 7 for row in rows],
        "actual": [row * 1.5 if row % 50 else "" for row in rows],
        "predicted": [row * 1.4 for row in rows],
    }
    passes, opened = [], reading.opened
    monkeypatch.setattr(reading, "opened", lambda source: passes.append(source) or opened(source))
    assert report(write_csv(tmp_path / "sales.csv", columns), *options)["rows"]["skipped"] == 6
    assert len(passes) == 1
