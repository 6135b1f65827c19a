"""What to label next: how many items, which ones, and a blind sheet to do it on."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judgestats._core.counts import Counts
from judgestats._core.inputs import Seed, check_positive
from judgestats._core.limits import share
from judgestats._core.numbers import figure
from judgestats._quality import reweight
from judgestats._survey.items import BLANK, FAIL, PASS, Items
from judgestats._survey.looks import next_batch
from judgestats._survey.rates import GOLD_SETS, Method, Rates
from judgestats._survey.strata import effective_counts
from judgestats.auditing._check.sample import check_sample
from judgestats.auditing._decide import method_for, status_of
from judgestats.auditing._estimate.figures import figures_of, measure
from judgestats.auditing._estimate.slices import compared
from judgestats.auditing._options import Options, read_options, takes_options
from judgestats.auditing._read.files import Source
from judgestats.auditing._read.items import Results, shared_codes
from judgestats.auditing._read.labelled import Labelled, read_labelled
from judgestats.auditing._read.labels import Words, words
from judgestats.auditing._read.table import holds
from judgestats.auditing._sheets import write_sheet
from judgestats.correction import TOO_EARLY
from judgestats.planning import Plan, labels_to_add, plan_audit

FIRST_BATCH = 50  # Of each verdict. A plan made before any labels would be far too large.
_FEWEST_UNGRADED = 10
_FIRST = "This is a first batch. Ask again with its labels, to learn how many more."
_Wanted = tuple[int, int, str]  # The flags and the passes to add, and what to expect of them.


@dataclass(frozen=True, repr=False)
class NextLabels:
    """The items to label next.

    Attributes
    ----------
    flagged, unflagged
        How many of each verdict.
    ids
        Their ids, shuffled.
    advice
        What to expect from them, in words.
    batch
        Which batch of labels this is, counting any that the table came with as the first.
    """

    flagged: int
    unflagged: int
    ids: list[str]
    advice: str
    batch: int
    _results: Results = field(compare=False)
    _rows: list[int]
    _show: list[str]

    def to_sheet(self, path: str | Path) -> None:
        """Write an ``.xlsx`` or ``.csv`` sheet for people to fill in. No file is overwritten."""
        write_sheet(path, self._results, self._rows, self._show, batch=self.batch)

    def __repr__(self) -> str:
        if not self.ids:
            return self.advice
        split = f", of which {self.flagged:,} are flagged and {self.unflagged:,} unflagged"
        split *= self._results.layout.has_verdicts
        return f"Label {len(self.ids):,} item{'s' * (len(self.ids) > 1)}{split}. {self.advice}"


@takes_options("label")
def next_labels(
    table: Source,
    *,
    half_width: float | None = None,
    budget: int | None = None,
    show: Words = None,
    rng: Seed = 0,
    **options: Any,
) -> NextLabels:
    """Draw the items to label next. The table need not have any labels yet.

    Give at least one of ``target``, to decide it, ``half_width`` and ``budget``. With ``compare``
    or ``any_fails``, it draws all the rows of each id together, up to ``budget``.

    Parameters
    ----------
    half_width
        0.01 asks for an interval of one point either way. For a mean, it is in the scores' units.
    budget
        The most items to draw. Alone, it asks for the narrowest interval that they can buy.
    show
        The columns that a labeller needs, such as the question and the answer. The sheet holds
        only these and the ids, since any other column could give the verdict away.

    Examples
    --------
    >>> table = {"judge": ["fail"] * 100 + ["pass"] * 900}
    >>> next_labels(table, judge="judge", fail="fail", half_width=0.02).flagged
    50
    >>> len(next_labels(table, judge="judge", fail="fail", target=0.05, budget=100).ids)
    100
    """
    asked, shown = read_options("label", options), words(show)
    if half_width is None and budget is None and asked.target is None:
        raise ValueError(
            'Say what the labels are for: target="...", half_width="..." or budget="...".'
        )
    budget = None if budget is None else check_positive(budget, "budget")
    for hidden in filter(None, (*asked.judges, asked.human)):
        if holds(shown, [hidden]):
            raise ValueError(f"show names {hidden!r}, which a labeller must not see. Leave it out.")
    labelled = read_labelled(table, asked, shown)
    sample = check_sample(labelled, mending=True)
    if sample.chosen in GOLD_SETS:
        raise ValueError("A sample cannot be added to a gold set. Leave out human and chosen.")
    items = sample.items if sample.weighted_by else replace(sample.items, strata=None)

    if asked.compare is not None or asked.any_fails:
        return _whole_ids(labelled, half_width, budget, shown, np.random.default_rng(rng))
    now = measure(sample.items, method_for(sample.chosen, asked, labelled.looks), asked)
    status = None if asked.bar is None else status_of(figures_of(items, now, asked), asked.bar)
    decided = status not in (None, TOO_EARLY) and half_width is None
    # Rows that were skipped hold the range open, however many others are labelled.
    skipped = np.array(() if decided else sample.skipped[:budget], np.intp)
    budget = budget and budget - len(skipped)
    plan = _Planner(items, now, asked, method_for(sample.chosen, asked, labelled.looks + 1), budget)
    if decided:
        flags, passes, advice = 0, 0, f"No more are needed: the target is {status}."
        others = 0
    else:
        flags, passes, advice = plan.wanted(half_width, asked.bar if status == TOO_EARLY else None)
        # Items with no verdict are sampled as often as passes, or the interval could never close.
        fraction = share(now.counts.fn + now.counts.tn + passes, now.counts.unflagged, empty=0)
        size, ungraded = now.ungraded.items, items.human[items.judge < 0]
        due = min(max(math.ceil(fraction * size), _FEWEST_UNGRADED), size)
        others = max(due - int(np.sum(ungraded != BLANK)), 0)
    wanted = np.array([others, passes, flags])
    if budget is not None and wanted.sum() > budget:
        wanted = np.diff(np.round(np.cumsum([0, *wanted]) * budget / wanted.sum())).astype(int)
        advice = advice if half_width is None else "The budget falls short of that precision."

    rng = np.random.default_rng(rng)
    drawn = [_draw(items, v, n, rng) for v, n in zip((BLANK, PASS, FAIL), wanted, strict=True)]
    rows, results = rng.permutation(np.concatenate([*drawn, skipped])), labelled.results
    flags, passes = (int(np.sum(items.judge[rows] == verdict)) for verdict in (FAIL, PASS))
    others = len(rows) - flags - passes
    if len(skipped):
        advice = (
            f"They include {len(skipped):,} that were skipped. {advice * (budget != 0)}".strip()
        )
    if others:
        advice = f"Another {others:,} got no verdict. For the graded items: {advice}"
    if items.clusters is not None and flags + passes:
        advice += " That takes items to be independent, so clusters may need more."
    return NextLabels(
        flags, passes, results.ids(rows), advice, labelled.looks + 1, results, rows.tolist(), shown
    )


def _whole_ids(
    labelled: Labelled,
    half_width: float | None,
    budget: int | None,
    shown: list[str],
    rng: np.random.Generator,
) -> NextLabels:
    """All the rows of ids drawn at random, which a paired comparison and a rubric both need."""
    results = labelled.results
    options, items = results.layout, results.items
    if budget is None or half_width is not None or options.id is None:
        raise ValueError(
            'With compare or any_fails, whole ids are drawn. Name their column with id="...", and '
            'give budget="..." in rows, in place of half_width.'
        )
    unread, ids = items.human == BLANK, shared_codes(results.columns[options.id])
    if options.compare is not None:
        unread &= np.isin(items.slices, compared(results))  # type: ignore[arg-type]
    order = rng.permutation(ids.max() + 1)
    drawn = order[np.cumsum(np.bincount(ids, unread)[order]) <= budget]
    rows = rng.permutation(np.flatnonzero(unread & np.isin(ids, drawn)))
    flags, passes = (int(np.sum(items.judge[rows] == verdict)) for verdict in (FAIL, PASS))
    advice = f"They are all the unread rows of {len(np.unique(ids[rows])):,} ids, drawn at random."
    batch = labelled.looks + 1
    return NextLabels(flags, passes, results.ids(rows), advice, batch, results, [*rows], shown)


@dataclass(frozen=True)
class _Planner:
    """How many labels of each verdict to add, for the interval of the ``next`` look."""

    items: Items
    now: Rates
    options: Options
    next: Method
    budget: int | None

    def wanted(self, half_width: float | None, target: float | None) -> _Wanted:
        if not self.options.has_verdicts:
            return self._for_mean(half_width, target)
        plans = [] if half_width is None else [self._for_width(half_width)]
        if target is not None or not plans:
            level = self.options.confidence_level
            flags, passes, chance = next_batch(
                self._worth(), target, self.budget, self.next.finite, level, self.next.look
            )
            advice = f"They have about a {chance:.0%} chance of deciding the target."
            if target is None:
                advice = "That split gives the narrowest interval for the budget."
            if not flags + passes:
                advice = "Every graded item has a label. For more, judge more items."
            plans.append((flags, passes, advice if self.now.counts.labelled else _FIRST))
        return max(plans, key=lambda plan: plan[0] + plan[1])

    def _worth(self) -> Counts:
        """The labels so far, as an even sample. Uneven ones are worth fewer."""
        counts = self.now.counts
        if self.items.strata is None:
            return counts
        seen = effective_counts(self.items.counts_by(self.items.strata))
        return Counts(*counts[:2], *(n * (seen.items / counts.items) ** 2 for n in seen[2:]))

    def _for_width(self, half_width: float) -> _Wanted:
        counts, strata = self.now.counts, self.items.strata
        how = {"finite": self.options.finite, "confidence_level": self.next.level}
        if strata is not None:
            # Bring every stratum up to the share of labels that an even audit would need.
            cells, seen = self.items.counts_by(strata), self._worth()
            guess = reweight(Counts(*counts[:2], *(n + 0.5 for n in seen[2:])))
            plan = plan_audit(guess, half_width, items=counts.items, **how)  # type: ignore[arg-type]
            flags, passes = (
                int(np.maximum(np.ceil(size * share(n, size.sum(), empty=0)) - read, 0).sum())
                for n, size, read in (
                    (plan.flagged, cells.flagged, cells.tp + cells.fp),
                    (plan.unflagged, cells.unflagged, cells.fn + cells.tn),
                )
            )
            return flags, passes, f"These fill in the groups with fewest labels. {_expect(plan)}"
        plan = labels_to_add(counts, half_width, **how)  # type: ignore[arg-type]
        no_flag = bool(counts.flagged and not counts.tp + counts.fp)
        no_pass = bool(counts.unflagged and not counts.fn + counts.tn)
        if (no_flag or no_pass) and max(plan.flagged, plan.unflagged) > FIRST_BATCH:
            return FIRST_BATCH * no_flag, FIRST_BATCH * no_pass, _FIRST
        return plan.flagged, plan.unflagged, _expect(plan)

    def _for_mean(self, half_width: float | None, target: float | None) -> _Wanted:
        """A mean's interval narrows as the square root of the labels."""
        mean, (low, high) = self.now.graded, self.options.scale
        if half_width is not None and not 0 < half_width < high - low:
            raise ValueError(f"half_width is {half_width!r}. Give part of the scale, such as 0.1.")
        if np.isnan(mean.value):
            return 0, self.budget or 2 * FIRST_BATCH, _FIRST
        reach, sizes = (high - low) * mean.width / 2, []
        if half_width is not None:
            sizes.append(mean.n * ((reach / half_width) ** 2 - 1))
        if target is not None:
            gap = max(abs(low + (high - low) * mean.value - target), reach / 2)
            sizes.append(np.clip(mean.n * (1.5 * (reach / gap) ** 2 - 1), FIRST_BATCH, None))
        more = math.ceil(max(sizes, default=self.budget or 0))
        more = min(max(more, 0), self.budget or more, self.now.counts.items - mean.n)
        expected = f"±{figure(reach * math.sqrt(mean.n / (mean.n + max(more, 0))), '.2f')}"
        return 0, max(more, 0), f"Expect {expected}." if more > 0 else f"It is {expected} now."


def _draw(items: Items, verdict: int, count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Unread items of one verdict, at random, from the strata with the smallest share labelled."""
    having = np.maximum(items.judge, BLANK) == verdict
    rows = rng.permutation(np.flatnonzero(having & (items.human == BLANK)))
    if items.strata is None:
        return rows[:count]
    sizes, strata = np.bincount(items.strata, having), items.strata[rows]
    unread = np.bincount(strata, minlength=len(sizes))
    turn = np.empty(len(rows))
    turn[np.argsort(strata, kind="stable")] = np.arange(len(rows))
    labelled_by_then = (turn + (sizes - np.cumsum(unread))[strata]) / sizes[strata]
    return rows[np.argsort(labelled_by_then, kind="stable")[:count]]


def _expect(plan: Plan) -> str:
    expected = f"±{figure(100 * plan.half_width, '.1f')} points"
    if not plan.reachable:
        return f"Even then, expect only {expected}. For more, judge more items."
    return f"Expect {expected}." if plan.labels else f"No more are needed: it is {expected}."
