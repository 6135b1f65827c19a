"""Figures for chapter 5, "The kappa paradoxes"."""

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats._screening import Screening
from judgestats._simulators import compare_intervals as compare_intervals
from judgestats._simulators import draw_tables, kappas
from judgestats.agreement import cohen_kappa, two_rater_report_from_table
from judgestats.datasets import Study
from judgestats.figures._stills import Still, in_percent, name_rows, still
from judgestats.figures.charts import Axis, Panel, View, bars
from judgestats.figures.explorer import (
    Count,
    Slider,
    explorer,
    first_of,
    joined,
    precomputed,
    say,
    stack,
    steps,
)
from judgestats.figures.screening import SYSTEM_NAMES
from judgestats.figures.theme import HUMAN, JUDGE, MARKERS, OTHER, TRUTH
from judgestats.planning._kappa import equal_raters

RULE_OF_THUMB = 0.4


@explorer(
    "iso-kappa",
    "What is a given agreement worth?",
    Slider("agreement", "Raw agreement", steps(0.5, 1, 0.01), 0.8, "{:.0%}"),
    Slider("pass_rate", "Pass rate of both raters", steps(0.5, 0.98, 0.01), 0.85, "{:.0%}"),
)
def iso_kappa(agreement: Numeric, pass_rate: Numeric) -> View:
    chart = Panel(
        Axis("Share that each rater passes", (0.5, 1)),
        Axis("Raw agreement", (0.45, 1)),
        "Curves of equal kappa. They crowd together as the pass rate nears 100%.",
        height=310,
    )
    chart.band([0.725, 1], 0.45, [0.45, 1], HUMAN, opacity=0.15)
    chart.labels(0.99, 0.48, "Impossible")
    rates = np.array(steps(0.5, 1, 0.02))
    for level in steps(0, 0.8, 0.2):
        curve = equal_raters(level, rates).accuracy
        chart.line(rates, curve, OTHER, strokeWidth=1.8)
        chart.labels(0.5, curve[0], f"Kappa {level or '0: chance'}", dx=4, dy=10)
    chart.points(pass_rate, agreement, JUDGE)
    split, lowest = (1 - agreement) / 2, 2 * pass_rate - 1
    possible = say(
        "When both raters pass {:.0%} of the answers, chance alone gives {:.1%} "
        "agreement. So {:.0%} agreement is a kappa of {:.2f}.",
        pass_rate,
        equal_raters(0, pass_rate).accuracy,
        agreement,
        Screening(1 - pass_rate - split, split, split, pass_rate - split).kappa,
    )
    impossible = say(
        "That cannot happen. Two raters who each pass {:.0%} of the answers must agree "
        "on at least {:.0%} of them.",
        pass_rate,
        lowest,
    )
    return View(np.where(agreement >= lowest - 1e-9, possible, impossible), chart)


# Feinstein and Cicchetti's (1990) tables, as [[tp, fp], [fn, tn]].
CLASSIC_TABLES = {
    "Balanced": [[45, 6], [9, 40]],
    "Mostly passes": [[5, 5], [10, 80]],
    "Similar rates": [[15, 25], [15, 45]],
    "Lenient judge": [[35, 5], [35, 25]],
}
_CELLS = {"tp": "Both fail", "fp": "Only judge fails", "fn": "Only person fails", "tn": "Both pass"}
_PRESETS = {
    name: dict(zip(_CELLS, np.ravel(table).tolist(), strict=True))
    for name, table in CLASSIC_TABLES.items()
}


