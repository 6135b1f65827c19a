"""Interactive figures, declared once and drawn two ways: by a kernel, or by a static page."""

from judgestats.figures.explorer._controls import Choice, Count, Percent, Sample, Slider, steps
from judgestats.figures.explorer._display import Explorer, explorer
from judgestats.figures.explorer._tracing import at_stop, first_of, joined, precomputed, say, stack

__all__ = [
    "Choice",
    "Count",
    "Explorer",
    "Percent",
    "Sample",
    "Slider",
    "at_stop",
    "explorer",
    "first_of",
    "joined",
    "precomputed",
    "say",
    "stack",
    "steps",
]
