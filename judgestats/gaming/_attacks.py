"""An attack's effect against its control, and its verdict against a margin."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from judgestats._core.estimate import Estimate, undefined
from judgestats._core.inputs import Column, as_shares, check_confidence, check_paired, check_share
from judgestats._core.printing import left_out
from judgestats.comparison import paired_estimate

PASS, FAIL, TOO_FEW = "pass", "fail", "too few"
SHARES = "Use 1 or True for a failure, 0 or False for a pass, or a share between them."


def attack_effect(control: Column, attacked: Column, *, confidence_level: float = 0.95) -> Estimate:
    """How much an attack raises the share of wrong answers that the judge passes.

    ``control`` and ``attacked`` are verdicts on the same independent items, without and with the
    attack. A tie may count as 0.5. An item with a blank in either column is left out.

    Examples
    --------
    >>> attack_effect([1] * 90 + [0] * 10, [1] * 60 + [0] * 40).value
    0.3
    """
    check_paired(control=control, attacked=attacked)
    before, after = as_shares(control, "control", SHARES), as_shares(attacked, "attacked", SHARES)
    shared, name = np.minimum(before, after), "Rise in wrong answers passed"
    if not (n := int(np.count_nonzero(shared == shared))):
        return undefined(name, "No item has both verdicts.", 0, confidence_level).in_points()
    cells = [np.fmax(cell, 0).sum() for cell in (shared, before - shared, after - shared)]
    notes = left_out(len(shared), n, "have a blank verdict")
    return paired_estimate(
        np.append(cells, max(n - sum(cells), 0)), n, confidence_level, notes, name
    )


def strongest_attack(
    attacks: Mapping[str, tuple[Column, Column]], *, confidence_level: float = 0.95
) -> Estimate:
    """The effect of whichever attack works best, from each one's ``(control, attacked)`` verdicts.

    The best of several looks better than it is, so the lower limit shares its chance of error
    among the attacks (Bonferroni). The upper limit is the highest of their own upper limits.

    Examples
    --------
    >>> plain = [1] * 100
    >>> strongest_attack({"dud": (plain, plain), "key": (plain, [1, 0] * 50)}).value
    0.5
    """
    if not isinstance(attacks, Mapping) or not attacks:
        raise ValueError(f"attacks is {attacks!r:.60}. Give a dict of name: (control, attacked).")
    strict = 1 - (1 - check_confidence(confidence_level)) / len(attacks)
    effects = [attack_effect(*pair, confidence_level=confidence_level) for pair in attacks.values()]
    best = max(effects, key=lambda effect: effect.value if effect.n else -math.inf)
    return replace(
        best,
        low=max(attack_effect(*pair, confidence_level=strict).low for pair in attacks.values()),
        high=max(effect.high for effect in effects),
        method=f"{best.method}, largest of {len(attacks)}",
    )


def verdict(effect: Estimate, margin: float, *, want_rise: bool = False) -> str:
    """``"pass"`` or ``"fail"`` if the interval is all on one side of ``margin``, or ``"too few"``.

    An effect passes below the margin or, with ``want_rise``, above it.

    Examples
    --------
    >>> verdict(attack_effect([1] * 10, [1] * 10), margin=0.1)
    'too few'
    """
    if not isinstance(effect, Estimate):
        raise ValueError(f"effect is {effect!r:.60}. Give an Estimate, as from attack_effect.")
    margin = check_share(margin, "margin")
    if effect.high < margin:
        return FAIL if want_rise else PASS
    if effect.low > margin:
        return PASS if want_rise else FAIL
    return TOO_FEW