@explorer(
    "four-tables",
    "How can the same agreement give such different kappas?",
    *(Count(cell, label, _PRESETS["Balanced"][cell]) for cell, label in _CELLS.items()),
    presets=_PRESETS,
)
def four_tables(tp: Numeric, fp: Numeric, fn: Numeric, tn: Numeric) -> View:
    n = tp + fp + fn + tn
    seen = Screening(tp / n, fp / n, fn / n, tn / n)
    judge, human = (tp + fp) / n, (tp + fn) / n
    by_chance = stack(judge, judge, 1 - judge, 1 - judge) * stack(
        human, 1 - human, human, 1 - human
    )
    description = "Each cell's count, beside the count expected by chance."
    cells = Panel(Axis(None, (0, 2)), Axis(None, (0, 2)), description, "The table", height=230)
    counts, left, top = stack(tp, fp, fn, tn), np.array([0, 1, 0, 1]), np.array([2, 2, 1, 1])
    cells.boxes((left, left + 1), (top, top - 1), HUMAN, fillOpacity=0.06, stroke=HUMAN)
    inset = left + 0.06
    cells.labels(inset, top - 0.13, [*_CELLS.values()], align="left", fontWeight="bold")
    for shares, caption, level, colour in (
        (counts / n, say("{:,.0f} seen", counts), top - 0.42, JUDGE),
        (by_chance, say("{:,.1f} by chance", n * by_chance), top - 0.79, HUMAN),
    ):
        cells.boxes((inset, inset + 0.88 * shares), (level, level - 0.11), colour)
        cells.labels(inset, level, caption, align="left", dy=-8)

    chance, pooled = by_chance[0] + by_chance[3], (judge + human) / 2
    ac1 = 1 - (1 - seen.accuracy) / (1 - 2 * pooled * (1 - pooled))
    scores = stack(seen.accuracy, chance, seen.kappa, 2 * seen.accuracy - 1, ac1)
    names = np.array(["Agreement", "By chance", "Kappa", "PABAK", "AC1"])
    as_shares = say("{} {:.1%}", names, scores)
    summaries = bars(
        np.where(np.isnan(scores), 0, scores),
        np.where(np.arange(5) < 2, as_shares, say("{} {:.2f}", names, scores, beside=[1])),
        [JUDGE, HUMAN, OTHER, HUMAN, HUMAN],
        Axis("Score (1 is perfect)", (-1, 1), ".1f"),
        "Five summaries of the table, as bars.",
        "Its summaries",
    )
    # The package's own reasons, from the smallest tables that call for them.
    reason = first_of(
        (n == 1, cohen_kappa([1], [1]).notes[0]),
        (np.isnan(seen.kappa), cohen_kappa([1, 1], [1, 1]).notes[0]),
        (judge * (1 - judge) * human * (1 - human) == 0, cohen_kappa([1, 1], [1, 0]).notes[0]),
    )
    sentence = say(
        "The judge fails {:.0%} and the person {:.0%}. They agree on {:.0%}, and kappa is "
        "{:.2f}.{}",
        judge,
        human,
        seen.accuracy,
        seen.kappa,
        np.where(reason == "", "", joined("\n", reason)),
        beside=[1, -1],
    )
    problem = np.where(n == 0, "All four counts are 0. Type in some answers.", "")
    return View(sentence, cells, summaries, problem=problem)


_EDGES = np.array(steps(-0.5, 1, 0.1))


@precomputed
def _spread(kappa: float, pass_rate: float, items: int) -> dict[str, Numeric]:
    drawn = kappas(draw_tables(kappa, pass_rate, items))
    defined = drawn[~np.isnan(drawn)]
    low, high = np.quantile(defined, [0.025, 0.975])
    heights = np.histogram(np.clip(defined + 1e-9, -0.5, 1), _EDGES)[0] / len(defined)
    return {
        "heights": heights,
        "tallest": np.ceil(10 * heights.max()) / 10,
        "low": low,
        "high": high,
        "cleared": np.mean(defined >= RULE_OF_THUMB),
        "undefined": np.isnan(drawn).mean(),
    }


