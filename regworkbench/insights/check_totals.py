"""The check for rows that add up other rows, though nothing labels them as totals."""

import numpy as np

from regworkbench.analysis.results import Results, Status
from regworkbench.arrays import Floats, Rows
from regworkbench.insights.check_rows import rows_named
from regworkbench.insights.evidence import Evidence, Found, Observation
from regworkbench.insights.memory import remembered
from regworkbench.insights.passes import blocks, positions, used_rows
from regworkbench.insights.study import Study

_ROUGHLY, _CLOSELY, _EXACTLY = 0.05, 0.01, 0.001
_LONGEST_SECTION = 5_000


def total_row(study: Study, _found: Found) -> Observation | None:
    return _subtotals(study) or _grand_total(study)


def _grand_total(study: Study) -> Observation | None:
    results, actual = study.results, study.results.basis.actual
    largest, first, last = _candidates(study)
    totals = _totals(study, results.analysis.actual)
    for row in dict.fromkeys((largest, last, first)):
        actual_gap, others = _nearest(actual[row], totals)
        if not actual_gap <= _ROUGHLY:
            continue
        predicted_gap, _ = _nearest(results.predicted[row], _totals(study, results.analysis.model.column))
        at_end = row in (first, last)
        # The likelier a match is by chance, the closer it has to be.
        if row == largest and results.counts.used >= 8:
            is_total = actual_gap <= _CLOSELY or at_end or predicted_gap <= _ROUGHLY
        elif row == largest:
            is_total = at_end and actual_gap <= _CLOSELY and predicted_gap <= _ROUGHLY
        else:
            is_total = max(actual_gap, predicted_gap) <= _EXACTLY
        if is_total and np.count_nonzero(study.sample.actual) > 2:
            rows = np.array([row])
            return Observation(
                f"{rows_named(results, rows)} looks like a total: its actual value is "
                f"{study.amount(actual[row])}, and the other rows add up to {study.amount(others)}. "
                "If it is one, exclude it.",
                Evidence("fit", rows=rows),
            )
    return None


def _candidates(study: Study) -> tuple[int, int, int]:
    """The used row with the largest actual value, the first and the last."""
    peaks, ends = [], []
    for block in blocks(study.results, study.tick):
        rows = positions(block.rows)
        peaks.append(rows[np.abs(block.actual).argmax()])
        ends += [rows[0], rows[-1]]
    return int(peaks[np.abs(study.results.basis.actual[peaks]).argmax()]), int(ends[0]), int(ends[-1])


def _totals(study: Study, column: str) -> Floats:
    """Over the used rows, and over the whole file: a total knows nothing of what is left out."""
    results, values = study.results, study.results.table.numbers(column)

    def in_file() -> float:
        counted = ~np.isnan(values)
        counted[results.table.total_rows] = False
        return float(values.sum(where=counted))

    used = sum(float(values[rows].sum()) for rows in used_rows(results, study.tick))
    return np.array([used, remembered(results.basis, f"total of {column}", (), in_file)])


def _nearest(value: float, totals: Floats) -> tuple[float, float]:
    """How far `value` is from the sum of the other rows, as a share of itself, and that sum."""
    others = totals - value
    gaps = np.nan_to_num(np.abs(others / value - 1), nan=np.inf)
    return float(gaps.min()), float(others[gaps.argmin()])


def _subtotals(study: Study) -> Observation | None:
    results = study.results
    rows = remembered(results.basis, "subtotals", results.analysis.shown, lambda: _closing_rows(study))
    rows = rows[results.statuses(rows) == Status.USED] if len(rows) else rows
    if not len(rows):
        return None
    claim = "looks like a subtotal: it is" if len(rows) == 1 else "look like subtotals: each is"
    return Observation(
        f"{rows_named(results, rows)} {claim} the sum of rows above it. Totals count those rows twice, "
        "so exclude them.",
        Evidence("fit", rows=rows),
    )


def _closing_rows(study: Study) -> Rows:
    """The rows that each add up a section, if such sections make up nearly the whole table."""
    results, start = study.results, 0
    rows: list[int] = []
    while (row := _closing_row(results, start)) is not None:
        study.tick()
        rows.append(row)
        start = row + 1
    actual, left = results.basis.actual, results.table.row_count - start
    if len(rows) < 2 or start < 4 * len(rows) or left > 1 + start / 10:
        return np.empty(0, np.int64)
    if left and abs(actual[rows].sum() / actual[-1] - 1) <= _EXACTLY:
        rows.append(len(actual) - 1)
    return np.array(rows)


def _closing_row(results: Results, start: int) -> int | None:
    """The first row that is the sum of two or more, from `start` up to itself, in both columns."""
    for length in (50, _LONGEST_SECTION):
        values = np.nan_to_num(
            [each[start : start + length] for each in (results.basis.actual, results.predicted)]
        )
        matches = (np.abs(values.cumsum(axis=1) - 2 * values) < _EXACTLY * np.abs(values)).all(axis=0)[2:]
        if matches.any():
            return start + 2 + int(matches.argmax())
    return None
