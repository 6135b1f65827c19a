import itertools

import numpy as np
from scipy.special import expit, ndtr, ndtri

import judgestats as js
from judgestats._simulators import label_only
from judgestats.ppi._mean import NotRandomError
from tests.coverage import FLOOR, cell
from tests.coverage.clustered_rates import cluster_ids

# Each judge turns yes/no truth and standard normal noise into a score from 0 to 1.
JUDGES = {
    "smooth": lambda y, noise: np.clip(0.25 + 0.4 * y + 0.15 * noise, 0, 1),
    "sure, with misses": lambda y, noise: np.where(noise > np.where(y, -0.2, 2.9), 0.99, 0.01),
    "overconfident": lambda y, noise: expit(3 * (3.2 * y - 1.9 + noise)),
    "useless": lambda y, noise: ndtr(noise),
}
# Each scale turns a standard normal quality into labels with a known mean.
SCALES = {
    "normal": (lambda quality: quality, 0),
    "skewed": (lambda quality: np.exp(0.8 * quality), np.exp(0.32)),
    "marks of 1 to 5": (lambda quality: np.clip(np.round(3 + quality), 1, 5), 3),
    "mostly full marks": (
        lambda quality: 1.0 + np.searchsorted(ndtri([0.02, 0.04, 0.08, 0.2]), quality),
        4.66,
    ),
}


def rate_world(rate, judge):
    def draw(quality, noise):
        fails = quality < ndtri(rate)
        return JUDGES[judge](fails, noise), fails

    return f"rate {rate}, {judge} judge", draw, rate


def scale_world(scale, noisiness):
    mark, mean = SCALES[scale]

    def draw(quality, noise):
        return ndtr(quality + noisiness * noise), mark(quality)

    return f"{scale}, judge noise {noisiness}", draw, mean


def panel_world(rate, judges, skill):
    """Yes/no judges with some blanks. They share half of their noise, and one in two is useless."""

    def draw(quality, noise):
        own = np.random.default_rng(int(abs(noise[0]) * 1e9)).standard_normal((len(noise), judges))
        fails = quality < ndtri(rate)
        seen = np.outer(fails, skill * (np.arange(judges) % 2 == 0)) + 0.7 * (noise[:, None] + own)
        return np.where(own < -2, np.nan, seen > skill / 2), fails

    return f"rate {rate}, {judges} judges of skill {skill}", draw, rate


