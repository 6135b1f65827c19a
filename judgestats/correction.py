"""The failure rate, corrected with human labels on some of the judged items."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from judgestats._core.clusters import (
    Codes,
    few_clusters_notes,
    group_codes,
    label_bunching,
    verdict_design_effects,
)
from judgestats._core.counts import Counts, accepts_counts, check_counts, tally_labels
from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Column, Numeric, as_labels, as_verdicts, check_paired
from judgestats._core.limits import Limits, jeffreys_limits, scaled, share, sum_limits, z_score
from judgestats._core.randomness import looks_random
from judgestats._survey.order import Block, block_of, passed_over, skips_a_trend
from judgestats._survey.signs import (
    looks_drawn_by_verdict,
    looks_filled,
    looks_like_gold_set,
    thinned,
)

# A verdict with no labels is put down to chance if a random sample would miss it this often.
MISSED_BY_CHANCE = 0.01
MET, MISSED, TOO_EARLY = "met", "missed", "too early to say"
_METHOD = "weighted by verdict, MOVER-Jeffreys"

REVERSED = (
    "The judge does worse than chance on the labelled items. Are the labels reversed? "
    "A flag and a human label must both mean failure."
)
_GOLD = (
    "How were the labelled items chosen? They look like a gold set, picked to hold a set "
    "number of failures. If so, use Rogan-Gladen. If they were drawn at random, from all "
    "items or within each verdict, say so (in Python, by_verdict=True)."
)
_SKIPPED = (
    "The labels lie in one block of rows, and {:,} rows within it are blank. People tend to skip "
    "the hard ones, so the range allows for any outcome there. Label those rows to narrow it."
)
_SORTED = (
    "A long stretch of the items has no label, and the share of flags changes along the items. "
    "Are they sorted, by system or by date? Label a random sample of them all."
)


def corrected_rate(
    judge: Column,
    human: Column,
    *,
    finite: bool = False,
    clusters: Column = None,
    by_verdict: bool = False,
    confidence_level: float = 0.95,
) -> Estimate:
    """The true failure rate, from a judge's verdicts on all items and human labels on some.

    With q the flagged share, the rate is ``q * P(fail | flagged) + (1 - q) * P(fail | unflagged)``.
    The labelled items must be drawn at random, from all items or within each verdict. If they
    were chosen by their true outcome, or come from elsewhere, use :func:`rogan_gladen`.

    Parameters
    ----------
    judge
        1 or True where the judge flags the item, 0 or False where it does not.
    human
        1 or True for a true failure, 0 or False for a pass, None or NaN for no label.
    finite
        False estimates the process that made the items. True estimates these very items.
    clusters
        An id for each item, if items come in groups that tend to fail together, such as the turns
        of one conversation. The labels may then also be drawn by whole cluster.
    by_verdict
        Declares that the labels were drawn at random within each verdict. The arithmetic is the
        same, but labels that look like a gold set, filled-in blanks, the top of a sorted table or
        a block with its hard rows skipped are then no longer questioned.

    Examples
    --------
    >>> judge = [1] * 38 + [0] * 602
    >>> human = [1] * 25 + [0] * 13 + [1] * 5 + [0] * 59 + [None] * 538
    >>> corrected_rate(judge, human)
    Corrected failure rate: 11.3% (95% interval 6.4% to 19.4%; 102 labelled items).
    """
    check_paired(judge=judge, human=human, **({} if clusters is None else {"clusters": clusters}))
    flags, (rows, fails) = as_verdicts(judge, "judge"), as_labels(human, "human")
    codes = None if clusters is None else group_codes(clusters)
    rate = _from_columns(flags, rows, fails, codes, finite, by_verdict, confidence_level)
    if by_verdict or np.isnan(rate.value):
        return rate
    pasted = block_of(flags, rows, fails) is Block.LAST_BY_OUTCOME
    if pasted or (codes is None and skips_a_trend(flags, rows)):
        doubt = _GOLD if pasted else _SORTED
        return replace(rate, value=np.nan, low=0, high=1, notes=(doubt, *rate.notes))
    if not len(skipped := passed_over(rows, len(flags))):
        return rate
    block = np.arange(rows[0], rows[-1] + 1)
    best, worst = (
        _from_columns(flags, block, outcomes, codes, finite, True, confidence_level)
        for outcomes in (np.isin(block, rows[fails]), ~np.isin(block, rows[~fails]))
    )
    notes = (*rate.notes, _SKIPPED.format(len(skipped)))
    return replace(rate, low=min(rate.low, best.low), high=max(rate.high, worst.high), notes=notes)


@accepts_counts
def corrected_rate_from_counts(
    counts: Counts,
    *,
    finite: bool = False,
    by_verdict: bool = False,
    confidence_level: float = 0.95,
) -> Estimate:
    """:func:`corrected_rate` from a :class:`Counts`, or from its six numbers by name.

    ``flagged`` and ``unflagged`` count all judged items, the labelled ones included.

    Examples
    --------
    >>> corrected_rate_from_counts(flagged=38, unflagged=602, tp=25, fp=13, fn=5, tn=59).value
    0.112548828125
    """
    counts = check_counts(counts)
    limits = corrected_limits(counts, finite, by_verdict, confidence_level)
    notes = applicable_notes(counts, by_verdict)
    return _estimate(limits, confidence_level, _METHOD, counts.labelled, notes, finite)


def applicable_notes(counts: Counts, by_verdict: bool) -> tuple[str, ...]:
    """The notes that the corrected rate of these counts carries."""
    return tuple(note for applies, note in corrected_notes(counts, by_verdict) if applies)


def _estimate(
    limits: Limits, level: float, method: str, n: int, notes: tuple[str, ...], finite: bool
) -> Estimate:
    method += ", these items only" if finite else ""
    name = "Corrected failure rate" + (" of these items" if finite else "")
    return Estimate(*limits, level, method, n, notes, name, percent=True)


def _from_columns(
    flags: NDArray[np.bool_],
    rows: Codes,
    fails: NDArray[np.bool_],
    codes: Codes | None,
    finite: bool,
    by_verdict: bool,
    level: float,
) -> Estimate:
    counts = tally_labels(flags, rows, fails)
    if codes is None:
        return corrected_rate_from_counts(
            counts, finite=finite, by_verdict=by_verdict, confidence_level=level
        )
    counts = check_counts(counts)
    effects = verdict_design_effects(flags, rows, fails, codes, finite, level)
    bunched = label_bunching(codes, rows)
    thin = thinned(counts, bunched)
    limits = _withhold(_mover_limits(counts, finite, level, effects), thin, by_verdict)
    few = few_clusters_notes(codes[rows]) if not finite or bunched >= 2 else ()
    notes = applicable_notes(thin, by_verdict) + few
    return _estimate(limits, level, _METHOD + ", clustered", counts.labelled, notes, finite)


def target_status(low: Numeric, high: Numeric, target: Numeric) -> Numeric:
    """Whether a rate with these limits is at or below its target."""
    return np.where(high <= target, MET, np.where(low > target, MISSED, TOO_EARLY))[()]


def corrected_limits(
    counts: Counts,
    finite: Numeric = False,
    by_verdict: Numeric = False,
    confidence_level: float = 0.95,
) -> tuple[Numeric, Numeric, Numeric]:
    """The corrected rate and its limits, unchecked, for one audit or an array of them.

    Each proportion gets its own limits. Their distances from the estimate are then added in
    squares, one side at a time: the MOVER method of Zou and Donner (2008).
    """
    return _withhold(_mover_limits(counts, finite, confidence_level), counts, by_verdict)


def _mover_limits(
    counts: Counts, finite: Numeric, level: float, effects: tuple[float, ...] = (1, 1, 1)
) -> Limits:
    """``effects`` are the design effects of the flagged share and of each verdict's labels."""
    q = counts.judge_rate
    strata = (
        (counts.flagged, counts.tp, counts.tp + counts.fp),
        (counts.unflagged, counts.fn, counts.fn + counts.tn),
    )
    samples = [(counts.flagged, counts.items), *((fails, read) for _, fails, read in strata)]
    # For these very items, one verdict often holds all the doubt, with nothing to smooth its dips.
    # A design effect does smooth them, so the caution shrinks with it.
    (q_low, q_high), *limits = (
        jeffreys_limits(count / effect, n / effect, level, cautious=finite / effect)
        for (count, n), effect in zip(samples, effects, strict=True)
    )
    # A judge that gives one verdict throughout adds no noise: the labels stand alone.
    q_varies = np.logical_not(finite) & (counts.flagged > 0) & (counts.unflagged > 0)

    def limit(side: int) -> Numeric:
        # A verdict with no labels counts as 0 for the lower limit and as 1 for the upper.
        rates = [share(fails, read, empty=side) for _, fails, read in strata]
        parts = [scaled((q, q_low, q_high), q_varies * (rates[0] - rates[1]))]
        for (size, _, read), rate, own in zip(strata, rates, limits, strict=True):
            unread = np.where(finite, 1 - share(read, size, empty=1), 1)
            parts.append(scaled((rate, *own), np.sqrt(unread) * size / counts.items))
        centre, *ends = sum_limits(*parts)
        return np.clip(q * rates[0] + (1 - q) * rates[1] + ends[side] - centre, 0, 1)

    found, cleared = counts.tp + counts.fn, counts.fp + counts.tn
    pooled = share(found, counts.labelled)
    value = sum(size * share(fails, read, empty=pooled) for size, fails, read in strata)
    value = np.clip(np.where(counts.labelled == counts.items, found, value) / counts.items, 0, 1)

    # These very items hold a whole number of failures, and no fewer than were seen.
    low, high = limit(0), limit(1)
    fewest = np.maximum(np.floor(low * counts.items + 1e-9), found)
    most = np.minimum(np.ceil(high * counts.items - 1e-9), counts.items - cleared)
    low = np.fmin(np.where(finite, fewest / counts.items, low), value)
    high = np.fmax(np.where(finite, most / counts.items, high), value)
    return value, low, high


