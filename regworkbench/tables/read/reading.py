"""From a file, or pasted cells, to a `Table`."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from regworkbench import words
from regworkbench.errors import UserError
from regworkbench.progress import Progress, no_progress, part_of
from regworkbench.tables.column import Column, Dialect
from regworkbench.tables.layout.header import Layout
from regworkbench.tables.layout.totals import TAIL_ROWS, find_totals
from regworkbench.tables.names import find_column, unique_names
from regworkbench.tables.on_demand import OnDemand
from regworkbench.tables.options import DETECT, ReadOptions
from regworkbench.tables.origin import Stamp, stamp_from
from regworkbench.tables.read.gathering import Gathered
from regworkbench.tables.read.grid import Block, Grid, layout_of
from regworkbench.tables.read.opening import grid_of, is_parquet, opened, source_of
from regworkbench.tables.read.text.comments import commented_rows
from regworkbench.tables.read.text.grid import TextGrid
from regworkbench.tables.table import Table
from regworkbench.tables.values.decimal_mark import mark_in_samples

Only = Sequence[str] | Callable[[Table], Sequence[str]]

FIRST_ROWS = 1000


def read_table(
    path: Path,
    options: ReadOptions = DETECT,
    progress: Progress = no_progress,
    only: Only | None = None,
    with_digest: bool = True,
) -> Table:
    """Read a whole file, which is closed and no longer needed afterwards.

    `only` saves memory where few columns will be used. It holds their headers or positions, or is a function
    that picks them from a table of the file's first rows. The result is the same, except that using
    another column reads the file again. Without `with_digest`, the source's SHA-256 may be empty.
    """
    return _read(Path(path), options, progress, only, with_digest)


def read_pasted(text: str, options: ReadOptions = DETECT, progress: Progress = no_progress) -> Table:
    return _read(text, options, progress, None, with_digest=True)


def _read(
    source: Path | str, asked: ReadOptions, progress: Progress, only: Only | None, with_digest: bool
) -> Table:
    progress(0)
    with opened(source) as file:
        if isinstance(source, Path) and is_parquet(file):
            from regworkbench.tables.read.parquet.table import read_parquet

            table = read_parquet(source, file, asked, progress, with_digest)
            return _with_totals(table, _last_rows(table), table.names)
        grid = grid_of(source, file, asked, progress, with_digest)
        layout = layout_of(grid, asked)
        blocks = grid.blocks(layout)
        kept, stamp = None, _stamp(file) if only else None
        if only is not None and isinstance(grid, TextGrid) and grid.has_long_columns(layout):
            first = next(blocks)
            blocks = chain([first], blocks)
            start = _first_rows(grid, layout, asked, first)
            wanted = only(_table(source, grid, layout, asked, start)) if callable(only) else only
            kept = _kept(wanted, layout, start.labelled | ({0} if grid.has_comment_signs else set()))
        gathered = Gathered(grid, layout, kept, asked.all_rows).read(blocks, part_of(progress, 0, 0.98))
        _refuse_misfit(gathered, layout)
        table = _table(source, grid, layout, asked, gathered)
        if kept is not None and len(kept) < layout.width:
            table = _with_unread_columns(table, source, stamp, layout, gathered)
        if isinstance(grid, TextGrid) and grid.has_comment_signs and 0 not in gathered.unused:
            table = replace(table, marked={**table.marked, "comment": commented_rows(table)})
        names = unique_names(layout.header)
        return _with_totals(table, gathered.tail(), [names[at] for at in sorted(gathered.labelled)])


def first_rows_table(
    source: Path | str, grid: Grid, layout: Layout, asked: ReadOptions, block: Block
) -> Table:
    """A table of the rows at the start of `block`, which is the grid's first. No totals are marked."""
    return _table(source, grid, layout, asked, _first_rows(grid, layout, asked, block))


def _first_rows(grid: Grid, layout: Layout, asked: ReadOptions, block: Block) -> Gathered:
    count = layout.first_row + FIRST_ROWS
    block = Block(
        block.cells.slice(0, count), {row: text for row, text in block.malformed.items() if row < count}
    )
    return Gathered(grid, layout, None, asked.all_rows).read([block], no_progress)


