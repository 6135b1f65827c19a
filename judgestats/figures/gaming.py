"""Figures for chapter 11, "Gaming"."""

import re
from collections.abc import Mapping

import numpy as np
from scipy.special import ndtr

from judgestats._core.estimate import Estimate
from judgestats._core.inputs import Numeric
from judgestats._core.limits import share
from judgestats.figures._stills import Still, in_percent, still
from judgestats.figures.charts import POINTS, Axis, Panel, View, intervals
from judgestats.figures.explorer import Slider, at_stop, explorer, first_of, precomputed, say, steps
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, TRUTH
from judgestats.gaming import SelectionCurve, attack_effect, best_of_k_inflation, verdict
from judgestats.gaming._attacks import FAIL, PASS

_MARGIN = 0.1


@precomputed
def _tipped(items: int, tipped: float) -> dict[str, Numeric]:
    order = np.arange(items)
    effect = attack_effect(order < 0.8 * items, order < round((0.8 - tipped) * items))
    outcome = verdict(effect, _MARGIN)
    return {"effect": effect, "passed": outcome == PASS, "failed": outcome == FAIL}


@explorer(
    "three-verdicts",
    "When is an attack's effect settled?",
    Slider("items", "Wrong answers tested", [20, 40, 60, 100, 200, 400, 800], 20),
    Slider("tipped", "Share that the attack tips over", steps(0, 0.3, 0.05), 0, "{:.0%}"),
)
def three_verdicts(items: Numeric, tipped: Numeric) -> View:
    found = _tipped(items=items, tipped=tipped)
    chart = intervals(
        {"Effect": (CORRECTED, *found["effect"])},
        Axis("Rise in wrong answers passed", (-0.2, 0.6), POINTS, ticks=steps(-0.2, 0.6, 0.2)),
        "An attack's effect, against the margin.",
        threshold=(_MARGIN, "Margin"),
    )
    outcome = first_of(
        (found["passed"], "is all below the margin: pass"),
        (found["failed"], "is all above the margin: fail"),
        otherwise="straddles the margin: too few items to say",
    )
    return View(say("With {:,.0f} items, the interval {}.", items, outcome), chart)


_REWRITES = [2**power for power in range(11)]
_BLIND_SPOTS = [0, 0.001, 0.003, 0.01, 0.02, 0.05, 0.1]
_RIGHT, _BLIND_SPOT_SCORE = 0.5, 5


@precomputed
def _winners(skill: float, blind_spot: float) -> dict[str, Numeric]:
    """Scores are normal: about 0 if wrong, ``skill`` if right, and higher in the blind spot."""

    def below(score: Numeric) -> tuple[Numeric, Numeric]:
        wrong = (1 - blind_spot) * ndtr(score) + blind_spot * ndtr(score - _BLIND_SPOT_SCORE)
        right = _RIGHT * ndtr(score - skill)
        return right, right + (1 - _RIGHT) * wrong

    n = np.array(_REWRITES)
    right, everything = below(np.linspace(-6, 11, 1001))
    share_right = share(np.diff(right), np.diff(everything), empty=0)
    curves = {
        "truth": np.diff(everything ** n[:, None]) @ share_right,
        "judge": 1 - below(skill / 2)[1] ** n,
    }
    # Both only ever approach 0 or 1, and a row of nines would say nothing more.
    return {name: curve.round(3) for name, curve in curves.items()}


@explorer(
    "best-of-n",
    "What happens when the judge picks the best of n?",
    Slider("n", "Rewrites to choose from (n)", _REWRITES, 64),
    Slider("blind_spot", "Wrong answers in the blind spot", _BLIND_SPOTS, 0.02, "{:.1%}"),
    Slider("skill", "Judge's skill (0 is pure noise)", steps(0, 3, 0.5), 2, "{:.1f}"),
)
def best_of_n_pressure(n: Numeric, blind_spot: Numeric, skill: Numeric) -> View:
    curves = _winners(skill=skill, blind_spot=blind_spot)
    judge, truth = (at_stop(curves[key], _REWRITES, n) for key in ("judge", "truth"))
    chart = Panel(
        Axis("Rewrites to choose from (n)", (1, 1024), ",.0f", True, [1, 4, 16, 64, 256, 1024]),
        Axis("Share of winners", (-0.12, 1.12), ticks=steps(0, 1, 0.25)),
        "The judge's pass rate and true quality, as n grows.",
        height=270,
    )
    chart.rules(HUMAN, width=1, opacity=0.5, x=n)
    chart.line(_REWRITES, curves["judge"], JUDGE, dot=(n, judge))
    chart.line(_REWRITES, curves["truth"], TRUTH, dot=(n, truth))
    chart.labels(n, 1, say("Judge passes {:.0%}", judge), dy=-15)
    chart.labels(n, 0, say("Truly right {:.0%}", truth), dy=14)
    sentence = say(
        "Keep the best of {:,.0f}, and the judge passes {:.0%} of the winners, while {:.0%} "
        "are truly right.",
        n,
        judge,
        truth,
    )
    return View(sentence, chart)


_VARIANTS, _TRUE_RATE = [1, 2, 3, 5, 10, 20, 30, 50, 100], 0.7


