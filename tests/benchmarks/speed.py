"""Each job at several sizes, by this package with its interval and by the peers, on one input.

A job yields its name, our call, and the peers' calls by name. Peers that resample get small sizes.
"""

import evalica
import judgy
import numpy as np
import pandas as pd
import pingouin
import ppi_py
import truescore
from fewhumans.estimators import ppi_plus_mean
from irrCAC.raw import CAC
from scipy import special, stats
from sklearn import isotonic, linear_model, metrics
from statsmodels.stats import inter_rater

import judgestats as js
from tests.benchmarks.several_judges import cross_ppi
from tests.benchmarks.timing import cpu_ms, process_cost

RNG = np.random.default_rng(0)
WORDS = np.array(["supported", "contradicted", "unanswerable", "partial"])


def panel(items, raters, categories=4):
    truth = RNG.integers(categories, size=(items, 1))
    noise = RNG.integers(categories, size=(items, raters))
    return np.where(RNG.random((items, raters)) < 0.7, truth, noise)


def audit_of(labels, items):
    """Which items fail, the rows that were labelled, and the column of labels."""
    fails, rows = RNG.random(items) < 0.2, np.sort(RNG.choice(items, labels, replace=False))
    human = np.full(items, np.nan)
    human[rows] = fails[rows]
    return fails, rows, human


def cohen(items):
    codes = np.ascontiguousarray(panel(items, 2).T)
    for kind, pair in (("integers", codes), ("words", WORDS[codes])):
        peers = {
            "statsmodels": lambda p=pair: inter_rater.cohens_kappa(
                stats.contingency.crosstab(*p).count
            ),
            "truescore": lambda p=pair: truescore.agreement.cohen_kappa(*p),
            "scikit-learn": lambda p=pair: metrics.cohen_kappa_score(*p),
        }
        yield f"Cohen's kappa, {items:,} items, {kind}", lambda p=pair: js.cohen_kappa(*p), peers


def resampled(items):
    def kappa(x, y, axis):
        p, q = x.mean(axis), y.mean(axis)
        return 1 - (x != y).mean(axis) / (p + q - 2 * p * q)

    pair, ratings = tuple(np.ascontiguousarray(panel(items, 2, 2).T, bool)), panel(items, 5)
    options = {"paired": True, "n_resamples": 5000, "method": "percentile", "batch": 200}
    yield (
        f"Kappa with an interval, {items:,} items",
        lambda: js.cohen_kappa(*pair),
        {"SciPy (resamples)": lambda: stats.bootstrap(pair, kappa, **options)},
    )
    by_rater = pd.DataFrame(ratings.T)
    yield (
        f"Alpha with an interval, {items:,} × 5",
        lambda: js.krippendorff_alpha(ratings),
        {"evalica (resamples)": lambda: evalica.alpha_bootstrap(by_rater, random_state=0)},
    )


def panels(items):
    ratings = panel(items, 5)
    frame, by_rater = pd.DataFrame(ratings), pd.DataFrame(ratings.T)
    peers = {
        "irrCAC": lambda: CAC(frame).fleiss(),
        "statsmodels": lambda: inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings)[0]),
    }
    yield f"Fleiss' kappa, {items:,} × 5", lambda: js.fleiss_kappa(ratings), peers
    peers = {"irrCAC": lambda: CAC(frame).gwet()}
    yield f"Gwet's AC1, {items:,} × 5", lambda: js.gwet_ac(ratings), peers
    peers = {"evalica (no interval)": lambda: evalica.alpha(by_rater)}
    yield f"Alpha, {items:,} × 5", lambda: js.krippendorff_alpha(ratings), peers


def interval_alpha(items):
    scores = RNG.normal(size=(items, 1)) + RNG.normal(size=(items, 5))
    yield (
        f"Interval alpha, continuous, {items:,} × 5",
        lambda: js.krippendorff_alpha(scores, level="interval"),
        {"truescore": lambda: truescore.agreement.krippendorff_alpha(scores.T, level="interval")},
    )


def icc(items):
    scores = RNG.normal(size=(items, 1)) + RNG.normal(size=(items, 4))
    long = pd.DataFrame(scores).reset_index().melt("index")
    peers = {"pingouin": lambda: pingouin.intraclass_corr(long, "index", "variable", "value")}
    yield f"ICC, {items:,} × 4", lambda: js.icc(scores), peers


