"""A planner's jobs on 2,000 items, as whole processes beside the plain pandas way, and through the window."""

import statistics
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from regworkbench.analysis.defaults import guessed_analysis
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.lens import Lens
from regworkbench.analysis.metrics import MAE
from regworkbench.analysis.results import evaluate
from regworkbench.figures.time_page import TimeChoices, time_page
from regworkbench.gui.tabs.compare import Compare
from regworkbench.gui.tabs.groups import ByGroup
from regworkbench.gui.tabs.over_time import ByTime
from regworkbench.insights.groups.scorecard import scorecard
from regworkbench.progress import no_progress
from regworkbench.tables.read.reading import read_table
from tests.benchmarks.data import FOLDER
from tests.benchmarks.measuring import duration, header, line, seconds, side_by_side, times, typical
from tests.benchmarks.processes import report
from tests.benchmarks.stopwatch import Stopwatch

ITEMS, MODELS = 2_000, ["Forecast A", "Forecast B", "Forecast C"]
FAMILY_AND_MONTH = Grouping("Family"), Grouping("Date", "month")
SCORE = f"""
errors = frame[{MODELS}].sub(frame["Actual"], axis=0)
print(errors.abs().mean(), errors.pow(2).mean() / frame["Actual"].var())
"""
BY_ITEM = f"""
from functools import partial
from utilsforecast.evaluation import evaluate
from utilsforecast.losses import mae, mase, rmse
metrics, names = [mae, rmse, partial(mase, seasonality=1)], dict(id_col="SKU", time_col="Date")
scores = evaluate(frame, metrics, {MODELS}, train_df=frame, target_col="Actual", **names)
"""
BY_MONTH = f"""
errors, months = frame[{MODELS}].sub(frame["Actual"], axis=0), frame["Date"].dt.to_period("M")
parts = {{"mae": errors.abs(), "bias": -errors, "values": frame[["Actual", {MODELS[0]!r}]]}}
scores = pd.concat(parts, axis=1).groupby(months).mean()
"""
ADDED_UP = f"""
months = frame["Date"].dt.to_period("M")
frame = frame.groupby(["Family", months]).sum(numeric_only=True)
errors = frame[{MODELS}].sub(frame["Actual"], axis=0)
scores = errors.abs().mean(), errors.pow(2).mean() / frame["Actual"].var()
"""


