"""The alternative annotator test of Calderon, Reichart and Dror (2025)."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.coding import BLANK
from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Column, Floats, Numeric, Seed, check_choice
from judgestats._core.limits import share
from judgestats._core.means import mean_estimate
from judgestats._core.printing import Printed, Printout, listing
from judgestats.agreement._distances import unit_scale
from judgestats.agreement._ratings import Table
from judgestats.baseline._panel import Panel, read_panel

# Both as the test's authors set them.
_MIN_ITEMS = 30
_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Annotator:
    """The judge against one held-out person.

    Attributes
    ----------
    name
        The name or position of the person's column.
    items
        How many items they share with the judge and someone else.
    win_rate, judge_win_rate
        The share of those items that each won. A tie is a win for both.
    p_value
        For the claim that ``win_rate - judge_win_rate`` is less than the margin.
    beaten
        Whether that claim stands, after allowing for testing several people.
    """

    name: Any
    items: int
    win_rate: float
    judge_win_rate: float
    p_value: float
    beaten: bool


@dataclass(frozen=True, repr=False)
class AltTest(Printed):
    """The result of ``alt_test``.

    Attributes
    ----------
    epsilon
        The margin that the judge was granted.
    annotators
        An ``Annotator`` for each person who had enough items.
    advantage
        The advantage probability as an ``Estimate``, with an interval for these people.
    """

    epsilon: float
    annotators: tuple[Annotator, ...]
    advantage: Estimate

    @property
    def winning_rate(self) -> float:
        """The share of people whom the judge beats."""
        return sum(person.beaten for person in self.annotators) / len(self.annotators)

    @property
    def advantage_probability(self) -> float:
        """The judge's win rate, averaged over the people."""
        return self.advantage.value

    @property
    def passed(self) -> bool:
        """Whether the judge beats at least half of the people."""
        return self.winning_rate >= 0.5

    def _printout(self) -> Printout:
        beats = sum(person.beaten for person in self.annotators)
        finding = (
            f"{'Passed' if self.passed else 'Not passed'}: with a margin of {self.epsilon:g}, the "
            f"judge beats {beats} of {len(self.annotators)} people."
        )
        return listing(self.advantage, above=[finding])


