"""The planner: guesses at the failure rate and the judge in, the labels to buy out."""

from dataclasses import replace

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats._screening import screen
from judgestats.figures._quick_plans import quick_plans
from judgestats.figures.charts import Axis, View, bars
from judgestats.figures.explorer import Count, Percent, explorer, first_of, joined, say, stack
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE

_METHODS = np.array(["Drawn by verdict", "Drawn at random", "Ignoring the judge"])


@explorer(
    "planner",
    "How many labels does your audit need?",
    Percent("prevalence", "Failure rate, at a guess (%)", 0.07),
    Count("items", "Outputs that the judge grades", 20_000),
    Percent("sensitivity", "Failures flagged, Se (%)", 0.82),
    Percent("specificity", "Good outputs cleared, Sp (%)", 0.96),
    Percent("half_width", "Precision wanted (± points)", 0.015),
    shareable=True,
)
def planner(prevalence: Numeric, items: Numeric, half_width: Numeric, **judge: Numeric) -> View:
    population = screen(prevalence, **judge)
    needs, on_flags = quick_plans(population, half_width, items)
    labels, total = stack(*needs.values()), needs["by_verdict"]
    amounts = np.where(np.isnan(labels), say("more than {:,.0f}", items), say("{:,.0f}", labels))
    methods = bars(
        np.fmin(labels, items),
        say("{}: {}", _METHODS, amounts),
        [CORRECTED, CORRECTED, HUMAN],
        Axis("Labels needed", format=",.0f"),
        "The labels that each method needs.",
        "Three ways to get there",
    )
    flags, verdicts = np.floor(items * population.flagged + 0.5), np.array(["flags", "passes"])
    checked, there = stack(on_flags, total - on_flags), stack(flags, items - flags)
    split = bars(
        np.fmin(checked / there, 1),
        say("{:,.0f} of about {:,.0f} {}", np.fmin(checked, there), there, verdicts),
        [JUDGE, HUMAN],
        Axis("Share of each verdict to label"),
        "The share of the flags and of the passes to label.",
        "The split, if drawn by verdict",
    )
    orders = np.where(
        checked >= there,
        say("all of the {} (about {:,.0f})", verdicts, checked),
        say("{:,.0f} {}", checked, verdicts),
    )
    unit = np.where(half_width == 0.01, "point", "points")
    goal = say("a failure rate near {:~%} to within ±{:~f} {}", prevalence, 100 * half_width, unit)
    plan = joined(
        say("To measure {}, have people label {:,.0f} outputs: ", goal, total),
        say("{} and {}, each drawn at random. ", orders[0], orders[1]),
        say("One random sample of all outputs takes {}. ", amounts[1]),
        say("Ignoring the judge takes {}.", amounts[2]),
    )
    too_few = say(
        "Even a label on all {:,.0f} outputs would not measure {}. Ask for less precision, "
        "or judge more outputs.",
        items,
        goal,
    )
    problem = first_of(
        (
            (prevalence == 0) | (prevalence == 1),
            "Guess a failure rate above 0 and below 100. If in doubt, guess nearer to 50.",
        ),
        (
            judge["sensitivity"] + judge["specificity"] <= 1,
            "Se and Sp must add up to more than 100, or the judge is no better than chance. "
            "Both are in per cent: type 82, not 0.82.",
        ),
        (items < 2, "The judge must grade at least 2 outputs."),
        (
            (half_width == 0) | (half_width >= 0.5),
            "Give a precision above 0 and below 50 points, such as 1.5.",
        ),
    )
    return View(np.where(np.isnan(total), too_few, plan), methods, split, problem=problem)


# The book's running example, for chapter 8.
label_planner = replace(
    planner.at(prevalence=0.03, sensitivity=0.9, specificity=0.97, half_width=0.01),
    name="label-planner",
)