def _with_totals(table: Table, tail: list[list[str]], labelled: Sequence[str]) -> Table:
    """The table with its totals marked, and with the decimal mark that its columns show."""
    marked = dict(table.marked)
    table = replace(table, marked=marked, options=replace(table.options, decimal=mark_in_samples(table)))
    # Filled in afterwards, since a copy of the table would lose the numbers that the search has parsed.
    marked["total"] = find_totals(table, tail, labelled)
    return table


def _last_rows(table: Table) -> list[list[str]]:
    rows = range(max(0, table.row_count - TAIL_ROWS), table.row_count)
    return [list(row) for row in zip(*(table.texts(name, rows) for name in table.names), strict=True)]


def _kept(wanted: Sequence[str], layout: Layout, searched: set[int]) -> list[int]:
    """The positions of the `wanted` and the `searched` columns, and of those too sparse for a sample."""
    names = unique_names(layout.header)
    found = {names.index(name) for each in wanted if (name := find_column(names, each))}
    return sorted(found | layout.sparse | searched) or [0]


def _dialect(options: ReadOptions) -> Dialect:
    return Dialect(options.decimal, options.day_first, options.delimiter)


def _named(columns: Mapping[int, Column], layout: Layout, unused: Collection[int]) -> dict[str, Column]:
    names = unique_names(layout.header)
    return {names[position]: column for position, column in columns.items() if position not in unused}


def _table(source: Path | str, grid: Grid, layout: Layout, asked: ReadOptions, gathered: Gathered) -> Table:
    options = replace(
        grid.options,
        header_row=layout.header_row,
        decimal=asked.decimal,
        day_first=asked.day_first,
        all_rows=asked.all_rows,
    )
    guesses = (guess for guess in gathered.guesses if getattr(asked, guess.setting) is None)
    return Table(
        source_of(source, grid.sha256),
        _named(gathered.columns(_dialect(options)), layout, gathered.unused),
        gathered.numbering(),
        options,
        asked,
        malformed=gathered.malformed,
        marked={"hidden": gathered.hidden_rows()},
        guesses=(*grid.guesses, *guesses),
        sheets=grid.visible_sheets,
        titles=layout.titles,
    )


def _stamp(file: BinaryIO) -> Stamp:
    return stamp_from(os.fstat(file.fileno()))


def _with_unread_columns(
    table: Table, source: Path | str, stamp: Stamp | None, layout: Layout, gathered: Gathered
) -> Table:
    """`stamp` is that of the file when the table was read from it."""
    names, asked, dialect = unique_names(layout.header), table.asked, _dialect(table.options)

    def check(file: BinaryIO) -> None:
        if _stamp(file) != stamp:
            raise UserError(f"{table.source.name} changed while it was being read. Open it again.")

    def read(wanted: list[str], progress: Progress) -> dict[str, Column]:
        with opened(source) as file:
            check(file)
            grid = grid_of(source, file, asked, progress, with_digest=False)
            again = Gathered(grid, layout, [*map(names.index, wanted)], asked.all_rows)
            again.read(grid.blocks(layout), progress)
            check(file)
        return _named(again.columns(dialect), layout, ())

    used = [name for position, name in enumerate(names) if position not in gathered.unused]
    samples = _named(gathered.samples(dialect) or {}, layout, gathered.unused)
    return replace(table, columns=OnDemand(used, table.columns, samples, read))


def _refuse_misfit(gathered: Gathered, layout: Layout) -> None:
    """Refuses a file in which most rows overflow, since those that fit may be shifted too."""
    if 2 * len(gathered.malformed) > gathered.row_count:
        example = words.shortened(gathered.malformed[min(gathered.malformed)], 80)
        raise UserError(
            f"Most rows do not fit the header's {words.counted(layout.width, 'column')}, such as "
            f"“{example}”. The header may lack a name, or the delimiter may also stand inside numbers "
            "or text that have no quotation marks."
        )
