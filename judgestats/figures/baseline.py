"""Figures for chapter 6, "The human baseline"."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtrc

from judgestats._core.inputs import Numeric
from judgestats.baseline._alternative import beaten, margin_p_values
from judgestats.datasets import Study
from judgestats.figures._stills import Still, name_rows, still
from judgestats.figures.charts import Axis, Panel, View, slopes
from judgestats.figures.explorer import (
    Choice,
    Slider,
    at_stop,
    explorer,
    precomputed,
    say,
    stack,
    steps,
)
from judgestats.figures.theme import HUMAN, JUDGE, MARKERS, TRUTH

_SLIPS = steps(0, 0.4, 0.01)
_PEOPLE = Slider("person_error", "Each person's error rate", _SLIPS, 0.15, "{:.0%}")
_JUDGE = Slider("judge_error", "The judge's error rate", _SLIPS, 0.15, "{:.0%}")


def _match(first_error: Numeric, second_error: Numeric) -> Numeric:
    """How often two raters who slip independently give the same yes/no label."""
    return (1 - first_error) * (1 - second_error) + first_error * second_error


@explorer("the-ceiling", "How well can any judge agree with a fallible person?", _JUDGE, _PEOPLE)
def the_ceiling(judge_error: Numeric, person_error: Numeric) -> View:
    people, judge = _match(person_error, person_error), _match(judge_error, person_error)
    chart = Panel(
        Axis("The judge's true error rate", (0, 0.4)),
        Axis("Agreement with one person", (0.44, 1.06), ticks=steps(0.5, 1, 0.1)),
        "The judge's agreement with a person, against its true error rate.",
    )
    chart.rules(TRUTH, y=1 - person_error)
    chart.labels(0.4, 1 - person_error, say("A perfect judge {:.1%}", 1 - person_error), dy=-9)
    chart.rules(HUMAN, y=people)
    # The label keeps clear of the ceiling and of the sloping line.
    across = np.where(person_error > 0.23, 0.004, 0.4)
    lift = np.where((person_error > 0.05) & (person_error <= 0.23), 0.025, -0.03)
    chart.labels(across, people + lift, say("Two people {:.1%}", people))
    errors = np.array([0, 0.4])
    chart.line(errors, _match(errors, person_error), JUDGE, dot=(judge_error, judge))
    standing = np.where(judge > people, "above", "below")
    sentence = say(
        "A judge that is right {:.0%} of the time agrees with a person on {:.1%} of outputs. "
        "That is {} a second person's {:.1%}.",
        1 - judge_error,
        judge,
        np.where(judge_error == person_error, "level with", standing),
        people,
        beside=[judge, people],
    )
    return View(sentence, chart)


@precomputed
def _vote_errors(panel: int, person_error: float) -> dict[str, Numeric]:
    """How often the vote of the whole panel is wrong, and that of all but one of them."""
    # With ties half right, an even panel is as good as the odd one below it.
    sizes = {"all": panel, "rest": panel - 2}
    return {name: bdtrc(size // 2, size, person_error) for name, size in sizes.items()}


@explorer(
    "like-with-like",
    "Can a judge that is worse than a person look better?",
    Slider("panel", "People on the panel", [3, 5, 7, 9], 5),
    _JUDGE.opening_at(0.2),
    _PEOPLE,
)
def like_with_like(panel: Numeric, judge_error: Numeric, person_error: Numeric) -> View:
    vote = _vote_errors(panel=panel, person_error=person_error)
    unfair = _match(judge_error, vote["all"]), _match(person_error, person_error)
    fair = _match(judge_error, vote["rest"]), _match(person_error, vote["rest"])
    scores, who = stack(*unfair, *fair), np.array(["Judge", "Person"] * 2)
    against = np.array(["with the panel", "with one other", "with the others", "with the others"])
    chart = slopes(
        scores,
        say("{} {:.1%}\n{}", who, scores, against),
        {"Two yardsticks": [JUDGE, HUMAN], "One yardstick": [JUDGE, HUMAN]},
        [JUDGE, HUMAN],
        0.08,
        "A judge's agreement and a person's, with different yardsticks and with the same one.",
    )
    sentence = say(
        "Judge minus person is {:+.1f} points with different yardsticks, and {:+.1f} with the "
        "same one.",
        100 * (unfair[0] - unfair[1]),
        100 * (fair[0] - fair[1]),
    )
    return View(sentence, chart)


_JUDGE_ERRORS = steps(0, 0.5, 0.025)
_STUDIES, _PERSON_ERROR = 1000, 0.15
_MARGINS = {"0.2, for experts": 0.2, "0.1, for crowd workers": 0.1, "0, no allowance": 0}


@precomputed
def _pass_chances(items: int, epsilon: float) -> dict[str, Numeric]:
    # Each row says who slips on an item: the judge, then three people.
    slips = np.array(list(itertools.product([0, 1], repeat=4)))
    judge, people = slips[:, :1], slips[:, 1:]
    others = people.sum(axis=1, keepdims=True) - people
    # Where the two differ, whoever sides with both of the others wins. A 1-1 split is a tie.
    lead = (people - judge) * (others - 1)
    rates = np.array([[error, *[_PERSON_ERROR] * 3] for error in _JUDGE_ERRORS])[:, None]
    chances = np.where(slips, rates, 1 - rates).prod(axis=2)
    counts = np.random.default_rng(0).multinomial(items, chances, (_STUDIES, len(chances)))
    p_values = margin_p_values(counts @ (lead > 0), counts @ (lead < 0), items, epsilon)
    return {"passes": (beaten(p_values).mean(axis=-1) >= 0.5).mean(axis=0)}


@explorer(
    "who-passes",
    "Which judges pass the alternative annotator test?",
    Slider("judge_error", _JUDGE.label, _JUDGE_ERRORS, 0.15, "{:.1%}"),
    Slider("items", "Items rated", [30, 50, 100, 300, 1000], 100),
    Choice("epsilon", "Margin (ε)", _MARGINS, 0.2),
)
def who_passes(judge_error: Numeric, items: Numeric, epsilon: Numeric) -> View:
    passes = _pass_chances(items=items, epsilon=epsilon)["passes"]
    chance = at_stop(passes, _JUDGE_ERRORS, judge_error)
    chart = Panel(
        Axis("The judge's true error rate", (0, 0.5)),
        Axis("Chance of passing", (0, 1.14), ticks=steps(0, 1, 0.25)),
        "The chance of passing the test, against the judge's true error rate.",
    )
    chart.rules(HUMAN, x=_PERSON_ERROR)
    chart.labels(_PERSON_ERROR, 1.08, "As good as a person", dx=6)
    chart.line(_JUDGE_ERRORS, passes, JUDGE, dot=(judge_error, chance))
    sentence = say(
        "With {:,.0f} items, a judge that errs on {:.1%} passes in {:.0%} of studies. Each of "
        "the three people errs on 15%.",
        items,
        judge_error,
        chance,
    )
    return View(sentence, chart)


def panel_from_counts(
    rows: Sequence[Mapping[str, Any]],
) -> tuple[NDArray[np.object_], NDArray[np.object_]]:
    """A judge's verdicts, and items x people of labels, that match PandaLM's table of counts."""
    verdicts = {"first": "first", "second": "second", "tie": "tie", "blank": None}
    items = [
        [verdict, *row["people"].split()]
        for row in rows
        for column, verdict in verdicts.items()
        for _ in range(row[column])
    ]
    table = np.array(items, object)
    return table[:, 0], table[:, 1:]


def task_by_task(study: Study, judge: str) -> Still:
    """Person with person, and judge with person, on each of HANNA's criteria."""
    rows = sorted(study.rows("by_criterion", judge=judge), key=lambda row: row["people"][0])
    description = (
        f"Agreement among people, and between {judge} and people, on {len(rows)} criteria."
    )
    series = (
        ("people", HUMAN, 0.16, "two people"),
        ("with_judge", JUDGE, -0.16, "judge and person"),
    )
    title = "Each question has its own baseline"
    with still(description, title, height=4) as figure:
        ax = figure.axes
        ax.axvline(0, color=HUMAN, linewidth=0.8)
        for place, row in enumerate(rows):
            for column, colour, shift, who in series:
                value, low, high = row[column]
                ax.plot([low, high], [place + shift] * 2, color=colour, alpha=0.6)
                ax.plot(value, place + shift, MARKERS[colour], color=colour, markersize=7)
                caption = f"{value:.2f}, {who}" if place == len(rows) - 1 else f"{value:.2f}"
                x, side = (high + 0.008, "left") if high > 0 else (low - 0.008, "right")
                ax.text(x, place + shift, caption, ha=side, va="center", fontsize=10)
        name_rows(ax, [row["criterion"] for row in rows])
        ax.set(xlim=(-0.2, 0.62), xlabel="Quadratic-weighted kappa, with 95% intervals")
    return figure
