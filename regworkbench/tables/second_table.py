"""Noticing, while a file is read, where another table starts below the first."""

import numpy as np

from regworkbench.arrays import Rows
from regworkbench.tables import arrow
from regworkbench.tables.cells import VALUES, cell_type, is_name
from regworkbench.tables.grid import Block
from regworkbench.tables.layout import Layout
from regworkbench.tables.sections import TITLE_ROWS
from regworkbench.tables.vocabulary import words_of

_CELLS_CHECKED, _FEWEST_GAPS = 10_000, 5


class SecondTable:
    """Only the rows just after an empty row are looked at, so a file without any costs nothing."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._most_gaps = max(_FEWEST_GAPS, _CELLS_CHECKED // layout.width)
        self._gaps: Rows = np.zeros(0, np.int64)

    def note_gaps(self, rows: Rows) -> None:
        """These data rows each follow an empty row."""
        if len(self._gaps) < self._most_gaps:
            self._gaps = np.union1d(self._gaps, rows[rows > 0])[: self._most_gaps]

    def header_in(self, block: Block, start: int) -> int | None:
        """Its place in a block that begins at data row `start`."""
        # Where most rows follow an empty one, that parts nothing.
        gaps = self._gaps[self._gaps > 2 * np.arange(len(self._gaps)) + 1]
        places = np.unique(gaps[:, None] + np.arange(TITLE_ROWS + 1)) - start
        places = places[(places >= 0) & (places < len(block.cells))]
        if not len(places):
            return None
        rows = zip(places.tolist(), arrow.rows_of(block.rows(places)), strict=True)
        return next((place for place, row in rows if _is_other_header(row, self._layout)), None)


def _is_other_header(row: list[str], layout: Layout) -> bool:
    """Names stand in the columns of values, and they do not repeat the table's own."""
    cells = {column: row[column] for column in layout.valued if column < layout.width}
    if any(cell_type(text) in VALUES for text in cells.values()):
        return False
    names = {column: words_of(text) for column, text in cells.items() if is_name(text)}
    return len(set(names.values())) >= 2 and any(
        name != words_of(layout.header[at]) for at, name in names.items()
    )
