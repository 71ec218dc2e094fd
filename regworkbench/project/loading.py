"""From files to a table and its results, for the window and the command line alike. It needs no Qt."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path

from regworkbench.analysis.carry_over import CarryOver, carry_over
from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.defaults import guessed_analysis, with_best_shown, with_new_bounds
from regworkbench.analysis.results import Results, evaluate
from regworkbench.errors import UserError
from regworkbench.progress import Progress, no_progress, part_of
from regworkbench.project.scored_first import columns_to_score
from regworkbench.project.work import ReportDetails, Work
from regworkbench.tables import (
    Ambiguous,
    Input,
    ReadOptions,
    Source,
    Step,
    Table,
    guess_columns,
    read_pasted,
    read_table,
    replay,
)
from regworkbench.tables.on_demand import OnDemand
from regworkbench.tables.origin import Stamp, stamp_from
from regworkbench.tables.read.opening import source_of
from regworkbench.tables.read.reading import Only
from regworkbench.tables.steps.append import Append
from regworkbench.tables.steps.join import Join
from regworkbench.tables.steps.rename import Rename
from regworkbench.tables.steps.suggest import arranged

Origin = Path | str
"""A file, or pasted text."""
Completion = Callable[[Analysis], Analysis]
"""Adds the structure, group and bounds that the columns which were read last suggest. No metric changes."""
_LARGE_FILE_BYTES = 100 * 10**6
"""Below this, a second pass costs more than the plots gain by going first."""


class Files:
    """Reads the sources of one piece of work, each once, so that its steps can be tried again quickly."""

    def __init__(self, pasted: str | None = None) -> None:
        self._pasted = pasted
        self._tables: dict[tuple[str, ReadOptions], Table] = {}
        self._digests: dict[str, tuple[Stamp | None, str]] = {}
        """By path: the file's stamp, and its SHA-256 at that time."""
        self._lock = threading.Lock()

    def origin(self, source: Source) -> Origin | None:
        """What to read for a source. None if it is gone."""
        if source.path:
            return Path(source.path) if Path(source.path).is_file() else None
        return self._pasted if source.name == source_of("", "").name else None

    def open(
        self, origin: Origin, options: ReadOptions, progress: Progress = no_progress, only: Only | None = None
    ) -> Table:
        """The table as it stands in the file now. `only` is as for `read_table`."""
        if isinstance(origin, str):
            self._pasted, table = origin, read_pasted(origin, options, progress)
        else:
            stamp, table = stamp_of(origin), read_table(origin, options, progress, only)
            self._digests[table.source.path] = stamp, table.source.sha256
        with self._lock:
            self._tables[table.source.sha256, replace(options, sheet=table.options.sheet)] = table
            self._tables[table.source.sha256, options] = table
        return table

    def read(self, source: Source, options: ReadOptions, progress: Progress = no_progress) -> Table:
        """The table that was read from `source` before, or else the one that it holds now."""
        with self._lock:
            known = self._tables.get((source.sha256, options))
        if known is not None:
            return known if known.source == source else replace(known, source=source)
        if (origin := self.origin(source)) is None:
            raise UserError(not_found(source))
        return self.open(origin, options, progress)

    def changed(self, sources: Iterable[Source]) -> tuple[Source, ...]:
        """Those whose file is there, and no longer holds what was read from it."""
        return tuple(
            source
            for source in sources
            if source.path and self._digest(source.path) not in (None, source.sha256)
        )

    def _digest(self, path: str) -> str | None:
        stamp, known = stamp_of(Path(path)), self._digests.get(path)
        if known is None or known[0] != stamp:
            try:
                with Path(path).open("rb") as file:
                    known = self._digests[path] = stamp, hashlib.file_digest(file, "sha256").hexdigest()
            except OSError:
                return None
        return known[1]


def stamp_of(path: Path | None) -> Stamp | None:
    """A value that changes whenever the file does. None where there is no file."""
    with suppress(OSError):
        if path:
            return stamp_from(path.stat())
    return None


def not_found(source: Source) -> str:
    return f"{source.name} was not found, so it cannot be read again. Your work has its own copy."


@dataclass(frozen=True)
class Loaded:
    table: Table
    results: Results | None
    """None where the user has yet to choose the columns."""
    files: Files = field(default_factory=Files)
    project: Path | None = None
    details: ReportDetails = field(default_factory=ReportDetails)
    is_unsaved: bool = False
    """True when opening its file again would not bring it back."""
    carried: CarryOver | None = None
    rest: Callable[[Progress], Completion] | None = None
    """Where only the scored columns have been read: reads the others."""


def load(origin: Origin, options: ReadOptions, progress: Progress, scored_first: bool = False) -> Loaded:
    """A file or pasted text, rearranged and scored as it suggests.

    With `scored_first`, a large file's other columns, and what they say about its rows, are left to `rest`.
    """
    files = Files()
    stamp = stamp_of(origin) if scored_first and isinstance(origin, Path) else None
    only = columns_to_score if stamp and stamp[1] > _LARGE_FILE_BYTES else None
    table = files.open(origin, options, part_of(progress, 0, 0.6), only)
    table = arranged(table, files.read, part_of(progress, 0.6, 0.75))
    if not guess_columns(table).candidates:
        raise UserError(f"{table.source.name} has no column of numbers, so there is nothing to score.")
    unread = table.columns if isinstance(table.columns, OnDemand) else None
    loaded = with_defaults(table, part_of(progress, 0.75, 1), with_extras=not unread)
    first = loaded.results.analysis if loaded.results else None
    rest = partial(_read_rest, table, unread, first) if unread else None
    return replace(loaded, files=files, is_unsaved=isinstance(origin, str), rest=rest)


