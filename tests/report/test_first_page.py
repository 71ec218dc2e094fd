import json
import zipfile
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtGui import QImage

from regworkbench.analysis.results import evaluate
from regworkbench.cli.arguments import report_parser
from regworkbench.cli.report import run_report
from regworkbench.errors import UserError
from regworkbench.project.archive import MANIFEST, open_project
from regworkbench.project.work import MOST_LOGO_BYTES, SECTIONS, ReportDetails
from regworkbench.report.document import Report
from regworkbench.report.export import PDF
from regworkbench.report.logo import logo_image, read_logo
from tests import awkward_tables
from tests.making import SALARIES, noisy, pdf_texts, scored

SET_UP = {
    "five_rows": [],
    "house_prices": ["--group", "Neighborhood", "--metric", "cod", "--errors", "percent"],
    "items_by_month": ["--group", "Item", "--judge-by", "wape", "--target", "20"],
    "daily_series": ["--group", "Site"],
    "many_models": [],
}
MARGIN = 36


@pytest.fixture
def reported(qapp, tmp_path):
    def reported(source, *options, output="report.pdf"):
        source = awkward_tables.write(source, tmp_path) if isinstance(source, str) else source
        run_report(report_parser().parse_args([str(source), *options, "--output", str(tmp_path / output)]))
        return tmp_path / output

    return reported


def layout_faults(path):
    """Letters that lie in a margin or on another letter, as (page, the text around them)."""
    faults = []
    with pypdfium2.PdfDocument(path.read_bytes()) as document:
        for number, page in enumerate(document, 1):
            text = page.get_textpage()
            letters = [text.get_text_range(place, 1) for place in range(text.count_chars())]
            places = [place for place, letter in enumerate(letters) if letter.isalnum()]
            left, bottom, right, top = np.array([text.get_charbox(place) for place in places]).T
            across = np.minimum.outer(right, right) - np.maximum.outer(left, left)
            upward = np.minimum.outer(top, top) - np.maximum.outer(bottom, bottom)
            is_ligature = np.equal.outer(left, left) & (np.abs(np.subtract.outer(places, places)) < 3)
            collides = ((across > 1.5) & (upward > 1.5) & ~is_ligature).any(axis=1)
            width, height = page.get_size()
            strays = (left < MARGIN) | (right > width - MARGIN) | (bottom < 15) | (top > height - MARGIN)
            found = np.array(places)[collides | strays]
            faults += [(number, "".join(letters[max(place - 12, 0) : place + 12])) for place in found]
    return faults


@pytest.mark.parametrize("locale", ["en_US", "en_GB"])
@pytest.mark.parametrize("name", SET_UP)
def test_no_text_overlaps_or_is_cut(reported, name, locale):
    QLocale.setDefault(QLocale(locale))
    path = reported(name, *SET_UP[name])
    assert layout_faults(path) == []
    first, second, *_ = pdf_texts(path)
    parts = ("are off by", "MAE", " MSE", "RMSE", "Adjusted R²", "Findings", "What this covers", " used, ")
    assert [part for part in parts if part not in first] == []
    assert "…" not in first
    assert ("Share of error" in first) == ("--group" in SET_UP[name])
    assert ("Which model is best?" in first) == (name in ("daily_series", "many_models"))
    assert second.startswith("Detail and method")


@pytest.mark.parametrize("locale", ["en_US", "en_GB"])
def test_a_crowded_page_is_still_one_page(written, locale):
    QLocale.setDefault(QLocale(locale))
    results = scored(noisy(200) | {"site": [f"{'long name ' * 30}{row % 9}" for row in range(200)]})
    analysis = results.analysis.with_columns({"group_column": "site"})
    for row in range(30):
        analysis = analysis.excluding([row], f"reason {row} {'and so on ' * 40}")
    details = ReportDetails("title " * 80, "author " * 40, "a long note\n" * 300, one_page=True)
    path = written(Report(evaluate(results.table, analysis), details), PDF)
    (page,) = pdf_texts(path)
    assert layout_faults(path) == []
    assert "Excluded 22 more rows for 22 other reasons" in page


def test_one_bare_page_keeps_the_audit(written, awkward):
    details = ReportDetails(one_page=True, left_out=frozenset(SECTIONS))
    (page,) = pdf_texts(written(replace(awkward, details=details), PDF))
    expected = (
        "12 rows: 4 used, 6 excluded, 1 skipped, 1 filtered out",
        "Filter, leaving out 1 row: only where R&D is @in",
        f"Excluded 1 row (row 6): {awkward.results.analysis.exclusions.reason(4)}",
        "Skipped 1 row (row 12): =1+1: missing",
    )
    assert [each for each in expected if each not in page] == []
    assert [each for each in ("Findings", "simple guess", "Residuals") if each in page] == []


