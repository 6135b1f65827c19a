"""Figures for chapter 14, "Improving a judge"."""

import functools
from typing import Any

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats.datasets import recorded_changes, recorded_judge
from judgestats.figures.charts import Axis, Panel, View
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
from judgestats.figures.theme import CORRECTED, HUMAN, INK, JUDGE, OTHER, TRUTH

_TASKS = {"lookup": "look-ups", "sum": "sums", "largest": "comparisons"}
_KINDS = [f"{side} {task}" for task in _TASKS.values() for side in ("Right", "Wrong")]
_KINDS.append("Unanswerable")
_JUDGES = {"Worked": "worked", "Focused": "focused", "Original": "supported"}


@functools.cache
def _recordings() -> tuple[Any, Any]:
    return recorded_judge(), recorded_changes()


@precomputed
def _tallies(judge: str, part: str, cut: float) -> dict[str, Numeric]:
    bench, changes = _recordings()
    kind = 2 * (bench.task[:, None] == np.array([*_TASKS])).argmax(axis=1) + bench.fails
    kind[bench.truth == "unanswerable"] = len(_KINDS) - 1
    here = changes.development == (part == "development")
    chances = (bench.probabilities | changes.probabilities)[judge]
    before, after = (here & (flags != bench.fails) for flags in (bench.flags(), chances > cut))
    return {
        "fixed": np.bincount(kind, before & ~after),
        "broken": np.bincount(kind, after & ~before),
        "before": before.sum(),
    }


@explorer(
    "what-changed",
    "Where does a change help, and where does it do harm?",
    Choice("judge", "Judge", _JUDGES, "worked"),
    Choice("part", "Answers", {"Development": "development", "Test": "test"}, "test"),
    Slider("cut", "Flag above a probability of", steps(0.4, 0.8, 0.05), 0.5, "{:.0%}"),
)
def what_changed(judge: Numeric, part: Numeric, cut: Numeric) -> View:
    fixed, broken, before = _tallies(judge=judge, part=part, cut=cut).values()
    chart = Panel(
        Axis("← Verdicts broken · Verdicts fixed →", (-80, 80), ".0f", ticks=steps(-80, 80, 40)),
        Axis(None, (0.45 - len(_KINDS), 0.5)),
        "Verdicts broken and fixed, for each kind of answer.",
        height=300,
    )
    rows = -np.arange(len(_KINDS))
    chart.boxes((0, fixed), (rows, rows - 0.4), CORRECTED, cornerRadius=2)
    chart.boxes((0, -broken), (rows, rows - 0.4), OTHER, cornerRadius=2)
    captions = say("{}: {:.0f} broken, {:.0f} fixed", np.array(_KINDS), broken, fixed)
    chart.labels(0, rows, captions, align="center", dy=-9, fontSize=12.5)
    sentence = say(
        "This fixes {:.0f} verdicts and breaks {:.0f}, so the mistakes go from {:.0f} to {:.0f}.",
        np.sum(fixed),
        np.sum(broken),
        before,
        before - np.sum(fixed) + np.sum(broken),
    )
    return View(sentence, chart)


_PROMPTS, _TYPICAL = [1, 2, 3, 5, 10, 20, 30, 50], 0.8
_NUMBERS = np.arange(1, _PROMPTS[-1] + 1)
_SPREADS = {"All equal": 0, "Up to 5 points from 80%": 0.05, "Up to 15 points from 80%": 0.15}


@functools.cache
def _contests(failures: int, spread: float) -> tuple[Numeric, Numeric, Numeric]:
    """Each prompt's true and measured Se in many contests, and who wins among the first so many."""
    rng, shape = np.random.default_rng(0), (2000, len(_NUMBERS))
    true = _TYPICAL + rng.uniform(-spread, spread, shape)
    measured = rng.binomial(failures, true) / failures
    return true, measured, np.column_stack([measured[:, :k].argmax(axis=1) for k in _PROMPTS])


@precomputed
def _one_contest(failures: int, spread: float, sample: int) -> dict[str, Numeric]:
    true, measured, winners = (table[sample - 1] for table in _contests(failures, spread))
    return {"true": true.round(3), "measured": measured, "winners": winners}


@precomputed
def _on_average(failures: int, spread: float) -> dict[str, Numeric]:
    true, measured, winners = _contests(failures, spread)
    return {
        "true": np.take_along_axis(true, winners, 1).mean(axis=0),
        "measured": np.take_along_axis(measured, winners, 1).mean(axis=0),
    }


@explorer(
    "winners-curse",
    "How much of the winning prompt's score is luck?",
    Slider("prompts", "Prompts tried", _PROMPTS, 20),
    Slider("failures", "Known failures to try them on", [25, 50, 100, 200, 400, 800], 50),
    Choice("spread", "The prompts are truly", _SPREADS, 0),
    Sample(),
)
def winners_curse(prompts: Numeric, sample: Numeric, **contest: Numeric) -> View:
    one, usual = _one_contest(sample=sample, **contest), _on_average(**contest)
    winner = 1 + at_stop(one["winners"], _PROMPTS, prompts)
    measured, true = (at_stop(one[key], [*_NUMBERS], winner) for key in ("measured", "true"))
    chart = Panel(
        Axis(None, (0, 1)),
        Axis("Failures caught", (0.4, 1.08), ticks=steps(0.4, 1, 0.2)),
        "Each prompt's score beside its true sensitivity, with the winner marked.",
        "Squares are scores, diamonds the truth",
        height=260,
    )
    places = np.where(prompts >= _NUMBERS, (_NUMBERS - 0.5) / prompts, np.nan)
    chart.rules(HUMAN, width=1, opacity=0.5, x=places, y=one["measured"], y2=one["true"])
    chart.points(places, one["true"], TRUTH, size=45, opacity=0.7)
    chart.points(places, one["measured"], JUDGE, size=30, opacity=0.7)
    place = (winner - 0.5) / prompts
    chart.rules(INK, x=place, y=measured, y2=true)
    chart.points(place, true, TRUTH, size=170)
    chart.points(place, measured, JUDGE, size=130)
    label = say("Winner: scores {:.0%}, truly {:.0%}", measured, true)
    chart.labels(0.5, 1.04, label, align="center", fontWeight="bold")
    sentence = say(
        "Over many such contests, the best of {:.0f} scores {:.0%} on the labels that chose "
        "it, and {:.0%} on fresh ones.",
        prompts,
        *(at_stop(usual[key], _PROMPTS, prompts) for key in ("measured", "true")),
    )
    return View(sentence, chart)
