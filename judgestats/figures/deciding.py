"""Figures for chapter 13, "Is B better than A?"."""

import functools

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats._core.limits import z_score
from judgestats._survey.differences import rank_ranges, simultaneous_level
from judgestats._survey.looks import level_at_look
from judgestats.comparison import difference_limits
from judgestats.figures.charts import POINTS, Axis, Panel, View
from judgestats.figures.explorer import (
    Choice,
    Sample,
    Slider,
    at_stop,
    explorer,
    precomputed,
    say,
    steps,
)
from judgestats.figures.theme import CORRECTED, HUMAN, INK, OTHER, TRUTH
from judgestats.intervals import wilson_limits

_LOOKS, _TEAMS_DRAWN = np.arange(1, 21), 40
_BATCH_ERROR, _EDGE = 0.03, 0.12  # The standard error of one batch's gap, and the axis's end.
_GAPS = {"The same as A": 0, "1 point better": -0.01, "3 points better": -0.03}


@precomputed
def _teams(rule: str, gap: float) -> dict[str, Numeric]:
    """Teams that add a batch at a time, and stop once their interval lies below zero."""
    batches = np.random.default_rng(0).normal(gap, _BATCH_ERROR, (10_000, len(_LOOKS)))
    gaps = batches.cumsum(axis=1) / _LOOKS
    levels = [level_at_look(0.95, look if rule == "widen" else 1) for look in _LOOKS.tolist()]
    line = -np.array([*map(z_score, levels)]) * _BATCH_ERROR / np.sqrt(_LOOKS)
    stopped = np.maximum.accumulate(gaps < line, axis=1)
    gone = np.pad(stopped[:, :-1], ((0, 0), (1, 0)))
    drawn = np.where(gone, np.nan, gaps.clip(-_EDGE, _EDGE).round(4))[:_TEAMS_DRAWN]
    return {
        "line": line,
        "stopped": stopped.mean(axis=0),
        "gaps": drawn.ravel(),
        "before": np.column_stack([drawn[:, 0], drawn[:, :-1]]).ravel(),
        "stops": (stopped & ~gone)[:_TEAMS_DRAWN].ravel(),
    }


@explorer(
    "looking-again",
    "What happens if you look until you like the answer?",
    Slider("looks", "Looks so far", _LOOKS.tolist(), 20),
    Choice("rule", "Interval", {"95% every time": "same", "Wider each look": "widen"}, "same"),
    Choice("gap", "B is truly", _GAPS, 0),
)
def looking_again(looks: Numeric, rule: Numeric, gap: Numeric) -> View:
    found, look = _teams(rule=rule, gap=gap), np.tile(_LOOKS, _TEAMS_DRAWN)
    gaps = np.where(look <= looks, found["gaps"], np.nan)
    chart = Panel(
        Axis("Look", (0.5, 20.5), ".0f", ticks=[1, 5, 10, 15, 20]),
        Axis("B minus A", (-_EDGE, _EDGE), POINTS, ticks=steps(-0.1, 0.1, 0.05)),
        "Forty teams' estimates as labels come in. A cross marks each team that stops.",
        "Forty teams. A cross is an announcement",
        height=290,
    )
    chart.rules(
        HUMAN, width=1, opacity=0.6, x=look, y=gaps, x2=np.maximum(look - 1, 1), y2=found["before"]
    )
    chart.points(look, np.where(look == looks, gaps, np.nan), HUMAN, size=25)
    chart.rules(TRUTH, y=gap)
    chart.line(_LOOKS, found["line"], INK, strokeWidth=2)
    chart.points(look, np.where(found["stops"] > 0, gaps, np.nan), OTHER)
    chart.labels(_LOOKS[-1], -0.1, "Below the line: “B is better”")
    sentence = say(
        "By look {:.0f}, {:.1%} of all such teams have announced that B is better. {}",
        looks,
        at_stop(found["stopped"], [*_LOOKS], looks),
        np.where(gap < 0, "They are right.", "They are wrong."),
    )
    return View(sentence, chart)


