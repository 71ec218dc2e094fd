"""The table of forecast value added, below the leaderboard."""

from functools import partial

from PySide6.QtWidgets import QWidget

from regworkbench.arrays import Integers
from regworkbench.gui.widgets.item_model import Field
from regworkbench.gui.widgets.item_table import ItemTable
from regworkbench.gui.widgets.layouts import column
from regworkbench.gui.widgets.text import label
from regworkbench.insights.compare.value_added import ValueAdded

_MOST_LINES_IN_VIEW = 6


class ValueAddedTable(QWidget):
    """Hidden until there is a gain to show."""

    def __init__(self) -> None:
        super().__init__()
        self.title, self._note = label(bold=True), label(quiet=True)
        self.table = ItemTable("Value added")
        self.setLayout(column(column(self.title, self._note, margin=8), self.table, spacing=0))
        self.hide()

    def show_gains(self, added: ValueAdded | None, is_pending: bool) -> None:
        """While `is_pending`, the last table keeps its place, without its figures."""
        self.setVisible(added is not None)
        if added is None:
            self.table.show_items([], range(0))
            return
        names = [*added.gains]

        def texts(key: str, items: Integers) -> list[str]:
            gains = (added.gains[names[item]].get(key) for item in items.tolist())
            return ["" if gain is None else "…" if is_pending else added.text(gain) for gain in gains]

        fields = [
            Field("Model", lambda items: [names[item] for item in items.tolist()], 14, is_whole=True),
            *(
                Field(header, partial(texts, key), 20, is_figure=True)
                for key, header in added.headers.items()
            ),
        ]
        self.title.setText(added.title)
        self.title.setEnabled(not is_pending)
        self._note.setText(added.note)
        self.table.show_items(fields, range(len(names)))
        self.table.setFixedHeight(height_for(self.table, min(len(names), _MOST_LINES_IN_VIEW)))


def height_for(table: ItemTable, lines: int) -> int:
    """With room for the header and a scroll bar."""
    bars = table.horizontalHeader().height() + table.horizontalScrollBar().sizeHint().height()
    return lines * table.verticalHeader().defaultSectionSize() + bars
