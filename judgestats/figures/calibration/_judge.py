"""The simulated judge, and the slider and axes that go with it."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit, ndtri

from judgestats._core.inputs import Floats, Numeric, Seed
from judgestats.figures.charts import Axis
from judgestats.figures.explorer import Slider

RATE, SKILL, BOLD = 0.2, 2.0, 2.5
BOLDNESS = Slider(
    "boldness", "Boldness (1 is honest)", [0.4, 0.6, 0.8, 1, 1.25, 1.5, 2, 2.5, 3, 4], BOLD, "{:g}"
)
DIAGRAM = Axis("Stated chance of failure", (0, 1)), Axis("Share that fail", (0, 1))


def simulated_judge(
    items: int, *, boldness: float = BOLD, failure_rate: float = RATE, rng: Seed = 0
) -> tuple[Floats, NDArray[np.bool_]]:
    """A judge's stated probabilities, and which items fail.

    The judge sees noisy evidence, works out the log-odds that it warrants when a fifth of all
    items fail, and multiplies them by ``boldness``.
    """
    rng = np.random.default_rng(rng)
    fails = rng.random(items) < failure_rate
    return expit(boldness * _warranted(rng.normal(size=items), fails, SKILL)), fails


def _warranted(noise: Floats, fails: Numeric, skill: float) -> Floats:
    return np.asarray(logit(RATE) + skill * (noise + skill * (fails - 0.5)))


def population(boldness: float, skill: float = SKILL) -> tuple[Floats, Floats]:
    """The true and stated chances of 10,000 evenly spread items, in order: a sample of no luck."""
    sides = [(round(10_000 * RATE), 1), (round(10_000 * (1 - RATE)), 0)]
    parts = [_warranted(ndtri((np.arange(n) + 0.5) / n), fails, skill) for n, fails in sides]
    odds = np.sort(np.concatenate(parts))
    return expit(odds), expit(boldness * odds)
