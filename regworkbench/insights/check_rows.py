"""Checks for single rows that distort every figure."""

import numpy as np

from regworkbench import words
from regworkbench.analysis.metrics import RMSE
from regworkbench.analysis.results import Results, evaluate
from regworkbench.analysis.score import Undefined
from regworkbench.arrays import Floats, Rows
from regworkbench.insights.evidence import Evidence, Found, Observation
from regworkbench.insights.passes import blocks, positions
from regworkbench.insights.study import Study

_MOST_DOMINANT_ROWS = 1_000
_ROWS_NAMED = 5


def total_row(study: Study, _found: Found) -> Observation | None:
    results = study.results
    largest, first, last = _candidates(study)
    for row in dict.fromkeys((largest, last, first)):
        others = _others_total(results, results.basis.actual, row)
        actual_gap = _gap(results.basis.actual[row], others)
        if actual_gap > 0.05:
            continue
        predicted_gap = _gap(results.predicted[row], _others_total(results, results.predicted, row))
        if _is_total(results, row == largest, row in (first, last), actual_gap, predicted_gap):
            nearest = min(others, key=lambda total: abs(total - results.basis.actual[row]))
            return Observation(
                f"{_named(results, np.array([row]))} looks like a total: its actual value is "
                f"{study.amount(results.basis.actual[row])}, and the other rows add up to "
                f"{study.amount(nearest)}. If it is one, exclude it.",
                Evidence("fit", rows=np.array([row])),
            )
    return None


def _is_total(
    results: Results, is_largest: bool, at_end: bool, actual_gap: float, predicted_gap: float
) -> bool:
    """The likelier a match is by chance, the closer it has to be."""
    if not is_largest or results.counts.used < 8:
        return at_end and max(actual_gap, predicted_gap) <= (0.01 if is_largest else 0.001)
    return actual_gap <= 0.01 or at_end or predicted_gap <= 0.05


def _candidates(study: Study) -> tuple[int, int, int]:
    """The used row with the largest actual value, the first and the last."""
    peaks, ends = [], []
    for block in blocks(study.results, study.tick):
        rows = positions(block.rows)
        peaks.append(rows[np.abs(block.actual).argmax()])
        ends += [rows[0], rows[-1]]
    return int(peaks[np.abs(study.results.basis.actual[peaks]).argmax()]), int(ends[0]), int(ends[-1])


def _others_total(results: Results, values: Floats, row: int) -> list[float]:
    """Over the used rows, and over the whole file: a total knows nothing of what is left out."""
    sums = results.score.sums
    if results.basis.weights is None and results.counts.used == results.counts.total:
        mean = sums.actual_mean if values is results.basis.actual else sums.predicted_mean
        return [mean * sums.rows - values[row]]
    in_file = ~np.isnan(values)
    in_file[results.table.total_rows] = False
    return [float(values.sum(where=where) - values[row]) for where in (results.used(), in_file)]


def _gap(value: float, totals: list[float]) -> float:
    gaps = np.abs(np.array(totals) / value - 1)
    return float(gaps.min(where=np.isfinite(gaps), initial=np.inf))


def dominant_rows(study: Study, found: Found) -> Observation | None:
    results = study.results
    largest = results.score.sums.largest_error
    if not 1e-13 * abs(results.score.sums.actual_mean) < largest:
        return None
    used = results.counts.used
    rows, squares, rest = _largest_squares(
        study, min(max(used // 20, 1 + (used >= 20)), _MOST_DOMINANT_ROWS) + 1
    )
    counts = np.arange(1, len(rows))
    remaining = rest + np.cumsum(squares[::-1])[::-1][1:]
    shares = 1 - remaining / (rest + squares.sum())
    # Heavy tails alone often put half of the error into a few rows, so these must also stand apart.
    far_out = squares[:-1] > (7 if used >= 50 else 9 if used >= 15 else 12) ** 2 * remaining / (used - counts)
    apart = squares[:-1] > 2**2 * squares[1:]
    fitting = counts[far_out & (shares > 0.5) & apart]
    if len(fitting):
        count = int(fitting[-1])
    elif len(fitting := counts[far_out & (shares > 0.8) & (counts <= used / 40)]):
        count = int(fitting[0])
    else:
        return None
    rows = np.sort(rows[:count])
    if "total_row" in found and np.array_equal(found["total_row"].evidence.rows, rows):  # type: ignore[arg-type]
        return None
    return Observation(
        _dominant_text(study, rows, float(shares[count - 1])), Evidence("residuals", rows=rows)
    )


def _largest_squares(study: Study, count: int) -> tuple[Rows, Floats, float]:
    """The rows with the largest weighted squared errors, those squares, and the sum of all the others."""
    rows: Rows = np.empty(0, np.int64)
    squares, rest, floor = np.empty(0), 0.0, -1.0
    unit = min(study.results.score.sums.largest_error, np.finfo(float).max)  # so that squares cannot overflow
    for block in blocks(study.results, study.tick):
        new = block.weighted(np.square(block.actual / unit - block.predicted / unit))
        large = new > floor
        rest += float(new.sum(where=~large))
        rows, squares = np.append(rows, positions(block.rows)[large]), np.append(squares, new[large])
        order = np.argsort(-squares)
        rest += float(squares[order[count:]].sum())
        rows, squares = rows[order[:count]], squares[order[:count]]
        floor = squares[-1] if len(squares) == count else floor
    return rows, squares, rest


def _dominant_text(study: Study, rows: Rows, share: float) -> str:
    results, one = study.results, len(rows) == 1
    text = f"{_named(results, rows)} {'makes' if one else 'make'} {words.percent(share)} of the squared error"
    after = evaluate(results.table, results.analysis.excluding(rows), results, study.tick).score
    if not isinstance(RMSE.of(after), Undefined):
        text += f": without {'it' if one else 'them'}, RMSE would be {study.figure(RMSE, after)}"
        if not isinstance(RMSE.of(results.score), Undefined):
            text += f" instead of {study.figure(RMSE, results.score)}"
    return f"{text}. Check {'it' if one else 'them'} for typing errors or unusual events."


def _named(results: Results, rows: Rows) -> str:
    if len(rows) > _ROWS_NAMED:
        return f"Just {words.count(len(rows))} of the {words.counted(results.counts.used, 'row')}"
    numbers = [str(number) for number in results.table.row_numbers(rows).tolist()]
    return f"Row{'' if len(rows) == 1 else 's'} {words.listed(numbers)}"
