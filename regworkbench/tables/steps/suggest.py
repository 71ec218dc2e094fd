"""The steps that a table's layout calls for, where that is clear."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from regworkbench.errors import UserError
from regworkbench.progress import Progress, no_progress
from regworkbench.tables import arrow
from regworkbench.tables.guess import Guess
from regworkbench.tables.layout.row import label_shape
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.roles.identifiers import horizon_columns, model_columns
from regworkbench.tables.roles.scored import guess_columns, measures, named_actual, named_predictions
from regworkbench.tables.steps.fill_down import FillDown
from regworkbench.tables.steps.headings import Headings
from regworkbench.tables.steps.make_date import MakeDate, month_in
from regworkbench.tables.steps.measure_labels import is_actual, is_forecast, name_both_roles
from regworkbench.tables.steps.pairing import pivot_keys
from regworkbench.tables.steps.period_headers import (
    COUNTED,
    PeriodHeader,
    is_total_header,
    names_a_period,
    period_headers,
)
from regworkbench.tables.steps.pivot import Pivot, with_each_horizon
from regworkbench.tables.steps.plan import plan_join, title_of
from regworkbench.tables.steps.unpivot import VALUE_HEADER, Unpivot
from regworkbench.tables.table import Reader, Step, Table
from regworkbench.tables.values import vocabulary as says
from regworkbench.tables.values.vocabulary import words_of

_LABEL_COLUMNS, _MOST_MEASURES, _MOST_SHEETS = 12, 60, 12
_MOST_TARGETS = 8
_FEWEST_PERIODS = 4
"""Where nothing else shows the layout. Two years side by side may be the very columns to compare."""


def arranged(
    table: Table, read: Reader, progress: Progress = no_progress, *, with_sheets: bool = True
) -> Table:
    """The table with one row for each prediction and a column for each model, as far as its layout is clear.

    `with_sheets` also joins the other sheets of its workbook, where they hold what this one lacks.
    """
    result = _by_itself(table, read, progress)
    if with_sheets and len(table.sheets) > 1 and not _is_scorable(result):
        result = _with_other_sheets(result, read, progress)
    if all(isinstance(step, MakeDate) for step in result.steps):
        return result
    last = result.steps[-1]
    if len(result.steps) == 1 and isinstance(last, Pivot) and last.actual:
        guess = Guess(
            f"“{last.names}” names several models, so each is scored by itself.", "Score as one list", "as_is"
        )
    else:
        text = "The table was rearranged, so that each actual value stands beside its prediction."
        guess = Guess(text, "Use it as it stands", "as_is")
    return replace(result, guesses=(*result.guesses, replace(guess, is_minor=True)))


def with_made_date(table: Table, read: Reader) -> Table:
    """The table with a date column, if it has none but has the parts of one."""
    return _attempt(table, lambda: date_step(table), read, no_progress)


def has_own_layout(table: Table) -> bool:
    """Whether `arranged` may find anything to do, judged by a table of the file's first rows."""
    return bool(_outline_labels(table) or date_step(table) or unpivot_step(table) or measure_column(table))


def _by_itself(table: Table, read: Reader, progress: Progress) -> Table:
    if (blocks := _with_headings(table, read, progress)) and _is_scorable(
        paired := _reshaped(blocks, read, progress)
    ):
        return paired
    return _reshaped(table, read, progress)


def _with_headings(table: Table, read: Reader, progress: Progress) -> Table | None:
    """For periods across the top, with the measures or the items as headings between the rows."""
    periods, first = [*period_headers(table.names)], table.names[0]
    if len(periods) < 2 or first in periods:
        return None
    with suppress(UserError):
        # Whatever the reader left out below the table may be its other block.
        is_cut = any(guess.setting == "all_rows" for guess in table.guesses)
        whole = read(table.source, replace(table.asked, all_rows=True), progress) if is_cut else table
        blocks = Headings(first).apply(whole, read, progress)
        heading, measure = blocks.names[0], measure_column(blocks)
        if measure == heading and not (is_cut and measure_column(table)):
            return blocks
        # Items that have a column need no headings. One further block is more likely a summary.
        are_items = measure == first and table.names[1] in periods
        return blocks if are_items and len(blocks.categories(heading)[1]) > 1 + is_cut else None
    return None


def _reshaped(table: Table, read: Reader, progress: Progress) -> Table:
    labels = _outline_labels(table)
    filled = _attempt(table, lambda: FillDown(labels) if labels else None, read, progress)
    unpivot, measure = unpivot_step(filled), measure_column(filled)
    long = _attempt(filled, lambda: unpivot, read, progress)
    paired = _attempt(long, lambda: _measure_step(long, measure, unpivot, filled), read, progress)
    if measure and paired is long:
        paired = table  # Its Actual and Forecast rows do not pair, so it is not what it seemed.
    wide = _attempt(paired, lambda: _model_step(paired), read, progress)
    return with_made_date(wide, read)


