"""Figures for chapter 1, "A judge is a screening test"."""

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats._screening import screen
from judgestats.datasets import Study
from judgestats.figures._shared_controls import POPULATION
from judgestats.figures._stills import Still, dumbbells, in_percent, still
from judgestats.figures.charts import Axis, Panel, View, slopes
from judgestats.figures.explorer import Slider, explorer, first_of, say, stack, steps
from judgestats.figures.theme import HUMAN, JUDGE, OTHER, TRUTH

SYSTEM_NAMES = {
    "gpt4": "GPT-4",
    "llama2new": "Llama 2, new",
    "llama2orig": "Llama 2, original",
    "mistralguard": "Mistral, guarded",
    "mistralinstruct": "Mistral",
}

_COLUMNS, _ROWS = 40, 25
_OUTPUTS = np.arange(_COLUMNS * _ROWS)
_KINDS = ["missed", "caught", "false alarms", "rightly cleared"]


def _dots(panel: Panel, table: str, **columns: Numeric) -> None:
    """Markers whose look follows their ``kind``, so that a move changes only that column."""
    looks = {
        "fill": [TRUTH, JUDGE, "transparent", f"{HUMAN}70"],
        "stroke": ["transparent", "transparent", JUDGE, "transparent"],
        "shape": ["diamond", "square", "square", "circle"],
        "size": [56, 50.4, 44.8, 39.2],
    }
    by_kind = {name: {"expr": f"{values}[datum.kind]"} for name, values in looks.items()}
    panel.tables[table] = columns
    panel.layer("point", table, {"x": "x", "y": "y"}, strokeWidth=1.5, **by_kind)


