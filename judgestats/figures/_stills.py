"""Matplotlib figures, for pasting into slides."""

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from judgestats._core import numbers
from judgestats.figures.theme import HUMAN, MARKERS, MATPLOTLIB

PHONE_INCHES = 4.8


@dataclass(frozen=True, repr=False)
class Still:
    """A Matplotlib figure, with the words that stand for it where it cannot be seen."""

    figure: Any
    axes: Any
    description: str

    def save(self, path: str | Path) -> None:
        """Write the figure. The file's ending chooses PNG, SVG or PDF."""
        self.figure.savefig(path, dpi=200)

    def __repr__(self) -> str:
        return f"Figure: {self.description}"

    def data_uri(self, dpi: int = 150) -> str:
        """The figure as a PNG, in the form that a web page can hold within itself."""
        from PIL import Image

        drawn, image = io.BytesIO(), io.BytesIO()
        self.figure.savefig(drawn, format="png", dpi=dpi)
        # A chart has few colours, and a palette more than halves the page's weight.
        palette = Image.open(drawn).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE)
        palette.save(image, "png", optimize=True)
        return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"

    def _repr_html_(self) -> str:
        # Shrunk to a phone's width, the lettering would be too small. So it is laid out again.
        width = self.figure.get_figwidth()
        self.figure.set_figwidth(PHONE_INCHES)
        narrow = self.data_uri()
        self.figure.set_figwidth(width)
        return (
            f'<picture><source media="(max-width: 540px)" srcset="{narrow}">'
            f'<img class="judgestats-still" alt="{escape(self.description)}" '
            f'width="{width * 96:.0f}" style="max-width:100%;height:auto" '
            f'src="{self.data_uri()}"></picture>'
        )


@contextmanager
def still(
    description: str, title: str = "", *, height: float = 3.6, **subplots: Any
) -> Iterator[Still]:
    """Draw on ``.axes`` inside the block, in the book's style."""
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(MATPLOTLIB):  # type: ignore[arg-type]
        figure = Figure(figsize=(7, height))
        if title:
            # It starts at the figure's edge, since long row names leave little room above the axes.
            figure.suptitle(title, x=0.01, ha="left", size=12, weight="bold")
        yield Still(figure, figure.subplots(**subplots), description)


def name_rows(ax: Any, names: Sequence[str], **style: Any) -> None:
    """Put names beside rows 0, 1, 2 and so on, in place of an upright axis."""
    ax.set_yticks(range(len(names)), names, **style)
    ax.spines["left"].set_visible(False)
    ax.tick_params(left=False)


def dumbbells(
    ax: Any, rows: Mapping[str, Sequence[float]], ends: Mapping[str, str], shown: str
) -> None:
    """Two values in each row, joined and labelled. ``ends`` gives each one's name and colour."""
    for row, values in enumerate(rows.values()):
        ax.plot(values, [row, row], color=HUMAN, linewidth=1)
        for value, (end, colour) in zip(values, ends.items(), strict=True):
            ax.plot(value, row, MARKERS[colour], color=colour, markersize=7.5)
            side = -1 if value < max(values) else 1
            ax.annotate(
                f"{end} " * (row == len(rows) - 1) + numbers.figure(value, shown),
                (value, row),
                (9 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                fontsize=10,
            )
    ax.set_ylim(-0.6, len(rows) - 0.4)
    name_rows(ax, [*rows], size=10)


def in_percent(*axes: Any) -> None:
    """Label Matplotlib axes, such as ``ax.xaxis``, in per cent."""
    for axis in axes:
        axis.set_major_formatter(lambda value, _: f"{round(value * 100, 6):zg}%")