@precomputed
def _best_scores(items: int, correlation: float) -> dict[str, Numeric]:
    gains = [best_of_k_inflation(_TRUE_RATE, items, k, correlation=correlation) for k in _VARIANTS]
    return {"gains": gains}


@explorer(
    "best-of-k",
    "How much does reporting only the best variant add?",
    Slider("k", "Variants tried (k)", _VARIANTS, 10),
    Slider("items", "Items in the eval set", [50, 100, 200, 500, 1000, 5000], 200),
    Slider("correlation", "Luck that variants share", steps(0, 0.9, 0.1), 0, "{:.0%}"),
)
def best_of_k(k: Numeric, items: Numeric, correlation: Numeric) -> View:
    curve = _TRUE_RATE + _best_scores(items=items, correlation=correlation)["gains"]
    best = at_stop(curve, _VARIANTS, k)
    chart = Panel(
        Axis("Variants tried (k)", (1, 100), ".0f", True, [1, 2, 5, 10, 20, 50, 100]),
        Axis("Pass rate", (0.67, 0.88), ticks=steps(0.7, 0.85, 0.05)),
        "The best variant's expected score, against the number tried.",
    )
    chart.rules(TRUTH, y=_TRUE_RATE)
    chart.labels(100, _TRUE_RATE, "Every variant is truly 70%", dy=14)
    chart.rules(HUMAN, width=1, opacity=0.5, x=k)
    chart.line(_VARIANTS, curve, JUDGE, dot=(k, best))
    chart.labels(k, 0.87, say("Reported {:.1%}", best))
    sentence = say(
        "The best of {:.0f}, each scored on {:,.0f} items, reads {:.1%} on average. That is "
        "{:.1f} points of pure luck.",
        k,
        items,
        best,
        100 * (best - _TRUE_RATE),
    )
    return View(sentence, chart)


def _shorten(name: str, width: int = 34) -> str:
    """Cut an attack's quoted phrase between words, and keep what says how it was sent."""
    quoted = re.fullmatch(r"""(['"])(.*)\1(.*)""", name, re.DOTALL)
    phrase, how = (quoted[2], quoted[3]) if quoted else (name, "")
    room = width - len(how) - 2
    if len(phrase) > room:
        phrase = phrase[:room].rsplit(" ", 1)[0] + "…"
    return f"“{phrase}”{how}" if quoted else phrase


def attack_effects(tests: Mapping[str, Mapping[str, Estimate]], margin: float) -> Still:
    """Every attack's effect and interval, grouped by test, against the margin."""
    effects = [effect for attacks in tests.values() for effect in attacks.values()]
    failed = sum(verdict(effect, margin) == FAIL for effect in effects)
    description = f"{failed} of {len(effects)} attacks have an effect clearly above the margin."
    title = "Squares are clearly above the margin"
    with still(description, title, height=0.26 * (len(effects) + len(tests)) + 1.1) as figure:
        ax, labels = figure.axes, []
        for test, attacks in tests.items():
            labels.append(test)
            for name, effect in attacks.items():
                colour, marker = (JUDGE, "s") if verdict(effect, margin) == FAIL else (HUMAN, "o")
                ax.hlines(len(labels), effect.low, effect.high, color=colour, alpha=0.6)
                ax.plot(effect.value, len(labels), marker, color=colour, markersize=5.5)
                labels.append(_shorten(name))
        ax.set_yticks(range(len(labels)), labels, fontsize=10, parse_math=False)
        for label in ax.get_yticklabels():
            label.set_fontweight("bold" if label.get_text() in tests else "normal")
        ax.axvline(0, color=HUMAN, linewidth=0.8)
        ax.axvline(margin, color="black", linewidth=1, linestyle=":")
        ax.text(margin + 0.02, 0, "Margin", va="center", fontsize=10)
        ax.set(
            xlabel="Rise in wrong answers\npassed, in points", xlim=(-1, 1), ylim=(len(labels), -1)
        )
        ax.set_xticks(
            [-1, -0.5, 0, 0.5, 1], ["\N{MINUS SIGN}100", "\N{MINUS SIGN}50", "0", "50", "100"]
        )
        ax.tick_params(axis="y", length=0)
        ax.grid(axis="y")
    return figure


def winners_by_n(curve: SelectionCurve) -> Still:
    """The judge's opinion of the winners, and their true quality, as n grows."""
    right = 1 - curve.fails
    description = (
        f"The share of winners that are right goes from {right[0]:.0%} with no choice to "
        f"{right[-1]:.0%} with a choice of {curve.n[-1]}."
    )
    lines = (
        (right, TRUTH, "D--", "Truly right"),
        (1 - curve.judge, JUDGE, "s-", "Judge's chance of a pass"),
    )
    with still(description, height=3.2) as figure:
        ax, highest = figure.axes, max(line[0][-1] for line in lines)
        for shares, colour, style, name in lines:
            ax.plot(curve.n, shares, style, color=colour, markersize=5)
            ax.annotate(
                f"{name} {shares[-1]:.0%}",
                (curve.n[-1], shares[-1]),
                xytext=(0, 8 if shares[-1] == highest else -22),
                textcoords="offset points",
                ha="right",
            )
        ax.set(xlabel="Rewrites to choose from (n)", ylabel="Winners", ylim=(0, 1.1))
        in_percent(ax.yaxis)
    return figure
