"""Turning a column of text into numbers, millions of cells a second.

With its digits blanked out, a column has few distinct shapes. Each shape is judged once, by
`notation`, and its template is applied to all cells of that shape together.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from regworkbench.arrays import PIECE_ROWS, Floats, Integers, Mask, slices
from regworkbench.progress import Progress, no_progress
from regworkbench.tables import arrow
from regworkbench.tables.arrow import Array, Bytes
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.values.notation import Form, Notation, notation

_ZERO, _NINE = np.uint8(ord("0")), np.uint8(ord("9"))
_UNDER_MARK = {".": (Form.COMMA, Form.COMMA_OR_THOUSANDS), ",": (Form.POINT, Form.POINT_OR_THOUSANDS)}
"""The form that a decimal mark rules out, and the form that it makes a whole number."""
_MANY_SHAPES = 300
_SURELY_TEXT = r"^[^\p{Nd}-]*$|^[^(]*\d[A-DF-Za-df-z]+\d"


@dataclass(frozen=True)
class Scan:
    values: Floats
    """With 1,234 and 1.234 both read as a little over one."""
    forms: Bytes
    counts: Integers
    """Of the cells, by form."""
    units: frozenset[str]
    """The signs that stand with the numbers, such as € and %. The empty text stands for a bare number."""

    def count(self, form: Form) -> int:
        return int(self.counts[form])

    def has(self, form: Form) -> Mask:
        return np.asarray(self.forms == np.uint8(form))

    def settle(self, mark: str) -> Floats:
        """The values under this decimal mark. They may be the scan's own, which other columns share."""
        unreadable, grouped = _UNDER_MARK[mark]
        if not (self.count(unreadable) or self.count(grouped)):
            return self.values
        values = self.values.copy()
        for piece in slices(len(values)):
            part, forms = values[piece], self.forms[piece]
            part[forms == np.uint8(unreadable)] = np.nan
            rows = np.flatnonzero(forms == np.uint8(grouped))
            part[rows] = np.rint(part[rows] * 1000)
        return values


def scan(cells: Array, progress: Progress = no_progress, *, expect_points: bool = False) -> Scan:
    """Read chunked text. With `expect_points`, stretches of plain numbers are left without a form."""
    all_values, all_forms = np.empty(len(cells)), np.zeros(len(cells), np.uint8)

    def fill(rows: slice) -> tuple[int, list[int], set[str]]:
        piece, counts, units = cells[rows], [0] * len(Form), {""}
        if not (expect_points and _read_plain(piece, all_values[rows])):
            all_values[rows], all_forms[rows], units = _by_shape(arrow.whole(piece))
            counts = [int(np.count_nonzero(all_forms[rows] == np.uint8(form))) for form in Form]
        if (infinite := np.isinf(all_values[rows])).any():
            all_values[rows][infinite] = np.nan
        return rows.stop, counts, units

    total, all_units = np.zeros(len(Form), np.int64), set()
    each_piece = in_parallel if len(cells) > PIECE_ROWS else map
    for done, counts, units in each_piece(fill, slices(len(cells))):
        total += counts
        all_units |= units
        progress(done / len(cells))
    return Scan(all_values, all_forms, total, frozenset(all_units))


def cells_with_unit(cells: Array, units: Collection[str]) -> Mask:
    """Which cells of chunked text are numbers with one of these signs."""
    found = np.zeros(len(cells), bool)
    for rows, piece in arrow.pieces(cells):
        offsets, data = arrow.to_bytes(arrow.without_nulls(piece))
        codes, shapes = arrow.encoded(arrow.from_bytes(offsets, data + _distance_to_nine(offsets, data)))
        found[rows] = np.array([bool(each.form) and each.unit in units for each in _notations(shapes)])[codes]
    return found


def _read_plain(piece: Array, into: Floats) -> bool:
    """Fills `into` and says yes, if it has numbers as a program writes them, and at most blanks besides."""
    piece = pa.chunked_array([*map(_with_empty_as_null, piece.chunks)], pa.string())
    try:
        piece.slice(0, 16).cast(pa.float64())  # Arrow goes on after a failure, and each one is slow.
        parts = piece.cast(pa.float64()).chunks
    except pa.ArrowInvalid:
        return False
    np.concatenate([arrow.to_numpy(part, np.float64, np.nan) for part in parts], out=into)
    return bool(piece.null_count < len(piece))


def _with_empty_as_null(texts: Array) -> Array:
    offsets, data = arrow.to_bytes(texts)
    is_filled = offsets[1:] != offsets[:-1]
    return texts if texts.null_count or is_filled.all() else arrow.from_bytes(offsets, data, is_filled)


def _by_shape(piece: Array) -> tuple[Floats, Bytes, set[str]]:
    offsets, data = arrow.to_bytes(arrow.without_nulls(piece))
    raised = _distance_to_nine(offsets, data)
    codes, shapes = arrow.encoded(arrow.from_bytes(offsets, data + raised))
    notations = _notations(shapes)
    sizes = np.diff(arrow.to_bytes(shapes)[0]).tolist()
    templates = [each.template or bytes(size) for each, size in zip(notations, sizes, strict=True)]
    _, template = arrow.to_bytes(arrow.strings(templates).take(arrow.from_numpy(codes)))

    codes = codes.astype(np.intp)
    forms = np.array([each.form for each in notations], np.uint8).take(codes)
    digits = template - raised
    if not template.all():
        lengths = np.array([len(each) - each.count(0) for each in templates], np.int32)
        offsets = arrow.offsets_of(lengths.take(codes))
        digits = arrow.to_numpy(arrow.from_numpy(digits).filter(arrow.from_numpy(template != 0)), np.uint8)
    plain = arrow.from_bytes(offsets, digits, valid=forms != 0)
    values = arrow.to_numpy(plain.cast(pa.float64()), np.float64, np.nan)
    if any(each.negative for each in notations):
        values = values * np.array([-1.0 if each.negative else 1.0 for each in notations]).take(codes)
    return values, forms, {each.unit for each in notations if each.form}


def _distance_to_nine(offsets: Integers, data: Bytes) -> Bytes:
    """What makes each digit a 9. A leading zero stays, since 0,123 cannot mean thousands."""
    is_digit = data - _ZERO < 10
    follows_digit = np.zeros(len(data) + 1, bool)
    follows_digit[1:] = is_digit
    follows_digit[offsets] = False
    is_digit &= follows_digit[:-1] | (data != _ZERO)
    distance: Bytes = (_NINE - data) * is_digit.view(np.uint8)
    return distance


def _notations(shapes: Array) -> list[Notation]:
    if len(shapes) < _MANY_SHAPES:
        return [notation(shape) for shape in shapes.to_pylist()]
    notations = [Notation()] * len(shapes)
    possible = np.flatnonzero(~arrow.matches(shapes, _SURELY_TEXT))
    for index, shape in zip(possible, shapes.take(arrow.from_numpy(possible)).to_pylist(), strict=True):
        notations[index] = notation(shape)
    return notations
