"""Families that no rule was tuned on. One that is used for tuning belongs in families.py."""

from functools import partial

import numpy as np

from tests.insights.families import (
    FIRST_MONDAY,
    autoregressive,
    changed,
    crossed,
    in_thousands,
    labels,
    one_model,
    one_row_off,
    reordered,
    unit_mean_noise,
)
from tests.insights.trials import (
    Family,
    equal_models,
    fault,
    healthy,
    wrongly_finds,
    wrongly_warns,
)


def _two_models(actual, draw_errors, advantage):
    return {
        "actual": actual,
        "model_a": actual - draw_errors() / advantage,
        "model_b": actual - draw_errors(),
    }


def patients(random, advantage=1):
    """45 patients with 1 to about 25 visits on dates of their own, in order of date. The RMSE is 5."""
    patient = np.repeat(np.arange(45), random.geometric(1 / 6, 45))
    rows = len(patient)
    day = np.concatenate([random.choice(700, count, replace=False) for count in np.bincount(patient)])
    columns = {"Patient ID": 10400 + 7 * patient, "Visit date": FIRST_MONDAY + day} | _two_models(
        random.normal(75, 15, 45)[patient] + random.normal(0, 6, rows),
        lambda: random.normal(0, 4, 45)[patient] + random.normal(0, 3, rows),
        advantage,
    )
    return reordered(columns, np.argsort(day, kind="stable"))


def specimens(random, advantage=1):
    """40 specimens measured three times, with nearly the same error each time. The RMSE is 2.5."""
    replicate, specimen = crossed(3, 40)
    return {"Sample": labels("S-", specimen), "Replicate": replicate + 1} | _two_models(
        random.uniform(20, 60, 40)[specimen],
        lambda: random.normal(0, 2.4, 40)[specimen] + random.normal(0, 0.7, 120),
        advantage,
    )


def resamples(random, advantage=1):
    """25 random test sets, each a quarter of 100 cases. The RMSE is 13."""
    case = np.concatenate([np.sort(random.choice(100, 25, replace=False)) for _ in range(25)])
    return {"rowIndex": case + 1, "Resample": labels("Resample", crossed(25, 25)[0] + 1)} | _two_models(
        random.normal(300, 45, 100)[case],
        lambda: random.normal(0, 12, 100)[case] + random.normal(0, 5, 625),
        advantage,
    )


def stores(random, advantage=1):
    """12 stores over 52 weeks. A model's persistent miss of a week is shared by all stores."""
    store, week = crossed(12, 52)
    sales = random.lognormal(9, 0.6, 12)[store] * unit_mean_noise(random, 0.2, 624)
    return {"Store": labels("Store ", store), "Week ending": FIRST_MONDAY + 7 * week + 5} | _two_models(
        sales,
        lambda: sales * (0.05 * autoregressive(random, 52, 0.5)[week] + random.normal(0, 0.05, 624)),
        advantage,
    )


def yields(random, advantage=1):
    """150 batches, of which each model misses one in twelve by five times as much."""
    return {"Batch": labels("B", range(150))} | _two_models(
        random.normal(80, 6, 150),
        lambda: random.normal(size=150) * np.where(random.random(150) < 1 / 12, 5, 1),
        advantage,
    )


def claims(random):
    """3,000 policies, of which about one in seven has a claim of a skewed size."""
    age, cover = random.integers(18, 80, 3000), random.integers(3, size=3000)
    frequency = (0.07 + 0.4 * np.exp((18 - age) / 12)) * unit_mean_noise(random, 0.4, 3000)
    severity = np.array([900, 1800, 3200])[cover]
    return {
        "Policy number": 700_000 + np.arange(3000),
        "Driver age": age,
        "Cover": np.array(["Basic", "Standard", "Premium"])[cover],
        "Actual loss": random.gamma(1.5 * random.poisson(frequency), severity / 1.5).round(2),
        "Predicted loss": (frequency * severity).round(2),
    }


