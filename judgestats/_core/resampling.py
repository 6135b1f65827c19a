"""One bootstrap, by item or by cluster, for any statistic that is a function of totals.

Each item contributes a row of terms, and the statistic is computed from their totals. Rubin's
Bayesian bootstrap gives every item a random, exponential weight. What such weights do to a sum has
known moments, so the limits are worked out and nothing is drawn.

Resampling alone cannot imagine a kind of item that the sample missed, which is how the percentile
bootstrap fails on rare labels. So the lower limit gets an imagined item that lowers the statistic,
and the upper limit gets one that raises it.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from judgestats._core import clusters as grouping
from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Floats, Numeric
from judgestats._core.limits import share, z_score

# Takes totals along the last axis, which may be complex, and gives NaN where it is undefined.
# Doubling every total must leave it unchanged.
Statistic: TypeAlias = Callable[[Floats], Numeric]

# A small sample can miss a kind of gross error altogether. One of this size shows any kind that
# makes up 1.5% of the items, 95 times in 100.
_ENOUGH_TO_SEE = 200
_MOST_SKEW = 4  # Beyond this, Wilson and Hilferty's cube no longer follows a gamma's tail.


class Terms(NamedTuple):
    """A statistic's terms, with a column for each total.

    Attributes
    ----------
    rows, imagined
        The terms of the items that were seen, and of every kind of item that might have been.
    graded
        Which imagined items are errors that come in sizes, of which a large sample shows the range.
    blunders
        The terms of errors that are never ruled out, however far beyond that range they lie.
    """

    rows: Floats
    imagined: Floats
    graded: NDArray[np.bool_]
    blunders: Floats


def one_less_ratio(totals: Floats) -> Numeric:
    """One minus observed over expected disagreement, which are the first two totals."""
    return 1 - share(totals[..., 0], np.maximum(totals[..., 1], 0))


def difference(statistic: Statistic) -> Statistic:
    """``statistic`` of the first half of the totals, minus that of the second half."""
    return lambda totals: np.subtract(*map(statistic, np.split(totals, 2, axis=-1)))


def bootstrap(
    terms: Terms,
    name: str,
    level: float,
    *,
    counts: Floats,
    codes: grouping.Codes | None,
    statistic: Statistic = one_less_ratio,
    bounds: tuple[float, float] = (-1, 1),
    notes: tuple[str, ...] = (),
) -> Estimate:
    """The statistic as an Estimate. ``counts`` and ``codes`` are those of ``mean_estimate``."""
    rows, imagined, graded, blunders = terms
    z, n, totals = z_score(level), round(counts.sum()), counts @ rows
    value, gradient = _with_gradient(statistic, totals)
    value = 0.0 if abs(value) < 1e-13 else min(value, bounds[1])  # Both are rounding error.
    seen, pulls, doubt = rows @ gradient, imagined @ gradient, small_sample_doubt(n)
    if graded.any():  # As the sample grows, these shrink to the most influential item in it.
        errors = np.abs(pulls) * graded
        smallest = errors.min(where=errors > 1e-9 * errors.max(), initial=math.inf)
        worst = max(np.abs(seen).max(), smallest)
        plausible = share(worst, errors * (errors > worst), empty=1)
        imagined, pulls = imagined * (doubt + (1 - doubt) * plausible)[:, None], pulls * plausible
    effect = stretch = 1.0
    if codes is not None:
        codes = np.unique(codes, return_inverse=True)[1]
        rows = np.column_stack([np.bincount(codes, column) for column in rows.T])
        counts = np.ones(len(rows))
        # An imagined item brings with it as many others as tend to move as one.
        effect = grouping.cautious_design_effect(seen, codes, None)
        stretch = _few_cluster_stretch(len(rows), level)
    rows = np.concatenate([rows, effect * imagined])
    # As many blunders as a sample can miss altogether: 3.7 at 95%.
    blundered = statistic(totals - math.log((1 - level) / 2) * effect * blunders) - value
    # Adding the two reaches in cubes covers samples with a few small blunders. A difference has
    # blunders on both sides, so it adds the shorter reach only as that becomes cheap.
    added = 1 if blundered.max() <= 0 else max(1 - _ENOUGH_TO_SEE / n, 0)

    def reach(sign: int) -> float:
        # The imagined item shrinks from a whole one, in a tiny sample, to Jeffreys' half. Each kind
        # shares in it by the root of its pull. On skewed scores, equal shares cover only 90%, and
        # shares by the pull itself are a fifth wider than is needed.
        pull = np.sqrt(np.maximum(sign * pulls, 0))
        weights = np.concatenate([counts, pull * ((1 + doubt) / 2 / (pull.sum() or 1))])
        move = sign * (_quantile(statistic, rows, weights, sign * z) - value)
        if math.isnan(move) or stretch == math.inf:
            return math.inf
        shorter, longer = sorted([max(stretch * move, 0), max(0, *sign * blundered)])
        return math.cbrt(longer**3 + added * shorter**3)

    low = max(value - reach(-1), min(bounds[0], value))
    high = min(value + reach(1), bounds[1])
    unit = "item" if codes is None else "cluster"
    method = f"Bayesian bootstrap by {unit}, in closed form, with an imagined item"
    notes += grouping.few_clusters_notes(codes)
    return Estimate(value, low, high, level, method, n, notes, name)


def small_sample_doubt(n: int) -> float:
    """How far to allow for errors worse than any seen: 1 with no items, fading smoothly to 0."""
    return max(1 - (n / _ENOUGH_TO_SEE) ** 2, 0)


def _with_gradient(statistic: Statistic, totals: Floats) -> tuple[float, Floats]:
    """The value, and its slope in each total by a complex step, which loses no digits."""
    step = 1e-100
    nudged = statistic(totals + np.eye(len(totals)) * (step * 1j))
    return float(nudged[0].real), nudged.imag / step


def _quantile(statistic: Statistic, rows: Floats, weights: Floats, z: float) -> float:
    """The statistic's quantile at the normal score ``z``, when each weight is a gamma variable.

    To first order it is a weighted sum of influences, which is taken to be a gamma variable of the
    same skew. The weights are tilted until that sum is at its quantile, and the statistic is
    computed there, as in DiCiccio and Efron's (1992) ABC interval.
    """
    influence = rows @ _with_gradient(statistic, weights @ rows)[1]
    squares = weights * influence**2
    if (spread := math.sqrt(squares.sum())) > 0:
        skew = min(max(2 * float(squares @ influence) / spread**3, -_MOST_SKEW), _MOST_SKEW)
        # Wilson and Hilferty's (1931) cube, multiplied out so that the skew can be zero.
        root = z - skew / 6
        score = root * (1 + root * skew / 6 + (root * skew) ** 2 / 108)
        weights = weights * np.maximum(1 + score / spread * influence, 0)
    return float(statistic(weights @ rows))


def _few_cluster_stretch(clusters: int, level: float) -> float:
    """Student's allowance for few clusters, and Mancl and DeRouen's (2001) for their leverage."""
    t = grouping.t_score(clusters - 1, level)
    return t / z_score(level) * clusters / max(clusters - 1, 1)
