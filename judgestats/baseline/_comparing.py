"""The judge beside the people, scored by the same statistic against the same reference."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.estimate import Estimate, undefined
from judgestats._core.inputs import Column, Floats, Numeric, Seed
from judgestats._core.limits import jeffreys_limits
from judgestats._core.means import mean_estimate
from judgestats._core.printing import Printed
from judgestats._core.resampling import bootstrap, difference
from judgestats.agreement._ratings import Codes, Ratings, Table
from judgestats.baseline._panel import Panel, read_panel
from judgestats.baseline._scoring import Scoring, products


@dataclass(frozen=True, repr=False)
class Baseline(Printed):
    """A person's score and the judge's, on the same items. Each field is an ``Estimate``.

    Attributes
    ----------
    people
        How well a person agrees with the other people.
    judge
        How well the judge agrees with them.
    difference
        ``judge`` minus ``people``, with a paired interval.
    """

    people: Estimate
    judge: Estimate
    difference: Estimate


@dataclass(frozen=True, repr=False)
class HeldOut(Baseline):
    """``people``, ``judge`` and ``difference`` over the whole panel, and person by person.

    Attributes
    ----------
    percentile
        The share of people whom the judge outscores, with a tie counting as half. Its interval
        allows both for few items and for few people.
    panellists
        A ``Baseline`` for each person, by the name or position of their column.
    """

    percentile: Estimate
    panellists: dict[Any, Baseline]


def compare_with_people(
    judge: Column,
    ratings: Table,
    *,
    statistic: str = "kappa",
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Baseline:
    """Agreement between two people, beside agreement between the judge and a person.

    Both scores come from the items that have a verdict and at least two labels, and each item
    counts once. People are drawn at random from those who labelled an item, so columns need not
    be the same person throughout, and the people's kappa is Fleiss'.

    Parameters
    ----------
    judge
        The judge's verdict on each of a random sample of items, as numbers or words.
    ratings
        The people's labels: a row for each item and a column for each person.
    statistic
        ``"kappa"``, ``"agreement"`` or ``"macro_f1"`` for labels; ``"quadratic_kappa"`` for scores.
    categories, clusters, rng
        As for ``cohen_kappa``.

    Examples
    --------
    >>> people = [[1, 1]] * 20 + [[1, 0], [0, 1]] * 5 + [[0, 0]] * 70
    >>> result = compare_with_people([1] * 15 + [0] * 85, people)
    >>> round(result.people.value, 2), round(result.judge.value, 2)
    (0.73, 0.69)
    """
    panel = read_panel(judge, ratings, categories, clusters)
    scoring = Scoring(panel, statistic)
    vectors, votes = scoring.vectors, _total(scoring.vectors, panel.people)
    sizes, pairs = votes[:, :1], products(votes, votes)
    pairs -= _total(products(vectors, vectors), panel.people)
    with_judge = products(vectors[panel.judge], votes / sizes)
    terms = np.hstack([with_judge, pairs / (sizes * (sizes - 1))])
    return _baseline(terms, panel.items, scoring, "person", confidence_level, scoring.notes)


def hold_out(
    judge: Column,
    ratings: Table,
    *,
    statistic: str = "kappa",
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> HeldOut:
    """Each person against the rest of the panel, beside the judge against the same rest.

    The rest's verdict is their commonest label, with tied labels sharing the vote, or their
    average score. The arguments are those of ``compare_with_people``, but here each column of
    ``ratings`` must be one person.

    Examples
    --------
    >>> people = {"a": [1, 1, 0, 0], "b": [1, 1, 0, 0], "c": [0, 1, 1, 0]}
    >>> result = hold_out([1, 1, 0, 0], people, statistic="agreement")
    >>> result.panellists["c"].people.value, result.panellists["c"].judge.value
    (0.5, 1.0)
    """
    panel = read_panel(judge, ratings, categories, clusters)
    scoring = Scoring(panel, statistic)
    if len(set(panel.names)) < len(panel.names):
        raise ValueError(
            f"ratings has columns {panel.names}. Give each person a name of their own."
        )
    pooled, panellists = np.zeros((len(panel.judge), 6 * scoring.vectors.shape[1])), {}
    for name, (rows, rest, terms) in zip(panel.names, _turns(panel, scoring), strict=True):
        pooled[rows] += terms / (rest[:, :1] + 1)
        panellists[name] = _baseline(
            terms, panel.items[rows], scoring, "the rest", confidence_level
        )
    whole = _baseline(pooled, panel.items, scoring, "the rest", confidence_level, scoring.notes)
    gaps = [panellist.difference for panellist in panellists.values()]
    percentile = _percentile(gaps, panel.items.n, confidence_level)
    return HeldOut(whole.people, whole.judge, whole.difference, percentile, panellists)


def by_disagreement(
    judge: Column,
    ratings: Table,
    *,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> dict[str, Baseline]:
    """Raw agreement with the rest of the panel, sorted by how far the rest agree with each other.

    Each person is held out in turn, and has no say in the sorting: otherwise the people would
    score 100% on unanimous items by construction. The keys are those that occur of
    ``"unanimous"``, ``"divided"`` (one label leads) and ``"tied"``. An item needs three labels.
    The arguments are those of ``compare_with_people``.

    Examples
    --------
    >>> groups = by_disagreement([1, 0, 0], [[1, 1, 1], [1, 1, 1], [1, 0, 0]])
    >>> list(groups), round(groups["unanimous"].people.value, 2)
    (['unanimous', 'tied'], 0.86)
    """
    panel = read_panel(judge, ratings, categories, clusters)
    scoring = Scoring(panel, "agreement")
    sizes = panel.items.sizes - 1
    if not (sizes >= 3).any():
        raise ValueError(
            "ratings has no item with a verdict and three labels. Give three people's labels: one "
            "is held out, and it takes two more to disagree."
        )
    groups = np.zeros((3, len(sizes), 6 * scoring.vectors.shape[1]))
    for rows, rest, terms in _turns(panel, scoring):
        most, tied = rest[:, 1:].max(axis=1), scoring.verdict(rest)[:, 1:].max(axis=1) < 1
        kinds = np.where(most == rest[:, 0], 0, 1 + tied)
        groups[kinds, rows] += terms * ((sizes[rows] >= 3) / sizes[rows])[:, None]
    notes, results = scoring.notes, {}
    if two := int(panel.items.counts @ (sizes == 2)):
        notes += (f"{two:,} item(s) have only two labels and were left out.",)
    for name, pooled in zip(("unanimous", "divided", "tied"), groups, strict=True):
        if (used := pooled[:, 0] > 0).any():
            best = 0.5 if name == "tied" else 1  # Tied labels share the vote.
            results[name] = _baseline(
                pooled[used], panel.items[used], scoring, "the rest", confidence_level, notes, best
            )
    return results


def _total(by_code: Floats, people: Codes) -> Numeric:
    return sum(by_code[codes] for codes in people.T)


def _terms(scoring: Scoring, raters: Iterable[Codes], against: Floats) -> Floats:
    return np.hstack([products(scoring.vectors[codes], against) for codes in raters])


def _turns(panel: Panel, scoring: Scoring) -> Iterator[tuple[NDArray[np.intp], Floats, Floats]]:
    """For each person held out: their rows, the rest's votes, and the terms against the rest."""
    votes = _total(scoring.vectors, panel.people)
    for person in range(len(panel.names)):
        rows = panel.rows_of(person)
        own = panel.people[rows, person]
        rest = votes[rows] - scoring.vectors[own]
        yield rows, rest, _terms(scoring, (panel.judge[rows], own), scoring.verdict(rest))


