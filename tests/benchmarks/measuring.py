"""Clocks, and the tables that the results are printed in."""

import statistics
import subprocess
import threading
import time
from contextlib import suppress

import psutil


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(work, repeats=5):
    """The median time, after one run to warm up."""
    work()
    return statistics.median(seconds(work) for _ in range(repeats))


def process(command):
    """The time and peak memory of a whole process, up to its end or to the line "ready"."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as child:
        watched, over = psutil.Process(child.pid), threading.Event()

        def watch():
            nonlocal peak
            with suppress(psutil.Error):
                while not over.wait(0.01):
                    peak = max(peak, watched.memory_info().rss)

        threading.Thread(target=watch).start()
        is_ready = any(line == "ready\n" for line in child.stdout)
        if not is_ready and child.wait():
            raise RuntimeError(f"{command} failed")
        took = time.perf_counter() - start
        over.set()
        child.kill()
    return took, peak


def side_by_side(*commands, repeats=5):
    """Each command's median time and memory. They take turns, so that they share any disturbance."""
    rounds = [[process(command) for command in commands] for _ in range(repeats + 1)][1:]
    return [[*map(statistics.median, zip(*runs, strict=True))] for runs in zip(*rounds, strict=True)]


def duration(value):
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.{1 if value < 0.1 else 0}f} ms"


def megabytes(value):
    return f"{value / 1e6:,.0f} MB"


def times(ratio):
    return f"{ratio:.{0 if ratio >= 10 else 1 if ratio >= 3 else 2}f}×"


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells):
    print()
    line(*cells)
    print("|---" * len(cells) + "|")