@explorer(
    "thousand-outputs", "What does the judge report, and how much of it is real?", *POPULATION
)
def thousand_outputs(prevalence: Numeric, sensitivity: Numeric, specificity: Numeric) -> View:
    result, total = screen(prevalence, sensitivity, specificity), len(_OUTPUTS)
    failing, caught, alarms = (
        np.floor(total * part + 0.5 + 1e-9) for part in (prevalence, result.tp, result.fp)
    )
    counts = stack(failing - caught, caught, alarms, total - failing - alarms)
    kind = sum(1 * (edge <= _OUTPUTS) for edge in (failing - caught, failing, failing + alarms))
    grid = Panel(
        Axis(None, (-0.7, _COLUMNS - 0.3)),
        Axis(None, (-30.5, 0.5)),
        "A thousand answers, marked as missed, caught, false alarms or rightly cleared.",
        "1,000 answers",
        height=265,
    )
    _dots(grid, "outputs", x=_OUTPUTS % _COLUMNS, y=-(_OUTPUTS // _COLUMNS), kind=kind)
    across, down = [0, 0, 18, 18], [-27, -29.5, -27, -29.5]
    _dots(grid, "key", x=across, y=down, kind=np.arange(4))
    grid.labels(across, down, say("{:,.0f} {}", counts, np.array(_KINDS)), align="left", dx=9)

    rates = Panel(
        Axis("True failure rate", (0, 0.6)),
        Axis("Share flagged", (0, 0.8)),
        "The share flagged against the true failure rate: a straight line that starts above 0.",
        "What the dashboard shows",
        height=225,
    )
    ends = np.array([0, 0.6])
    rates.line(ends, ends, TRUTH, dot=(prevalence, prevalence))
    readings = screen(ends, sensitivity, specificity).flagged
    rates.line(ends, readings, JUDGE, dot=(prevalence, result.flagged))
    rates.labels(0.02, 0.76, say("Solid: the judge, {:.1%}", result.flagged))
    rates.labels(0.02, 0.69, say("Dashed: the truth, {:.1%}", prevalence))
    sentence = say(
        "The true failure rate is {:.1%} and the dashboard says {:.1%}. Of the judge's flags, "
        "{:.0%} are real failures.",
        prevalence,
        result.flagged,
        result.ppv,
    )
    return View(sentence, grid, rates)


@explorer(
    "two-systems",
    "Does the judge rank two systems correctly?",
    Slider("rate_a", "A's true failure rate", steps(0, 0.1, 0.005), 0.03, "{:.1%}"),
    Slider("rate_b", "B's true failure rate", steps(0, 0.1, 0.005), 0.02, "{:.1%}"),
    Slider("specificity_b", "Sp on B (97% on A)", steps(0.9, 1, 0.005), 0.97, "{:.1%}"),
)
def two_systems(rate_a: Numeric, rate_b: Numeric, specificity_b: Numeric) -> View:
    read_a, read_b = screen(rate_a, 0.9, 0.97).flagged, screen(rate_b, 0.9, specificity_b).flagged
    true_gap, read_gap = rate_b - rate_a, read_b - read_a
    verdict = first_of(
        (np.abs(true_gap) < 1e-9, "The systems are equally good."),
        (true_gap * read_gap > 1e-12, "The ranking survives."),
        otherwise="The dashboard gets the ranking wrong.",
    )
    rates, rivals = stack(rate_a, rate_b, read_a, read_b), stack(rate_b, rate_a, read_b, read_a)
    names = np.array(["A fails", "B fails", "A reads", "B reads"])
    chart = slopes(
        rates,
        say("{}\n{:.1%}", names, rates, beside=[rivals]),
        {"The truth": [TRUTH, TRUTH], "The dashboard": [JUDGE, JUDGE]},
        [HUMAN, OTHER],
        0.04,
        "Two systems' true failure rates, joined to the judge's readings of them.",
    )
    gaps = "B minus A is truly {:+.1f} points, and reads as {:+.1f}. {}"
    return View(say(gaps, 100 * true_gap, 100 * read_gap, verdict), chart)


@explorer("kappa-collapse", "Why does the same judge score worse in production?", *POPULATION)
def kappa_collapse(prevalence: Numeric, sensitivity: Numeric, specificity: Numeric) -> View:
    rates, ticks = np.geomspace(0.005, 0.6, 60).round(5), [0.005, 0.01, 0.03, 0.1, 0.3, 0.6]
    # A label that leans left must clear the stretch of curve that it covers.
    lean = np.where(prevalence > 0.1, "right", "left")
    covered = np.where(prevalence > 0.1, prevalence / 4, prevalence)
    curves, here, behind = (
        screen(at, sensitivity, specificity) for at in (rates, prevalence, covered)
    )
    chart = Panel(
        Axis("True failure rate (stretched at the low end)", (0.005, 0.6), log=True, ticks=ticks),
        Axis("Score (1 is perfect)", (-0.3, 1.12), ".1f", ticks=steps(0, 1, 0.2)),
        "Accuracy stays high as failures become rare, while kappa falls.",
    )
    roof, floor = np.maximum(here.accuracy, behind.accuracy), np.minimum(here.kappa, behind.kappa)
    chart.line(rates, curves.accuracy, HUMAN, dot=(prevalence, here.accuracy))
    chart.labels(prevalence, roof, say("Accuracy {:.1%}", here.accuracy), dy=-14, align=lean)
    chart.line(rates, curves.kappa, OTHER, dot=(prevalence, here.kappa))
    chart.labels(prevalence, floor, say("Kappa {:.2f}", here.kappa), dy=18, align=lean)
    sentence = say(
        "At a true failure rate of {:.1%}, accuracy is {:.1%} and kappa is {:.2f}. A judge "
        "that passed everything would be {:.1%} accurate.",
        prevalence,
        here.accuracy,
        here.kappa,
        1 - prevalence,
    )
    return View(sentence, chart)


def judge_against_people(study: Study) -> Still:
    """Each system's failure rate according to the judge and according to the study's labellers."""
    systems = [row["system"] for row in study.rows("by_system")]
    counts = [study.counts("by_system", system=system) for system in systems]
    rates = [((c.tp + c.fn) / c.items, c.judge_rate) for c in counts]
    ranked = sorted(zip(rates, systems, strict=True))
    description = f"Each {study.title} system's failure rate, by the judge and by people."
    title = f"{study.title}, by the judge and by people"
    with still(description, title, height=1.2 + 0.42 * len(systems)) as figure:
        ax = figure.axes
        rows = {SYSTEM_NAMES[system]: rates for rates, system in ranked}
        dumbbells(ax, rows, {"people": TRUTH, "judge": JUDGE}, ".1%")
        ax.set_xlim(-0.18, np.max(rates) + 0.38)
        ax.set(xticks=np.arange(0, np.max(rates) + 0.1, 0.2), xlabel="Failure rate")
        in_percent(ax.xaxis)
    return figure