def _baseline(
    terms: Floats,
    items: Ratings,
    scoring: Scoring,
    reference: str,
    level: float,
    notes: tuple[str, ...] = (),
    best: float = 1,
) -> Baseline:
    """``terms`` has the judge's, and then the person's."""
    percent = scoring.name == "Agreement"

    def imagined(codes: Codes) -> Floats:
        return _terms(scoring, codes.T[:-1], scoring.vectors[codes[:, -1]])

    def estimate(name: str, rows: Floats, *bounds: float) -> Estimate:
        statistic, raters = (difference(scoring), 3) if rows is terms else (scoring, 2)
        options: dict[str, Any] = dict(items.design, bounds=bounds, notes=notes)
        if items.n < 2:
            why = f"Only {items.n} item(s) have a verdict and two labels. At least 2 are needed."
        elif percent:  # Raw agreement is a mean, and needs no resampling.
            return mean_estimate(statistic(rows), name, level, weights=rows[:, 0], **options)
        elif np.isnan(statistic(items.counts @ rows)):
            why = "Two raters give one label throughout. Label more items, until another appears."
        else:
            found = scoring.distance.terms(rows, imagined, items, raters)
            return bootstrap(found, name, level, statistic=statistic, **options)
        result = undefined(name, why, items.n, level, options["bounds"], percent)
        return replace(result, notes=notes + result.notes)

    judge, people = (
        estimate(f"{scoring.name}, {who} with {reference}", rows, scoring.lowest, best)
        for who, rows in zip(("judge", "person"), np.hsplit(terms, 2), strict=True)
    )
    lead = estimate("Judge minus person", terms, scoring.lowest - best, best - scoring.lowest)
    return Baseline(people, judge, lead.in_points() if percent else lead)


def _percentile(gaps: list[Estimate], n: int, confidence_level: float) -> Estimate:
    name, gaps = "Share of people outscored", [gap for gap in gaps if not np.isnan(gap.value)]
    if not gaps:
        reason = "No person has enough varied labels to be compared with the judge."
        return undefined(name, reason, n, confidence_level, (0, 1), percent=True)
    value = np.mean([(1 + np.sign(round(gap.value, 12))) / 2 for gap in gaps])
    # Anyone whose gap could go either way counts against each limit in turn.
    low, _ = jeffreys_limits(sum(gap.low > 0 for gap in gaps), len(gaps), confidence_level)
    _, high = jeffreys_limits(sum(gap.high >= 0 for gap in gaps), len(gaps), confidence_level)
    method = "Jeffreys, on the people who are clearly ahead or behind"
    return Estimate(value, low, high, confidence_level, method, n, (), name, percent=True)
