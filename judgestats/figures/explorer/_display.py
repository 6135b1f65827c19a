"""Chooses how an explorer is shown: by the kernel, or as a static page."""

import os
from collections.abc import Callable
from typing import Any

from judgestats.figures.explorer._controls import Control
from judgestats.figures.explorer._declaration import STATIC_VARIABLE, Declaration
from judgestats.figures.explorer._static import to_html


class Explorer(Declaration):
    """One interactive figure. Leave it as a cell's last line to show it."""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        if os.environ.get(STATIC_VARIABLE):
            return {"text/plain": repr(self), "text/html": to_html(self)}
        from judgestats.figures.explorer._widget import to_widget  # Slow to import.

        return {**to_widget(self)._repr_mimebundle_(**options), "text/plain": repr(self)}


def explorer(
    name: str, question: str, *controls: Control, **options: Any
) -> Callable[[Callable[..., Any]], Explorer]:
    """Make an explorer of the function below, which takes the controls and returns a ``View``."""
    return lambda compute: Explorer(name, question, controls, compute, **options)
