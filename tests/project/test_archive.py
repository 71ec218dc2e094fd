import json
import zipfile
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from regworkbench.analysis.choices import Analysis, Model, Tolerance
from regworkbench.analysis.filters import DateRange, NumberRange, Values
from regworkbench.analysis.results import evaluate
from regworkbench.errors import UserError
from regworkbench.project import archive, manifest
from regworkbench.project.archive import open_project, save_project
from regworkbench.project.work import ReportDetails, Work
from regworkbench.tables import Structure, read_table
from tests.making import every_metric

SAMPLES = Path(__file__).parent / "samples"
TEXT = """Shops
id;day;shop;actual;ours;theirs;weight;low;high
a;01.02.2024;R&D;4,0;4,5;4;1;3;5
b;13.02.2024;実績;5,0;5,0;6;2;4;6
c;14.02.2024;R&D;6,0;5,5;6;1;5;7
d;15.02.2024;R&D;n/a;7,5;7;1;6;8
e;16.02.2024;R&D;18,0;8,0;9;1;7;9
f;17.02.2024;other;9,0;9,5;9;1;8;9
g;too;many;1;2;3;4;5;6;7
Total;;;42,0;40,0;41;7;33;44
"""
ANALYSIS = Analysis(
    "actual",
    (Model("ours", 2, "low", "high"), Model("theirs", None, "low", "high")),
    shown=1,
    unit="lakhs",
    structure=Structure(("id",), "day"),
    group_column="shop",
    weight_column="weight",
    tolerance=Tolerance(5, True),
    filters=(
        Values("shop", ("R&D", "実績")),
        NumberRange("ours", 0.1, None),
        DateRange("day", date(2024, 2, 1), None),
    ),
).excluding([4], "=1+1")
DETAILS = ReportDetails("<b>x</b>", "Planning", "Two\nlines")


@pytest.fixture
def work(tmp_path):
    (tmp_path / "shops.csv").write_text(TEXT, "utf-8")
    return Work(read_table(tmp_path / "shops.csv"), ANALYSIS, DETAILS)


@pytest.fixture
def saved(work, tmp_path):
    save_project(work, tmp_path / "work.regwb")
    return tmp_path / "work.regwb"


def assert_whole(opened, work):
    assert (opened.analysis, opened.details) == (ANALYSIS, DETAILS)
    results = evaluate(opened.table, ANALYSIS)
    assert str(results.counts) == "8 rows: 3 used, 1 excluded, 3 skipped, 1 filtered out"
    assert every_metric(results) == every_metric(evaluate(work.table, ANALYSIS))
    assert [*map(opened.table.row_text, range(8))] == TEXT.splitlines()[2:]
    assert opened.table.row_numbers([4]).tolist() == [7]


def test_opens_whole_without_its_source(work, saved):
    Path(work.table.source.path).unlink()
    assert_whole(open_project(saved), work)


@pytest.mark.parametrize("version", range(1, manifest.VERSION + 1))
def test_the_sample_of_each_version_opens_whole(work, version):
    assert_whole(open_project(SAMPLES / f"version-{version}.regwb"), work)


def test_does_not_tell_where_the_source_was_kept(saved, tmp_path):
    with zipfile.ZipFile(saved) as file:
        assert tmp_path.name not in file.read("project.json").decode()


def rewritten(path, change):
    with zipfile.ZipFile(path) as file:
        content, table = json.loads(file.read("project.json")), file.read("table.parquet")
    change(content)
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("project.json", json.dumps(content))
        file.writestr("table.parquet", table)
    return path


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content.update(version=99, analysis="of another shape"), "newer version"),
        (lambda content: content.pop("table"), "damaged"),
        (lambda content: content["analysis"].update(actual="gone"), "lacks the column “gone”"),
        (lambda content: content["analysis"].update(shown=5), "damaged"),
        (lambda content: content["analysis"].update(models=[]), "damaged"),
        (lambda content: content["analysis"]["exclusions"][0].update(rows=[8]), "damaged"),
        (lambda content: content["analysis"]["exclusions"][0].update(rows=[-1]), "damaged"),
        (lambda content: content["table"].update(row_count=3), "damaged"),
    ],
)
def test_senseless_content_is_refused(saved, change, message):
    with pytest.raises(UserError, match=message):
        open_project(rewritten(saved, change))


def test_damage_anywhere_is_refused_or_harmless(saved, work):
    whole, random, refusals = saved.read_bytes(), np.random.default_rng(0), 0
    for place in random.integers(0, len(whole), 60).tolist():
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]):
            saved.write_bytes(damaged)
            try:
                opened = open_project(saved)
            except UserError:
                refusals += 1
            else:
                assert_whole(opened, work)
    assert refusals > 100


def test_oversized_content_is_refused_before_it_is_unpacked(saved, monkeypatch):
    with zipfile.ZipFile(saved) as file:
        choices = file.read("project.json")
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("project.json", choices)
        file.writestr("table.parquet", bytes(50_000_000))
    with pytest.raises(UserError, match="too large: its table"):
        open_project(saved)
    monkeypatch.setattr(archive, "MOST_MANIFEST_BYTES", 100)
    with pytest.raises(UserError, match="too large: its choices"):
        open_project(saved)


def test_work_with_no_columns_chosen(work, saved):
    save_project(replace(work, analysis=None), saved)
    assert open_project(saved).analysis is None


def test_a_logo_over_the_limit_is_refused(saved):
    def enlarge(content):
        content["report"]["logo"] = "AAAA" * 200_000

    with pytest.raises(UserError, match="logo"):
        open_project(rewritten(saved, enlarge))
