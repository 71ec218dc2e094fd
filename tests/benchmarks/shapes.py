"""Inputs of awkward shapes, through the window and the command line."""

import os
import subprocess
import sys

import numpy as np

from tests.benchmarks.data import MILLION, csv_file, workbook
from tests.benchmarks.measuring import duration, header, line, side_by_side, times
from tests.benchmarks.peers import script
from tests.benchmarks.processes import report
from tests.benchmarks.stopwatch import Stopwatch
from tests.benchmarks.zooming import hover_time


def measure(watch, name, path, exclusions=0, with_command_line=True):
    opening, stall = watch.load(path)
    if exclusions:
        watch.session.exclude(
            np.sort(np.random.default_rng(1).choice(watch.results.counts.total, exclusions, False))
        )
        watch.wait_for_findings()
    cells = [*map(duration, (opening, stall, hover_time(watch), watch.clicks(15)[0]))]
    watch.window.bench.document.adopt(None)
    if with_command_line:
        (ours, _), (theirs, _) = side_by_side(report(path), script("pandas", path), repeats=3)
        cells += [duration(ours), f"{duration(theirs)} ({times(theirs / ours)})"]
    line(name, *cells, *[""] * (6 - len(cells)))


def run():
    watch = Stopwatch()
    header("Input", "Open", "Longest stall", "Hover", "Click", "`report --json`", "pandas script")
    measure(watch, "25 models, 1 million rows", csv_file(MILLION, "25 models"))
    measure(watch, "2,000 columns, 5,000 rows", csv_file(5000, "2,000 columns"))
    measure(watch, "Workbook, 200,000 rows", workbook(200_000))
    for shape in ("an export", "heavy tails", "mostly identical", "sorted"):
        measure(watch, f"{shape.capitalize()}, 10 million rows", csv_file(10 * MILLION, shape))
    measure(watch, "100,000 of 10 million rows excluded", csv_file(10 * MILLION), 100_000, False)
    watch.close()
    subprocess.run([sys.executable, "-m", __name__], env=os.environ | {"QT_SCALE_FACTOR": "2"}, check=True)


if __name__ == "__main__":
    sharp = Stopwatch()
    measure(sharp, "Display at 200%, 10 million rows", csv_file(10 * MILLION), with_command_line=False)
    sharp.close()
