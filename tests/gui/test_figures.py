"""Figures as they come out: the text of an SVG is measured, to find any that overlaps or is cut."""

from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QByteArray, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from regworkbench.analysis.filters import Values
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.lens import Lens
from regworkbench.analysis.metrics import MAE, R2, RMSE
from regworkbench.drawing.axes import ticks_for
from regworkbench.drawing.canvas import Canvas
from regworkbench.drawing.colours import PRINT
from regworkbench.drawing.frame import draw_heading, font_of_size, heading_lines
from regworkbench.drawing.picture import PRESETS, Plot, Size, as_image, as_svg
from regworkbench.errors import UserError
from regworkbench.figures.agreement import BlandAltman
from regworkbench.figures.distribution import Histogram
from regworkbench.figures.figure import GROUP_ROLES, Figure, Key, Markers
from regworkbench.figures.groups import GroupBars
from regworkbench.figures.publishing import Wording, caption
from regworkbench.figures.scatter import ActualVsPredicted, ErrorsAgainst, Residuals
from regworkbench.figures.ticks import Axis
from regworkbench.figures.view import View
from regworkbench.gui.plot.pane import PlotPane
from regworkbench.insights.groups.scorecard import scorecard
from tests import awkward_tables
from tests.gui.test_sharing import from_plot_menu
from tests.making import noisy, pdf_texts, scored

JOURNAL = PRESETS["Journal column"]


def texts_in(svg):
    """Each line of text, with the box that its letters fill."""
    found = []
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g"):
        for text in group.iterfind("{*}text"):
            font = font_of_size(round(float(text.get("font-size"))))
            font.setBold(text.get("font-weight") == "700")
            box = QFontMetricsF(font).tightBoundingRect(text.text)
            box.translate(float(text.get("x")), float(text.get("y")))
            matrix = map(float, group.get("transform").removeprefix("matrix(").rstrip(")").split(","))
            found.append((text.text, QTransform(*matrix).mapRect(box).adjusted(0.5, 0.5, -0.5, -0.5)))
    return found


def overlaps(texts):
    return [
        (one, other) for (one, box), (other, next_box) in combinations(texts, 2) if box.intersects(next_box)
    ]


def laid_out(plot):
    """The figure's text, once it is known that none overlaps or is cut."""
    texts, page = texts_in(as_svg(plot)), QRectF(QPointF(), plot.size.units)
    assert not overlaps(texts)
    assert not [text for text, box in texts if "…" in text or not page.contains(box)]
    return " ".join(text for text, _ in texts)


def plot_of(recipe, results, **choices):
    chart = recipe(results)
    return Plot(chart, results, chart.view, **choices)


@pytest.mark.parametrize("name", awkward_tables.TABLES)
def test_no_text_overlaps_or_is_cut_in_any_plot_and_preset(user, tmp_path, name):
    user.open(awkward_tables.write(name, tmp_path))
    tabs, charts = user.workspace.tabs, []
    for index in filter(tabs.isTabVisible, range(tabs.count())):
        tabs.setCurrentIndex(index)
        user.settle()
        charts += [
            pane.chart for pane in user.window.findChildren(PlotPane) if pane.isVisible() and pane.chart
        ]
    results = user.session.results
    worst = np.sort(np.argsort(-abs(results.errors(slice(None))))[:4])
    wording = Wording(statistics=(MAE, RMSE, R2), labelled=worst)
    assert len(charts) >= 3
    for chart in (*charts, BlandAltman(results)):
        for size in PRESETS.values():
            assert "RMSE = " in laid_out(Plot(chart, results, chart.view, wording, size))


@pytest.mark.parametrize("size", PRESETS.values())
def test_actual_against_predicted_is_square_with_equal_axes_even_when_zoomed(qapp, size):
    plot = replace(plot_of(ActualVsPredicted, scored(noisy(50)), size=size), view=View(60, 100, 80, 140))
    inside = as_image(replace(plot, size=size._replace(dpi=72)))[1].plot
    assert inside.width() == pytest.approx(inside.height())
    ticks = [(text, box) for text, box in texts_in(as_svg(plot)) if text.isdecimal()]
    below = [text for text, box in ticks if box.top() > inside.bottom()]
    assert below == [text for text, box in ticks if box.right() < inside.left()]
    assert {"60", "140"} <= {*below}


