import numpy as np
import pytest

from judgestats import gaming, screen
from judgestats.figures.reporting import simulated_year, two_stories, winners_failing
from tests.figures.drawn import marks


def test_both_stories_give_the_same_dashboard():
    product, judge = screen(0.03 + 0.0485 / 0.87, 0.9, 0.97), screen(0.03, 0.9, 0.92)
    assert product.flagged == pytest.approx(judge.flagged)
    (rows,) = marks(two_stories, "point", flagged=judge.flagged)
    assert rows["x"] == pytest.approx([product.ppv, judge.ppv])


def test_the_loophole_curve_matches_simulated_rewrites():
    rng, shape = np.random.default_rng(0), (20_000, 8)
    fails, loophole = rng.random(shape) < 0.3, rng.random(shape) < 1 / 30
    flags = rng.random(shape) < np.where(fails, 0.9, 0.03)
    curve = gaming.best_of_n(np.where(loophole, 0, 0.5 + flags / 2), fails | loophole)
    assert winners_failing(curve.n, 1 / 30) == pytest.approx(curve.fails, abs=0.01)


def test_the_simulated_year_changes_in_week_27():
    year = simulated_year(screen(0, 1, 1), screen(1, 1, 1))
    assert [week.flagged for week in year.values()] == [0] * 26 + [20_000] * 26
    assert [*year][26] == "week 27"
