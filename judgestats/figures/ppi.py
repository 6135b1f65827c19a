"""Figures for chapter 9, "Prediction-powered inference"."""

from collections.abc import Callable, Mapping
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Floats, Numeric
from judgestats._core.printing import Table
from judgestats._simulators import label_only, scored_outputs, verdict_gain
from judgestats.figures._shared_controls import points_wide, unlucky
from judgestats.figures._stills import Still, in_percent, still
from judgestats.figures.charts import Axis, Panel, View, intervals
from judgestats.figures.explorer import Sample, Slider, explorer, precomputed, say, steps
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, OTHER
from judgestats.intervals import proportion
from judgestats.ppi import effective_labels, ppi_mean, textbook_limits, variance_ratio
from judgestats.ppi._mean import NotRandomError

_NOISE = Slider("noise", "Noise in the scores", [0.05, 0.1, 0.15, 0.3, 0.6, 1], 0.15, "{:.2f}")


def _results(first: str, limits: Mapping[str, Numeric], truth: float) -> Table:
    rows = []
    for name, found in limits.items():
        low, high = np.transpose(found)
        rows.append((name, np.mean((low <= truth) & (truth <= high)), 100 * np.mean(high - low)))
    return Table([first, "Coverage", "Points wide"], rows, {"Points wide": ".1f"})


def replay(
    audits: Mapping[str, Callable[[np.random.Generator], Estimate]], truth: float, runs: int
) -> Table:
    """Run each kind of audit many times. The rare draw that ``ppi_mean`` refuses is left out."""
    limits: dict[str, list[tuple[float, float]]] = {name: [] for name in audits}
    for name, audit in audits.items():
        rng = np.random.default_rng(0)
        for _ in range(runs):
            with suppress(NotRandomError):
                found = audit(rng)
                limits[name].append((found.low, found.high))
    return _results("Method", limits, truth)


def compare_intervals(*, rate: float, labels: int, runs: int, noise: float = 0.15) -> Table:
    """Audit ``runs`` fresh sets of 1,000 outputs by the textbook formulas and by ``ppi_mean``."""
    fails, scores = (
        column.reshape(runs, 1000) for column in scored_outputs(runs * 1000, rate=rate, noise=noise)
    )
    weights = {"Labels alone, Wald": 0, "Plain PPI, Wald": 1, "PPI++, Wald": None}
    limits: dict[str, Numeric] = {
        name: np.transpose(
            textbook_limits(fails[:, :labels], scores[:, :labels], scores, judge_weight=weight)[1:]
        )
        for name, weight in weights.items()
    }
    limits["ppi_mean"] = []
    for truth, judge in zip(fails, scores, strict=True):
        with suppress(NotRandomError):
            found = ppi_mean(judge, label_only(np.arange(labels), truth))
            limits["ppi_mean"].append((found.low, found.high))
    return _results(f"{rate:.0%} fail, {labels} labels", limits, rate)


def _draw(sample: int, labels: int, noise: float = 0.15, lean: float = 0) -> tuple[Floats, Floats]:
    """Scores and labels. With more labels, a sample keeps those that it had."""
    rng = np.random.default_rng(sample - 1)
    fails, scores = scored_outputs(noise=noise, lean=lean, rng=rng)
    first = rng.choice(1000, 50, replace=False)
    rows = np.append(first, np.setdiff1d(np.arange(1000), first))[:labels]
    return scores, label_only(rows, fails)


@precomputed
def _labels_alone(sample: int, labels: int) -> dict[str, Estimate]:
    return {"alone": proportion(int(np.nansum(_draw(sample, labels)[1])), labels)}


@precomputed
def _with_the_judge(sample: int, labels: int, noise: float, lean: float) -> dict[str, Numeric]:
    scores, human = _draw(sample, labels, noise, lean)
    return {"judge": scores.mean(), "both": ppi_mean(scores, human)}


@explorer(
    "three-estimates",
    "What do the judge, the labels and the two together each say?",
    Slider("lean", "Shift every score by", steps(-0.2, 0.3, 0.05), 0, "{:+.2f}"),
    _NOISE,
    Slider("labels", "Human labels (n)", [50, 100, 200, 400, 800], 50),
    Sample(stops=range(1, 6)),
)
def three_estimates(lean: Numeric, noise: Numeric, labels: Numeric, sample: Numeric) -> View:
    judge, both = _with_the_judge(sample=sample, labels=labels, noise=noise, lean=lean).values()
    alone = _labels_alone(sample=sample, labels=labels)["alone"]
    rows = {
        "Judge alone": (JUDGE, judge, None, None),
        "Labels alone": (HUMAN, *alone),
        "Both, by PPI++": (CORRECTED, *both),
    }
    description = "The judge's average score, and the intervals from labels alone and from PPI++."
    sentence = say(
        "The judge alone says {:.1%}. The {:,.0f} labels alone give an interval {:.1f} points "
        "wide. Together they give {:.1%}, with an interval {:.1f} points wide.{}",
        judge,
        labels,
        points_wide(alone),
        both[0],
        points_wide(both),
        unlucky(0.2, {"The labels' interval": alone, "PPI++'s interval": both}),
    )
    return View(sentence, intervals(rows, Axis("Failure rate", (0, 0.7)), description, truth=0.2))


@precomputed
def _judge_at(noise: float) -> dict[str, Numeric]:
    fails, scores = scored_outputs(200_000, noise=noise)
    return {
        "correlation": np.corrcoef(fails, scores)[0, 1],
        "best": np.cov(fails, scores)[0, 1] / scores.var(ddof=1),
    }


