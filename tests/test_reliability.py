import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings

from judgestats.figures.reliability import two_runs
from judgestats.reliability import self_agreement, validity_cap
from tests.figures.drawn import marks
from tests.ratings import tables

TABLES = tables([0, 1, 5], raters=4, items=15)


def test_reliability_is_krippendorffs_alpha():
    # Krippendorff (2011), "Computing Krippendorff's alpha-reliability", the binary example.
    runs = np.array([[0, 1, 0, 0, 0, 0, 0, 0, 1, 0], [1, 1, 1, 0, 0, 1, 0, 0, 0, 0]]).T
    result = self_agreement(runs)
    assert result.reliability.value == pytest.approx(0.095, abs=0.0005)
    assert result.flip_rate.value == pytest.approx(0.4)


def test_a_judge_that_measures_only_the_truth_reaches_the_cap():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=20_000)
    runs = truth[:, None] + rng.normal(size=(20_000, 3))
    result = self_agreement(runs)
    assert result.cap.value == pytest.approx(np.corrcoef(truth, runs[:, 0])[0, 1], abs=0.01)
    assert "read as scores" in result.cap.notes[0]
    averaged = np.corrcoef(truth, runs.mean(axis=1))[0, 1]
    assert validity_cap(result.reliability.value, runs=3) == pytest.approx(averaged, abs=0.01)


@settings(max_examples=60)
@given(TABLES)
def test_flip_rate_counts_pairs_and_every_interval_is_in_range(table):
    result = self_agreement(table)
    rated = [[label for label in row if label is not None] for row in table]
    flips = [[a != b for a, b in itertools.combinations(row, 2)] for row in rated if len(row) > 1]
    expected = np.mean([np.mean(row) for row in flips]) if flips else np.nan
    assert result.flip_rate.value == pytest.approx(expected, nan_ok=True)
    for estimate in (result.flip_rate, result.cap):
        assert 0 <= estimate.low < estimate.high <= 1
        assert estimate.notes if np.isnan(estimate.value) else estimate.covers(estimate.value)


def test_words_and_blanks_read_the_same_from_every_library():
    columns = {"a": ["ok", "bad", None, "ok"], "b": ["ok", "bad", "bad", "bad"]}
    expected = self_agreement([[1, 1], [0, 0], [np.nan, 0], [1, 0]])
    for table in (columns, pd.DataFrame(columns, dtype="string"), pl.DataFrame(columns)):
        assert self_agreement(table) == expected
    assert expected.flip_rate.n == 3


def test_identical_runs_are_called_out():
    result = self_agreement([[1, 1], [0, 0]] * 20)
    assert (result.flip_rate.value, result.cap.value) == (0, 1)
    assert result.flip_rate.high > 0
    assert "greedy decoding" in repr(result)


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ([["ok", "ok"]] * 5, "one label throughout"),
        ([["a", "a"], ["b", "b"], ["c", "a"]], "unordered"),
        ([[0, 1], [1, 0]] * 50, "reversed"),
    ],
)
def test_an_undefined_cap_says_why(table, reason):
    cap = self_agreement(table).cap
    assert np.isnan(cap.value)
    assert (cap.low, cap.high) == (0, 1)
    assert reason in " ".join(cap.notes)


def test_ordered_words_can_be_scores():
    words, scale = [["low", "mid"], ["mid", "mid"], ["high", "high"]], ["low", "mid", "high"]
    as_scores = self_agreement(words, level="interval", categories=scale)
    assert as_scores.cap.value == pytest.approx(self_agreement([[1, 2], [2, 2], [3, 3]]).cap.value)


def test_copies_of_an_item_add_nothing_once_they_are_clustered():
    table = np.random.default_rng(0).random((60, 3)) < 0.3
    copies = self_agreement(table.repeat(5, axis=0), clusters=np.arange(60).repeat(5))
    assert copies.flip_rate.width == pytest.approx(self_agreement(table).flip_rate.width, rel=0.1)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: self_agreement([[1, 0]], level="ratio"), "level is 'ratio'"),
        (lambda: self_agreement([1, 0, 1]), "ratings is"),
        (lambda: self_agreement([[1, 0]], confidence_level=95), "confidence_level is 95"),
        (lambda: validity_cap(1.2), "reliability is 1.2"),
        (lambda: validity_cap(0.5, runs=0), "runs is 0"),
        (lambda: validity_cap(0.5, runs="five"), "runs is 'five'"),
    ],
)
def test_bad_input_is_named(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call()


def test_the_explorers_dots_have_the_correlations_that_it_states():
    rerun, truth = marks(two_runs, "point", reliability=0.8, on_target=0.45)
    found = np.corrcoef([rerun["y"], rerun["x"], truth["x"]])[0, 1:]
    assert found == pytest.approx([0.8, 0.6], abs=1e-3)
