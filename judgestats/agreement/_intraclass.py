"""The six intraclass correlations, for scores on a numeric scale."""

import math

import numpy as np

from judgestats._core.estimate import Estimate, undefined
from judgestats._core.inputs import Column, Floats, Seed, check_choice, check_confidence
from judgestats._core.printing import left_out
from judgestats._core.resampling import bootstrap, one_less_ratio
from judgestats.agreement._distances import weighted_distance
from judgestats.agreement._ratings import Codes, Table, read_table, why_undefined

# Fewer items cannot show a long tail, and resampling them says little that the F interval does not.
_ENOUGH_TO_RESAMPLE = 20


def icc(
    ratings: Table,
    *,
    form: str = "absolute",
    average: bool = False,
    assume_normal: bool = False,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Estimate:
    """The intraclass correlation: the share of the variance in scores that is due to the items.

    Parameters
    ----------
    ratings
        An items x raters table of scores. Items with a blank are left out, and a note says so.
    form
        ``"absolute"`` counts a rater who always scores high as disagreeing, and
        ``"consistency"`` forgives that. ``"oneway"`` is for when each item has its own raters.
    average
        Whether to describe the mean of all the raters' scores, and not one rater's.
    assume_normal
        Give McGraw and Wong's (1996) F interval alone, as other packages do. It is too narrow for
        skewed scores, so by default it is widened to hold a bootstrap interval: from 20 items up,
        and sooner if half of the scores are one value.
    categories, clusters, rng
        As for ``cohen_kappa``.

    Examples
    --------
    >>> lenient = [[1, 3], [2, 4], [3, 5], [4, 6], [5, 7]]
    >>> round(icc(lenient).value, 2), round(icc(lenient, form="consistency").value, 2)
    (0.56, 1.0)
    """
    check_choice(form, "form", ("absolute", "consistency", "oneway"))
    if assume_normal and clusters is not None:
        raise ValueError("assume_normal is True, which ignores clusters. Leave out one of the two.")
    rated = read_table(ratings, categories, clusters).rated_by(1)
    distance, k = weighted_distance(rated, "quadratic"), rated.codes.shape[1]
    items = rated.rated_by(k)
    name = f"ICC ({form}, {f'mean of {k} raters' if average else 'one rater'})"
    bounds = (-math.inf if average else -1 / (k - 1), 1)
    notes = left_out(rated.n, items.n, "have a blank")
    if notes:
        notes = (f"{notes[0]} krippendorff_alpha with level 'interval' allows blanks.",)
    if reason := why_undefined(items):
        return undefined(name, " ".join([reason, *notes]), items.n, confidence_level, bounds)

    n, rater_means = items.n, items.counts @ distance.positions[items.codes] / items.n

    def parts(codes: Codes) -> Floats:
        """Each item's part in the mean squares between items, within items, and residual."""
        scores = distance.positions[codes]
        between = k * (scores.mean(axis=1) - rater_means.mean()) ** 2
        within, residual = (x.var(axis=1, ddof=1) for x in (scores, scores - rater_means))
        return np.array([between * n / (n - 1), within, residual * n / (n - 1)]).T

    # The ICC is one less noise over noise plus signal, and each is a sum of mean squares.
    between, within, residual = np.eye(3)
    noise = residual if form == "consistency" else within
    signal = (between - (within if form == "oneway" else residual)) / k
    to_terms, seen = np.array([noise, noise + signal]).T, parts(items.codes)
    squares = items.counts @ seen / n
    squares[squares < 1e-24 * squares.max()] = 0  # Rounding error, where the true value is 0.
    value = float(one_less_ratio(squares @ to_terms))
    alike = form == "consistency" and squares[0] == squares[2] == 0
    if alike or not math.isfinite(_of_mean(value, k) if average else value):
        reason = "The items' mean scores barely differ, so there is nothing to tell apart."
        return undefined(name, reason, n, confidence_level, bounds)
    low, high = _f_limits(squares, n, k, form, value, check_confidence(confidence_level))
    method = "F distribution"
    # Even a few scores are plainly not bell-shaped if most of them are one value.
    lumpy = items.frequencies.max() >= n * k / 2
    doubtful = n >= _ENOUGH_TO_RESAMPLE or lumpy or clusters is not None or low >= high
    if doubtful and not assume_normal:
        terms = distance.terms(seen @ to_terms, lambda codes: parts(codes) @ to_terms, items, k)
        drawn = bootstrap(terms, name, confidence_level, **items.design)
        low, high, notes = min(low, drawn.low), max(high, drawn.high), notes + drawn.notes
        method += ", widened to hold a Bayesian bootstrap"
    elif not assume_normal:
        notes += (f"With only {n} items the interval assumes bell-shaped scores.",)
    figures = [value, min(max(low, -1 / (k - 1)), value), max(min(high, 1), value)]
    value, low, high = (_of_mean(single, k) if average else single for single in figures)
    return Estimate(value, low, high, confidence_level, method, n, notes, name)


def _f_limits(
    squares: Floats, n: int, k: int, form: str, value: float, confidence_level: float
) -> tuple[float, float]:
    """McGraw and Wong's (1996) limits for one rater, from their table 7."""
    from scipy.special import fdtri

    between, within, residual = squares
    error = within if form == "oneway" else residual
    noise = residual if form == "consistency" else within
    if noise == 0:
        return 1, 1
    freedom: float = n * (k - 1) if form == "oneway" else (n - 1) * (k - 1)
    if form == "absolute":
        # Satterthwaite's degrees of freedom. A negative ICC would make the two parts cancel.
        raters, rho = n * within - (n - 1) * residual, max(value, 0)
        a, b = k * rho * raters, (n * (1 - rho) + k * rho * (n - 1)) * residual
        if a + b > 0:
            freedom = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / freedom)
    tail = (1 - confidence_level) / 2
    plausible = between / fdtri(n - 1, freedom, np.array([1 - tail, tail]))
    low, high = (plausible - error) / np.maximum(plausible - error + k * noise, 1e-300)
    return low, high


def _of_mean(single: float, k: int) -> float:
    """Spearman and Brown's step from one rater to the mean of ``k``."""
    spread = 1 + (k - 1) * single
    return k * single / spread if spread > 1e-12 else -math.inf
