"""The sample check: act on what the table shows of its labelling, or ask where it is unclear."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from judgestats._core.inputs import Floats
from judgestats._core.numbers import figure
from judgestats._core.words import fold
from judgestats._survey import evidence
from judgestats._survey.items import ABSTAINED, BLANK, FAIL, Items
from judgestats._survey.order import block_of, passed_over
from judgestats._survey.rates import GOLD_SETS, Method, enough_to_weight, rates_of
from judgestats._survey.strata import MOST_UNSEEN
from judgestats.auditing._check import groups
from judgestats.auditing._check.counts import how_chosen
from judgestats.auditing._check.groups import ROW_ORDER, Clue, Uneven
from judgestats.auditing._check.meanings import check_meanings, failure_chances
from judgestats.auditing._options import Question
from judgestats.auditing._read.items import UNSET, Results, shared_codes
from judgestats.auditing._read.labelled import Labelled
from judgestats.auditing._read.labels import words
from judgestats.auditing._read.table import TextColumn, fold_name

_MOST_WEIGHTINGS = 3  # Crossing more columns leaves most cells with no label.
_MOST_SYSTEMS = 12


@dataclass(frozen=True)
class Sample:
    """The items with their clusters and strata, and how their labels were chosen.

    Attributes
    ----------
    clustered_by
        The column of clusters, if it was found and not named.
    weighted_by
        The columns on which the labels fell unevenly.
    chances
        The judge's probabilities of failure.
    skipped
        The rows that a reader passed over, which count as read with no verdict.
    """

    items: Items
    chosen: str
    clustered_by: str | None = None
    weighted_by: tuple[str, ...] = ()
    chances: Floats | None = None
    skipped: tuple[int, ...] = ()

    @property
    def simple(self) -> bool:
        """Whether items are independent, and each verdict's had one chance of being labelled."""
        return self.items.clusters is None and not self.weighted_by


def check_sample(labelled: Labelled, *, mending: bool = False) -> Sample:
    """Check the labels against everything in the table.

    When ``mending``, a group with no labels is no reason to stop: it is where the next ones go.
    """
    results = labelled.results
    options, items = results.layout, results.items
    if labelled.calibration or options.chosen in GOLD_SETS:
        check_meanings(labelled.with_labels, [], gold=True)
        if (labelled.unvouched != items.human).any():
            raise ValueError("A gold set and a labelling sheet cannot be mixed. Use one.")
        return Sample(items, options.chosen or "gold")

    others = _other_columns(results)
    check_meanings(results, others, gold=False)
    if skipped := _skipped_rows(labelled):
        human = items.human.copy()
        human[[*skipped]] = ABSTAINED
        items = replace(items, human=human)
    clues, cluster = [*_clues(labelled, others)], None
    ids = [Clue(options.id, shared_codes(results.columns[options.id]))] if options.id else []
    if items.clusters is None:
        barred = _ignored(results) | {fold_name(options.period or "")}
        candidates = [clue for clue in ids + clues if fold_name(clue.name) not in barred]
        if cluster := groups.find_clusters(items, candidates):
            items = replace(items, clusters=cluster.groups)
    clues += _group_clues([cluster or Clue(options.cluster or "", items.clusters), *ids], results)

    weighted = []
    if options.by and items.slices is not None and groups.slices_uneven(items):
        items, weighted = items.crossed(items.slices), [options.by]
    for _ in range(_MOST_WEIGHTINGS):
        if not (uneven := groups.find_unevenness(items, clues)):
            break
        if not mending and uneven.clue.name != options.period:
            _ask_if_unclear(results, items, uneven)
        items, weighted = items.crossed(uneven.strata), [*weighted, uneven.clue.name]
        clues.remove(uneven.clue)

    own = replace(items, human=labelled.unvouched)
    read = np.flatnonzero(own.human != BLANK)
    block = block_of(own.judge == FAIL, read, own.human[read] == FAIL)
    chosen = how_chosen(own.counts_by(items.strata), options.chosen, groups.bunching_of(own), block)
    if np.any((labelled.unvouched != items.human) & (items.human >= 0)):
        chosen = "verdict"
    if items.slices is not None and enough_to_weight(sliced := items.crossed(items.slices)):
        items = sliced
    found = cluster.name if cluster else None
    return Sample(items, chosen, found, (*weighted,), failure_chances(results), skipped)


def _skipped_rows(labelled: Labelled) -> tuple[int, ...]:
    results, items = labelled.results, labelled.results.items
    if results.layout.chosen or ROW_ORDER in _ignored(results):
        return ()
    rows = passed_over(np.flatnonzero(labelled.unvouched != BLANK), len(items))
    return (*rows[(items.human[rows] == BLANK) & (items.judge[rows] >= 0)].tolist(),)


def _ignored(results: Results) -> set[str]:
    return {*map(fold_name, words(results.layout.ignore))}


def _other_columns(results: Results) -> list[TextColumn]:
    """The columns whose part in the audit the user has not already stated."""
    options = results.layout
    ignored = [name for name in words(options.ignore) if fold_name(name) != ROW_ORDER]
    for name in ignored:
        results.table.position(name)
    named = [options.judge, options.human, options.id, options.by, options.cluster, options.period]
    named += [options.person, options.reviewed, *words(options.other_humans), *ignored]
    return results.table.others([*filter(None, named)])


