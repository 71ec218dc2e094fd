"""Pieces of a page that know their height before they are drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from regworkbench import words
from regworkbench.drawing.colours import PRINT
from regworkbench.drawing.frame import font_of_size
from regworkbench.report.elements import Listing, text_of

INK, QUIET, ACCENT = QColor(PRINT.ink), QColor("#5c6570"), QColor("#17578f")
RULE, WASH = QColor("#dde1e6"), QColor("#f2f5f8")
_LONGEST_TEXT = 1500
_CELL_GAP = 12


class Block(NamedTuple):
    height: float
    draw: Callable[[QPainter], object]
    """Draws it with its top left corner at the painter's origin."""


def gap(height: float) -> Block:
    return Block(height, lambda _: None)


def rule(width: float, colour: QColor = RULE, height: float = 1) -> Block:
    return Block(height, lambda painter: painter.fillRect(QRectF(0, 0, width, height), colour))


def placed(*parts: tuple[float, float, Block]) -> Block:
    """Each block at its own distance from the left and from the top."""

    def draw(painter: QPainter) -> None:
        for left, top, block in parts:
            painter.save()
            painter.translate(left, top)
            block.draw(painter)
            painter.restore()

    return Block(max((top + block.height for _, top, block in parts), default=0), draw)


def stacked(*blocks: Block, spacing: float = 0) -> Block:
    """One below the other. A block of no height gets no spacing."""
    parts, top = [], 0.0
    for block in blocks:
        if block.height:
            parts.append((0.0, top, block))
            top += block.height + spacing
    return placed(*parts)


def font(size: int, bold: bool = False) -> QFont:
    found = font_of_size(size)
    found.setBold(bold)
    return found


def paragraph(text: str, width: float, size: int = 11, colour: QColor = INK, bold: bool = False) -> Block:
    """Wrapped text. What is very long ends in an ellipsis."""
    if not (text := words.shortened(" ".join(text.split()), _LONGEST_TEXT)):
        return gap(0)
    layout, option, height = QTextLayout(text, font(size, bold)), QTextOption(), 0.0
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, height))
        height += max(line.height(), 1.3 * size)
    layout.endLayout()

    def draw(painter: QPainter) -> None:
        painter.setPen(colour)
        layout.draw(painter, QPointF())

    return Block(height, draw)


def balanced(text: str, width: float, size: int, colour: QColor) -> Block:
    """Bold text in lines of about one length, so that no word is left alone on the last."""
    options = [paragraph(text, width * share / 100, size, colour, bold=True) for share in range(55, 101, 5)]
    return min(options, key=lambda block: block.height)


def bullets(texts: Sequence[str], width: float, size: int = 11) -> Block:
    dot = paragraph("•", size, size, ACCENT)
    items = (placed((0, 0, dot), (size, 0, paragraph(text, width - size, size))) for text in texts)
    return stacked(*items, spacing=size / 5)


def table(listing: Listing, width: float, size: int = 10) -> Block:
    """Names on the left, which are shortened to fit, and then figures flush right."""
    rows = [[" ".join(text_of(cell).split()) for cell in row] for row in (listing.header, *listing.rows)]
    measure, step = QFontMetricsF(font(size)), size + 7
    widths = [max(map(measure.horizontalAdvance, column)) + _CELL_GAP for column in zip(*rows, strict=True)]
    if size > 1 and sum(widths[1:]) > 0.75 * width:
        return table(listing, width, size - 1)
    spare = max(0, width - sum(widths)) / len(widths)
    widths = [width - sum(widths[1:]) - spare * (len(widths) - 1), *(each + spare for each in widths[1:])]

    def draw(painter: QPainter) -> None:
        painter.setFont(font(size))
        for line, (name, *figures) in enumerate(rows):
            painter.setPen(INK if line else QUIET)
            cells = [measure.elidedText(name, Qt.TextElideMode.ElideMiddle, widths[0]), *figures]
            for place, text in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                box = QRectF(sum(widths[:place]), line * step, widths[place], step)
                painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
            painter.fillRect(QRectF(0, (line + 1) * step - 0.5, width, 0.5), RULE if line else QUIET)

    return Block(len(rows) * step, draw)
