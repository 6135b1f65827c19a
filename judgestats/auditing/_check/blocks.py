"""What the places of the labelled rows show, when they lie together in one block."""

import numpy as np

from judgestats._core.clusters import Codes
from judgestats._survey.evidence import in_order
from judgestats._survey.items import BLANK, FAIL, Items, Outcomes
from judgestats.auditing._check.counts import Block

# The shares of a block that are blank when someone reads down it and passes over some rows. Fewer
# hardly move the rate, and more look like a sample of the block.
_PASSED_OVER = 0.05, 0.3
_FEWEST = 5  # With fewer rows of a kind, their order or their blanks may be chance.


def block_of(items: Items) -> Block:
    """Sorting by the labels also makes a block, but spreadsheets and pandas put that one first."""
    read = items.human != BLANK
    if read.all() or not read.any() or not read[read.argmax() :].all():
        return Block.NONE
    fails = items.human[read] == FAIL
    apart = np.count_nonzero(np.diff(fails)) == 1 and min(fails.sum(), (~fails).sum()) >= _FEWEST
    # In a table sorted by verdict, a good judge's flags keep the failures together too.
    return Block.LAST_BY_OUTCOME if apart and not in_order(items.judge == FAIL) else Block.LAST


def passed_over(human: Outcomes) -> Codes:
    """The blank rows scattered through a block of labels. People tend to skip the hard ones."""
    rows = np.flatnonzero(human != BLANK)
    if not len(rows) or rows[-1] - rows[0] > len(human) / 2:
        return rows[:0]
    blank = human[rows[0] : rows[-1] + 1] == BLANK
    skipped = _PASSED_OVER[0] <= blank.mean() <= _PASSED_OVER[1] and blank.sum() >= _FEWEST
    return np.flatnonzero(blank) + int(rows[0]) if skipped and not in_order(blank) else rows[:0]
