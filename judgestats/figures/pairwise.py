"""Figures for chapter 10, "Pairwise judges"."""

import numpy as np

from judgestats._core.inputs import Floats, Numeric
from judgestats._simulators import wordy_pairs
from judgestats.datasets import Study
from judgestats.figures._shared_controls import unlucky
from judgestats.figures._stills import Still, in_percent, name_rows, still
from judgestats.figures.charts import Axis, Panel, View, bars, intervals
from judgestats.figures.explorer import Sample, Slider, explorer, first_of, precomputed, say, steps
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, OTHER, TRUTH
from judgestats.pairwise import length_controlled_win_rate, measured_win_rate, win_rate
from judgestats.pairwise._columns import length_gaps
from judgestats.pairwise._length import fit_length_curve, logistic
from judgestats.pairwise._orders import flip_bounds, sign_test

_QUARTERS = [0, 0.25, 0.5, 0.75, 1]
_WIN_RATE = Axis("A's win rate", (0, 1), ticks=_QUARTERS)
_ERRORS = steps(0, 0.45, 0.05)


def _percent(name: str, label: str, stops: list[float], value: float) -> Slider:
    return Slider(name, label, stops, value, "{:.0%}")


@explorer(
    "shrinking-lead",
    "When does a judge's noise change the winner?",
    _percent("true_rate", "A's true win rate", steps(0.2, 0.8, 0.01), 0.6),
    _percent("error_a", "A's wins given to B", _ERRORS, 0.15),
    _percent("error_b", "B's wins given to A", _ERRORS, 0.15),
)
def shrinking_lead(true_rate: Numeric, error_a: Numeric, error_b: Numeric) -> View:
    ends, read = np.array([0, 1.0]), measured_win_rate(true_rate, error_a, error_b)
    chart = Panel(
        Axis("A's true win rate", (0, 1), ticks=_QUARTERS),
        Axis("Win rate by the judge", (0, 1), ticks=_QUARTERS),
        "The judge's win rate against the true one: a line flatter than the diagonal.",
        height=280,
    )
    chart.boxes(([0, 0.5], [0.5, 1]), ([0.5, 0], [1, 0.5]), HUMAN, opacity=0.13)
    chart.line(ends, ends, TRUTH, dot=(true_rate, true_rate))
    chart.line(ends, measured_win_rate(ends, error_a, error_b), JUDGE, dot=(true_rate, read))
    chart.labels(0.02, 0.94, say("Solid: the judge, {:.1%}", read, beside=[0.5]))
    chart.labels(0.02, 0.86, say("Dashed: the truth, {:.0%}", true_rate))
    chart.labels(0.98, 0.06, "Shaded: wrong winner")
    true_lead, read_lead = true_rate - 0.5, read - 0.5
    finding = first_of(
        (np.abs(read_lead) < 1e-9, "The judge sees a draw."),
        (np.abs(true_lead) < 1e-9, "The judge invents a winner."),
        (true_lead * read_lead > 0, "The ranking survives."),
        otherwise="The wrong system wins.",
    )
    rates = "A truly wins {:.0%} of pairs, and the judge reports {:.1%}. {}"
    return View(say(rates, true_rate, read, finding, beside=[0.5]), chart)


_PAIRS = 400


@precomputed
def _typical_flips(error: float, pull: float) -> dict[str, Numeric]:
    # With chance ``pull``, a call ignores the outputs and picks the first slot.
    wrong, right = (1 - pull) * error, (1 - pull) * (1 - error)
    counts = [round(_PAIRS * (slot + wrong) * (slot + right)) for slot in (pull, 0)]
    return {"counts": counts, "p_value": sign_test(*counts)}


@explorer(
    "noise-or-bias",
    "Do flips prove position bias?",
    _percent("error", "Random errors", _ERRORS, 0.15),
    _percent("pull", "Calls that just pick the first slot", steps(0, 0.7, 0.05), 0),
)
def noise_or_bias(error: Numeric, pull: Numeric) -> View:
    counts, p_value = _typical_flips(error=error, pull=pull).values()
    labels = say("{} slot twice: {:.0f}", np.array(["First", "Second"]), counts)
    axis = Axis(f"Pairs, out of {_PAIRS}", (0, 300), ",.0f")
    chart = bars(counts, labels, [JUDGE, OTHER], axis, "The flips that favour each slot.")
    sentence = say(
        "In a typical run of {:.0f} pairs, {:.0f} flip. The sign test {} ({}).",
        _PAIRS,
        np.sum(counts),
        np.where(p_value < 0.05, "finds position bias", "finds no position bias"),
        np.where(p_value < 0.001, "p < 0.001", say("p = {:.3f}", p_value, beside=[0.05])),
    )
    return View(sentence, chart)


@explorer(
    "dropped-flips",
    "What do you measure once the flips are dropped?",
    _percent("close_wins", "Flips that A truly won", steps(0, 1, 0.05), 0.25),
    _percent("close", "Pairs that flip", steps(0, 0.9, 0.05), 0.6),
    _percent("clear_wins", "Steady pairs A won", steps(0, 1, 0.05), 0.75),
)
def dropped_flips(close: Numeric, close_wins: Numeric, clear_wins: Numeric) -> View:
    steady_wins = (1 - close) * clear_wins
    truth = steady_wins + close * close_wins
    least, most = flip_bounds(steady_wins, close, 1)
    rows = {
        "Flips dropped": (OTHER, clear_wins, None, None),
        "Flips as halves": (JUDGE, (least + most) / 2, least, most),
    }
    description = "Two ways to count flips, against the truth."
    sentence = say(
        "A truly wins {:.0%}. Dropping the flips gives {:.0%}. The verdicts only show that "
        "the truth lies from {:.0%} to {:.0%}.",
        truth,
        clear_wins,
        least,
        most,
    )
    return View(sentence, intervals(rows, _WIN_RATE, description, truth=truth, shown=".0%"))


