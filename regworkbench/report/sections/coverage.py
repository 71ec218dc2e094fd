"""The audit in a few lines: which rows a report covers, and what became of the others."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from regworkbench import words
from regworkbench.analysis.results import Results
from regworkbench.analysis.skipped import find_skipped
from regworkbench.analysis.wording import effects
from regworkbench.analysis.wording.audit import changes, corrected_count, totals_count, value_text
from regworkbench.arrays import Rows
from regworkbench.report.notes import notes_on

MOST_LINES = 8
"""Of each kind. One more line counts the rest."""
_MOST_NOTES, _ROWS_NAMED, _LONGEST_REASON = 3, 4, 160
_NO_REASON = "no reason given"


def row_counts(results: Results) -> str:
    source = results.source
    return ". ".join(filter(None, [str(source.counts), corrected_count(source), totals_count(results)])) + "."


def audit_lines(results: Results) -> list[str]:
    """A line for each filter, and for each reason to exclude, correct or skip, with its count of rows."""
    source = results.source
    return [*_filters(source), *_exclusions(source), *_corrections(source), *_skipped(source)]


def remarks(results: Results) -> list[str]:
    """What the edits do to the metrics, and the first notes on how the data was read."""
    notes = notes_on(results)
    rest = len(notes) - _MOST_NOTES
    more = [f"The full report has {words.counted(rest, 'more note')} on the data."] if rest > 0 else []
    return [*effects.effect_of_edits(results), *notes[:_MOST_NOTES], *more]


def _filters(results: Results) -> Iterator[str]:
    for condition in results.analysis.filters:
        left_out = int(np.count_nonzero(results.basis.usable & ~condition.matches(results.table)))
        yield f"Filter, leaving out {words.counted(left_out, 'row')}: only where {condition}"


def _exclusions(results: Results) -> Iterator[str]:
    exclusions = results.analysis.exclusions
    counts = results.basis.eligible[exclusions.rows]
    rows, reasons = exclusions.rows[counts], exclusions.reasons[counts]
    ranked = Counter(reasons.tolist()).most_common()
    for reason, _ in ranked[:MOST_LINES]:
        yield f"Excluded {_rows(results, rows[reasons == reason])}: {_reason(reason)}"
    yield from _rest("Excluded", "more row", [count for _, count in ranked])
    if idle := len(exclusions) - len(rows):
        yield f"Excluded, but filtered out or skipped in any case: {words.counted(idle, 'row')}"


def _corrections(results: Results) -> Iterator[str]:
    corrected = changes(results, results.corrections)
    ranked = Counter(each.reason_text(_NO_REASON) for each in corrected).most_common()
    for reason, count in ranked[:MOST_LINES]:
        own = [each for each in corrected if each.reason_text(_NO_REASON) == reason]
        if count == 1:
            row, was, now = results.table.row_numbers([own[0].row])[0], own[0].was, own[0].now
            yield f"Corrected row {row} from {value_text(was)} to {value_text(now)}: {_reason(reason)}"
        else:
            rows = _rows(results, np.unique([each.row for each in own]))
            yield f"Corrected {words.counted(count, 'value')} in {rows}: {_reason(reason)}"
    yield from _rest("Corrected", "more value", [count for _, count in ranked])


def _skipped(results: Results) -> Iterator[str]:
    groups = find_skipped(results).by_reason() if results.counts.skipped else []
    for reason, rows in groups[:MOST_LINES]:
        yield f"Skipped {_rows(results, rows)}: {_reason(reason)}"
    yield from _rest("Skipped", "more row", [len(rows) for _, rows in groups])


def _rest(verb: str, noun: str, counts: Sequence[int]) -> Iterator[str]:
    if rest := counts[MOST_LINES:]:
        reasons = words.counted(len(rest), "other reason")
        yield f"{verb} {words.counted(sum(rest), noun)} for {reasons}, which the Excel report lists"


def _rows(results: Results, rows: Rows) -> str:
    """Such as "2 rows (rows 6 and 9)". Many rows are only counted."""
    count = words.counted(len(rows), "row")
    if len(rows) > _ROWS_NAMED:
        return count
    numbers = words.listed([*map(str, results.table.row_numbers(rows).tolist())])
    return f"{count} ({'row' if len(rows) == 1 else 'rows'} {numbers})"


def _reason(reason: str) -> str:
    return words.shortened(reason, _LONGEST_REASON) or _NO_REASON
