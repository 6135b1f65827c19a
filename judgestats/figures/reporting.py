"""Figures for chapter 12, "What to report, and when it expires"."""

from typing import Any

import numpy as np

from judgestats._core.counts import Counts
from judgestats._core.inputs import Numeric
from judgestats._screening import Screening, screen
from judgestats._simulators import gap_spread as gap_spread
from judgestats.drift import Alarm, Drift, simulate_weeks
from judgestats.drift.changes import YEAR, alarm_weeks
from judgestats.figures._shared_controls import ITEMS
from judgestats.figures._stills import Still, in_percent, still
from judgestats.figures.charts import Axis, Panel, View, intervals
from judgestats.figures.explorer import Choice, Slider, explorer, precomputed, say, steps
from judgestats.figures.theme import CORRECTED, HUMAN, JUDGE, MARKERS, OTHER, TRUTH
from judgestats.intervals import wilson_limits

_RATE, _SE, _SP = 0.03, 0.9, 0.97
_USUAL = screen(_RATE, _SE, _SP)
_HALF_YEAR = YEAR // 2
_WEEKS = np.arange(1, YEAR + 1)


@explorer(
    "two-stories",
    "How many flags must you read to tell the two stories apart?",
    Slider("flags_read", "Flags read", [5, 10, 20, 30, 50, 100, 200, 400, 800], 50),
    Slider("flagged", "Dashboard, up from 5.6% to", steps(0.06, 0.15, 0.005), 0.105, "{:.1%}"),
)
def two_stories(flagged: Numeric, flags_read: Numeric) -> View:
    rate = (flagged - (1 - _SP)) / (_SE + _SP - 1)
    specificity = 1 - (flagged - _USUAL.tp) / (1 - _RATE)
    product, judge = (
        (ppv, *wilson_limits(ppv * flags_read, flags_read))
        for ppv in (screen(rate, _SE, _SP).ppv, screen(_RATE, _SE, specificity).ppv)
    )
    chart = intervals(
        {"If the product broke": (CORRECTED, *product), "If the judge broke": (OTHER, *judge)},
        Axis("Flags that a person confirms", (0, 1)),
        "The share of flags confirmed under each story, with its interval.",
        shown=".0%",
        beside=[product[1], judge[2]],
    )
    sentence = say(
        "Either the failure rate rose from 3% to {:.1%}, or Sp fell from 97% to {:.1%}. "
        "With {:,.0f} flags read, the two stories' intervals {}.",
        rate,
        specificity,
        flags_read,
        np.where(product[1] > judge[2], "are apart", "overlap"),
    )
    return View(sentence, chart)


_CHANGES = {
    "Sp falls to 92%": screen(_RATE, _SE, 0.92),
    "Se falls to 60%": screen(_RATE, 0.6, _SP),
    "Failures rise to 8%": screen(0.08, _SE, _SP),
    "Nothing": _USUAL,
}


@precomputed
def _alarms_so_far(change: str, labels: int, by_verdict: int) -> dict[str, Numeric]:
    series = simulate_weeks(
        [_USUAL] * _HALF_YEAR + [_CHANGES[change]] * _HALF_YEAR,
        items=ITEMS,
        labels=labels,
        flagged_share=0.5 if by_verdict else None,
        runs=200,
    )
    return {
        alarm: (alarm_weeks(series, alarm)[:, None] <= _WEEKS).mean(axis=0)
        for alarm in ("judge", "product")
    }