def retail(random, share_of_promotions=1):
    """3 stores and 6 products over 52 weeks. Counts are negative binomial, and promotions double them."""
    week, item = crossed(52, 18)
    promoted = random.random(936) < 0.12
    mean = random.lognormal(3.8, 0.9, 18)[item] * (1 + 0.25 * np.cos(week * np.pi / 26)) * (1 + promoted)
    return {
        "Week": FIRST_MONDAY + 7 * week,
        "Store": np.array(["Leeds", "York", "Hull"])[item // 6],
        "Product": labels("Item ", item % 6),
        "Promotion": np.where(promoted, "Yes", "No"),
        "Actual": random.poisson(mean * random.gamma(30, 1 / 30, 936)),
        "Forecast": (mean * np.where(promoted, share_of_promotions, 1)).round(1),
    }


def exam_marks(random, offset=0):
    """180 pupils, with marks out of 100. One teacher predicts `offset` too high, and one too low."""
    mean, teacher = 100 * random.beta(6, 3.5, 180), np.arange(180) // 30
    return {
        "Pupil": labels("Pupil ", range(180)),
        "Teacher": np.array(["Adams", "Baker", "Chen", "Diaz", "Evans", "Fox"])[teacher],
        "Attendance": random.integers(70, 101, 180),
        "Actual mark": (100 * random.beta(0.45 * mean, 45 - 0.45 * mean)).round(),
        "Predicted mark": (mean + offset * np.array([0, 1, 0, 0, -1, 0])[teacher]).round(),
    }


def assays(random, noisy_by=1, drift=0):
    """120 samples over three decades with a CV of 6%. Analyser C is `noisy_by` times that; A and B drift."""
    mean, analyser = 10 ** random.uniform(0, 3, 120), random.integers(3, size=120)
    spread = 0.06 * np.where(analyser == 2, noisy_by, 1)
    return {
        "Sample ID": labels("L", range(120)),
        "Analyser": np.array(["A", "B", "C"])[analyser],
        "Measured": (mean * unit_mean_noise(random, spread, 120)).round(3),
        "Predicted": (mean * (1 + drift * np.array([1, -1, 0])[analyser])).round(3),
    }


def calls(random, share_of_saturdays=1):
    """Half a year of daily calls, with quiet weekends."""
    day = np.arange(182)
    mean = 400 * np.array([1.3, 1.1, 1, 1, 0.9, 0.45, 0.25])[day % 7] * unit_mean_noise(random, 0.1, 182)
    return {
        "Day": FIRST_MONDAY + day,
        "Actual calls": random.poisson(mean * unit_mean_noise(random, 0.04, 182)),
        "Forecast calls": (mean * np.where(day % 7 == 5, share_of_saturdays, 1)).round(),
    }


def quarter_ahead(random, with_lag=True):
    """The best possible forecast, three months ahead, of 8 persistent series over 36 months."""
    item, month = crossed(8, 36)
    level = np.array([0.15 * autoregressive(random, 39, 0.85) for _ in range(8)])
    size = random.lognormal(7, 0.7, 8)[item]
    return {
        "Material": labels("M", item),
        "Period": np.datetime64("2022-01") + month,
        **({"Lag": np.full(288, 3)} if with_lag else {}),
        "Actual": (size * (1 + level[item, month + 3])).round(),
        "Forecast": (size * (1 + 0.85**3 * level[item, month])).round(),
    }


def branches(random):
    """15 branches over 12 months, whose forecasts know nothing but the branch's size."""
    month, branch = crossed(12, 15)
    size = random.lognormal(11, 1, 15)[branch]
    return {
        "Month": np.datetime64("2024-01") + month,
        "Branch": labels("Branch ", branch),
        "Actual": (size * unit_mean_noise(random, 0.1, 180)).round(),
        "Forecast": (size * unit_mean_noise(random, 0.07, 180)).round(),
    }


def exchange_rate(random):
    """A random walk, whose best forecast adds a little news to the last value."""
    news = random.normal(0, 0.002, 250)
    rate = 1.1 + np.cumsum(news + random.normal(0, 0.005, 250))
    return {
        "Date": np.busday_offset(FIRST_MONDAY, np.arange(250)),
        "Actual": rate,
        "Forecast": np.append(1.1, rate[:-1]) + news,
    }


def _largest_slips(columns):
    return columns["Actual"] * np.where(np.arange(936) == columns["Forecast"].argmax(), 10, 1)


def _wandering(random):
    columns = quarter_ahead(random)
    return columns | {"Forecast": (columns["Forecast"] * unit_mean_noise(random, 0.15, 288)).round()}


VERDICTS = (
    equal_models("Patients with uneven, dated visits", patients),
    equal_models("Specimens in triplicate", specimens),
    equal_models("Random test sets", resamples),
    equal_models("Stores that share each week's miss", stores),
    equal_models("Batches, outliers excluded", yields, excludes_outliers=True),
)
CLUSTERED = (
    one_model("One model of patients", patients, 5),
    one_model("One model of specimens", specimens, 2.5),
    one_model("One model in random test sets", resamples, 13),
)
HEALTHY = (
    healthy(
        "Insurance claims", claims, fault("In thousands", in_thousands(claims, "Predicted loss"), "scale")
    ),
    healthy(
        "Weekly retail with promotions",
        retail,
        fault("Promotions 30% low", partial(retail, share_of_promotions=0.7), "group_bias", "Promotion"),
        fault("One row off", one_row_off(retail), "lag"),
        fault("A slipped digit", changed(retail, "Actual", _largest_slips), "dominant_rows"),
    ),
    healthy(
        "Exam marks",
        exam_marks,
        fault("Two teachers 8 marks off", partial(exam_marks, offset=8), "group_bias", "Teacher"),
    ),
    healthy(
        "Assays with a constant CV",
        assays,
        fault("Two analysers 8% off", partial(assays, drift=0.08), "group_bias", "Analyser"),
        fault("One 4 times as noisy", partial(assays, noisy_by=4), "weak_spot", "Analyser"),
    ),
    healthy(
        "Daily calls",
        calls,
        fault("Saturdays 20% low", partial(calls, share_of_saturdays=0.8), "group_bias", "Saturday"),
    ),
    healthy(
        "Best 3-month forecast, with a lag",
        quarter_ahead,
        fault("Noise added to the forecast", _wandering, "baseline"),
    ),
    healthy("Best 3-month forecast, no lag", partial(quarter_ahead, with_lag=False)),
)
MISLEADING = (
    Family(
        "Retail with skill in each item",
        retail,
        (wrongly_finds("pooled"),),
        planted=(fault("Pooled branches", branches, "pooled"),),
    ),
    Family("Best forecast of an exchange rate", exchange_rate, (wrongly_warns("lag"),)),
    Family(
        "A staff count chosen as the forecast of calls",
        changed(calls, "Forecast calls", lambda _: 20.0 + np.arange(182) % 11),
        (wrongly_finds("scale"),),
    ),
)
