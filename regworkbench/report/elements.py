"""What a report is made of. Each format decides how these look."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from regworkbench import words
from regworkbench.analysis.metrics import Metric
from regworkbench.analysis.scoring.score import Undefined, Value
from regworkbench.figures.chart import ChartRecipe


class Number(NamedTuple):
    """Spreadsheets get the value, and readers the text."""

    value: float
    text: str
    remark: str = ""
    """What a spreadsheet says beside the value, where the text has words that the value lacks."""


Cell = str | Number


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["title", "lead", "heading", "body", "bullet", "quiet"] = "body"


@dataclass(frozen=True)
class Listing:
    header: Sequence[str]
    """Empty for a list of names and values."""
    rows: Sequence[Sequence[Cell]]
    figures: Sequence[int] = ()
    """The columns that are set flush right."""
    can_continue: bool = False
    """Whether columns that do not fit across a page go into further tables, which repeat the first."""

    def parts(self, widths: Sequence[float], room: float) -> list["Listing"]:
        """As few tables as fit into `room`, of about one width, given the width of each column."""
        if not self.can_continue or sum(widths) <= room:
            return [self]

        def dealt(limit: float) -> list[list[int]]:
            parts = [[0, 1]]
            for place in range(2, len(widths)):
                if sum(widths[each] for each in parts[-1]) + widths[place] > limit:
                    parts.append([0])
                parts[-1].append(place)
            return parts

        fewest = len(dealt(room))
        narrowest = next(
            parts for percent in range(50, 101, 5) if len(parts := dealt(room * (percent / 100))) == fewest
        )
        return [
            figures_by_name(
                self.header[0],
                [row[0] for row in self.rows],
                [(self.header[place], [row[place] for row in self.rows]) for place in part[1:]],
            )
            for part in narrowest
        ]


@dataclass(frozen=True)
class Charts:
    """Side by side."""

    recipes: Sequence[ChartRecipe]
    height: int = 220


Element = Text | Listing | Charts


def figures_by_name(
    subject: str, names: Sequence[Cell], columns: Sequence[tuple[str, Sequence[Cell]]]
) -> Listing:
    """A line for each name, under the header `subject`, and then each column of figures under its own."""
    header, cells = zip((subject, names), *columns, strict=True)
    return Listing(header, [*zip(*cells, strict=True)], range(1, len(header)), can_continue=True)


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def number_cell(value: float, digits: int = 6) -> Cell:
    return "" if value != value else Number(float(value), words.number(value, digits))


def count_cell(value: int) -> Number:
    return Number(int(value), words.count(value))


def metric_cell(metric: Metric, value: Value | None, unit: str = "") -> Cell:
    if value is None:
        return ""
    text = metric.text(value, unit)
    return text if isinstance(value, Undefined) else Number(value, text, metric.sign)


def metric_column(metric: Metric, values: Sequence[Value | None]) -> list[Cell]:
    """The cells of a table's column, all with one number of decimals."""
    write = metric.column([each for each in values if not (each is None or isinstance(each, Undefined))])
    cells = (metric_cell(metric, value) for value in values)
    return [cell if isinstance(cell, str) else cell._replace(text=write(cell.value)) for cell in cells]
