"""The book's figures: one module for each chapter, and the machinery that they share."""

import importlib
from pathlib import Path
from typing import Any

from judgestats._core.printing import Table
from judgestats.figures.explorer import Explorer

__all__ = ["Explorer", "Table", "explore", "explorers"]


def explorers() -> dict[str, Explorer]:
    """Every explorer in the book, by name."""
    return _declared("@explorer(")


def _declared(text: str) -> dict[str, Explorer]:
    """The explorers of the modules that hold ``text``. A chapter thus loads only its own."""
    folder = Path(__file__).parent
    found: dict[str, Explorer] = {}
    for path in sorted(folder.rglob("*.py")):
        if path.stem != "__init__" and text in path.read_text(encoding="utf-8"):
            module = ".".join([__name__, *path.relative_to(folder).with_suffix("").parts])
            values = vars(importlib.import_module(module)).values()
            found |= {value.name: value for value in values if isinstance(value, Explorer)}
    return found


def explore(name: str = "", /, **settings: Any) -> Explorer:
    """Show one of the book's interactive figures in Jupyter.

    Keywords set its controls' opening values. An unknown name lists the names.

    Examples
    --------
    >>> explore("thousand-outputs", prevalence=0.1).name
    'thousand-outputs'
    """
    known = _declared(f'"{name}"')
    if name not in known:
        names = ", ".join(sorted(explorers()))
        raise ValueError(f"No explorer is named {name!r}. Choose from: {names}.")
    return known[name].at(**settings)
