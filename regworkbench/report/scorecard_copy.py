"""The scorecard as a table that pastes into Excel and Word."""

from collections.abc import Sequence

from regworkbench import words
from regworkbench.arrays import Integers
from regworkbench.errors import UserError
from regworkbench.insights.groups.scorecard import Measure, Scorecard
from regworkbench.progress import Progress
from regworkbench.report.clipboard import table_to_paste
from regworkbench.report.elements import Cell, Number
from regworkbench.report.spreadsheets.scorecard_sheet import sheet_header, sheet_notes, sheet_rows

_MOST_CELLS = 2_000_000


def scorecard_to_paste(
    card: Scorecard, measures: Sequence[Measure], lines: Integers, progress: Progress
) -> tuple[str, str]:
    """These lines at full precision, as tab-separated text and as HTML."""
    if len(lines) * len(measures) > _MOST_CELLS:
        raise UserError("That is too much to copy. The Excel report holds every group.")
    rows: list[Sequence[Cell]] = [sheet_header(card, measures)]
    for row in sheet_rows(card, lines, card.figures(measures, lines, progress)):
        rows.append([cell if isinstance(cell, str) else Number(cell, words.typed(cell)) for cell in row])
    rows += [[], *([note] for note in sheet_notes(card, measures))]
    return table_to_paste(rows)