_MOST, _RATE = 20, 0.2
_EXTRAS = {"Like the rest": 0, "10 points worse": 0.1, "20 points worse": 0.2}
_RULES = {"Each pair alone": "alone", "All pairs at once": "together"}


@functools.cache
def _failures(slices: int, labels: int, extra: float) -> Numeric:
    """Each slice's failures in many audits. Only the first slice's true rate differs."""
    rates = _RATE + extra * (np.arange(slices) == 0)
    return np.random.default_rng(0).binomial(labels, rates, (2000, slices))


def _clearly_worse(first: Numeric, second: Numeric, labels: int, ranked: int) -> Numeric:
    level = simultaneous_level(0.95, ranked)
    a, b = ((k / labels, *wilson_limits(k, labels, level)) for k in (first, second))
    return difference_limits(a, b)[1] > 0


@precomputed
def _one_audit(
    slices: int, labels: int, extra: float, rule: str, sample: int
) -> dict[str, Numeric]:
    counts = _failures(slices, labels, extra)[sample - 1]
    worse = _clearly_worse(counts[:, None], counts, labels, slices if rule == "together" else 2)
    shown = np.ones((3, _MOST))  # Spare places are never drawn.
    shown[:, :slices] = counts, *np.transpose(rank_ranges(worse))
    return dict(zip(("counts", "best", "worst"), shown, strict=True))


@precomputed
def _many_audits(slices: int, labels: int, extra: float, rule: str) -> dict[str, Numeric]:
    """How often the bad slice is blamed or, if there is none, any slice."""
    failures, ranked = _failures(slices, labels, extra), slices if rule == "together" else 2
    suspect = failures[:, 0] if extra else failures.max(axis=1)
    return {"blamed": _clearly_worse(suspect, failures.min(axis=1), labels, ranked).mean()}


@explorer(
    "league-table",
    "Is the worst slice really worse?",
    Slider("slices", "Slices", [2, 5, 10, _MOST], _MOST),
    Slider("labels", "Labels in each", [50, 200, 800], 200),
    Choice("extra", "The first slice is truly", _EXTRAS, 0),
    Choice("rule", "95% sure of", _RULES, "alone"),
    Sample(),
)
def league_table(sample: Numeric, **design: Numeric) -> View:
    slices, labels, extra = design["slices"], design["labels"], design["extra"]
    (counts, best, worst), order = _one_audit(sample=sample, **design).values(), np.arange(_MOST)
    low, high = wilson_limits(counts, labels)
    places = np.where(order < slices, (order + 0.5) / slices, np.nan)
    colours = np.where(best > 1, OTHER, CORRECTED)
    rates = Panel(
        Axis(None, (0, 1)),
        Axis("Failure rate", (0, 0.7), ticks=steps(0, 0.6, 0.2)),
        "Each slice's rate and interval.",
        "Each slice. Diamonds are the truth",
    )
    rates.rules(colours, width=6, opacity=0.55, x=places, y=low, y2=high)
    rates.points(places, counts / labels, colours, size=50)
    rates.points(places, _RATE + extra * (order == 0), TRUTH, size=40)
    rank = Axis("Place (1 is best)", (0.5, 20.5), ".0f", ticks=[1, 5, 10, 15, 20])
    ranks = Panel(rates.x, rank, "Each slice's range of ranks.", "The places that it could hold")
    ranks.rules(colours, width=6, opacity=0.55, x=places, y=best - 0.4, y2=worst + 0.4)
    sentence = say(
        "This audit blames {:.0f} of the {:.0f}. Over many audits, {} in {:.0%}.",
        np.sum(best > 1),
        slices,
        np.where(extra > 0, "the bad slice is found", "some slice is wrongly blamed"),
        _many_audits(**design)["blamed"],
    )
    return View(sentence, rates, ranks)
