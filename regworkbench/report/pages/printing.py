"""Putting the pages together, and onto a PDF, a printer or a picture."""

import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QGuiApplication,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
)

from regworkbench import __version__
from regworkbench.drawing.colours import PRINT
from regworkbench.drawing.frame import font_of_size
from regworkbench.errors import UserError
from regworkbench.figures.chart import ChartRecipe
from regworkbench.progress import Progress, part_of
from regworkbench.report.document import Report
from regworkbench.report.elements import Charts, Element, Text
from regworkbench.report.locale import paper_size
from regworkbench.report.pages.blocks import Block, placed
from regworkbench.report.pages.first_page import charts_on_first_page, first_page
from regworkbench.report.pages.flow import flowing_pages

MOST_EXCLUDED = 300
_DOTS_PER_INCH = 96
"""Pages are laid out at this scale, whatever the device."""
_MARGIN, _FOOTER = 56, 14


def write_pdf(report: Report, file: BinaryIO, progress: Progress) -> None:
    if QGuiApplication.instance() is None:
        # Windows finds its fonts only with its own platform plugin.
        os.environ.update({} if sys.platform == "win32" else {"QT_QPA_PLATFORM": "offscreen"})
        QGuiApplication([])
    # Qt only logs a failed write, so it gets a buffer.
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(paper_size())
    writer.setPageMargins(QMarginsF())
    writer.setTitle(report.title)
    writer.setAuthor(report.details.author)
    writer.setCreator(f"regworkbench {__version__}")
    print_report(report, writer, progress)
    file.write(buffer.data().data())


@dataclass(frozen=True)
class PagePicture:
    image: QImage
    index: int
    count: int | None
    """None where the later pages have not been laid out."""


def print_report(report: Report, device: QPagedPaintDevice, progress: Progress) -> None:
    paper = device.pageLayout().paintRect(QPageLayout.Unit.Inch).size() * _DOTS_PER_INCH
    pages = _pages(report, paper, not report.details.one_page, part_of(progress, 0, 0.6))
    painter = QPainter()
    if not painter.begin(device):
        raise UserError("The printer did not accept the report.")
    try:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(device.logicalDpiX() / _DOTS_PER_INCH, device.logicalDpiY() / _DOTS_PER_INCH)
        for index, page in enumerate(pages):
            progress(0.6 + 0.4 * index / len(pages))
            if index:
                device.newPage()
            _draw_page(painter, paper, page, report.title, f"Page {index + 1} of {len(pages)}")
    finally:
        painter.end()


def page_picture(report: Report, index: int, scale: float, progress: Progress) -> PagePicture:
    """The page at `index`, or else the last. The first one does not wait for the others to be laid out."""
    paper, is_alone = paper_size().size(QPageSize.Unit.Inch) * _DOTS_PER_INCH, report.details.one_page
    pages = _pages(report, paper, index > 0 and not is_alone, progress)
    index, count = min(index, len(pages) - 1), len(pages) if index or is_alone else None
    image = QImage((paper * scale).toSize(), QImage.Format.Format_RGB32)
    image.fill(QColor(PRINT.paper))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(scale, scale)
        number = f"Page {index + 1} of {count}" if count else "Page 1"
        _draw_page(painter, paper, pages[index], report.title, number)
    return PagePicture(image, index, count)


def _pages(report: Report, paper: QSizeF, with_detail: bool, progress: Progress) -> list[Block]:
    if not QFontDatabase.families():
        raise UserError(
            "This computer has no fonts, so the report would have no text. Install one, such as DejaVu."
        )
    page, brief = paper - QSizeF(2 * _MARGIN, 2 * _MARGIN), report.brief(part_of(progress, 0, 0.8))
    first = first_page(report, brief, page)
    if not with_detail:
        return [first]
    elements = [*_detail(report, charts_on_first_page(report, brief), part_of(progress, 0.8, 1))]
    return [first, *flowing_pages(report, elements, page)]


def _detail(report: Report, drawn: Sequence[ChartRecipe], progress: Progress) -> Iterator[Element]:
    """What follows the first page, less the plots that are `drawn` there."""
    rest_are = "The CSV and Excel reports list them all."
    for element in report.elements(progress, MOST_EXCLUDED, rest_are, left_out=report.details.left_out):
        match element:
            case Text(title, "title"):
                yield Text("Detail and method", "title")
                yield Text(title, "quiet")
            case Charts(recipes, height):
                if rest := [recipe for recipe in recipes if recipe not in drawn]:
                    yield Charts(rest, height)
            case _:
                yield element


def _draw_page(painter: QPainter, paper: QSizeF, page: Block, title: str, number: str) -> None:
    area = QRectF(0, 0, paper.width(), paper.height()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    placed((_MARGIN, _MARGIN, page)).draw(painter)
    _draw_footer(painter, area, title, number)


def _draw_footer(painter: QPainter, area: QRectF, title: str, page: str) -> None:
    line = QRectF(area.left(), area.bottom() + _FOOTER, area.width(), _FOOTER)
    painter.setFont(font_of_size(9))
    painter.setPen(PRINT.quiet_text)
    title = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(area.width()) - 110)
    painter.drawText(line, Qt.TextFlag.TextSingleLine, title)
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, page)
