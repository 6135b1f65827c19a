"""Items that come in groups: coding the groups, and what they do to an average's variance.

``codes`` is always the output of ``group_codes``, or some rows of it. ``weights`` are those of a
weighted average, in any scale.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from judgestats._core.coding import code_ids
from judgestats._core.inputs import Column, Floats, check_confidence, check_paired
from judgestats._core.limits import z_score

Codes: TypeAlias = NDArray[np.intp]

_FEW_CLUSTERS = 10  # With fewer, the allowance for their number widens an interval by over 15%.
# A few failures cannot show whether failures come in groups. So a design effect is moved toward its
# worst case: halfway at this many independent events, and less with their square.
_DOUBTFUL_EVENTS = 1.5


def group_codes(column: Column, name: str = "clusters") -> Codes:
    """A column of ids of any type, as 0, 1, 2 and so on with no gaps. Blanks are refused."""
    return code_ids(column, name)[0]


def paired_clusters(clusters: Column, **columns: Column) -> Codes | None:
    """Check that the columns line up, and return the clusters' codes if there are any."""
    check_paired(**columns, **({} if clusters is None else {"clusters": clusters}))
    return None if clusters is None else group_codes(clusters)


def few_clusters_notes(codes: Codes | None) -> tuple[str, ...]:
    """A note if the labelled items, whose codes these are, are bunched in very few clusters."""
    if codes is None:
        return ()
    count = np.count_nonzero(np.bincount(codes))
    if count >= min(_FEW_CLUSTERS, len(codes)):
        return ()
    return (
        f"The labels come from only {count} cluster{'' if count == 1 else 's'}. "
        "Labels from new clusters will help far more than further labels from these.",
    )


def bunching(terms: Floats, codes: Codes) -> float:
    """The squared cluster totals of ``terms`` over their own squares: 1 if no two share a cluster.

    For weights, this is the typical cluster size, which is the worst design effect possible.
    """
    alone = terms @ terms
    totals = np.bincount(codes, terms)
    return float(totals @ totals / alone) if alone > 0 else 1.0


def clustered_variance(
    values: NDArray[Any], codes: Codes, weights: Floats | None = None
) -> tuple[float, float]:
    """The cluster-robust variance of the average of ``values``, and its degrees of freedom.

    A cluster pulls the average toward itself, so its squared total is scaled up by its share of
    the weight (Bell and McCaffrey 2002). Unequal clusters count as fewer equal ones. One cluster
    gives an infinite variance and no degrees of freedom.
    """
    weights = _normalised(weights, len(values))
    shares = np.bincount(codes, weights)
    if np.count_nonzero(shares) < 2:
        return np.inf, 0.0
    totals = np.bincount(codes, weights * (values - weights @ values))
    return float(np.sum(totals**2 / (1 - shares))), max(float(1 / (shares @ shares)) - 1, 1.0)


def design_effect(values: NDArray[Any], codes: Codes, weights: Floats | None = None) -> float:
    """The clustered variance over the variance for independent items. NaN if nothing varies."""
    if len(values) == 0 or values.min() == values.max():
        return np.nan
    alone, _ = clustered_variance(values, np.arange(len(values)), weights)
    return clustered_variance(values, codes, weights)[0] / alone


def t_score(freedom: float, confidence_level: float) -> float:
    """How many standard errors each side, when the standard error is itself an estimate."""
    from scipy.special import stdtrit  # Slow to import, and unclustered rates never need it.

    level = check_confidence(confidence_level)
    return float(stdtrit(freedom, (1 + level) / 2)) if freedom > 0 else np.inf


def cautious_design_effect(
    values: NDArray[Any],
    codes: Codes,
    confidence_level: float | None = 0.95,
    *,
    weights: Floats | None = None,
    events: float | None = None,
) -> float:
    """A design effect to build an interval on, from 1 to the typical cluster size.

    It allows for few clusters by the ratio of t to z (Korn and Graubard 1998), unless the level
    is None. If the spread of ``values`` comes from a few ``events``, it leans to the worst case.
    Unless given, they are the effective number of items that carry the squared deviations.
    """
    if len(values) == 0:
        return 1.0
    weights = _normalised(weights, len(values))
    worst, seen = bunching(weights, codes), design_effect(values, codes, weights)
    if not np.isfinite(seen):
        return worst
    if events is None:
        squares = (weights * (values - weights @ values)) ** 2
        events = 1 / np.sum((squares / squares.sum()) ** 2)
    independent = events / max(seen, 1)
    effect = seen + (worst - seen) / (1 + (independent / _DOUBTFUL_EVENTS) ** 2)
    if confidence_level is not None:
        _, freedom = clustered_variance(values, codes, weights)
        effect *= (t_score(freedom, confidence_level) / z_score(confidence_level)) ** 2
    return max(min(effect, worst), 1.0)


