"""Invented raters and judges with a known truth, which the figures and the tests share."""

from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.inputs import Floats, Numeric, Seed
from judgestats._screening import Screening, screen
from judgestats.agreement import cohen_kappa, kappa_errors
from judgestats.intervals import wilson_limits
from judgestats.pairwise._columns import length_gaps
from judgestats.pairwise._length import logistic
from judgestats.planning._kappa import equal_raters
from judgestats.planning._outcomes import binomial_outcomes
from judgestats.ppi import effective_labels


def draw_tables(
    kappa: float, pass_rate: float, items: int, runs: int = 4000, rng: Seed = 0
) -> NDArray[np.int64]:
    """The counts ``tp, fp, fn, tn`` in each of many studies of such a pair of raters."""
    shares = astuple(equal_raters(kappa, 1 - pass_rate))
    return np.random.default_rng(rng).multinomial(items, shares, runs)


def kappas(tables: NDArray[np.int64]) -> Numeric:
    """Each of those studies' kappa, or NaN where it is undefined."""
    return Screening(*tables.T).kappa


def compare_intervals(
    kappa: float, pass_rate: float, items: int, runs: int
) -> tuple[float, float, float]:
    """The share of studies with no kappa; in the rest, the plain bootstrap's coverage and ours."""
    rng = np.random.default_rng(0)
    tables = draw_tables(kappa, pass_rate, items, runs, rng)
    tables, repeats = np.unique(tables[~np.isnan(kappas(tables))], axis=0, return_counts=True)
    covered = []
    for table in tables:
        redrawn = kappas(rng.multinomial(items, table / items, 1000))
        low, high = np.quantile(redrawn[~np.isnan(redrawn)], [0.025, 0.975])
        ours = cohen_kappa(np.repeat([1, 1, 0, 0], table), np.repeat([1, 0, 1, 0], table))
        covered.append((low <= kappa <= high, ours.covers(kappa)))
    plain, package = np.average(covered, axis=0, weights=repeats)
    return 1 - repeats.sum() / runs, plain, package


def kappa_range(labels: int, kappa: float, rate: float) -> Floats:
    """The middle 95% of kappa's estimates, for two raters who each fail ``rate`` of the items."""
    return np.nanquantile(kappas(draw_tables(kappa, 1 - rate, labels, 20_000)), [0.025, 0.975])


def wald_limits(count: Numeric, n: Numeric) -> tuple[Numeric, Numeric]:
    """The textbook limits, two standard errors each way. They are here to be seen failing."""
    rate = count / n
    reach = 2 * np.sqrt(rate * (1 - rate) / n)
    return rate - reach, rate + reach


def exact_coverage(n: int, rate: float) -> dict[str, float]:
    """How often each interval holds ``rate``, summed over the counts that ``n`` labels can give."""
    counts, chances = binomial_outcomes(n, rate, points=n + 2)
    limits = {"Wald": wald_limits(counts, n), "Wilson": wilson_limits(counts, n)}
    return {
        name: float(chances @ ((low <= rate) & (rate <= high)))
        for name, (low, high) in limits.items()
    }


def gap_spread(kappa: float, twice: int, *, first: int, runs: int = 4000) -> float:
    """Half the central 95% range of the judge's kappa minus the people's, when all are alike.

    One person labels ``first`` outputs, and a second labels ``twice`` of those. Each rater copies
    a shared label, or else guesses at the same rate, often enough to give this kappa.
    """
    rates, copies = np.array([0.8, 0.2]), np.sqrt(kappa)
    says = copies * np.eye(2) + (1 - copies) * rates
    chances = np.einsum("t,tp,tj,ts->pjs", rates, says, says, says).ravel()
    rng = np.random.default_rng(0)
    both, rest = (
        rng.multinomial(size, chances, runs).reshape(runs, 2, 2, 2)
        for size in (twice, first - twice)
    )
    gaps = kappa_errors((both + rest).sum(axis=3)).kappa - kappa_errors(both.sum(axis=2)).kappa
    low, high = np.nanquantile(gaps, [0.025, 0.975])
    return float(high - low) / 2


def scored_outputs(
    items: int = 1000, *, rate: float = 0.2, noise: float = 0.15, lean: float = 0, rng: Seed = 0
) -> tuple[NDArray[np.bool_], Floats]:
    """Whether each invented output fails, and its score: near 0.65 if so, and 0.25 if not."""
    rng = np.random.default_rng(rng)
    fails = rng.random(items) >= 1 - rate
    return fails, np.clip(np.where(fails, 0.65, 0.25) + lean - rng.normal(0, noise, items), 0, 1)


def label_only(rows: NDArray[np.intp], truth: NDArray[Any]) -> Floats:
    """A column of human labels: the truth at ``rows``, and blanks elsewhere."""
    human = np.full(len(truth), np.nan)
    human[rows] = truth[rows]
    return human


def verdict_gain(rate: Numeric, sensitivity: Numeric, specificity: Numeric) -> Numeric:
    """What each label is worth with a yes/no judge and endless outputs."""
    flagged = screen(rate, sensitivity, specificity).flagged
    spreads = np.sqrt(rate * (1 - rate) / (flagged * (1 - flagged)))
    return effective_labels((sensitivity + specificity - 1) * spreads, 1)


def wordy_pairs(
    ratio: float, taste: float, pairs: int = 2000, rng: Seed = 0
) -> tuple[Floats, Floats, Floats]:
    """Scores and lengths for two equally good systems, before a judge with a taste for length.

    A's outputs are typically ``ratio`` times as long as B's. ``taste`` is the judge's chance of
    picking an output that is twice as long as its rival.
    """
    rng = np.random.default_rng(rng)
    length_a, length_b = np.round(rng.lognormal(5, 0.4, (2, pairs)) * [[ratio], [1]])
    slope = 3 * np.log(taste / (1 - taste))
    chance = logistic(slope * length_gaps(length_a, length_b))
    return 1.0 * (rng.random(pairs) < chance), length_a, length_b
