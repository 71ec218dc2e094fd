"""A report's elements as the HTML that Qt lays out on pages."""

from collections.abc import Sequence
from html import escape

from regworkbench.report.elements import Charts, Element, Listing, Text, text_of
from regworkbench.report.pages.columns import CELL_PADDING, TEXT_SIZE, fitted

STYLE = (
    """
p { margin-top: 3px; margin-bottom: 3px; }
.title { font-size: 21px; font-weight: 600; margin-top: 0; margin-bottom: 0; }
.lead { font-size: 16px; font-weight: 600; color: #17578f; margin-top: 10px; }
.heading { font-size: 14px; font-weight: 600; margin-top: 16px; margin-bottom: 4px; }
.quiet { font-size: 10px; color: #5c6570; }
.bullet { margin-left: 12px; text-indent: -12px; }
.chart { margin-top: 12px; margin-bottom: 4px; }
table { border-collapse: collapse; margin-top: 4px; margin-bottom: 4px; }
td, th { border-bottom: 1px solid #dde1e6; }
th { background-color: #eef1f4; font-weight: 600; vertical-align: bottom; }
"""
    f"td, th {{ font-size: {TEXT_SIZE}px; padding: 2px {CELL_PADDING}px; }}"
)
CHART_IMAGE = "chart"


def html_of(element: Element, width: float) -> str:
    match element:
        case Text(text, "heading"):
            return f'<h6 class="heading"><span class="heading">{_escaped(text)}</span></h6>'
        case Text(text, style):
            bullet = "•&nbsp;&nbsp;" if style == "bullet" else ""
            return f'<p class="{style}">{bullet}{_escaped(text)}</p>'
        case Charts(_, height):  # only holds the place; the chart is drawn over it
            return (
                f'<p class="chart"><img src="{CHART_IMAGE}" width="{int(width) - 2}" height="{height}"></p>'
            )
        case Listing():
            return "".join(_table(part, widths) for part, widths in fitted(element, width))


def _table(listing: Listing, widths: Sequence[float]) -> str:
    shares = {place: f' width="{100 * width / sum(widths):.2f}%"' for place, width in enumerate(widths)}

    def row(tag: str, cells: list[str]) -> str:
        parts = (
            f'<{tag} align="{"right" if place in listing.figures else "left"}"{shares.get(place, "")}>'
            f"{_escaped(text)}</{tag}>"
            for place, text in enumerate(cells)
        )
        return f"<tr>{''.join(parts)}</tr>"

    head = f"<thead>{row('th', [*listing.header])}</thead>" if listing.header else ""
    body = "".join(row("td", [text_of(cell) for cell in cells]) for cells in listing.rows)
    return f'<table width="100%" cellspacing="0">{head}{body}</table>'


def _escaped(text: str) -> str:
    return escape(text).replace("\n", "<br>")