def unseen_group(effect: float, freedom: float) -> float:
    """How many items an unseen extreme score counts as: its design effect, in a sample of ten.

    That fades with the root of the clusters. Without it, eight clusters of lopsided marks are
    covered 88% of the time.
    """
    return float(effect * np.sqrt(_FEW_CLUSTERS / (freedom + 1)))


def rarer_count(*columns: NDArray[Any]) -> int:
    """The events in some yes/no columns: each one's yeses or its noes, whichever are fewer."""
    return sum(min(yes := int(np.count_nonzero(column)), len(column) - yes) for column in columns)


def finite_exposure(codes: Codes, rows: NDArray[np.intp], weights: Floats | None = None) -> float:
    """How much of a design effect matters when estimating these very items, from 0 to 1.

    ``rows`` are the labelled ones. Labels drawn item by item spread over the clusters as the
    items do, so a cluster's quirk cancels: near 0. Labels drawn by whole cluster give 1.
    """
    if len(rows) == 0:
        return 1.0
    weights = _normalised(weights, len(rows))
    excess = bunching(weights, codes[rows]) - 1
    if excess < 1e-9:
        return 1.0
    return float(np.clip((label_bunching(codes, rows, weights) - 1) / excess, 0, 1))


def label_bunching(codes: Codes, rows: NDArray[np.intp], weights: Floats | None = None) -> float:
    """How unevenly the labels fall on the clusters: near 1 if they were drawn item by item."""
    surplus = np.full(len(codes), -1 / len(codes))
    surplus[rows] += _normalised(weights, len(rows))
    return bunching(surplus, codes) if len(rows) < len(codes) else 1.0


def shared_error(totals: list[NDArray[Any]]) -> float:
    """How much a sum's variance grows because one bad cluster moves all its parts at once.

    ``totals`` holds each part's error, cluster by cluster.
    """
    apart = np.sum(np.square(totals))
    return max(float(np.sum(np.sum(totals, axis=0) ** 2) / apart), 1.0) if apart > 0 else 1.0


def verdict_design_effects(
    flags: NDArray[np.bool_],
    rows: NDArray[np.intp],
    fails: NDArray[np.bool_],
    codes: Codes,
    finite: bool,
    confidence_level: float,
) -> tuple[float, ...]:
    """Design effects for a corrected rate: of the flagged share, then of each verdict's labels."""
    clusters, items = int(codes.max()) + 1, len(flags)
    effects = [cautious_design_effect(flags, codes, confidence_level)]
    # The judge's errors of either kind show whether its errors come in groups.
    errors = rarer_count(fails[flags[rows]], fails[~flags[rows]])
    exposures, rates, totals = [1.0], [], []
    for verdict in (True, False):
        members, read = flags == verdict, flags[rows] == verdict
        found, where = fails[read], codes[rows[read]]
        n = len(found)
        effects.append(cautious_design_effect(found, where, confidence_level, events=errors))
        places = np.cumsum(members)[rows[read]] - 1
        exposures.append(finite_exposure(codes[members], places) if finite else 1.0)
        rates.append(found.mean() if n else 0.0)
        totals.append(np.bincount(where, found - rates[-1], clusters) * members.mean() / max(n, 1))
    if not finite:
        totals.append(np.bincount(codes, flags - flags.mean()) * (rates[0] - rates[1]) / items)
    together = shared_error(totals)
    return tuple(
        float(1 + (effect * together - 1) * exposure)
        for effect, exposure in zip(effects, exposures, strict=True)
    )


def _normalised(weights: Floats | None, n: int) -> Floats:
    return np.full(n, 1 / max(n, 1)) if weights is None else weights / weights.sum()
