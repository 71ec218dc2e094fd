"""Whether rows are sums, means or differences of other rows.

Every function takes `columns`, arrays of one length with NaN for a cell that holds no number. Rows are
positions in those arrays, in rising order. Nothing here knows of labels or tables.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from regworkbench.arrays import Floats, Integers, Mask, Rows, among, distinct

Columns = Sequence[Floats]

NO_ROWS: Rows = np.zeros(0, np.int64)
_TOLERANCE, _MOST_ROUNDING = 0.002, 0.05
"""As shares of a total: how far it may always be off, and how far rounding may put it off."""
_OUTLINE_LEVELS = 8
"""As in a spreadsheet."""
_EXACTLY = 1e-4
_STANDS_OUT = 1.5
_FIRST_WINDOW, _BLOCK = 32, 1 << 16


def relative_gap(expected: Floats, shown: Floats | float) -> Floats:
    """How far each shown value is from the expected one, as a share of itself. NaN or infinite for 0."""
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(expected / shown - 1))


def _matches(expected: Floats, shown: Floats | float, terms: Integers | int) -> Mask:
    """Whether each shown value is the expected one, if that is a sum of `terms` rounded numbers."""
    gaps = np.atleast_1d(relative_gap(expected, shown))
    matches = gaps <= _TOLERANCE
    near = (gaps <= _MOST_ROUNDING) & ~matches
    if near.any():
        values, counts = (np.abs(np.broadcast_to(each, near.shape)[near]) for each in (shown, terms))
        # Three standard deviations of the rounding errors, the total's own included.
        matches[near] = gaps[near] * values <= _last_place(values) * np.sqrt(0.75 * (counts + 1))
    return matches


def _last_place(values: Floats) -> Floats:
    """1 for a whole number, 0.1 for one with one decimal, and so on."""
    places = 10.0 ** -np.arange(7)[:, None]
    steps = values / places
    return np.asarray((places * (np.abs(steps - np.rint(steps)) < 1e-4)).max(axis=0))


def _agree(
    pairs: Iterable[tuple[Floats, Floats | float]],
    terms: Integers | int,
    least_columns: int,
    *,
    or_all: bool = False,
) -> Mask:
    """Given each column's expected and shown values, where `least_columns`, and half of them, match.

    Blank cells, and zeros where zero is expected, count neither for nor against. With `or_all`,
    fewer columns will do if none is against.
    """
    matching = filled = np.zeros(1, np.int32)
    for expected, shown in pairs:
        matching = matching + _matches(expected, shown, terms)
        filled = filled + (~np.isnan(shown) & ((shown != 0) | (expected != 0)))
    return np.asarray(
        ((matching >= least_columns) & (2 * matching >= filled)) | (or_all & (matching == filled))
    )


def _sums_above(values: Floats) -> Floats:
    """The sum of the rows above each row, and last that of all rows."""
    return np.concatenate([[0.0], np.nancumsum(values)])


def sums_of_all_above(columns: Columns, least_columns: int) -> Rows:
    """The rows that equal the sum of every row above them in `least_columns` columns.

    The first of any series of subtotals is such a row, so this quick pass can rule them all out.
    """
    found = [NO_ROWS]
    for values in columns:
        carried = 0.0
        for start in range(0, len(values), _BLOCK):
            block = values[start : start + _BLOCK]
            block = np.nan_to_num(block) if np.isnan(block.sum()) else block
            if abs(carried) <= 2 * np.abs(block).sum():  # Or else no row here is large enough.
                rows = np.arange(start, start + len(block))
                found.append(rows[_matches(carried + block.cumsum() - block, block, rows)])
            carried += block.sum()
    rows, counts = np.unique(np.concatenate(found), return_counts=True)
    return rows[counts >= least_columns]


def subtotals(columns: Columns, candidates: Rows, least_columns: int, least_rows: int = 1) -> Rows:
    """The candidates that add up their group, which is `least_rows` or more rows directly above them.

    Groups follow each other from the first row on, and may be nested. A total must match in
    `least_columns` columns or, after the first total, in all that it fills.
    For totals that stand above their groups, reverse the columns.
    """
    if not columns or not among(sums_of_all_above(columns, least_columns), candidates).any():
        return NO_ROWS
    shown = np.array([values[candidates] for values in columns])
    above = np.array([_sums_above(values)[candidates] for values in columns])
    amounts = np.nan_to_num(shown)
    # Most subtotals add up the rows since the candidate before, which can be tested all at once.
    between = np.diff(candidates, prepend=candidates[0]) - 1
    since_last = above - np.roll(above + amounts, 1, axis=1)
    is_simple = (between >= least_rows) & _agree(
        zip(since_last, shown, strict=True), between, least_columns, or_all=True
    )
    others = np.append(np.flatnonzero(~is_simple), len(candidates))

    is_total = np.zeros(len(candidates), bool)
    in_totals, total_count = np.zeros(len(columns)), 0
    # The sum and the count of the data rows above each open group, innermost group first.
    start_sums, start_counts = (
        np.zeros((len(columns), _OUTLINE_LEVELS + 1)),
        np.zeros(_OUTLINE_LEVELS + 1, int),
    )
    at, window = 0, _FIRST_WINDOW
    while at < len(candidates):
        part = slice(at, at + window)
        levels = slice(np.count_nonzero(start_counts) + 1)
        sums = (above[:, part] - in_totals[:, None])[:, None] - start_sums[:, levels, None]
        counts = candidates[part] - total_count - start_counts[levels, None]
        pairs = zip(sums, shown[:, part], strict=True)
        closes = (counts >= least_rows) & _agree(pairs, counts, least_columns, or_all=total_count > 0)
        closes[0] |= is_simple[part] & (total_count > 0)
        if not closes.any():
            at, window = part.stop, min(2 * window, _BLOCK)
            continue
        first = int(closes.any(axis=0).argmax())
        closed = slice(min(int(closes[:, first].argmax()) + 1, _OUTLINE_LEVELS))
        first += at
        at = max(first + 1, int(others[others.searchsorted(first)]))
        is_total[first:at] = True
        in_totals, total_count = in_totals + amounts[:, first:at].sum(axis=1), total_count + at - first
        start_sums[:, closed] = (above[:, at - 1] + amounts[:, at - 1] - in_totals)[:, None]
        start_counts[closed] = candidates[at - 1] + 1 - total_count
        window = _FIRST_WINDOW
    return candidates[is_total]


def unlabelled_subtotals(columns: Columns, grand_total: Floats) -> Rows:
    """A pivot table's group rows, above or below their groups, given each column's grand total.

    They give themselves away: with them, the rows add up to a multiple of the grand total.
    """
    times = times_counted(columns, grand_total)
    if np.count_nonzero(times > 1) < 2:
        return NO_ROWS
    cells = np.nan_to_num([values for values, count in zip(columns, times, strict=True) if count > 1])
    for step in (1, -1):
        ordered = cells[:, ::step]
        found = subtotals(list(ordered), np.flatnonzero(ordered.any(axis=0)), len(cells))
        if (times_counted(list(np.delete(ordered, found, axis=1)), grand_total[times > 1]) == 1).all():
            return found if step == 1 else cells.shape[1] - 1 - found[::-1]
    return NO_ROWS


def times_counted(columns: Columns, totals: Floats) -> Integers:
    """For each column: 1 if it adds up to its total, 2 or more if it also holds subtotals, or else 0."""
    sums = np.array([np.nansum(values) for values in columns])
    times = np.clip(np.rint(np.nan_to_num(sums / totals)), 1, _OUTLINE_LEVELS)
    is_multiple = relative_gap(sums / times, totals) <= _TOLERANCE
    is_sum = _matches(sums, totals, len(columns[0]) if columns else 0)
    return np.where(is_multiple | is_sum, times, 0).astype(int)


def sums_of_some_above(columns: Columns, candidates: Rows) -> Rows:
    """The candidates that, in two columns, add up two or more rows directly above, none a candidate."""
    if not len(candidates):
        return NO_ROWS
    starts = np.arange(candidates[-1])
    ends = candidates[candidates.searchsorted(starts)]
    pairs = (
        (above[ends] - above[starts], values[ends])
        for values, above in zip(columns, map(_sums_above, columns), strict=True)
    )
    return distinct(ends[(ends - starts >= 2) & _agree(pairs, ends - starts, 2)])


def group_means(columns: Columns, candidates: Rows, is_data: Mask) -> Rows:
    """The candidates that, in two columns, are the mean of the nearest unbroken run of data rows above."""
    run_starts = np.flatnonzero(is_data & ~np.append(False, is_data[:-1]))
    if not len(candidates) or not len(run_starts):
        return NO_ROWS
    starts = run_starts[np.maximum(run_starts.searchsorted(candidates) - 1, 0)]

    def means(values: Floats) -> Floats:
        sums = _sums_above(values * is_data)
        counts = np.append(0, np.cumsum(is_data & ~np.isnan(values)))
        return np.asarray((sums[candidates] - sums[starts]) / (counts[candidates] - counts[starts]))

    pairs = ((means(values), values[candidates]) for values in columns)
    return candidates[(candidates - starts >= 2) & _agree(pairs, 1, 2)]


def is_exact_sum(columns: Columns, shown: Floats) -> bool:
    """Whether `shown` holds the sums of two columns at least, with no allowance for rounding."""
    sums = np.array([np.nansum(values) for values in columns])
    return bool(np.count_nonzero(relative_gap(sums, shown) <= _EXACTLY) >= 2)


def is_mean(columns: Columns, shown: Floats) -> bool:
    """Whether `shown` holds the means of the columns: of two at least, if it has two numbers."""
    means = np.array([np.nansum(values) / np.isfinite(values).sum() for values in columns])
    is_filled = np.isfinite(shown)
    if is_filled.sum() > 1 and _are_rounded_from(means[is_filled], shown[is_filled]):
        return True
    return bool(_agree(zip(means, shown, strict=True), 1, 2 if is_filled.sum() > 1 else 1)[0])


def _are_rounded_from(exact: Floats, shown: Floats) -> bool:
    """Whether all are the exact values rounded to tens, or all to hundreds and so on, and still near them."""
    is_near = (relative_gap(exact, shown) <= _MOST_ROUNDING).all()
    places = 10.0 ** np.arange(1, 10)[:, None]
    return bool(is_near and ((shown % places == 0) & (np.abs(exact - shown) <= places / 2)).all(axis=1).any())


def stands_out(columns: Columns, shown: Floats, least_share: float, most_share: float = np.inf) -> bool:
    """Whether half the numbers in `shown` far exceed all of their column, within these shares of its sum."""
    sums, sizes = np.abs([np.nansum(values) for values in columns]), np.abs(shown)
    peaks = np.array([np.nanmax(np.abs(values), initial=0) for values in columns])
    is_large = (sizes > np.maximum(_STANDS_OUT * peaks, least_share * sums)) & ~(sizes > most_share * sums)
    return bool(0 < np.isfinite(shown).sum() <= 2 * is_large.sum())


def is_difference(columns: Columns, shown: Floats, carried: Floats) -> bool:
    """Whether, in two columns, `shown` is `carried` plus the first rows less the rest, or the reverse."""
    if not columns or len(columns[0]) + carried.any() < 2:
        return False
    aboves = [_sums_above(values) for values in columns]
    for sign in (1, -1):
        nets = (start + sign * (2 * above - above[-1]) for start, above in zip(carried, aboves, strict=True))
        if _agree(zip(nets, shown, strict=True), len(columns[0]), 2).any():
            return True
    return False
