"""Seeded tables like those that people bring. In a healthy one, the prediction is the conditional mean.

python -m tests.insights.families [--runs 100] [--show] [PART_OF_A_NAME ...]
"""

import argparse
import math
from collections import Counter
from functools import partial

import numpy as np
from scipy import signal, special, stats

from tests.insights.trials import (
    ANY_WARNING,
    Family,
    covers,
    equal_models,
    fault,
    healthy,
    rates_in,
    with_variants,
    wrongly_finds,
    wrongly_warns,
)

FIRST_MONDAY = np.datetime64("2024-01-01")


def labels(prefix, numbers):
    return np.array([f"{prefix}{number:03}" for number in numbers])


def autoregressive(random, count, persistence):
    """A stationary AR(1) series with a standard deviation of 1."""
    shocks = random.normal(size=count)
    shocks[1:] *= math.sqrt(1 - persistence**2)
    return signal.lfilter([1], [1, -persistence], shocks)


def unit_mean_noise(random, spread, count):
    """Log-normal factors with a mean of 1."""
    return random.lognormal(-(spread**2) / 2, spread, count)


def crossed(outer, inner):
    """Two columns of positions with every pair, of which the second changes faster."""
    return np.repeat(np.arange(outer), inner), np.tile(np.arange(inner), outer)


def reordered(columns, order):
    return {name: values[order] for name, values in columns.items()}


def changed(draw, name, change):
    """A generator whose column `name` is `change` of the columns that `draw` makes."""
    return lambda random: (columns := draw(random)) | {name: change(columns)}


def one_row_off(draw, name="Forecast"):
    return changed(draw, name, lambda columns: np.append(np.nan, columns[name][:-1]))


def in_thousands(draw, name="Forecast"):
    return changed(draw, name, lambda columns: columns[name] / 1000)


def alone(draw):
    """One sound model with the errors of "model_a". Of two, the luckier is shown, which biases coverage."""

    def one_model(random):
        columns = draw(random)
        mean, first = columns.pop("actual"), columns.pop("model_a")
        del columns["model_b"]
        return columns | {"actual": mean + (mean - first), "predicted": mean}

    return one_model


def subjects(random, order="subject", advantage=1):
    """30 subjects with 10 visits. Each model misjudges a subject alike at every visit; its RMSE is 10."""
    subject, visit = crossed(30, 10)
    actual = random.normal(140, 18, 30)[subject] + random.normal(0, 8, 300)
    first, second = (random.normal(0, 8, 30)[subject] + random.normal(0, 6, 300) for _ in range(2))
    columns = {
        "subject": labels("P", subject),
        "visit": visit + 1,
        "sex": random.choice(["F", "M"], 30)[subject],
        "age": random.integers(30, 80, 30)[subject],
        "actual": actual,
        "model_a": actual - first / advantage,
        "model_b": actual - second,
    }
    keys = {"subject": subject, "visit": visit, "chance": random.random(300), "actual": actual}
    return reordered(columns, np.argsort(keys[order], kind="stable"))


