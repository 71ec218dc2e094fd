"""A long table, with a column that names the model, as one prediction column per model."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from regworkbench import words
from regworkbench.arrays import Floats, Integers, Mask, Rows
from regworkbench.errors import UserError
from regworkbench.progress import Progress, no_progress
from regworkbench.tables import arrow, limits
from regworkbench.tables.column import Column
from regworkbench.tables.keys import NO_KEY, first_rows_of, key_codes, occurrences, possible_keys
from regworkbench.tables.layout import unique_names
from regworkbench.tables.numbering import Numbering
from regworkbench.tables.options import Ambiguous
from regworkbench.tables.origin import Widened
from regworkbench.tables.table import Table

_MOST_MODELS = 1000
_SAME_ACTUAL = 1e-9
"""The relative difference that printing the same number twice can cause."""


class _Pairing:
    """Which wide row each long row goes to. A row that cannot be paired gets a wide row to itself."""

    def __init__(self, keys: Integers, count: int, models: Integers) -> None:
        self.models = models
        self.is_paired: Mask = (keys != NO_KEY) & (models != NO_KEY)
        own = np.arange(len(keys))
        first = np.where(
            self.is_paired, first_rows_of(np.where(self.is_paired, keys, NO_KEY), count)[keys], own
        )
        self.first_rows: Rows = np.flatnonzero(first == own)
        self.places: Rows = (np.cumsum(first == own) - 1)[first]

    def rows_of(self, model: int) -> tuple[Rows, Mask]:
        """For each wide row, the model's long row or -1, and whether it has several."""
        rows, count = np.flatnonzero(self.models == model), len(self.first_rows)
        found = first_rows_of(self.places[rows], count)[:-1]
        return np.where(found < 0, -1, rows[found]), occurrences(self.places[rows], count)[:-1] > 1

    def actual_rows(self, actuals: Floats) -> tuple[Rows, Mask]:
        """For each wide row, a long row that has its actual, and whether others disagree."""
        has_actual = ~np.isnan(actuals)
        found = first_rows_of(np.where(has_actual, self.places, NO_KEY), len(self.first_rows))[:-1]
        rows = np.where(found < 0, self.first_rows, found)
        with np.errstate(over="ignore"):
            differs = np.abs(actuals - actuals[rows][self.places]) > _SAME_ACTUAL * np.abs(actuals)
        return rows, occurrences(self.places[differs], len(rows))[:-1] > 0

    def is_constant(self, column: Column) -> bool:
        codes, _ = arrow.encoded(column.values)
        return bool((codes == codes[self.first_rows][self.places]).all())


@limits.within_memory()
def widen(
    table: Table,
    model_column: str,
    key_column: str | None,
    actual: str,
    predicted: str,
    progress: Progress = no_progress,
) -> Table:
    """One row per key. With no key column, one is looked for; failing that, rows pair by their order."""
    model_column, actual, predicted = map(table.column, (model_column, actual, predicted))
    progress(0)
    models, labels = _models(table, model_column)
    key_column = (
        table.column(key_column) if key_column else _guess_key(table, model_column, models, actual, predicted)
    )
    if len({model_column, key_column, actual, predicted}) < 4:
        raise UserError("The model, the key, the actual and the prediction must be four different columns.")
    pairing = _by_key(table, key_column, models) if key_column else _by_order(table, models, actual)
    limits.check_memory(16 * len(pairing.first_rows) * len(labels))
    key = key_column or "position"

    actual_rows, conflicting = pairing.actual_rows(table.numbers(actual))
    columns: dict[str, Column] = {}
    for done, name in enumerate(table.names):
        progress(0.2 + 0.4 * done / len(table.names))
        if name == actual:
            faults = np.where(pairing.is_paired[pairing.first_rows], conflicting, 2)
            faults[pairing.places[table.total_rows]] = 0
            reasons = (
                "",
                f"the models have different actuals for this {key}",
                f"its {key} or its model is blank",
            )
            columns[name] = _settled(table, name).take(actual_rows).with_faults(faults, reasons)
        elif name == key_column or (
            name not in (model_column, predicted) and pairing.is_constant(table.columns[name])
        ):
            columns[name] = table.columns[name].take(pairing.first_rows)

    predictions, given, repeats = [], 0, 0
    source = _settled(table, predicted)
    for done, model in enumerate(labels):
        progress(0.6 + 0.4 * done / len(labels))
        rows, repeated = pairing.rows_of(model)
        reason = f"this model has several predictions for this {key}"
        predictions.append(source.take(rows).with_faults(repeated.view(np.uint8), ("", reason)))
        given, repeats = given + int((rows >= 0).sum()), repeats + int(repeated.sum())
    if repeats == given:
        raise UserError(f"“{key}” does not tell the rows of a model apart. Choose another ID or date column.")

    names = unique_names([*columns, *labels.values()])
    unpaired = int((~pairing.is_paired).sum()) - len(table.total_rows) - len(table.malformed)
    return replace(
        table,
        columns=dict(zip(names, [*columns.values(), *predictions], strict=True)),
        numbering=Numbering.of(table.row_numbers(pairing.first_rows)),
        total_rows=pairing.places[table.total_rows],
        malformed={int(pairing.places[row]): text for row, text in table.malformed.items()},
        notes=table.notes + _notes(table, len(labels), key, repeats, int(conflicting.sum()), unpaired),
        recipe=Widened(model_column, key_column, actual, predicted, tuple(names[len(columns) :])),
        samples=None,
    )


