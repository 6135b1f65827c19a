"""The first screen as a 16:9 slide."""

import io
import textwrap
import warnings
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from judgestats.auditing._render.page import clip
from judgestats.auditing._render.summary import SIGNS, Summary
from judgestats.auditing._writing import MARK
from judgestats.correction import MET, MISSED, TOO_EARLY
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE

_INK = "#1c1c1c"
_COLOURS = {"judge": JUDGE, "corrected": CORRECTED, "move": "#9a9a9a"}
# Each verdict's lettering, fill and border. They differ in more than colour.
_LOOKS = {
    MET: ("#0b6b3d", "#e6f6ee", "-"),
    MISSED: ("white", "#b3261e", "-"),
    TOO_EARLY: (_INK, "white", "--"),
}
_STYLE = {"text.parse_math": False, "font.size": 15, "text.color": _INK, "svg.hashsalt": MARK}


def slide(summary: Summary, kind: str) -> bytes:
    """The picture, as ``"png"`` or ``"svg"``."""
    content = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # A name in a script that the font lacks.
        page = Figure((12.8, 7.2), dpi=150)
        _words(page, summary)
        _ranges(_axes(page, (0.56, 0.6, 0.39, 0.27), summary), summary)
        if summary.bridge:
            page.text(0.56, 0.47, "Why the judge's number differs", weight="bold")
            _bridge(_axes(page, (0.56, 0.13, 0.39, 0.32), summary), summary)
        about = {"Creator": MARK, "Date": None} if kind == "svg" else {"Software": MARK}
        page.savefig(content, format=kind, metadata=about)
    return content.getvalue()


def _words(page: Figure, summary: Summary) -> None:
    about, top = summary.findings["provenance"], 0.94

    def write(text: str, size: int, lines: int, **style: Any) -> None:
        nonlocal top
        width = int((690 if "weight" in style else 780) / size)
        wrapped = textwrap.wrap(text, width, max_lines=lines, placeholder="…")
        if (bottom := top - len(wrapped) * size * 1.3 / 518) > 0.02:
            page.text(0.05, top, "\n".join(wrapped), size=size, va="top", linespacing=1.3, **style)
        top = bottom - (0.05 if "bbox" in style else 0.025)

    write(f"Judge audit, {about['date']}" + f": {about['task']}" * bool(about["task"]), 12, 1)
    top -= 0.02
    for status, text in summary.verdicts:
        ink, fill, line = _LOOKS[status]
        edge = fill if status == MISSED else ink
        box = {"boxstyle": "round,pad=0.45", "fc": fill, "ec": edge, "ls": line, "lw": 1.8}
        write(f"{SIGNS[status]} {text}", 16, 2, weight="bold", color=ink, bbox=box)
    write(summary.headline, 24, 3, weight="bold")
    write(summary.span, 15, 4)
    write(f"Next: {summary.next_step}", 15, 4)
    for remark in (*summary.remarks, *summary.warnings, summary.assumed):
        write(remark, 11, 4, color=HUMAN)


def _axes(page: Figure, box: Any, summary: Summary) -> Any:
    ticks = summary.ticks()
    axes = page.add_axes(box, xlim=(ticks[0], ticks[-1]), yticks=[])
    axes.set_xticks(ticks, [*map(summary.typed, ticks)], size=13)
    axes.spines[["left", "right", "top"]].set_visible(False)
    axes.spines["bottom"].set_color(HUMAN)
    return axes


def _ranges(axes: Any, summary: Summary) -> None:
    across = axes.get_yaxis_transform()
    for row, (kind, caption, estimate) in enumerate(summary.ranges):
        colour = _COLOURS[kind]
        axes.text(0, row - 0.28, clip(caption, 50), transform=across)
        axes.axhline(row, color="#d8d8d8", lw=1, zorder=0)
        if kind == "corrected":
            axes.hlines(row, estimate.low, estimate.high, colour, lw=11, alpha=0.5)
        marker = "s" if kind == "judge" else "o"
        axes.plot(estimate.value, row, marker, color=colour, ms=15, clip_on=False)
        if summary.bar is not None:
            axes.vlines(summary.bar, row - 0.2, row + 0.2, _INK, lw=2, zorder=5)
    if summary.bar is not None:
        axes.text(summary.bar, 1.45, f"Target {summary.typed(summary.bar)}", ha="center", size=13)
    axes.set_ylim(1.6, -0.6)


def _bridge(axes: Any, summary: Summary) -> None:
    across = axes.get_yaxis_transform()
    for row, step in enumerate(summary.bridge):
        axes.barh(row, step.end - step.start, 0.34, left=step.start, color=_COLOURS[step.kind])
        axes.text(0, row - 0.26, f"{step.label} {step.text}", transform=across, size=13)
    axes.set_ylim(len(summary.bridge) - 0.55, -0.7)
