from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_1samp
from statsmodels.stats.multitest import multipletests

import judgestats as js
from judgestats.baseline._alternative import beaten
from judgestats.figures.baseline import who_passes
from tests.figures.drawn import marks

# Exact arithmetic, so that ties are ties. A square root would not change who wins.
SCORES = {
    "accuracy": lambda label, rest: sum(label == other for other in rest),
    "neg_rmse": lambda label, rest: -sum(Fraction(label - other) ** 2 for other in rest),
}


def by_the_definition(judge, people, epsilon, scoring):
    """Calderon, Reichart and Dror (2025), item by item, with SciPy's and statsmodels' tests."""
    p_values, advantages = [], []
    for person in range(people.shape[1]):
        wins = []
        for verdict, row in zip(judge, people, strict=True):
            rest = [label for label in np.delete(row, person) if label == label]
            if rest and not np.isnan(verdict + row[person]):
                theirs, judges = (SCORES[scoring](label, rest) for label in (row[person], verdict))
                wins.append((int(theirs >= judges), int(judges >= theirs)))
        if len(wins) >= 30:
            theirs, judges = np.array(wins).T
            p_values.append(ttest_1samp(theirs - judges, epsilon, alternative="less").pvalue)
            advantages.append(judges.mean())
    return p_values, multipletests(p_values, 0.05, "fdr_by")[0].mean(), np.mean(advantages)


def crowd(seed):
    rng = np.random.default_rng(seed)
    table = np.round(rng.normal(size=(120, 1)) + rng.normal(size=(120, 7)) * rng.random(7))
    table[rng.random(table.shape) < [0.1, 0, 0.2, 0.3, 0.5, 0.6, 0.85]] = np.nan
    return table[:, 0], table[:, 1:]


@pytest.mark.parametrize("scoring", SCORES)
@pytest.mark.parametrize("seed", range(5))
def test_it_follows_the_definition(seed, scoring):
    result = js.alt_test(*crowd(seed), epsilon=0.15, scoring=scoring)
    p_values, winning_rate, advantage = by_the_definition(*crowd(seed), 0.15, scoring)
    assert [person.p_value for person in result.annotators] == pytest.approx(p_values)
    assert result.advantage_probability == pytest.approx(advantage)
    assert (result.winning_rate, result.passed) == (winning_rate, winning_rate >= 0.5)
    assert "1 of 6 people have under 30 items" in repr(result)


def test_it_picks_the_right_people_from_a_real_crowd(study_rows):
    votes = study_rows("llmfao").replace({"left": 0, "right": 1, "tie": 2})
    people = votes.pivot(index="pair_id", columns="rater_id", values="human").astype(float)
    result = js.alt_test(votes.groupby("pair_id").judge_gpt4.first(), people, epsilon=0.1)
    sizes = people[people.count(axis=1) > 1].count()
    assert {a.name: a.items for a in result.annotators} == sizes[sizes >= 30].to_dict()


@given(st.lists(st.floats(0, 0.06), min_size=1, max_size=8))
def test_the_correction_is_statsmodels(p_values):
    assert (
        beaten(np.array(p_values)).tolist() == multipletests(p_values, 0.05, "fdr_by")[0].tolist()
    )


def test_too_few_items_a_rater_says_how_many_are_needed():
    with pytest.raises(ValueError, match=r"29 item.*needs 30.*1 more"):
        js.alt_test([1] * 29, [[1, 0, 1]] * 29, epsilon=0.2)
    with pytest.raises(ValueError, match="needs 30"):
        js.alt_test([1] * 80, [[1, None], [None, 1]] * 40, epsilon=0.2)


def test_a_tie_is_a_win_for_both():
    arguments = [0, 1] * 15, [[0, 0, 0], [1, 1, 1]] * 15
    result = js.alt_test(*arguments, epsilon=0.1)
    assert (result.passed, result.advantage_probability) == (True, 1)
    assert result.annotators[0].win_rate == 1
    assert result.advantage.low < 1
    assert not js.alt_test(*arguments, epsilon=0).passed


def test_decimal_scores_can_tie():
    result = js.alt_test([0.3] * 30, [[0.1, 0.2]] * 30, epsilon=0.1, scoring="neg_rmse")
    assert (result.annotators[0].win_rate, result.annotators[0].judge_win_rate) == (1, 1)


def test_it_passes_at_exactly_one_half():
    people = [["a", "a", "b", "c"], ["b", "b", "c", "a"]] * 20
    result = js.alt_test(["d"] * 40, people, epsilon=0.2)
    assert (result.winning_rate, result.passed) == (0.5, True)


def test_tables_keep_their_peoples_names():
    judge, people = crowd(0)
    columns = dict(zip("abcdef", people.T, strict=True))
    expected = js.alt_test(judge, columns, epsilon=0.1)
    assert [person.name for person in expected.annotators] == list("abcde")
    for table in (pd.DataFrame(columns), pl.DataFrame(columns, nan_to_null=True)):
        assert js.alt_test(judge, table, epsilon=0.1) == expected


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"epsilon": 20}, "epsilon is 20"),
        ({"epsilon": None}, "epsilon is None"),
        ({"epsilon": 0.1, "scoring": "f1"}, "scoring is 'f1'"),
        ({"epsilon": 0.1}, "neg_rmse"),  # On exact matches, every item would be a tie.
    ],
)
def test_bad_input_is_named(options, complaint):
    table = np.random.default_rng(0).random((40, 4))
    with pytest.raises(ValueError, match=complaint):
        js.alt_test(table[:, 0], table[:, 1:], **options)


def test_the_explorers_shortcut_matches_running_the_test():
    slips = np.random.default_rng(0).random((300, 30, 4)) < 0.15
    passes = np.mean([js.alt_test(t[:, 0], t[:, 1:], epsilon=0.2).passed for t in slips])
    assert marks(who_passes, "point", items=30)[0]["y"] == pytest.approx(passes, abs=0.1)