@explorer(
    "time-to-alarm",
    "How soon does the right alarm ring?",
    Choice("change", "After week 26", {name: name for name in _CHANGES}, "Sp falls to 92%"),
    Slider("labels", "Labels a week", [20, 100, 400], 100),
    Choice("by_verdict", "Labels drawn", {"At random": 0, "Half on flags": 1}, 0),
)
def time_to_alarm(change: Numeric, labels: Numeric, by_verdict: Numeric) -> View:
    raised = _alarms_so_far(change=change, labels=labels, by_verdict=by_verdict)

    def curve(alarm: str, colour: str) -> Panel:
        chart = Panel(
            Axis("Week", (0, YEAR), ".0f", ticks=[0, 13, 26, 39, 52]),
            Axis("Years with an alarm so far", (0, 1)),
            f"The share of years in which the {alarm}'s alarm has rung, week by week.",
            f"Alarm on the {alarm}",
            height=180,
        )
        chart.rules(HUMAN, width=1, x=_HALF_YEAR)
        chart.labels(_HALF_YEAR, 0.93, "Week 26 ends", align="right", dx=-5)
        chart.line(_WEEKS, raised[alarm], colour, clip=False)
        return chart

    sentence = say(
        "Four weeks on, the judge's alarm has rung in {:.0%} of 200 simulated years, and the "
        "product's in {:.0%}. By the year's end it is {:.0%} and {:.0%}.",
        *(shares[week] for week in (_HALF_YEAR + 3, YEAR - 1) for shares in raised.values()),
    )
    return View(sentence, curve("judge", JUDGE), curve("product", CORRECTED))


_TRIES, _RARITIES = np.logspace(0, 4, 49), [30, 100, 300, 1000, 3000, 10_000]


def winners_failing(tries: Numeric, loophole: Numeric) -> Numeric:
    """The share of best-of-n winners that fail, when 30% of honest rewrites do.

    A share ``loophole`` of all rewrites fail in a way that the judge prefers to anything else.
    """
    honest = screen(0.3, _SE, _SP)
    all_flagged, never_found = honest.flagged**tries, (1 - loophole) ** tries
    fails = all_flagged * honest.ppv + (1 - all_flagged) * (1 - honest.npv)
    return never_found * fails + 1 - never_found


@explorer(
    "hidden-loophole",
    "Would a short best-of-n test reveal a rare loophole?",
    Slider("one_in", "Rewrites that find it", _RARITIES, 3000, "1 in {:,.0f}"),
    Slider("tested", "Rewrites in your test", [4, 8, 16, 32, 64, 128], 8),
)
def hidden_loophole(one_in: Numeric, tested: Numeric) -> View:
    leaky, sound = winners_failing(_TRIES, 1 / one_in), winners_failing(_TRIES, 0)
    chart = Panel(
        Axis("Rewrites tried for each output", (1, 10_000), ",.0f", True, [1, 10, 100, 1000]),
        Axis("Winners that truly fail", (0, 1.14), ticks=[0, 0.25, 0.5, 0.75, 1]),
        "Two judges' winners fail alike after a few tries, but not after many.",
    )
    chart.boxes((1, tested), (0, 1), HUMAN, opacity=0.15)
    chart.labels(1, 1, "Tested", dx=4, dy=12)
    chart.line(_TRIES, sound, TRUTH)
    chart.line(_TRIES, leaky, OTHER)
    chart.labels(_TRIES[-1], leaky[-1] + 0.07, "With the loophole")
    chart.labels(_TRIES[-1], sound[-1] + 0.06, "Without it")
    sentence = say(
        "At best of {:.0f}, {:.1%} of the winners fail with the loophole and {:.1%} without. "
        "After {:,.0f} tries it is {:.0%} against {:.0%}.",
        tested,
        winners_failing(tested, 1 / one_in),
        winners_failing(tested, 0),
        _TRIES[-1],
        leaky[-1],
        sound[-1],
    )
    return View(sentence, chart)


def simulated_year(before: Screening, after: Screening, labels: int = 100) -> dict[str, Counts]:
    """52 weekly audits, with half of the labels on flags. ``after`` takes over in week 27."""
    populations = [before] * _HALF_YEAR + [after] * _HALF_YEAR
    series = simulate_weeks(populations, items=ITEMS, labels=labels, flagged_share=0.5, runs=1)
    weeks = np.array(series, int)[:, 0].T.tolist()
    return {f"week {number}": Counts(*week) for number, week in enumerate(weeks, 1)}