def _read_rest(table: Table, columns: OnDemand, first: Analysis | None, progress: Progress) -> Completion:
    columns.read_rest(progress)
    full = first and guessed_analysis(table)
    if not (first and full):
        return lambda analysis: analysis
    if full.date_column:
        table.dates(full.date_column)  # so that the change is instant

    def completed(analysis: Analysis) -> Analysis:
        """With the extras, apart from those that the user has set in the meantime."""
        if (analysis.actual, analysis.predicted) != (first.actual, first.predicted):
            return analysis
        untouched = [
            each.name for each in fields(first) if getattr(analysis, each.name) == getattr(first, each.name)
        ]
        return replace(analysis, **{name: getattr(full, name) for name in untouched})

    return completed


def with_defaults(table: Table, progress: Progress, with_extras: bool = True) -> Loaded:
    """Where the guessed columns give nothing to score and there are others, the user chooses."""
    try:
        if analysis := guessed_analysis(table, with_extras):
            return Loaded(table, with_best_shown(evaluate(table, analysis, None, progress)))
    except UserError as error:
        if isinstance(error, Ambiguous) or len(guess_columns(table).candidates) <= 2:
            raise
    return Loaded(table, None)


def from_work(work: Work, project: Path | None, progress: Progress) -> Loaded:
    guess_columns(work.table)  # the panels ask for it, and must find it ready
    results = evaluate(work.table, work.analysis, None, progress) if work.analysis else None
    return Loaded(work.table, results, Files(), project, work.details)


def with_steps(table: Table, steps: Sequence[Step], files: Files, progress: Progress) -> Table:
    """The table's first file after `steps`, in place of the table's own."""
    done = len(table.steps)
    if tuple(steps[:done]) == table.steps:
        return replay(table, steps[done:], files.read, progress)
    return replace(Input.of(table), steps=tuple(steps)).table(files.read, progress)


def sources_to_renew(table: Table) -> list[Source]:
    """Those for which new data needs a file.

    One file stands for the first and any that were added below it.
    """
    joined = (each.source for step in table.steps if not isinstance(step, Append) for each in step.inputs)
    return [*dict.fromkeys([table.source, *joined])]


def read_again(
    table: Table, paths: Mapping[Source, Path], options: ReadOptions, files: Files, progress: Progress
) -> Table:
    """The table's steps, replayed on its sources as they are now, or on the `paths` that take their places.

    `options` are those for the first file. Where it now has another layout, it is arranged afresh.
    """

    def now(source: Source) -> Source:
        return source_of(paths[source], "") if source in paths else replace(source, sha256="")

    steps = [step for step in table.steps if not (paths and isinstance(step, Append))]
    steps = [step.with_inputs(lambda each: replace(each, source=now(each.source))) for step in steps]
    # The steps expect the sheet that they were made for, in a workbook that still has it.
    first = files.read(now(table.source), options, part_of(progress, 0, 0.6))
    if options.sheet is None and table.options.sheet in set(first.sheets) - {first.options.sheet}:
        first = files.read(first.source, replace(options, sheet=table.options.sheet), progress)
    try:
        replayed = replay(first, steps, files.read, part_of(progress, 0.6, 1))
    except UserError as error:
        if isinstance(error, Ambiguous) or len(sources_to_renew(table)) > 1:
            raise
        return arranged(first, files.read, progress)
    has_the_models = set(guess_columns(table).predicted[:1]) <= set(replayed.names)
    return replayed if steps or has_the_models else arranged(first, files.read, progress)


def change_of_data(old: Table, new: Table) -> str:
    """A sentence if `new` holds other data than `old`, and otherwise empty."""
    if changed := [source.name for source in old.sources if source not in new.sources]:
        return f"{changed[0]} has changed since it was read."
    return "This is another sheet." if old.options.sheet != new.options.sheet else ""


def with_set_up_of(old: Results, table: Table, progress: Progress) -> Loaded:
    """`table` with the choices, exclusions and corrections of `old`, and the models that a join adds."""
    carried = carry_over(old.table, old.analysis, table, _renamed_by(old.table, table))
    has_new_join = _join_count(table) > _join_count(old.table)
    analysis = _with_added_models(table, carried.analysis, old.table) if has_new_join else carried.analysis
    return Loaded(
        table, evaluate(table, analysis, None, progress), carried=replace(carried, analysis=analysis)
    )


def after_change(old: Results | None, table: Table, progress: Progress) -> Loaded:
    """`table` with the set-up of `old` where that fits it, and otherwise with its own defaults."""
    guess_columns(table)  # the panels ask for it, and must find it ready
    if old:
        with suppress(UserError):
            return with_set_up_of(old, table, progress)
    return with_defaults(table, progress)


def _renamed_by(old: Table, new: Table) -> dict[str, str]:
    """The new name of each column of `old` that a step renames, or that a step no longer renames."""

    def renames(table: Table) -> list[tuple[str, str]]:
        pairs = (
            (
                step.renamed
                if isinstance(step, Join)
                else [(step.column, step.name)]
                if isinstance(step, Rename)
                else ()
            )
            for step in table.steps
        )
        return [pair for each in pairs for pair in each]

    names = {name: name for name in old.names if name not in new.names}
    for before, after in [*(pair[::-1] for pair in reversed(renames(old))), *renames(new)]:
        names = {name: after if now == before else now for name, now in names.items()}
    return {name: now for name, now in names.items() if now in new.names}


def _with_added_models(table: Table, analysis: Analysis, old: Table) -> Analysis:
    added = [
        name for name in guess_columns(table).predicted if name not in (*old.names, *analysis.scored_columns)
    ]
    return with_new_bounds(table, analysis, analysis.with_models((*analysis.predicted, *added)))


def _join_count(table: Table) -> int:
    return sum(isinstance(step, Join) for step in table.steps)
