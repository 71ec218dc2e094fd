"""How the columns of a table share the width of a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from PySide6.QtGui import QFontMetricsF

from regworkbench.report.elements import Listing, text_of
from regworkbench.report.pages.blocks import font

TEXT_SIZE, CELL_PADDING = 10, 7
_WIDEST_UNWRAPPED = 165
_SLACK = 2
"""Qt rounds the widths of columns."""


def fitted(listing: Listing, room: float) -> Iterator[tuple[Listing, Sequence[float]]]:
    """The tables that it takes on a page, each with its columns' widths, or none where nothing fits.

    A header goes onto two lines before a cell wraps or a column moves to a further table.
    """
    for part in listing.parts(_least_widths(listing), room):
        if sum(_widths(part)) > room:
            part = _with_short_lines(part)
        least, whole = _widths(part, _WIDEST_UNWRAPPED), _widths(part)
        if sum(whole) <= room:
            yield part, [width + (room - sum(whole)) / len(whole) for width in whole]
        elif sum(least) <= room:
            share = (room - sum(least)) / (sum(whole) - sum(least))
            yield part, [low + share * (high - low) for low, high in zip(least, whole, strict=True)]
        else:
            yield part, ()


def _least_widths(listing: Listing) -> list[float]:
    return _widths(_with_short_lines(listing), _WIDEST_UNWRAPPED)


def _widths(listing: Listing, most: float = float("inf")) -> list[float]:
    """What each column needs if no line wraps, apart from those that are wider than `most`."""
    plain, bold = _ruler(bold=False), _ruler(bold=True)
    rows = [[*map(bold, listing.header)], *([plain(text_of(cell)) for cell in row] for row in listing.rows)]
    columns = zip(*filter(None, rows), strict=True)
    return [min(max(column), most) + 2 * CELL_PADDING + _SLACK for column in columns]


def _with_short_lines(listing: Listing) -> Listing:
    """With each header that is wider than its cells on two lines, broken after a colon or else evenly."""
    width = _ruler(bold=True)

    def broken(header: str, cells_width: float) -> str:
        if width(header) + 2 * CELL_PADDING + _SLACK <= cells_width:
            return header
        spaces = [place for place, letter in enumerate(header) if letter == " "]
        places = [place for place in spaces if header[place - 1] == ":"] or spaces
        return min(
            (f"{header[:place]}\n{header[place + 1 :]}" for place in places), key=width, default=header
        )

    cells = _widths(replace(listing, header=[""] * len(listing.header)))
    return replace(listing, header=[*map(broken, listing.header, cells)])


def _ruler(bold: bool) -> Callable[[str], float]:
    metrics = QFontMetricsF(font(TEXT_SIZE, bold))
    return lambda text: max(map(metrics.horizontalAdvance, text.split("\n")))
