"""Averages of items that come in clusters, and differences between two judges or two systems."""

import numpy as np

from judgestats._core import clusters as grouping
from judgestats._core.clusters import Codes
from judgestats._core.estimate import Estimate
from judgestats._core.inputs import (
    Column,
    Floats,
    Numeric,
    as_numbers,
    check_confidence,
    check_count,
    is_yes_no,
    refuse_rows,
)
from judgestats._core.limits import Limits, jeffreys_limits, scaled, share, sum_limits, z_score
from judgestats._core.means import is_short_scale, mean_estimate, skewed_reach
from judgestats._core.printing import left_out
from judgestats._core.selection import check_random
from judgestats.intervals import wilson_limits

__all__ = [
    "clustered_mean",
    "design_effect",
    "independent_difference",
    "paired_difference",
    "paired_difference_from_counts",
]

_DIFFERENCE = "Difference, first minus second"
# A sample's skew may be luck, so it takes only this much off the short side of Student's interval.
_MOST_SHORTENING = 0.1
# From this many items, Newcombe's interval gives way to one on the items that differ. When seven of
# 200 differ, his is 1.17 times as wide as Wald's, which covers there.
_MANY_PAIRS = 200


def clustered_mean(values: Column, clusters: Column, *, confidence_level: float = 0.95) -> Estimate:
    """The average over items, with an interval that counts each cluster as one draw.

    Yes/no values give a rate, with Jeffreys limits at the effective sample size. Other scores get
    a t interval on the clustered standard error, moved toward any long tail.

    Parameters
    ----------
    values
        A number for each item. Blanks are left out, and a note counts them.
    clusters
        An id for each item: its conversation, document or task.

    Examples
    --------
    >>> clustered_mean([1] * 20 + [0] * 80, clusters=[item // 5 for item in range(100)])
    Rate: 20.0% (95% interval 6.6% to 41.1%; 100 labelled items).
    """
    level = check_confidence(confidence_level)
    (scores,), codes, notes = _complete_rows(clusters, values=values)
    if not is_yes_no(scores):
        return _mean_score(scores, codes, level, notes + _stray_notes(scores), "Mean")
    return mean_estimate(scores, "Rate", level, codes=codes, notes=notes)


def design_effect(values: Column, clusters: Column) -> float:
    """How many times clustering multiplies the variance of the average. NaN if it cannot be told.

    The items are worth their number divided by this. It takes two clusters, and values that vary.

    Examples
    --------
    >>> round(design_effect([1] * 20 + [0] * 80, clusters=[item // 5 for item in range(100)]), 1)
    5.2
    """
    (scores,), codes, _ = _complete_rows(clusters, values=values)
    effect = grouping.design_effect(scores, _or_singles(codes, len(scores)))
    return effect if np.isfinite(effect) else np.nan


def independent_difference(first: Estimate, second: Estimate) -> Estimate:
    """``first`` minus ``second``, for two estimates made from separate items and separate labels.

    The distances to their limits are added in squares (Zou and Donner 2008). On two results of
    ``proportion``, this is method 10 of Newcombe (1998). It serves for corrected rates too.

    Examples
    --------
    >>> from judgestats import proportion
    >>> independent_difference(proportion(56, 70), proportion(48, 80))
    Difference, first minus second: 20.0 points (95% interval 5.2 to 33.4; 150 labelled items).
    """
    for name, estimate in (("first", first), ("second", second)):
        if not isinstance(estimate, Estimate):
            raise ValueError(
                f"{name} is {estimate!r:.60}. Give an Estimate, such as proportion(count, n)."
            )
    level = first.confidence_level
    if second.confidence_level != level:
        raise ValueError(
            f"first has confidence_level {level} but second has {second.confidence_level}. "
            "Make both at the same level."
        )
    value, low, high = difference_limits(*((e.value, e.low, e.high) for e in (first, second)))
    if np.isnan(value):
        low, high = first.low - second.high, first.high - second.low
    notes = (*(f"First: {n}" for n in first.notes), *(f"Second: {n}" for n in second.notes))
    gap = Estimate(value, low, high, level, "MOVER", first.n + second.n, notes, _DIFFERENCE)
    return gap.in_points() if first.percent and second.percent else gap


