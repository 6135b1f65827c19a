"""Figures for chapter 8, "Error bars and sample sizes"."""

from collections.abc import Mapping, Sequence

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats._simulators import exact_coverage, kappa_range, wald_limits
from judgestats.comparison import difference_limits, paired_limits
from judgestats.figures._shared_controls import points_wide
from judgestats.figures._stills import Still, in_percent, still
from judgestats.figures.charts import POINTS, Axis, Panel, View, intervals, rounded_up
from judgestats.figures.explorer import (
    Choice,
    Sample,
    Slider,
    explorer,
    precomputed,
    say,
    stack,
    steps,
)
from judgestats.figures.theme import CORRECTED, HUMAN, INK, OTHER, TRUTH
from judgestats.intervals import wilson_limits

_SAMPLES = np.arange(1, 101)


@precomputed
def _hundred_counts(labels: int, rate: float, sample: int) -> dict[str, Numeric]:
    # Each sample keeps its items as it grows, so the picture changes smoothly.
    draws = np.random.default_rng(sample - 1).random((labels, len(_SAMPLES)))
    return {"counts": np.sum(draws < rate, axis=0), **exact_coverage(labels, rate)}


@explorer(
    "hundred-intervals",
    "How many of a hundred intervals catch the truth?",
    Slider("labels", "Human labels (n)", [10, 15, 20, 30, 40, 64, 100, 150, 250, 400, 1000], 10),
    Slider("rate", "True rate", [0.01, 0.02, 0.05, 0.1, 0.2, 0.3], 0.2, "{:.0%}"),
    Choice("method", "Interval", {"Wald": "Wald", "Wilson": "Wilson"}, "Wald"),
    Sample(stops=range(1, 5), label="Set of a hundred"),
)
def hundred_intervals(labels: Numeric, rate: Numeric, method: Numeric, sample: Numeric) -> View:
    drawn, wald = _hundred_counts(labels=labels, rate=rate, sample=sample), method == "Wald"
    counts = drawn["counts"]
    both = zip(wald_limits(counts, labels), wilson_limits(counts, labels), strict=True)
    low, high = (np.where(wald, *pair) for pair in both)
    caught = (low <= rate) & (rate <= high)
    hits, misses = np.where(caught, _SAMPLES, np.nan), np.where(caught, np.nan, _SAMPLES)
    chart = Panel(
        Axis("Sample", (0, 101), ".0f", ticks=[1, 25, 50, 75, 100]),
        Axis("Disagreement rate"),
        "A hundred samples' intervals against the true rate. Crosses mark the misses.",
        "A cross marks each miss",
        height=280,
    )
    # The axis ends at a round number that both methods' intervals stay under.
    most = np.minimum(labels * rate + 3 * np.sqrt(labels * rate), labels)
    _, highest = wilson_limits(most, labels)
    chart.points(0, stack(0, np.minimum(rounded_up(highest), 1)), HUMAN, opacity=0)
    chart.rules(INK, width={"expr": "min(3, width / 170)"}, opacity=0.42, x=hits, y=low, y2=high)
    chart.rules(OTHER, width={"expr": "min(4, width / 110)"}, x=misses, y=low, y2=high)
    chart.rules(TRUTH, y=rate)
    chart.points(misses, counts / labels, OTHER, size=70)
    chart.labels(101, rate, "Truth", dx=4, align="left", fontWeight="bold")
    sentence = say(
        "Of these 100 {} intervals, {:.0f} catch the true {:.0%}. In the long run {:.1%} do. "
        "They are {:.1f} points wide, on average.",
        method,
        np.sum(np.where(caught, 1, 0)),
        rate,
        np.where(wald, drawn["Wald"], drawn["Wilson"]),
        np.sum(high - low),
    )
    return View(sentence, chart)


