"""From the options of `report` to a table."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path

from regworkbench.cli.choosing import scored_columns
from regworkbench.errors import UserError
from regworkbench.project import SUFFIX
from regworkbench.project.loading import Files
from regworkbench.project.scored_first import columns_to_score
from regworkbench.project.work import Work
from regworkbench.tables import ReadOptions, Table, guess_columns, read_table
from regworkbench.tables.names import find_column
from regworkbench.tables.steps.join import Pair
from regworkbench.tables.steps.pivot import Pivot
from regworkbench.tables.steps.plan import guess_keys, plan_append, plan_join
from regworkbench.tables.steps.suggest import arranged, with_made_date

_SIGNS = {"tab": "\t", "\\t": "\t", "space": " ", "point": ".", "comma": ",", "semicolon": ";", "bar": "|"}


def read_work(request: Namespace, whole: bool, writes_files: bool) -> Work:
    """Unless the `whole` table is needed, only the columns in use are kept in memory."""
    options, has_steps = _options(request), request.join or request.append or request.model_column
    if request.file.suffix.lower() == SUFFIX:
        if options != ReadOptions() or has_steps:
            raise UserError(
                "A project holds its table as it was read, so the options for reading do not apply."
            )
        from regworkbench.project.archive import open_project

        return open_project(request.file)

    files = Files()
    only = None if whole or has_steps else partial(_in_use, request)
    table = read_table(request.file, options, only=only, with_digest=bool(writes_files or has_steps))
    table = _arranged(request, table, files, with_sheets=not request.join)
    for path in request.append or []:
        other = _arranged(request, files.open(path, options), files, with_sheets=not request.join)
        keys = [table.column(name) for name in _named_keys(request)] or None
        step = plan_append(table, other, keys)
        table = replace(step, repeats=request.repeats or step.repeats).apply(table, files.read)
    for path, sheet in request.join or []:
        table = _joined(
            request, table, path or request.file, replace(options, sheet=sheet or options.sheet), files
        )
    if request.model_column and not any(isinstance(step, Pivot) for step in _all_steps(table)):
        actual, (predicted, *more) = scored_columns(request, table)
        if more and request.predicted:
            raise UserError("A long table has one column of predictions, so give --predicted once.")
        table = Pivot(request.model_column, predicted, _named_keys(request), actual).apply(table, files.read)
    return Work(table, None)


def _in_use(request: Namespace, first_rows: Table) -> Sequence[str]:
    """The columns that will be needed, given a table of the file's first rows."""
    named = [*filter(None, [request.actual, *(request.predicted or ()), *(request.add_model or ())])]
    others = request.weight_column, request.lower_column, request.upper_column, request.split
    conditions = " ".join([*(request.filter or ()), request.group or ""]).lower()
    return [
        *columns_to_score(first_rows, named, bool(request.actual and request.predicted)),
        *filter(None, others),
        *(name for name in first_rows.names if name.lower() in conditions),
    ]


def _options(request: Namespace) -> ReadOptions:
    given = {field.name: getattr(request, field.name) for field in fields(ReadOptions)}
    for name in ("delimiter", "decimal"):
        given[name] = _SIGNS.get(given[name], given[name])
    if given["decimal"] not in (None, ".", ","):
        raise UserError("--decimal must be point or comma.")
    if given["delimiter"] is not None and len(given["delimiter"]) != 1:
        raise UserError("--delimiter must be one character, or tab or space.")
    if (given["header_row"] or 0) < 0:
        raise UserError("--header-row must be a row number, or 0 for no header.")
    return ReadOptions(**given)


def _arranged(request: Namespace, table: Table, files: Files, with_sheets: bool) -> Table:
    """Columns that the user names are scored as they stand, where the table has them all."""
    if request.as_is:
        return table
    named = [name for name in (request.actual, *(request.predicted or ()), request.model_column) if name]
    if (
        named
        and all(find_column(table.names, name) for name in named)
        and not _needs_other_sheets(request, table)
    ):
        return with_made_date(table, files.read)
    return arranged(table, files.read, with_sheets=with_sheets)


def _needs_other_sheets(request: Namespace, table: Table) -> bool:
    return (
        len(table.sheets) > 1
        and not (request.actual and request.predicted)
        and len(guess_columns(table).candidates) < 2
    )


def _all_steps(table: Table) -> list[object]:
    return [*table.steps, *(step for each in table.inputs for step in each.steps)]


def _named_keys(request: Namespace) -> tuple[str, ...]:
    """As the first file has them."""
    return tuple(
        name.partition("=")[0] or name
        for name in (*(request.id or ()), request.date, request.horizon)
        if name
    )


def _joined(request: Namespace, table: Table, path: Path, options: ReadOptions, files: Files) -> Table:
    other = files.open(path, options)
    other = other if request.as_is else arranged(other, files.read, with_sheets=False)
    if request.model_column and not other.steps and request.model_column in other.names:
        other = Pivot(request.model_column, "").apply(other, files.read)
    horizon = request.horizon and (find_column(other.names, request.horizon) or table.column(request.horizon))
    step = plan_join(table, other, _join_keys(request, table, other), horizon)
    if not (step.keys or step.by_position):
        raise UserError(
            f"It is not clear which columns pair the rows with those of {path.name}. "
            "Name them with --id and --date."
        )
    return step.apply(table, files.read)


def _join_keys(request: Namespace, table: Table, other: Table) -> list[Pair]:
    """Those that the user names, completed by the guessed ones where they are only a part of those."""
    guessed, named = dict(guess_keys(table, other)), {}
    for text in (*(request.id or ()), *filter(None, [request.date])):
        ours, equals, theirs = (text, "", "") if text in table.names else text.partition("=")
        ours = table.column(ours)
        if partner := other.column(theirs) if equals else guessed.get(ours) or find_column(other.names, ours):
            named[ours] = partner
        elif not (guessed or named):
            other.column(ours)  # Says that it has no such column.
    return [*(guessed if named.items() <= guessed.items() else named).items()]