def _models(table: Table, name: str) -> tuple[Integers, dict[int, str]]:
    """A code per row, and the name of each code in use."""
    codes, labels = table.categories(name)
    codes = np.where(arrow.is_blank(labels.array)[codes], NO_KEY, codes)
    codes[table.total_rows] = codes[table.malformed_rows] = NO_KEY
    used = np.flatnonzero(occurrences(codes, len(labels)))
    if not 1 <= len(used) <= _MOST_MODELS:
        raise UserError(
            f"“{name}” has {words.counted(len(used), 'different value')}, so it does not seem to name models."
        )
    return codes, {code: " ".join(labels[code].split()) for code in used.tolist()}


def _settled(table: Table, name: str) -> Column:
    """The column with its decimal mark and unit fixed, since a part of it may no longer show them."""
    column = table.columns[name]
    return replace(
        column, dialect=replace(column.dialect, decimal=table.decimal_mark(name)), unit=table.unit(name)
    )


def _by_key(table: Table, name: str, models: Integers) -> _Pairing:
    (keys,), count = key_codes((table, name))
    return _Pairing(keys, count, models)


def _by_order(table: Table, models: Integers, actual: str) -> _Pairing:
    order = arrow.order_of(models)
    positions = np.empty(len(models), np.int64)
    positions[order] = np.arange(len(models)) - np.searchsorted(models[order], models[order])
    pairing = _Pairing(positions, len(models), models)
    if pairing.actual_rows(table.numbers(actual))[1].any():
        raise UserError(
            "No single column tells which rows belong together. Choose the ID or date column that does."
        )
    return pairing


def _guess_key(table: Table, model_column: str, models: Integers, actual: str, predicted: str) -> str | None:
    """The column whose values recur across models, once in each, with the same actual."""
    scores: dict[str, float] = {}
    for name in [name for name in possible_keys(table) if name not in (model_column, actual, predicted)][:10]:
        with suppress(Ambiguous):
            pairing = _by_key(table, name, models)
            cells = (pairing.places * (int(models.max()) + 1) + models)[pairing.is_paired]
            once = len(arrow.encoded(arrow.from_numpy(cells))[1]) / table.row_count
            agreeing = 1 - pairing.actual_rows(table.numbers(actual))[1].mean()
            if len(pairing.first_rows) < 0.9 * table.row_count and min(once, agreeing) > 0.7:
                scores[name] = once * agreeing
                if scores[name] == 1:
                    break
    return max(scores, key=scores.__getitem__, default=None)


def _notes(
    table: Table, models: int, key: str, repeats: int, conflicts: int, unpaired: int
) -> tuple[str, ...]:
    skipped = {
        f"{words.counted(repeats, 'prediction')} given more than once by the same model": repeats,
        f"{words.counted(conflicts, 'row')} whose actual differs between models": conflicts,
        f"{words.counted(unpaired, 'row')} with a blank {key} or model": unpaired,
    }
    parts = [text for text, count in skipped.items() if count > 0]
    summary = (
        f"{words.counted(table.row_count, 'row')} of {words.counted(models, 'model')} were paired by {key}."
    )
    return (summary, f"Skipped: {words.listed(parts)}.") if parts else (summary,)
