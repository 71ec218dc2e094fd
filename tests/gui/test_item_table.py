import pytest
from PySide6.QtGui import QImage, QPainter

from regworkbench.gui.tabs.rows import AllRows
from regworkbench.gui.widgets.item_header import draw_cell
from regworkbench.gui.widgets.item_model import Field
from tests.making import write_csv


def is_whole(table, line, column):
    """Whether the cell has room for its text and its margins."""
    return table.columnWidth(column) >= table.fontMetrics().horizontalAdvance(table.text(line, column)) + 14


def with_ids(path, ids):
    actual = [10 + number % 7 for number in range(len(ids))]
    return write_csv(path, {"id": ids, "actual": actual, "predicted": [value + 0.5 for value in actual]})


@pytest.mark.parametrize("pattern", ["59012341234{:02}", "ORD-2026-NORTH-0000{:02}"])
def test_an_id_is_shown_whole_among_the_largest_and_the_excluded(user, tmp_path, pattern):
    user.open(with_ids(tmp_path / "orders.csv", [*map(pattern.format, range(30))]))
    lists = user.overview.lists
    assert lists.largest.table.text(0, 1).startswith(pattern[:9])
    assert is_whole(lists.largest.table, 0, 1)
    user.session.toggle(3)
    lists.setCurrentIndex(1)
    user.settle()
    assert is_whole(lists.excluded.table, 0, 1)


def test_a_longer_code_gets_its_room_when_it_scrolls_into_view(user, tmp_path):
    user.open(with_ids(tmp_path / "orders.csv", [*(f"A{n}" for n in range(200)), "A200-RETURNED-2026-0001"]))
    table = user.go_to(AllRows).table
    assert not is_whole(table, 200, 3)
    table.scrollToBottom()
    assert is_whole(table, 200, 3)


def test_long_names_that_differ_at_the_end_look_different(user):
    def drawn(size):
        image = QImage(140, 20, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            draw_cell(
                painter, image.rect(), f"Organic wholegrain cereal, family pack {size}", Field("Item", list)
            )
        return image

    assert drawn(12) == drawn(12) != drawn(24)
