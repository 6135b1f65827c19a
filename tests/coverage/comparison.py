import itertools

import numpy as np
from scipy.special import ndtri

import judgestats as js
from judgestats.comparison import (
    clustered_mean,
    difference_limits,
    paired_difference,
    paired_limits,
)
from judgestats.correction import corrected_limits
from judgestats.intervals import wilson_limits
from tests.coverage import cell, cell_from

RATE_PAIRS = [(0.01, 0.01), (0.03, 0.01), (0.05, 0.03), (0.2, 0.05), (0.3, 0.25), (0.5, 0.5)]
SIZES = [20, 50, 200, 1000]
CLUSTERINGS = {
    "8 clusters of 10": np.full(8, 10),
    "20 clusters of 5": np.full(20, 5),
    "40 clusters of 1 to 40": np.arange(1, 41),
    "100 clusters of 8": np.full(100, 8),
}
# Each turns a standard normal variable into a score, and has a known mean.
SCORES = {
    "normal": (lambda z: z, 0),
    "skewed": (lambda z: np.exp(z / 2), np.exp(1 / 8)),
    "1 to 5, mostly 5": (lambda z: 5.0 - (z > 0.5244) - (z > 1.2816) - 2 * (z > 1.6449), 4.5),
}


def independent_cells(runs):
    rng = np.random.default_rng(0)
    for rates, n, ratio in itertools.product(RATE_PAIRS, SIZES, [1, 4]):
        counts = [(rng.binomial(m, r, runs), m) for r, m in zip(rates, (n, n * ratio), strict=True)]
        limits = difference_limits(*((k / m, *wilson_limits(k, m)) for k, m in counts))
        setting = f"proportions {rates}, {n} and {n * ratio} labels"
        yield cell("independent_difference", setting, rates[0] - rates[1], *limits)
    for rates, n, design in itertools.product(RATE_PAIRS, [50, 400], [None, 0.5]):
        audits = [
            js.simulate_audits(
                system, items=20_000, labels=n, flagged_share=design, runs=runs, rng=rng
            )
            for system in (js.screen(rates[0], 0.9, 0.97), js.screen(rates[1], 0.7, 0.9))
        ]
        limits = difference_limits(*(corrected_limits(a, by_verdict=True) for a in audits))
        setting = f"corrected rates {rates}, {n} labels each {'by verdict' if design else 'random'}"
        yield cell("independent_difference", setting, rates[0] - rates[1], *limits)


def paired_cells(runs):
    rng = np.random.default_rng(0)
    for (a, b), n, shared in itertools.product([*RATE_PAIRS, (0.42, 0.4)], SIZES, [0, 0.5, 0.9, 1]):
        both = shared * b
        tables = rng.multinomial(n, [both, a - both, b - both, 1 - a - b + both], runs)
        setting = f"rates {a, b}, {shared:.0%} of the second's failures shared, {n} items"
        yield cell("paired_difference", setting, a - b, *paired_limits(*tables.T))


def clustered_normals(sizes, correlation, runs, rng):
    ids = np.repeat(np.arange(len(sizes)), sizes)
    shared, own = rng.normal(size=(runs, len(sizes)))[:, ids], rng.normal(size=(runs, len(ids)))
    return ids, np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own


def clustered_cells(runs, clusterings, correlations):
    rng = np.random.default_rng(0)
    for name, correlation in itertools.product(clusterings, correlations):
        ids, z = clustered_normals(CLUSTERINGS[name], correlation, runs, rng)
        _, other = clustered_normals(CLUSTERINGS[name], correlation, runs, rng)
        other = 0.7 * z + np.sqrt(1 - 0.7**2) * other
        setting = f"{name}, latent correlation {correlation}"
        for rate in (0.02, 0.3):
            fails = np.where(rng.random(z.shape) < 0.1, np.nan, z < ndtri(rate))
            results = [clustered_mean(row, ids) for row in fails]
            yield cell_from("clustered_mean", f"rate {rate}, blanks, {setting}", rate, results)
            pairs = zip(fails, other < ndtri(rate / 2), strict=True)
            results = [paired_difference(*pair, clusters=ids) for pair in pairs]
            label = f"rates {rate, rate / 2}, blanks, {setting}"
            yield cell_from("paired_difference", label, rate / 2, results)
        for kind, (score, mean) in SCORES.items():
            results = [clustered_mean(row, ids) for row in score(z)]
            yield cell_from("clustered_mean", f"scores {kind}, {setting}", mean, results)


def paired_score_cells(runs):
    rng = np.random.default_rng(0)
    for (kind, (score, _)), n in itertools.product(SCORES.items(), [20, 100]):
        z, noise = rng.normal(size=(2, runs, n))
        pairs = zip(score(z) + 1, score(0.9 * z + np.sqrt(1 - 0.9**2) * noise), strict=True)
        results = [paired_difference(*pair) for pair in pairs]
        yield cell_from("paired_difference", f"scores {kind}, {n} items", 1, results)


def grid(full):
    yield from independent_cells(20_000 if full else 2000)
    yield from paired_cells(20_000 if full else 2000)
    yield from paired_score_cells(2000 if full else 200)
    if full:
        yield from clustered_cells(2000, CLUSTERINGS, [0, 0.3, 0.7])
    else:
        yield from clustered_cells(1000, ["20 clusters of 5"], [0.3])
        yield from clustered_cells(1000, ["8 clusters of 10"], [0.7])
