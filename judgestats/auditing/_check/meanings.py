"""Whether the columns mean what they were said to: not swapped, reversed or filled in."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from judgestats._core.counts import count_verdicts
from judgestats._core.inputs import Floats
from judgestats._core.numbers import figure
from judgestats._survey.evidence import FAIR, in_order
from judgestats._survey.items import BLANK
from judgestats._survey.signs import looks_filled
from judgestats.auditing._check.counts import check_direction
from judgestats.auditing._options import CHOICES, Question
from judgestats.auditing._read.items import UNSET, Results, is_unset
from judgestats.auditing._read.labels import read_numbers
from judgestats.auditing._read.table import TextColumn, listed

# Of the judge's marks, in a row. A shorter run may be one easy topic, but seldom the very last.
_UNREAD_STRETCH, _UNREAD_END = 0.15, 0.04
_READ_WHOLE = 200  # Rows. A smaller table with no blanks was most likely read to the end.
_TICKED = 0.75  # A checkbox cannot be left blank, so even this many ticks to a flag are in doubt.
_Marks: TypeAlias = NDArray[np.bool_]


def check_meanings(results: Results, others: Sequence[TextColumn], *, gold: bool) -> None:
    """Stop with a question if the judge's and people's columns cannot both be as declared."""
    options, items, human = results.layout, results.items, results.human
    if human is None:
        return
    if options.chosen != "all" and not gold:
        _check_swapped(results, human.column)
        if np.mean(items.human != BLANK) > 0.95:
            _check_filled(results, human.column, others)
    if options.scale is None and (options.judge_fail is None or options.human_fail is None):
        judge, people = (
            listed(reading.failures) or "nothing" for reading in (results.judge, human)
        )
        check_direction(
            items.counts(),
            f"{judge} for the judge and as {people} for people",
            'give the direction of each, with both judge_fail="..." and human_fail="..."',
        )


def _check_swapped(results: Results, human: str) -> None:
    graded, labelled = (np.sum(said >= 0) for said in (results.items.judge, results.items.human))
    if labelled > 1.2 * graded:
        judge = results.judge.column
        raise Question(
            f"Are the two columns swapped? The judge's, {judge!r}, has {graded:,} verdicts, and "
            f"people's, {human!r}, has {labelled:,}. A judge usually grades more than people do. "
            f'If they are swapped, use judge="{human}" and human="{judge}". If people really read '
            f'all of those, use chosen="all", which gives {_as_it_stands(results)}.',
            "chosen",
            {"all": CHOICES["all"]},
        )


def _check_filled(results: Results, name: str, others: Sequence[TextColumn]) -> None:
    """A checkbox, ``fillna`` or a copy of the judge's column leaves no blank in an unread row."""
    assert results.human is not None
    rows = (results.items.judge >= 0) & (results.items.human >= 0)
    # A mark is anything but what an unread row would hold. That is a pass, unless false fails.
    failing = results.layout.scale is None and bool(UNSET & {*results.human.failures})
    judge, human = (reading.values[rows] != failing for reading in (results.judge, results.human))
    default = (results.human.failures if failing else results.human.passes) or ["0"]
    default = ["0"] if results.layout.scale else default
    if not judge.any() or human.all():
        return
    column = next((c.name for c in others if _marks_rows_read(c, rows, judge, human)), None)
    evidence = (
        (column and f"every other label is on a row marked in {column!r}")
        or _stops_part_way(judge, human)
        or _too_few_marks(results, judge, human, checkbox=default == ["false"])
    )
    if evidence:
        raise Question(
            f"Does {default[0]!r} in column {name!r} also stand in rows that no one read? The "
            f"column has hardly a blank, and {evidence}. If so, this table gives no rate until you "
            "blank those rows, or name a column that marks the rows read: "
            f'reviewed="{column or "..."}". '
            f'If people read every row, use chosen="all", which gives {_as_it_stands(results)}.',
            "chosen",
            {"all": CHOICES["all"]},
        )


