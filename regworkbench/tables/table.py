"""A table, which never changes and knows each row's number in the source, and the steps that made it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from regworkbench import words
from regworkbench.arrays import Dates, Floats, Integers, Mask, Rows, distinct
from regworkbench.errors import UserError
from regworkbench.progress import Progress, no_progress, part_of
from regworkbench.tables import arrow, limits
from regworkbench.tables.guess import Guess
from regworkbench.tables.names import find_column
from regworkbench.tables.options import DETECT, Ambiguous, ReadOptions
from regworkbench.tables.origin import Mark, Source
from regworkbench.tables.values.column_set import ColumnSet, Positions
from regworkbench.tables.values.dates import Moments, read_dates
from regworkbench.tables.values.decimal_mark import Numbers, read_numbers
from regworkbench.tables.values.numbers import cells_with_unit, scan
from regworkbench.tables.values.problems import find_problems

_NAMES_LISTED = 30


@dataclass(frozen=True, eq=False, repr=False)
class Table(ColumnSet):
    marked: Mapping[Mark, Rows] = field(default_factory=dict)
    """The rows that have each mark, in order."""
    malformed: Mapping[int, str] = field(default_factory=dict)
    """The text of each row whose cells do not fit the header."""
    notes: tuple[str, ...] = ()
    guesses: tuple[Guess, ...] = ()
    steps: tuple["Step", ...] = ()
    """How it was shaped from what was read, in order."""
    sheets: tuple[str, ...] = ()
    """The visible sheets of the workbook from which it was just read."""
    titles: tuple[str, ...] = ()
    """The lone labels above the header, in the file from which it was just read."""

    def __repr__(self) -> str:
        return f"<Table {self.source.name}: {self.row_count} rows, {len(self.names)} columns>"

    def rows_marked(self, mark: Mark) -> Rows:
        return self.marked.get(mark, np.zeros(0, np.int64))

    @property
    def total_rows(self) -> Rows:
        return self.rows_marked("total")

    @cached_property
    def rows_without_key(self) -> Rows:
        """Totals, comments and malformed rows, which pair with nothing."""
        return distinct(self.total_rows, self.rows_marked("comment"), self.malformed_rows)

    @cached_property
    def malformed_rows(self) -> Rows:
        return _read_only(np.array(sorted(self.malformed), np.int64))

    @property
    def inputs(self) -> tuple["Input", ...]:
        """The other files and sheets that its steps brought in."""
        return tuple(each for step in self.steps for each in step.inputs)

    @property
    def sources(self) -> tuple[Source, ...]:
        """Every file that the cells came from, the first one first."""
        return tuple(dict.fromkeys([self.source, *(each.source for each in self.inputs)]))

    def with_option(self, option: str, value: Any) -> "Table":
        """The same cells, with the decimal mark or the order of day and month set wherever it was unclear."""
        answer = {option: value}
        return replace(
            self,
            columns={
                name: replace(column, dialect=replace(column.dialect, **answer))
                if self._is_unclear(name, option)
                else column
                for name, column in self.columns.items()
            },
            options=replace(self.options, **answer),
            asked=replace(self.asked, **answer),
        )

    def _is_unclear(self, name: str, option: str) -> bool:
        try:
            if option == "day_first":
                return self.kind(name) == "date" and self.date_guess(name) is not None
            return self.kind(name) == "number" and self.decimal_guess(name) is not None
        except Ambiguous:
            return True

    def rows_numbered(self, numbers: Positions) -> Rows:
        wanted = np.clip(np.asarray(numbers), -1, 2**62).astype(np.int64)
        rows = self.numbering.rows(wanted)
        if (rows < 0).any():
            first, last = self.row_numbers([0, self.row_count - 1])
            raise UserError(
                f"Row {numbers[int(rows.argmin())]} is not a data row. "
                f"The data runs from row {first} to row {last}."
            )
        return rows

    def column(self, name_or_position: str) -> str:
        """The column with this header, or at this position from 1 where no header matches."""
        if name := find_column(self.names, name_or_position):
            return name
        listed = [words.quoted(name) for name in self.names[:_NAMES_LISTED]]
        if len(self.names) > _NAMES_LISTED:
            listed.append(f"{words.count(len(self.names) - _NAMES_LISTED)} more")
        raise UserError(
            f"{self.source.name} has no column {words.quoted(name_or_position)}. "
            f"It has {words.listed(listed)}."
        )

    def numbers(self, name: str, progress: Progress = no_progress) -> Floats:
        """NaN wherever the row is unusable. Raises `Ambiguous`."""
        return self._numbers(name, progress).values

    def decimal_mark(self, name: str) -> str | None:
        """The mark under which `numbers` reads the column; None where it holds stored numbers only."""
        return self._numbers(name).mark

    def decimal_guess(self, name: str) -> Guess | None:
        return self._numbers(name).guess

    def cell_units(self, name: str) -> frozenset[str]:
        """The signs that stand with the column's numbers, such as € and %, and "" if any number is bare."""
        return self._numbers(name).units

    def has_unit(self, name: str, units: Collection[str]) -> Mask:
        """Which cells are numbers with one of these signs."""
        if self.cell_units(name).isdisjoint(units):
            return np.zeros(self.row_count, bool)
        return cells_with_unit(self.cells(name), units)

    def _numbers(self, name: str, progress: Progress = no_progress) -> Numbers:
        def read() -> Numbers:
            column = self.columns[name]
            stored = column.stored_numbers()
            if stored is not None and not column.is_text:
                found = Numbers(stored, None, frozenset([""]))
            else:
                found = read_numbers(self, name, progress)
                if stored is not None:
                    units = found.units | {""} | scan(column.stored_with_signs()).units
                    found = found._replace(values=np.fmax(found.values, stored), units=units)
            return found._replace(values=self._masked(name, found.values, np.nan))

        return self.cached(("numbers", name), read)

    def dates(self, name: str) -> Dates:
        """The day and time as written, to the second. NaT where the row is unusable. Raises `Ambiguous`."""
        return self._moments(name).written

    def instants(self, name: str) -> Dates:
        """Like `dates`, but in UTC where a zone is given. For order, and for pairing rows."""
        return self._moments(name).instants

    def date_guess(self, name: str) -> Guess | None:
        return self._moments(name).guess

    def _moments(self, name: str) -> Moments:
        def read() -> Moments:
            found = read_dates(self, name)
            instants = self._masked(name, found.instants, "NaT")
            is_same = found.written is found.instants or self.columns[name].dialect.in_utc
            written = instants if is_same else self._masked(name, found.written, "NaT")
            return found._replace(written=written, instants=instants)

        return self.cached(("dates", name), read)

    def _masked(self, name: str, values: NDArray[Any], nothing: float | str) -> NDArray[Any]:
        faults = self.columns[name].faults
        if faults or self.malformed:
            values = values if values.flags.writeable else values.copy()
            values[self.malformed_rows] = nothing
            if faults:
                values[faults.codes > 0] = nothing
        return _read_only(values)

    def is_blank(self, name: str) -> Mask:
        """The empty cells, apart from those of rows that are unusable for another reason."""
        return self._masked(name, arrow.is_blank(self.cells(name)), False)

    def categories(self, name: str) -> tuple[Integers, arrow.Labels]:
        """A code per row, and the labels in order of first appearance, without spaces around them."""

        def read() -> tuple[Integers, arrow.Labels]:
            codes, labels = self.columns[name].categories()
            return _read_only(codes), arrow.Labels(labels)

        return self.cached(("categories", name), read)

    def row_text(self, row: int) -> str:
        if row in self.malformed:
            return self.malformed[row]
        delimiter = self.options.delimiter or "\t"
        cells = [self.texts(name, [row])[0] for name in self.names]
        return delimiter.join(
            '"' + cell.replace('"', '""') + '"' if delimiter in cell else cell for cell in cells
        )

    def sort_order(self, name: str, falling: bool = False) -> Rows:
        """By number, date or text, with blanks last. An ambiguous column sorts as text."""
        try:
            if (kind := self.kind(name)) != "text":
                return arrow.order_of(
                    self.numbers(name) if kind == "number" else self.instants(name), falling
                )
        except Ambiguous:
            pass
        codes, labels = self.categories(name)
        ranks = arrow.to_numpy(pc.rank(pc.utf8_lower(labels.array), tiebreaker="dense"), np.int64)
        return arrow.order_of(
            np.where(arrow.is_blank(labels.array), len(labels) + 1, -ranks if falling else ranks)[codes]
        )

    def why_unusable(self, name: str, rows: Positions) -> list[str]:
        """The reason that each cell gives no number (no date, in a column of dates), or "" if it does."""
        codes, reasons = self._problems(name, np.asarray(rows, np.int64))
        return [reasons[code] for code in codes.tolist()]

    def problems(self, name: str) -> tuple[Integers, Sequence[str]]:
        """`why_unusable` for every row: a code each, 0 if it is fine, and the reasons by code."""
        return self._problems(name, None)

    def _problems(self, name: str, rows: Rows | None) -> tuple[Integers, Sequence[str]]:
        values = self.dates(name) if self.kind(name) == "date" else self.numbers(name)
        return find_problems(self.columns[name], values, self.malformed_rows, rows)

    def addresses(self, name: str, rows: Positions) -> list[str]:
        """Where a step found these cells, such as Review!F12. Empty where the row's number says it."""
        found = self.columns[name].addresses
        return found.take(np.asarray(rows, np.int64)).texts() if found else [""] * len(rows)


