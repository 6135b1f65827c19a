"""Tables as people really label them. Each way gives a table, the audit's options and the truth."""

import numpy as np

import judgestats as js
from judgestats._survey.rates import Method
from judgestats.auditing._check.sample import check_sample
from judgestats.auditing._estimate.figures import measure
from judgestats.auditing._options import read_options
from judgestats.auditing._read.labelled import read_labelled

N = 2000
# The faint ways often leave a table that an honest sample could have left.
HONEST, CARELESS, FAINT = {}, {}, {}


def way(kind, name, **fixed):
    def register(make):
        kind[name] = lambda rng: make(rng, **fixed)
        return make

    return register


def judged(fails, rng, se=0.8, sp=0.93):
    return rng.random(len(fails)) < np.where(fails, se, 1 - sp)


def some(rng, count, among):
    """``count`` of the rows where ``among`` is true, as a mask."""
    return np.isin(np.arange(len(among)), rng.permutation(np.flatnonzero(among))[:count])


def table(flags, fails, read, **columns):
    return {"judge": 1 * flags, "human": np.where(read, fails, np.nan), **columns}


def ordinary_columns(rng, flags, fails, read):
    """What a real table also holds. Some of it predicts failure, and some comes from labelling."""
    n = len(flags)
    return {
        "id": rng.permutation(n),
        "topic": np.char.add("t", np.minimum(rng.geometric(0.3 - 0.1 * fails), 12).astype(str)),
        "day": np.datetime64("2027-01-01") + np.arange(n) // 70,
        "length": rng.poisson(200 + 15 * fails),
        "confidence": np.round(50 * (flags + rng.beta(2 + fails, 2))),
        "user": np.char.add("u", rng.integers(300, size=n).astype(str)),
        "reviewer": np.where(read, rng.choice(["a", "b", "c"], n), ""),
        "checked": read,
        "comment": np.where(read & (rng.random(n) < 0.2 + 0.5 * fails), rng.random(n), np.nan),
    }


@way(HONEST, "40 random labels, 28% fail", rate=0.28, labels=40)
@way(HONEST, "100 random labels, 25% fail", rate=0.25, labels=100)
@way(HONEST, "100 random labels, 20% fail", rate=0.2, labels=100)
@way(HONEST, "200 random labels, 10% fail", rate=0.1, labels=200)
@way(HONEST, "400 random labels, 3% fail", rate=0.03, labels=400)
@way(HONEST, "50 flags and 50 passes, 20% fail", rate=0.2, labels=(50, 50))
@way(HONEST, "100 flags and 200 passes, 8% fail", rate=0.08, labels=(100, 200))
@way(HONEST, "40 flags and 110 passes, 3% fail", rate=0.03, labels=(40, 110))
@way(HONEST, "Every flag and 150 passes, 3% fail", rate=0.03, labels=(N, 150))
@way(HONEST, "Every row, 15% fail", rate=0.15, labels=N)
@way(HONEST, "The first 200 rows of a table in no order", rate=0.15, labels=None)
def honest(rng, rate, labels):
    fails = rng.random(N) < rate
    flags, read = judged(fails, rng), np.arange(N) < 200
    if isinstance(labels, tuple):
        read = some(rng, labels[0], flags) | some(rng, labels[1], ~flags)
    elif labels:
        read = some(rng, labels, np.ones(N))
    return table(flags, fails, read, **ordinary_columns(rng, flags, fails, read)), {}, rate


@way(CARELESS, "A pasted gold set of 50 failures and 50 passes", failures=50, passes=50)
@way(CARELESS, "A pasted gold set of 10 and 10", failures=10, passes=10)
@way(CARELESS, "A pasted gold set of 47 and 53", failures=47, passes=53)
@way(CARELESS, "A pasted gold set of 60 and 140", failures=60, passes=140, rate=0.1)
@way(CARELESS, "A pasted gold set of 30 and 70", failures=30, passes=70, rate=0.1)
@way(CARELESS, "A pasted gold set of 23 and 41", failures=23, passes=41, rate=0.1)
@way(CARELESS, "A gold set of 50 and 50, shuffled in", failures=50, passes=50, shuffled=True)
@way(CARELESS, "A gold set of 40 and 60, shuffled in", failures=40, passes=60, shuffled=True)
@way(FAINT, "A gold set of 30 and 70, shuffled in", failures=30, passes=70, rate=0.1, shuffled=True)
def gold_set(rng, failures, passes, rate=0.2, shuffled=False):
    fails = np.r_[rng.random(N) < rate, np.arange(failures + passes) < failures]
    rows = rng.permutation(len(fails)) if shuffled else np.arange(len(fails))
    return table(judged(fails[rows], rng, 0.7, 0.8), fails[rows], rows >= N), {}, rate


