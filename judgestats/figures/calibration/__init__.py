"""Figures for chapter 7, "Calibration"."""

from judgestats.figures.calibration._diagrams import from_bins, reliability_diagram
from judgestats.figures.calibration._judge import simulated_judge

__all__ = ["from_bins", "reliability_diagram", "simulated_judge"]
