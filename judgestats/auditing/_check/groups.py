"""What the table's other columns show: items that go together, and groups labelled unevenly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from judgestats._core.clusters import Codes, bunching, design_effect, group_codes, label_bunching
from judgestats._core.inputs import Floats
from judgestats._core.limits import share
from judgestats._survey import evidence
from judgestats._survey.evidence import FAIR, STRONG, tally
from judgestats._survey.items import BLANK, FAIL, Items
from judgestats._survey.strata import MOST_UNSEEN

ROW_ORDER = "row order"
MOST_LEVELS = 100  # Beyond this, a column names items or small groups, not kinds of item.
NAMES_A_SYSTEM = re.compile(r"system|model|prompt|version|variant|provider|agent", re.I)
_FEWEST_CLUSTERS = 8  # Labels in fewer groups than this cannot stand for the other groups.
# Larger groups are taken for kinds, such as topics, whose mix is part of the process measured.
_LARGEST_CLUSTER = 40
_NAMES_A_GROUP = re.compile(r"(\b|_)(id|key|conversation|session|thread|prompt|question)$", re.I)
_NOTABLE = 1.25  # A smaller design effect costs a 95% interval under three points of coverage.
_SLIGHT = 0.02  # A share of unlabelled cells that hardly widens a weighted interval.
_CHANGING = 2.58  # As a z score, p < 0.005: labelling the first rows is common, and often harmless.
_NEIGHBOURS = 20


@dataclass(frozen=True, eq=False)
class Clue:
    """A column that may bear on the sample.

    Attributes
    ----------
    groups
        Codes that equal values share, in order of value for numbers. None for a measurement.
    numbers
        Its values, if they have an order.
    source
        The column that it was worked out from, if it is not one itself.
    """

    name: str
    groups: Codes | None
    numbers: Floats | None = None
    source: str | None = None

    @cached_property
    def few(self) -> bool:
        """Whether it has few enough values for each to be a stratum."""
        return self.groups is not None and self.groups.max() < MOST_LEVELS

    @cached_property
    def levels(self) -> Codes | None:
        """Its values if they are few, or else bins of its numbers."""
        if self.few or self.numbers is None:
            return self.groups if self.few else None
        return evidence.binned(self.numbers)


class Uneven(NamedTuple):
    """Labelling that depends on a clue, and the share of items that no label then speaks for."""

    strength: float
    clue: Clue
    strata: Codes
    unseen: float


def order_clue(count: int) -> Clue:
    """The rows' order. Neighbours may be one conversation's turns, with no id to say so."""
    return Clue(ROW_ORDER, np.arange(count) // _NEIGHBOURS, np.arange(count, dtype=float))


def number_clue(name: str, numbers: Floats) -> Clue:
    """A column of numbers or times. Whole numbers may be ids."""
    if not np.all(numbers == np.floor(numbers)) or np.abs(numbers).max() > 2**62:
        return Clue(name, None, numbers)
    return Clue(name, group_codes((numbers - numbers.min()).astype(np.int64)), numbers)


def group_clues(name: str, codes: Codes, items: Items) -> list[Clue]:
    """Whole groups are often picked for holding a flag, or through one of their many rows."""
    flags, sizes = items.judge == FAIL, np.bincount(codes)[codes]
    others = np.minimum(np.bincount(codes, flags)[codes] - flags, 3).astype(np.intp)
    by_size = replace(number_clue(f"the rows to each {name}", sizes.astype(float)), source=name)
    return [Clue(f"other flags on the same {name}", others, source=name), by_size]


def signal(items: Items) -> NDArray[np.bool_]:
    """The judge's flags or, where it flags nothing, its lower scores."""
    flags: NDArray[np.bool_] = items.judge == FAIL
    if items.scores is None or flags.any():
        return flags
    return items.scores[:, 0] < np.nanmean(items.scores[:, 0])


