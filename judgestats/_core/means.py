"""The one interval for a share, for a mean between a floor and a ceiling, and for a skewed mean."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.clusters import Codes, cautious_design_effect, few_clusters_notes
from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Floats, check_confidence
from judgestats._core.limits import (
    Limits,
    jeffreys_limits,
    jeffreys_upper,
    matching_share,
    share,
    z_score,
)

_LONGEST_SCALE = 11  # Marks out of ten.
# Jeffreys's limits narrow because a count cannot pass its trials. Scores get no such credit.
_ENDLESS_TRIALS = 1e6


def share_estimate(
    count: float, n: float, *, name: str, confidence_level: float, notes: tuple[str, ...] = ()
) -> Estimate:
    """``count`` out of ``n`` independent items, with the limits that every plain share gets."""
    limits = share(count, n), *jeffreys_limits(count, n, confidence_level)
    return Estimate(*limits, confidence_level, "Jeffreys", round(n), notes, name, percent=True)


def mean_estimate(
    values: NDArray[Any],
    name: str,
    level: float,
    *,
    counts: Floats | None = None,
    weights: Floats | None = None,
    codes: Codes | None = None,
    events: float | None = None,
    bounds: tuple[float, float] = (0, 1),
    notes: tuple[str, ...] = (),
    percent: bool = True,
) -> Estimate:
    """The mean of ``values``, which must lie within ``bounds``. With no values it is NaN.

    Each value stands for ``counts`` independent items, or is one item in the cluster that ``codes``
    gives. ``weights`` are sampling weights, in any scale. ``events`` is for the design effect.
    """
    level, ones = check_confidence(level), np.ones(len(values))
    counts, weights = ones if counts is None else counts, ones if weights is None else weights
    limits: Limits = (math.nan, *bounds)
    if len(values):
        effect = 1.0
        if codes is not None:
            effect = cautious_design_effect(values, codes, level, weights=weights, events=events)
        limits = _limits(values, counts / effect, weights / weights.max(), bounds, level)
    method = "Jeffreys for a bounded mean" + ", clustered" * (codes is not None)
    notes += few_clusters_notes(codes)
    return Estimate(*limits, level, method, round(counts.sum()), notes, name, percent)


def _limits(
    values: NDArray[Any], counts: Floats, weights: Floats, bounds: tuple[float, float], level: float
) -> Limits:
    """Jeffreys limits for the yes/no variable that has the same mean, variance and skew.

    A sample may hold none of the rare, extreme values that drive a mean. So, as Jeffreys' prior
    does, each limit adds two half items, as heavy as the heaviest: one at its own end of the
    range, and one at the sample's other extreme. Zeros and ones then get ``jeffreys_limits``.
    """
    lowest, highest = float(values.min()), float(values.max())
    mean = min(max(float((counts * weights) @ values / (counts @ weights)), lowest), highest)
    values = np.append(values, [0.0, 0.0])
    counts, weights = np.append(counts, [0.5, 0.5]), np.append(weights, [1, 1])
    shares = counts * weights / (counts @ weights)
    size = (counts @ weights) / (shares @ weights)  # Kish's effective number of items.
    scaled_weights = weights / (shares @ weights)

    def limit(side: int, bottom: float, top: float) -> float:
        if not bottom < top:
            return bounds[side]
        values[-2:] = bottom, top
        centre = shares @ values
        deviations = (values - centre) / (top - bottom)
        squares = shares * scaled_weights * deviations**2
        lean = (squares * scaled_weights) @ deviations / squares.sum()
        step, chance = matching_share(squares.sum(), lean, 1)
        count = min(max(chance * size - 0.5, 0), size - 1)
        reach = jeffreys_limits(count, size - 1, level)[side] - chance
        return float(np.clip(centre + reach * step * (top - bottom), *bounds))

    return mean, min(limit(0, bounds[0], highest), mean), max(limit(1, lowest, bounds[1]), mean)


def skewed_reach(
    variance: float, third: float, unseen: Floats, level: float, trials: float = _ENDLESS_TRIALS
) -> Floats:
    """How far an interval reaches down and up: as Jeffreys's does for a count of the same shape.

    ``variance`` and ``third`` are the estimate's central moments. Each side's skew allows for one
    ``unseen`` item, which would move the estimate that far in that direction.
    """
    reach, z = [], z_score(level)
    for sign, move in zip((-1, 1), unseen.tolist(), strict=True):
        # The last term takes away what the sample has shown, so a plain share keeps its skew.
        lean = (sign * third + move**3 - move * variance / trials) / (variance + move**2 or 1)
        step, rate = matching_share(variance, lean, trials)
        reach.append(step * trials * (jeffreys_upper(trials * rate, trials, z) - rate))
    return np.array(reach)


def is_short_scale(values: Floats) -> bool:
    """Whether the values keep to a few marks, as ratings do."""
    most = min(_LONGEST_SCALE, len(values) / 2)
    # The first few settle it for a long column of measurements, without a sort.
    return len(set(values[:50].tolist())) <= most and len(np.unique(values)) <= most
