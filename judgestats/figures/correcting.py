"""Figures for chapter 2, "Correcting the rate"."""

import textwrap
from collections.abc import Mapping

import numpy as np

from judgestats._core.counts import Counts
from judgestats._core.inputs import Floats, Numeric
from judgestats._screening import Screening, screen
from judgestats.correction import REVERSED, corrected_limits
from judgestats.datasets import study
from judgestats.figures._shared_controls import ITEMS, LABELS, POPULATION, points_wide, unlucky
from judgestats.figures._stills import Still, in_percent, still
from judgestats.figures.charts import Axis, View, bars, intervals
from judgestats.figures.explorer import (
    Sample,
    Slider,
    explorer,
    first_of,
    joined,
    precomputed,
    say,
    stack,
    steps,
)
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, MARKERS, OTHER, TRUTH
from judgestats.intervals import wilson_limits
from judgestats.simulation import expected_audit
from judgestats.transfer import rogan_gladen_limits, rogan_gladen_notes, variance_sources

_AUDIT = (*POPULATION, LABELS)


def _no_estimate(audit: Counts) -> Numeric:
    reasons = [(applies, note) for applies, note in rogan_gladen_notes(audit) if note != REVERSED]
    reason = first_of(*reasons, otherwise="This judge does worse than chance.")
    return joined("Rogan-Gladen gives no estimate. ", reason)


@explorer("variance-sources", "Which measurement makes Rogan-Gladen noisy?", *_AUDIT)
def where_the_noise_comes_from(prevalence: Numeric, labels: Numeric, **judge: Numeric) -> View:
    audit = expected_audit(screen(prevalence, **judge), items=ITEMS, labels=labels)
    parts = variance_sources(audit, prevalence)
    shares = stack(parts.specificity, parts.sensitivity, parts.flagged_rate) / parts.total
    names = say("{}: {:.0%}", np.array(["Specificity", "Sensitivity", "The flagged share"]), shares)
    axis = Axis("Share of the variance", (0, 1))
    chart = bars(shares, names, [OTHER] * 3, axis, "Each source's share of the variance.")
    error = say("The standard error is {:.2f} points.", 100 * np.sqrt(parts.total))
    sentence = say(
        "{} Doubt about specificity makes up {:.0%} of the variance, and doubt about "
        "sensitivity {:.0%}.",
        np.where(np.isnan(rogan_gladen_limits(audit)[0]), _no_estimate(audit), error),
        shares[0],
        shares[1],
    )
    problem = np.where(
        judge["sensitivity"] + judge["specificity"] < 1.005,
        "This judge is no better than chance, so its reading cannot be corrected. "
        "Raise Se or Sp until they add up to more than 100%.",
        "",
    )
    return View(sentence, chart, problem=problem)


@explorer("every-method", "Which method gets the most from the same labels?", *_AUDIT)
def every_method(prevalence: Numeric, labels: Numeric, **judge: Numeric) -> View:
    population = screen(prevalence, **judge)
    audit = expected_audit(population, items=ITEMS, labels=labels)
    alone = prevalence, *wilson_limits(prevalence * labels, labels)
    transferred, corrected = rogan_gladen_limits(audit), corrected_limits(audit)
    rows = {
        "Judge alone": (JUDGE, population.flagged, *wilson_limits(audit.flagged, ITEMS)),
        "Rogan-Gladen": (OTHER, *transferred),
        "Labels alone": (HUMAN, *alone),
        "Weighted by verdict": (CORRECTED, *corrected),
    }
    axis, reach = Axis("Failure rate"), np.ceil(10 * (1.3 * prevalence + 0.05)) / 10
    chart = intervals(rows, axis, "Four methods' 95% intervals.", truth=prevalence, reach=reach)
    rival = say("Rogan-Gladen gives {:.1f}.", points_wide(transferred))
    sentence = say(
        "With {:,.0f} random labels, weighting by verdict gives an interval {:.1f} points "
        "wide. The labels alone give {:.1f}. {}",
        labels,
        points_wide(corrected),
        points_wide(alone),
        np.where(np.isnan(transferred[0]), _no_estimate(audit), rival),
    )
    return View(sentence, chart)


_XSTEST = study("xstest").counts("by_system")
_CHECKED = [*range(20, 200, 10), *range(200, 500, 25), *range(500, 1251, 50)]


@precomputed
def _labels_so_far(labels: int, sample: int) -> dict[str, Numeric]:
    """One audit that grows: moving the slider right only ever adds labels."""
    cells = np.random.default_rng(sample - 1).permutation(np.repeat(np.arange(4), _XSTEST[2:]))
    return {"cells": np.bincount(cells[:labels], minlength=4)}


