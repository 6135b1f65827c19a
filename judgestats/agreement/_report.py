"""Everything worth reporting about one judge and one person who rated the same items."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.estimate import Estimate, undefined
from judgestats._core.inputs import Column, Numeric, Seed
from judgestats._core.limits import sum_limits
from judgestats._core.means import mean_estimate
from judgestats._core.printing import Printed, Printout, Table, listing
from judgestats.agreement._cohen import kappa_of
from judgestats.agreement._panels import gwet_of
from judgestats.agreement._ratings import Ratings, declared_categories, read_columns
from judgestats.agreement._tables import cross_table, table_items


@dataclass(frozen=True, repr=False)
class TwoRaterReport(Printed):
    """The table of two raters' labels, and ten figures from it, each an ``Estimate``.

    Attributes
    ----------
    categories, table
        The labels, and the counts with the judge down the side and the person along the top.
    agreement, chance_agreement
        The share of items with the same label, and the share if the raters were unrelated.
    judge_rate, human_rate
        The share of items that each rater fails.
    leniency
        ``human_rate`` minus ``judge_rate``. Above zero, the judge passes more than the person.
    kappa, ac1
        Cohen's kappa and Gwet's AC1.
    pabak
        Kappa with chance agreement fixed at one over the number of labels.
    prevalence_index, bias_index
        Both fail minus both pass, and only the judge fails minus only the person does, as shares
        of the items (Byrt, Bishop and Carlin 1993).
    """

    categories: tuple[Any, ...]
    table: tuple[tuple[int, ...], ...]
    agreement: Estimate
    chance_agreement: Estimate
    judge_rate: Estimate
    human_rate: Estimate
    leniency: Estimate
    kappa: Estimate
    prevalence_index: Estimate
    bias_index: Estimate
    pabak: Estimate
    ac1: Estimate

    @property
    def notes(self) -> tuple[str, ...]:
        """What to know before quoting any of it."""
        return tuple(self._printout().notes)

    def to_dict(self) -> dict[str, Any]:
        """The fields, ready for JSON."""
        counts = {"categories": list(self.categories), "table": [list(row) for row in self.table]}
        return counts | {key: estimate.to_dict() for key, estimate in self._estimates().items()}

    def _estimates(self) -> dict[str, Estimate]:
        return {field.name: getattr(self, field.name) for field in fields(self)[2:]}

    def _printout(self) -> Printout:
        names = [f"{x:g}" if isinstance(x, float) else str(x) for x in self.categories]
        counts = Table(
            ["Items", *(f"Human: {name}" for name in names)],
            ([f"Judge: {name}", *row] for name, row in zip(names, self.table, strict=True)),
        )
        return listing(*self._estimates().values(), above=[counts])


def two_rater_report(
    judge: Column,
    human: Column,
    *,
    fail: object = None,
    categories: Column | None = None,
    clusters: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> TwoRaterReport:
    """The full report on two raters, from their labels for a random sample of items.

    ``fail`` is the label that means a failure, and is not needed for labels of 0 and 1. The
    rates, the leniency and the two indices set it against all other labels. The other options are
    those of ``cohen_kappa``.

    Examples
    --------
    >>> report = two_rater_report(["ok", "ok", "ok", "bad"], ["ok", "ok", "bad", "bad"], fail="bad")
    >>> report.agreement.value, report.kappa.value, report.leniency.value
    (0.75, 0.5, 0.25)
    """
    columns = {"judge": judge, "human": human}
    rated = read_columns(columns, categories, clusters)
    seen = rated.categories.tolist()
    if categories is None and fail is not None and len(seen) == 1 and fail not in seen:
        rated = read_columns(columns, [fail, *seen], clusters)
    elif categories is None and set(seen) <= {0, 1}:
        rated = read_columns(columns, [1, 0], clusters)
    return _report(rated, fail, confidence_level)


def two_rater_report_from_table(
    table: Any,
    *,
    fail: object = None,
    categories: Column | None = None,
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> TwoRaterReport:
    """The same report, from counts with the judge down the side and the person along the top.

    ``categories`` names the rows; a pandas table brings its own names. Without names, a table of
    two labels is read as ``[[tp, fp], [fn, tn]]``, failures first.

    Examples
    --------
    >>> report = two_rater_report_from_table([[2, 4], [4, 30]])
    >>> round(report.chance_agreement.value, 3), round(report.kappa.value, 3)
    (0.745, 0.216)
    """
    items = table_items(table)
    size = len(items.categories)
    if categories is None and hasattr(table, "index") and hasattr(table, "columns"):
        # pandas numbers unnamed rows from 0, and those numbers are not labels.
        categories = None if hasattr(table.index, "step") else list(table.index)
    if categories is None:
        categories = ["fail", "pass"] if size == 2 else range(1, size + 1)
        fail = "fail" if size == 2 and fail is None else fail
    known = declared_categories(categories)
    if len(known) != size:
        raise ValueError(f"categories has {len(known)} labels for {size} rows. Give one for each.")
    return _report(replace(items, categories=known), fail, confidence_level)


def _report(rated: Ratings, fail: object, level: float) -> TwoRaterReport:
    labels, items = rated.categories.tolist(), rated.rated_by(2)
    size = len(labels)
    if fail is None and set(labels) == {0, 1}:
        fail = 1
    if fail is not None and fail not in labels:
        raise ValueError(f"fail is {fail!r}. Give one of the labels, {labels[:12]}.")
    table = cross_table(items)

    def mean(name: str, scores: Numeric, bounds: tuple[float, float] = (0, 1)) -> Estimate:
        """The mean over items of a score for each cell of the table."""
        percent = bounds != (-1, 1)
        if not items.n or np.isnan(scores).any():
            reason = "For the rates, say which label is a failure, with fail."
            reason = reason if items.n else "No item has both ratings."
            return undefined(name, reason, items.n, level, bounds, percent)
        return mean_estimate(
            scores[*items.codes.T], name, level, **items.design, bounds=bounds, percent=percent
        )

    fails = np.full(size, np.nan) if fail is None else np.eye(size)[labels.index(fail)]
    judge, human = np.meshgrid(fails, fails, indexing="ij")
    agreement = mean("Raw agreement", np.eye(size))
    bias = mean("Bias index", judge - human, (-1, 1))
    chance = 1 / max(size, 2)
    return TwoRaterReport(
        categories=tuple(labels),
        table=tuple(map(tuple, table.astype(np.int64).tolist())),
        agreement=agreement,
        chance_agreement=_chance_agreement(table, mean),
        judge_rate=mean("Flagged by the judge", judge),
        human_rate=mean("Failed by the person", human),
        leniency=_rescaled(bias, "Leniency", lambda x: 0 - x).in_points(),
        kappa=kappa_of(rated, None, level),
        prevalence_index=mean("Prevalence index", judge + human - 1, (-1, 1)),
        bias_index=bias,
        pabak=_rescaled(agreement, "PABAK", lambda x: (x - chance) / (1 - chance)),
        # Items with one rating are left out here too, so that every figure describes the table.
        ac1=gwet_of(items, None, level),
    )


def _rescaled(estimate: Estimate, name: str, scale: Callable[[float], float]) -> Estimate:
    low, high = sorted(map(scale, (estimate.low, estimate.high)))
    value = scale(estimate.value)
    return replace(estimate, value=value, low=low, high=high, name=name, percent=False)


def _chance_agreement(table: NDArray[Any], mean: Callable[..., Estimate]) -> Estimate:
    """A sum of products of rates: its first-order interval, and the product of their errors."""
    name, n = "Chance agreement", table.sum()
    if not n:
        return mean(name, table)
    judge, human = table.sum(axis=1) / n, table.sum(axis=0) / n
    influence = human[:, None] + judge - judge @ human
    linear = mean(name, influence, (influence.min(), influence.max()))
    commonest = np.indices(table.shape) == (judge + human).argmax()
    product = np.prod([mean(name, uses_it * 1).width for uses_it in commonest]) / 2
    _, low, high = sum_limits((linear.value, linear.low, linear.high), (0, -product, product))
    return replace(linear, low=max(low, 0), high=min(high, 1))
