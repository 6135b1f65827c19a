import re
import subprocess
import sys
from pathlib import Path

import ipywidgets
import numpy as np
import pytest

import judgestats as js
from judgestats.figures import Table
from judgestats.figures.explorer import Explorer, Slider, precomputed
from judgestats.figures.explorer._static import to_html
from judgestats.figures.explorer._widget import to_widget


@precomputed
def simulated(x):
    return {"draws": np.zeros(100_000) + x}


@pytest.mark.parametrize(
    ("compute", "error", "message"),
    [
        (lambda x: 1 if x > 0 else 2, TypeError, "a Python branch"),
        (lambda x: np.sin(x), TypeError, "sin"),
        (lambda x: np.median(x), TypeError, "np.median"),
        (lambda x: [x, x], TypeError, "use stack"),
        (lambda x: f"{x:.1%}", TypeError, "use say"),
        (lambda x: simulated(x=x + 1), TypeError, "own value"),
        (lambda x: simulated(x=x), ValueError, "would store 200,000 numbers"),
    ],
)
def test_what_a_browser_cannot_repeat_fails_the_build(compute, error, message):
    control = Slider("x", "x", [1, 2], 1)
    explorer = Explorer("test", "?", [control], lambda x: {"sentence": compute(x)}, list)
    with pytest.raises(error, match=message):
        explorer.program()


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("thousand", {}, "thousand-outputs"),
        ("thousand-outputs", {"se": 0.9}, "sensitivity"),
        ("thousand-outputs", {"prevalence": 0.031}, "such as 0.03"),
        ("calculator", {"tp": 1.5}, "tp is 1.5"),
    ],
)
def test_explore_names_what_is_wrong(name, settings, message):
    with pytest.raises(ValueError, match=message):
        js.explore(name, **settings)


def test_each_widget_has_its_own_state_and_refuses_a_fractional_count():
    first, second = (to_widget(js.explore("calculator")) for _ in range(2))
    box = next(child for child in first.children if isinstance(child, ipywidgets.Text))
    box.value = "2000"
    assert first.children[-1].scene == js.explore("calculator").scene(flagged=2000)
    box.value = "2.5"
    assert box.description in first.children[-1].scene["problem"]
    assert second.children[-1].scene == js.explore("calculator").scene()


def test_a_widget_takes_counts_and_a_target_as_the_page_does():
    calculator = js.explore("calculator")
    *parts, drawing = to_widget(calculator).children
    boxes = dict(zip((control.name for control in calculator.controls), parts[2:], strict=True))
    assert boxes["fp"].value == "23"
    boxes["fp"].value, boxes["tp"].value, boxes["target"].value = "200", "96", "5"
    assert drawing.scene == calculator.scene(tp=96, fp=104, target=0.05)
    boxes["fp"].value = "95"
    assert "cannot be more than" in drawing.scene["problem"]


def test_a_widget_draws_another_sample():
    explorer = js.explore("real-audit")
    *_, row, drawing = to_widget(explorer).children
    row.children[1].click()
    assert drawing.scene == explorer.scene(sample=2) != explorer.scene()


def test_a_chapter_loads_only_its_own_figures_and_a_still_loads_no_widgets():
    script = (
        "import sys, judgestats.figures.theme, judgestats.figures._stills;"
        "assert 'ipywidgets' not in sys.modules;"
        "judgestats.explore('two-systems');"
        "assert 'judgestats.figures.kappa' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_manuals_example_runs():
    page = (Path(__file__).parents[2] / "book" / "contributing.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"## An explorer.*?```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert "The interval is 27.8 points wide." in to_html(names["more_labels"])


def test_a_tables_text_stays_text():
    assert "<b>" not in Table(["<b>"], [["<b>"]])._repr_html_()