def paired_difference(
    first: Column, second: Column, *, clusters: Column = None, confidence_level: float = 0.95
) -> Estimate:
    """The average of ``first`` minus ``second``, where both columns describe the same items.

    Yes/no columns get Newcombe's (1998) paired interval under 200 items, and from there MOVER on
    the items that differ. In clusters they get that of a bounded mean. Scores get the t interval
    of ``clustered_mean``. An item with a blank in either column is left out, and a note counts it.

    To compare two judges, give whether each was wrong. To compare two systems, give whether each
    truly failed: a judge's verdicts alone compare only the shares that it flags. The items must
    be a random sample, and not one drawn by either judge's verdict.

    Examples
    --------
    >>> paired_difference([1] * 30 + [0] * 20, [1] * 18 + [0] * 12 + [1] * 2 + [0] * 18)
    Difference, first minus second: 20.0 points (95% interval 5.6 to 32.9; 50 labelled items).
    """
    level = check_confidence(confidence_level)
    (a, b), codes, notes = _complete_rows(clusters, first=first, second=second)
    if not (is_yes_no(a) and is_yes_no(b)):
        notes += _stray_notes(np.concatenate([a, b]))
        return _mean_score(np.subtract(a, b, dtype=float), codes, level, notes, _DIFFERENCE)
    table = np.array([np.count_nonzero(x & y) for x in (a == 1, a == 0) for y in (b == 1, b == 0)])
    if codes is None or np.bincount(codes).max(initial=1) == 1:
        return paired_estimate(table.astype(float), len(a), level, notes)
    gaps = np.subtract(a, b, dtype=float)
    # Both columns show whether events come in groups. Unseen groups partly cancel, so count double.
    events = 2 * grouping.rarer_count(a, b)
    return mean_estimate(
        gaps, _DIFFERENCE, level, codes=codes, events=events, bounds=(-1, 1), notes=notes
    ).in_points()


def paired_difference_from_counts(
    *, both: int, only_first: int, only_second: int, neither: int, confidence_level: float = 0.95
) -> Estimate:
    """``paired_difference`` for yes/no results, from how many items are a yes in which column.

    Examples
    --------
    >>> paired_difference_from_counts(both=36, only_first=12, only_second=2, neither=0).brief()
    '20.0 points (5.7 to 34.0)'
    """
    cells = {"both": both, "only_first": only_first, "only_second": only_second, "neither": neither}
    counts = [check_count(count, name) for name, count in cells.items()]
    notes = () if any(counts) else ("There are no items, so the difference could be anything.",)
    return paired_estimate(np.array(counts, float), sum(counts), confidence_level, notes)


def difference_limits(first: Limits, second: Limits, correlation: Numeric = 0) -> Limits:
    """A difference and its limits, from each side's value and limits. Unchecked, and for arrays."""
    return sum_limits(first, scaled(second, -1), correlation=-correlation)


def paired_limits(
    both: Numeric,
    only_first: Numeric,
    only_second: Numeric,
    neither: Numeric,
    confidence_level: float = 0.95,
) -> Limits:
    """Newcombe's paired method 10 or, with many items, MOVER. Unchecked, and for arrays."""
    n, a, b = both + only_first + only_second + neither, both + only_first, both + only_second
    excess = both * neither - only_first * only_second
    # Shrinking a positive correlation keeps the interval open when the columns never differ.
    excess = np.where(excess > 0, np.maximum(excess - n / 2, 0), excess)
    correlation = share(excess, np.sqrt(np.maximum(a * (n - a) * b * (n - b), 0)), empty=0)
    first, second = ((share(k, n), *wilson_limits(k, n, confidence_level)) for k in (a, b))
    newcombe = difference_limits(first, second, correlation)[1:]
    gains, losses = (
        (share(k, n), *jeffreys_limits(k, n, confidence_level, cautious=True))
        for k in (only_first, only_second)
    )
    # No item can be in both cells, so their shares pull against each other.
    odds = share(only_first * only_second, (n - only_first) * (n - only_second), empty=0)
    value, *mover = difference_limits(gains, losses, -np.sqrt(odds))
    low, high = (np.where(n < _MANY_PAIRS, *ends) for ends in zip(newcombe, mover, strict=True))
    # Those limits still close too fast. Items that differ could have been missed altogether.
    _, unseen = wilson_limits(0, n, confidence_level)
    low, high = np.minimum(low, value - unseen), np.maximum(high, value + unseen)
    return value, np.fmax(low, -1), np.fmin(high, 1)


