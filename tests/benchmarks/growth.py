"""Time and memory as the file grows, and as the clicks add up."""

from functools import partial

import psutil

from tests.benchmarks.data import MILLION, csv_file
from tests.benchmarks.measuring import duration, header, line, megabytes, process
from tests.benchmarks.processes import WINDOW, report
from tests.benchmarks.stopwatch import Stopwatch


def run():
    header("Rows", "`report --json`", "Start to plots")
    for rows in (10 * MILLION, 50 * MILLION):
        path = csv_file(rows)
        runs = process(report(path)), process([*WINDOW, path])
        line(f"{rows:,}", *(f"{duration(took)}, {megabytes(memory)}" for took, memory in runs))

    watch = Stopwatch()
    watch.load(csv_file(10 * MILLION))
    header("Clicks at 10 million rows", "Memory, with the hover index and findings")
    for done, point in enumerate(watch.some_points(2000), 1):
        watch.response(partial(watch.press, point))
        if done in (1, 500, 1000, 2000):
            watch.wait_for_findings()
            watch.wait_for_recovery_copy()
            line(f"{done:,}", megabytes(psutil.Process().memory_info().rss))
    watch.close()
