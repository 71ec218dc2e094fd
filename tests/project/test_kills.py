"""REGWORKBENCH_KILLS=50 runs the long version."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from regworkbench.folders import recovery_folder
from regworkbench.project.archive import open_project
from regworkbench.project.recovery import abandoned_work


def count_of_whole(work):
    rows = work.analysis.exclusions.rows.tolist()
    assert (rows, work.table.row_count) == ([*range(len(rows))], 20_000)
    return len(rows)


@pytest.mark.parametrize("seed", range(int(os.environ.get("REGWORKBENCH_KILLS", 3))))
def test_a_kill_loses_at_most_two_seconds_and_leaves_nothing_half_written(seed, tmp_path):
    project, log, save_every = tmp_path / "work.regwb", tmp_path / "log", (1, 40, 99_999)[seed % 3]
    command = [sys.executable, Path(__file__).with_name("busy_user.py"), project, str(save_every)]
    with log.open("w") as output, subprocess.Popen(command, stdout=output) as window:
        while not log.stat().st_size and window.poll() is None:
            time.sleep(0.05)
        time.sleep(random.Random(seed).uniform(2.1, 3.2))
        killed_at = time.time()
        assert window.poll() is None
        window.kill()
    events = [line.split() for line in log.read_text().split("\n")[:-1]]
    saved = max((int(count) for what, count, _ in events if what == "saved"), default=0)
    promised = max(int(count) for _, count, moment in events if float(moment) < killed_at - 2)

    in_project = count_of_whole(open_project(project)) if project.exists() else 0
    recovered = 0
    for found in abandoned_work(recovery_folder()):
        recovered = count_of_whole(found.load())
        found.folder.remove()
    assert in_project >= saved
    assert max(in_project, recovered) >= promised
