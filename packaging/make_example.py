"""Write resources/examples/deliveries.csv: made-up orders with a few typing errors and one weak region."""

from pathlib import Path

import numpy as np
import pandas as pd

ORDERS = 2000
random = np.random.default_rng(2027)
day = np.sort(random.integers(0, 365, ORDERS))
region = random.choice(["North", "South", "East", "West", "Coast"], ORDERS, p=[0.24, 0.24, 0.2, 0.2, 0.12])
distance = random.gamma(5, 1.9, ORDERS).round(1)
traffic, winter = random.normal(0, 3, ORDERS), 3 * np.cos(2 * np.pi * day / 365)
expected = 14 + 2.6 * distance + winter + traffic
actual = (expected + random.normal(0, 2.6, ORDERS) * np.where(region == "Coast", 2, 1)).round(1)
actual[[412, 1088, 1731]] += [60, 80, 50]
actual[[97, 1500]] = np.nan

pd.DataFrame(
    {
        "Order ID": [f"D-{number}" for number in range(10_001, 10_001 + ORDERS)],
        "Date": np.datetime64("2026-01-01") + day,
        "Region": region,
        "Distance (km)": distance,
        "Actual time (min)": actual.round(1),
        "Traffic forecast": (expected + random.normal(0, 1.2, ORDERS)).round(1),
        "Distance forecast": (14 + 2.6 * distance + random.normal(0, 1, ORDERS)).round(1),
        "Planner estimate": (expected + random.normal(3, 4, ORDERS)).round().astype(int),
    }
).to_csv(Path(__file__).parent.parent / "resources/examples/deliveries.csv", index=False, lineterminator="\n")
