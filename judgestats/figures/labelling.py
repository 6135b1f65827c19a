"""Figures for chapter 3, "Choosing what to label"."""

import numpy as np

from judgestats._core.counts import Counts
from judgestats._core.inputs import Numeric
from judgestats._quality import reweight
from judgestats._screening import Screening, screen
from judgestats.correction import corrected_limits
from judgestats.figures._shared_controls import ITEMS, points_wide
from judgestats.figures._stills import Still, in_percent, still
from judgestats.figures.charts import Axis, Panel, View, intervals
from judgestats.figures.explorer import Slider, at_stop, explorer, precomputed, say, steps
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, OTHER, TRUTH
from judgestats.simulation import expected_audit, simulate_audits

_SHARES = steps(0.05, 0.95, 0.05)
_FROM_FLAGS = Slider("flagged_share", "Labels spent on flags", _SHARES, 0.5, "{:.0%}")


@explorer(
    "read-the-passes",
    "How many of the 602 passes must someone read?",
    Slider("passes_read", "Passes read", [16, 32, 64, 96, 128, 200, 256, 384, 512, 602], 64),
    Slider("slipped", "Wrong answers in every 64 passes", range(13), 5),
)
def read_the_passes(passes_read: Numeric, slipped: Numeric) -> View:
    missed = passes_read * slipped / 64
    audit = Counts(38, 602, 25, 13, missed, passes_read - missed)
    wrong = [640 * rate for rate in corrected_limits(audit, finite=True, by_verdict=True)]
    chart = intervals(
        {"Flagged by the judge": (JUDGE, 38, None, None), "Wrong, estimated": (CORRECTED, *wrong)},
        Axis("Answers, out of 640", (0, 300), ",.0f"),
        "The judge's count of flags, and the estimated number of wrong answers.",
    )
    sentence = say(
        "After reading all 38 flags and {:,.0f} passes, we estimate that {:.0f} of the 640 "
        "answers are wrong, with a 95% interval of {:.0f} to {:.0f}.",
        passes_read,
        *wrong,
    )
    return View(sentence, chart)


@precomputed
def _mean_widths(prevalence: float, labels: int) -> dict[str, Numeric]:
    def width(flagged_share: float | None) -> float:
        population = screen(prevalence, 0.9, 0.97)
        audits = simulate_audits(
            population, items=ITEMS, labels=labels, flagged_share=flagged_share, runs=2000
        )
        return float(np.mean(points_wide(corrected_limits(audits, by_verdict=True))))

    return {"by_verdict": [width(share) for share in _SHARES], "random": width(None)}


@explorer(
    "split-the-labels",
    "How should a label budget be split between flags and passes?",
    _FROM_FLAGS,
    Slider("prevalence", "True failure rate", [0.01, 0.03, 0.1, 0.2, 0.4], 0.03, "{:.0%}"),
    Slider("labels", "Human labels (n)", [100, 200, 400, 800], 400),
)
def split_the_labels(flagged_share: Numeric, prevalence: Numeric, labels: Numeric) -> View:
    widths, random = _mean_widths(prevalence=prevalence, labels=labels).values()
    chosen = at_stop(widths, _SHARES, flagged_share)
    chart = Panel(
        Axis("Share of labels spent on flags", (0, 1)),
        Axis("Width, relative to random labels", (0.5, 10), log=True, ticks=[0.5, 1, 2, 4, 8]),
        "The interval's width against the share of labels spent on flags.",
        height=280,
    )
    chart.rules(HUMAN, y=1)
    # The curve sweeps most of the plot, so the words keep to the corners it never reaches.
    chart.labels(1, 1, say("Random: {:.1f}", random), dy=12)
    chart.line(_SHARES, widths / random, CORRECTED, dot=(flagged_share, chosen / random))
    chart.labels(0.02, 6, say("At the dot: {:.1f} points wide", chosen))
    sentence = say(
        "Spending {:.0%} of {:,.0f} labels on flags gives an interval {:.1f} points wide, on "
        "average. Drawing them all at random gives {:.1f}.",
        flagged_share,
        labels,
        chosen,
        random,
    )
    return View(sentence, chart)


@explorer("raw-table-trap", "What happens to Se and Sp when flags are oversampled?", _FROM_FLAGS)
def raw_table_trap(flagged_share: Numeric) -> View:
    population = screen(0.03, 0.9, 0.97)
    audit = expected_audit(population, items=ITEMS, labels=400, flagged_share=flagged_share)
    raw, weighted = Screening(*audit[2:]), reweight(audit)

    def chart(title: str, truth: float) -> Panel:
        rows = {
            "Straight off the sample": (OTHER, getattr(raw, title.lower()), None, None),
            "Weighted": (CORRECTED, getattr(weighted, title.lower()), None, None),
        }
        return intervals(rows, Axis(title, (0, 1)), f"{title}, raw and weighted.", truth=truth)

    sentence = say(
        "With {:.0%} of the labels on flags, the raw table gives Se {:.1%} and Sp {:.1%}. "
        "Weighted, it gives {:.1%} and {:.1%}.",
        flagged_share,
        raw.sensitivity,
        raw.specificity,
        weighted.sensitivity,
        weighted.specificity,
    )
    return View(sentence, chart("Sensitivity", 0.9), chart("Specificity", 0.97))


def audits_against_truth(audits: Counts, population: Counts, title: str) -> Still:
    """Each audit's interval for these very items, against the rate that full labelling found."""
    truth = (population.tp + population.fn) / population.items
    value, low, high = corrected_limits(audits, finite=True, by_verdict=True)
    hit = (low <= truth) & (truth <= high)
    description = f"{hit.sum()} of {len(hit)} audits' intervals catch the full human rate."
    with still(description, title, height=3.2) as figure:
        ax, order = figure.axes, np.arange(1, len(hit) + 1)
        for chosen, colour, marker in ((hit, CORRECTED, "o"), (~hit, OTHER, "P")):
            ax.vlines(order[chosen], low[chosen], high[chosen], color=colour, alpha=0.6)
            ax.plot(order[chosen], value[chosen], marker, color=colour, markersize=4.5)
        lines = ((truth, TRUTH, "--", "People"), (population.judge_rate, JUDGE, "-", "Judge"))
        for rate, colour, style, who in lines:
            ax.axhline(rate, color=colour, linestyle=style, linewidth=1.5)
            ax.text(
                1.01, rate, f"{who} {rate:.1%}", va="center", transform=ax.get_yaxis_transform()
            )
        ax.set(ylabel="Failure rate", xlim=(0, len(hit) + 1))
        ax.set_xlabel(f"Audit ({hit.sum()} of {len(hit)} catch the people's rate)")
        in_percent(ax.yaxis)
    return figure
