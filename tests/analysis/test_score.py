import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from regworkbench.analysis.metrics import MEDIAN_AE, METRICS
from regworkbench.analysis.results import evaluate
from regworkbench.analysis.scoring.medians import median_between
from regworkbench.cache import Cache
from regworkbench.progress import Cancelled
from tests.making import noisy, scored

MANY = 120_001
SHAPES = {
    "distinct": lambda random: random.lognormal(size=MANY),
    "mostly zero": lambda random: random.poisson(0.2, MANY) * 1.0,
    "two halves": lambda random: np.arange(MANY) % 2 * 1.0,
    "sorted": lambda random: np.arange(MANY) / 7,
    "constant": lambda random: np.ones(MANY),
}


@pytest.mark.parametrize("excluded", [[], [4]])
@pytest.mark.parametrize("weights", [None, "even", "one heavy"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_median_of_many_rows_is_exact(shape, weights, excluded):
    random = np.random.default_rng(0)
    sizes, repeats = SHAPES[shape](random), np.ones(MANY, int)
    if weights:
        repeats = random.integers(0, 4, MANY)
    if weights == "one heavy":  # the sample misses it, and so brackets the wrong values
        repeats[sizes.argmax()] = 100_000
    columns = {"actual": sizes + 8, "predicted": np.full(MANY, 8.0), "w": repeats}
    score = scored(columns, excluded, weight_column="w" if weights else None).score
    repeats = np.where(np.isin(np.arange(MANY), excluded), 0, repeats)
    assert MEDIAN_AE.of(score) == np.median(np.repeat(columns["actual"] - 8, repeats))


@pytest.mark.parametrize(("low", "high", "found"), [(2, 3, 2.5), (0, 9, 2.5), (3, 4, None), (1, 2, None)])
def test_a_bracket_that_misses_the_median_says_so(low, high, found):
    assert median_between([(np.array([4.0, 1]), None), (np.array([3.0, 2]), None)], low, high) == found


def test_the_median_copies_few_of_the_rows():
    score = scored(noisy(1_000_000), [0]).score
    tracemalloc.start()
    MEDIAN_AE.of(score)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * score.rows


def test_the_arrays_are_those_of_the_used_rows():
    columns = noisy(40_000) | {"w": np.arange(40_000.0)}
    found = scored(columns, [1, 30_000], weight_column="w").score.arrays()
    rows = np.delete(np.arange(40_000), [1, 30_000])
    assert np.array_equal(found, [rows, *(values[rows] for values in columns.values())])


@pytest.mark.parametrize("metric", METRICS, ids=lambda metric: metric.key)
def test_a_metric_is_instant_unless_it_reads_the_rows_which_it_does_once(metric):
    score, reads = scored(noisy(2000)).score, []
    watched = replace(score, chunks=lambda: reads.append(1) or score.chunks())
    metric.of(watched)
    first = len(reads)
    metric.of(watched)
    assert (metric.instant, len(reads)) == (not first, first)


def test_a_click_keeps_the_score_before_exclusions():
    results = scored(noisy(50))
    assert evaluate(results.table, results.analysis.toggling(3), results).before.score is results.score


def test_a_cache_computes_once_for_threads_that_ask_together():
    cache, started, release, found = Cache(), threading.Event(), threading.Event(), []

    def slow():
        started.set()
        release.wait(10)
        return "first"

    threads = [
        threading.Thread(target=lambda compute=compute: found.append(cache.get("name", compute)))
        for compute in (slow, lambda: "second")
    ]
    threads[0].start()
    started.wait(10)
    threads[1].start()
    threads[1].join(0.05)
    assert cache.get("other", lambda: "no wait") == "no wait"
    release.set()
    for thread in threads:
        thread.join()
    assert found == ["first", "first"]


def test_a_cache_renews_a_value_whose_inputs_changed_and_survives_a_cancel():
    def cancel():
        raise Cancelled

    cache = Cache()
    with pytest.raises(Cancelled):
        cache.get("name", cancel)
    assert [cache.get("name", lambda n=n: n, depends_on=n // 2) for n in range(4)] == [0, 0, 2, 2]


def test_rows_without_weight_are_counted_alike_wherever_they_stand():
    columns = noisy(40_000)
    weights = np.ones(40_000)
    weights[:20_000] = 0
    score = scored({**columns, "weight": weights}, weight_column="weight").score
    assert score.sums.percentages[:2] == (40_000, 20_000)