@explorer(
    "weigh-the-judge",
    "How much weight should the judge get?",
    Slider("weight", "Weight on the judge (λ)", steps(0, 2.5, 0.1), 1, "{:.1f}"),
    _NOISE,
)
def weigh_the_judge(weight: Numeric, noise: Numeric) -> View:
    correlation, best = _judge_at(noise=noise).values()

    def width(at: Numeric) -> Numeric:
        return np.sqrt(variance_ratio(correlation, 50 / 1000, at / best))

    chart = Panel(
        Axis("Weight on the judge (λ)", (0, 2.5), ".1f"),
        Axis("Width, relative to labels alone", (0.3, 3), "~g", True, [0.5, 0.75, 1, 1.5, 2, 3]),
        "The interval's width against the weight on the judge.",
        height=260,
    )
    chart.rules(HUMAN, y=1)
    # The name keeps to the side of the line that the curve is not on.
    chart.labels(2.5, np.where(width(2.5) < 1, 1.08, 0.92), "Labels alone")
    weights = np.array(steps(0, 2.5, 0.025))
    chart.line(weights, width(weights), CORRECTED)
    chart.points(weight, width(weight), OTHER, size=170)
    chart.points(best, width(best), CORRECTED)
    chart.labels(best, width(best), "Best", dy=16, align="center")
    sentence = say(
        "A weight of {:.1f} makes the interval {:.2f} times as wide as with labels alone. The "
        "best weight for this judge is {:.2f}, which makes it {:.2f} times as wide.",
        weight,
        width(weight),
        best,
        width(best),
    )
    return View(sentence, chart)


@explorer(
    "what-labels-are-worth",
    "How many labels does the judge save?",
    Slider("correlation", "Correlation (ρ)", steps(0, 0.98, 0.01), 0.74, "{:.2f}"),
    Slider("labels", "Human labels (n)", [50, 100, 200, 300, 400, 500], 50),
    Slider("items", "Judged outputs (N)", [500, 1000, 2000, 5000, 20_000, 100_000], 1000),
)
def what_labels_are_worth(correlation: Numeric, labels: Numeric, items: Numeric) -> View:
    grid = np.array([*steps(0, 0.8, 0.02), *steps(0.81, 0.99, 0.01)])
    worth = effective_labels(correlation, labels, items)
    each, far = worth / labels, correlation > 0.35
    chart = Panel(
        Axis("Correlation of score with label (ρ)", (0, 1), ".1f"),
        Axis("What each label is worth", (0.9, 80), "~g", True, [1, 2, 5, 10, 20, 50]),
        "What each label is worth, against the judge's correlation.",
    )
    chart.line(grid, effective_labels(grid, 1), HUMAN, strokeWidth=1.5)
    chart.labels(0.99, 62, "With endless outputs", dx=-4)
    curve = effective_labels(grid, labels, items) / labels
    chart.line(grid, curve, CORRECTED, dot=(correlation, each))
    lean = {"dx": np.where(far, -6, 4), "align": np.where(far, "right", "left")}
    chart.labels(correlation, each, say("{:.1f} times", each), dy=-18, **lean)
    sentence = say(
        "At a correlation of {:.2f}, {:,.0f} labels among {:,.0f} judged outputs are worth "
        "{:,.0f} labels alone. With endless outputs they would be worth {:,.0f}.",
        correlation,
        labels,
        items,
        worth,
        effective_labels(correlation, labels),
    )
    return View(sentence, chart)


def by_task(scores: Floats, fails: NDArray[np.bool_], tasks: NDArray[np.str_]) -> Table:
    """How a judge's scores compare with the truth, over all items and in each task."""
    groups = {"all": np.ones(len(tasks), bool)} | {str(t): tasks == t for t in np.unique(tasks)}
    rows = [
        (name, g.sum(), fails[g].mean(), scores[g].mean(), np.corrcoef(scores[g], fails[g])[0, 1])
        for name, g in groups.items()
    ]
    return Table(
        ["Task", "Answers", "Wrong", "Mean score", "Correlation"], rows, {"Correlation": ".2f"}
    )


def factor_of_two() -> Still:
    """What a label is worth, against the judge's accuracy, for three systems."""
    description = (
        "What a label is worth against the judge's accuracy. Until the judge is as accurate as "
        "the system that it grades, a label is worth less than two."
    )
    title = "A better system needs a better judge"
    with still(description, title) as figure:
        ax, accuracies = figure.axes, np.linspace(0.6, 0.998, 400)
        for right, dashes in ((0.7, "-"), (0.9, "--"), (0.97, ":")):
            gains = verdict_gain(1 - right, accuracies, accuracies)
            ax.plot(accuracies, gains, dashes, color=CORRECTED)
            level = verdict_gain(1 - right, right, right)
            ax.plot(right, level, "s", color=JUDGE, markersize=8)
            ax.annotate(
                f"System\n{right:.0%} right",
                (right, level),
                (right, 0.7),
                ha="center",
                va="center",
                fontsize=10,
                arrowprops={"arrowstyle": "-", "color": HUMAN, "shrinkB": 6},
            )
        ax.axhline(2, color=HUMAN, linewidth=1.2)
        ax.text(0.603, 2.06, "Half the labels saved")
        ax.plot(0.608, 3.7, "s", color=JUDGE, markersize=8)
        ax.text(0.617, 3.7, "Judge as accurate as the system", va="center")
        ax.set(xlim=(0.6, 1.005), ylim=(0.4, 4), yticks=[1, 2, 3, 4])
        ax.set(xlabel="The judge's accuracy (with Se = Sp)", ylabel="What each label is worth")
        in_percent(ax.xaxis)
    return figure
