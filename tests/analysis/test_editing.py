from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from regworkbench.analysis.choices import Analysis, Model
from regworkbench.analysis.exclusions import BLOCK_ROWS, Exclusions
from regworkbench.analysis.filters import DateRange, NumberRange, Values
from regworkbench.analysis.history import History, State
from regworkbench.analysis.residuals.largest import LISTED, largest_errors
from regworkbench.analysis.results import evaluate
from regworkbench.errors import UserError
from tests.making import SALARIES, every_metric, noisy, scored


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_gives_bit_for_bit_what_a_fresh_evaluation_gives(seed):
    random, rows = np.random.default_rng(seed), 2 * BLOCK_ROWS + 500
    data = noisy(rows, seed)
    data["actual"][[5, BLOCK_ROWS]] = 1e15, np.nan
    results = scored(data)
    history, sets, largest = History((State(results.table, results.analysis),)), [set()], None
    for _ in range(40):
        some = [5, *random.integers(0, rows, random.choice([0, 3, 9000])).tolist()]
        move = random.choice(["exclude", "restore", "toggle", "undo", "redo"])
        if move in ("undo", "redo"):
            history = history.undone() if move == "undo" else history.redone()
        else:
            now, analysis = sets[history.cursor], history.now.analysis
            after, expected = {
                "exclude": (analysis.excluding(some), now | set(some)),
                "restore": (analysis.restoring(some), now - set(some)),
                "toggle": (analysis.toggling(some[-1]), now ^ {some[-1]}),
            }[move]
            if expected != now:
                sets = [*sets[: history.cursor + 1], expected]
            history = history.after(after, move)
        results = evaluate(results.table, history.now.analysis, results)
        assert every_metric(results) == every_metric(scored(data, sorted(sets[history.cursor])))
        largest, used = largest_errors(results, largest), np.flatnonzero(results.used())
        assert (
            largest.rows.tolist()
            == used[np.argsort(-abs(results.errors(used)), kind="stable")][:LISTED].tolist()
        )


def test_excluding_again_keeps_a_reason_unless_another_is_given():
    exclusions = Exclusions().adding([7, 3], "typo").adding([3, 4]).adding([7], "fault")
    assert dict(zip(exclusions.rows.tolist(), exclusions.reasons, strict=True)) == {
        3: "typo",
        4: "",
        7: "fault",
    }
    assert exclusions.restoring([3, 4, 7]) == Exclusions()


def test_every_row_has_exactly_one_status():
    columns = {"actual": [1, np.nan, 3, 4, 5, 6], "predicted": [1.0] * 6, "shop": [*"aabbaa"]}
    results = scored(columns, excluded=[1, 2, 4], filters=(Values("shop", ("a",)),))
    assert str(results.counts) == "6 rows: 2 used, 1 excluded, 1 skipped, 2 filtered out"
    assert results.statuses(np.arange(6)).tolist() == [0, 2, 3, 3, 1, 0]


@pytest.mark.parametrize(
    ("condition", "rows", "text"),
    [
        (NumberRange("year", 2020, 2021), [1, 2], "year is from 2020 to 2021"),
        (NumberRange("year", None, 2019), [0], "year is up to 2019"),
        (
            DateRange("day", date(2024, 1, 2), date(2024, 1, 3)),
            [1, 2],
            "day is from 2024-01-02 to 2024-01-03",
        ),
        (Values("shop", ("", "b")), [1, 3], "shop is (blank) or b"),
    ],
)
def test_filters(condition, rows, text):
    days = ["2024-01-01 10:00", "2024-01-02 00:00", "2024-01-03 23:59", "2024-01-04 00:00", ""]
    columns = {
        **SALARIES,
        "year": [2019, 2020, 2021, 2022, np.nan],
        "day": days,
        "shop": ["a", "", "a", "b", "c"],
    }
    assert np.flatnonzero(scored(columns, filters=(condition,)).used()).tolist() == rows
    assert str(condition) == text


def test_nothing_left_is_refused_with_its_cause():
    with pytest.raises(UserError, match="every row"):
        scored(SALARIES, excluded=range(5))
    with pytest.raises(UserError, match="actual is from 99 on"):
        scored(SALARIES, filters=(NumberRange("actual", 99, None),))


def test_a_column_is_never_compared_with_itself():
    analysis = Analysis("a", (Model("b", 3), Model("c")))
    assert analysis.with_actual("c") == Analysis("c", (Model("b", 3),))
    assert analysis.with_predicted("a") == analysis.swapped() == Analysis("b", (Model("a", 3),))
    assert analysis.with_predicted("c") == replace(analysis, shown=1)


def test_models_that_are_not_shown_catch_up_with_any_run_of_clicks_bit_for_bit():
    random = np.random.default_rng(0)
    names = ["predicted", "second", "third"]
    columns = {name: random.normal(size=70_000) for name in ("actual", *names)}
    results = scored(columns, models=tuple(map(Model, names)))
    for step, row in enumerate(random.integers(70_000, size=30).tolist()):
        analysis = replace(results.analysis.excluding([row], ""), shown=step // 7 % 3)
        results = evaluate(results.table, analysis, results)
        if step % 9 == 8:
            afresh = evaluate(results.table, analysis)
            assert [each.sums for each in results.scores] == [each.sums for each in afresh.scores]
            assert results.counts == afresh.counts
