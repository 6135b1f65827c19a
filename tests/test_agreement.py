"""The coefficients against published values, other packages and identities."""

import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

import judgestats as js
from judgestats import agreement
from judgestats.agreement._distances import Distance
from judgestats.figures.kappa import four_tables
from tests.figures.drawn import marks
from tests.ratings import tables

_ = None
LEVELS = ["nominal", "ordinal", "interval", "ratio"]
WEIGHTS = [None, "linear", "quadratic"]
FORMS = ["oneway", "absolute", "consistency"]
# Krippendorff (2011), Computing Krippendorff's Alpha-Reliability. Gwet uses the same ratings.
FOUR_CODERS = np.array(
    [
        [1, 2, 3, 3, 2, 1, 4, 1, 2, _, _, _],
        [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, _, 3],
        [_, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, _],
        [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, _],
    ]
).T
SHROUT_FLEISS = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
]


def rows_of(table):
    return np.repeat(np.argwhere(np.ones_like(table)), np.ravel(table), axis=0)


def panel(items, raters, labels, rng=0):
    rng = np.random.default_rng(rng)
    truth, guesses = (
        rng.integers(labels, size=(items, 1)),
        rng.integers(labels, size=(items, raters)),
    )
    return np.where(rng.random((items, raters)) < 0.6, truth, guesses)


def figures(estimate):
    return estimate.value, estimate.low, estimate.high


@pytest.mark.parametrize(
    ("weights", "printed"),
    [(None, (0.4842, 0.138, 0.1484, 3.2626)), ("linear", (0.4701, 0.1457, 0.1426, 3.2971))],
)
def test_kappa_matches_a_sas_printout(weights, printed):
    table = [[0, 4, 1], [0, 8, 0], [0, 1, 5]]
    test = agreement.kappa_test_from_table(table, weights=weights)
    found = test.kappa, test.standard_error, test.null_standard_error, test.z
    assert found == pytest.approx(printed, abs=5e-5)
    assert js.cohen_kappa(*rows_of(table).T, weights=weights).value == pytest.approx(test.kappa)


def test_report_matches_the_epir_manual():
    report = agreement.two_rater_report_from_table([[19, 10], [6, 256]])
    assert (report.kappa.value, report.pabak.value) == pytest.approx((0.67, 0.89), abs=0.005)


def test_fleiss_matches_wikipedias_worked_example():
    counts = "0 0 0 0 14 0 2 6 4 2 0 0 3 5 6 0 3 9 2 0 2 2 8 1 1 7 7 0 0 0 3 2 6 3 0 2 5 3 2 2 "
    counts = np.array((counts + "6 5 2 1 0 0 2 2 3 7").split(), int).reshape(10, 5)
    ratings = [np.repeat(range(5), row) for row in counts]
    assert js.fleiss_kappa(ratings).value == pytest.approx(0.21, abs=5e-4)


@pytest.mark.parametrize(
    ("estimator", "value", "error"),
    [
        (lambda r: js.cohen_kappa(*r.T), 0.7964094, 0.05891072),
        (lambda r: js.cohen_kappa(*r.T, weights="quadratic"), 0.8921569, 0.03535151),
        (js.fleiss_kappa, 0.7962397, 0.05905473),
        (js.gwet_ac, 0.8493305, 0.04321747),
        (lambda r: js.gwet_ac(r, weights="quadratic"), 0.9402369, 0.01792019),
        (lambda r: agreement.two_rater_report(*r.T).pabak, 0.835, 0.04693346),
        (js.krippendorff_alpha, 0.7972585, 0.05905473),
        (lambda r: js.krippendorff_alpha(r, level="interval"), 0.8926487, 0.03539506),
    ],
)
def test_values_and_large_sample_widths_match_the_irrcac_vignette(estimator, value, error):
    table = np.array([[13, 0, 0], [0, 20, 7], [0, 4, 56]])
    assert estimator(rows_of(table)).value == pytest.approx(value, abs=1e-7)
    assert estimator(rows_of(table * 400)).width == pytest.approx(2 * 1.96 * error / 20, rel=0.05)


def test_ratings_with_blanks_match_krippendorff_and_gwet():
    alphas = [js.krippendorff_alpha(FOUR_CODERS, level=level).value for level in LEVELS]
    assert alphas == pytest.approx([0.743, 0.815, 0.849, 0.797], abs=5e-4)
    assert js.gwet_ac(FOUR_CODERS).value == pytest.approx(0.77544, abs=1e-5)
    assert js.fleiss_kappa(FOUR_CODERS).value == pytest.approx(0.76117, abs=1e-5)
    weighted = [js.gwet_ac(FOUR_CODERS, weights=weights).value for weights in WEIGHTS[1:]]
    assert weighted == pytest.approx([0.8587391, 0.9140007], abs=1e-7)  # From irrCAC 0.4.4.


