"""The results for scripts, at full precision. docs/command-line.md describes the fields."""

import json
from typing import TYPE_CHECKING

from regworkbench.analysis.lens import Lens
from regworkbench.analysis.results import Results
from regworkbench.analysis.scoring.score import Undefined
from regworkbench.analysis.wording.audit import changes, rows_of
from regworkbench.analysis.wording.effects import effect_of_edits, predictor_caveat
from regworkbench.analysis.wording.naming import has_source_cells, key_texts, source_cells
from regworkbench.arrays import Rows
from regworkbench.insights.guesses import guesses_behind
from regworkbench.insights.side_by_side import Summary, set_summaries, target_summaries
from regworkbench.report.as_json.comparison import comparison_fields
from regworkbench.report.as_json.groups import group_fields
from regworkbench.report.as_json.values import metric_values
from regworkbench.report.notes import notes_on

if TYPE_CHECKING:
    from regworkbench.insights.digest import Digest

_LONG_LISTS = ("groups", "exclusions")


def json_report(results: Results, digest: "Digest | None", with_groups: bool = True) -> str:
    source = results.source
    analysis, corrected = source.analysis, changes(source)
    notes = [*notes_on(results), *effect_of_edits(results), predictor_caveat(results)]
    grouped: dict[str, object] = {}
    if with_groups and analysis.grouping:
        grouped["groups"], remark = group_fields(results, analysis.grouping)
        notes.append(remark)
    report: dict[str, object] = {
        "actual": analysis.actual,
        "unit": analysis.unit,
        "rows": source.counts._asdict(),
        "models": [
            {
                "name": model.column,
                "predictors": score.predictors,
                "metrics": metric_values(score, analysis.lens),
                "before_exclusions": metric_values(before, analysis.lens),
            }
            for model, score, before in zip(
                analysis.models, results.scores, results.before.scores, strict=True
            )
        ],
        "filter": [str(condition) for condition in analysis.filters],
        "exclusions": [
            {**row, "reason": reason}
            for row, reason in zip(
                _named(source, analysis.exclusions.rows), analysis.exclusions.reasons, strict=True
            )
        ],
        "corrections": [
            {
                **row,
                "column": each.column,
                "was": None if each.was == "" else each.was,
                "now": each.now,
                "reason": each.reason,
                "counts": not each.remark,
            }
            for row, each in zip(_named(source, rows_of(corrected)), corrected, strict=True)
        ],
        "notes": [*filter(None, notes)],
        "guesses": [{"text": each.text, "reversed_by": each.option} for each in guesses_behind(results)],
        "findings": [
            {"kind": each.kind, "text": each.text, "warning": each.warning}
            for each in (digest.findings if digest else ())
        ],
        "targets": [_summary(each, analysis.lens) for each in target_summaries(results)],
        "sets": [_summary(each, analysis.lens) for each in set_summaries(results)],
    }
    if roll_up := results.roll_up:
        counts = {"used": results.counts.used, "excluded": results.counts.excluded}
        report["totals"] = {"by": [*map(str, roll_up.keys)], **counts}
    if digest:
        report["intervals"] = {
            key: None if isinstance(interval, Undefined) else [interval.low, interval.high]
            for key, interval in digest.intervals.items()
        }
        report["intervals_note"] = digest.interval_note
        report["comparison"] = comparison_fields(results, digest.comparison)
        report |= {"tolerance": digest.tolerance, "coverage": digest.coverage}
    if digest or analysis.lens.target is not None:
        from regworkbench.report.as_json.periods import period_fields

        report["over_time"] = period_fields(results)
    fields = (f'  "{name}": {_written(name, value)}' for name, value in (report | grouped).items())
    return "{\n" + ",\n".join(fields) + "\n}"


def _written(name: str, value: object) -> str:
    """Indented, but for a list that may be long: one line for each entry is several times faster to write."""
    if name in _LONG_LISTS and isinstance(value, list) and value:
        lines = map(json.JSONEncoder(allow_nan=False).encode, value)
        return "[\n    " + ",\n    ".join(lines) + "\n  ]"
    return json.dumps(value, indent=2, allow_nan=False).replace("\n", "\n  ")


def _named(results: Results, rows: Rows) -> list[dict[str, object]]:
    """Each row's number and, where a script cannot find the row by that, its keys and its source cells."""
    fields: dict[str, list[object]] = {"row": results.table.row_numbers(rows).tolist()}
    if has_source_cells(results):
        keys = key_texts(results, rows)
        fields["keys"] = [{key: texts[place] for key, texts in keys.items()} for place in range(len(rows))]
        fields["source_cells"] = [*source_cells(results, rows)]
    return [dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True)]


def _summary(summary: Summary, lens: Lens) -> dict[str, object]:
    return {
        "name": summary.name,
        "unit": summary.unit,
        "rows": summary.rows,
        "models": [
            {"name": name, "metrics": metric_values(score, lens)} for name, score in summary.scores.items()
        ],
        "problem": summary.problem or None,
    }
