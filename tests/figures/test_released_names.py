"""Notebooks that readers wrote out from the first release use these names. All must stay."""

import importlib

import pytest

from judgestats.figures import explorers
from judgestats.figures.charts import Axis, interval_panel, interval_rows
from judgestats.figures.explorer import Explorer, Slider, say
from judgestats.figures.explorer._static import to_html
from judgestats.figures.theme import HUMAN
from judgestats.intervals import wilson_limits

IMPORTED = {
    "baseline": "panel_from_counts task_by_task",
    "calibration": "from_bins reliability_diagram simulated_judge",
    "correcting": "spread_of_estimates",
    "error_bars": "coverage_by_rate exact_coverage items_by_task kappa_noise",
    "gaming": "attack_effects winners_by_n",
    "kappa": "CLASSIC_TABLES agreement_against_kappa compare_intervals draw_tables kappas",
    "labelling": "audits_against_truth",
    "pairwise": "flips_by_judge pairs_from wordy_pairs",
    "ppi": "by_task compare_intervals factor_of_two label_only replay scored_outputs",
    "reliability": "caps_and_validities unpack",
    "reporting": "drift_chart gap_spread simulated_year",
    "screening": "SYSTEM_NAMES judge_against_people",
}
EXPLORED = """
    thousand-outputs two-systems kappa-collapse variance-sources every-method real-audit
    read-the-passes raw-table-trap split-the-labels two-runs more-runs shared-mistakes iso-kappa
    four-tables kappa-lottery the-ceiling like-with-like who-passes honest-or-useful noisy-diagram
    platt-or-isotonic send-to-people hundred-intervals label-planner pairing weigh-the-judge
    three-estimates what-labels-are-worth shrinking-lead noise-or-bias dropped-flips equal-length
    three-verdicts best-of-n best-of-k two-stories time-to-alarm hidden-loophole calculator
"""


@pytest.mark.parametrize("module", IMPORTED)
def test_every_imported_name_is_where_it_was(module):
    assert set(IMPORTED[module].split()) <= set(
        dir(importlib.import_module(f"judgestats.figures.{module}"))
    )


def test_every_explorer_keeps_its_name():
    assert set(EXPLORED.split()) <= set(explorers())


def test_an_explorer_declared_as_the_first_release_taught_is_drawn():
    def compute(labels):
        low, high = wilson_limits(0.2 * labels, labels)
        rows = interval_rows({"Labels alone": (HUMAN, 0.2, low, high)})
        return {"rows": rows, "sentence": say("{:.1f} points wide.", 100 * (high - low))}

    more_labels = Explorer(
        "more-labels",
        "What do more labels buy?",
        [Slider("labels", "Human labels", [10, 30, 100, 300], 30)],
        compute,
        lambda: [interval_panel("rows", 1, Axis("Failure rate", (0, 1)), "One interval.")],
    )
    assert ">Labels alone: 20.0% (9.5% to 37.3%)</text>" in to_html(more_labels)
