"""Each slice's figures and rank, the gap between two systems, and failing any criterion."""

from dataclasses import replace
from typing import Any

import numpy as np

from judgestats._core.clusters import Codes, group_codes
from judgestats._core.estimate import Estimate
from judgestats._core.words import fold
from judgestats._survey.differences import (
    correlations,
    differences,
    rank_ranges,
    simultaneous_level,
)
from judgestats._survey.items import BLANK, FAIL, Items
from judgestats._survey.rates import (
    GOLD_SETS,
    Method,
    Rates,
    enough_to_weight,
    over_gold_slices,
)
from judgestats.auditing._check.groups import NAMES_A_SYSTEM
from judgestats.auditing._check.sample import Sample
from judgestats.auditing._estimate.figures import as_measured, figures_of, measure, rate_figures
from judgestats.auditing._options import Options
from judgestats.auditing._read.items import Results, shared_codes
from judgestats.auditing._read.labelled import Labelled
from judgestats.auditing._read.labels import words
from judgestats.auditing._read.table import listed


def slice_findings(
    labelled: Labelled, sample: Sample, items: Items, overall: Rates, rows: Any = slice(None)
) -> tuple[dict[str, Any], Rates]:
    """The findings on the slices of ``items``, which are the table's ``rows``.

    Each slice is corrected with its own labels, since the judge may err differently on each.
    With a gold set, that changes the ``overall`` rates too.
    """
    results, method = labelled.results, overall.method
    options, names = results.layout, results.slice_names
    if items.slices is None:
        return {}, overall
    groups, gold = items.split(items.slices, len(names)), labelled.gold_items()
    parts, golds = [items[group] for group in groups], [None] * len(names)
    if gold is not None:
        codes = np.full(len(gold), len(names)) if gold.slices is None else gold.slices
        golds = [gold[group] for group in gold.split(codes, len(names))]  # type: ignore[misc]

    def rates_at(level: float, look: int = 1) -> list[Rates]:
        how = replace(method, level=level, look=look)
        return [measure(p, how, options, g) for p, g in zip(parts, golds, strict=True)]

    ids = shared_codes(results.columns[options.id])[rows] if options.id else None
    keys = ids if items.clusters is None else items.clusters
    rates, linked = rates_at(method.level, method.look), np.zeros((len(names), len(names)))
    if keys is not None and np.bincount(keys).max() > 1:
        measured = [as_measured(part, options) for part in parts]
        linked = correlations(measured, rates, [keys[group] for group in groups])
    _, low, high = differences(rates_at(simultaneous_level(method.level, len(names))), linked)
    ranks = rank_ranges(low > 0 if options.has_verdicts else high < 0)
    findings: dict[str, Any] = {
        "slices": [
            {"name": name, **figures_of(part, own, options), "rank": rank}
            for name, part, own, rank in zip(names, parts, rates, ranks, strict=True)
        ]
    }
    if options.compare is not None:
        a, b = compared(results)
        shared = 0 if keys is None else len(np.intersect1d(keys[groups[a]], keys[groups[b]]))
        # A gap errs alike in both directions, so neither of its limits needs to be stricter.
        even = rates if method.look == 1 else rates_at(method.level)
        gap = _difference({names[a]: even[a], names[b]: even[b]}, linked[a, b], options)
        findings["comparison"] = {
            "first": names[a],
            "second": names[b],
            "difference": replace(gap, method="MOVER" + ", paired" * (shared > 0)).to_dict(),
            "shared_items": shared,
        }
    elif options.has_verdicts and method.chosen not in GOLD_SETS and _are_criteria(options):
        uneven = bool({*sample.weighted_by} - {options.by})
        outputs = _outputs(items, keys if ids is None else ids, uneven)
        findings["any_slice"] = outputs and _any_failure(outputs, method, options)
    if options.any_fails and not findings.get("any_slice"):
        raise ValueError(
            'any_fails needs a row for each output and criterion: name the outputs with id="...", '
            "label a sample of them, and leave out compare."
        )
    return findings, over_gold_slices(overall, rates) if method.chosen in GOLD_SETS else overall


def _are_criteria(options: Options) -> bool:
    """Whether rows that share an id may be one output, and not several systems' answers."""
    return options.any_fails or not NAMES_A_SYSTEM.search(options.by or "")


def compared(results: Results) -> tuple[int, int]:
    """The places among the slices of the two that are compared."""
    known = {fold(name): at for at, name in enumerate(results.slice_names)}
    asked = [fold(name) for name in words(results.layout.compare)]
    if len(asked) != 2 or len({*asked} & {*known}) != 2:
        raise ValueError(
            f"compare is {results.layout.compare!r}. Give two of the values in the column that "
            f'by="..." names: {listed(results.slice_names)}.'
        )
    return known[asked[0]], known[asked[1]]


def _difference(pair: dict[str, Rates], correlation: float, options: Options) -> Estimate:
    """The second minus the first."""
    (first, a), (second, b) = pair.items()
    span = 1 if options.has_verdicts else options.scale[1] - options.scale[0]
    value, low, high = (span * table[1, 0] for table in differences([a, b], correlation))
    notes = (f"{name}: {note}" for name, rates in pair.items() for note in rates.corrected.notes)
    n, name = a.corrected.n + b.corrected.n, f"{second} minus {first}"
    gap = Estimate(value, low, high, a.method.level, "", n, (*notes,), name)
    return gap.in_points() if options.has_verdicts else gap


def _outputs(items: Items, ids: Codes | None, uneven: bool) -> Items | None:
    """One item for each id, which fails if any of its rows does. None unless slices share ids."""
    if ids is None or items.slices is None:
        return None
    ids = group_codes(ids)
    sizes = np.bincount(ids)
    if sizes.mean() < 1.5 or len(np.unique(ids * (items.slices.max() + 1) + items.slices)) < len(
        ids
    ):
        return None
    read, flags = np.bincount(ids, items.human >= 0), np.bincount(ids, items.judge == FAIL)
    # Outputs that were read in part cannot count, even if they fail: their passes would not.
    whole = (read == sizes) & (np.sum(read == sizes) >= 0.9 * np.count_nonzero(read))
    fails = np.where(whole, np.bincount(ids, items.human == FAIL) > 0, BLANK).astype(np.int8)
    verdicts = np.where(np.bincount(ids, items.judge >= 0) > 0, flags > 0, BLANK).astype(np.int8)
    some_row = np.zeros(len(sizes), np.intp)
    some_row[ids] = np.arange(len(ids))
    one = items[some_row]
    outputs = Items(verdicts, fails, None, one.clusters, one.strata if uneven else None)
    by_flags = outputs.crossed(np.minimum(flags, 3).astype(np.intp))
    return by_flags if enough_to_weight(by_flags) else outputs


def _any_failure(outputs: Items, method: Method, options: Options) -> dict[str, Any]:
    rates = measure(outputs, replace(method, chosen="verdict"), options)
    return {"id": options.id or options.cluster or "group", **rate_figures(rates, options)}
