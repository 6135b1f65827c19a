"""Samples from large invented populations. The truth is the statistic on the whole population."""

import functools
import itertools

import numpy as np

import judgestats as js
from judgestats import agreement
from tests.coverage import cell_from

POPULATION = 120_000
REPORTED = "agreement chance_agreement judge_rate leniency prevalence_index pabak ac1".split()  # noqa: SIM905


def scores(rng, correlation, raters, cluster_size=1):
    """Each rater sees an item's quality through noise. A cluster shares half of both."""

    def normal(columns):
        shared = rng.normal(size=(POPULATION // cluster_size, columns)).repeat(cluster_size, axis=0)
        return (shared + rng.normal(size=(POPULATION, columns))) / np.sqrt(2)

    return np.sqrt(correlation) * normal(1) + np.sqrt(1 - correlation) * normal(raters)


def graded(latent, cuts):
    return np.digitize(latent, np.quantile(latent, cuts)).astype(float)


SCALES = {
    "yes-rate 50%": lambda x: graded(x, [0.5]),
    "yes-rate 95%": lambda x: graded(x, [0.05]),
    "five points": lambda x: graded(x, [0.1, 0.3, 0.7, 0.9]),
    "five points, mostly top": lambda x: graded(x, [0.02, 0.05, 0.1, 0.25]),
    "bell-shaped": lambda x: x,
    "one lenient rater": lambda x: x + 0.5 * (np.arange(x.shape[1]) == 0),
    "skewed": lambda x: np.exp(x / 2),
}


def on_columns(function, **options):
    return lambda table, **more: function(*table.T, **options, **more)


def alpha(level):
    return functools.partial(js.krippendorff_alpha, level=level)


def icc(form, average=False):
    return functools.partial(js.icc, form=form, average=average)


FIVE = {"weights": "quadratic", "categories": range(5)}
# The interval, its variant, how to call it, the scale, the raters and the share of blanks.
PANELS = [
    ("cohen_kappa", "", on_columns(js.cohen_kappa), "five points, mostly top", 2, 0),
    ("cohen_kappa", "quadratic", on_columns(js.cohen_kappa, **FIVE), "five points", 2, 0.1),
    (
        "cohen_kappa",
        "linear",
        on_columns(js.cohen_kappa, weights="linear"),
        "five points, mostly top",
        2,
        0,
    ),
    ("kappa_difference", "", on_columns(agreement.kappa_difference), "yes-rate 50%", 3, 0),
    ("kappa_difference", "", on_columns(agreement.kappa_difference), "yes-rate 95%", 3, 0),
    ("fleiss_kappa", "", js.fleiss_kappa, "yes-rate 95%", 5, 0),
    ("fleiss_kappa", "", js.fleiss_kappa, "five points", 3, 0.3),
    ("gwet_ac", "", functools.partial(js.gwet_ac, categories=[0, 1]), "yes-rate 95%", 3, 0.2),
    (
        "gwet_ac",
        "quadratic",
        functools.partial(js.gwet_ac, **FIVE),
        "five points, mostly top",
        3,
        0,
    ),
    ("krippendorff_alpha", "nominal", alpha("nominal"), "yes-rate 95%", 3, 0.2),
    ("krippendorff_alpha", "ordinal", alpha("ordinal"), "five points, mostly top", 4, 0.2),
    ("krippendorff_alpha", "interval", alpha("interval"), "skewed", 5, 0),
    ("krippendorff_alpha", "ratio", alpha("ratio"), "skewed", 3, 0.2),
    ("icc", "absolute", icc("absolute"), "yes-rate 95%", 3, 0),
    ("icc", "absolute", icc("absolute"), "one lenient rater", 2, 0),
    ("icc", "consistency, average", icc("consistency", True), "skewed", 4, 0),
    ("icc", "oneway", icc("oneway"), "bell-shaped", 3, 0.1),
]


def panel_cells(runs, correlations, designs, panels=PANELS):
    rng = np.random.default_rng(0)
    for panel, correlation, (items, size) in itertools.product(panels, correlations, designs):
        name, variant, estimator, scale, raters, blanks = panel
        latent = scores(rng, correlation, raters, size)
        if name == "kappa_difference":
            latent[:, 1] = 0.8 * latent[:, 1] + 0.6 * rng.normal(size=POPULATION)
        population = SCALES[scale](latent)
        population[rng.random(population.shape) < blanks] = np.nan
        groups = population.reshape(-1, size, raters)
        options = {"clusters": np.arange(items) // size} if size > 1 else {}
        samples = groups[rng.integers(len(groups), size=(runs, items // size))]
        estimates = [estimator(s.reshape(items, raters), **options) for s in samples]
        setting = (
            f"{variant}, {scale}, {raters} raters, correlation {correlation}, {blanks:.0%} blank, "
            f"{items} items{f' in clusters of {size}' * (size > 1)}"
        )
        yield cell_from(name, setting.lstrip(", "), estimator(population).value, estimates)


def two_by_two(kappa, first, second):
    both = first * second + kappa * (first + second - 2 * first * second) / 2
    return np.array([both, first - both, second - both, 1 - first - second + both])


@functools.cache
def kappa_from(cells):
    return js.cohen_kappa(np.repeat([1, 1, 0, 0], cells), np.repeat([1, 0, 1, 0], cells))


@functools.cache
def report_from(cells):
    return agreement.two_rater_report_from_table(np.reshape(cells, (2, 2)))


def kappa_cells(runs, kappas, sizes):
    rng = np.random.default_rng(0)
    rates = [(0.5, 0.5), (0.8, 0.8), (0.95, 0.95), (0.95, 0.8)]
    for kappa, pair, items in itertools.product(kappas, rates, sizes):
        if (shares := two_by_two(kappa, *pair)).min() >= 0:
            estimates = [kappa_from(tuple(c)) for c in rng.multinomial(items, shares, runs)]
            setting = f"kappa {kappa}, yes-rates {pair}, {items} items"
            yield cell_from("cohen_kappa", setting, kappa, estimates)


def report_cells(runs, settings):
    rng = np.random.default_rng(0)
    for kappa, *pair in settings:
        shares = two_by_two(kappa, *pair)
        truth = report_from(tuple(np.round(shares * 1e14)))
        reports = [report_from(tuple(cells)) for cells in rng.multinomial(30, shares, runs)]
        for measure in REPORTED:
            setting = f"{measure}, kappa {kappa}, yes-rates {tuple(pair)}, 30 items"
            estimates = [getattr(report, measure) for report in reports]
            yield cell_from("two_rater_report", setting, getattr(truth, measure).value, estimates)


def gross_error_cells(runs, shares, sizes):
    """A judge who is within a point on five, but now and then lands at the wrong end."""
    rng = np.random.default_rng(0)
    for gross, items in itertools.product(shares, sizes):
        human = rng.integers(5, size=POPULATION)
        judge = (human + rng.choice([-1, 0, 1], POPULATION, p=[0.1, 0.8, 0.1])).clip(0, 4)
        careful = (human + np.roll(judge - human, 1)).clip(0, 4)  # Another judge, who never does.
        judge = np.where(rng.random(POPULATION) < gross, 4 * (human < 2), judge)
        samples = [slice(None), *rng.integers(POPULATION, size=(runs, items))]
        truth, *estimates = (js.cohen_kappa(judge[rows], human[rows], **FIVE) for rows in samples)
        setting = f"quadratic, {gross:.1%} gross errors, {items} items"
        yield cell_from("cohen_kappa", setting, truth.value, estimates)
        truth, *estimates = (
            agreement.kappa_difference(judge[rows], careful[rows], human[rows], **FIVE)
            for rows in samples
        )
        yield cell_from("kappa_difference", setting, truth.value, estimates)


def grid(full):
    yield from gross_error_cells(
        *((1000, [0.005, 0.02], [100, 200, 500]) if full else (400, [0.01], [200]))
    )
    if full:
        yield from gross_error_cells(1000, [0.003, 0.01], [200, 1000])
        yield from kappa_cells(1000, [0, 0.17, 0.4, 0.7, 0.9], [30, 50])
        yield from kappa_cells(500, [0.17, 0.7], [300])
        yield from report_cells(1000, [(0.4, 0.95, 0.95), (0.8, 0.5, 0.5), (0.2, 0.95, 0.8)])
        yield from panel_cells(400, [0.05, 0.5, 0.9], [(30, 1)])
        yield from panel_cells(400, [0.7], [(300, 1), (120, 6)])
    else:
        yield from kappa_cells(300, [0.4], [30])
        yield from report_cells(100, [(0.4, 0.95, 0.95)])
        yield from panel_cells(250, [0.7], [(30, 1)], PANELS[::2])
        yield from panel_cells(400, [0.7], [(120, 6), (60, 12)], PANELS[6:7])
