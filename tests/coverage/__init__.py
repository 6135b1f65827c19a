"""Simulated coverage of every interval. Each module's ``grid(full)`` yields one Cell a setting.

The tests run ``grid(full=False)``. ``make bench`` runs the full grids and publishes the results.
"""

import pkgutil
from typing import NamedTuple

import numpy as np

FLOOR = 0.92
WIDEST = 1.15  # From 200 items up, as a multiple of the best standard interval that covers.
TOPICS = [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("test")]


class Cell(NamedTuple):
    interval: str
    setting: str
    runs: int  # Runs in which the statistic is defined. Only these count toward coverage.
    undefined: int
    coverage: float
    width: float
    standard: float | None = None  # The width of that best standard interval, where it was found.


def cell(interval, setting, truth, value, low, high):
    """One setting's result, from arrays with one entry for each run."""
    defined = ~np.isnan(np.asarray(value, float))
    covered = (np.asarray(low) <= truth + 1e-12) & (truth - 1e-12 <= np.asarray(high))
    width = np.subtract(high, low)[defined].mean()
    counts = int(defined.sum()), int((~defined).sum())
    return Cell(interval, setting, *counts, float(covered[defined].mean()), float(width))


def cell_from(interval, setting, truth, estimates):
    """The same, from Estimates."""
    return cell(
        interval, setting, truth, *np.array([(e.value, e.low, e.high) for e in estimates]).T
    )


def clearly_short(cells):
    """The cells under the floor that a true 95% interval would hardly give (3 standard errors).

    A few runs cannot show a small shortfall. So each interval's runs are also pooled, and those
    must reach the floor outright.
    """
    short = [c for c in cells if c.coverage < min(FLOOR, 0.95 - 3 * np.sqrt(0.95 * 0.05 / c.runs))]
    for name in {c.interval for c in cells}:
        runs, coverage = np.array([(c.runs, c.coverage) for c in cells if c.interval == name]).T
        if (pooled := np.average(coverage, weights=runs)) < FLOOR:
            short.append(Cell(name, "all settings", int(runs.sum()), 0, pooled, np.nan))
    return short


def too_wide(cells):
    return [c for c in cells if c.standard and c.width > WIDEST * c.standard]
