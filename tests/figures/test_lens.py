"""The plots in percent, on log axes, coloured by group, and as agreement."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

from regworkbench.analysis.lens import Lens
from regworkbench.analysis.results import evaluate
from regworkbench.drawing.colours import PRINT
from regworkbench.drawing.picture import Plot, as_image
from regworkbench.figures.agreement import BlandAltman
from regworkbench.figures.distribution import ErrorRanges, Histogram
from regworkbench.figures.figure import GROUP_ROLES, CornerNote, Curve, Density, Level, Markers
from regworkbench.figures.scatter import ActualVsPredicted, ErrorsAgainst, NormalQuantiles, Residuals
from regworkbench.figures.ticks import Axis
from regworkbench.figures.view import CellGrid
from tests.houses import OVERASSESSED, houses
from tests.making import scored

PERCENT, LOG, COLOURED = Lens(in_percent=True), Lens(log_axes=True), Lens(coloured=True)
EVERYTHING = Lens(in_percent=True, log_axes=True, coloured=True)
SCATTERS = (
    Residuals,
    partial(ActualVsPredicted, trend=True),
    BlandAltman,
    NormalQuantiles,
    partial(ErrorsAgainst, column="actual"),
)
WITH_ZEROS = {"actual": [10, 0, 100, 0, 1000, 50], "predicted": [11, 4, 80, 0, 1050, -5]}


def grid_of(chart):
    return CellGrid.over(chart.view, 600, 300, 2)


def drawn(chart, results, kind):
    return [layer for layer in chart.figure(results, grid_of(chart)).layers if isinstance(layer, kind)]


def notes(chart, results):
    return [note.text for note in drawn(chart, results, CornerNote)]


def clicked(results, row):
    return evaluate(results.table, results.analysis.toggling(row), results)


@pytest.mark.parametrize("recipe", [Residuals, BlandAltman, NormalQuantiles, Histogram, ErrorRanges])
def test_rows_without_a_percentage_are_counted_while_they_are_in_use(recipe):
    results = scored(WITH_ZEROS, lens=PERCENT)
    chart = recipe(results)
    assert "Not shown: 2 rows with actual 0" in notes(chart, results)
    results = clicked(results, 1)
    assert "Not shown: 1 row with actual 0" in notes(
        chart if chart.serves(results) else recipe(results), results
    )


def test_points_and_bars_stand_at_their_percentages():
    results = scored(WITH_ZEROS, lens=PERCENT)
    assert drawn(Residuals(results), results, Markers)[0].y == pytest.approx([-10, 20, -5, 110])
    quantiles = drawn(NormalQuantiles(results), results, Markers)[0]
    assert quantiles.x.mean() == pytest.approx(quantiles.y.mean())
    histogram = Histogram(results)
    assert histogram.rows_in(results, histogram.bars_between(-1e9, 1e9)).tolist() == [0, 2, 4, 5]


def test_a_chart_does_not_serve_another_lens():
    results = scored(WITH_ZEROS | {"shop": [*"aabbcc"]}, group_column="shop")
    chart = Residuals(results)
    for change in ("in_percent", "log_axes", "coloured"):
        other = evaluate(results.table, results.analysis.with_lens(**{change: True}), results)
        assert not chart.serves(other)
        assert chart.has_same_data(other) == (change == "coloured")


def test_log_axes_place_what_is_above_zero_and_bend_the_trend():
    results = scored(WITH_ZEROS, lens=LOG)
    chart = ActualVsPredicted(results, trend=True)
    assert drawn(chart, results, Markers)[0].y == pytest.approx([1, 2, 3])
    assert "Not shown: 3 rows at 0 or below" in notes(chart, results)
    assert chart.pick(results, grid_of(chart), np.log10(80), 2).row == 2
    line, (trend,) = (
        stats.linregress(WITH_ZEROS["predicted"], WITH_ZEROS["actual"]),
        drawn(chart, results, Curve),
    )
    assert 10**trend.y == pytest.approx(line.intercept + line.slope * 10**trend.x)


@pytest.mark.parametrize(
    ("low", "high", "letters", "labels"),
    [
        (3e4, 5e6, 90, ["50,000", "100,000", "200,000", "500,000", "1,000,000", "2,000,000", "5,000,000"]),
        (0.004, 2000, 50, ["0.01", "0.1", "1", "10", "100", "1,000"]),
        (97, 131, 40, ["100", "110", "120", "130"]),
        (1e-250, 1e250, 45, ["1E-200", "1E-100", "1", "1E+100", "1E+200"]),
    ],
)
def test_a_log_axis_has_round_ticks(low, high, letters, labels):
    ticks = Axis(log=True).ticks(np.log10(low), np.log10(high) + 1e-9, letters, False)
    assert [tick.label for tick in ticks] == labels
    assert [10**tick.value for tick in ticks] == pytest.approx(
        [float(each.replace(",", "")) for each in labels]
    )


def test_a_log_axis_survives_any_zoom():
    random = np.random.default_rng(0)
    for low, width in zip(random.normal(0, 200, 300), 10 ** random.uniform(-13, 4, 300), strict=True):
        assert len(Axis(log=True).ticks(low, low + width, 80, False)) < 25


def test_the_trend_has_its_equation():
    results = scored({"actual": [1, 3, 5, 7], "predicted": [1, 2, 3, 4]})
    assert notes(ActualVsPredicted(results, trend=True), results) == ["actual = 2 × predicted − 1"]


@pytest.mark.parametrize("lens", [Lens(), PERCENT])
def test_the_limits_of_agreement_follow_a_click(lens):
    results = scored(data := houses(40_000), lens=lens)
    chart = BlandAltman(results)
    gaps = (data["predicted"] - data["actual"]) * (100 / data["actual"] if lens.in_percent else 1)
    (x,), (y,) = chart.clouds[0].locate(np.array([OVERASSESSED]))
    assert (x, y) == pytest.approx((58_500, gaps[OVERASSESSED]))
    gaps = np.delete(gaps, OVERASSESSED)
    levels = drawn(chart, clicked(results, OVERASSESSED), Level)
    assert [level.y for level in levels] == pytest.approx(
        gaps.mean() + np.array([1.96, 0, -1.96]) * gaps.std(ddof=1)
    )
    assert [level.text.endswith("%") for level in levels] == [lens.in_percent] * 3


def test_the_largest_groups_are_named_and_the_rest_are_other():
    shops = [f"shop {number:02}" for number in range(12) for _ in range(number + 1)]
    results = scored(
        {"actual": np.arange(78.0), "predicted": np.arange(78.0) + 1, "shop": shops},
        group_column="shop",
        lens=COLOURED,
    )
    chart = ActualVsPredicted(results)
    legend = {key.role: key.text for key in chart.figure(results, grid_of(chart)).legend if not key.as_line}
    assert [*legend.values()] == [*(f"shop {number:02}" for number in range(5, 12)), "Other (5)"]
    markers = {legend[each.role]: each.y for each in drawn(chart, results, Markers) if each.role in legend}
    assert markers["shop 11"].tolist() == [*range(66, 78)]
    assert markers["Other (5)"].tolist() == [*range(15)]


def test_a_crowd_shows_groups_in_their_shares_and_a_click_changes_one_cell():
    data = houses(100_000)
    data["shop"] = np.where(np.arange(100_000) % 5 == OVERASSESSED, "b", "a").tolist()
    results = scored(data, group_column="shop", lens=EVERYTHING)
    chart = Residuals(results)
    (before,) = drawn(chart, results, Density)
    assert before.groups[1][before.counts > 0].mean() == pytest.approx(0.2, abs=0.02)
    assert min(drawn(chart, results, Markers), key=lambda each: each.y.min(initial=0)).role == "group 2"
    (after,) = drawn(chart, clicked(results, 10), Density)
    assert np.count_nonzero((after.counts != before.counts) | (after.groups[1] != before.groups[1])) == 1
    without_b = evaluate(
        results.table, results.analysis.excluding(np.arange(OVERASSESSED, 100_000, 5)), results
    )
    (left,) = (each for each in drawn(chart, without_b, Density) if each.groups)
    assert not left.groups[1][left.counts > 0].any()


@pytest.mark.parametrize("rows", [200, 20_000])
def test_a_picture_has_each_group_in_its_colour(qapp, rows):
    group = np.arange(rows) % 8
    spread = np.random.default_rng(0).uniform(0, 0.02, rows)
    results = scored(
        {
            "actual": group * 2.0 + spread + 4 * (np.arange(rows) == 7),  # leaves room below any legend
            "predicted": group + spread[::-1],
            "shop": [f"s{each}" for each in group],
        },
        group_column="shop",
        lens=COLOURED,
    )
    chart = Residuals(results)
    image = as_image(Plot(chart, results, chart.view))[0]
    below_the_legend = np.frombuffer(image.constBits(), np.uint32)[120 * image.width() :]
    assert {PRINT.of_role(role).rgb() for role in GROUP_ROLES} <= {*np.unique(below_the_legend).tolist()}


@pytest.mark.parametrize("recipe", [*SCATTERS, Histogram, ErrorRanges])
@pytest.mark.parametrize(
    ("actual", "predicted", "excluded"),
    [
        ([5], [5], []),
        ([0, 0, 7], [1, 2, 3], [2]),
        ([-1, -2, -3], [-1, -3, 0], []),
        ([1e-300, 1e308, 2], [1e308, -1e308, 2], []),
    ],
)
def test_awkward_values_still_give_a_picture(qapp, recipe, actual, predicted, excluded):
    columns = {"actual": actual, "predicted": predicted, "shop": [""] * len(actual)}
    results = scored(columns, excluded, group_column="shop", lens=EVERYTHING)
    chart = recipe(results)
    assert np.isfinite(chart.view).all()
    assert not as_image(Plot(chart, results, chart.view))[0].isNull()