def _withhold(limits: Limits, counts: Counts, by_verdict: Numeric) -> Limits:
    """Take back an estimate that the way the labels were chosen cannot support."""
    value, low, high = limits
    doubted: Numeric = False
    if by_verdict is not True:  # Plans try thousands of vouched-for audits.
        doubted = (looks_like_gold_set(counts) | looks_filled(counts)) & np.logical_not(by_verdict)
    undefined = doubted | _verdict_skipped(counts)
    return (
        np.where(undefined, np.nan, value)[()],
        np.where(doubted, 0, low)[()],
        np.where(doubted, 1, high)[()],
    )


def corrected_notes(counts: Counts, by_verdict: Numeric = False) -> list[tuple[Numeric, str]]:
    """Each note that a corrected rate can carry, with whether it applies."""
    undeclared, gold = np.logical_not(by_verdict), looks_like_gold_set(counts)
    flags_read, others_read = counts.tp + counts.fp, counts.fn + counts.tn
    explained = looks_random(counts) | looks_drawn_by_verdict(counts) | gold
    doubtful = np.logical_not(explained) & (flags_read > 0) & (others_read > 0)
    return [
        (
            (counts.flagged > 0) & (flags_read == 0),
            "No flagged item has a human label, so any share of them could be failures. "
            "Label a random sample of the flagged items.",
        ),
        (
            (counts.unflagged > 0) & (others_read == 0),
            "No unflagged item has a human label, so any share of them could be failures. "
            "Label a random sample of the unflagged items.",
        ),
        (undeclared & gold, _GOLD),
        (
            undeclared & looks_filled(counts),
            "Few items lack a label, but people confirm very few of the flags. Do the items that "
            "no one read count as passes? If so, leave them blank. If people really read a random "
            "sample of each verdict, or all, say so (in Python, by_verdict=True).",
        ),
        (
            undeclared & doubtful,
            "The labelled items are not a simple random sample. This rate holds if they were "
            "drawn at random within each verdict. If they were chosen by true outcome, use "
            "Rogan-Gladen.",
        ),
        (
            (counts.flagged == 0) | (counts.unflagged == 0),
            "The judge gave every item the same verdict, so this rests on the human labels alone.",
        ),
        (worse_than_chance(counts), REVERSED),
    ]


