"""Everything that a report states, as plain data. This is also the saved file's content."""

import datetime as dt
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np

from judgestats._core.counts import Counts
from judgestats._survey.rates import Method, Rates
from judgestats.auditing._check.sample import Sample
from judgestats.auditing._estimate import report_card
from judgestats.auditing._estimate.figures import figures_of, measure, rate_figures
from judgestats.auditing._estimate.judges import compare_judges
from judgestats.auditing._estimate.slices import slice_findings
from judgestats.auditing._estimate.weeks import drift_findings
from judgestats.auditing._options import Options, options_of
from judgestats.auditing._read.labelled import Labelled
from judgestats.correction import corrected_rate_from_counts

Findings = dict[str, Any]

FORMAT, FORMAT_VERSION = "judgestats-audit", 2
_SECTIONS = """joined slices comparison any_slice judges drift recent self_agreement baseline
    calibration gaming target next_labels next_batch quality human_rate no_verdict scale
    fail_below clustered_by"""
# What a report that did not measure something holds, as does a saved one that predates it.
DEFAULTS: Findings = dict.fromkeys(_SECTIONS.split()) | {
    "looks": 1,
    "skipped": 0,
    "weighted_by": [],
    "pass_rates": False,
    "any_fails": False,
}


def from_counts(rates: Rates, options: Options, looks: int, *, simple: bool = True) -> Findings:
    """What follows from the rates alone."""
    method = rates.method
    stated = {o.name: getattr(options, o.name) for o in options_of("counts") if _is_text(o)}
    stated["date"] = stated["date"] or dt.date.today()
    texts = {name: None if value is None else str(value) for name, value in stated.items()}
    findings = {"format": FORMAT, "format_version": FORMAT_VERSION}
    findings |= rate_figures(rates, options) | DEFAULTS
    findings |= {
        "notes": [*rates.corrected.notes],
        "chosen": method.chosen,
        "finite": method.finite,
        "simple_sample": simple and rates.decided,
        "looks": looks,
        "pass_rates": bool(options.pass_rates),
        "no_verdict": _no_verdict(rates, options),
        "provenance": texts | {"judgestats": version("judgestats")},
    }
    if options.has_verdicts:
        findings["quality"] = report_card.fields_of(method.quality(rates.effective))
        if method.chosen == "random" and findings["simple_sample"]:
            findings["human_rate"] = _human_rate(rates.counts, method)
    return findings


def from_table(labelled: Labelled, sample: Sample, method: Method) -> Findings:
    """Every estimate that the table and the options call for."""
    results, source = labelled.results, labelled.with_labels
    options, items = results.layout, sample.items
    assert source.human is not None
    rates = measure(items, method, options, labelled.gold_items())
    sliced, rates = slice_findings(labelled, sample, items, rates)
    findings = from_counts(rates, options, labelled.looks, simple=sample.simple)
    card, card_notes = report_card.sections(labelled, sample, options.confidence_level)
    findings |= figures_of(items, rates, options) | sliced | card
    findings |= drift_findings(labelled, sample, rates)
    findings["provenance"] |= {
        "input": {
            "name": results.table.name,
            "sha256": results.sha256(),
            "encoding": results.table.encoding,
        },
        "calibration": labelled.calibration is not None
        and {"name": source.table.name, "sha256": source.sha256()},
        "judge_column": results.judge.to_dict(),
        "human_column": source.human.to_dict(),
        "cluster": options.cluster or sample.clustered_by,
        "by": options.by,
        "period": options.period,
        "pair_order": options.pair_order and report_card.pair_orders(results, options.pair_order),
        "labelled_items": report_card.labelled_items(source, options.pair_order),
    }
    return findings | {
        "labelled": int(np.sum(source.items.human >= 0)),
        "notes": [*results.table.notes, *labelled.notes, *findings["notes"], *card_notes],
        "joined": labelled.joined,
        "scale": options.scale and [*options.scale],
        "fail_below": None if options.fail_below is None else float(options.fail_below),
        "any_fails": bool(options.any_fails),
        "skipped": len(sample.skipped),
        "clustered_by": sample.clustered_by,
        "weighted_by": [*sample.weighted_by],
        "judges": compare_judges(items, method, options) if len(options.judges) > 1 else None,
    }


def _is_text(option: Any) -> bool:
    return bool(option.metadata["kind"] == "TEXT")


def _human_rate(counts: Counts, method: Method) -> dict[str, Any]:
    """The labels alone, which say something only if they are an even sample of all the items."""
    fails = counts.tp + counts.fn
    alone = Counts(0, counts.items, 0, 0, fails, counts.labelled - fails)
    rate = corrected_rate_from_counts(alone, finite=method.finite, confidence_level=method.level)
    return replace(rate, name="Human labels alone", notes=()).to_dict()


def _no_verdict(rates: Rates, options: Options) -> dict[str, Any] | None:
    """How many items the judge left ungraded, and the most that they could move the rate."""
    size, fails, passes = rates.ungraded
    if not size:
        return None
    rest, everything = rates.graded.value * rates.counts.items, rates.counts.items + size
    known = options.has_verdicts and not np.isnan(rest)
    return {
        "count": size,
        "labelled": round(fails + passes),
        "failing": round(fails) if options.has_verdicts else None,
        "graded_rate": rates.graded.to_dict() if options.has_verdicts else None,
        "if_all_pass": (rest + fails) / everything if known else None,
        "if_all_fail": (rest + size - passes) / everything if known else None,
    }