def _attempt(table: Table, find: Callable[[], Step | None], read: Reader, progress: Progress) -> Table:
    """The table after the step that `find` gives. It stays as it is where there is none, or that fails."""
    try:
        step = find()
        return step.apply(table, read, progress) if step else table
    except UserError as error:
        if isinstance(error, Ambiguous):
            raise
        return table


def _is_scorable(table: Table) -> bool:
    roles = guess_columns(table)
    return bool(roles.actual and roles.predicted)


def _sampled_labels(table: Table, name: str) -> list[str]:
    return [text.strip() for text in table.sample_texts(name)]


def measure_column(table: Table) -> str | None:
    """The column whose cells say Actual or Forecast, in a table whose headers do not."""
    return table.cached("measure column", lambda: _measure_column(table))


def _measure_column(table: Table) -> str | None:
    figures = [name for name in table.names if table.kind(name) == "number"]
    if any(map(says.ACTUAL.found_in, figures)) and name_both_roles(figures):
        return None
    shares = {}
    for name in [name for name in table.names if table.kind(name) == "text"][:_LABEL_COLUMNS]:
        cells = _sampled_labels(table, name)
        if len(labels := set(cells)) > _MOST_MEASURES or not name_both_roles(labels):
            continue
        if any(map(says.ACTUAL.found_in, labels)) or _are_bare_figures(table, figures):
            named = {label for label in labels if is_actual(label) or is_forecast(label)}
            shares[name] = sum(cell in named for cell in cells) / len(cells)
    return max(shares, key=shares.__getitem__, default=None)


def _are_bare_figures(table: Table, figures: list[str]) -> bool:
    """Whether nothing but labels can say what they are. Otherwise Sales and Budget may be departments."""
    return not any(map(is_forecast, figures)) and (
        bool(period_headers(figures)) or len(measures(table)) == 1 or table.row_count <= _MOST_TARGETS
    )


def unpivot_step(table: Table) -> Unpivot | None:
    """For periods across the top, or a table on its side."""
    headers, measure = period_headers(table.names), measure_column(table)
    periods, named = ({getattr(each, part) for each in headers.values()} for part in ("period", "measure"))
    is_paired = len(periods) > 1 and name_both_roles(named)
    # Next month's file may have that one month only.
    are_enough = len(periods) > 1 or [*headers] == measures(table)
    is_only_periods = named == {""} and (are_enough if measure else _holds_one_measure(table, headers))
    if is_paired or is_only_periods:
        first = table.names.index(next(iter(headers)))
        beside = (name for at, name in enumerate(table.names) if at < first or table.kind(name) == "text")
        labels = [name for name in beside if name not in headers and not _adds_up_periods(table, name)]
        return Unpivot(tuple(labels), VALUE_HEADER if measure else _value_header(table))
    if measure and _is_on_its_side(table, measure):
        return Unpivot(table.names[: table.names.index(measure) + 1])
    return None


def _holds_one_measure(table: Table, headers: dict[str, PeriodHeader]) -> bool:
    """Whether these periods are all the table has, as on a sheet of actuals."""
    figures = (name for name in table.names if table.kind(name) == "number")
    is_counted = any(each.form == COUNTED for each in headers.values())
    return (
        len(headers) >= _FEWEST_PERIODS
        and not any(map(says.names_a_role, figures))
        and not (
            is_counted
            and (
                _value_header(table) == VALUE_HEADER
                or table.names[0] in headers
                or len(measures(table)) > len(headers) + 1
            )
        )
    )


def _is_on_its_side(table: Table, measure: str) -> bool:
    """Whether the columns of figures are cases. Units and Revenue are not, and must not be pooled."""
    figures = measures(table)
    if len(figures) < 2 or _is_scorable(table):
        return False
    are_numbered = len(shapes := {*map(label_shape, figures)}) == 1 and "0" in min(shapes)
    is_dated = any(table.kind(name) == "date" for name in table.names)
    has_each_once = len(table.categories(measure)[1]) == table.row_count
    return has_each_once or are_numbered or (len(figures) > _MOST_TARGETS and not is_dated)


def _adds_up_periods(table: Table, name: str) -> bool:
    return table.kind(name) == "number" and (is_total_header(name) or names_a_period(name))


def _value_header(table: Table) -> str:
    """Where only the name of the sheet or file says what its figures are."""
    title = title_of(table)
    return "Actual" if is_actual(title) else "Forecast" if is_forecast(title) else VALUE_HEADER


def _measure_step(table: Table, measure: str | None, unpivot: Unpivot | None, wide: Table) -> Pivot | None:
    """`table` is what `unpivot`, if any, has made of `wide`."""
    values = [*table.names[len(unpivot.labels) + 1 :]] if unpivot else measures(table)
    if not measure or not values or (len(values) > 1 and _is_scorable(table)):
        return None
    others = [name for name in table.names if name not in (measure, *values)]
    horizon = next(iter(horizon_columns(table)), None)
    served = with_each_horizon(table, measure, horizon) if horizon else table
    keys: tuple[str, ...] = ()
    if unpivot and served is table and table is not wide:
        # The rows that pair in one period pair in all, and there are far fewer of them.
        items = pivot_keys(wide, measure, [name for name in unpivot.labels if name != measure])
        keys = (*items, table.names[len(unpivot.labels)]) if items else ()
    keys, horizon = keys or pivot_keys(served, measure, others), None if served is table else horizon
    return Pivot(measure, values[0], keys, also=tuple(values[1:]), horizon=horizon) if keys else None


