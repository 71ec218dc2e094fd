"""The page that stands alone.

Its charts take the room that the text leaves, and a crowded page is set smaller.
"""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from regworkbench import words
from regworkbench.drawing.colours import PRINT
from regworkbench.drawing.frame import draw_chart
from regworkbench.figures.chart import ChartRecipe
from regworkbench.figures.publishing import Wording
from regworkbench.report.document import Report
from regworkbench.report.logo import logo_image
from regworkbench.report.pages.blocks import (
    ACCENT,
    INK,
    QUIET,
    WASH,
    Block,
    balanced,
    bullets,
    font,
    gap,
    paragraph,
    placed,
    rule,
    stacked,
    table,
)
from regworkbench.report.sections.brief import Brief, Ranking, Tile

_SPACING, _GUTTER = 16, 24
_LEAST_CHART, _MOST_CHART = 190, 300
_LOGO = QSizeF(150, 48)
_TILES_ACROSS, _TILE_GAP, _TILE_PADDING = 6, 6, 8
_LONGEST_NOTES, _MOST_NOTE_LINES = 1500, 8
_SHRINKING = 0.96


def first_page(report: Report, brief: Brief, page: QSizeF) -> Block:
    """Never higher than `page`."""
    recipes, scale = charts_on_first_page(report, brief), 1.0
    while True:
        width = page.width() / scale
        above, below = _above(report, brief, width), _below(report, brief, width)
        room = page.height() / scale - above.height - below.height - 2 * _SPACING
        if room >= (_LEAST_CHART if recipes else 0):
            break
        scale *= _SHRINKING
    charts = chart_row(report, recipes, width, min(room, _MOST_CHART))
    whole = stacked(above, charts, below, spacing=_SPACING)

    def draw(painter: QPainter) -> None:
        painter.scale(scale, scale)
        whole.draw(painter)

    return placed((0, 0, Block(whole.height * scale, draw)))


def charts_on_first_page(report: Report, brief: Brief) -> Sequence[ChartRecipe]:
    if not report.details.has("plots"):
        return ()
    return brief.charts if report.details.has("time") else brief.timeless_charts


def chart_row(report: Report, recipes: Sequence[ChartRecipe], width: float, height: float) -> Block:
    def draw(painter: QPainter) -> None:
        painter.setFont(font(10))
        step = (width + _GUTTER) / len(recipes)
        for place, recipe in enumerate(recipes):
            box = QRectF(place * step, 0, step - _GUTTER, height)
            draw_chart(painter, box, report.chart(recipe), report.results, PRINT, wording=Wording())

    return Block(height, draw) if recipes else gap(0)


def _above(report: Report, brief: Brief, width: float) -> Block:
    answer = stacked(
        balanced(brief.answer, width, 17, ACCENT),
        paragraph(brief.change if report.details.has("time") else "", width, 12),
        paragraph(brief.subject, width, 10, QUIET),
        spacing=4,
    )
    lines = words.shortened(report.details.notes, _LONGEST_NOTES).split("\n", _MOST_NOTE_LINES - 1)
    notes = stacked(*(paragraph(line, width) for line in lines), spacing=2)
    return stacked(_masthead(report, width), answer, notes, _tiles(brief.tiles, width), spacing=_SPACING)


def _masthead(report: Report, width: float) -> Block:
    logo = logo_image(report.details.logo)
    size = QSizeF(logo.size()).scaled(_LOGO, Qt.AspectRatioMode.KeepAspectRatio)
    room = width if logo.isNull() else width - size.width() - _GUTTER
    source = report.results.source.table.source.name if report.details.title else ""
    byline = " · ".join(filter(None, [report.details.author, f"{report.made:%Y-%m-%d}", source]))
    title = paragraph(words.shortened(report.title, 200), room, 21, bold=True)
    parts = [(0.0, 0.0, stacked(title, paragraph(byline, room, 10, QUIET), spacing=2))]
    if not logo.isNull():
        box = QRectF(0, 0, size.width(), size.height())
        parts.append(
            (width - box.width(), 0, Block(box.height(), lambda painter: painter.drawImage(box, logo)))
        )
    return stacked(placed(*parts), rule(width, ACCENT, 2), spacing=8)


def _tiles(tiles: Sequence[Tile], width: float) -> Block:
    across = math.ceil(len(tiles) / math.ceil(len(tiles) / _TILES_ACROSS))
    step = (width + _TILE_GAP) / across
    inside = step - _TILE_GAP - 2 * _TILE_PADDING
    widest = max(QFontMetricsF(font(100, bold=True)).horizontalAdvance(tile.value) for tile in tiles)
    size = max(10, min(18, int(97 * inside / widest)))

    def content(tile: Tile) -> Block:
        return stacked(
            paragraph(tile.label, inside, 10, ACCENT if tile is tiles[0] else QUIET, bold=True),
            paragraph(tile.value, inside, size, ACCENT if tile is tiles[0] else INK, bold=True),
            paragraph(tile.note, inside, 8, QUIET),
            spacing=2,
        )

    def line(part: Sequence[Tile]) -> Block:
        contents = [*map(content, part)]
        ground = rule(step - _TILE_GAP, WASH, max(each.height for each in contents) + 2 * _TILE_PADDING)
        boxes = [placed((0, 0, ground), (_TILE_PADDING, _TILE_PADDING, each)) for each in contents]
        mark = rule(2.5, ACCENT, ground.height) if part[0] is tiles[0] else gap(0)
        return placed(*((place * step, 0, box) for place, box in enumerate(boxes)), (0, 0, mark))

    lines = (line(tiles[start : start + across]) for start in range(0, len(tiles), across))
    return stacked(*lines, spacing=_TILE_GAP)


def _below(report: Report, brief: Brief, width: float) -> Block:
    has = report.details.has
    rankings = [each for each in (has("models") and brief.models, has("groups") and brief.groups) if each]
    step = (width + _GUTTER) / max(len(rankings), 1)
    ranked = placed(
        *((place * step, 0, _ranking(each, step - _GUTTER)) for place, each in enumerate(rankings))
    )
    said = bullets(brief.findings, width)
    findings = _section(
        brief.findings_heading,
        width,
        said if brief.findings else paragraph("The checks found nothing to point out.", width),
    )
    audit = _section(
        "What this covers",
        width,
        paragraph(brief.counts, width),
        bullets(brief.audit, width, 10),
        *(paragraph(remark, width, 9, QUIET) for remark in brief.remarks),
    )
    return stacked(ranked, findings if has("findings") else gap(0), audit, spacing=_SPACING)


def _ranking(ranking: Ranking, width: float) -> Block:
    listing = table(ranking.listing, width) if ranking.listing else gap(0)
    return _section(ranking.heading, width, paragraph(ranking.text, width), listing)


def _section(heading: str, width: float, *blocks: Block) -> Block:
    return stacked(paragraph(heading, width, 12, ACCENT, bold=True), *blocks, spacing=3)
