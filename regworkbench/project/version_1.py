"""Projects and recovery folders of format 1, which open with the numbers that they had."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pyarrow.compute as pc

from regworkbench.analysis.basis import make_basis
from regworkbench.analysis.choices import Analysis, Override
from regworkbench.progress import no_progress
from regworkbench.tables import Ambiguous, Table
from regworkbench.tables.lazy_array import LazyArray
from regworkbench.tables.roles.structure import guess_structure
from regworkbench.tables.values.decimal_mark import is_among_hundreds, shown_mark, witnesses
from regworkbench.tables.values.notation import Form
from regworkbench.tables.values.numbers import Scan, scan

_SCORED_THEN: frozenset[Override] = frozenset(
    {"keep_codes", "keep_zeros", "keep_fractions", "keep_time_units", "mix_currencies"}
)
_MISREAD_SIGNS = {"Ł": "£", "Ą": "¥"}
"""Format 1 read these letters as currency signs, which they are in a file whose encoding was misjudged."""


def upgraded_manifest(manifest: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a format 1 project in today's shape. Raises LookupError or TypeError if it is damaged."""
    table, analysis = manifest["table"], manifest["analysis"]
    table["marked"], table["guesses"] = {"total": table.pop("total_rows")}, []
    widened, joined = table.pop("widened"), table.pop("joined")
    table["steps"] = [_pivot(widened)] if widened else [_join(joined)] if joined else []
    roles = dict.fromkeys((widened or joined or {}).get("models", ()), "predicted")
    roles |= {widened["actual"]: "actual"} if widened else {}
    for column in table["columns"]:
        column["dialect"]["in_utc"] = True
        column["role"] = roles.get(column["name"])
    if analysis is not None:
        analysis["overrides"] = ["keep_totals"] if analysis.pop("totals_are_data") else []
        analysis |= {"passed_over": [], "missing_codes": [], "corrections": []}
        analysis |= {"group_part": None, "add_up_by": [], "lens": {}}
        analysis["structure"] = {
            "items": [*filter(None, [analysis.pop("id_column")])],
            "date": analysis.pop("date_column"),
        }
        bounds = {role: analysis.pop(role) for role in ("lower_column", "upper_column")}
        for model in analysis["models"]:
            # Format 1 did not tell a count of 1 from none.
            model |= bounds | {"predictors": None if model["predictors"] == 1 else model["predictors"]}
    return manifest


def _pivot(widened: dict[str, Any]) -> dict[str, Any]:
    keys = [widened["key_column"]] if widened["key_column"] else []
    return {
        "type": "pivot",
        "names": widened["model_column"],
        "values": widened["predicted"],
        "keys": keys,
        "actual": widened["actual"],
    }


def _join(joined: dict[str, Any]) -> dict[str, Any]:
    key, models = joined["prediction_key"], joined["models"]
    steps = [{"type": "pivot", "names": "", "values": "", "keys": [key]}] if models else []
    return {
        "type": "join",
        "other": {"source": joined["source"], "steps": steps},
        "keys": [[joined["actual_key"], key]],
    }


def as_it_was_scored(table: Table, analysis: Analysis) -> tuple[Table, Analysis]:
    """The two, with every default reversed that would change their numbers, and no other."""
    table = _as_it_was_read(table, {*analysis.number_columns})
    basis = make_basis(table, replace(analysis, overrides=analysis.overrides | _SCORED_THEN), no_progress)
    in_effect = _SCORED_THEN.intersection(guess.setting for guess in basis.guesses)
    if (date := analysis.structure.date) and not analysis.structure.items:
        # Format 1 looked for a panel's series whenever it needed them.
        items = guess_structure(table, analysis.scored_columns, date).items
        analysis = replace(analysis, structure=replace(analysis.structure, items=items))
    return table, replace(analysis, overrides=analysis.overrides | in_effect)


def _as_it_was_read(table: Table, names: set[str]) -> Table:
    """The table, with these columns set to give the numbers that format 1's rules gave."""
    for name in [name for name in table.names if name in names and table.columns[name].is_text]:
        table = _with_currency_signs(table, name)
        column = table.columns[name]
        mark = None if column.dialect.decimal else _decimal_mark(table, name)
        with suppress(Ambiguous):
            mark = None if mark is None or mark == table.decimal_mark(name) else mark
        if mark:
            column = replace(column, dialect=replace(column.dialect, decimal=mark))
            table = replace(table, columns={**table.columns, name: column})
    return table


def _with_currency_signs(table: Table, name: str) -> Table:
    column = table.columns[name]
    cells = column.values
    for letter, sign in _MISREAD_SIGNS.items():
        if pc.any(pc.match_substring(cells, letter)).as_py():
            cells = pc.replace_substring_regex(cells, rf"^(\PL*){letter}(\PL*)$", rf"\1{sign}\2")
    if cells is column.values:
        return table
    return replace(table, columns={**table.columns, name: replace(column, cells=LazyArray(cells))})


def _decimal_mark(table: Table, name: str) -> str | None:
    """By the rules that format 1 had and today's reader lacks; None where none of them applies."""
    own = scan(table.columns[name].typed_text())
    if mark := shown_mark(own):
        return mark
    others = [scan(table.sample(other).typed_text()) for other in witnesses(table, name)]
    if shown := {shown_mark(found) for found in others} - {None}:
        return shown.pop() if len(shown) == 1 else None
    has_programs_points = table.columns[name].dialect.delimiter in (",", " ")
    for found in ([own], others):
        marks = {_mark_among_hundreds(each, has_programs_points) for each in found} - {None}
        if len(marks) == 1:
            return marks.pop()
    return None


def _mark_among_hundreds(found: Scan, has_programs_points: bool) -> str | None:
    points, commas = found.count(Form.POINT_OR_THOUSANDS), found.count(Form.COMMA_OR_THOUSANDS)
    if bool(points) == bool(commas) or (points and has_programs_points) or not is_among_hundreds(found):
        return None
    return "," if points else "."
