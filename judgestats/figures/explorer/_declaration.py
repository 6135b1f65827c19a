"""An explorer: its controls, what it computes, and how that is drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from judgestats._core.numbers import figure
from judgestats.figures.explorer._controls import Choice, Control, Count, Percent, Slider
from judgestats.figures.explorer._panels import Panel, View
from judgestats.figures.explorer._tracing import Program, plain

# The site's build sets this, so that its kernels emit plain HTML and no widgets.
STATIC_VARIABLE = "JUDGESTATS_STATIC"


@dataclass(frozen=True, repr=False)
class Declaration:
    """All that the two renderers know of an explorer.

    Attributes
    ----------
    name
        What :func:`judgestats.explore` knows it by.
    question
        The one question that it answers, shown as its title.
    compute
        Takes each control's value by name, and returns a ``View``. Its charts sit side by side
        where they fit. A non-empty ``problem`` is shown in place of the result.
    panels
        If ``compute`` returns a plain dict of ``"sentence"`` and tables (dicts of equally long
        columns, or single values), this returns the charts, which read those tables by name.
    presets
        Buttons that set several controls at once.
    shareable
        On the site, keep the controls in the page's address and offer to copy the sentence,
        unless the result has a true ``"unanswered"``.
    onward
        Links, by their text, to pages of the site that read the same address.
    """

    name: str
    question: str
    controls: Sequence[Control]
    compute: Callable[..., Mapping[str, Any]]
    panels: Callable[[], Sequence[Panel]] = list
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    shareable: bool = False
    onward: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for control in self.controls:
            control.check(control.value)

    def at(self, **settings: Any) -> Self:
        """The same explorer, opening on other values."""
        controls: dict[str, Any] = {control.name: control for control in self.controls}
        for name, value in settings.items():
            if name not in controls:
                raise ValueError(f"{self.name} has no control {name!r}. Use {[*controls]}.")
            controls[name] = replace(controls[name], value=controls[name].check(value))
        return replace(self, controls=list(controls.values()))

    def typed(self, control: Count | Percent) -> str:
        """What a box holds at first."""
        if isinstance(control, Percent):
            return "" if control.value is None else figure(100 * control.value, "~f")
        values: dict[str, Any] = {other.name: other.value for other in self.controls}
        return str(control.value + (values[control.includes.name] if control.includes else 0))

    def scene(self, **settings: Any) -> dict[str, Any]:
        """The texts and the tables' columns, as plain Python values."""
        return _converted(self._compute(**settings), plain)

    def specs(self) -> list[dict[str, Any]]:
        """Each chart's Vega-Lite specification, which is the same at every setting."""
        opening = self._compute()
        panels = opening.panels if isinstance(opening, View) else self.panels()
        return [panel.spec(place) for place, panel in enumerate(panels)]

    def program(self) -> dict[str, Any]:
        """The steps by which a browser gets the same scene."""
        program = Program()
        arguments = {
            control.name: program.step(
                "control",
                control.name,
                stops=[*control.options.values()] if isinstance(control, Slider | Choice) else None,
            )
            for control in self.controls
        }
        with np.errstate(all="ignore"):
            outputs = _converted(self.compute(**arguments), program.position)
        return {"outputs": outputs, "steps": program.needed_for(outputs)}

    def _compute(self, **settings: Any) -> Mapping[str, Any]:
        values = {control.name: control.value for control in self.controls} | settings
        # NumPy values divide by zero and negate as the browser does; Python's would not.
        arguments = {
            name: np.asarray(value, None if isinstance(value, str) else float)
            for name, value in values.items()
        }
        with np.errstate(all="ignore"):
            return self.compute(**arguments)

    def __repr__(self) -> str:
        scene = self.scene()
        return f"{self.question}\n{scene.get('problem') or scene['sentence']}"


def _converted(results: Mapping[str, Any], convert: Callable[[Any], Any]) -> dict[str, Any]:
    return {
        name: _converted(result, convert) if isinstance(result, Mapping) else convert(result)
        for name, result in results.items()
    }
