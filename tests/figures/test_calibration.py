"""What chapter 7 tells the reader to notice really happens."""

import numpy as np
import pytest

from judgestats import explore
from tests.figures.drawn import marks


def test_boldness_leaves_resolution_alone_and_no_skill_has_none():
    def captions(**settings):
        return marks(explore("honest-or-useful"), "text", **settings)[-1]["text"][1:3]

    assert captions(boldness=1)[0] == captions(boldness=4)[0]
    assert all(caption.endswith("0.000") for caption in captions(boldness=1, skill=0))


@pytest.mark.parametrize(("labels", "exposed"), [(50, False), (500, True)])
def test_only_enough_labels_expose_overconfidence(labels, exposed):
    for sample in range(1, 9):
        settings = {"labels": labels, "boldness": 2.5, "sample": sample}
        *_, error = marks(explore("noisy-diagram"), "point", **settings)
        assert (error["low"][0] > 0) == exposed


@pytest.mark.parametrize(("shape", "crossing"), [("bold", np.inf), ("bend", 1000), ("step", 0)])
def test_where_isotonic_overtakes_platt(shape, crossing):
    *_, isotonic, platt = marks(explore("platt-or-isotonic"), "line", shape=shape)
    isotonic_wins = np.less(isotonic["y"], platt["y"])
    np.testing.assert_array_equal(isotonic_wins, np.array(platt["x"]) >= crossing)


def test_boldness_changes_the_promise_but_not_what_a_workload_buys():
    promised, honest = marks(explore("send-to-people"), "line", boldness=1)
    assert promised["y"] == pytest.approx(honest["y"])
    _, bold = marks(explore("send-to-people"), "line", boldness=2.5)
    same_workload = np.interp(bold["x"], honest["x"], honest["y"])
    assert bold["y"] == pytest.approx(same_workload, abs=0.001)
