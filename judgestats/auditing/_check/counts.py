"""What the six counts show of how the labelled items were chosen."""

import numpy as np

from judgestats._core.counts import Counts
from judgestats._core.limits import jeffreys_limits, share
from judgestats._core.numbers import figure
from judgestats._core.randomness import looks_random
from judgestats._survey.order import Block
from judgestats._survey.rates import Method, at
from judgestats._survey.signs import (
    looks_drawn_by_verdict,
    looks_filled,
    looks_like_gold_set,
    quota,
    thinned,
)
from judgestats._survey.strata import weighted_limits
from judgestats.auditing._options import CHOICES, Question
from judgestats.correction import worse_than_chance

# Picking by eye nearly always brings in extra flags. These are the chances, in a random sample, of
# so many that they raise the question: alone, and beside another sign that few random samples show.
_ALONE, _WITH_A_SIGN = 0.007, 0.25
# A round number of failures comes by chance less often in a larger sample, as one over the root of
# its size. So the allowance grows as that root, and under 2% of random samples are stopped in all.
_WITH_A_QUOTA = 0.006


def how_chosen(
    strata: Counts, declared: str | None, bunched: float = 1, block: Block = Block.NONE
) -> str:
    """One of ``CHOICES``, for counts that are single numbers or have an entry for each stratum."""
    counted = Counts(*(float(np.sum(count)) for count in strata))
    whole, groups, strata = thinned(counted, bunched), strata, thinned(strata, bunched)
    flags_read = whole.tp + whole.fp
    expected = _expected_flags(strata)
    random = looks_random(whole._replace(flagged=expected, unflagged=1 - expected))
    facts = (
        f"{figure(share(flags_read, whole.labelled), '.0%')} of the {counted.labelled:,.0f} "
        f"labelled items are flagged, against {figure(whole.judge_rate)} of all the items"
    )
    if declared == "random" and not random:
        raise Question(
            f'chosen="random" does not fit: {facts}. If flags and passes were sampled '
            'separately, use chosen="verdict".',
            "chosen",
            {"verdict": CHOICES["verdict"]},
        )
    if declared is not None:
        return "random" if declared == "all" else declared
    if whole.labelled in (0, whole.items):
        return "random"
    both_verdicts = (strata.flagged > 0) & (strata.unflagged > 0)
    by_verdict = looks_drawn_by_verdict(strata) & both_verdicts
    if not np.all(by_verdict) and (sign := _gold_set_sign(whole, block)) is not None:
        fails = counted.tp + counted.fn
        _ask(groups, f"They look like a gold set: {sign}{fails:,.0f} fail, and {facts}")
    # Equal or complete samples of each verdict can look random by chance, and "verdict" is safe.
    planned = flags_read in (whole.labelled / 2, whole.flagged) and whole.flagged > 0
    halved = abs((whole.tp + whole.fn) / whole.labelled - 0.5) <= 0.05 and whole.labelled >= 80
    enriched = _extra_flags(whole, expected, _WITH_A_SIGN if halved and expected < 0.35 else _ALONE)
    if random and not planned and not enriched:
        return "random"
    in_each = np.any(by_verdict) and np.all(by_verdict | looks_random(strata))
    if not (looks_drawn_by_verdict(whole) or in_each or flags_read in (0, whole.labelled)):
        _ask(groups, f"They do not look like a random sample: {facts}")
    return "verdict"


def _gold_set_sign(counts: Counts, block: Block) -> str | None:
    """What the rows' place adds to the evidence of a gold set. None if they are unlike one."""
    if looks_drawn_by_verdict(counts) or counts.tp + counts.fp in (0, counts.labelled):
        return None
    if block is Block.LAST_BY_OUTCOME:
        return "they end the table with the failures kept together, "
    fails, n = counts.tp + counts.fn, counts.labelled
    # Systems seldom fail over 30% of the time, and a sample strays two standard errors from that.
    unusual = block is Block.LAST or fails > 0.3 * n + 0.9 * np.sqrt(n)
    chance = _WITH_A_SIGN if unusual else min(_WITH_A_QUOTA * np.sqrt(n), _WITH_A_SIGN)
    set_number = quota(counts) and fails >= 20 and _extra_flags(counts, counts.judge_rate, chance)
    if set_number or looks_like_gold_set(counts):
        return "they end the table, " * (block is Block.LAST)
    return None


def _extra_flags(counts: Counts, expected: float, chance: float) -> bool:
    """Whether a random sample would hold so many flags with less than this chance."""
    flags_read = counts.tp + counts.fp
    return bool(expected < jeffreys_limits(flags_read, counts.labelled, 1 - 2 * chance)[0])


def _expected_flags(strata: Counts) -> float:
    """The share of flags that random labels would hold, given how many each stratum got."""
    whole = Counts(*map(np.sum, strata))
    # Strata that follow the verdict, as bands of its score do, would explain anything.
    mixed = np.sum(share(strata.flagged * strata.unflagged, strata.items, empty=0))
    if mixed < 0.5 * whole.flagged * whole.unflagged / whole.items or not whole.labelled:
        return float(whole.judge_rate)
    return float(np.nansum(strata.labelled * strata.judge_rate) / whole.labelled)


def _ask(strata: Counts, evidence: str) -> None:
    counts = Counts(*(float(np.sum(count)) for count in strata))
    rest = counts._replace(
        flagged=counts.flagged - counts.tp - counts.fp,
        unflagged=counts.unflagged - counts.fn - counts.tn,
    )
    answers = {}
    for chosen, given in (("verdict", counts), ("outcome", counts), ("gold", rest)):
        rate = Method(chosen, False, 0.95).from_counts(given)
        if chosen == "verdict" and np.size(strata.flagged) > 1:
            rate = at(rate, weighted_limits(strata))
        gives = "no rate" if np.isnan(rate.value) else rate.brief()
        answers[chosen] = f"{CHOICES[chosen]}, which gives {gives}"
    answers["verdict"] = f"{CHOICES['random']}, or {answers['verdict']}"
    listing = "; ".join(f'chosen="{chosen}" if picked {text}' for chosen, text in answers.items())
    raise Question(
        f"How were the labelled items chosen? {evidence}. Use {listing}. Items picked because "
        "they looked interesting give no valid rate.",
        "chosen",
        answers,
    )


def check_not_filled(counts: Counts) -> None:
    """Stop if the counts take in rows that no one read, as passes."""
    if looks_filled(counts, can_ask=True):
        fails = counts.tp + counts.fn
        raise Question(
            f"Were rows that no one read counted as passes? Nearly every item has a label, and "
            f"people failed {fails:,}, of which {counts.tp:,} are among the {counts.flagged:,} "
            "flags. If so, leave those rows out of fp and tn. If people read every row, use "
            f'chosen="all", which gives {figure(fails / counts.labelled)}.',
            "chosen",
            {"all": CHOICES["all"]},
        )


def check_direction(counts: Counts, read_as: str, remedy: str) -> None:
    """Stop if the judge is so wrong that one column is probably read backwards."""
    if worse_than_chance(counts):
        raise ValueError(
            "Are the labels reversed? The judge does clearly worse than chance: it disagrees with "
            f"people on {counts.fp + counts.fn:,} of {counts.labelled:,} items. Failure was read "
            f"as {read_as}. To go on, {remedy}."
        )