_RATIOS = np.geomspace(0.125, 8, 37).round(5)


@precomputed
def _length_fit(ratio: float, taste: float, sample: int) -> dict[str, Numeric]:
    scores, length_a, length_b = wordy_pairs(ratio, taste, rng=sample - 1)
    intercept, slope, _ = fit_length_curve(scores, length_gaps(length_a, length_b))
    tenths = np.argsort(length_a / length_b, kind="stable").reshape(10, -1)
    return {
        "curve": logistic(intercept + slope * length_gaps(_RATIOS, np.ones(len(_RATIOS)))),
        "ratios": np.median((length_a / length_b)[tenths], axis=1),
        "rates": scores[tenths].mean(axis=1),
        "raw": win_rate(scores),
        "level": length_controlled_win_rate(scores, length_a, length_b),
    }


@explorer(
    "equal-length",
    "How much of a win is only length?",
    Slider("ratio", "A's typical length, times B's", [0.5, 0.75, 1, 1.25, 1.5, 2, 3], 1.5, "{:g}"),
    _percent("taste", "Chance that twice as long wins", steps(0.5, 0.9, 0.1), 0.8),
    Sample(stops=range(1, 5)),
)
def equal_length(ratio: Numeric, taste: Numeric, sample: Numeric) -> View:
    fit = _length_fit(ratio=ratio, taste=taste, sample=sample)
    raw, level = fit["raw"], fit["level"]
    curve = Panel(
        Axis("A's length, as a multiple of B's", (0.125, 8), "~g", True, [0.25, 0.5, 1, 2, 4]),
        _WIN_RATE,
        "A's win rate against its relative length, with a fitted curve.",
        height=200,
    )
    curve.rules(HUMAN, width=1, x=1)
    curve.labels(1, 0.95, "Equal length", align="right", dx=-5)
    curve.line(_RATIOS, fit["curve"], HUMAN)
    curve.points(fit["ratios"], fit["rates"], JUDGE, size=50)
    curve.points(1, level[0], CORRECTED)
    rows = {"As judged": (JUDGE, *raw), "At equal length": (CORRECTED, *level)}
    rates = intervals(rows, _WIN_RATE, "The win rate as judged and at equal length.", truth=0.5)
    sentence = say(
        "The systems are equally good. The judge gives A {:.1%} of the pairs. At equal length "
        "it would give A {:.1%}.{}",
        raw[0],
        level[0],
        unlucky(0.5, {"That interval": level}),
    )
    return View(sentence, curve, rates)


_ORDERS = {"both_a": (1, 1), "both_b": (0, 0), "first_twice": (1, 0), "second_twice": (0, 1)}


def pairs_from(study: Study, judge: str) -> tuple[Floats, Floats, Floats]:
    """One judge's counts as columns: its verdicts with A first and second, and people's labels.

    A is the longer output, and pairs of equal length are left out.
    """
    rows = study.rows("both_orders", judge=judge, longer="A")
    kinds = [(*verdicts, row["better"] == "A") for row in rows for verdicts in _ORDERS.values()]
    counts = [row[name] for row in rows for name in _ORDERS]
    a_first, a_second, people = np.repeat(np.array(kinds, float), counts, axis=0).T
    return a_first, a_second, people


def flips_by_judge(study: Study) -> Still:
    """Each judge's pairs: right both times, flipped toward either slot, or wrong both times."""
    shares = {}
    for judge in dict.fromkeys(row["judge"] for row in study.rows("both_orders")):
        first, second, people = pairs_from(study, judge)
        right, wrong = ((first == side) & (second == side) for side in (people, 1 - people))
        shares[judge] = np.mean([right, first > second, first < second, wrong], axis=1)
    ranked = sorted(shares, key=lambda judge: shares[judge][0])
    kinds = {
        "Right twice": TRUTH,
        "First slot twice": JUDGE,
        "Second slot twice": OTHER,
        "Wrong twice": HUMAN,
    }
    description = f"How often each {study.title} judge is right twice, flips, or is wrong twice."
    title = f"{study.title}: six judges, each in both orders"
    with still(description, title, height=4) as figure:
        ax, left = figure.axes, np.zeros(len(ranked))
        for widths, (kind, colour) in zip(
            np.transpose([shares[judge] for judge in ranked]), kinds.items(), strict=True
        ):
            bars = ax.barh(ranked, widths, 0.72, left, color=colour, edgecolor="white", label=kind)
            texts = [f"{width:.0%}" if width > 0.07 else "" for width in widths]
            ink = "white" if colour == HUMAN else "black"
            ax.bar_label(bars, texts, label_type="center", color=ink, fontsize=9.5)
            left = left + widths
        ax.legend(
            ncols=2,
            loc="lower left",
            bbox_to_anchor=(0, 0.98),
            fontsize=9.5,
            handlelength=1,
            handletextpad=0.4,
            borderaxespad=0,
        )
        ax.set(xlim=(0, 1), xlabel="Share of pairs")
        name_rows(ax, ranked)
        in_percent(ax.xaxis)
    return figure
