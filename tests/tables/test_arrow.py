import numpy as np
import pyarrow as pa
import pytest

from regworkbench.tables import arrow


@pytest.mark.parametrize("kind", [str, float])
def test_a_few_rows_come_from_their_chunks_in_the_order_asked_for(kind):
    values = [*map(kind, range(70_000))]
    chunked = pa.chunked_array([values[:1000], values[1000:1001], values[1001:]])
    rows = np.array([69_999, 1000, 0, -1, 999, 1001, 1000])
    assert arrow.take(chunked, rows).to_pylist() == [None if row < 0 else values[row] for row in rows]


@pytest.mark.parametrize("spread", [1, 10**9])
def test_whole_numbers_are_coded_in_order_of_first_appearance(spread):
    codes, distinct = arrow.encoded(arrow.from_numpy(np.array([5, -1, 5, 3, -1]) * spread))
    assert (codes.tolist(), distinct.to_pylist()) == ([0, 1, 0, 2, 1], [5 * spread, -spread, 3 * spread])


@pytest.mark.parametrize("spread", [1, 1000, 10**13])
def test_many_different_numbers_are_coded_as_arrow_codes_them(spread):
    values = pa.array(np.random.default_rng(0).integers(-100_000, 100_000, 150_000) * spread)
    (codes, distinct), expected = arrow.encoded(values), values.dictionary_encode()
    assert np.array_equal(codes, expected.indices)
    assert distinct.equals(expected.dictionary)


@pytest.mark.parametrize("falling", [False, True])
def test_floats_that_differ_in_their_last_bits_are_ordered_stably(falling):
    random = np.random.default_rng(0)
    values = random.integers(-20_000, 20_000, 150_000) * (1 + random.integers(0, 3, 150_000) * 2.0**-52)
    values[random.integers(0, len(values), 60)] = [np.nan, -np.nan, -0.0, 0.0, np.inf, -np.inf] * 10
    expected = np.argsort(-values if falling else values, kind="stable")
    assert np.array_equal(arrow.order_of(values, falling), expected)
