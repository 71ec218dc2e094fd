"""A quick slice of simulate.py. Its limits allow for the noise of so few runs."""

import pytest

from tests.insights import simulate

KINDS = pytest.mark.parametrize(
    "errors", [simulate.NORMAL, simulate.HEAVY, simulate.PERSISTENT], ids=lambda errors: errors.name
)


@KINDS
@pytest.mark.parametrize("rows", [20, 200])
def test_equal_models_seldom_get_a_winner(errors, rows):
    assert simulate.winner_rate(errors, rows, 200) <= 0.08


def test_a_better_model_wins():
    assert simulate.winner_rate(simulate.NORMAL, 200, 50, advantage=1.5) >= 0.95


def test_many_equal_models_seldom_get_a_winner():
    assert simulate.winner_rate(simulate.NORMAL, 100, 100, models=8) <= 0.02


@KINDS
def test_intervals_cover(errors):
    assert all(0.91 <= share <= 0.99 for share in simulate.coverage(errors, 200, 300).values())


@KINDS
@pytest.mark.parametrize("rows", [20, 200])
def test_healthy_models_seldom_get_a_warning(errors, rows):
    assert simulate.alarm_rate(errors, rows, 50) <= 0.1


@pytest.mark.parametrize("fault", simulate.FAULTS)
def test_planted_faults_are_found(fault):
    assert simulate.detection_rate(fault, simulate.NORMAL, 10) >= 0.9
