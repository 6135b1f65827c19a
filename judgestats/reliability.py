"""How well a judge agrees with itself, and the limit that this puts on how right it can be."""

from dataclasses import dataclass, replace

import numpy as np

from judgestats._core.estimate import Estimate, undefined
from judgestats._core.inputs import Column, Numeric, Seed, check_choice, check_share
from judgestats._core.means import mean_estimate
from judgestats._core.printing import Printed
from judgestats.agreement._distances import weighted_distance
from judgestats.agreement._panels import alpha_of, disagreement
from judgestats.agreement._ratings import Table, read_table

__all__ = ["SelfAgreement", "self_agreement", "validity_cap"]

_CAP = "Cap on validity"


@dataclass(frozen=True, repr=False)
class SelfAgreement(Printed):
    """A judge against repeats of itself. Each field is an ``Estimate``.

    Attributes
    ----------
    flip_rate
        The chance that two runs give an item different verdicts.
    reliability
        Krippendorff's alpha among the runs. For yes/no verdicts and for scores, it is the
        correlation between two runs drawn at random.
    cap
        Its square root: the most that one run drawn at random can correlate with the truth.
    """

    flip_rate: Estimate
    reliability: Estimate
    cap: Estimate


def self_agreement(
    ratings: Table,
    *,
    level: str | None = None,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> SelfAgreement:
    """The flip rate, reliability and cap on validity of a judge that was run several times.

    The intervals allow for having sampled the items, but not for prompts that were not tried.

    Parameters
    ----------
    ratings
        A row for each item and a column for each run or prompt, as numbers or words. An item
        needs two ratings to count.
    level
        ``"nominal"`` for unordered labels, or ``"interval"`` for scores. Unless told, three or
        more different numbers are scores, and anything else is labels.
    categories, clusters, rng
        As for ``cohen_kappa``.

    Examples
    --------
    >>> result = self_agreement([[1, 1]] * 375 + [[0, 0]] * 375 + [[0, 1], [1, 0]] * 125)
    >>> result.flip_rate.value, round(result.cap.value, 2)
    (0.25, 0.71)
    """
    check_choice(level, "level", (None, "nominal", "interval"))
    rated = read_table(ratings, categories, clusters)
    items = rated.rated_by(2)
    many = len(np.flatnonzero(items.frequencies)) > 2
    notes: tuple[str, ...] = ()
    if level is None and many and rated.numeric:
        level = "interval"
        notes += (
            "The numbers were read as scores, and any change is a flip. If they stand for "
            "unordered labels, give level='nominal'.",
        )
    flips = disagreement(items.codes, weighted_distance(rated, None))
    if items.n and not flips.any():
        notes += (
            "The runs are identical, as greedy decoding would make them. Vary the prompt's "
            "wording or the order of the options.",
        )
    why = notes if items.n else ("No item has two ratings to compare.",)
    flip_rate = mean_estimate(flips, "Flip rate", confidence_level, **items.design, notes=why)
    alpha = alpha_of(rated, level or "nominal", confidence_level)
    reliability = replace(alpha, name="Reliability", notes=notes + alpha.notes)
    return SelfAgreement(flip_rate, reliability, _cap(reliability, many and level != "interval"))


def validity_cap(reliability: Numeric, *, runs: Numeric = 1) -> Numeric:
    """The most that the average of ``runs`` runs can correlate with anything outside the judge.

    It is the square root of the average's reliability, ``k r / (1 + (k - 1) r)`` (Spearman 1910;
    Brown 1910), where ``r`` is the correlation between two runs. It assumes that each run's noise
    is unrelated to the other runs' and to the truth. Arrays work too.

    Examples
    --------
    >>> print(f"{validity_cap(0.5):.2f} {validity_cap(0.5, runs=5):.2f}")
    0.71 0.91
    """
    reliability = check_share(reliability, "reliability")
    if not getattr(runs, "is_symbol", False):
        given, runs = runs, np.asarray(runs)
        if runs.dtype.kind not in "fiu" or not np.all(np.isfinite(runs) & (runs >= 1)):
            raise ValueError(f"runs is {given!r:.60}. Give how many runs are averaged, from 1 up.")
    return np.sqrt(runs * reliability / (1 + (runs - 1) * reliability))


def _cap(reliability: Estimate, unordered: bool) -> Estimate:
    if np.isnan(reliability.value):
        return replace(reliability, name=_CAP, low=0)
    if unordered:
        reason = "Three or more unordered labels have no correlation. Reduce them to pass and fail."
    elif reliability.high <= 0:
        reason = "The runs agree less than chance. Check whether one has its labels reversed."
    else:
        figures = np.clip([reliability.value, reliability.low, reliability.high], 0, 1)
        value, low, high = validity_cap(figures)
        return replace(reliability, name=_CAP, value=value, low=low, high=high)
    return undefined(_CAP, reason, reliability.n, reliability.confidence_level, (0, 1))
