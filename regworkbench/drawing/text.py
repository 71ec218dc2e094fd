"""Measuring, wrapping and writing plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QTextBlock, QTextDocument


def bold(font: QFont) -> QFont:
    heavier = QFont(font)
    heavier.setBold(True)
    return heavier


def scaled(font: QFont, factor: float) -> QFont:
    """For a font whose size is in pixels, at this share of that size, rounded down."""
    resized = QFont(font)
    resized.setPixelSize(max(1, int(font.pixelSize() * factor)))
    return resized


def width_of(lines: Sequence[str], font: QFontMetricsF) -> float:
    return max(map(font.horizontalAdvance, lines), default=0)


def wrapped(text: str, font: QFontMetricsF, width: float, most_lines: int | None = None) -> list[str]:
    """The lines of `text` within `width`. What exceeds `most_lines` is cut, with an ellipsis."""
    text = " ".join(text.split())
    if (whole := font.horizontalAdvance(text)) <= width:
        return [text] if text else []
    lines = [text]
    for letters in range(int(1.2 * len(text) * max(width, 0) / (whole or 1)) + 1, 0, -1):
        if width_of(lines := textwrap.wrap(text, letters), font) <= width:
            break
    if most_lines and len(lines) > most_lines:
        rest = " ".join(lines[most_lines - 1 :]) if most_lines > 1 else text
        lines[most_lines - 1 :] = [font.elidedText(rest, Qt.TextElideMode.ElideRight, width)]
    return lines


def write(painter: QPainter, lines: Sequence[str], x: float, top: float, anchor: float = 0) -> None:
    """Lines of text from `top` down. With an `anchor` of 0 they start at `x`, and with 1 they end there."""
    font = QFontMetricsF(painter.font())
    for place, line in enumerate(lines):
        left = x - anchor * font.horizontalAdvance(line)
        painter.drawText(QPointF(left, top + place * font.height() + font.ascent()), line)


def paragraphs(document: QTextDocument) -> Iterator[QTextBlock]:
    paragraph = document.begin()
    while paragraph.isValid():
        yield paragraph
        paragraph = paragraph.next()
