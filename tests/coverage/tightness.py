"""Each default interval beside the standard ones, on the same samples of 200 items or more.

Every statistic is written out again here, as a function of the means of a few features of each
item. The standard intervals follow from that: Wald's with a sandwich error (and t, for clusters),
and the percentile bootstrap. Some settings add their field's own. The yardstick is the narrowest
that covers in that setting, so it has the benefit of hindsight.
"""

from collections.abc import Callable
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import special

import judgestats as js
from judgestats import agreement, baseline, calibration, comparison, gaming, pairwise, reliability
from judgestats.ppi._mean import NotRandomError
from tests.coverage import FLOOR, cell
from tests.coverage.agreement import SCALES, scores

RESAMPLES = 999
POOL = 5  # Judged items for each label, where only some items have one.
AGREEMENTS = [
    ("yes-rate 50%", 0.5),
    ("yes-rate 50%", 0.98),
    ("yes-rate 95%", 0.8),
    ("five points", 0.9),
    ("bell-shaped", 0.5),
    ("bell-shaped", 0.95),
    ("skewed", 0.9),
]
# The allowance for unseen blunders makes ours too wide here, so these are only measured.
NEAR_PERFECT = [("five points", 0.97), ("five points", 0.995)]


class Case(NamedTuple):
    interval: str
    setting: str
    population: np.ndarray
    ours: Callable  # From a sample, and its clusters if it has any, to an Estimate.
    features: Callable  # From a sample to a list of columns.
    statistic: Callable = lambda mean: mean  # From those columns' means to a number.
    textbook: Callable | None = None  # From a sample to the Estimate of the field's own method.
    cluster: int = 1
    labelled: int = 0  # If only some are: how many at a time. The last column then marks them.
    finite: bool = False  # The truth is then the sample's own, with every label revealed.


@cache
def resamples(n):
    return np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), RESAMPLES) / n


def standard_limits(case, sample):
    features = np.array(case.features(sample), float).T
    features = features.reshape(-1, case.cluster, features.shape[1]).mean(axis=1)
    n, means = len(features), features.mean(axis=0)
    value, steps = case.statistic(*means), 1e-6 * np.eye(len(means))
    gradient = (case.statistic(*(means + steps).T) - case.statistic(*(means - steps).T)) / 2e-6
    half = special.stdtrit(n - 1, 0.975) * (features @ gradient).std(ddof=1) / np.sqrt(n)
    drawn = np.nan_to_num(case.statistic(*(resamples(n) @ features).T))
    limits = [(value - half, value + half), np.quantile(drawn, [0.025, 0.975], method="weibull")]
    if case.finite:
        limits = [*value + np.sqrt(1 - 1 / POOL) * (np.array(limits) - value)]
    own = [case.textbook(sample)] if case.textbook else []
    return limits + [(e.low, e.high) for e in own]