def _clues(labelled: Labelled, others: list[TextColumn]) -> Iterator[Clue]:
    results = labelled.results
    items, period = results.items, results.layout.period
    # In a table sorted by verdict, a row's place says nothing that its verdict does not.
    sorted_by_verdict = evidence.in_order(groups.signal(items))
    if period and labelled.weeks:
        yield Clue(period, labelled.weeks[1] + 1, labelled.weeks[1].astype(float))
    if results.judge.scores is not None:
        yield Clue(results.judge.column, None, results.judge.scores)
    for column in others:
        if _came_from_labelling(column, items):
            continue
        # Systems may be numbered, but one does not shade into the next as days do.
        systems = groups.NAMES_A_SYSTEM.search(column.name) and column.codes.max() < _MOST_SYSTEMS
        if systems or (numbers := column.numbers) is None:
            few = column.codes.max() < groups.MOST_LEVELS
            yield Clue(column.name, column.codes if few else shared_codes(column))
        elif not (sorted_by_verdict and np.all(np.diff(numbers) >= 1)):
            yield groups.number_clue(column.name, numbers)
    if not sorted_by_verdict and ROW_ORDER not in _ignored(results):
        yield groups.order_clue(len(items))


def _group_clues(candidates: list[Clue], results: Results) -> list[Clue]:
    """What the first real grouping adds. Row numbers that restart in sorted blocks are not one."""
    items = results.items
    for group in candidates:
        if group.groups is None or fold_name(group.name) in {ROW_ORDER, *_ignored(results)}:
            continue
        restarts = np.mean(np.diff(group.groups, prepend=-1) == 1) > 0.98
        if np.bincount(group.groups).max() > 1 and not (
            restarts and evidence.in_order(groups.signal(items))
        ):
            return groups.group_clues(group.name, group.groups, items)
    return []


def _came_from_labelling(column: TextColumn, items: Items) -> bool:
    """Whether a column, such as a reviewer's name or notes, only restates which rows were read."""
    read = items.human != BLANK
    if read.all() or not read.any():
        return False
    unread = column.codes[~read]
    usual = column.codes == np.bincount(unread).argmax()
    unset = fold(column.texts([int(usual.argmax())])[0]) in UNSET
    if not usual[~read].all():
        # Rows may be assigned to someone, and not yet read.
        return bool(unset and usual[~read].mean() > 0.5 and usual[read].mean() < 0.02)
    marked, rows = ~usual[items.human >= 0], items[np.flatnonzero(items.human >= 0)]
    fails, sizes = evidence.tally(rows.human == 1, rows.cells, 1 * marked)
    follows_label = np.all((fails[:, -1] == 0) | (fails[:, -1] == sizes[:, -1]))
    is_text = column.blank.any() and column.codes.max() > 1
    if not (follows_label or is_text) and evidence.unevenness(fails, sizes) > evidence.FAIR:
        picked, plain = items.crossed(1 * usual), Method("verdict", False, 0.95)
        raise Question(
            f"Were some rows labelled because of column {column.name!r}? Every row that it marks "
            "has a label, and those fail at another rate than the other labelled rows. If so, use "
            f'by="{column.name}", which gives {rates_of(picked, plain).corrected.brief()}. If it '
            f'was filled in while labelling, use ignore="{column.name}", which gives '
            f"{rates_of(items, plain).corrected.brief()}.",
            "ignore",
            {column.name: "It was filled in while labelling."},
        )
    return True


def _ask_if_unclear(results: Results, items: Items, uneven: Uneven) -> None:
    options, name = results.layout, uneven.clue.name
    by_score = name == results.judge.column
    if uneven.unseen > MOST_UNSEEN:
        where = name if uneven.clue.source or name == ROW_ORDER else f"column {name!r}"
        name = uneven.clue.source or name
        rate = rates_of(replace(items, marks=None), Method("verdict", False, 0.95)).corrected
        gives = f", which gives {rate.brief()}" if options.has_verdicts else ""
        ignore = f' If it has no bearing on how often outputs fail, use ignore="{name}"{gives}.'
        cluster = f' If whole groups were drawn at random, use cluster="{name}".'
        raise Question(
            f"Do the labelled rows stand for the rest? Going by {where}, "
            f"{figure(uneven.unseen, '.0%')} of the rows are of a kind that no one checked, and "
            "might fail at any rate. To fill that gap, label a random sample: `judgestats label` "
            "or `next_labels` draws one."
            + cluster * (uneven.clue.numbers is None and not uneven.clue.source)
            + ignore * (not by_score),
            "ignore",
            {} if by_score else {name: "It has no bearing on how often outputs fail."},
        )
    if by_score and options.chosen is None and not options.has_verdicts:
        raise Question(
            "How were the labelled items chosen? Some of the judge's scores were labelled more "
            "often than others. If they were drawn at random within bands of score, use "
            'chosen="verdict", and the bands are weighted. Items picked for being good or bad give '
            "no valid mean.",
            "chosen",
            {"verdict": "at random within bands of the judge's score"},
        )