def cross_validation(random, advantage=1):
    """60 cases in 10 repeats of 5 folds. A case's error hardly changes between repeats; the RMSE is 5."""
    repeat, place = crossed(10, 60)
    case = np.concatenate([random.permutation(60) for _ in range(10)])
    actual = random.normal(50, 12, 60)[case]
    first, second = (random.normal(0, 4.8, 60)[case] + random.normal(0, 1.4, 600) for _ in range(2))
    return {
        "repeat": labels("Repeat", repeat + 1),
        "fold": labels("Fold", place // 12 + 1),
        "id": case + 1,
        "actual": actual,
        "model_a": actual - first / advantage,
        "model_b": actual - second,
    }


def two_valuations(random, advantage=1):
    """300 houses, valued by two models with heavy-tailed errors in proportion to the price."""
    price = random.lognormal(12.8, 0.5, 300)
    first, second = (0.07 * random.standard_t(4, 300) for _ in range(2))
    return {
        "region": random.choice(["North", "South", "East", "West"], 300),
        "actual": price.round(),
        "model_a": (price * (1 + first / advantage)).round(),
        "model_b": (price * (1 + second)).round(),
    }


def prices(random):
    area, district = random.lognormal(4.7, 0.4, 500), random.integers(5, size=500)
    mean = 3000 * area * np.array([0.6, 0.8, 1, 1.4, 2.2])[district]
    return {
        "District": np.array(["Docks", "Mill", "Station", "Park", "Old town"])[district],
        "Area": area.round(),
        "Bedrooms": np.clip(area // 35, 1, 7).astype(int),
        "Year built": random.integers(1920, 2020, 500),
        "Actual price": (mean * unit_mean_noise(random, 0.15, 500)).round(-2),
        "Predicted price": mean.round(),
    }


def hourly_load(random, mondays_low_by=0):
    """Eight weeks, with persistent errors of 2% of the load."""
    day, hour = crossed(56, 24)
    temperature = 8 + 4 * autoregressive(random, len(day), 0.99) - 3 * np.cos(hour * np.pi / 12)
    mean = (4500 - 1100 * np.cos((hour - 2) * np.pi / 12) - 60 * temperature) * np.where(day % 7 > 4, 0.85, 1)
    return {
        "Timestamp": FIRST_MONDAY + np.arange(len(day)).astype("timedelta64[h]"),
        "Temperature": temperature.round(1),
        "Actual MW": (mean * (1 + 0.02 * autoregressive(random, len(day), 0.8))).round(),
        "Forecast MW": (mean - mondays_low_by * (day % 7 == 0)).round(),
    }


def panel(random, by_month=False):
    """25 items of very different sizes over 24 months, each with its own season, and errors of 12%."""
    item, month = crossed(25, 24)
    season = 1 + 0.3 * np.sin(month * np.pi / 6 + random.uniform(0, 2 * np.pi, 25)[item])
    mean = random.lognormal(5.5, 1, 25)[item] * season * unit_mean_noise(random, 0.15, 600)
    columns = {
        "SKU": labels("K", item),
        "Category": np.array(["Frozen", "Dairy", "Bakery", "Drinks"])[item % 4],
        "Month": np.datetime64("2023-01") + month,
        "Actual": (mean * unit_mean_noise(random, 0.12, 600)).round(),
        "Forecast": mean.round(1),
    }
    return reordered(columns, np.argsort(month if by_month else item, kind="stable"))


def wind_power(random):
    """30 days by the hour. Output lies between 0 and 50 MW, and is least certain halfway."""
    speed = 8 * np.exp(0.4 * autoregressive(random, 720, 0.9))
    share = 0.02 + 0.96 * special.expit((speed - 9) / 1.5)
    rank = special.ndtr(autoregressive(random, 720, 0.6))
    return {
        "Time": FIRST_MONDAY + np.arange(720).astype("timedelta64[h]"),
        "Wind speed": speed.round(1),
        "Measured power": (50 * stats.beta.ppf(rank, 25 * share, 25 * (1 - share))).round(2),
        "Forecast power": (50 * share).round(2),
    }


def _nights_high(columns):
    return columns["Forecast power"] * np.where(np.arange(720) % 24 < 6, 1.3, 1)


def sparse_demand(random):
    """20 parts over 40 weeks. About two thirds of the counts are zero."""
    part, week = crossed(20, 40)
    mean = random.lognormal(-1.2, 0.8, 20)[part] * unit_mean_noise(random, 0.6, 800)
    return {
        "Part": labels("SP", part),
        "Week": FIRST_MONDAY + 7 * week,
        "Actual": random.poisson(mean),
        "Forecast": mean.round(3),
    }


def fortnight_ahead(random, with_cutoff=True):
    """Every 14 days, the best possible forecast of the next 14 of a persistent series."""
    cutoff, step = crossed(20, 14)
    cutoff, day = 14 * cutoff, 14 * cutoff + step + 1
    level = 40 * autoregressive(random, 281, 0.95)
    columns = {"cutoff": FIRST_MONDAY + cutoff} if with_cutoff else {}
    return columns | {
        "date": FIRST_MONDAY + day,
        "actual": 500 + level[day],
        "forecast": 500 + level[cutoff] * 0.95 ** (step + 1),
    }


def one_step_ahead(random, share_kept=0.8, header="forecast"):
    """An AR(1) series of 0.8, for which keeping that share of the last value is the best forecast."""
    level = 15 * autoregressive(random, 201, 0.8)
    return {
        "date": FIRST_MONDAY + np.arange(200),
        "actual": 100 + level[1:],
        header: 100 + share_kept * level[:-1],
    }


def river_flow(random):
    """Two years of flow, forecast from the day before and the day's rain."""
    rain = (random.random(731) < 0.25) * random.gamma(2, 4, 731)
    noise = np.log(unit_mean_noise(random, 0.12, 731))
    log_flow = 2.5 + signal.lfilter([1], [1, -0.88], 0.035 * (rain - 2) + noise)
    return {
        "Date": FIRST_MONDAY + np.arange(731),
        "Rain (mm)": rain.round(1),
        "Observed": np.exp(log_flow).round(2),
        "Simulated": np.exp(log_flow - noise).round(2),
    }


def regions(random, offset=0):
    """Errors have a standard deviation of 10. North is too high by `offset`, and South too low."""
    region, mean = random.integers(4, size=200), random.normal(200, 40, 200)
    return {
        "Region": np.array(["North", "South", "East", "West"])[region],
        "Channel": random.choice(["Web", "Shop", "Phone"], 200),
        "Actual": mean + random.normal(0, 10, 200),
        "Predicted": mean + offset * np.array([1, -1, 0, 0])[region],
    }


def pooled_series(random):
    """Six series of different sizes, whose forecasts know only the size."""
    series, year = crossed(6, 25)
    size = 10 * 3.0**series
    return {
        "Series": labels("S", series),
        "Year": 1998 + year,
        "Actual": size * random.normal(1, 0.08, 150),
        "Forecast": size * random.normal(1, 0.05, 150),
    }


def unrelated(random):
    return {"actual": random.normal(25, 4, 200), "predicted": random.normal(440, 30, 200)}


def under_shooting(random):
    """A model fitted on logarithms, which gives the median of a skewed amount: 0.61 of its mean."""
    median = random.lognormal(6, 0.7, 300)
    return {"actual": median * random.lognormal(0, 1, 300), "predicted": median}


def mostly_zero_amounts(random):
    chance = random.uniform(0.03, 0.2, 1000)
    return {
        "actual": (random.random(1000) < chance) * random.gamma(2, 750, 1000),
        "predicted": 1500 * chance,
    }


def stacked_series(random):
    """Two sound forecasts of the same days, one below the other, with no column to tell them apart."""
    mean = np.concatenate([size * (1 + 0.2 * autoregressive(random, 90, 0.9)) for size in (10, 40)])
    return {
        "date": FIRST_MONDAY + crossed(2, 90)[1],
        "actual": mean * unit_mean_noise(random, 0.08, 180),
        "predicted": mean,
    }


def worked_out_columns(random):
    columns = regions(random)
    actual, miss = columns["Actual"], np.abs(columns["Actual"] - columns["Predicted"])
    return columns | {
        "Status": np.where(miss > 12, "Review", "Fine"),
        "Closer": np.where(miss < np.abs(random.normal(0, 10, 200)), "ours", "theirs"),
        "Size band": np.array(["Small", "Medium", "Large"])[np.digitize(actual, [170, 230])],
        "Attainment": actual / columns["Predicted"],
    }


def _slipped_digit(columns):
    return columns["Actual"] * np.where(np.arange(len(columns["Actual"])) == 17, 10, 1)


def _district_low(columns):
    return columns["Predicted price"] * np.where(columns["District"] == "Park", 0.85, 1)


def _wandering(random):
    columns = fortnight_ahead(random)
    return columns | {"forecast": columns["forecast"] + random.normal(0, 35, 280)}


def one_model(name, draw, deviation):
    """For errors that are normal with this standard deviation."""
    intervals = covers("MAE", deviation * math.sqrt(2 / math.pi)), covers("RMSE", deviation)
    return Family(name, alone(draw), (*intervals, ANY_WARNING))


VERDICTS = (
    *(
        equal_models(f"Subjects, sorted by {order}", partial(subjects, order=order))
        for order in ("subject", "visit", "chance", "actual")
    ),
    equal_models("Repeated cross-validation", cross_validation),
    equal_models("One model's outliers excluded", two_valuations, excludes_outliers=True),
)
CLUSTERED = (
    one_model("One model of subjects", partial(subjects, order="visit"), 10),
    one_model("One model in repeated cross-validation", cross_validation, 5),
)
HEALTHY = (
    healthy(
        "Healthy prices",
        prices,
        fault(
            "One district 15% low", changed(prices, "Predicted price", _district_low), "group_bias", "Park"
        ),
    ),
    healthy(
        "Healthy hourly load",
        hourly_load,
        fault("Mondays 200 MW low", partial(hourly_load, mondays_low_by=200), "group_bias", "Monday"),
    ),
    healthy(
        "Healthy panel",
        panel,
        fault("Panel by item, one row off", one_row_off(panel), "lag"),
        fault("Panel by month, one row off", one_row_off(partial(panel, by_month=True)), "lag"),
    ),
    healthy(
        "Healthy sparse demand",
        sparse_demand,
        fault("Sparse demand in thousands", in_thousands(sparse_demand), "scale"),
    ),
    healthy(
        "Healthy wind power",
        wind_power,
        fault("Nights 30% high", changed(wind_power, "Forecast power", _nights_high), "group_bias"),
    ),
    healthy(
        "Healthy regions",
        regions,
        fault("Opposite regions", partial(regions, offset=10), "group_bias"),
        fault("A slipped digit", changed(regions, "Actual", _slipped_digit), "dominant_rows"),
    ),
    healthy(
        "Best 14-day forecast, with a cutoff",
        fortnight_ahead,
        fault("Noise added to the forecast", _wandering, "baseline"),
    ),
    healthy("Best 14-day forecast, no cutoff", partial(fortnight_ahead, with_cutoff=False)),
    healthy("River flow", river_flow, fault("A day late", one_row_off(river_flow, "Simulated"), "lag")),
)
MISLEADING = (
    Family(
        "A panel with skill in each item",
        panel,
        (wrongly_finds("pooled"),),
        planted=(fault("Pooled series", pooled_series, "pooled"),),
    ),
    Family("Unrelated columns", unrelated, (wrongly_finds("scale"),)),
    Family("An under-shooting model", under_shooting, (wrongly_finds("scale"),)),
    Family("The right mean of mostly zeros", mostly_zero_amounts, (wrongly_finds("scale"), ANY_WARNING)),
    Family("Best one-step forecast", one_step_ahead, (wrongly_warns("lag"),)),
    Family(
        "A forecast named as naive",
        partial(one_step_ahead, share_kept=1, header="naive forecast"),
        (wrongly_warns("lag"),),
    ),
    Family("Stacked series with no ID", stacked_series, (wrongly_finds("lag"),)),
    Family("Columns worked out from the errors", worked_out_columns, (wrongly_finds("weak_spot"),)),
    Family(
        "Echoes of a slipped digit",
        changed(regions, "Actual", _slipped_digit),
        (wrongly_warns("baseline"), wrongly_finds("weak_spot")),
    ),
)
FAMILIES = with_variants((*VERDICTS, *CLUSTERED, *HEALTHY, *MISLEADING))


def print_rates(family, runs, show):
    """With `show`, also what was said of the last table."""
    digests = list(family.digests(runs))
    rates = [
        f"{outcome.label} {rate:.0%}{'' if outcome.is_met_by(rate) else ' MISSED'}"
        for outcome, rate in rates_in(digests, family.outcomes).items()
    ]
    warnings = Counter(each.kind for said in digests for each in said.findings if each.warning)
    print(f"{family.name}: {', '.join(rates)}; warnings {dict(warnings)}", flush=True)
    if show:
        print("", digests[-1].comparison.verdict, *(each.text for each in digests[-1].findings), sep="\n  ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[""], metavar="PART_OF_A_NAME")
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--show", action="store_true", help="print what is said of the last table")
    arguments = parser.parse_args()
    for family in FAMILIES:
        if any(name.lower() in family.name.lower() for name in arguments.names):
            print_rates(family, arguments.runs, arguments.show)
