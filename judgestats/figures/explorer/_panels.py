"""One chart of an explorer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from judgestats._core.inputs import Numeric
from judgestats.figures.explorer._tracing import Symbol
from judgestats.figures.theme import SHAPES, TRUTH, VEGA

POINTS = "points"  # In place of a number format: a gap between shares, in percentage points.
_COMPUTED = (np.ndarray, np.generic, Symbol)


@dataclass(frozen=True)
class Axis:
    """An axis. Give ``domain`` unless the scale must follow typed counts. No title hides it."""

    title: str | None
    domain: tuple[float, float] | None = None
    format: str = "~%"
    log: bool = False
    ticks: Sequence[float] | None = None

    def encode(self, column: str) -> dict[str, Any]:
        """The Vega-Lite encoding that puts a column on this axis."""
        scale: dict[str, Any] = {"type": "log" if self.log else "linear"}
        if self.domain:
            scale |= {"domain": list(self.domain), "nice": False, "clamp": True}
        ticks = {"values": list(self.ticks), "tickCount": 99} if self.ticks else {}
        axis = {"title": self.title, "format": self.format}
        if self.format == POINTS:
            axis = {
                "title": f"{self.title}, in points",
                "labelExpr": "format(100 * datum.value, '~g')",
            }
        shown = axis | ticks if self.title else None
        return {"field": column, "type": "quantitative", "scale": scale, "axis": shown}


@dataclass(frozen=True)
class Panel:
    """One chart: two axes, and the marks drawn on them. It is as wide as the page allows.

    ``description`` is read to those who cannot see it. ``title`` must fit a phone's width.

    A mark's position is a number or a column, and NaN hides it. Further keywords are Vega-Lite's
    mark properties, which may be computed too.
    """

    x: Axis
    y: Axis
    description: str
    title: str = ""
    height: int = 240
    tables: dict[str, Mapping[str, Numeric]] = field(default_factory=dict)
    layers: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    def line(self, x: Numeric, y: Numeric, colour: str, *, dot: Numeric = (), **style: Any) -> None:
        """A curve, with a marker at the point ``dot``. The truth is dashed."""
        dashed = {"strokeDash": [6, 4], "strokeWidth": 2} if colour == TRUTH else {}
        self.mark("line", {"x": x, "y": y}, color=colour, **{"clip": True} | dashed | style)
        if dot:
            self.points(dot[0], dot[1], colour)

    def band(self, x: Numeric, low: Numeric, high: Numeric, colour: str, opacity: float) -> None:
        """The area between two curves."""
        self.mark("area", {"x": x, "y": low, "y2": high}, color=colour, opacity=opacity)

    def points(self, x: Numeric, y: Numeric, colour: Numeric, **style: Any) -> None:
        """Markers, in the shape that goes with the colour."""
        shape = {"shape": SHAPES[colour]} if isinstance(colour, str) else {}
        self.mark("point", {"x": x, "y": y}, color=colour, **shape | style)

    def rules(self, colour: Numeric, *, width: Any = 2, opacity: float = 1, **ends: Any) -> None:
        """Lines right across the plot at ``x`` or ``y``, or segments that end at ``x2``, ``y2``."""
        dashed = {"strokeDash": [6, 4]} if isinstance(colour, str) and colour == TRUTH else {}
        self.mark("rule", ends, color=colour, strokeWidth=width, opacity=opacity, **dashed)

    def boxes(self, x: Numeric, y: Numeric, colour: Numeric, **style: Any) -> None:
        """Rectangles. ``x`` is a pair, for their two sides, and so is ``y``."""
        self.mark("rect", {"x": x[0], "x2": x[1], "y": y[0], "y2": y[1]}, color=colour, **style)

    def labels(self, x: Numeric, y: Numeric, text: Numeric, **style: Any) -> None:
        """Words at a position. Unless given ``align``, they lean away from the nearer side."""
        lean = {"expr": "scale('x', datum.x) > width * 0.55 ? 'right' : 'left'"}
        self.mark("text", {"x": x, "y": y, "text": text}, **{"align": lean} | style)

    def mark(self, kind: str, columns: Mapping[str, Numeric], **style: Any) -> None:
        """Any Vega-Lite mark. A position in ``columns`` is on an axis; in ``style``, in pixels."""
        computed = {key: value for key, value in style.items() if isinstance(value, _COMPUTED)}
        name = f"{kind}{len(self.layers)}"
        self.tables[name] = {**columns, **computed}
        fixed = {key: value for key, value in style.items() if key not in computed}
        self.layer(kind, name, {key: key for key in self.tables[name]}, **fixed)

    def layer(self, kind: str, table: str, columns: Mapping[str, str], **style: Any) -> None:
        """The same, from named columns of one of ``tables``, or else of a table in the scene."""
        axes, encoding = {"x": self.x, "y": self.y}, {}
        for key, column in columns.items():
            if key in axes:
                encoding[key] = axes[key].encode(column)
            elif key in ("x2", "y2", "text"):
                encoding[key] = {"field": column}
            else:
                style[key] = {"expr": f"datum.{column}"}
        self.layers.append((table, {"mark": {"type": kind, **style}, "encoding": encoding}))

    def in_scene(self, table: str, place: int) -> str:
        """A table's name in the scene, which holds those of every panel."""
        return f"{table}_{place}" if table in self.tables else table

    def spec(self, place: int) -> dict[str, Any]:
        """The Vega-Lite specification, without data or a width."""
        return {
            "layer": [{"data": {"name": self.in_scene(t, place)}, **s} for t, s in self.layers],
            "description": self.description,
            "height": self.height,
            "autosize": {"type": "fit-x", "contains": "padding"},
            "padding": {"left": 2, "top": 4, "right": 8, "bottom": 2},
            "config": VEGA,
            **({"title": self.title} if self.title else {}),
        }


class View(dict[str, Any]):
    """What an explorer shows at one setting: the result in words, and the charts."""

    def __init__(self, sentence: Numeric, *panels: Panel, **flags: Numeric) -> None:
        super().__init__(sentence=sentence, **flags)
        self.panels = panels
        for place, panel in enumerate(panels):
            self.update({panel.in_scene(name, place): t for name, t in panel.tables.items()})


def to_svg(spec: Mapping[str, Any], scene: Mapping[str, Any], width: int) -> str:
    """A panel at one scene, as an SVG image that needs no script."""
    import vl_convert

    datasets = {name: _rows(table) for name, table in scene.items() if isinstance(table, dict)}
    svg = vl_convert.vegalite_to_svg({**spec, "width": width, "datasets": datasets})
    # A hundredth of a pixel is enough, and further digits do not compress.
    svg = re.sub(r'="[^"]*"', lambda value: re.sub(r"(\.\d\d)\d+", r"\1", value[0]), svg)
    # The stills on one page must not share the ids of their clipping paths.
    prefix = re.sub(r"\W", "", spec["description"])[:40]
    return re.sub(r'(id="|url\(#)(clip|gradient_)', rf"\g<1>{prefix}\g<2>", svg)


def _rows(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    length = next((len(column) for column in table.values() if isinstance(column, list)), 1)
    return [
        {name: cells[row] if isinstance(cells, list) else cells for name, cells in table.items()}
        for row in range(length)
    ]
