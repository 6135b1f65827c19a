"""What several chapters' explorers share. The sliders open on the book's running example."""

from collections.abc import Mapping

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats._core.limits import Limits
from judgestats.figures.explorer import Slider, joined, steps

ITEMS = 20_000

_RATES = [*steps(0.005, 0.1, 0.005), *steps(0.11, 0.3, 0.01), *steps(0.32, 0.6, 0.02)]
_CLEARED = [*steps(0.6, 0.89, 0.01), *steps(0.9, 1, 0.005)]
POPULATION = (  # The arguments of ``screen``.
    Slider("prevalence", "True failure rate", _RATES, 0.03, "{:.1%}"),
    Slider("sensitivity", "Failures flagged (Se)", steps(0.3, 1, 0.01), 0.9, "{:.0%}"),
    Slider("specificity", "Good outputs cleared (Sp)", _CLEARED, 0.97, "{:.1%}"),
)
LABELS = Slider(
    "labels",
    "Human labels (n)",
    [50, 60, 80, 100, 120, 160, 200, 250, 300, 400, 500, 600, 800, 1000, 1200, 1600, 2400, 3200],
    400,
)


def points_wide(limits: Limits) -> Numeric:
    """An interval's width, in percentage points."""
    return 100 * (limits[2] - limits[1])


def unlucky(truth: Numeric, estimates: Mapping[str, Limits]) -> Numeric:
    """A remark on each named interval that misses the truth, for a figure of one random sample."""
    missed = {name: (truth < low) | (high < truth) for name, (_, low, high) in estimates.items()}
    return joined(
        *(np.where(miss, f" {name} misses the truth.", "") for name, miss in missed.items()),
        np.where(
            sum(1 * miss for miss in missed.values()) > 0,
            " About 1 sample in 20 is that unlucky: draw another.",
            "",
        ),
    )