def choose(design, scores, codes, labels, rng):
    """The rows to label, and what to tell ppi_mean about them."""
    scores = scores if scores.ndim == 1 else 0.6 * (scores[:, 0] == 1)
    if design == "by doubt":
        draw = js.ppi.choose_labels(scores, labels, rng=rng)
        return draw.rows, {"inclusion_probability": draw.inclusion_probability}
    if design == "by cluster":
        wanted = round(labels / len(codes) * (codes.max() + 1))
        return np.flatnonzero(rng.permutation(codes.max() + 1)[codes] < wanted), {}
    order = rng.permutation(len(scores))
    if design == "by score":
        high = scores > 0.5
        some = order[high[order]][: labels // 2]
        return np.append(some, order[~high[order]][: labels - len(some)]), {"strata": high}
    options = {
        "at random": {},
        "in five strata": {"strata": np.arange(len(scores)) % 5},
        "with weight 1": {"judge_weight": 1},
        "on a known scale": {"scale": (1, 5)},
    }
    return order[:labels], options[design]


def normals(items, codes, rng):
    own = rng.standard_normal(items)
    if codes is None:
        return own
    return np.sqrt(0.6) * rng.standard_normal(codes.max() + 1)[codes] + np.sqrt(0.4) * own


def audit(scores, truth, rows, **options):
    try:
        found = js.ppi_mean(scores, label_only(rows, truth), **options)
    except NotRandomError:  # One honest sample in a thousand looks hand-picked.
        return np.nan, np.nan, np.nan
    return found.value, found.low, found.high


def simulate(world, design, labels, items, finite, runs, rng, cluster_size=None):
    setting, draw, mean = world
    codes = cluster_ids(items // cluster_size, cluster_size, False, rng) if cluster_size else None
    results, textbook = [], []
    for _ in range(runs):
        scores, truth = draw(normals(items, codes, rng), normals(items, codes, rng))
        rows, options = choose(design, scores, codes, labels, rng)
        limits = audit(scores, truth, rows, clusters=codes, finite=finite, **options)
        results.append((truth.mean() if finite else mean, *limits))
        if labels >= 200 and scores.ndim == 1 and not (finite or cluster_size or options):
            textbook.append(js.ppi.textbook_limits(truth[rows], scores[rows], scores, subset=True))
    setting += f", {labels} labels {design} among {items}"
    setting += f" in clusters of {cluster_size}" if cluster_size else ""
    name = "ppi_mean" + ", several judges" * (scores.ndim == 2)
    name += ", clusters" * bool(cluster_size) + ", finite" * finite
    found = cell(name, setting, *np.array(results).T)
    wald = cell(name, setting, mean, *np.array(textbook).T) if textbook else None
    return found._replace(standard=wald.width) if wald and wald.coverage >= FLOOR else found


def recorded_cells(runs, rng):
    recorded = js.datasets.recorded_judge()
    scores, fails = recorded.probabilities["supported"], recorded.fails
    for labels, by_task in itertools.product([50, 200], [False, True]):
        strata = np.unique(recorded.task, return_inverse=True)[1] if by_task else None
        results = [
            audit(scores, fails, rng.choice(1000, labels, False), strata=strata, finite=True)
            for _ in range(runs)
        ]
        setting = f"recorded judge, {labels} labels" + ", strata by task" * by_task
        yield cell("ppi_mean, finite", setting, fails.mean(), *np.array(results).T)


def panel_cells(runs, rng):
    for case in itertools.product([0.03, 0.3], [3, 50], [0, 1.5, 4]):
        yield simulate(panel_world(*case), "at random", 100, 600, False, runs, rng)
    world = panel_world(0.2, 20, 2)
    for finite in (False, True):
        for design in ("by doubt", "by score", "in five strata"):
            yield simulate(world, design, 100, 600, finite, runs, rng)
        yield simulate(world, "by cluster", 150, 600, finite, runs, rng, cluster_size=5)


def grid(full):
    rng = np.random.default_rng(0)
    rare, common = rate_world(0.01, "overconfident"), rate_world(0.2, "smooth")
    hidden, skewed = rate_world(0.05, "sure, with misses"), scale_world("skewed", 0.5)
    if not full:
        for world, design in itertools.product([rare, hidden, skewed], ["at random", "by doubt"]):
            yield simulate(world, design, 50, 1000, False, 250, rng)
        for world in (common, scale_world("skewed", 1)):
            yield simulate(world, "at random", 200, 1000, False, 250, rng)
        yield simulate(common, "by score", 100, 300, True, 250, rng)
        yield simulate(common, "by cluster", 200, 1000, False, 250, rng, cluster_size=10)
        yield simulate(panel_world(0.3, 50, 1), "at random", 100, 400, False, 150, rng)
        return
    runs = 1200
    yield from recorded_cells(runs, rng)
    rates = [rate_world(*case) for case in itertools.product([0.01, 0.05, 0.3], JUDGES)]
    scales = [scale_world(*case) for case in itertools.product(SCALES, [0.2, 1])]
    for world, labels in itertools.product(rates + scales, [50, 200]):
        yield simulate(world, "at random", labels, 2000, False, runs, rng)
    designs = ["by doubt", "by score", "in five strata", "with weight 1"]
    for world in (rare, common, hidden, skewed):
        many = runs * (4 if world is skewed else 1)  # Near the floor, so it is measured finely.
        for design, (labels, finite) in itertools.product(designs, [(50, False), (200, True)]):
            yield simulate(world, design, labels, 1000, finite, many, rng)
        for finite in (False, True):
            yield simulate(world, "at random", 400, 500, finite, runs, rng)
            for design in ("at random", "by cluster"):
                yield simulate(world, design, 150, 1000, finite, many, rng, cluster_size=10)
    for labels, finite in itertools.product([80, 150], [False, True]):
        lopsided = scale_world("mostly full marks", 0.5)
        yield simulate(lopsided, "by cluster", labels, 1000, finite, 3 * runs, rng, cluster_size=10)
    for name, labels in itertools.product(["marks of 1 to 5", "mostly full marks"], [20, 50, 200]):
        yield simulate(scale_world(name, 0.5), "on a known scale", labels, 1000, False, runs, rng)
    for judge in JUDGES:  # Near the upper limit for no failures, where coverage can dip.
        yield simulate(rate_world(0.03, judge), "at random", 100, 1000, False, runs, rng)
    yield from panel_cells(runs, rng)
