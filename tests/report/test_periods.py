import pytest

from regworkbench.analysis.lens import Lens
from regworkbench.insights.time.periods import reported_periods
from regworkbench.report.as_json.periods import period_fields
from regworkbench.report.export import PDF
from regworkbench.report.sections.periods import over_time
from tests.making import pdf_texts, scored

SENTENCE = "WAPE fell from 25% in January 2025 to 10% in February 2025, and is under the target of 20%."


@pytest.fixture
def results():
    columns = {
        "month": ["2025-01-01"] * 2 + ["2025-02-01"] * 2,
        "actual": [10, 30, 20, 30],
        "predicted": [15, 35, 17, 32],
    }
    return scored(columns, date_column="month", lens=Lens("wape", target=20))


def test_the_pdf_has_the_sentence_the_charts_and_the_target(results, written):
    text = " ".join(pdf_texts(written(results, PDF)))
    assert all(each in text for each in (SENTENCE, "total by month", "WAPE by month", "Target 20%"))


def test_the_workbook_has_a_line_for_each_period(results):
    *_, listing = over_time(reported_periods(results), with_table=True)
    label, _, *figures = listing.rows[1]
    assert (label, [each.value for each in figures]) == ("2025-02", pytest.approx([2, 50, 49, 10, -0.5]))


def test_the_json_has_the_values_and_the_sentence(results):
    found = period_fields(results)
    assert [each["value"] for each in found["periods"]] == pytest.approx([25, 10])
    assert found["text"].startswith(SENTENCE)
