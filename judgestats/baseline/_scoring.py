"""The statistics by which a rater is scored against a reference.

A label becomes a vector that starts with 1, and every statistic is a function of totals of products
of two vectors. So a tied vote is an average of vectors, and the total over all pairs of people is
the product of their sum with itself, less each person's product with themselves.
"""

from collections.abc import Callable

import numpy as np

from judgestats._core.inputs import Floats, Numeric, check_choice
from judgestats._core.limits import share
from judgestats.agreement._distances import weighted_distance
from judgestats.baseline._panel import Panel

_MAX_LABELS = 100  # Each label takes six columns of terms for every row.
_ROUNDING = 1e-12  # A share this small is what is left of a zero.


class Scoring:
    """One statistic. ``vectors`` has a row for each code, and a last row of zeros for blanks.

    After its 1, a score's vector has the score and its square. A label's marks which label it is.
    """

    def __init__(self, panel: Panel, statistic: str) -> None:
        check_choice(statistic, "statistic", list(_STATISTICS))
        self.name, self.lowest, self._formula = _STATISTICS[statistic]
        self.scores, self.notes = statistic == "quadratic_kappa", panel.notes
        self.distance = weighted_distance(panel.items, "quadratic" if self.scores else None)
        x = self.distance.positions
        if not self.scores:
            remedy = "Cut them into labels, or use statistic='quadratic_kappa' where it is offered."
            self.notes += panel.check_labels(remedy)
            if len(x) > _MAX_LABELS:
                raise ValueError(
                    f"judge and ratings have {len(x):,} different labels, and the limit is "
                    f"{_MAX_LABELS}. {remedy}"
                )
        vectors = np.column_stack(
            [np.ones(len(x)), *([x, x**2] if self.scores else np.eye(len(x)))]
        )
        self.vectors: Floats = np.vstack([vectors, np.zeros(vectors.shape[1])])

    def verdict(self, votes: Floats) -> Floats:
        """From the sum of a group's vectors, its average score or its commonest label.

        Tied labels share the vote.
        """
        if self.scores:
            return np.vander(votes[:, 1] / votes[:, 0], 3, increasing=True)
        leading = votes[:, 1:] == votes[:, 1:].max(axis=1, keepdims=True, initial=0)
        return np.column_stack([np.ones(len(votes)), leading / leading.sum(axis=1, keepdims=True)])

    def __call__(self, totals: Floats) -> Numeric:
        """The statistic, from totals of products along the last axis. NaN where it is undefined."""
        means = totals.T * share(1, totals[..., 0])
        return self._formula(*means.reshape(3, len(means) // 3, *means.shape[1:])[:, 1:])


def products(rater: Floats, reference: Floats) -> Floats:
    """Each row's terms, the first of which is its weight. They are linear in either argument."""
    return np.hstack([rater * reference, rater * reference[:, :1], reference * rater[:, :1]])


def _beyond_chance(observed: Numeric, expected: Numeric) -> Numeric:
    return 1 - share(observed, expected * (expected.real > _ROUNDING))


def _kappa(matched: Floats, rater: Floats, reference: Floats) -> Numeric:
    return _beyond_chance(1 - matched.sum(axis=0), 1 - (rater * reference).sum(axis=0))


def _macro_f1(matched: Floats, rater: Floats, reference: Floats) -> Numeric:
    used = (rater + reference).real > _ROUNDING
    f1, labels = share(2 * matched, (rater + reference) * used, empty=0), used.sum(axis=0)
    return share(f1.sum(axis=0), labels * (labels > 1))


def _quadratic_kappa(matched: Floats, rater: Floats, reference: Floats) -> Numeric:
    squares = rater[1] + reference[1]
    return _beyond_chance(squares - 2 * matched[0], squares - 2 * rater[0] * reference[0])


# Each statistic's name, its lowest value, and its formula from the three means of products.
_STATISTICS: dict[str, tuple[str, float, Callable[[Floats, Floats, Floats], Numeric]]] = {
    "kappa": ("Kappa", -1, _kappa),
    "agreement": ("Agreement", 0, lambda matched, *_: np.minimum(matched.sum(axis=0), 1)),
    "macro_f1": ("Macro-F1", 0, _macro_f1),
    "quadratic_kappa": ("Quadratic kappa", -1, _quadratic_kappa),
}