def paired_estimate(
    table: Floats, n: int, level: float, notes: tuple[str, ...], name: str = _DIFFERENCE
) -> Estimate:
    """``paired_limits`` of a table's four cells, as a result."""
    both, only_first, only_second, neither = table
    limits = paired_limits(both, only_first, only_second, neither, level)
    method = "Newcombe, paired" if n < _MANY_PAIRS else "MOVER-Jeffreys, paired"
    return Estimate(*limits, level, method, n, notes, name).in_points()


def _mean_score(
    scores: Floats, codes: Codes | None, level: float, notes: tuple[str, ...], name: str
) -> Estimate:
    """Scores with no known ends: Student's interval, moved toward any long tail."""
    notes += grouping.few_clusters_notes(codes)
    codes = _or_singles(codes, len(scores))
    mean, (variance, freedom) = scores.mean(), grouping.clustered_variance(scores, codes)
    influence, reach = (scores - mean) / len(scores), np.full(2, np.inf)
    if np.ptp(scores) == 0 or variance <= 1e-24 * np.ptp(scores) ** 2:
        notes += ("Every item or cluster gives the same number, so the spread is unknown.",)
    elif freedom:
        error = grouping.t_score(freedom, level) * variance**0.5
        third = influence**2 @ influence * max(grouping.design_effect(scores, codes), 1) ** 2
        unseen = np.array([-influence.min(), influence.max()])
        unseen *= 1 if is_short_scale(scores) else 0.5  # An open scale has no end to pile up at.
        effect = grouping.cautious_design_effect(scores, codes, level)
        unseen *= grouping.unseen_group(effect, freedom)
        reach = skewed_reach((error / z_score(level)) ** 2, third, unseen, level)
        reach = np.maximum(reach, (1 - _MOST_SHORTENING) * error)
    method = "clustered t, allowing for skew"
    return Estimate(mean, mean - reach[0], mean + reach[1], level, method, len(scores), notes, name)


def _complete_rows(
    clusters: Column, **columns: Column
) -> tuple[list[Floats], Codes | None, tuple[str, ...]]:
    """The rows with no blank, their clusters' codes, and the notes that those call for."""
    codes = grouping.paired_clusters(clusters, **columns)
    values = [as_numbers(column, name) for name, column in columns.items()]
    blank = np.zeros(len(values[0]), bool)
    for name, column in zip(columns, values, strict=True):
        if column.dtype.kind == "f":
            refuse_rows(np.isinf(column), column, name, "Give finite numbers, or a blank.")
            blank |= np.isnan(column)
    if blank.any():
        for name, column in zip(columns, values, strict=True):
            if 2 * np.count_nonzero(~blank) < np.count_nonzero(column == column):
                check_random(name, column, ~blank, codes, "For labels drawn by verdict, use audit.")
        values, codes = [v[~blank] for v in values], None if codes is None else codes[~blank]
    return values, codes, left_out(len(blank), len(values[0]), "have a blank")


def _or_singles(codes: Codes | None, n: int) -> Codes:
    return np.arange(n) if codes is None else codes


def _stray_notes(scores: Floats) -> tuple[str, ...]:
    strays = scores[(scores != 0) & (scores != 1)]
    if len(strays) > max(1, len(scores) / 100):
        return ()
    return (f"Read as scores, though nearly all are 0 or 1. Is {strays[0]:g} a typing error?",)