@pytest.mark.parametrize("recipe", [ActualVsPredicted, Residuals, BlandAltman, Histogram])
@pytest.mark.parametrize("rows", [40, 4000])
def test_every_mark_is_in_the_legend(qapp, recipe, rows):
    figure = as_image(plot_of(recipe, scored(noisy(rows), [1, 2])))[1].figure
    marks = [each for each in figure.layers if not isinstance(each, Markers) or len(each.x)]
    roles = {each.role for each in marks if hasattr(each, "role") and len(getattr(each, "left", [0]))}
    assert {"main", "excluded", "reference"} <= roles <= {key.role for key in figure.legend}


def test_a_figure_states_its_filter_exclusions_and_adding_up(qapp):
    columns = {**noisy(600), "shop": [f"s{row % 300}" for row in range(600)]}
    kept = Values("shop", tuple(f"s{shop}" for shop in range(200)))
    results = scored(columns, [0], filters=(kept,), add_up_by=(Grouping("shop"),)).scored()
    assert caption(results) in laid_out(plot_of(Residuals, results, size=JOURNAL))
    for part in ("1 excluded", "200 filtered out", "200 totals", "each “shop”", "s4 or one of 195 others"):
        assert part in caption(results)


def test_labels_of_points_on_one_spot_stand_apart_or_are_counted(qapp):
    results = scored({"actual": [5.0] * 30 + [0, 10], "predicted": [5.0] * 30 + [1, 9]})
    plot = plot_of(ActualVsPredicted, results, wording=Wording(labelled=np.arange(30)), size=JOURNAL)
    written = laid_out(plot).count("Row ")
    assert written >= 10
    assert written + as_image(plot)[1].labels_left_out == 30


@pytest.mark.parametrize("size", PRESETS.values())
def test_every_group_is_named_on_either_axis_and_in_the_legend(qapp, size):
    names = [f"Household goods aisle {letter}" for letter in "ABCDEFGHIJKL"]
    results = scored({**noisy(120), "aisle": names * 10})
    bars = plot_of(lambda each: GroupBars(each, scorecard(each, Grouping("aisle")), MAE), results, size=size)
    points = plot_of(lambda each: ErrorsAgainst(each, "aisle"), results, size=size)
    coloured = scored({**noisy(80), "aisle": names[:8] * 10}, group_column="aisle", lens=Lens(coloured=True))
    for plot, wanted in (
        (bars, names),
        (points, names),
        (plot_of(Residuals, coloured, size=size), names[:8]),
    ):
        text = laid_out(plot)
        assert not [name for name in wanted if name not in text]


@pytest.mark.parametrize("lines", [1, 2, None])
def test_a_legend_keeps_off_its_title_however_low_the_heading(qapp, lines):
    keys = tuple(Key(f"Household {number}", role) for number, role in enumerate(GROUP_ROLES[:4]))
    figure, font = Figure("Actual vs predicted", Axis(), Axis(), (), keys, "Category"), font_of_size(13)
    height = (lines or heading_lines(figure, font, 330)) * QFontMetricsF(font).height()
    svg, generator = QByteArray(), QSvgGenerator()
    generator.setOutputDevice(buffer := QBuffer(svg))
    with QPainter(generator) as painter:
        painter.setFont(font)
        draw_heading(painter, QRectF(0, 0, 330, height), figure, PRINT)
    texts = texts_in(bytes(buffer.data().data()))
    assert texts[0][0].startswith("Actual")
    assert not overlaps(texts)
    assert lines or [text for text, _ in texts[2:]] == [key.text for key in keys]


def test_the_labels_of_limits_move_away_from_points(qapp):
    size = np.array([*np.linspace(10, 30, 300), 100])
    error = np.array([*np.random.default_rng(0).normal(0, 1, 300), 0])
    plot = plot_of(BlandAltman, scored({"actual": size + error, "predicted": size}))
    inside = as_image(plot)[1].plot
    canvas, (x, y) = Canvas(QPainter(), inside, plot.view, PRINT), plot.chart.clouds[0].locate(np.arange(301))
    points = [*map(QPointF, canvas.across(x), canvas.down(y))]
    boxes = [box for text, box in texts_in(as_svg(plot)) if text.startswith(("Upper", "Lower"))]
    assert len(boxes) == 2
    assert not [point for point in points for box in boxes if box.contains(point)]


