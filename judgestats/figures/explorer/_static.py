"""An explorer as plain HTML: native controls, a still, and the program that brings it to life."""

import json
from html import escape
from typing import Any

from judgestats.figures.explorer._controls import Choice, Control, Count, Percent, Sample
from judgestats.figures.explorer._declaration import Declaration
from judgestats.figures.explorer._panels import to_svg


def to_html(explorer: Declaration) -> str:
    """The markup that ``site.js`` finds. Without scripts it shows the opening state."""
    scene, specs = explorer.scene(), explorer.specs()
    declaration = {
        "specs": specs,
        "controls": [_declared(control) for control in explorer.controls],
        "presets": explorer.presets,
        "shareable": explorer.shareable,
        **explorer.program(),
    }
    data = json.dumps(declaration, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    width = 660 if len(specs) == 1 else 330
    stills = "".join(
        f'<div class="judgestats-panel" role="img" aria-label="{escape(spec["description"])}">'
        f"{to_svg(spec, scene, width)}</div>"
        for spec in specs
    )
    presets = "".join(_button(label, "preset") for label in explorer.presets)
    sharing = _button("Copy the sentence", "sentence") + _button("Copy a link", "link")
    for text, page in explorer.onward.items():
        sharing += f'<a href="{escape(page)}">{escape(text)}</a>'
    fields = "".join(_field(control, explorer) for control in explorer.controls)
    return (
        f'<div class="judgestats-explorer tex2jax_ignore mathjax_ignore" role="group" '
        f'data-name="{explorer.name}" aria-label="{escape(explorer.question)}">'
        f'<p class="judgestats-question">{escape(explorer.question)}</p>'
        f'<p class="judgestats-notice" role="alert"></p>'
        f'<div class="judgestats-buttons">{presets}</div>'
        f'<div class="judgestats-controls">{fields}</div>'
        f'<div class="judgestats-panels">{stills}</div>'
        f'<p class="judgestats-sentence" role="status">{escape(scene["sentence"])}</p>'
        f'<div class="judgestats-buttons judgestats-sharing">{sharing * explorer.shareable}</div>'
        f'<script type="application/json">{data}</script></div>'
    )


def _declared(control: Control) -> dict[str, Any]:
    declared: dict[str, Any] = {"name": control.name}
    if isinstance(control, Percent):
        declared |= {"percent": True, "optional": control.optional}
    if isinstance(control, Count) and control.includes:
        declared |= {"includes": control.includes.name, "shortfall": control.shortfall}
    if isinstance(control, Count | Percent):
        return declared | {"complaint": control.complaint}
    return declared | {"texts": [*control.options], "values": [*control.options.values()]}


def _button(label: str, action: str, more: str = "disabled") -> str:
    return f'<button type="button" data-action="{action}" {more}>{escape(label)}</button>'


def _field(control: Control, explorer: Declaration) -> str:
    # Controls start disabled: they do nothing until the script has run.
    common = f'name="{control.name}" autocomplete="off" disabled'
    label = f"<span>{escape(control.label)}</span>"
    if isinstance(control, Count | Percent):
        kind = 'step="1" inputmode="numeric"'
        if isinstance(control, Percent):
            kind = 'max="100" step="any" inputmode="decimal"'
        box = f'type="number" min="0" {kind} value="{explorer.typed(control)}"'
        return f"<label>{label}<input {box} {common}></label>"
    chosen = [*control.options.values()].index(control.value)
    texts = [escape(text) for text in control.options]
    if isinstance(control, Choice):
        options = "".join(
            f'<option value="{index}"{" selected" * (index == chosen)}>{text}</option>'
            for index, text in enumerate(texts)
        )
        return f"<label>{label}<select {common}>{options}</select></label>"
    if isinstance(control, Sample):
        state = f'name="{control.name}" value="{chosen}" data-samples="{len(texts)}" disabled'
        button = _button("Draw another sample", "sample", state)
        return f"<div>{label}<b>{texts[chosen]}</b>{button}</div>"
    return (
        f'<label>{label}<b aria-hidden="true">{texts[chosen]}</b><input type="range" min="0" '
        f'max="{len(texts) - 1}" step="1" value="{chosen}" {common}></label>'
    )