@explorer(
    "pairing",
    "What does it buy to test both judges on the same items?",
    Slider("shared", "New judge's errors, shared", steps(0, 1, 0.05), 0.8, "{:.0%}"),
    Slider("items", "Labelled items", [100, 200, 300, 400, 600, 800, 1200, 1600], 200),
)
def pairing(shared: Numeric, items: Numeric) -> View:
    old, new = 0.15 * items, 0.1 * items
    both = shared * new
    paired = paired_limits(both, old - both, new - both, items - old - new + both)
    apart = difference_limits(*((k / items, *wilson_limits(k, items)) for k in (old, new)))
    chart = intervals(
        {"As separate samples": (OTHER, *apart), "Paired": (CORRECTED, *paired)},
        Axis("Old error rate minus new", (-0.06, 0.16), POINTS, ticks=steps(-0.05, 0.15, 0.05)),
        "One difference, with and without pairing.",
        threshold=(0, "No difference"),
    )
    sentence = say(
        "The paired interval is {:.1f} points wide, and {} zero. Treating the samples as "
        "separate makes it {:.1f} wide.",
        points_wide(paired),
        np.where(paired[1] > 0, "leaves out", "includes"),
        points_wide(apart),
    )
    return View(sentence, chart)


def coverage_by_rate(n: int) -> Still:
    """The exact coverage of Wald's and Wilson's intervals from ``n`` labels, at every true rate."""
    rates = np.arange(1, 401) / 2000
    coverage = [exact_coverage(n, rate) for rate in rates]
    description = f"With {n} labels, Wald's coverage collapses at low rates and Wilson's does not."
    title = f"How often the interval holds, with {n} labels"
    with still(description, title, height=3.2) as figure:
        ax = figure.axes
        ax.axhline(0.95, color=HUMAN, linewidth=1)
        ax.text(1.01, 0.95, "Promised:\n95%", va="center", transform=ax.get_yaxis_transform())
        for name, colour, place in (
            ("Wald", OTHER, (0.013, 0.55)),
            ("Wilson", CORRECTED, (0.01, 1.01)),
        ):
            ax.plot(rates, [row[name] for row in coverage], color=colour, linewidth=1.6)
            ax.text(*place, name, color=colour, fontweight="bold")
        ax.set(
            xlim=(0, 0.2),
            xticks=steps(0, 0.2, 0.05),
            ylim=(0, 1.08),
            xlabel="True rate",
            ylabel="Coverage",
        )
        in_percent(ax.xaxis, ax.yaxis)
    return figure


def kappa_noise(kappa: float, rate: float, sizes: Sequence[int]) -> Still:
    """Where estimates of one true kappa fall, at each number of labels."""
    ranges = [kappa_range(labels, kappa, rate) for labels in sizes]
    description = "The middle 95% of kappa's estimates: " + "; ".join(
        f"{low:z.2f} to {high:.2f} with {n:,} items"
        for n, (low, high) in zip(sizes, ranges, strict=True)
    )
    title = "Where 95% of the estimates fall"
    with still(description + ".", title, height=2.9) as figure:
        ax, rows = figure.axes, -np.arange(len(sizes))
        ax.axvline(0, color=HUMAN, linewidth=1, zorder=0)
        ax.axvline(kappa, color=TRUTH, linestyle="--", linewidth=1.5, zorder=3)
        ax.text(-0.01, 0.6, "Chance", ha="right")
        ax.text(kappa + 0.01, 0.6, f"Truth {kappa:.2f}")
        for row, (low, high) in zip(rows, ranges, strict=True):
            ax.hlines(row, low, high, color=CORRECTED, linewidth=7, alpha=0.7)
            ax.text(
                high + 0.015,
                row,
                f"{low:z.2f} to {high:.2f}".replace("-", "\N{MINUS SIGN}"),
                va="center",
            )
        ax.set_yticks(rows, [f"{labels:,} items" for labels in sizes])
        ax.set(xlim=(-0.25, 0.7), ylim=(rows[-1] - 0.5, 1), xlabel="Estimated kappa")
    return figure


def items_by_task(rows: Sequence[Mapping[str, int]]) -> tuple[list[bool], list[int]]:
    """Whether each requirement failed, and its task, from counts of tasks by size and failures."""
    tasks = [row for row in rows for _ in range(row["tasks"])]
    fails = [place < task["failed"] for task in tasks for place in range(task["requirements"])]
    return fails, [i for i, task in enumerate(tasks) for _ in range(task["requirements"])]
