"""How far apart two labels are, and how far each is from a label drawn at random."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.inputs import Floats, check_choice
from judgestats._core.resampling import Terms
from judgestats.agreement._ratings import Codes, Ratings

# On marks out of ten or fewer, a rater can land at the wrong end. If that is not allowed for, 200
# items with 1% of such errors are covered only 82% of the time.
_SHORT_SCALE = 11


@dataclass(frozen=True)
class Distance:
    """A ``kind`` of distance (nominal, linear, quadratic or ratio) among ``positions``."""

    kind: str
    positions: Floats

    def between(self, first: NDArray[Any], second: NDArray[Any]) -> Floats:
        """The distance between two arrays of codes."""
        if self.kind == "nominal":
            return np.asarray(first != second, float)
        x, y = self.positions[first], self.positions[second]
        gap: Floats = np.abs(x - y)
        if self.kind == "ratio":
            gap /= np.where(gap > 0, x + y, 1)
        return gap if self.kind == "linear" else gap**2

    def to_random(self, shares: Floats) -> Floats:
        """Each category's mean distance to a label drawn with these shares, in linear memory."""
        x = self.positions
        mean: Floats
        if self.kind == "nominal":
            mean, commonest = 1 - shares, shares.argmax()
            # Adding up the others keeps a rare label's digits.
            mean[commonest] = shares[:commonest].sum() + shares[commonest + 1 :].sum()
        elif self.kind == "quadratic":
            squares = (x - shares @ x) ** 2
            mean = squares + shares @ squares
        elif self.kind == "linear":
            order = np.argsort(x)
            below, moment = np.cumsum([shares[order], (shares * x)[order]], axis=1)
            mean = np.empty_like(x)
            mean[order] = x[order] * (2 * below - 1) + moment[-1] - 2 * moment
        else:
            mean = _mean_ratio_distance(x, shares)
        return mean

    def terms(
        self, rows: Floats, terms_of: Callable[[Codes], Floats], items: Ratings, raters: int
    ) -> Terms:
        """The ``rows`` of the items, beside the terms of imagined ones with this many raters.

        An imagined item has any two labels, or one twice. The second comes from the first rater,
        the second rater, or half of them. A blunder is a short scale read backwards.
        """
        nominal, seats = self.kind == "nominal", np.arange(raters)
        order = (items.frequencies if nominal else self.positions).argsort(kind="stable")
        size = min(len(order), _SHORT_SCALE)
        labels = order[np.arange(size) * (len(order) - 1) // (size - 1)]
        dissents = np.array([seats == 0, seats == 1, seats >= raters / 2])
        codes = np.where(dissents[:, None, None], labels[:, None], labels[:, None, None])
        codes = np.asfortranarray(codes.reshape(-1, raters))
        imagined = terms_of(codes)
        backwards = imagined.reshape(3, size, size, -1)[:2, :, ::-1].diagonal(axis1=1, axis2=2)
        blunders = backwards @ (items.frequencies[labels] / items.frequencies.sum())
        ordered = not nominal and size > 2
        graded = (np.ptp(codes, axis=1) > 0) & ordered
        return Terms(rows, imagined, graded, blunders * (ordered and size == len(order)))


def weighted_distance(ratings: Ratings, weights: str | None) -> Distance:
    """The distance that ``weights`` names, scaled so that the largest is 1."""
    check_choice(weights, "weights", (None, "linear", "quadratic"))
    if weights is None:
        return Distance("nominal", np.zeros(len(ratings.categories)))
    return Distance(weights, unit_scale(ratings.positions()))


def unit_scale(positions: Floats) -> Floats:
    """The positions moved onto 0 to 1, so that their units cannot matter."""
    if not positions.size:
        return positions
    scaled: Floats = (positions - positions.min()) / (np.ptp(positions) or 1)
    return scaled


def _mean_ratio_distance(x: Floats, shares: Floats) -> Floats:
    # 1 / (x + y)^2 is the integral of t exp(-tx) exp(-ty), which separates x from y. The
    # trapezium rule in log t gives it to nine digits without visiting every pair.
    step, mean = 0.35, np.zeros_like(x)
    x = x / x.max()
    for t in np.exp(np.arange(-13, np.log(30 / max(x[x > 0].min(), 1e-100)), step)):
        decay = np.exp(-t * x)
        tilted = shares * decay
        if (mass := tilted.sum()) > 0:
            squares = (x - tilted @ x / mass) ** 2
            mean += step * t**2 * decay * (mass * squares + tilted @ squares)
    return mean
