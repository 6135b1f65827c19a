"""The prediction-powered estimate of a mean."""

import math
from dataclasses import replace
from numbers import Real

import numpy as np

from judgestats._core.clusters import few_clusters_notes
from judgestats._core.estimate import Estimate
from judgestats._core.inputs import (
    Column,
    Floats,
    as_numbers,
    check_confidence,
    is_yes_no,
)
from judgestats._core.randomness import FALSE_ALARMS, scores_look_random
from judgestats.correction import MISSED_BY_CHANCE, corrected_rate
from judgestats.ppi._combine import combined_score, judge_columns
from judgestats.ppi._fit import Fit, fit_lines, fitted_everywhere
from judgestats.ppi._margins import margins
from judgestats.ppi._sample import Sample, Scale, Scores, read_sample, read_scores


class NotRandomError(ValueError):
    """The labelled items do not look like a random sample, and nothing says how they were drawn."""


def ppi_mean(
    judge: Column,
    human: Column,
    *,
    strata: Column = None,
    inclusion_probability: Column = None,
    clusters: Column = None,
    finite: bool = False,
    scale: Scale | None = None,
    judge_weight: float | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """The mean human label, from a judge's scores on all items and human labels on some.

    The estimate is ``mean(label) + judge_weight * (mean(all scores) - mean(labelled scores))``,
    with the weight tuned to make the interval narrow (PPI++, Angelopoulos, Duchi and Zrnic 2023).
    The judge must be frozen before the labels are seen, and the labels drawn at random. Yes/no
    scores with yes/no labels go to ``corrected_rate``, unless strata, probabilities or a weight
    are given.

    Parameters
    ----------
    judge
        A score for every item, on any scale and in either direction. Or a table of items by
        judges, which may have blanks: the judges are then combined into one score, by a ridge
        regression that never scores an item with its own label.
    human
        A number for each labelled item, and None or NaN for the rest. With 1 for a failure and
        0 for a pass, the mean is the failure rate.
    strata
        A group for each item, if labels were drawn at random within groups or the judge is
        better on some. A stratum with 25 labels or more gets its own weight; the rest share one.
    inclusion_probability
        Each item's chance of being labelled, if the chances differed, as from ``choose_labels``.
    clusters
        An id for each item, if items come in groups that are alike.
    finite
        False estimates the process that made the items. True estimates these very items.
    scale
        The lowest and highest label possible, such as ``(1, 5)``. The interval stays between
        them, and allows for rare labels at either end that the sample missed.
    judge_weight
        Fixes the weight: 1 is plain PPI, and 0 uses the labels alone. With a table of judges it
        is the weight of their combined score.

    Raises
    ------
    ValueError
        If the labelled items' scores are unlike the rest (p < 0.001), in a way that neither
        ``strata`` nor ``inclusion_probability`` explains.

    Examples
    --------
    >>> judge = [0.1, 0.3, 0.6, 0.2, 0.9] * 200
    >>> human = [0, 0, 1, 0, 1] * 8 + [0, 1, 0, 0, 1] * 2 + [None] * 950
    >>> round(ppi_mean(judge, human).value, 3)
    0.4
    >>> second = [0, 0, 1, None, 1] * 200
    >>> round(ppi_mean(list(zip(judge, second)), human).value, 2)
    0.4
    """
    level = check_confidence(confidence_level)
    if judge_weight is not None and not (
        isinstance(judge_weight, Real) and math.isfinite(judge_weight)
    ):
        raise ValueError(f"judge_weight is {judge_weight!r}. Give a number, or None to tune it.")
    design = {"strata": strata, "inclusion_probability": inclusion_probability}
    given = {k: v for k, v in (design | {"clusters": clusters}).items() if v is not None}
    columns, human = judge_columns(judge, human=human, **given), as_numbers(human, "human")
    sample = read_sample(human, strata, inclusion_probability, clusters, scale)
    first, *others = columns.values()
    plain = not others and judge_weight is None and not given.keys() & design.keys()
    if plain and sample.is_rate and is_yes_no(first):
        rate = corrected_rate(
            first, human, finite=finite, clusters=clusters, confidence_level=level
        )
        notes = (note.replace("by_verdict=True", "strata=judge") for note in rate.notes)
        return replace(rate, notes=(*notes,))

    judges = [read_scores(*column, sample) for column in columns.items()]
    for scores in judges:
        _check_random(sample, scores, FALSE_ALARMS / len(judges))
    return _estimate(sample, judges, judge_weight, finite, level, list(given))[0]


def mean_and_influence(
    judge: Column,
    human: Column,
    *,
    strata: Column = None,
    inclusion_probability: Column = None,
    clusters: Column = None,
    finite: bool = False,
    scale: Scale | None = None,
    confidence_level: float = 0.95,
) -> tuple[Estimate, Floats]:
    """``ppi_mean`` for a sample that the caller has checked, and every item's influence on it.

    The estimate's error is about the sum of the influences. So two estimates are as correlated as
    their influences are, once those are added up by shared item or cluster.
    """
    sample = read_sample(human, strata, inclusion_probability, clusters, scale)
    judges = [read_scores(*column, sample) for column in judge_columns(judge, human=human).items()]
    estimate, scores, fit = _estimate(sample, judges, None, finite, confidence_level, [])
    influence = np.zeros(sample.items)
    if fit is not None:
        influence[sample.rows] = fit.weights * fit.errors
        if finite:
            influence[sample.rows] *= np.sqrt(sample.unread)
        else:
            influence += fitted_everywhere(sample, scores, fit) / sample.items
    return estimate, influence


def _estimate(
    sample: Sample,
    judges: list[Scores],
    weight: float | None,
    finite: bool,
    level: float,
    design: list[str],
) -> tuple[Estimate, Scores, Fit | None]:
    method = "PPI++" if weight is None else f"PPI, judge weight {weight:g}"
    scores, n = judges[0], len(sample.rows)
    fit = None
    if n and len(judges) > 1:
        method = "PPI, judges combined by leave-one-out ridge"
        combined, weights = combined_score(judges, sample)
        scores = read_scores("the combined scores", combined, sample)
        # The ridge has set the score's weight. Tuning it again would reuse the left-out labels.
        weight = 1 if weight is None else weight
        weights = sample.weights + weight * (weights - sample.weights)
        fit = replace(fit_lines(sample, scores, weight), weights=weights)
    elif n:
        fit = fit_lines(sample, scores, weight)
    value, low, high, notes = _interval(sample, scores, fit, finite, level)
    if n and sample.all_strata is None and not any(j.variances.any() for j in judges):
        notes.append("The judge gave every item the same score, so this rests on the labels alone.")
    if n and sample.all_clusters is not None and not finite:
        notes.extend(few_clusters_notes(sample.all_clusters[sample.rows]))

    method += ", skew-adjusted" + "".join(f", with {name}" for name in design)
    method += ", these items only" if finite else ""
    rate = sample.is_rate
    name = f"Prediction-powered {'rate' if rate else 'mean'}{' of these items' if finite else ''}"
    return (
        Estimate(value, low, high, level, method, n, tuple(notes), name, percent=rate),
        scores,
        fit,
    )


def _interval(
    sample: Sample, scores: Scores, fit: Fit | None, finite: bool, level: float
) -> tuple[float, float, float, list[str]]:
    labels, items, scale = sample.labels, sample.items, sample.scale
    bottom, top = scale or (-np.inf, np.inf)
    if fit is None:
        return np.nan, bottom, top, ["No item has a human label. Label a random sample."]
    if finite and len(labels) == items:
        return labels.mean(), labels.mean(), labels.mean(), []
    seen = scale or (labels.min(), labels.max())
    bottom, top = scale or ((0, 1) if seen[0] >= 0 and seen[1] <= 1 else (bottom, top))
    if scale is None and seen[0] == seen[1]:
        note = "Every label is the same, so nothing shows how far others might differ. Give scale."
        return labels[0], bottom, top, [note]

    below, above = margins(sample, scores, fit, finite, level)
    notes, defined = [], True
    if blind := (skipped := sample.shares[sample.read == 0]).sum():
        defined = blind < 0.5 and (1 - skipped.max()) ** len(labels) >= MISSED_BY_CHANCE
        lowest, highest = seen if defined else (bottom, top)
        below += blind * (labels.mean() - lowest)
        above += blind * (highest - labels.mean())
        notes.append(
            f"{blind:.1%} of the items are in strata with no human label, so their labels could "
            "be anything. Label a random sample of each stratum, or merge the small ones."
        )
    if finite and scale:  # Only the unlabelled items are in doubt.
        bottom, top = ((labels.sum() + (items - len(labels)) * end) / items for end in scale)
    # An estimate beyond the range is moved back inside, and its interval moves with it.
    value = min(max(float(sample.shares @ fit.means), bottom), top)
    low, high = value - below, value + above
    if finite and sample.is_rate:  # These very items hold a whole number of failures.
        low, high = np.floor(low * items) / items, np.ceil(high * items) / items
    return value if defined else np.nan, max(low, bottom), min(high, top), notes


def _check_random(sample: Sample, scores: Scores, false_alarms: float) -> None:
    """Raise if the labelled items' scores are unlike the rest of their stratum."""
    strata, chances = sample.all_strata, sample.all_chances
    # With blank chances, nothing says what a random draw would look like.
    if _plainly_random(sample, scores) if chances is None else np.isnan(chances).any():
        return
    if scores_look_random(
        scores.all,
        sample.rows,
        strata=strata,
        chances=chances,
        clusters=sample.all_clusters,
        false_alarms=false_alarms,
    ):
        return
    if chances is not None:
        found = "are unlike those that this inclusion_probability would draw"
    elif strata is not None:
        found = "are unlike the rest of their stratum"
    else:
        found = (
            f"have mean {scores.labelled.mean():.3g} and spread {scores.labelled.std():.3g}, "
            f"against {scores.means[0]:.3g} and {np.sqrt(scores.variances[0]):.3g} for all items"
        )
    raise NotRandomError(
        f"The items labelled in human are not a random sample: {scores.name} {found} (p < 0.001). "
        "If they were drawn within groups, pass strata that name those groups. If their chances "
        "differed, pass inclusion_probability. If they were drawn by whole group, pass clusters. "
        "If they were picked by hand, label a random sample."
    )


def _plainly_random(sample: Sample, scores: Scores) -> bool:
    """Whether the mean and spread are within 2.5 standard errors of those expected.

    The test needs 2.6 even on a skewed total's short side, and it would read every row again.
    """
    gaps = scores.labelled - sample.each(scores.means)
    drawn = (sample.read < np.rint(sample.shares * sample.items)).astype(float)
    excess = (gaps * gaps - sample.each(scores.variances)) * sample.each(drawn)
    return bool(
        gaps.sum() ** 2 <= 2.5**2 * ((scores.variances * drawn) @ sample.read)
        and excess.sum() ** 2 <= 2.5**2 * (excess @ excess)
    )
