"""How far the interval reaches on each side of a prediction-powered estimate.

Each side is Jeffreys's limit for the yes/no count that has the estimate's variance and skew. With
many labels that is the usual 1.96 standard errors, and for a plain share it is Jeffreys's own.
A small sample may hold none of the judge's rare large errors, so the skew allows for one unseen.
"""

import numpy as np

from judgestats._core.clusters import (
    cautious_design_effect,
    clustered_variance,
    finite_exposure,
    shared_error,
    t_score,
    unseen_group,
)
from judgestats._core.inputs import Floats
from judgestats._core.limits import share, z_score
from judgestats._core.means import is_short_scale, skewed_reach
from judgestats.ppi._fit import Fit, fitted_everywhere
from judgestats.ppi._sample import Sample, Scores

# The guess at an unseen tail counts in full at this many labels, and fades with their root. Set on
# log-normal labels: with less, 50 labels cover under 92%; with more, 200 are over 1.15 times Wald.
_TAIL_LABELS = 75
# A whole group can sit at a scale's end, but less often far out in a tail. Set on the same labels:
# at 0.5, 15 clusters cover under 92%; at 1, 20 clusters are over 1.15 times the bootstrap.
_GROUP_IN_TAIL = 0.85


def margins(sample: Sample, scores: Scores, fit: Fit, finite: bool, level: float) -> Floats:
    """The distances from the estimate down to the lower limit and up to the upper."""
    n, yes_no = len(sample.rows), sample.is_rate
    influence, heaviest = fit.weights * fit.errors, np.maximum(sample.weights, fit.weights)
    if finite:
        influence, heaviest = np.sqrt(sample.unread) * np.array([influence, heaviest])
    if yes_no:  # Jeffreys's limits expect a variance over n, where the errors' is over n - 1.
        influence *= np.sqrt(1 - 1 / n)
    squares = influence * influence
    variance, third = squares.sum(), float(squares @ influence)
    has_ends = bool(sample.scale) or is_short_scale(sample.labels)
    unseen = (_errors_to_ends if has_ends else _errors_in_tails)(sample, fit, heaviest)

    effect, pool_effect, between = 1.0, 1.0, np.inf
    if sample.all_clusters is not None:
        events = None if has_ends else np.inf  # In a tail, the unseen group is caution enough.
        if yes_no:  # A sure judge's small errors say nothing of its large ones, the events.
            events = share(2 * variance, max(unseen) ** 2, empty=0)
        # Few clusters are allowed for once: in the design effect for a rate, or else by t below.
        allow = level if yes_no else None
        effect, pool_effect, between = _design_effects(sample, scores, fit, finite, allow, events)
        variance, third = variance * effect, third * effect**2
        group = unseen_group(effect, between) * (1 if has_ends else _GROUP_IN_TAIL)
        unseen *= effect if yes_no else max(group, 1)

    if not finite:
        # New items would bring new scores too. The labelled items are among the judged ones,
        # so the two parts overlap; with a tuned slope the overlap comes to nothing.
        centre = sample.shares @ fit.means
        pool = sample.shares @ (fit.slopes**2 * scores.variances + (fit.means - centre) ** 2)
        gaps = fit.fitted - centre
        weighted = sample.weights * gaps
        overlap = 2 * (weighted @ (sample.labels - fit.fitted))
        least = sample.unread @ squares
        variance = max(variance + (pool * pool_effect + overlap) / sample.items, least)
        third += float(weighted @ (gaps * gaps)) * (pool_effect / sample.items) ** 2

    if not yes_no:
        kish_size = sample.weights.sum() ** 2 / (sample.weights @ sample.weights)
        freedom = min(sample.freedom - len(set(fit.slopes) - {0}), kish_size, between)
        variance *= (t_score(max(freedom, 1), level) / z_score(level)) ** 2
        return skewed_reach(variance, third, unseen, level)
    reach = skewed_reach(variance, third, unseen, level, max(n / effect, 1))
    if sample.labels.sum() in (0, n):
        # Jeffreys's limit for no events is too short: 100 labels cover a rate of 2.7% under 92% of
        # the time. The exact limit is a third further. Move toward it, by under half a point.
        reach += np.minimum(reach / 3, 0.0045)
    return reach


def _errors_to_ends(sample: Sample, fit: Fit, weights: Floats) -> Floats:
    """How far the estimate would move, down and up, if an item belonged at the scale's end."""
    bottom, top = sample.scale or (sample.labels.min(), sample.labels.max())
    fitted = fit.fitted.clip(bottom, top)
    moves = (fitted - bottom) * weights, (top - fitted) * weights
    return np.array([share(move @ move, move.sum(), empty=0) for move in moves])


def _errors_in_tails(sample: Sample, fit: Fit, weights: Floats) -> Floats:
    """The same on an open scale, where a long tail hints at a longer one still to be seen."""
    # The next such error may fall on the kind of item that is least often labelled.
    heaviest = weights.mean() * sample.weights.max() / sample.weights.mean()
    seen = fit.errors * np.maximum(weights, heaviest)
    down, up = -seen.min(), seen.max()
    fading = np.sqrt(_TAIL_LABELS / max(len(seen), 50))  # 50 is the fewest that it was set on.
    sizes: Floats = fading * np.array([max(up, 2 * down - up), max(down, 2 * up - down)])
    return sizes


def _design_effects(
    sample: Sample,
    scores: Scores,
    fit: Fit,
    finite: bool,
    level: float | None,
    events: float | None,
) -> tuple[float, float, float]:
    """Design effects of the errors and of the scores, and the clusters' degrees of freedom."""
    clusters = sample.all_clusters
    assert clusters is not None
    codes = clusters[sample.rows]
    effect = cautious_design_effect(fit.errors, codes, level, weights=sample.weights, events=events)
    _, freedom = clustered_variance(fit.errors, codes, sample.weights)
    if finite:
        exposure = finite_exposure(clusters, sample.rows, sample.weights)
        return 1 + (effect - 1) * exposure, 1.0, share(freedom, exposure, empty=np.inf)
    fitted = fitted_everywhere(sample, scores, fit)
    from_scores = np.bincount(clusters, fitted) / sample.items
    from_errors = np.bincount(codes, sample.weights * fit.errors, len(from_scores))
    together = shared_error([from_scores, from_errors])
    return effect * together, cautious_design_effect(fitted, clusters, level) * together, freedom