def corrected_rate(size):
    fails, rows, human = audit_of(*size)
    judge, gold = 1 * (fails ^ (RNG.random(len(fails)) < 0.1)), 1 * fails[rows]
    job = "Corrected rate, {:,} labels in {:,}".format(*size)
    peers = {
        "truescore": lambda: truescore.correct.ppi_estimate(judge, gold, rows),
        "truescore, Rogan-Gladen": lambda: truescore.correct.rogan_gladen_estimate(
            judge, gold, rows
        ),
    }
    yield job, lambda: js.corrected_rate(judge, human), peers
    if len(rows) <= 200:
        rest = np.delete(judge, rows)
        peers = {"judgy (resamples)": lambda: judgy.estimate_success_rate(gold, judge[rows], rest)}
        yield job, lambda: js.corrected_rate(judge, human), peers


def ppi(size):
    fails, rows, human = audit_of(*size)
    score = fails + RNG.normal(size=len(fails))
    labels, seen, rest = human[rows], score[rows], np.delete(score, rows)
    peers = {
        "fewhumans": lambda: ppi_plus_mean(rest, labels, seen),
        "ppi-python": lambda: ppi_py.ppi_mean_ci(labels, seen, rest, alpha=0.05),
    }
    yield "PPI++, {:,} labels in {:,}".format(*size), lambda: js.ppi_mean(score, human), peers


def several_judges(size):
    fails, rows, human = audit_of(*size[1:])
    scores = fails[:, None] + RNG.normal(size=(len(fails), size[0]))
    labels, seen, rest = human[rows], scores[rows], np.delete(scores, rows, axis=0)
    peers = {"ppi-python, cross-PPI": lambda: cross_ppi(labels, seen, rest)}
    yield "{} judges, {:,} labels in {:,}".format(*size), lambda: js.ppi_mean(scores, human), peers


def recalibration(items):
    stated = RNG.beta(0.7, 2, items).clip(1e-6, 1 - 1e-6)
    failed = RNG.random(items) < special.expit(0.6 * special.logit(stated))
    peers = {
        f"scikit-learn, {solver}": lambda solver=solver: linear_model.LogisticRegression(
            C=1e9, solver=solver
        ).fit(special.logit(stated)[:, None], failed)
        for solver in ("lbfgs", "newton-cholesky")
    }
    yield f"Platt scaling, {items:,}", lambda: js.fit_platt(stated, failed), peers
    peers = {"scikit-learn": lambda: isotonic.IsotonicRegression().fit(stated, failed)}
    yield f"Isotonic regression, {items:,}", lambda: js.fit_isotonic(stated, failed), peers


SIZES = {
    cohen: [1000, 30_000, 1_000_000],
    resampled: [1000, 10_000],
    panels: [1000, 10_000, 100_000],
    interval_alpha: [100, 1000],
    icc: [100, 1000, 10_000],
    corrected_rate: [(200, 2000), (1000, 100_000), (10_000, 1_000_000)],
    ppi: [(200, 2000), (1000, 100_000), (5000, 700_000), (20_000, 2_000_000), (10_000, 10_000_000)],
    several_judges: [(3, 200, 2000), (50, 200, 2000), (10, 1000, 100_000), (3, 5000, 700_000)],
    recalibration: [1000, 30_000, 1_000_000],
}


def timed(jobs):
    for size in SIZES[jobs]:
        for job, ours, peers in jobs(size):
            calls = {"ours": ours, **peers}
            times = {name: cpu_ms(call, 0.3) for name, call in calls.items()}
            # Quick jobs take turns again, so that a busy moment cannot fall on one side alone.
            for name in [name for name in calls if times[name] < 20] * 2:
                times[name] = min(times[name], cpu_ms(calls[name], 0.3))
            peer = min(peers, key=times.get)
            yield {"job": job, "ours": times["ours"], "peer": peer, "theirs": times[peer]}


def measure():
    results = [row for jobs in SIZES for row in timed(jobs)]
    ours, theirs = (
        1000 * process_cost("-c", code)[0]
        for code in ("from judgestats import corrected_rate", "import truescore")
    )
    job = "Start Python and import, wall time"
    return [*results, {"job": job, "ours": ours, "peer": "truescore", "theirs": theirs}]
