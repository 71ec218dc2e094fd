"""Columns with their names and samples: all that reading one of them as numbers or dates may look at."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regworkbench import words
from regworkbench.arrays import Integers, Mask, Rows
from regworkbench.cache import Cache
from regworkbench.tables import arrow
from regworkbench.tables.column import Column, as_text
from regworkbench.tables.numbering import Numbering, sample_rows
from regworkbench.tables.on_demand import OnDemand
from regworkbench.tables.options import DETECT, ReadOptions
from regworkbench.tables.origin import Kind, Source
from regworkbench.tables.values.cells import kind_of
from regworkbench.tables.values.units import unit_in_cells, unit_in_header

Value = TypeVar("Value")
Positions = Rows | Sequence[int]


@dataclass(frozen=True, eq=False, repr=False)
class ColumnSet:
    """Cells as they were written. It knows nothing of their values, of marked rows or of steps."""

    source: Source
    columns: Mapping[str, Column]
    numbering: Numbering
    options: ReadOptions = DETECT
    """As resolved. To read the file again, use `asked`."""
    asked: ReadOptions = DETECT
    _cache: Cache = field(default_factory=Cache, init=False)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def row_count(self) -> int:
        return self.numbering.count

    def row_numbers(self, rows: Positions) -> Integers:
        return self.numbering.numbers(np.asarray(rows, np.int64))

    def texts(self, name: str, rows: Positions) -> list[str]:
        texts: list[str] = self.columns[name].take(np.asarray(rows, np.int64)).text().to_pylist()
        return texts

    def cells(self, name: str) -> pa.ChunkedArray:
        return self.columns[name].text()

    def first_cell(self, name: str, rows: Mask) -> str:
        """The first of these cells as a sentence names it, such as: 15 in “actual” (row 3)."""
        row = [int(rows.argmax())]
        return f"{self.texts(name, row)[0].strip()} in {words.quoted(name)} (row {self.row_numbers(row)[0]})"

    def sample(self, name: str) -> Column:
        """A few cells from all over a column."""
        if isinstance(self.columns, OnDemand) and self.columns.samples:
            return self.columns.samples[name]
        return self.cached(("sample", name), lambda: self.columns[name].take(self.sampled_rows))

    def sample_texts(self, name: str) -> Sequence[str]:
        return self.cached(("sample texts", name), lambda: tuple(self.sample(name).text().to_pylist()))

    @cached_property
    def sampled_rows(self) -> Rows:
        return sample_rows(self.row_count, len(self.names))

    def kind(self, name: str) -> Kind:
        """Whether the column holds numbers, dates or text, going by its sample."""
        return self.cached(("kind", name), lambda: self._kind(name))

    def _kind(self, name: str) -> Kind:
        sample = self.sample(name)
        if sample.is_numeric:
            return "number"
        if kind := kind_of(self.sample_texts(name), name):
            return kind
        # A column filled in few rows shows nothing in the sample.
        filled = np.flatnonzero(~arrow.is_blank(self.cells(name)))
        return kind_of(self.texts(name, filled[sample_rows(len(filled), len(self.names))]), name) or "text"

    def unit(self, name: str) -> str:
        """The unit that the cells, a row of units or the header give, or ""."""
        sample = self.sample(name)
        # A stored number is bare whatever its text shows: 12% is stored as 0.12.
        texts = sample.text() if sample.stored is None else pc.coalesce(as_text(sample.stored), sample.text())
        return unit_in_cells(texts.to_pylist()) or sample.unit or unit_in_header(name)

    def typed_columns(self, file: int, kind: Kind) -> Sequence[str]:
        """The columns of this kind that were typed as text in one file, and so may share a spelling."""

        def find() -> list[str]:
            typed = (name for name in self.names if self.sample(name).is_text)
            return [
                name for name in typed if self.sample(name).dialect.file == file and self.kind(name) == kind
            ]

        return self.cached(("typed columns", file, kind), find)

    def neighbours(self, name: str, kind: Kind) -> list[str]:
        """The other columns of this kind, typed as text in the same file."""
        return [other for other in self.typed_columns(self.sample(name).dialect.file, kind) if other != name]

    def cached(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The value kept under `key`, which is computed only once."""
        return self._cache.get(key, compute)
