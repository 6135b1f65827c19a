"""What the places of the labelled rows show. ``rows`` are those places, in order."""

from enum import Enum

import numpy as np
from numpy.typing import NDArray

from judgestats._core.clusters import Codes
from judgestats._survey.evidence import STRONG, in_order, tally, trend

# The shares of a block that are blank when someone reads down it and passes over some rows. Fewer
# hardly move the rate, and more look like a sample of the block.
_PASSED_OVER = 0.05, 0.3
_FEWEST = 5  # With fewer rows of a kind, their order or their blanks may be chance.


class Block(Enum):
    """Whether the labelled rows end the table, as pasted ones do, and in what order."""

    NONE, LAST, LAST_BY_OUTCOME = range(3)


def block_of(flags: NDArray[np.bool_], rows: Codes, fails: NDArray[np.bool_]) -> Block:
    """Sorting by the labels also makes a block, but spreadsheets and pandas put that one first."""
    if not len(rows) or not 0 < rows[0] == len(flags) - len(rows):
        return Block.NONE
    apart = np.count_nonzero(np.diff(fails)) == 1 and _FEWEST <= fails.sum() <= len(rows) - _FEWEST
    # In a table sorted by verdict, a good judge's flags keep the failures together too.
    return Block.LAST_BY_OUTCOME if apart and not in_order(flags) else Block.LAST


def passed_over(rows: Codes, items: int) -> Codes:
    """The blank rows scattered through a block of labels."""
    span = rows[-1] - rows[0] + 1 if len(rows) else 0
    least, most = max(_PASSED_OVER[0] * span, _FEWEST), _PASSED_OVER[1] * span
    if span > items / 2 or not least <= span - len(rows) <= most:
        return rows[:0]
    blank = np.bincount(rows - rows[0]) == 0
    return rows[:0] if in_order(blank) else np.flatnonzero(blank) + int(rows[0])


def skips_a_trend(flags: NDArray[np.bool_], rows: Codes) -> bool:
    """Whether the labelled ``rows`` leave out a long stretch, while the flags change along it."""
    longest = np.diff(rows, prepend=-1, append=len(flags)).max() - 1
    by_chance = (len(rows) + 1) * (1 - longest / len(flags)) ** len(rows)
    if longest < 0.1 * len(flags) or by_chance > 1e-4 or in_order(flags):
        return False
    unread = np.delete(flags, rows)
    tenths = np.arange(len(unread)) * 10 // len(unread)
    return trend(*tally(unread, np.zeros_like(tenths), tenths)) > STRONG