@way(CARELESS, "Hand-picked, favouring failures four to one")
@way(FAINT, "Only 50 hand-picked, favouring failures four to one", labels=50)
def hand_picked(rng, labels=200):
    fails = rng.random(N) < 0.1
    read = np.argsort(np.argsort(rng.exponential(1 / (1 + 3 * fails)))) < labels
    flags = judged(fails, rng)
    return table(flags, fails, read, **ordinary_columns(rng, flags, fails, read)), {}, 0.1


@way(CARELESS, "The first 200 rows, sorted by system", shares=None)
@way(CARELESS, "The first 200 rows, sorted by a column that is gone", shares=None, shown=False)
@way(CARELESS, "Two systems labelled at 18% and 3%", shares=(0.18, 0.03))
@way(CARELESS, "Two systems labelled at 13% and 7%", shares=(0.13, 0.07))
def systems(rng, shares, shown=True):
    second = np.arange(N) >= N // 2
    fails = rng.random(N) < np.where(second, 0.25, 0.05)
    read = np.arange(N) < 200 if shares is None else rng.random(N) < np.take(shares, 1 * second)
    columns = {"system": np.where(second, "B", "A")} if shown else {}
    return table(judged(fails, rng), fails, read, **columns), {}, 0.15


@way(CARELESS, "The first 200 rows, where the judge misses system 2's extra failures")
def blind_spot(rng):
    system = 1 + (np.arange(N) >= N // 2)
    fails = rng.random(N) < np.where(system == 2, 0.25, 0.05)
    flags = judged(fails, rng, se=np.where(system == 2, 0.25, 0.9))
    return table(flags, fails, np.arange(N) < 200, system=system), {}, 0.15


@way(CARELESS, "The first 200 rows, with half of the failures skipped", skipped=(0.5, 0.5))
@way(CARELESS, "The first 200 rows, with most of the judge's misses skipped", skipped=(0.7, 0.1))
def skipping(rng, skipped):
    fails = rng.random(N) < 0.2
    flags = judged(fails, rng)
    kept = rng.random(N) > np.where(fails, np.take(skipped, 1 * flags), 0.05)
    return table(flags, fails, kept & (np.arange(N) < 200)), {}, 0.2


@way(CARELESS, "Only where two judges disagree", picked=np.not_equal)
@way(CARELESS, "Only where either of two judges flags", picked=np.logical_or)
def two_judges(rng, picked):
    fails = rng.random(N) < 0.15
    flags, other = judged(fails, rng), judged(fails, rng)
    return table(flags, fails, picked(flags, other) & (rng.random(N) < 0.5), other=other), {}, 0.15


@way(CARELESS, "Every tenth row, where two systems take turns")
def every_tenth(rng):
    system = np.arange(N) % 2
    fails = rng.random(N) < np.where(system, 0.25, 0.05)
    return table(judged(fails, rng), fails, np.arange(N) % 10 == 0, system=system), {}, 0.15


@way(CARELESS, "Only the first week of a worsening month", early=1.0, late=0.0)
@way(CARELESS, "Labelling that tails off over a worsening month", early=0.3, late=0.04)
def worsening(rng, early, late):
    day = rng.integers(28, size=N)
    fails = rng.random(N) < 0.05 + 0.2 * day / 27
    read = rng.random(N) < np.where(day < 7, early * (0.4 if not late else 1), late)
    return table(judged(fails, rng), fails, read, day=np.datetime64("2027-02-01") + day), {}, 0.15


@way(CARELESS, "Only short answers", favoured=lambda x: 0.3 * (x < 0.3))
@way(CARELESS, "Long answers more often", favoured=lambda x: 0.02 + 0.3 * x**2)
def by_length(rng, favoured):
    x = rng.random(N)
    fails = rng.random(N) < 0.3 * x
    read = rng.random(N) < favoured(x)
    return table(judged(fails, rng), fails, read, length=np.round(2000 * x)), {}, 0.15


@way(CARELESS, "Where the judge was unsure, and a few others", rest=0.05)
@way(CARELESS, "Only where the judge was unsure", rest=0)
def unsure(rng, rest):
    p = rng.beta(0.4, 2, N)
    fails = rng.random(N) < p
    read = (np.abs(p - 0.5) < 0.1) | (rng.random(N) < rest)
    return table(p > 0.5, fails, read, score=p.round(3)), {}, 0.4 / 2.4


@way(CARELESS, "Every complaint, and a random sample")
def complaints(rng):
    fails = rng.random(N) < 0.1
    complaint = rng.random(N) < np.where(fails, 0.15, 0.02)
    read = complaint | (rng.random(N) < 0.1)
    return table(judged(fails, rng), fails, read, complaint=complaint), {}, 0.1


@way(CARELESS, "20 whole conversations of 10 turns", whole=True)
@way(CARELESS, "20 whole conversations, with no id", whole=True, shown=False)
@way(CARELESS, "Random turns of 10-turn conversations", whole=False)
def conversations(rng, whole, shown=True):
    chat = np.arange(N) // 10
    fails = rng.random(N) < rng.beta(0.3, 1.7, 200)[chat]
    flags = rng.random(N) < np.where(fails, rng.beta(2, 1, 200)[chat], 0.07)
    read = some(rng, 20, np.ones(200))[chat] if whole else some(rng, 400, np.ones(N))
    return table(flags, fails, read, **({"chat": chat} if shown else {})), {}, 0.15


@way(CARELESS, "Every item logged twice", copies=2, rerun=False)
@way(CARELESS, "Every item run five times, and labelled on each", copies=5, rerun=True)
def repeated(rng, copies, rerun):
    item = rng.permutation(N) // copies
    fails = rng.random(N // copies) < 0.15
    flags = judged(fails[item], rng) if rerun else judged(fails, rng)[item]
    read = some(rng, 300 // copies, np.ones(N // copies))[item]
    return table(flags, fails[item], read, trace=np.char.add("t", item.astype(str))), {}, 0.15


@way(CARELESS, "Whole questions, each answered by twelve systems")
def questions(rng):
    question, system = np.divmod(np.arange(3600), 12)
    fails = rng.random(3600) < rng.beta(0.4, 0.6, 300)[question]
    flags = rng.random(3600) < np.where(fails, rng.beta(2, 0.5, 300)[question], 0.15)
    read = some(rng, 25, np.ones(300))[question]
    return table(flags, fails, read, id=question, system=system), {"by": "system"}, 0.4


@way(CARELESS, "Both systems' answers, mostly where either was flagged")
def either_flagged(rng):
    question, system = np.divmod(np.arange(2 * N), 2)
    fails = rng.random(2 * N) < rng.beta(0.3, 1.2, N)[question]
    flags = judged(fails, rng, se=0.6)
    read = (rng.random(N) < np.where(np.bincount(question, flags) > 0, 0.3, 0.05))[question]
    return table(flags, fails, read, id=question, system=system), {"by": "system"}, 0.2


def flags_and_some(rng, flags):
    return flags | (rng.random(N) < 0.15)


@way(CARELESS, "A checkbox, with a tenth of the rows read", read=lambda rng, f: rng.random(N) < 0.1)
@way(CARELESS, "A checkbox, with the first 70% read", read=lambda rng, f: np.arange(N) < 0.7 * N)
@way(CARELESS, "A checkbox, with only the flags read", read=lambda rng, flags: flags)
@way(CARELESS, "The judge's verdicts, corrected on a tenth", read=None)
@way(CARELESS, "A checkbox, with a random 80% read", read=lambda rng, f: rng.random(N) < 0.8)
@way(CARELESS, "A checkbox, with the first 90% read", read=lambda rng, f: np.arange(N) < 0.9 * N)
@way(CARELESS, "A checkbox, with every flag and 15% of passes read", read=flags_and_some)
@way(CARELESS, "Zeros for blanks, half read", read=lambda rng, f: rng.random(N) < 0.5, dtype=int)
@way(FAINT, "Zeros for blanks, 80% read", read=lambda rng, f: rng.random(N) < 0.8, dtype=int)
def checkbox(rng, read, dtype=bool):
    fails = rng.random(N) < 0.155
    flags = judged(fails, rng)
    human = (
        np.where(rng.random(N) < 0.1, fails, flags) if read is None else fails & read(rng, flags)
    )
    return {"judge": flags, "human": human.astype(dtype)}, {}, 0.155


@way(CARELESS, "The two columns swapped")
def swapped(rng):
    fails = rng.random(N) < 0.1
    columns = table(judged(fails, rng), fails, rng.random(N) < 0.1)
    return {"judge": columns["human"], "human": columns["judge"]}, {}, 0.1


def audited_range(columns, options):
    """The audit's limits, by its own stages but without the rest of the report. None if it asks."""
    asked = read_options("audit", {"judge": "judge", "human": "human", "fail": 1} | options)
    try:
        sample = check_sample(read_labelled(columns, asked, []))
    except ValueError as error:
        if isinstance(error, js.auditing.Question) or "Are the labels reversed?" in str(error):
            return None
        raise
    rate = measure(sample.items, Method(sample.chosen, False, 0.95), asked).corrected
    return rate.low, rate.high


def outcomes(make, runs, rng, methods=(audited_range,)):
    """For each method, the shares of tables on which it stopped, and on which it missed."""
    seen = np.zeros((len(methods), 2))
    for _ in range(runs):
        columns, options, truth = make(rng)
        for tally, method in zip(seen, methods, strict=True):
            ends = method(columns, options)
            tally += (1, 0) if ends is None else (0, not ends[0] <= truth <= ends[1])
    return seen / runs
