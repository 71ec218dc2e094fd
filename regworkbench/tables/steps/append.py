"""The rows of a second file, below those of the table."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

import numpy as np

from regworkbench import words
from regworkbench.arrays import Mask
from regworkbench.errors import UserError
from regworkbench.progress import Progress, part_of
from regworkbench.tables import limits
from regworkbench.tables.column import Column
from regworkbench.tables.guess import Guess
from regworkbench.tables.names import matching_header
from regworkbench.tables.roles.scored import guess_columns
from regworkbench.tables.steps.keys import is_among, key_codes
from regworkbench.tables.steps.rows import (
    empty_like,
    quoted_list,
    rearranged,
    settled,
    sheet_label,
    stacked,
    with_addresses,
    with_numbers_stored,
)
from regworkbench.tables.table import Input, Reader, Step, Table

Repeats = Literal["later", "earlier", "both"]


@dataclass(frozen=True)
class Append(Step):
    type: str = field(default="append", kw_only=True)
    other: Input
    keys: tuple[str, ...] = ()
    """The columns by which a row of `other` may repeat one of the table."""
    repeats: Repeats = "later"
    """Which of two rows with the same key stands."""

    def describe(self) -> str:
        return f"Add the rows of {self.other.name} below"

    def result(self, table: Table, read: Reader, progress: Progress) -> tuple[Self, Table]:
        other = self.other.table(read, part_of(progress, 0, 0.5))
        step, count = replace(self, other=Input.of(other)), table.row_count
        if other.source.sha256 and step.other in (Input.of(table), *table.inputs):
            raise UserError(f"The table holds the rows of {step.other.name} already.")
        headers = _headers(table, other)
        limits.check_shape(count + other.row_count, len(headers))
        keys = [name for name in self.keys if headers.get(name) and name in table.names]
        is_outdated, repeats = _outdated(
            table, other, keys, [headers[name] or "" for name in keys], self.repeats
        )
        reasons = ("", f"another file has this {words.listed(keys)} too, and its row stands")
        ours, theirs = with_addresses(table), with_addresses(other, sheet=sheet_label(other, table))
        columns = {}
        for done, (name, header) in enumerate(headers.items()):
            progress(0.6 + 0.4 * done / len(headers))
            parts = _parts(table, name, ours.get(name), other, header or "", theirs.get(header or ""))
            columns[name] = stacked(parts).with_faults(is_outdated.view(np.uint8), reasons)
        first = int(table.row_numbers([count - 1])[0]) + 1
        partial = [name for name, header in headers.items() if not header or name not in table.names]
        appended = rearranged(
            table,
            np.pad(np.arange(count, dtype=np.int32), (0, other.row_count), constant_values=-1),
            columns,
            replace(table.numbering, count=count + other.row_count),
            f"Added {words.counted(other.row_count, 'row')} from {step.other.name}, as rows {first} on.",
            f"Only one of the files has {quoted_list(partial)}." if partial else "",
        )
        marks = {*table.marked, *other.marked}
        return step, replace(
            appended,
            marked={
                mark: np.concatenate([table.rows_marked(mark), count + other.rows_marked(mark)])
                for mark in marks
            },
            malformed={**table.malformed, **{count + row: text for row, text in other.malformed.items()}},
            guesses=(
                *table.guesses,
                *(guess.about(step.other.name) for guess in other.guesses if guess.setting != "as_is"),
                *([replace(step._guess(repeats, keys), file=step.other.name)] if repeats else []),
            ),
        )

    def _guess(self, count: int, keys: list[str]) -> Guess:
        found = (
            f"{self.other.name} repeats the {words.listed(keys)} of {words.counted(count, 'earlier row')}."
        )
        if self.repeats == "later":
            return Guess(
                f"{found} Its rows stand, and those are skipped.",
                "Keep the earlier rows",
                "repeats",
                "earlier",
            )
        if self.repeats == "earlier":
            return Guess(f"{found} The earlier rows stand.", "Keep the later rows", "repeats", "later")
        return Guess(
            f"{found} Both are scored, as those of two periods.", "Keep only the later", "repeats", "later"
        )


def _headers(table: Table, other: Table) -> dict[str, str | None]:
    """Each column of the result, and the header that it has in `other`, if any."""
    headers = {name: matching_header(other.names, name) for name in table.names}
    roles = guess_columns(table)
    needed = [name for name in (roles.actual, *roles.predicted[:1]) if name] or [*table.names]
    if not any(headers.values()) or (roles.actual and not all(headers[name] for name in needed)):
        missing = quoted_list([name for name in needed if not headers[name]])
        raise UserError(
            f"{Input.of(other).name} has no column {missing}, so its rows do not fit below these."
        )
    return headers | {name: name for name in other.names if name not in headers.values()}


def _outdated(
    table: Table, other: Table, ours: list[str], theirs: list[str], repeats: Repeats
) -> tuple[Mask, int]:
    """For the rows of both in turn, whether the other file's row stands instead, and how many repeat."""
    is_outdated = np.zeros(table.row_count + other.row_count, bool)
    if not ours:
        return is_outdated, 0
    earlier, later = key_codes((table, ours), (other, theirs))
    is_repeated = is_among(earlier, later)
    if repeats == "later":
        is_outdated[: table.row_count] = is_repeated
    elif repeats == "earlier":
        is_outdated[table.row_count :] = is_among(later, earlier)
    return is_outdated, int(np.count_nonzero(is_repeated))


def _parts(
    table: Table, name: str, ours: Column | None, other: Table, header: str, theirs: Column | None
) -> list[Column]:
    """One column's two parts, whose numbers keep their values although the files spell them differently."""
    if ours is None or theirs is None:
        known = ours or theirs
        assert known
        return [ours or empty_like(known, table.row_count), theirs or empty_like(known, other.row_count)]
    if table.kind(name) != "number" or other.kind(header) != "number":
        return [ours, theirs]
    is_spelled_alike = table.decimal_mark(name) == other.decimal_mark(header)
    return [
        settled(table, name, ours),
        theirs if is_spelled_alike else with_numbers_stored(other, header, theirs),
    ]
