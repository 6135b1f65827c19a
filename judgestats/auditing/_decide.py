"""The audit's fourth stage: from the figures to verdicts, and what to label next."""

import math
from typing import Any

from judgestats._core.counts import Counts
from judgestats._core.estimate import Estimate
from judgestats._survey.looks import level_at_look, next_batch
from judgestats._survey.rates import GOLD_SETS, Method
from judgestats.auditing._estimate.findings import Findings
from judgestats.auditing._options import Options
from judgestats.correction import MET, MISSED, TOO_EARLY, target_status
from judgestats.planning import labels_to_add


def method_for(chosen: str, options: Options, looks: int) -> Method:
    """Only a verdict tempts people to stop when they like it, so only then do looks count."""
    deciding = options.target is not None or options.compare is not None
    look = max(looks, 1) if deciding else 1
    return Method(chosen, bool(options.finite), level_at_look(options.confidence_level, look), look)


def decide(findings: Findings, options: Options) -> Findings:
    """The findings, with each verdict and the next step added."""
    if compared := findings["comparison"]:
        compared |= _winner(compared, options)
        line = compared.get("margin", 0) * (1 if options.has_verdicts else -1)
        compared["labels_to_add"] = _to_settle(compared["difference"], line)
    if (bar := options.bar) is not None:
        for view in filter(None, (findings, findings["recent"])):
            for part in filter(None, [*(view.get("slices") or []), view.get("any_slice")]):
                part["status"] = status_of(part, bar)
        key = "rate" if options.has_verdicts else "mean"
        findings["target"] = {key: bar, "status": status_of(subject(findings), bar)}
        if more := _to_settle(subject(findings)[f"corrected_{key}"], bar):
            findings["next_batch"] = {"labels": more}
    return findings | _plans(findings, options)


def subject(findings: Findings) -> Findings:
    """The figures that the target is about. A blend of old and new, or of A and B, never is."""
    view: Findings = findings["recent"] or findings
    if compared := findings["comparison"]:
        view = next(part for part in view["slices"] if part["name"] == compared["second"])
    elif findings["any_fails"]:
        view = view["any_slice"]
    return view


def status_of(part: Findings, bar: float) -> str:
    """Whether a rate is at most ``bar``, or a mean at least ``bar``."""
    if "corrected_rate" in part:
        return _status(Estimate.from_dict(part["corrected_rate"]), bar, 1)
    return _status(Estimate.from_dict(part["corrected_mean"]), -bar, -1)


def gate(findings: Findings) -> str | None:
    """The worst of the verdicts on the target and on the margin, if either was asked for."""
    statuses = [(findings[key] or {}).get("status") for key in ("target", "comparison")]
    return next((status for status in (MISSED, TOO_EARLY, MET) if status in statuses), None)


def _status(estimate: Estimate, most: float, sign: int) -> str:
    low, high = sorted([sign * estimate.low, sign * estimate.high])
    return str(target_status(low, high, most))


def _winner(compared: dict[str, Any], options: Options) -> dict[str, Any]:
    gap, sign = Estimate.from_dict(compared["difference"]), 1 if options.has_verdicts else -1
    decided = compared["difference"]["value"] is not None and not gap.covers(0)
    better = compared["second" if sign * gap.value < 0 else "first"] if decided else None
    if options.margin is None:
        return {"better": better}
    margin = float(options.margin)
    return {"better": better, "margin": margin, "status": _status(gap, margin, sign)}


def _to_settle(estimate: dict[str, Any], line: float) -> int | None:
    """About how many more labels would put ``line`` outside a range, if the value stays put."""
    found = Estimate.from_dict(estimate)
    if estimate["value"] is None or not found.covers(line) or not found.width:
        return None
    # The next look's range is about a fifth wider. Far more than this is no plan to act on.
    growth = (0.6 * found.width / max(abs(found.value - line), found.width / 4)) ** 2
    return 100 * math.ceil(found.n * max(growth - 1, 0.5) / 100)


def _plans(findings: Findings, options: Options) -> Findings:
    """The labels that would halve the interval, and those to try on an open target."""
    part, finite = subject(findings), findings["finite"]
    simple = findings["simple_sample"] and not (findings["judges"] or findings["scale"])
    if findings["chosen"] in GOLD_SETS or not simple or part["corrected_rate"]["value"] is None:
        return {}
    rate, counts = Estimate.from_dict(part["corrected_rate"]), Counts(**part["counts"])
    ungraded = findings["no_verdict"] and Estimate.from_dict(findings["no_verdict"]["graded_rate"])
    # Where outputs with no verdict make much of the doubt, more of these labels would not help.
    if rate.width == 0 or (ungraded and rate.width > 1.1 * ungraded.width):
        return {}
    plans: Findings = {}
    plan = labels_to_add(
        counts, rate.width / 4, finite=finite, confidence_level=rate.confidence_level
    )
    if plan.reachable and plan.labels:
        sizes = {"flagged": plan.flagged, "unflagged": plan.unflagged}
        plans["next_labels"] = sizes | {"half_width": plan.half_width}
    if (findings["target"] or {}).get("status") == TOO_EARLY:
        level, look = options.confidence_level, findings["looks"] + 1
        flags, passes, _ = next_batch(counts, options.bar, None, finite, level, look)
        if flags + passes:
            plans["next_batch"] = {"labels": flags + passes, "flagged": flags}
    return plans
