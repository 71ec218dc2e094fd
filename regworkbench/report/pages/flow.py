"""Text, tables and charts that run on from page to page."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QImage,
    QPainter,
    QPalette,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
    QTextTable,
)

from regworkbench import words
from regworkbench.drawing.colours import PRINT
from regworkbench.drawing.frame import font_of_size
from regworkbench.drawing.text import paragraphs
from regworkbench.report.document import Report
from regworkbench.report.elements import Charts, Element, Listing, Text, text_of
from regworkbench.report.pages.blocks import Block, placed
from regworkbench.report.pages.first_page import chart_row
from regworkbench.report.pages.html import CHART_IMAGE, STYLE, html_of

_KEPT_TOGETHER = 220
_LONGEST_CELL = 600
"""A table's row must fit on one page."""


def flowing_pages(report: Report, elements: list[Element], page: QSizeF) -> list[Block]:
    document = _laid_out(elements, page)
    places = [_place_of(each) for each in paragraphs(document) if _is_chart(each)]
    charts = [*zip(places, (element for element in elements if isinstance(element, Charts)), strict=True)]

    def draw(index: int, painter: QPainter) -> None:
        area = QRectF(0, index * page.height(), page.width(), page.height())
        painter.translate(0, -area.top())
        _draw_text(painter, area, document)
        for place, row in charts:
            if area.contains(place.center()):
                placed((0, place.top(), chart_row(report, row.recipes, page.width(), row.height))).draw(
                    painter
                )

    return [Block(page.height(), partial(draw, index)) for index in range(document.pageCount())]


def _laid_out(elements: list[Element], page: QSizeF) -> QTextDocument:
    document = QTextDocument()
    document.setDefaultFont(font_of_size(11))
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    document.setDefaultTextOption(option)
    document.setDocumentMargin(0)
    document.setDefaultStyleSheet(STYLE)
    blank = QImage(1, 1, QImage.Format.Format_RGB32)
    blank.fill(QColor(PRINT.paper))
    document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(CHART_IMAGE), blank)
    document.setHtml("".join(html_of(_fitting(element), page.width()) for element in elements))
    document.setPageSize(page)
    _keep_together(document, page.height())
    return document


def _fitting(element: Element) -> Element:
    """Also drops the character that marks a chart's place, in case a user's text has it."""

    def tidy(text: str) -> str:
        return text.replace("\ufffc", "")

    if isinstance(element, Listing):
        rows = [[tidy(words.shortened(text_of(cell), _LONGEST_CELL)) for cell in row] for row in element.rows]
        return replace(
            element, header=[tidy(words.shortened(name, 80)) for name in element.header], rows=rows
        )
    return Text(tidy(element.text), element.style) if isinstance(element, Text) else element


def _is_chart(paragraph: QTextBlock) -> bool:
    return paragraph.text() == "\ufffc"


def _place_of(paragraph: QTextBlock) -> QRectF:
    """Of its last line, which a page break may have moved far below the paragraph's own top."""
    document, lines = paragraph.document(), paragraph.layout()
    document.pageCount()  # finishes the layout, which Qt otherwise does bit by bit
    whole = document.documentLayout().blockBoundingRect(paragraph)
    return (
        lines.lineAt(lines.lineCount() - 1).rect().translated(whole.topLeft()) if lines.lineCount() else whole
    )


def _is_heading(paragraph: QTextBlock) -> bool:
    return paragraph.blockFormat().headingLevel() > 0


def _keep_together(document: QTextDocument, page_height: float) -> None:
    """A section or a table starts a new page if its first lines, or a chart among them, would be cut off."""
    for first in paragraphs(document):
        table = QTextCursor(first).currentTable()
        if not (_is_heading(first) or (table and table.firstPosition() == first.position())):
            continue
        top, last = _place_of(first).top(), first
        while not _is_chart(last) and _place_of(last).bottom() < top + _KEPT_TOGETHER:
            following = last.next()
            if not following.isValid() or _is_heading(following):
                break
            if table and following.position() > table.lastPosition():
                break
            last = following
        if top // page_height != (_place_of(last).bottom() - 1) // page_height:
            _start_page_with(table or first)


def _start_page_with(part: QTextTable | QTextBlock) -> None:
    if isinstance(part, QTextTable):
        frame = part.format()
        frame.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
        part.setFormat(frame)
    else:
        style = part.blockFormat()
        style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
        QTextCursor(part).setBlockFormat(style)


def _draw_text(painter: QPainter, area: QRectF, document: QTextDocument) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Text, QColor(PRINT.ink))  # whatever the window's theme
    context.palette, context.clip = palette, area
    painter.setClipRect(area.adjusted(-10, 0, 10, 0))
    document.documentLayout().draw(painter, context)