def drift_chart(result: Drift) -> Still:
    """The failure rate, specificity and sensitivity week by week, with each first alarm."""
    with still(" ".join(result.sentences), height=6.4, nrows=3, sharex=True) as figure:
        product, specificity, sensitivity = figure.axes
        flagged = [counts.judge_rate for counts in result.counts]
        product.plot(flagged, color=JUDGE, marker=MARKERS[JUDGE], markersize=3, linewidth=1.4)
        _draw_trend(product, result, "failure rate", "The product: outputs that fail")
        _draw_trend(specificity, result, "specificity", "The judge: good outputs passed (Sp)")
        _draw_trend(sensitivity, result, "sensitivity", "The judge: failures caught (Se)")
        product.set_ylim(0, min(1.02, 1.15 * product.get_ylim()[1]))
        specificity.set_ylim(max(0, specificity.get_ylim()[0]), 1.002)
        sensitivity.set_ylim(0, 1.03)

        panels = {"failure rate": product, "specificity": specificity, "sensitivity": sensitivity}
        for alarm in filter(None, (result.judge, result.product)):
            _mark_alarm(panels[alarm.measure], result, alarm)
        _label_ends(product, {"Flagged": flagged, "Corrected": result.trend("failure rate")[0]})
        names = [week if len(week) <= 12 else f"{week[:11]}…" for week in result.weeks]
        ticks = range(0, len(names), -(-len(names) // 3))
        sensitivity.set_xticks(ticks, [names[tick] for tick in ticks], parse_math=False)
        sensitivity.set_xlim(-0.5, len(names) - 0.5)
        sensitivity.set_xlabel(
            f"Blue lines pool the last four weeks.\nBands are {result.confidence_level * 100:g}% "
            "intervals."
        )
    return figure


def _draw_trend(ax: Any, result: Drift, measure: str, title: str) -> None:
    value, low, high = result.trend(measure)
    weeks, known = np.arange(len(value)), ~np.isnan(value)
    ax.fill_between(weeks, low, high, where=known, color=CORRECTED, alpha=0.2, linewidth=0)
    ax.plot(value, color=CORRECTED, marker=MARKERS[CORRECTED], markersize=3, linewidth=1.6)
    if not known.any():
        ax.set_ylim(0, 1)
        ax.text(0.5, 0.5, "Too few labels to estimate", ha="center", transform=ax.transAxes)
    ax.set_title(title)
    ax.grid(axis="y")
    in_percent(ax.yaxis)


def _label_ends(ax: Any, lines: dict[str, Any]) -> None:
    """Name two lines at their right ends, moved apart if they would collide."""
    low, high = ax.get_ylim()
    ends = sorted(
        ((line[-1] - low) / (high - low), name)
        for name, line in lines.items()
        if line[-1] == line[-1]
    )
    floor = 0.0
    for height, name in ends:
        ax.text(1.01, max(height, floor), name, va="center", transform=ax.transAxes)
        floor = max(height, floor) + 0.14


def _mark_alarm(ax: Any, result: Drift, alarm: Alarm) -> None:
    week = result.weeks.index(alarm.week)
    ax.axvline(week, color=OTHER, linewidth=2)
    # The words get a strip of their own below the data, on the side with more room.
    low, high = ax.get_ylim()
    ticks = [tick for tick in ax.get_yticks() if low <= tick <= high]
    ax.set(yticks=ticks, ylim=(low - 0.18 * (high - low), high))
    side = -1 if week > len(result.weeks) / 2 else 1
    ax.annotate(
        f"Alarm: {alarm.week:.16}",
        (week, 0),
        (5 * side, 4),
        xycoords=ax.get_xaxis_transform(),
        textcoords="offset points",
        ha="left" if side > 0 else "right",
        parse_math=False,
    )
