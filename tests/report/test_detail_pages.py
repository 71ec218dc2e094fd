import numpy as np
import pytest
from PySide6.QtCore import QSizeF

from regworkbench.drawing.text import paragraphs
from regworkbench.figures.distribution import Histogram
from regworkbench.report.elements import Charts, Listing, Text, figures_by_name
from regworkbench.report.export import PDF
from regworkbench.report.pages import flow
from regworkbench.report.pages.columns import fitted
from tests.making import pdf_texts, scored

PAGE = QSizeF(680, 1000)


def test_headers_take_two_lines_and_further_tables_take_the_rest(qapp):
    titles = [f"Share of error: Forecast no. {number}" for number in range(9)]
    listing = figures_by_name("Region", ["North"], [(title, [title[-1]]) for title in titles])
    parts = [part for part, _ in fitted(listing, PAGE.width())]
    assert [part.header[0] for part in parts] == ["Region"] * 2
    assert [cell for part in parts for cell in part.rows[0][1:]] == [*"012345678"]
    document = flow._laid_out([listing], PAGE)
    document.pageCount()
    headers = [each for each in paragraphs(document) if each.text().startswith("Share")]
    assert [each.layout().lineCount() for each in headers] == [2] * 9


def test_many_narrow_columns_stay_in_one_table(qapp):
    listing = figures_by_name("Model", ["Planner"], [("MAE", ["1.5"])] * 10)
    assert [part for part, _ in fitted(listing, PAGE.width())] == [listing]


@pytest.mark.parametrize("lines", range(36, 64, 3))
@pytest.mark.parametrize(
    "together",
    [
        [Text("First", "heading"), Text("A sentence."), Charts([Histogram], 180)],
        [Listing(["First"], [["A row"]] * 8)],
    ],
    ids=["heading and chart", "short table"],
)
def test_a_page_break_parts_neither(qapp, lines, together):
    document = flow._laid_out([*[Text("Before")] * lines, *together], PAGE)
    kept = [each for each in paragraphs(document) if each.text() not in ("Before", "")]
    assert len({flow._place_of(each).center().y() // PAGE.height() for each in kept}) == 1


def test_the_first_pages_time_charts_are_not_drawn_again(written):
    months = [f"2025-0{month}-01" for month in (1, 1, 2, 2, 3, 3)]
    actual = np.array([10, 30, 20, 30, 25, 35])
    columns = {"month": months, "actual": actual, "predicted": actual + np.arange(6)}
    text = " ".join(pdf_texts(written(scored(columns, date_column="month"), PDF)))
    titles = ("Actual and predicted, ", "MAE by month", "Bias by month")
    assert [text.count(title) for title in titles] == [1, 1, 1]
