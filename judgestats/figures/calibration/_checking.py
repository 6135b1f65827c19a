"""Explorers on what calibration is, and how well a sample shows it."""

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats.calibration import calibration_curve, calibration_error
from judgestats.figures.calibration._judge import (
    BOLD,
    BOLDNESS,
    DIAGRAM,
    RATE,
    SKILL,
    population,
    simulated_judge,
)
from judgestats.figures.charts import POINTS, Axis, Panel, View, bars, intervals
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
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, TRUTH


@precomputed
def _brier_parts(skill: float, boldness: float) -> dict[str, Numeric]:
    chance, stated = population(boldness, skill)
    return {
        "stated": stated.reshape(20, -1).mean(axis=1),
        "chance": chance.reshape(20, -1).mean(axis=1),
        "miscalibration": np.mean((stated - chance) ** 2),
        "resolution": chance.var(),
    }


@explorer(
    "honest-or-useful",
    "Is a calibrated judge a useful one?",
    BOLDNESS,
    Slider("skill", "Skill (0 is none)", steps(0, 4, 0.25), SKILL, "{:g}"),
)
def honest_or_useful(boldness: Numeric, skill: Numeric) -> View:
    parts, uncertainty = _brier_parts(skill=skill, boldness=boldness), RATE * (1 - RATE)
    description = "Stated chances against true failure rates, for twenty equal groups of outputs."
    diagram = Panel(*DIAGRAM, description, "Each square is 5% of the outputs")
    diagram.line([0, 1], [0, 1], TRUTH)
    diagram.labels(0.03, 0.95, "Dashed: calibrated")
    diagram.points(parts["stated"], parts["chance"], JUDGE, size=60, opacity=0.8)
    lost, gained = parts["miscalibration"], parts["resolution"]
    score = uncertainty - gained + lost
    names = np.array(["Uncertainty", "Resolution takes off", "Miscalibration adds", "Brier score"])
    sources = bars(
        stack(uncertainty, uncertainty, score, score),
        say("{}: {:.3f}", names, stack(uncertainty, gained, lost, score)),
        [HUMAN, CORRECTED, JUDGE, HUMAN],
        Axis("Penalty (lower is better)", (0, 0.21), ".2f"),
        "The Brier score: uncertainty, less resolution, plus miscalibration.",
        "Where the score comes from",
        start=stack(0, uncertainty - gained, uncertainty - gained, 0),
    )
    sentence = say(
        "The Brier score is {:.3f}. Stating its true chances, this judge would score {:.3f}. "
        "Always saying 20% scores {:.3f}.",
        score,
        score - lost,
        uncertainty,
    )
    return View(sentence, diagram, sources)


@precomputed
def _one_audit(labels: int, boldness: float, sample: int) -> dict[str, Numeric]:
    audit = simulated_judge(labels, boldness=boldness, rng=sample - 1)
    curve, error = calibration_curve(*audit), calibration_error(*audit)
    chance, stated = population(boldness)
    gaps = np.bincount(np.minimum(stated * 10, 9).astype(int), chance - stated)
    # The table needs ten rows, so the last bin stands in for any that are empty.
    rows = np.minimum(np.arange(10), len(curve.stated) - 1)
    return {
        **{name: column[rows] for name, column in vars(curve).items()},
        "error": error,
        "truth": np.abs(gaps).sum() / len(stated),
    }


@explorer(
    "noisy-diagram",
    "How crooked can an honest judge look?",
    Slider("labels", "Human labels (n)", [50, 100, 200, 500, 1000, 2000, 5000], 50),
    Choice("boldness", "The judge", {"Perfectly calibrated": 1, "Overconfident": BOLD}, 1),
    Sample(),
)
def noisy_diagram(labels: Numeric, boldness: Numeric, sample: Numeric) -> View:
    audit = _one_audit(labels=labels, boldness=boldness, sample=sample)
    value, low, high = audit["error"]
    description = "One audit's reliability diagram, with an interval for each bin."
    diagram = Panel(*DIAGRAM, description, "Each bin, with its 95% interval")
    diagram.line([0, 1], [0, 1], TRUTH)
    diagram.rules(JUDGE, width=1.5, x=audit["stated"], y=audit["low"], y2=audit["high"])
    diagram.points(audit["stated"], audit["observed"], JUDGE, size=70)
    error = intervals(
        {"Measured": (JUDGE, value, low, high)},
        Axis("Calibration error", (0, 0.4), POINTS),
        "The measured calibration error and its interval, against the true one.",
        truth=audit["truth"],
    )
    sentence = say(
        "These {:,.0f} labels show a calibration error of {:.1f} points. The truth is {:.1f}. {}",
        labels,
        100 * value,
        100 * audit["truth"],
        np.where(low > 0, "The interval rules out zero.", "The interval reaches zero."),
    )
    return View(sentence, diagram, error)