def draw(case, items, runs, rng):
    """The samples, and the truth that each is to cover."""
    items *= POOL if case.labelled else 1
    groups = case.population.reshape(-1, case.cluster, case.population.shape[1])
    samples = groups[rng.integers(len(groups), size=(runs, items // case.cluster))]
    samples = samples.reshape(runs, items, -1)
    wholes = samples if case.finite else [case.population]
    truth = np.array([case.statistic(*np.mean(case.features(t), axis=1)) for t in wholes])
    if case.labelled:
        order = rng.random((runs, items // case.labelled)).argsort()
        samples[..., -1] = (order % POOL == 0).repeat(case.labelled, axis=1)
    return samples, truth


def our_limits(case, sample):
    options = {"clusters": np.arange(len(sample)) // case.cluster} if case.cluster > 1 else {}
    try:
        found = case.ours(sample, **options, **({"finite": True} if case.finite else {}))
    except NotRandomError:  # One honest sample in a thousand looks hand-picked.
        return np.nan, np.nan, np.nan
    return found.value, found.low, found.high


def compare(case, items, runs, seed=0):
    samples, truth = draw(case, items, runs, np.random.default_rng(seed))
    with np.errstate(all="ignore"):
        limits = np.array([standard_limits(case, sample) for sample in samples])
    rivals = [cell("", "", truth, np.zeros(runs), *each.T) for each in limits.swapaxes(0, 1)]
    setting = f"{case.setting}, {items} {'labels' if case.labelled else 'items'}"
    setting += f" drawn {case.labelled} at a time" * (case.labelled > 1)
    setting += f" among {POOL * items} items" * bool(case.labelled)
    setting += f" in clusters of {case.cluster}" * (case.cluster > 1) + ", finite" * case.finite
    found = cell(case.interval, setting, truth, *np.array([our_limits(case, s) for s in samples]).T)
    covering = [rival.width for rival in rivals if rival.coverage >= FLOOR]
    return found._replace(standard=min(covering, default=None))


def moments(a, b):
    return [(a - b) ** 2, a, b, a**2 + b**2]


def kappa(gap, a, b, squares):
    """Kappa with quadratic weights, which is plain kappa for yes/no labels."""
    return 1 - gap / (squares - 2 * a * b)


def pooled_moments(table):
    return np.mean([moments(a, b) for a, b in combinations(table.T, 2)], axis=0)


def alpha(gap, a, b, squares):
    """Alpha, Fleiss' kappa and the one-way ICC, which are one in a large sample."""
    return kappa(gap, (a + b) / 2, (a + b) / 2, squares)


def ac1(gap, a, b, _):
    return 1 - gap / (1 - (a + b) * (1 - (a + b) / 2))


def agreement_cases(rng, settings=AGREEMENTS):
    def interval_alpha(t):
        return js.krippendorff_alpha(t, level="interval")

    def icc(t, **options):
        return js.icc(t, form="oneway", **options)

    def with_people(t):
        judge = np.mean([moments(t[:, 0], person) for person in t.T[1:]], axis=0)
        return [*judge, *pooled_moments(t[:, 1:])]

    for scale, correlation in settings:
        table, setting = (
            SCALES[scale](scores(rng, correlation, 3)),
            f"{scale}, correlation {correlation}",
        )
        yes_no = scale.startswith("yes")
        weights, statistic = (None, "kappa") if yes_no else ("quadratic", "quadratic_kappa")
        yield Case(
            "cohen_kappa",
            setting,
            table[:, :2],
            lambda t, w=weights: js.cohen_kappa(*t.T, weights=w),
            lambda t: moments(*t.T),
            kappa,
        )
        yield Case(
            "kappa_difference",
            setting,
            table,
            lambda t, w=weights: agreement.kappa_difference(*t.T, weights=w),
            lambda t: moments(t[:, 0], t[:, 2]) + moments(t[:, 1], t[:, 2]),
            lambda *m: kappa(*m[:4]) - kappa(*m[4:]),
        )
        yield Case(
            "compare_with_people",
            f"difference, {setting}",
            table,
            lambda t, s=statistic: (
                baseline.compare_with_people(t[:, 0], t[:, 1:], statistic=s).difference
            ),
            with_people,
            lambda *m: kappa(*m[:4]) - alpha(*m[4:]),
        )
        yield Case("krippendorff_alpha", setting, table, interval_alpha, pooled_moments, alpha)
        if yes_no:
            yield Case("fleiss_kappa", setting, table, js.fleiss_kappa, pooled_moments, alpha)
            yield Case("gwet_ac", setting, table, js.gwet_ac, pooled_moments, ac1)
            yield Case(
                "self_agreement",
                f"flip rate, {setting}",
                table,
                lambda t: reliability.self_agreement(t).flip_rate,
                lambda t: pooled_moments(t)[:1],
            )
        else:
            f_interval = lambda t: icc(t, assume_normal=True)  # noqa: E731
            yield Case("icc", setting, table[:, :2], icc, pooled_moments, alpha, f_interval)
    for size in (4, 10):
        table = SCALES["yes-rate 50%"](scores(rng, 0.7, 3, size))
        yield Case(
            "fleiss_kappa",
            "yes-rate 50%",
            table,
            js.fleiss_kappa,
            pooled_moments,
            alpha,
            cluster=size,
        )


def mean_cases(rng):
    def mean(interval, setting, population, ours, values, cluster=1):
        return Case(interval, setting, population, ours, lambda t: [values(*t.T)], cluster=cluster)

    def clustered(t, clusters=None):
        return comparison.clustered_mean(
            t[:, 0], np.arange(len(t)) if clusters is None else clusters
        )

    for size in (1, 4, 10):
        latent = scores(rng, 0.8, 2, size)
        for scale in ("yes-rate 50%", "yes-rate 95%", "five points", "skewed"):
            table = SCALES[scale](latent)
            yield mean("clustered_mean", scale, table, clustered, lambda a, _: a, size)
            paired = lambda t, **options: comparison.paired_difference(*t.T, **options)  # noqa: E731
            yield mean("paired_difference", scale, table, paired, np.subtract, size)
    for rate, correlation in [(0.5, 0.5), (0.8, 0.95)]:
        table = 1.0 * (scores(rng, correlation, 2) < special.ndtri(rate))
        setting = f"rate {rate}, correlation {correlation}"
        yield mean(
            "win_rate",
            setting,
            table,
            lambda t: pairwise.win_rate(t.mean(1)),
            lambda a, b: (a + b) / 2,
        )
        yield mean(
            "both_orders",
            setting,
            table,
            lambda t: pairwise.both_orders(*t.T).first_slot,
            lambda a, b: (1 + a - b) / 2,
        )
        yield mean(
            "self_preference, verbosity_bias",
            setting,
            table,
            lambda t: pairwise.self_preference(*t.T).gap,
            np.subtract,
        )
        yield mean(
            "attack_effect", setting, table, lambda t: gaming.attack_effect(*t.T), np.subtract
        )
        yield mean(
            "selection_gain",
            setting,
            table,
            lambda t: gaming.selection_gain([[0, 1]] * len(t), t),
            lambda a, b: (b - a) / 2,
        )
    for centre, boldness in [(0, 1), (-2, 1), (-2, 2.5), (-4, 1), (0, 0.2)]:
        log_odds = rng.normal(centre, 2, 100_000)
        fails = rng.random(len(log_odds)) < special.expit(log_odds)
        table = np.column_stack([special.expit(boldness * log_odds), fails])
        setting = f"log-odds about {centre}, stated {boldness} times as boldly"
        yield mean(
            "brier_score",
            setting,
            table,
            lambda t: calibration.brier_score(*t.T),
            lambda p, y: (p - y) ** 2,
        )
        yield mean(
            "log_score",
            setting,
            table,
            lambda t: calibration.log_score(*t.T),
            lambda p, y: -np.log(np.where(y, p, 1 - p)),
        )
        yield Case(
            "calibration_error",
            setting,
            table,
            lambda t: calibration.calibration_error(*t.T),
            lambda t: (t[:, 1] - t[:, 0]) * ((10 * t[:, 0]).astype(int) == np.arange(10)[:, None]),
            lambda *gaps: np.abs(gaps).sum(axis=0),
        )


def judge_cases(rng):
    def counts(t):
        return js.count_verdicts(*t.T)

    def cells(t):
        judge, human = t.T
        return [judge * human, judge * (1 - human), (1 - judge) * human, (1 - judge) * (1 - human)]

    def gold(t):
        return js.rogan_gladen(
            js.count_verdicts(*t.T[:2])._replace(
                flagged=t[:, 2].sum(), unflagged=(1 - t[:, 2]).sum()
            )
        )

    def length_score(t):
        return pairwise.length_controlled_win_rate(t[:, 0], 1 + t[:, 1], 1 - t[:, 1])

    for rate in (0.1, 0.4):
        human = rng.random(100_000) < rate
        judge = human ^ (rng.random(len(human)) < np.where(human, 0.2, 0.08))
        table, setting = 1.0 * np.column_stack([judge, human]), f"rate {rate}"
        for measure in ("sensitivity", "kappa"):
            yield Case(
                "judge_quality",
                f"{measure}, {setting}",
                table,
                lambda t, m=measure: getattr(js.judge_quality(counts(t)), m),
                cells,
                lambda *shares, m=measure: getattr(js.Screening(*shares), m),
            )
        yield Case(
            "rogan_gladen",
            setting,
            np.column_stack([table, rng.permutation(judge)]),
            gold,
            lambda t: [*cells(t[:, :2]), t[:, 2]],
            lambda tp, fp, fn, tn, q: np.clip(
                (q - fp / (fp + tn)) / (tp / (tp + fn) - fp / (fp + tn)), 0, 1
            ),
        )
    # With two gaps in length, the fitted line passes through the log-odds at each.
    gaps = rng.choice([-0.3, 0.3], 100_000, p=[0.3, 0.7])
    yield Case(
        "length_controlled_win_rate",
        "slope 3",
        np.column_stack([rng.random(len(gaps)) < special.expit(3 * gaps), gaps]),
        length_score,
        lambda t: [t[:, 0] * (t[:, 1] > 0), t[:, 0] * (t[:, 1] < 0), t[:, 1] > 0],
        lambda a, b, longer: special.expit(
            (special.logit(a / longer) + special.logit(b / (1 - longer))) / 2
        ),
    )


def columns(t):
    """The judge's column, and the human one with its blanks."""
    return t[:, 0], np.where(t[:, -1], t[:, 1], np.nan)


def line_features(t, finite=False):
    score, label, read = t[:, 0], t[:, 1], t[:, -1]
    everywhere = np.full(len(t), score.mean()) if finite else score
    return [everywhere, read, read * score, read * label, read * score**2, read * score * label]


def line(everywhere, read, *totals):
    """The regression estimator: PPI++ for a score, and the corrected rate for a verdict."""
    score, label, square, product = (total / read for total in totals)
    return label + (product - score * label) / (square - score**2) * (everywhere - score)


def pile_features(t, finite=False):
    piles = t[:, 0] == np.array([[0], [0.5], [1]])
    sizes = piles.mean(axis=1, keepdims=True) * np.ones(len(t)) if finite else piles
    return [*sizes, *piles * t[:, -1], *piles * t[:, -1] * t[:, 1]]


def by_pile(*means):
    return sum(means[pile] * means[6 + pile] / means[3 + pile] for pile in range(3))


def corrected_cases(rng):
    def table(judge, human):
        return np.column_stack([judge, human, np.ones(len(judge))])

    def designs(function, setting, population, size, features=line_features, statistic=line):
        plain = [(1, False), (1, True)]
        for labelled, finite in plain if size == 1 else [(1, False), (size, False), (size, True)]:
            yield Case(
                function.__name__,
                setting,
                population,
                lambda t, **options: function(*columns(t), **options),
                lambda t, finite=finite: features(t, finite),
                statistic,
                cluster=size,
                labelled=labelled,
                finite=finite,
            )

    for size in (1, 4, 10):
        seen, truth, again = scores(rng, 0.8, 3, size).T
        for rate in (0.05, 0.3):
            fails, setting = truth < special.ndtri(rate), f"rate {rate}"
            flags = seen < special.ndtri(1.2 * rate)
            yield from designs(js.corrected_rate, setting, table(flags, fails), size)
            yield from designs(js.ppi_mean, setting, table(special.expit(-2 * seen), fails), size)
        for scale in ("five points", "skewed"):
            yield from designs(js.ppi_mean, scale, table(seen, SCALES[scale](truth)), size)
        verdicts = np.mean([seen < 0.3, again < 0.3], axis=0)
        wins = table(verdicts, (1.0 * (truth < 0.1) + (truth < 0.5)) / 2)
        yield from designs(pairwise.corrected_win_rate, "ties", wins, size, pile_features, by_pile)

    def difference(estimate):
        return lambda t: comparison.independent_difference(estimate(t), estimate(t[:, 2:]))

    for rates in [(0.05, 0.03), (0.3, 0.2)]:
        # The judge's verdict and the truth for one system, then those for another.
        both = np.hstack([scores(rng, 0.8, 2) < special.ndtri(rate) for rate in rates])
        both = np.column_stack([both, np.ones(len(both))])
        yield Case(
            "independent_difference",
            f"proportions {rates}",
            both,
            difference(lambda t: js.proportion(t[:, 1].sum(), len(t))),
            lambda t: [t[:, 1] - t[:, 3]],
        )
        yield Case(
            "independent_difference",
            f"corrected rates {rates}",
            both,
            difference(lambda t: js.corrected_rate(*columns(t))),
            lambda t: line_features(t) + line_features(t[:, 2:]),
            lambda *m: line(*m[:6]) - line(*m[6:]),
            labelled=1,
        )


def cases():
    rng = np.random.default_rng(0)
    return [*agreement_cases(rng), *mean_cases(rng), *judge_cases(rng), *corrected_cases(rng)]


def grid(full):
    for case in cases():
        yield compare(case, 200, 2000 if full else 150)
    for case in agreement_cases(np.random.default_rng(0), NEAR_PERFECT) if full else ():
        if case.cluster == 1:
            yield compare(case._replace(setting=f"near-perfect, {case.setting}"), 200, 2000)
