"""What the six counts show of how the labelled items were chosen.

The rules have no branches, so that the calculator can run them in a browser.
"""

import numpy as np

from judgestats._core.counts import Counts
from judgestats._core.inputs import Numeric
from judgestats._core.limits import jeffreys_limits
from judgestats._core.randomness import looks_random

# People label in round numbers. These are the steps that count as round, coarsest last.
_ROUND = (10, 25, 50, 100)


def thinned(counts: Counts, bunched: float) -> Counts:
    """The counts as the checks should see them, since labels drawn by cluster stray further.

    Dividing by a power of two keeps equal counts exactly equal.
    """
    by = 2 ** np.round(np.log2(np.clip(bunched, 1, max(np.sum(counts.labelled), 1))))
    return Counts(*(count / by for count in counts))


def looks_drawn_by_verdict(counts: Counts) -> Numeric:
    """Whether one verdict was labelled in full, or each in equal or round numbers.

    Numbers of failures and passes that are nearly as round leave it open which were set beforehand.
    """
    flags_read, others_read = counts.tp + counts.fp, counts.fn + counts.tn
    # One split in ten is of whole tens by chance. That shows a plan only if even the true passes
    # hold more flags than the table does, which no picking by outcome can bring about.
    beyond_outcomes = counts.fp > counts.judge_rate * (counts.fp + counts.tn)
    least = np.maximum(2.5 * quota(counts), np.where(beyond_outcomes, 0, _ROUND[0]))
    planned = _roundness(flags_read, others_read) > least
    return (flags_read == counts.flagged) | (others_read == counts.unflagged) | planned


def looks_like_gold_set(counts: Counts) -> Numeric:
    """Whether the labelled items may have been picked by their true outcome.

    Each sign is weak, so each comes with a condition that keeps it rare in honest samples.
    """
    fails, passes, q = counts.tp + counts.fn, counts.fp + counts.tn, counts.judge_rate
    flags_read, n = counts.tp + counts.fp, counts.labelled
    low, high = jeffreys_limits(flags_read, n, 0.9)
    # Balancing a sample moves its flagged share toward one half.
    lopsided = (np.abs(q - 0.5) > 0.15) & ((flags_read - q * n) * (0.5 - q) > 0)
    off, unlike = (q < low) | (q > high), np.logical_not(looks_random(counts))
    halved = (fails == passes) & (off | (lopsided & (n >= 20)))
    nearly_halved = (np.abs(fails - passes) <= 0.1 * n) & off & lopsided & (n >= 50)
    set_number = (quota(counts) > 0) & (fails >= 20) & (q < low) & unlike
    both_read = (flags_read > 0) & (flags_read < n)
    signs = (halved | nearly_halved | set_number) & ((n >= 10) | unlike)
    return signs & both_read & np.logical_not(looks_drawn_by_verdict(counts))


def quota(counts: Counts) -> Numeric:
    """How round the numbers of failures and passes are, if a gold set would hold so many."""
    fails, passes = counts.tp + counts.fn, counts.fp + counts.tn
    return np.where(4 * fails >= passes, _roundness(fails, passes), 0)


def _roundness(first: Numeric, second: Numeric) -> Numeric:
    """The coarsest round step that divides both numbers, or 0. Equal numbers beat any step."""
    found: Numeric = 0
    for step in _ROUND:
        rest = first + second - step * (np.floor(first / step) + np.floor(second / step))
        found = np.where(rest == 0, step, found)
    return np.where(first == second, 10 * _ROUND[-1], found)


def looks_filled(counts: Counts, *, can_ask: bool = False) -> Numeric:
    """Whether rows that no one read may hold a pass, or a copy of the judge's verdict.

    Tables that were really read in full seldom cross these lines. Part-read ones nearly always do.
    """
    fails, flagged = counts.tp + counts.fn, counts.flagged
    # With fewer flags than this, chance alone can cross any of them.
    no_blanks = (counts.labelled > 0.95 * counts.items) & (flagged >= 25) & (fails < counts.items)
    if not can_ask:
        return no_blanks & (fails < 0.2 * flagged) & (counts.tp > np.maximum(counts.fn, 4))
    few_missed = counts.fn <= 0.03 * fails
    few_corrected = counts.fp + counts.fn <= 0.08 * flagged
    return no_blanks & ((fails < 0.5 * flagged) | few_missed | few_corrected)