Reader = Callable[[Source, ReadOptions, Progress], Table]
"""Gives a file's table as it stands, from the disk or from memory."""


class Step(ABC):
    """One rearrangement, from a table to a table. Each kind is a frozen dataclass, which a project saves."""

    type: str
    """The name under which a project saves it."""

    @abstractmethod
    def describe(self) -> str:
        """What it does, for the list of steps."""

    @abstractmethod
    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        """The step with whatever it had to find filled in, and the table that it makes."""

    def apply(self, table: Table, read: Reader, progress: Progress = no_progress) -> Table:
        """The table after this step, which it then carries.

        Raises `UserError` where the step does not fit.
        """
        with limits.within_memory():
            step, result = self.result(table, read, progress)
        return replace(result, steps=(*table.steps, step))

    @property
    def inputs(self) -> tuple["Input", ...]:
        """The other files and sheets that it brings in, with those of their own steps."""
        others = [value for value in vars(self).values() if isinstance(value, Input)]
        return tuple(
            each
            for other in others
            for each in (other, *(one for step in other.steps for one in step.inputs))
        )

    def with_inputs(self, change: Callable[["Input"], "Input"]) -> Self:
        """With `change` made to each of `inputs`."""
        changed = {
            name: change(replace(value, steps=tuple(step.with_inputs(change) for step in value.steps)))
            for name, value in vars(self).items()
            if isinstance(value, Input)
        }
        return self.__class__(**vars(self) | changed)


@dataclass(frozen=True)
class Input:
    """A file or sheet, and how it is read and rearranged."""

    source: Source
    options: ReadOptions = DETECT
    steps: tuple[Step, ...] = ()

    @staticmethod
    def of(table: Table) -> "Input":
        return Input(table.source, replace(table.asked, sheet=table.options.sheet), table.steps)

    @property
    def name(self) -> str:
        return f"{self.source.name} ({self.options.sheet})" if self.options.sheet else self.source.name

    def table(self, read: Reader, progress: Progress = no_progress) -> Table:
        return replay(
            read(self.source, self.options, part_of(progress, 0, 0.5)),
            self.steps,
            read,
            part_of(progress, 0.5, 1),
        )


def replay(table: Table, steps: Sequence[Step], read: Reader, progress: Progress = no_progress) -> Table:
    """The table after each of `steps` in turn."""
    for done, step in enumerate(steps):
        table = step.apply(table, read, part_of(progress, done / len(steps), (done + 1) / len(steps)))
    return table


def _read_only(values: NDArray[Any]) -> NDArray[Any]:
    values.flags.writeable = False
    return values
