"""The kinds of chart that several explorers draw, and the parts from which to make others."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats.figures.explorer import say, stack
from judgestats.figures.explorer._panels import POINTS, Axis, Panel, View
from judgestats.figures.theme import HUMAN, INK, SHAPES, TRUTH

__all__ = ["POINTS", "Axis", "Panel", "View", "bars", "intervals", "rounded_up", "slopes"]

ROW_HEIGHT = 46


def rounded_up(value: Numeric) -> Numeric:
    """The next of 1, 2, 5, 10 and so on, at any scale. An axis that ends there seldom moves."""
    unit = 10 ** np.floor(np.log10(value))
    return unit * np.where(value > 5 * unit, 10, np.where(value > 2 * unit, 5, 2))


def bars(
    lengths: Numeric,
    labels: Numeric,
    colours: Sequence[str],
    axis: Axis,
    description: str,
    title: str = "",
    start: Numeric = 0,
) -> Panel:
    """Bars from ``start`` to their ``lengths``, one above another, each under its own caption."""
    count = len(colours)
    panel = Panel(axis, Axis(None, (0.45 - count, 0.5)), description, title, ROW_HEIGHT * count)
    rows = -np.arange(count)
    panel.boxes((start, lengths), (rows, rows - 0.4), np.array(colours), cornerRadius=2)
    panel.labels(0, rows, labels, align="left", dx=3, dy=-9, fontSize=12.5)
    return panel


def slopes(
    values: Numeric,
    labels: Numeric,
    sides: Mapping[str, Sequence[str]],
    lines: Sequence[str],
    span: float,
    description: str,
) -> Panel:
    """Two rivals measured in two ways. Their lines cross if the two ways rank them differently.

    The four ``values`` are the rivals on the left, then the same two on the right. Each has a
    label of two lines. ``sides`` gives each side's heading and its markers' colours, and ``lines``
    those of the lines. The height stands for the range of the values, or ``span`` if that is more.
    """
    rivals, side = values[np.array([1, 0, 3, 2])], np.array([0, 0, 1, 1])
    upper, lower = np.maximum(values, rivals), np.minimum(values, rivals)
    top, bottom = np.maximum(upper[0], upper[2]), np.minimum(lower[0], lower[2])
    heights = (values - (top + bottom) / 2) / np.maximum(top - bottom, span)
    above = np.where(values == rivals, [True, False] * 2, values > rivals)
    panel = Panel(Axis(None, (-1.15, 2.15)), Axis(None, (-0.75, 0.9)), description, height=250)
    panel.mark("rule", {"x": [0, 1]}, color=HUMAN, y=22, y2="height", opacity=0.5)
    tops = {"x": [0, 1], "text": [*sides], "align": ["right", "left"], "dx": [32, -32]}
    panel.mark("text", tops, y=8, fontWeight="bold")
    for rival, colour in enumerate(lines):
        panel.line([0, 1], heights[np.array([rival, rival + 2])], colour, strokeWidth=3)
    colours = np.ravel([*sides.values()])
    panel.points(side, heights, colours, shape=np.array([SHAPES[c] for c in colours]), size=150)
    outward = {"align": np.where(side, "left", "right"), "dx": np.where(side, 12, -12)}
    panel.labels(side, heights, labels, lineBreak="\n", dy=np.where(above, -21, 9), **outward)
    return panel


def intervals(
    rows: Mapping[str, tuple[Any, ...]],
    axis: Axis,
    description: str,
    *,
    truth: Numeric = None,
    threshold: tuple[Numeric, Numeric] | None = None,
    shown: str = "",
    reach: Numeric = 0,
    beside: Sequence[Numeric] = (),
) -> Panel:
    """Estimates with their intervals, one above another, each under its own caption.

    A line through every row marks the ``truth``, or a ``threshold`` (its value and its name), such
    as a target. No limit is rounded on to that line. Numbers are ``shown`` as on the axis, unless
    given another format. :func:`interval_rows` explains the rest.
    """
    shown = shown or axis.format.replace("~", ".1")
    line = threshold and (INK, *threshold)
    if truth is not None:
        scale, figure, _ = _printed(shown)
        line = TRUTH, truth, say(f"Truth {figure}", scale * truth)
    panel = interval_panel("rows", len(rows), axis, description, line)
    marks = [*beside, line[1]] if line else beside
    panel.tables["rows"] = interval_rows(rows, shown, reach, marks)
    return panel


def _printed(shown: str) -> tuple[int, str, str]:
    """What to multiply a value by, the field that prints it, and its unit."""
    return (100, "{:.1f}", " points") if shown == POINTS else (1, f"{{:{shown}}}", "")


def interval_rows(
    rows: Mapping[str, tuple[Any, ...]],
    shown: str = ".1%",
    reach: Numeric = 0,
    beside: Sequence[Numeric] = (),
) -> dict[str, Numeric]:
    """The table for :func:`interval_panel`, from ``name: (colour, value, low, high)``.

    A row whose limits are None is a bare reading, with no interval. An axis with no domain of
    its own stretches at least to ``reach``, which keeps it still while intervals shrink. No limit
    is rounded on to a threshold in ``beside``.
    """
    scale, figure, unit = _printed(shown)

    def caption(name: str, value: Numeric, low: Numeric, high: Numeric) -> Numeric:
        width = np.nan if low is None else scale * (high - low)
        reading = say(f"{{}}: {figure}{unit}", name, scale * value, width=width)
        if low is not None:
            marks = [scale * mark for mark in beside]
            limits = f"{{}} ({figure} to {figure})"
            reading = say(limits, reading, scale * low, scale * high, width=width, beside=marks)
        return np.where(np.isnan(value), f"{name}: no estimate", reading)

    def column(position: int) -> Numeric:
        return stack(*(row[1] if row[position] is None else row[position] for row in rows.values()))

    colours = [row[0] for row in rows.values()]
    return {
        "row": -np.arange(len(rows)),
        "colour": colours,
        "shape": [SHAPES[colour] for colour in colours],
        "text": stack(*(caption(name, *row[1:]) for name, row in rows.items())),
        "x": column(1),
        "low": column(2),
        "high": column(3),
        "reach": reach,
    }


def interval_panel(
    table: str, rows: int, axis: Axis, description: str, line: tuple[Any, ...] | None = None
) -> Panel:
    """The chart of the ``table`` with this name. ``line`` is a colour, a value and a name."""
    top = 1.0 if line else 0.62
    height = round(ROW_HEIGHT * (rows - 0.6 + top))
    panel = Panel(axis, Axis(None, (0.6 - rows, top)), description, height=height)
    panel.layer("rule", table, {"y": "row"}, color=HUMAN, strokeWidth=1, opacity=0.25)
    if line:
        colour, value, name = line
        # Vega warns of a mark that has no place, so a line at NaN is drawn unseen, at 0.
        x, seen = np.where(np.isnan(value), 0, value), np.where(np.isnan(value), 0, 1)
        # It is faint across each caption, so that it never strikes through words.
        faint = {"strokeDash": [3, 3], "opacity": 0.3 * seen}
        panel.mark("rule", {"x": x}, color=colour, y=16, y2="height", **faint)
        tick = {"orient": "vertical", "size": 20, "thickness": 2.5, "opacity": seen}
        panel.mark("tick", {"x": x, "y": -np.arange(rows)}, color=colour, **tick)
        panel.labels(x, top, np.where(seen, name, ""), baseline="top", fontWeight="bold")
    row = {"y": "row", "color": "colour"}
    panel.layer("rule", table, row | {"x": "low", "x2": "high"}, strokeWidth=6, opacity=0.7)
    panel.layer("point", table, row | {"x": "x", "shape": "shape"})
    caption = {"y": "row", "text": "text"}
    panel.layer("text", table, caption, align="left", dy=-18, x=0, fontSize=12.5)
    if axis.domain is None:
        panel.layer("point", table, {"x": "reach", "y": "row"}, opacity=0)
    return panel
