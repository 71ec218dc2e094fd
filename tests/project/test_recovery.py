import stat
import sys
from pathlib import Path

import pytest

from regworkbench.errors import UserError
from regworkbench.project.recovery import Keeper, abandoned_work
from regworkbench.project.work import Work
from regworkbench.tables import read_table
from tests.making import SALARIES, scored, write_csv


@pytest.fixture
def root(tmp_path):
    return tmp_path / "recovery"


@pytest.fixture
def work(tmp_path):
    results = scored(read_table(write_csv(tmp_path / "pay.csv", SALARIES)), [4])
    return Work(results.table, results.analysis)


def keeping(root, work):
    keeper = Keeper(root, pytest.fail)
    keeper.keep(work)
    keeper.wait()
    return keeper


def crashed(root, work):
    keeping(root, work)._folder.release()
    return next(abandoned_work(root))


def test_living_windows_keep_their_work_to_themselves_and_tidy_up(root, work):
    first, second = keeping(root, work), keeping(root, work)
    assert [*abandoned_work(root)] == []
    first.close()
    assert len([*root.glob("*/project.json")]) == 1
    second.close()
    assert [*root.iterdir()] == []


def test_abandoned_work_is_offered_to_one_window_and_needs_no_source(root, work):
    found = crashed(root, work)
    Path(work.table.source.path).unlink()
    assert [*abandoned_work(root)] == []
    assert (found.name, found.load().analysis) == ("pay.csv", work.analysis)
    found.folder.remove()
    assert [*root.iterdir()] == []


def test_before_the_table_is_copied_only_the_unchanged_source_will_do(root, work):
    found = crashed(root, work)
    (found.folder.path / "table.parquet").unlink()
    assert found.load().analysis == work.analysis
    write_csv(Path(work.table.source.path), {name: values[::-1] for name, values in SALARIES.items()})
    with pytest.raises(UserError, match="has changed"):
        found.load()
    found.folder.release()


@pytest.mark.skipif(sys.platform == "win32", reason="the user's profile folder is private there")
def test_only_the_owner_can_read_it(root, work):
    keeper = keeping(root, work)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (root, *root.rglob("*"))} == {0o700, 0o600}
    keeper.close()


def test_a_failure_is_reported(root, work):
    root.write_text("a file where the folder should be")
    failures = []
    keeper = Keeper(root, failures.append)
    keeper.keep(work)
    keeper.wait()
    keeper.close()
    assert len(failures) == 1
