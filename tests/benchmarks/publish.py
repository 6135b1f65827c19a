"""Writes book/measurements.md and its figure from the benchmarks' results."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from judgestats.figures._stills import in_percent, still
from judgestats.figures.theme import CORRECTED, HUMAN, TRUTH


def colour(method):
    return CORRECTED if method.startswith("judgestats") else HUMAN


def draw(cells, labels):
    rates = cells[cells.family == "Failure rate"]
    with still("", height=5.2, nrows=2, height_ratios=[3, 2]) as figure:
        coverage, cost = figure.axes
        methods = rates.groupby("method").coverage.min().sort_values().index
        for row, method in enumerate(methods):
            values = rates[rates.method == method].coverage
            coverage.plot(values, [row] * len(values), "o", color=colour(method), alpha=0.6)
            coverage.text(values.min() - 0.02, row, f"{values.min():.0%}", ha="right", va="center")
        coverage.axvline(0.95, color=TRUTH, linestyle="--", linewidth=1.3)
        coverage.set_yticks(range(len(methods)), methods)
        coverage.set(xlim=(-0.08, 1.02), ylim=(-0.6, len(methods) - 0.4))
        coverage.set_title("How often a 95% interval holds the truth")
        coverage.set_xlabel("One dot for each setting, with the worst labelled")
        in_percent(coverage.xaxis)
        names = sorted(labels, key=labels.get, reverse=True)
        bars = cost.barh(names, [labels[name] for name in names], color=[*map(colour, names)])
        cost.bar_label(bars, fmt="{:,.0f}", padding=4)
        cost.set(title="Labels planned for ±1 point at 3% failures", xticks=[], xmargin=0.12)
        cost.spines["bottom"].set_visible(False)
    figure.save("book/_static/against-the-peers.png")


def hardware():
    cpu = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpu.read_text()) if cpu.exists() else None
    return f"{os.cpu_count()} cores of {model[1] if model else platform.machine()}"


def write_page(*, own_coverage, peer_coverage, **others):
    peers = pd.DataFrame(peer_coverage["cells"])
    draw(peers, peer_coverage["labels"])
    ours = peers.width.where(peers.method == "judgestats")
    peers["relative"] = peers.width / ours.groupby([peers.family, peers.setting]).transform("max")
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "percent": "{:.1%}".format,
        "figure": lambda x: f"{x:,.0f}" if x >= 10 else f"{x:.1f}",
        "median": np.median,
    }
    own = pd.DataFrame(own_coverage)
    own["ratio"] = own.width / own.standard
    near_perfect = own.setting.str.startswith("near-perfect")
    page = templates.get_template("measurements.md.jinja").render(
        own=own.groupby("interval"),
        widths=own[~near_perfect].ratio.dropna(),
        near_perfect=own[near_perfect].ratio.dropna(),
        peers=peers.groupby(["family", "method"], sort=False),
        peer_coverage=peer_coverage,
        hardware=hardware(),
        python=platform.python_version(),
        version=version,
        **others,
    )
    Path("book/measurements.md").write_text(page, encoding="utf-8")