def worse_than_chance(counts: Counts) -> Numeric:
    """Whether flagged items clearly fail less often than unflagged ones (one-sided p < 0.025)."""
    return association_z(counts) < -z_score(0.95)


def association_z(counts: Counts) -> Numeric:
    """How many standard errors the link between flags and failures lies above chance."""
    tp, fp, fn, tn = (1.0 * count for count in counts[2:])
    margins = (tp + fp) * (fn + tn) * (tp + fn) * (fp + tn)
    return (tp * tn - fp * fn) * np.sqrt(share(counts.labelled - 1, margins, empty=0))


def _verdict_skipped(counts: Counts) -> Numeric:
    """Whether one verdict has no labels, and chance does not explain it."""

    def skipped(size: Numeric, read: Numeric) -> Numeric:
        by_chance = (1 - size / counts.items) ** counts.labelled >= MISSED_BY_CHANCE
        rest_read_in_full = counts.labelled == counts.items - size
        # One stray verdict among many labels can be missed by chance even then.
        deliberate = rest_read_in_full & (size > 1)
        return (size > 0) & (read == 0) & (np.logical_not(by_chance) | deliberate)

    return skipped(counts.flagged, counts.tp + counts.fp) | skipped(
        counts.unflagged, counts.fn + counts.tn
    )