@pytest.mark.parametrize(
    ("a", "b", "alpha"),
    [("0100000010", "1110010000", 0.095), ("112243335441", "212223335444", 0.692)],
)
def test_two_coders_match_krippendorff(a, b, alpha):
    assert js.krippendorff_alpha({"a": [*a], "b": [*b]}).value == pytest.approx(alpha, abs=5e-4)


@pytest.mark.parametrize(
    ("form", "average", "printed"),
    [
        ("oneway", False, (0.1657418, -0.1329323, 0.7225601)),
        ("absolute", False, (0.2897638, 0.0187865, 0.7610844)),
        ("consistency", False, (0.7148407, 0.3424648, 0.9458583)),
        ("oneway", True, (0.4427971, -0.8844422, 0.9124154)),
        ("absolute", True, (0.6200505, 0.0711368, 0.927232)),
        ("consistency", True, (0.9093155, 0.6756747, 0.9858917)),
    ],
)
def test_icc_matches_the_stata_manual(form, average, printed):
    found = js.icc(SHROUT_FLEISS, form=form, average=average)
    assert figures(found) == pytest.approx(printed, abs=1e-7)


@pytest.mark.parametrize(("weights", "labels"), [*itertools.product(WEIGHTS, [2, 5, 40])])
def test_kappa_matches_scikit_learn_and_statsmodels(weights, labels):
    a, b = panel(2500, 2, labels).T
    expected = cohen_kappa_score(a, b, weights=weights)
    assert js.cohen_kappa(a, b, weights=weights).value == pytest.approx(expected)
    peer = inter_rater.cohens_kappa(stats.contingency.crosstab(a, b).count, wt=weights)
    test = agreement.kappa_test(a, b, weights=weights)
    assert (test.standard_error, test.z) == pytest.approx((peer.std_kappa, peer.z_value))
    assert js.cohen_kappa(a, b, weights=weights).width == pytest.approx(3.92 * peer.std_kappa, 0.07)


@pytest.mark.parametrize("raters", [2, 5, 14])
def test_fleiss_matches_statsmodels(raters):
    ratings = panel(200, raters, 4)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings)[0])
    assert js.fleiss_kappa(ratings).value == pytest.approx(expected)


def test_the_p_value_is_the_share_of_shuffles():
    for a, b, tolerance in [("0000111", "0001011", 1e-12), ("0011222", "0112202", 0.025)]:
        a, b = np.array([*a]), np.array([*b])
        agreed = (np.array([*itertools.permutations(b)]) == a).sum(axis=1)
        share = np.mean(abs(agreed - agreed.mean()) >= abs((a == b).sum() - agreed.mean()) - 1e-9)
        assert agreement.kappa_test(a, b).p_value == pytest.approx(share, abs=tolerance)
    rare = agreement.kappa_test_from_table([[1, 1], [1, 27]])
    assert rare.z > 2.5
    assert rare.p_value == pytest.approx(stats.fisher_exact([[1, 1], [1, 27]]).pvalue)


def test_a_difference_is_paired():
    a, b, reference = panel(2000, 3, 2).T
    gain = agreement.kappa_difference(a, b, reference)
    apart = js.cohen_kappa(a, reference), js.cohen_kappa(b, reference)
    assert gain.value == pytest.approx(apart[0].value - apart[1].value)
    assert 0 < agreement.kappa_difference(a, a, reference).width < apart[0].width / 5


@pytest.mark.parametrize(
    "estimator", [lambda r, **o: js.cohen_kappa(*r.T, **o), js.fleiss_kappa, js.icc]
)
def test_copies_within_a_cluster_add_nothing(estimator):
    ratings = panel(200, 2, 2)
    copied = estimator(ratings.repeat(9, axis=0), clusters=np.arange(200).repeat(9))
    assert copied.width == pytest.approx(estimator(ratings).width, rel=0.1)
    assert figures(estimator(ratings, clusters=["one"] * 200))[1:] == (-1, 1)


def test_ordinal_alpha_allows_for_the_ranks_being_estimated():
    rng = np.random.default_rng(0)
    ratings = rng.normal(size=(400, 1)) + 0.5 * rng.normal(size=(400, 2))
    ranks = stats.rankdata(ratings[rng.integers(400, size=(1000, 400))].reshape(1000, -1), axis=1)
    redrawn = 1 - np.mean((ranks[:, ::2] - ranks[:, 1::2]) ** 2, axis=1) / 2 / ranks.var(axis=1)
    width = js.krippendorff_alpha(np.tile(ratings, (100, 1)), level="ordinal").width
    assert width * 10 == pytest.approx(3.92 * redrawn.std(), rel=0.06)


@pytest.mark.parametrize("kind", ["linear", "quadratic", "ratio"])
def test_mean_distances_equal_the_sum_over_every_pair(kind):
    rng = np.random.default_rng(0)
    distance = Distance(kind, np.append(rng.lognormal(0, 3, 499), 0))
    shares = rng.dirichlet(np.ones(500))
    expected = distance.between(*np.ogrid[:500, :500]) @ shares
    np.testing.assert_allclose(distance.to_random(shares), expected, rtol=1e-8)


