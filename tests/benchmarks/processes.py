"""Whole processes: the command line, and the start of the window."""

import sys
from pathlib import Path

from tests.benchmarks.data import FOLDER, MILLION, csv_file
from tests.benchmarks.measuring import duration, header, line, megabytes, side_by_side, times
from tests.benchmarks.peers import script

WINDOW = [sys.executable, Path(__file__).with_name("first_paint.py")]


def report(path, *options):
    return [sys.executable, "-m", "regworkbench", "report", path, "--json", *options]


def compared(name, ours, *others):
    """Each other's ratio is its time, or its memory, over ours."""
    (time, memory), *theirs = side_by_side(ours, *others)
    cells = (f"{duration(t)} ({times(t / time)}), {megabytes(m)} ({times(m / memory)})" for t, m in theirs)
    line(name, f"{duration(time)}, {megabytes(memory)}", *cells)


def run():
    header("`report --json`, rows", "Ours", "pandas + scikit-learn", "polars")
    for rows in (10_000, MILLION, 10 * MILLION):
        path = csv_file(rows)
        compared(f"{rows:,}", report(path), script("pandas", path), script("polars", path))

    header("Start to", "Ours", "Peer")
    compared("An empty window, beside a bare PySide6 one", WINDOW, script("bare window"))
    small = csv_file(1000)
    compared("Plots of 1,000 rows, beside the pandas script", [*WINDOW, small], script("pandas", small))
    compared("Plots of 10 million rows, beside the pandas script", [*WINDOW, path], script("pandas", path))

    forms = ("decimal commas", "currency", "Windows-1252")
    header("`report --json`", "Clean file", *forms)
    compared("10 million rows", report(path), *(report(csv_file(10 * MILLION, form)) for form in forms))

    header("`report --output`", "10,000 rows", "10 million rows")
    pdf = FOLDER / "report.pdf"
    compared("PDF", report(csv_file(10_000), "--output", pdf), report(path, "--output", pdf))
    print(f"\nThe larger PDF has {pdf.stat().st_size / 1000:,.0f} kB.")
