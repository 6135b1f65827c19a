"""Cohen's kappa for two raters, and the difference between two kappas."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from judgestats._core.estimate import Estimate, undefined
from judgestats._core.inputs import Column, Floats, Seed
from judgestats._core.printing import left_out
from judgestats._core.resampling import bootstrap, difference, one_less_ratio
from judgestats.agreement._distances import Distance, weighted_distance
from judgestats.agreement._ratings import Codes, Ratings, read_columns, why_undefined


def cohen_kappa(
    a: Column,
    b: Column,
    *,
    weights: str | None = None,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Estimate:
    """Cohen's (1960) kappa: the share of the disagreement expected by chance that is avoided.

    Parameters
    ----------
    a, b
        Two raters' labels for a random sample of items, as numbers or words. Items with a blank
        are left out. If the items were chosen by the judge's verdict, use ``judge_quality``.
    weights
        ``"linear"`` or ``"quadratic"`` counts a disagreement by its size, or its size squared.
        Numbers are as far apart as their values, and words as their places in ``categories``.
    categories
        Every allowed label, lowest first. Any other label is refused.
    clusters
        An id for each item, if items come in related groups. Whole groups are then resampled.
    rng
        Has no effect: nothing is drawn at random.

    Examples
    --------
    >>> judge = ["pass"] * 34 + ["fail"] * 6
    >>> human = ["pass"] * 30 + ["fail"] * 6 + ["pass"] * 4
    >>> round(cohen_kappa(judge, human).value, 3)
    0.216
    """
    return kappa_of(read_columns({"a": a, "b": b}, categories, clusters), weights, confidence_level)


def kappa_of(rated: Ratings, weights: str | None, confidence_level: float) -> Estimate:
    """Cohen's kappa for items that are already coded and counted."""
    name = "Cohen's kappa" if weights is None else f"Kappa with {weights} weights"
    distance, items = weighted_distance(rated, weights), rated.rated_by(2)
    if reason := why_undefined(items):
        return undefined(name, reason, items.n, confidence_level)
    (first, second), rows = _kappa_terms(distance, items)
    notes = left_out(rated.rated_by(1).n, items.n, "have only one rating")
    if 1 in (np.count_nonzero(first), np.count_nonzero(second)):
        notes += ("One rater gives one label throughout, so kappa is 0 by construction.",)
    elif not first @ second:
        notes += ("The raters have no label in common. Check that they use the same scale.",)
    terms = distance.terms(rows(items.codes), rows, items, 2)
    return bootstrap(terms, name, confidence_level, **items.design, notes=notes)


def kappa_difference(
    a: Column,
    b: Column,
    reference: Column,
    *,
    weights: str | None = None,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Estimate:
    """The kappa of ``a`` with ``reference``, minus the kappa of ``b`` with ``reference``.

    Both kappas come from the items that all three rated, and are resampled together. The options
    are those of ``cohen_kappa``.

    Examples
    --------
    >>> human = [1] * 20 + [0] * 80
    >>> new, old = [1] * 18 + [0] * 82, [1] * 8 + [0] * 92
    >>> gain = kappa_difference(new, old, human)
    >>> round(gain.value, 2), gain.low > 0
    (0.42, True)
    """
    name, bounds = "Difference in kappa", (-2, 2)
    rated = read_columns({"a": a, "b": b, "reference": reference}, categories, clusters)
    distance, items = weighted_distance(rated, weights), rated.rated_by(3)
    pairs = [replace(items, codes=items.codes[:, [rater, 2]]) for rater in (0, 1)]
    if reason := why_undefined(pairs[0]) or why_undefined(pairs[1]):
        return undefined(name, reason, items.n, confidence_level, bounds)
    first, second = (_kappa_terms(distance, pair)[1] for pair in pairs)

    def rows(codes: Codes) -> Floats:
        return np.hstack([first(codes[:, [0, 2]]), second(codes[:, [1, 2]])])

    terms = distance.terms(rows(items.codes), rows, items, 3)
    notes = left_out(rated.rated_by(1).n, items.n, "lack one of the three ratings")
    options: dict[str, Any] = dict(items.design, bounds=bounds, notes=notes)
    return bootstrap(terms, name, confidence_level, statistic=difference(one_less_ratio), **options)


def _kappa_terms(
    distance: Distance, pair: Ratings
) -> tuple[list[Floats], Callable[[Codes], Floats]]:
    """Each rater's label shares, and any item's disagreement and influence on that by chance."""
    shares = [np.bincount(x, pair.counts, len(pair.categories)) / pair.n for x in pair.codes.T]
    to_a, to_b = map(distance.to_random, shares)
    chance = shares[0] @ to_b

    def rows(codes: Codes) -> Floats:
        a, b = codes.T
        return np.array([distance.between(a, b), to_b[a] + to_a[b] - chance]).T

    return shares, rows
