"""Explorers on recalibration and escalation."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit, logit

from judgestats._core.inputs import Floats, Numeric
from judgestats.calibration import fit_isotonic, fit_platt
from judgestats.calibration._escalation import doubt, is_kept
from judgestats.figures.calibration._judge import BOLD, BOLDNESS, DIAGRAM, population
from judgestats.figures.charts import POINTS, Axis, Panel, View
from judgestats.figures.explorer import (
    Choice,
    Sample,
    Slider,
    at_stop,
    explorer,
    precomputed,
    say,
    stack,
    steps,
)
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, OTHER, TRUTH

_SIZES = [25, 50, 100, 200, 500, 1000, 2000, 5000]
_STATED = (np.arange(100) + 0.5) / 100
_FITS: dict[str, Callable[..., Any]] = {"Platt": fit_platt, "Isotonic": fit_isotonic}
_FAULTS = {"Overconfident": "bold", "A gentle bend": "bend", "A sudden step": "step"}


def _true_chance(shape: str, stated: Floats) -> Floats:
    bold, step = expit(logit(stated) / BOLD), np.where(stated < 0.7, 0.3, 0.95)
    return np.asarray({"bold": bold, "step": step, "bend": 0.1 + 0.8 * stated**3}[shape])


@precomputed
def _fits(shape: str, labels: int, sample: int) -> dict[str, Numeric]:
    return {name: curves[sample - 1] for name, curves in _repeated_fits(shape, labels).items()}


@precomputed
def _fit_errors(shape: str) -> dict[str, Numeric]:
    truth = _true_chance(shape, _STATED)
    errors = {
        name: [np.sqrt(np.mean((_repeated_fits(shape, n)[name] - truth) ** 2)) for n in _SIZES]
        for name in _FITS
    }
    return {"Truth": truth, **errors}


@functools.cache
def _repeated_fits(shape: str, labels: int) -> dict[str, Floats]:
    rng = np.random.default_rng(0)
    stated = rng.random((60, labels))
    audits = list(zip(stated, rng.random(stated.shape) < _true_chance(shape, stated), strict=True))
    return {name: np.array([fit(*a)(_STATED) for a in audits]) for name, fit in _FITS.items()}


@explorer(
    "platt-or-isotonic",
    "Which repair gets closer to the truth?",
    Slider("labels", "Human labels (n)", _SIZES, 200),
    Choice("shape", "The judge's fault", _FAULTS, "bold"),
    Sample(stops=range(1, 5)),
)
def platt_or_isotonic(labels: Numeric, shape: Numeric, sample: Numeric) -> View:
    errors = _fit_errors(shape=shape)
    curves = {"Truth": errors["Truth"], **_fits(shape=shape, labels=labels, sample=sample)}
    here = {name: at_stop(errors[name], _SIZES, labels) for name in _FITS}
    one = Panel(*DIAGRAM, "Both fits to one audit, against the true curve.", "One audit")
    many = Panel(
        Axis("Human labels (n)", (20, 6000), ",.0f", True, [25, 100, 500, 5000]),
        Axis("Typical error", (0.005, 0.3), POINTS, True, [0.01, 0.03, 0.1, 0.3]),
        "Each method's typical error as labels grow.",
        "Over 60 audits",
    )
    # The upper line's name goes above it, and the lower line's below.
    ends = stack(*(errors[name][-1] for name in _FITS))
    many.labels(5000, ends * np.where(ends[0] > ends[1], [1.25, 0.75], [0.75, 2]), [*_FITS])
    key = {"Truth": 0.95, "Platt": 0.87, "Isotonic": 0.79}
    one.labels(0.13, [*key.values()], [*key], dx=6)
    for name, colour in (("Truth", TRUTH), ("Isotonic", OTHER), ("Platt", CORRECTED)):
        one.line(_STATED, curves[name], colour)
        one.rules(colour, x=0.04, x2=0.13, y=key[name])
        if name in _FITS:
            many.line(_SIZES, errors[name], colour, dot=(labels, here[name]))
    sentence = say(
        "With {:,.0f} labels, Platt scaling is typically off by {:.1f} points and isotonic "
        "regression by {:.1f}.",
        labels,
        *(100 * error for error in here.values()),
    )
    return View(sentence, one, many)


_THRESHOLDS = [*steps(0.5, 0.95, 0.05), 0.97, 0.98, 0.99]


@precomputed
def _rules(boldness: float) -> dict[str, Numeric]:
    chance, stated = population(boldness)
    kept = is_kept(stated, np.array(_THRESHOLDS)[:, None])
    with np.errstate(invalid="ignore"):
        return {
            "sent": 1 - kept.mean(axis=1),
            "error": kept @ np.where(stated > 0.5, 1 - chance, chance) / kept.sum(axis=1),
            "promised": kept @ doubt(stated) / kept.sum(axis=1),
        }


@explorer(
    "send-to-people",
    "What does a confidence threshold buy?",
    Slider("threshold", "Send to people below", _THRESHOLDS, 0.7, "{:.0%}"),
    Slider("boldness", BOLDNESS.label, BOLDNESS.stops[3:], BOLD, BOLDNESS.shown),
)
def send_to_people(threshold: Numeric, boldness: Numeric) -> View:
    rules = _rules(boldness=boldness)
    sent, error, promised = (at_stop(column, _THRESHOLDS, threshold) for column in rules.values())
    chart = Panel(
        Axis("Share sent to people", (0, 0.8)),
        Axis("Wrong among the rest", (-0.018, 0.13), ticks=[0, 0.04, 0.08, 0.12]),
        "Promised and real error among kept verdicts, against the share sent to people.",
        "Shaded: errors beyond the promise",
        height=280,
    )
    chart.band(rules["sent"], rules["promised"], rules["error"], OTHER, opacity=0.22)
    floor, roof = -0.009, np.maximum(error + 0.004, 0.04)  # The labels keep clear of the curves.
    chart.rules(HUMAN, width=1, x=sent, y=floor, y2=roof)
    chart.labels(sent, roof, say("Really wrong {:.1%}", error), dy=-8, fontWeight="bold")
    chart.labels(sent, floor, say("Promised {:.1%}", promised), dy=7, fontWeight="bold")
    chart.line(rules["sent"], rules["promised"], JUDGE, dot=(sent, promised))
    chart.line(rules["sent"], rules["error"], TRUTH, dot=(sent, error))
    sentence = say(
        "At {:.0%} confidence, {:.1%} of the outputs go to people. Among the rest the judge "
        "promises {:.1%} wrong verdicts, and delivers {:.1%}.",
        threshold,
        sent,
        promised,
        error,
    )
    return View(sentence, chart)
