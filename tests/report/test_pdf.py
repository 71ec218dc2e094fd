import numpy as np
import pypdfium2
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtGui import QFontDatabase
from scipy import ndimage

from regworkbench import __version__
from regworkbench.errors import UserError
from regworkbench.project.work import ReportDetails
from regworkbench.report.document import Report
from regworkbench.report.export import PDF
from regworkbench.report.pages.printing import MOST_EXCLUDED
from tests.making import AWKWARD_TEXTS, SALARIES, noisy, pdf_texts, scored


def blue_shapes(path):
    """Left, top, width and height of each patch of the plots' colour, page by page, in half points."""
    with pypdfium2.PdfDocument(path.read_bytes()) as document:
        pages = [page.render(scale=2, rev_byteorder=True).to_numpy().astype(int) for page in document]
    masks = (ndimage.binary_opening(page[..., 2] - page[..., 0] > 90, np.ones((5, 5))) for page in pages)
    return [
        [
            (x.start, y.start, x.stop - x.start, y.stop - y.start)
            for y, x in ndimage.find_objects(ndimage.label(mask)[0])
        ]
        for mask in masks
    ]


def test_the_points_are_drawn_where_they_belong(written):
    shapes = blue_shapes(written(scored(SALARIES), PDF))[0]
    dots = [shape for shape in shapes if 8 < min(shape[2:]) <= max(shape[2:]) < 17]
    legend = min(top for _, top, *_ in dots)
    dots = [dot for dot in dots if dot[1] > legend + 2]
    assert len(dots) == 10
    x, y = np.array(sorted(dots)[5:])[:, :2].T
    assert (x - x[0]) / (x[-1] - x[0]) == pytest.approx(
        (np.array(SALARIES["predicted"]) - 4.5) / 3.5, abs=0.01
    )
    assert (y[1] - y) / (y[1] - y[-1]) == pytest.approx([-0.05, 0, 0.05, -0.05, 1], abs=0.015)


def test_says_everything_that_a_reviewer_needs(written, awkward):
    pages = pdf_texts(written(awkward, PDF))
    text = " ".join(pages)
    expected = (
        "<i>Title</i>",
        "=A1",
        "+notes",
        "Predictions are off by 0.5625 on average.",
        "“<b>x</b>” is compared with “=1+1”",
        "12 rows: 4 used, 6 excluded, 1 skipped, 1 filtered out",
        "Only rows where R&D is @in.",
        "After exclusions Before exclusions",
        "=1+1: missing",
        awkward.results.table.source.sha256,
        f"regworkbench {__version__}",
        f"{awkward.made:%Y-%m-%d}",
        *(each for each in AWKWARD_TEXTS if each.isascii() or QFontDatabase.families(QFontDatabase.Japanese)),
    )
    assert [each for each in expected if each not in text] == []
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))


def test_lists_the_first_exclusions_and_counts_the_rest(written):
    text = " ".join(pdf_texts(written(scored(noisy(1000), excluded=range(MOST_EXCLUDED + 25)), PDF)))
    assert text.count("No reason given") == MOST_EXCLUDED
    assert "25 more are not listed" in text


def test_a_crowd_makes_a_small_file(written):
    assert written(scored(noisy(300_000)), PDF).stat().st_size < 500_000


def test_long_names_wrap(written):
    title = "x" * 150 + "end"
    assert title in pdf_texts(written(Report(scored(SALARIES), ReportDetails(title)), PDF))[0].replace(
        " ", ""
    )


@pytest.mark.parametrize("lines", range(6, 48, 6))
def test_a_page_break_never_cuts_a_plot(written, lines):
    def bar_heights(notes):
        path = written(Report(scored(SALARIES), ReportDetails(notes=notes)), PDF)
        return sorted(height for page in blue_shapes(path)[1:] for *_, width, height in page if width > 30)

    assert (whole := bar_heights(""))
    assert bar_heights("note\n" * lines) == pytest.approx(whole, abs=2)


@pytest.mark.parametrize(("locale", "size"), [("en_US", (612, 792)), ("de_DE", (595, 842))])
def test_paper_follows_the_locale(written, locale, size):
    QLocale.setDefault(QLocale(locale))
    with pypdfium2.PdfDocument(written(scored(SALARIES), PDF).read_bytes()) as document:
        assert document[0].get_size() == size


def test_no_fonts_is_an_error_and_not_an_empty_report(written, monkeypatch):
    monkeypatch.setattr(QFontDatabase, "families", list)
    with pytest.raises(UserError, match="no fonts"):
        written(scored(SALARIES), PDF)
