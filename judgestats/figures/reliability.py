"""Figures for chapter 4, "Reliability is not validity"."""

import functools

import numpy as np

from judgestats._core.inputs import Floats, Numeric
from judgestats.datasets import Study
from judgestats.figures._stills import Still, dumbbells, still
from judgestats.figures.charts import Axis, Panel, View, bars
from judgestats.figures.explorer import Slider, explorer, say, stack, steps
from judgestats.figures.theme import HUMAN, JUDGE, OTHER, TRUTH
from judgestats.reliability import self_agreement, validity_cap

_DOTS = 120
_RELIABILITY = Slider("reliability", "Reliability of one run", steps(0.05, 1, 0.05), 0.5, "{:.2f}")
_ON_TARGET = Slider(
    "on_target", "Share of the steady part that is truth", steps(0, 1, 0.05), 1, "{:.0%}"
)


@functools.cache
def _unrelated_columns() -> Floats:
    """Four standardised columns with no correlation at all, so the dots match the sliders."""
    draws = np.random.default_rng(0).standard_normal((_DOTS, 4))
    basis, triangle = np.linalg.qr(draws - draws.mean(axis=0))
    columns: Floats = (basis * np.sign(np.diag(triangle)) * np.sqrt(_DOTS)).T.round(4)
    return columns


@explorer(
    "two-runs", "What does agreeing with itself say about being right?", _RELIABILITY, _ON_TARGET
)
def two_runs(reliability: Numeric, on_target: Numeric) -> View:
    truth, habit, *noises = _unrelated_columns()
    steady = np.sqrt(on_target) * truth + np.sqrt(1 - on_target) * habit
    first, second = (np.sqrt(reliability) * steady + np.sqrt(1 - reliability) * n for n in noises)
    cap = validity_cap(reliability)
    validity = cap * np.sqrt(on_target)

    def cloud(across: str, x: Numeric, against: str, caption: Numeric) -> Panel:
        chart = Panel(
            Axis(across, (-4, 4), ".0f"),
            Axis("Score in the first run", (-4, 4), ".0f"),
            f"First-run scores against the {across.lower()}.",
            f"The judge against {against}",
            height=220,
        )
        chart.points(x, first, JUDGE, size=26, opacity=0.65)
        chart.labels(-3.8, 3.6, caption, align="left", fontWeight="bold")
        return chart

    sentence = say(
        "Two runs correlate at {:.2f}, so one run can correlate with the truth at {:.2f} at "
        "most. This judge reaches {:.2f}.",
        reliability,
        cap,
        validity,
    )
    itself = say("Reliability {:.2f}", reliability)
    target = say("Validity {:.2f} (cap {:.2f})", validity, cap)
    rerun = cloud("Score in the second run", second, "itself", itself)
    return View(sentence, rerun, cloud("True quality", truth, "the truth", target))


_RUNS = np.arange(1, 21)


@explorer(
    "more-runs",
    "How far does averaging several runs get you?",
    Slider("runs", "Runs averaged", _RUNS.tolist(), 5),
    _RELIABILITY,
    _ON_TARGET.opening_at(0.5),
)
def more_runs(runs: Numeric, reliability: Numeric, on_target: Numeric) -> View:
    caps, cap = validity_cap(reliability, runs=_RUNS), validity_cap(reliability, runs=runs)
    limit = np.sqrt(on_target)
    chart = Panel(
        Axis("Runs averaged", (1, 20), ".0f", ticks=[1, 5, 10, 15, 20]),
        Axis("Correlation with the truth", (-0.15, 1.15), ".1f", ticks=steps(0, 1, 0.2)),
        "The cap and the judge's validity, against the number of runs averaged.",
    )
    chart.line(_RUNS, caps, HUMAN, dot=(runs, cap))
    # The cap's label must clear the curve, which goes on rising beneath it.
    chart.labels(runs, validity_cap(reliability, runs=runs + 3) + 0.07, say("Cap {:.2f}", cap))
    chart.line(_RUNS, caps * limit, JUDGE, dot=(runs, cap * limit))
    chart.labels(runs, cap * limit - 0.09, say("Validity {:.2f}", cap * limit))
    sentence = say(
        "With {:.0f} {}, the cap is {:.2f} and the validity is {:.2f}. No number of "
        "runs takes this judge past {:.2f}.",
        runs,
        np.where(runs == 1, "run", "runs averaged"),
        cap,
        cap * limit,
        limit,
    )
    return View(sentence, chart)


