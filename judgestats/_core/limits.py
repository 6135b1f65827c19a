"""Limits for a share, and for a sum of estimates.

The ``*_limits`` functions are plain NumPy with no branches. They take whole arrays of counts, and
explorers can run them in a browser.
"""

from statistics import NormalDist
from typing import TypeAlias

import numpy as np

from judgestats._core.inputs import Numeric, check_confidence

Limits: TypeAlias = tuple[Numeric, Numeric, Numeric]  # A value, its lower limit and its upper one.

# Counts added to the variance of the Jeffreys distribution, for a limit that moves away from the
# nearer end of the scale and for one that moves toward it. With 0 and 0 the corrected rate's
# coverage dips to 91% when a few failures are expected; 1/4 and 1/4 would give the mid-p interval.
_WIDEN_AWAY, _WIDEN_TOWARD = 0.125, 0.5
_NORMAL = NormalDist()


def z_score(confidence_level: float) -> float:
    """How many standard errors each side give this confidence: 1.96 for 0.95."""
    return -_NORMAL.inv_cdf((1 - check_confidence(confidence_level)) / 2)


def share(count: Numeric, n: Numeric, *, empty: Numeric = np.nan) -> Numeric:
    """``count / n``, or ``empty`` where ``n`` is zero."""
    if isinstance(n, float | int) and n:  # One number, in a fifth of the time.
        return np.divide(count, n)
    return np.where(n != 0, count / np.where(n != 0, n, 1), empty)[()]


def jeffreys_limits(
    count: Numeric, n: Numeric, confidence_level: float = 0.95, *, cautious: Numeric = False
) -> tuple[Numeric, Numeric]:
    """Slightly widened Jeffreys limits, in Paulson's (1942) closed form.

    They miss about equally often on each side, even for rare events. That suits them to being
    combined into an interval for a sum, where Wilson's limits lean too far toward one half.
    ``cautious`` widens the outer limit as far as the mid-p interval's.
    """
    z = z_score(confidence_level)
    away = _WIDEN_AWAY * (1 + cautious)
    return 1 - jeffreys_upper(n - count, n, z, away), jeffreys_upper(count, n, z, away)


def jeffreys_upper(count: Numeric, n: Numeric, z: float, away: Numeric = _WIDEN_AWAY) -> Numeric:
    """The upper of those limits, at ``z`` standard errors."""
    events, others = count + 0.5, n - count + 0.5
    # The cube root of a gamma variable is close to normal; these are its two variances.
    a = (events + away) / (9.0 * events * events)
    b = (others + _WIDEN_TOWARD) / (9.0 * others * others)
    spread = np.sqrt(np.maximum(a * (1 - b) ** 2 + b * (1 - a) ** 2 - z**2 * a * b, 0))
    above = events * ((1 - a) * (1 - b) + z * spread) ** 3
    below = others * np.maximum((1 - b) ** 2 - z**2 * b, 0) ** 3
    limit = np.maximum(share(above, above + below, empty=1), share(count, n, empty=1))
    return np.where(count < n, limit, 1)[()]


def scaled(limits: Limits, weight: Numeric) -> Limits:
    """An estimate times a known number, which may be negative."""
    value, low, high = (weight * number for number in limits)
    return value, np.minimum(low, high), np.maximum(low, high)


def sum_limits(*parts: Limits, correlation: Numeric = 0) -> Limits:
    """A sum of estimates and its limits, by the MOVER method of Zou and Donner (2008).

    Each part's distance to its own limit is added in squares, one side at a time.
    ``correlation`` is between the errors of any two parts.
    """

    def reach(distances: list[Numeric]) -> Numeric:
        squares = sum(distance**2 for distance in distances)
        if isinstance(correlation, int) and not correlation:  # Zero times infinity would be NaN.
            return np.sqrt(squares)
        return np.sqrt(np.maximum(squares + correlation * (sum(distances) ** 2 - squares), 0))

    total = sum(value for value, _, _ in parts)
    below = reach([value - low for value, low, _ in parts])
    return total, total - below, total + reach([high - value for value, _, high in parts])


def matching_share(variance: Numeric, lean: Numeric, n: Numeric) -> tuple[Numeric, Numeric]:
    """The step and rate of ``n`` yes/no trials whose total has this variance and skew.

    ``lean`` is the total's third moment over its variance. Each "yes" adds one step to the total.
    """
    step = np.sqrt(lean**2 + 4 * variance / n)
    return step, (1 - share(lean, step, empty=0)) / 2