def alt_test(
    judge: Column,
    ratings: Table,
    *,
    epsilon: float,
    scoring: str = "accuracy",
    categories: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> AltTest:
    """Can the judge take the place of one of the people? (Calderon, Reichart and Dror 2025)

    Each person with at least 30 items that someone else also rated is held out. On each item,
    that person and the judge are scored against the remaining people, and a tie is a win for both.
    A one-sided t-test asks whether the person's win rate exceeds the judge's by less than
    ``epsilon``, and the Benjamini-Yekutieli rule is applied at 0.05. The test takes the items to be
    independent.

    Parameters
    ----------
    judge
        The judge's verdict on each item, as numbers or words.
    ratings
        A row for each item and a column for each person.
    epsilon
        The margin granted to the judge for being cheaper. The authors suggest 0.2 against experts,
        0.15 against skilled annotators and 0.1 against crowd workers.
    scoring
        ``"accuracy"``, the share of the remaining people matched, or ``"neg_rmse"``, minus the
        root mean squared distance from their scores.
    categories
        Every allowed label, lowest first.
    confidence_level
        For the interval of the advantage probability. It does not change the test.
    rng
        Has no effect: nothing is drawn at random.

    Examples
    --------
    >>> people = [[1, 1, 1]] * 20 + [[0, 0, 0]] * 35 + [[1, 0, 0]] * 5
    >>> result = alt_test([1] * 18 + [0] * 42, people, epsilon=0.2)
    >>> result.passed, result.winning_rate, round(result.advantage_probability, 3)
    (True, 1.0, 0.967)
    """
    if isinstance(epsilon, bool) or not isinstance(epsilon, Real) or not 0 <= epsilon < 1:
        raise ValueError(f"epsilon is {epsilon!r}. Give a margin from 0 to below 1, such as 0.1.")
    check_choice(scoring, "scoring", ("accuracy", "neg_rmse"))
    panel = read_panel(judge, ratings, categories)
    notes, counts = panel.notes, panel.items.counts
    if scoring == "accuracy":
        notes += panel.check_labels("Use scoring='neg_rmse'.")
    sizes = counts @ (panel.people != BLANK)
    tested = np.flatnonzero(sizes >= _MIN_ITEMS)
    notes += _check_enough(sizes)

    lead_of = _lead_in_matches if scoring == "accuracy" else _lead_in_distance
    ahead, behind = np.zeros((2, len(tested)))
    wins, weights = np.zeros((2, len(counts)))
    for place, person in enumerate(tested):
        rows = panel.rows_of(person)
        lead = lead_of(panel, person, rows)
        ahead[place], behind[place] = counts[rows] @ (lead > 0), counts[rows] @ (lead < 0)
        wins[rows] += (lead <= 0) / sizes[person]
        weights[rows] += 1 / sizes[person]

    n = sizes[tested]
    p_values = margin_p_values(ahead, behind, n, epsilon)
    columns = n.astype(int), 1 - behind / n, 1 - ahead / n, p_values, beaten(p_values)
    names = [panel.names[person] for person in tested]
    annotators = tuple(map(Annotator, names, *(column.tolist() for column in columns)))
    if len(np.unique(panel.judge)) == 1:
        notes += ("The judge gives one verdict throughout, so it tells no items apart.",)
    used = weights > 0
    name, design = "Advantage probability", panel.items[used].design | {"weights": weights[used]}
    advantage = mean_estimate(
        wins[used] / weights[used], name, confidence_level, **design, notes=notes
    )
    return AltTest(float(epsilon), annotators, advantage)


def margin_p_values(ahead: Numeric, behind: Numeric, n: Numeric, epsilon: float) -> Floats:
    """One-sided t-tests that a lead is under ``epsilon``, from items won and lost outright."""
    from scipy.special import stdtr

    lead = (ahead - behind) / n
    error = np.sqrt(np.maximum((ahead + behind) / n - lead**2, 0) / (n - 1))
    t = share(lead - epsilon, error, empty=np.where(lead < epsilon, -np.inf, np.inf))
    p_values: Floats = stdtr(n - 1, t)
    return p_values


def beaten(p_values: Floats) -> NDArray[np.bool_]:
    """Which tests along the last axis stand, by Benjamini and Yekutieli's (2001) rule."""
    from scipy.stats import false_discovery_control  # Slow to import.

    adjusted = false_discovery_control(p_values, axis=-1, method="by")
    return np.atleast_1d(adjusted <= _FALSE_DISCOVERY_RATE)


def _check_enough(sizes: Floats) -> tuple[str, ...]:
    short = np.count_nonzero(sizes < _MIN_ITEMS)
    if short == len(sizes):
        raise ValueError(
            f"ratings gives no person more than {sizes.max():.0f} item(s) that the judge and "
            f"someone else also rated. The test needs {_MIN_ITEMS} for each person, so label at "
            f"least {_MIN_ITEMS - sizes.max():.0f} more."
        )
    untested = f"{short} of {len(sizes)} people have under {_MIN_ITEMS} items and were not tested."
    few = "The test's authors advise at least three people."
    return (untested,) * bool(short) + (few,) * bool(len(sizes) - short < 3)


def _lead_in_matches(panel: Panel, person: int, rows: NDArray[np.intp]) -> Numeric:
    """Positive where the person matches more of the rest than the judge does."""
    own, rest = panel.people[rows, person], np.delete(panel.people[rows], person, axis=1).T
    return (rest == own).sum(axis=0) - (rest == panel.judge[rows]).sum(axis=0)


def _lead_in_distance(panel: Panel, person: int, rows: NDArray[np.intp]) -> Numeric:
    """Positive where the person is nearer. Whoever is nearer the mean has the smaller RMSE."""
    scores = np.append(unit_scale(panel.items.positions()), 0)
    codes = panel.people[rows]
    own = scores[codes[:, person]]
    mean = (scores[codes].sum(axis=1) - own) / ((codes != BLANK).sum(axis=1) - 1)
    # Rounding keeps a tie, such as 0.1 and 0.3 about 0.2, from being settled by float error.
    return np.round(np.abs(scores[panel.judge[rows]] - mean) - np.abs(own - mean), 12)