def _marks_rows_read(column: TextColumn, rows: _Marks, judge: _Marks, human: _Marks) -> bool:
    unset = (is_unset(column) if column.codes.max() < 3 else column.blank)[rows]
    # A column of error types is also empty where nothing failed, but is filled nowhere else.
    read_and_passed = np.sum(~unset & ~human) >= 0.3 * np.sum(~unset) > 0
    follows_judge = np.all(judge[~unset])
    skips_flags = judge[unset].sum() >= 10 and not human[unset].any()
    return bool(skips_flags and read_and_passed and not follows_judge)


def _stops_part_way(judge: _Marks, human: _Marks) -> str | None:
    confirmed = human[judge]
    runs = np.diff(np.flatnonzero(np.r_[True, confirmed, True])) - 1
    nothing_after = not human[np.flatnonzero(judge)[-runs[-1]] :].any()
    for run, least, tries in [
        (runs.max(), _UNREAD_STRETCH, confirmed.sum()),
        (runs[-1] * nothing_after, _UNREAD_END, confirmed.any()),
    ]:
        by_chance = tries * (1 - confirmed.mean()) ** run
        if run >= least * len(confirmed) and 0 < by_chance < 1e-4 and not in_order(confirmed):
            return f"{run:,} of the judge's flags in a row are all unconfirmed"
    return None


def _too_few_marks(results: Results, judge: _Marks, human: _Marks, *, checkbox: bool) -> str | None:
    counts = count_verdicts(judge, human)
    flags, marks = counts.flagged, counts.tp + counts.fn
    checkbox &= len(human) >= _READ_WHOLE
    # Beside a judge's words, TRUE and FALSE are boxes that someone added in a spreadsheet.
    if checkbox and not {"true", "false", "0", "1"} & {*results.judge.failures}:
        return "it is a checkbox, in which an unread row looks like any other"
    # Scores have no one mark that a careful reader would share with the judge.
    filled = looks_filled(counts, can_ask=not results.layout.scale)
    if filled or (checkbox and marks < _TICKED * flags):
        return (
            f"it says otherwise on {marks:,} rows, where the judge does so on {flags:,} "
            f"({counts.tp:,} are the same rows)"
        )
    return None


def _as_it_stands(results: Results) -> str:
    return figure(float(np.nanmean(results.items.labels)), ".2f" if results.layout.scale else ".1%")


def failure_chances(results: Results) -> Floats | None:
    """The judge's probabilities of failure, if they run the way that was declared."""
    options, judge = results.layout, results.items.judge
    if options.probability is None:
        return None
    column = results.columns[options.probability]
    chances = read_numbers(column, 0, 1, "Give the probability of failure, from 0 to 1.")
    if options.probability_of is not None:
        return 1 - chances if options.probability_of == "pass" else chances
    rows = (judge >= 0) & ~np.isnan(chances)
    if rows.sum() > 2 and np.ptp(judge[rows]) and np.ptp(chances[rows]):
        link = np.corrcoef(judge[rows], chances[rows])[0, 1]
        if link * np.sqrt(rows.sum() - 1) < -FAIR:
            flags, passes = (chances[rows & (judge == verdict)].mean() for verdict in (1, 0))
            raise Question(
                f"Is {column.name!r} reversed? It should be the chance of failure, but it averages "
                f"{figure(flags, '.0%')} on flagged items and {figure(passes, '.0%')} on the rest. "
                'If it is the chance of passing, use probability_of="pass", which turns it round. '
                'To score it as it stands, use probability_of="fail".',
                "probability_of",
                {"pass": "the chance of passing", "fail": "the chance of failing"},
            )
    return chances


def without_consensus(ratings: Floats) -> tuple[Floats, list[str]]:
    """The people's columns, less the first if it is only what the others settled on."""
    first, others = ratings[:, 0], ratings[:, 1:]
    votes, voters = np.nansum(others, axis=1), np.sum(others >= 0, axis=1)
    rows = (first >= 0) & (voters >= 2)
    split = np.sum(rows & (votes > 0) & (votes < voters))
    outvoted = np.sum(rows & np.where(first == 1, 2 * votes < voters, 2 * votes > voters))
    # A further person would go against the others about half as often as those split.
    if split < 10 or outvoted > 0.05 * split:
        return ratings, []
    return others, [
        "The human column follows the other people's majority, so it is taken for their "
        "consensus, and left out of the human baseline."
    ]
