import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

import judgestats as js
from judgestats._core import clusters


@pytest.mark.parametrize(
    "ids",
    [
        ["b", "a", "b", "c"],
        [7, 3, 7, 9],
        np.array([7, 3, 7, 9], np.uint8),
        np.array([-5, 2**62, -5, 2**62 + 1]),
        np.array([0.5, 1.5, 0.5, 2.0]),
        np.array(["2024-01-02", "2024-01-01", "2024-01-02", "2024-03-01"], "datetime64[D]"),
        [("x", 1), ("x", 2), ("x", 1), ("y", 1)],
        [1, "1", 1, 2],
        pd.Series(["b", "a", "b", "c"], dtype="category"),
        pl.Series(["b", "a", "b", "c"]),
    ],
)
def test_ids_of_any_type_become_codes_with_no_gaps(ids):
    codes = clusters.group_codes(ids)
    assert codes[0] == codes[2]
    assert sorted(set(codes)) == [0, 1, 2]


@pytest.mark.parametrize(
    "ids",
    [
        ["a", None],
        ["a", ""],
        ["a", pd.NA],
        np.array([1, np.nan]),
        np.ma.array([1, 2], mask=[False, True]),
        pd.Series([1, None], dtype="Int64"),
        pl.Series(["a", None]),
    ],
)
def test_a_blank_id_is_refused(ids):
    with pytest.raises(ValueError, match="clusters has a blank at row 1"):
        clusters.group_codes(ids)


def test_variance_matches_statsmodels_on_equal_clusters():
    rng = np.random.default_rng(0)
    codes = np.repeat(np.arange(12), 5)
    values = rng.normal(size=12)[codes] + rng.normal(size=60)
    fit = sm.OLS(values, np.ones(60)).fit(cov_type="cluster", cov_kwds={"groups": codes})
    assert clusters.clustered_variance(values, codes) == pytest.approx((fit.bse[0] ** 2, 11))


def test_one_huge_cluster_leaves_few_degrees_of_freedom():
    codes = np.append(np.zeros(80, int), np.arange(1, 21))
    assert clusters.clustered_variance(np.arange(100.0), codes)[1] == 1


def test_copies_of_an_item_are_worth_one_item():
    fails = np.arange(40) % 4 == 0
    codes = np.repeat(np.arange(40), 6)
    assert clusters.cautious_design_effect(fails[codes], codes) == pytest.approx(6)


def test_with_no_failure_seen_each_cluster_counts_once():
    assert clusters.cautious_design_effect(np.zeros(60), np.arange(60) // 6) == pytest.approx(6)


def test_many_independent_items_lose_little_to_needless_clusters():
    fails = np.random.default_rng(0).random(20_000) < 0.3
    assert clusters.cautious_design_effect(fails, np.arange(20_000) // 5) < 1.05


def audit(items=600):
    rng = np.random.default_rng(0)
    fails = rng.random(items) < 0.2
    return fails ^ (rng.random(items) < 0.1), np.where(np.arange(items) < 150, fails, np.nan)


@pytest.mark.parametrize("finite", [False, True])
def test_clusters_of_one_change_nothing(finite):
    plain = js.corrected_rate(*audit(), finite=finite)
    found = js.corrected_rate(*audit(), finite=finite, clusters=np.arange(600))
    assert found.value == plain.value
    assert (found.low, found.high) == pytest.approx((plain.low, plain.high), abs=0.003)


def test_copying_every_item_does_not_narrow_the_corrected_rate():
    judge, human = audit()
    codes = np.repeat(np.arange(600), 8)
    once = js.corrected_rate(judge, human)
    assert js.corrected_rate(judge[codes], human[codes]).width < once.width / 2
    found = js.corrected_rate(judge[codes], human[codes], clusters=codes)
    assert found.width == pytest.approx(once.width, rel=0.03)


def test_clusters_hardly_matter_for_these_items_when_labels_are_spread_over_them():
    codes = np.arange(2000) // 100
    fails = codes < 5
    judge, human = np.arange(2000) % 3 == 0, np.where(np.arange(2000) % 10 == 0, fails, np.nan)
    plain = js.corrected_rate(judge, human, finite=True)
    assert js.corrected_rate(judge, human, finite=True, clusters=codes).width == plain.width
    assert js.corrected_rate(judge, human, clusters=codes).width > 2.5 * plain.width


def test_labels_drawn_by_cluster_are_not_mistaken_for_a_gold_set():
    codes = np.arange(2000) // 20
    fails = np.isin(codes, [0, 1, 2, *range(90, 100)])
    judge, human = fails & (np.arange(2000) % 7 > 0), np.where(codes < 6, fails, np.nan)
    assert np.isnan(js.corrected_rate(judge, human).value)
    found = js.corrected_rate(judge, human, clusters=codes)
    assert found.covers(fails.mean())
    assert [note[:35] for note in found.notes] == ["The labels come from only 6 cluster"]


def test_clusters_must_match_the_items():
    with pytest.raises(ValueError, match="clusters has 2"):
        js.corrected_rate([0, 1, 0], [0, 1, None], clusters=[1, 2])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.tuples(st.booleans(), st.sampled_from([0, 1, None]), st.integers(0, 4)), min_size=1
    ),
    st.booleans(),
)
def test_clusters_never_narrow_an_interval(rows, finite):
    judge, human, ids = zip(*rows, strict=True)
    plain = js.corrected_rate(judge, human, finite=finite, by_verdict=True)
    found = js.corrected_rate(judge, human, finite=finite, by_verdict=True, clusters=ids)
    assert 0 <= found.low <= plain.low + 1e-9
    assert plain.high - 1e-9 <= found.high <= 1