def panel_files(days):
    """One seeded panel as a list, with days across the top, as actuals and forecasts, and in halves."""
    paths = {
        name: FOLDER / f"panel {days} {name}.csv"
        for name in ("long", "across", "actuals", "forecasts", "early", "late")
    }
    if paths["late"].exists():
        return paths
    FOLDER.mkdir(exist_ok=True)
    random, item = np.random.default_rng(0), np.arange(ITEMS).repeat(days)
    size, dates = random.lognormal(4, 1, ITEMS)[item], pd.date_range("2022-01-01", periods=days).astype(str)
    frame = pd.DataFrame(
        {"SKU": np.char.add("K", item.astype(str)), "Family": np.char.add("F", (item % 12).astype(str))}
    )
    frame["Date"], frame["Actual"] = (
        np.tile(dates, ITEMS),
        (size * random.lognormal(0, 0.3, len(item))).round(),
    )
    for model, spread in zip(MODELS, (0.1, 0.15, 0.2), strict=True):
        frame[model] = (size * random.lognormal(0, spread, len(item))).round(1)
    across = frame.set_index(["SKU", "Family", "Date"]).rename_axis(columns="Measure").stack().unstack("Date")
    is_early = frame["Date"] < dates[days // 2]
    parts = {
        "long": frame,
        "across": across.reset_index(),
        "actuals": frame.drop(columns=MODELS),
        "forecasts": frame[["SKU", "Date", *MODELS]].sample(frac=1, random_state=0),
        "early": frame[is_early],
        "late": frame[~is_early],
    }
    for name, part in parts.items():
        part.to_csv(paths[name], index=False)
    return paths


def jobs(paths):
    """For each job: our command, and the pandas script."""

    def read(name, dates=None):
        return f"pd.read_csv({str(paths[name])!r}, parse_dates={dates})"

    return {
        "Days across the top": (
            report(paths["across"]),
            f"frame = {read('across')}.set_index(['SKU', 'Family', 'Measure']).stack().unstack('Measure')"
            + SCORE,
        ),
        "Join on two keys": (
            [*report(paths["actuals"]), "--join", paths["forecasts"]],
            f"frame = {read('actuals')}.merge({read('forecasts')}, on=['SKU', 'Date'], validate='1:1')"
            + SCORE,
        ),
        "Append": (
            [*report(paths["early"]), "--append", paths["late"]],
            f"frame = pd.concat([{read('early')}, {read('late')}]).drop_duplicates(['SKU', 'Date'])" + SCORE,
        ),
        "Add up by family and month": (
            [*report(paths["long"]), "--add-up-by", "Family", "--add-up-by", "Date:month"],
            f"frame = {read('long', ['Date'])}{ADDED_UP}print(scores)",
        ),
        "MAE, RMSE and MASE by item, beside utilsforecast": (
            [*report(paths["long"]), "--group", "SKU", "--metric", "mase"],
            f"frame = {read('long', ['Date'])}{BY_ITEM}print(scores.to_json())",
        ),
    }


def scorecard_by_item(results):
    """Every figure of the Groups page."""
    pinned = results.analysis.with_lens(pinned=("rmse", "mase"))
    card = scorecard(evaluate(results.table, pinned, results), Grouping("SKU"))
    return card.figures(card.measures(), card.lines())


def trend(results):
    return time_page(results, TimeChoices(MAE, "month"), no_progress)


def added_up(results):
    return evaluate(results.table, replace(results.analysis, add_up_by=FAMILY_AND_MONTH), results)


def from_a_loaded_table(paths):
    """Each run of ours starts from a table that has just been opened, so that it reuses nothing."""

    def ours(work, path):
        table = read_table(path)
        table.dates("Date")
        return seconds(partial(work, evaluate(table, guessed_analysis(table))))

    header("From a loaded table", "300,000 rows", "pandas", "3 million rows", "pandas")
    frames = {path: pd.read_csv(path, parse_dates=["Date"]) for path in paths}
    for name, work, script in (
        ("MAE, RMSE and MASE by item, beside utilsforecast", scorecard_by_item, BY_ITEM),
        ("MAE, bias and totals by month", trend, BY_MONTH),
        ("Add up by family and month", added_up, ADDED_UP),
    ):
        cells = []
        for path, frame in frames.items():
            took = statistics.median(ours(work, path) for _ in range(3))
            theirs = typical(lambda script=script, frame=frame: exec(script, {"pd": pd, "frame": frame}), 3)
            cells += [duration(took), f"{duration(theirs)} ({times(theirs / took)})"]
        line(name, *cells)


def through_the_window(paths):
    watch = Stopwatch()
    header("In the window, 3 million rows", "Time", "Longest stall", "Then a click")
    line("Open days across the top", *map(duration, watch.load(paths["across"])), "")
    line("Open the list", *map(duration, watch.load(paths["long"])), duration(watch.clicks(15)[0]))
    plain = watch.results.analysis.grouped_by(Grouping("Family"))
    views = {
        "Errors in percent": replace(plain, lens=Lens(in_percent=True)),
        "Log axes": replace(plain, lens=Lens(log_axes=True)),
        "Colour by family": replace(plain, lens=Lens(coloured=True)),
        "Pin sMAPE, MASE and COD": replace(plain, lens=Lens(pinned=("smape", "mase", "cod"))),
        "Add up by family and month": replace(plain, add_up_by=FAMILY_AND_MONTH),
        "Back to the rows": plain.grouped_by(Grouping("SKU")),
    }
    for name, analysis in views.items():
        took = watch.job(partial(watch.session.edit, name, lambda _, analysis=analysis: analysis))
        line(name, *map(duration, took), duration(watch.clicks(15)[0]))
    for page in (ByGroup, ByTime, Compare):
        line(page.title, *map(duration, watch.job(partial(watch.workspace.show_page, page))), "")
    watch.close()


def run():
    sizes = [jobs(panel_files(days)) for days in (150, 1500)]
    header("`report --json`", "300,000 rows", "pandas script", "3 million rows", "pandas script")
    for name in sizes[0]:
        cells = []
        for command, script in (size[name] for size in sizes):
            peer = [sys.executable, "-c", f"import pandas as pd\n{script}"]
            (ours, _), (theirs, _) = side_by_side(command, peer, repeats=3)
            cells += [duration(ours), f"{duration(theirs)} ({times(theirs / ours)})"]
        line(name, *cells)
    from_a_loaded_table([panel_files(days)["long"] for days in (150, 1500)])
    through_the_window(panel_files(1500))