@explorer(
    "real-audit",
    "GPT-4 graded 1,250 chatbot answers. How many really failed?",
    Slider("labels", "Answers checked by people", _CHECKED, 100),
    Sample(),
)
def real_audit(labels: Numeric, sample: Numeric) -> View:
    cells = _labels_so_far(labels=labels, sample=sample)["cells"]
    audit = Counts(_XSTEST.flagged, _XSTEST.unflagged, *(cells[cell] for cell in range(4)))
    corrected = corrected_limits(audit, finite=True)
    judge, truth = _XSTEST.judge_rate, (_XSTEST.tp + _XSTEST.fn) / _XSTEST.items
    chart = intervals(
        {"The judge says": (JUDGE, judge, None, None), "Corrected": (CORRECTED, *corrected)},
        Axis("Share of answers that failed", (0, 0.6)),
        "The judge's rate, and the corrected rate closing in on the truth.",
        truth=truth,
    )
    sentence = say(
        "The judge says {:.1%} of the answers failed. After people check {:,.0f} of them, the "
        "corrected rate is {:.1%}, with a 95% range of {:.1%} to {:.1%}. People who read all "
        "{:,.0f} found {:.1%}.{}",
        judge,
        labels,
        *corrected,
        _XSTEST.items,
        truth,
        unlucky(truth, {"The range": corrected}),
    )
    return View(sentence, chart)


@explorer(
    "slipping-labels",
    "Do more labels make up for slips?",
    Slider("slip", "Labels that slip", steps(0, 0.05, 0.005), 0.01, "{:.1%}"),
    LABELS,
)
def slipping_labels(slip: Numeric, labels: Numeric) -> View:
    true = screen(0.03, 0.9, 0.97)

    def audited(wrong: Numeric) -> tuple[Numeric, Numeric, Numeric]:
        """A wrong label moves an answer across its row of the table."""
        flags, passes = wrong * (true.fp - true.tp), wrong * (true.tn - true.fn)
        seen = Screening(true.tp + flags, true.fp - flags, true.fn + passes, true.tn - passes)
        return corrected_limits(expected_audit(seen, items=ITEMS, labels=labels), by_verdict=True)

    # With a third reader to settle it, a label is wrong when two or three of them slip.
    once, twice = audited(slip), audited(3 * slip**2 - 2 * slip**3)
    rows = {"One reading": (OTHER, *once), "Two blind readings": (CORRECTED, *twice)}
    description = "The corrected rate from labels read once and read twice, against the truth."
    sentence = say(
        "With slips on {:.1%} of {:,.0f} labels, a typical audit finds {:.1%}, and its "
        "interval {} the truth. With two blind readings it finds {:.1%}.",
        slip,
        labels,
        once[0],
        np.where(once[1] <= 0.03, "holds", "misses"),
        twice[0],
    )
    return View(sentence, intervals(rows, Axis("Failure rate", (0, 0.2)), description, truth=0.03))


def spread_of_estimates(estimates: Mapping[int, Mapping[str, Floats]], truth: float) -> Still:
    """The middle 95% of three methods' estimates, for each number of labels."""
    description = "The middle 95% of each method's estimates. Rogan-Gladen's band is the widest."
    with still(description, height=2.9, ncols=len(estimates), sharex=True, sharey=True) as figure:
        for ax, (labels, methods) in zip(figure.axes, estimates.items(), strict=True):
            ax.axvline(truth, color=TRUTH, linestyle="--", linewidth=1.3)
            colours = (OTHER, HUMAN, CORRECTED)
            for row, (values, colour) in enumerate(zip(methods.values(), colours, strict=True)):
                low, middle, high = np.nanpercentile(values, [2.5, 50, 97.5])
                ax.plot([low, high], [row, row], color=colour, linewidth=5, alpha=0.6)
                ax.plot(middle, row, MARKERS[colour], color=colour, markersize=8)
                caption = f"{low:.1%} to {high:.1%}"
                box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
                ax.text(truth, row - 0.24, caption, fontsize=9.5, ha="center", bbox=box)
            ax.set_yticks(range(len(methods)), [textwrap.fill(name, 10) for name in methods])
            ax.set(title=f"{labels:,} labels", ylim=(len(methods) - 0.6, -0.7))
            in_percent(ax.xaxis)
        figure.figure.supxlabel(f"Estimated failure rate (dashed: the true {truth:.0%})", size=11)
    return figure