def test_errors_that_cancel_out_have_a_mean_of_zero(qapp):
    results = scored({"actual": [0.1, 0.2, 0.7], "predicted": [0.3, 0.3, 0.4]})
    assert "Mean 0" in dict(texts_in(as_svg(plot_of(BlandAltman, results))))


def test_a_size_that_leaves_no_plot_is_refused(qapp):
    with pytest.raises(UserError, match="no room"):
        as_svg(plot_of(Residuals, scored(noisy(9)), size=Size(40, 40, 48, 72)))


@pytest.fixture
def dialog(user, tmp_path):
    user.open(awkward_tables.write("five_rows", tmp_path))
    user.session.select(np.array([3]))
    user.settle()
    user.overview.fit.menu.show_at(user.window.pos())
    user.overview.fit.menu.hide()
    user.overview.fit.menu.actions()[-1].trigger()
    return user.dialog


def test_a_journal_figure_has_its_size_and_dpi(user, dialog, tmp_path):
    assert dialog.titles["Left axis"].text() == "Measured"
    assert not dialog.preview.pixmap().isNull()
    user.pick(dialog.preset, "Journal")
    user.press("Save")
    user.choose_file(tmp_path / "figure")
    image = QImage(str(tmp_path / "figure.png"))
    assert (image.width(), image.height(), round(image.dotsPerMeterX() * 0.0254)) == (2008, 2362, 600)
    assert user.dialog is None


def test_the_users_words_stay_text_in_a_pdf(user, dialog, tmp_path):
    user.type(dialog.titles["Title"], "<b>R&D</b> $x$")
    user.type(dialog.titles["Left axis"], "")
    user.pick(dialog.format, "PDF")
    user.press("Save")
    user.choose_file(tmp_path / "figure")
    (page,) = pdf_texts(tmp_path / "figure.pdf")
    assert "<b>R&D</b> $x$" in page
    assert "Labelled" in page
    assert "Measured" not in page


def test_too_many_pixels_are_refused_at_once_but_not_as_vectors(user, dialog):
    dialog.dpi.setValue(2400)
    assert "limit of 50 million" in dialog.note.text()
    assert not dialog.confirm.isEnabled()
    user.pick(dialog.format, "SVG")
    user.press("Copy")
    assert b'width="320mm"' in QApplication.clipboard().mimeData().data("image/svg+xml").data()
    QApplication.clipboard().clear()


def test_a_figure_is_never_saved_over_the_source(user, tmp_path):
    user.open(source := awkward_tables.write("five_rows", tmp_path))
    before = source.read_bytes()
    (tmp_path / "link.png").hardlink_to(source)
    from_plot_menu(user, "Export figure…")
    user.press("Save")
    user.choose_file(tmp_path / "link")
    user.answer("Replace it")
    user.answer("OK")
    assert source.read_bytes() == before
    assert user.dialog.windowTitle() == "Export figure"


def test_the_next_figure_has_the_same_size_format_and_statistics_but_its_own_titles(user, dialog):
    dialog.wide.setValue(123)
    user.pick(dialog.format, "SVG")
    dialog.statistics.item(2).setCheckState(Qt.CheckState.Checked)
    user.type(dialog.titles["Title"], "Figure 1")
    user.press("Copy")
    from_plot_menu(user, "Export figure…")
    again = user.dialog
    assert (again.wide.value(), again.high.value(), again.format.value) == (123, 180, "SVG")
    assert again._chosen().wording.statistics == (RMSE,)
    assert again.titles["Title"].text() == "Actual vs predicted"


def test_long_names_that_differ_at_the_end_are_told_apart_on_an_axis(user):
    names = tuple(f"Organic wholegrain breakfast cereal, family pack {size}" for size in (12, 24))
    labels = [
        tick.label
        for tick in ticks_for(Axis(names=names), -1.5, 0.5, 300, QFontMetricsF(font_of_size(12)), True)
    ]
    assert [(label[:7], label[-7:]) for label in labels] == [("Organic", "pack 12"), ("Organic", "pack 24")]
