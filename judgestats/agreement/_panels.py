"""Agreement among any number of raters: Fleiss' kappa, Gwet's AC and Krippendorff's alpha.

Each is one minus observed over expected disagreement. An item's part in the expected
disagreement is its influence on it, to first order, so that items can be resampled.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from judgestats._core.coding import BLANK
from judgestats._core.estimate import Estimate, undefined
from judgestats._core.inputs import Column, Floats, Numeric, Seed, check_choice
from judgestats._core.limits import share
from judgestats._core.printing import left_out
from judgestats._core.resampling import Terms, bootstrap, one_less_ratio
from judgestats.agreement._distances import Distance, weighted_distance
from judgestats.agreement._ratings import Codes, Ratings, Table, read_table, why_undefined

_LOPSIDED = 0.9  # From this share for one label, a low alpha beside high agreement needs a word.


def fleiss_kappa(
    ratings: Table,
    *,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Estimate:
    """Fleiss' (1971) kappa, for an items x raters table of unordered labels.

    Chance agreement comes from all raters' labels pooled, so with two raters this is Scott's pi
    and not Cohen's kappa. Items may have different numbers of ratings (Gwet 2014). The options
    are those of ``cohen_kappa``.

    Examples
    --------
    >>> ratings = [["a", "a", "a"], ["b", "b", None], ["a", "b", "b"], ["a", "a", None]]
    >>> round(fleiss_kappa(ratings).value, 3)
    0.657
    """
    name, items = "Fleiss' kappa", read_table(ratings, categories, clusters).rated_by(1)
    if reason := why_undefined(pairable := items.rated_by(2)):
        return undefined(name, reason, pairable.n, confidence_level)
    terms = _pooled_terms(items, weighted_distance(items, None), lambda diversity: diversity)
    return bootstrap(terms, name, confidence_level, **items.design, statistic=_pooled)


def gwet_ac(
    ratings: Table,
    *,
    weights: str | None = None,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Estimate:
    """Gwet's (2008) AC1 for an items x raters table, or AC2 if there are ``weights``.

    Its chance agreement shrinks as one label takes over, so it stays near raw agreement where
    kappa falls. It depends on the number of labels: list any unused ones in ``categories``. The
    options are those of ``cohen_kappa``.

    Examples
    --------
    >>> round(gwet_ac([["pass", "pass"]] * 17 + [["pass", "fail"]] * 3).value, 3)
    0.826
    """
    return gwet_of(read_table(ratings, categories, clusters).rated_by(1), weights, confidence_level)


def gwet_of(items: Ratings, weights: str | None, confidence_level: float) -> Estimate:
    """Gwet's coefficient for items that are already coded and counted."""
    name = "Gwet's AC1" if weights is None else f"Gwet's AC2 with {weights} weights"
    distance, size = weighted_distance(items, weights), len(items.categories)
    pairable = items.rated_by(2)
    if pairable.n < 2:
        return undefined(name, why_undefined(pairable), pairable.n, confidence_level)
    if size < 2:
        reason = "The raters give one label throughout. List the possible labels in categories."
        return undefined(name, reason, pairable.n, confidence_level)
    uniform = (1 - distance.to_random(np.full(size, 1 / size)).mean()) * size / (size - 1)
    terms = _pooled_terms(items, distance, lambda diversity: 1 - uniform * diversity)
    bounds = (-1 if weights is None else -np.inf, 1)
    return bootstrap(
        terms, name, confidence_level, **items.design, statistic=_pooled, bounds=bounds
    )