@explorer(
    "shared-mistakes",
    "Two judges agree. Are they right?",
    Slider("shared", "Mistakes with a common cause", steps(0, 1, 0.05), 0, "{:.0%}"),
    Slider("error", "Each judge's error rate", steps(0.05, 0.4, 0.05), 0.2, "{:.0%}"),
)
def shared_mistakes(shared: Numeric, error: Numeric) -> View:
    # Some outputs fool both judges. On the others they slip independently.
    fooled = shared * error
    slip = (error - fooled) / (1 - fooled)
    both_wrong = fooled + (1 - fooled) * slip**2
    differ = 2 * (error - both_wrong)
    outputs = Axis("Outputs, out of 1,000", (0, 1000), ",.0f")
    # The outputs are lined up so that each judge's mistakes lie together.
    mistakes = bars(
        1000 * stack(error, 2 * error - both_wrong),
        say("The {} judge's {:,.0f}", np.array(["first", "second"]), 1000 * error),
        [JUDGE, JUDGE],
        outputs,
        "Each judge's mistakes, and the stretch that they share.",
        "Mistakes, and their overlap",
        start=1000 * stack(0, error - both_wrong),
    )
    mistakes.boxes((1000 * (error - both_wrong), 1000 * error), ([0, -1], [-0.4, -1.4]), OTHER)
    counts = 1000 * stack(1 - differ - both_wrong, differ, both_wrong)
    names = np.array(["They agree, and are right", "They disagree", "They agree, and are wrong"])
    captions, colours = say("{}: {:,.0f}", names, counts), [TRUTH, HUMAN, OTHER]
    description = "How often two judges agree rightly, differ, or agree wrongly."
    outcomes = bars(counts, captions, colours, outputs, description, "What comes of them")
    sentence = say(
        "Each judge is right {:.0%} of the time, and they agree {:.0%} of the time. Checking "
        "their disagreements would find {:.0%} of either judge's mistakes.",
        1 - error,
        1 - differ,
        1 - both_wrong / error,
    )
    return View(sentence, mistakes, outcomes)


def unpack(study: Study, table: str, /, **where: object) -> tuple[Floats, Floats]:
    """Items x runs of verdicts, and each item's label, that match a row of ReaLMistake's counts.

    The counts say how many runs flagged an item, not which. Nothing here depends on which.
    """
    (row,) = study.rows(table, **where)
    runs = len(row["failing"]) - 1
    counts = [*row["failing"], *row["passing"]]
    flags = np.repeat(np.tile(np.arange(runs + 1), 2), counts)
    fails = np.repeat([1.0, 0.0], [sum(row["failing"]), sum(row["passing"])])
    return (np.arange(runs) < flags[:, None]).astype(float), fails


def caps_and_validities(study: Study) -> Still:
    """Each judge's cap across prompts, beside its correlation with the people's labels."""
    results = []
    for row in study.rows("prompts"):
        verdicts, fails = unpack(study, "prompts", judge=row["judge"])
        validity = np.corrcoef(verdicts.ravel(), fails.repeat(verdicts.shape[1]))[0, 1]
        results.append((self_agreement(verdicts).cap.value, validity, row["judge"]))
    results.sort()
    under = sum(validity < cap for cap, validity, _ in results)
    description = f"{under} of {len(results)} judges have a validity below their cap."
    title = "A high cap is room to be right, no more"
    with still(description, title, height=4.8) as figure:
        ax = figure.axes
        rows = {judge: (validity, cap) for cap, validity, judge in results}
        dumbbells(ax, rows, {"validity": JUDGE, "cap": HUMAN}, ".2f")
        ax.set(xlim=(-0.3, 1.35), xticks=steps(0, 1, 0.2), xlabel="Correlation with the labels")
    return figure