def test_the_first_page_shows_what_was_set_up(reported):
    options = "--add-up-by Category --add-up-by Month --judge-by wape --target 5 --metric smape --one-page"
    edits = ["--correct", "3:Actual units=1", "--exclude", "5,6", "--reason", "Strike"]
    (page,) = pdf_texts(reported("items_by_month", *options.split(), *edits))
    expected = (
        "added up by “Category” and “Month",
        "Added up into 96 totals",
        "Target 5%",
        "WAPE by month",
        "sMAPE",
        "Corrected row 3 from",
        "Excluded 2 rows (rows 5 and 6): Strike",
    )
    assert [each for each in expected if each not in page] == []


def test_colours_bring_a_scatter_plot_to_a_page_about_time(reported, written):
    work = open_project(reported("daily_series", "--group", "Site", output="work.regwb"))
    for coloured in (False, True):
        results = evaluate(work.table, work.analysis.with_lens(coloured=coloured))
        details = ReportDetails(one_page=True, left_out=frozenset({"groups", "findings"}))
        (page,) = pdf_texts(written(Report(results, details), PDF))
        assert ("Central" in page) == coloured


def test_unticked_sections_leave_the_detail_but_the_source_stays(written):
    results = scored(SALARIES)
    text = " ".join(pdf_texts(written(Report(results, ReportDetails(left_out=frozenset(SECTIONS))), PDF)))
    assert [each for each in ("What it is", "Error distribution", "Findings") if each in text] == []
    assert "No rows were excluded." in text
    assert "About this report" in text


def test_a_project_keeps_the_choices_and_a_small_copy_of_the_logo(reported, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (600, 1800, 4), np.uint8)
    picture = QImage(noise.data, 1800, 600, QImage.Format.Format_ARGB32)
    picture.setText("Author", "Somebody")
    picture.save(str(logo := tmp_path / "logo.png"))
    options = "--one-page", "--sections", "plots,time", "--logo", str(logo)
    project = reported("five_rows", *options, output="work.regwb")
    logo.unlink()
    details = open_project(project).details
    assert details.left_out == {"metrics", "findings", "models", "groups"}
    assert 0 < len(details.logo) <= MOST_LOGO_BYTES
    assert logo_image(details.logo).textKeys() == []

    def pictures_by_page(*options):
        with pypdfium2.PdfDocument(reported(project, *options).read_bytes()) as document:
            return [
                sum(isinstance(each, pypdfium2.PdfImage) for each in page.get_objects()) for page in document
            ]

    assert pictures_by_page() == [1]
    assert pictures_by_page("--logo", "none") == [0]
    assert len(pictures_by_page("--in-full")) > 1


def test_a_jpeg_logo_is_drawn_at_the_top_right(reported, tmp_path):
    picture = QImage(1600, 400, QImage.Format.Format_RGB32)
    picture.fill(0xFF0000)
    picture.save(str(logo := tmp_path / "logo.jpg"))
    with pypdfium2.PdfDocument(reported("five_rows", "--logo", str(logo)).read_bytes()) as document:
        page = document[0].render(rev_byteorder=True).to_numpy().astype(int)
    down, across = np.nonzero(page[..., 0] - page[..., 2] > 200)
    assert np.ptp(across) / np.ptp(down) == pytest.approx(4, abs=0.2)
    assert (down.max() < len(page) / 8, across.min() > page.shape[1] / 2) == (True, True)


def test_a_project_without_these_choices_opens_with_the_defaults(reported, tmp_path):
    project, older = reported("five_rows", "--one-page", output="work.regwb"), tmp_path / "older.regwb"
    with zipfile.ZipFile(project) as source, zipfile.ZipFile(older, "w") as target:
        content = {name: source.read(name) for name in source.namelist()}
        content[MANIFEST] = json.dumps(json.loads(content[MANIFEST]) | {"report": {"title": "Old"}})
        for name, data in content.items():
            target.writestr(name, data)
    assert open_project(older).details == ReportDetails("Old")


def test_a_bad_logo_or_section_is_refused(reported, tmp_path):
    (logo := tmp_path / "logo.png").write_text("no picture")
    with pytest.raises(UserError, match="could not be read as a picture"):
        read_logo(logo)
    with pytest.raises(UserError, match="no section “audit”"):
        reported("five_rows", "--sections", "audit")


@pytest.mark.parametrize(("locale", "amount"), [("C", "$0.76"), ("en_US", "$0.76"), ("de_DE", "0,76 $")])
def test_money_is_written_as_the_locale_does(reported, locale, amount):
    QLocale.setDefault(QLocale(locale))
    assert f"off by {amount} on average" in pdf_texts(reported("five_rows", "--unit", "$", "--one-page"))[0]