def test_interval_alpha_takes_under_100_bytes_a_score():
    scores = np.random.default_rng(0).normal(size=(100_000, 5))
    tracemalloc.start()
    js.krippendorff_alpha(scores, level="interval")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100 * scores.size


@settings(max_examples=40)
@given(tables([0, 1, 4], raters=3))
def test_any_ratings_give_an_honest_interval(rows):
    a, b, c = zip(*rows, strict=True)
    estimates = [js.cohen_kappa(a, b, weights=weights) for weights in WEIGHTS]
    estimates += [js.gwet_ac(rows, weights=weights) for weights in WEIGHTS]
    estimates += [js.krippendorff_alpha(rows, level=level) for level in LEVELS]
    estimates += [js.icc(rows, form=form, average=mean) for form in FORMS for mean in (0, 1)]
    estimates += [js.fleiss_kappa(rows), agreement.kappa_difference(a, b, c)]
    estimates += list(vars(agreement.two_rater_report(a, b)).values())[2:]
    for found in estimates:
        assert found.low < found.high <= 2, found.name
        assert found.notes if np.isnan(found.value) else found.covers(found.value), found.name
    p = agreement.kappa_test(a, b).p_value
    assert np.isnan(p) if np.isnan(estimates[0].value) else 0 < p <= 1 + 1e-12


@settings(max_examples=30)
@given(st.tuples(*[st.integers(1, 200)] * 4))
def test_the_report_obeys_byrts_identity_and_matches_the_explorer(cells):
    report = agreement.two_rater_report_from_table(np.reshape(cells, (2, 2)))
    shift = report.bias_index.value**2 - report.prevalence_index.value**2
    assert report.kappa.value == pytest.approx((report.pabak.value + shift) / (1 + shift))
    assert report.leniency.value == pytest.approx(report.human_rate.value - report.judge_rate.value)
    counts = dict(zip(["tp", "fp", "fn", "tn"], cells, strict=True))
    *_, bars = marks(four_tables, "rect", **counts)
    shown = report.agreement, report.chance_agreement, report.kappa, report.pabak, report.ac1
    assert bars["x2"] == pytest.approx([estimate.value for estimate in shown])
    from_labels = agreement.two_rater_report(*(1 - rows_of(np.reshape(cells, (2, 2)))).T)
    assert from_labels.table == report.table
    assert figures(from_labels.kappa) == pytest.approx(figures(report.kappa))


def test_even_a_few_lumpy_scores_are_not_taken_to_be_bell_shaped():
    scores = [[5, 5]] * 12 + [[1, 1], [4, 5]]
    assert js.icc(scores).low < 0.5 < js.icc(scores, assume_normal=True).low


def test_a_high_icc_on_bell_shaped_scores_is_about_as_tight_as_the_f_interval():
    rng = np.random.default_rng(0)
    tables = rng.normal(size=(30, 200, 1)) + 0.15 * rng.normal(size=(30, 200, 2))
    ours, f = (
        np.mean([js.icc(t, assume_normal=normal).width for t in tables]) for normal in (False, True)
    )
    assert ours < 1.15 * f


@pytest.mark.parametrize(
    ("table", "within"), [([[12, 3], [3, 12]], 0.015), ([[20, 15], [9, 356]], 0.01)]
)
def test_the_closed_form_follows_a_bayesian_bootstrap_that_is_drawn(table, within):
    found, rng = js.cohen_kappa(*rows_of(table).T), np.random.default_rng(0)
    half = (1 + max(1 - (np.sum(table) / 200) ** 2, 0)) / 4  # Half of the imagined item.

    def drawn(imagined, quantile):
        tables = rng.standard_gamma(table + half * imagined, (40_000, 2, 2))
        return np.quantile(agreement.kappa_errors(tables).kappa, quantile)

    expected = drawn(1 - np.eye(2), 0.025), drawn(np.eye(2), 0.975)
    assert (found.low, found.high) == pytest.approx(expected, abs=within)
    assert js.cohen_kappa(*rows_of(table).T, rng=1) == found


def test_a_flawless_sample_allows_for_a_scale_read_backwards():
    marks = np.arange(1000) % 5
    # Read backwards, marks have a kappa of -1. A sample can miss 3.7 such items altogether.
    reach = 2 * 3.69 / 1003.69
    kappa = js.cohen_kappa(marks, marks, weights="quadratic")
    gain = agreement.kappa_difference(marks, marks, marks, weights="quadratic")
    assert (1 - kappa.low, -gain.low, gain.high) == pytest.approx([reach] * 3, rel=0.02)


@pytest.mark.parametrize("marks", [2, 5, 30, 300])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_identical_raters_still_leave_some_doubt(marks, weights):
    same = np.arange(300) % marks
    assert js.cohen_kappa(same, same, weights=weights).low < 1 - 1e-6
    gain = agreement.kappa_difference(same, same, same, weights=weights)
    assert gain.low == pytest.approx(-gain.high)
    assert gain.high > 1e-6
