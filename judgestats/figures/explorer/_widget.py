"""An explorer in a live kernel: ipywidgets controls, with Python computing every move."""

from html import escape
from typing import Any

import anywidget
import ipywidgets
import traitlets

from judgestats.figures.explorer import _assets as assets
from judgestats.figures.explorer._controls import Choice, Control, Count, Percent, Sample
from judgestats.figures.explorer._declaration import Declaration


class Drawing(anywidget.AnyWidget):
    """The charts and the sentence. Setting ``scene`` redraws them."""

    _esm = assets.drawing_script() + assets.read("widget.js")
    _css = assets.read("explorer.css")
    specs: Any = traitlets.List().tag(sync=True)
    scene: Any = traitlets.Dict().tag(sync=True)


def to_widget(explorer: Declaration) -> Any:
    """A fresh widget, with state of its own."""
    inputs = {control.name: _input(control, explorer) for control in explorer.controls}
    drawing = Drawing(specs=explorer.specs(), scene=explorer.scene())

    def redraw(_change: object) -> None:
        try:
            settings = {control.name: _read(control, inputs) for control in explorer.controls}
        except ValueError as complaint:
            drawing.scene = {"problem": str(complaint)}
        else:
            drawing.scene = explorer.scene(**settings)

    def preset_button(label: str) -> Any:
        def apply(_button: object) -> None:
            with drawing.hold_sync():
                for name, value in explorer.presets[label].items():
                    is_box = isinstance(inputs[name], ipywidgets.Text)
                    inputs[name].value = str(value) if is_box else value

        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(apply)
        return button

    for widget in inputs.values():
        widget.observe(redraw, "value")
    parts = [
        ipywidgets.HTML(f'<p class="judgestats-question">{escape(explorer.question)}</p>'),
        ipywidgets.HBox([*map(preset_button, explorer.presets)], layout={"flex_flow": "wrap"}),
        *(_row(control, inputs[control.name]) for control in explorer.controls),
        drawing,
    ]
    return ipywidgets.VBox(parts).add_class("judgestats-explorer").add_class("judgestats-live")


def _input(control: Control, explorer: Declaration) -> Any:
    common = {
        "description": control.label,
        "style": {"description_width": "21em"},
        "layout": {"width": "auto"},
    }
    if isinstance(control, Count | Percent):
        # A box for numbers would silently turn 2.5 into 2, and could not be left empty.
        return ipywidgets.Text(explorer.typed(control), **common)
    is_list = isinstance(control, Choice | Sample)
    kind = ipywidgets.Dropdown if is_list else ipywidgets.SelectionSlider
    return kind(options=list(control.options.items()), value=control.value, **common)


def _row(control: Control, widget: Any) -> Any:
    if not isinstance(control, Sample):
        return widget

    def draw(_button: object) -> None:
        widget.index = (widget.index + 1) % len(control.stops)

    button = ipywidgets.Button(description="Draw another sample", layout={"width": "auto"})
    button.on_click(draw)
    return ipywidgets.HBox([widget, button])


def _read(control: Control, inputs: dict[str, Any]) -> Any:
    """A control's value. A ValueError says what is wrong with it, in the page's own words."""
    typed = inputs[control.name].value
    if not isinstance(control, Count | Percent):
        return typed
    try:
        number = float(typed.strip() or "nan")
        if isinstance(control, Percent):
            return control.check(number / 100)
        count = control.check(number)
    except ValueError:
        raise ValueError(control.complaint) from None
    rest = count - (_read(control.includes, inputs) if control.includes else 0)
    if rest < 0:
        raise ValueError(control.shortfall)
    return rest
