"""The labelled items, how they were drawn, and the little that is needed of all the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.clusters import Codes, group_codes
from judgestats._core.inputs import Column, Floats, as_numbers, is_yes_no, refuse_rows

Scale = tuple[float, float]


@dataclass(frozen=True)
class Sample:
    """The labels and their design. Without strata, every item is in stratum 0."""

    items: int
    scale: Scale | None
    is_rate: bool  # Every label is 0 or 1, and the scale does not say otherwise.
    all_strata: Codes | None
    all_chances: Floats | None  # As given, so perhaps blank where there is no label.
    all_clusters: Codes | None
    # One entry for each stratum.
    shares: Floats  # Of all the items.
    read: NDArray[np.intp]  # Its number of labels.
    # One entry for each labelled item.
    rows: NDArray[np.intp]
    labels: Floats
    strata: Codes
    unread: Floats  # Its chance of having had no label.
    within: Floats  # The share of its stratum that it stands for.
    weights: Floats  # The share of all items that it stands for.

    @property
    def freedom(self) -> int:
        """The degrees of freedom left once each stratum has its mean."""
        return len(self.rows) - int(np.count_nonzero(self.read))

    def each(self, by_stratum: Floats) -> Floats:
        """Each labelled item's entry. One stratum's is left to broadcast, which is quicker."""
        return by_stratum if self.all_strata is None else by_stratum[self.strata]

    def means(self, terms: Floats) -> Floats:
        """The weighted mean of the labelled items' ``terms`` in each stratum."""
        if self.all_strata is None:
            return np.array([self.within @ terms])
        return np.bincount(self.strata, self.within * terms, len(self.shares)).astype(float)


@dataclass(frozen=True)
class Scores:
    """One score for every item."""

    name: str
    all: NDArray[Any]
    labelled: Floats
    # One entry for each stratum, over all of its items.
    means: Floats
    variances: Floats


def read_sample(
    human: Column, strata: Column, chances: Column, clusters: Column, scale: Scale | None
) -> Sample:
    """Check the labels, their scale, and the columns that say how they were drawn."""
    values = as_numbers(human, "human")
    items, rows = len(values), np.flatnonzero(values == values)
    labels = values.take(rows).astype(float, copy=False)
    yes_no = is_yes_no(labels)
    if not yes_no and np.isinf(labels).any():
        refuse_rows(np.isinf(values), values, "human", "Give a finite number, or None.")
    scale = None if scale is None else _read_scale(scale, values)
    is_rate = scale in (None, (0, 1)) and len(rows) > 0 and yes_no

    codes = None if strata is None else group_codes(strata, "strata")
    labelled = np.zeros(len(rows), np.intp) if codes is None else codes[rows]
    sizes = np.array([items]) if codes is None else np.bincount(codes)
    read = np.array([len(rows)]) if codes is None else np.bincount(labelled, minlength=len(sizes))
    given = None if chances is None else _read_chances(chances, rows)
    if given is None or len(rows) == items:
        each = 1 / np.maximum(read, 1)
        by_stratum = np.array([1 - read / sizes, each, each * (sizes / items)])
        unread, within, weights = (
            by_stratum.repeat(len(rows), axis=1) if codes is None else by_stratum[:, labelled]
        )
    else:
        inverses = 1 / given[rows]
        within = inverses / np.bincount(labelled, inverses)[labelled]
        weights = within * sizes[labelled] / items
        unread = 1 - np.minimum(given[rows], 1 / (items * weights))
    return Sample(
        items=items,
        scale=(0, 1) if is_rate else scale,
        is_rate=is_rate,
        all_strata=codes,
        all_chances=given,
        all_clusters=None if clusters is None else group_codes(clusters),
        shares=sizes / items,
        read=read,
        rows=rows,
        labels=labels,
        strata=labelled,
        unread=unread,
        within=within,
        weights=weights,
    )


def read_scores(name: str, scores: NDArray[Any], sample: Sample) -> Scores:
    """Check the scores and sum them up."""
    means, variances = np.array([_moments(scores)]).T
    if (codes := sample.all_strata) is not None:
        sizes = sample.shares * sample.items
        means = np.bincount(codes, scores) / sizes
        variances = np.bincount(codes, (scores - means[codes]) ** 2) / sizes
    # Rounding leaves a constant score a tiny variance, which must not be read as a signal.
    variances[variances < (1e-9 * means) ** 2] = 0
    labelled = scores.take(sample.rows).astype(float, copy=False)
    return Scores(name, scores, labelled, means, variances)


def _moments(scores: NDArray[Any]) -> tuple[float, float]:
    """The mean and variance, in a fifth of the time that NumPy's ``var`` takes."""
    scores = scores.astype(float, copy=False)
    with np.errstate(invalid="ignore"):
        total, squares = np.einsum("i->", scores), scores @ scores
    if not np.isfinite(total):
        remedy = "Give finite scores. To keep blanks, pass judge as a table with one column."
        refuse_rows(~np.isfinite(scores), scores, "judge", remedy)
    mean = total / len(scores)
    variance = squares / len(scores) - mean**2
    # That shortcut loses its digits when the scores barely vary around their mean.
    return mean, variance if variance > 1e-6 * mean**2 else float(scores.var())


def _read_chances(column: Column, rows: NDArray[np.intp]) -> Floats:
    name = "inclusion_probability"
    values = as_numbers(column, name)
    wrong = (values <= 0) | (values > 1)
    wrong[rows] |= np.isnan(values[rows])
    remedy = (
        "Give each item's chance of being labelled, above 0 and at most 1. "
        "The labels say nothing about items that had no chance."
    )
    refuse_rows(wrong, values, name, remedy)
    return values.astype(float, copy=False)


def _read_scale(scale: Scale, human: NDArray[Any]) -> Scale:
    ends = np.asarray(scale)
    if ends.shape != (2,) or ends.dtype.kind not in "iuf" or not 0 < ends[1] - ends[0] < np.inf:
        raise ValueError(f"scale is {scale!r:.60}. Give the lowest and highest label, as (1, 5).")
    low, high = map(float, ends)
    remedy = f"Give labels from {low:g} to {high:g}, or change scale."
    refuse_rows((human < low) | (human > high), human, "human", remedy)
    return low, high