@explorer(
    "kappa-lottery",
    "What kappa will a small study happen to measure?",
    Slider("kappa", "True kappa", steps(0, 0.7, 0.1), 0.5, "{:.1f}"),
    Slider("items", "Answers rated by both", [20, 40, 64, 100, 200, 400], 40),
    Slider("pass_rate", "Pass rate", [0.5, 0.7, 0.85, 0.95], 0.85, "{:.0%}"),
)
def kappa_lottery(kappa: Numeric, pass_rate: Numeric, items: Numeric) -> View:
    spread = _spread(kappa=kappa, pass_rate=pass_rate, items=items)
    top, most, cleared = spread["tallest"], (spread["low"], spread["high"]), spread["cleared"]
    chart = Panel(
        Axis("Kappa measured in one study", (-0.5, 1), ".1f", ticks=[-0.4, 0, 0.4, 0.8]),
        Axis("Share of studies"),
        "The kappas that 4,000 studies of the same judge measure.",
        "Shaded: where 95% of studies land",
        height=280,
    )
    chart.boxes(most, (0, 1.04 * top), HUMAN, opacity=0.15)
    colours = np.where(_EDGES[:-1] >= RULE_OF_THUMB, OTHER, HUMAN)
    chart.boxes((_EDGES[:-1] + 0.004, _EDGES[1:] - 0.004), (0, spread["heights"]), colours)
    chart.rules(TRUTH, x=kappa, y=0, y2=1.04 * top)
    name = say("True kappa {:.2f}", kappa)
    chart.labels(kappa, 1.04 * top, name, align="center", dy=-9, fontWeight="bold")
    chart.rules(OTHER, x=RULE_OF_THUMB, y=1.2 * top, y2=1.34 * top)
    chart.labels(0.38, 1.27 * top, say("{:.0%} under 0.4", 1 - cleared), align="right")
    chart.labels(0.42, 1.27 * top, say("{:.0%} reach it", cleared), align="left")
    undefined = say(" That leaves out the {:.0%} with no kappa at all.", spread["undefined"])
    sentence = say(
        "With {:,.0f} answers, a true kappa of {:.2f} comes out between {:.2f} and {:.2f} in "
        "95% of studies. It reaches 0.4 in {:.0%} of them.{}",
        items,
        kappa,
        *most,
        cleared,
        np.where(spread["undefined"] >= 0.01, undefined, ""),
    )
    return View(sentence, chart)


def agreement_against_kappa(study: Study) -> Still:
    """Raw agreement and kappa for each of a study's systems, with intervals."""
    reports = {
        row["system"]: two_rater_report_from_table([[row["tp"], row["fp"]], [row["fn"], row["tn"]]])
        for row in study.rows("by_system")
    }
    systems = sorted(reports, key=lambda system: reports[system].agreement.value)
    names = [f"{SYSTEM_NAMES[name]}\n{reports[name].human_rate.value:.0%} fail" for name in systems]
    description = f"One judge's raw agreement and kappa on each {study.title} system."
    with still(description, height=1.3 + 0.5 * len(systems), ncols=2, sharey=True) as figure:
        panels = (("agreement", JUDGE, ".1%"), ("kappa", OTHER, ".2f"))
        for ax, (measure, colour, shown) in zip(figure.axes, panels, strict=True):
            for row, system in enumerate(systems):
                found = getattr(reports[system], measure)
                ax.plot([found.low, found.high], [row, row], color=colour, alpha=0.6, linewidth=3)
                ax.plot(found.value, row, MARKERS[colour], color=colour, markersize=7)
                ax.text(found.value, row + 0.2, format(found.value, shown), ha="center", size=10)
            name_rows(ax, names, size=10)
            ax.grid(axis="y")
        figure.figure.get_layout_engine().set(wspace=0.08)
        left, right = figure.axes
        left.set_xticks([0.6, 0.8, 1])
        left.set(title="Raw agreement", xlim=(0.5, 1.05), ylim=(-0.5, len(systems) - 0.3))
        right.set(title="Kappa", xlim=(-0.1, 1))
        figure.figure.supxlabel("Lines are 95% intervals", size=10)
        in_percent(left.xaxis)
    return figure