def find_clusters(items: Items, clues: Sequence[Clue]) -> Clue | None:
    """The clue by whose groups the labels were drawn, or within which items are most alike."""
    read, cells, flags = items.human != BLANK, items.cells, signal(items).astype(float)
    labelled = np.flatnonzero(items.human >= 0)
    surplus = read - share(np.bincount(cells, read), np.bincount(cells), empty=0)[cells]

    def effect(clue: Clue) -> float:
        if clue.groups is None:
            return 1.0
        codes, sizes = clue.groups, np.bincount(clue.groups)
        if np.count_nonzero(sizes > 1) < 2 * _FEWEST_CLUSTERS:
            return 1.0
        if clue.name == ROW_ORDER and bunching(surplus, codes) < _NOTABLE:
            return 1.0  # Neighbours may share only a topic, which matters if they share labels.
        tests, drawn = [], evidence.togetherness(surplus, codes)
        if drawn[0] > STRONG and drawn[1] > _NOTABLE:
            if clue.few and _unseen(*tally(read, cells, codes)) <= MOST_UNSEEN:
                return 1.0  # Every group has labels, so weighting is exact.
            if clue.few and len(np.unique(codes[read])) < _FEWEST_CLUSTERS:
                return 1.0
            tests.append(drawn)
        named = _NAMES_A_GROUP.search(clue.name) and len(sizes) >= _LARGEST_CLUSTER
        if named or sizes @ sizes / len(codes) <= _LARGEST_CLUSTER:
            tests.append(evidence.togetherness(flags, codes))
            if len(labelled) and clue.name != ROW_ORDER:  # Labels are often sorted afterwards.
                tests.append(evidence.togetherness(items[labelled].labels, codes[labelled]))
        return max((size for z, size in tests if z > STRONG), default=1.0)

    effects = {clue: effect(clue) for clue in clues}
    found = [clue for clue in clues if effects[clue] > _NOTABLE]
    # Something that each group merely shares, such as its length, can look as strong as its id.
    claims = {
        clue: effects[clue] * (2 if _NAMES_A_GROUP.search(clue.name) else 1) for clue in found
    }
    return max(found, key=lambda clue: (clue.name != ROW_ORDER, claims[clue]), default=None)


def bunching_of(items: Items) -> float:
    """How many labels tend to be drawn as one."""
    rows = np.flatnonzero(items.human != BLANK)
    if items.clusters is None or not len(rows):
        return 1.0
    return max(label_bunching(items.clusters, rows), 1.0)


def find_unevenness(items: Items, clues: Sequence[Clue]) -> Uneven | None:
    """The clue that being labelled depends on most, within the items' present cells."""
    read, cells, bunched = items.human != BLANK, items.cells, bunching_of(items)
    already = _unseen(*tally(read, cells, np.zeros_like(cells)))

    def test(clue: Clue) -> Uneven | None:
        if (strata := clue.levels) is None:
            return None
        hits, sizes = (table / bunched for table in tally(read, cells, strata))
        # A column that the items are clustered by has no strata but stretches of its order.
        kinds = clue.few and clue.groups is not items.clusters and clue.name != ROW_ORDER
        z = evidence.unevenness(hits, sizes) if kinds else -np.inf
        unseen = _unseen(hits, sizes) - already
        stretches = clue.numbers is not None and (z < FAIR or unseen > _SLIGHT)
        if stretches and (z := evidence.best_cut(hits, sizes)[0]) > FAIR:
            strata = evidence.segments(hits, sizes)[strata]
            unseen = _unseen(*tally(read, cells, strata)) - already
        if z < (STRONG if unseen > _SLIGHT else FAIR):
            return None
        # A stretch of rows or dates is as good as any other, unless the verdicts vary along them.
        needed = STRONG if z < STRONG else _CHANGING if stretches else None
        if needed is not None and _bearing(items, clue) < needed:
            return None
        return Uneven(z, clue, strata, unseen)

    found = filter(None, map(test, clues))
    return max(found, key=lambda one: (one.clue.name != ROW_ORDER, one.strength), default=None)


def slices_uneven(items: Items) -> bool:
    """Whether the slices were labelled at different rates."""
    assert items.slices is not None
    plain = replace(items, strata=None)
    return evidence.unevenness(*tally(items.human != BLANK, plain.cells, items.slices)) > FAIR


def _bearing(items: Items, clue: Clue) -> float:
    """The evidence that the verdicts vary with a clue, among items that no one chose."""
    assert clue.levels is not None
    rows, flags = (items.human == BLANK) & (items.judge >= 0), signal(items)
    within = np.zeros(rows.sum(), np.intp) if items.strata is None else items.strata[rows]
    effect = 1.0
    if items.clusters is not None:
        effect = np.fmax(design_effect(flags[rows], items.clusters[rows]), 1)
    tables = [table / effect for table in tally(flags[rows], within, clue.levels[rows])]
    if clue.numbers is None:
        return evidence.unevenness(*tables)
    # Two tests share the risk, and the trend, which is commoner, gets most of it.
    return max(evidence.trend(*tables), evidence.best_cut(*tables)[0] - 0.5)


def _unseen(hits: Floats, sizes: Floats) -> float:
    return float(sizes[hits == 0].sum() / sizes.sum())