def krippendorff_alpha(
    ratings: Table,
    *,
    level: str = "nominal",
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Estimate:
    """Krippendorff's alpha, for an items x raters table with any pattern of blanks.

    Parameters
    ----------
    level
        What a disagreement costs. ``"nominal"``: all cost the same. ``"ordinal"``: the squared
        gap in rank. ``"interval"``: the squared gap in value. ``"ratio"``: the square of the gap
        over the sum, for amounts from zero up.
    categories, clusters, rng
        As for ``cohen_kappa``.

    Examples
    --------
    >>> scores = [[0.1, 0.2], [0.4, 0.5], [0.9, 0.7]]
    >>> round(krippendorff_alpha(scores, level="interval").value, 3)
    0.89
    """
    check_choice(level, "level", ("nominal", "ordinal", "interval", "ratio"))
    return alpha_of(read_table(ratings, categories, clusters), level, confidence_level)


def alpha_of(rated: Ratings, level: str, confidence_level: float) -> Estimate:
    """Krippendorff's alpha for items that are already coded and counted."""
    name, items = f"Krippendorff's alpha ({level})", _packed(rated.rated_by(2))
    distance = _alpha_distance(items, level)
    if reason := why_undefined(items):
        return undefined(name, reason, items.n, confidence_level)
    total = items.frequencies.sum()
    shares = items.frequencies / total
    to_random = distance.to_random(shares)
    expected = (2 * to_random - shares @ to_random) * total / (total - 1)

    def rows(codes: Codes) -> Floats:
        observed = disagreement(codes, distance) * (codes != BLANK).sum(axis=1)
        return np.array([observed, _row_sums(expected, codes)]).T

    terms = distance.terms(rows(items.codes), rows, items, round(total / items.n))
    if level == "ordinal":
        terms.rows[:, 0] += _influence_on_ranks(items, distance.positions, shares, terms.rows)
    notes = left_out(rated.rated_by(1).n, items.n, "have only one rating")
    if level == "nominal" and shares.max() >= _LOPSIDED:
        agreement = 1 - items.counts @ terms.rows[:, 0] / total
        notes += (
            f"Raw agreement is {agreement:.1%}, but {shares.max():.1%} of ratings are one label, "
            "so alpha rests on the few others.",
        )
    return bootstrap(terms, name, confidence_level, **items.design, notes=notes)


def _alpha_distance(items: Ratings, level: str) -> Distance:
    if level in ("nominal", "interval"):
        return weighted_distance(items, None if level == "nominal" else "quadratic")
    positions = items.positions()
    if level == "ordinal":
        ranks = np.cumsum(items.frequencies) - items.frequencies / 2
        return Distance("quadratic", ranks / max(items.frequencies.sum(), 1))
    if not items.numeric or (positions < 0).any():
        raise ValueError(
            f"ratings has {items.categories.tolist()[positions.argmin()]!r}, but level 'ratio' "
            "needs amounts from zero up. Use level 'interval' or 'ordinal'."
        )
    return Distance("ratio", positions)


def _influence_on_ranks(items: Ratings, ranks: Floats, shares: Floats, rows: Floats) -> Floats:
    """What each item adds to the disagreement by shifting the ranks of all the others."""
    codes, counts, sizes = items.codes, items.counts, items.sizes
    observed, expected = counts @ rows
    residuals = ranks[codes] - (_row_sums(ranks, codes) / sizes)[:, None]
    gradients = residuals * (4 * counts * sizes / (sizes - 1) / (counts @ sizes))[:, None]
    slope = np.bincount(codes.ravel() + 1, gradients.ravel(), len(ranks) + 1)[1:]
    slope = slope - observed / expected * 4 * shares * (ranks - 0.5)
    effect = slope / 2 - np.cumsum(slope)
    return _row_sums(effect - shares @ effect, codes)


def _pooled_terms(
    items: Ratings, distance: Distance, expected: Callable[[Floats], Floats]
) -> Terms:
    """Terms for Fleiss and Gwet, whose chance disagreement depends on how diverse labels are."""
    items = _packed(items)
    shares = items.label_totals(items.counts / items.sizes) / items.n
    unlike = Distance("nominal", distance.positions).to_random(shares)
    by_label = expected(2 * unlike - shares @ unlike)

    def rows(codes: Codes) -> Floats:
        sizes = (codes != BLANK).sum(axis=1)
        chance = _row_sums(by_label, codes) / sizes
        return np.array([disagreement(codes, distance), chance, sizes > 1, sizes > 0]).T

    raters = max(round(float(items.counts @ items.sizes) / items.n), 2)
    return distance.terms(rows(items.codes), rows, items, raters)


def _pooled(totals: Floats) -> Numeric:
    # An item with one rating tells of the labels' shares, but not of agreement.
    return one_less_ratio(totals[..., :2] * totals[..., :1:-1])


def _packed(items: Ratings) -> Ratings:
    """The items without the blanks that a large, sparse panel leaves in every row."""
    widest = items.sizes.max(initial=2)
    if widest == items.codes.shape[1]:
        return items
    return replace(items, codes=np.sort(items.codes, axis=1)[:, -widest:])


def _row_sums(by_label: Floats, codes: Codes) -> Floats:
    sums: Floats = np.append(by_label, 0).take(codes.T).sum(axis=0)
    return sums


def disagreement(codes: Codes, distance: Distance) -> Floats:
    """Each item's mean distance between two of its ratings; 0 if it has only one."""
    columns, given = codes.T, codes.T != BLANK
    sizes = given.sum(axis=0)
    if distance.kind == "quadratic":
        # Measured from one of the item's own ratings, so that full agreement is exactly 0.
        gaps = (distance.positions[columns] - distance.positions[columns.max(axis=0)]) * given
        total = sizes * (gaps**2).sum(axis=0) - gaps.sum(axis=0) ** 2
    else:
        total = np.zeros(len(codes))
        for step in range(1, len(columns)):
            gaps = distance.between(columns[step:], columns[:-step])
            total += (gaps * (given[step:] & given[:-step])).sum(axis=0)
    mean: Floats = share(total, sizes * (sizes - 1) / 2, empty=0)
    return mean