def _model_step(table: Table) -> Pivot | None:
    """For a list that holds several models, since pooling them would mislead."""
    roles = guess_columns(table)
    if roles.model_column and roles.actual and roles.predicted:
        return Pivot(roles.model_column, roles.predicted[0], (), roles.actual)
    if roles.actual or not (names := model_columns(table, [*table.names])):
        return None
    values = named_predictions(table) or measures(table)
    if len(values) != 1 or len(table.categories(names[0])[1]) * 2 > table.row_count:
        return None
    keys = pivot_keys(
        table, names[0], [name for name in table.names if name not in (names[0], *measures(table))]
    )
    return Pivot(names[0], values[0], keys) if keys else None


def _outline_labels(table: Table) -> tuple[str, ...]:
    """The first columns, if each label is written once above the periods or measures that it covers."""
    measure = measure_column(table)
    inner = measure or next(
        (
            name
            for name in table.names[:_LABEL_COLUMNS]
            if table.kind(name) == "date" or says.CALENDAR.found_in(name)
        ),
        None,
    )
    if inner is None and (headers := period_headers(table.names)):
        inner = table.names[table.names.index(next(iter(headers))) - 1]
    end = table.names.index(inner) if inner else 0
    while measure and end < len(table.names) and table.kind(table.names[end]) == "text":
        end += 1  # The measure may be written once too, above its items.
    outer = table.names[:end]
    is_sparse = [
        _sampled_labels(table, name).count("") > 0.3 * len(table.sample(name).values) for name in outer
    ]
    if not any(is_sparse):
        return ()
    labels = outer[: len(is_sparse) - is_sparse[::-1].index(True)]
    labels = tuple(name for name in labels if name not in horizon_columns(table))
    if measure:
        return labels if table.texts(outer[is_sparse.index(True)], [0])[0].strip() else ()
    if not labels or not is_sparse[0]:
        return ()
    if inner and table.kind(inner) == "date" and len(table.categories(inner)[1]) == table.row_count:
        return ()  # One series needs no labels, so these are remarks.
    codes, names = table.categories(labels[0])
    is_filled = ~arrow.is_blank(names.array)[codes]
    is_written_once = not (is_filled[1:] & (codes[1:] == codes[:-1])).any()
    return labels if is_filled[0] and is_written_once and labels[0] not in named_predictions(table) else ()


def date_step(table: Table) -> MakeDate | None:
    """For a table that has no date, but columns for the year and the month."""

    def part(meaning: says.Meaning, low: int, high: int) -> str | None:
        for name in table.names:
            if len(words := words_of(name)) == 1 and meaning.means(words[0]):
                cells = table.sample_texts(name)
                values = np.array(
                    [
                        int(text)
                        if text.strip().isdecimal()
                        else month_in(text) * (meaning is says.MONTH) or -1
                        for text in cells
                    ]
                )
                if np.mean((values >= low) & (values <= high)) > 0.8:
                    return name
        return None

    if not ((year := part(says.YEAR, 1000, 9999)) and (month := part(says.MONTH, 1, 12))):
        return None
    if any(table.kind(name) == "date" for name in table.names):
        return None
    day = part(says.DAY, 1, 31)
    return MakeDate(year, month, day, part(says.HOUR, 0, 24) if day else None)


def _with_other_sheets(table: Table, read: Reader, progress: Progress) -> Table:
    """The sheet of actuals joined with each sheet of predictions, or `table` if there are no such."""
    sheets = {table.options.sheet: table}
    for name in table.sheets[:_MOST_SHEETS]:
        try:
            if name not in sheets:
                sheets[name] = _by_itself(
                    read(table.source, replace(table.asked, sheet=name), progress), read, progress
                )
        except UserError:
            continue  # A sheet of notes holds no table.

    def holds(sheet: Table, is_role: Callable[[str], bool], named: object) -> bool:
        return not _is_scorable(sheet) and bool(named or (is_role(title_of(sheet)) and measures(sheet)))

    actuals = [sheet for sheet in sheets.values() if holds(sheet, is_actual, named_actual(sheet))]
    forecasts = [
        each
        for each in sheets.values()
        if holds(each, is_forecast, named_predictions(each)) and each not in actuals
    ]
    if len(actuals) != 1 or (table.asked.sheet and table not in (*actuals, *forecasts)):
        return table
    joined = actuals[0]
    for sheet in forecasts:
        joined = _attempt(joined, lambda: plan_join(joined, sheet), read, progress)  # noqa: B023 - called at once
    if joined is actuals[0]:
        return table
    used = {each.options.sheet for each in joined.inputs}
    return replace(
        joined,
        guesses=tuple(each for each in joined.guesses if each.setting != "sheet" or each.value not in used),
    )
