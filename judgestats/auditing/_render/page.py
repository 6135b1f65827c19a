"""A report as HTML, with no script and nothing fetched."""

from typing import Any

import jinja2
import numpy as np

from judgestats._core.estimate import Estimate
from judgestats._core.numbers import figure
from judgestats.auditing._render.summary import SIGNS, Summary
from judgestats.auditing._render.text import judge_rows, places

# The page shows this much and stays small. The saved JSON holds everything.
SHOWN_ROWS, SHOWN_CHARACTERS, SHOWN_RUBRIC = 100, 60, 12_000
_TRENDS = ("failure rate", "specificity", "sensitivity")


def clip(text: object, most: int = SHOWN_CHARACTERS) -> str:
    """``text``, cut short if it is long."""
    text = str(text)
    return text if len(text) <= most else f"{text[:most]}…"


def _trends(saved: dict[str, Any]) -> list[dict[str, Any]]:
    """Each measure by week, as SVG points on a square of 100, to be stretched to any width."""
    from judgestats.drift import Drift

    drift, panels = Drift.from_dict(saved), []
    x = np.linspace(0, 100, len(drift.weeks))
    for measure in _TRENDS:
        value, low, high = drift.trend(measure)
        if (known := ~np.isnan(value)).sum() < 2:
            continue
        bottom, top = np.floor(low[known].min() * 100) / 100, np.ceil(high[known].max() * 100) / 100
        line, below, above = (
            [f"{a:.1f},{b:.1f}" for a, b in zip(x[known], y[known], strict=True)]
            for y in 100 * (top - np.array([value, low, high])) / max(top - bottom, 0.01)
        )
        alarm = next((a for a in (drift.judge, drift.product) if a and a.measure == measure), None)
        panels.append(
            {
                "name": measure.capitalize(),
                "ends": [figure(end, "~%") for end in (top, bottom)],
                "line": " ".join(line),
                "band": " ".join(below + above[::-1]),
                "alarm": alarm and (alarm.week, x[drift.weeks.index(alarm.week)]),
            }
        )
    return panels


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("judgestats.auditing._render", "templates"),
    autoescape=True,
    optimized=False,  # The page is drawn once, and optimising it takes longer than that.
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "clip": clip,
    "figures": lambda fields: Estimate.from_dict(fields).figures(),
    "count": lambda count: f"{round(count):,}",
    "percent": lambda share: figure(share, "~%"),
    "places": places,
}


def render(summary: Summary, *, standalone: bool) -> str:
    """A whole page, or a fragment for a notebook."""
    findings, slices = summary.findings, summary.slices[:SHOWN_ROWS]
    return _TEMPLATES.get_template("report.html").render(
        f=findings,
        about=findings["provenance"],
        summary=summary,
        signs=SIGNS,
        ticks=summary.ticks(),
        slices=slices,
        slice_ticks=summary.ticks(*map(summary.estimate, slices)),
        judges=findings["judges"] and judge_rows(summary),
        trends=findings["drift"] and _trends(findings["drift"]),
        standalone=standalone,
        shown_rows=SHOWN_ROWS,
        shown_rubric=SHOWN_RUBRIC,
    )
