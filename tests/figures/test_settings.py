"""Every explorer, at the ends of its controls and at random settings between them."""

import functools
import itertools
import math
import re

import numpy as np
import pytest

from judgestats.figures import explorers
from judgestats.figures.explorer import Count, Percent

EXPLORERS = explorers()
NUMBER = r"([-+]?\d[\d,]*(?:\.\d+)?)"


def values_of(control):
    if isinstance(control, Count):
        return [0, 1, 2, 7, 30, control.value, 995, 20_000, 1_000_000]
    if isinstance(control, Percent):
        return [0.001, 0.015, 0.0425, 0.3, 0.82, 0.96, 1]
    return [*control.options.values()]


@functools.cache
def scenes(name, most=150):
    """Each setting with its scene, where there is a result to show."""
    controls, rng = EXPLORERS[name].controls, np.random.default_rng(0)
    grids = [values_of(control) for control in controls]
    states = itertools.product(*grids)
    if math.prod(map(len, grids)) > most:
        ends = itertools.product(*((grid[0], grid[-1]) for grid in grids))
        between = ([grid[rng.integers(len(grid))] for grid in grids] for _ in range(most))
        states = [*itertools.islice(ends, 64), *between]
    names = [control.name for control in controls]
    settings = [dict(zip(names, state, strict=True)) for state in states]
    found = [(setting, EXPLORERS[name].scene(**setting)) for setting in settings]
    return [(setting, scene) for setting, scene in found if not scene.get("problem")]


def words(scene):
    tables = [table for table in scene.values() if isinstance(table, dict)]
    labels = [text for table in tables for text in np.ravel(table.get("text", []))]
    return " ".join([scene["sentence"], *labels])


def printed(pattern, text):
    """The numbers that stand at each # of the pattern."""
    found = re.search(pattern.replace("#", NUMBER), text)
    return [float(number.replace(",", "")) for number in found.groups()]


@pytest.mark.parametrize("name", EXPLORERS)
def test_no_figure_is_noise_absurd_or_undefined_without_a_reason(name):
    typed = any(isinstance(control, Count) for control in EXPLORERS[name].controls)
    assert scenes(name)
    for setting, scene in scenes(name):
        text = words(scene)
        assert not re.search(r"\bnan\b|\binf\b| \d{3}(\.\d+)? points(?! wide)", text), setting
        assert typed or not re.search(r"\.\d{6}", text), (setting, text)
        assert "undefined" not in text or "\n" in scene["sentence"], (setting, text)


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_marker_bar_and_interval_lies_on_its_axes(name):
    for spec in (layer for panel in EXPLORERS[name].specs() for layer in panel["layer"]):
        if spec["mark"]["type"] not in ("point", "rect", "rule"):
            continue
        for channel, encoding in spec["encoding"].items():
            domain = spec["encoding"].get(channel[0], {}).get("scale", {}).get("domain")
            if channel not in ("x", "y", "x2", "y2") or not domain:
                continue
            for setting, scene in scenes(name):
                places = np.array(scene[spec["data"]["name"]][encoding["field"]], float)
                outside = (places < domain[0] - 1e-6) | (places > domain[1] + 1e-6)
                assert not outside.any(), (setting, encoding["field"], places[outside])


def ranking(text):
    truly, read = printed("truly # points, and reads as #", text)
    a, b = printed("A reads\n#% B reads\n#%", text)
    return ("survives" in text) == (truly * read > 0) and np.sign(b - a) == np.sign(read)


def ceiling(text):
    judge, person = printed("on #% of outputs.*person's #%", text)
    return ["below", "level with", "above"][int(np.sign(judge - person)) + 1] in text


def margin(text):
    low, high = printed(r"\(# to #\)", text)
    return ("all above" in text, "all below" in text) == (low > 10, high < 10)


def winner(text):
    truly, read = printed("wins #% of pairs, and the judge reports #%", text)
    return ("draw" in text, "survives" in text) == (read == 50, (truly - 50) * (read - 50) > 0)


def stories(text):
    low, _, _, high = printed(r"\(#% to #%\).*\(#% to #%\)", text)
    return ("are apart" in text) == (low > high)


def misses(text, truth):
    limits = re.findall(rf"\({NUMBER}% to {NUMBER}%\)", text)
    missed = sum(not float(low) <= truth <= float(high) for low, high in limits)
    return text.count("misses the truth") == missed


def target(text):
    if "no corrected rate" in text:
        return "The target" not in text
    low, high, goal = printed(r"(?s)interval #% to #%.*target of #%", text)
    return (" is met" in text, " is missed" in text) == (high <= goal, low > goal)


AGREES_WITH_ITS_FIGURES = {
    "two-systems": ranking,
    "the-ceiling": ceiling,
    "three-verdicts": margin,
    "shrinking-lead": winner,
    "two-stories": stories,
    "calculator": target,
    "slipping-labels": lambda text: (
        ("misses" in text) == (printed(r"One reading[^(]*\(#%", text)[0] > 3)
    ),
    "three-estimates": lambda text: misses(text, 20),
    "real-audit": lambda text: misses(text, 23.6),
    "noisy-diagram": lambda text: ("rules out" in text) == (printed(r"\(# to", text)[0] > 0),
    "pairing": lambda text: ("leaves out" in text) == (printed(r"Paired.*\(# to", text)[0] > 0),
    "noise-or-bias": lambda text: ("finds no" in text) == (printed("p . #", text)[0] >= 0.05),
    "four-tables": lambda text: (
        "undefined" in text or ("agree on 100%" in text) == (printed("kappa is #", text) == [1])
    ),
}


@pytest.mark.parametrize("name", AGREES_WITH_ITS_FIGURES)
def test_no_sentence_contradicts_its_own_figures(name):
    for setting, scene in scenes(name, most=600):
        assert AGREES_WITH_ITS_FIGURES[name](words(scene)), (setting, words(scene))


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("four-tables", {"tp": 1, "fp": 2, "fn": 2, "tn": 995}, "agree on 99.6%"),
        ("four-tables", {"tp": 0, "fp": 0, "fn": 0, "tn": 100}, "so is chance agreement"),
        ("four-tables", {"tp": 0, "fp": 0, "fn": 10, "tn": 90}, "0 by construction"),
        ("variance-sources", {"sensitivity": 0.41, "specificity": 0.6}, "beats chance"),
    ],
)
def test_an_odd_result_is_explained(name, settings, expected):
    assert expected in EXPLORERS[name].scene(**settings)["sentence"]
