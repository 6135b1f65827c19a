"""Stated chances against observed rates, bin by bin, and the average gap between them."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Column, Floats
from judgestats._core.means import mean_estimate
from judgestats.calibration._forecasts import as_forecasts

# A gap that is seen may itself be noise. So for the lower limit's bias it counts this many standard
# errors smaller. With 0.5, a calibrated judge is covered only 92% of the time.
_DISCOUNT = 0.6


@dataclass(frozen=True, eq=False)
class CalibrationCurve:
    """The points of a reliability diagram: one entry for each bin that holds a labelled item.

    Attributes
    ----------
    stated
        The judge's mean probability in the bin.
    observed
        The share of the bin's items that fail.
    low, high
        The interval for that share. Each holds for its own bin, not for all bins at once.
    labelled
        The number of labelled items in the bin.
    """

    stated: Floats
    observed: Floats
    low: Floats
    high: Floats
    labelled: NDArray[np.intp]


def calibration_curve(
    probability: Column,
    outcome: Column,
    *,
    bins: int = 10,
    weights: Column | None = None,
    confidence_level: float = 0.95,
) -> CalibrationCurve:
    """Sort items into equally wide bins by stated probability, and see how many in each fail.

    Examples
    --------
    >>> curve = calibration_curve([0.1] * 10 + [0.9] * 10, [1] * 3 + [0] * 10 + [1] * 7)
    >>> curve.stated.round(2), curve.observed.round(2), curve.low.round(2)
    (array([0.1, 0.9]), array([0.3, 0.7]), array([0.08, 0.39]))
    """
    items = as_forecasts(probability, outcome, weights)
    bin_of = items.bin_of(bins)
    counts = np.bincount(bin_of)
    points = []
    for index in np.flatnonzero(counts):
        rows = np.flatnonzero(bin_of == index)
        stated = np.average(items.probability[rows], weights=items.weights[rows])
        rate = mean_estimate(items.fails[rows], "", confidence_level, weights=items.weights[rows])
        points.append((stated, rate.value, rate.low, rate.high))
    stated, observed_rates, low, high = np.array(points).T
    return CalibrationCurve(stated, observed_rates, low, high, counts[counts > 0])


def calibration_error(
    probability: Column,
    outcome: Column,
    *,
    bins: int = 10,
    weights: Column | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """The mean gap between stated and observed rates, over equally wide bins (the ECE).

    Noise can only add to a sum of gaps, so the value runs high on small samples. The interval
    allows for that, and reaches zero unless the labels show a real gap. ``notes`` gives the value
    to expect from a perfectly calibrated judge. ``weights`` are sampling weights. To ask only
    whether there is any gap, ``calibration_test`` needs far fewer labels.

    Examples
    --------
    >>> error = calibration_error([0.1] * 100 + [0.9] * 100, [1] * 30 + [0] * 100 + [1] * 70)
    >>> error.brief()
    '20.0 points (13.7 to 26.6)'
    >>> error.notes
    ('With these labels, a perfectly calibrated judge would show about 2.4 points.',)
    """
    items = as_forecasts(probability, outcome, weights)
    bin_of, residuals = items.bin_of(bins), items.fails - items.probability
    weighted = items.weights * residuals
    gaps = np.bincount(bin_of, weighted)
    # With each bin's sign taken as known, the error is a plain mean.
    signed = residuals * np.where(gaps < 0, -1, 1)[bin_of]
    mean = mean_estimate(
        signed, "Calibration error", confidence_level, weights=items.weights, bounds=(-1, 1)
    )

    coin_variance = items.probability * (1 - items.probability)
    noise_if_calibrated = np.sqrt(np.bincount(bin_of, items.weights**2 * coin_variance))
    noise = np.maximum(np.sqrt(np.bincount(bin_of, weighted**2)), noise_if_calibrated)
    # The bias grows with the bins and the interval with their root, so over ten need more care.
    discount = _DISCOUNT * max(np.count_nonzero(noise) / 10, 1) ** 0.5
    most_bias = _inflation(np.maximum(np.abs(gaps) - discount * noise, 0), noise)
    least_bias = _inflation(np.abs(gaps) + (discount - _DISCOUNT) * noise, noise)
    expected = f"{100 * _inflation(np.zeros_like(gaps), noise_if_calibrated):.1f}"
    note = f"With these labels, a perfectly calibrated judge would show about {expected} points."
    method = f"{bins} equal bins; a bounded mean, with limits less the bias from noise"
    value = max(mean.value, 0)
    low, high = max(mean.low - most_bias, 0), max(mean.high - least_bias, value)
    return replace(mean, value=value, low=low, high=high, method=method, notes=(note,)).in_points()


def _inflation(gaps: Floats, noise: Floats) -> float:
    """How much normal noise adds, on average, to the sum of the gaps' sizes."""
    z = gaps / np.where(noise > 0, noise, 1)
    return float(2 * noise @ (np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi) - z * ndtr(-z)))
