"""Telling apart the tables that stand one below another in a file's first rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from regworkbench.tables.cells import VALUES, Cell, cell_type, is_name
from regworkbench.tables.vocabulary import MAYBE_PREDICTED, MODEL_NAME, names_a_role

LONGEST_SUMMARY = 20
"""The most rows of figures that may stand above the table proper."""
TITLE_ROWS = 2
"""The most rows between an empty row and the header of the next table."""


@dataclass(frozen=True)
class Row:
    number: int
    texts: list[str]
    types: dict[int, Cell]
    """Of the filled cells, by column."""

    def among(self, columns: Iterable[int], *types: Cell) -> int:
        return sum(self.types.get(column) in types for column in columns)

    @property
    def extent(self) -> int:
        return max(self.types) + 1


def typed_row(number: int, texts: list[str]) -> Row:
    types = ((column, cell_type(text)) for column, text in enumerate(texts) if text)
    return Row(number, texts, {column: held for column, held in types if held is not Cell.BLANK})


@dataclass
class _Section:
    rows: list[Row] = field(default_factory=list)
    header: Row | None = None
    has_values: bool = False

    @property
    def rank(self) -> tuple[bool, int]:
        """Whether it names actuals or predictions, and its rows of figures."""
        has_roles = self.header is not None and _names_scored_columns(self.header.texts)
        return has_roles, sum(row.among(row.types, *VALUES) >= 2 for row in self.rows)

    def yields_to(self, later: "_Section") -> bool:
        (has_roles, size), (later_has_roles, later_size) = self.rank, later.rank
        if size <= LONGEST_SUMMARY and self.header:
            return later.rank > self.rank
        return (later_has_roles > has_roles and (later_size > size or not self.header)) or not size


def _names_scored_columns(names: list[str]) -> bool:
    """A first column headed Model belongs to a summary of scores."""
    models = (MAYBE_PREDICTED.found_in(name) or MODEL_NAME.found_in(name) for name in names[1:])
    return any(map(names_a_role, names)) or any(models)


def main_table(rows: list[Row], header_row: int | None) -> list[Row]:
    """The rows of the table at `header_row`, or else of the first that is no mere summary."""
    best, *others = _sections(rows)
    for section in others:
        if best.yields_to(section) if header_row is None else section.rows[0].number <= header_row:
            best = section
    return best.rows


def _sections(rows: list[Row]) -> list[_Section]:
    gaps = {at for at, (before, row) in enumerate(pairwise(rows), 1) if row.number > before.number + 1}
    if 2 * len(gaps) > len(rows):
        return [_Section(rows)]  # Empty rows everywhere part nothing.
    sections = [_Section()]
    for at, row in enumerate(rows):
        last = sections[-1]
        if _heads_figures(row, rows[at + 1 : at + 3]):
            is_repeat = last.header is not None and last.header.texts == row.texts
            if last.has_values and not is_repeat and gaps.intersection(range(at - TITLE_ROWS, at + 1)):
                sections.append(last := _Section())
            last.header = last.header or row
        last.rows.append(row)
        last.has_values |= bool(row.among(row.types, *VALUES))
    return sections


def _heads_figures(row: Row, below: list[Row]) -> bool:
    if row.among(row.types, *VALUES):
        return False
    named = [column for column in row.types if is_name(row.texts[column])]
    return any(
        len({row.texts[column] for column in named if other.types.get(column) is Cell.NUMBER}) >= 2
        for other in below
    )
