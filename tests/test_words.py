import pytest
from PySide6.QtCore import QLocale

from regworkbench import words
from regworkbench.report.locale import adopt_number_style, list_separator, paper_size


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (4.48887, "4.489"),
        (0.15, "0.15"),
        (1234567.8, "1,234,568"),
        (1000, "1,000"),
        (-0.0, "0"),
        (9.99996, "10"),
        (2.5e-19, "2.5E-19"),
        (4.1667e28, "4.167E+28"),
    ],
)
def test_number(value, text):
    assert words.number(value) == text


def test_only_all_and_nothing_read_as_100_and_0_percent():
    shares = (0, 1e-9, 0.0025, 0.9926, 0.996, 0.99999, 1)
    assert [*map(words.percent, shares)] == ["0%", "under 0.1%", "0.2%", "99%", "99.6%", "over 99.9%", "100%"]


@pytest.mark.parametrize(
    ("locale", "text", "separator", "paper"),
    [
        ("en_US", "1,234,567.5", ",", "Letter"),
        ("de_DE", "1.234.567,5", ";", "A4"),
        ("fr_FR", "1\u202f234\u202f567,5", ";", "A4"),
        ("en_IN", "12,34,567.5", ",", "A4"),
    ],
)
def test_locales(locale, text, separator, paper):
    QLocale.setDefault(QLocale(locale))
    adopt_number_style()
    assert (words.fixed(1234567.5, 1), list_separator(), paper_size().key()) == (text, separator, paper)
    assert words.parse_number(text) == 1234567.5
    assert [words.parse_number(words.typed(value)) for value in (1.234, 2020, 1e-9)] == [1.234, 2020, 1e-9]


@pytest.mark.parametrize("text", ["", "1,5", "nan", "inf", "five"])
def test_what_is_no_number(text):
    with pytest.raises(ValueError):
        words.parse_number(text)
